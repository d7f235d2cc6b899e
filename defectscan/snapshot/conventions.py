"""The names that projects give to code that is not their product."""

import re
from collections.abc import Iterator
from functools import cache

from defectscan.languages import LANGUAGES
from defectscan.records.source import Exclusion, ExclusionKind

_FOLDERS: dict[ExclusionKind, str] = {
    "vendored": r"""
        _?vendor(?:ed)? | (?:third|3rd)[-_]?party | externals? | _?extern | _?deps | node_modules
        | site-packages | \.?venv | \.tox
    """,
    "generated": r"_*generated_*",
    "test": r"""
        (?:.*[-_.])?(?:tests?|testsuites?|unittests?) | tests?[-_]?(?:data|cases|suite) | testing
        | regress | fixtures | bench(?:es|marks?)? | microbench | fuzz(?:ers?|ing)?
    """,
    "documentation": r"docs? | documentation | examples? | samples? | demos? | tutorials?",
}
_FILES: dict[ExclusionKind, str] = {
    "generated": r".*\.(?:pb|generated|tab|yy)\.[^.]+"
    + "".join(f"| {language.generated_files}" for language in LANGUAGES),
    "test": r"""
        (?: tests?_.* | tests | bench(?:_.*)?
          | .*[-_](?:tests?|unittests?|fuzzer) | .*_test(?:\d|_utils?) ) \.[^.]+
    """
    + "".join(f"| {language.test_files}" for language in LANGUAGES),
}


def _compiled(patterns: dict[ExclusionKind, str]) -> dict[ExclusionKind, re.Pattern[str]]:
    return {kind: re.compile(text, re.VERBOSE | re.IGNORECASE) for kind, text in patterns.items()}


_FOLDER_NAMES, _FILE_NAMES = _compiled(_FOLDERS), _compiled(_FILES)


@cache
def kind_of_folder(name: str) -> ExclusionKind | None:
    return next((kind for kind, names in _FOLDER_NAMES.items() if names.fullmatch(name)), None)


def signs_in(path: str) -> Iterator[Exclusion]:
    """Each reason that a path gives to leave its file out, from the outermost folder in."""
    *folders, name = path.split("/")
    for folder in folders:
        if kind := kind_of_folder(folder):
            yield Exclusion(path, kind, f"it is in a folder named {folder}")
    for kind, names in _FILE_NAMES.items():
        if names.fullmatch(name):
            yield Exclusion(path, kind, f"it is named like a {kind} file")
