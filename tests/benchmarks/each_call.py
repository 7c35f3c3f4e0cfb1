"""Each public simulator and solver, at a small size and a large one.

This file imports only the library and NumPy, so that it also runs in a cell of the site.
"""

import sys
import time
from dataclasses import replace
from functools import partial

import numpy as np

from horsesense import best_of, derby, horse
from horsesense.derby.exact.quadrature import laguerre


def forget():
    """Empty every cache in the package, but for the nodes of the integration rule."""
    for name, module in list(sys.modules.items()):
        if not name.startswith("horsesense"):
            continue
        for value in vars(module).values():
            if hasattr(value, "cache_clear") and value is not laguerre:
                value.cache_clear()


def timed(work, repeat=1):
    """The best time of some runs, and the result. No run may use an earlier one's answers."""
    times = []
    for _ in range(repeat):
        forget()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


RANDOM = np.random.default_rng(1)
RULES = derby.Rules("by-twos", 0.1)
RACE = derby.Race(rules=RULES)
TABLE = derby.Table(list("ABCDEFG")).dealt(RULES, rng=1)
MATCH = horse.Match(horse.EXAMPLE_SHOTS, horse.Rules(4, max_matches=4))
COUNTED = replace(MATCH, shots=[replace(shot, tries1=30, tries2=30) for shot in MATCH.shots])
BEST = horse.solve(MATCH).best_shot
ROLLS = derby.forecast(RACE).expected_rolls_left + 5  # with the scratching
SHOTS = horse.simulate_matches(MATCH, BEST, games=2000, rng=1).shots
SKILLS = np.linspace(0.3, 0.9, 13)
# A call is one shot or two, and five letters take 5 / (p1 (1 - p2)) calls.
GRID_SHOTS = (5 * (1 + SKILLS) / (SKILLS * (1 - SKILLS[:, None]))).sum()


def rolls(count):
    for _ in range(10):
        RANDOM.integers(0, 36, int(count / 10), np.uint8)


def shots(count):
    for _ in range(100):
        RANDOM.random(int(count / 100))


def board(longest):
    return derby.Race(rules=derby.Rules([round(longest * n / 7) for n in range(2, 8)]))


def many_shots(count):
    chances = np.linspace(0.2, 0.9, count)
    columns = {"name": list(map(str, range(count))), "p1": chances, "p2": 0.95 * chances[::-1]}
    return horse.Match(columns, horse.Rules(no_repeats=True))


# Each simulator: its sizes, the call, and just drawing its dice.
SIMULATORS = {
    "simulate_games": (
        (3000, 3_000_000),
        lambda n: best_of.simulate_games(0.55, 5, 9, games=n),
        lambda n: shots(9 * n),
    ),
    "simulate_turns": (
        (3000, 700_000),
        lambda n: horse.simulate_turns(0.7, 0.5, games=n),
        lambda n: shots(n * 5 * 1.7 / 0.35),
    ),
    "simulate_grid": (
        (30, 7000),
        lambda n: horse.simulate_grid(SKILLS, SKILLS, games=n),
        lambda n: shots(n * GRID_SHOTS),
    ),
    "simulate_matches": (
        (3000, 400_000),
        lambda n: horse.simulate_matches(MATCH, BEST, games=n),
        lambda n: shots(n * SHOTS),
    ),
    "simulate_rolls": ((3000, 9_000_000), derby.simulate_rolls, rolls),
    "simulate_race": ((3, 300), lambda n: [derby.simulate_race(RACE) for _ in range(n)], None),
    "simulate_races": (
        (3000, 700_000),
        lambda n: derby.simulate_races(RACE, games=n),
        lambda n: rolls(n * ROLLS),
    ),
    "simulate_profits": (
        (3000, 400_000),
        lambda n: derby.simulate_profits(RACE, TABLE, games=n),
        lambda n: rolls(n * ROLLS),
    ),
    "simulate_evenings": (
        (300, 60_000),
        lambda n: derby.simulate_evenings(7, RULES, races=8, games=n),
        lambda n: rolls(8 * n * (ROLLS + 44)),  # and a draw for each card of the deal
    ),
    "tally_test": ((300, 9000), lambda n: derby.tally_test([5] * 11, games=n), None),
    "doubt": ((30, 700), lambda n: horse.doubt(COUNTED, draws=n), None),
}
# Each solver: what its size is, its sizes, and the call.
SOLVERS = {
    "compare": ("shots", (9, 9001), lambda n: best_of.compare(0.52, n // 2 + 1, n)),
    "horse.win_probability": (
        "pairs",
        (10, 90_000),
        lambda n: horse.win_probability(np.linspace(0.1, 0.9, n), 0.5),
    ),
    "solve": ("shots, no repeats", (4, 11), lambda n: horse.solve(many_shots(n))),
    "practice": ("shots, no repeats", (4, 8), lambda n: horse.practice(many_shots(n))),
    "advise": ("shots, no repeats", (4, 11), lambda n: horse.advise(many_shots(n))),
    "forecast": ("steps", (9, 50), lambda n: derby.forecast(board(n))),
    "lasts_beyond": ("steps", (9, 50), lambda n: derby.lasts_beyond(4 * n, board(n))),
    "kitty_distribution": ("steps", (9, 50), lambda n: derby.kitty_distribution(board(n))),
    "card_values": ("steps", (9, 50), lambda n: derby.card_values(board(n))),
    "seat_values": ("players", (3, 30), lambda n: derby.seat_values(n, RULES)),
    "expected_profits": (
        "players",
        (3, 30),
        lambda n: derby.expected_profits(
            derby.Game(RACE, derby.Table(list(map(str, range(n)))).dealt(RULES))
        ),
    ),
    "fairest_boards": ("steps", (9, 27), derby.fairest_boards),
}


def rows(repeat=3):
    """Yield (what, figure)."""
    for name, (sizes, call, dice) in SIMULATORS.items():
        for size in sizes:
            seconds = timed(partial(call, size), repeat)[0]
            figure = f"{1000 * seconds:,.1f} ms"
            if dice and size == sizes[-1]:
                drawing = timed(partial(dice, size), repeat)[0]
                figure += f", {seconds / drawing:.1f} times its dice"
            yield f"{name}, {size:,}", figure
    for name, (unit, sizes, call) in SOLVERS.items():
        for size in sizes:
            seconds = timed(partial(call, size), repeat)[0]
            yield f"{name}, {size:,} {unit}", f"{1000 * seconds:,.1f} ms"
