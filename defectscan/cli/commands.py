"""The `defectscan` command and its subcommands."""

from importlib import import_module
from typing import TYPE_CHECKING

import click

from defectscan.version import VERSION

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

_MODULE_OF_COMMAND = {
    "scan": "scan",
    "commits": "commits",
    "unfixed": "unfixed",
    "explain": "inspect",
    "evaluate": "inspect",
    "metrics": "inspect",
    "labels": "inspect",
    "train": "train",
    "study": "study",
    "cache": "cache",
}


class _Commands(click.Group):
    """Loads a subcommand only when it is needed, and assumes `scan` when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF_COMMAND)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULE_OF_COMMAND.get(cmd_name)
        return getattr(import_module(f"{__package__}.{module}"), cmd_name) if module else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*_MODULE_OF_COMMAND, *ctx.help_option_names, "--version")
        is_completing_first = ctx.resilient_parsing and not args
        return super().parse_args(ctx, args if named or is_completing_first else ["scan", *args])

    def shell_complete(self, ctx: click.Context, incomplete: str) -> "list[CompletionItem]":
        """The first word may be a command, or else one of `scan`'s options or paths."""
        from click.shell_completion import CompletionItem

        from defectscan.cli.scan import scan

        found = super().shell_complete(ctx, incomplete)
        if incomplete.startswith("-"):
            return [*found, *scan.shell_complete(click.Context(scan), incomplete)]
        return found or [CompletionItem(incomplete, type="file")]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="defectscan", message="%(prog)s %(version)s")
def commands() -> None:
    """Forecast bug fixes in C, C++ and Python, judge changes, and find code that a fix missed.

    `defectscan PATH` is short for `defectscan scan PATH`; see `defectscan scan --help`.

    Exit status: 0 finished, 1 --fail-above or --fail-on-unfixed failed it, 2 failure.
    """
