"""Every exercise's check passes what is right, and fails what is not."""

import re
from random import Random

import pytest

from chapters import FULL_CHAPTERS, WITH_EXERCISES, exercises_of, set_up, with_role
from horsesense._display.exercises import hint_of, solution_of
from horsesense._display.results import facts_of, storable
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import hand_for
from horsesense_book.reports.standalone import answer_of
from support import unusual

every_chapter = pytest.mark.parametrize("name", WITH_EXERCISES)
full_chapters = pytest.mark.parametrize("name", FULL_CHAPTERS)

# A slip that a student might make, as a change to the solution.
MISTAKES = {
    "best-of": ("return lead == 2", "return shoot(p) and lead > 0"),
    "horse-turns": ('1 if result == "miss" else 2', "2"),
    "horse-special-cases": (">= p2 and", ">= p2 or"),
    "horse-match": ('"rival", "you"', '"you", "rival"'),
    "derby-odds": ("made < steps", "made <= steps"),
    "derby-kitty": ("count += 1", "count += out.index(horse) + 1"),
    "derby-race": ("count += 1", "count += horse in left"),
    "derby-board": ("left = list(steps)", "left = [n + 1 for n in steps]"),
    "evidence": ("11 - len", "len"),
    "what-if": (
        "        if a != b:\n            return a + b == 7",
        "        return a != b and a + b == 7",
    ),
}
# Answers from algebra or from millions of simulated games, in the order of their exercises.
ANSWERS = {
    "best-of": ["36%", "48%", "68.3%", "0.7887", "23.2", "163"],
    "horse-turns": ["24%", "20.8", "6", "9/14"],
    "horse-special-cases": ["14.6", "8.44", "77.6%", "25"],
    "horse-match": ["12.6%", "55.2%", "1/2", "7/11", "6.2%"],
    "derby-odds": ["15/36", "100.8", "5/21", "21.5%", "11"],
    "derby-kitty": ["$1.50", "$8.75", "$10", "0.39"],
    "derby-race": ["15/36", "84", "$1", "25/36", "3"],
    "derby-board": ["111", "16.6", "12", "7.6", "9.5"],
    "evidence": ["80/11", "11.1", "2.2%"],
    "what-if": ["48%", "24%", "64%", "60%"],
}


def other_values(name):
    return {key: value for key, value in unusual(name)[0].items() if value != "SHOTS"}


def number_exercises(name, values):
    asked = exercises_of(name, values)
    return [each for each in asked if each.answer is not None and not each.code]


@pytest.fixture
def said(capsys):
    def say(check, given):
        capsys.readouterr()
        check(given)
        return capsys.readouterr().out

    return say


@full_chapters
def test_a_right_number_passes_and_a_wrong_one_is_told_which_way(name, said):
    exercises = number_exercises(name, {})
    for exercise, typed in zip(exercises, ANSWERS[name], strict=True):
        assert said(exercise.check, typed).startswith("Right"), exercise.answer
        assert said(exercise.check, "").startswith("Type your answer")
        assert "too high" in said(exercise.check, exercise.answer * 1.1)
        assert "too low" in said(exercise.check, exercise.answer / 2)
    others = number_exercises(name, other_values(name))
    assert [each.answer for each in others] != [each.answer for each in exercises]


@pytest.mark.exhaustive
@full_chapters
def test_a_right_program_passes_and_a_slip_or_a_cheat_does_not(name, said):
    (exercise,) = (each for each in exercises_of(name, {}) if each.code)
    (attempt,) = with_role(name, "attempt")
    names = set_up(name, {}) | {f"q{exercise.label}": exercise}
    for cell in with_role(name, "code"):
        exec(cell.source, names)
    untouched = said(lambda _: exec(attempt.source, names), None)
    assert untouched.startswith("Your function returns nothing so far")
    function = re.search(r"def (\w+)", exercise.code)[1]
    for seed in range(6):
        exec(exercise.code, names := names | {"random": Random(seed)})
        right = names[function]
        assert said(exercise.check, right).startswith("Right")
    exact = {repr(list(given)): mean for given, mean in exercise._trials}
    assert MISTAKES[name][0] in exercise.code
    exec(exercise.code.replace(*MISTAKES[name]), names)
    wrong = [
        names[function],
        lambda *_: exercise.answer,
        lambda *given: exact[repr(list(given))],
        lambda *given: right(*given) + 1,
        lambda *given: right(*given) - 1,
    ]
    for program in wrong:
        assert said(exercise.check, program).startswith("Not yet")


@every_chapter
def test_a_question_changes_whenever_its_answer_does(name):
    """The site keeps a mark for as long as the question's words stay the same."""
    dealt = [hand_for(Chapter(name), student, "0") for student in ("Ana", "Bo")]
    answers = {}
    for values in ({}, other_values(name), *dealt):
        for exercise in exercises_of(name, values):
            first_answer = answers.setdefault(exercise.question, exercise.answer)
            assert exercise.answer == first_answer, exercise.question


@every_chapter
def test_a_worksheet_asks_what_the_notebook_asks_and_has_its_results(name):
    def asked(exercises):
        return [(each.label, each.question, each.answer) for each in exercises]

    chapter = Chapter(name)
    for values in (other_values(name), {}):
        sheet = chapter.worksheet(values)
        assert asked(sheet.exercises) == asked(exercises_of(name, chapter.typed(values)))
    assert [each.label for each in sheet.exercises] == [
        str(number) for number in range(1, len(sheet.exercises) + 1)
    ]
    assert all(hint_of(each) and solution_of(each) for each in sheet.exercises)
    results = {key: storable(value) for key, value in facts_of(sheet.answer).results.items()}
    assert results == pytest.approx(dict(answer_of(chapter.read()).results))


def test_help_is_shown_only_when_it_is_asked_for(capsys):
    first = exercises_of("best-of", {})[0]
    for show, words in (
        (first.ask, "1. You make 60% of your shots, and have missed the first of three."),
        (first.hint, "How many of the shots"),
        (first.solution, "The answer is 0.6² = 36%."),
    ):
        show()
        printed = capsys.readouterr().out
        assert printed.startswith(words)
        assert ("36%" in printed) == (show == first.solution)
