"""Ranks the functions and files most likely to need a bug fix next."""

from defectscan.errors import DefectscanError
from defectscan.imports import trusted_imports

TYPE_CHECKING = False  # `typing` could still be a file of the scanned project
if TYPE_CHECKING:
    from typing import Any

    from defectscan.pipeline.api import scan

__all__ = ["DefectscanError", "scan"]


def __getattr__(name: str) -> object:
    # Imported on demand, so that `defectscan --version` does not wait for numpy.
    if name != "scan":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with trusted_imports:
        from functools import wraps

        from defectscan.pipeline.api import scan

    @wraps(scan, assigned=("__name__", "__qualname__", "__doc__"))
    def guarded_scan(*arguments: "Any", **options: "Any") -> object:
        with trusted_imports:
            return scan(*arguments, **options)

    return globals().setdefault(name, guarded_scan)
