"""Keeps the scanned project's modules from being imported in place of Python's or a library's.

This runs before any other import, so it uses only modules that Python has loaded at start-up.
"""

import os
import sys
from _thread import allocate_lock

_HOME = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


class _TrustedImports:
    """Inside its `with` block, this process and the Pythons it starts import installed code only.

    The change is process-wide, so with several threads inside, the last to leave undoes it.
    """

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._users = 0
        self._path: list[str] = []
        self._variables: dict[str, str | None] = {}

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._restrict()
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.path[: _start_of_standard_library()] = self._path
                _set_variables(self._variables)

    def _restrict(self) -> None:
        self._path = sys.path[: _start_of_standard_library()]
        kept = [folder for folder in self._path if _holds_installed_packages(folder)]
        sys.path[: len(self._path)] = kept
        variables = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(kept) or None}
        self._variables = {name: os.environ.get(name) for name in variables}
        _set_variables(variables)


trusted_imports = _TrustedImports()


def _start_of_standard_library() -> int:
    """Before it come the current folder or the script's, and those in PYTHONPATH."""
    for index, folder in enumerate(sys.path):
        name = os.path.basename(folder)
        if name.startswith("python3") and name.endswith(".zip"):
            return index
    return 0


def _holds_installed_packages(folder: str) -> bool:
    """As after `pip install --target`. The current folder may only pretend to."""
    try:
        folder = os.path.realpath(folder)
        return folder == _HOME or (
            folder != os.getcwd()
            and any(name.endswith(".dist-info") for name in os.listdir(folder))
        )
    except OSError:
        return False


def _set_variables(variables: dict[str, str | None]) -> None:
    for name, value in variables.items():
        if value is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = value
