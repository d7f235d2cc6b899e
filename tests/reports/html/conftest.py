from itertools import count

import pytest

from defectscan.reports import View, render
from tests.reports.html import browsers

# A page's policy turns any attempt to fetch something into a violation.
WATCH_FOR_FAULTS = """() => {
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("securitypolicyviolation", (event) => faults.push(event.blockedURI));
}"""


@pytest.fixture(scope="package", params=[browsers.chromium, browsers.firefox])
def browser(request):
    with request.param() as driver:
        driver.script.add_preload_script(WATCH_FOR_FAULTS)
        yield browsers.Page(driver)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a result's page. An error in it, or an attempt to fetch anything, fails the test."""
    numbers = count()

    def show(result, address="", *, size=(1400, 900), **view):
        assert not browser.run("return window.faults")
        file = tmp_path / f"{next(numbers)}.html"
        file.write_bytes(render(result, "html", View(**view)))
        browser.resize(*size)
        browser.driver.get(file.as_uri() + address)
        # Firefox does not always wait for an address with a fragment.
        loaded = "return document.URL.startsWith(arguments[0]) && document.readyState == 'complete'"
        browser.wait_until(lambda: browser.run(loaded, file.as_uri()))
        return browser

    yield show
    assert browser.run("return faults.splice(0)") == []
