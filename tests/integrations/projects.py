"""A small C project with a history of fixes, for the Action and the hook to scan."""

import os
from pathlib import Path

from tests.repos import Repo

PROJECT = Path(__file__).parents[2]

FILES = {"src/parse.c": ("parse_header", "parse_body"), "src/send.c": ("send_all", "send_one")}
BODY = "(int size)\n{\n    size += 1;\n    return size;\n}\n"
SOURCES = {path: "\n".join(f"int {name}{BODY}" for name in names) for path, names in FILES.items()}


def environment(**variables):
    """Free of any hook or CI job that runs these tests."""
    foreign = ("GITHUB_", "GH_", "CI_", "PRE_COMMIT", "SKIP")
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(foreign)},
        "PIP_COMPILE": "0",  # shortens an install
        "NO_PROXY": "127.0.0.1",
        **variables,
    }


def add_branch(repo, function):
    """Add an `if` to a function, and give its line."""
    file = repo.path / next(path for path, names in FILES.items() if function in names)
    lines = file.read_text().splitlines(keepends=True)
    index = lines.index(f"int {function}(int size)\n") + 2
    lines.insert(index, f"    if (size == {len(lines)}) return -1;\n")
    file.write_text("".join(lines))
    return index + 1


def create(folder):
    repo = Repo(folder)
    repo.commit("Add the parser and the sender", SOURCES)
    for size in range(1, 5):
        add_branch(repo, "parse_header")
        repo.commit(f"Fix a crash on a header of {size} bytes", days_later=90)
    add_branch(repo, "send_all")
    repo.commit("Update the sender (closes #7)")
    return repo
