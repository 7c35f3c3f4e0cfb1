"""A chapter's one set of numbers: its form, its address, its panel and its questions."""

import json
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, choose, type_over
from editing import answer, at_rest, beginning, field, press, says, set_parameters, unfold, write
from horsesense import horse

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
BEST_OF, ODDS = "notebooks/best-of.html", "notebooks/derby-odds.html"


def query(page):
    return urlsplit(page.url).query


def test_the_page_follows_its_parameters_and_marks_what_cannot(reader, axe):
    page = reader.page
    reader.open(ODDS)
    reader.panel.get_by_label("Show the exact odds").check()
    wins, stated = beginning(page, "derby-odds", "winners ="), page.locator(".hs-answer:visible")
    said = set_parameters(page, scratches="2 12", fees="1,2", games=500, scratch_by="cards")
    assert "using scratches = 2 12, fees = 1, 2, scratch_by = cards and games = 500." in said
    says(stated, "with 2 and 12 scratched")
    says(reader.panel, "with 2 and 12 scratched")
    winners = json.loads(wins.locator(".hs-yours").inner_text())
    assert (len(winners), {2, 12} & set(winners)) == (20, set())
    for figure in page.locator(".cell:has(figure):not([data-cell])").all():
        says(figure, "The book’s, for fees = 1, 2, 3, 4, scratch_by = dice and games = 100000")
        says(figure, "with its own scratches:")

    address = page.url
    set_parameters(page, scratches="2 13")
    expect(field(page, "scratches")).to_have_accessible_description(
        "A scratch must be a whole number from 2 to 12, not '13'. "
        "The scratched horses in order, such as 7, 3, 10, 9."
    )
    says(stated, "with 2 and 12 scratched")
    assert page.url == address
    page.evaluate(axe)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        assert page.evaluate("axe.run('[data-parameters] form, .hs-notice')")["violations"] == []

    press(page, "Back to the book’s numbers")
    says(stated, "Before the game begins")
    says(reader.panel, "Before the game begins")
    expect(field(page, "scratches")).to_have_value("")
    assert (page.locator(".hs-books, [aria-invalid]").count(), query(page)) == (0, "")


def test_a_class_link_sets_values_and_runs_no_code(reader):
    page = reader.page
    reader.open(BEST_OF)
    question, form = page.locator(".hs-exercise:visible").first, page.locator("[data-parameters]")
    write(edited := beginning(page, "best-of", "results ="), "results = [1, 0]; print('mine')")

    assert "35.0% with one shot" in reader.open(f"{BEST_OF}?p=0.35&utm_source=x&game=9")
    says(form, "The link sets “game”, but this chapter has no such parameter. Did it mean games?")
    assert "utm" not in form.inner_text()
    at_rest(page)
    says(page.locator(".hs-answer:visible"), "take one shot")
    says(edited, "Edited, not yet run")
    says(below := beginning(page, "best-of", "played ="), "The book’s, for p = 0.6")
    assert "Right" in answer(page.locator(".tag_answer").nth(2), "23.5%")
    press(below, "Work it out again")
    says(below, "50.00%")

    for value in ("7", "print(1/0)", '"%2Bstr(1/0)%2B"', "0.5%0Aneed=1/0"):
        assert "60.0% with one shot" in reader.open(f"{BEST_OF}?p={value}")
        says(form, "p must be a chance")
        says(question, "You make 60%")
        says(page.locator(".hs-asking"), "could not be asked with p =")


def test_an_output_is_marked_before_python_has_even_started(browser, address):
    with browser.new_context(service_workers="block", **PHONE) as context:
        context.route("**/worker.js", lambda route: None)
        page = context.new_page()
        page.goto(address + BEST_OF)
        unfold(page.locator("[data-parameters]"))
        type_over(field(page, "p"), "40%\n")
        says(beginning(page, "best-of", "played ="), "The book’s, for p = 0.6:")


