"""Readers change and run the code."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving, type_over
from chapters import FULL_CHAPTERS, with_role
from editing import answer, at_rest, beginning, press, result, says, set_parameters, unfold, write
from horsesense_book.chapters.chapter import Chapter
from support import INPUTS

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
BEST_OF, ODDS = "notebooks/best-of.html", "notebooks/derby-odds.html"
WORDS = """box => {
    const copy = box.cloneNode(true);
    for (const extra of copy.querySelectorAll(".hs-downloads, .copybtn")) extra.remove();
    return copy.textContent.replace(/\\s+/g, "");
}"""
COLOUR = "word => getComputedStyle(word).color"
# Where each of the rows that a line of code takes up begins.
ROWS = """line => {
    const range = new Range(), rows = new Map();
    range.selectNodeContents(line);
    for (const {x, y} of range.getClientRects()) rows.set(y, Math.min(x, rows.get(y) ?? x));
    return [...rows.values()];
}"""
FORGET_THE_SEED = """document.addEventListener("readystatechange", () => {
    const chapter = document.getElementById("hs-chapter");
    chapter.textContent = chapter.textContent.replace(/seed = \\d+/, "seed = 0");
})"""


def typed(name):
    return (INPUTS / f"cell-{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_every_cell_gives_its_stored_output(reader, name):
    page = reader.page
    page.goto(f"{reader.address}notebooks/{name}.html")
    write(spare := page.locator(".tag_spare"), "import sys; print('numpy' in sys.modules)")
    assert result(spare) == "False"  # though it comes after every cell that needs NumPy
    press(spare, "Reset")
    # A page that takes the book's seed for a new one runs all again, and must come out the same.
    page.add_init_script(FORGET_THE_SEED)
    page.goto(f"{reader.address}notebooks/{name}.html?seed={Chapter(name).settings({})['seed']}")
    at_rest(page)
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
    assert page.locator("[data-cell] .hs-books, .hs-error").count() == 0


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
            set_parameters(page, p="100%")
            says(cell, "Result Share True 100%")
            press(page, "Back to the book’s numbers")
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
        set_parameters(page, p=0.4)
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

    set_parameters(page, p=0.5)
    assert "Right" in answer(box, "68.3")  # the question is unchanged
    press(page, "Ask with my numbers")
    says(question, "You make 50% of your shots")
    assert marks.count() == 0
    assert "too high" in answer(box, "68.3")
    assert "Right" in answer(box, "1 in 2")
    page.reload()
    says(box, "Right: it is 50%")
    at_rest(page)
    press(page, "Ask with the book’s numbers")
    says(question, "You make 60% of your shots")
    says(box, "Right: it is 68.3%")
    says(attempt, "Right")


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
    assert "This chapter is using p = 0.35" in set_parameters(page, p=0.35)
    press(page, "Ask with my numbers")
    at_rest(page)
    page.locator(".hs-solution > summary:visible").first.click()
    says(page.locator(".hs-solution:visible").first, "The answer is 0.35² = 12.2%.")


@pytest.mark.parametrize("name", FULL_CHAPTERS)
def test_no_code_has_to_be_scrolled_sideways_on_a_phone(reader, name):
    page = reader.page
    page.goto(f"{reader.address}notebooks/{name}.html")
    unfold(set_up := page.locator(".tag_checks"))
    set_up.get_by_role("textbox").click()
    set_up.locator(".cm-content").wait_for()
    blocks = page.locator(".cell_input :is(pre, .cm-scroller):visible")
    assert blocks.count() > 5
    assert blocks.evaluate_all("all => all.filter(it => it.scrollWidth > it.clientWidth)") == []


def test_a_wrapped_line_hangs_takes_a_tap_and_keeps_its_colours(reader):
    page = reader.page
    reader.open(BEST_OF)
    cell = beginning(page, "best-of", "from math import")
    first, wrapped = (cell.get_by_text(word, exact=True) for word in ("comb", "range"))
    rows = cell.locator(".hs-hanging", has_text="range").evaluate(ROWS)
    assert len(rows) == 2
    assert 0 < rows[1] - first.nth(1).bounding_box()["x"] < 20  # less than a level of nesting
    wrapped.tap()
    expect(editor := cell.locator(".cm-content")).to_be_focused()
    page.keyboard.type("@")
    assert re.search(r" in r?a?n?g?e?@", editor.inner_text())
    page.reload()
    says(editor, "@")
    keyword, name = (editor.get_by_text(word, exact=True).first for word in ("import", "math"))
    assert keyword.evaluate(COLOUR) != name.evaluate(COLOUR)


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
