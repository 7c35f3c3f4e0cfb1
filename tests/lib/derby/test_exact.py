from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings

from horsesense import InputError, derby
from horsesense.derby import HORSES, WAYS, Race, Rules, forecast, kitty_distribution
from support import races, text_of

# Wins; wins with no scratches; scratched; mean kitty when it wins.
REFERENCE = {
    2: (0.2011714140, 0.191500, 0.130825, 22.357203),
    3: (0.0944327491, 0.089081, 0.248938, 25.173433),
    4: (0.0948261734, 0.099476, 0.353921, 25.693707),
    5: (0.0559686765, 0.059392, 0.445697, 26.536571),
    6: (0.0358593137, 0.038692, 0.524681, 26.857036),
    7: (0.0354833464, 0.043721, 0.591876, 26.178869),
}


def under(**rules):
    return forecast(Race(rules=Rules(**rules)))


@pytest.mark.parametrize("horse", HORSES)
def test_reference_table(horse):
    usual = forecast()
    assert (
        round(usual.win[horse], 10),
        round(under(fees=[]).win[horse], 6),
        round(usual.scratched[horse], 6),
        round(usual.expected_kitty_by_winner[horse], 6),
    ) == REFERENCE[min(horse, 14 - horse)]


def test_reference_kitty():
    kitty = kitty_distribution()
    assert round(kitty.mean(), 6) == round(forecast().expected_kitty, 6) == 24.448022
    assert round(kitty.std(), 6) == 6.385496
    assert [kitty.quantile(q) for q in (0.05, 0.5, 0.95, 0.99)] == [15, 24, 35.75, 41.5]
    assert (kitty.amounts[0], round(kitty.chances()[0], 8)) == (10, 0.00039491)
    assert round(forecast().expected_rolls_left, 6) == 53.664970
    assert f"{derby.lasts_beyond(200):.0e}" == "9e-19"


def test_reference_position():
    start = Race((7, 3, 10, 9))
    race = start.after(7, 4, 6, 7, 10)
    outlook = forecast(race)
    assert (start.kitty, race.kitty) == (10, 11.25)
    assert {h: round(p, 10) for h, p in outlook.win.items() if p} == {
        2: 0.2143926101,
        4: 0.2268865085,
        5: 0.0826691789,
        6: 0.0935759573,
        8: 0.0584357810,
        11: 0.1096473543,
        12: 0.2143926101,
    }
    assert round(outlook.expected_kitty, 6) == 23.726522
    assert round(outlook.expected_rolls_left, 6) == 51.331975


def test_a_forecast_shows_as_a_table():
    shown = text_of(forecast(Race((7, 3, 10, 9)).after(7, 4, 6, 7, 10))._repr_html_())
    assert "3 scratched 0% – 4 7 22.69% $24.19" in shown


def test_reference_variants():
    assert round(under(scratch_by="cards").win[2], 5) == 0.15434
    assert round(under(repeat_fee=True).expected_kitty - forecast().expected_kitty, 6) == 0.394901
    assert [round(under(board="proportional").win[h], 4) for h in (3, 4, 6, 7)] == [
        0.1142,
        0.0694,
        0.0325,
        0.0238,
    ]
    assert round(forecast().spread, 4) == 0.1657
    assert round(under(board=(4, 6, 8, 10, 12, 13)).spread, 4) == 0.0230


def test_against_every_position_in_fractions():
    race = Race((6, 2, 11), (7, 6), Rules((2, 1, 2, 3, 2, 4, 2, 2, 1, 2, 1), fees=(1, 2, 5)))
    live = list(race.steps_left)
    ways = sum(WAYS[horse] for horse in live)

    @cache
    def ahead(left):
        """Each horse's chance, and then the mean number of moves."""
        if 0 in left:
            return np.array([Fraction(not n) for n in left] + [0])
        moved = ((*left[:i], left[i] - 1, *left[i + 1 :]) for i in range(len(live)))
        total = sum(Fraction(WAYS[h], ways) * ahead(m) for h, m in zip(live, moved, strict=True))
        return total + np.array([0] * len(live) + [1])

    *wins, moves = map(float, ahead(tuple(race.steps_left.values())))
    outlook = forecast(race)
    assert [outlook.win[horse] for horse in live] == pytest.approx(wins, abs=1e-13)
    assert outlook.expected_rolls_left == pytest.approx(moves * 36 / ways)
    assert outlook.expected_kitty == pytest.approx(race.kitty + 0.25 * moves * (5 + 2 + 10) / ways)


@settings(max_examples=25)
@given(races())
def test_a_forecast_is_the_average_of_the_next_ones(race):
    now = forecast(race)
    assert sum(now.win.values()) == pytest.approx(1, abs=1e-12)
    if race.winner:
        assert (now.win[race.winner], now.expected_kitty, now.expected_rolls_left) == (
            1,
            race.kitty,
            0,
        )
        return
    dice = race.started or race.rules.scratch_by == "dice"
    weights = {h: WAYS[h] if dice else 1 for h in HORSES if race.accepts(h)}
    nexts = [forecast(race.after(horse)) for horse in weights]
    rows = [
        [*o.win.values(), o.expected_kitty, o.expected_rolls_left + race.started] for o in nexts
    ]
    average = np.average(rows, axis=0, weights=list(weights.values()))
    assert average == pytest.approx(
        [*now.win.values(), now.expected_kitty, now.expected_rolls_left]
    )


@settings(max_examples=25)
@given(races())
def test_the_distribution_agrees_with_the_integrals(race):
    kitty, outlook = kitty_distribution(race), forecast(race)
    assert kitty.joint.min() >= 0
    assert kitty.joint.sum(axis=1) == pytest.approx(list(outlook.win.values()), abs=1e-11)
    for horse, chance in outlook.win.items():
        if chance > 1e-4:
            assert kitty.mean(horse) == pytest.approx(outlook.expected_kitty_by_winner[horse])


@pytest.mark.parametrize("board", [[1] * 11, [60] * 11, [1, 60] * 5 + [1], [60] * 10 + [1]])
@pytest.mark.parametrize("fees", [(), (1, 2, 3, 4)])
def test_extreme_lanes(board, fees):
    assert sum(under(board=board, fees=fees).win.values()) == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Race((7, 7, 3, 4)), "7 is scratched twice"),
        (lambda: Race((7, 3, 4, 5, 6)), "6 is one too many"),
        (lambda: Race((7, 3), (4,)), "cannot start"),
        (lambda: Race((7, 3, 10, 9), (13,)), "13"),
        (lambda: Race((7, 3, 10, 9), (2, 2, 2, 5)), "roll 4 .5. comes after the finish"),
        (lambda: Rules(base=-1), "-1"),
        (lambda: Rules(base=0.125), "whole cents"),
        (lambda: Rules(base="1,000"), "1,000"),
        (lambda: Rules(board=[61] * 6), "61"),
        (lambda: Rules(board=[3, 4]), "11 lanes"),
        (lambda: Rules(board="standrad"), "did you mean 'standard'"),
        (lambda: Rules(fees=[21]), "from 0 to 20"),
        (lambda: Rules(fees=[1] * 5), "at most 4"),
        (lambda: derby.simulate_races(games=100_000_001), "100,000,000"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
