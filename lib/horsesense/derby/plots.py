"""Figures for the derby. Each draws on `ax`, or on new axes, and returns them."""

from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend_handler import HandlerTuple
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from horsesense._core.binomial import usual_range
from horsesense._core.checks import InputError, chance, of_kind, several
from horsesense._core.estimate import Estimate
from horsesense._core.frozen import stored
from horsesense._core.words import commas, counted, dollars, listed, percent, points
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
from horsesense._display.palette import horse_colour, light
from horsesense.derby.exact.alone import Alone
from horsesense.derby.exact.boards import Board, unbeaten
from horsesense.derby.exact.kitty import KittyDistribution, kitty_distribution
from horsesense.derby.exact.odds import forecast, lasts_beyond
from horsesense.derby.money import kitty_without
from horsesense.derby.rules import HORSES, PAIRED, Race, Rules, as_race, as_rules, hand_of
from horsesense.derby.simulate.evenings import Evenings
from horsesense.derby.simulate.races import Races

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

_DOLLARS = FuncFormatter(lambda amount, _: dollars(amount).removesuffix(".00").replace("$", r"\$"))


def _colour(horse: int) -> str:
    return light(horse_colour(horse))


def _legend_of_all_colours(ax: Axes, label: str, **options: Any) -> None:
    """The legend, led by a stripe of every horse's colour for what is drawn in them."""
    handles, labels = ax.get_legend_handles_labels()
    stripe = tuple(Patch(color=_colour(horse), lw=0) for horse in HORSES[:6])
    side_by_side = {tuple: HandlerTuple(ndivide=None, pad=0)}
    entries = {"handles": [stripe, *handles], "labels": [label, *labels]}
    legend_above(ax, 1 + len(labels), handler_map=side_by_side, **entries, **options)


def _by_horse(figures: Any, name: str) -> dict[int, Any]:
    """A figure for each horse, from a dictionary or a Series."""
    if not hasattr(figures, "keys") or set(figures.keys()) != set(HORSES):
        raise InputError(
            f"{name} must have a figure for each horse; pass one such as a result's win"
        )
    return dict(figures.items())


def track(race: Race | None = None, *, ax: Axes | None = None) -> Axes:
    """The board, with a race on it. Each step shows the number of the roll that made it."""
    race, ax = as_race(race), styled(ax, "", "Horse", height=3.5, grid=False)
    hole = min(14, 230 / max(race.rules.board))  # in points
    for horse, steps in zip(HORSES, race.rules.board, strict=True):
        out, colour = horse in race.fees, _colour(horse)
        moves = [n for n, roll in enumerate(race.rolls, 1) if roll == horse and not out]
        ax.plot([0, 1], [horse, horse], color=light("grid"), lw=1, zorder=1)
        if out:
            words = f"scratched: pays {dollars(race.fees[horse] * race.rules.base)}"
            box = {"fc": PAPER, "ec": PAPER, "pad": 1}
            ax.text(0.5, horse, words, color=MUTED, ha="center", va="center", bbox=box)
            continue
        holes = np.linspace(0, 1, steps + 1)
        ax.plot(holes, [horse] * holes.size, "o", ms=min(hole, 5), mfc=PAPER, mec=MUTED, mew=0.8)
        made = holes[1 : len(moves) + 1] if moves else holes[:1]
        ax.plot([0, made[-1]], [horse, horse], color=colour, lw=2.5, solid_capstyle="butt")
        ax.plot(made, [horse] * made.size, "o", ms=hole if moves else 10, color=colour)
        for place, roll in zip(made, moves if hole > 12 else (), strict=False):
            ax.text(place, horse, str(roll), color=PAPER, size=8, ha="center", va="center_baseline")
    ax.vlines([0, 1], 1.4, 12.6, color=INK, lw=0.8, zorder=1)
    ax.set(xlim=(-0.04, 1.04), ylim=(12.6, 1.4), yticks=HORSES)
    ax.set_xticks([0, 1], ["Start", "Finish"])
    rolls = counted(len(race.rolls), "roll")
    ax.set_label(f"The board after {rolls}. Its lanes have {listed(race.rules.board)} steps.")
    steps_axis = ax.secondary_yaxis("right", ylabel="Steps")
    steps_axis.set_yticks(HORSES, map(str, race.rules.board))
    for each in (ax, steps_axis):
        each.spines[:].set_visible(False)
        each.tick_params(length=0)
    return ax


