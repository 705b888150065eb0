"""The website, served under a sub-path. Set KERNELLAB_SITE to test a build made earlier."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from selenium.webdriver.common.by import By

from tools import lessons
from tools.site import visit


class Tab:
    """A browser's tab on the site."""

    def __init__(self, driver, server):
        self.driver, self.server = driver, server

    def open(self, page, size=visit.DESKTOP):
        visit.resize(self.driver, size)
        self.driver.get(self.server.url + page)
        visit.typeset(self.driver)

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        """Wait for an element, and bring it to the middle of the window."""
        element = visit.wait(lambda: self.all(selector))[0]
        self.run("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        return element

    def each(self, selector, key="textContent"):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e[arguments[1]])"
        return self.run(script, selector, key)

    def wait_for(self, selector, words):
        """Wait until the first such element holds the words, and return its text."""
        return visit.wait(lambda: [t for t in self.each(selector)[:1] if words in t])[0]


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("KERNELLAB_SITE"):
        return Path(built).resolve()
    out, build = tmp_path_factory.mktemp("site") / "course", lessons.ROOT / "tools/build_site.py"
    subprocess.run([sys.executable, build, out], check=True)
    return out


@pytest.fixture(scope="session", params=["chromium", "firefox"])
def browser_name(request):
    return request.param


@pytest.fixture(scope="session")
def driver(browser_name):
    with visit.launch(browser_name) as driver:
        driver.errors = []
        driver.script.add_javascript_error_handler(lambda error: driver.errors.append(error.text))
        yield driver


@pytest.fixture
def tab(driver, site):
    """Each test has a port of its own, and so an empty cache and storage."""
    with visit.serve(site) as server:
        driver.errors.clear()
        yield Tab(driver, server)
        asked = driver.execute_script(
            "return performance.getEntriesByType('resource').map(entry => entry.name)"
        )
        errors = list(driver.errors)
        server.held = None
        driver.get("about:blank")
    assert [url for url in asked if not url.startswith((server.url, "data:"))] == []
    assert [path for path, status in server.log if status == 404] == []
    assert errors == []
