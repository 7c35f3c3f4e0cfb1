"""Watching the games in a browser."""

import json
import re
import time

import pytest
from playwright.sync_api import expect

from browsing import PHONE, SEEN, Reader, choose, tab_to
from horsesense import derby
from horsesense._core.estimate import from_count
from horsesense.live.apps import find
from support import assert_within_noise, text_of

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]

FRONT, ODDS = "book/index.html", "notebooks/derby-odds.html"
STAGES = [
    (FRONT, 0),
    (ODDS, 0),
    (ODDS, 1),
    ("notebooks/derby-kitty.html", 0),
    ("notebooks/horse-turns.html", 0),
    ("notebooks/best-of.html", 0),
]
# Notes what a screen reader would be told, and each height that the panel has.
LISTEN = """panel => {
    window.told = [];
    window.heights = new Set();
    const region = panel.querySelector(".hs-said [aria-live]");
    const hear = () => region.querySelector("[aria-hidden]") || told.push(region.textContent);
    const changes = {subtree: true, childList: true, characterData: true};
    new MutationObserver(hear).observe(region, changes);
    new ResizeObserver(() => heights.add(panel.offsetHeight)).observe(panel);
}"""


def stage(reader, path, index=0):
    if path == FRONT:
        reader.page.goto(reader.address + path)
    else:
        reader.open(path)
    panel = reader.page.locator(".hs-panel").nth(index)
    panel.locator(".hs-play").scroll_into_view_if_needed()
    return panel


def press(panel, label):
    panel.get_by_role("button", name=label, exact=True).click()


def said(panel):
    return panel.locator(".hs-said [aria-live]")


def until(panel, words):
    expect(said(panel)).to_contain_text(words, timeout=60_000)


def replaying(panel):
    expect(panel).to_have_attribute("data-replaying", "", timeout=30_000)


def ended(panel):
    expect(panel).not_to_have_attribute("data-replaying", "", timeout=30_000)


def wins(panel):
    counts = panel.locator("[data-says^=count]").all_text_contents()
    return {h: int(count.replace(",", "")) for h, count in zip(derby.HORSES, counts, strict=True)}


@pytest.mark.parametrize("path", [FRONT, ODDS])
def test_a_horse_is_picked_and_runs_and_its_odds_emerge(reader, path):
    panel = stage(reader, path)
    picture, marks = panel.locator(".hs-chart"), panel.locator("svg [data-exact]")
    assert "20.1" not in panel.inner_text()
    expect(marks).to_be_hidden()
    panel.locator('[data-event][data-value="7"]').tap()
    until(panel, "backing horse 7")
    press(panel, "Play 1")
    replaying(panel)
    expect(picture).to_contain_text(re.compile(r"Roll \d"), timeout=30_000)
    during = picture.evaluate(SEEN)
    assert min(during["left"].values()) > 0.03
    assert sum(wins(panel).values()) == 0
    expect(marks).to_be_hidden()

    until(panel, "won race 1.")
    winner = int(re.search(r"Horse (\d+) won", said(panel).inner_text())[1])
    seen = picture.evaluate(SEEN)
    assert [int(h) for h, left in seen["left"].items() if left < 0.03] == [winner]
    assert sum(seen["pips"]) == winner
    assert wins(panel)[winner] == 1
    expect(marks).to_be_visible()

    for _ in range(3):
        press(panel, "Play 1,000")
    until(panel, "of 3,001.")
    counts, exact = wins(panel), derby.forecast().win
    assert f"Your horse, 7, has won {counts[7]} of 3,001. Its exact chance is 3.5%." in (
        said(panel).inner_text()
    )
    assert_within_noise((from_count(counts[h], 3001), exact[h]) for h in exact)
    time.sleep(0.5)  # the bars are still growing
    bars = [bar.bounding_box() for bar in panel.locator("[data-tally] > rect").all()]
    ticks = [tick.bounding_box() for tick in marks.locator("path").all()]
    a_win = bars[0]["width"] / counts[2]
    for number, bar, tick in zip(derby.HORSES, bars, ticks, strict=True):
        assert bar["width"] == pytest.approx(a_win * counts[number], abs=0.5)
        middle = tick["x"] + tick["width"] / 2
        assert middle - bar["x"] == pytest.approx(a_win * 3001 * exact[number], abs=0.5)
    press(panel, "Start again")
    until(panel, "backing horse 7")
    assert sum(wins(panel).values()) == 0


