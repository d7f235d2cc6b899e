"""Charts of a study: the means by share of labels, and a radar of the data sets."""

import io
import re
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from defectscan.reports.wording import printable
from defectscan.study.report import by_subject
from defectscan.study.results import MethodComparison, Study

LEAST_SPOKES = 3  # With fewer data sets a radar has no area.
# Names are users' text rather than formulas, and equal studies give equal files.
_STYLE = {"text.parse_math": False, "svg.hashsalt": "defectscan", "svg.fonttype": "none"}


def draw(study: Study) -> dict[str, bytes]:
    """SVG files by name."""
    files = {}
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():  # type: ignore[arg-type]
        # The viewer's fonts draw the text, so a letter that matplotlib's lack is no loss.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        for subject, comparisons in by_subject(study).items():
            stem = re.sub(r"\W+", "-", subject.lower())
            files[f"{stem}-means.svg"] = _svg(_means(study, comparisons), f"Mean {subject}")
            if len(study.datasets) >= LEAST_SPOKES:
                files[f"{stem}-radar.svg"] = _svg(_radars(study, comparisons), subject)
    return files


def _means(study: Study, comparisons: Sequence[MethodComparison]) -> Figure:
    figure = Figure((7, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="Labelled", ylabel=comparisons[0].measure)
    percents = [each.percent_labelled for each in comparisons]
    for method in study.methods:
        means = [each.means[method] for each in comparisons]
        axes.plot(percents, means, marker="o", **_line(study, method))
    axes.set_xticks(percents, [f"{percent:g}%" for percent in percents])
    axes.grid(alpha=0.3)
    return figure


def _radars(study: Study, comparisons: Sequence[MethodComparison]) -> Figure:
    figure = Figure((5.5 * len(comparisons), 7), layout="constrained")
    angles = np.linspace(0, 2 * np.pi, len(study.datasets) + 1)
    lowest = min(min(scores) for each in comparisons for scores in each.scores.values())
    for place, comparison in enumerate(comparisons, start=1):
        axes = figure.add_subplot(1, len(comparisons), place, polar=True, theta_offset=np.pi / 2)
        for method, scores in comparison.scores.items():
            axes.plot(angles, [*scores, scores[0]], **_line(study, method))
        axes.set_xticks(angles[:-1], [printable(each.name) for each in study.datasets])
        axes.tick_params(labelsize=8)
        axes.set_ylim(max(0, np.floor(10 * lowest - 0.5) / 10), 1)
        axes.set_title(f"{comparison.percent_labelled:g}% labelled")
    return figure


def _line(study: Study, method: str) -> dict[str, Any]:
    is_control = method == study.control
    return {"label": method, "linewidth": 2.2 if is_control else 1, "zorder": 2 + is_control}


def _svg(figure: Figure, title: str) -> bytes:
    figure.suptitle(title[0].upper() + title[1:])
    figure.legend(handles=figure.axes[0].get_lines(), loc="outside lower center", ncols=5)
    content = io.BytesIO()
    figure.savefig(content, format="svg", metadata={"Date": None})
    return content.getvalue()
