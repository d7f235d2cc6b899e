from msgspec.structs import asdict

from defectscan.records.commits import CommitsReport, RankedCommit
from defectscan.records.risk import RiskyPlace
from tests.reports import samples
from tests.reports.html.projects import BLOB, HOME, PHONE

PLACES = (RiskyPlace("lib/url.c", 117, "parse_url", 0.7), RiskyPlace("deleted.c", 0, None, 0.3))


def test_a_change_leads_with_its_risk_and_links_to_where_it_lies(visit):
    change = samples.change(diff="ba5e" * 10, change=samples.risk(places=PLACES))
    page = visit(samples.held_to(0.3, change))
    assert page.text("main > :first-child h2").startswith("Risk 42%, higher than 93%")
    assert "adds 3 branches to parse_url" in page.text("#risk")
    assert page.links("#risk") == [f"{BLOB}/lib/url.c#L117"]
    assert page.text(".failed") == "The change's risk of 42% is above the limit of 30%."


def test_commits_link_to_their_own_lines_and_to_their_fixes(visit):
    commit = RankedCommit(
        **asdict(samples.risk(places=PLACES)),
        commit="c0" * 20,
        rank=1,
        date="2026-01-02",
        subject=samples.AWKWARD,
        fixed_by=samples.FIXES[:1],
    )
    report = CommitsReport(
        project="fetcher",
        revision=samples.REVISION,
        web_url=HOME,
        range="v1..HEAD",
        model=samples.MODEL,
        total_commits=1,
        unranked_commits=0,
        commits=(commit,),
    )
    page = visit(report, size=PHONE)
    assert page.width() <= PHONE[0]
    assert page.text(".risk") == "42%"
    assert '<b id="planted">' in page.text("h2")
    assert page.links(".story") == [
        f"{HOME}/commit/{'c0' * 20}",
        f"{HOME}/blob/{'c0' * 20}/lib/url.c#L117",
        f"{HOME}/commit/{'a1' * 20}",
    ]
