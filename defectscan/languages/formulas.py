"""The measures that follow from counts, for every language and both extractors."""

from math import log, log2, radians, sin, sqrt

from defectscan.records.source import Metrics

_DECISIONS_PER_SECOND = 18  # Halstead's Stroud number
_VOLUME_PER_BUG = 3000


def derive(
    total_lines: int,
    code_lines: int,
    comment_lines: int,
    cyclomatic: int,
    parameters: int,
    nesting: int,
    distinct_operators: int,
    distinct_operands: int,
    total_operators: int,
    total_operands: int,
) -> Metrics:
    length = total_operators + total_operands
    vocabulary = distinct_operators + distinct_operands
    volume = length * log2(vocabulary) if vocabulary else 0.0
    difficulty = distinct_operators * total_operands / (2 * distinct_operands or 1)
    effort = difficulty * volume
    return Metrics(
        total_lines=total_lines,
        code_lines=code_lines,
        comment_lines=comment_lines,
        blank_lines=total_lines - code_lines - comment_lines,
        cyclomatic=cyclomatic,
        parameters=parameters,
        nesting=nesting,
        distinct_operators=distinct_operators,
        distinct_operands=distinct_operands,
        total_operators=total_operators,
        total_operands=total_operands,
        halstead_length=length,
        halstead_vocabulary=vocabulary,
        halstead_volume=volume,
        halstead_level=1 / difficulty if difficulty else 0.0,
        halstead_difficulty=difficulty,
        halstead_effort=effort,
        halstead_time=effort / _DECISIONS_PER_SECOND,
        halstead_bugs=volume / _VOLUME_PER_BUG,
        maintainability=_maintainability(volume, cyclomatic, code_lines, comment_lines),
    )


def _maintainability(volume: float, cyclomatic: int, code_lines: int, comment_lines: int) -> float:
    """Oman and Hagemeister's index, scaled to run from 0 to 100 as in radon."""
    if not (volume and code_lines):
        return 100.0
    index = 171 - 5.2 * log(volume) - 0.23 * cyclomatic - 16.2 * log(code_lines)
    if comment_lines:
        percent = 100 * comment_lines / (code_lines + comment_lines)
        index += 50 * sin(sqrt(2.46 * radians(percent)))
    return 0.0 if index < 0 else 100.0 if index > 171 else index * 100 / 171
