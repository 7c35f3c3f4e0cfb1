"""The best-of explorer."""

import math
from collections.abc import Collection
from functools import partial
from random import Random

from horsesense._core.checks import chance, whole
from horsesense._core.estimate import from_count
from horsesense._core.words import counted, percent, share
from horsesense._display.markup import Html, join, table, tag
from horsesense.best_of.exact import compare, win_probability
from horsesense.best_of.rules import LONGEST_GAME, BestOf
from horsesense.live.kit.charts import Axis, Chart, chance_axis, legend, strong, verdict
from horsesense.live.kit.controls import Control, button, group, note, row, slider
from horsesense.live.kit.panel import Panel, Params

_COLOURS = ("blue", "orange")


def _games(params: Params) -> tuple[BestOf, BestOf]:
    return BestOf(1, 1), BestOf(params["need"], params["of"])


def _trail(params: Params) -> list[list[int]]:
    """Rows of (games played, wins of each game), if they were played with these settings."""
    settings, *trail = params["played"] or [None]
    return trail if settings == [params["p"], params["need"], params["of"]] else []


def _play(params: Params, count: str) -> Params:
    games, random, trail = _games(params), Random(), _trail(params)
    tally = trail[-1] if trail else [0, 0, 0]
    for _ in range(whole(count, "games", 1, 1000)):
        wins = [game.won(game.play(params["p"], random)) for game in games]
        tally = [tally[0] + 1, tally[1] + wins[0], tally[2] + wins[1]]
        # The chart's axis is logarithmic, so points within 3% of each other are merged.
        crowded = len(trail) > 1 and tally[0] < 1.03 * trail[-2][0]
        trail = [*(trail[:-1] if crowded else trail), tally]
    return {"played": [[params["p"], params["need"], params["of"]], *trail]}


def _follow(params: Params, changed: Collection[str]) -> Params:
    """Nobody can make more shots than they take, so one number pushes the other along."""
    if params["need"] <= params["of"] or {"need", "of"} <= set(changed):
        return {}
    return {"of": params["need"]} if "need" in changed else {"need": params["of"]}


def _series(_: Params, value: str) -> Params:
    of = whole(value, "of", 1, LONGEST_GAME)
    return {"need": of // 2 + 1, "of": of}


def _view(params: Params) -> Html:
    p, games = params["p"], _games(params)
    better, many, tie = compare(p, params["need"], params["of"])
    chart = Chart(chance_axis("Chance of making a shot"), chance_axis("Chance of winning"))
    for game, colour in zip(games, _COLOURS, strict=True):
        wins = partial(win_probability, need=game.need, of=game.of)
        chart.line(((i / 100, wins(i / 100)) for i in range(101)), colour)
        chart.dot(p, wins(p), colour)
    if tie is not None:
        chart.line([(tie, 0), (tie, 1)], "muted", 1, dashed=True)
        chart.label(tie + (0.07 if tie < 0.5 else -0.07), 0.93, percent(tie, 0))
    if better is None:
        choice = join("It is a tie. ")
    else:
        choice = join("Take ", strong(better, _COLOURS[games.index(better)]), ". ")
    return join(
        verdict(
            choice,
            f"You win {percent(many)} with {games[1]}, and {percent(p)} with one shot. ",
            "The curves never cross." if tie is None else f"The curves cross at {percent(tie)}.",
        ),
        chart.html(f"The chances of winning one shot and {games[1]}, against the chance of a make"),
        legend(*((game, colour, False) for game, colour in zip(games, _COLOURS, strict=True))),
    )


def _simulation(params: Params) -> Html:
    games, trail = _games(params), _trail(params)
    if not trail:
        return note("Play some games, and watch their wins close in on the exact chances.")
    played = trail[-1][0]
    decades = max(2, math.ceil(math.log10(played)))
    across = Axis(
        "Games played",
        0,
        decades,
        lambda power: f"{10**power:,}" if power < 4 else f"{10 ** (power - 3)}k",
        range(decades + 1),
    )
    chart, rows = Chart(across, chance_axis("Share won"), 190), []
    for index, (game, colour) in enumerate(zip(games, _COLOURS, strict=True), 1):
        exact = compare(params["p"], game.need, game.of).win
        seen = from_count(trail[-1][index], played)
        chart.line([(0, exact), (decades, exact)], colour, 1.5, dashed=True)
        chart.line(((math.log10(tally[0]), tally[index] / tally[0]) for tally in trail), colour)
        chart.dot(math.log10(played), seen.mean, colour)
        won = f"{seen:.1%}" if played > 1 else percent(seen.mean)
        rows.append((strong(game, colour), won, percent(exact)))
    return join(
        table(("Game", f"Won in {counted(played, 'game')}", "Exact"), rows),
        chart.html("The share of games won as more are played, beside the exact chances"),
        legend(("played", "ink", False), ("exact", "ink", True)),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    chosen = params["need"], params["of"]
    return join(
        group(controls.values()),
        row(
            button("series", f"Best of {n}", n, aria_pressed=str(chosen == (n // 2 + 1, n)).lower())
            for n in (3, 5, 7)
        ),
        result,
        row(button("play", f"Play {n:,}", n, data_repeats=True) for n in (1, 100, 1000)),
        tag("div", _simulation(params), aria_live="polite"),
    )


EXPLORER = Panel(
    "One shot against k of n",
    (
        slider("p", "Chance p", 0.6, lambda v: chance(v, "p"), (0, 1, 0.01), share),
        slider(
            "need", "Makes needed k", 2, lambda v: whole(v, "need", 1, LONGEST_GAME), (1, 25, 1)
        ),
        slider("of", "Shots allowed n", 3, lambda v: whole(v, "of", 1, LONGEST_GAME), (1, 25, 1)),
        Control("played", [], list, in_address=False),
    ),
    _view,
    actions={"play": _play, "series": _series},
    layout=_layout,
    follow=_follow,
    check=_games,
)
