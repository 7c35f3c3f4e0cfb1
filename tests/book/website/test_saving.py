"""Saving the offline copy on a link that fails, and keeping it whole through a new edition."""

import shutil
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, SlowLink, serving, type_over
from delivering import (
    CHAPTER,
    FRONT,
    MB,
    PATIENCE,
    SAVE_DATA,
    TRACKER,
    kept,
    new_package,
    save_the_book,
)

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE) as context:
        yield context


def unreliable():
    """A host that notes what is `asked`, and fails where an address has a word in `failing`."""

    class Unreliable:
        def do_GET(self):
            self.asked.append(self.path)
            if any(word in self.path for word in self.failing):
                return self.send_error(503)
            return super().do_GET()

    Unreliable.asked, Unreliable.failing = [], []
    return Unreliable


@contextmanager
def holding(host, word):
    """That host, except that it never sends a file with this word in its address."""
    over = threading.Event()

    class Holding(host):
        def copyfile(self, source, output):
            return over.wait() if word in self.path else super().copyfile(source, output)

    try:
        yield Holding
    finally:
        over.set()


def press_save(context, root):
    page = Reader(context, root).page
    page.goto(root + FRONT)
    offer = page.locator("#whole-book")
    offer.get_by_role("button", name="Save the whole book").dblclick()
    return page, offer


def run(cell, source):
    type_over(cell.get_by_role("textbox"), source)
    cell.get_by_role("button", name="Run").click()
    return cell.locator(".hs-yours")


def test_saving_says_when_it_cannot_and_goes_on_where_it_stopped(context, site):
    host = unreliable()
    host.failing.append("notebooks/evidence")
    with serving(site, host) as root:
        page, offer = press_save(context, root)
        expect(offer).to_contain_text("Saving has stopped", timeout=PATIENCE)
        before = set(host.asked)
        page.wait_for_timeout(700)  # or the next press would be the end of the double click
        host.asked.clear()
        host.failing.clear()
        offer.get_by_role("button", name="Go on saving").click()
        expect(offer).to_contain_text("is saved", timeout=PATIENCE)
    assert before.intersection(host.asked) == {"/offline.json", "/notebooks/evidence.html"}


def test_saving_goes_on_by_itself_when_the_site_is_back(context, site):
    host = unreliable()
    host.failing.append("notebooks/evidence")
    with serving(site, host) as root:
        _, offer = press_save(context, root)
        expect(offer).to_contain_text("Saving has stopped", timeout=PATIENCE)
        host.failing.clear()
        expect(offer).to_contain_text("is saved", timeout=PATIENCE)


def test_one_request_that_hangs_is_made_again(context, site):
    hung, over = threading.Event(), threading.Event()

    class Hanging:
        def copyfile(self, source, output):
            if "stdlib" in self.path and not hung.is_set():
                hung.set()
                output.write(source.read(1000))
                over.wait()
            else:
                super().copyfile(source, output)

    with serving(site, Hanging) as root:
        try:
            save_the_book(Reader(context, root))
        finally:
            over.set()
    assert hung.is_set()


def test_saving_says_when_the_site_does_not_answer(context, site):
    with holding(unreliable(), "numpy") as slow, serving(site, slow) as root:
        _, offer = press_save(context, root)
        expect(offer).to_contain_text("The site is not answering", timeout=PATIENCE)


@pytest.fixture
def fading(site):
    """The site's address, and its signal. While that is clear, every request hangs."""
    signal = threading.Event()

    class Fading:
        def do_GET(self):
            signal.wait()
            super().do_GET()

    signal.set()
    with serving(site, Fading) as root:
        yield root, signal
        signal.set()


def test_a_saved_book_says_so_on_a_signal_that_neither_answers_nor_fails(context, fading):
    root, signal = fading
    save_the_book(reader := Reader(context, root))
    signal.clear()
    reader.page.reload()
    expect(reader.page.locator("#whole-book")).to_contain_text("is saved", timeout=20_000)
    reader.open(TRACKER)
    status = reader.panel.get_by_role("status")
    expect(status).to_contain_text("ready to use offline", timeout=20_000)


def test_so_does_the_tracker_of_a_reader_who_saves_data(context, fading):
    root, signal = fading
    context.add_init_script(SAVE_DATA)
    reader = Reader(context, root)
    reader.page.goto(root + CHAPTER)  # which is kept without its pictures
    kept(reader.page)
    reader.page.goto(root + TRACKER)
    reader.press(7)
    reader.saved_offline()
    signal.clear()
    reader.page.reload()
    status = reader.panel.get_by_role("status")
    expect(status).to_contain_text("ready to use offline", timeout=20_000)


def test_the_front_page_leads_to_saving_from_its_opening(context, site):
    with serving(site) as root:
        (page := Reader(context, root).page).goto(root + FRONT)
        page.locator("article p").get_by_role("link", name="take the book with you").click()
        expect(page.get_by_role("button", name="Save the whole book")).to_be_in_viewport()