def test_the_horses_end_where_the_films_dice_put_them(reader):
    panel = stage(reader, f"{ODDS}?scratches=7,3,10,9&board=sprint")
    press(panel, "Play 1")
    until(panel, "won race 1.")
    picture, scene = panel.locator(".hs-chart"), {}
    race = derby.Race((7, 3, 10, 9), rules=derby.Rules("sprint"))
    for _, changes in json.loads(picture.get_attribute("data-film"))[1:-1]:
        scene |= changes
        race = race.after(scene["a"] + scene["b"])
    seen = picture.evaluate(SEEN)["left"]
    for number, left in race.steps_left.items():
        assert seen[str(number)] * race.rules.board[number - 2] == pytest.approx(left, abs=0.2)
    expect(reader.page.locator("[data-panel=derby-stopwatch]")).to_contain_text(
        "2 and 7 steps", timeout=60_000
    )


@pytest.mark.parametrize(("path", "index"), STAGES)
def test_the_motion_can_be_skipped_moves_nothing_else_and_is_told_once(reader, path, index):
    panel = stage(reader, path, index)
    panel.evaluate(LISTEN)
    press(panel, "Play 1")
    replaying(panel)
    assert reader.page.evaluate("told") == []
    press(panel, "Skip")
    assert panel.get_attribute("data-replaying") is None
    assert len(reader.page.evaluate("told")) == 1
    press(panel, "Play 1,000")
    until(panel, "1,001")
    assert len(reader.page.evaluate("told")) == 2
    assert reader.page.evaluate("heights.size") == 1


@pytest.mark.parametrize("path", [FRONT, ODDS])
def test_the_controls_work_during_a_race(reader, path):
    panel = stage(reader, path)
    press(panel, "Play 1")
    replaying(panel)
    panel.locator('[data-event][data-value="4"]').click()
    expect(panel.get_by_label("Your horse")).to_have_value("4")
    replaying(panel)
    tab_to(panel.get_by_role("button", name="Play 1", exact=True))
    reader.page.keyboard.press("Enter")
    until(panel, re.compile(r"won race 2\. Your horse, 4"))
    assert sum(wins(panel).values()) == 2
    press(panel, "Play 1")
    replaying(panel)
    press(panel, "Start again")
    until(panel, "backing horse 4")
    ended(panel)
    assert set(map(round, panel.locator(".hs-chart").evaluate(SEEN)["left"].values())) == {1}
    choose(panel.get_by_label("Your horse"), 12)
    until(panel, "backing horse 12")


@pytest.mark.parametrize("path", [FRONT, ODDS])
def test_nothing_moves_for_a_reader_who_asks_for_that(reader, path):
    reader.page.emulate_media(reduced_motion="reduce")
    panel = stage(reader, path)
    panel.evaluate("""panel => {
        window.totals = new Set();
        const tally = panel.querySelector("[data-tally]");
        new MutationObserver(() => {
            totals.add(tally.style.getPropertyValue("--played"));
            window.moved ||= panel.getAnimations({subtree: true}).length > 0
                || panel.hasAttribute("data-replaying");
        }).observe(panel, {subtree: true, attributes: true});
    }""")
    press(panel, "Play 1")
    until(panel, "won race 1.")
    press(panel, "Play 1,000")
    until(panel, "won race 1,001.")
    assert set(reader.page.evaluate("[...totals]")) <= {"0", "1", "1001"}
    assert reader.page.evaluate("moved") is False


def test_a_press_before_python_has_come_is_kept(browser, address):
    with browser.new_context(**PHONE) as context:
        reader, held = Reader(context, address), []
        context.route("**/pyodide.js", lambda route: held.append(route))
        with context.expect_event("request", lambda request: request.url.endswith("/pyodide.js")):
            reader.page.goto(address + ODDS, wait_until="domcontentloaded")
        reader.panel.locator('[data-event][data-value="7"]').tap()
        press(reader.panel, "Play 1")
        expect(reader.panel.get_by_text("Python is on its way")).to_be_visible()
        held[0].continue_()
        context.unroute("**/pyodide.js")
        expect(reader.panel).to_have_attribute("data-replaying", "", timeout=90_000)
        until(reader.panel, "won race 1. Your horse, 7")
        expect(reader.panel.get_by_text("Python is on its way")).to_be_hidden()


