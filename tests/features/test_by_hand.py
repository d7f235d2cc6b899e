"""Each feature and each kind of reason, against values worked out by hand on one small history.

Age in years   Author   Commit
3              A        starts lib/a.c (parse_url, read_host) and app/b.c (run_app)
2              B        fixes parse_url
1              B        fixes parse_url
1/2            A        extends parse_url and read_host
0              A        fixes parse_url

Function    Lines   Code   McCabe   Calls   Strings   Operands   Operators
parse_url   7       6      2        1       1         5          9
read_host   4       4      1        0       0         3          6
run_app     4       4      1        1       0         3          5
"""

from math import log, log1p, sqrt

import numpy as np
import pytest

from defectscan.features.catalogue import OF_FUNCTIONS, Inputs, of_files
from defectscan.features.tables import Features
from defectscan.models.prior import load_prior
from defectscan.pipeline.scan import score_snapshot
from defectscan.ranking.order import LevelOrder
from defectscan.records.features import FeatureGroup
from defectscan.reports.reasons import factors, leading_reasons
from tests.history.reading import tracked_today
from tests.repos import Repo

LIBRARY = """int parse_url(int url)
{{
    /* why */
    if (url > {})
        return read_host("a");
    return url;
}}
int read_host(int url)
{{
    return url + {};
}}
"""
APP = "int run_app(int url)\n{\n    return parse_url(url);\n}\n"
# In order of path and line.
RUN, PARSE, READ = range(3)
HALF = 182 / 365


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("by_hand"))
    other = {"GIT_AUTHOR_NAME": "Other", "GIT_AUTHOR_EMAIL": "other@example.org"}
    repo.commit("Start", {"lib/a.c": LIBRARY.format(0, 1), "app/b.c": APP})
    repo.commit("Fix a crash", {"lib/a.c": LIBRARY.format(1, 1)}, days_later=365, **other)
    repo.commit("Fix a crash", {"lib/a.c": LIBRARY.format(2, 1)}, days_later=365, **other)
    repo.commit("Add an option", {"lib/a.c": LIBRARY.format(3, 2)}, days_later=183)
    repo.commit("Fix a crash", {"lib/a.c": LIBRARY.format(4, 2)}, days_later=182)
    return tracked_today(repo)


def decay(half_life, *ages):
    return sum(0.5 ** (age / half_life) for age in ages)


def expected_of_functions():
    """For parse_url, before centring."""
    size = np.array([4 + 2, 6 + 2, 4 + 2]) ** 0.85
    exposure = size / size.mean()

    def seen(*activity):
        damped = np.sqrt(np.array(activity) + 0.25) - 0.5
        return damped / (damped.mean() + 0.001)

    def heat(activity, functions, smoothing):
        return log(
            (activity[functions].sum() + smoothing) / (exposure[functions].sum() + smoothing)
        )

    birth, pair = decay(0.3, 3) / sqrt(3), decay(0.3, HALF) / sqrt(2)
    fixes = seen(0, decay(3, 2, 1, 0), 0)
    changes = seen(0, *[decay(1.5, HALF) / sqrt(2)] * 2)
    work = seen(birth, birth + pair + decay(0.3, 2, 1, 0), birth + pair)

    # It shares `parse_url` with run_app, `read_host` with read_host, and `url` with both.
    def hot_identifiers(activity):
        return log1p(sum(max(heat(activity, of, 10), 0) for of in ([RUN], [READ], [RUN, READ])))

    rarity = log(3 / 2)  # of the two names; `url` is everywhere, so it has none
    related = [
        rarity * heat(work, [PARSE], 10) / (rarity + 5),
        rarity * (heat(work, [RUN], 10) + heat(work, [READ], 10)) / (2 * rarity + 5),
        rarity * heat(work, [PARSE], 10) / (rarity + 5),
    ]
    topic = rarity * (related[RUN] + 2 * related[PARSE] + related[READ]) / 4 / (2 * rarity + 5)
    fix_share_of_a = (1 + 1) / (3 + 4)
    return {
        "total_lines": log1p(7),
        "code_lines": log1p(6),
        "cyclomatic": log1p(2),
        "distinct_operands": log1p(5),
        "distinct_operators": log1p(9),
        "calls": log1p(1),
        "strings": log1p(1),
        "users": log1p(1),
        "namesakes": log(1),
        "fix_heat": heat(fixes, [PARSE], 3),
        "recent_fixes": log1p(1 / 4 + 1 / 2 + 1),
        "fix_months": log1p(decay(2, 2, 1, 0)),
        "change_heat": heat(changes, [PARSE], 3),
        "busy_months": log1p(decay(2, 5 / 12)),
        "changes_by_fixers": log1p(fix_share_of_a * (1 / 8 / sqrt(3) + decay(1, HALF) / sqrt(2))),
        "quiet_time": log(0.05),
        "age": log(3.05),
        **{name: value for name, value in expected_of_files().items() if name not in ONLY_OF_FILES},
        "file_fix_heat": heat(fixes, [READ], 10),
        "file_new_work": heat(work, [READ], 10),
        "folder_fix_heat": heat(fixes, [READ], 10),
        "related_fix_heat": hot_identifiers(fixes),
        "related_change_heat": (
            rarity * (heat(changes, [RUN], 10) + heat(changes, [READ], 10)) / (2 * rarity + 5)
        ),
        "related_new_work": hot_identifiers(work),
        "topic_new_work": topic,
    }


