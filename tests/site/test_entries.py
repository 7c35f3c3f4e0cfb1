"""What was typed or tapped is what counts."""

import re

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, type_over

pytestmark = [pytest.mark.slow, pytest.mark.browser]
TRACKER = "book/tracker.html"
# Chromium leaves a field when a link is tapped. This makes it like a phone that does not.
KEEP_FOCUS = "addEventListener('mousedown', event => event.preventDefault(), {once: true})"


@pytest.fixture
def visitor(browser, address):
    with browser.new_context(**PHONE, service_workers="block") as context:
        yield Reader(context, address)


def before_python(reader):
    """Reload, and hold Python back until the result is called."""
    held, context = [], reader.page.context
    context.route("**/pyodide.js", lambda route: held.append(route))
    reader.page.reload(wait_until="domcontentloaded")
    expect(reader.panel).to_have_attribute("data-state", "starting")

    def release():
        context.unroute("**/pyodide.js")
        reader.page.reload()
        return reader.text()

    return release


def test_links_downloads_and_the_address_have_the_board_that_was_typed(visitor):
    page, panel = visitor.page, visitor.panel
    visitor.open("notebooks/derby-board.html")
    visitor.unfold()
    board, template = panel.locator("[name=board]"), panel.get_by_role("link", name="template")
    type_over(board, "4 6 8 10 12 43")
    page.evaluate(KEEP_FOCUS)
    with page.expect_download() as download:
        template.tap()
    expect(board).to_be_focused()
    assert "43 steps" in download.value.path().read_text()
    expect(page).to_have_url(re.compile(r"\?board=4,6,8,10,12,43,12,10,8,6,4$"))
    page.reload()
    assert "On the board 4, 6, 8, 10, 12, 43," in visitor.text()
    expect(panel.locator('[name="pair:2"]')).to_have_attribute("max", "60")
    visitor.unfold()
    link = panel.get_by_role("link", name="Open this board")
    type_over(board, "4 6 8")
    link.tap()
    expect(panel.get_by_role("alert").first).to_contain_text("needs 11 lanes")
    expect(board).to_be_focused()
    type_over(board, "4 6 8 10 12 13")
    link.tap()
    page.wait_for_url("**/tracker.html")
    assert "7 0/13" in visitor.text()
    assert "must be a chance" in visitor.open("notebooks/best-of.html?p=7")
    assert "64.8%" not in visitor.open("notebooks/best-of.html?need=4&of=7&utm=x")


def test_a_refused_hand_stays_with_its_message_and_names_and_hands_fit(visitor):
    visitor.open(TRACKER)
    visitor.unfold()
    visitor.type("names", "Grandma Wilhelmina\nBo")
    hand = visitor.panel.get_by_label("Cards of Grandma")
    visitor.type("hand:Grandma Wilhelmina", "2 5 13")
    expect(visitor.panel.locator(".hs-mistake")).to_be_in_viewport()
    assert "not '13'" in visitor.type("hand:Bo", "q j 4")
    expect(hand).to_have_value("2 5 13")
    expect(hand).to_have_attribute("aria-invalid", "true")
    expect(visitor.panel.get_by_label("Cards of Bo")).to_have_value("4 J Q")
    assert "not '13'" not in visitor.press("Deal new cards")
    cut = "all => all.filter(f => f.scrollWidth > f.clientWidth || f.scrollHeight > f.clientHeight)"
    assert visitor.panel.locator(".hs-hand > *, [name=names]").evaluate_all(cut) == []
    visitor.press("Undo")
    expect(visitor.panel.get_by_label("Cards of Bo")).to_have_value("4 J Q")


def test_early_taps_act_on_the_game_that_is_shown_and_outlast_a_reload(visitor):
    visitor.open(TRACKER)
    visitor.press(7, 3, 10, 9, 4)
    visitor.page.evaluate("""() => { for (const key in localStorage) if (key.endsWith(":drawn"))
        localStorage[key + "-by"] = "an older build" }""")
    release = before_python(visitor)
    expect(visitor.panel).to_contain_text("Rolls (1): 4")
    for roll in "56":
        visitor.panel.get_by_role("button", name=roll, exact=True).tap()
    assert "Rolls (3): 4, 5, 6." in release()
    visitor.page.evaluate(
        "for (const k in localStorage) if (k.endsWith(':drawn')) delete localStorage[k]"
    )
    release = before_python(visitor)
    expect(visitor.panel.locator(".hs-pad")).to_be_hidden()
    assert "Rolls (3): 4, 5, 6." in release()


def test_the_coach_keeps_to_the_row_that_was_meant(visitor):
    panel = visitor.panel
    visitor.open("notebooks/horse-match.html")
    visitor.unfold()
    visitor.type("edit:mine:half court", "17 of 10")
    remove = panel.locator("[name=remove]")
    remove.first.hover()
    box = remove.first.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # A double tap, whose second half comes once the next row has moved up under the finger.
    visitor.page.mouse.click(*spot)
    visitor.page.wait_for_function("!document.querySelector('[data-busy]')")
    visitor.page.mouse.click(*spot)
    expect(remove.first).to_be_focused()  # so it did land on a button
    assert "at least as many attempts" in visitor.text()
    expect(remove).to_have_count(5)
    expect(panel.get_by_label("Your chance on half court")).to_have_value("17 of 10")
    release = before_python(visitor)
    visitor.unfold()
    type_over(panel.get_by_label("Name of shot 2"), "stripe")
    type_over(panel.get_by_label("Your chance on free throw"), "33%")
    visitor.page.keyboard.press("Tab")
    release()
    expect(panel.get_by_label("Your chance on stripe")).to_have_value("33%")
