"""Lists a command's options by their job."""

import click

# An option that is not named here is the command's own, and comes first.
_JOBS = {
    "What to list": ("top", "level", "order", "budget", "coverage", "list-excluded"),
    "A change": ("diff", "staged"),
    "Gates": ("fail-above", "fail-on-unfixed"),
    "Output": ("format", "output"),
    "Which code": ("rev", "include", "exclude", "extractor"),
    "What to learn from": ("tracker", "issues", "labels", "history-years", "prior", "model"),
    "Running": ("jobs", "scheduler", "no-cache", "help"),
}
_JOB_OF_OPTION = {option: job for job, options in _JOBS.items() for option in options}


class Command(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows: dict[str, list[tuple[str, str]]] = {job: [] for job in ("Options", *_JOBS)}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (row := option.get_help_record(ctx)):
                job = _JOB_OF_OPTION.get(max(option.opts, key=len).lstrip("-"), "Options")
                rows[job].append(row)
        for job in filter(rows.get, rows):
            with formatter.section(job):
                formatter.write_dl(rows[job])
