"""What in a file's own text shows that it is not product code."""

import re

from defectscan.languages import known_language
from defectscan.records.source import Exclusion
from defectscan.snapshot.conventions import HINTS_AT_TESTS

HEADER_BYTES = 4000
# The comments that come before any code or #include. A guard or a pragma may stand among them.
_OPENING = re.compile(
    rb"""(?: \s++ | \xef\xbb\xbf
    | \#[ \t]*(?:ifndef|define|pragma|if[ ]!defined|line)\b[^\n]*+
    | ( /\*.*?(?:\*/|\Z) | [ru]?\"{3}.*?(?:\"{3}|\Z) | (?://|\#(?![ \t]*include\b))[^\n]*+ ) )""",
    re.VERBOSE | re.DOTALL,
)
_INCLUDE_FOLLOWS = re.compile(rb"[ \t]*\r?\n#[ \t]*include\b")
_SAYS_THIS_IS_GENERATED = re.compile(
    rb"""(?i: @generated\b
      | \b(?:this|the\ following)\ (?:file|code|module|header|source)\ (?:is|was|has\ been)\s+
          (?:auto\w*[- ]?|machine[- ])?(?:generated|an\ amalgamation)\b
      | \bgenerated\b[^;]{0,100}\b(?:do\ not|don't)\ (?:edit|modify|change)
      | \b(?:do\ not|don't)\ (?:edit|modify)\b[^;]{0,100}\b(?:auto)?generated\b )
    | (?:^|[*\#/"!.:-])[ \t]*+ (?=[A-Z])                           # at the start of a sentence
      (?i: (?:auto(?:matically)?|machine)[- ]?generated\b
         | (?:(?:file|code|form(?:\ implementation)?)\ )?generated\ (?:automatically|by|from)\b )
    | lexical\ scanner\ generated\ by | ALWAYS\ GENERATED\ file | loader\ generated\ by\ glad
    | file\ generated\ by\ \w+[-_](?:scm|versioning)""",
    re.VERBOSE | re.MULTILINE,
)
_WORDS_IN_SAYING_SO = (b"generated", b"amalgamation")  # far quicker to look for
_GENERATORS_BANNER = re.compile(
    rb"""A\ Bison\ parser,\ made\ by | code\ produced\ by\ gperf | translated\ by\ f2c
    | Meta\ object\ code\ from\ reading | Resource\ object\ code | original\ parser\ id\ follows
    | Driver\ template\ for\ the\ LEMON
    | /(?<![\s\S]/) \*\[clinic\ input\]\s+preserve    # only at the start; \A would slow the search
    """,
    re.VERBOSE,
)
# Parser generators that write no banner give themselves away by their first line.
_GENERATED_START = re.compile(
    rb'\s*#(?:line 1 "[^"\n]+\.(?:rl|re|[ly])"|include .tree_sitter/parser)'
)


def sign_in(path: str, content: bytes) -> Exclusion | None:
    if _says_generated(content[:HEADER_BYTES]):
        return Exclusion(path, "generated", "its opening lines say that a program wrote it")
    if _holds_tests(path, content):
        return Exclusion(path, "test", "it holds test cases")
    return None


def _says_generated(header: bytes) -> bool:
    comments: list[bytes] = []
    end = 0
    while found := _OPENING.match(header, end):
        end = found.end()
        # A late one-line comment above an #include is about the file that is included.
        if found[1] and not (
            comments and b"\n" not in found[1] and _INCLUDE_FOLLOWS.match(header, end)
        ):
            comments.append(found[1])
    opening = b"\n".join(comments)
    may_say_so = any(map(opening.lower().__contains__, _WORDS_IN_SAYING_SO))
    return bool(
        _GENERATED_START.match(header)
        or (may_say_so and _SAYS_THIS_IS_GENERATED.search(opening))
        or _GENERATORS_BANNER.search(opening)
    )


def _holds_tests(path: str, content: bytes) -> bool:
    conventions = known_language(path).conventions
    framework = conventions.test_framework.search(content, 0, 2 * HEADER_BYTES)
    name = path.rpartition("/")[2]
    if "test" in name.lower() and HINTS_AT_TESTS.search(name.partition(".")[0]):
        if conventions.test_case.search(content):
            return True
        # HitTest.cpp is no test, and a Python framework's own modules import it.
        is_camel_case = name[0].isupper()
        return is_camel_case and bool(framework or conventions.test_program.search(content))
    case = framework and conventions.test_case.search(content)
    if not (framework and case):
        return False
    # Product code may carry tests at its end, so they must make up most of what follows the header.
    first_import = conventions.imports.search(content) or framework
    return case.start() - min(first_import.start(), framework.start()) < len(content) - case.start()
