from dataclasses import replace

import numpy as np
import pytest

from defectscan.errors import DefectscanError
from defectscan.study import rocus_protocol
from defectscan.study.datasets import read_dataset
from defectscan.study.design import Columns, Design
from defectscan.study.protocol import Task
from defectscan.study.runner import run_study
from defectscan.study.splits import fold, holdout

Y = np.repeat([0, 1, 2], [160, 40, 2])


def test_folds_test_every_row_once_and_keep_the_classes_in_proportion():
    splits = [fold(Y, number, 10, np.random.default_rng(0)) for number in range(10)]
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(len(Y)))
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(len(Y)))
        assert np.bincount(Y[test])[:2].tolist() == [16, 4]


def test_a_holdout_keeps_labels_for_a_share_of_each_class_and_at_least_one():
    split = holdout(Y, 0.25, np.random.default_rng(0))
    few, more = split.hidden_labels(Y, 10), split.hidden_labels(Y, 40)
    assert np.bincount(Y[split.test]).tolist() == [40, 10, 1]
    assert np.bincount(few[few >= 0]).tolist() == [12, 3, 1]
    assert (more[few >= 0] == Y[split.train][few >= 0]).all()


def test_defect_data_gets_the_rocus_protocol(defects):
    seen = []
    study = run_study(defects[:2], Design(percents=(40,), splits=2), jobs=1, progress=seen.append)
    auc = study.comparisons[0]
    assert [each.measure for each in study.comparisons] == ["AUC", "F-measure", "recall"]
    assert list(auc.means) == list(rocus_protocol.METHODS)
    assert min(auc.means["size"], auc.means["rocus"], auc.means["logistic"]) > 0.7
    assert auc.means["rocus"] == pytest.approx(np.mean(auc.scores["rocus"]))
    assert set(auc.test.adjusted_p) == set(auc.means) - {"rocus"}
    assert (study.datasets[0].defective, study.datasets[0].classes) == ("Y", {"N": 64, "Y": 16})
    assert seen[-1] == "Task 4 of 4: project1"


def test_a_data_sets_figures_do_not_depend_on_its_company(defects):
    design = Design(percents=(20,), splits=1)
    alone, second = (run_study(files, design, jobs=1) for files in ([defects[1]], defects[:2]))
    assert [each[1:] for each in second.comparisons[0].scores.values()] == list(
        alone.comparisons[0].scores.values()
    )


def test_nothing_can_be_learnt_from_shuffled_labels(defects):
    dataset = read_dataset(defects[0], Columns(), "noise")
    aucs = []
    for seed in range(6):
        shuffled = replace(dataset, y=np.random.default_rng(seed).permutation(dataset.y))
        aucs.append(list(rocus_protocol.run(shuffled, Task(100, None, 0, 1, seed))["AUC"].values()))
    assert np.mean(aucs, axis=0).max() < 0.7


@pytest.mark.parametrize(
    ("classes", "given", "defective"),
    [(("yes", "no"), None, "yes"), (("a", "b"), None, "b"), (("a", "b"), "A", "a")],
)
def test_the_defective_class_is_given_or_named_so_or_the_rarer(defects, classes, given, defective):
    dataset = replace(read_dataset(defects[0], Columns(), "x"), classes=classes)
    prepared = rocus_protocol.prepared(dataset, given)
    assert prepared.classes[1] == defective
    assert [prepared.classes[y] for y in prepared.y] == [classes[y] for y in dataset.y]


def test_without_a_size_column_that_baseline_is_left_out_and_the_report_says_so(defects):
    defects[0].write_text(defects[0].read_text().replace("LOC_TOTAL", "bulk"))
    study = run_study(defects[:2], Design(protocol="rocus", percents=(10,), splits=1), jobs=1)
    assert "size" not in study.methods
    assert "--size" in study.datasets[0].notes[0]


@pytest.mark.parametrize("learner", ["ripper", "c45", "3nn", "svm", "mlp"])
def test_other_data_gets_the_cst_voting_protocol_with_any_learner(flowers, learner):
    study = run_study([flowers], Design(percents=(60,), learners=(learner,), splits=2), jobs=1)
    [comparison] = study.comparisons
    assert (study.protocol, comparison.learner, comparison.test) == ("cst-voting", learner, None)
    assert list(comparison.wins) == ["self", "co", "tri", "cst-voting"]
    # The class of one row cannot be predicted, since it is never in training when it is tested.
    assert 0.75 < min(comparison.means.values()) <= max(comparison.means.values()) < 0.99


@pytest.mark.parametrize(
    ("design", "message"),
    [
        (Design(protocol="rocus"), "4 classes.*cst-voting"),
        (Design(protocol="rocus", learners=("c45",)), "--learner"),
        (Design(protocol="cst-voting", columns=Columns(defective="x")), "--defective"),
        (Design(splits=1), "from 2 to 61"),
        (Design(splits=62), "from 2 to 61"),
    ],
)
def test_a_design_that_does_not_suit_the_data_is_refused(flowers, design, message):
    with pytest.raises(DefectscanError, match=message):
        run_study([flowers], design)


def test_an_unknown_defective_class_lists_the_real_ones(defects):
    with pytest.raises(DefectscanError, match="'N' or 'Y'"):
        run_study(defects, Design(columns=Columns(defective="maybe")))
