import math
from functools import partial

import pytest

from defectscan import scan
from defectscan.errors import ConfigError
from defectscan.pipeline.explain import explain_module
from tests.repos import run_job


def explain(path, spelled):
    return run_job(partial(explain_module, spelled=spelled), path)


def odds(score):
    return score / (1 - score)


def test_factors_account_for_the_whole_difference_between_two_scores(mature_origin):
    ranked = scan(mature_origin).functions
    first, last = (explain(mature_origin, f"{f.path}:{f.name}") for f in (ranked[0], ranked[-1]))
    assert (first.module.score, last.module.rank) == (ranked[0].score, 720)
    products = [math.prod(factor.odds for factor in e.factors) for e in (first, last)]
    ratio = odds(first.module.score) / odds(last.module.score)
    assert products[0] / products[1] == pytest.approx(ratio, rel=0.02)
    assert len(first.module.fixes) == first.module.fix_count > 3
    dates = [fix.date for fix in first.module.fixes]
    assert dates == sorted(dates, reverse=True)


def test_a_file_lists_its_riskiest_functions(mature_origin):
    report = scan(mature_origin)
    file = report.files[0]
    explanation = explain(mature_origin, file.path)
    assert (explanation.level, explanation.module.score) == ("file", file.score)
    assert list(explanation.functions) == [f for f in report.functions if f.path == file.path][:5]


@pytest.fixture
def shapes(repo):
    text = "namespace geo {\nint Box::area() { return 1; }\nint f(int) { }\nint f(char) { }\n}\n"
    repo.commit("Start", {"src/a:b.cpp": text, "tests/t.c": "int t() { }\n"})
    return repo.path


@pytest.mark.parametrize("within", ["area", "Box::area", "geo::Box::area", "2"])
@pytest.mark.parametrize("file", ["src/a:b.cpp", "./src/a:b.cpp", "a:b.cpp"])
def test_a_function_is_found_however_it_is_spelt(shapes, file, within):
    assert explain(shapes, f"{file}:{within}").module.qualified_name == "geo::Box::area"


@pytest.mark.parametrize(
    ("spelled", "complaint"),
    [
        ("src/a:b.cpp:f", "2 functions named f.*cpp:3.*cpp:4"),
        ("src/a:b.cpp:aera", "Did you mean area"),
        ("src/a:b.cpp:1", "in no function"),
        ("src/none.c", "no source file src/none.c"),
        ("tests/t.c", "--include"),
    ],
)
def test_what_cannot_be_explained_says_why(shapes, spelled, complaint):
    with pytest.raises(ConfigError, match=complaint):
        explain(shapes, spelled)
