"""Packages that only some options need."""

from importlib.util import find_spec

from defectscan.errors import DefectscanError


def require(package: str, option: str) -> None:
    if find_spec(package) is None:
        raise DefectscanError(
            f"{option} needs {package}. In defectscan's checkout, run: pip install '.[study]'"
        )