ONLY_OF_FILES = ("expected_fixes", "file_fixes")


def expected_of_files():
    """For lib/a.c, where each function scores one half."""

    def against_mean(library, app):
        return log1p(library / ((library + app) / 2 + 0.001))

    presence_of_b = decay(0.25, 2, 1) / decay(0.25, 3, HALF, 0)
    start = decay(1, 3) / sqrt(2)
    return {
        "expected_fixes": log(2 * log(2) + 0.02),
        "file_functions": log1p(2),
        "file_lines": log1p(10),
        "file_fixes": log1p(decay(2, 2, 1, 0)),
        "file_authors": log1p(2),
        "file_present_authors": against_mean(
            start + decay(1, HALF, 0) + presence_of_b * decay(1, 2, 1), start
        ),
        "file_changes": against_mean(
            decay(2, 3) / sqrt(2) + decay(2, 2, 1, HALF, 0), decay(2, 3) / sqrt(2)
        ),
        "file_quiet_time": log(0.05),
    }


def test_each_feature_of_a_function(snapshot):
    inputs = Inputs(snapshot, years=4)
    found = {feature.name: compute(inputs)[PARSE] for feature, compute in OF_FUNCTIONS}
    assert found == pytest.approx(expected_of_functions())


def test_each_feature_of_a_file(snapshot):
    inputs = Inputs(snapshot, years=4)
    found = {feature.name: compute(inputs)[1] for feature, compute in of_files(np.full(3, 0.5))}
    assert found == pytest.approx(expected_of_files())


def evidence(snapshot, level, index):
    scores = score_snapshot(load_prior(None).models["full"], Features(snapshot, years=4))
    return LevelOrder(scores, level, "score", lambda path: True).evidence(index)


@pytest.mark.parametrize(
    ("level", "index", "group", "raising", "lowering"),
    [
        (
            "function",
            PARSE,
            "SIZE",
            "complexity 2, higher than 66% here",
            "6 lines of code, complexity 2",
        ),
        ("function", PARSE, "FIXES", "fixed once in the last year", "fixed once in the last year"),
        ("function", READ, "FIXES", "", "no fixes on record"),
        ("function", PARSE, "CHANGE", *["changed twice in the last year"] * 2),
        ("function", RUN, "CHANGE", *["added 3 years ago"] * 2),
        ("function", READ, "FILE", "its file had 1 fix in the last year", "in a low-risk file"),
        (
            "function",
            PARSE,
            "FILE",
            "its file changed twice in the last year",
            "in a low-risk file",
        ),
        ("function", PARSE, "USE", "", "little used by other code"),
        ("file", 1, "FUNCTIONS", "the risks of its 2 functions", "few risky functions"),
    ],
)
def test_each_kind_of_reason(snapshot, level, index, group, raising, lowering):
    module = evidence(snapshot, level, index)
    said = [factors(module._replace(effects={FeatureGroup[group]: e}))[0].evidence for e in (1, -1)]
    assert said == [raising, lowering]


def test_a_relative_is_named_only_with_its_link(snapshot):
    def reason(index):
        module = evidence(snapshot, "function", index)
        effects = {FeatureGroup.RELATED: 1}
        return leading_reasons(module._replace(effects=effects, related_by_fixes=True))

    assert reason(RUN) == ("uses parse_url, which was fixed 3 times",)
    assert reason(READ) == ("used by parse_url, which was fixed 3 times",)
    assert reason(PARSE) == ("shares names with code that has had fixes",)
