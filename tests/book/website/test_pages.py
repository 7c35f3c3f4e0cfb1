import inspect
import json
import re
from collections import Counter
from urllib.parse import unquote, urldefrag
from xml.etree import ElementTree

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from browsing import PHONE, type_over
from chapters import with_role
from horsesense_book.chapters.chapter import chapter_names
from support import ROOT, text_of
from surface import public_things

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]

PAGES = [f"book/{p.stem}" for p in sorted((ROOT / "book").glob("*.md"))] + [
    f"notebooks/{name}" for name in chapter_names()
]


def test_the_figures_page_has_every_original_with_its_author_its_place_and_its_files(site):
    html = (site / "book" / "figures.html").read_text(encoding="utf-8")
    found = {}
    for figure in re.findall(r"<figure .*?</figure>", html, re.S):
        name = re.search(r'href="../notebooks/[\w-]+\.html#([^"]+)"', figure)[1]
        assert f' id="{name}"' in html
        found[name] = re.search(r"After \w+ (\w+)", text_of(figure))[1]
        assert all(f'href="../figures/{name}.{kind}"' in figure for kind in ("svg", "png"))
        assert ElementTree.parse(site / "figures" / f"{name}.svg").getroot().tag.endswith("svg")
        assert (site / "figures" / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    assert Counter(found.values()) == {"Eckert": 2, "Mehta": 5, "Hinkelman": 6}


def test_no_page_has_a_duplicate_id(site):
    pages = list(site.glob("**/*.html"))
    assert len(pages) > len(PAGES)
    repeated = []
    for page in pages:
        soup = BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")
        ids = Counter(element["id"] for element in soup.find_all(id=True))
        repeated += [(page.name, name) for name, count in ids.items() if count > 1]
    assert repeated == []


def test_every_link_leads_somewhere(site):
    pages = {
        site / f"{name}.html": (site / f"{name}.html").read_text(encoding="utf-8") for name in PAGES
    }
    assert (
        'href="../_modules/horsesense/derby/exact/odds.html#forecast"'
        in pages[site / "book/api.html"]
    )
    for name in chapter_names():
        html = pages[site / "notebooks" / f"{name}.html"]
        assert not re.search(r"\binteract\b|\bpanel\(", text_of(html))
    for path, html in pages.items():
        for link in re.findall(
            r'<(?:a|img|script|link) [^>]*?(?:href|src)="(?!https?:|data:)([^"]+)"', html
        ):
            target, fragment = urldefrag(unquote(link))
            file = (path.parent / target.split("?")[0]).resolve() if target else path
            assert file.is_file(), (path, link)
            assert not fragment or f'id="{fragment}"' in file.read_text(encoding="utf-8"), (
                path,
                link,
            )


def test_the_reference_has_every_public_name(site):
    html = (site / "book" / "api.html").read_text(encoding="utf-8")
    public = [name for name, thing in public_things() if not inspect.ismodule(thing)]
    assert "horsesense.derby.simulate_races" in public
    assert [name for name in public if f'id="{name}"' not in html] == []


@pytest.mark.parametrize("name", PAGES)
def test_each_page_on_a_phone(reader, name):
    page, requests = reader.page, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{reader.address}{name}.html")
    if reader.panel.count():
        reader.text()
        reader.unfold()
    else:
        live = [
            url.split("/")[-1].split("?")[0]
            for url in requests
            if "/live/" in url or "pyodide" in url
        ]
        plain = "recorded.js" if name == "book/index" else "book.js"
        assert live == ["chapter.js" if name.startswith("notebooks/") else plain]
    assert name.startswith("notebooks/") or not [url for url in requests if "chapter.js" in url]
    expect(page.locator("article .math:not(:has(svg))")).to_have_count(0)
    expect(page.locator("article [data-mjx-error], article img:not([alt])")).to_have_count(0)
    expect(page.locator("figcaption:visible")).to_have_count(page.locator("figcaption").count())
    if name.startswith("notebooks/") or name == "book/index":
        first = page.locator("article :is(img:visible, .hs-panel, .hs-columns, .stream)").first
        reader.scroll_to_top()
        assert first.bounding_box()["y"] < 1.5 * PHONE["viewport"]["height"]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    wide = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    assert (
        page.locator(
            ".hs-table, .hs-bars, div.math, .hs-panel, .pst-scrollable-table-container"
        ).evaluate_all(wide)
        == []
    )


@pytest.mark.parametrize(
    "name",
    [
        "book/index",
        "book/tracker",
        "book/scorekeeper",
        *(f"notebooks/{n}" for n in chapter_names() if with_role(n, "panel")),
    ],
)
def test_panels_are_accessible_in_both_themes(reader, axe, name):
    reader.page.goto(f"{reader.address}{name}.html")
    if reader.panel.count():
        reader.text()
        reader.unfold()
    reader.page.evaluate(axe)
    for theme in ("light", "dark"):
        reader.page.emulate_media(color_scheme=theme)
        expect(reader.page.locator("html")).to_have_attribute("data-theme", theme)
        found = reader.page.evaluate("axe.run('.hs-panel')")["violations"]
        assert [
            (v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ] == []
    small = "all => all.filter(e => e.offsetWidth < 44 || e.offsetHeight < 44).map(e => e.name)"
    assert (
        reader.page.locator(
            ".hs-panel :is(button, a, input, select, textarea, summary)"
        ).evaluate_all(small)
        == []
    )


def test_the_front_page_menu_and_search(reader):
    page = reader.page
    page.goto(reader.address)
    expect(page.get_by_role("button", name="Play 1", exact=True)).to_be_in_viewport(ratio=1)
    for answer in ("20.1%", "9.3 turns", "50%"):
        assert answer not in page.locator("article").inner_text()
    for fold in page.get_by_text("Guess, and then see the answer").all():
        fold.click()
    for answer in ("20.1%", "9.3 turns", "50%"):
        assert page.locator("article").inner_text().count(answer) == 1
    for name in ("Open the race tracker", "Keep score in HORSE"):
        expect(page.get_by_role("link", name=name)).to_be_visible()
    page.locator("button.primary-toggle:visible").click()
    page.get_by_role("link", name="Who wins HORSE?").locator("visible=true").click()
    expect(page).to_have_url(re.compile("horse-match"))
    page.goto(f"{reader.address}search.html?q=Geiger")
    expect(page.locator("#search-results")).to_contain_text(
        "Which horse wins the derby?", timeout=30_000
    )


@pytest.mark.parametrize(
    ("word", "leaders"),
    [
        ("derby", {f"derby-{name}" for name in ("odds", "kitty", "race", "board")}),
        ("contour", {"horse-turns"}),
        ("crossover", {"best-of"}),
        ("special-case lines", {"horse-special-cases"}),
        ("e5", {"horse-turns", "horse-special-cases"}),
        ("e_5", {"figures"}),
    ],
)
def test_search_puts_chapters_first_with_readable_excerpts(reader, word, leaders):
    reader.page.goto(f"{reader.address}search.html?q={word}")
    expect(reader.page.locator(".search-summary")).to_contain_text("found", timeout=30_000)
    links = reader.page.locator("ul.search > li > a").evaluate_all(
        "all => all.map(a => a.pathname)"
    )
    pages = list(dict.fromkeys(link.split("/")[-1].removesuffix(".html") for link in links))
    assert set(pages[: len(leaders)]) == leaders
    excerpt = reader.page.locator("ul.search > li").first.locator(".context")
    expect(excerpt).to_have_text(re.compile(r"^[A-Z][^{}=\\]+[.?]\s*$"))


def test_dark_mode_swaps_the_figures(reader):
    page = reader.page
    reader.open("notebooks/best-of.html")
    expect(page.locator("img.hs-dark").first).to_be_hidden()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("img.hs-dark").first).to_be_visible()
    expect(page.locator("img.hs-light").first).to_be_hidden()
    expect(reader.panel).to_have_css("background-color", "rgb(18, 18, 18)")


def test_a_downloaded_chapter_is_the_books_own_with_links_that_lead_to_this_site(reader):
    page = reader.page
    reader.open("notebooks/best-of.html")
    page.get_by_label("Download this page").click()
    downloads = []
    for button in (page.get_by_text("The book’s notebook"), page.get_by_text("Download my work")):
        with page.expect_download() as download:
            button.click()
        downloads.append(download.value)
    assert downloads[0].suggested_filename == "best-of.ipynb"
    whole, work = (nbformat.read(each.path(), as_version=4) for each in downloads)
    for notebook in (whole, work):
        prose = "".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        links = re.findall(r"\]\((?!https:)(.*?)\)", prose)
        assert f"{reader.address}book/live-cells.html" in links
        assert f"{reader.address}notebooks/what-if.html" in links
        assert all(page.request.get(link).ok for link in links)
    stored = nbformat.read(ROOT / "notebooks" / "best-of.ipynb", as_version=4)
    for cell in (*whole.cells, *stored.cells):
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"\]\((?!https:).*?\)", "]", cell.source)
    assert whole == stored


