"""GitHub Actions' workflow commands, which it shows as annotations."""

from defectscan.records.report import Report
from defectscan.reports import View
from defectscan.reports.ranking_findings import findings
from defectscan.reports.wording import counted, printable

_COMMANDS = {"note": "notice", "warning": "warning", "error": "error"}
# GitHub drops a step's annotations of one kind beyond this many.
_PER_STEP = 10
_SKIPS_NAMED = 5


def render(report: Report, view: View) -> bytes:
    room = _PER_STEP - bool(report.skipped)
    lines = [
        annotation(
            _COMMANDS[finding.severity],
            finding.message,
            file=finding.path,
            line=finding.line,
            endLine=finding.line,
            title="defectscan",
        )
        for finding in findings(report, view, of_scan=room, of_change=room)[:room]
    ]
    if report.skipped:
        named = "; ".join(f"{skip.path} ({skip.reason})" for skip in report.skipped[:_SKIPS_NAMED])
        more = "; and more" if report.skipped[_SKIPS_NAMED:] else ""
        message = f"Skipped {counted(len(report.skipped), 'file')}: {named}{more}."
        lines.append(annotation("notice", message, title="defectscan"))
    return "".join(f"{line}\n" for line in lines).encode()


def annotation(command: str, message: str, **properties: object) -> str:
    settings = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{command} {settings}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))
