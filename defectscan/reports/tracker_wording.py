"""What the tracker did for the labels, in words."""

from defectscan.records.labels import TrackerUse
from defectscan.reports.wording import counted


def commits_decided(use: TrackerUse) -> str:
    return f"The tracker decided {use.decided:,} of {counted(use.commits, 'commit')}."


def tracker_note(use: TrackerUse) -> str:
    """The count, and what would raise it."""
    if use.unknown_types:
        names = ", ".join(f'"{name}"' for name in use.unknown_types)
        return (
            f"{commits_decided(use)} The items of {counted(use.of_unknown_type, 'commit')} have"
            f" unknown types, most often {names}. List them in bug-labels or non-bug-labels."
        )
    if not use.decided:
        return (
            f"{commits_decided(use)} Check that these are this project's issues, closed ones"
            " included, and that commits cite them."
        )
    return commits_decided(use)
