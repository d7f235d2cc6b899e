"""Makes suspicions of leads: one for each fix, without the places that are dismissed."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, get_args

from msgspec.structs import asdict

from defectscan.records.source import Source
from defectscan.records.suspicions import Edit, Place, Suspicion, SuspicionKind
from defectscan.unfixed.dismissal import id_of, is_dismissed_in_code, is_dismissed_in_settings
from defectscan.unfixed.leads import Lead

_LINES_AROUND = 2
_MOST_LINES = 24  # of an excerpt or a diff
_WIDEST = 200  # characters of a line


class Suspicions(NamedTuple):
    listed: tuple[Suspicion, ...]
    dismissed: int


def gather(
    leads: Iterable[Lead],
    sources: Mapping[str, Source],
    read: Callable[[str], bytes],
    dismissed_ids: Sequence[str],
) -> Suspicions:
    """A place that several leads point to goes to the weightiest. `read` gives a file's text."""
    lines_of = cache(lambda path: read(path).splitlines())
    groups: dict[object, list[tuple[Lead, Place]]] = defaultdict(list)
    taken: set[tuple[object, str, int]] = set()
    dismissed = 0
    for lead in sorted(leads, key=_rank):
        # Each fix that is undone or lacking is named, even where they share a place.
        owner = lead.fix if lead.kind in ("undone", "lacking") else None
        spots = {(owner, lead.path, line) for line in range(lead.start_line, lead.end_line + 1)}
        if not spots.isdisjoint(taken):
            continue
        taken |= spots
        lines = lines_of(lead.path)
        place = _place(lead, lines, sources[lead.path])
        in_settings = is_dismissed_in_settings(lead, place.function, dismissed_ids)
        if in_settings or is_dismissed_in_code(lead, lines):
            dismissed += 1
        else:
            groups[lead.fix or (lead.signature.path, lead.path)].append((lead, place))
    return Suspicions(tuple(map(_suspicion, groups.values())), dismissed)


def _rank(lead: Lead) -> tuple[int, float, str, int]:
    return -get_args(SuspicionKind).index(lead.kind), -lead.weight, lead.path, lead.start_line


def _place(lead: Lead, lines: Sequence[bytes], source: Source) -> Place:
    # Where a change removed the end of a file, the lead lies past it.
    last = max(len(lines), 1)
    start, end = min(lead.start_line, last), min(lead.end_line, last)
    around = [each for each in source.functions if each.start_line <= start <= each.end_line]
    first = max(start - _LINES_AROUND, 1)
    excerpt = [line.decode(errors="replace") for line in lines[first - 1 : end + _LINES_AROUND]]
    return Place(
        path=lead.path,
        start_line=start,
        end_line=end,
        function=around[-1].qualified_name if around else None,
        excerpt=_clipped(excerpt),
        excerpt_line=first,
    )


def _suspicion(group: list[tuple[Lead, Place]]) -> Suspicion:
    lead, first = group[0]
    places, signature = [place for _, place in group], lead.signature
    return Suspicion(
        **asdict(first),
        kind=lead.kind,
        fix=lead.fix,
        edit=Edit(path=signature.path, line=signature.line, diff=_clipped(signature.diff)),
        id=id_of(lead, [(place.path, place.function) for place in places]),
        also=tuple(places[1:]),
    )


def _clipped(lines: Sequence[str]) -> tuple[str, ...]:
    return tuple(line[:_WIDEST] for line in lines[:_MOST_LINES])
