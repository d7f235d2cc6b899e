"""The sentence that says what a ranking was learned from."""

from defectscan.reports.wording import counted

NO_CODE_CHANGED = "The change has no code to rank."
EACH_ALONE = "Each repository is ranked by its own history and settings."


def code_alone(why_no_history: str, judged: int, *, shallow: bool) -> str:
    using = f"and {counted(judged, 'judged function')}" if judged else "alone"
    why = "this shallow clone has no history" if shallow else why_no_history
    return (
        f"Ranked by code metrics {using}, as {why or 'there is no recent history to learn from'}."
    )


def history(fixes: int, commits: int, years: float) -> str:
    if years > 1.9:
        duration = counted(round(years), "year")
    elif years > 0.16:
        duration = counted(round(years * 12), "month")
    else:
        duration = counted(round(years * 365) or 1, "day")
    return f"{counted(fixes, 'fix', 'fixes')} in {counted(commits, 'commit')} over {duration}"


def learned_from(history: str, judged: int, engine: str | None) -> str:
    """There is no `engine` if the prior was used as it is."""
    if engine is None:
        return f"Too little to learn from ({history}), so ranked by what other projects teach."
    extra = f" and {counted(judged, 'judged function')}" if judged else ""
    return f"Learned from {history}{extra} ({engine})."


def several(repositories: int) -> str:
    return counted(repositories, "repository", "repositories")


def few_fixes(fixes: int, commits: int) -> str:
    some = f"Only {fixes:,}" if fixes else "None"
    recognised = "are recognised as fixes" if fixes > 1 else "is recognised as a fix"
    return (
        f"{some} of its {commits:,} commits {recognised}, which alone makes its scores low."
        " `defectscan labels` shows why."
    )


def of_changes(changes: int, blamed: int, adapted: bool) -> str:
    history = f"{counted(changes, 'earlier change')}, {blamed:,} of them later fixed"
    if adapted:
        return f"Learned from {history}."
    return f"Too little to learn from ({history}), so ranked by what other projects teach."
