"""Addresses of files, commits and issues on a project's hosting site."""

import re
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from defectscan.records.commits import CommitsReport
from defectscan.records.components import ScannedRepository
from defectscan.records.report import Report
from defectscan.records.unfixed import UnfixedReport


class _Layout(NamedTuple):
    file: str
    commit: str
    issue: str
    line: str


_GITHUB = _Layout("blob", "commit", "issues", "#L")
_GITEA = _Layout("src/commit", "commit", "issues", "#L")
# By a word in the host's name. Other hosts are taken to be laid out like GitHub.
_LAYOUTS = {
    "gitlab": _Layout("-/blob", "-/commit", "-/issues", "#L"),
    "bitbucket": _Layout("src", "commits", "issues", "#lines-"),
    "codeberg": _GITEA,
    "forgejo": _GITEA,
    "gitea": _GITEA,
}


class Links:
    """Each method gives None where there is no such page."""

    def __init__(
        self, report: Report | UnfixedReport | CommitsReport, project: str | None = None
    ) -> None:
        """A report on several repositories needs the `project` that is meant."""
        repositories = report.repositories if isinstance(report, Report) else ()
        site = next((each for each in repositories if each.project == project), report)
        address = urlsplit(site.web_url or "")
        host = address.netloc.rpartition("@")[2]
        self.home = None
        if address.scheme in ("http", "https") and host:
            self.home = quote(f"{address.scheme}://{host}{address.path}", safe=":/%").rstrip("/")
        self._layout = next((_LAYOUTS[word] for word in _LAYOUTS if word in host.lower()), _GITHUB)
        self._revision = site.revision
        self._hosts_issues = isinstance(site, Report | ScannedRepository) and site.hosts_issues
        self.uncommitted = frozenset(() if isinstance(site, CommitsReport) else site.uncommitted)
        self.line_anchor = self._layout.line

    def file(self, path: str, line: int | None = None) -> str | None:
        """In the scanned code. No commit has an edited file's lines where the scan saw them."""
        if self._revision is None or path in self.uncommitted:
            return None
        return self.file_in(self._revision, path, line)

    def file_in(self, commit: str, path: str, line: int | None = None) -> str | None:
        page = self._page(self._layout.file, f"{commit}/{path}")
        return f"{page}{self.line_anchor}{line}" if page and line else page

    def commit(self, commit: str) -> str | None:
        return self._page(self._layout.commit, commit)

    def issue(self, citation: str) -> str | None:
        """`PROJ-12` always belongs to another tracker."""
        number = re.fullmatch(r"#([0-9]+)", citation)
        return self._page(self._layout.issue, number[1]) if number and self._hosts_issues else None

    def _page(self, section: str, name: str) -> str | None:
        # A path spells each byte that is not UTF-8 as an escape.
        spelled = re.sub(r"%5Cx([89a-f][0-9a-f])", r"%\1", quote(name))
        return self.home and f"{self.home}/{section}/{spelled}"
