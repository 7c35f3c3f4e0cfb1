"""What a student hands in, and what the teacher gets by running it."""

import nbformat
import papermill
import pytest
from playwright.sync_api import expect

from browsing import type_over
from chapters import plain_output, with_role
from editing import answer, at_rest, beginning, download, press, result, says, set_parameters, write
from horsesense_book.chapters.kernels import OwnKernel

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
BEST_OF = "notebooks/best-of.html"


def marks_in(notebook):
    return [
        plain_output(c) for c in notebook.cells if c.cell_type == "code" and ".check(" in c.source
    ]


def cover_of(path):
    return nbformat.read(path, 4).cells[1].source


def rerun(path):
    return papermill.execute_notebook(
        path, None, progress_bar=False, kernel_manager_class=OwnKernel
    )


def test_downloaded_work_runs_and_gives_the_same_marks(reader, tmp_path):
    page = reader.page
    reader.open(f"{BEST_OF}?p=0.7&games=1000")
    set_parameters(page, p=0.2, of=9)
    write(page.locator(".tag_checks"), with_role("best-of", "checks")[0].source + "\np = 0.9")
    answer(page.locator(".tag_answer").first, "49%")
    answer(page.locator(".tag_answer").nth(1), '1 in "3')
    write(page.locator(".tag_spare"), "shoot = 1 / 0")
    write(attempt := page.locator(".tag_attempt"), "q7.check(lambda p: shoot(p))")
    result(attempt)
    marks = page.locator(".hs-verdict:visible").all_inner_texts()
    assert [mark.startswith("Right") for mark in marks] == [True, False, False]
    path = download(page, "Ana *L*", tmp_path)
    assert path.name.startswith("best-of-Ana-L")
    nbformat.validate(notebook := nbformat.read(path, 4))
    assert "| 1 | Right |\n| 2 | Not yet |\n| 3 | Not answered |" in notebook.cells[1].source
    assert notebook.cells[-1].source.endswith("    shoot = 1 / 0")
    assert "The answer is" not in str(notebook)
    for each in (notebook, rerun(path)):
        said = [text for text in marks_in(each) if text and not text.startswith("Type your")]
        assert [text.split(" averages")[0] for text in said] == [
            m.split(" averages")[0] for m in marks
        ]


def test_each_set_of_numbers_keeps_its_own_work_until_it_is_cleared(reader, tmp_path):
    page, box = reader.page, reader.page.locator(".tag_answer").first
    reader.open(f"{BEST_OF}?p=0.5")
    assert "Right" in answer(box, "25%")
    reader.open(BEST_OF)
    expect(box.get_by_label("Your answer")).to_have_value("")
    assert "too low" in answer(box, "25%")
    assert "| 1 | Not yet |" in cover_of(download(page, "Ana", tmp_path))
    says(page.locator(".hs-hand-in"), "Your answers for other numbers are not in it.")
    press(page, "Ask with p\u00a0=\u00a00.5")
    assert "| 1 | Right |" in cover_of(download(page, "Ana", tmp_path))
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_navigation():
        press(page, "Start afresh")
    at_rest(page)
    says(page.locator(".hs-asking"), "These questions are for p = 0.5.")
    for label in ("Your answer", "Your name"):
        expect(page.get_by_label(label).first).to_have_value("")


def test_the_download_waits_for_a_check_and_is_never_refused(reader, tmp_path):
    page, attempt = reader.page, reader.page.locator(".tag_attempt")
    reader.open(BEST_OF)
    set_parameters(page, p="lots")
    write(attempt, "import time; time.sleep(3); q7.check(lambda p: True)")
    press(attempt, "Run")
    with page.expect_download() as saved:
        press(page, "Download my work")
        says(page.locator(".hs-hand-in"), "as soon as it has been marked")
    assert saved.value.suggested_filename == "best-of-my-work.ipynb"
    assert "| 7 | Not yet |" in cover_of(saved.value.path())


def test_the_download_menu_leads_to_the_students_own_work(reader):
    page = reader.page
    page.goto(reader.address + BEST_OF)
    page.get_by_role("button", name="Download this page").click()
    expect(page.get_by_role("link", name="The book’s notebook")).to_be_visible()
    page.get_by_role("button", name="My work, to hand in").click()
    expect(page.get_by_role("button", name="Download my work")).to_be_in_viewport()
    expect(page.get_by_role("link", name="The book’s notebook")).to_be_hidden()


@pytest.mark.parametrize(
    ("name", "in_file"),
    [("प्रिया शर्मा", "प्रिया-शर्मा"), ("Zoe\u0308 / น้ำ", "Zoë-น้ำ"), ("../李 娜", "李-娜")],
)
def test_a_name_outlasts_a_reload_and_keeps_its_letters(reader, name, in_file):
    page = reader.page
    page.goto(reader.address + BEST_OF)
    type_over(page.get_by_label("Your name"), name)
    page.reload()
    expect(page.get_by_label("Your name")).to_have_value(name)
    with page.expect_download():
        press(page, "Download my work")
    says(page.locator(".hs-hand-in"), f"Saved as best-of-{in_file}.ipynb")


def test_no_error_of_a_students_keeps_the_rest_from_being_marked(reader, tmp_path):
    page = reader.page
    reader.open(BEST_OF)
    write(beginning(page, "best-of", "def play("), "p = 0.1; play = 1 / 0")
    assert "Right" in answer(page.locator(".tag_answer").first, "36%")
    write(page.locator(".tag_attempt"), "return q7.check(win_by_two)")
    first, *_, program = marks_in(rerun(download(page, "Bo", tmp_path)))
    assert first == "Right: it is 36%."
    assert program.startswith("Not yet: this cell stopped with an error. SyntaxError: 'return'")


def test_a_program_that_fails_is_marked_wrong_on_the_page(reader, tmp_path):
    page, attempt = reader.page, reader.page.locator(".tag_attempt")
    reader.open(BEST_OF)
    write(attempt, "def win_by_two(p):\n    return lead\nq7.check(win_by_two)")
    assert "stopped at line 2, “return lead”. NameError" in result(attempt)
    write(attempt, "q7.check(win by two)")
    assert "SyntaxError" in result(attempt)
    assert "| 7 | Not yet |" in nbformat.read(download(page, "Bo", tmp_path), 4).cells[1].source


def test_an_argument_is_kept_and_handed_in(reader, tmp_path):
    page = reader.page
    page.goto(f"{reader.address}notebooks/horse-turns.html")
    box, words = page.locator(".tag_answer").nth(4), 'Both are <b>"N"</b> times\na \\ thing.'
    type_over(box.get_by_label("Your answer"), words)
    says(box, "Kept in this browser")
    expect(box.get_by_role("button")).to_have_text(["Reset"])
    page.reload()
    expect(box.get_by_label("Your answer")).to_have_value(words)
    notebook = nbformat.read(path := download(page, "Bo", tmp_path), 4)
    assert "| 5 | Written, for you to read |" in notebook.cells[1].source
    assert marks_in(notebook)[4] == words
    assert marks_in(rerun(path))[4].endswith(" ".join(words.split()))
