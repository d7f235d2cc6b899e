"""The pages, in a real browser."""

import re
import shutil
from itertools import combinations, pairwise

import pytest
from playwright.sync_api import expect, sync_playwright

from defectscan.reports import View, render
from tests.reports import samples

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
BLOB = f"https://github.com/example/fetcher/blob/{samples.REVISION}"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=OFFLINE)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's page. Any error, or any request but for the page itself, fails the test."""
    page = browser.new_page(viewport={"width": 1400, "height": 900}, offline=True)
    file = tmp_path / "report.html"
    faults = []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type != "error" or faults.append(message.text))
    page.on("request", lambda request: request.url == file.as_uri() or faults.append(request.url))

    def show(result, **view):
        file.write_bytes(render(result, "html", View(**view)))
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def project():
    spots = [
        ("lib/net/tls.c", "handshake", 0.7, 100),
        ("lib/net/tls.c", "verify", 0.2, 100),
        ("lib/net/socket.c", "connect", 0.1, 100),
        ("lib/url.c", "parse", 0.05, 300),
        ("tool.c", "main", 0.01, 200),
    ]
    return samples.report(
        samples.function(rank, path=path, name=name, score=score, metrics=samples.metrics(lines))
        for rank, (path, name, score, lines) in enumerate(spots, 1)
    )


def listed(page):
    return page.locator("tbody .name").all_inner_texts()


def tile(page, name):
    return page.locator(f'.tile[aria-label^="{name},"]')


def boxes(page):
    return page.locator(".tile").evaluate_all("all => all.map(t => t.getBoundingClientRect())")


def background(locator):
    colour = locator.evaluate("element => getComputedStyle(element).backgroundColor")
    return [int(channel) for channel in re.findall(r"\d+", colour)]


def painted(page, name):
    """The canvas's colour in the middle of a tile."""
    return tile(page, name).evaluate(
        """tile => [...document.querySelector("canvas").getContext("2d").getImageData(
            tile.offsetLeft + tile.offsetWidth / 2, tile.offsetTop + tile.offsetHeight / 2, 1, 1
        ).data].slice(0, 3)"""
    )


def luminance(colour):
    return sum(w * (c / 255) ** 2.2 for w, c in zip((0.2126, 0.7152, 0.0722), colour, strict=True))


