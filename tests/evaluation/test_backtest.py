import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.synthetic import generate
from defectscan import scan
from defectscan.evaluation.backtest import backtest, verdicts_on
from defectscan.evaluation.outcome import Outcome
from defectscan.models.prior import load_prior
from tests.repos import Repo, run, run_job


def evaluate(path, **choices):
    return run_job(backtest, path, **choices)


@pytest.fixture(scope="module")
def result(mature_origin):
    return evaluate(mature_origin, cache=False)


def test_figures_match_values_worked_by_hand():
    scores, lines, fixes = np.array([[4.0, 3, 2, 1], [10, 10, 40, 40], [2, 0, 1, 1]])
    top, auc, *found = Outcome(scores, scores, lines, fixes).measures(np.ones(4))
    assert (top, auc, found) == (0.75, pytest.approx(1 / 3), [0.25, 0.5, 0.5])


def test_weighted_auc_with_ties_matches_scikit_learn():
    scores, fixes, weights = np.random.default_rng(0).integers(0, 4, (3, 300)).astype(float)
    expected = roc_auc_score(fixes > 0, scores, sample_weight=weights)
    assert Outcome(scores, scores, weights, fixes).auc(weights) == pytest.approx(expected)


def test_each_date_is_a_real_scan_of_that_commit_against_the_next_years_fixes(result, mature):
    assert (len(result.trials), result.horizon_days) == (3, 365)
    first, second, _ = result.trials
    subjects = mature.git("log", "--format=%s", f"{first.revision}..{second.revision}").splitlines()
    mature.git("reset", "-q", "--hard", first.revision)
    functions = scan(mature.path).functions
    fixed = [f"Fix a crash in {function.name}" in subjects for function in functions]
    assert (first.fixed, first.top20) == (sum(fixed), sum(fixed[:20]) / 20)
    assert first.auc == pytest.approx(roc_auc_score(fixed, [f.score for f in functions]), abs=1e-3)


def test_folder_forecasts_are_those_that_a_scan_gave_at_each_date(result, mature_origin):
    folders = [f for t in result.trials for f in scan(mature_origin, rev=t.revision).folders]
    assert {forecast.name: forecast.predicted for forecast in result.folders.forecasts} == {
        "defectscan": pytest.approx(sum(folder.expected_fixes for folder in folders), abs=0.06),
        "as many as last year": sum(folder.fixes_last_year for folder in folders),
    }
    assert result.folders.observed >= sum(trial.fixed for trial in result.trials)


def test_it_reports_every_rule_with_intervals_and_a_verdict(result):
    names = [
        "defectscan",
        "size",
        "smallest first",
        "complexity",
        "churn x complexity",
        "past fixes",
    ]
    assert [rule.name for rule in result.rules] == names
    for rule in result.rules:
        assert rule.auc.low < rule.auc.value < rule.auc.high
        assert (rule.curve[0], rule.curve[10], rule.curve[100]) == (0, rule.found10.value, 1)
    assert len(result.verdicts) == 3
    ours, *rules = result.rules
    rival = max(rules, key=lambda rule: rule.auc.value)
    against = f"{rival.name}: AUC {ours.auc.value:.2f} against AUC {rival.auc.value:.2f}."
    assert result.verdicts[2].endswith(against)
    assert not result.trained_prior
    everything = result.calibration[-1]
    assert 1 / 1.5 < everything.predicted / everything.observed < 1.5


def test_each_question_gets_its_own_verdict_against_its_own_best_rival():
    ours, size, smallest = np.random.default_rng(0).normal(0.5, 0.01, (3, 201, 5))
    # top20, auc, found5, found10, found20
    size += [0.1, -0.001, 0, -0.4, 0]
    smallest += [-0.4, -0.3, 0, -0.2, 0]
    found, top, auc = verdicts_on({"defectscan": ours, "size": size, "smallest": smallest})
    assert "Better than the best simple rule, smallest" in found
    assert "Worse than the best simple rule, size" in top
    assert "Level with the best simple rule, size" in auc


def test_a_quiet_repository_has_too_few_fixes_to_tell(tmp_path):
    folder = generate(tmp_path / "quiet", files=3, commits=20)
    assert "Too few fixes to tell" in run("evaluate", folder).stdout


def test_a_young_repository_is_tested_over_a_shorter_horizon(tmp_path):
    result = evaluate(generate(tmp_path / "young", files=20, commits=300, years=1))
    assert (len(result.trials), result.horizon_days) == (1, 182)


def test_a_refitted_prior_records_its_repository_and_the_backtest_says_so(mature_origin, tmp_path):
    file = tmp_path / "prior.json"
    run("train", mature_origin, "--output", file)
    prior = load_prior(str(file))
    assert [t.commit for t in prior.trained_on] == [Repo(mature_origin).git("rev-parse", "HEAD")]
    assert prior.models["full"].function.terms != load_prior(None).models["full"].function.terms
    assert evaluate(mature_origin, prior=str(file)).trained_prior


def test_training_on_too_little_history_is_refused(repo, tmp_path):
    repo.commit("Start", {"a.c": "int f() { return 1; }\n"})
    file = tmp_path / "prior.json"
    assert "too little history" in run("train", repo.path, "--output", file, status=2).stderr
    assert not file.exists()
