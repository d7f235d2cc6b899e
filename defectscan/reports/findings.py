"""A finding: what SARIF, GitHub and GitLab attach to a line of code."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from typing import Literal, NamedTuple

from defectscan.records.report import RankedFunction

Severity = Literal["note", "warning", "error"]


class FindingRule(NamedTuple):
    id: str
    summary: str
    description: str
    advice: str


class Related(NamedTuple):
    path: str
    line: int
    message: str


class Finding(NamedTuple):
    rule: FindingRule
    path: str
    line: int
    severity: Severity
    message: str
    fingerprint: str
    properties: Mapping[str, object]
    function: RankedFunction | None = None
    score: float | None = None
    related: Sequence[Related] = ()


def fingerprint(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=16).hexdigest()