def test_saving_goes_on_while_another_page_is_read(context, site):
    with serving(site, SlowLink) as root:
        page, offer = press_save(context, root)
        expect(offer).to_contain_text("Saving… 2", timeout=PATIENCE)
        page.get_by_role("link", name="three blog articles").click()
        page.wait_for_url("**/sources.html")
        kept(page)
    assert "9.3 turns" in Reader(context, root).open(CHAPTER)


def test_saving_can_be_cancelled_from_any_tab_and_stays_so(context, site):
    host = unreliable()
    with holding(host, "numpy") as slow, serving(site, slow) as root:
        other = Reader(context, root).page
        other.goto(root + FRONT)
        kept(other)
        page, offer = press_save(context, root)
        expect(other.locator("#whole-book")).to_contain_text("Saving…", timeout=PATIENCE)
        page.wait_for_timeout(700)  # or it would be the end of the double click
        offer.get_by_role("button", name="Cancel").dblclick()
        again = offer.get_by_role("button", name="Save the whole book")
        expect(again).to_be_focused()
        expect(other.get_by_role("button", name="Save the whole book")).to_be_visible()
        page.reload()
        expect(again).to_be_visible(timeout=PATIENCE)
        expect(offer.get_by_role("status")).to_have_text("")
    assert not [path for path in host.asked if "notebooks/" in path]


def test_a_chapter_is_kept_for_reading_while_its_python_is_still_coming(context, site):
    with holding(unreliable(), "image.bin") as slow, serving(site, slow) as root:
        reader = Reader(context, root)
        reader.page.goto(root + CHAPTER)
        kept(reader.page)
        expect(reader.panel).to_have_attribute("data-state", "starting")
    reader.page.reload()
    expect(reader.page.locator("article h1")).to_contain_text("How long does a shot")


def test_a_device_that_is_too_full_for_the_book_says_so_and_still_keeps_a_page(context, site):
    with serving(site) as root:
        page = Reader(context, root).page
        quota = {"origin": root.rstrip("/"), "quotaSize": 4 * MB}
        context.new_cdp_session(page).send("Storage.overrideQuotaForOrigin", quota)
        page, offer = press_save(context, root)
        expect(offer).to_contain_text("not enough room", timeout=PATIENCE)
        page.goto(f"{root}book/files.html")
        kept(page)


@pytest.mark.parametrize("cut", [None, "stdlib", "numpy", "notebooks/what-if"])
def test_what_worked_offline_works_after_an_edition_with_another_package(
    context, site, tmp_path, cut
):
    """The reader sees only a plain page of the new edition, and its saving may be `cut` short."""
    served, host = shutil.copytree(site, tmp_path / "www"), unreliable()
    with serving(served, host) as root:
        reader = Reader(context, root)
        page, spare = reader.page, reader.page.locator(".tag_spare")
        reader.open(CHAPTER)
        kept(page, "python")
        if cut != "stdlib":  # which is kept as soon as a cell runs
            reader.open("notebooks/what-if.html")
            expect(run(spare, "import numpy; 6 * 7")).to_have_text("42", timeout=PATIENCE)
            kept(page, "cells")
        if cut == "numpy":
            (old,) = served.glob("_static/vendor/numpy-*.zip")
            for path in (served / "offline.json", *served.glob("_static/live/*/worker.js")):
                path.write_text(path.read_text().replace(old.name, "numpy-next.zip"))
            old.rename(old.with_name("numpy-next.zip"))
        new_package(served)
        host.failing += filter(None, [cut])
        host.asked.clear()
        page.goto(f"{root}book/files.html")
        while cut and sum(cut in path for path in host.asked) < 2:
            assert page.evaluate("performance.now()") < PATIENCE
        if not cut:
            kept(page)
            held = page.evaluate(
                "caches.keys().then(names => Promise.all(names.map(async name => "
                "(await (await caches.open(name)).keys()).map(each => each.url))))"
            )
            live = [url for urls in held for url in urls if not url.endswith("/live/")]
            assert {url.split("/live/")[1].split("/")[0] for url in live if "/live/" in url} == {
                "next"
            }
    context.new_cdp_session(page).send("Network.clearBrowserCache")
    assert "9.3 turns" in reader.open(CHAPTER)
    if cut != "stdlib":
        reader.open("notebooks/what-if.html")
        expect(run(spare, "import numpy; 7 * 8")).to_have_text("56", timeout=PATIENCE)


def test_the_saved_book_has_its_excerpts_and_figures_and_says_what_it_lacks(context, site):
    with serving(site) as root:
        save_the_book(reader := Reader(context, root))
    page = reader.page
    context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.goto(f"{root}search.html?q=Geiger")
    expect(page.locator("ul.search .context").first).to_contain_text("Geiger")
    reader.open(CHAPTER)
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.locator("figcaption").get_by_role("link", name=kind).first.click()
        saved = download.value
        assert (
            saved.path().read_bytes() == (site / "figures" / saved.suggested_filename).read_bytes()
        )
    page.get_by_label("Download this page").click()
    said = []
    page.on("dialog", lambda dialog: (said.append(dialog.message), dialog.dismiss()))
    with page.expect_event("dialog"):
        page.get_by_text("The book’s notebook").click()
    assert "not saved on this device" in said[0]
    assert "Kitty $10.25" in reader.open(TRACKER) + reader.press(7, 3, 10, 9, 7)
