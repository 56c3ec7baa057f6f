"""Finding tables, and each kind of failure."""
import os
import pathlib
import sys

import sitb
from support import ROOK, TABLES, WithFolder


class Opening(WithFolder):
    def test_every_form_of_path_finds_the_tables(self) -> None:
        paths: list[str] = [f"{self.folder}{os.pathsep}{TABLES}", str(TABLES / "classic")]
        for path in paths:
            self.assertEqual(sitb.open(path).result(ROOK), "win")
        self.assertEqual(sitb.open([self.folder, TABLES]).result(ROOK), "win")

    def test_the_wrong_separator_is_named(self) -> None:
        tables = sitb.open(f"{self.folder};{TABLES}")
        self.assertRaisesRegex(sitb.MissingTableError, "is ':', not ';'", tables.result, ROOK)

    def test_a_relative_path_outlasts_a_change_of_directory(self) -> None:
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(TABLES)
        tables = sitb.open("classic")
        os.chdir(self.folder)
        self.assertEqual(tables.result(ROOK), "win")

    def test_what_is_missing_is_named(self) -> None:
        self.copy("KRvK.wdl")
        tables = sitb.open(self.folder)
        self.assertEqual((tables.rules, tables.most_men), ("classic", 3))
        self.assertEqual(tables.available(), ["KRvK.wdl"])
        self.assertIn("KRvK.dtm", tables.missing(3))
        self.assertNotIn("KRvK.wdl", tables.missing(3))
        self.assertEqual(sitb.open(TABLES).missing(4), [])
        answer = tables.probe(ROOK, brief=True)
        self.assertEqual((answer.category, answer.dtm), ("win", None))
        self.assertEqual(answer.missing, ("KRvK.dtm",))
        generate = f"sitb generate --dir '{self.folder}'"
        self.assertEqual(answer.command, f"{generate} KRvK")
        self.assertEqual(answer.to_dict()["advice"]["command"], answer.command)
        six = "8/5k2/8/4KN2/4F3/p7/8/f7[] b - - 0 1"
        self.assertEqual(tables.probe(six).command, f"{generate} --from '{six}'")
        self.assertRaisesRegex(sitb.MissingTableError, "run: sitb .* --from", tables.result, six)
        self.assertRaisesRegex(sitb.MissingTableError, "KRvK.dtm", tables.line, ROOK)
        self.assertRaisesRegex(LookupError, "KSvK", tables.result, ROOK.replace("R", "S"))

    def test_misses_are_remembered_only_on_request(self) -> None:
        plain, remembering = sitb.open(self.folder), sitb.open(self.folder, remember_misses=True)
        for tables in (plain, remembering):
            self.assertEqual(tables.probe(ROOK).category, "unknown")
        self.copy("KRvK.wdl", "KRvK.dtm")
        self.assertEqual(plain.probe(ROOK).category, "win")
        self.assertEqual(remembering.probe(ROOK).category, "unknown")
        remembering.look_again()
        self.assertEqual(remembering.probe(ROOK).category, "win")

    def test_a_bad_file_raises_its_kind(self) -> None:
        tables = sitb.open(self.folder)
        file = self.copy("KRvK.wdl", "KRvK.dtm", rules="fairy")
        self.assertRaises(sitb.WrongRulesError, tables.probe, ROOK)
        file.write_bytes(self.copy("KRvK.wdl", "KRvK.dtm").read_bytes()[:-1])
        self.assertRaisesRegex(sitb.CorruptTableError, "စစ်တုရင်.*KRvK.dtm", tables.probe, ROOK)
        file.unlink()
        file.symlink_to(file)
        self.assertRaises(sitb.ReadError, tables.probe, ROOK)

    def test_a_damaged_file_that_is_replaced_is_opened_again(self) -> None:
        file = self.copy("KRvK.wdl", "KRvK.dtm")
        sound = file.read_bytes()
        half = len(sound) // 2
        file.write_bytes(sound[:100] + bytes(half) + sound[100 + half :])
        tables = sitb.open(self.folder)
        self.assertRaises(sitb.CorruptTableError, tables.line, ROOK)
        file.with_suffix(".new").write_bytes(sound)
        file.with_suffix(".new").replace(file)
        self.assertEqual(tables.line(ROOK), sitb.open(TABLES).line(ROOK))

    def test_bad_input_raises_its_kind(self) -> None:
        tables = sitb.open(TABLES)
        for fen in ("", "8/8 w", f"{ROOK}\0", ROOK + " " * 5000, "\ud800"):
            self.assertRaises(sitb.IllegalPositionError, tables.probe, fen, moves="Ra3")
        for halfmove in (-1, 2**32):
            self.assertRaises(sitb.IllegalPositionError, tables.probe, ROOK, halfmove=halfmove)
        self.assertRaisesRegex(sitb.IllegalMoveError, "ply 2", tables.line, ROOK, moves="Ra3 Ka1")
        self.assertRaisesRegex(sitb.BadArgumentError, "fairy", sitb.open, TABLES, "nonsense")
        self.assertRaises(sitb.BadArgumentError, sitb.open, [f"a{os.pathsep}b"])
        self.assertRaises(sitb.BadArgumentError, sitb.open, TABLES, cache_bytes=-1)
        self.assertRaises(sitb.BadArgumentError, tables.line, ROOK, max_plies=sys.maxsize)
        self.assertRaises(sitb.BadArgumentError, tables.missing, 30)
        self.assertRaises(TypeError, tables.probe, ROOK.encode())
        self.assertRaises(TypeError, tables.probe, ROOK, halfmove=1.5)
        self.assertRaises(TypeError, list, tables.probe_many(ROOK))

    def test_closing_gives_the_files_back_even_with_an_exception_at_hand(self) -> None:
        def open_files() -> int:
            return len(list(pathlib.Path("/proc/self/fd").iterdir()))

        before = open_files()
        with sitb.open(TABLES) as tables:
            tables.probe(ROOK)
            kept = list(tables.probe_many(["8/8 w"]))
            self.assertGreater(open_files(), before)
        self.assertEqual((open_files(), len(kept)), (before, 1))
        self.assertRaisesRegex(sitb.BadArgumentError, "closed", tables.probe, ROOK)
        tables.close()
