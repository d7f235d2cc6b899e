"""Time and memory of cold scans: of the given clones, and of generated repositories. Linux only.

python -m benchmarks.scan_scale [CLONE...]
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.synthetic import END, commit_of, generate, imported

# About curl's lines and commits.
FILES, COMMITS = 700, 10_000
WIDE_COMMIT = 50_000
LONG_FILE = 8_000  # functions, and commits to them
MEGABYTE = 10**6


def megabytes_held(process: int) -> tuple[float, float]:
    """By a process and all below it: counting shared pages once (PSS), and for each user (RSS)."""
    shared_once = resident = 0.0
    with suppress(OSError, KeyError):  # it may end at any moment
        rows = Path(f"/proc/{process}/smaps_rollup").read_text().splitlines()[1:]
        sizes = {row.split()[0]: int(row.split()[1]) / 1024 for row in rows}
        shared_once, resident = sizes["Pss:"], sizes["Rss:"]
        for task in Path(f"/proc/{process}/task").iterdir():
            for child in (task / "children").read_text().split():
                below = megabytes_held(int(child))
                shared_once, resident = shared_once + below[0], resident + below[1]
    return shared_once, resident


def measure(name: str, repository: Path) -> None:
    command = [sys.executable, "-m", "defectscan", str(repository), "--format", "json"]
    with TemporaryDirectory() as cache:
        started, samples = time.perf_counter(), []
        env = os.environ | {"DEFECTSCAN_CACHE_DIR": cache}
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=env) as process:
            while process.poll() is None:
                samples.append(megabytes_held(process.pid))
                time.sleep(0.05)
        elapsed = time.perf_counter() - started
    if process.returncode:
        raise SystemExit(f"The scan of {name} failed.")
    pss, rss = map(max, zip(*samples, strict=True))
    print(f"{name}: {elapsed:.1f} s, peak {pss:.0f} MB PSS, {rss:.0f} MB RSS", flush=True)


def function(number: int, value: int = 0) -> str:
    return f"int step_{number}(void)\n{{\n    return {value};\n}}\n"


def wide_commits() -> Iterator[bytes]:
    """One commit adds very many files, and one with a 1 MB message changes them all."""
    for step, message in enumerate(["Import", "Fix a leak\n\n" + "and so on " * 100_000]):
        texts = {f"wide/{n // 200}/{n}.c": function(n, step) for n in range(WIDE_COMMIT)}
        yield commit_of(message, END + step, texts)


def long_file() -> Iterator[bytes]:
    functions = list(map(function, range(LONG_FILE)))
    for number in range(LONG_FILE):
        functions[number] = function(number, 1)
        yield commit_of("Fix a crash", END + number * 3600, {"long.c": "".join(functions)})


def huge_file(text: str) -> Iterator[bytes]:
    """It is added beside a small file, and then edited."""
    yield commit_of("Start", END, {"small.c": function(0), "huge.c": text})
    yield commit_of("Fix a crash", END + 1, {"small.c": function(0, 1), "huge.c": f"{text}int x;"})


def odd_shapes() -> Iterator[tuple[str, Iterator[bytes]]]:
    yield f"two commits of {WIDE_COMMIT:,} files", wide_commits()
    yield f"one file with {LONG_FILE:,} functions and as many commits", long_file()
    yield "one line of 30 MB", huge_file(f"int table[] = {{{'1,' * 15 * MEGABYTE}}};\n")
    statements = '    total = helper_function(total, "a message of usual length");\n' * 40
    body = f"int step(void)\n{{\n{statements}}}\n"
    for size in (33, 40):  # the limit lies between
        yield f"a file of {size} MB", huge_file(body * (size * MEGABYTE // len(body)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path)
    for clone in parser.parse_args().clones:
        measure(clone.name, clone)
    with TemporaryDirectory() as folder:
        for scale in (1, 10):
            repository = generate(Path(folder, str(scale)), FILES * scale, COMMITS * scale)
            lines = sum(file.read_bytes().count(b"\n") for file in repository.rglob("*.c"))
            measure(f"{lines:,} lines, {COMMITS * scale:,} commits", repository)
        for number, (name, commits) in enumerate(odd_shapes()):
            measure(name, imported(Path(folder, f"odd{number}"), commits))


if __name__ == "__main__":
    main()
