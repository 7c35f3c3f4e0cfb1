"""Figures for the derby. Each draws on `ax`, or on new axes, and returns them."""

from horsesense.derby.plots.chances import fairness, finishing_times, horse_bars, luck_ranges
from horsesense.derby.plots.kitty import kitty_panels, kitty_ridges
from horsesense.derby.plots.profits import card_bars, evening_profits
from horsesense.derby.plots.race import race_story, track

__all__ = [
    "card_bars",
    "evening_profits",
    "fairness",
    "finishing_times",
    "horse_bars",
    "kitty_panels",
    "kitty_ridges",
    "luck_ranges",
    "race_story",
    "track",
]
