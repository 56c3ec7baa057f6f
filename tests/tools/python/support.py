"""What the tests share. .ci/bindings installs the package and sets the environment."""
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

TESTS = pathlib.Path(__file__).resolve().parents[2]
TABLES = pathlib.Path(os.environ["SITB_TEST_TABLES"])
BUILT_IN = ("classic", "fairy", "federation", "cutechess", "unlimited")
ROOK = "4k3/8/8/8/8/8/R7/4K3 w"


def rows(file: str) -> list[list[str]]:
    lines = (TESTS / file).read_text("utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def command(*arguments: object, feed: str = "") -> str:
    words = [os.environ["SITB"], *map(str, arguments)]
    done = subprocess.run(words, input=feed, capture_output=True, encoding="utf-8")
    assert done.returncode in (0, 3), done.stderr
    return done.stdout


class WithFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(tempfile.mkdtemp(prefix="sitb စစ်တုရင် "))
        self.addCleanup(shutil.rmtree, self.folder)

    def copy(self, *names: str, rules: str = "classic") -> pathlib.Path:
        """Copies tables to where classic's belong, and returns the last."""
        (self.folder / "classic").mkdir(exist_ok=True)
        for name in names:
            shutil.copyfile(TABLES / rules / name, self.folder / "classic" / name)
        return self.folder / "classic" / names[-1]
