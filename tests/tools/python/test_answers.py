"""The answers, against an independent solver's values and against the command."""
import json
import unittest
from typing import Optional

import sitb
from support import BUILT_IN, ROOK, TABLES, command, rows


class Answers(unittest.TestCase):
    def setUp(self) -> None:
        self.sets: dict[str, sitb.Tables] = {}

    def tables(self, rules: str) -> sitb.Tables:
        if rules not in self.sets:
            self.sets[rules] = sitb.open(TABLES, rules.removesuffix(".ini"))
        return self.sets[rules]

    def test_results_and_distances(self) -> None:
        for rules, _, fen, result, dtm, dtz in rows("data/positions.tsv"):
            sign = -1 if result.endswith("loss") else 1
            distances = [None if text == "-" else sign * int(text) for text in (dtm, dtz)]
            answer = self.tables(rules).probe(fen, brief=True)
            self.assertEqual([answer.category, answer.dtm, answer.dtz], [result, *distances], fen)

    def test_results_on_either_side_of_a_limit(self) -> None:
        for rules, fen, result in rows("data/clocks.tsv"):
            self.assertEqual(self.tables(rules).result(fen), result, (rules, fen))

    def test_results_with_both_clocks(self) -> None:
        for rules, _, fen, halfmove, result in rows("data/two-clocks.tsv"):
            answer = self.tables(rules).probe(fen, halfmove=int(halfmove), brief=True)
            self.assertEqual(answer.category, result, (rules, fen, halfmove))
            if fen.split()[3] != "-" and result in ("win", "loss"):
                assert answer.count
                left = answer.count.limit + 1 - answer.count.ply
                plies = answer.dtm_at_clocks
                assert plies is not None
                self.assertIn(plies if result == "win" else -plies, (left - 1, left), (rules, fen))

    def test_games_are_answered_as_the_command_does(self) -> None:
        for rules in BUILT_IN:
            for fen, clock, moves, _ in rows("tools/binding/games.tsv"):
                halfmove: Optional[int] = None if clock == "-" else int(clock)
                moves = "" if moves == "-" else moves
                flags = [f"--moves={moves}"] + ([] if halfmove is None else [f"--halfmove={clock}"])
                printed = command("probe", "--json", "--dir", TABLES, "--rules", rules, *flags, fen)
                answer = self.tables(rules).probe(fen, halfmove=halfmove, moves=moves)
                expected = json.loads(printed)
                if "advice" in expected:  # Only the command has a planner.
                    expected["advice"].update(seconds=None, bytes=None, memory_bytes=None)
                self.assertEqual(answer.to_dict(), expected, (rules, fen))

    def test_a_batch_is_answered_as_the_command_does(self) -> None:
        fens = [row[2] for row in rows("data/positions.tsv")[::9]]
        lines = ["\ufeff\r\n", *(f" {fen}\r\n" for fen in fens), "", "8/8 w", ROOK]
        for rules, brief in zip(BUILT_IN, (True, False, False, False, False)):
            flags = ["--rules", rules, "--dir", TABLES, *["--brief"] * brief]
            printed = command("probe", "--batch", "-", *flags, feed="\n".join(lines[:-2]))
            *answers, bad, last = self.tables(rules).probe_many(iter(lines), brief=brief)
            found = [answer.to_dict() for answer in answers if isinstance(answer, sitb.Answer)]
            self.assertEqual(found, [json.loads(line) for line in printed.splitlines()])
            self.assertEqual(len(found), len(fens))
            self.assertIsInstance(bad, sitb.IllegalPositionError)
            self.assertIsInstance(last, sitb.Answer)

    def test_the_line_mates_in_dtm_plies(self) -> None:
        tables = self.tables("fairy")
        line = tables.line(ROOK)
        self.assertEqual(len(line), tables.probe(ROOK).dtm)
        self.assertTrue(tables.probe(ROOK, moves=line).checkmate)
        self.assertTrue(tables.probe(ROOK, moves=[move.san for move in line]).checkmate)
        self.assertEqual(tables.line(ROOK, moves=line[:2], max_plies=3), line[2:5])
        self.assertEqual(tables.line(ROOK, moves=line), [])
        self.assertEqual(tables.line(ROOK, max_plies=0), [])

    def test_a_board_stands_for_its_fen(self) -> None:
        class Board:
            def fen(self) -> str:
                return ROOK

        self.assertEqual(self.tables("fairy").probe(Board()), self.tables("fairy").probe(ROOK))
