"""Turns one finished result into bytes. docs/formats.md describes each format."""

from importlib import import_module

from msgspec import Struct

from defectscan.errors import ConfigError
from defectscan.records.backtest import Backtest
from defectscan.records.commits import CommitsReport
from defectscan.records.report import (
    Explanation,
    Grouping,
    LabelsReport,
    Level,
    MetricsReport,
    Report,
)
from defectscan.records.unfixed import UnfixedReport

Result = (
    Report | MetricsReport | LabelsReport | Explanation | Backtest | CommitsReport | UnfixedReport
)


class View(Struct, frozen=True, kw_only=True):
    """How much of a result to show, and how."""

    level: Level = "function"
    grouping: Grouping | None = None  # tables list these sums instead of modules
    top: int | None = None  # None leaves it to the format
    colour: bool = False
    width: int = 80
    path_prefix: str = ""  # leads from the user's folder to the repository's root, in text


# Named rather than imported, so that a run pays only for the formats that it writes.
_RENDERERS: dict[type, dict[str, str]] = {
    Report: {
        "text": "text.ranking:render",
        "json": "json:render",
        "csv": "csv:render_ranking",
        "sarif": "sarif:render",
        "markdown": "markdown.ranking:render",
        "html": "html.ranking:render",
        "github": "github:render",
        "gitlab": "gitlab:render",
    },
    UnfixedReport: {
        "text": "text.unfixed:render",
        "json": "json:render",
        "sarif": "sarif:render_unfixed",
        "markdown": "markdown.unfixed:render",
        "html": "html.unfixed:render",
    },
    MetricsReport: {
        "text": "text.metrics:render",
        "json": "json:render",
        "csv": "csv:render_metrics",
    },
    LabelsReport: {
        "text": "text.labels:render",
        "json": "json:render",
        "csv": "csv:render_labels",
    },
    CommitsReport: {
        "text": "text.commits:render",
        "json": "json:render",
        "csv": "csv:render_commits",
        "markdown": "markdown.commits:render",
        "html": "html.commits:render",
    },
    Explanation: {"text": "text.explanation:render", "json": "json:render"},
    Backtest: {
        "text": "text.backtest:render",
        "json": "json:render",
        "html": "html.backtest:render",
    },
}

FORMATS: dict[type, tuple[str, ...]] = {kind: tuple(named) for kind, named in _RENDERERS.items()}


def render(result: Result, format: str, view: View) -> bytes:
    """The result as a whole file, in UTF-8."""
    renderers = _RENDERERS[type(result)]
    if format not in renderers:
        raise ConfigError(f"This report has no {format} format. Use one of {', '.join(renderers)}.")
    module, function = renderers[format].split(":")
    content: bytes = getattr(import_module(f"{__name__}.{module}"), function)(result, view)
    return content
