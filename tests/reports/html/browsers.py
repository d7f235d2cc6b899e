"""Real browsers, cut off from the network, and the page that one shows."""

import os
import re
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def program(*names):
    """Given no path, Selenium would download a browser or a driver of its own."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"{names[0]} is not on PATH")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium", "chromium-browser")
    for switch in ["--headless", *OFFLINE, *(["--no-sandbox"] if os.geteuid() == 0 else [])]:
        options.add_argument(switch)
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    """Finds elements by CSS selector."""

    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script
        self.size = None

    def resize(self, width, height):
        if self.size != (width, height):
            self.size = width, height
            self.driver.browsing_context.set_viewport(
                context=self.driver.current_window_handle,
                viewport={"width": width, "height": height},
            )

    def one(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def each(self, selector, expression):
        """The value of a JavaScript expression for each `element` that is displayed."""
        return self.run(
            "return [...document.querySelectorAll(arguments[0])]"
            f".filter(element => element.checkVisibility()).map(element => {expression})",
            selector,
        )

    def texts(self, selector):
        return self.each(selector, "element.textContent.replace(/\\s+/g, ' ').trim()")

    def text(self, selector):
        [text] = self.texts(selector)
        return text

    def click(self, selector, label=""):
        """The first displayed element whose text starts with the label."""
        found = self.each(selector, "[element, element.textContent]")
        next(element for element, text in found if text.startswith(label)).click()

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def point_at(self, selector, x=0, y=0):
        """The offsets count from the element's centre."""
        chain = ActionChains(self.driver, duration=0)
        return chain.move_to_element_with_offset(self.one(selector), x, y)

    def search(self, query):
        self.run("arguments[0].focus(); arguments[0].select()", self.one("#filter"))
        self.press(query or Keys.BACKSPACE)

    def wait_until(self, condition):
        WebDriverWait(self.driver, 30, poll_frequency=0.02).until(lambda _: condition())

    def go(self, direction):
        """Back or forward, until the page has been told of it."""
        self.driver.execute_async_script(
            f"addEventListener('hashchange', () => arguments[0]()); history.{direction}()"
        )

    def has_focus(self, selector):
        return self.run("return document.activeElement.matches(arguments[0])", selector)

    def names(self):
        return self.texts("tbody .name")

    def column(self, title):
        return self.texts(f'td[data-title="{title}"]')

    def links(self, selector):
        return self.each(f"{selector} a", "element.href")

    def backgrounds(self, selector):
        colours = self.each(selector, "getComputedStyle(element).backgroundColor")
        return [[int(channel) for channel in re.findall(r"\d+", colour)] for colour in colours]

    def width(self):
        """How far the content reaches, which is more than the window if it scrolls sideways."""
        return self.run("return document.documentElement.scrollWidth")


def tile(name):
    return f'.tile[aria-label^="{name},"]'
