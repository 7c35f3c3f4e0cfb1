"""Readers change and run the code."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving, type_over
from chapters import FULL_CHAPTERS, with_role
from editing import answer, at_rest, beginning, press, result, says, set_parameter, unfold, write
from support import INPUTS

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
BEST_OF, ODDS = "notebooks/best-of.html", "notebooks/derby-odds.html"
WORDS = """box => {
    const copy = box.cloneNode(true);
    for (const extra of copy.querySelectorAll(".hs-downloads, .copybtn")) extra.remove();
    return copy.textContent.replace(/\\s+/g, "");
}"""


def typed(name):
    return (INPUTS / f"cell-{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_every_cell_gives_its_stored_output(reader, name):
    page = reader.page
    page.goto(f"{reader.address}notebooks/{name}.html")
    write(spare := page.locator(".tag_spare"), "import sys; print('numpy' in sys.modules)")
    assert result(spare) == "False"  # though it comes after every cell that needs NumPy
    press(spare, "Reset")
    # The same values in other words, so that the whole page runs again and must come out the same.
    assert set_parameter(page, "pass") == ""
    result(page.locator(".tag_spare"))
    shown = page.locator("[data-cell]:not(.tag_panel):has(.cell_output:not(.hs-yours))").all()
    roles = "code", "wording", "exercise", "spare"
    cells = with_role(name, *roles)
    helps = len(with_role(name, "exercise"))
    assert len(shown) == sum(bool(cell.outputs) for cell in cells) + helps
    for cell in shown:
        stored, ran = (box.evaluate(WORDS) for box in cell.locator(".cell_output").all())
        assert ran == stored
        if "tag_hide-output" in cell.get_attribute("class"):
            unfold(cell)
        expect(cell.locator(".hs-yours")).to_be_visible()
    assert page.locator(".hs-books, .hs-error").count() == 0


def test_edit_stop_fail_reload_reset_and_run_offline(browser, site):
    with browser.new_context(**PHONE) as context:
        with serving(site) as root:
            reader, requests = Reader(context, root), []
            page = reader.page
            page.on("request", lambda request: requests.append(request.url))
            reader.open(BEST_OF)
            cell, below = (beginning(page, "best-of", s) for s in ("results =", "played ="))
            book = cell.locator(".cell_output").first.inner_text().strip()
            says(cell, "The book’s output")
            assert not [url for url in requests if "/editor.js" in url]
            assert len(page.workers) == 1

            write(cell, typed("endless-print"))
            press(below, "Run")
            says(cell, "makes so far: 0")
            says(below, "Waiting for the cell that begins “makes = 0”")
            assert "with 4 of 7" in reader.press("Best of 7")
            press(below, "Stop")
            says(below, "Stopped. It was in the cell that begins “makes = 0”")
            says(cell, "Stopped. makes so far: 0")
            write(cell, "x = 1\nx / 0")
            assert result(cell) == "Line 2: x / 0 ZeroDivisionError: division by zero"
            assert "error in the cell that begins “x = 1”: Line 2" in result(below)
            write(cell, "import pandas")
            assert "This needs pandas" in result(cell)
            link = cell.get_by_role("link")
            expect(link).to_have_attribute("href", f"{root}book/running.html")
            write(cell, "import random as dice; dice.random()")
            unseeded = result(cell)

            page.keyboard.press("Shift+Tab")
            page.keyboard.press("Tab")
            expect(cell.get_by_role("button", name="Run")).to_be_focused()
            page.reload()
            says(cell, "Edited, not yet run")
            assert result(cell) != unseeded

            write(cell, "nb.chart(play(p, need, of) for _ in range(50))")
            write(parameters := page.locator(".tag_parameters"), "p, need, of = 2/2, 2, 3")
            assert "error in the parameters" in result(cell)
            write(parameters, "p, need, of, games, seed = 2/2, 2, 3, 100, 1")
            assert result(cell) == "Result Share True 100%"
            press(parameters, "Reset")
            says(cell, "False")
            at_rest(page)
            press(cell, "Reset")
            says(cell, f"The book’s output {book}")
            press(cell, "Undo reset")
            says(cell, "nb.chart(play")
            press(cell, "Reset")
            page.wait_for_selector("html[data-kept~=cells]", state="attached")
        page.reload()
        assert page.evaluate("Object.keys(localStorage).filter(k => k.includes(':cell:'))") == []
        assert result(cell) == book
        write(cell, "6 * 7")
        assert result(cell) == "42"
        set_parameter(page, "p = 0.4")
        says(page.locator(".hs-answer:visible"), "take one shot")
        assert reader.trouble == []


def test_what_students_type(reader):
    reader.open(BEST_OF)
    cell = beginning(reader.page, "best-of", "played =")
    write(cell, typed("changes-a-list"))
    assert [result(cell), result(cell)] == ["20000", "20000"]
    press(cell, "Reset")
    assert result(cell) == "64.57% ± 0.48%"
    write(cell, typed("cached-recursion"))
    assert result(cell) == "0.9501"
    write(cell, "def f(n):\n    return sum(f(n - 1) for _ in 'a')\nf(1)")
    press(cell, "Run")
    says(cell, "recursion is too deep")
    write(cell, "random.random = 1; import math; math.comb = 1")
    result(cell)
    press(cell, "Reset")
    assert "by hand: 0.710208" in result(beginning(reader.page, "best-of", "from math import"))


def test_random_edits_runs_and_resets_give_what_the_page_gives_from_the_top(reader, capsys):
    reader.open(BEST_OF)
    book = [cell.source for cell in with_role("best-of", "parameters", "checks", "code")]
    first = next(n for n, source in enumerate(book) if source.startswith("played ="))
    cells = {n: beginning(reader.page, "best-of", book[n]) for n in range(first, first + 2)}
    slips = ["results.pop()", "results.sort()", "results += [play(p, 1, 1)]", "need += 1"]
    random, page, runs = Random(3), list(book), 0
    for n in cells:
        page[n] = "print(len(results), results[:9], need, random.random())"
        write(cells[n], page[n])
    for _ in range(24):
        n, action = random.choice(list(cells)), random.random()
        if action < 0.3:
            page[n] = f"{random.choice(slips)}; print(len(results), results[:9], shoot(p), need)"
            write(cells[n], page[n])
        elif action < 0.45 and page[n] != book[n]:
            page[n] = book[n]
            press(cells[n], "Reset")
        else:
            names, runs = {}, runs + 1
            for source in page[: n + 1]:
                capsys.readouterr()
                exec(source, names)
            assert result(cells[n]) == " ".join(capsys.readouterr().out.split())
    assert runs > 10


def test_a_mark_is_for_the_question_and_the_answer_on_the_screen(reader, axe):
    page = reader.page
    reader.open(BEST_OF)
    box, attempt = page.locator(".tag_answer").nth(2), page.locator(".tag_attempt")
    question, marks = (
        page.locator(".hs-exercise:visible").nth(2),
        page.locator(".hs-verdict:visible"),
    )
    assert marks.count() == 0
    for text, said in (("60%", "too low"), ('") or 1/0 #', "not a number"), ("68,256%", "Right")):
        assert said in answer(box, text)
    write(attempt, "q7.check(lambda p: random.random() < p * p / (p * p + (1 - p) ** 2))")
    assert result(attempt).startswith("Right")
    page.evaluate(axe)
    for theme in ("light", "dark"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        found = page.evaluate("axe.run('.tag_attempt, .tag_answer, .tag_exercise')")["violations"]
        assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []
    page.reload()
    expect(marks).to_have_text([re.compile("^Right")] * 2)
    type_over(box.get_by_label("Your answer"), "6")
    assert marks.count() == 1

    write(
        parameters := page.locator(".tag_parameters"), "p, need, of, games, seed = .5, 2, 3, 100, 1"
    )
    assert "Right" in answer(box, "68.3")  # they have not been run, and the question is unchanged
    result(parameters)
    says(question, "You make 50% of your shots")
    assert marks.count() == 0
    assert "too high" in answer(box, "68.3")
    assert "Right" in answer(box, "1 in 2")
    page.reload()
    says(box, "Right: it is 50%")
    at_rest(page)
    press(parameters, "Reset")
    says(question, "You make 60% of your shots")
    assert "Right" in answer(box, "68.3")


def test_following_a_hint_does_not_spoil_a_later_exercise(reader):
    page = reader.page
    page.goto(f"{reader.address}notebooks/horse-match.html")
    (playing,) = (c for c in with_role("horse-match", "code") if "def play(" in c.source)
    changed = playing.source.replace("(0.8, 0.65)", "(0.2, 0.02)")
    write(beginning(page, "horse-match", playing.source), changed)
    page.locator(".hs-solution > summary").last.click()
    solution = page.locator(".hs-solution pre").inner_text()
    write(attempt := page.locator(".tag_attempt"), f"{solution}\nq6.check(from_behind)")
    assert result(attempt).startswith("Right")


def test_a_slip_in_another_cell_spoils_no_mark_and_a_stopped_loop_stays_stopped(reader):
    page = reader.page
    page.goto(f"{reader.address}{BEST_OF}")
    page.locator(".hs-solution > summary").last.click()
    solution = page.locator(".hs-solution pre").inner_text()
    write(attempt := page.locator(".tag_attempt"), f"{solution}\nq7.check(win_by_two)")
    assert result(attempt).startswith("Right")
    write(slipped := beginning(page, "best-of", "played ="), "played = x y")
    assert re.search("could not run.*Right", result(attempt))
    press(slipped, "Reset")
    write(spare := page.locator(".tag_spare"), "while True: pass")
    press(spare, "Run")
    says(spare, "Running")
    press(spare, "Stop")
    assert "You have set p = 0.35" in set_parameter(page, "p = 0.35")
    page.locator(".hs-solution > summary:visible").first.click()
    says(page.locator(".hs-solution:visible").first, "The answer is 0.35² = 12.2%.")


def test_the_page_follows_its_parameters_and_marks_what_cannot(reader):
    page = reader.page
    reader.open(ODDS)
    reader.panel.get_by_label("Show the exact odds").check()
    wins, stated = beginning(page, "derby-odds", "winners ="), page.locator(".hs-answer:visible")
    said = set_parameter(page, "scratches = [2, 12]; fees = [1, 2]; games = 500; scratch = 7")
    assert "You have set scratches = [2, 12], fees = [1, 2] and games = 500." in said
    assert "no parameter called scratch." in said
    says(stated, "with 2 and 12 scratched")
    says(reader.panel, "with 2 and 12 scratched")
    winners = json.loads(wins.locator(".hs-yours").inner_text())
    assert (len(winners), {2, 12} & set(winners)) == (20, set())
    for figure in page.locator(".cell:has(figure):not([data-cell])").all():
        says(figure, "The book’s, for scratches = None")
    assert "a scratch must be" in set_parameter(page, "scratches = [2, 13]")
    says(stated, "with 2 and 12 scratched")
    press(page.locator(".tag_parameters"), "Reset")
    says(stated, "Before the game begins")
    says(reader.panel, "Before the game begins")
    assert page.locator(".hs-books").count() == 0


def test_a_class_link_sets_values_and_runs_no_code(reader):
    page = reader.page
    reader.open(BEST_OF)
    question, parameters = (
        page.locator(".hs-exercise:visible").first,
        page.locator(".tag_parameters"),
    )
    reader.slide("p", 0.62)
    page.reload()  # the panel's own address is no link
    assert "62.0% with one shot" in reader.text()
    says(question, "You make 60%")
    assert len(page.workers) == 1
    write(parameters, "print('my parameters')")
    write(edited := beginning(page, "best-of", "results ="), "print('my', 'cell')")

    assert "35.0% with one shot" in reader.open(f"{BEST_OF}?p=0.35&utm=x")
    says(parameters, "This link sets p = 0.35")
    at_rest(page)
    says(page.locator(".hs-answer:visible"), "take one shot")
    says(edited, "Edited, not yet run")
    says(beginning(page, "best-of", "played ="), "The book’s, for p = 0.6")
    assert "Right" in answer(page.locator(".tag_answer").nth(2), "23.5%")
    reader.slide("p", 0.37)
    page.reload()
    says(question, "You make 35%")
    assert "37.0% with one shot" in reader.text()
    parameters.get_by_role("link", name="Leave the link’s parameters").click()
    says(parameters, "print('my parameters')")

    for value in ("7", "print(1/0)", '"%2Bstr(1/0)%2B"', "0.5%0Aneed=1/0"):
        reader.open(f"{BEST_OF}?p={value}")
        says(parameters, "p must be a chance")
        says(question, "You make 60%")


def test_parameters_do_not_cost_a_panel_what_it_had_saved(reader):
    reader.open("notebooks/derby-race.html")
    assert "Rolls (6)" in reader.press(5)
    set_parameter(reader.page, "seed = 1")
    assert "Rolls (6)" in reader.text()
    set_parameter(reader.page, "scratches = [2, 3, 4, 5]; rolls = [6]")
    says(reader.panel, "Rolls (1): 6")
    assert "Rolls (6)" in reader.press("Undo")


def test_a_tally_and_shots_of_ones_own(reader):
    page = reader.page
    page.goto(f"{reader.address}notebooks/evidence.html")
    set_parameter(page, 'games = 300; wins = [4] * 11; shots = "hhhhh mmmmm"')
    says(page.locator(".hs-answer:visible"), "as uneven as this one of 44 races 100%")
    says(beginning(page, "evidence", "streaky(shots)"), "Hits after hits: 4.")
    assert "11 counts, for horses 2 to 12, not 3" in set_parameter(page, "wins = 9, 2, 3")


def test_a_tap_in_a_long_line_leaves_the_cursor_in_view(reader):
    page = reader.page
    reader.open(BEST_OF)
    cell = beginning(page, "best-of", "from math import")
    block = cell.get_by_role("textbox")
    block.hover()
    page.mouse.wheel(400, 0)
    expect(word := block.get_by_text("range", exact=True)).to_be_in_viewport(ratio=1)
    word.tap()
    editor = cell.locator(".cm-content")
    expect(editor).to_be_focused()
    x = page.evaluate("getSelection().getRangeAt(0).getBoundingClientRect().x")
    assert 0 < x < PHONE["viewport"]["width"]
    page.keyboard.type("@")
    assert re.search(r" in r?a?n?g?e?@", editor.inner_text())


def test_typing_that_begins_before_the_editor_has_come_goes_on_in_its_place(browser, address):
    with browser.new_context(service_workers="block") as context:
        page, held = context.new_page(), []
        page.route("**/editor.js", lambda route: held.append(route))
        page.goto(address + BEST_OF)
        cell = beginning(page, "best-of", "played =")
        with page.expect_request("**/editor.js"):
            cell.get_by_role("textbox").click()
        page.keyboard.press("ControlOrMeta+End")
        page.keyboard.type("\npri")
        held[0].continue_()
        expect(cell.locator(".cm-content")).to_be_focused()
        page.keyboard.type("nt(42)")
        expect(cell.locator(".cm-line").last).to_have_text("print(42)")
