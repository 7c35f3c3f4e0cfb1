"""The scorekeeper on a phone."""

import random

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, choose, tab_to, type_over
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
    for old, new in zip(("You", "Rival"), names, strict=True):
        reader.press(f"Rename {old}")
        reader.fill_in("New name", new, "Enter")
    reader.type("word", "pig")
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
    reader.fill_in("Name of left-hand layup", "lefty")
    assert "Your call lefty" in reader.open(PAGE)
    reader.unfold()
    (big := tmp_path / "big.csv").write_text("é,1%,2%\n" * 120_000, encoding="utf-8")
    reader.choose_file(big)
    expect(reader.panel).to_contain_text("larger than the limit")
    reader.choose_file(INPUTS / "shots-twelve.csv")
    expect(reader.panel).to_contain_text("Read 12 shots")
    assert "Your call lefty" in reader.text()
    reader.press("Use these shots", "Put away lefty")
    shots = horse.read_shots(INPUTS / "shots-twelve.csv")
    interval = interval_words(horse.advise(horse.Match(shots)).doubt)
    expect(reader.panel).to_contain_text(f"could really be {interval}", timeout=90_000)
    choose(reader.field("call"), " ")
    expect(reader.panel.get_by_label("Name of the shot")).to_be_focused()
    reader.page.keyboard.type("off the wall")
    assert "turn to match off the wall" in reader.press("Made")


@pytest.fixture
def season(reader):
    reader.open(PAGE)
    reader.unfold()
    rows = "player,shot,chance\nAnn,rim,20 of 24\nAnn,hook,7 of 25\nBo,rim,5 of 10\nCy,hook,4 of 9"
    reader.paste("paste", rows)
    reader.press("Read the rows", "Use these shots")
    return reader


def test_the_pages_own_files_change_nothing(season):
    for _ in range(4):
        choose(season.field("call"), "rim")
        season.press("Made", "Made")
    assert "Ann rim 4 of 4 24 of 28" in season.press("New game")
    for label in ("Download the shots", "Download the log"):
        season.choose_file(season.download(label))
        expect(season.panel).to_contain_text("so it changes nothing")
        assert "Ann rim 4 of 4 24 of 28 Bo rim 4 of 4 9 of 14" in season.press("Use these shots")


def test_shots_and_people_come_back_whole(season):
    before = season.download("Download the shots").read_bytes()
    assert "Bring back hook" in season.press("Put away hook")
    season.press("Put away Cy")
    assert "hook: " in season.fill_in("New shot", "Hook", "Enter")
    expect(season.panel.get_by_label("Ann's chance on hook")).to_have_value("7 of 25")
    expect(season.panel.get_by_label("New shot")).to_have_value("")
    assert "Type a name first." in season.press("Add player")
    assert "Type a name first." not in season.press("Bring back Cy")
    assert season.download("Download the shots").read_bytes() == before
    season.fill_in("New player", "Di")
    assert "Di" not in season.text()
    assert "Di Rename" in season.press("Add player")


def test_another_shot_is_not_logged_without_its_name(season):
    choose(season.field("call"), " ")
    shown = season.press("Made")
    assert "Type the name of the shot first" in shown
    assert "The log holds 0 attempts" in shown
    assert "Type the name of the shot first" not in season.fill_in("Name of the shot", "bank")
    assert "Ann bank 1 of 1" in season.press("Made")


def test_a_renamed_shot_keeps_what_is_typed_next_and_a_refused_count_keeps_its_player(season):
    keys = season.page.keyboard
    type_over(season.panel.get_by_label("Name of rim"), "layup")
    keys.press("Tab")
    keys.type("9 of 12")
    keys.press("Tab")
    keys.type("9 of 4")
    keys.press("Enter")
    assert "no more makes than attempts" in season.text()
    choose(season.field("seat:2"), "Cy")
    assert "no more makes than attempts" not in season.text()
    expect(season.panel.get_by_label("Ann's chance on layup")).to_have_value("9 of 12")
    expect(season.panel.get_by_label("Cy's chance on layup")).to_have_value("")
