"""Reports that the real tools write, in a checkout other than the one that is scanned."""

import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from defectscan import DefectscanError, scan
from defectscan.records.coverage import Coverage
from tests.repos import Repo, by_name

C_FILES = {
    "src/shapes.c": """\
#include <stdlib.h>

int used(int x)
{
    return abs(x);
}

/* Only one branch runs. */
int partly(int x)
{
    if (x > 100)
        return 1;

    return 2;
}

int unused(int x)
{
    return x * 2;
}
""",
    "src/main.c": "int used(int), partly(int);\n\nint main(void)\n{\n"
    "    return used(0) + partly(0) - 2;\n}\n",
    "src/unbuilt.c": "int unbuilt(void)\n{\n    return 0;\n}\n",
}
PYTHON_FILES = {
    "src/shapes/__init__.py": "",
    "src/shapes/area.py": '''\
import functools


def used(x):
    """Runs."""
    return abs(x)


def partly(
    x,
):
    if x > 100:
        return 1
    return 2


@functools.cache
def unused(x):
    return x * 2
''',
    "src/main.py": "from shapes import area\n\narea.used(0)\narea.partly(0)\n",
    "tools/unbuilt.py": "def unbuilt():\n    return 0\n",
}
GCC = ["gcc --coverage ../src/main.c ../src/shapes.c -o program", "./program"]
COVERAGE_PY = ["python -m coverage run --source ../src/shapes ../src/main.py"]
RECIPES = {
    "coverage.py-xml": [*COVERAGE_PY, "python -m coverage xml -o report"],
    "coverage.py-lcov": [*COVERAGE_PY, "python -m coverage lcov -o report"],
    "gcovr-xml": [*GCC, "python -m gcovr --root .. --cobertura report"],
    "gcovr-lcov": [*GCC, "python -m gcovr --root .. --lcov report"],
    "lcov": [*GCC, "lcov --capture --directory . --output-file report"],
    "llvm-cov": [
        "clang -fprofile-instr-generate -fcoverage-mapping ../src/main.c ../src/shapes.c",
        "./a.out",
        "llvm-profdata merge default.profraw -o profile",
        "llvm-cov export -format=lcov a.out -instr-profile profile > report",
    ],
}


def run_tool(line, folder):
    command, _, output = line.partition(" > ")
    program, *arguments = command.split()
    if program == "python":
        program = sys.executable
        if not find_spec(arguments[1]):
            pytest.skip(f"{arguments[1]} is not installed")
    elif "/" not in program and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if output:
        (folder / output).write_text(done.stdout)


@pytest.mark.parametrize("tool", RECIPES)
def test_a_real_report_gives_each_functions_coverage_until_the_code_moves(tool, repo, tmp_path):
    files = PYTHON_FILES if tool.startswith("coverage.py") else C_FILES
    repo.commit("Start", files)
    build = Repo.clone(repo.path, tmp_path / "ci").path / "build"
    build.mkdir()
    for line in RECIPES[tool]:
        run_tool(line, build)

    report = scan(repo.path, coverage=build / "report")
    found = {name: function.coverage for name, function in by_name(report).items()}
    assert found["used"].share == 1
    assert found["unused"].share == 0
    assert found["partly"].lines - found["partly"].covered == 1
    assert found["unbuilt"] is None
    assert report.warnings == ()
    if files is PYTHON_FILES:
        assert found["partly"] == Coverage(lines=3, covered=2)

    repo.write({path: f"\n\n{text}" for path, text in files.items()})
    with pytest.raises(DefectscanError, match="from another revision"):
        scan(repo.path, coverage=build / "report")
