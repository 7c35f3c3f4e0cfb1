"""A reader's work stays with its question, from one edition of the book to the next."""

import json
import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from browsing import PHONE, Reader, serving, type_over
from chapters import with_role
from editing import answer, beginning, download, press, result, says, write
from horsesense_book.chapters.sources import PACKAGE
from released import released_site, small_site, working_copy
from support import FIXTURES

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
BEST_OF = "notebooks/best-of.html"

# What each released site stored once every box and cell had been typed in, each with a text of its
# own. With it are the question that was on the screen for each text, and which were checked.
RELEASED = json.loads((FIXTURES / "cell-storage-v1.json").read_text(encoding="utf-8"))
OLD_KEYS = json.loads((PACKAGE / "website" / "cell-keys-v1.json").read_text(encoding="utf-8"))

# Each text on the page: where it is, the questions that it is shown with, and if it has a mark.
FOUND = """() => {
    const words = element => element.textContent.replace(/^\\d+\\. /, "");
    const wording = cell => {
        while (!cell.matches(".tag_exercise")) cell = cell.previousElementSibling;
        return words(cell.querySelector(".hs-exercise p"));
    };
    const typed = [...document.querySelectorAll("[data-live-cell], .tag_answer")].map(cell => {
        const asked = cell.matches(".tag_answer, .tag_attempt");
        const box = cell.querySelector("[aria-label='Your answer']");
        return [box?.value ?? cell.querySelector("[role=textbox]").textContent, {
            place: JSON.parse(cell.dataset.cell).id,
            questions: asked ? [wording(cell)] : [],
            marked: Boolean(cell.querySelector(".hs-verdict:not([hidden])")),
        }];
    });
    const earlier = [...document.querySelectorAll(".hs-earlier")].map(card => {
        const cell = card.closest("[data-cell]");
        const quoted = [...card.querySelectorAll("blockquote")].map(words);
        return [card.querySelector("pre").textContent, {
            place: cell ? JSON.parse(cell.dataset.cell).id : "the end",
            questions: !quoted.length && cell?.matches(".tag_attempt") ? [wording(cell)] : quoted,
            marked: false,
        }];
    });
    return Object.fromEntries([...typed, ...earlier]);
}"""


def open_with(reader, name, storage):
    page = reader.page
    page.goto(f"{reader.address}notebooks/{name}.html")
    prefix = f"horsesense:{page.evaluate('location.pathname').removesuffix('.html')}:cell:"
    stored = {prefix + key: text for key, text in storage.items()}
    page.evaluate("all => Object.assign(localStorage, all)", stored)
    page.reload()


@pytest.mark.parametrize(
    ("release", "name"), [(release, name) for release in RELEASED for name in RELEASED[release]]
)
def test_what_a_release_stored_is_with_its_own_question_or_cell(reader, release, name):
    saved = RELEASED[release][name]
    assert set(saved["questions"]) <= set(saved["storage"].values())
    open_with(reader, name, saved["storage"])
    found = reader.page.evaluate(FOUND)
    editable = [cell.id for cell in with_role(name, "parameters", "checks", "code", "spare")]
    for key, text in saved["storage"].items():
        if text in saved["questions"]:
            assert saved["questions"][text] in found[text]["questions"]
            reworded = found[text]["place"] == "the end" and len(found[text]["questions"]) == 1
            assert found[text]["marked"] == (text in saved["checked"] and not reworded)
            assert not (reworded and text in saved["checked"]) or name == "derby-odds"
        elif not key.startswith("mark-"):
            cell = OLD_KEYS[name]["link" if key.startswith("link-") else key]["id"]
            assert found[text]["place"] == (cell if cell in editable else "the end")
    keys = reader.page.evaluate("Object.keys(localStorage).filter(key => key.includes(':cell:'))")
    assert [key for key in keys if ":cell:v2:" not in key] == []
    reader.page.reload()
    assert reader.page.evaluate(FOUND) == found


def test_an_answer_that_was_never_checked_is_put_back_by_its_reader(reader, tmp_path):
    page, storage = reader.page, dict(RELEASED["14f44c9"]["best-of"]["storage"])
    first = next(key for key, text in storage.items() if text == "7001")
    second = next(key for key, text in storage.items() if text == "7002")
    stale = {first: "36%", f"mark-{first}": storage[f"mark-{first}"]}  # changed since its mark
    open_with(reader, "best-of", stale | {second: "48%"})
    press(page, "It was for exercise 2")
    expect(page.get_by_label("Your answer").nth(1)).to_have_value("48%")
    expect(page.locator("#earlier-work")).to_have_count(0)
    cover = nbformat.read(download(page, "Ana", tmp_path), 4).cells[1].source
    assert "| 1 | Not checked |\n| 2 | Not checked |" in cover


def test_earlier_parameters_still_run_when_the_chapter_has_gained_some(reader):
    (parameters,) = with_role("horse-match", "parameters")
    key = next(key for key, cell in OLD_KEYS["horse-match"].items() if cell["id"] == parameters.id)
    open_with(reader, "horse-match", {key: "shots = None\nletters = 3"})
    cell = reader.page.locator("[data-parameters]")
    press(cell, "Use my edit")
    says(cell, "This chapter is using letters = 3.")
    expect(cell.locator(".hs-earlier")).to_have_count(0)


