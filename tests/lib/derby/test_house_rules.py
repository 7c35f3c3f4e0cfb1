"""Each house rule is played as it is worked out, and is offered wherever rules are chosen."""

import json
from dataclasses import fields
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings

from horsesense import Estimate, InputError, derby
from horsesense._core.estimate import from_count
from horsesense.derby import HORSES, Evening, Game, Race, Rules, Table
from horsesense.derby.tally import evening_tally
from horsesense.live.apps import find
from horsesense_book.chapters.chapter import Chapter
from support import ROOT, assert_within_noise, races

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
RULE_NAMES = [field.name for field in fields(Rules)]
FIRST_SAVED_IN_VERSION = {
    1: ["board", "base", "fees", "scratch_by", "repeat_fee", "decks"],
    2: ["race_starts", "leftovers"],
}


def dealt_to(seats, rules):
    return Table([f"p{n}" for n in range(seats)], lead=1).dealt(rules, Random(1))


def assert_the_simulator_agrees(race, seats, games):
    played = derby.simulate_races(race, games=games, rng=1)
    exact = derby.forecast(race)
    pairs = [
        (played.mean_kitty, exact.expected_kitty),
        (played.mean_rolls, exact.expected_rolls_left),
        (from_count(np.sum(played.rolls > 20), games), derby.lasts_beyond(20, race)),
    ]
    pairs += [(played.win[horse], exact.win[horse]) for horse in HORSES]
    for horse, seen in played.mean_kitty_by_winner.items():
        if seen.games > 500:  # with fewer, the standard error is itself too uncertain
            pairs.append((seen, exact.expected_kitty_by_winner[horse]))

    kitty = derby.kitty_distribution(race)
    median = kitty.quantile(0.5)
    up_to_median = from_count(np.sum(played.kitties <= median), games)
    pairs.append((up_to_median, kitty.chances()[kitty.amounts <= median].sum()))

    table = dealt_to(seats, race.rules)
    profits = derby.expected_profits(Game(race, table))
    for name, seen in derby.simulate_profits(race, table, games=games, rng=2).items():
        pairs.append((seen, profits[name]))
    assert_within_noise(pairs)


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_the_simulator_agrees_with_the_exact_answers(rules):
    assert_the_simulator_agrees(Race(rules=Rules(**rules)), seats=5, games=100_000)


@pytest.mark.parametrize("throws", [(7,), (7, 7, 6), (7, 7, 6, 8, 5, 7)])
def test_it_agrees_part_of_the_way_through_when_repeats_pass_the_dice(throws):
    rules = Rules("sprint", fees=(9, 5, 1), repeat_fee=True, race_starts="next")
    assert_the_simulator_agrees(Race(rules=rules).after(*throws), seats=5, games=50_000)


@settings(max_examples=25)
@given(races())
def test_it_agrees_from_any_position(race):
    assert_the_simulator_agrees(race, seats=2 + len(race.rolls), games=20_000)


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_games_played_one_at_a_time_agree_with_the_exact_answers(rules):
    start = Race(rules=Rules(**rules))
    table = dealt_to(5, start.rules)
    random = Random(1)
    games = [Game(start.play(random, to_finish=True), table) for _ in range(500)]
    exact = derby.forecast(start, aside=games[0].aside)
    pairs = [
        (Estimate.of([game.kitty for game in games]), exact.expected_kitty),
        (Estimate.of([len(game.race.rolls) for game in games]), exact.expected_rolls_left),
    ]
    totals = [Evening([game]).totals() for game in games]
    for name, profit in derby.expected_profits(Game(start, table)).items():
        pairs.append((Estimate.of([cents[name] / 100 for cents in totals]), profit))
    assert_within_noise(pairs)


@pytest.mark.parametrize("name", RULE_NAMES)
def test_every_rule_has_a_case_among_the_house_rules(name):
    values = {getattr(Rules(**rules), name) for rules in HOUSE_RULES}
    assert len(values) > 1


@pytest.mark.parametrize("name", RULE_NAMES)
def test_every_rule_is_in_the_tracker_the_command_the_report_and_the_manual(name, cli):
    tracker = find("tracker")
    page = tracker.page(tracker.changed({}, {"players": ["Ann", "Bo"]}))
    assert f'="{name}"' in str(page)
    assert f"--{name.replace('_', '-')} " in cli("derby", "--help").stdout
    assert name in Chapter("derby-race").parameters
    assert f"| `{name}` |" in (ROOT / "book" / "game-night.md").read_text(encoding="utf-8")


def test_a_new_rule_is_saved_under_a_new_version():
    """Then an older release says that the file is newer, and not that it is damaged."""
    assert [name for names in FIRST_SAVED_IN_VERSION.values() for name in names] == RULE_NAMES
    assert json.loads(derby.dump_evening(Evening()))["version"] == max(FIRST_SAVED_IN_VERSION)


@pytest.mark.parametrize("rules", HOUSE_RULES, ids=str)
def test_wins_are_tallied_together_just_if_the_rules_give_the_same_chances(rules):
    usual = Race()
    other = Race(rules=Rules(**rules))
    evening = Evening([Game(race.play(rng=1, to_finish=True)) for race in (usual, other)])
    if derby.forecast(other).win == pytest.approx(derby.forecast(usual).win):
        tally, _ = evening_tally(evening, "tonight")
        assert sum(tally.values()) == 2
    else:
        with pytest.raises(InputError, match="tonight mixes"):
            evening_tally(evening, "tonight")
