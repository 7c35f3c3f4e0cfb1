"""Results that word a chapter's answer, and what they store."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import InputError, derby, horse
from horsesense import notebook as nb
from horsesense._core.binomial import usual_range
from horsesense._display.output import caught
from horsesense.live import panel
from support import AWKWARD, text_of


def answered(*words, **options):
    shown = []
    with caught(lambda markup, about: shown.append((text_of(markup), about["horsesense"]))):
        nb.answer(*words, **options)
    return shown[0]


def test_an_answer_stores_what_its_results_bring_unless_it_is_told_otherwise():
    ranking = horse.rank_shots([horse.Shot(AWKWARD, 0.5, 0.5)])
    text, stored = answered(["Two things.", horse.rate_shot(0.5, 1), ranking])
    assert "never wins" in text
    assert AWKWARD in text
    assert stored["results"] == {
        "expected_turns": None,
        "quickest_shot": AWKWARD,
        "quickest_turns": 11,
    }
    assert answered(ranking, {"A": "b"}, {})[1] == {"headline": [["A", "b"]], "results": {}}
    assert answered("Words.")[1] == {"headline": [], "results": {}}


@given(st.integers(0, 60), st.floats(0.01, 0.99))
def test_the_range_that_luck_allows_is_the_narrowest_that_leaves_out_little(races, chance):
    odds = [math.comb(races, k) * chance**k * (1 - chance) ** (races - k) for k in range(races + 1)]
    low, high = usual_range(races, chance)
    assert sum(odds[:low]) < 0.025 + 1e-9 < sum(odds[: low + 1]) + 2e-9
    assert sum(odds[high + 1 :]) < 0.025 + 1e-9 < sum(odds[high:]) + 2e-9


def test_an_example_race_fills_in_only_what_fits():
    example = derby.Race((7, 3, 10, 9), (7, 4))

    def race(*given, **rules):
        found = derby.evening_from(*given, example=example, **rules).latest.race
        return found.scratches, found.rolls

    assert race("none", "none") == ((7, 3, 10, 9), (7, 4))
    assert race(None, "2", fees=[1]) == ((7,), (2,))
    assert race(board="short") == ((7, 3, 10, 9), ())
    assert race("2, 3, 4, 5") == ((2, 3, 4, 5), ())


@pytest.mark.parametrize("shooters", ["0.5", "0.5, 100%"])
def test_chances_can_be_held_to_a_count_and_a_range(shooters):
    with pytest.raises(InputError, match="shooters must be"):
        nb.chances(shooters, "shooters", count=(2, 8), within=(0.01, 0.99))


@pytest.mark.parametrize(
    ("typed", "said"),
    [("-$0.08", "Right: it is −$0.08."), ("−8 cents", "Right"), ("lose 8 cents", "not a number")],
)
def test_money_may_be_a_loss(typed, said, capsys):
    nb.Exercise(1, "What is the profit?", answer=-0.0787, unit="$").check(typed)
    assert said in capsys.readouterr().out


def test_house_rules_that_leave_no_shot_or_ban_none_are_pointed_out():
    inside = [horse.Shot("only", 0.7, 0.5, paint=True)]
    outside = [horse.Shot("only", 0.7, 0.5, paint=False)]
    assert list(horse.compare_rules(inside).solutions) == ["plain", "no repeats", "max matches 3"]
    assert "Left out, no paint" in str(horse.compare_rules(inside))
    assert "no paint bans nothing" in str(horse.compare_rules(outside))
    level = horse.compare_rules(outside, equal=True).solutions["plain"]
    assert level.win_probability() == pytest.approx(horse.win_probability(0.6, 0.6))


def test_parts_of_a_game_stand_for_a_panels_parameters():
    race = derby.Race((7, 3), (4,), derby.Rules("short", fees=(1, 2)))
    odds = panel("derby-odds", race, base=0.1)
    assert (odds.scratches, odds.rolls, odds.fees, odds.base) == ([7, 3], [4], [1, 2], 0.1)
    coach = panel("coach", horse.parse_shots("shot,Ann,Bo\nhook,0.7,0.5"), horse.Rules(3))
    assert (coach.players, len(coach.shots), coach.letters) == (["Ann", "Bo"], 1, 3)
    with pytest.raises(InputError, match="with its name"):
        panel("best-of", 0.7)


def test_a_program_that_prints_its_result_is_run_only_once(capsys):
    nb.Exercise(1, "Toss a coin.", answer=0.5, arguments=[]).check(lambda: print("heads"))
    assert capsys.readouterr().out.count("heads") == 1
