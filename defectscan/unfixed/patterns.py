"""A signature prepared for matching: the forms of its statements, and what its edit does."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from defectscan.languages import known_language
from defectscan.records.statements import Signature
from defectscan.unfixed.effects import (
    CONDITIONS,
    acts,
    is_assertion,
    is_logging,
    is_message,
    leaves,
)
from defectscan.unfixed.forms import Form, assigned_in, forms_of, heart_of, variables_in

_MOST_EDITS = 16
_MOST_REMOVED, _MOST_ADDED = 5, 12  # statements in one edit
_LEAST_SUBSTANCE_OF_AN_ITEM = 0.5
# All the terms that come and go when code is reworded without a change of meaning.
_RESTYLINGS = frozenset(
    frozenset(terms.split())
    for terms in b"""likely, unlikely, NULL nullptr,
    ! == NULL, ! == nullptr, != NULL, != nullptr""".split(b",")
)


@dataclass(frozen=True, eq=False)
class Pattern:
    signature: Signature
    above: Sequence[Form]
    removed: Sequence[Form]
    below: Sequence[Form]
    added: Sequence[Form]

    @classmethod
    def of(cls, signature: Signature) -> "Pattern":
        language = known_language(signature.path)
        runs = signature.above, signature.removed, signature.below, signature.added
        above, removed, below, added = (forms_of(language, run) for run in runs)
        return cls(signature, above, removed, below, added)

    def reversed(self) -> "Pattern":
        """The edit that would undo this one. It matches code that has been edited."""
        return replace(self, removed=self.added, added=self.removed)

    def rewritten(self, rewrite: Callable[[Form], Form]) -> "Pattern":
        runs = self.above, self.removed, self.below, self.added
        above, removed, below, added = (list(map(rewrite, run)) for run in runs)
        return Pattern(self.signature, above, removed, below, added)

    @cached_property
    def gained(self) -> frozenset[bytes]:
        return surplus(self.added, self.removed)

    @cached_property
    def lost(self) -> frozenset[bytes]:
        return surplus(self.removed, self.added)

    @property
    def difference(self) -> tuple[frozenset[bytes], frozenset[bytes]]:
        """Equal for two patterns that make the same edit."""
        return self.gained, self.lost

    @property
    def anchors(self) -> range:
        """Of all its old statements, those that were removed, or else an insertion's neighbours."""
        first = len(self.above)
        if self.removed:
            return range(first, first + len(self.removed))
        return range(first - bool(self.above), first + bool(self.below))

    @cached_property
    def working(self) -> list[Form]:
        """What it adds, less logging and ways out, which any place would word in its own way."""
        return [form for form in self.added if not leaves(form) and not is_logging(form)]

    @property
    def adds_guard(self) -> bool:
        return not self.gained.isdisjoint(CONDITIONS)

    @property
    def changes_behaviour(self) -> bool:
        """Not so an edit to imports, heads, declarations, assertions, messages or style."""
        edited = [*self.removed, *self.added]
        if any(form.role in ("head", "import") for form in edited):
            return False
        changed = self.gained | self.lost
        if changed in _RESTYLINGS or (changed and all(map(is_message, changed))):
            return False
        # A logging call's arguments can be at fault, but not its presence or its wording.
        is_reworded = len(self.added) != len(self.removed) or any(map(is_message, changed))
        return any(
            acts(form) and not is_assertion(form) and not (is_reworded and is_logging(form))
            for form in edited
        )

    @property
    def swaps_constant(self) -> bool:
        changed = self.gained | self.lost
        return bool(self.lost) and all(term.isupper() or term[:1].isdigit() for term in changed)

    @property
    def extends_list(self) -> bool:
        """Whether it adds one more case, option or row to a series of them."""
        if self.removed:
            return False
        series = {form.shape for form in (*self.above, *self.below)}
        items = (form for form in self.working if form.substance >= _LEAST_SUBSTANCE_OF_AN_ITEM)
        return self.added[0].tokens[0] == b"case" or any(form.shape in series for form in items)

    def prepares(self, edits: Iterable["Pattern"]) -> bool:
        """Whether it only sets new variables, for another of the same change's edits to use."""
        new = assigned_in(self.added) - variables_in([*self.above, *self.below])
        only_sets = all(form.variables and form.variables[0] in new for form in self.added)
        others = (edit for edit in edits if edit.signature is not self.signature)
        return not self.removed and only_sets and any(new & variables_in(e.added) for e in others)


def essential(patterns: Sequence[Pattern]) -> Sequence[Pattern]:
    """Imports and declarations come and go for other reasons, so they count only when alone."""
    return [pattern for pattern in patterns if pattern.changes_behaviour] or patterns


def portable_patterns(signatures: Sequence[Signature]) -> list[Pattern]:
    """Those of one change's edits that could be needed in other code too."""
    if len(signatures) > _MOST_EDITS:
        return []
    patterns = [Pattern.of(signature) for signature in signatures]
    removed = {form.tokens for pattern in patterns for form in pattern.removed}
    moved = removed.intersection(form.tokens for pattern in patterns for form in pattern.added)

    def only_moves(pattern: Pattern) -> bool:
        heart = heart_of(pattern.added or pattern.removed)
        return not (pattern.added and pattern.removed) and heart.tokens in moved

    return [
        pattern
        for pattern in patterns
        if len(pattern.removed) <= _MOST_REMOVED
        and len(pattern.added) <= _MOST_ADDED
        and pattern.changes_behaviour
        and not only_moves(pattern)
    ]


def surplus(forms: Iterable[Form], others: Iterable[Form]) -> frozenset[bytes]:
    """The terms that occur more often in the first statements than in the others."""
    return frozenset(_counts(forms) - _counts(others))


def _counts(forms: Iterable[Form]) -> Counter[bytes]:
    return Counter([token for form in forms for token in form.tokens if token in form.terms])