def test_the_front_page_says_what_the_panel_would_and_never_counts_a_race_twice(reader):
    reader.page.emulate_media(reduced_motion="reduce")
    panel, odds = stage(reader, FRONT), find("derby-odds")
    choose(panel.get_by_label("Your horse"), 4)
    panel.get_by_label("Show the exact odds").check()
    assert said(panel).inner_text() in text_of(
        odds.page(odds.changed({}, {"horse": 4, "exact": True}))
    )
    for _ in range(101):
        press(panel, "Play 1,000")
    until(panel, "You have seen all the races")
    assert sum(wins(panel).values()) == 100_000


def test_a_lane_is_dragged_or_keyed_and_the_shares_follow(reader):
    reader.open("notebooks/derby-board.html")
    page, lane = reader.page, reader.panel.get_by_label("Steps for horses 2 and 12")
    lane.scroll_into_view_if_needed()
    handles = [each.bounding_box() for each in reader.panel.locator(".hs-board rect[rx='7']").all()]
    (x, y), (goal, _) = ((h["x"] + h["width"] / 2, h["y"] + h["height"] / 2) for h in handles[:2])
    assert (goal - x) / 3 > 12  # pixels to a step
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(goal, y, steps=6)
    page.mouse.up()
    board = derby.Board.rated(derby.Rules((6, 6, 8, 11, 14, 16)))
    assert f"{100 * board.spread:.2f} points" in reader.text()
    assert "4, 6, 8, 10, 12, 13" not in reader.text()
    expect(page.locator(".hs-answer")).to_be_hidden()
    for index, steps in enumerate((-2, 0, 0, -1, -2, -3)):
        tab_to(reader.field(f"pair:{index + 2}"))
        for _ in range(-steps):
            page.keyboard.press("ArrowLeft")
    assert "You have found the fairest board" in reader.text()
    page.get_by_text("Show the answer").click()
    expect(page.locator(".hs-answer")).to_contain_text("4, 6, 8, 10, 12, 13", use_inner_text=True)


def test_a_finger_moves_a_lane_by_one_step_and_scrolls_without_moving_any(reader):
    reader.open("notebooks/derby-board.html")
    screen = reader.page.context.new_cdp_session(reader.page)
    grip, lane = reader.panel.locator("[data-drag='end:4']"), reader.field("pair:4")

    def middle():
        grip.scroll_into_view_if_needed()
        box = grip.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def swipe(x, y, across, down):
        places = [{"x": x + across * n / 10, "y": y + down * n / 10} for n in range(11)]
        for n, place in enumerate(places):
            kind = "touchMove" if n else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [place]})
            time.sleep(0.03)
        time.sleep(0.2)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        reader.text()

    x, y = middle()
    swipe(x + 8, y, 13, 0)
    expect(lane).to_have_value("9")
    for aside in (0, 120):
        (x, y), before = middle(), reader.page.evaluate("scrollY")
        swipe(x + aside, y, 3, -80)
        assert reader.page.evaluate("scrollY") > before
        expect(lane).to_have_value("9")
    for aside, steps in ((42, "12"), (-14, "11")):
        x, y = middle()
        reader.page.touchscreen.tap(x + aside, y)
        expect(lane).to_have_value(steps)
        reader.text()


def test_after_back_the_front_page_agrees_with_its_controls(reader):
    panel = stage(reader, FRONT)
    choose(panel.get_by_label("Your horse"), 2)
    press(panel, "Play 100")
    until(panel, "of 100.")
    reader.page.get_by_role("link", name="Time them with a stopwatch").click()
    expect(reader.page.locator("[data-panel=derby-stopwatch] .hs-play")).to_be_in_viewport(ratio=1)
    reader.page.go_back()
    expect(panel.get_by_label("Your horse")).to_have_value("2")
    until(panel, "Its exact chance is 20.1%")
    expect(panel.locator("svg [data-exact]")).to_be_visible()


def test_the_keyboard_brings_the_whole_race_into_view(reader):
    reader.page.set_viewport_size({"width": 1280, "height": 720})
    reader.open(ODDS)
    tab_to(reader.panel.get_by_role("button", name="Play 1", exact=True))
    expect(reader.panel.locator(".hs-chart")).to_be_in_viewport(ratio=1)
    expect(reader.panel.locator(".hs-play")).to_be_in_viewport(ratio=1)
