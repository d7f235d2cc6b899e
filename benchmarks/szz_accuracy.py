"""Traces fixes by their lines alone, and compares that with the causes that their messages name.

python -m benchmarks.szz_accuracy [--years N] CLONE...
"""

import argparse
from pathlib import Path

from defectscan.changes.szz import Mentioned, trace_fixes
from defectscan.pipeline.causes import REACH, mentioned_commits, start_reading_diffs
from defectscan.pipeline.history import list_commits, mine_history
from defectscan.pipeline.labels import label_commits
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate


def agreements(clone: Path, years: float) -> list[bool]:
    """For each fix that names its cause, whether its lines point there. No trace is a miss."""
    target = locate(Request(clone, choices={"history_years": years}))
    with open_runtime(target) as runtime:
        today = start_measuring(target, runtime, target.tree)
        mined = mine_history(target, runtime, list_commits(target, runtime), today)
        timeline = list_commits(target, runtime, REACH * years)
        diffs = start_reading_diffs(target, runtime, timeline, mined.edits).result()
    fixes = label_commits(target, mined.history, None).fixes
    repository = target.need_repository("Tracing fixes")
    mentioned = mentioned_commits(repository, timeline, mined.history.commits, fixes)
    named = {position: set(each.causes) for position, each in mentioned.items() if each.causes}
    hidden = dict.fromkeys(named, Mentioned())
    files = [diff.files for diff in diffs]
    traces = trace_fixes(timeline, files, target.git_files.ignored_commits, hidden)
    return [at in traces and traces[at].causes[0] in causes for at, causes in named.items()]


def show(name: str, agreed: list[bool]) -> None:
    print(f"{name:12} {sum(agreed):4} of {len(agreed):4}  {sum(agreed) / max(len(agreed), 1):.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--years", type=float, default=4, help="whose fixes are traced")
    arguments = parser.parse_args()
    together = []
    for clone in arguments.clones:
        agreed = agreements(clone, arguments.years)
        show(clone.name, agreed)
        together += agreed
    show("all", together)


if __name__ == "__main__":
    main()
