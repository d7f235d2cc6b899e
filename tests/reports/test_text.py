import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from defectscan.records.report import Movement
from defectscan.records.source import Skip
from defectscan.reports import View, render
from tests.reports import samples
from tests.reports.expected import assert_as_expected

RESULTS = {
    "ranking": samples.report(map(samples.function, range(1, 4))),
    "change": samples.change(diff=samples.REVISION),
    "staged": samples.change([samples.function(name="parse_url", path="lib/url.c")]),
    "plan": samples.plan(),
    "metrics": samples.measured(),
    "labels": samples.labels(),
    "explanation": samples.explanation(),
    "backtest": samples.backtest(),
}


def text(result, **view):
    return render(result, "text", View(**view)).decode()


def names(result, **view):
    return re.findall(r"step_\d+", text(result, **view))


def touched(count, **fields):
    moved = Movement("modified", 1)
    return samples.change(
        [samples.function(n, change=moved) for n in range(1, count + 1)], **fields
    )


@pytest.mark.parametrize("name", RESULTS)
def test_report_reads_as_expected(name):
    assert_as_expected(f"{name}.txt", text(RESULTS[name]))


@pytest.mark.parametrize("width", [40, 61, 80, 200])
@pytest.mark.parametrize("name", RESULTS)
def test_every_report_fits_the_width(name, width):
    assert max(map(len, text(RESULTS[name], width=width).splitlines())) <= width


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    folder=st.text("ab/ 語", min_size=1, max_size=70),
    name=st.text("ab:<> 語", min_size=1, max_size=150),
    reason=st.text("ab 語", max_size=200),
    width=st.integers(40, 120),
)
def test_locations_stay_whole_and_nothing_else_overflows(folder, name, reason, width):
    function = samples.function(path=f"x{folder}.c", name=name, reasons=(reason,))
    location = f"x{folder}.c:100"
    ranking = samples.report([function, samples.function(2)])
    for result in ranking, samples.measured(ranking), samples.explanation(function):
        lines = text(result, width=width).splitlines()
        assert any(location in line for line in lines)
        assert all(cell_len(line) <= width or line == location for line in lines)


@pytest.mark.parametrize("name", RESULTS)
def test_colour_changes_nothing_but_colour(name):
    coloured = text(RESULTS[name], colour=True)
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[\d+m", "", coloured) == text(RESULTS[name])


def test_a_scan_lists_twenty_unless_told():
    assert len(names(samples.report())) == 20
    assert names(samples.report(), top=2) == ["step_1", "step_2"]


def test_a_plan_is_listed_whole():
    assert len(names(samples.plan(45))) == 45


def test_a_change_lists_a_few_and_counts_the_rest():
    assert len(names(touched(12), top=3)) == 3
    assert len(names(touched(12, diff=samples.REVISION))) == 5
    assert "And 9 more; --top 12 lists them all." in text(touched(12), top=3)


def test_a_change_is_held_to_the_limit_by_its_risk_and_not_by_scores():
    report = text(samples.held_to(0.2, touched(12)))
    assert "!" not in report
    assert "The change's risk of 42% is above the limit of 20%." in report


def test_an_ordinary_staged_change_takes_one_line_unless_it_is_stopped():
    change = samples.change(change=samples.risk(risk=0.04, higher_than=0.3), skipped=())
    assert text(change) == "Risk 4%, lower than 70% of this project's changes\n"
    assert "adds 3 branches to parse_url" in text(samples.held_to(0.03, change))


def test_a_risk_at_the_limit_is_not_above_it():
    assert "limit" not in text(samples.held_to(0.42, samples.change()))


def test_a_change_that_touches_nothing_takes_one_line():
    nothing = samples.change((), excluded_files=0, excluded_kinds={}, skipped=())
    assert text(nothing) == "Risk 0%: no scanned code changes\n"


def test_file_level_lists_files():
    report = text(samples.report(), level="file")
    assert re.search(r"1 +93%  lib/net/socket.c\n", report)
    assert "step_" not in report


def test_locations_lead_from_the_users_folder():
    assert "../fetcher/lib/net/socket.c:100" in text(samples.report(), path_prefix="../fetcher/")


def test_many_skips_are_counted_rather_than_listed():
    report = text(samples.report(skipped=tuple(Skip(f"{n}.h", "binary") for n in range(25))))
    assert "Skipped 25 files" in report
    assert "and 15 more" in report


def test_top_metrics_are_the_most_complex():
    assert names(samples.measured(), top=1) == ["step_2"]


def test_a_backtest_with_too_few_fixes_gives_just_its_verdict():
    assert text(samples.empty_backtest()).splitlines()[1:] == ["", "Too few fixes to tell."]


@pytest.mark.parametrize(("score", "shown"), [(0, "<1%"), (0.004, "<1%"), (1, ">99%")])
def test_a_score_is_never_shown_as_a_certainty(score, shown):
    assert f" {shown} " in text(samples.report([samples.function(score=score)]))


@pytest.mark.parametrize(
    "result",
    [
        samples.awkward_change(),
        samples.measured(samples.awkward_change()),
        samples.labels(samples.AWKWARD, samples.AWKWARD),
        samples.explanation(samples.awkward_function()),
        samples.backtest(project=samples.AWKWARD, verdict=samples.AWKWARD),
        samples.report([samples.function(reasons=("::error::forged",))]),
    ],
)
def test_users_text_cannot_steer_a_terminal_or_a_ci_runner(result):
    report = text(result)
    assert "forged" in report
    assert "##[" not in report
    for line in report.split("\n"):
        assert line.isprintable()
        assert not line.lstrip().startswith("::")


def test_a_text_report_imports_no_other_format_and_nothing_heavy():
    program = (
        "import sys; from tests.reports import samples; from defectscan.reports import *;"
        "render(samples.change(), 'text', View(colour=True)); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "defectscan.reports.text.ranking" in modules
    assert not {"rich", "numpy", "defectscan.reports.html", "defectscan.reports.csv"} & set(modules)
