"""The closed forms under house rules, against the solver, the rules' own play, and simulation."""

import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import Estimate, horse
from horsesense._core.estimate import from_count
from horsesense.horse import Match, Position, Rules, Shot
from support import assert_within_noise

HOUSE_RULES = [
    Rules(3),
    Rules(max_matches=3),
    Rules(2, max_matches=1),
    Rules(no_repeats=True),
    Rules(3, prove_it=True),
    Rules(1, prove_it=True, max_matches=2),
    Rules(3, no_repeats=True, prove_it=True, max_matches=2),
]
any_rules = st.builds(
    Rules,
    st.integers(1, 6),
    st.just(False),
    st.booleans(),
    st.none() | st.integers(1, 4),
    st.booleans(),
)
chances = st.floats(0.01, 0.99) | st.sampled_from([0, 1])


@given(chances, chances, any_rules)
def test_the_chance_to_win_with_one_shot_is_the_solvers(p1, p2, rules):
    found = horse.win_probability(p1, p2, rules=rules)
    if p1 == p2 in (0, 1):
        assert math.isnan(found)
    else:
        solved = horse.solve(Match([Shot("it", p1, p2)], rules))
        assert found == pytest.approx(solved.win_probability(), abs=1e-11)


def turns_by_the_rules(match, random):
    position, turns = Position(), 1
    while not match.winner(position := match.play(position, "it", random)):
        if position.caller == 2 or position.used:
            position, turns = Position(position.score), turns + 1
    return turns


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_turns_agree_with_games_played_one_by_one_and_many_at_once(rules):
    match, random = Match([Shot("it", 0.8, 0.55)], rules), Random(1)
    exact = horse.expected_turns(0.8, 0.55, rules=rules)
    one_by_one = Estimate.of(turns_by_the_rules(match, random) for _ in range(1000))
    at_once = horse.simulate_turns(0.8, 0.55, rules=rules, games=200_000, rng=1)
    assert_within_noise([(one_by_one, exact), (at_once, exact)])


@pytest.mark.parametrize(("p1", "p2"), [(1e-5, 0), (1, 1 - 1e-5), (3e-5, 2 / 3)])
def test_a_chance_below_the_step_of_the_random_numbers_is_kept(p1, p2):
    games, calls = 20_000, 500
    seen = horse.simulate_turns(p1, p2, 1, games=games, max_turns=999, max_shots=2 * calls, rng=1)
    assert_within_noise([(from_count(seen.cut_off, games), (1 - p1 * (1 - p2)) ** calls)])


def test_a_forbidden_shot_ranks_last():
    ranking = horse.rank_shots(horse.EXAMPLE_SHOTS, rules=Rules(no_paint=True))
    assert [shot.name for shot, turns in ranking if math.isinf(turns)] == [
        "layup",
        "left-hand layup",
    ]
    assert ranking[0][0].name == "free throw"


def test_the_shots_of_a_game_count_each_second_try():
    match = Match([Shot("sure", 1, 0.5)], Rules(1, prove_it=True))
    played = horse.simulate_matches(match, lambda _: "sure", rng=1)
    assert_within_noise([(played.shots, 4 * 2.5)])  # four calls, of two shots or three
