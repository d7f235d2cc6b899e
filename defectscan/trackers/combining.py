"""Makes one tracker of what was fetched and what was exported."""

from collections.abc import Sequence

from defectscan.errors import TableError
from defectscan.records.labels import Issue, Tracker
from defectscan.references import bare_address
from defectscan.trackers.exports import Export


def combine(fetched: Tracker | None, exports: Sequence[Export], remote_page: str | None) -> Tracker:
    """Where sources differ on an item, files override the server, and later files earlier ones."""
    fetched = fetched or Tracker({})
    exported = [each for export in exports for each in export.issues]
    homes = [*fetched.homes, *filter(None, [remote_page])]
    warnings = [*fetched.warnings, *(each for export in exports for each in export.warnings)]

    projects = {each.home for each in exported if each.home}
    if len(projects) > 1:
        projects = _own_projects(projects, homes)
        own = [each for each in exported if not each.home or each.home in projects]
        if others := len(exported) - len(own):
            warnings.append(f"Exported issues of other projects were left out: {others:,}.")
        exported = own

    issues = dict(fetched.issues)
    for each in exported:
        issues[each.issue.key] = _updated(issues.get(each.issue.key), each.issue)
    return Tracker(issues, tuple(dict.fromkeys([*homes, *sorted(projects)])), tuple(warnings))


def _own_projects(projects: set[str], homes: list[str]) -> set[str]:
    """Projects number their issues separately, so a mixed export has to be sorted out."""
    known = set(map(bare_address, homes))
    if own := {project for project in projects if bare_address(project) in known}:
        return own
    first, second, *_ = sorted(projects)
    raise TableError(
        f"The exported issues are from several projects, such as {first!r} and {second!r}, and none"
        " is this repository's remote. Export one project's issues."
    )


def _updated(old: Issue | None, new: Issue) -> Issue:
    if old is None:
        return new
    typed = new if new.types or new.kind else old
    closes = tuple(dict.fromkeys(old.closes + new.closes))
    return Issue(new.key, typed.types, new.resolution or old.resolution, closes, typed.kind)
