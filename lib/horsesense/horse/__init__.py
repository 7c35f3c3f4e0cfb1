"""HORSE, the basketball game: how long a shot takes to win, and who wins."""

from typing import TYPE_CHECKING

from horsesense._core.lazy import lazy

if TYPE_CHECKING:
    from horsesense.horse import plots
    from horsesense.horse.advice import Advice, advise
    from horsesense.horse.exact.coach import Doubt, doubt, handicap, practice
    from horsesense.horse.exact.counts import as_counts, cautious
    from horsesense.horse.exact.ratings import Rating, SweetSpot, rate_shot, sweet_spot
    from horsesense.horse.exact.solver import Solution, solve
    from horsesense.horse.exact.turns import (
        break_even,
        expected_turns,
        optimum,
        rank_shots,
        turns_with_gap,
        upset_chance,
        win_probability,
    )
    from horsesense.horse.files.shots import EXAMPLE_SHOTS, parse_shots, read_shots, shots_from
    from horsesense.horse.house import HouseRules, compare_rules
    from horsesense.horse.rules import Match, Position, Rules
    from horsesense.horse.shot import Shot
    from horsesense.horse.simulate.matches import Matches, simulate_matches
    from horsesense.horse.simulate.turns import TurnGrid, simulate_grid, simulate_turns
else:
    _NAMES = {
        "advice": ["Advice", "advise"],
        "exact.coach": ["Doubt", "doubt", "handicap", "practice"],
        "exact.counts": ["as_counts", "cautious"],
        "exact.ratings": ["Rating", "SweetSpot", "rate_shot", "sweet_spot"],
        "exact.solver": ["Solution", "solve"],
        "exact.turns": [
            "break_even",
            "expected_turns",
            "optimum",
            "rank_shots",
            "turns_with_gap",
            "upset_chance",
            "win_probability",
        ],
        "files.shots": ["EXAMPLE_SHOTS", "parse_shots", "read_shots", "shots_from"],
        "house": ["HouseRules", "compare_rules"],
        "rules": ["Match", "Position", "Rules"],
        "shot": ["Shot"],
        "simulate.matches": ["Matches", "simulate_matches"],
        "simulate.turns": ["TurnGrid", "simulate_grid", "simulate_turns"],
    }
    __all__, __getattr__, __dir__ = lazy(__name__, _NAMES, parts=["plots"])
