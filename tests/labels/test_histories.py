"""Verdicts on real repositories, through the command."""

# ruff: noqa: RUF001 (full-width punctuation is meant)

import pytest

from tests.repos import Repo, c_function, run_json

WARNING = "commit messages do not tell"
CHINESE = {
    "fix(core): 队列为空时崩溃": True,
    "fix(core)：超时后连接未关闭": True,
    "修复解析空文件时的崩溃": True,
    "feat(core)：新增导出功能": False,
}
GITMOJI = {
    "🐛 Keep the cursor inside the window": True,
    ":bug: Use the local time zone for reminders": True,
    "🚑️ Restore logins for guests": True,
    ":adhesive_bandage: Trim the name before saving": True,
    "✨ Add dark mode": False,
    "♻️ Split the parser": False,
}
FIX_WORDS_IN_NAMES = {
    "Add a prefix option to the debug output": False,
    "Rename fix_point to anchor": False,
    "Move errorlog.c and bugreport.c under util": False,
    "Add a --fix option": False,
    "Support FIX 4.4 logon messages": False,
    "Report the GPS fix quality": False,
}


@pytest.mark.parametrize("fixes", [CHINESE, GITMOJI, FIX_WORDS_IN_NAMES])
def test_the_subject_decides_between_edits_that_are_alike(tmp_path, fixes):
    repo = Repo(tmp_path / "repo")
    fixes = {"Start": False, **fixes}
    for limit, subject in enumerate(fixes):
        code = c_function("clamp").replace("x > 0", f"x > {limit}")
        repo.commit(subject, {"a.c": code})
    commits = run_json("labels", repo.path)["commits"]
    assert {commit["subject"]: commit["fix"] for commit in commits} == fixes


def test_the_edit_reaches_the_verdict_with_a_cold_cache_and_a_warm_one(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit("Start", {"a.c": c_function("copy")})
    repo.commit("Check the size before copying", {"a.c": c_function("copy", branches=2)})
    cold, warm = (run_json("labels", repo.path)["commits"] for _ in range(2))
    assert cold[0]["why"] == 'the message says "check", "before", and the edit adds a check'
    assert cold == warm


@pytest.mark.parametrize(("silent", "warned"), [(7, True), (6, False)])
def test_a_scan_warns_when_most_messages_tell_nothing(tmp_path, silent, warned):
    repo = Repo(tmp_path / "repo")
    for number in range(12):
        message = "wip" if number < silent else "Read the port first"
        repo.commit(message, {"a.c": c_function("port", number)})
    for command in (["labels"], []):
        warnings = run_json(*command, repo.path)["warnings"]
        assert any(WARNING in warning for warning in warnings) == warned
