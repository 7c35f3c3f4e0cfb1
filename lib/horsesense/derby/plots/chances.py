"""Figures of the horses' chances, and of how fair they are."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from horsesense._core.binomial import usual_range
from horsesense._core.checks import chance, of_kind, several
from horsesense._core.estimate import Estimate
from horsesense._core.words import commas, listed, percent, points
from horsesense._display.figures import (
    INK,
    MUTED,
    PAPER,
    legend_above,
    new_axes,
    percent_axis,
    so_many,
    styled,
    write,
)
from horsesense._display.palette import light
from horsesense.derby.exact.alone import Alone
from horsesense.derby.exact.boards import Board, unbeaten
from horsesense.derby.exact.odds import lasts_beyond
from horsesense.derby.plots.parts import (
    HORSE_AXIS,
    by_horse,
    colour_of,
    legend_of_all_colours,
)
from horsesense.derby.rules import HORSES, Race, Rules, as_rules


def horse_bars(
    exact: Mapping[int, float],
    simulated: Mapping[int, Estimate | int] | None = None,
    *,
    label: str = "Chance to win",
    across: str = "Horse",
    ax: Axes | None = None,
) -> Axes:
    """Each horse's chance, as a bar. Over simulated shares or real counts, it is a dash."""
    exact = by_horse(exact, "exact")
    exact = {horse: chance(share, "each horse's figure") for horse, share in exact.items()}
    shown = exact if simulated is None else by_horse(simulated, "simulated")
    ax = styled(ax, across, label, height=3.0)
    are_counts = simulated is not None and all(isinstance(n, Integral) for n in shown.values())
    if are_counts:
        total = sum(shown.values()) or 1
        heights = [float(shown[horse]) / total for horse in HORSES]
        figures = [str(shown[horse]) for horse in HORSES]
    else:
        heights = [float(shown[horse]) for horse in HORSES]
        figures = [percent(height) for height in heights]
    ax.bar(HORSES, heights, color=[colour_of(horse) for horse in HORSES])
    for horse, height, figure in zip(HORSES, heights, figures, strict=True):
        write(ax, (horse, max(height, exact[horse])), figure.removesuffix("%"), (0, 4))
    ax.set_label(f"Bars for 2 to 12, of {listed(figures)}.")
    if simulated is not None:
        dashes = [exact[horse] for horse in HORSES]
        ax.plot(HORSES, dashes, "_", ms=22, mew=1.6, color=INK, label="exact")
        legend_of_all_colours(ax, "counted" if are_counts else "simulated")
    ax.set(xticks=HORSES, xlim=HORSE_AXIS, ylim=(0, 1.12 * max(*heights, *exact.values())))
    percent_axis(ax.yaxis)
    return ax


def luck_ranges(wins: Mapping[int, int], chances: Mapping[int, float], *, axes: Any = None) -> Any:
    """Each horse's wins, against the range that luck allows on a fair board and by these chances.

    It takes and returns two axes.
    """
    wins = by_horse(wins, "wins")
    chances = by_horse(chances, "chances")
    if axes is None:
        axes = new_axes(2, 1, 4.4, sharey=True)
    top, bottom = so_many(axes, 2)
    styled(top, "", "Wins", grid=False)
    styled(bottom, "Horse", "Wins", grid=False)
    fair = dict.fromkeys(HORSES, 1 / len(HORSES))
    strays_if_fair = _draw_luck(top, "A fair board", wins, fair)
    strays_by_odds = _draw_luck(bottom, "The exact odds", wins, chances)
    handles, labels = top.get_legend_handles_labels()
    top.figure.legend(handles, labels, loc="outside upper center", ncols=3, frameon=False)
    top.set_label(
        "Two charts of eleven dots. Those outside their range. "
        f"A fair board: {listed(strays_if_fair)}. The exact odds: {listed(strays_by_odds)}."
    )
    return axes


def _draw_luck(
    ax: Axes, title: str, wins: Mapping[int, int], chances: Mapping[int, float]
) -> list[int]:
    """Draw the wins against one model, and return the horses that are outside their range."""
    races = sum(wins.values())
    low, high = np.transpose([usual_range(races, chances[horse]) for horse in HORSES])
    expected = [races * chances[horse] for horse in HORSES]
    ax.bar(HORSES, high - low + 0.6, bottom=low - 0.3, color=light("grid"), label="luck")
    ax.plot(HORSES, expected, "_", c=INK, ms=20, label="expected")
    ax.plot(HORSES, [wins[horse] for horse in HORSES], "o", c=light("blue"), label="our wins")
    ax.set(title=title, xticks=HORSES)
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
    return [horse for horse in HORSES if not low[horse - 2] <= wins[horse] <= high[horse - 2]]


