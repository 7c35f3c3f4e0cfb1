from math import comb, inf, isnan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import Estimate, InputError, horse
from horsesense.horse import expected_turns
from support import assert_within_noise

inner = st.floats(0.02, 0.98)


@pytest.mark.parametrize(
    ("p1", "p2", "turns"),
    [
        (0.2, 0, "21"),
        (1, 0.8, "1"),
        (0.9, 0.9, "6.556"),
        (0.6, 0.6, "9.333"),
        (0.8, 0.8, "7.25"),
        (0.1, 0.1, "51"),
        (0.2, 0.1, "23.22"),
        (0.7, 0.6, "6.357"),
        (0.49, 0, "6.204"),
    ],
)
def test_reference_turns(p1, p2, turns):
    assert f"{expected_turns(p1, p2):.4g}" == turns


def test_other_reference_values():
    assert round(expected_turns(0.6, 0.9) - expected_turns(0.61, 0.9), 1) == 1.4
    assert round(expected_turns(0.6, 0.9) - expected_turns(0.6, 0.89), 1) == 3.0
    assert expected_turns(0.2, 0) / expected_turns(0.6, 0.6) == pytest.approx(2.25)
    assert horse.break_even(7) == pytest.approx(5 / 11)
    best, turns = horse.optimum(-0.1)
    assert (round(best, 6), round(turns, 3)) == (0.683772, 11.694)
    assert horse.optimum(0.1) == (1, 1)
    assert horse.optimum(0) == (1, 6)
    assert round(horse.upset_chance(0.1), 4) == 0.4007


def test_edges():
    turns = expected_turns([0, 0, 1, 1, 0.5, 5e-324], [0, 1, 0, 1, 1, 0])
    assert turns.tolist() == [inf, inf, 1, inf, inf, inf]
    assert horse.turns_with_gap([0.9, 0.95], -0.1).tolist() == [inf, inf]
    assert isnan(horse.break_even(7, p2=1))


@given(inner, inner, st.integers(1, 26))
def test_against_the_markov_chain(p1, p2, letters):
    steps = p1 * (1 - p2) * np.eye(letters, k=1) + (1 - p1 + p1 * p2) * np.eye(letters)
    misses = np.linalg.solve(np.eye(letters) - steps, np.full(letters, 1 - p1))
    assert expected_turns(p1, p2, letters) == pytest.approx(1 + misses[0])
    assert horse.break_even(1 + misses[0], p2, letters) == pytest.approx(p1)


@given(st.floats(0.001, 0.95), st.integers(1, 26))
def test_optimum_and_upset_against_a_search(gap, letters):
    p = np.linspace(0, 1, 2001)
    best, turns = horse.optimum(-gap, letters)
    curve = horse.turns_with_gap(p, -gap, letters)
    assert p[curve.argmin()] == pytest.approx(best, abs=1e-3)
    assert turns == pytest.approx(horse.turns_with_gap(best, -gap, letters))
    assert horse.turns_with_gap(horse.upset_chance(gap), gap, letters) == pytest.approx(turns)


def test_the_simulated_map_agrees_where_it_is_visible():
    p1, p2 = np.linspace(0, 0.95, 9), np.linspace(0, 0.99, 7)
    grid = horse.simulate_grid(p1, p2, games=5000, rng=1)
    exact = expected_turns(p1, p2[:, None])
    assert_within_noise(
        (Estimate(grid.mean[at], grid.error[at], 5000, grid.cut_off[at]), exact[at])
        for at in zip(*np.nonzero(exact <= 50), strict=True)
    )
    assert (grid.mean[exact > 55] > 50).all()
    assert (grid.cut_off[:, 0] == 5000).all()


@pytest.mark.parametrize("letters", [1, 2, 5, 26])
def test_the_default_cap_cannot_bias_the_visible_map(letters):
    cap = horse.simulate_grid([0.5], [0.5], letters, games=2).max_turns
    a = letters / (11 * letters - 1)  # the chance of a letter before a miss, at the map's edge
    assert sum(comb(cap + k - 1, k) * a**k for k in range(letters)) * (1 - a) ** cap < 1e-9


def test_cut_off_games_count_as_a_lower_bound():
    assert horse.simulate_turns(1, 1, games=10) == Estimate(1, 0, 10, cut_off=10)
    assert horse.simulate_turns(1, 0, games=10, max_turns=1, max_shots=10) == Estimate(1, 0, 10)
    assert horse.simulate_turns(1, 0, games=10, max_shots=9).cut_off == 10
    # With one letter at these chances each turn wins half of the time, so E[min(T, 3)] is 1.75.
    capped = horse.simulate_turns(0.5, 0, 1, games=100_000, max_turns=3, rng=1)
    assert abs(capped.errors_from(1.75)) < 4
    assert capped.cut_off == pytest.approx(12_500, abs=450)
    assert str(capped).startswith("at least")


def test_seeds_repeat():
    first, again, other = (
        horse.simulate_turns(0.6, 0.6, games=500, rng=seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_limit_on_games_covers_the_whole_grid():
    with pytest.raises(InputError, match="whole grid"):
        horse.simulate_grid([0.5] * 50, [0.5] * 50, games=40_001)
