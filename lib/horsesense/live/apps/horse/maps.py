"""The map of expected turns, from the formula and from games that are played."""

from functools import lru_cache
from itertools import product
from random import Random

from horsesense._core.progress import Work
from horsesense._display.markup import Html
from horsesense.horse.exact.turns import break_even
from horsesense.horse.rules import MAP_TURNS
from horsesense.live.apps.horse.games import one_game, turns_in
from horsesense.live.kit.charts import Chart, chance_axis
from horsesense.live.kit.controls import note
from horsesense.live.kit.jobs import Job

# Turns per letter at the edge of each band, and its green.
_BANDS = {10: "#d3eecd", 6: "#98d594", 4: "#57b668", 3: "#2f974e", 2: "#107a37", 1: "#005020"}
SQUARES = 20  # along each side of the simulated map
GAMES_A_SQUARE = 25
_OVERLAP = 1.03  # squares are drawn a little too large, so that no seam shows

Means = dict[tuple[int, int], float]  # by a square's place, across and up


def _empty_map() -> Chart:
    return Chart(chance_axis("Your chance, p₁"), chance_axis("Your rival's chance, p₂"), 320)


def map_key(letters: int) -> Html:
    """How to read a map."""
    return note(f"Numbers are turns: deeper green is fewer, and blank over {MAP_TURNS * letters}.")


def exact_map(letters: int) -> Chart:
    """Bands of green, each with its turns."""
    chart = _empty_map()
    heights = [1 - (1 - i / 40) ** 2 for i in range(40)]  # closer at the top, where edges bend
    for band, (per_letter, green) in enumerate(_BANDS.items()):
        level = per_letter * letters
        if level == 1:  # no game is shorter
            continue
        edge = [(break_even(level, height, letters), height) for height in heights]
        chart.area([*edge, (1, 1), (1, 0)], green)
        height = 0.62 - 0.09 * band  # the labels are staggered, to keep them apart
        ink = "#000" if per_letter > 3 else "#fff"
        chart.label(break_even(level, height, letters), height, level, ink, halo=green)
    return chart


def _play_squares(letters: int) -> Work[Means]:
    """The mean turns at the middle of each square, but for those that are left blank."""
    random = Random(1)
    means: Means = {}
    for done, (across, up) in enumerate(product(range(SQUARES), repeat=2)):
        mine = (across + 0.5) / SQUARES
        theirs = (up + 0.5) / SQUARES
        total = 0
        for _ in range(GAMES_A_SQUARE):
            yield done / SQUARES**2
            total += turns_in(one_game(mine, theirs, letters, random).calls)
            if total > MAP_TURNS * letters * GAMES_A_SQUARE:
                break  # it is blank, whatever its other games would take
        else:
            means[across, up] = total / GAMES_A_SQUARE
    return means


@lru_cache(8)
def simulation(letters: int) -> Job[Means]:
    """The games behind a `simulated_map`."""
    return Job(_play_squares(letters))


def simulated_map(means: Means, letters: int) -> Chart:
    """Squares in the greens of the exact map."""
    chart = _empty_map()
    for (across, up), mean in means.items():
        band = min(per_letter for per_letter in _BANDS if mean <= per_letter * letters)
        left, right = across / SQUARES, (across + _OVERLAP) / SQUARES
        low, high = up / SQUARES, (up + _OVERLAP) / SQUARES
        chart.area([(left, low), (left, high), (right, high), (right, low)], _BANDS[band])
    return chart
