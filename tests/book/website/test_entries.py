"""What was typed or tapped is what counts."""

import json
import re
from collections import Counter
from random import Random

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, type_over
from support import INPUTS

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
TRACKER = "book/tracker.html"
# Chromium leaves a field when a link is tapped. This makes it like a phone that does not.
KEEP_FOCUS = "addEventListener('mousedown', event => event.preventDefault(), {once: true})"
WATCH_REQUESTS = """window.asked = [];
    navigator.storage.persist = async () => asked.push("persist");
    navigator.wakeLock.request = async kind =>
        (asked.push(kind), {release: async () => void asked.push("release")});"""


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


def test_links_downloads_and_a_reload_have_the_board_that_was_typed(visitor):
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
    page.reload()
    visitor.text()
    expect(
        visitor.panel.get_by_role("img", name="steps number 4, 6, 8, 10, 12, 43,")
    ).to_be_visible()
    expect(panel.locator('[name="pair:2"]')).to_have_attribute("max", "43")
    visitor.unfold()
    link = panel.get_by_role("link", name="Open this board")
    type_over(board, "4 6 8")
    link.tap()
    expect(panel.get_by_role("alert").first).to_contain_text("needs 11 lanes")
    expect(panel.get_by_role("alert").first).to_contain_text("That was not done")
    expect(board).to_be_focused()
    type_over(board, "4 6 8 10 12 13")
    link.tap()
    page.wait_for_url("**/tracker.html")
    assert "7 0/13" in visitor.text()


def test_a_refused_hand_stays_with_its_message_and_names_and_hands_fit(visitor):
    visitor.open(TRACKER)
    visitor.unfold()
    visitor.type("names", "Grandma Wilhelmina\nBo")
    hand = visitor.panel.get_by_label("Cards of Grandma")
    visitor.type("hand:Grandma Wilhelmina", "2 5 13")
    expect(visitor.panel.locator(".hs-mistake")).to_be_in_viewport()
    assert "not '13'. The dashed fields wait" in visitor.type("hand:Bo", "q j 4")
    expect(hand).to_have_value("2 5 13")
    expect(hand).to_have_attribute("aria-invalid", "true")
    assert "Bo: 3 cards" in visitor.press("Put it back")
    visitor.type("hand:Grandma Wilhelmina", "2 5 13")
    assert "not '13'" not in visitor.press("Deal the cards")
    cut = "all => all.filter(f => f.scrollWidth > f.clientWidth || f.scrollHeight > f.clientHeight)"
    assert visitor.panel.locator("[data-form=hands] textarea, [name=undo]").evaluate_all(cut) == []
    visitor.press("Undo")
    expect(visitor.panel.get_by_label("Cards of Bo")).to_have_value("4 J Q")


def test_early_taps_act_on_the_game_that_is_shown_and_outlast_a_reload(visitor):
    visitor.open(TRACKER)
    visitor.press(7, 3, 10, 9, 4)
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
    visitor.fill_in("Your chance on half court", "17 of 10")
    remove = panel.locator("[name=remove]")
    remove.first.hover()
    box = remove.first.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    # A double tap, whose second half comes once the next row has moved up under the finger.
    visitor.page.mouse.click(*spot)
    visitor.page.wait_for_function("!document.querySelector('[data-busy]')")
    visitor.page.mouse.click(*spot)
    expect(remove.first).to_be_focused()  # so it did land on a button
    assert "no more makes than attempts" in visitor.text()
    expect(remove).to_have_count(5)
    expect(panel.get_by_label("Your chance on half court")).to_have_value("17 of 10")
    release = before_python(visitor)
    visitor.unfold()
    type_over(panel.get_by_label("Name of free throw"), "stripe")
    type_over(panel.get_by_label("Your chance on free throw"), "33%")
    visitor.page.keyboard.press("Tab")
    release()
    expect(panel.get_by_label("Your chance on stripe")).to_have_value("33%")


def stored(reader, key):
    texts = reader.page.evaluate("Object.entries(localStorage)")
    return json.loads(next(text for name, text in texts if name.endswith(f":{key}")))


def mistakes(reader):
    return reader.panel.locator("[aria-invalid]").count()


@pytest.fixture
def third(visitor):
    """In the middle of the third race of an evening."""
    visitor.open(TRACKER)
    visitor.unfold()
    visitor.choose_file(INPUTS / "evening-in-race-three.json")
    expect(visitor.panel).to_contain_text("To settle up")
    return visitor


def test_hands_typed_in_any_order_count_whenever_they_are_valid_together(third):
    assert "press Correct this race" in third.type("base", "0.07")
    assert "press Correct this race" not in third.press("Correct this race")
    assert stored(third, "game")["races"][2]["base"] == 0.07
    race, random, seen = stored(third, "game")["races"][2], Random(1), Counter()
    held = hands = dict(zip(race["players"], race["hands"], strict=True))
    for _ in range(6):
        # Two cards are swapped, or one is moved. The hands are typed in any order, after a slip.
        a, b = random.sample(list(hands), 2)
        mine, theirs = (random.sample(hands[name], len(hands[name])) for name in (a, b))
        back = random.randrange(2)
        steps = [(a, mine[1:] + theirs[:back]), (b, theirs[back:] + mine[:1])]
        random.shuffle(steps)
        steps.insert(0, (random.choice([a, b]), [13]))
        for name, cards in steps:
            type_over(third.field(f"hand:{name}"), " ".join(map(str, cards)))
            third.page.keyboard.press(random.choice(["Tab", "Enter"]))
            third.text()
            hands = hands | {name: sorted(cards)}
            counts = Counter(card for hand in hands.values() for card in hand)
            seen[valid := 13 not in counts and max(counts.values()) <= 4] += 1
            held = hands if valid else held
            assert stored(third, "game")["races"][2]["hands"] == list(held.values())
            assert mistakes(third) == (not valid)
    assert min(seen[True], seen[False]) >= 6
    third.type("hand:Ann", "13")
    assert "Correcting race 3" in third.press("Done correcting")
    expect(third.field("hand:Ann")).to_be_focused()
    expect(third.panel.locator(".hs-correcting")).to_be_in_viewport(ratio=1)


