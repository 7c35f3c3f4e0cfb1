"""Other hosts, poor connections, and no connection."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
TRACKER = "book/tracker.html"


@pytest.fixture
def context(browser):
    with browser.new_context(**PHONE) as context:
        yield context


class FewTypes:
    """Like nginx out of the box, it knows few types."""

    def guess_type(self, path):
        unknown = Path(path).suffix in (".mjs", ".wasm", ".bin", ".zip")
        return "application/octet-stream" if unknown else super().guess_type(path)


class CleanAddresses:
    """Like Cloudflare Pages, it redirects x.html to x."""

    def do_GET(self):
        path, mark, query = self.path.partition("?")
        if path.endswith(".html"):
            self.send_response(308)
            self.send_header(
                "Location", path.removesuffix(".html").removesuffix("index") + mark + query
            )
            self.end_headers()
            return
        if Path(self.translate_path(f"{path}.html")).is_file():
            self.path = f"{path}.html"
        super().do_GET()


@pytest.mark.parametrize("host", [FewTypes, CleanAddresses])
def test_the_tracker_and_the_book_can_be_saved_on_any_host(context, site, host):
    with serving(site.parent, host) as root:
        reader = Reader(context, f"{root}{site.name}/")
        reader.open(TRACKER)
        assert "Kitty $10.25" in reader.press(7, 3, 10, 9, 7)
        reader.saved_offline()
        expect(reader.panel.get_by_role("status")).to_contain_text("ready to use offline")
        reader.page.goto(f"{reader.address}book/index.html")
        reader.page.get_by_role("button", name="Save the whole book").click()
        expect(reader.page.locator("#whole-book")).to_contain_text("is saved", timeout=90_000)
    page = reader.page
    for address, title in [
        ("", "Horse Sense"),
        ("book/index.html", "Horse Sense"),
        ("book/game-night", "Game night"),
        ("book/game-night.html?from=home#house-rules", "Game night"),
    ]:
        page.goto(reader.address + address)
        expect(page.locator("article h1").last).to_contain_text(title)
    reader.open("notebooks/best-of")
    assert "with 4 of 7" in reader.press("Best of 7")
    figure = page.locator("img.hs-light").first
    figure.scroll_into_view_if_needed()
    assert figure.evaluate("i => i.decode()") is None
    page.goto(f"{reader.address}no/such/page.html")
    page.get_by_role("link", name="Race tracker").click()
    assert "Rolls (1): 7" in reader.text()


@pytest.mark.parametrize("announced", [True, False], ids=["with a length", "without"])
def test_a_cut_download_is_reported_and_trying_again_keeps_the_taps(browser, site, announced):
    class Cutting:
        cutting = True

        def send_header(self, name, value):
            if announced or name != "Content-Length":
                super().send_header(name, value)

        def copyfile(self, source, output):
            cut = Cutting.cutting and self.path.endswith(".wasm.bin")
            output.write(source.read(1_000_000 if cut else -1))

    with (
        serving(site, Cutting) as root,
        browser.new_context(service_workers="block", **PHONE) as context,
    ):
        reader = Reader(context, root)
        reader.page.goto(root + TRACKER)
        for total in (7, 3, 10, 9, 4):
            reader.panel.get_by_role("button", name=str(total), exact=True).click()
        status = reader.panel.get_by_role("status")
        expect(status).to_contain_text("Python could not start", timeout=60_000)
        Cutting.cutting = False
        status.get_by_role("button", name="Try again").click()
        assert "Scratches: 7, 3, 10, 9. Rolls (1): 4." in reader.text()


def test_the_notice_shows_progress_and_covers_and_moves_nothing(browser, address):
    with browser.new_context(service_workers="block", **PHONE) as context:
        held, reader = [], Reader(context, address)
        context.route("**/pyodide-lock.json.bin", lambda route: held.append(route))
        reader.page.goto(f"{address}notebooks/best-of.html")
        status, body = reader.panel.get_by_role("status"), reader.panel.locator(".hs-body")
        reader.page.wait_for_function(
            "document.querySelector('.hs-status').style.getPropertyValue('--hs-progress') > 0.5"
        )
        expect(status).to_contain_text("Starting Python")
        reader.page.evaluate("MathJax.startup.promise")
        notice, before = status.bounding_box(), body.bounding_box()
        assert notice["y"] + notice["height"] <= before["y"]
        held[0].continue_()
        reader.text()
        assert body.bounding_box() == before


def test_dice_differ_from_one_start_to_the_next(reader):
    games = set()
    for _ in range(2):
        reader.open(TRACKER)
        reader.press(2, 12, 3, 11, *["Roll for me"] * 12)  # no short lane, to end it early
        games.add(reader.panel.locator(".hs-history").inner_text())
        reader.page.evaluate("localStorage.clear()")
    assert len(games) == 2
