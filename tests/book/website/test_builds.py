"""The stock jupyter-book command, on a small copy of the book."""

import os
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from browsing import Reader, serving, type_over
from horsesense_book.chapters.sources import PublishError
from horsesense_book.website import building
from horsesense_book.website.runtime import PYODIDE_CDN, pyodide_files
from support import ROOT, unavailable

pytestmark = pytest.mark.exhaustive


@pytest.fixture
def small_book(tmp_path):
    shutil.copytree(ROOT / "lib", tmp_path / "lib")
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/tracker\n")
    (tmp_path / "book").mkdir()
    for name in ("icon.svg", "tracker.webmanifest"):
        shutil.copy(ROOT / "book" / name, tmp_path / "book")
    page = (ROOT / "book" / "tracker.md").read_text(encoding="utf-8")
    (tmp_path / "book" / "tracker.md").write_text(page[: page.index("Tap the")], encoding="utf-8")
    return tmp_path


def build(book, **env):
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    env = {**os.environ, "PYTHONPATH": str(book / "lib"), **env}
    return subprocess.run(command, cwd=book, env=env, capture_output=True, text=True, check=False)


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def add_chapter(book, name):
    """The result is its lines in the table of contents."""
    parts = f"parts:\n- chapters:\n  - file: notebooks/{name}\n"
    edit(book / "_toc.yml", "tracker\n", f"tracker\n{parts}")
    (book / "notebooks").mkdir()
    shutil.copy(ROOT / "notebooks" / f"{name}.ipynb", book / "notebooks")
    return parts


def test_a_change_in_the_package_shows_and_a_failing_cell_fails(small_book):
    page = small_book / "_build" / "html" / "book" / "tracker.html"
    parts = add_chapter(small_book, "derby-race")
    assert build(small_book, HORSESENSE_REPOSITORY="https://github.com/a/b").returncode == 0
    assert "48.90" not in page.read_text(encoding="utf-8")
    assert 'href="https://github.com/a/b"' in page.read_text(encoding="utf-8")
    assert "mybinder" not in page.read_text(encoding="utf-8")
    chapter = (page.parents[1] / "notebooks" / "derby-race.html").read_text(encoding="utf-8")
    assert "mybinder.org/v2/gh/a/b/main?urlpath=lab/tree/notebooks/derby-race.ipynb" in chapter
    edit(small_book / "_toc.yml", parts, "")
    edit(
        small_book / "lib" / "horsesense" / "derby" / "rules" / "house.py",
        "base: float = 0.25",
        "base: float = 0.5",
    )
    assert build(small_book).returncode == 0
    assert "48.90" in page.read_text(encoding="utf-8")
    edit(small_book / "book" / "tracker.md", 'panel("tracker")', "1 / 0")
    failed = build(small_book)
    assert failed.returncode != 0
    assert "ZeroDivisionError" in failed.stderr


@pytest.mark.browser
def test_without_npm_the_front_pages_race_runs_or_says_why_not(small_book, browser):
    page = small_book / "book" / "tracker.md"
    edit(page, "from horsesense.live import panel", "from horsesense_book.website import front")
    edit(page, 'panel("tracker")', "from IPython.display import HTML\nHTML(front.recorded_race())")
    assert build(small_book, PATH="").returncode == 0
    site = small_book / "_build" / "html"
    with serving(site) as address, browser.new_page() as tab:
        tab.goto(f"{address}book/tracker.html")
        tab.get_by_role("button", name="Play 100", exact=True).click()
        expect(tab.locator(".hs-said")).to_contain_text("100")
        tab.goto((site / "book" / "tracker.html").as_uri())
        expect(tab.get_by_role("status")).to_contain_text("The race cannot run")


def test_a_site_that_was_deleted_gets_its_figures_back_from_the_last_run(small_book):
    add_chapter(small_book, "best-of")
    site, pictures = small_book / "_build" / "html", []
    for _ in range(2):
        assert build(small_book).returncode == 0
        pictures.append(sorted([*site.glob("_images/*"), *site.glob("figures/*")]))
        shutil.rmtree(site)
    assert pictures[0] == pictures[1] != []


@pytest.mark.browser
def test_without_npm_the_site_works_from_its_modules_and_the_cdn(small_book, browser):
    add_chapter(small_book, "best-of")
    files = pyodide_files() or unavailable("npm could not get Pyodide, to stand in for its CDN")
    built = build(small_book, PATH="")
    assert "load it from cdn.jsdelivr.net" in built.stdout
    assert not list((small_book / "_build").rglob("*.bin"))

    def from_disk(route):
        name = route.request.url.removeprefix(PYODIDE_CDN)
        kind = "application/wasm" if name.endswith("wasm") else "text/javascript"
        route.fulfill(
            body=files[name], content_type=kind, headers={"Access-Control-Allow-Origin": "*"}
        )

    context = browser.new_context(service_workers="block")
    context.route(f"{PYODIDE_CDN}*", from_disk)
    with serving(small_book / "_build" / "html") as address:
        reader = Reader(context, address)
        reader.open("book/tracker.html")
        assert "Kitty $10.25" in reader.press(7, 3, 10, 9, 7)
        reader.open("notebooks/best-of.html")
        spare = reader.page.locator(".tag_spare")
        type_over(spare.get_by_role("textbox"), "6 * 7")
        spare.get_by_role("button", name="Run").click()
        expect(spare.locator(".hs-yours")).to_have_text("42", timeout=90_000)
    assert [each for each in reader.trouble if not each.startswith(PYODIDE_CDN)] == []
    reader.page.goto((small_book / "_build" / "html" / "book" / "tracker.html").as_uri())
    expect(reader.panel.get_by_role("status")).to_contain_text("horsesense serve")


def test_a_slip_in_a_chapter_is_told_once_with_the_chapters_name(small_book, monkeypatch):
    add_chapter(small_book, "best-of")
    edit(small_book / "notebooks" / "best-of.ipynb", "import Random", "import Randomm")
    monkeypatch.setattr(building, "BOOK", small_book)
    with pytest.raises(PublishError, match=r"^notebooks/best-of\.ipynb failed") as failure:
        building.build(small_book / "site")
    assert failure.value.message.count("An error occurred") == 1
    assert "cannot import name 'Randomm'" in failure.value.message
    assert "sphinx" not in failure.value.message