def test_a_refused_entry_never_reaches_another_race(third):
    before = stored(third, "game")
    assert "press Correct this race" in third.type("base", "0.25")
    third.type("hand:Ann", "2 2 2 2 2")
    assert "Correcting race 2. Changes rewrite" in third.press("Correct an earlier race")
    expect(third.field("base")).to_have_value("0.10")
    third.field("base").press("Enter")
    third.press("Done correcting")
    assert (mistakes(third), stored(third, "game")) == (0, before)


def test_one_roll_of_an_earlier_race_is_put_right(third):
    rolls = stored(third, "game")["races"][1]["rolls"]
    third.press("Correct an earlier race")
    assert "So far:" in third.type("rolls", " ".join(map(str, [6, *rolls[1:]])))
    third.press("Done correcting")
    assert stored(third, "game")["races"][1]["rolls"] == [6, *rolls[1:]]


def test_people_come_and_go_in_mid_race(third):
    race = stored(third, "game")["races"][2]
    third.press("Leave: Bo")
    assert "Flo joins the next race" in third.fill_in(
        "New player, for the next race", "Flo", "Enter"
    )
    assert stored(third, "game")["races"][2] == race
    paid = re.search(r"cards, and (\S+) paid", third.press("Hand over Bo's seat"))[1]
    third.page.keyboard.type("Flo\n")
    assert re.search(rf"Flo \S+ {re.escape(paid)} ", third.text())
    assert "joins the next race" not in third.text()
    players = ["Ann", "Flo", "Cy", "Jon", "Ed"]
    assert stored(third, "game")["races"][2] == race | {"players": players}
    assert "no winner yet" in third.press("New game")
    assert "Rolls (6)" in third.press("Cancel")
    expect(third.panel.get_by_role("button", name="New game")).to_be_focused()
    assert "Rolls (0)" in third.press("New game", "Abandon the race")


def test_nothing_that_floats_covers_a_field_that_is_being_typed_in(third):
    on_top = """field => {
        const {x, y, width, height} = field.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === field;
    }"""
    third.press("Correct this race")
    third.panel.get_by_role("button", name="Deal the cards").click(force=True)  # it is greyed
    assert "already being played" in third.text()
    hand = third.field("hand:Cy")
    hand.click()
    expect(third.panel.locator(".hs-refusal")).to_be_empty()
    bar = third.panel.locator(".hs-correcting").bounding_box()
    third.page.mouse.wheel(0, hand.bounding_box()["y"] - bar["y"])
    third.page.wait_for_function(
        f"document.activeElement.getBoundingClientRect().y < {bar['y'] + 5}"
    )
    assert hand.evaluate(on_top)


def test_shots_typed_in_any_order_count_whenever_they_are_valid_together(visitor):
    visitor.open("book/scorekeeper.html")
    visitor.unfold()
    visitor.type("word", "PIG")
    cells, random = visitor.panel.locator(".hs-shot [type=text]"), Random(5)
    held = [row[:3] for row in stored(visitor, "game")["params"]["shots"]]
    screen, seen = [list(row) for row in held], Counter()
    for _ in range(36):
        n, column = random.randrange(3), random.choice([0, 0, 1])
        names, chances = ["layup", "a", "b", "c", "d"], ["35%", "4 of 9", "70%", "9 of 4"]
        screen[n][column] = random.choice(chances if column else names)
        type_over(cells.nth(3 * n + column), screen[n][column])
        visitor.page.keyboard.press(random.choice(["Tab", "Enter"]))
        visitor.text()
        valid = len({row[0] for row in screen}) == 6 and "9 of 4" not in str(screen)
        held = [list(row) for row in screen] if valid else held
        seen[valid] += 1
        assert [row[:3] for row in stored(visitor, "game")["params"]["shots"]] == held
        assert [cells.nth(i).input_value() for i in range(9)] == [c for r in screen[:3] for c in r]
        assert mistakes(visitor) == (not valid)
    assert min(seen[True], seen[False]) >= 6


def test_a_double_tap_is_one_action_and_a_game_keeps_the_screen_on(visitor):
    visitor.page.add_init_script(WATCH_REQUESTS)
    visitor.open("book/scorekeeper.html")
    assert visitor.page.evaluate("asked") == []
    visitor.panel.get_by_role("button", name="Made").dblclick(delay=30)
    assert "turn to match" in visitor.text()
    visitor.page.wait_for_function("asked.join() === 'persist,screen'")
    visitor.press("Undo")
    visitor.page.wait_for_function("asked.at(-1) === 'release'")
