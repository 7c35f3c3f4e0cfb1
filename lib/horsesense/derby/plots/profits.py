"""Figures of what a player may win or lose."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from horsesense._core.checks import of_kind
from horsesense._core.words import listed
from horsesense._display.figures import (
    INK,
    legend_above,
    percent_axis,
    styled,
)
from horsesense._display.palette import light
from horsesense.derby.plots.parts import DOLLARS, HORSE_AXIS, by_horse, colour_of
from horsesense.derby.rules import HORSES
from horsesense.derby.simulate.evenings import Evenings


def card_bars(values: Mapping[int, float], *, ax: Axes | None = None) -> Axes:
    """What a card of each horse is worth. The values are in dollars."""
    values = by_horse(values, "values")
    largest = max(map(abs, values.values()))
    scale, unit = (100, "cents") if largest < 10 else (1, "dollars")
    ax = styled(ax, "Horse on the card", f"Value of one card, in {unit}", height=3.0)
    heights = [scale * values[horse] for horse in HORSES]
    bars = ax.bar(HORSES, heights, color=[colour_of(horse) for horse in HORSES])
    digits = 1 if largest < 0.1 else 0
    labels = [f"{height:z.{digits}f}".replace("-", "−") for height in heights]
    ax.bar_label(bars, labels, padding=2, size=9)
    ax.axhline(0, color=INK, lw=0.8)
    ax.set(xticks=HORSES, xlim=HORSE_AXIS)
    ax.set_label(f"Bars for the cards of horses 2 to 12, of {listed(labels)} {unit}.")
    ax.margins(y=0.12)
    return ax


def evening_profits(evenings: Evenings, seat: int | None = None, *, ax: Axes | None = None) -> Axes:
    """How one player's evenings ended, over a band that holds nine in ten of them."""
    of_kind(evenings, Evenings, "evenings", "derby.simulate_evenings(players, rules)")
    ax = styled(ax, "One player's profit for the evening", "Share of evenings")
    chances = evenings.chances(seat)
    low = evenings.quantile(0.0005, seat) - 0.01
    high = evenings.quantile(0.9995, seat) + 0.01
    edges = np.array(MaxNLocator(40, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
    hair = 0.001  # a profit that is on an edge goes to its right, whatever the rounding
    shares, _ = np.histogram(list(chances), edges - hair, weights=list(chances.values()))
    width = edges[1] - edges[0]
    middles = edges[:-1] + width / 2
    losing = edges[:-1] < -hair
    for label, colour, bars in (("loses", "orange", losing), ("does not", "blue", ~losing)):
        if shares[bars].any():  # with no stakes, nobody loses
            ax.bar(middles[bars], shares[bars], 0.9 * width, color=light(colour), label=label)
    ax.set_label("A histogram of profits around zero, over a band that holds nine evenings in ten.")
    usual = [evenings.quantile(share, seat) for share in (0.05, 0.95)]
    ax.axvspan(*usual, color=light("grid"), alpha=0.6, lw=0, zorder=0, label="nine in ten")
    ax.xaxis.set_major_formatter(DOLLARS)
    percent_axis(ax.yaxis)
    legend_above(ax, 3, fontsize=9, handlelength=1.4)
    return ax
