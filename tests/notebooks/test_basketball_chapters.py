"""The sheets and keys of the basketball chapters and of evidence are true for any parameters."""

import math
import re
from itertools import product

import pytest

from chapters import worked_out
from horsesense._display.results import facts_of
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.classroom.dealing import hand_for
from horsesense_book.reports.worksheets import sheet_html
from support import text_of

CHAPTERS = {}


class Sheet:
    """A worksheet's key."""

    def __init__(self, name, **values):
        chapter = CHAPTERS.setdefault(name, Chapter(name))
        self.made = chapter.worksheet(values)
        self.exercises, self.working = self.made.exercises, self.made.working
        self.headline, self.results = facts_of(self.made.answer)
        self.text = text_of(sheet_html(chapter, values, self.made, key=True))


def assert_the_key_adds_up(sheet):
    worked = [exercise for exercise in sheet.exercises if exercise.working]
    assert worked
    for exercise in worked:
        assert worked_out(exercise.working) == pytest.approx(exercise.answer, abs=1e-9)
    assert not re.search(r"\b(nan|inf|None)\b|\de-\d", sheet.text)


def dealt(name, students=300):
    chapter = Chapter(name)
    return [hand_for(chapter, f"Pupil {number}", "0") for number in range(students)]


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("best-of", "win_probability"),
        ("horse-turns", "expected_turns"),
        ("horse-special-cases", "best_chance"),
        ("what-if", "with_streaks"),
    ],
)
def test_a_sheet_that_is_dealt_has_a_key_that_adds_up(name, result):
    for values in dealt(name):
        sheet = Sheet(name, **values)
        assert_the_key_adds_up(sheet)
        arithmetic = sheet.working.partition(" = ")[0]
        assert worked_out(arithmetic) == pytest.approx(sheet.results[result]), values


@pytest.mark.exhaustive
def test_a_match_that_is_dealt_has_a_key_that_adds_up():
    for values in dealt("horse-match"):
        sheet = Sheet("horse-match", **values)
        assert_the_key_adds_up(sheet)
        assert f"likeliest are {sheet.results['best_shot']}:" in sheet.working


def assert_the_sheets_rule_gives_the_keys_verdict(sheet):
    wins = sheet.made.answer[0].wins.values()
    expected = sum(wins) / 11
    score = sum((won - expected) ** 2 / expected for won in wins)
    line = float(re.search(r"scored above ([\d.]+\d)", sheet.text)[1])
    unfair = "evidence that the board is unfair" in sheet.text
    assert (score > line) == unfair
    printed, side = re.search(r"= ([\d.]+)\. That is (\w+)", sheet.working).groups()
    assert (float(printed) > line, float(printed) < line) == (unfair, not unfair)
    assert side == ("above" if unfair else "below")
    return unfair


@pytest.mark.exhaustive
def test_a_tally_that_is_dealt_has_a_key_that_follows_its_sheet():
    verdicts = set()
    for values in dealt("evidence"):
        sheet = Sheet("evidence", games=100, **values)
        assert_the_key_adds_up(sheet)
        verdicts.add(assert_the_sheets_rule_gives_the_keys_verdict(sheet))
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("wins", "unfair"),
    [
        # In five races a fair board scores 19.2 or more 7.2% of the time, and 23.6 or more 1.0%.
        ([3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1], False),
        ([3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2], True),
        ([1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], False),
        # Two races go to one horse one time in eleven.
        ([2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], False),
    ],
)
def test_the_line_for_evidence_allows_for_few_races(wins, unfair):
    sheet = Sheet("evidence", wins=wins, games=2000)
    assert assert_the_sheets_rule_gives_the_keys_verdict(sheet) == unfair


def test_a_streak_stops_at_a_certainty_on_the_sheet_as_in_the_key():
    sheet = Sheet("what-if", p=0.9, streak=0.3)
    assert "above 1 is taken as 1" in sheet.text
    assert "by 30 points, but it stops at 100%." in sheet.text
    assert [each.answer for each in sheet.exercises[:3]] == pytest.approx([0.9, 0.04, 0.96])
    assert "stops at 0%." in Sheet("what-if", p=0.1, streak=-0.3).text
    assert "stops at" not in Sheet("what-if").text


@pytest.mark.parametrize(("p", "streak"), list(product((0, 0.125, 0.9, 1), (-1, -0.3, 0, 1))))
def test_the_streaks_that_are_stated_give_the_answer(p, streak):
    sheet = Sheet("what-if", p=p, streak=streak)
    stated = re.search(r"([\d.]+)% after a make and ([\d.]+)% after a miss", sheet.text)
    following = {True: float(stated[1]) / 100, False: float(stated[2]) / 100}
    win = 0
    for shots in product((True, False), repeat=3):
        chances = (p, following[shots[0]], following[shots[1]])
        steps = (q if made else 1 - q for q, made in zip(chances, shots, strict=True))
        if sum(shots) >= 2:
            win += math.prod(steps)
    assert sheet.results["with_streaks"] == pytest.approx(win)
    assert_the_key_adds_up(sheet)


def test_the_sheet_gives_the_size_of_a_gap():
    assert "the gap is g = 0.2." in Sheet("horse-special-cases", gap=-0.2).text


def test_with_no_gap_nobody_is_told_to_call_a_shot_that_cannot_win():
    sheet = Sheet("horse-special-cases", gap=0)
    assert sheet.headline["Worse shooter's best shot"] == "just under 100%"
    assert "You are 10 points worse than your rival, and then practise" in sheet.text
    assert sheet.exercises[2].answer == pytest.approx(1 - 0.05**0.5)


def test_the_key_says_when_a_house_rule_can_overrule_its_arithmetic():
    sheet = Sheet("horse-match", letters=1, max_matches=1, prove_it=True)
    assert sheet.results["best_shot"] == "half court"
    assert "likeliest are left-hand layup:" in sheet.working
    assert "house rules can change the call" in sheet.working
    assert "house rules" not in Sheet("horse-match", no_paint=True).working


def test_the_key_works_out_the_best_of_many_shots_from_the_sheets_figures(tmp_path):
    rows = [f"spot {n},0.3,0.5" for n in range(9)]
    (path := tmp_path / "shots.csv").write_text("\n".join(["shot,Ann,Bo", *rows, "hook,0.875,0.5"]))
    sheet = Sheet("horse-match", shots=str(path), letters=1)
    assert "hook, 87.5% and 50%" in sheet.text
    assert "hook: 0.875 × 0.5 / (1 − 0.875 × 0.5) = 77.8%" in sheet.working
