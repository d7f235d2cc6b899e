"""A backtest's two plots, as SVG. backtest.css gives each series its colour and its dashes."""

from collections.abc import Iterable, Sequence
from math import ceil

from markupsafe import Markup, escape

from defectscan.records.backtest import CalibrationBand, RuleResult

_WIDTH, _HEIGHT = 480, 370
_LEFT, _RIGHT, _TOP, _BOTTOM = 58, 460, 12, 322
_MOST_STEPS = 6


class _Plot:
    """Two axes of shares, each from nothing to a round figure that holds `highest`."""

    def __init__(self, highest: float, across: str, up: str) -> None:
        step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.2) if highest <= step * _MOST_STEPS)
        steps = max(ceil(highest / step), 1)
        self._limit = limit = step * steps
        self._shapes = [self._grid(step * index) for index in range(steps + 1)]
        self._shapes += (
            f'<text class="axis" x="{(_LEFT + _RIGHT) / 2}" y="{_HEIGHT - 6}">{across}</text>',
            f'<text class="axis" transform="rotate(-90)" x="{-(_TOP + _BOTTOM) / 2}" y="14">'
            f"{up}</text>",
        )
        self.line([(0, 0), (limit, limit)], "diagonal")

    def line(self, points: Iterable[tuple[float, float]], kind: str) -> None:
        corners = " ".join(f"{self._x(across)},{self._y(up)}" for across, up in points)
        self._shapes.append(f'<polyline class="{kind}" points="{corners}"/>')

    def dot(self, across: float, up: float, title: str) -> None:
        self._shapes.append(
            f'<circle cx="{self._x(across)}" cy="{self._y(up)}" r="5">'
            f"<title>{escape(title)}</title></circle>"
        )

    def svg(self, description: str) -> Markup:
        return Markup(
            f'<svg class="plot" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
            f'aria-label="{escape(description)}">{"".join(self._shapes)}</svg>'
        )

    def _grid(self, share: float) -> str:
        x, y = self._x(share), self._y(share)
        return (
            f'<path class="grid" d="M{x} {_TOP}V{_BOTTOM}M{_LEFT} {y}H{_RIGHT}"/>'
            f'<text x="{x}" y="{_BOTTOM + 18}">{share:.0%}</text>'
            f'<text class="up" x="{_LEFT - 8}" y="{y}">{share:.0%}</text>'
        )

    def _x(self, share: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * share / self._limit, 1)

    def _y(self, share: float) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * share / self._limit, 1)


def fixes_found(rules: Sequence[RuleResult]) -> Markup:
    plot = _Plot(1, "Lines read, in ranked order", "Fixes found")
    series = [(f"series series-{index}", rule) for index, rule in enumerate(rules)]
    for kind, rule in reversed(series):  # so that the first is drawn on top
        plot.line(((step / 100, found) for step, found in enumerate(rule.curve)), kind)
    found = ", ".join(f"{rule.name} {rule.found10.value:.0%}" for rule in rules)
    keys = [*((kind, rule.name) for kind, rule in series), ("diagonal", "random order")]
    return plot.svg(f"Fixes found against lines read. In 10% of lines: {found}.") + _legend(keys)


def calibration(bands: Sequence[CalibrationBand]) -> Markup:
    highest = max(max(band.predicted, band.observed) for band in bands)
    plot = _Plot(highest, "Mean score", "Share that was fixed")
    plot.line(((band.predicted, band.observed) for band in bands), "series series-0")
    titles = [
        f"{band.modules:,} scored {band.predicted:.1%}, and {band.observed:.1%} were fixed"
        for band in bands
    ]
    for band, title in zip(bands, titles, strict=True):
        plot.dot(band.predicted, band.observed, title)
    keys = [("series series-0", "functions, in bands of score"), ("diagonal", "perfect agreement")]
    return plot.svg(f"Calibration. {'; '.join(titles)}.") + _legend(keys)


def _legend(keys: Iterable[tuple[str, str]]) -> Markup:
    items = "".join(
        f'<li><svg viewBox="0 0 30 8" aria-hidden="true"><path class="{kind}" d="M0 4H30"/></svg>'
        f"{escape(name)}</li>"
        for kind, name in keys
    )
    return Markup(f'<ul class="keys">{items}</ul>')
