"""SARIF, GitLab's report and GitHub's annotations, which are three spellings of one list."""

import json
import re
from urllib.parse import unquote, urlsplit

import pytest

from defectscan.records.report import Movement
from defectscan.reports import View, render
from tests.reports import samples
from tests.reports.schemas import check_sarif


def sarif(report, **view):
    return json.loads(render(report, "sarif", View(**view)))


def results(report, **view):
    return sarif(report, **view)["runs"][0]["results"]


def place(result):
    return result["locations"][0]["physicalLocation"]


def gitlab(report, **view):
    return json.loads(render(report, "gitlab", View(**view)).decode("utf-8"))


def annotations(report, **view):
    """Each line as the runner reads it: command, properties and message."""
    found = []
    for line in render(report, "github", View(**view)).decode().splitlines():
        command, properties, message = re.fullmatch(r"::(\w+) (.*?)::(.*)", line).groups()
        pairs = (pair.split("=", 1) for pair in properties.split(","))
        found.append((command, {name: unquote(value) for name, value in pairs}, unquote(message)))
    return found


def sarif_identities(*functions):
    found = results(samples.report(functions))
    return [result["partialFingerprints"]["defectscan/v1"] for result in found]


def gitlab_identities(*functions):
    return [item["fingerprint"] for item in gitlab(samples.report(functions, skipped=()))]


def many(count, **fields):
    return [samples.function(rank, **fields) for rank in range(1, count + 1)]


@pytest.mark.parametrize("level", ["function", "file"])
@pytest.mark.parametrize(
    "report", [samples.report(), samples.report([]), samples.change(), samples.awkward_change()]
)
def test_sarif_passes_the_oasis_schema(report, level):
    check_sarif(sarif(samples.held_to(0.5, report, level), level=level))


@pytest.mark.parametrize("level", ["function", "file"])
def test_sarif_has_what_github_requires(level):
    (run,) = sarif(samples.report(), level=level)["runs"]
    (rule,) = run["tool"]["driver"]["rules"]
    assert rule["help"]["text"]
    assert all(
        0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription")
    )
    assert "security-severity" not in rule["properties"]
    assert run["results"]
    for result in run["results"]:
        assert result["ruleId"] == rule["id"]
        # upload-sarif would call any primaryLocationLineHash but its own inconsistent.
        assert list(result["partialFingerprints"]) == ["defectscan/v1"]
        assert set(place(result)["region"]) == {"startLine", "startColumn", "endLine", "endColumn"}


def test_the_message_holds_the_score_the_reasons_the_movement_and_the_last_fix():
    assert results(samples.change())[1]["message"]["text"] == (
        "step_1: 62% chance of needing a bug fix within a year (rank 1 of 3,038). "
        "Why: fixed 4 times in the last year; complexity 14, higher than 98% here. "
        "This change: score up from 55% to 62%; complexity up from 11 to 14. "
        "Its last fix 2026-03-04 a1a1a1a1a1: url: reject an empty host (#812)."
    )


def test_a_change_is_reported_on_a_changed_line():
    change = samples.change(skipped=())
    regions = [place(result)["region"] for result in results(change)]
    lines = [117, 117, 4003, 90000]
    assert [(at["startLine"], at["endLine"]) for at in regions] == [(n, n) for n in lines]
    assert [item["location"]["lines"]["begin"] for item in gitlab(change)] == lines
    assert [int(properties["line"]) for _, properties, _ in annotations(change)] == lines


def test_a_changes_finding_is_its_own_and_alone_crosses_the_limit():
    change = samples.held_to(0.4, samples.change(skipped=()))
    first, *others = results(change)
    assert (first["ruleId"], first["level"]) == ("risky-change", "error")
    assert first["message"]["text"].startswith(
        "Risk 42%, higher than 93% of this project's changes. That is above the limit of 40%."
    )
    assert "error" not in {result["level"] for result in others}
    of_base = {item["fingerprint"] for item in gitlab(samples.report())}
    assert gitlab(change)[0]["fingerprint"] not in of_base


