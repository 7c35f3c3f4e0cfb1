"""A student does things at random. Their questions, their marks and their address hold."""

import re
from dataclasses import dataclass
from random import Random

import nbformat
import pytest
from playwright.sync_api import expect

from browsing import Reader
from editing import answer, at_rest, download, press, set_parameters

pytestmark = [pytest.mark.exhaustive, pytest.mark.browser]
CHAPTER, BOOKS = "notebooks/best-of.html", 60
FORM = "fields => Object.fromEntries(fields.map(({name, value}) => [name, value]))"


@dataclass
class Visit:
    """One opening of a link, and the percentage that its questions must have."""

    asked: int


class Student:
    def __init__(self, reader, random):
        self.reader, self.page, self.random = reader, reader.page, random
        self.history = []  # a visit and an address for each of the tab's entries
        self.marks = {}  # what was typed and what was said, by percentage and exercise

    @property
    def visit(self):
        return self.history[-1][0]

    def percentage(self):
        return self.random.choice([35, 41, 50, BOOKS, 79])

    def parameters(self, page):
        return page.locator("[data-parameters] [name]").evaluate_all(FORM)

    def note_address(self):
        at_rest(self.page)
        if self.page.url != self.history[-1][1]:
            self.history.append((self.visit, self.page.url))

    def open_a_link(self):
        asked = self.percentage()
        self.reader.open(f"{CHAPTER}?p={asked / 100}&seed={self.random.randrange(10**6)}")
        self.history.append((Visit(asked), self.page.url))

    def move_the_panel(self):
        now = float(self.reader.field("p").input_value())
        self.reader.slide("p", now + self.random.choice([-0.03, 0.02]))

    def use_the_panel(self):
        self.move_the_panel()
        if self.page.locator(".hs-exploring").is_visible():
            press(self.page, "Use in the chapter")
            self.note_address()

    def change_a_parameter(self):
        values = {"p": f"{self.percentage()}%", "games": self.random.choice(["2,000", "500"])}
        name = self.random.choice(["p", "p", "games"])
        set_parameters(self.page, **{name: values[name]})
        self.note_address()

    def make_a_slip(self):
        before = self.parameters(self.page)["p"]
        assert "p must be a chance" in set_parameters(self.page, p=79)
        set_parameters(self.page, p=before)
        self.note_address()

    def bring_back_the_books_numbers(self):
        button = self.page.get_by_role("button", name="Back to the book’s numbers")
        if button.is_visible():
            button.click()
            self.note_address()

    def answer_a_question(self):
        number, p = self.random.randrange(2), self.visit.asked / 100
        right = self.random.random() < 0.6
        typed = f"{(p * p, 2 * p * (1 - p))[number]:.4f}" if right else "0.001"
        said = answer(self.page.locator(".tag_answer").nth(number), typed)
        assert said.startswith("Right") == right
        self.marks[self.visit.asked, number] = typed, said

    def ask_with_my_numbers(self):
        button = self.page.get_by_role("button", name="Ask with my numbers")
        if button.is_visible():
            button.click()
            self.visit.asked = round(100 * float(self.parameters(self.page)["p"]))

    def follow_the_contents(self):
        self.random.choice(self.page.locator(".page-toc .toc-h2 > a").all()).click()
        self.note_address()

    def look_at_the_next_chapter(self):
        self.page.get_by_role("link", name="next How long").click()
        self.page.wait_for_url("**/horse-turns.html")
        self.page.go_back()

    def go_back(self):
        if len(self.history) > 1:
            self.history.pop()
            self.page.go_back()
            expect(self.page).to_have_url(self.history[-1][1])

    def reload(self):
        self.page.reload()

    def check(self, elsewhere):
        self.reader.text()
        at_rest(self.page)
        for number in range(2):
            question = self.page.locator(".hs-exercise:visible").nth(number)
            assert f"You make {self.visit.asked}% of your shots" in question.inner_text()
            box = self.page.locator(".tag_answer").nth(number)
            said = "".join(box.locator(".hs-verdict:visible").all_inner_texts())
            found = box.get_by_label("Your answer").input_value(), said
            assert found == self.marks.get((self.visit.asked, number), ("", ""))
        mine = self.parameters(self.page)
        stated = f"If you make {round(100 * float(mine['p']))}% of your shots"
        if elsewhere.url.partition("#")[0] != self.page.url.partition("#")[0]:
            elsewhere.goto("about:blank")
            elsewhere.goto(self.page.url)
            at_rest(elsewhere)
        assert self.parameters(elsewhere) == mine
        for page in (self.page, elsewhere):
            assert stated in page.locator(".hs-answer:visible").inner_text()


ACTS = [
    Student.open_a_link,
    Student.move_the_panel,
    Student.use_the_panel,
    Student.make_a_slip,
    Student.bring_back_the_books_numbers,
    Student.follow_the_contents,
    Student.look_at_the_next_chapter,
    Student.reload,
    *[Student.change_a_parameter, Student.ask_with_my_numbers, Student.go_back] * 2,
    *[Student.answer_a_question] * 3,
]


@pytest.mark.parametrize("seed", [1, 2])
def test_only_two_acts_change_the_questions_and_no_mark_is_lost(browser, address, seed, tmp_path):
    with browser.new_context() as own, browser.new_context() as other:
        student, elsewhere = Student(Reader(own, address), Random(seed)), other.new_page()
        acts = ACTS * 2
        student.random.shuffle(acts)
        for act in (Student.open_a_link, *acts):
            print(act.__name__)
            act(student)
            student.check(elsewhere)

        assert len({asked for asked, _ in student.marks}) > 1
        for (asked, number), (_, said) in student.marks.items():
            student.reader.open(f"{CHAPTER}?p={asked / 100}")
            cells = nbformat.read(download(student.page, "Ana", tmp_path), 4).cells
            mark = "Right" if said.startswith("Right") else "Not yet"
            assert f"| {number + 1} | {mark} |" in cells[1].source
            assert re.match(rf"p = {asked / 100} ", cells[2].source)
        assert student.reader.trouble == []
