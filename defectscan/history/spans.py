"""Where a revision's functions lie, and how that follows from the next revision and the diff."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from defectscan.records.history import function_keys
from defectscan.records.source import Function, Hunk, Span

# For each function of the old revision, its place in the new one, or None if it was removed.
Successors = Sequence[int | None]


class FunctionSpans:
    """Functions in order of their first lines, as parallel lists. They may nest."""

    __slots__ = ("ends", "keys", "names", "preambles", "reach", "starts")

    def __init__(
        self,
        names: list[str],
        starts: list[int],
        ends: list[int],
        preambles: list[int],
        keys: list[str] | None = None,
    ) -> None:
        """`starts` take in the `preambles`, which count the lines above each function's name."""
        self.names, self.starts, self.ends, self.preambles = names, starts, ends, preambles
        self.keys = function_keys(names) if keys is None else keys
        # The last line of each function and all those before it.
        self.reach = ends if ends == sorted(ends) else list(accumulate(ends, max))

    @classmethod
    def of(cls, spans: Sequence[Span] | Sequence[Function]) -> "FunctionSpans":
        return cls(
            [span.qualified_name for span in spans],
            [span.start_line - span.preamble for span in spans],
            [span.end_line for span in spans],
            [span.preamble for span in spans],
        )

    def overlaps(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Each function with lines from `start` to `end - 1`, and how many it has."""
        for index in range(bisect_left(self.reach, start), bisect_left(self.starts, end)):
            shared = min(end, self.ends[index] + 1) - max(start, self.starts[index])
            if shared > 0:
                yield index, shared

    def around(self, start: int, end: int) -> range:
        """The outermost functions that reach into those lines, and all that are nested in them."""
        first, past = bisect_left(self.reach, start), bisect_left(self.starts, end)
        return range(first, bisect_right(self.starts, self.reach[past - 1]) if first < past else 0)

    def size(self, index: int) -> int:
        return self.ends[index] - self.starts[index] + 1


class Carried(NamedTuple):
    """What the diff alone tells of the old revision."""

    spans: FunctionSpans  # without the functions around the doubtful hunks
    successors: Successors
    doubtful: list[Hunk]  # those that may have moved the boundary of a function


def carry_back(new: FunctionSpans, hunks: list[Hunk]) -> Carried:
    born, doubtful = _born_and_doubtful(new, hunks)
    left_out = born.union(*(new.around(hunk.new_start, hunk.new_end) for hunk in doubtful))
    if not left_out:
        starts, ends = lines_before(new.starts, hunks), lines_before(new.ends, hunks, last=True)
        old = FunctionSpans(new.names, starts, ends, new.preambles, new.keys)
        return Carried(old, range(len(starts)), doubtful)
    kept = [index for index in range(len(new.names)) if index not in left_out]
    old = FunctionSpans(
        [new.names[index] for index in kept],
        lines_before([new.starts[index] for index in kept], hunks),
        lines_before([new.ends[index] for index in kept], hunks, last=True),
        [new.preambles[index] for index in kept],
    )
    return Carried(old, kept, doubtful)


def _born_and_doubtful(new: FunctionSpans, hunks: list[Hunk]) -> tuple[set[int], list[Hunk]]:
    """The functions that the hunks add whole, and the hunks that may have moved other bounds."""
    born: set[int] = set()
    doubtful = []
    starts, ends = new.starts, sorted(new.ends)
    with_braces: dict[int, list[Hunk]] = defaultdict(list)  # by stretch between two boundaries
    for hunk in hunks:
        opened, closed = bisect_left(starts, hunk.new_start), bisect_left(ends, hunk.new_start)
        beginning = range(opened, bisect_left(starts, hunk.new_end, opened))
        ending = bisect_left(ends, hunk.new_end, closed) - closed
        in_head = opened and hunk.new_start <= starts[opened - 1] + new.preambles[opened - 1]
        if not hunk.reshapes:
            resized = hunk.old_end - hunk.old_start != hunk.new_end - hunk.new_start
            if resized and (in_head or beginning or ending):
                doubtful.append(hunk)
            continue
        follows_an_end = closed and ends[closed - 1] >= starts[opened - 1]
        if (
            hunk.defines
            or in_head
            or (hunk.opens_block and opened == closed)
            or len(beginning) != ending
            or (hunk.continues_above and follows_an_end)
            or (hunk.begins_below and starts[beginning.stop : beginning.stop + 1] == [hunk.new_end])
            or (beginning and max(new.ends[beginning.start : beginning.stop]) >= hunk.new_end)
        ):
            doubtful.append(hunk)
            continue
        born.update(beginning)
        if hunk.braces:
            with_braces[opened + closed].append(hunk)
    for in_stretch in with_braces.values():
        if sum(hunk.braces for hunk in in_stretch):
            doubtful += in_stretch
    return born, doubtful


def lines_before(lines: list[int], hunks: list[Hunk], *, last: bool = False) -> list[int]:
    """Where lines of the new revision were in the old.

    A replaced line keeps its distance from its hunk's start, or from its end if it is a `last`.
    """
    rising = sorted(lines)
    found: list[int] = []
    shift = 0
    for hunk in hunks:
        if hunk.old_end - hunk.new_end == shift:
            continue
        first, past = bisect_left(rising, hunk.new_start), bisect_left(rising, hunk.new_end)
        found += [line + shift for line in rising[len(found) : first]]
        shift_above, shift = shift, hunk.old_end - hunk.new_end
        for line in rising[first:past]:
            if last:
                found.append(max(line + shift, min(hunk.old_start, hunk.old_end - 1)))
            else:
                found.append(min(line + shift_above, max(hunk.old_start, hunk.old_end - 1)))
    rest = rising[len(found) :]
    found += [line + shift for line in rest] if shift else rest
    if rising == lines:
        return found
    return list(map(dict(zip(rising, found, strict=True)).__getitem__, lines))


def match(old: FunctionSpans, new: FunctionSpans, hunks: list[Hunk]) -> Successors:
    """Pair functions by name; overloads and renamed functions by the lines that they kept."""
    in_old, in_new = Counter(old.names), Counter(new.names)
    unique = {name: at for at, name in enumerate(new.names) if in_old[name] == in_new[name] == 1}
    successors = [unique.get(name) for name in old.names]
    unpaired = [index for index, name in enumerate(new.names) if name not in unique]
    if not unpaired or None not in successors:
        return successors

    free = dict.fromkeys(unpaired)
    for _, before, after in sorted(_resemblances(old, new, unpaired, hunks)):
        if successors[before] is None and after in free:
            successors[before] = after
            del free[after]
    namesakes = defaultdict(list)
    for after in reversed(free):
        namesakes[new.names[after]].append(after)
    for before, name in enumerate(old.names):
        if successors[before] is None and namesakes[name]:
            successors[before] = namesakes[name].pop()
    return successors


def _resemblances(
    old: FunctionSpans, new: FunctionSpans, candidates: list[int], hunks: list[Hunk]
) -> Iterator[tuple[float, int, int]]:
    """Pairs that may be one function, each led by a key that sorts the likeliest first."""
    rewritten: Counter[int] = Counter()
    for hunk in hunks:
        if hunk.changes_code:
            rewritten.update(dict(old.overlaps(hunk.old_start, hunk.old_end)))
    starts = lines_before([new.starts[index] for index in candidates], hunks)
    ends = lines_before([new.ends[index] for index in candidates], hunks, last=True)
    for after, start, end in zip(candidates, starts, ends, strict=True):
        for before, shared in old.overlaps(start, end + 1):
            kept = min(shared, old.size(before) - rewritten[before])
            share = kept / max(old.size(before), new.size(after))
            namesake = old.names[before] == new.names[after]
            if share > (0 if namesake else 0.5):
                yield -share - namesake, before, after
