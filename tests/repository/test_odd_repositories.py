"""Repositories in unusual states give the ranking of a usual one, or say what is missing."""

import os
import shutil
import subprocess

import pytest

from defectscan import scan
from defectscan.errors import RepositoryError
from tests.repos import Repo, by_name, c_function, run, run_json


def grow(repo):
    """A short history, in which `fragile` is fixed three times."""
    repo.commit("Start", {"src/a.c": c_function("fragile", 0, 5) + c_function("calm", 0, 5)})
    for value in (1, 2, 3):
        repo.edit("src/a.c", f"return x + {value - 1}", f"return x + {value}")
        repo.commit("Fix a crash", days_later=40)
    return repo


def essence(report):
    return [(f.path, f.name, f.score, f.fix_count, f.reasons) for f in report.functions]


@pytest.fixture(scope="module")
def usual(tmp_path_factory):
    report = scan(grow(Repo(tmp_path_factory.mktemp("usual"))).path, cache=False)
    assert [(f.name, f.fix_count) for f in report.functions] == [("fragile", 3), ("calm", 0)]
    return essence(report)


def test_an_empty_repository_has_nothing_to_rank(repo):
    report = scan(repo.path)
    assert (report.functions, report.revision) == ((), None)
    assert "no commits yet" in report.model.basis
    assert run_json("labels", repo.path)["commits"] == []
    assert "Too few fixes" in run_json("evaluate", repo.path)["verdict"]


def test_one_commit_is_ranked_by_its_code(repo):
    repo.commit("Start", {"a.c": c_function("brief") + c_function("lengthy", branches=9)})
    report = scan(repo.path)
    assert [function.name for function in report.functions] == ["lengthy", "brief"]
    assert "code metrics alone" in report.model.basis


def test_files_without_functions_are_ranked(repo):
    repo.commit("Start", {"a.h": "#define A 1\n", "empty.py": ""})
    repo.commit("Fix a wrong limit", {"a.h": "#define A 2\n"}, days_later=400)
    report = scan(repo.path)
    assert [(file.path, file.fix_count) for file in report.files] == [("a.h", 1), ("empty.py", 0)]


def test_detached_head(repo, usual):
    grow(repo).git("checkout", "-q", "--detach")
    assert essence(scan(repo.path)) == usual


def test_bare_repository(repo, tmp_path, usual):
    grow(repo).git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    assert essence(scan(tmp_path / "bare.git")) == usual


def test_linked_worktree(repo, tmp_path, usual):
    grow(repo).git("worktree", "add", "-q", tmp_path / "linked")
    assert essence(scan(tmp_path / "linked")) == usual


def test_sha256_ids(tmp_path, usual):
    report = scan(grow(Repo(tmp_path, "--object-format=sha256")).path)
    assert len(report.revision) == 64
    assert essence(report) == usual


def test_sparse_checkout(repo, usual):
    grow(repo).git("sparse-checkout", "set", "elsewhere")
    assert not (repo.path / "src").exists()
    assert essence(scan(repo.path)) == usual


def test_crlf_checkout_of_lf_blobs(repo, tmp_path, usual):
    clone = Repo.clone(grow(repo).path, tmp_path / "crlf", "--config", "core.autocrlf=true")
    assert b"\r\n" in (clone.path / "src/a.c").read_bytes()
    assert essence(scan(clone.path)) == usual
    assert scan(clone.path, diff="HEAD").functions == ()


def test_a_submodule_is_named_and_not_ranked(repo, tmp_path):
    inner = grow(Repo(tmp_path / "inner"))
    grow(repo).git("-c", "protocol.file.allow=always", "submodule", "add", inner.path, "lib")
    repo.commit("Add a library")
    report = scan(repo.path)
    assert {function.path for function in report.functions} == {"src/a.c"}
    assert "scans of their own: lib" in report.warnings[0]
    assert by_name(scan(repo.path / "lib"))["fragile"].fix_count == 3


def test_mid_merge(repo):
    grow(repo).git("checkout", "-q", "-b", "other", "HEAD~1")
    repo.edit("src/a.c", "return x + 2", "return x + 9")
    repo.commit("Tune")
    repo.git("merge", "main", check=False)
    for report in (scan(repo.path), scan(repo.path, diff="HEAD")):
        assert by_name(report)["fragile"].fix_count == 2
        assert "conflicts may distort these files: src/a.c" in report.warnings[0]
    with pytest.raises(RepositoryError, match="has merge conflicts"):
        scan(repo.path, staged=True)


