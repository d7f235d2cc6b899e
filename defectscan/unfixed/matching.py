"""Finds the places that read as a pattern's code did before its edit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from math import sqrt
from statistics import fmean

from defectscan.languages import known_language
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.forms import Form, likeness, overlap, renamed, substance_of, terms_in
from defectscan.unfixed.patterns import Pattern

ALIKE = 0.55  # the least likeness of two statements that are taken to correspond
_MOST_CANDIDATES = 30  # for one key of the index. This bound keeps the time linear.
_WINDOW = 8  # statements on each side of a place
_NEAREST = 2  # the same, for those that count most
_VICINITY = 60  # the same, for what is asked of its function. This bound too keeps the time linear.

_Pair = tuple[Form, Form]  # a statement of the pattern, and one of the place


@dataclass(frozen=True)
class Match:
    """A pattern laid over a place, so that its edit would begin at the position `start`."""

    pattern: Pattern
    code: Codebase
    start: int
    block: range

    @property
    def path(self) -> str:
        return self.code.path(self.block.start)

    @cached_property
    def here(self) -> list[Form]:
        """What the edit would remove."""
        return self.code.forms[self.start : self.start + len(self.pattern.removed)]

    @cached_property
    def above(self) -> list[Form]:
        """Nearest first."""
        return self.code.forms[max(self.start - _WINDOW, self.block.start) : self.start][::-1]

    @cached_property
    def below(self) -> list[Form]:
        stop = self.start + len(self.pattern.removed)
        return self.code.forms[stop : min(stop + _WINDOW, self.block.stop)]

    @cached_property
    def vicinity(self) -> list[Form]:
        """The place's function, or the nearer part of a long one."""
        first, stop = self.start - _VICINITY, self.start + _VICINITY
        return self.code.forms[max(first, self.block.start) : min(stop, self.block.stop)]

    @property
    def function_name(self) -> bytes:
        """Empty outside a function."""
        head = self.code.forms[self.block.start]
        names = (name for name, after in pairwise(head.tokens) if after == b"(")
        return next(names, b"") if head.role == "head" else b""

    @cached_property
    def neighbours(self) -> tuple[float, float]:
        """The likeness of the statement just above, and of the one just below."""
        up, down = (
            likeness(ours[0], theirs[0]) if ours and theirs else float(not ours and not theirs)
            for ours, theirs in self._sides
        )
        return up, down

    @cached_property
    def core(self) -> float:
        """The likeness of the edited statements or, for an insertion, of its liker neighbour."""
        if not self.here:
            return max(self.neighbours)
        return sum(map(likeness, self.pattern.removed, self.here)) / len(self.here)

    @property
    def nearest(self) -> float:
        """The mean likeness of the edited statements and of those just around them."""
        around = (zip(ours[:_NEAREST], theirs, strict=False) for ours, theirs in self._sides)
        pairs = chain(zip(self.pattern.removed, self.here, strict=True), *around)
        return fmean([likeness(one, other) for one, other in pairs if one.role != "head"] or [0])

    @cached_property
    def context(self) -> float:
        """The share of the pattern's surroundings that the place has too, leaving heads aside."""
        body = [form for ours, _ in self._sides for form in ours if form.role != "head"]
        found = [form for form, _ in self._aligned if form.role != "head"]
        whole = substance_of(body)
        return substance_of(found) / whole if whole else 0.5

    @cached_property
    def run(self) -> float:
        """The substance of the unbroken run of like statements."""
        runs = (self.pattern.removed, self.here), *self._sides
        return sum(_substance_while_alike(ours, theirs) for ours, theirs in runs)

    @cached_property
    def vocabulary(self) -> float:
        """The share of their surroundings' terms that the two have in common."""
        ours = _body_terms([*self.translated.above, *self.translated.below])
        theirs = _body_terms([form for side, forms in self._sides for form in forms[: len(side)]])
        return overlap(ours, theirs) if ours else 0.5

    @property
    def rarity(self) -> float:
        """How many statements the two share. One that stands in other places too counts less."""
        pairs = *zip(self.pattern.removed, self.here, strict=True), *self._aligned
        shared = (a.shape for a, b in pairs if a.shape == b.shape and a.role != "head")
        return sum(1 / sqrt(max(len(self.code.find(shape)) - 1, 1)) for shape in shared)

    @cached_property
    def translated(self) -> Pattern:
        """The pattern with the place's names for its variables."""
        names: dict[bytes, bytes] = {}
        for ours, theirs in (*self._aligned, *zip(self.pattern.removed, self.here, strict=True)):
            if ours.shape == theirs.shape:
                for name, their_name in zip(ours.variables, theirs.variables, strict=True):
                    if names.get(name) != name:  # a name that they share stays
                        names[name] = name if name == their_name else names.get(name, their_name)
        new = {name: theirs for name, theirs in names.items() if name != theirs}
        return self.pattern.rewritten(lambda form: renamed(form, new)) if new else self.pattern

    @property
    def is_verbatim(self) -> bool:
        """Whether the edited statements, or an insertion's neighbours, differ only in variables."""
        if self.here:
            return self.here == list(self.translated.removed)
        sides = (self.translated.above[::-1], self.above), (self.translated.below, self.below)
        return all(ours and theirs and ours[0] == theirs[0] for ours, theirs in sides)

    @property
    def shown(self) -> range:
        """The positions of the edited statements or, for an insertion, of its like neighbours."""
        if self.here:
            return range(self.start, self.start + len(self.here))
        up, down = self.neighbours
        below = bool(self.below) and down >= ALIKE
        above = bool(self.above) and (not below or (up >= ALIKE and self.above[0].role != "head"))
        return range(self.start - above, self.start + (below or not above))

    @property
    def _sides(self) -> tuple[tuple[Sequence[Form], Sequence[Form]], ...]:
        return (self.pattern.above[::-1], self.above), (self.pattern.below, self.below)

    @cached_property
    def _aligned(self) -> list[_Pair]:
        return [pair for ours, theirs in self._sides for pair in _same_shapes(ours, theirs)]


