import json
from pathlib import Path

import jsonschema
import pytest

from defectscan.errors import ConfigError
from defectscan.reports import FORMATS, View, render
from defectscan.reports.schema import schema
from tests.reports import samples
from tests.reports.schemas import PUBLISHED, check_json

RESULTS = [
    samples.report(),
    samples.report([]),
    samples.change(),
    samples.change([]),
    samples.plan(),
    samples.plan(0),
    samples.measured(),
    samples.measured(samples.report([])),
    samples.labels(),
    samples.explanation(),
    samples.explanation(samples.report().files[0], level="file", functions=(samples.function(),)),
    samples.backtest(),
    samples.empty_backtest(),
]


def document(result, **view):
    return json.loads(render(result, "json", View(**view)))


def test_the_published_schema_is_current():
    advice = "Run: python -m defectscan.reports.schema > docs/report.schema.json"
    assert json.loads(PUBLISHED.read_bytes()) == json.loads(schema()), advice
    jsonschema.Draft202012Validator.check_schema(json.loads(schema()))


@pytest.mark.parametrize("result", RESULTS)
def test_every_result_validates(result):
    check_json(document(result), type(result).__name__)


def test_reports_stored_by_the_first_release_still_validate():
    stored = json.loads(Path(__file__).with_name("reports-format-1.json").read_bytes())
    assert len(stored) == 5
    for definition, report in stored.items():
        check_json(report, definition)


@pytest.mark.parametrize("fault", [{"schema_version": 2}, {"functions": [{}]}, {"revision": 1}])
def test_the_schema_rejects_a_wrong_report(fault):
    with pytest.raises(jsonschema.ValidationError):
        check_json(document(samples.report()) | fault)


def test_every_module_is_there_unless_top_is_given():
    assert len(document(samples.report())["functions"]) == 30
    short = document(samples.report(), top=2)
    assert [module["rank"] for module in short["functions"] + short["files"]] == [1, 2, 1, 2]
    assert short["total_functions"] == 30


def test_users_text_is_kept_exactly():
    assert document(samples.awkward_change())["functions"][0]["name"] == samples.AWKWARD


@pytest.mark.parametrize("level", ["function", "file"])
@pytest.mark.parametrize("result", RESULTS)
def test_every_format_gives_the_same_whole_lines_each_time(result, level):
    for format in FORMATS[type(result)]:
        content = render(result, format, View(level=level))
        assert content == render(result, format, View(level=level))
        assert content.decode().endswith("\n")


def test_a_format_that_a_result_lacks_is_refused_with_those_it_has():
    with pytest.raises(ConfigError, match=r"no sarif format.*text, json, csv"):
        render(samples.labels(), "sarif", View())