def test_several_roots(repo):
    grow(repo).git("checkout", "-q", "--orphan", "other")
    repo.git("rm", "-qrf", ".")
    repo.commit("Start again", {"b.c": c_function("guest")})
    repo.commit("Fix a leak", {"b.c": c_function("guest", 1)})
    repo.git("checkout", "-q", "main")
    repo.merge("other")
    counts = {name: function.fix_count for name, function in by_name(scan(repo.path)).items()}
    assert counts == {"fragile": 3, "calm": 0, "guest": 1}


def test_a_shallow_clone_is_named_and_deepening_it_cures_it(repo, tmp_path, usual):
    clone = Repo.clone(grow(repo).path, tmp_path / "shallow", "--depth=2")
    report = scan(clone.path)
    assert "git fetch --unshallow" in report.warnings[0]
    assert by_name(report)["fragile"].fix_count == 1
    clone.git("fetch", "-q", "--unshallow")
    assert essence(scan(clone.path)) == usual


@pytest.mark.parametrize("omitted", ["blob:none", "tree:0"])
def test_a_partial_clone_fetches_nothing(mature, tmp_path, omitted):
    mature.git("config", "uploadpack.allowFilter", "true")
    clone = Repo.clone(mature.path, tmp_path / "partial", f"--filter={omitted}")
    before = clone.git("count-objects", "-v")
    report = scan(clone.path)
    assert clone.git("count-objects", "-v") == before
    assert len(report.functions) == 720
    assert "missing from this clone" in report.warnings[0]
    assert "code metrics alone" in report.model.basis
    assert "Too few fixes" in run_json("evaluate", clone.path)["verdict"]


def test_a_missing_object_costs_only_its_commits_and_only_while_missing(repo, tmp_path, usual):
    blob = grow(repo).git("rev-parse", "HEAD~3:src/a.c")
    file = repo.path / ".git/objects" / blob[:2] / blob[2:]
    file.rename(tmp_path / "aside")
    report = scan(repo.path)
    assert "2 of 4 commits are missing" in report.warnings[0]
    assert by_name(report)["fragile"].fix_count == 2
    (tmp_path / "aside").rename(file)
    assert essence(scan(repo.path)) == usual


def test_a_missing_commit_is_reported(repo):
    commit = grow(repo).git("rev-parse", "HEAD~2")
    (repo.path / ".git/objects" / commit[:2] / commit[2:]).unlink()
    assert "git fsck" in run(repo.path, status=2).stderr


@pytest.mark.parametrize("date", ["@0 +0000", "@4000000000 +0000", "@1000000000 +0000"])
@pytest.mark.parametrize("is_last", [False, True])
def test_a_wild_date_loses_no_history(repo, date, is_last):
    grow(repo).commit("Add notes", {"NOTES": "x"}, GIT_COMMITTER_DATE=date)
    if not is_last:
        repo.commit("More notes", {"NOTES": "y"})
    assert "fixed 3 times in the last year" in by_name(scan(repo.path))["fragile"].reasons


def test_mailmap_joins_authors_and_bots_are_not_people(repo):
    repo.commit("Start", {"a.c": c_function("f") + c_function("g")}, days_later=0)
    for value, name in enumerate(["Author", "Alias", "Second", "helper[bot]"], 1):
        files = {"a.c": c_function("f", value) + c_function("g")}
        identity = {"GIT_AUTHOR_NAME": name, "GIT_AUTHOR_EMAIL": f"{value}@example.org"}
        repo.commit("Tune", files, days_later=400 if value == 1 else 1, **identity)
    assert "changed 4 times by 3 people in the last year" in by_name(scan(repo.path))["f"].reasons
    repo.commit("Map", {".mailmap": "Author <1@example.org> <2@example.org>\n"})
    assert "changed 4 times by 2 people in the last year" in by_name(scan(repo.path))["f"].reasons