def test_only_a_crossed_limit_is_an_error_and_a_low_score_is_a_note():
    scores = (0.9, 0.4, 0.05)
    report = samples.report([samples.function(score=score) for score in scores], skipped=())
    assert [result["level"] for result in results(report)] == ["warning", "warning", "note"]
    assert [r["level"] for r in results(samples.held_to(0.5, report))] == [
        "error",
        "warning",
        "note",
    ]
    assert [i["severity"] for i in gitlab(samples.held_to(0.5, report))] == [
        "major",
        "minor",
        "info",
    ]
    assert [a[0] for a in annotations(samples.held_to(0.5, report))] == [
        "error",
        "warning",
        "notice",
    ]


@pytest.mark.parametrize("identities", [sarif_identities, gitlab_identities])
def test_identity_survives_a_new_score_and_a_moved_line(identities):
    moved = samples.function(score=0.1, start_line=7, reasons=(), change=Movement("modified", 9))
    assert identities(samples.function()) == identities(moved)


@pytest.mark.parametrize("identities", [sarif_identities, gitlab_identities])
def test_overloads_and_namesakes_differ(identities):
    differences = [{}, {"overload": 1}, {"path": "other.c"}, {"name": "other"}]
    assert len(set(identities(*(samples.function(**fields) for fields in differences)))) == 4


def test_a_change_to_a_function_that_its_base_lists_is_a_new_finding():
    function = samples.function(change=Movement("modified", 9))
    of_change = {item["fingerprint"] for item in gitlab(samples.change([function], skipped=()))}
    assert of_change
    assert of_change.isdisjoint(gitlab_identities(function))


def test_a_scan_gives_its_top_findings_and_a_change_all_of_them():
    scan = samples.report(many(300), skipped=())
    change = samples.change(many(300, change=Movement("added", 1)), skipped=())
    assert len(results(scan)) == len(gitlab(scan)) == 50
    assert len(results(change)) == len(gitlab(change)) == 1 + 300


def test_sarif_stays_within_what_github_keeps_and_says_so():
    (run,) = sarif(samples.report(many(5003)), top=9999)["runs"]
    assert len(run["results"]) == 5000
    assert "Left out the last 3 results" in json.dumps(run["invocations"])


def test_annotations_stay_within_what_a_step_shows():
    assert len(annotations(samples.report(many(300, score=0.01)))) == 10


@pytest.mark.parametrize("path", ["a b/c#1?.c", "c:drive.c", "naïve/100%.c", samples.AWKWARD])
def test_uris_are_relative_and_encoded(path):
    (result,) = results(samples.report([samples.function(path=path)]))
    uri = place(result)["artifactLocation"]["uri"]
    assert re.fullmatch(r"[\w./%~-]+", uri, re.ASCII)
    assert unquote(urlsplit(uri).path) == path


def test_skips_reach_all_three():
    report = samples.report([])
    skip = sarif(report)["runs"][0]["invocations"][0]["toolExecutionNotifications"][0]
    assert place(skip)["artifactLocation"]["uri"] == "lib/table.h"
    assert "larger than 32 MiB" in skip["message"]["text"]
    assert [item["location"]["path"] for item in gitlab(report)] == ["lib/table.h"]
    assert annotations(report)[0][2] == "Skipped 1 file: lib/table.h (larger than 32 MiB)."


def test_users_text_is_no_link_or_placeholder_in_sarif():
    message = results(samples.awkward_change())[1]["message"]["text"]
    assert message.isprintable()
    assert "{{0}}" in message
    assert "](" not in message


def test_users_text_cannot_add_a_command_or_a_property():
    path = "a,line=9::b%0A\n.c"
    report = samples.report([samples.function(path=path, name=samples.AWKWARD)], skipped=())
    ((command, properties, message),) = annotations(report)
    assert (command, properties["file"], properties["line"]) == ("warning", path, "100")
    assert message.isprintable()
    assert "%0A" in message
