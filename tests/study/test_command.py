import subprocess
import sys
from xml.etree import ElementTree

import msgspec
import pytest
from click.testing import CliRunner

from defectscan.cli.study import study
from defectscan.errors import DefectscanError
from defectscan.study.results import Study

QUICK = ["--labelled", "30", "--splits", "1", "--jobs", "1"]


def run(*arguments):
    result = CliRunner().invoke(study, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_text_markdown_and_json_give_the_same_figures(defects, tmp_path):
    data, page = tmp_path / "new" / "study.json", tmp_path / "study.md"
    text = run(*defects, *QUICK, "--output", data, "--output", page, "--output", "-")
    auc, markdown = (
        msgspec.json.decode(data.read_bytes(), type=Study).comparisons[0],
        page.read_text(),
    )
    row = ["project2", *(f"{scores[2]:.3f}" for scores in auc.scores.values())]
    assert row in [line.split() for line in text.splitlines()]
    assert f"| {' | '.join(row)} |" in markdown
    assert f"Friedman Aligned Ranks: T = {auc.test.statistic:.2f}" in text


def test_names_stay_text_in_reports_and_charts(defects, tmp_path):
    pytest.importorskip("matplotlib", reason="needs the study extra")
    name = "<b>|$x^$\x1b[2J"
    files = [defects[0].rename(tmp_path / f"{name}.arff"), *defects[1:]]
    markdown = run(*files, *QUICK, "--format", "markdown", "--figures", tmp_path / "charts")
    assert r"| &lt;b&gt;\|\$x^\$\\x1b\[2J |" in markdown
    assert len(list((tmp_path / "charts").iterdir())) == 6
    words = set(ElementTree.parse(tmp_path / "charts" / "auc-radar.svg").getroot().itertext())
    assert {r"<b>|$x^$\x1b[2J", "project1", "rocus", "30% labelled"} <= words


@pytest.mark.parametrize(
    ("package", "option"), [("matplotlib", "--figures"), ("distributed", "--scheduler")]
)
def test_a_missing_extra_gives_the_install_command(defects, tmp_path, monkeypatch, package, option):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(DefectscanError, match=r"pip install '\.\[study\]'"):
        run(defects[0], option, tmp_path / "unused")


def test_the_report_never_overwrites_a_data_set(defects):
    before = defects[1].read_bytes()
    result = CliRunner().invoke(study, [*map(str, defects), "--output", str(defects[1])])
    assert (result.exit_code, "would overwrite" in result.output) == (2, True)
    assert defects[1].read_bytes() == before


def test_a_place_that_cannot_be_written_fails_before_the_study_runs(defects):
    defects[0].write_text("not a table")
    with pytest.raises(DefectscanError, match="Cannot write in"):
        run(defects[0], "--output", defects[1] / "report.txt")


def test_help_loads_no_numerical_library():
    script = (
        "import sys; from defectscan.cli.study import study;"
        "study(['--help'], standalone_mode=False);"
        "print({'numpy', 'sklearn', 'matplotlib'} & set(sys.modules))"
    )
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "--scheduler" in shown
    assert shown.endswith("set()\n")
