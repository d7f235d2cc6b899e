"""What the Action hands to GitHub: its log, annotations, job summary and outputs."""

import sys
from collections.abc import Mapping
from pathlib import Path

from msgspec import json

from defectscan.records.report import Report

_PUBLISHED = ("json", "sarif", "html", "markdown")

# GitHub drops a longer summary altogether.
_SUMMARY_BYTES = 2**20
_CUT_NOTE = b"\n\nCut to fit a job summary. The Markdown report is complete.\n"


def publish(reports: Mapping[str, Path], job: Mapping[str, str]) -> None:
    log(reports["github"].read_text(encoding="utf-8"))
    with Path(job["GITHUB_STEP_SUMMARY"]).open("ab") as summary:
        summary.write(fit_summary(reports["markdown"].read_bytes()))
    report = json.decode(reports["json"].read_bytes(), type=Report)
    top_score = max((function.score for function in report.functions), default=0)
    with Path(job["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as outputs:
        outputs.write(f"top-score={top_score}\n")
        outputs.write(f"risk={report.change.risk if report.change else ''}\n")
        outputs.writelines(f"{format}-report={reports[format]}\n" for format in _PUBLISHED)


def fit_summary(markdown: bytes) -> bytes:
    if len(markdown) <= _SUMMARY_BYTES:
        return markdown
    whole_lines, _, _ = markdown[: _SUMMARY_BYTES - len(_CUT_NOTE)].rpartition(b"\n")
    return whole_lines + _CUT_NOTE


def log(text: str) -> None:
    sys.stdout.buffer.write(f"{text.rstrip()}\n".encode(errors="backslashreplace"))
