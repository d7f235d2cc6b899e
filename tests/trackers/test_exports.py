import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import TableError
from defectscan.labels.kinds import Kinds
from defectscan.records.settings import Settings
from defectscan.trackers.exports import read_export
from tests.trackers.servers import GitHub

HOME = "https://git.example/acme/widget"
JIRA = """\
Summary,Issue key,Issue id,Issue Type,Status,Resolution,Labels,Labels,Created
"Crash, on ""empty""
input",WID-1,10001,Bug,Done,Fixed,,,01/Sep/26 9:00 AM
Café menu,WID-2,10002,Story,Done,Done,regression,,30/Sep/21 17:20
Part,WID-3,10003,Sub-task,Done,Done,ui,bug,6/21/2025 16:14
Again,WID-4,10004,Bug,Done,Duplicate,,,6/21/2025 16:14
"""
JIRA_RULINGS = {"WID-1": True, "WID-2": False, "WID-3": True, "WID-4": False}
TRANSLATED = {"name": "Ошибка", "untranslatedName": "Bug"}
GH = [
    {"number": 1, "labels": [{"name": "🐛 bug"}], "state": "CLOSED", "stateReason": "COMPLETED"},
    {"number": 2, "labels": [], "issueType": {"name": "Feature"}, "stateReason": ""},
    {"number": 3, "labels": [], "type": None},
]
GH_RULINGS = {"1": True, "2": False, "3": None}


