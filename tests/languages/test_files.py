import pytest

from defectscan import scan
from defectscan.languages import language_of
from tests.repos import c_function, run_json

SCRIPT = "#!/usr/bin/env python3\ndef main():\n    return %d\n"


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("c", "a.c v1.2/a.c.inc"),
        ("cpp", "a.C a.CPP a.cu a.cuh a.ino a.cppm a.ixx a.h.inc"),
        ("python", "a.py a.PY a.b.wsgi"),
        (None, "c inc a.inc a.pyi a.c/b a.c.orig"),
    ],
)
def test_a_suffix_tells_the_language(name, paths):
    assert {getattr(language_of(path), "name", None) for path in paths.split()} == {name}


@pytest.mark.parametrize(
    ("start", "is_read"),
    [
        ("#! /usr/bin/python2.7 -u\r\n", True),
        ("\ufeff#!/usr/bin/env pypy3\n", True),
        ("#!/usr/bin/env -S uv run --script\n", True),
        ("#!/bin/sh\n# python\n", False),
        ("", False),
    ],
)
def test_a_shebang_tells_a_script(tmp_path, start, is_read):
    (tmp_path / "tool").write_bytes(f"{start}def main():\n    pass\n".encode())
    assert len(run_json("metrics", tmp_path)["functions"]) == is_read


def test_a_script_has_a_history_and_is_reviewed(repo):
    repo.commit("Start", {"tool": SCRIPT % 0, "gone": SCRIPT % 7, "a.c": c_function("f")})
    repo.commit("Fix a crash", {"tool": SCRIPT % 1, "build": "#!/bin/sh\n"}, days_later=400)
    repo.commit("Move", {"tool": None, "bin/tool": SCRIPT % 1, "gone": None}, days_later=400)
    for path, options in ((".", {}), (".", {"rev": "HEAD"}), ("bin/tool", {})):
        found = {f.path: f.fix_count for f in scan(repo.path / path, **options).functions}
        assert found.items() - {("a.c", 0)} == {("bin/tool", 1)}
    repo.write({"bin/tool": SCRIPT % 2})
    repo.git("add", "-A")
    [function] = run_json(repo.path, "--staged")["functions"]
    assert (function["path"], function["fix_count"]) == ("bin/tool", 1)
