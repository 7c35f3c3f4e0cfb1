"""A reader's own data and rules on the site, with no code, and the pictures that follow."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from browsing import type_over
from editing import at_rest, press, says, set_parameters
from horsesense_book.chapters.chapter import chapter_names
from support import text_of

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
EVIDENCE = "notebooks/evidence.html"
OURS = ["9", "2", "3", "1", "0", "2", "1", "3", "4", "5", "10"]


def turn_to(reader, name):
    reader.panel = reader.page.locator(f"[data-panel={name}]")
    return reader.text()


def stated(text):
    return float(re.search(r"([\d.]+)% of the time", text)[1]) / 100


def box(reader, horse):
    return reader.panel.get_by_label(f"Wins of horse {horse}", exact=True)


@pytest.mark.parametrize("key", ["Tab", "Enter"])
def test_a_tally_is_typed_and_tested_without_seeing_code(reader, axe, key):
    page = reader.page
    reader.open(EVIDENCE)
    box(reader, 2).tap()
    for count in OURS:
        page.keyboard.type(count)
        page.keyboard.press(key)
    said = reader.press("Play 1,000")
    assert "Your tally: 28.75" in said
    assert stated(said) < 0.01  # noise alone fails this less than once in 5,000 runs
    above = reader.panel.bounding_box()["y"]
    assert all(code.bounding_box()["y"] > above for code in page.locator("pre:visible").all())
    assert stated(reader.press("The exact odds", "Play 1,000")) > 0.5
    page.evaluate(axe)
    assert page.evaluate("axe.run('[data-panel]')")["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_what_is_typed_outlasts_mistakes_reloads_and_other_parameters(reader):
    page = reader.page
    reader.open(EVIDENCE)
    reader.fill_in("Wins of horse 2", "7")
    assert "horse 3 must be a whole number" in reader.fill_in("Wins of horse 3", "x")
    assert "Your tally has 8 races" in reader.press("Add a win for horse 12")
    expect(box(reader, 3)).to_have_value("x")
    assert "of the time" not in reader.press("Play 100")
    says(page.locator(".cell:has(.hs-answer)"), "and not for those in the panel")
    press(exploring := page.locator(".hs-exploring").first, "Put the panel back")
    press(exploring, "Keep mine")
    turn_to(reader, "streaks")
    type_over(reader.field("shots"), "hhmh")
    says(reader.panel, "3 hits in 4 shots")
    page.reload()  # with the focus still in the box
    assert "3 hits in 4 shots" in reader.text()
    set_parameters(page, games=200, seed=3)
    assert "3 hits in 4 shots" in reader.text()
    assert "3 hits in 4 shots" in reader.open(f"{EVIDENCE}?games=300&races=25")
    assert "Your tally has 8 races" in turn_to(reader, "tally")
    assert "Your tally has 40 races" in reader.open(f"{EVIDENCE}?games=300&wins={','.join(OURS)}")
    page.reload()
    says(reader.panel, "Undo brings that back")
    assert "Your tally has 8 races" in reader.press("Undo")
    press(exploring, "Use in the chapter")
    says(page.locator(".hs-answer:visible"), "this one of 8 races")


def test_eight_tables_are_pooled_as_the_report_would(reader, cli, tmp_path):
    reader.open(EVIDENCE)
    reader.press(*(f"Add a win for horse {horse}" for horse in (2, 2, 12, 4, 11)))
    reader.press("Link to this tally")
    link = reader.panel.locator(".hs-link input").input_value()
    rows = ["2 0 0 0 1 0 0 0 0 1 1", "1,1,0,0,0,0,0,1,0,0,2", "Ann: 0 0 1 1 0 1 0 0 1 0 1"]
    turn_to(reader, "pool")
    reader.paste("tallies", "\n".join([link, link, *rows, *rows]))
    says(reader.panel, "The class’s wins are 10, 2, 4, 2, 2, 2, 0, 2, 2, 4, 10.")
    says(reader.panel, "Together they have 40 races")
    said = reader.text()
    assert len(re.findall(r"5 races [\d.]+% cannot tell", said)) == 8
    out = tmp_path / "class.html"
    cli("report", "evidence", "-p", "wins", "10,2,4,2,2,2,0,2,2,4,10", "-o", out)
    report = text_of(out.read_text(encoding="utf-8"))
    assert stated(said) == stated(report.partition("A fair board gives")[2])
    assert "That is evidence that the board is unfair" in said


def test_the_apps_lend_their_races_and_their_shots(reader):
    reader.open("book/tracker.html")
    for _ in range(3):
        reader.press(7, 3, 10, 9, 12, 12, 12, "New game")
    reader.open("book/scorekeeper.html")
    reader.press("Made", "Missed", "Made")
    reader.open(EVIDENCE)
    reader.unfold()
    assert "Your tally has 3 races" in reader.press("Take the tracker’s races")
    expect(box(reader, 12)).to_have_value("3")
    turn_to(reader, "streaks")
    assert "shots for Rival: 0 hits in 1 shot" in reader.press("Rival", "Play 1")


def test_a_step_back_is_guessed_at_played_and_taken_by_the_chapter(reader, axe):
    page = reader.page
    reader.open("notebooks/what-if.html?games=200")
    reader.press("Doubles")
    assert "1 step back" in reader.slide("double", -1)
    assert "You guessed right" in reader.press("Goes down", "Play 100")
    page.evaluate(axe)
    assert page.evaluate("axe.run('[data-panel]')")["violations"] == []
    press(page, "Use in the chapter")
    says(page.locator(".hs-yours:has-text('With doubles')"), "none of 200")


def test_a_figure_leads_to_its_picture_for_the_readers_numbers(reader):
    page = reader.page
    reader.open("notebooks/horse-turns.html?letters=3&games=100")
    cell = page.locator(".cell:has(#contour-plot-of-e5)")
    says(cell, "The book’s, for letters = 5")
    cell.get_by_role("link", name="See it for your numbers").click()
    expect(page.locator("#live-map")).to_be_in_viewport()
    says(page.locator("#live-map"), "handing out 3 letters")
    page.locator(".cell:has(#simulated-contour-plot)").get_by_role("link", name="See it").click()
    says(reader.panel, "Each square is the mean of 25 games")
    page.go_back()
    at_rest(page)
    assert "letters=3" in page.url


def test_a_figure_of_many_races_has_them_played(reader):
    reader.open("notebooks/derby-odds.html?board=sprint&games=100")
    reader.page.locator(".cell:has(#wins-by-horse)").get_by_role("link", name="See it").click()
    says(reader.panel, "won race 1,000")
    expect(reader.panel).to_be_in_viewport()


def test_each_figure_of_the_articles_leads_to_something_in_a_panel(site):
    def read(path):
        return BeautifulSoup((site / path).read_text(encoding="utf-8"), "html.parser")

    homes = read("book/figures.html").select("figure:has(img) a[href*='notebooks/']")
    wanted = {link["href"].partition("#")[2] for link in homes}
    assert len(wanted) == 11
    for name in chapter_names():
        page = read(f"notebooks/{name}.html")
        for figure in page.select("figure[data-live]"):
            live = json.loads(figure["data-live"])["id"]
            assert page.select_one(f"[data-panel]#{live}, [data-panel] #{live}"), live
            wanted.discard(figure["id"])
    assert wanted == set()
