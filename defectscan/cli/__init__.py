"""The command line."""

from defectscan.imports import trusted_imports

INTERRUPTED = 130


def main() -> None:
    try:
        trusted_imports.__enter__()  # never left, since libraries run code as Python exits
        from defectscan.cli.program import run_program

        run_program()
    except KeyboardInterrupt:  # before the program has taken charge of Ctrl-C
        raise SystemExit(INTERRUPTED) from None
