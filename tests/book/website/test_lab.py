import json
import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from playwright.sync_api import expect

from browsing import choose, click_label
from horsesense_book.chapters.kernels import own_kernel_path
from support import ROOT

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser, pytest.mark.xdist_group("lab")]

CELLS = [
    "from horsesense.live import panel\n"
    'tracker = panel("tracker", scratches=[7, 3, 10, 9])\ntracker',
    'print("Python sees", tracker.rolls)\ntracker.base = 0.5',
    'panel("best-of")',
    'panel("coach", shots="dunk,7 of 10,5 of 10", letters=26)',
]


@pytest.fixture(scope="module")
def kernels():
    with own_kernel_path() as folder:
        yield folder


@pytest.fixture(scope="module")
def lab(tmp_path_factory, kernels):
    tmp_path = tmp_path_factory.mktemp("lab")
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(c) for c in CELLS], metadata={"kernelspec": kernel}
    )
    nbformat.write(notebook, tmp_path / "try.ipynb")
    for name in ("best-of", "evidence"):
        shutil.copy(ROOT / "notebooks" / f"{name}.ipynb", tmp_path)
    with jupyterlab(tmp_path, kernels, "--allow-root", "--ip=127.0.0.1") as (root, token):
        yield f"{root}lab/tree/try.ipynb?token={token}"


@contextmanager
def jupyterlab(tmp_path, kernels, *arguments):
    """A server in a folder: its address and its token."""
    folders = (
        "JUPYTER_RUNTIME_DIR",
        "JUPYTER_CONFIG_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "JUPYTER_DATA_DIR",
    )
    options = [
        "--no-browser",
        "--port=0",
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    env = os.environ | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    env["JUPYTER_PATH"] = kernels
    with subprocess.Popen(
        [sys.executable, "-m", "jupyterlab", *arguments, *options], cwd=tmp_path, env=env
    ) as server:
        try:
            started = tmp_path / "jupyter" / f"jpserver-{server.pid}-open.html"
            while not started.exists():
                assert server.poll() is None
                time.sleep(0.2)
            about = json.loads(started.with_name(f"jpserver-{server.pid}.json").read_text())
            yield about["url"], about["token"]
        finally:
            server.terminate()


def test_a_panel_in_jupyterlab(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 1400})
    page.set_default_timeout(90_000)
    page.goto(lab)
    page.get_by_text("Python 3 | Idle").wait_for()
    editors = page.locator(".jp-Notebook .jp-InputArea-editor")
    editors.first.click()
    page.keyboard.press("Shift+Enter")
    panel = page.locator("[data-panel=tracker][role=group]")
    for roll in (7, 4, 6, 7, 10):
        panel.get_by_role("button", name=str(roll), exact=True).click()
    expect(panel.locator("[aria-live]")).to_contain_text("$11.25", timeout=30_000)
    expect(panel).to_contain_text("22.7%")
    editors.nth(1).click()
    page.keyboard.press("Shift+Enter")
    page.get_by_text("Python sees [7, 4, 6, 7, 10]").wait_for()
    expect(panel).to_contain_text("$22.50", timeout=30_000)
    expect(panel.locator("[name=base]")).to_have_value("0.50")

    panel.get_by_text("Players", exact=True).click()
    names = panel.locator("[name=names]")
    names.click()
    page.keyboard.type("Ann\nBo")
    expect(names).to_have_value("Ann\nBo")
    panel.get_by_text("Save and share").click()
    panel.get_by_text("Link to this game").click()
    expect(panel.locator(".hs-link input")).to_have_value(re.compile(r"tracker\.html#game="))
    editors.nth(2).click()
    page.keyboard.press("Shift+Enter")
    explorer = page.locator("[data-panel=best-of][role=group]")
    slider = explorer.locator("[name=p]")
    click_label(slider)
    for key in ("ArrowUp", "ArrowUp", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(explorer).to_contain_text("Chance p: 62%")
    expect(slider).to_be_focused()
    explorer.get_by_role("button", name="Play 1", exact=True).click()
    expect(explorer).to_have_attribute("data-replaying", "", timeout=30_000)
    explorer.get_by_role("button", name="Play 1,000").click()
    expect(explorer).to_contain_text("In 1,001 games", timeout=30_000)
    editors.nth(3).click()
    page.keyboard.press("Shift+Enter")
    coach = page.locator("[data-panel=coach][role=group]")
    expect(coach).to_contain_text("90% interval", timeout=30_000)
    choose(coach.get_by_label("Your letters"), 25)  # its interval is yet to be worked out
    expect(coach.locator(".hs-lead")).not_to_contain_text(">99.9%", timeout=30_000)
    expect(coach.locator("[data-more]")).to_have_count(0, timeout=30_000)
    expect(page.locator(".hs-stored:visible")).to_have_count(0)

    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and ".ipynb" in reply.url
    ):
        page.keyboard.press("Control+s")
    for session in page.request.get(lab.replace("lab/tree/try.ipynb", "api/sessions")).json():
        page.request.delete(lab.replace("lab/tree/try.ipynb", f"api/sessions/{session['id']}"))
    page.close()
    page = browser.new_page(viewport={"width": 1200, "height": 1400})
    page.goto(lab)
    lost = page.get_by_text("model not found").first
    lost.wait_for(state="attached", timeout=90_000)
    expect(lost).to_be_hidden()
    expect(page.locator(".hs-stored").first).to_be_visible()
    page.close()


