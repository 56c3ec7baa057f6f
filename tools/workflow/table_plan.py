"""Turns the workflow's settings into jobs, by way of `sitb plan --json`.

On a cluster every job reads the Snakefile again. It must see the plan that it was
submitted under, whatever has been made since and whatever its node is like, so the
first reading saves the plan and names it in the environment.
"""
from __future__ import annotations

import hashlib
import json
import math
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Iterable, Mapping

MARK = "checked/{name}"
SHARE_MARK = "shares/{name}.{number}-of-{shares}"
SAVED_PLAN = "SITB_WORKFLOW_PLAN"
# In a list of directories, one that starts so runs to the end, colons included.
WHOLE_DIR_PREFIX = "/./"

PLAN_OPTIONS = ("men", "rules", "dir", "metrics", "threads", "memory", "whole_men")
# Those of `options` that change the plan.
FORM_FLAGS = ("--both-sides", "--smallest", "--recode")
SETTINGS = (*PLAN_OPTIONS, "endings", "options", "shares", "retries", "hours", "sitb")

MIB = 1 << 20
# For the Snakemake that runs beside sitb in a cluster job, and for files being written.
CLUSTER_HEADROOM_MB = 256
# A thread with less to do than this is better spent on another table.
LEAST_SECONDS_A_THREAD = 5
# Several times the interval between checkpoints, so that every attempt gets further.
LEAST_MINUTES = 30
# Each share reads the smaller tables again, so one that is much shorter wastes time.
SHARE_SECONDS = 300
MOST_MEN = 8


@dataclass
class Table:
    depends: list[str]
    threads: int
    budget_mb: int
    seconds: float  # of each share
    options: list[str]
    by_parts: bool
    shares: int  # the jobs that come before the table's own, or 0


@dataclass
class Plan:
    work_dir: str
    generate: list[str]
    verify: list[str]
    budget_mb: int | None
    headroom_mb: int
    retries: int
    most_minutes: int
    tables: dict[str, Table]

    def job_budget_mb(self, name: str, attempt: int) -> int:
        """The memory that parts need is only an estimate, so another attempt gets more."""
        table = self.tables[name]
        raised = table.budget_mb * attempt if table.by_parts else table.budget_mb
        return max(table.budget_mb, min(raised, self.budget_mb or raised))

    def job_mem_mb(self, name: str, attempt: int) -> int:
        """What to ask of the scheduler."""
        return self.job_budget_mb(name, attempt) + self.headroom_mb

    def share_marks(self, name: str) -> list[str]:
        count = self.tables[name].shares
        return [SHARE_MARK.format(name=name, number=i + 1, shares=count) for i in range(count)]

    def minutes(self, name: str, attempt: int) -> int:
        """A job's time limit. The estimate is for another machine, so it is generous."""
        generous = max(LEAST_MINUTES, math.ceil(4 * self.tables[name].seconds / 60))
        return min(self.most_minutes, generous * attempt)


def marks(names: Iterable[str]) -> list[str]:
    return [MARK.format(name=name) for name in names]


def read_settings(config: Mapping[str, Any]) -> dict[str, str]:
    settings = {}
    for key, value in config.items():
        if key not in SETTINGS:
            raise ValueError(f"unknown setting '{key}'; there are {', '.join(SETTINGS)}")
        if value is None or isinstance(value, dict):
            raise ValueError(
                f"{key} is empty, or Snakemake read it as YAML; write {key}=\"'TEXT'\""
            )
        is_list = isinstance(value, list)
        settings[key] = " ".join(map(str, value)) if is_list else str(value)
    if ("men" in settings) == ("endings" in settings):
        raise ValueError("give either --config men=N or --config endings=KSFvKR,KRvKP")
    # A job names its ending, which without this would ask for more than the plan has.
    settings.setdefault("metrics", "wdl,dtm,dtz")
    # A shell leaves the tilde in dir=~/tables alone.
    for key in settings.keys() & {"dir", "rules", "sitb"}:
        settings[key] = os.path.expanduser(settings[key])
    return settings