def test_without_python_a_links_questions_are_said_to_be_missing(browser, address):
    with browser.new_context(service_workers="block", **PHONE) as context:
        context.route("**/horsesense.zip", lambda route: route.abort())
        page = context.new_page()
        page.goto(f"{address}{BEST_OF}?p=0.35")
        says(asking := page.locator(".hs-asking"), "have the book’s numbers, and not p = 0.35")
        context.unroute("**/horsesense.zip")
        press(asking, "Try again")
        says(page.locator(".hs-exercise:visible").first, "You make 35%")


def test_exploring_changes_only_the_panel_until_the_chapter_is_told_to_follow(reader):
    page, exploring = reader.page, reader.page.locator(".hs-exploring")
    reader.open(f"{BEST_OF}?p=0.35")
    page.locator("button.secondary-toggle").last.click()
    page.locator(".page-toc").get_by_role("link", name="Exercises").click()
    reader.slide("p", 0.38)
    says(exploring, "You are exploring p = 0.38.")
    page.go_back()
    page.reload()
    assert "38.0% with one shot" in reader.text()
    assert query(page) == "p=0.35"
    press(exploring, "Put the panel back")
    says(reader.panel, "35.0% with one shot")
    expect(exploring).to_be_hidden()
    reader.press("Best of 7")
    press(exploring, "Use in the chapter")
    says(page.locator(".hs-answer:visible"), "with 4 of 7")
    expect(exploring).to_be_hidden()
    assert query(page) == "p=0.35&need=4&of=7"
    says(page.locator(".hs-exercise:visible").first, "missed the first of three")
    page.go_back()
    says(reader.panel, "with 2 of 3")
    expect(field(page, "of")).to_have_value("3")


def test_the_links_own_questions_are_one_press_or_one_opening_away(reader):
    page, question = reader.page, reader.page.locator(".hs-exercise:visible").first
    reader.open(link := f"{BEST_OF}?p=0.35&need=2")
    for way_back in (lambda: press(page, "Ask with the link’s numbers"), lambda: reader.open(link)):
        set_parameters(page, p=0.8)
        press(page, "Ask with my numbers")
        page.go_back()
        page.reload()
        says(question, "You make 80%")
        says(page.locator(".hs-hand-in"), "not those of your link")
        way_back()
        says(question, "You make 35%")


def test_two_scratches_and_a_gap_open_as_they_were_seen(reader):
    page = reader.page
    reader.open(ODDS)
    reader.panel.get_by_label("Show the exact odds").check()
    reader.press(7)
    press(page, "Put the panel back")
    says(reader.panel, "Before the game begins")  # the odds are still on show
    reader.press(2, 12)
    press(page, "Use in the chapter")
    at_rest(page)
    reader.open(f"{ODDS}?{query(page)}")
    at_rest(page)
    says(page.locator(".hs-answer:visible"), "with 2 and 12 scratched")
    assert page.locator(".hs-error, [aria-invalid]").count() == 0

    gap = "notebooks/horse-special-cases.html"
    reader.open(gap)
    assert "20 points worse" in reader.slide("gap", -0.2)
    press(page, "Use in the chapter")
    page.wait_for_url("**?gap=0.2")
    for link in ("gap=0.2", "gap=-0.2"):  # the second is as a panel wrote it before 1.2
        assert "When you are 20 points worse" in reader.open(f"{gap}?{link}")
    reader.slide("gap", 0.03)
    press(page, "Copy a link")
    says(page.locator(".hs-using"), "The panel shows something else, which is not in the link")
    press(page, "Back to the book’s numbers")
    says(reader.panel, "When you are 10 points worse")


def test_a_link_that_a_panel_wrote_before_still_sets_what_only_the_panel_has(reader):
    reader.open("notebooks/derby-board.html?board=3,4,5,6,7,9,7,6,5,4,3&fees=&decks=2")
    expect(reader.field("decks")).to_have_value("2")
    expect(reader.field("board")).to_have_value("3 4 5 6 7 9 7 6 5 4 3")
    expect(reader.field("scratch_count")).to_have_value("0")
    assert "no such parameter" not in reader.page.locator("[data-parameters]").inner_text()


