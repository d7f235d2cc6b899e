from itertools import combinations, pairwise

import pytest
from selenium.webdriver import Keys

from tests.reports import samples
from tests.reports.html.browsers import tile
from tests.reports.html.projects import fetcher, ranking


def painted(page, name):
    """The canvas's colour in the middle of a tile."""
    [colour] = page.each(
        tile(name),
        """[...document.querySelector("canvas").getContext("2d").getImageData(
            element.offsetLeft + element.offsetWidth / 2,
            element.offsetTop + element.offsetHeight / 2, 1, 1
        ).data].slice(0, 3)""",
    )
    return colour


def luminance(colour):
    return sum(w * (c / 255) ** 2.2 for w, c in zip((0.2126, 0.7152, 0.0722), colour, strict=True))


def test_tiles_share_the_map_by_lines_without_overlapping(visit):
    lines = [400, 250, 120, 120, 60, 30, 20]
    page = visit(ranking(*((f"{n}.c", "f", 0.1, count) for n, count in enumerate(lines))))
    whole, *boxes = page.each("#map, .tile", "element.getBoundingClientRect().toJSON()")
    shares = [b["width"] * b["height"] / (whole["width"] * whole["height"]) for b in boxes]
    assert shares == pytest.approx([count / sum(lines) for count in lines], rel=0.01)
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 0.1


def test_clicking_drills_down_to_a_function_and_the_trail_leads_back(visit):
    page = visit(fetcher())
    page.click(tile("lib"))
    assert page.names() == ["handshake", "verify", "connect", "parse"]
    for name in "net", "tls.c", "verify":
        page.click(tile(name))
    assert page.text("#count") == "2 functions in lib/net/tls.c"
    assert page.text("#details h2") == "verify"
    page.click("#trail button", "fetcher")
    assert len(page.names()) == 5


def test_the_keyboard_names_each_tile_reaches_a_functions_links_and_returns(visit):
    page = visit(fetcher())
    page.one("#menu summary").send_keys(Keys.TAB)
    assert page.text("#tip").startswith("lib/ 600 lines")
    page.press(Keys.ARROW_RIGHT)
    assert page.has_focus(tile("tool.c"))
    assert page.text("#tip .name") == "main"
    page.press(Keys.ENTER, Keys.ENTER, Keys.TAB)
    assert page.has_focus("a[href$='tool.c#L500']")
    page.press(Keys.ESCAPE, Keys.ESCAPE)
    assert page.has_focus(tile("tool.c"))
    assert len(page.names()) == 5


def test_a_folder_too_small_for_a_tile_can_be_entered(visit):
    page = visit(ranking(("big/a.c", "huge", 0.1, 3000), ("tiny/b.c", "speck", 0.4, 10)))
    assert not page.texts(tile("tiny"))
    page.click("#menu summary")
    page.click("#menu button", "tiny/")
    assert page.names() == ["speck"]
    page.go("back")
    page.point_at("#map", page.one("#map").size["width"] // 2 - 2).click().perform()
    assert page.names() == ["speck"]


def test_colour_follows_the_score_and_the_theme_and_differs_in_lightness(visit):
    page = visit(fetcher(), "#in=lib/net/tls.c")
    lightness = {}
    for theme in "light", "dark":
        scale = page.backgrounds("#scale li")
        assert (painted(page, "handshake"), painted(page, "verify")) == (scale[5], scale[2])
        lightness[theme] = [luminance(colour) for colour in scale]
        page.click("#theme")
    assert all(safer > riskier for safer, riskier in pairwise(lightness["light"]))
    assert all(safer < riskier for safer, riskier in pairwise(lightness["dark"]))


def test_the_scale_fits_a_quiet_project_but_not_a_quiet_change(visit):
    quiet = [samples.function(rank, score=0.12 / rank) for rank in range(1, 9)]
    assert visit(samples.report(quiet)).texts("#scale li")[-1] == "≥ 10%"
    assert visit(samples.report(quiet, total_functions=3038)).texts("#scale li")[-1] == "≥ 50%"


def test_the_theme_follows_the_system(visit):
    page = visit(fetcher())
    if page.driver.name == "firefox":
        pytest.skip("Firefox takes the system's theme only from the settings that it starts with")
    for scheme, is_light in ("dark", False), ("light", True):
        feature = {"name": "prefers-color-scheme", "value": scheme}
        page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})
        assert (luminance(page.backgrounds("body")[0]) > 0.5) == is_light