def whole_number(settings: Mapping[str, str], key: str, default: int, least: int) -> int:
    text = settings.get(key, str(default))
    if not text.isdecimal() or int(text) < least:
        raise ValueError(f"{key} takes a whole number from {least} up, not '{text}'")
    return int(text)


def find_sitb(settings: Mapping[str, str]) -> str:
    """The one named, else the one built in this source tree, else the installed one."""
    built = Path(__file__).resolve().parents[2] / "build" / "sitb"
    name = settings.get("sitb", str(built) if built.exists() else "sitb")
    found = shutil.which(name)
    if not found:
        raise ValueError(f"cannot find the program '{name}'; name it with --config sitb=PATH")
    return os.path.abspath(found)


def ask_sitb(sitb: str, settings: Mapping[str, str]) -> Any:
    options = [
        f"--{key.replace('_', '-')}={settings[key]}" for key in PLAN_OPTIONS if key in settings
    ]
    options += [flag for flag in shlex.split(settings.get("options", "")) if flag in FORM_FLAGS]
    endings = settings.get("endings", "").replace(",", " ").split()
    command = [sitb, "plan", "--json", *options, "--", *endings]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise ValueError(f"this failed: {shlex.join(command)}")
    return json.loads(done.stdout)


def count_shares(table: Mapping[str, Any], settings: Mapping[str, str], on_cluster: bool) -> int:
    """On one machine a single job can use every processor."""
    fitting = math.ceil(table["seconds"] / SHARE_SECONDS) if on_cluster else 1
    count = min(int(table["shares"]), whole_number(settings, "shares", max(1, fitting), least=1))
    return count if count > 1 and not table["finished"] else 0


def size_job(table: Mapping[str, Any], settings: Mapping[str, str], on_cluster: bool) -> Table:
    by_parts = table["parts"] > 0
    # A job plans for its ending alone, and so would not know of a whole table that needs it whole.
    whole_men = settings.get("whole_men") if by_parts else MOST_MEN
    options = [f"--whole-men={whole_men}"] if whole_men else []
    # Of an ending by parts, --repair makes only those that it already has.
    if "--repair" in shlex.split(settings.get("options", "")) and (
        table["finished"] or not by_parts
    ):
        options.append("--repair")
    shares = count_shares(table, settings, on_cluster)
    if table["finished"]:
        # Only its checksums are left to read, a block at a time.
        return Table(table["depends"], 1, 64, 0, options, by_parts, shares)
    work = table["seconds"] * table["threads"] / max(1, shares)
    threads = max(1, min(table["threads"], int(work / LEAST_SECONDS_A_THREAD)))
    budget_mb = math.ceil(table["memory_bytes"] / MIB)
    return Table(table["depends"], threads, budget_mb, work / threads, options, by_parts, shares)


def drop_stale_mark(work_dir: Path, table: Mapping[str, Any]) -> None:
    """A mark does not vouch for a file that is missing, or was written after it."""
    mark = work_dir / MARK.format(name=table["material"])
    files = [file for file in map(Path, table["files"].values()) if file.exists()]
    if mark.exists() or len(files) < len(table["files"]):
        for share in work_dir.glob(SHARE_MARK.format(name=mark.name, number="*", shares="*")):
            share.unlink()
    if not mark.exists():
        return
    if not table["finished"] or any(f.stat().st_mtime_ns > mark.stat().st_mtime_ns for f in files):
        mark.unlink()


def write_whole(path: Path, content: bytes) -> None:
    """Jobs of a run in progress may be reading it."""
    part = path.with_name(f"{path.name}.{os.getpid()}")
    part.write_bytes(content)
    part.replace(path)


def pin_rules(settings: Mapping[str, str], answer: Any, work_dir: Path) -> str:
    """Jobs read a copy of a rule file, which every node sees and nobody edits."""
    if answer["folder"] == answer["rules"]:
        return str(answer["rules"])
    source = Path(settings["rules"])
    copy = work_dir / "rules" / source.name
    copy.parent.mkdir(exist_ok=True)
    write_whole(copy, source.read_bytes())
    return str(copy)


