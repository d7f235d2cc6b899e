"""Coverage, folders, owners and several repositories."""

from msgspec.structs import replace

from defectscan.components.totals import RepositoryFacts, with_totals
from defectscan.ranking.budget import Budget, planned
from defectscan.records.components import FailedRepository
from defectscan.records.coverage import Coverage, UntestedLines
from tests.reports import samples
from tests.reports.html.browsers import tile
from tests.reports.html.projects import BLOB, PHONE, fetcher


def covered_and_owned(**fields):
    """Tests run three quarters of tls.c and none of url.c. Nothing is known of the rest."""
    coverage = {"lib/net/tls.c": Coverage(40, 30), "lib/url.c": Coverage(40, 0)}

    def covered(module):
        known = coverage.get(module.path)
        return replace(module, coverage=known, untested_fixes=known and 1 - known.share)

    report = fetcher(**fields)
    files = (replace(covered(f), owners=("@net",) * ("net/" in f.path)) for f in report.files)
    functions = map(covered, report.functions)
    return with_totals(replace(report, functions=tuple(functions), files=tuple(files)))


def test_no_data_is_not_zero_and_sorts_last_either_way(visit):
    page = visit(covered_and_owned())
    assert "are in code that no test runs" in page.text(".summary")
    page.click("th button", "Covered")
    assert page.column("Covered") == ["75%", "75%", "0%", "no data", "no data"]
    page.click("th button", "Covered")
    assert page.column("Covered") == ["0%", "75%", "75%", "no data", "no data"]


def test_a_test_plan_states_its_order_and_has_no_sums_of_other_code(visit):
    page = visit(planned(covered_and_owned(order="untested"), Budget.parse("400")))
    assert "by untested fixes per line" in page.text("#plan")
    assert page.column("Running total")[-1] in page.text("#plan")
    assert page.texts("#levels button") == ["Functions", "Files"]


def test_a_change_lists_its_untested_lines(visit):
    lines = (UntestedLines("lib/url.c", 12, 14, "parse", 0.4),)
    page = visit(samples.change(diff="ba5e" * 10, untested_lines=lines))
    assert page.text(".untested") == "40% parse lib/url.c:12-14"
    assert page.links(".untested") == [f"{BLOB}/lib/url.c#L12"]


def test_a_folder_on_the_map_is_the_sum_of_its_rows_in_the_table(visit):
    page = visit(covered_and_owned(), grouping="folder")
    # -ln(1 - score) is 1.204, 0.223 and 0.105 in lib/net, 0.051 in lib and 0.010 at the root.
    assert (page.names(), page.column("Expected")) == (
        ["lib/net", "lib", "."],
        ["1.5", "0.1", "0.0"],
    )
    assert page.column("Covered") == ["75%", "0%", "no data"]
    page.click("#levels button", "Functions")
    assert page.each(tile("lib"), "element.ariaLabel") == ["lib, 600 lines, 1.6 expected fixes"]


def test_an_owner_leads_to_their_functions_and_back_to_everyones(visit):
    page = visit(covered_and_owned(), "#level=owner&show=@net", size=PHONE)
    assert page.width() <= PHONE[0]
    page.click(".riskiest button", "verify")
    assert page.text("#details h2") == "verify"
    page.click("#close")
    assert page.text("#count") == "3 functions of @net"
    page.click("#wider button", "Show all owners")
    assert len(page.names()) == 5


def test_each_repository_keeps_its_own_links_and_a_failed_one_is_listed(visit):
    def facts(project, note):
        url = f"https://gitlab.com/team/{project}"
        return RepositoryFacts(project, project * 2, url, "", note, False, ())

    namesakes = [
        samples.function(rank, path="a.c", name="f", project=f"p{rank}") for rank in (1, 2)
    ]
    report = samples.report(namesakes, revision=None, web_url=None)
    report = replace(
        report,
        files=tuple(replace(report.files[0], project=project) for project in ("p1", "p2")),
        failures=(FailedRepository("p3", samples.AWKWARD),),
    )
    report = with_totals(report, [facts("p1", None), facts("p2", "Few fixes are recognised.")])
    page = visit(report, "#show=p2/a.c:f")
    assert page.links("#details")[0] == "https://gitlab.com/team/p2/-/blob/p2p2/a.c#L200"
    assert 'p3: =1+1 <b id="planted">' in page.text(".failed")
    assert "p2: Few fixes are recognised." in page.texts(".notice")
    page.click("#levels button", "Repositories")
    assert page.text("#count") == "2 repositories"
    page.click("tbody .name", "p2")
    assert page.links("#details") == ["https://gitlab.com/team/p2/-/commit/p2p2"]
