"""What is marked right, and what a student is told."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import notebook as nb
from horsesense._display.marking import judge_number
from horsesense._display.programs import judge_program


@pytest.mark.parametrize("chance", [0, 0.001, 0.3, 0.999, 1])
def test_a_right_program_passes_on_any_seed(chance):
    for random in map(Random, range(300)):
        assert judge_program(lambda r=random: r.random() < chance, [((), chance)], "%", 500)[0]


def test_what_the_check_of_a_program_says():
    def says(program, *arguments):
        return judge_program(program, [(arguments, 0.5)], "%", 1000)[1]

    assert "returned 'yes'" in says(lambda: "yes")
    assert "should give True or False" in says(lambda: 0.5)
    assert "about 50 percentage points too high" in says(lambda: True)
    assert "the check calls <lambda>(7, 1)" in says(lambda horse: True, 7, 1)
    random = Random(1)  # each game gets its own list to use up
    assert says(lambda left: left.pop() < random.random(), [0.5]).startswith("Right")


@pytest.mark.parametrize(
    ("answer", "unit", "right", "wrong"),
    [
        (
            0.68256,
            "%",
            ["68,256%", "68", "0,68", "68.3 %", ".683", "about 68%", "p = 0.68256", "68.2"],
            ["67", "68.7", "67.8", "0.68%", "70%", "$68", "-68"],
        ),
        (0.648, "%", ["65", "0,65", "64.8 %"], ["64", "0.65%"]),
        (1 / 6, "%", ["16.7 percent", "1 in 6", "6/36", "1 out of 6", "17 per cent"], ["6", "6/1"]),
        (1 / 45.26, "%", ["1 in 45", "1/45.3"], ["1 in 44", "1 in 46", "1 in 50"]),
        (8.75, "$", ["8,75 $", "$8.75", "8.75 dollars", "875¢"], ["8.75%", "8.8", "8.74", "875"]),
        (10.0, "$", ["10", "$ 10.00"], ["9.6", "10.4"]),
        (0.3949, "$", ["39 cents", "39c", "$.39"], ["39", "0.38", "$0.40"]),
        (163, "", ["163 shots", "163.", "n=163"], ["162", "160", "163%", "$163"]),
        (1250, "", ["1,250", "1250"], ["1.25"]),
        (7.562, "points", ["7.56 points", "7.6%", "7.56 percentage points"], ["$7.56", "7.4"]),
    ],
)
def test_numbers_as_people_type_them(answer, unit, right, wrong):
    assert [typed for typed in right if not judge_number(typed, answer, unit)[0]] == []
    for typed in wrong:
        assert judge_number(typed, answer, unit)[1].startswith("Not yet"), typed


@given(st.text("0123456789.,/%$e- inof<>=!", max_size=12))
def test_anything_typed_gets_a_sentence(typed):
    right, words = judge_number(typed, 0.68256, "%")
    assert re.match("Right" if right else "Not yet|“.*” is not a number", words)


@pytest.mark.parametrize(
    ("typed", "answer", "said"),
    [
        ("0.9", 0.009, "Right: it is 0.9%. Your 0.9 was read as 0.9%."),
        ("0.9", 0.9, "Right: it is 90%. Your 0.9 was read as 90%."),
        ("1", 0.01, "Right: it is 1%. Your 1 was read as 1%."),
        ("1", 1.0, "Right: it is 100%. Your 1 was read as 100%."),
        ("2", 0.02, "Right: it is 2%."),
        ("0", 0.0, "Right: it is 0%."),
        ("0.5", 0.24, "Not yet: 50% is too high. Your 0.5 was read as 50%."),
        ("0.9%", 0.9, "Not yet: 0.9% is too low."),
        ("9/10", 0.009, "Not yet: 90% is too high."),
    ],
)
def test_a_bare_number_for_a_chance_is_read_the_way_that_is_right(typed, answer, said):
    assert judge_number(typed, answer, "%")[1] == said


@given(st.integers(1, 99_999), st.floats(-0.49, 0.49))
def test_money_is_right_only_to_the_nearest_cent(cents, rest):
    marks = [
        judge_number(f"${(cents + n) / 100:.2f}", (cents + rest) / 100, "$") for n in (-1, 0, 1)
    ]
    assert [right for right, _ in marks] == [False, True, False]


@pytest.mark.parametrize(
    "typed",
    [
        *("not 36", "it isn’t 36%", "p != 0.36", "p ≠ 36%", "anything but 36", "36 is wrong"),
        *("minus 36", "half of 36", "twice 36%", "one in 36", "36 thousand", "36 and a half"),
    ],
)
def test_words_that_change_a_number_are_not_passed_over(typed):
    assert "is not a number" in judge_number(typed, 0.36, "%")[1]


def test_a_threshold_may_be_given_with_its_side():
    above = ["> 25%", ">25", "g >= 0.25", "≥ 25%", "more than 25%", "at least 25", "25% or more"]
    below = ["< 25%", "g <= 0.25", "under 25%", "no more than 25%", "25% or less"]
    for typed in (*above, *below, "25%"):
        assert judge_number(typed, 0.25, "%")[0], typed
        assert judge_number(typed, 0.25, "%", "above")[0] == (typed not in below), typed
        assert judge_number(typed, 0.25, "%", "below")[0] == (typed not in above), typed


@pytest.mark.parametrize("arguments", [(0.5,), [0.5]])
def test_arguments_may_be_any_sequence(arguments, capsys):
    check = nb.exercise(1, "Toss a coin.", answer=0.5, unit="%", arguments=arguments)
    capsys.readouterr()
    random = Random(1)
    check(lambda p: random.random() < p)
    assert capsys.readouterr().out.startswith("Right")


def test_a_program_that_raises_is_marked_wrong_with_its_error():
    def share(p):
        return p / 0

    right, words = judge_program(share, [([0.5], 0.5)], "%", 100)
    assert not right
    assert re.fullmatch(
        r"Not yet: share\(0.5\) stopped at line \d+, “return p / 0”. ZeroDivisionError: .*", words
    )


def test_an_argument_is_shown_and_not_marked(capsys):
    check = nb.exercise(1, "Why?")
    check("Both sides grow\nalike.")
    assert capsys.readouterr().out.endswith("solution. Yours is: Both sides grow alike.\n")
