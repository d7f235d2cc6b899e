"""The command's standard streams, and Ctrl-C at awkward moments."""

import os
import resource
import subprocess
import sys

import pytest

from tests.repos import c_function, command


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.c").write_text(c_function("f"))
    return tmp_path / "a.c"


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("option", ["--format=json", "--help"])
def test_output_cut_short_by_a_full_disk_is_a_failure(source, tmp_path, unbuffered, option):
    with (tmp_path / "out").open("wb") as output:
        done = subprocess.run(
            command("metrics", source, option),
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    [message] = done.stderr.splitlines()
    assert (done.returncode, b"File too large" in message) == (2, True)


def with_closed(descriptor, *arguments):
    options = {"capture_output": True, "text": True, "preexec_fn": lambda: os.close(descriptor)}
    return subprocess.run(command("metrics", *arguments), **options)


def test_closed_output_fails_only_if_the_report_was_to_go_there(source, tmp_path):
    done = with_closed(1, source)
    assert (done.returncode, "cannot write to standard output" in done.stderr) == (2, True)
    assert with_closed(1, source, "--output", tmp_path / "out.json").returncode == 0
    assert (tmp_path / "out.json").exists()


def test_closed_standard_error_changes_neither_report_nor_status(source):
    done = with_closed(2, source)
    assert (done.returncode, "a.c" in done.stdout) == (0, True)
    for wrong in ("nowhere", "--nothing"):
        done = with_closed(2, wrong)
        assert (done.returncode, done.stdout) == (2, "")


def with_command(body, setup=""):
    """Run the program with `body` in place of a command."""
    code = f"""
import signal, click
from defectscan.cli import commands, main
signal.signal(signal.SIGINT, signal.default_int_handler)
interrupt = lambda *_: signal.raise_signal(signal.SIGINT)
{setup}
@click.command()
@click.argument("word")
def stand_in(word):
    {body}
commands.commands = stand_in
main()
"""
    return subprocess.run([sys.executable, "-c", code, "*"], capture_output=True, text=True)


@pytest.mark.parametrize(
    "body",
    [
        "type('Finalized', (), {'__del__': interrupt})()",
        "try: interrupt()\n    finally: raise ImportError('as numpy does')",
        "try: interrupt()\n    finally: interrupt()",
    ],
    ids=["in a finalizer", "turned into another error", "twice"],
)
def test_an_interrupt_is_status_130_and_silent(body):
    done = with_command(body)
    assert (done.returncode, done.stderr.strip()) == (130, "")


def test_patterns_are_not_expanded_on_windows():
    windows = "import os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    assert with_command("print(word)", windows).stdout == "*\n"