@pytest.fixture
def save(tmp_path):
    def write(content, name="issues.txt", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def rulings(tracker):
    found = {key: Kinds(Settings()).rule_on(issue) for key, issue in tracker.issues.items()}
    return {key: ruling and ruling.bug for key, ruling in found.items()}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (JIRA, JIRA_RULINGS),
        (JIRA.upper().replace(",", ";"), JIRA_RULINGS),
        (JIRA.lower(), JIRA_RULINGS),
        (JIRA.replace("Issue Type", "Work type").replace("Issue", "Work item"), JIRA_RULINGS),
        ([{"key": "AB-1", "fields": {"issuetype": TRANSLATED}}], {"AB-1": True}),
        (f"[Widget] issues, all\n\n{JIRA},,,\n{JIRA}", JIRA_RULINGS),
        ('ID,IID,Type,Labels\n901,1,Issue,"ui,type::bug"\n902,2,Task,\n', {"1": True, "2": False}),
        (f"ID,URL,Labels\n901,{HOME}/-/issues/7,bug\n", {"7": True}),
        (
            'bug_id,"bug_severity","resolution"\n1,"major","FIXED"\n2,"enhancement"," ---"\n',
            {"bug 1": True, "bug 2": False},
        ),
        (
            "Ticket ID;Type;Product;Component;Resolution\n1;task;a;b;FIXED\n2;defect;a;b;INVALID\n",
            {"bug 1": False, "bug 2": False},
        ),
        (
            'id,type\n#1,bug\n2.0,feature\nGH-3,\nwid-4,Defect\n"1,234",bug\n',
            {"1": True, "2": False, "3": None, "WID-4": True, "1234": True},
        ),
        (GH, GH_RULINGS),
        ([GH[:1], GH[1:]], GH_RULINGS),
        (json.dumps(GH[:1]) + json.dumps(GH[1:]), GH_RULINGS),
        ("\n".join(map(json.dumps, GH)), GH_RULINGS),
        ([{"id": 9, "iid": 1, "labels": ["bug"], "severity": "UNKNOWN"}], {"1": True}),
        ({"issues": [{"key": "A1-1", "fields": {"issuetype": {"name": "Bug"}}}]}, {"A1-1": True}),
        ({"bugs": [{"id": 1, "severity": "minor"}]}, {"bug 1": True}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_kind_of_export_tells_bugs_from_the_rest(save, load, content, encoding, expected):
    tracker = load(exports=[save(content, encoding=encoding)])
    assert (rulings(tracker), tracker.warnings) == (expected, ())


def test_a_pull_request_closes_only_what_it_says_it_closes(save, load):
    body = f"<!-- Fixes #9 -->\nFixes #1, #2. See #3. Closes a/b#4. Resolves {HOME}/issues/5"
    pull = {"number": 7, "labels": [], "html_url": f"{HOME}/pull/7", "body": body}
    issue = {"number": 8, "labels": [], "body": "Fixes #1"}
    issues = load(exports=[save([pull, issue])]).issues
    assert (issues["7"].closes, issues["8"].closes) == (("1", "2", "5"), ())


def test_files_add_to_each_other_and_to_the_server(save, load, start):
    closed = [{"number": 9, "labels": ["bug"], "closedByPullRequestsReferences": [{"number": 4}]}]
    files = [save("id,type\n1,task\n", "a.csv"), save(closed, "b.json")]
    tracker = load(start(GitHub).url(), files)
    assert rulings(tracker) == {"1": False, "2": False, "3": True, "4": False, "5": True, "9": True}
    assert tracker.issues["4"].closes == ("9",)


def test_an_export_of_several_projects_keeps_the_remotes(save, load):
    file = save(f"URL,Labels\n{HOME}/-/issues/1,bug\n{HOME}2/-/issues/1,feature\n")
    tracker = load(exports=[file], remote="git@git.example:Acme/widget.git")
    assert rulings(tracker) == {"1": True}
    assert "other projects were left out: 1" in tracker.warnings[0]
    with pytest.raises(TableError, match="several projects"):
        load(exports=[file])


def test_an_export_names_the_projects_home(save, load):
    item = {
        "number": 1,
        "labels": ["bug"],
        "url": "https://api.git.example/repos/acme/widget/issues/1",
    }
    assert load(exports=[save([item])]).homes == (HOME,)


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ([{"number": 1, "labels": ["bug"], "state": "OPEN"}], "only open issues"),
        ([{"number": number, "labels": ["bug"]} for number in range(30)], "exactly 30"),
        pytest.param(
            "bug_id,bug_severity\n" + "".join(f"{number},major\n" for number in range(10_000)),
            "exactly 10,000",
            id="Bugzilla's limit",
        ),
        pytest.param(
            "IID,Labels,Title\n" + "".join(f"{n},bug,{'x' * 2**16}\n" for n in range(240)),
            "where GitLab stops",
            id="GitLab's limit",
        ),
        (
            "Bug ID,Product,Status,Resolution\n1,a,RESOLVED,FIXED\n",
            "cannot tell bugs from features",
        ),
    ],
)
def test_an_export_made_with_default_options_is_a_warning(save, content, warning):
    assert warning in read_export(save(content)).warnings[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("id,title\n1,Crash\n", "one of types or labels"),
        ("id,type\n", "lists no issues"),
        ("[]", "lists no issues"),
        ("id,type\n1,bug\nsoon,bug\n", "line 3: 'soon' is not an issue's id"),
        ('[{"number": 1, "labels": [', "line 1 column"),
        ([{"number": 1, "title": "Crash"}], "no labels or type"),
        ([{"id": "I_kw", "labels": []}], "no number"),
        ([{"number": 1, "labels": 5}], r"\$.labels"),
        pytest.param("[" * 100_000, "not a JSON list", id="deep"),
    ],
)
def test_an_unusable_file_is_refused_with_the_cause(save, content, cause):
    with pytest.raises(TableError, match=cause):
        read_export(save(content))


FIELDS = st.sampled_from(["number", "labels", "type", "name", "fields", "severity", "id", "issues"])
JSON = st.recursive(
    st.none() | st.integers(0, 9) | st.just("bug"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.dictionaries(FIELDS, JSON))
def test_any_json_gives_issues_or_a_clear_error(tmp_path_factory, record):
    file = tmp_path_factory.getbasetemp() / "any.json"
    file.write_text(json.dumps([record]))
    try:
        entries = read_export(file).entries
    except TableError:
        return
    assert all(entry.issue.key[-1].isdigit() for entry in entries)
