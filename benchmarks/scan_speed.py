"""Whole-process times of every interface, beside bca and lizard where they do the same work.

python -m benchmarks.scan_speed [--bca PATH] [--lizard] [--interfaces] CLONE...

The clones are not changed: commits are made in a copy.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Command, seconds, side_by_side
from defectscan import scan
from defectscan.records.dates import YEAR
from defectscan.records.report import Report
from defectscan.reports import FORMATS

DEFECTSCAN = Path(sys.executable).with_name("defectscan")
LIZARD = Path(sys.executable).with_name("lizard")
_STATEMENT = re.compile(rb"\s+\w.*[;)]")


class Bench:
    """A copy of a clone with a cache of its own, in which the riskiest function is edited."""

    def __init__(self, clone: Path, folder: Path) -> None:
        self.clone, self.folder = clone.resolve(), folder
        self.copy, self.cache = folder / clone.name, folder / "cache"
        subprocess.run(["git", "clone", "-q", "--shared", clone, self.copy], check=True)
        self.riskiest = scan(self.copy, cache=False).functions[0]
        self._edits = count()
        self._tip = self.git("rev-parse", "HEAD")

    def git(self, *arguments: str, **variables: str) -> str:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
        command = ["git", *identity, *arguments]
        env = os.environ | variables
        return subprocess.check_output(command, cwd=self.copy, env=env, text=True).strip()

    def run(self, command: Command) -> float:
        return seconds(command, self.copy, {"DEFECTSCAN_CACHE_DIR": str(self.cache)})

    def ours(self, *arguments: str) -> float:
        return self.run([DEFECTSCAN, *arguments])

    def cold(self) -> float:
        shutil.rmtree(self.cache, ignore_errors=True)
        return self.ours("--format", "json")

    def cold_commits(self) -> float:
        """Of the last year."""
        shutil.rmtree(self.cache, ignore_errors=True)
        before = int(self.git("log", "-1", "--format=%ct", self._tip)) - YEAR
        start = self.git("rev-list", "-1", "--first-parent", f"--before={before}", self._tip)
        return self.ours("commits", "--range", f"{start}..{self._tip}", "--format", "json")

    def peer(self, bca: Path) -> float:
        date = self.git("log", "-1", "--format=%cI")
        history = ["vcs", "--full-history", "--long-window", "4y", "--no-cache", "--top", "0"]
        return self.run([bca, *history, "--as-of", date]) + self.run([bca, "metrics", "-O", "json"])

    def write_coverage(self) -> Path:
        """An LCOV report of the lines that end a statement or a call, half of them run."""
        rows = []
        for file in scan(self.copy, cache=False).files:
            lines = enumerate((self.copy / file.path).read_bytes().split(b"\n"), 1)
            numbers = (number for number, line in lines if _STATEMENT.fullmatch(line))
            rows += [f"SF:{file.path}", *(f"DA:{n},{n % 2}" for n in numbers), "end_of_record"]
        report = self.folder / "coverage.info"
        report.write_text("\n".join(rows))
        return report

    def stage(self) -> None:
        file = self.copy / self.riskiest.path
        lines = file.read_bytes().split(b"\n")
        lines[self.riskiest.end_line - 1] = (
            lines[self.riskiest.end_line - 1].rstrip() + b"; edit_%d();" % next(self._edits)
            if file.suffix == ".py"
            else b"edit_%d(); " % next(self._edits) + lines[self.riskiest.end_line - 1]
        )
        file.write_bytes(b"\n".join(lines))
        self.git("add", "--", self.riskiest.path)

    def commit(self) -> None:
        self.stage()
        next_day = int(self.git("log", "-1", "--format=%ct")) + 86_400
        self.git("commit", "-q", "-m", "Fix a crash", GIT_COMMITTER_DATE=f"@{next_day} +0000")

    def after_a_commit(self) -> float:
        self.commit()
        return self.ours("--format", "json")

    def staged(self, *, after_a_commit: bool) -> float:
        if after_a_commit:
            self.commit()
        self.stage()
        return self.ours("--staged")


def compare(bench: Bench, bca: Path | None, runs: int, *, with_lizard: bool) -> None:
    rivals = {
        "cold": bench.cold,
        "after a commit": bench.after_a_commit,
        "first hook": lambda: bench.staged(after_a_commit=False),  # it trains its models
        "staged": lambda: bench.staged(after_a_commit=False),
        "staged after a commit": lambda: bench.staged(after_a_commit=True),
    }
    ratios = [("cold", "after a commit")]
    if bca:
        rivals["bca"] = lambda: bench.peer(bca)
        ratios += [("bca", "cold")]
    if with_lizard:
        rivals["lizard"] = lambda: bench.run([LIZARD, "-t2", "-Ehalstead", "."])
        ratios += [("lizard", "staged"), ("lizard", "staged after a commit")]
    times = side_by_side(rivals, runs)
    print(f"{bench.copy.name}:", ", ".join(f"{name} {time:.2f} s" for name, time in times.items()))
    for slower, faster in ratios:
        print(f"  {slower} / {faster}: {times[slower] / times[faster]:.2f}", flush=True)


def time_interfaces(bench: Bench, runs: int) -> None:
    """With a warm cache, but for `commits`."""
    cold = side_by_side({"commits": bench.cold_commits, "scan": bench.cold}, runs)
    print(f"  a year's commits, cold: {cold['commits']:.2f} s (a scan: {cold['scan']:.2f} s)")
    commands: dict[str, Command] = {
        " ".join(words): [DEFECTSCAN, *words]
        for words in (
            *(["--version"], ["--help"], ["metrics"], ["labels"], ["evaluate"]),
            *(["unfixed"], ["commits", "--range", "HEAD~100.."], ["--level", "folder"]),
            ["explain", ".", bench.riskiest.path],
            ["--diff", "HEAD~5"],
            *(["--format", name] for name in FORMATS[Report]),
        )
    }
    commands |= {
        "--coverage": [DEFECTSCAN, "--coverage", bench.write_coverage(), "--order", "untested"],
        "two repositories": [DEFECTSCAN, bench.copy, bench.clone],
        "train": [DEFECTSCAN, "train", ".", "--output", bench.folder / "prior.json"],
        "scan()": [sys.executable, "-c", "import defectscan; defectscan.scan()"],
    }
    for name, command in commands.items():
        first = bench.run(command)
        time = side_by_side({name: partial(bench.run, command)}, runs)[name]
        print(f"  {name}: {time:.2f} s (first run {first:.2f} s)", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--bca", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--lizard", action="store_true", help="it takes minutes on some trees")
    parser.add_argument("--interfaces", action="store_true", help="time the other commands too")
    arguments = parser.parse_args()
    for clone in arguments.clones:
        with TemporaryDirectory() as folder:
            bench = Bench(clone, Path(folder))
            compare(bench, arguments.bca, arguments.runs, with_lizard=arguments.lizard)
            if arguments.interfaces:
                time_interfaces(bench, arguments.runs)


if __name__ == "__main__":
    main()
