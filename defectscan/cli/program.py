"""The process around a command: its standard streams, Ctrl-C, errors and exit status."""

import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from defectscan.cli import INTERRUPTED
from defectscan.errors import DefectscanError

FAILED = 2


def run_program() -> None:
    # The matrices are small: extra threads cost start-up time and would compete with workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A scan makes millions of objects and few cycles, so frequent collection is wasted.
    gc.set_threshold(1_000_000)
    with _dependable_streams():
        try:
            with _quiet_interrupts():
                from defectscan.cli.commands import commands

                status = commands.main(
                    prog_name="defectscan", standalone_mode=False, windows_expand_args=False
                )
        except Exception as error:
            status = FAILED
            _complain(error)
    gc.freeze()  # spares the last collection on the way out
    sys.exit(status)


@contextmanager
def _dependable_streams() -> Iterator[None]:
    """Writing to standard output either succeeds whole or raises OSError."""
    # Python gives None for a closed stream. Writing to this read-only stand-in fails.
    sys.stdout = sys.stdout or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    sys.stderr = sys.stderr or os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    if isinstance(getattr(sys.stdout, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, a write that only partly fits the disk raises nothing.
        sys.stdout = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding=sys.stdout.encoding)
    yield
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and change the status
            with suppress(OSError):
                stream.close()


@contextmanager
def _quiet_interrupts() -> Iterator[None]:
    """Ctrl-C unwinds the block and then ends the process. A second one ends it at once."""

    def end(*_: object) -> None:
        os._exit(INTERRUPTED)

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGINT, end)
        raise KeyboardInterrupt

    def report_unraisable(failure: "sys.UnraisableHookArgs") -> None:
        if failure.exc_type is KeyboardInterrupt:  # it struck a finalizer, which cannot unwind
            end()
        usual_report(failure)

    usual_report, sys.unraisablehook = sys.unraisablehook, report_unraisable
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, unwind)
    try:
        yield
    finally:
        # The handler tells, since libraries turn KeyboardInterrupt into other errors.
        if signal.signal(signal.SIGINT, signal.SIG_IGN) is end:
            os._exit(INTERRUPTED)


def _complain(error: Exception) -> None:
    import click

    from defectscan.cli.output import tell

    if isinstance(error, click.ClickException):
        with suppress(OSError):
            error.show()
    elif os.environ.get("DEFECTSCAN_DEBUG"):
        raise error
    elif isinstance(error, DefectscanError | OSError):
        tell("Error", str(error))
    else:
        advice = "If the cause is not plain, run again with DEFECTSCAN_DEBUG=1 and report it."
        tell("Error", f"unexpected {type(error).__name__}: {error}\n{advice}")
