"""Finds the fixes that a change takes back: wholly, or by removing a guard that they added."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from defectscan.records.statements import SignedFix
from defectscan.unfixed.change import EditedFile, added_forms
from defectscan.unfixed.effects import is_assertion
from defectscan.unfixed.forms import Form, heart_of, likeness, substance_of
from defectscan.unfixed.leads import Lead, newest_and_largest
from defectscan.unfixed.matching import ALIKE
from defectscan.unfixed.patterns import Pattern, essential

_LEAST_CONTEXT = 0.3
_LEAST_CONTEXT_OF_A_REWRITE = 0.7  # where the statements next to the fix go too
_MOST_OTHER_STATEMENTS = 6  # an edit with more than this besides the fix's is a rewrite
_MOST_ALIKE = 30  # edits of one statement that are compared, which keeps the time linear

_Tokens = tuple[bytes, ...]


def find_undone(fixes: Sequence[SignedFix], files: Sequence[EditedFile]) -> Iterator[Lead]:
    change = _Edits(files)
    for fix in fixes:
        for edit, fixed in _undoing(change, [Pattern.of(each) for each in fix.signatures]):
            added, line = edit.signature.added, edit.signature.line
            lines = (added[0].line, added[-1].end_line) if added else (line, line)
            path, weight = edit.signature.path, newest_and_largest(fix, fixed)
            yield Lead("undone", fix.fix, fixed.signature, path, *lines, weight)


class _Edits:
    """A change's edits, by the statements that they remove and add."""

    def __init__(self, files: Sequence[EditedFile]) -> None:
        edits = [Pattern.of(signature) for file in files for signature in file.signatures]
        self.new_code, self.net_effect = added_forms(files), _net_effect(edits)
        self._removing: dict[_Tokens, list[Pattern]] = defaultdict(list)
        self._adding: dict[_Tokens, list[Pattern]] = defaultdict(list)
        for edit in edits:
            for form in edit.removed:
                self._removing[form.tokens].append(edit)
            for form in edit.added:
                self._adding[form.tokens].append(edit)

    def against(self, fixed: Pattern) -> Iterable[Pattern]:
        """Those that remove a statement that it added, or add one that it removed."""
        removing = (self._removing.get(form.tokens, ()) for form in fixed.added)
        adding = (self._adding.get(form.tokens, ()) for form in fixed.removed)
        return dict.fromkeys(
            edit for edits in chain(removing, adding) for edit in edits[:_MOST_ALIKE]
        )


def _undoing(change: _Edits, fix: Sequence[Pattern]) -> list[tuple[Pattern, Pattern]]:
    """The change's edits that undo the fix, each with the edit of the fix that it takes back."""
    wanted, effect, new_code = essential(fix), change.net_effect, change.new_code
    pairs = [(edit, fixed) for fixed in wanted for edit in change.against(fixed)]
    # A diff may divide a plain revert into other edits than those of the fix.
    if effect == _net_effect(fixed.reversed() for fixed in fix) and any(effect):
        return [(edit, fixed) for edit, fixed in pairs if _is_same_place(edit, fixed)] or pairs
    moved = [form for fixed in fix for form in fixed.removed]
    pairs = [
        pair for pair in pairs if _is_same_place(*pair) and _takes_back(*pair, moved, new_code)
    ]
    undone = {fixed for _, fixed in pairs}
    is_guard = any(_is_guard(form) for fixed in undone for form in fixed.added)
    return pairs if is_guard or len(undone) > len(wanted) / 2 else []


def _net_effect(edits: Iterable[Pattern]) -> tuple[Counter[_Tokens], Counter[_Tokens]]:
    """The statements that come and those that go, leaving out any that only move."""
    balance: Counter[_Tokens] = Counter()
    for edit in edits:
        balance.update(form.tokens for form in edit.added)
        balance.subtract(form.tokens for form in edit.removed)
    return +balance, -balance


def _is_same_place(edit: Pattern, fixed: Pattern) -> bool:
    """Whether what stood around the fix stands around the edit, and stays."""
    around, nearest = [*fixed.above, *fixed.below], [*fixed.above[-1:], *fixed.below[:1]]
    kept = _shared(around, [*edit.above, *edit.added, *edit.below])
    is_rewrite = _shared(nearest, edit.removed) and not _shared(nearest, edit.added)
    least = _LEAST_CONTEXT_OF_A_REWRITE if is_rewrite else _LEAST_CONTEXT
    return substance_of(kept) >= least * substance_of(around)


def _takes_back(
    edit: Pattern, fixed: Pattern, moved_by_fix: Sequence[Form], new_code: Sequence[Form]
) -> bool:
    taken, restored = _shared(fixed.added, edit.removed), _shared(fixed.removed, edit.added)
    others = max(len(edit.removed) - len(taken), len(edit.added) - len(restored))
    if others > _MOST_OTHER_STATEMENTS:
        return False
    if not fixed.gained and not fixed.lost:  # it changed only the order, or the brackets
        return edit.added == fixed.removed
    if len(taken) == len(fixed.added) and len(restored) == len(fixed.removed):
        if fixed.removed or _shared(taken, moved_by_fix):
            return True
        return not edit.added and not _lives_on(heart_of(taken), new_code)
    guards = [form for form in taken if _is_guard(form) and fixed.adds_guard]
    if edit.added:  # an edited condition must lose the fix's part of it, and gain nothing
        return not edit.gained and any(fixed.gained & guard.terms <= edit.lost for guard in guards)
    return any(not _lives_on(guard, new_code) for guard in guards)


def _is_guard(form: Form) -> bool:
    return form.role == "test" and not is_assertion(form)


def _lives_on(statement: Form, new_code: Sequence[Form]) -> bool:
    """Whether the change only moves the statement, perhaps in other words."""
    names = statement.words.union(statement.variables)
    return any(
        likeness(statement, form) >= ALIKE
        or (form.role == statement.role == "test" and names and names <= form.terms)
        for form in new_code
    )


def _shared(ours: Sequence[Form], theirs: Sequence[Form]) -> list[Form]:
    tokens = {form.tokens for form in theirs}
    return [form for form in ours if form.tokens in tokens]