def horse_bars(
    exact: Mapping[int, float],
    simulated: Mapping[int, Estimate | int] | None = None,
    *,
    label: str = "Chance to win",
    across: str = "Horse",
    ax: Axes | None = None,
) -> Axes:
    """Each horse's chance, as a bar. Over simulated shares or real counts, it is a dash."""
    exact = {h: chance(p, "each horse's figure") for h, p in _by_horse(exact, "exact").items()}
    simulated = None if simulated is None else _by_horse(simulated, "simulated")
    ax = styled(ax, across, label, height=3.0)
    shown: Any = simulated or exact
    real = simulated and all(isinstance(count, Integral) for count in simulated.values())
    total = (sum(shown.values()) or 1) if real else None
    heights = [float(shown[horse]) / (total or 1) for horse in HORSES]
    ax.bar(HORSES, heights, color=[_colour(horse) for horse in HORSES])
    figures = [str(shown[horse]) if total else percent(float(shown[horse])) for horse in HORSES]
    for horse, height, figure in zip(HORSES, heights, figures, strict=True):
        write(ax, (horse, max(height, exact[horse])), figure.removesuffix("%"), (0, 4))
    ax.set_label(f"Bars for 2 to 12, of {listed(figures)}.")
    if simulated:
        ax.plot(HORSES, [exact[h] for h in HORSES], "_", ms=22, mew=1.6, color=INK, label="exact")
        _legend_of_all_colours(ax, "counted" if total else "simulated")
    ax.set(xticks=HORSES, xlim=(1.4, 12.6), ylim=(0, 1.12 * max(*heights, *exact.values())))
    percent_axis(ax.yaxis)
    return ax


def luck_ranges(wins: Mapping[int, int], chances: Mapping[int, float], *, axes: Any = None) -> Any:
    """Each horse's wins, against the range that luck allows on a fair board and by these chances.

    It takes and returns two axes.
    """
    wins, chances = _by_horse(wins, "wins"), _by_horse(chances, "chances")
    if axes is None:
        axes = new_axes(2, 1, 4.4, sharey=True)
    models = {"A fair board": dict.fromkeys(HORSES, 1 / len(HORSES)), "The exact odds": chances}
    races, strays, parts = sum(wins.values()), [], so_many(axes, 2)
    for ax, (title, model) in zip(parts, models.items(), strict=True):
        styled(ax, "Horse" if ax is parts[1] else "", "Wins", grid=False)
        low, high = np.transpose([usual_range(races, model[horse]) for horse in HORSES])
        ax.bar(HORSES, high - low + 0.6, bottom=low - 0.3, color=light("grid"), label="luck")
        ax.plot(HORSES, [races * model[h] for h in HORSES], "_", c=INK, ms=20, label="expected")
        ax.plot(HORSES, [wins[h] for h in HORSES], "o", c=light("blue"), label="our wins")
        ax.set(title=title, xticks=HORSES)
        ax.yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        outside = [h for h in HORSES if not low[h - 2] <= wins[h] <= high[h - 2]]
        strays.append(f"{title}: {listed(outside)}.")
    key = parts[0].get_legend_handles_labels()
    parts[0].figure.legend(*key, loc="outside upper center", ncols=3, frameon=False)
    parts[0].set_label(f"Two charts of eleven dots. Those outside their range. {' '.join(strays)}")
    return axes


def card_bars(values: Mapping[int, float], *, ax: Axes | None = None) -> Axes:
    """What a card of each horse is worth. The values are in dollars."""
    values = _by_horse(values, "values")
    largest = max(map(abs, values.values()))
    scale, unit = (100, "cents") if largest < 10 else (1, "dollars")
    ax = styled(ax, "Horse on the card", f"Value of one card, in {unit}", height=3.0)
    heights = [scale * values[horse] for horse in HORSES]
    bars = ax.bar(HORSES, heights, color=[_colour(horse) for horse in HORSES])
    labels = [f"{height:z.{int(largest < 0.1)}f}".replace("-", "−") for height in heights]
    ax.bar_label(bars, labels, padding=2, size=9)
    ax.axhline(0, color=INK, lw=0.8)
    ax.set(xticks=HORSES, xlim=(1.4, 12.6))
    ax.set_label(f"Bars for the cards of horses 2 to 12, of {listed(labels)} {unit}.")
    ax.margins(y=0.12)
    return ax


