"""Whole-process times of `defectscan unfixed`: beside a scan, and on ever more alike lines.

python -m benchmarks.unfixed_speed [CLONE...]
"""

import argparse
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import seconds, side_by_side

DEFECTSCAN = Path(sys.executable).with_name("defectscan")
COPIES = (1000, 2000, 4000, 8000)
COPIES_PER_FIX = 20
UNFIXED = "    size_t n = read_block(c->input, buf, len);\n"
GUARD = "    if (n > len)\n        return -1;\n"


def cold(*arguments: str | Path) -> float:
    with TemporaryDirectory() as cache:
        return seconds([DEFECTSCAN, *arguments], env={"DEFECTSCAN_CACHE_DIR": cache})


def copies(count: int, fixed: range) -> str:
    return "".join(
        f"int read_{number}(struct conn *c, char *buf, size_t len)\n{{\n"
        f"    lock(c->input);\n{UNFIXED}{GUARD * (number in fixed)}"
        f"    c->received += n;\n    return unlock(c->input);\n}}\n"
        for number in range(count)
    )


def generate(folder: Path, count: int) -> None:
    """Files of alike functions. A commit fixes one in each, and one more such edit is staged."""

    def git(*arguments: str) -> None:
        identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org"]
        subprocess.run(["git", "-C", folder, *identity, *arguments], check=True)

    files = [folder / f"unit{number}.c" for number in range(count // COPIES_PER_FIX)]
    git("init", "-q")
    for file in files:
        file.write_text(copies(COPIES_PER_FIX, range(0)))
    git("add", ".")
    git("commit", "-q", "-m", "Add the readers")
    for file in files:
        file.write_text(copies(COPIES_PER_FIX, range(1)))
        git("commit", "-q", "-a", "-m", f"Fix an overflow in {file.name}")
    files[0].write_text(copies(COPIES_PER_FIX, range(2)))
    git("add", ".")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for clone in options.clones:
        rivals = {name: partial(cold, name, clone, "--format=json") for name in ("scan", "unfixed")}
        scan, unfixed = side_by_side(rivals, options.runs).values()
        print(f"{clone.name}: scan {scan:.2f} s, unfixed {unfixed:.2f} s, {unfixed / scan:.2f} x")
    for count in COPIES:
        with TemporaryDirectory() as folder:
            generate(Path(folder), count)
            unfixed, staged = cold("unfixed", folder), cold(folder, "--staged")
        print(f"{count:,} alike functions: unfixed {unfixed:.2f} s, --staged {staged:.2f} s")


if __name__ == "__main__":
    main()
