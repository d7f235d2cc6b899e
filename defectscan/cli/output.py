"""Writing reports, messages and progress."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from defectscan.errors import DefectscanError
from defectscan.reports.wording import printable

_QUIET_SECONDS = 0.3  # a run shorter than this shows no progress, and does not load rich for it


def write(text: str | bytes, destination: Path | None) -> None:
    """To a file, which is replaced whole or not at all, or else to standard output."""
    content = text.encode() if isinstance(text, str) else text
    try:
        if destination is None:
            with suppress(BrokenPipeError):  # a reader such as `head` has had enough
                sys.stdout.buffer.write(content)
                sys.stdout.buffer.flush()
        elif destination.exists() and not destination.is_file():  # such as a device or a pipe
            destination.write_bytes(content)
        else:
            _replace(destination.resolve(), content)
    except OSError as error:
        place = destination or "standard output"
        raise DefectscanError(f"cannot write to {place}: {error.strerror}.") from error


def _replace(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".defectscan-{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(content)
        with suppress(FileNotFoundError):
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def tell(kind: str, message: str) -> None:
    """A warning or an error, on standard error. Messages quote users' text, so it is escaped."""
    lines = "\n  ".join(printable(line.replace("\t", "  ")) for line in message.split("\n") if line)
    with suppress(OSError):
        print(f"{kind}: {lines}", file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """A function that shows one line of status on a terminal, and does nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda status: None
        return
    started, live = time.monotonic(), None
    with ExitStack() as stack:

        def show(status: str) -> None:
            nonlocal live
            if time.monotonic() - started < _QUIET_SECONDS:
                return
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner
            from rich.text import Text

            # No refreshing thread, since workers are forked while this is showing.
            live = live or stack.enter_context(
                Live(console=Console(stderr=True), auto_refresh=False, transient=True)
            )
            spinner = Spinner("dots", Text(printable(status)))
            spinner.start_time = started
            live.update(spinner, refresh=True)

        yield show
