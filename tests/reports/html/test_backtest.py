import pytest

from defectscan.records.backtest import FolderForecast, FolderResult
from defectscan.records.change_backtest import ChangeBacktest, ChangeRuleResult, LimitResult
from tests.reports import samples
from tests.reports.html.projects import PHONE


def test_each_rule_is_plotted_with_its_own_dashes_beside_the_calibration(visit):
    page = visit(samples.backtest())
    found = ".card:first-child .plot"
    assert len(set(page.each(f"{found} .series", "getComputedStyle(element).strokeDasharray"))) == 5
    [[origin, corner]] = page.each(f"{found} .diagonal", "[...element.points].map(p => p.y)")
    [tenth] = page.each(f"{found} .series-0", "element.points[10].y")
    assert (origin - tenth) / (origin - corner) == pytest.approx(0.1**0.55, abs=0.001)
    assert len(page.texts(".plot circle")) == 6


def test_each_verdict_and_the_folders_forecast_are_shown(visit):
    folders = FolderResult(5, 261, (FolderForecast("defectscan", 252.2, 0.39, 0.11),))
    page = visit(samples.backtest(verdicts=("Where? Better.", "Which? Level."), folders=folders))
    assert page.texts(".verdict") == ["Where? Better.", "Which? Level."]
    assert page.texts(".rules td")[-4:] == ["252", "261", "39%", "11%"]


def test_each_limit_shows_what_it_would_have_stopped_and_caught(visit):
    changes = ChangeBacktest(
        since="2023-01-01",
        until="2025-01-01",
        changes=900,
        bug_introducing=90,
        rules=(ChangeRuleResult("defectscan", 0.81, 0.6),),
        limits=(LimitResult(0.3, 0.05, 0.25, 0.5),),
        calibration=(),
    )
    page = visit(samples.backtest(changes=changes))
    assert {"defectscan0.8160%", "0.35.0%25%50%"} <= set(page.texts("tr"))


def test_it_fits_a_phone_and_users_text_is_never_markup(visit):
    page = visit(samples.backtest(project=samples.AWKWARD, verdict=samples.AWKWARD), size=PHONE)
    assert page.width() <= PHONE[0]
    assert '<b id="planted">&amp;' in page.text(".verdict")
    assert page.texts("#planted") == []


def test_too_few_fixes_plot_nothing(visit):
    assert visit(samples.empty_backtest()).text("main") == "Too few fixes to tell."