@pytest.mark.parametrize(
    ("word", "title", "words"),
    [
        ("Geiger", "Which horse wins the derby?", "Geiger"),
        ("Safari", "Using the site", "Safari clears"),
        ("seven days", "Using the site", "seven days"),
    ],
)
def test_a_search_result_leads_to_its_word(reader, word, title, words):
    page = reader.page
    page.goto(f"{reader.address}search.html")
    field = page.locator(".bd-search-container").get_by_role("searchbox")
    icon = page.locator(".bd-search-container .fa-magnifying-glass").bounding_box()
    assert icon["x"] + icon["width"] <= field.bounding_box()["x"]
    type_over(field, word)
    page.keyboard.press("Enter")
    result = page.locator("ul.search > li").filter(has_text=title).first
    expect(result.locator(".context")).to_contain_text(word)
    result.get_by_role("link").click()
    page.wait_for_selector("html[data-kept]", state="attached")  # by when its formulas are drawn
    expect(page.locator("article p").filter(has_text=words).first).to_be_in_viewport()


def test_a_dark_page_prints_light_and_without_controls(reader):
    page = reader.page
    page.emulate_media(color_scheme="dark")
    reader.open("notebooks/best-of.html")
    page.emulate_media(media="print")
    expect(page.locator("img.hs-light").first).to_be_visible()
    expect(page.locator("img.hs-dark:visible, article :is(button, input):visible")).to_have_count(0)
    expect(reader.panel).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator("article p").first).to_have_css("color", "rgb(34, 40, 50)")
    page.emulate_media(media="screen")
    expect(page.locator("img.hs-dark").first).to_be_visible()


