import pytest

from defectscan import scan
from defectscan.errors import ConfigError
from defectscan.ranking.budget import Budget


@pytest.mark.parametrize("budget", [600, "5%"])
def test_a_plan_fills_its_budget_with_the_densest_functions(mature_origin, budget):
    everything = scan(mature_origin, order="density").functions
    report = scan(mature_origin, budget=budget)
    all_lines = sum(function.metrics.total_lines for function in everything)
    assert report.plan.budget_lines == (600 if budget == 600 else int(all_lines * 0.05))
    assert report.plan.lines == sum(f.end_line - f.start_line + 1 for f in report.functions)
    assert 0 <= report.plan.budget_lines - report.plan.lines < 6
    assert report.functions[:10] == everything[:10]
    assert report.plan.share_of_fixes > 1.2 * report.plan.share_of_lines


def test_nested_lines_count_once(tmp_path):
    (tmp_path / "a.py").write_text("def f():\n    def g():\n        pass\n    return g\n")
    plan = scan(tmp_path, budget="100%").plan
    assert (plan.lines, plan.share_of_lines, plan.share_of_fixes) == (4, 1, 1)


@pytest.mark.parametrize("text", ["0", "-5", "lots", "101%", "0%", "2.5", ""])
def test_a_bad_budget_is_refused(text):
    with pytest.raises(ConfigError, match="--budget"):
        Budget.parse(text)


def test_functions_that_share_a_line_are_all_in_a_whole_budget(tmp_path):
    (tmp_path / "a.c").write_text("int f() { } int g() { }\nint h() {\n} int i() { }\n")
    assert sorted(f.name for f in scan(tmp_path, budget="100%").functions) == list("fghi")
