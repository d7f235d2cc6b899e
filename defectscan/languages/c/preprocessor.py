"""Chooses which arms of each `#if` are read.

All live arms are read where each stands on its own, so that every platform's functions are found.
Where each arm opens or closes the same block, reading them all would unbalance it, so one is read.
"""

import re
from functools import lru_cache

from msgspec import Struct

from defectscan.languages import masks
from defectscan.languages.structure import Doubts

CONDITIONAL = re.compile(
    rb"\#\s*+ (?P<keyword> (?:el)?if(?:n?def)? | else | endif )\b (?P<condition>.*)",
    re.VERBOSE | re.DOTALL,
)
# Without these, `#ifdef A` and `#if defined(A)` read alike.
_NOISE = re.compile(rb"\bdefined\b|[\s()\\]")
_NOT_A_CONJUNCTION = re.compile(rb"\|\||!\s*+\(")
_CONSTANTS = {b"0": False, b"false": False, b"1": True, b"true": True}
_BODY_FOLLOWS = re.compile(rb"\s*+(?:\{|:(?!:)|try\b)")
_BLANKS = re.compile(rb"\s*+")
_NOT_BRACKETS = bytes(set(range(256)) - set(b"{}()"))
_MAX_DEPTH = 64  # C promises 63. Deeper arms are all read, which keeps the work linear.
_REACH = 1000  # how far to look for the code on either side of a group


class _Arm(Struct):
    needs: dict[bytes, bool]  # the value that each term of its condition must have
    start: int
    end: int = 0


def hide_unread_arms(code: bytes, conditionals: list[re.Match[bytes]], doubts: Doubts) -> bytes:
    """`conditionals` are the file's matches of CONDITIONAL, in order."""
    chooser = _Chooser(code)
    open_groups: list[list[_Arm]] = []
    for directive in conditionals:
        if directive["keyword"].startswith(b"if"):
            open_groups.append([_arm(directive)])
        elif open_groups:
            open_groups[-1][-1].end = directive.start()
            if directive["keyword"] != b"endif":
                open_groups[-1].append(_arm(directive))
                continue
            arms = open_groups.pop()
            if len(open_groups) < _MAX_DEPTH:
                chooser.choose(arms)
    if open_groups:
        doubts.note(open_groups[-1][0].start, "#if", "is never closed")
    return bytes(chooser.code)


def _arm(directive: re.Match[bytes]) -> _Arm:
    return _Arm(_needs(*directive.groups()), directive.end())


@lru_cache(maxsize=4096)  # a project tests the same few conditions over and over
def _needs(keyword: bytes, condition: bytes) -> dict[bytes, bool]:
    if keyword == b"else":
        return {}
    plain = _NOISE.sub(b"", condition)
    if _NOT_A_CONJUNCTION.search(condition):
        return {plain: True}
    terms = [b"!" + plain] if keyword.endswith(b"ndef") else plain.split(b"&&")
    return {term.removeprefix(b"!"): not term.startswith(b"!") for term in terms}


class _Chooser:
    def __init__(self, code: bytes) -> None:
        self.code = bytearray(code)
        # A brace opened under one condition is closed under the same one, so choices must agree.
        self._assumed = dict(_CONSTANTS)
        self._after_opener = -1  # the next code after the latest arm that left a brace open

    def choose(self, arms: list[_Arm]) -> None:
        """Hide all but the arms to read. Inner groups have been settled already."""
        read = _live(arms)
        if not all(map(self._is_balanced, read)):
            read = self._first_consistent(read)
        elif len(read) > 1 and self._share_a_function(read[0], arms):
            read = read[:1]
        if len(read) == len(arms):
            return
        starts = {arm.start for arm in read}
        for arm in arms:
            if arm.start not in starts:
                span = slice(arm.start, arm.end)
                self.code[span] = self.code[span].translate(masks.AS_INACTIVE)

    def _leaves_open(self, arm: _Arm) -> bool:
        count = self.code.count
        return count(b"{", arm.start, arm.end) > count(b"}", arm.start, arm.end)

    def _is_balanced(self, arm: _Arm) -> bool:
        count = self.code[arm.start : arm.end].translate(None, _NOT_BRACKETS).count
        return count(b"{") == count(b"}") and count(b"(") == count(b")")

    def _first_consistent(self, arms: list[_Arm]) -> list[_Arm]:
        for arm in arms:
            opens = self._leaves_open(arm)
            if opens and len(arms) == 1 and arm.start < self._after_opener < arm.end:
                # Two lone arms in a row that each open a block are alternatives, as if by #elif.
                for term, value in arm.needs.items():
                    self._assumed.setdefault(term, not value)
            if _can_hold(arm, self._assumed):
                self._assumed.update(arm.needs)
                if opens and (gap := _BLANKS.match(self.code, arm.end, arm.end + _REACH)):
                    self._after_opener = gap.end()
                return [arm]
        return []

    def _share_a_function(self, first: _Arm, arms: list[_Arm]) -> bool:
        """Whether the arms are alternative signatures, or alternative bodies, of one function."""
        before = self.code[max(arms[0].start - _REACH, 0) : arms[0].start].rstrip()
        ending = self.code[first.start : first.end].rstrip()[-1:]
        if ending == b"}" and before.endswith(b":") and before[:-1].rstrip().endswith(b")"):
            return True
        return bool(ending and _BODY_FOLLOWS.match(self.code, arms[-1].end, arms[-1].end + _REACH))


def _can_hold(arm: _Arm, known: dict[bytes, bool]) -> bool:
    return all(known.get(term, value) == value for term, value in arm.needs.items())


def _live(arms: list[_Arm]) -> list[_Arm]:
    """The arms that some configuration compiles: not `#if 0`, nor what follows `#if 1`."""
    live = []
    for arm in arms:
        if _can_hold(arm, _CONSTANTS):
            live.append(arm)
            if arm.needs.keys() <= _CONSTANTS.keys():
                break
    return live