def test_reformatting_and_ignored_revisions_are_no_fixes(repo):
    text = (grow(repo).path / "src/a.c").read_text()
    repo.commit("Fix a crash", {"src/a.c": text.replace("    ", "\t").replace("\n{", " {")})
    sweep = repo.commit("Fix a crash", {"src/a.c": text.replace("x > ", "x >= ")})
    assert by_name(scan(repo.path))["calm"].fix_count == 1
    repo.commit("Note the sweep", {".git-blame-ignore-revs": f"# style\n{sweep}\n"})
    assert [function.fix_count for function in scan(repo.path).functions] == [3, 0]


def test_a_moved_folder_keeps_its_history_even_before_the_commit(repo):
    grow(repo).git("mv", "src", "lib")
    assert by_name(scan(repo.path))["fragile"].fix_count == 3
    repo.commit("Move")
    fragile = by_name(scan(repo.path))["fragile"]
    assert (fragile.path, fragile.fix_count) == ("lib/a.c", 3)


def test_a_cherry_picked_fix_counts_once(repo):
    grow(repo).git("checkout", "-q", "-b", "stable", "HEAD~1")
    repo.commit("Release", {"VERSION": "1"})
    repo.git("cherry-pick", "main")
    repo.git("checkout", "-q", "main")
    repo.merge("stable")
    assert by_name(scan(repo.path))["fragile"].fix_count == 3


ODD_NAMES = [
    "a b.c",
    'say "hi".c',
    "two\nlines.c",
    "-n.c",
    "tab\t.c",
    "é.c",
    "b/a.c",
    "*.c",
    ":x.c",
]


@pytest.mark.parametrize("options", [{}, {"rev": "HEAD"}])
def test_odd_paths_keep_their_history_through_a_rename(repo, options):
    names = [*ODD_NAMES, os.fsdecode(b"caf\xe9.c")]
    for value, message in enumerate(["Start", "Fix a crash"]):
        repo.commit(
            message, {f"d/{name}": c_function(f"f{n}", value) for n, name in enumerate(names)}
        )
    for name in {name.partition("/")[0] for name in names}:
        (repo.path / "d" / name).rename(repo.path / name)
    repo.commit("Move")
    found = {function.path: function.fix_count for function in scan(repo.path, **options).functions}
    assert found == dict.fromkeys([*ODD_NAMES, "caf\\xe9.c"], 1)


@pytest.mark.parametrize("options", [{}, {"rev": "HEAD"}])
def test_links_and_binaries_are_listed_skips(repo, tmp_path, options):
    (tmp_path / "outside.c").write_text(c_function("secret"))
    (repo.path / "out.c").symlink_to(tmp_path / "outside.c")
    (repo.path / "loop.c").symlink_to("loop.c")
    (repo.path / "up").symlink_to("..")
    repo.commit("Start", {"a.c": c_function("f"), "blob.c": bytes(range(256)) * 9})
    repo.commit("Fix a crash", {"blob.c": bytes(range(256)) * 8})
    report = scan(repo.path, **options)
    assert list(by_name(report)) == ["f"]
    assert [skip.path for skip in report.skipped] == ["blob.c", "loop.c", "out.c"]


def test_a_tracked_folder_replaced_by_a_link_is_not_followed(repo, tmp_path):
    grow(repo)
    shutil.move(repo.path / "src", tmp_path / "outside")
    (repo.path / "src").symlink_to(tmp_path / "outside")
    report = scan(repo.path)
    assert (report.functions, [skip.path for skip in report.skipped]) == ((), ["src/a.c"])


