"""The `defectscan` command and its subcommands."""

from importlib import import_module

import click

from defectscan.version import VERSION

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
        return super().parse_args(ctx, args if named else ["scan", *args])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="defectscan", message="%(prog)s %(version)s")
def commands() -> None:
    """Rank the C, C++ and Python functions most likely to need a bug fix next.

    `defectscan PATH` is short for `defectscan scan PATH`; see `defectscan scan --help`.

    Exit status: 0 finished, 1 --fail-above or --fail-on-unfixed failed it, 2 failure.
    """