def test_the_tracker_keeps_its_race_and_one_press_brings_the_example_back(reader):
    page = reader.page
    reader.open("notebooks/derby-race.html")
    assert "Rolls (6)" in reader.press(5)
    set_parameters(page, games=500)
    page.reload()
    assert "Rolls (6)" in reader.text()
    press(page, "Put the panel back")
    says(reader.panel, "Rolls (5)")
    assert "Rolls (6)" in reader.press("Undo")
    set_parameters(page, scratches="2 3 4 5", rolls=6)
    says(reader.panel, "Rolls (1): 6")
    reader.press("New game", "Abandon the race", 8)
    press(page, "Use in the chapter")
    says(page.locator(".hs-exploring"), "The chapter cannot use that. The rules call for 4")


def test_shots_typed_in_the_coach_reach_the_chapter_and_are_not_lost(reader):
    page = reader.page
    reader.open("notebooks/horse-match.html?games=200")
    reader.unfold()
    reader.type("name:0", "scoop")
    set_parameters(page, letters=3)
    says(exploring := page.locator(".hs-exploring"), "You are exploring other shots.")
    press(exploring, "Use in the chapter")
    says(page.locator("[data-parameters]"), "shots = horse-shots.csv")
    at_rest(page)
    with page.expect_download() as saved:
        press(page, "Download horse-shots.csv")
    assert horse.read_shots(saved.value.path())[0].name == "scoop"
    assert "scoop" in " ".join(page.locator(".hs-yours:visible").all_inner_texts())
    reader.type("name:0", "flip")
    set_parameters(page, letters=4)
    press(page, "Back to the book’s numbers")
    press(exploring, "Keep mine")
    page.reload()
    reader.text()
    expect(reader.field("name:0")).to_have_value("flip")
    choose(reader.field("my_letters"), 2)
    press(exploring, "Put the panel back")
    press(exploring, "Replace them")
    expect(reader.field("name:0")).not_to_have_value("flip")
    expect(reader.field("my_letters")).to_have_value("0")


def test_shots_that_the_chapter_has_used_are_not_replaced_by_a_file_unasked(reader, tmp_path):
    page = reader.page
    reader.open("notebooks/horse-match.html?games=200")
    reader.unfold()
    reader.type("name:0", "scoop")
    press(exploring := page.locator(".hs-exploring"), "Use in the chapter")
    says(page.locator("[data-parameters]"), "shots = horse-shots.csv")
    at_rest(page)
    (other := tmp_path / "other.csv").write_text("shot,me,rival\ndunk,70%,50%")
    unfold(page.locator("[data-parameters]"))
    with page.expect_file_chooser() as chooser:
        page.locator("[data-parameters]").get_by_role("button", name="Choose").click()
    chooser.value.set_files(other)
    says(page.locator("[data-parameters]"), "shots = other.csv")
    says(exploring, "You are exploring other shots.")
    expect(reader.field("name:0")).to_have_value("scoop")
    press(exploring, "Put the panel back")
    press(exploring, "Replace them")
    expect(reader.field("name:0")).to_have_value("dunk")


def test_a_tally_and_shots_of_ones_own(reader):
    page = reader.page
    page.goto(f"{reader.address}notebooks/evidence.html")
    set_parameters(page, games=300, wins="4 " * 11, shots="hhhhh mmmmm")
    says(page.locator(".hs-answer:visible"), "as uneven as this one of 44 races 100%")
    says(beginning(page, "evidence", "streaky(shots)"), "Hits after hits: 4.")
    assert "11 counts, for horses 2 to 12, not 3" in set_parameters(page, wins="6 3 2")


def test_the_books_own_links_lead_back_to_a_students_questions(browser, address):
    with browser.new_context(**PHONE) as context:
        (reader := Reader(context, address)).open(f"{BEST_OF}?p=0.35")
        page, box = reader.page, reader.page.locator(".tag_answer").first
        assert "Right" in answer(box, "12.25%")
        page.get_by_role("link", name="next How long").click()
        page.get_by_role("link", name="previous One shot").click()
        page.wait_for_url(f"**/{BEST_OF}")
        says(box, "Right: it is 12.2%")
