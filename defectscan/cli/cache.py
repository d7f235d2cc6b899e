"""`defectscan cache`."""

import click

from defectscan.errors import DefectscanError

_MEGABYTE = 2**20


@click.command()
@click.argument("action", type=click.Choice(["show", "clear"]), default="show")
def cache(action: str) -> None:
    """Show where the cache is and what it holds, or clear it."""
    from defectscan import cache as store
    from defectscan.reports.wording import counted

    files = store.stores()
    size = sum(status.st_size for _, status in files) / _MEGABYTE
    held = f"{size:.1f} MB for {counted(len(files), 'repository', 'repositories')}"
    if action == "show":
        click.echo(f"{store.folder()}\n{held}; the limit is {store.MAX_BYTES // _MEGABYTE} MB.")
        return
    for file, _ in files:
        try:
            store.remove(file)
        except OSError as error:
            raise DefectscanError(f"cannot remove {file}: {error.strerror}.") from error
    click.echo(f"Cleared {held}.")
