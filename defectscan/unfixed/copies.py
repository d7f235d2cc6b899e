"""Finds new code that reads as other code did before it was fixed."""

from collections.abc import Callable, Container, Iterator, Sequence

from defectscan.languages import known_language
from defectscan.records.statements import SignedFix
from defectscan.unfixed.change import EditedFile, new_lines
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.effects import is_message
from defectscan.unfixed.forms import Form, is_string, terms_in
from defectscan.unfixed.leads import Lead, joined_leads
from defectscan.unfixed.matching import Match, find_matches
from defectscan.unfixed.missed import could_need, weighed_matches
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.past_fixes import PastFixes

# Only a part of the code is read, so nothing tells boilerplate apart but a lack of context.
_LEAST_CONTEXT = 0.6
_LEAST_RUN = 1.5
_LEAST_WEIGHT = 3.5


def find_copies(
    fixes: Sequence[SignedFix],
    files: list[EditedFile],
    read: Callable[[str], bytes],
) -> Iterator[Lead]:
    """`read` gives the text of a path after the change, which is empty if it is not there."""
    written, past = new_lines(files), PastFixes(fixes)
    hunks = Codebase((file.path, passage) for file in files for passage in file.passages)
    found = [
        (fix, match)
        for fix in fixes
        for pattern in past.patterns(fix)
        for match in find_matches(pattern, hunks)
        if _is_new_copy(match, written) and could_need(match, _LEAST_WEIGHT)
    ]
    # Weighing needs whole files, and the fixed ones too, which show whether each fix still stands.
    paths = {path for _, match in found for path in (match.path, match.pattern.signature.path)}
    code = Codebase(
        (path, statements_in(known_language(path), read(path))) for path in sorted(paths)
    )
    for fix in {fix.fix: fix for fix, _ in found}.values():
        weighed = weighed_matches(fix, past, code, _LEAST_WEIGHT)
        new = [(match, weight) for match, weight in weighed if _is_new_copy(match, written)]
        yield from joined_leads("copied", fix.fix, new)


def _is_new_copy(match: Match, written: Container[tuple[str, int]]) -> bool:
    statements = [match.code.statements[position] for position in match.shown]
    return (
        all((match.path, statement.line) in written for statement in statements)
        and match.context >= _LEAST_CONTEXT
        and match.run >= _LEAST_RUN
        and _naming_strings(match.here) == _naming_strings(match.pattern.removed)
    )


def _naming_strings(forms: Sequence[Form]) -> set[bytes]:
    """Strings that name something, such as an option. The test for another option is no copy."""
    return {term for term in terms_in(forms) if is_string(term) and not is_message(term)}
