import tracemalloc
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from horsesense import InputError, derby
from horsesense._core.estimate import from_count
from horsesense.derby import HORSES, WAYS, Game, Race, Rules, Table
from support import assert_within_noise, races

HOUSE_RULES = [
    {},
    *({"board": name} for name in derby.BOARDS if name != "standard"),
    *({"fees": (5, 1, 3)[:count]} for count in range(4)),
    {"scratch_by": "cards"},
    {"scratch_by": "cards", "repeat_fee": True},
    {"repeat_fee": True, "fees": (9, 9, 9, 1)},
    {"decks": 2, "base": 0.1},
    {"race_starts": "next", "fees": (9, 9, 9)},
    {"race_starts": "next", "repeat_fee": True, "leftovers": "aside", "board": "sprint"},
]


def agree(race, seats, games):
    played, exact = derby.simulate_races(race, games=games, rng=1), derby.forecast(race)
    table = Table([f"p{n}" for n in range(seats)], lead=1).dealt(race.rules, Random(1))
    profits = derby.expected_profits(Game(race, table))
    kitty = derby.kitty_distribution(race)
    median = kitty.quantile(0.5)
    assert_within_noise(
        [
            (played.mean_kitty, exact.expected_kitty),
            (played.mean_rolls, exact.expected_rolls_left),
            (
                from_count(np.sum(played.kitties <= median), games),
                kitty.chances()[kitty.amounts <= median].sum(),
            ),
            (from_count(np.sum(played.rolls > 20), games), derby.lasts_beyond(20, race)),
            *((played.win[horse], exact.win[horse]) for horse in HORSES),
            *(
                (seen, exact.expected_kitty_by_winner[h])
                for h, seen in played.mean_kitty_by_winner.items()
                if seen.games > 500
            ),
            *(
                (seen, profits[name])
                for name, seen in derby.simulate_profits(race, table, games=games, rng=2).items()
            ),
        ]
    )


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_every_house_rule(rules):
    agree(Race(rules=Rules(**rules)), seats=5, games=100_000)


@settings(max_examples=25)
@given(races())
def test_any_position(race):
    agree(race, seats=2 + len(race.rolls), games=20_000)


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
    first, again = (derby.simulate_races(games=100, rng=3).kitties for _ in range(2))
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