def test_answers_that_a_release_stored_for_a_class_link_go_with_that_link(browser, site, tmp_path):
    served = shutil.copytree(released_site(tmp_path / "old", "14f44c9", True), tmp_path / "www")
    with browser.new_context(**PHONE) as context, serving(served) as root:
        page = Reader(context, root).page
        boxes = page.locator(".tag_answer")
        page.goto(f"{root}{BEST_OF}?p=0.35")
        says(page.locator(".hs-exercise:visible").first, "You make 35%")
        type_over(boxes.first.get_by_label("Your answer"), "12.25%")
        page.keyboard.press("Enter")
        says(boxes.first, "Right")
        page.goto("about:blank")
        shutil.rmtree(served)
        shutil.copytree(site, served, copy_function=shutil.copy)

        page.goto(root + BEST_OF)  # which cannot tell what the answer was for
        expect(boxes.first.get_by_label("Your answer")).to_have_value("12.25%")
        page.goto(f"{root}{BEST_OF}?p=0.35")
        says(boxes.first, "Right: it is 12.2%")
        page.goto(root + BEST_OF)
        says(page.locator(".hs-asking"), "Your answers for p = 0.35 are kept.")
        expect(boxes.first.get_by_label("Your answer")).to_have_value("")


def test_work_whose_cell_is_unknown_is_kept_until_it_is_discarded(reader, axe):
    page, end = reader.page, reader.page.locator("#earlier-work")
    open_with(reader, "best-of", {"v1-1": "<b>roll()</b>"})
    page.get_by_role("link", name="at the chapter’s end").click()
    expect(end.locator("pre")).to_have_text("<b>roll()</b>")
    page.evaluate(axe)
    assert page.evaluate("axe.run('#earlier-work')")["violations"] == []
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(end, "Discard it")
    page.reload()
    page.once("dialog", lambda dialog: dialog.accept())
    press(end, "Discard it")
    page.reload()
    expect(page.locator(".hs-earlier, .hs-see-earlier")).to_have_count(0)


def test_an_old_tab_that_saves_after_the_upgrade_overwrites_nothing(reader):
    key = next(key for key, cell in OLD_KEYS["best-of"].items() if cell["id"] == "cell-12")
    open_with(reader, "best-of", {key: "first"})
    open_with(reader, "best-of", {key: "second"})
    found = reader.page.evaluate(FOUND)
    assert (found["first"]["place"], found["second"]["place"]) == ("cell-12", "cell-12")


def next_edition(folder):
    """Exercises 1 and 2 change places, 3 is another, and two cells begin with other code."""
    notebook = nbformat.read(path := working_copy(folder) / "notebooks" / "best-of.ipynb", 4)
    cells = {cell.id: cell for cell in notebook.cells}
    at = notebook.cells.index(cells["after-a-miss"])
    first, second = notebook.cells[at : at + 2], notebook.cells[at + 2 : at + 4]
    for pair, old, new in ((first, "q1", "q2"), (second, "q2", "q1")):
        for cell in pair:
            cell.source = cell.source.replace(old, new)
    notebook.cells[at : at + 4] = [*second, *first]
    module = folder / "book" / "horsesense_book" / "exercises" / "best_of.py"
    text = module.read_text(encoding="utf-8").replace("best of five", "best of nine")
    text = re.sub(r"(Exercise\(\s+)([12]),", lambda it: f"{it[1]}{3 - int(it[2])},", text)
    module.write_text(text, encoding="utf-8")
    cells["cell-14"].source = cells["cell-14"].source.replace("10_000", "20_000")
    cells["cell-46"].source = cells["cell-46"].source.replace("Your code", "Your game")
    nbformat.write(notebook, path)
    return small_site(folder, chapter=True)


def test_work_follows_its_exercise_into_the_next_edition(browser, site, tmp_path):
    served = shutil.copytree(site, tmp_path / "www")
    with browser.new_context(**PHONE) as context, serving(served) as root:
        reader = Reader(context, root)
        page = reader.page
        boxes, attempt = page.locator(".tag_answer"), page.locator(".tag_attempt")
        reader.open(BEST_OF)
        for box, typed in zip(boxes.all(), ("36%", "47%", "68.3%"), strict=False):
            answer(box, typed)
        write(beginning(page, "best-of", "results ="), "results = [1, 0]")
        write(attempt, program := "q7.check(lambda p: True)")
        shutil.rmtree(served)
        shutil.copytree(next_edition(tmp_path / "next"), served, copy_function=shutil.copy)
        from_the_open_tab = nbformat.read(download(page, "Ana", tmp_path), 4)
        assert {program, 'q1.check("36%")'} <= {cell.source for cell in from_the_open_tab.cells}

        reader.open(BEST_OF)
        for box, typed in zip(boxes.all(), ("47%", "36%", ""), strict=False):
            expect(box.get_by_label("Your answer")).to_have_value(typed)
        says(boxes.nth(0), "47% is a little too low")
        says(boxes.nth(1), "Right: it is 36%")
        says(page.locator("#earlier-work"), "chance in a best of five? 68.3%")
        changed = beginning(page, "best-of", "results =")
        expect(changed.get_by_role("textbox")).to_contain_text("20_000")
        says(changed.locator(".hs-earlier"), "results = [1, 0]")
        write(changed, "results = [0, 1]")  # new work does not replace the old
        page.reload()
        says(changed.locator(".hs-earlier"), "results = [1, 0]")

        handed_in = nbformat.read(download(page, "Ana", tmp_path), 4)
        assert "| 1 | Not yet |\n| 2 | Right |\n| 3 | Not answered |" in handed_in.cells[1].source
        appendix = " ".join(cell.source for cell in handed_in.cells[-3:])
        assert all(text in appendix for text in (program, "68.3%", "best of five", "[1, 0]"))
        press(attempt, "Use my edit")
        assert "too high" in result(attempt)
        page.reload()
        says(attempt, "too high")
        expect(attempt.locator(".hs-earlier")).to_have_count(0)