def test_a_notebook_that_is_not_trusted_shows_its_panels_chart(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 2000})
    page.goto(lab.replace("try.ipynb", "best-of.ipynb") + "&reset")
    stored = page.locator(".hs-stored").last
    expect(stored).to_contain_text("take 2 of 3", timeout=90_000)
    expect(page.locator(".jp-OutputArea style")).to_have_count(0)  # so it is truly not trusted
    assert stored.locator("img").evaluate("i => i.decode().then(() => i.naturalWidth)") > 100
    expect(stored).not_to_contain_text("20%")
    colours = stored.locator(".hs-legend b").evaluate_all(
        "b => b.map(k => getComputedStyle(k).color)"
    )
    assert len(set(colours)) == 2
    page.close()


def test_a_tally_is_tested_in_its_chapter(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 2400})
    page.set_default_timeout(90_000)
    page.goto(lab.replace("try.ipynb", "evidence.ipynb") + "&reset")
    page.get_by_text("| Idle").wait_for()
    page.locator(".jp-Notebook .jp-MarkdownCell:visible").first.click()
    for _ in range(5):
        page.keyboard.press("Shift+Enter")
    panel = page.locator("[data-panel=tally][role=group]")
    panel.get_by_label("Wins of horse 2", exact=True).click()
    page.keyboard.type("9\t2\t3\t1\t0\t2\t1\t3\t4\t5\t10")
    panel.get_by_role("button", name="Play 1,000").click()
    expect(panel).to_contain_text("Of 1,000 evenings", timeout=30_000)
    expect(panel).to_contain_text("Your tally: 28.75")
    page.close()


def test_under_make_lab_a_chapters_links_lead_to_the_manual_and_back(browser, kernels, tmp_path):
    for folder in ("book", "notebooks"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    recipe = subprocess.check_output(["make", "--dry-run", "lab"], cwd=ROOT, text=True)
    arguments = re.search("jupyter lab (.*)", recipe)[1].split()
    with (
        jupyterlab(tmp_path, kernels, *arguments) as (root, token),
        browser.new_page(viewport={"width": 1200, "height": 2400}) as page,
    ):
        page.set_default_timeout(90_000)
        page.goto(f"{root}?token={token}")
        page.locator(".jp-DirListing").get_by_text("derby-race.ipynb").dblclick()
        page.locator(".jp-Notebook a[href*='tracker.md']").first.click()
        manual = page.locator(".jp-MarkdownViewer:visible")
        expect(manual.get_by_role("heading", name="Race tracker")).to_be_visible(timeout=30_000)
        expect(manual.get_by_role("link", name="open the tracker")).to_be_visible()
        manual.get_by_role("link", name="Game night").click()
        expect(manual.get_by_role("heading", name="Game night")).to_be_visible(timeout=30_000)
        page.locator(".jp-DirListing").get_by_text("evidence.ipynb").dblclick()
        chapter = page.locator(".jp-Notebook:visible")
        section = chapter.locator("p").filter(has_text="Does a hit make the next")
        section.wait_for(state="attached")  # JupyterLab draws its later cells when it is idle
        chapter.get_by_role("link", name="your own shots for streaks").click()
        expect(section).to_be_in_viewport(timeout=15_000)