def check_cluster_settings(settings: Mapping[str, str], paths: list[str]) -> None:
    if "threads" not in settings or "memory" not in settings:
        raise ValueError("on a cluster, say what a job may have: --config threads=32 memory=20G")
    # Snakemake writes these into its job scripts without quoting them for a shell.
    for text in [*settings.values(), *paths]:
        if re.search(r'["$`\\]', text) or not text.isprintable():
            raise ValueError(f'Snakemake cannot pass ", $, ` or \\ to a cluster job: {text}')


def name_directories(settings: Mapping[str, str], first: str) -> str:
    """The --dir of a job, which runs elsewhere. Unless the user chose, `first` is their data
    directory, which is made private as sitb itself would make it."""
    chosen = settings.get("dir") or os.environ.get("SITB_PATH")
    if not chosen:
        for folder in [*reversed(Path(first).parents), Path(first)]:
            folder.mkdir(mode=0o700, exist_ok=True)
        return first
    listed, _, whole = f":{chosen}".partition(f":{WHOLE_DIR_PREFIX}")
    parts = [os.path.abspath(part) for part in listed.split(":") if part]
    return ":".join(parts + [WHOLE_DIR_PREFIX + whole] * bool(whole))


def make_plan(settings: Mapping[str, str], on_cluster: bool) -> Plan:
    sitb = find_sitb(settings)
    answer = ask_sitb(sitb, settings)
    tables_dir = os.path.abspath(answer["dir"])
    work_dir = Path(tables_dir, "workflow", answer["folder"])
    if on_cluster:
        check_cluster_settings(settings, [str(work_dir), os.getcwd(), __file__])
    options = shlex.split(settings.get("options", ""))
    if not answer["fits_memory"]:
        raise ValueError("not every table fits in memory; raise --config memory=SIZE")
    if not answer["fits_disk"] and "--overcommit" not in options:
        raise ValueError("the disk seems too small; --config options=--overcommit goes ahead")

    directories = name_directories(settings, answer["dir"])
    (work_dir / "logs").mkdir(parents=True, exist_ok=True)
    for table in answer["tables"]:
        drop_stale_mark(work_dir, table)
    shared = [
        f"--dir={directories}",
        f"--rules={pin_rules(settings, answer, work_dir)}",
        f"--metrics={settings['metrics']}",
    ]
    return Plan(
        work_dir=str(work_dir),
        generate=[sitb, "generate", *shared, *(word for word in options if word != "--repair")],
        verify=[sitb, "verify", *shared, "--quick", "--alone"],
        budget_mb=answer["budget_bytes"] and math.ceil(answer["budget_bytes"] / MIB),
        headroom_mb=CLUSTER_HEADROOM_MB if on_cluster else 0,
        retries=whole_number(settings, "retries", default=3, least=0),
        most_minutes=60 * whole_number(settings, "hours", default=24, least=1),
        tables={t["material"]: size_job(t, settings, on_cluster) for t in answer["tables"]},
    )


def load(config: Mapping[str, Any], on_cluster: bool) -> Plan:
    """Raises ValueError or OSError with a message for the user."""
    if SAVED_PLAN in os.environ:
        saved = json.loads(Path(os.environ[SAVED_PLAN]).read_bytes())
        tables = {name: Table(**table) for name, table in saved["tables"].items()}
        # Retries belong to the run that submitted this job.
        saved.update(tables=tables, retries=0)
        return Plan(**saved)
    plan = make_plan(read_settings(config), on_cluster)
    content = json.dumps(asdict(plan)).encode()
    # Named by its content, so that a dry run never changes a live run's plan.
    path = Path(plan.work_dir, "plans", f"{hashlib.sha256(content).hexdigest()}.json")
    path.parent.mkdir(exist_ok=True)
    write_whole(path, content)
    os.environ[SAVED_PLAN] = str(path)
    return plan
