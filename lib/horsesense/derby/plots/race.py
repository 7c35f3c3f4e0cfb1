"""Figures of one race."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from horsesense._core.words import counted, dollars, listed, percent
from horsesense._display.figures import (
    INK,
    MUTED,
    PAPER,
    legend_above,
    new_axes,
    so_many,
    styled,
)
from horsesense._display.palette import light
from horsesense.derby.exact.odds import forecast
from horsesense.derby.exact.outlook import Forecast
from horsesense.derby.money import kitty_without
from horsesense.derby.plots.parts import DOLLARS, HORSE_AXIS, colour_of
from horsesense.derby.rules import HORSES, Race, as_race, hand_of

_GAP = 0.16  # between the top of one horse's strip of chances and the foot of the next


def track(race: Race | None = None, *, ax: Axes | None = None) -> Axes:
    """The board, with a race on it. Each step shows the number of the roll that made it."""
    race = as_race(race)
    ax = styled(ax, "", "Horse", height=3.5, grid=False)
    for horse, steps in zip(HORSES, race.rules.board, strict=True):
        ax.plot([0, 1], [horse, horse], color=light("grid"), lw=1, zorder=1)
        if horse in race.fees:
            words = f"scratched: pays {dollars(race.roll_costs[horse])}"
            box = {"fc": PAPER, "ec": PAPER, "pad": 1}
            ax.text(0.5, horse, words, color=MUTED, ha="center", va="center", bbox=box)
        else:
            _draw_lane(ax, race, horse, steps)
    ax.vlines([0, 1], *HORSE_AXIS, color=INK, lw=0.8, zorder=1)
    ax.set(xlim=(-0.04, 1.04), ylim=HORSE_AXIS[::-1], yticks=HORSES)
    ax.set_xticks([0, 1], ["Start", "Finish"])
    rolls = counted(len(race.rolls), "roll")
    ax.set_label(f"The board after {rolls}. Its lanes have {listed(race.rules.board)} steps.")
    steps_axis = ax.secondary_yaxis("right", ylabel="Steps")
    steps_axis.set_yticks(HORSES, map(str, race.rules.board))
    for each in (ax, steps_axis):
        each.spines[:].set_visible(False)
        each.tick_params(length=0)
    return ax


def _draw_lane(ax: Axes, race: Race, horse: int, steps: int) -> None:
    """A horse's holes, with a peg in each that it has reached."""
    colour = colour_of(horse)
    peg_size = min(14, 230 / max(race.rules.board))  # in points
    holes = np.linspace(0, 1, steps + 1)
    ax.plot(holes, [horse] * holes.size, "o", ms=min(peg_size, 5), mfc=PAPER, mec=MUTED, mew=0.8)
    moves = [number for number, roll in enumerate(race.rolls, 1) if roll == horse]
    pegs = holes[1 : len(moves) + 1] if moves else holes[:1]
    ax.plot([0, pegs[-1]], [horse, horse], color=colour, lw=2.5, solid_capstyle="butt")
    ax.plot(pegs, [horse] * pegs.size, "o", ms=peg_size if moves else 10, color=colour)
    if moves and peg_size > 12:  # a smaller peg has no room for a number
        for x, number in zip(pegs, moves, strict=True):
            ax.text(x, horse, str(number), color=PAPER, size=8, ha="center", va="center_baseline")


def race_story(race: Race, *, aside: Iterable[int] = (), axes: Any = None) -> Any:
    """Each horse's chance, and the kitty, after each roll. It takes and returns two axes.

    `aside` are any cards that nobody holds.
    """
    race = as_race(race)
    if axes is None:
        axes = new_axes(2, 1, 6.0, sharex=True, height_ratios=(3, 1))
    top, bottom = so_many(axes, 2)
    styled(top, "", "Chance to win, by horse", grid=False)
    styled(bottom, "Roll", "Kitty")
    aside = hand_of(aside)
    history = race.history()
    outlooks = [forecast(moment, aside=aside) for moment in history]
    kitties = [kitty_without(moment, aside) for moment in history]
    marker = "" if race.rolls else "o"  # a line through one point would not show
    _draw_chances(top, race, outlooks, marker)
    _draw_kitty(bottom, kitties, outlooks, marker)
    top.set_label(
        f"A strip for each horse's chance through {counted(len(race.rolls), 'roll')}. Below them, "
        f"the kitty comes to {dollars(kitties[-1])}."
    )
    return axes


def _draw_chances(ax: Axes, race: Race, outlooks: list[Forecast], marker: str) -> None:
    """A strip for each horse, as tall as its best chance."""
    rolls = np.arange(len(outlooks))
    horses = list(reversed(race.steps_left))
    floors = [0.0]
    for horse in horses:
        floor = floors[-1]
        wins = np.array([outlook.win[horse] for outlook in outlooks])
        ax.fill_between(rolls, floor, floor + wins, color=colour_of(horse), alpha=0.3, lw=0)
        ax.plot(rolls, floor + wins, color=colour_of(horse), lw=1.5, marker=marker)
        peak = int(wins.argmax())
        side = _side_of_peak(peak, len(race.rolls))
        ax.text(peak, floor + wins[peak] + 0.02, percent(wins[peak], 0), size=9, ha=side)
        floors.append(floor + wins[peak] + _GAP)
    ax.set_yticks(floors[:-1], map(str, horses), weight="bold", va="bottom")
    for horse, label in zip(horses, ax.get_yticklabels(), strict=True):
        label.set_color(colour_of(horse))
    ax.set(ylim=(0, floors[-1]))
    ax.grid(axis="y", color=light("grid"))


def _side_of_peak(peak: int, rolls: int) -> str:
    """How to align the label at a roll, so that it stays within the axes."""
    if peak > 0.9 * rolls:
        return "right"
    return "center" if peak > 1 else "left"


def _draw_kitty(ax: Axes, kitties: list[float], outlooks: list[Forecast], marker: str) -> None:
    ax.plot(kitties, drawstyle="steps-post", color=INK, marker=marker, label="now")
    final = [outlook.expected_kitty for outlook in outlooks]
    ax.plot(final, color=MUTED, ls=":", lw=2, marker=marker, label="expected at the finish")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    ax.yaxis.set_major_formatter(DOLLARS)
    legend_above(ax)
