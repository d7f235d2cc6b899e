import os
import random
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from defectscan import cache, scan
from defectscan.cache import Cache
from defectscan.history.reading import LogSource
from tests.repos import c_function, command, run


def assert_warm_equals_cold(repo, **settings):
    assert scan(repo.path, **settings) == scan(repo.path, cache=False, **settings)


def test_a_warm_scan_equals_a_cold_one_whatever_happened_between(mature):
    scan(mature.path)
    mature.edit("src/part0/unit1.c", "value > 0", "value > -1")
    assert_warm_equals_cold(mature)
    mature.commit("Fix a crash", days_later=45)
    assert_warm_equals_cold(mature)
    mature.git("checkout", "-q", "-b", "topic", "HEAD~30")
    mature.commit("Fix a leak", {"src/new.c": c_function("fresh")})
    assert_warm_equals_cold(mature)
    mature.git("rebase", "-q", "main")
    assert_warm_equals_cold(mature)
    assert_warm_equals_cold(mature, exclude=["src/part1/"], history_years=2)
    assert_warm_equals_cold(mature, history_years=5)


def test_a_warm_scan_reads_only_the_new_commit(mature, monkeypatch):
    scan(mature.path)
    commit = mature.commit("Add", {"src/new.c": c_function("fresh")})
    read, entries = [], LogSource.entries
    monkeypatch.setattr(LogSource, "entries", lambda *a: read.extend(a[1]) or entries(*a))
    scan(mature.path)
    assert [node.id for node in read] == [commit]


def test_another_version_of_the_program_reads_nothing(tmp_path, monkeypatch):
    store = Cache.of(tmp_path)
    store.put("kind", "key", 1)
    assert store.get("kind", "key", int) == 1
    monkeypatch.setattr(cache, "program_version", lambda: "next")
    assert store.get("kind", "key", int) is None


@pytest.mark.parametrize("damage", ["flip", "truncate", "garbage"])
def test_a_damaged_file_costs_only_time(mature, cache_folder, damage):
    expected = scan(mature.path)
    [file] = cache_folder.iterdir()
    content, rng = bytearray(file.read_bytes()), random.Random(0)
    for _ in range(300):
        content[rng.randrange(4096, len(content))] ^= 1 << rng.randrange(8)
    file.write_bytes(
        {"flip": content, "truncate": content[:50_000], "garbage": b"no" * 999}[damage]
    )
    assert scan(mature.path) == expected
    assert scan(mature.path) == expected


def test_any_damage_to_the_store_is_only_a_miss(tmp_path):
    store, rng = Cache.of(tmp_path), random.Random(1)
    values = {f"key{number}": f"value {number}" * 9 for number in range(60)}
    store.put_many("kind", values)
    whole = store.file.read_bytes()
    for _ in range(300):
        content = bytearray(whole)
        for _ in range(5):
            content[rng.randrange(len(content))] = rng.randrange(256)
        store.file.write_bytes(content)
        assert store.get_many("kind", values, str).items() <= values.items()
        store.put("kind", "new", "value")


def test_an_unwritable_or_full_disk_costs_only_time(mature, tmp_path):
    resource = pytest.importorskip("resource")
    expected = run(mature.path, "--no-cache").stdout
    (tmp_path / "file").touch()
    assert run(mature.path, DEFECTSCAN_CACHE_DIR=str(tmp_path / "file/cache")).stdout == expected
    full = subprocess.run(
        command(mature.path),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000)),
    )
    assert (full.returncode, full.stdout) == (0, expected)
    assert run(mature.path).stdout == expected


def test_two_runs_at_once_and_killed_runs_leave_it_right(mature):
    expected = run(mature.path, "--no-cache").stdout
    for delay in (0.3, 0.5, 0.7):
        with subprocess.Popen(command(mature.path), start_new_session=True) as victim:
            time.sleep(delay)
            with suppress(ProcessLookupError):
                os.killpg(victim.pid, signal.SIGKILL)
    both = [subprocess.Popen(command(mature.path), stdout=subprocess.PIPE, text=True) for _ in "ab"]
    assert [process.communicate()[0] for process in both] == [expected, expected]


def test_its_size_is_bounded_and_other_repositories_go_first(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 400_000)
    old, current = Cache.of(tmp_path / "old"), Cache.of(tmp_path / "current")
    old.put("kind", "key", bytes(100_000))
    for number in range(30):
        current.put("kind", str(number), bytes(50_000))
        assert sum(status.st_size for _, status in cache.stores()) <= 400_000
    assert old.get("kind", "key", bytes) is None
    assert current.get("kind", "29", bytes) == bytes(50_000)


def test_it_can_be_shown_cleared_and_switched_off(repo, cache_folder):
    repo.commit("Start", {"a.c": c_function("f")})
    (cache_folder / "not ours").touch()
    run(repo.path, "--no-cache")
    assert "for 0 repositories" in run("cache").stdout
    run(repo.path)
    assert f"{cache_folder}\n" in run("cache", "show").stdout
    assert "for 1 repository" in run("cache", "clear").stdout
    assert [file.name for file in cache_folder.iterdir()] == ["not ours"]


def test_a_scan_with_nothing_changed_only_shows_the_last_one(mature):
    first = run(mature.path)
    again = run(mature.path, PYTHONPROFILEIMPORTTIME="1")
    assert (again.stdout, "numpy" in again.stderr) == (first.stdout, False)
    mature.git("remote", "set-url", "origin", "https://example.org/team/project")
    assert_warm_equals_cold(mature)
    mature.write({"CODEOWNERS": "* @team\n", "tests/t.c": ""})
    assert_warm_equals_cold(mature)
