"""One module's score taken apart, in a terminal."""

from collections.abc import Mapping, Sequence

from defectscan.records.report import (
    Cause,
    Comparison,
    Explanation,
    Factor,
    RankedFile,
    RankedFunction,
)
from defectscan.reports import View, wording
from defectscan.reports.risk_wording import cause_line
from defectscan.reports.text.page import BOLD, DIM, PLAIN, Page
from defectscan.reports.text.ranking import list_modules

# Nearer to 1 than this, a factor would be shown as "x1.0".
_NOTICEABLE = 1.05


def render(explanation: Explanation, view: View) -> bytes:
    page = Page(view)
    _introduce(page, explanation)
    _factors(page, explanation.factors, explanation.level)
    _comparisons(page, explanation.comparisons)
    if explanation.functions:
        _section(page, "Its riskiest functions")
        list_modules(page, explanation.functions[: view.top])
    _fixes(page, explanation.module, explanation.causes)
    page.gap()
    page.skips(explanation.skipped)
    return page.content()


def _section(page: Page, title: str) -> None:
    page.gap()
    page.say(title, BOLD)


def _introduce(page: Page, explanation: Explanation) -> None:
    module, level = explanation.module, explanation.level
    if isinstance(module, RankedFunction):
        page.say(wording.name_of(module), BOLD)
        page.place(page.location(module.path, module.start_line))
    else:
        page.place(page.location(module.path))
    page.gap()
    page.say(
        f"Rank {module.rank:,} of {wording.counted(explanation.out_of, level)}. "
        f"Its chance of needing a bug fix within a year is {wording.chance(module.score)}; "
        f"the average here is {wording.chance(explanation.average_score)}."
    )
    page.say(explanation.model.basis, DIM)


def _factors(page: Page, factors: Sequence[Factor], level: str) -> None:
    raising = [factor for factor in factors if factor.odds >= _NOTICEABLE]
    lowering = [factor for factor in reversed(factors) if factor.odds <= 1 / _NOTICEABLE]
    for verb, group in (("Raises", raising), ("Lowers", lowering)):
        if group:
            _section(page, f"{verb} its odds, against an average {level} here")
        for factor in group:
            odds = f"x{factor.odds:.{1 if factor.odds > 1 else 2}f}"
            text = f"{factor.group}: {factor.evidence}" if factor.evidence else factor.group
            page.say(text, lead=f"{odds:>7}  ")
    if idle := [factor.group for factor in factors if factor not in raising + lowering]:
        page.gap()
        page.say(f"Makes little difference: {'; '.join(idle)}.", DIM)


def _comparisons(page: Page, comparisons: Sequence[Comparison]) -> None:
    rows = [
        (
            comparison.metric.replace("_", " "),
            _number(comparison.value),
            _number(comparison.median),
            wording.percent(comparison.higher_than),
        )
        for comparison in comparisons
    ]
    if rows:
        page.table([("Metric", "Value", "Median", "Higher than"), *rows])


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _fixes(page: Page, module: RankedFile, causes: Mapping[str, Sequence[Cause]]) -> None:
    if not module.fixes:
        _section(page, "No fix touched it in the history that was read")
        return
    _section(page, wording.counted(len(module.fixes), "past fix", "past fixes"))
    for fix in module.fixes:
        lead = f"{fix.commit[: wording.SHORT_COMMIT]}  {fix.date}  "
        page.say(wording.subject_of(fix).strip() or "(no subject)", PLAIN, 2, lead)
        for cause in causes.get(fix.commit, ()):
            page.say(cause_line(cause), DIM, 2 + len(lead))
