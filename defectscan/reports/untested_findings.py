"""A change's untested lines as findings."""

from collections import Counter

from defectscan.records.report import Report
from defectscan.reports.findings import Finding, FindingRule, fingerprint
from defectscan.reports.testing_wording import line_range
from defectscan.reports.wording import chance, printable

_RULE = FindingRule(
    id="untested-lines",
    summary="Added lines that no test runs",
    description="The coverage report lists these lines as executable, and no test ran them.",
    advice="Add a test that reaches them. Start with the functions most likely to need a fix.",
)


def untested_findings(report: Report) -> list[Finding]:
    found = []
    earlier: Counter[tuple[str, str | None]] = Counter()
    for lines in report.untested_lines:
        place = lines.path, lines.function
        noun = "line" if lines.start_line == lines.end_line else "lines"
        message = (
            f"No test runs {noun} {line_range(lines)}. {lines.function or lines.path} has a"
            f" {chance(lines.score)} chance of needing a bug fix within a year."
        )
        found.append(
            Finding(
                rule=_RULE,
                path=lines.path,
                line=lines.start_line,
                severity="note",
                message=printable(message),
                # No line number, so that a finding stays the same one when its function moves.
                fingerprint=fingerprint(_RULE.id, *place, earlier[place]),
                properties={"score": lines.score},
                score=lines.score,
            )
        )
        earlier[place] += 1
    return found
