"""Finds new code that reads as other code did before it was fixed."""

from collections.abc import Callable, Container, Iterator, Sequence

from defectscan.records.statements import SignedFix, Statement
from defectscan.unfixed.change import EditedFile, new_lines
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.leads import Lead
from defectscan.unfixed.matching import Match, find_matches
from defectscan.unfixed.missed import could_need, gather_evidence
from defectscan.unfixed.ordering import weigh
from defectscan.unfixed.patterns import portable_patterns

# Only a part of the code is read, so nothing tells boilerplate apart but a lack of context.
_LEAST_CONTEXT = 0.6
_LEAST_RUN = 1.5
_THRESHOLD = 5.5


def find_copies(
    fixes: Sequence[SignedFix],
    files: list[EditedFile],
    read_file: Callable[[str], list[Statement]],
    now: int,
) -> Iterator[Lead]:
    """`read_file` gives the statements of a path after the change, or none if it is not there."""
    written = new_lines(files)
    hunks = Codebase((file.path, passage) for file in files for passage in file.passages)
    for fix in fixes:
        paths = {
            path
            for pattern in portable_patterns(fix.signatures)
            for match in find_matches(pattern, hunks)
            if _is_new_copy(match, written) and could_need(match)
            for path in (match.path, pattern.signature.path)
        }
        # The fixed file shows whether the fix still stands.
        code = Codebase((path, read_file(path)) for path in sorted(paths))
        for _, match, evidence in gather_evidence([fix] if paths else [], code, now):
            # New code has not stood the test of time, however old the fix.
            weight = weigh(evidence._replace(days_old=0))
            if _is_new_copy(match, written) and weight >= _THRESHOLD:
                yield Lead.at(match, "copied", fix.fix, weight)


def _is_new_copy(match: Match, written: Container[tuple[str, int]]) -> bool:
    statements = [match.code.statements[position] for position in match.shown]
    return (
        all((match.path, statement.line) in written for statement in statements)
        and match.context >= _LEAST_CONTEXT
        and match.run >= _LEAST_RUN
    )
