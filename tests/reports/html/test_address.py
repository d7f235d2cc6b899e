from tests.reports import samples
from tests.reports.html.browsers import tile
from tests.reports.html.projects import fetcher, ranking


def state(page):
    return (
        page.text("#count"),
        page.one("#filter").get_property("value"),
        page.names(),
        page.text("#details h2"),
        page.driver.title,
    )


def test_back_forward_reload_and_a_copied_link_keep_every_step(visit):
    page = visit(fetcher())
    states = [state(page)]
    for step in (
        lambda: page.click(tile("lib")),
        lambda: page.search("net/"),
        lambda: page.click("th button", "Name"),
        lambda: page.click("tbody .name", "verify"),
    ):
        step()
        states.append(state(page))
    last = states[-1]
    assert last[:4] == (
        "3 of 4 functions in lib",
        "net/",
        ["connect", "handshake", "verify"],
        "verify",
    )
    assert last[4].startswith("verify · “net/” · lib · fetcher")
    for earlier in reversed(states[:-1]):
        page.go("back")
        assert state(page) == earlier
    for later in states[1:]:
        page.go("forward")
        assert state(page) == later
    page.driver.refresh()
    assert state(page) == last
    assert state(visit(fetcher(), page.run("return location.hash"))) == last


def test_an_address_from_another_report_shows_the_nearest_that_this_one_has(visit):
    page = visit(fetcher(), "#level=constructor&in=lib/gone/%ff.c&sort=-x&show=gone.c:f")
    assert (page.text("#count"), page.text("#details h2")) == ("4 functions in lib", "handshake")


def test_namesakes_and_odd_names_have_addresses_of_their_own(visit):
    odd = {"path": "a&b #1/c+d%2F.cpp", "name": "operator="}
    report = samples.report([samples.function(1, **odd), samples.function(2, overload=1, **odd)])
    page = visit(report)
    page.click("tbody tr:last-child td")
    page.driver.refresh()
    assert page.text("#details > .place") == "a&b #1/c+d%2F.cpp:200"


def test_each_kind_of_page_has_its_own_title(visit):
    results = [ranking(), samples.report(), samples.plan(), samples.change(), samples.backtest()]
    results += [samples.change(diff=base * 40) for base in "ab"]
    assert len({visit(result).driver.title for result in results}) == len(results)
