"""The derby: a dice horse race with scratches and a kitty."""

from typing import TYPE_CHECKING

from horsesense._core.lazy import lazy

if TYPE_CHECKING:
    from horsesense.derby import plots
    from horsesense.derby.drilling import drilling_template
    from horsesense.derby.exact.boards import Board, fairest_boards, unbeaten
    from horsesense.derby.exact.kitty import KittyDistribution, kitty_distribution
    from horsesense.derby.exact.odds import finish_density, forecast, lasts_beyond, outlasts
    from horsesense.derby.exact.outlook import Forecast
    from horsesense.derby.exact.profit import card_values, expected_profits, seat_values
    from horsesense.derby.files.evening import dump_evening, load_evening, read_evening
    from horsesense.derby.files.rolls import read_race
    from horsesense.derby.files.setup import evening_from
    from horsesense.derby.money import Evening, Game
    from horsesense.derby.rules import BOARDS, HORSES, WAYS, Race, Rules, Table
    from horsesense.derby.simulate.evenings import Evenings, simulate_evenings
    from horsesense.derby.simulate.races import (
        Races,
        simulate_profits,
        simulate_race,
        simulate_races,
        simulate_rolls,
    )
    from horsesense.derby.simulate.tallies import TallyTest, tally_test
    from horsesense.derby.tally import tally_from
else:
    _NAMES = {
        "drilling": ["drilling_template"],
        "exact.boards": ["Board", "fairest_boards", "unbeaten"],
        "exact.kitty": ["KittyDistribution", "kitty_distribution"],
        "exact.odds": ["finish_density", "forecast", "lasts_beyond", "outlasts"],
        "exact.outlook": ["Forecast"],
        "exact.profit": ["card_values", "expected_profits", "seat_values"],
        "files.evening": ["dump_evening", "load_evening", "read_evening"],
        "files.rolls": ["read_race"],
        "files.setup": ["evening_from"],
        "money": ["Evening", "Game"],
        "rules": ["BOARDS", "HORSES", "WAYS", "Race", "Rules", "Table"],
        "simulate.evenings": ["Evenings", "simulate_evenings"],
        "simulate.tallies": ["TallyTest", "tally_test"],
        "simulate.races": [
            "Races",
            "simulate_profits",
            "simulate_race",
            "simulate_races",
            "simulate_rolls",
        ],
        "tally": ["tally_from"],
    }
    __all__, __getattr__, __dir__ = lazy(__name__, _NAMES, parts=["plots"])
