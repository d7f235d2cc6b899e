from pathlib import Path

import pytest

from defectscan.coverage.paths import match_paths

FILES = [
    "setup.py",
    "time.h",
    "lib/util.c",
    "src/main.c",
    "src/net.c",
    "src/util.c",
    "src/pkg/__init__.py",
    "src/pkg/app.py",
    "src/pkg/views.py",
    "tests/__init__.py",
]


def matches(*reported, files=FILES):
    spellings = [path if isinstance(path, tuple) else (path,) for path in reported]
    found = match_paths(spellings, files, Path("/home/me/project"))
    return [found.matched.get(path) or found.ambiguous.get(path) for path in spellings]


@pytest.mark.parametrize(
    ("reported", "expected"),
    [
        ("src/util.c", "src/util.c"),
        ("./src/util.c", "src/util.c"),
        ("../src/util.c", "src/util.c"),
        ("main.c", "src/main.c"),
        ("/home/me/project/time.h", "time.h"),
        ("/builds/group/project/time.h", "time.h"),
        ("/builds/project/build/../lib/util.c", "lib/util.c"),
        ("build/lib/pkg/app.py", "src/pkg/app.py"),
        ("/venv/site-packages/pkg/__init__.py", "src/pkg/__init__.py"),
        (r"D:\a\project\src\util.c", "src/util.c"),
        (r"c:\PROJECT\SRC\Util.C", "src/util.c"),
        (r"\\server\share\lib\util.c", "lib/util.c"),
        (("/ci/lib/main.c", "/ci/src/main.c"), "src/main.c"),
        (("/ci/tests/app.py", "/ci/src/pkg/app.py"), "src/pkg/app.py"),
    ],
)
def test_a_path_from_elsewhere_finds_its_file(reported, expected):
    assert matches(reported) == [expected]


@pytest.mark.parametrize(
    "reported", ["util.c", "/ci/build/util.c", ("/ci/src/util.c", "/ci/lib/util.c")]
)
def test_a_path_that_fits_two_files_is_not_guessed_even_from_its_neighbours(reported):
    assert matches(reported, "main.c", "net.c")[0] == ["lib/util.c", "src/util.c"]


def test_the_deeper_of_two_roots_is_not_preferred():
    both = ("/ci/tests/__init__.py", "/ci/src/pkg/__init__.py")
    assert matches(both) == [["src/pkg/__init__.py", "tests/__init__.py"]]


def test_a_report_written_in_a_subfolder_does_not_lend_its_lines_to_a_namesake_at_the_root():
    files = ["util.c", "src/util.c", "src/main.c", "src/net.c"]
    assert matches("util.c", "main.c", "net.c", files=files)[0] == ["src/util.c", "util.c"]


def test_a_system_header_does_not_pass_for_the_projects_own():
    found = matches("/usr/include/time.h", "/ci/src/main.c", "/ci/src/net.c")
    assert found == [None, "src/main.c", "src/net.c"]


def test_a_dependency_with_some_of_the_same_names_matches_nothing():
    names = ["app", "views", "cookies", "routing", "server"]
    assert matches(*(f"/venv/other/{name}.py" for name in names)) == [None] * 5


def test_a_folder_that_was_copied_under_another_name_is_recognised_by_its_files():
    assert matches("/app/app.py", "/app/views.py") == ["src/pkg/app.py", "src/pkg/views.py"]
    assert matches("/app/app.py") == [None]


def test_one_report_may_merge_several_machines():
    found = matches("/ci/src/main.c", "/ci/src/net.c", r"D:\a\src\main.c")
    assert found == ["src/main.c", "src/net.c", "src/main.c"]


def test_letter_case_tells_two_files_apart():
    files = ["net/MARK.c", "net/mark.c"]
    assert matches("/ci/net/mark.c", "/ci/net/MARK.c", files=files) == files[::-1]
