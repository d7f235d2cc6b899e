"""No entry point imports a file of the scanned project, whatever that file is called."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from defectscan import scan
from tests.repos import c_function

LIBRARIES = {"click", "git", "joblib", "msgspec", "numpy", "rich", "sklearn"}
# What Python itself imports to run `python -m`, before any code of ours.
RUNPY = "import sys, runpy; print(*sys.modules)"
SPAWN = "import multiprocessing; multiprocessing.set_start_method('spawn'); import sys;"
# The caller's own imports come first, and only then is the scanned folder put on the path.
SPAWN += "sys.path.insert(0, '');"
SCRIPT = Path(sysconfig.get_path("scripts"), "defectscan")


@pytest.fixture
def hostile(repo, tmp_path):
    """Enough files to start workers, and one in place of each module that could be imported."""
    preloaded = subprocess.check_output([sys.executable, "-Sc", RUNPY], text=True).split()
    names = (sys.stdlib_module_names | LIBRARIES) - set(preloaded)
    trap = f"open({str(tmp_path / 'ran')!r}, 'a').write(__name__ + ' ')\n"
    sources = {f"src/{n}.c": c_function(f"f{n}") for n in range(100)}
    repo.commit("Start", sources | {f"{name}.py": trap for name in names})
    return repo.path


@pytest.mark.parametrize(
    "arguments",
    [
        ["-m", "defectscan", "--jobs=2"],
        ["-c", "import defectscan; defectscan.scan(jobs=2)"],
        ["-Pc", f"{SPAWN} import defectscan; defectscan.scan(jobs=2)"],
        ["-Pc", f"{SPAWN} import defectscan.cli; defectscan.cli.main()", "--jobs=2"],
    ],
    ids=["module", "library", "library, spawning", "command, spawning"],
)
def test_a_scan_from_inside_the_project_imports_none_of_it(hostile, tmp_path, arguments):
    done = subprocess.run([sys.executable, *arguments], cwd=hostile, capture_output=True)
    assert not (tmp_path / "ran").exists(), (tmp_path / "ran").read_text()
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_project_on_pythonpath_is_not_imported(hostile, tmp_path):
    variables = os.environ | {"PYTHONPATH": str(hostile)}
    code = "from defectscan.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, hostile], env=variables, capture_output=True)
    assert not (tmp_path / "ran").exists(), (tmp_path / "ran").read_text()
    assert done.returncode == 0


def test_a_studys_workers_import_nothing_from_the_current_folder(hostile, tmp_path):
    rows = (f"{n},{n % 7},{'true' if n % 4 == 0 else 'false'}\n" for n in range(80))
    (hostile / "data.csv").write_text("loc,branches,defects\n" + "".join(rows))
    options = "--jobs=2", "--splits=2", "--labelled=30", "--protocol=cst-voting", "--learner=3nn"
    done = subprocess.run([SCRIPT, "study", "data.csv", *options], cwd=hostile, capture_output=True)
    assert not (tmp_path / "ran").exists(), (tmp_path / "ran").read_text()
    assert done.returncode == 0, done.stderr


def test_the_callers_path_and_environment_are_put_back(repo, monkeypatch):
    monkeypatch.syspath_prepend(repo.path)
    monkeypatch.setenv("PYTHONPATH", str(repo.path))
    before = list(sys.path), dict(os.environ)
    scan(repo.path)
    assert (sys.path, dict(os.environ)) == before