def test_settings_change_nothing_and_no_program_is_run(repo, tmp_path):
    grow(repo).commit("Fix a crash in café", {"src/b.c": c_function("other", 1)})
    repo.edit("src/a.c", "x > 1", "x > 7")
    commands = [(), ("labels",), ("--diff", "HEAD~2")]
    expected = [run_json(*words, repo.path, "--no-cache") for words in commands]

    trap = f"touch {tmp_path / 'ran'}; cat"
    programs = ["diff.external", "diff.x.textconv", "diff.x.command", "core.fsmonitor"]
    programs += ["filter.a=b.clean", "filter.a=b.process", "gpg.program", "core.pager"]
    settings = dict.fromkeys(programs, trap) | {
        "filter.a=b.required": "true",
        "diff.noprefix": "true",
        "diff.mnemonicPrefix": "true",
        "diff.context": "9",
        "diff.interHunkContext": "99",
        "diff.algorithm": "patience",
        "diff.renames": "false",
        "diff.renameLimit": "1",
        "diff.relative": "true",
        "color.ui": "always",
        "core.abbrev": "5",
        "i18n.logOutputEncoding": "UTF-16",
        "log.showSignature": "true",
        "format.pretty": "oneline",
    }
    for key, value in settings.items():
        repo.git("config", key, value)
    repo.write({".git/info/attributes": "*.c diff=x filter=a=b\nsrc/b.c -diff\n"})
    variables = {
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C",
        "LANGUAGE": "de",
        "GIT_DIFF_OPTS": "-u9",
    }
    variables |= {"GIT_DIR": str(tmp_path), "GIT_LITERAL_PATHSPECS": "1"}
    assert [run_json(*w, repo.path, "--no-cache", **variables) for w in commands] == expected
    assert not (tmp_path / "ran").exists()


def test_a_scan_writes_nothing_in_the_repository(repo):
    def state():
        return {path: path.stat().st_mtime_ns for path in repo.path.rglob("*")}

    grow(repo).edit("src/a.c", "x > 1", "x > 7")
    before = state()
    for options in ({}, {"diff": "HEAD~1"}, {"staged": True}):
        scan(repo.path, **options)
    assert state() == before


def test_without_git_the_code_is_still_ranked(repo):
    report = run_json(grow(repo).path, PATH="")
    assert len(report["functions"]) == 2
    assert "git is not installed" in report["model"]["basis"]
    assert "git is not installed" in run("labels", repo.path, status=2, PATH="").stderr


def test_refused_ownership_gives_gits_own_cure(repo, monkeypatch):
    grow(repo)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with pytest.raises(RepositoryError, match=r"safe\.directory"):
        scan(repo.path)
    assert len(run_json("metrics", repo.path)["functions"]) == 2


def test_a_huge_message_and_a_huge_commit_pass(repo):
    grow(repo).edit("src/a.c", "x > 1", "x > 7")
    repo.commit("Fix a leak\n\n" + "not a (fix " * 100_000)
    files = "".join(f"M 100644 :1 many/{number}.c\n" for number in range(3000))
    header = f"commit refs/heads/main\ncommitter A <a@example.org> {1_620_000_000} +0000\ndata 0\n"
    stream = f"blob\nmark :1\ndata 10\nint g(){{}}\n\n{header}from refs/heads/main^0\n{files}"
    subprocess.run(
        ["git", "-C", repo.path, "fast-import", "--quiet"], input=stream.encode(), check=True
    )
    report = scan(repo.path, rev="main")
    assert (len(report.files), by_name(report)["fragile"].fix_count) == (3001, 4)


@pytest.mark.parametrize("years", [1, 5])
def test_a_date_years_ahead_or_a_revival_erases_nothing(mature, years):
    before = scan(mature.path).functions
    mature.commit("Wake up", days_later=years * 365)
    report = scan(mature.path)
    after = by_name(report)
    assert "No commit is dated from" in report.warnings[0]
    for function in before[:30]:
        assert after[function.name].score == pytest.approx(function.score, abs=0.1)
        assert "in the last year" not in " ".join(after[function.name].reasons)


def test_fixes_in_a_language_that_is_gone_are_still_listed(repo):
    grow(repo).commit("Port", {"src/a.c": None, "src/a.py": "def f():\n    return 1\n"})
    assert run_json("labels", repo.path)["summary"]["fixes"] == 3


def test_only_the_scanned_trees_mailmap_applies(repo, tmp_path):
    grow(repo).edit("src/a.c", "x > 1", "x > 7")
    repo.commit("Tune", days_later=400, GIT_AUTHOR_NAME="Other", GIT_AUTHOR_EMAIL="o@example.org")
    expected = scan(repo.path, rev="HEAD")
    repo.write({".mailmap": "Author <author@example.org> <o@example.org>\n"})
    repo.git("config", "mailmap.file", shutil.copy(repo.path / ".mailmap", tmp_path / "map"))
    assert scan(repo.path, rev="HEAD") == expected
    repo.write({".mailmap": None})
    assert scan(repo.path) == expected