def finishing_times(
    rules: Rules, horses: Sequence[int] = (2, 7), *, ax: Axes | None = None
) -> Axes:
    """The roll on which some horses would finish alone, and when an unscratched race is decided."""
    rules = as_rules(rules)
    ax = styled(ax, "Rolls to finish", "Chance per roll")
    steps = dict(zip(HORSES, rules.board, strict=True))
    times = range(1, round(2.2 * max(Alone(h, steps[h]).mean for h in horses)) + 1)
    race = Race(rules=replace(rules, fees=()))
    decided = 1 + bisect(times[:999], -0.05, key=lambda rolls: -lasts_beyond(rolls, race))
    ax.axvspan(0, decided, color=light("grid"), alpha=0.7, lw=0, label=f"95% end by roll {decided}")
    for horse in horses:
        alone, colour = Alone(horse, steps[horse]), _colour(horse)
        last = [alone.chance(rolls) for rolls in times]
        ax.plot(times, last, "--" if horse > 7 else "-", color=colour, lw=2, label=f"horse {horse}")
        ax.fill_between(times[:decided], last[:decided], color=colour, alpha=0.35, lw=0)
    ax.set(xlim=(0, times[-1]), ylim=(0, None))
    percent_axis(ax.yaxis)
    ax.set_label(f"A hump of finishing times for each of the horses {listed(horses)}.")
    legend_above(ax, 3, fontsize=9, handlelength=1.4)
    return ax


def _game_of(result: Races | KittyDistribution) -> dict[str, object]:
    """All that decides the kitty."""
    race = result.race
    game = {name: value for name, value in vars(race.rules).items() if name != "race_starts"}
    game["leftovers"] = race.rules.cards_aside(result.players)
    return game | {"scratches": race.scratches, "rolls": sorted(race.rolls)}


def _of_one_game(races: object, exact: object) -> tuple[Races | None, KittyDistribution]:
    """Any simulated races, and the exact distribution of their game."""
    if isinstance(races, KittyDistribution) and exact is None:
        return None, races
    if races is None:
        return None, of_kind(exact, KittyDistribution, "exact", "derby.kitty_distribution(race)")
    races = of_kind(races, Races, "races", "derby.simulate_races(race)")
    if exact is None:
        return races, kitty_distribution(races.race, players=races.players)
    exact = of_kind(exact, KittyDistribution, "exact", "derby.kitty_distribution(race)")
    ours, theirs = _game_of(races), _game_of(exact)
    if differing := [name for name in ours if ours[name] != theirs[name]]:
        raise InputError(
            "the races and the exact distribution are for different games: they differ in "
            f"{listed(differing)}; give both the same race, and the same players"
        )
    return races, exact