def test_tiles_share_the_map_by_lines_without_overlapping(visit):
    lines = [400, 250, 120, 120, 60, 30, 20]
    functions = (
        samples.function(rank, path=f"{rank}.c", metrics=samples.metrics(count))
        for rank, count in enumerate(lines, 1)
    )
    page = visit(samples.report(functions))
    whole = page.locator("#map").bounding_box()
    shares = [b["width"] * b["height"] / (whole["width"] * whole["height"]) for b in boxes(page)]
    assert shares == pytest.approx([count / sum(lines) for count in lines], rel=0.01)
    for a, b in combinations(boxes(page), 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 0.1


def test_clicking_drills_down_to_a_function_and_the_trail_leads_back(visit):
    page = visit(project())
    tile(page, "lib").click()
    assert listed(page) == ["handshake", "verify", "connect", "parse"]
    for name in "net", "tls.c", "verify":
        tile(page, name).click()
    expect(page.locator("#count")).to_have_text("2 functions in lib/net/tls.c")
    expect(page.locator("#details h2")).to_have_text("verify")
    page.locator("#trail").get_by_text("fetcher").click()
    assert len(listed(page)) == 5


def test_the_keyboard_alone_reaches_a_functions_links_and_returns(visit):
    page = visit(project())
    page.get_by_role("button", name="Files").focus()
    for key in "Tab", "ArrowRight":
        page.keyboard.press(key)
    expect(tile(page, "tool.c")).to_be_focused()
    for key in "Enter", "Enter", "Tab":
        page.keyboard.press(key)
    expect(page.get_by_role("link", name="tool.c:500")).to_be_focused()
    for key in "Escape", "Escape":
        page.keyboard.press(key)
    expect(tile(page, "tool.c")).to_be_focused()


def test_the_table_sorts_and_filters(visit):
    page = visit(project())
    page.get_by_role("button", name="Lines", exact=True).click()
    assert listed(page) == ["parse", "main", "handshake", "verify", "connect"]
    page.locator("th[aria-sort=descending] button").click()
    assert listed(page) == ["handshake", "verify", "connect", "main", "parse"]
    page.get_by_role("button", name="Name").click()
    page.get_by_role("searchbox").fill("NET/ fixed")
    assert listed(page) == ["connect", "handshake", "verify"]
    expect(page.locator("#count")).to_have_text("3 of 5 functions")


def test_details_give_reasons_metrics_and_linked_fixes(visit):
    page = visit(project())
    page.locator("tbody").get_by_role("button", name="parse").click()
    details = page.locator("#details")
    for words in "Rank 4 of 5", "fixed 4 times", "reject an empty host", "and 2 earlier", "1,524":
        expect(details).to_contain_text(words)
    assert details.locator("a").evaluate_all("all => all.map(a => a.href)")[:3] == [
        f"{BLOB}/lib/url.c#L400",
        f"https://github.com/example/fetcher/commit/{'a1' * 20}",
        "https://github.com/example/fetcher/issues/812",
    ]


def test_a_file_leads_to_its_functions(visit):
    page = visit(project(), level="file")
    assert listed(page) == ["tls.c", "socket.c", "url.c", "tool.c"]
    page.get_by_role("button", name="Show its functions").click()
    assert listed(page) == ["handshake", "verify"]


def test_a_change_shows_what_moved_and_what_crossed_the_limit(visit):
    page = visit(samples.held_to(0.5, samples.change()))
    expect(page.locator("tbody tr").first).to_contain_text("complexity up from 11 to 14")
    expect(page.get_by_text("over limit")).to_have_count(1)


def test_colour_follows_the_score_and_the_theme_and_differs_in_lightness(visit):
    page = visit(project())
    for name in "lib", "net", "tls.c":
        tile(page, name).click()
    lightness = {}
    for theme in "light", "dark":
        scale = [background(step) for step in page.locator("#scale li").all()]
        assert (painted(page, "handshake"), painted(page, "verify")) == (scale[5], scale[2])
        lightness[theme] = [luminance(colour) + 0.05 for colour in scale]
        page.locator("#theme").click()
    assert all(safer > riskier for safer, riskier in pairwise(lightness["light"]))
    assert all(safer < riskier for safer, riskier in pairwise(lightness["dark"]))


def test_the_scale_fits_a_quiet_project_but_not_a_quiet_change(visit):
    quiet = [samples.function(rank, score=0.12 / rank) for rank in range(1, 9)]
    expect(visit(samples.report(quiet)).locator("#scale li").last).to_have_text("≥ 10%")
    part = samples.report(quiet, total_functions=3038)
    expect(visit(part).locator("#scale li").last).to_have_text("≥ 50%")


def test_the_theme_follows_the_system(visit):
    page = visit(project())
    assert luminance(background(page.locator("body"))) > 0.8
    page.emulate_media(color_scheme="dark")
    assert luminance(background(page.locator("body"))) < 0.05


def test_a_phone_needs_no_sideways_scrolling_and_opens_details_on_request(visit):
    page = visit(samples.backtest())
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    visit(samples.report([samples.function(name="long" * 40)]))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#details")).to_be_hidden()
    page.locator("tbody .name").click()
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#details")).to_be_hidden()


def test_fifty_thousand_functions_are_all_searchable_in_a_small_page(visit):
    functions = (samples.function(n, path=f"{n % 40}/{n % 2000}.c") for n in range(1, 50_001))
    page = visit(samples.report(functions))
    assert page.locator("*").count() < 2000
    page.get_by_role("button", name="Show more").click()
    assert len(listed(page)) == 100
    page.get_by_role("searchbox").fill("step_49999")
    assert listed(page) == ["step_49999"]


def test_users_text_is_never_markup(visit):
    page = visit(samples.awkward_change())
    page.locator("#map").hover()
    for part in "h1", "#tip", "#details h2", ".fixes", "tbody", ".notice:not(noscript *)", "footer":
        expect(page.locator(part)).to_contain_text('<b id="planted">&amp;')
    expect(page.locator("#planted")).to_have_count(0)
    visit(samples.backtest(project=samples.AWKWARD, verdict=samples.AWKWARD))
    expect(page.locator(".verdict")).to_contain_text('<b id="planted">&amp;')
    expect(page.locator("#planted")).to_have_count(0)


def test_an_empty_ranking_says_so_and_lists_its_skips(visit):
    page = visit(samples.report([]))
    expect(page.locator("header")).to_contain_text("No functions to rank")
    expect(page.locator("footer")).to_contain_text("lib/table.h")


def test_a_backtest_plots_each_rule_with_its_own_dashes_and_calibration(visit):
    page = visit(samples.backtest())
    found, calibration = page.locator("svg.plot").all()
    dashes = found.locator(".series").evaluate_all(
        "all => all.map(line => getComputedStyle(line).strokeDasharray)"
    )
    assert len(set(dashes)) == 5
    origin, corner = found.locator(".diagonal").evaluate("l => [...l.points].map(p => p.y)")
    tenth = found.locator(".series-0").evaluate("line => line.points[10].y")
    assert (origin - tenth) / (origin - corner) == pytest.approx(0.1**0.55, abs=0.001)
    expect(calibration.locator("circle")).to_have_count(6)


def test_a_backtest_with_too_few_fixes_plots_nothing(visit):
    page = visit(samples.empty_backtest())
    expect(page.locator("main")).to_have_text("Too few fixes to tell.")
