"""The names that projects give to code that is not their product."""

import re
from collections.abc import Container, Iterator
from functools import cache

from defectscan.languages import LANGUAGES
from defectscan.records.source import Exclusion, ExclusionKind

_FOLDERS: dict[ExclusionKind, str] = {
    "vendored": r"""
        _?vendor(?:ed|s)? | (?:third|3rd)[-_]?part(?:y|ies) | _?extern(?:als?)? | _?deps
        | node_modules | site-packages | \.?venv | \.tox | (?-i:Pods|Carthage)
    """,
    "generated": r"_*generated_*",
    "test": r"""
        (?:.*[-_.])?(?:tests?|testsuites?|(?:unit|self|auto)tests?) | (?-i:\w*[a-z]Tests) | testing
        | tests?[-_]?(?:data|cases?|suites?|utils?|support|lib|helpers?) | .*stress[-_]?tool
        | regress | fixtures | bench(?:es|marks?)? | microbench | (?:oss-)?fuzz(?:ers?|ing)?
    """,
    "documentation": r"docs? | documentation | examples? | samples? | demos? | tutorials?",
}
_FILES: dict[ExclusionKind, str] = {
    "generated": r".*\.(?:pb|generated|tab|yy)\.[^.]+"
    + "".join(f"| {language.conventions.generated_files}" for language in LANGUAGES),
    "test": r"""
        (?: tests?_.* | tests | bench(?:_.*)?
          | .*[-_.](?:tests?|unittests?|fuzzer) | .*_test(?:\d|_utils?) ) \.[^.]+
    """
    + "".join(f"| {language.conventions.test_files}" for language in LANGUAGES),
}

# These names are common in product code too, so they count only with other evidence.
AMBIGUOUS_VENDOR_FOLDER = re.compile(r"vendors?|extern(?:als?)?|deps", re.IGNORECASE)
HINTS_AT_TESTS = re.compile(
    r"""(?:\b|_|(?<=[a-z])(?=[A-Z]))
    (?i: t | tst | c?test\w* | specs? | checks? | qa | regressions? | suites? | cases | corpus | e2e
       | conformance | validation | integration | functional | acceptance | unit | perf | stress
       | smoke | sanity | torture )
    (?:\b|_|(?=[A-Z]))""",
    re.VERBOSE,
)
LICENCE_FILE = re.compile(r"(?:un)?licen[cs]e(?:[-.].*)?|copying(?:\..*)?|copyright", re.IGNORECASE)
_OTHER_LANGUAGES = {
    "C#": ".cs",
    "Cython": ".pyx",
    "Fortran": ".f .f90",
    "Go": ".go",
    "Haskell": ".hs",
    "Java": ".java",
    "JavaScript": ".js .jsx .mjs",
    "Kotlin": ".kt",
    "Lua": ".lua",
    "Objective-C": ".m .mm",
    "PHP": ".php",
    "Perl": ".pm",
    "Ruby": ".rb",
    "Rust": ".rs",
    "Scala": ".scala",
    "Swift": ".swift",
    "TypeScript": ".ts .tsx",
    "Zig": ".zig",
}
OTHER_LANGUAGE_OF_SUFFIX = {
    suffix: name for name, suffixes in _OTHER_LANGUAGES.items() for suffix in suffixes.split()
}


def _compiled(patterns: dict[ExclusionKind, str]) -> dict[ExclusionKind, re.Pattern[str]]:
    return {kind: re.compile(text, re.VERBOSE | re.IGNORECASE) for kind, text in patterns.items()}


_FOLDER_NAMES, _FILE_NAMES = _compiled(_FOLDERS), _compiled(_FILES)


@cache
def kind_of_folder(name: str) -> ExclusionKind | None:
    return next((kind for kind, names in _FOLDER_NAMES.items() if names.fullmatch(name)), None)


def signs_in(path: str, own_folders: Container[str] = ()) -> Iterator[Exclusion]:
    """Each reason that a path gives to leave its file out, from the outermost folder in."""
    *folders, name = path.split("/")
    for depth, folder in enumerate(folders, 1):
        if (kind := kind_of_folder(folder)) and "/".join(folders[:depth]) not in own_folders:
            yield Exclusion(path, kind, f"it is in a folder named {folder}")
    for kind, names in _FILE_NAMES.items():
        if names.fullmatch(name):
            yield Exclusion(path, kind, f"it is named like a {kind} file")
