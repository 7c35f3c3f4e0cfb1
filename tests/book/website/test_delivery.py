"""What each kind of visit downloads, and what survives a new edition or a poor host."""

import gzip
import io
import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving, type_over
from delivering import (
    CHAPTER,
    FRONT,
    MB,
    PATIENCE,
    SAVE_DATA,
    TRACKER,
    deploy,
    edit,
    kept,
    metered,
    new_package,
    save_the_book,
    total,
)
from horsesense_book.website import runtime
from released import RELEASES, released_site
from support import unavailable

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE) as context:
        yield context


def test_the_front_page_is_light_and_its_offer_is_true(context, site):
    with metered(site) as (root, sent):
        reader = Reader(context, root)
        reader.page.goto(root)
        reader.page.wait_for_url(f"**/{FRONT}")
        reader.page.mouse.wheel(0, 2000)
        kept(reader.page)
        assert total(sent) <= 2 * MB
        offer = reader.page.get_by_role("button", name="Save the whole book").inner_text()
        del sent[:]
        save_the_book(reader)
        assert 0.85 < total(sent) / MB / int(re.search(r"\((\d+)\sMB", offer)[1]) < 1.05
    reader.open("notebooks/derby-odds.html")
    reader.page.locator(".tag_spare").get_by_role("button", name="Run").click()
    expect(reader.page.locator(".tag_spare .hs-yours")).to_contain_text("[", timeout=PATIENCE)
    figure = reader.page.locator("img.hs-light").last
    figure.scroll_into_view_if_needed()
    assert figure.evaluate("i => i.decode()") is None


def test_a_chapter_loads_itself_and_python_and_stays_readable(context, site):
    with metered(site) as (root, sent):
        reader = Reader(context, root)
        reader.open(CHAPTER)
        kept(reader.page, "python")
        assert total(sent) <= 18 * MB
        assert not [path for path, _ in sent if re.search(r"best-of|stdlib|/editor", path)]
    assert "9.3 turns" in reader.open(CHAPTER)
    expect(reader.page.locator("article .math svg").first).to_be_attached()
    reader.page.goto(f"{root}notebooks/best-of.html")
    expect(reader.page.get_by_role("link")).to_have_text([re.compile("How long does a shot")])


@pytest.mark.parametrize("query", ["", "?p=0.35"])
def test_python_waits_for_a_tap_when_data_is_to_be_saved(context, site, query):
    context.add_init_script(SAVE_DATA)
    with metered(site) as (root, sent):
        reader = Reader(context, root)
        reader.page.goto(f"{root}notebooks/best-of.html{query}")
        expect(status := reader.panel.get_by_role("status")).to_contain_text("waits for a tap")
        if not query:
            type_over(reader.page.get_by_label("Your answer").first, "36%")
        kept(reader.page)
        assert (total(sent) < 4 * MB, reader.page.workers) == (True, [])
        if query:
            status.get_by_role("button", name="Start").click()
        assert f"{35 if query else 60}.0% with one shot" in reader.press("Best of 7")
        assert "with 4 of 7" in reader.text()


def test_a_saved_book_needs_no_image_when_data_is_to_be_saved(context, site):
    context.add_init_script(SAVE_DATA)
    with metered(site) as (root, sent):
        save_the_book(reader := Reader(context, root))
        del sent[:]
        reader.open(TRACKER)
        reader.saved_offline()
        assert total(sent) < MB


def test_a_change_of_text_costs_a_returning_reader_little(context, site, tmp_path):
    served = shutil.copytree(site, tmp_path / "www")
    with metered(served) as (root, sent):
        save_the_book(reader := Reader(context, root))
        reader.open(CHAPTER)
        kept(reader.page, "python")
        del sent[:]
        changed = [served / name for name in (CHAPTER, "book/files.html", "searchindex.js")]
        deploy(served, lambda: [edit(path, "shot", "shoot") for path in changed[1:]])
        deploy(served, lambda: edit(changed[0], "trick shot", "wild shot"))
        reader.open(CHAPTER)
        kept(reader.page, "python")
        expect(reader.page.locator("article")).to_contain_text("wild shot")
        assert total(sent) < MB
    reader.page.goto(f"{root}book/files.html")
    expect(reader.page.locator("article")).to_contain_text("shoot")


