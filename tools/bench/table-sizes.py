#!/usr/bin/env python3
"""Keeps the sizes that `sitb plan` goes by true to real tables of the built-in rule sets."""
import argparse
import json
import pathlib
import subprocess
import sys
import tempfile

ROOT = pathlib.Path(__file__).resolve().parents[2]
LIST = ROOT / "gen/jobs/sizes.txt"
RULE_SETS = ("classic", "fairy", "federation", "cutechess", "unlimited")
METRICS = ("wdl", "dtm", "dtz", "dtr", "dth")  # as sit_metric has them
MOST_MEN = 5
HEADING = f"""\
# The sizes of table files in kB, or 0 where none is measured.
# tools/bench/table-sizes.py writes this.
# ending rules {" ".join(METRICS)}
"""


def refresh(tables: pathlib.Path) -> int:
    """Takes the size of each file that is there into the list, and keeps the others."""
    lines = LIST.read_text("utf-8").splitlines()
    rows = [line.split() for line in lines if not line.startswith("#")]
    sizes = {(ending, rules): cells for ending, rules, *cells in rows}
    taken = 0
    for rules in RULE_SETS:
        for column, metric in enumerate(METRICS):
            for file in (tables / rules).glob(f"K*vK*.{metric}"):
                if len(file.stem) - len("v") <= MOST_MEN:
                    cells = sizes.setdefault((file.stem, rules), ["0"] * len(METRICS))
                    cells[column] = str(-(-file.stat().st_size // 1000))
                    taken += 1
    text = "".join(" ".join([*key, *cells]) + "\n" for key, cells in sorted(sizes.items()))
    LIST.write_text(HEADING + text, "utf-8")
    print(f"{taken} files measured")
    return 0 if taken else 1


def planned_tables(sitb: pathlib.Path, rules: str) -> list[tuple[str, list[str], int]]:
    """Each ending, with its metrics and the bytes that the plan gives them."""
    with tempfile.TemporaryDirectory() as empty:
        options = ["--json", "--rules", rules, "--men", str(MOST_MEN), "--dir", empty]
        plan = json.loads(subprocess.check_output([str(sitb), "plan", *options]))
    return [(each["material"], each["missing"], each["disk_bytes"]) for each in plan["tables"]]


def check(tables: pathlib.Path, sitb: pathlib.Path) -> int:
    """Fails unless the plan is within a factor of two for each ending that is there whole."""
    compared = wrong = 0
    for rules in RULE_SETS:
        planned = planned_tables(sitb, rules)
        ratios = []
        for ending, metrics, planned_bytes in planned:
            files = [tables / rules / f"{ending}.{metric}" for metric in metrics]
            if not all(file.exists() for file in files):
                continue
            real_bytes = sum(file.stat().st_size for file in files)
            ratios.append(planned_bytes / real_bytes)
            if not 0.5 <= ratios[-1] <= 2:
                wrong += 1
                print(f"{rules} {ending}: planned {planned_bytes} bytes, but it has {real_bytes}")
        span = f", planned at {min(ratios):.2f} to {max(ratios):.2f} times" if ratios else ""
        print(f"{rules}: {len(ratios)} of {len(planned)} endings are there{span}")
        compared += len(ratios)
    return 0 if compared and not wrong else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=("refresh", "check"), help="the list, or the plan")
    parser.add_argument("dir", type=pathlib.Path, help="tables, with a folder for each rule set")
    parser.add_argument("--sitb", type=pathlib.Path, default=ROOT / "build/sitb", help="to check")
    arguments = parser.parse_args()
    if arguments.action == "refresh":
        return refresh(arguments.dir)
    return check(arguments.dir, arguments.sitb.resolve())


if __name__ == "__main__":
    sys.exit(main())
