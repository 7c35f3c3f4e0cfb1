"""The scorekeeper on a phone."""

import random

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, choose, tab_to
from horsesense import horse
from horsesense._core.words import percent
from horsesense.horse.exact.coach import interval_words
from refereeing import Referee
from support import INPUTS

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
PAGE = "book/scorekeeper.html"
BUTTONS = "[name=tap], [name=undo], [name=new]"
BOXES = "all => all.map(e => [e.offsetLeft, e.offsetTop, e.offsetWidth, e.offsetHeight])"


@pytest.fixture(scope="module")
def offline_phone(browser, address):
    with browser.new_context(**PHONE) as context:
        reader = Reader(context, address)
        reader.open(PAGE)
        reader.saved_offline()
        reader.page.close()
        context.set_offline(True)
        yield context


@pytest.mark.parametrize(
    "house",
    [{"no_repeats": True}, {}, {"no_paint": True}, {"max_matches": 2}, {"prove_it": True}],
    ids=str,
)
def test_a_whole_game_without_a_network(offline_phone, address, tmp_path, house):
    reader, dice = Reader(offline_phone, address), random.Random(3)
    panel, names = reader.panel, ("Annabel-Christina Fitzwilliam", "Bo")
    reader.open(PAGE)
    reader.unfold()
    for field, value in (("player:1", names[0]), ("player:2", names[1]), ("word", "pig")):
        reader.type(field, value)
    for rule, value in house.items():
        field = panel.locator(f"[name={rule}]")
        field.check() if value is True else choose(field, value)
    reader.text()
    reader.scroll_to_top()
    for part in panel.locator(f".hs-score, .hs-up, {BUTTONS}").all():
        expect(part).to_be_in_viewport(ratio=1)
    places = panel.locator(BUTTONS).evaluate_all(BOXES)
    referee = Referee(horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(3, **house)))
    while not referee.winner:
        number = len(referee.attempts)
        if number % 7 == 4 and not referee.called:
            referee.picked = referee.free()[-2]
            choose(reader.field("call"), referee.picked.name)
        made = dice.random() < referee.shot().chances(referee.shooter)[0]
        if number == 3:
            reader.press("Missed" if made else "Made")
            reader.page.reload()
            reader.text()
            reader.press("Undo")
        referee.tap(made)
        shown = reader.press("Made" if made else "Missed")
        assert f"{percent(referee.chance())} to win Bo" in shown
        assert referee.says(names) in shown
        assert panel.locator(BUTTONS).evaluate_all(BOXES) == places
    assert len(referee.attempts) > 7
    reader.unfold()
    with reader.page.expect_download() as download:
        panel.get_by_text("Download the log").click()
    download.value.save_as(log := tmp_path / "log.csv")
    assert {s.name: [[s.p1, s.tries1], [s.p2, s.tries2]] for s in horse.read_shots(log)} == {
        shot: [[made / tries, tries] for made, tries in both]
        for shot, both in referee.counts().items()
        if all(tries for _, tries in both)
    }
    reader.page.evaluate("localStorage.clear()")
    reader.page.close()
    assert reader.trouble == []


def test_by_keyboard_alone(reader, axe):
    keys, panel = reader.page.keyboard, reader.panel
    reader.open(PAGE)
    for summary in panel.locator("summary").all():
        tab_to(summary)
        keys.press("Enter")
    expect(panel.locator("details:not([open])")).to_have_count(0)
    tab_to(reader.field("word"))
    for key in ("ControlOrMeta+a", "A", "Tab"):
        keys.press(key)
    reader.text()
    tab_to(reader.field("call"))
    keys.press("ArrowDown")
    assert "Your call free throw" in reader.text()
    for key in ("Tab", "Enter", "Tab", "Space"):
        keys.press(key)
    assert "You win!" in reader.text()
    reader.page.evaluate(axe)
    found = reader.page.evaluate("axe.run('[data-panel]')")["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
    for key in ("Tab", "Enter"):
        keys.press(key)
    assert "Rival's turn to match free throw" in reader.text()
    for key in ("Tab", "Enter"):
        keys.press(key)
    assert "Your call left-hand layup" in reader.text()


def test_the_coachs_shots_come_along_and_a_file_is_previewed(reader, tmp_path):
    reader.open("notebooks/horse-match.html")
    reader.unfold()
    reader.type("edit:name:left-hand layup", "lefty")
    assert "Your call lefty" in reader.open(PAGE)
    reader.unfold()
    (big := tmp_path / "big.csv").write_text("é,1%,2%\n" * 120_000, encoding="utf-8")
    reader.choose_file(big)
    expect(reader.panel).to_contain_text("larger than the limit")
    reader.choose_file(INPUTS / "shots-twelve.csv")
    expect(reader.panel).to_contain_text("Read 12 shots")
    assert "Your call lefty" in reader.text()
    reader.press("Use these shots")
    shots = horse.read_shots(INPUTS / "shots-twelve.csv")
    interval = interval_words(horse.advise(horse.Match(shots)).doubt)
    expect(reader.panel).to_contain_text(f"could really be {interval}", timeout=90_000)
    choose(reader.field("call"), " ")
    expect(reader.panel.get_by_label("Name of the shot")).to_be_focused()
    reader.page.keyboard.type("off the wall")
    assert "turn to match off the wall" in reader.press("Made")


def test_a_tap_on_the_notice_reaches_nothing_behind_it(reader):
    reader.open(PAGE)
    reader.press("Made")
    reader.unfold()
    reader.type("player:2", "Bo")
    reader.type("player:2", "Cy")
    notice = reader.panel.locator(".hs-later")
    notice.click()  # which fails if the click would land on something else
    assert "Cy is somebody new" in reader.text()