def finishing_times(
    rules: Rules, horses: Sequence[int] = (2, 7), *, ax: Axes | None = None
) -> Axes:
    """The roll on which some horses would finish alone, and when an unscratched race is decided."""
    rules = as_rules(rules)
    ax = styled(ax, "Rolls to finish", "Chance per roll")
    steps = dict(zip(HORSES, rules.board, strict=True))
    slowest = max(Alone(horse, steps[horse]).mean for horse in horses)
    times = range(1, round(2.2 * slowest) + 1)
    decided = _nearly_always_over(Race(rules=replace(rules, fees=())), times)
    ax.axvspan(0, decided, color=light("grid"), alpha=0.7, lw=0, label=f"95% end by roll {decided}")
    for horse in horses:
        alone = Alone(horse, steps[horse])
        colour = colour_of(horse)
        style = "--" if horse > 7 else "-"  # twins such as 2 and 12 have one colour
        chances = [alone.chance(rolls) for rolls in times]
        ax.plot(times, chances, style, color=colour, lw=2, label=f"horse {horse}")
        ax.fill_between(times[:decided], chances[:decided], color=colour, alpha=0.35, lw=0)
    ax.set(xlim=(0, times[-1]), ylim=(0, None))
    percent_axis(ax.yaxis)
    ax.set_label(f"A hump of finishing times for each of the horses {listed(horses)}.")
    legend_above(ax, 3, fontsize=9, handlelength=1.4)
    return ax


def _nearly_always_over(race: Race, times: range) -> int:
    """The first roll by which over 95% of races have ended, or the one after these `times`."""

    def is_over(rolls: int) -> bool:
        return lasts_beyond(rolls, race) < 0.05

    return 1 + bisect_left(times[:999], True, key=is_over)  # `lasts_beyond` stops at 1,000


def fairness(boards: Sequence[Board], own: Board, *, ax: Axes | None = None) -> Axes:
    """Spread against the length of a race, for searched boards and for your `own`."""
    boards = several(boards, "boards", Board)
    of_kind(own, Board, "own", "derby.Board.rated(rules)")
    ax = styled(ax, "Mean rolls in a race", "Spread, in percentage points", height=3.7)
    front = sorted(unbeaten(boards), key=lambda board: board.expected_rolls)
    if beaten := [board for board in boards if board not in front]:
        label = "beaten by a quicker one"
        ax.plot(*_places(beaten), "o", ms=4, mfc=PAPER, color=MUTED, label=label)
    green = light("green")
    ax.plot(*_places(front), "o-", color=green, ms=5, lw=1, ds="steps-post", label="unbeaten")
    ax.plot(*_places([own]), "D", color=INK)
    rolls, spreads = _places([*boards, own])
    ax.set(xlim=(0, 1.12 * max(rolls)), ylim=(-0.1 * max(spreads), 1.15 * max(spreads)))
    _name_board(ax, front[-1], max(rolls), colour=green, rise=-15)
    _name_board(ax, own, max(rolls), colour=INK, rise=7)
    lowest = points(front[-1].spread)
    ax.set_label(f"A scatter of boards above a falling staircase. The lowest spread is {lowest}.")
    legend_above(ax, handletextpad=0.3, fontsize=9, reverse=True)
    return ax


def _places(boards: Sequence[Board]) -> tuple[list[float], list[float]]:
    """The boards' mean rolls, and their spreads in percentage points."""
    return [board.expected_rolls for board in boards], [100 * board.spread for board in boards]


def _name_board(ax: Axes, board: Board, most_rolls: float, *, colour: str, rise: float) -> None:
    """Write a board's lanes so many points above its mark, and within the axes."""
    is_mirrored = board.steps == board.steps[::-1]
    steps = board.steps[:6] if is_mirrored else board.steps
    along = board.expected_rolls / most_rolls
    if along > 0.8:
        side = "right"
    elif along > 0.2:
        side = "center"
    else:
        side = "left"
    place = (board.expected_rolls, 100 * board.spread)
    write(ax, place, f"lanes {commas(steps)}", (0, rise), ha=side, color=colour)