def test_a_tap_in_the_contents_drawer_closes_it(reader):
    page = reader.page
    page.goto(f"{reader.address}book/game-night.html")
    page.locator("button.secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="House rules").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#house-rules > h2")).to_be_in_viewport()


@pytest.mark.parametrize("width", [390, 1100])
def test_no_button_floats_over_the_text_after_scrolling_back(reader, width):
    page = reader.page
    page.set_viewport_size({"width": width, "height": 664})
    reader.open("notebooks/best-of.html")
    page.mouse.move(width - 10, 300)
    page.mouse.wheel(0, 3000)
    page.wait_for_function("scrollY >= 3000")
    page.mouse.wheel(0, -300)
    button = page.locator("#pst-back-to-top")
    expect(button).to_have_attribute("style", re.compile("display: block"))  # the theme asks for it
    expect(button).to_be_hidden()


def test_every_page_asks_for_the_themes_files_at_one_address(site):
    """Or a reader would download them twice. No page needs the script of the theme's icons."""
    addresses = set()
    for name in PAGES:
        html = (site / f"{name}.html").read_text(encoding="utf-8")
        addresses |= set(re.findall(r'(?:href|src)="\.\./(_static/[^"]+)"', html))
    files = [address.partition("?")[0] for address in addresses]
    assert len(files) == len(set(files)) > 20
    assert [file for file in files if file.endswith("fontawesome.js")] == []


def test_the_site_suits_github_pages_and_an_iphone(site):
    assert (site / ".nojekyll").is_file()
    assert 'rel="icon"' in (site / "index.html").read_text(encoding="utf-8")
    for app in ("tracker", "scorekeeper"):
        assert 'rel="apple-touch-icon"' in (site / f"book/{app}.html").read_text(encoding="utf-8")
        manifest = json.loads((site / "_static" / f"{app}.webmanifest").read_text())
        assert manifest["start_url"] == f"../book/{app}.html"
        assert all((site / "_static" / icon["src"]).is_file() for icon in manifest["icons"])