def find_matches(pattern: Pattern, code: Codebase) -> list[Match]:
    """In order of position."""
    size = len(pattern.removed)
    matches = (
        Match(pattern, code, start, block)
        for start, block in sorted(set(_candidates(pattern, code)), key=lambda c: (c[0], c[1][0]))
        if block.start <= start <= block.stop - size
    )
    # C and C++ share a lexer, and their faults.
    lexer = known_language(pattern.signature.path).token_pattern
    return [
        match
        for match in matches
        if match.core >= ALIKE and known_language(match.path).token_pattern is lexer
    ]


def _candidates(pattern: Pattern, code: Codebase) -> Iterator[tuple[int, range]]:
    """Where the edit might begin, and in which block."""
    forms, first = [*pattern.above, *pattern.removed, *pattern.below], len(pattern.above)
    for index in pattern.anchors:
        anchor = forms[index]
        same_shape = code.find(anchor.shape)
        # A sibling may differ in the very rarest word, as `response` does from `request`.
        rarest = sorted(map(code.find, sorted(anchor.words)), key=len)[:2]
        seeds = {seed for found in rarest if len(found) <= _MOST_CANDIDATES for seed in found}
        if len(same_shape) <= _MOST_CANDIDATES:
            seeds.update(same_shape)
        else:  # a common statement counts only beside one of its neighbours
            for second in range(max(index, 1), min(index + 2, len(forms))):
                pairs = code.find((forms[second - 1].shape, forms[second].shape))
                seeds.update(position + index - second for position in pairs[:_MOST_CANDIDATES])
        for position in seeds:
            if likeness(anchor, code.forms[position]) >= ALIKE:
                yield position + first - index, code.block(position)


def _body_terms(forms: Sequence[Form]) -> frozenset[bytes]:
    return terms_in([form for form in forms if form.role != "head"])


def _same_shapes(ours: Sequence[Form], theirs: Sequence[Form]) -> Iterator[_Pair]:
    shapes, passed = [form.shape for form in theirs], 0
    for form in ours:
        if form.shape in shapes[passed:]:
            passed = shapes.index(form.shape, passed) + 1
            yield form, theirs[passed - 1]


def _substance_while_alike(ours: Sequence[Form], theirs: Sequence[Form]) -> float:
    total = 0.0
    for one, other in zip(ours, theirs, strict=False):
        if (alike := likeness(one, other)) < ALIKE:
            break
        total += alike * one.substance
    return total
