import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from browsing import BROWSER_FLAGS, PHONE, Reader, serving
from horsesense_book.website import building as site_builder
from horsesense_book.website.npm import node_modules
from support import ROOT, unavailable


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    if built := os.environ.get("HORSESENSE_TEST_SITE"):
        return Path(built).resolve()
    base = tmp_path_factory.getbasetemp()
    www = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "www"
    try:
        www.mkdir()  # the worker that makes the folder builds the site
    except FileExistsError:
        while not (www / "ended").exists():
            time.sleep(0.5)
    else:
        try:
            site_builder.build(www / "book")
        finally:
            (www / "ended").touch()
    assert (www / "book").is_dir(), "the site did not build"
    return www / "book"


@pytest.fixture(scope="session")
def address(site):
    """The site, under a sub-path."""
    with serving(site.parent) as root:
        yield f"{root}{site.name}/"


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)


@pytest.fixture(scope="module")
def phone(browser):
    """One phone for a module's tests, so that Python starts cold only once."""
    return browser.new_context(**PHONE)


@pytest.fixture
def reader(phone, address):
    reader = Reader(phone, address)
    yield reader
    reader.page.evaluate("localStorage.clear()")
    reader.page.close()
    assert reader.trouble == []


@pytest.fixture(scope="module")
def axe():
    packages = node_modules(ROOT / "tests" / "npm") or unavailable("npm could not get axe-core")
    return (packages / "axe-core" / "axe.min.js").read_text(encoding="utf-8")
