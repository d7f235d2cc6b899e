"""Prints the `twin` and `copied` notices that real changes draw, for a reader to judge.

python -m benchmarks.unfixed_notices [--changes N] CLONE...

Each of the main line's newest changes is staged on its parent, in a copy of the clone.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.unfixed_accuracy import Copy
from defectscan import scan
from defectscan.reports import View
from defectscan.reports.text.page import Page
from defectscan.reports.text.unfixed import list_suspicions

SOURCES = "*.c", "*.h", "*.cc", "*.cpp", "*.hpp", "*.py"


def show_notice(copy: Copy, commit: str) -> None:
    """The change's first one, if it draws any."""
    copy.stand_at(f"{commit}^", staged=commit)
    notices = [each for each in scan(copy.path, staged=True).unfixed if each.kind != "undone"]
    if notices:
        print(copy.path.name, copy.git("log", "-1", "--format=%h %s", commit))
        page = Page(View())
        list_suspicions(page, notices, most=1)
        print(page.content().decode(), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--changes", type=int, default=300, help="for each clone")
    options = parser.parse_args()
    for clone in options.clones:
        with TemporaryDirectory() as folder:
            copy, most = Copy(clone, Path(folder)), f"--max-count={options.changes}"
            for commit in copy.git(
                "rev-list", "--first-parent", most, "HEAD", "--", *SOURCES
            ).split():
                show_notice(copy, commit)


if __name__ == "__main__":
    main()
