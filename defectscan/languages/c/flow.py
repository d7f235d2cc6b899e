"""Counts the branches and nesting of C and C++ functions."""

import re

import numpy as np

from defectscan.languages import masks
from defectscan.languages.kinds import Kind
from defectscan.languages.structure import Flow
from defectscan.languages.tokens import Indexes, Tokens, kind_set

_BRANCHES = kind_set(Kind.IF, Kind.LOOP, Kind.CHOICE, Kind.AND, Kind.HANDLER)
_CONTROLS = kind_set(Kind.IF, Kind.LOOP, Kind.BLOCK, Kind.TRY)
_DEPTH_STEP = kind_set(Kind.OPEN_BRACE).astype(np.int8) - kind_set(Kind.CLOSE_BRACE)
_RELEVANT = _BRANCHES | _CONTROLS | (_DEPTH_STEP != 0)

# What follows `&&` in `T &&)`, `T &&...args` and `T &&name =`, but never in a condition.
_DECLARATOR = re.compile(rb"&&\s*+(?:[,)>;]|\.\.\.(?!\s*+[)&])|%s\s*+=(?!=))" % masks.NAME)
# What precedes it in `auto &&name` and `= &&label`, but never in a condition.
_TYPE_OR_OPERATOR_END = re.compile(
    rb"(?:\b(?:auto|const|bool|char|short|int|long|float|double|unsigned)|[*=,({?:])\Z"
)
# Elsewhere `a && b` declares only in `for (T &&name :` and as a lambda's or handler's parameter.
_RANGE_VARIABLE = re.compile(rb"\([^;?()]{0,200}?&&\s*+\w++\s*+:(?!:)")
_PARAMETERS_THEN_BODY = re.compile(
    rb"\((?>[^(){};]|\([^(){};]{0,200}+\)){0,400}+\)\s*+(?:\{|->[^;(){]{1,200}+\{|mutable|noexcept)"
)
_LOOK_BACK = 200


def count_flow(code: bytes, tokens: Tokens, owners: Indexes, bodies: Indexes) -> Flow:
    """Only bodies count: a signature holds references and constraints, but no branches."""
    relevant = _RELEVANT.take(tokens.kinds).nonzero()[0]
    kinds, starts, owners = tokens.kinds[relevant], tokens.starts[relevant], owners[relevant]
    in_body = starts >= bodies[owners]

    is_branch = _BRANCHES.take(kinds) & in_body
    ands = (is_branch & (kinds == Kind.AND.value)).nonzero()[0]
    is_branch[ands] = [_is_logical(code, start) for start in starts[ands].tolist()]
    branches = np.bincount(owners[is_branch], minlength=len(bodies))

    depth_before = np.zeros(len(kinds) + 1, np.intp)
    _DEPTH_STEP.take(kinds).cumsum(out=depth_before[1:])
    levels = depth_before[:-1] - depth_before[starts.searchsorted(bodies)][owners]
    is_control = _CONTROLS.take(kinds) & in_body
    nesting = np.zeros(len(bodies), np.intp)
    np.maximum.at(nesting, owners[is_control], levels[is_control])
    return Flow(branches.tolist(), nesting.tolist())


def _is_logical(code: bytes, offset: int) -> bool:
    """Whether the `&&` at `offset` is "and", not an rvalue reference or a label's address."""
    before = code[max(offset - _LOOK_BACK, 0) : offset].rstrip()
    if _DECLARATOR.match(code, offset) or _TYPE_OR_OPERATOR_END.search(before, len(before) - 8):
        return False
    bracket = code.rfind(b"(", max(offset - _LOOK_BACK, 0), offset)
    introducer = code[max(bracket - 20, 0) : max(bracket, 0)].rstrip()
    if introducer.endswith(b"for"):
        declaration = _RANGE_VARIABLE.match(code, bracket)
    elif introducer.endswith((b"]", b"catch")):
        declaration = _PARAMETERS_THEN_BODY.match(code, bracket)
    else:
        return True
    return not declaration or declaration.end() < offset
