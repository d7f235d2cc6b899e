"""Finds the fixes that a change takes back."""

from collections.abc import Iterator, Sequence

from defectscan.records.statements import SignedFix
from defectscan.unfixed.change import EditedFile, added_forms
from defectscan.unfixed.forms import Form, likeness, substance
from defectscan.unfixed.leads import Lead
from defectscan.unfixed.matching import ALIKE
from defectscan.unfixed.patterns import Pattern

_LEAST_CONTEXT = 0.3
_MOST_OTHER_STATEMENTS = 6  # more than this removed along with a fix's is a rewrite


def find_undone(fixes: Sequence[SignedFix], files: Sequence[EditedFile]) -> Iterator[Lead]:
    edits = [Pattern.of(signature) for file in files for signature in file.signatures]
    new_code = added_forms(files)
    for fix in fixes:
        patterns = [Pattern.of(signature) for signature in fix.signatures]
        # Dropping an import or a declaration undoes a fix only if that is all there was to it.
        for pattern in [pattern for pattern in patterns if pattern.changes_behaviour] or patterns:
            for edit in edits:
                if _undoes(edit, pattern, patterns, new_code):
                    added, line = edit.signature.added, edit.signature.line
                    lines = (added[0].line, added[-1].end_line) if added else (line, line)
                    path, weight = edit.signature.path, fix.time
                    yield Lead("undone", fix.fix, pattern.signature, path, *lines, weight)


def _undoes(
    edit: Pattern, fixed: Pattern, whole_fix: Sequence[Pattern], new_code: Sequence[Form]
) -> bool:
    taken = _shared(fixed.added, edit.removed)
    restored = _shared(fixed.removed, edit.added)
    if not (taken or restored) or not _is_same_place(edit, fixed):
        return False
    if len(restored) == len(fixed.removed) and len(taken) == len(fixed.added) and fixed.removed:
        return len(edit.added) - len(restored) <= _MOST_OTHER_STATEMENTS
    if not taken or len(edit.removed) - len(fixed.added) > _MOST_OTHER_STATEMENTS:
        return False
    if not fixed.removed and len(taken) == len(fixed.added) and not edit.added:
        moved_by_fix = _shared(taken, [form for each in whole_fix for form in each.removed])
        if moved_by_fix:
            return True
        return not _lives_on(max(taken, key=substance), fixed, edit, new_code)
    guards = [form for form in taken if form.role == "test" and fixed.adds_guard]
    return any(not _lives_on(guard, fixed, edit, new_code) for guard in guards)


def _shared(ours: Sequence[Form], theirs: Sequence[Form]) -> list[Form]:
    tokens = {form.tokens for form in theirs}
    return [form for form in ours if form.tokens in tokens]


def _is_same_place(edit: Pattern, fixed: Pattern) -> bool:
    """Whether what stood around the fix stands around the edit, and stays."""
    around = [*fixed.above, *fixed.below]
    kept = _shared(around, [*edit.above, *edit.added, *edit.below])
    nearest = [*fixed.above[-1:], *fixed.below[:1]]
    if _shared(nearest, edit.removed) and not _shared(nearest, edit.added):
        return len(kept) >= 0.7 * len(around) and bool(fixed.removed)
    return sum(map(substance, kept)) >= _LEAST_CONTEXT * sum(map(substance, around))


def _lives_on(statement: Form, fixed: Pattern, edit: Pattern, new_code: Sequence[Form]) -> bool:
    """Whether the change only moves or rewords what the fix brought in a statement."""
    names = (statement.words | set(statement.variables)) & fixed.gained
    if any(form.shape == statement.shape for form in new_code):
        return True
    if statement.role != "test":
        return any(likeness(statement, form) >= ALIKE for form in new_code)
    if not edit.added:
        return any(form.role == "test" and names and names <= form.terms for form in new_code)
    # An edited condition has lost the guard only if it lost the fix's part and gained nothing.
    return bool(edit.gained) or len(fixed.gained & statement.terms & edit.lost) < len(
        fixed.gained & statement.terms
    )
