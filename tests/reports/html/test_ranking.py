from msgspec.structs import replace
from selenium.webdriver import Keys

from defectscan.ranking.budget import Budget, planned
from defectscan.records.labels import PastFix
from defectscan.records.report import Movement
from tests.reports import samples
from tests.reports.html.projects import BLOB, HOME, PHONE, fetcher, ranking


def test_the_table_sorts_both_ways_and_keeps_the_focus(visit):
    page = visit(fetcher())
    page.click("th button", "Lines")
    assert page.names() == ["parse", "main", "handshake", "verify", "connect"]
    page.press(Keys.ENTER)
    assert page.text("th[aria-sort=ascending]") == "Lines"
    assert page.names() == ["handshake", "verify", "connect", "main", "parse"]


def test_details_give_reasons_metrics_and_linked_fixes(visit):
    page = visit(fetcher())
    page.click("tbody .name", "parse")
    for words in "Rank 4 of 5", "fixed 4 times", "reject an empty host", "1,524":
        assert words in page.text("#details")
    assert page.links("#details")[:3] == [
        f"{BLOB}/lib/url.c#L400",
        f"{HOME}/commit/{'a1' * 20}",
        f"{HOME}/issues/812",
    ]


def test_earlier_fixes_can_be_opened(visit):
    fixes = tuple(PastFix(f"{n:040}", "2026-01-01", f"Fix {n}") for n in range(24))
    page = visit(samples.report([samples.function(fixes=fixes, fix_count=24)]))
    assert len(page.texts(".fixes li")) == 3
    page.click("#details summary", "And 21 earlier")
    assert page.texts(".fixes li > :first-child") == [fix.subject for fix in fixes]


def test_a_file_leads_to_its_functions(visit):
    page = visit(fetcher(), level="file")
    assert page.names() == ["tls.c", "socket.c", "url.c", "tool.c"]
    page.click("#details button", "Show its functions")
    assert page.names() == ["handshake", "verify"]


def test_a_plans_steps_and_files_add_up_to_its_banner(visit):
    page = visit(planned(fetcher(order="density"), Budget.parse("500")))
    assert "takes 500 of the 500 lines" in page.text("#plan")
    assert "by expected fixes per line" in page.text("#plan")
    assert page.column("Step") == ["1", "2", "3", "4"]
    assert page.column("Lines") == ["100", "100", "100", "200"]
    assert page.column("Running total") == ["100", "200", "300", "500"]
    assert "Step 1 of 4" in page.text(".standing")
    page.click("#levels button", "Files")
    assert page.column("First step") == ["1", "3", "4"]
    assert page.column("Lines to read") == ["200", "100", "200"]


def test_a_change_names_its_base_links_to_its_lines_and_sorts_by_movement(visit):
    change = samples.change(diff="ba5e" * 10)
    first, second, new = change.functions
    second = replace(second, change=Movement("modified", 4003, 0.01, 20))
    page = visit(replace(change, functions=(first, second, new)))
    assert page.text(".headline").endswith("compared with ba5eba5eba")
    assert page.links("#details")[0] == f"{BLOB}/lib/net/socket.c#L117"
    page.click("th button", "Score change")
    assert page.column("Score change") == ["+9", "+7", "+2"]
    page.click("th button", "Complexity change")
    assert page.column("Complexity change") == ["+14", "+3", "-6"]


def test_a_change_shows_what_moved(visit):
    page = visit(samples.change())
    assert "complexity up from 11 to 14" in page.texts(".caution")[0]


def test_a_scan_shows_what_crossed_the_limit(visit):
    assert visit(samples.held_to(0.5, samples.report())).texts(".over") == ["over limit"]


def test_a_phone_keeps_every_column_and_breaks_names_between_words(visit):
    name = "ConnectionPool::acquire_or_wait_for_idleConnectionSlot"
    page = visit(ranking(("lib/pool.cpp", name, 0.5, 90)), size=PHONE)
    assert page.width() <= PHONE[0]
    assert len(page.texts("th")) == len(page.texts("td")) == 7
    lines_of_each_word = page.each(
        "tbody .name .part",
        """[...element.childNodes].filter(node => node.data).map(word => {
            const range = new Range();
            range.selectNode(word);
            return range.getClientRects().length;
        })""",
    )
    assert lines_of_each_word == [[1] * 2, [1] * 7]
    assert visit(ranking(("a.c", "long" * 40, 0.5, 90)), size=PHONE).width() <= PHONE[0]


def test_the_sheet_keeps_the_focus_until_escape_close_or_back(visit):
    page = visit(fetcher(), size=PHONE)
    for leave in (
        lambda: page.press(Keys.ESCAPE),
        lambda: page.click("#close"),
        lambda: page.go("back"),
    ):
        assert page.texts("#details") == []
        page.click("tbody .name", "verify")
        assert page.text("#details h2") == "verify"
        page.run("document.getElementById('filter').focus()")
        assert page.has_focus("#sheet *")
        leave()
        page.wait_until(lambda: "show" not in page.driver.current_url)
        assert page.has_focus("tbody tr:nth-child(2) .name")


def test_the_sheet_gives_way_to_the_side_panel_in_a_widened_window(visit):
    page = visit(fetcher(), "#show=tool.c:main", size=PHONE)
    assert page.text("#sheet h2") == "main"
    page.resize(1400, 900)
    page.wait_until(lambda: page.texts("aside h2") == ["main"])
    assert page.texts("#sheet") == []


def test_users_text_is_never_markup(visit):
    page = visit(samples.awkward_change())
    page.point_at("#map").perform()
    for part in "h1", "#tip", "#details h2", ".fixes", "tbody", ".notice", "footer":
        assert '<b id="planted">&amp;' in page.texts(part)[-1]
    assert "\u202e" not in page.text("body")
    assert page.texts("#planted") == []


def test_an_empty_ranking_says_so_and_lists_its_skips(visit):
    page = visit(samples.report([]))
    assert page.text(".headline") == "No functions to rank"
    assert "lib/table.h" in page.text("footer")
