#!/usr/bin/env python3
"""Usage: check.py SITB FILE...
Compares what the second reader finds in table files with what `sitb probe` answers, on seeded
positions for which a file needs no search."""

import functools
import json
import pathlib
import random
import re
import subprocess
import sys
from collections.abc import Iterator

from board import GENERAL, KING, LETTERS, PAWN, Man, attacked, is_legal
from parts import Part, PartFile, shade
from table import DTH, DTR, DTZ, WDL, Table

BLESSED, DRAW, CURSED, TOP = 16383, 16384, 16385, 32767
CHUNKS, POSITIONS = 2, 200
SLICES, MOST_DECIDED, DECIDED_IN_SLICE = 200, 40, 10
LONG_COUNT = "8000 200 1"


@functools.cache
def open_table(path: pathlib.Path) -> Table | PartFile:
    return PartFile(path) if path.read_bytes()[8] == 3 else Table(path)


def placement(men: list[Man]) -> str:
    letters = {m.square: (LETTERS.lower() if m.colour else LETTERS)[m.piece] for m in men}
    ranks = (
        "".join(letters.get(8 * rank + file, "1") for file in range(8)) for rank in range(7, -1, -1)
    )
    return re.sub("1+", lambda run: str(len(run[0])), "/".join(ranks))


def mate_plies(path: pathlib.Path, men: list[Man], side: int) -> int | None:
    """Negative for the loser."""
    score = open_table(path).score(men, side)
    if open_table(path).leaves_results(men):
        result = open_table(path.with_suffix(".wdl")).score(men, side)
        has_rule = open_table(path).move_rule_plies
        if result == DRAW or score == CURSED or (result in (BLESSED, CURSED) and not has_rule):
            return None
        return 2 * (TOP - score) - 1 if result > DRAW else -2 * (TOP - score)
    return None if BLESSED <= score <= CURSED else TOP - score if score > DRAW else 1 - score


def expectation(
    path: pathlib.Path, men: list[Man], side: int, halfmove: int
) -> tuple[str, str, object]:
    """The clocks to ask at, a field of the answer, and its value."""
    table = open_table(path)
    if table.metric == WDL:
        names = {
            2: "loss",
            BLESSED: "blessed-loss",
            DRAW: "draw",
            CURSED: "cursed-win",
            TOP - 1: "win",
        }
        return "- 0 1", "category", names[table.score(men, side)]
    if table.metric == DTZ:
        sign = {2: -1, TOP - 1: 1}.get(open_table(path.with_suffix(".wdl")).score(men, side))
        return (
            "- 0 1",
            "dtz",
            sign and sign * min(TOP - (score := table.score(men, side)), score - 1),
        )
    if table.metric != DTH:
        return LONG_COUNT if table.metric == DTR else "- 0 1", "dtm", mate_plies(path, men, side)
    running = path.with_suffix(".dtr" if path.with_suffix(".dtr").exists() else ".dtm")
    mate = mate_plies(running, men, side)
    shortfall = (mate or 0) - (table.move_rule_plies - halfmove)
    if mate and shortfall > 0:
        mate = next(
            (mate + 2 * extra for most, extra in table.delays(men, side) if most >= shortfall), None
        )
    return f"{LONG_COUNT} hmvc {halfmove};", "dtm_at_clocks", mate


def whole_positions(table: Table, draw: random.Random) -> Iterator[tuple[list[Man], int]]:
    for side in [0] if table.metric == DTH else table.codings:
        for _ in range(CHUNKS):
            kings: list[Man] = []
            while not kings or not is_legal(kings, side):
                kings = [Man(colour, KING, draw.randrange(64)) for colour in (0, 1)]
            for _ in range(POSITIONS):
                men = kings + [
                    Man(colour, piece, draw.randrange(64)) for colour, piece in table.men
                ]
                if is_legal(men, side) and not (table.leaves_captures and attacked(men, side)):
                    yield men, side


def placed_pieces(table: PartFile, part: Part, draw: random.Random) -> list[Man]:
    men = [Man(colour, PAWN, s) for colour in (0, 1) for s in range(64) if part[colour] >> s & 1]
    for colour, piece in table.digits:
        squares = [s for s in range(64) if piece != GENERAL or shade(s) == part[2 + colour]]
        count = table.men.count((colour, piece))
        men += [Man(colour, piece, square) for square in draw.sample(squares, count)]
    return men


def part_positions(path: pathlib.Path, draw: random.Random) -> Iterator[tuple[list[Man], int]]:
    """Most positions are drawn, and few of those are taken."""
    own, results = PartFile(path), PartFile(path.with_suffix(".wdl"))
    left = MOST_DECIDED
    for _ in range(SLICES):
        part = draw.choice(list(results.entries))
        pieces = placed_pieces(results, part, draw)
        side = 0 if open_table(path).metric == DTH else draw.randrange(2)
        side ^= not own.stores(part, side)
        scores = results.slice_scores(pieces, side)
        decided = [at for at in range(4096) if scores[at] != DRAW]
        places = draw.sample(decided, min(len(decided), DECIDED_IN_SLICE))
        for at in [*places, draw.randrange(4096)]:
            men = [Man(0, KING, at % 64), Man(1, KING, at // 64), *pieces]
            if is_legal(men, side) and not attacked(men, side):
                left -= scores[at] != DRAW
                files = draw.choice((0, 7))
                yield [man._replace(square=man.square ^ files) for man in men], side
        if left <= 0:
            return


def questions(path: pathlib.Path) -> list[tuple[str, str, object]]:
    table, draw = open_table(path), random.Random(path.name)
    found = []
    whole = isinstance(table, Table)
    for men, side in whole_positions(Table(path), draw) if whole else part_positions(path, draw):
        halfmove = draw.randrange(table.move_rule_plies or 1)
        clocks, field, value = expectation(path, men, side, halfmove)
        swap = draw.randrange(2)
        shown = [Man(m.colour ^ swap, m.piece, m.square ^ 56 * swap) for m in men]
        found.append((f"{placement(shown)} {'wb'[side ^ swap]} - {clocks}", field, value))
    return found


def check_tallies(path: pathlib.Path) -> None:
    """Every win and loss has a DTZ."""
    table = open_table(path)
    if not isinstance(table, PartFile) or table.metric != DTZ:
        return
    results = PartFile(path.with_suffix(".wdl"))
    for part in table.entries.keys() & results.entries.keys():
        for own, result in zip(table.sides(part), results.sides(part)):
            decided = result.placements[::3] if result.sizes else [0, 0]
            assert [sum(tally.positions.values()) for tally in own.tallies] == decided, path


def count_faults(sitb: str, path: pathlib.Path) -> int:
    check_tallies(path)
    asked = questions(path)
    command = [sitb, "probe", "--brief", "--batch", "-", "--dir", str(path.parent.parent)]
    run = subprocess.run(
        [*command, "--rules", path.parent.name],
        input="".join(f"{fen}\n" for fen, _, _ in asked),
        capture_output=True,
        text=True,
    )
    answers = [json.loads(line) for line in run.stdout.splitlines()]
    assert asked and len(answers) == len(asked), run.stderr
    wrong = [(q, answer) for q, answer in zip(asked, answers) if answer.get(q[1], "error") != q[2]]
    print(f"{path}: {len(asked)} positions, {len({q[2] for q in asked})} values", *wrong[:2])
    return len(wrong)


if __name__ == "__main__":
    faults = [count_faults(sys.argv[1], pathlib.Path(name)) for name in sys.argv[2:]]
    sys.exit(1 if any(faults) or not faults else 0)
