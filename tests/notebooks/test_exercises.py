"""Every exercise's check passes what is right, and fails what is not."""

import re
from random import Random

import pytest

from chapters import code_cells, with_role
from horsesense import notebook as nb
from horsesense._display.output import caught
from horsesense_book.chapters.chapter import Chapter, chapter_names, tags
from horsesense_book.chapters.solutions import take_solutions, task_in
from support import UNUSUAL, text_of, unusual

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
    "derby-odds": ["15/36", "100.8", "5/21", "21.5%", "4"],
    "derby-kitty": ["$1.50", "$8.75", "$10", "0.39"],
    "derby-race": ["15/36", "84", "$1", "25/36", "3"],
    "derby-board": ["111", "16.6", "12", "7.6", "9.5"],
    "evidence": ["80/11", "11.1", "2.2%"],
    "what-if": ["48%", "24%", "64%"],
}


def run(cells, names, monkeypatch):
    """Run cells, and return how each exercise among them was defined."""
    defined, exercise = [], nb.exercise

    def noting(*words, **options):
        defined.append(options | {"check": exercise(*words, **options)})
        return defined[-1]["check"]

    with monkeypatch.context() as patch:
        patch.setattr(nb, "exercise", noting)
        for cell in cells:
            exec(cell.source, names)
    return defined


def number_exercises(name, values, monkeypatch):
    """As the site defines them: from the parameters and the set-up alone."""
    cells, names = code_cells(name), {}
    run(cells[:1], names, monkeypatch)
    asked = [cells[i - 1] for i, cell in enumerate(cells) if "answer" in tags(cell)]
    exercises = run([cells[1], *asked], names | values, monkeypatch)
    return [exercise for exercise in exercises if "answer" in exercise]


@pytest.fixture
def said(capsys):
    def say(check, given):
        capsys.readouterr()
        check(given)
        return capsys.readouterr().out

    return say


@pytest.mark.parametrize("name", ANSWERS)
def test_numbers(name, said, monkeypatch):
    exercises = number_exercises(name, {}, monkeypatch)
    for exercise, typed in zip(exercises, ANSWERS[name], strict=True):
        check, answer = exercise["check"], exercise["answer"]
        assert said(check, typed).startswith("Right"), answer
        assert said(check, "").startswith("Type your answer")
        assert "too high" in said(check, answer * 1.1)
        assert "too low" in said(check, answer / 2)
    values = {k: v for k, v in UNUSUAL[name][0].items() if v != "SHOTS"}
    others = number_exercises(name, values, monkeypatch)
    assert [e["answer"] for e in others] != [e["answer"] for e in exercises]


@pytest.mark.exhaustive
@pytest.mark.parametrize("name", chapter_names())
def test_programs(name, said, monkeypatch):
    # As on the site, the question is written before the chapter's own code has run.
    if not (attempts := with_role(name, "attempt")):
        pytest.skip("it sets no program")
    names, attempt = {}, attempts[-1]
    cells = [*with_role(name, "parameters", "checks"), with_role(name, "exercise")[-1]]
    (exercise,) = run(cells + with_role(name, "code"), names, monkeypatch)
    untouched = said(lambda _: exec(attempt.source, names), None)
    assert untouched.startswith("Your function returns nothing so far")
    words = take_solutions(Chapter(name).read())[task_in(cells[-1])][1]
    solution, check = re.search(r"(?s)```python\n(.*?)```", words)[1], exercise["check"]
    function = re.search(r"def (\w+)", solution)[1]
    for seed in range(6):
        exec(solution, names := names | {"random": Random(seed)})
        right = names[function]
        assert said(check, right).startswith("Right")
    exact = {repr(list(given)): mean for given, mean in exercise.get("also", [])}
    wrong = [
        lambda *_: exercise["answer"],
        lambda *given: exact.get(repr(list(given)), exercise["answer"]),
        lambda *given: right(*given) + 1,
        lambda *given: right(*given) - 1,
    ]
    if name in MISTAKES:
        assert MISTAKES[name][0] in solution
        exec(solution.replace(*MISTAKES[name]), names)
        wrong.append(names[function])
    for program in wrong:
        assert said(check, program).startswith("Not yet")


@pytest.mark.parametrize("name", chapter_names())
def test_a_question_changes_whenever_its_answer_does(name):
    """The site keeps a mark for as long as the question's words stay the same."""

    def asked(values):
        names, shown = {}, []
        with caught(lambda markup, about: shown.append((markup, about["exercise"]["answer"]))):
            for cell in with_role(name, "parameters", "checks", "exercise"):
                exec(cell.source, names)
                names |= values if "parameters" in tags(cell) else {}
        return [(text_of(markup.partition("<details")[0]), answer) for markup, answer in shown]

    values = {k: v for k, v in unusual(name)[0].items() if v != "SHOTS"}
    for (words, answer), (other_words, other) in zip(asked({}), asked(values), strict=True):
        assert answer == other or words != other_words
