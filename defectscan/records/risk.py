"""The risk of a change. Its JSON form is published, so names here are a contract."""

from msgspec import Struct

_UNUSUAL_SHARE = 0.8
_NOTABLE_RISK, _HIGH_RISK = 0.1, 0.3


class RiskyPlace(Struct, frozen=True):
    """The part of a change that lies in one function, or in one file outside its functions."""

    path: str
    line: int  # its first changed line, after the change; 0 in a file that was deleted
    function: str | None
    share: float  # of the change's risk


class ChangeRisk(Struct, frozen=True, kw_only=True):
    """Sizes count scanned code, without comments, layout and lines that only moved."""

    risk: float  # the chance that a fix within a year is traced back to the change
    # The share of the project's recent changes with a lower risk. None if it has too few.
    higher_than: float | None
    reasons: tuple[str, ...]
    places: tuple[RiskyPlace, ...]  # the riskiest few, in order; none if no code changed
    files: int
    lines_added: int
    lines_removed: int
    tests_changed: bool

    @property
    def stands_out(self) -> bool:
        """Whether it is worth its author's attention: a high risk, or high for this project."""
        is_unusual = self.higher_than is not None and self.higher_than >= _UNUSUAL_SHARE
        return self.risk >= (_NOTABLE_RISK if is_unusual else _HIGH_RISK)


def no_risk(tests_changed: bool) -> ChangeRisk:
    """Of a change to no scanned code, to which no fix could be traced."""
    return ChangeRisk(
        risk=0.0,
        higher_than=None,
        reasons=(),
        places=(),
        files=0,
        lines_added=0,
        lines_removed=0,
        tests_changed=tests_changed,
    )
