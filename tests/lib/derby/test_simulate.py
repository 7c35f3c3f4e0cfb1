import tracemalloc
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from horsesense import InputError, derby
from horsesense._core.estimate import from_count
from horsesense.derby import HORSES, WAYS, Race, Rules
from support import assert_within_noise, races


def test_the_dice_are_fair():
    assert_within_noise(
        (seen, WAYS[total] / 36) for total, seen in derby.simulate_rolls(rng=1).items()
    )


def test_one_race_at_a_time_agrees():
    start = Race(rules=Rules("sprint", repeat_fee=True))
    rng = np.random.default_rng(1)
    winners = [derby.simulate_race(start, rng=rng).winner for _ in range(2000)]
    assert_within_noise(
        (from_count(winners.count(h), 2000), derby.forecast(start).win[h]) for h in HORSES
    )


def test_seeds_repeat():
    assert derby.simulate_race(rng=1) == derby.simulate_race(rng=1) != derby.simulate_race(rng=2)
    first = derby.simulate_races(games=100, rng=3).kitties
    again = derby.simulate_races(games=100, rng=3).kitties
    assert (first == again).all()


def test_memory_beyond_the_results_is_flat():
    def extra(games):
        tracemalloc.start()
        assert derby.simulate_races(games=games, rng=1).mean_kitty.games == games
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak - 7 * games

    assert extra(1_500_000) < 1.5 * extra(150_000)


@given(races(), st.integers(0, 999))
def test_playing_to_the_finish_is_playing_throw_by_throw(start, seed):
    race, random = start, Random(seed)
    while not race.winner:
        race = race.play(random)
        checked = Race(race.scratches, race.rolls, race.rules)
        assert (race, race.fees, race.steps_left) == (checked, checked.fees, checked.steps_left)
    finished = start.play(rng=seed, to_finish=True)
    assert (finished, finished.winner, finished.kitty) == (race, race.winner, race.kitty)
    assert finished.play(to_finish=True) == finished
    with pytest.raises(InputError, match="after the finish"):
        finished.play()
