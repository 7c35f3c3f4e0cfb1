"""The kitty and the cards' values when a deal that is not yet known sets some cards aside."""

from collections import Counter
from itertools import combinations, combinations_with_replacement
from math import comb, prod

import numpy as np
import pytest

from horsesense import InputError, derby
from horsesense._core.estimate import from_count
from horsesense.derby import HORSES, Race, Rules
from horsesense.live.apps import find
from support import assert_within_noise, text_of

DIMES = Race(rules=Rules(base=0.10, leftovers="aside"))
STARTED = Race((7, 3), (7, 4), Rules("sprint", fees=(2, 6), leftovers="aside"))
FINISHED = STARTED.after(2, 2)
TWO_DECKS = Race(rules=Rules("sprint", 0.5, (0, 3, 1), "dice", True, 2, leftovers="aside"))


def every_leftover(count, copies=4):
    """Each choice of so many cards by their horses, with its chance."""
    for cards in combinations_with_replacement(HORSES, count):
        ways = prod(comb(copies, times) for times in Counter(cards).values())
        yield cards, ways / comb(11 * copies, count)


def test_six_players_for_dimes():
    assert round(derby.forecast(DIMES, players=6).expected_kitty, 2) == 9.60
    assert round(derby.forecast(DIMES, players=4).expected_kitty, 2) == 9.78
    assert round(derby.forecast(Race(rules=Rules(base=0.10)), players=6).expected_kitty, 2) == 9.78


@pytest.mark.parametrize(("race", "players"), [(STARTED, 6), (FINISHED, 41), (TWO_DECKS, 3)])
def test_the_mean_is_that_over_every_choice_of_leftovers(race, players):
    copies, outlook = race.rules.copies, derby.forecast(race, players=players)
    choices = list(every_leftover(11 * copies % players, copies))
    known = [(derby.forecast(race, aside=cards), chance) for cards, chance in choices]
    kitty = derby.kitty_distribution(race, players=players)
    mean = sum(chance * each.expected_kitty for each, chance in known)
    assert (outlook.expected_kitty, kitty.mean()) == pytest.approx((mean, mean))
    mean = sum(chance * each.expected_kitty_by_winner[2] for each, chance in known)
    assert (outlook.expected_kitty_by_winner[2], kitty.mean(2)) == pytest.approx((mean, mean))


@pytest.mark.parametrize("race", [STARTED, FINISHED])
def test_the_distribution_is_that_over_every_pair_of_cards(race):
    full, expected = derby.kitty_distribution(race), Counter()
    pairs = list(combinations(4 * HORSES, 2))
    for unpaid, times in Counter(sum(race.fees.get(c, 0) for c in pair) for pair in pairs).items():
        for amount, chances in zip(full.amounts, full.joint.T, strict=True):
            expected[amount - 0.25 * unpaid] += chances * times / len(pairs)
    kitty = derby.kitty_distribution(race, players=6)
    assert kitty.amounts[0] == min(expected)
    for amount, chances in zip(kitty.amounts, kitty.joint.T, strict=True):
        np.testing.assert_allclose(chances, expected.pop(amount, 0), atol=1e-15)
    assert not expected


@pytest.mark.parametrize(("race", "players"), [(DIMES, 6), (FINISHED, 23), (TWO_DECKS, 45)])
def test_simulated_deals_agree(race, players):
    played = derby.simulate_races(race, games=50_000, players=players, rng=1)
    exact, kitties = derby.kitty_distribution(race, players=players), played.kitties
    pairs = [(played.mean_kitty, exact.mean()), (played.mean_kitty_by_winner[2], exact.mean(2))]
    for amount in map(exact.quantile, (0.05, 0.5, 0.95)):
        share = from_count(np.sum(kitties <= amount), kitties.size)
        pairs.append((share, exact.chances()[exact.amounts <= amount].sum()))
    assert_within_noise(pairs)


@pytest.mark.parametrize(("players", "count"), [(6, 2), (5, 4)])
def test_a_card_is_worth_its_mean_over_the_deals_in_which_it_is_held(players, count):
    worth, held = Counter(), Counter()
    for cards, chance in every_leftover(count):
        outlook = derby.forecast(STARTED, aside=cards)
        for horse in HORSES:
            if copies := 4 - cards.count(horse):
                taken = outlook.win[horse] * (outlook.expected_kitty_by_winner[horse] or 0)
                worth[horse] += chance * (taken - copies * 0.25 * STARTED.fees.get(horse, 0))
                held[horse] += chance * copies
    expected = {horse: worth[horse] / held[horse] for horse in HORSES}
    assert derby.card_values(STARTED, players=players) == pytest.approx(expected)


def test_the_hands_are_together_worth_what_the_dice_cost():
    dice = derby.forecast(DIMES).expected_kitty - DIMES.rules.opening_kitty
    assert 42 * sum(derby.card_values(DIMES, players=6).values()) / 11 == pytest.approx(dice)


def test_the_story_of_a_race_leaves_out_the_cards_that_are_aside():
    _, money = derby.plots.race_story(FINISHED, aside=(3, 12))
    now, expected = (line.get_ydata() for line in money.lines)
    assert (now[0], now[-1], expected[-1]) == pytest.approx((6.5, 7, 7))


def test_the_kitty_panel_takes_the_players():
    kitty = find("derby-kitty")
    params = kitty.changed({}, {"base": 0.1, "leftovers": "aside", "players": 6})
    assert "$9.60 after 54 rolls, over deals that set 2 cards aside" in text_of(
        kitty.result(params)
    )
    assert "$9.78 after 54 rolls." in text_of(kitty.result(kitty.respond(params, "players", "4")))
    assert "from 2 to 44, not 45" in text_of(kitty.result(kitty.respond(params, "players", "45")))


def test_figures_without_players_say_that_every_card_is_counted(cli):
    odds = find("derby-odds")
    params = odds.changed({}, {"leftovers": "aside"})
    assert "$24.45 after 54 rolls, if every card is held" in text_of(odds.result(params))
    assert "if every card is held" in cli("derby", "--leftovers", "aside").stdout


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: derby.forecast(DIMES, aside=(2, 3), players=6), "not both"),
        (lambda: derby.kitty_distribution(DIMES, players=45), "players must be .* 2 to 44"),
        (lambda: derby.simulate_races(DIMES, players=1), "players must be .* 2 to 44"),
        (lambda: derby.card_values(TWO_DECKS, players="six"), "2 to 88, not 'six'"),
    ],
)
def test_refusals(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()
