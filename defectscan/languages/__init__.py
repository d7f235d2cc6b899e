"""The languages that are read, and the functions in their source. See docs/metrics.md.

Every result depends on the arguments alone. Parsers are imported on first use, since numpy,
lizard and radon are slow to load.
"""

import sys
from codecs import BOM_UTF8

from defectscan.languages.c import CPP, C
from defectscan.languages.interface import Language
from defectscan.languages.python import PYTHON
from defectscan.languages.text import decode
from defectscan.records.source import ExtractorName, Source, Span

LANGUAGES: tuple[Language, ...] = (C, CPP, PYTHON)

SHEBANG_BYTES = 256  # as many as Linux reads

# A script's path does not tell its language, so only one language can have scripts.
[_OF_SCRIPTS] = (language for language in LANGUAGES if language.shebang)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes}


def language_of(path: str) -> Language | None:
    """The language that a file's name implies. Case matters only where it tells two apart."""
    start = path.rfind(".")
    suffix, double = path[start:], path[path.rfind(".", 0, start) :]
    return (
        _BY_SUFFIX.get(suffix) or _BY_SUFFIX.get(suffix.lower()) or _BY_SUFFIX.get(double.lower())
    )


def is_script(content: bytes) -> bool:
    """Whether a file's first line names an interpreter of a language that is read."""
    start = content[:SHEBANG_BYTES].removeprefix(BOM_UTF8)
    return any(language.shebang and language.shebang.match(start) for language in LANGUAGES)


def known_language(path: str) -> Language:
    """The language of a file that is already known to be source, by its suffix or its shebang."""
    return language_of(path) or _OF_SCRIPTS


def identity(extractor: ExtractorName) -> str:
    """Changes whenever an upgrade of another package could change the extractor's results."""
    if extractor == "builtin":
        return extractor
    from importlib.metadata import version

    return f"lizard {version('lizard')} radon {version('radon')} Python {sys.version_info[:2]}"


def extract(
    extractor: ExtractorName, language: Language, content: bytes, *, for_ranking: bool = True
) -> Source:
    """Measure a file and its functions. Identifiers and constructs are filled `for_ranking` only.

    Raises UnreadableSourceError for content that is binary, too large or too deeply nested, and
    for what the reference tools cannot parse.
    """
    if extractor == "reference":
        from defectscan.languages import reference

        return reference.extract(language, content, for_ranking)
    from defectscan.languages import builtin

    return builtin.extract(language, content, for_ranking)


def function_spans(
    extractor: ExtractorName, language: Language, content: bytes
) -> tuple[Span, ...]:
    """Where the functions that `extract` reports lie. Raises what `extract` raises."""
    if extractor == "reference":
        return language.reference_tool().function_spans(decode(content))
    from defectscan.languages import builtin

    return builtin.function_spans(language, content)
