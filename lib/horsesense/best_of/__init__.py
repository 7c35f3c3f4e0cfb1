"""One shot, or two out of three? The chance of at least k makes in n shots."""

from typing import TYPE_CHECKING

from horsesense._core.lazy import lazy

if TYPE_CHECKING:
    from horsesense.best_of import plots
    from horsesense.best_of.exact import (
        Comparison,
        compare,
        crossing,
        win_probability,
        winning_sequences,
    )
    from horsesense.best_of.rules import BestOf
    from horsesense.best_of.shuffles import StreakTest, shot_record, streak_test
    from horsesense.best_of.simulate import simulate_games
    from horsesense.best_of.streaks import Streaky, streaky
else:
    _NAMES = {
        "exact": ["Comparison", "compare", "crossing", "win_probability", "winning_sequences"],
        "rules": ["BestOf"],
        "shuffles": ["StreakTest", "shot_record", "streak_test"],
        "simulate": ["simulate_games"],
        "streaks": ["Streaky", "streaky"],
    }
    __all__, __getattr__, __dir__ = lazy(__name__, _NAMES, parts=["plots"])
