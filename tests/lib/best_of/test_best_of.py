from fractions import Fraction
from itertools import product
from math import comb, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import InputError
from horsesense.best_of import (
    BestOf,
    compare,
    crossing,
    simulate_games,
    win_probability,
    winning_sequences,
)
from support import assert_within_noise, text_of

games = st.integers(1, 300).flatmap(lambda n: st.builds(BestOf, st.integers(1, n), st.just(n)))


def exact_win(game, p):
    """The chance of winning, as a fraction with no rounding in it."""
    p = Fraction(p)
    n = game.of
    return sum(comb(n, j) * p**j * (1 - p) ** (n - j) for j in range(game.need, n + 1))


def test_the_articles_formulas():
    p = np.linspace(0, 1, 101)
    assert win_probability(p, 1, 1) == pytest.approx(p)
    assert win_probability(p, 2, 3) == pytest.approx(3 * p**2 - 2 * p**3)
    assert crossing(BestOf(2, 3)) == 0.5


def test_the_widest_gap():
    p = np.linspace(0, 1, 10_001)
    lead = win_probability(p) - p
    assert [p[lead.argmin()], p[lead.argmax()]] == pytest.approx(
        [0.5 - sqrt(3) / 6, 0.5 + sqrt(3) / 6], abs=1e-4
    )
    assert round(lead.max(), 4) == 0.0962


def test_four_sequences_win_two_of_three():
    columns = winning_sequences(0.6).columns()
    assert columns["shots"] == ["HHH", "HHM", "HMH", "MHH"]
    assert columns["chance"] == pytest.approx([0.216, 0.144, 0.144, 0.144])


@given(games, st.integers(0, 100))
def test_against_fractions(game, hundredths):
    exact = float(exact_win(game, Fraction(hundredths, 100)))
    win = win_probability(hundredths / 100, game.need, game.of)
    assert win == pytest.approx(exact, rel=1e-10, abs=1e-200)


def test_the_longest_game():
    exact = Fraction(sum(comb(10_001, j) for j in range(5100, 5600)), 2**10_001)
    assert win_probability(0.5, 5100, 10_001) == pytest.approx(float(exact), rel=1e-9)
    assert win_probability([0, 1e-300, 1], 5001, 10_001).tolist() == [0, 0, 1]


@given(games, games)
def test_games_swap_places_only_at_their_crossing(first, second):
    p = np.linspace(0.01, 0.99, 50)
    tie = crossing(first, second)
    lead = win_probability(p, first.need, first.of) - win_probability(p, second.need, second.of)
    if tie is not None:
        lead *= np.sign(p - tie)
    assert lead.min() > -1e-11 or lead.max() < 1e-11


def test_short_games_have_a_crossing_just_when_they_swap_places():
    short_games = [BestOf(need, of) for of in range(1, 7) for need in range(1, of + 1)]
    for first, second in product(short_games, repeat=2):
        lead_near_0 = exact_win(first, 1e-6) - exact_win(second, 1e-6)
        lead_near_1 = exact_win(first, 1 - 1e-6) - exact_win(second, 1 - 1e-6)
        tie = crossing(first, second)
        assert (tie is not None) == (lead_near_0 * lead_near_1 < 0), (first, second)
        if tie is not None:
            assert float(exact_win(first, tie)) == pytest.approx(float(exact_win(second, tie)))


def test_simulation_agrees():
    cases = [(0.6, 2, 3), (0.3, 1, 1), (0.52, 51, 101), (0, 1, 3), (1, 3, 3)]
    assert_within_noise(
        (simulate_games(*case, games=50_000, rng=1), win_probability(*case)) for case in cases
    )


def test_long_runs_show_progress(terminal):
    simulate_games(0.5, games=1000)
    assert not terminal.readouterr().err
    simulate_games(0.5, games=5_000_000)
    assert "Simulating" in terminal.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ((1.2,), "1.2"),
        ((float("nan"),), "nan"),
        ((0.5, 4, 3), "need is 4"),
        ((0.5, 1, 10_002), "10002"),
        ((0.5, 1.5, 3), "1.5"),
        (([0.5, -1],), "-1"),
    ],
)
def test_bad_input(arguments, named):
    with pytest.raises(InputError, match=named):
        win_probability(*arguments)


@pytest.mark.parametrize("of", [*range(1, 130, 2), *range(1201, 1260, 2), 10_001])
def test_a_majority_at_one_half_is_a_tie(of):
    better, win, tie = compare(0.5, of // 2 + 1, of)
    assert (better, tie) == (None, 0.5 if of > 1 else None)
    assert win == pytest.approx(0.5, abs=1e-15)


@given(games, st.sampled_from([1e-13, 0.01, 0.25, 0.5, 0.75, 0.99, 1 - 1e-13]))
def test_the_advice_against_fractions(game, p):
    exact = exact_win(game, p)
    better, win, _ = compare(p, game.need, game.of)
    if exact == p:
        assert better is None
    else:
        assert better == (game if exact > p else BestOf(1, 1))
    assert win == pytest.approx(float(exact), rel=1e-9, abs=1e-200)
    assert 0 < win < 1


@pytest.mark.parametrize("p", [0, 1])
def test_no_game_is_better_for_one_who_always_or_never_scores(p):
    assert tuple(compare(p)) == (None, p, 0.5)


@pytest.mark.parametrize(
    ("question", "advice", "rule"),
    [
        ((0.6, 2, 3), "take 2 of 3", "One shot is better below 50.0%, and 2 of 3 above it."),
        ((0.6, 1, 3), "take 1 of 3", "Whatever your skill, 1 of 3 is at least as good."),
        ((0.6, 3, 3), "take one shot", "Whatever your skill, one shot is at least as good."),
        ((0.6, 1, 1), "it is a tie", "The two are the same game."),
    ],
)
def test_the_advice_in_words(question, advice, rule):
    said = str(compare(*question))
    assert said.startswith(f"If you make 60% of your shots, {advice}.")
    assert said.endswith(rule)


def test_the_advice_gives_each_game_its_own_chance():
    shown = text_of(compare(0.6)._repr_html_())
    assert "You win 64.8% with 2 of 3, and 60.0% with one shot." in shown
    assert shown.endswith("one shot 60.00% 2 of 3 64.80%")