def test_the_same_files_give_the_same_image_with_no_path_of_this_machine(site):
    files = runtime.pyodide_files() or unavailable("npm could not get Pyodide")
    (built,) = site.glob("_static/live/*/image.bin")
    image = runtime._memory_image(files | {"horsesense.zip": runtime.own_archive()})
    assert gzip.decompress(built.read_bytes()) == image
    library = zipfile.ZipFile(io.BytesIO(files["python_stdlib.zip"]))
    theirs = b"".join([*files.values(), *map(library.read, library.namelist())])
    paths = set(re.findall(rb"/(?:tmp|root|home|work|opt|usr|var)/[\w.-]+", image))
    assert [path for path in paths if path not in theirs] == []


def test_no_page_holds_what_would_differ_on_the_next_build(site):
    random_name = re.compile(r'"[0-9a-f]{32}"|IPY_MODEL')
    pages = [*site.glob("book/*.html"), *site.glob("notebooks/*.html")]
    assert [page.name for page in pages if random_name.search(page.read_text("utf-8"))] == []


class NoImage:
    """Like IIS with an extension that it does not know."""

    def do_GET(self):
        self.send_error(404) if self.path.endswith("image.bin") else super().do_GET()


class Unpacking:
    """It says that gzipped files are only gzipped for the journey."""

    def end_headers(self):
        if self.path.endswith(".bin"):
            self.send_header("Content-Encoding", "gzip")
        super().end_headers()


class Spoilt:
    """It has an image of the right size that is of no use."""

    def do_GET(self):
        if not self.path.endswith("image.bin"):
            return super().do_GET()
        with open(self.translate_path(self.path), "rb") as file:
            data = gzip.compress(bytes(len(gzip.decompress(file.read()))), 1)
        self.send_response(200)
        self.end_headers()
        return self.wfile.write(data)


@pytest.mark.parametrize("host", [NoImage, Unpacking, Spoilt])
def test_python_starts_whatever_becomes_of_the_image(context, site, host):
    with serving(site, host) as root:
        reader = Reader(context, root)
        reader.open(TRACKER)
        assert "Kitty $10.25" in reader.press(7, 3, 10, 9, 7)
        reader.saved_offline()
    assert "Rolls (1): 7" in reader.open(TRACKER)


def test_the_panels_python_gets_the_standard_library_when_it_first_reads_it(context, site):
    importing = """async source => {
        const address = new URL("worker.js", document.querySelector("[src*='/chapter.js']").src);
        const worker = new Worker(address, {type: "module", name: "panels"});
        return new Promise(done => worker.onmessage = ({data: {kind, value}}) => {
            const request = JSON.stringify({kind: "run", sources: [source]});
            if (kind === "ready") worker.postMessage(request);
            if (["printed", "shown", "error"].includes(kind)) done(value);
        });
    }"""
    with metered(site) as (root, sent):
        reader = Reader(context, root)
        reader.open("notebooks/derby-odds.html")
        assert not [path for path, _ in sent if "stdlib" in path]
        assert reader.page.evaluate(importing, "import wave; print(wave.Error.__name__)") == "Error"
        assert [path for path, _ in sent if "stdlib" in path]


def test_pyodide_downloads_nothing_by_itself(browser, site):
    """The worker hands it every file, one of them through a patch of `fetch`."""
    with metered(site) as (root, sent), browser.new_context(service_workers="block") as context:
        Reader(context, root).open(TRACKER)
    names = sorted(path.rpartition("/")[2] for path, _ in sent if "/pyodide-" in path)
    packed = ["pyodide.asm.mjs.bin", "pyodide.asm.wasm.bin"]
    assert names == ["pyodide-lock.json.bin", *packed, "pyodide.js"]


def test_a_copy_that_was_wiped_is_saved_again(context, site):
    with serving(site) as root:
        save_the_book(reader := Reader(context, root))
        reader.page.evaluate(
            "caches.keys().then(all => Promise.all(all.map(n => caches.delete(n))))"
        )
        reader.open(TRACKER)
        reader.saved_offline()
    assert "Kitty $10.25" in reader.open(TRACKER) + reader.press(7, 3, 10, 9, 7)
    reader.page.goto(f"{root}book/files.html")
    expect(reader.page.locator("article h1")).to_contain_text("Files")


