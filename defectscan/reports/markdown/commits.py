"""A range's changes by risk, in Markdown."""

from defectscan.records.commits import CommitsReport, RankedCommit
from defectscan.reports import View, risk_wording
from defectscan.reports.links import Links
from defectscan.reports.markdown.markup import cited, code, document, escaped, link, table
from defectscan.reports.wording import SHORT_COMMIT, chance

_USUAL = 20


def render(report: CommitsReport, view: View) -> bytes:
    commits, links = report.commits[: view.top or _USUAL], Links(report)
    blocks = [
        f"## defectscan: {escaped(risk_wording.commits_headline(report, len(commits)))}",
        table([_row(commit, links) for commit in commits], figures=("Risk",)) if commits else None,
        f"{risk_wording.RISK_MEANING} {escaped(report.model.basis)}" if commits else None,
        risk_wording.unranked_note(report),
    ]
    return document(blocks, report.warnings, ())


def _row(commit: RankedCommit, links: Links) -> dict[str, str]:
    name = link(code(commit.commit[:SHORT_COMMIT]), links.commit(commit.commit))
    place = commit.places[0]
    address = links.file_in(commit.commit, place.path, place.line) if place.line else None
    return {
        "Risk": escaped(chance(commit.risk)),
        "Change": f"{name} {commit.date}<br>{escaped(commit.subject)}",
        "Size": escaped(risk_wording.summary(commit)),
        "Why": "<br>".join(
            [*map(escaped, commit.reasons), link(code(risk_wording.location(place)), address)]
        ),
        "Fixed by": "<br>".join(cited(fix, links) for fix in commit.fixed_by),
    }
