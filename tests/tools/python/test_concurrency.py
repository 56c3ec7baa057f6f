"""Threads and processes. The cache is tiny, so that most probes take the library's locks."""
import concurrent.futures
import multiprocessing
import sys
import sysconfig
import threading
import unittest

import sitb
from support import ROOK, TABLES, rows

CASES = [(row[2], row[3]) for row in rows("data/positions.tsv") if row[0] == "fairy"][::4]
FENS = [fen for fen, _ in CASES]
RESULTS = [result for _, result in CASES]


def probe_in_child(tables: sitb.Tables) -> None:
    found = [tables.result(fen) for fen in FENS[:5]]
    tables.close()
    sys.exit(found != RESULTS[:5])


class Concurrency(unittest.TestCase):
    def setUp(self) -> None:
        self.tables = sitb.open(TABLES, "fairy", cache_bytes=1 << 16)
        self.pool = concurrent.futures.ThreadPoolExecutor(4)
        self.addCleanup(self.pool.shutdown)
        self.addCleanup(self.tables.close)

    def probe_until_closed(self, started: threading.Barrier) -> None:
        started.wait(60)
        with self.assertRaisesRegex(sitb.BadArgumentError, "closed"):
            while True:
                self.assertEqual([self.tables.result(fen) for fen in FENS], RESULTS)

    def test_threads_share_the_tables(self) -> None:
        answers = self.pool.map(self.tables.probe, FENS * 4)
        self.assertEqual([answer.category for answer in answers], RESULTS * 4)

    @unittest.skipUnless(sysconfig.get_config_var("Py_GIL_DISABLED"), "this Python has a GIL")
    def test_the_import_leaves_the_gil_off(self) -> None:
        self.assertFalse(getattr(sys, "_is_gil_enabled")())

    def use_every_call(self, tables: sitb.Tables, started: threading.Barrier) -> None:
        started.wait(60)
        with self.assertRaisesRegex(sitb.BadArgumentError, "closed"):
            for fen, result in CASES * 100:
                self.assertEqual(tables.probe(fen).category, result)
                self.assertEqual(len(tables.line(ROOK, max_plies=2)), 2)
                self.assertGreaterEqual(tables.most_men, 4)
                tables.look_again()

    def test_closing_twice_while_threads_begin_their_calls(self) -> None:
        for _ in range(40):
            tables = sitb.open(TABLES, "fairy", cache_bytes=1 << 16)
            started = threading.Barrier(4)
            threads = [self.pool.submit(self.use_every_call, tables, started) for _ in range(3)]
            started.wait(60)
            self.assertEqual(tables.result(ROOK), "win")
            threads.append(self.pool.submit(tables.close))
            tables.close()
            for thread in threads:
                thread.result(60)

    def test_forking_and_closing_while_threads_probe(self) -> None:
        started = threading.Barrier(4)
        threads = [self.pool.submit(self.probe_until_closed, started) for _ in range(3)]
        started.wait(60)
        for _ in range(30):
            context = multiprocessing.get_context("fork")
            child = context.Process(target=probe_in_child, args=(self.tables,), daemon=True)
            child.start()
            child.join(60)
            self.assertEqual(child.exitcode, 0)
        self.tables.close()
        for thread in threads:
            thread.result(60)

    def test_a_pool_of_each_start_method(self) -> None:
        for method in multiprocessing.get_all_start_methods():
            with multiprocessing.get_context(method).Pool(2) as pool:
                answers = pool.map(self.tables.probe, FENS)
                self.assertEqual([answer.category for answer in answers], RESULTS)
                self.assertEqual(answers[0], self.tables.probe(FENS[0]))
                with self.assertRaisesRegex(sitb.IllegalMoveError, "Kh8"):
                    pool.apply(self.tables.line, (ROOK,), {"moves": "Kh8"})