def test_with_little_room_the_image_gives_way_to_the_offline_copy(context, site):
    with serving(site) as root:
        reader = Reader(context, root)
        quota = {"origin": root.rstrip("/"), "quotaSize": 39 * MB}  # for either, but not for both
        context.new_cdp_session(reader.page).send("Storage.overrideQuotaForOrigin", quota)
        reader.open(TRACKER)
        reader.saved_offline()
    assert "Kitty $10.25" in reader.open(TRACKER) + reader.press(7, 3, 10, 9, 7)


def test_a_tab_that_was_open_through_an_upgrade_says_to_reload(context, site, tmp_path):
    context.add_init_script(SAVE_DATA)  # or the chapter's panel would have fetched Python already
    served = shutil.copytree(site, tmp_path / "www")
    with serving(served) as root:
        (page := Reader(context, root).page).goto(f"{root}notebooks/what-if.html")
        kept(page)
        new_package(served)
        spare = page.locator(".tag_spare")
        type_over(spare.get_by_role("textbox"), "6 * 7")
        spare.get_by_role("button", name="Run").click()
        expect(spare).to_contain_text("has been updated", timeout=PATIENCE)
        page.reload()
        spare.get_by_role("button", name="Run").click()
        expect(spare.locator(".hs-yours")).to_have_text("42", timeout=PATIENCE)


def test_a_worker_whose_site_has_gone_steps_aside(context, site, tmp_path):
    (served := tmp_path / "www").symlink_to(site)
    (other := tmp_path / "other").mkdir()
    (other / "index.html").write_text("<h1>Another program</h1>")

    class Moving:
        def translate_path(self, path):
            self.directory = str(served)
            return super().translate_path(path)

    with serving(site, Moving) as root:
        (page := Reader(context, root).page).goto(root + FRONT)
        kept(page)
        served.unlink()
        served.symlink_to(other)
        page.goto(root)
        expect(page.locator("h1")).to_have_text("Another program")
        while page.evaluate("navigator.serviceWorker.getRegistration().then(Boolean)"):
            assert page.evaluate("performance.now()") < PATIENCE
    with pytest.raises(Exception, match="ERR_CONNECTION_REFUSED"):
        page.goto(root)


@pytest.mark.parametrize("release", RELEASES)
def test_a_phone_with_a_released_copy_upgrades_and_keeps_all(context, site, tmp_path, release):
    edits = release != RELEASES[0]  # which had no live cells
    served = shutil.copytree(released_site(tmp_path / "old", release, edits), tmp_path / "www")
    with serving(served) as root:
        reader = Reader(context, root)
        page, attempt = reader.page, reader.page.locator(".tag_attempt")
        if edits:
            reader.open("notebooks/best-of.html")
            attempt.get_by_role("textbox").click()
            type_over(
                attempt.locator(".cm-content"),
                f"check_{5 if release == RELEASES[1] else 7}(lambda p: True)",
            )
        if release == "14f44c9":  # which keeps only what is visited
            kept(page, "cells")
        reader.open(TRACKER)
        reader.unfold()
        reader.type("names", "Ann\nBo")
        reader.panel.get_by_role("button", name="Deal the cards").first.click()
        reader.press(7, 3, 10, 9, 7, 4)
        money = reader.panel.locator(".hs-money table").inner_text()
        old = page.evaluate("navigator.serviceWorker.ready.then(() => caches.keys())")
        assert len(old) == 2
        shutil.rmtree(served)
        shutil.copytree(site, served, copy_function=shutil.copy)  # with new dates, as a deploy has
        page.reload()
        reader.saved_offline()
        now = page.evaluate("caches.keys()")
        # The last release's cache is today's, and is brought up to date in place.
        kept_on = [name for name in old if "-site" in name and name in now]
        assert len(kept_on) == (release == "14f44c9")
    page.reload()
    assert "Rolls (2): 7, 4" in reader.text()
    assert reader.panel.locator(".hs-money table").inner_text() == money
    assert "Horse 2 wins!" in reader.press(2, 2, 2)
    reader.open("notebooks/best-of.html")
    if release == RELEASES[1]:  # the question has been reworded since
        attempt.get_by_role("button", name="Use my edit").click()
    attempt.get_by_role("button", name="Run").click()
    expect(attempt).to_contain_text("too high" if edits else "returns nothing", timeout=PATIENCE)
