"""Ranks the functions and files most likely to need a bug fix next."""

from defectscan.errors import DefectscanError
from defectscan.imports import trusted_imports

TYPE_CHECKING = False  # `typing` could still be a file of the scanned project
if TYPE_CHECKING:
    from typing import Any

    from defectscan.pipeline.api import commits, find_unfixed, scan

__all__ = ["DefectscanError", "commits", "find_unfixed", "scan"]


def __getattr__(name: str) -> object:
    # Imported on demand, so that `defectscan --version` does not wait for numpy.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with trusted_imports:
        from functools import wraps

        from defectscan.pipeline import api

    job = getattr(api, name)

    @wraps(job, assigned=("__name__", "__qualname__", "__doc__"))
    def guarded(*arguments: "Any", **options: "Any") -> object:
        with trusted_imports:
            return job(*arguments, **options)

    return globals().setdefault(name, guarded)
