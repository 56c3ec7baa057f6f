#!/usr/bin/env python3
"""Checks that includes run one way: between folders as USES says, and never in a circle."""
import graphlib
import pathlib
import re
import subprocess
import sys

TABLES = "core tables/values tables/os tables/index tables/codec tables/file"
GEN_BASE = f"{TABLES} probe gen/machine gen/kernels"
GEN = f"{GEN_BASE} gen/bulk gen/store gen/solve gen/parts gen/jobs gen/verify gen/study"

# What each folder may include beside itself. A folder that is not listed goes by its parent.
USES = {
    "core": "",
    "tables/values": "core",
    "tables/os": "core",
    "tables/index": "core tables/values",
    "tables/codec": "core tables/values tables/index",
    "tables/file": TABLES,
    "probe": TABLES,
    "gen/machine": TABLES,
    "gen/kernels": TABLES,
    "gen/bulk": f"{GEN_BASE} gen/store",
    "gen/store": GEN_BASE,
    "gen/solve": f"{GEN_BASE} gen/bulk gen/store",
    "gen/parts": f"{GEN_BASE} gen/bulk gen/store gen/solve",
    "gen/jobs": f"{GEN_BASE} gen/bulk gen/store gen/solve gen/parts",
    "gen/verify": f"{TABLES} probe gen/machine",
    "gen/study": f"{GEN_BASE} gen/bulk gen/parts",
    "tools/text": "core",
    "tools/cli": f"{GEN} tools/text",
    "tools/answer": f"{GEN} tools/text tools/cli",
    "tools/pgn": f"{TABLES} probe tools/text tools/answer",
    "tools/review": f"{GEN} tools/cli tools/answer tools/pgn",
    "tools/generate": f"{GEN} tools/text tools/cli tools/answer tools/pgn",
    "tools/uci": f"{GEN} tools/cli tools/answer",
    "tools/bench": f"{GEN} tools/cli",
    "tools/publish": f"{GEN} tools/cli tools/answer",
    "tools/verify": f"{GEN} tools/cli tools/publish",
    "tools/serve": f"{GEN} tools/text tools/cli tools/answer tools/pgn tools/review",
    "tools/audit": f"{GEN} tools/cli tools/answer tools/pgn tools/review tools/serve",
    "tools/find": f"{GEN} tools/cli tools/answer tools/pgn tools/audit",
    "tools/cli/commands": f"{GEN} tools/cli tools/answer tools/pgn tools/review tools/uci "
    "tools/bench tools/serve tools/audit tools/find tools/verify tools/text tools/generate "
    "tools/publish",
    "tools/example": "",
    "tools/binding": f"{TABLES} probe tools/answer",
    "tools/npm": f"{TABLES} probe tools/binding",
}


def folder_of(path: pathlib.PurePath) -> str:
    """The nearest listed folder, or the file's own if none is."""
    return next((str(up) for up in path.parents if str(up) in USES), str(path.parent))


def find_faults(root: pathlib.Path) -> list[str]:
    faults = []
    modules: dict[str, set[str]] = {}
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "*.[ch]", ":!tests"]
    for path in map(
        pathlib.PurePath, subprocess.check_output(listing, cwd=root, text=True).split()
    ):
        own, module = folder_of(path), str(path.with_suffix(""))
        text = (root / path).read_text("utf-8")
        for name in re.findall(r'^#include "(.*/.*)"', text, re.MULTILINE):
            header = pathlib.PurePath(name)
            if folder_of(header) not in [own, *USES.get(own, "").split()]:
                faults.append(f"{path}: {own} may not include {name}")
            modules.setdefault(module, set()).update({str(header.with_suffix(""))} - {module})
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as circle:
        faults.append("a circle: " + " <- ".join(circle.args[1]))
    return faults


if __name__ == "__main__":
    sys.exit("\n".join(find_faults(pathlib.Path(__file__).resolve().parent.parent)) or None)