def _binned(races: Races | None, exact: KittyDistribution, bins: int) -> tuple[Any, Any, Any]:
    """Bin edges in dollars, and each horse's simulated and exact share of all races in each bin.

    Without races, the exact shares stand in for the simulated.
    """
    cents = np.round(100 * exact.amounts).astype(np.int64)
    step = int(cents[1] - cents[0]) if cents.size > 1 else 1
    # For the article's game this is $10 to $50, and it leaves out fewer than 2 races in 1,000.
    span = (round(100 * exact.quantile(0.998)) - cents[0]) // step + 1
    width = -(-span // bins) * step
    edges = cents[0] + width * np.arange(min(bins, span) + 1)
    seen = true = np.array(
        [np.histogram(cents, edges - 0.5, weights=row)[0] for row in exact.joint]
    )
    if races is not None:
        kitties, winners = np.round(100 * races.kitties), stored(races, "winners")
        counts = [np.histogram(kitties[winners == horse], edges - 0.5)[0] for horse in HORSES]
        seen = np.array(counts) / kitties.size
    # Each possible amount sits in the middle of its own slot.
    return (edges - step / 2) / 100, seen, true


def kitty_ridges(
    races: Races | KittyDistribution | None = None,
    exact: KittyDistribution | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """The kitty by winner as a ridgeline, each ridge's area in proportion to that horse's wins.

    Give simulated `races`, the `exact` distribution, or both. Races are drawn with their exact
    curves, and two results that are for different games are refused.
    """
    races, exact = _of_one_game(races, exact)
    ax = styled(ax, "Final kitty", "Winning horse", height=4.8, grid=False)
    edges, seen, true = _binned(races, exact, 40)
    middles = np.r_[edges[0], (edges[:-1] + edges[1:]) / 2, edges[-1]]
    scale = 2.1 / max(seen.max(), true.max())
    for row, horse in enumerate(PAIRED):
        ridge, line = (np.r_[0, scale * shares[horse - 2], 0] - row for shares in (seen, true))
        ax.fill_between(
            middles, -row, ridge, color=_colour(horse), ec=PAPER, lw=0.8, alpha=0.85, zorder=2 + row
        )
        label = "exact" if races and not row else None
        ax.plot(middles, line, color=INK, lw=0.8, zorder=2.5 + row, label=label)
    means = {-row: exact.mean(h) for row, h in enumerate(PAIRED) if exact.joint[h - 2].any()}
    ax.axvline(exact.mean(), color=INK, lw=0.8, ls=":", zorder=20, label="mean of all")
    ax.plot(
        list(means.values()),
        list(means),
        "o-",
        label="winner's mean",
        color=INK,
        mfc=PAPER,
        zorder=21,
    )
    for row, mean in means.items():
        at_edge = ax.get_yaxis_transform()
        ax.text(0.99, row + 0.12, dollars(mean), transform=at_edge, ha="right", size=9, zorder=22)
    ax.set_yticks(-np.arange(len(PAIRED)), list(map(str, PAIRED)))
    ax.set_label(
        "One ridge for each horse, stacked from 2 and 12 at the top to 7 at the bottom, along an "
        "axis of dollars, with a line through their means."
    )
    ax.margins(x=0.005)  # and no limits, so that axes that are shared take in all their ridges
    if exact.amounts.size == 1:  # or its one cent would be stretched into a hump
        ax.set_xlim(exact.mean() - 1, exact.mean() + 1)
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(_DOLLARS)
    _legend_of_all_colours(
        ax, "simulated" if races else "exact", fontsize=8.5, handlelength=1.5, handletextpad=0.4
    )
    return ax


def kitty_panels(races: Races, exact: KittyDistribution, *, axes: Any = None) -> Any:
    """A histogram of the kitty for each winner. It takes and returns twelve axes."""
    _, exact = _of_one_game(of_kind(races, Races, "races", "derby.simulate_races(race)"), exact)
    if axes is None:
        axes = new_axes(4, 3, 5.8, sharex=True, sharey=True)
    edges, seen, true = _binned(races, exact, 20)
    *panels, key = so_many(axes, 12)
    overall, means, wins = races.mean_kitty.mean, races.mean_kitty_by_winner, races.win
    for index, (ax, horse) in enumerate(zip(panels, HORSES, strict=True)):
        styled(ax, "Final kitty" if index > 7 else "", "" if index % 3 else "Share", grid=False)
        ax.set_title(str(horse), loc="left", weight="bold", color=_colour(horse), size=11, pad=3)
        if horse in means:
            mean, row = means[horse].mean, horse - 2
            ax.stairs(
                seen[row] / wins[horse].mean, edges, fill=True, color=_colour(horse), alpha=0.5
            )
            ax.stairs(true[row] / exact.joint[row].sum(), edges, color=INK, lw=0.5)
            ax.axvline(overall, color=INK, lw=1)
            ax.axvline(mean, color=INK, lw=1, ls="--")
            ax.axvspan(overall, mean, color=_colour(horse), lw=0)
            ax.set_title(dollars(mean - overall, signed=True), loc="right", size=10, pad=3)
        ax.xaxis.set_major_locator(MaxNLocator(3 if edges[-1] < 100 else 2, steps=[1, 2, 5, 10]))
        ax.xaxis.set_major_formatter(_DOLLARS)
        percent_axis(ax.yaxis)
        ax.tick_params(labelsize=9, labelbottom=index > 7)
    styles = {"mean of all": (1, "-"), "this winner's": (1, "--"), "exact shares": (0.5, "-")}
    lines = [
        Line2D([], [], color=INK, lw=lw, ls=ls, label=text) for text, (lw, ls) in styles.items()
    ]
    key.legend(
        handles=lines, loc="center", frameon=False, fontsize=9, handlelength=1.3
    ).set_in_layout(False)
    panels[0].set_label("A histogram of the kitty for each winner, with a band between two means.")
    key.set_axis_off()
    return axes


def evening_profits(evenings: Evenings, seat: int | None = None, *, ax: Axes | None = None) -> Axes:
    """How one player's evenings ended, over a band that holds nine in ten of them."""
    of_kind(evenings, Evenings, "evenings", "derby.simulate_evenings(players, rules)")
    ax = styled(ax, "One player's profit for the evening", "Share of evenings")
    chances = evenings.chances(seat)
    low, high = evenings.quantile(0.0005, seat), evenings.quantile(0.9995, seat)
    edges = np.array(MaxNLocator(40, steps=[1, 2, 2.5, 5, 10]).tick_values(low - 0.01, high + 0.01))
    shares = np.histogram(list(chances), edges - 0.001, weights=list(chances.values()))[0]
    width, losing = edges[1] - edges[0], edges[:-1] < -0.001
    for label, colour, bars in (("loses", "orange", losing), ("does not", "blue", ~losing)):
        left, heights = edges[:-1][bars], shares[bars]
        ax.bar(left + width / 2, heights, 0.9 * width, color=light(colour), label=label)
    ax.set_label("A histogram of profits around zero, over a band that holds nine evenings in ten.")
    usual = [evenings.quantile(share, seat) for share in (0.05, 0.95)]
    ax.axvspan(*usual, color=light("grid"), alpha=0.6, lw=0, zorder=0, label="nine in ten")
    ax.xaxis.set_major_formatter(_DOLLARS)
    percent_axis(ax.yaxis)
    legend_above(ax, 3, fontsize=9, handlelength=1.4)
    return ax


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
    history, aside = race.history(), hand_of(aside)
    outlooks = [forecast(moment, aside=aside) for moment in history]
    rolls, marker = np.arange(len(history)), "" if race.rolls else "o"
    floors = [0.0]  # each horse has a strip of its own, as tall as its best chance
    for horse in reversed(race.steps_left):
        floor, wins = floors[-1], np.array([outlook.win[horse] for outlook in outlooks])
        top.fill_between(rolls, floor, floor + wins, color=_colour(horse), alpha=0.3, lw=0)
        top.plot(rolls, floor + wins, color=_colour(horse), lw=1.5, marker=marker)
        peak = int(wins.argmax())
        side = "right" if peak > 0.9 * len(race.rolls) else "center" if peak > 1 else "left"
        top.text(peak, floor + wins[peak] + 0.02, percent(wins[peak], 0), size=9, ha=side)
        floors.append(floor + wins[peak] + 0.16)
    top.set_yticks(floors[:-1], map(str, reversed(race.steps_left)), weight="bold", va="bottom")
    for label in top.get_yticklabels():
        label.set_color(_colour(int(label.get_text())))
    top.set(ylim=(0, floors[-1]))
    top.grid(axis="y", color=light("grid"))
    now = [kitty_without(moment, aside) for moment in history]
    bottom.plot(now, drawstyle="steps-post", color=INK, marker=marker, label="now")
    final = [outlook.expected_kitty for outlook in outlooks]
    bottom.plot(final, color=MUTED, ls=":", lw=2, marker=marker, label="expected at the finish")
    bottom.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    bottom.yaxis.set_major_formatter(_DOLLARS)
    top.set_label(
        f"A strip for each horse's chance through {counted(len(race.rolls), 'roll')}. Below them, "
        f"the kitty comes to {dollars(now[-1])}."
    )
    legend_above(bottom)
    return axes


def fairness(boards: Sequence[Board], own: Board, *, ax: Axes | None = None) -> Axes:
    """Spread against the length of a race, for searched boards and for your `own`."""
    boards = several(boards, "boards", Board)
    of_kind(own, Board, "own", "derby.Board.rated(rules)")
    ax = styled(ax, "Mean rolls in a race", "Spread, in percentage points", height=3.7)
    front = sorted(unbeaten(boards), key=lambda board: board.expected_rolls)

    def places(some: Sequence[Board]) -> tuple[list[float], list[float]]:
        return [b.expected_rolls for b in some], [100 * b.spread for b in some]

    if beaten := [board for board in boards if board not in front]:
        ax.plot(*places(beaten), "o", ms=4, mfc=PAPER, color=MUTED, label="beaten by a quicker one")
    ax.plot(
        *places(front),
        "o-",
        color=light("green"),
        ms=5,
        lw=1,
        ds="steps-post",
        label="unbeaten",
    )
    ax.plot(*places([own]), "D", color=INK)
    rolls, spreads = places([*boards, own])
    ax.set(xlim=(0, 1.12 * max(rolls)), ylim=(-0.1 * max(spreads), 1.15 * max(spreads)))
    for board, colour, rise in ((front[-1], light("green"), -15), (own, INK, 7)):
        steps = board.steps[:6] if board.steps == board.steps[::-1] else board.steps
        along = board.expected_rolls / max(rolls)
        side = "right" if along > 0.8 else "center" if along > 0.2 else "left"
        place = board.expected_rolls, 100 * board.spread
        write(ax, place, f"lanes {commas(steps)}", (0, rise), ha=side, color=colour)
    lowest = points(front[-1].spread)
    ax.set_label(f"A scatter of boards above a falling staircase. The lowest spread is {lowest}.")
    legend_above(ax, handletextpad=0.3, fontsize=9, reverse=True)
    return ax
