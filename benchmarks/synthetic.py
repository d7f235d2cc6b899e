"""Generates a C repository of any size, in which long functions attract fixes."""

import random
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from defectscan.records.dates import YEAR

END = 1_700_000_000
FUNCTIONS_PER_FILE = 12
FILES_PER_FOLDER = 40


def generate(folder: Path, files: int, commits: int, years: float = 4, seed: int = 0) -> Path:
    return imported(folder, _history(files, commits, years, random.Random(seed)))


def imported(folder: Path, commits: Iterable[bytes]) -> Path:
    """A new repository of those commits, each made by `commit_of`."""
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    command: list[str | Path] = ["git", "-C", folder, "fast-import", "--quiet"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        importer.stdin.writelines(commits)
    subprocess.run(["git", "-C", folder, "reset", "-q", "--hard"], check=True)
    return folder


def _history(files: int, commits: int, years: float, rng: random.Random) -> Iterator[bytes]:
    # Each function is a list of constants, one for each of its branches.
    code = [
        [[0] * int(rng.lognormvariate(1.6, 0.9) + 1) for _ in range(FUNCTIONS_PER_FILE)]
        for _ in range(files)
    ]
    places = [(file, at) for file in range(files) for at in range(FUNCTIONS_PER_FILE)]
    proneness = [len(code[file][at]) * rng.expovariate(1) ** 3 for file, at in places]
    fixed = rng.choices(places, proneness, k=commits)
    start = END - years * YEAR
    yield commit_of("Start the project", int(start), _texts(dict(enumerate(code))))
    for number in range(1, commits):
        is_fix = rng.random() < 0.35
        file, at = fixed[number] if is_fix else rng.choice(places)
        code[file][at][rng.randrange(len(code[file][at]))] = number
        verb = "Fix a crash in" if is_fix else "Extend"
        time = int(start + (END - start) * number / (commits - 1))
        message = f"{verb} step_{file}_{at}"
        yield commit_of(message, time, _texts({file: code[file]}), author=rng.randrange(5))


def commit_of(message: str, time: int, texts: Mapping[str, str], author: int = 0) -> bytes:
    """As `git fast-import` reads it. `texts` are ASCII, by path."""
    parts = [
        f"commit refs/heads/main\ncommitter Author {author} <{author}@example.org> {time} +0000\n",
        f"data {len(message)}\n{message}\n",
        *(f"M 100644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in texts.items()),
    ]
    return "".join(parts).encode()


def _texts(files: Mapping[int, list[list[int]]]) -> dict[str, str]:
    return {
        f"src/part{file // FILES_PER_FOLDER}/unit{file}.c": "\n".join(
            _function(file, at, body) for at, body in enumerate(functions)
        )
        for file, functions in files.items()
    }


def _function(file: int, at: int, constants: list[int]) -> str:
    branches = "".join(
        f"    if (value > {branch})\n"
        f"        value = helper_{(file + branch) % 97}(value, {constant});\n"
        for branch, constant in enumerate(constants)
    )
    return f"int step_{file}_{at}(int value)\n{{\n{branches}    return value;\n}}\n"
