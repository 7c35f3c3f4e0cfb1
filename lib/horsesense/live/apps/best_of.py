"""The best-of explorer."""

import math
from collections.abc import Callable, Collection
from functools import partial
from random import Random

from horsesense._core.checks import chance, whole
from horsesense._core.estimate import from_count
from horsesense._core.words import counted, percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import sentence_of
from horsesense.best_of.exact import COLOURS, compare, win_probability
from horsesense.best_of.rules import LONGEST_GAME, BestOf
from horsesense.live.apps.hoop import HOOP_HEIGHT, at, ball, cross, hoop
from horsesense.live.kit.charts import (
    WIDTH,
    Axis,
    Chart,
    chance_axis,
    fill,
    legend,
    text,
    verdict,
)
from horsesense.live.kit.controls import Control, button, group, row, slider
from horsesense.live.kit.film import Film, Value, shown
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    play_buttons,
    start_again,
)

_SIDES = ("one", "many")
_MARKS, _ACROSS, _MARK = 25, 5, 15  # the shots that are drawn one by one

Attempt = tuple[list[bool], bool]  # the shots of a game, and whether they won it


def _games(params: Params) -> tuple[BestOf, BestOf]:
    return BestOf(1, 1), BestOf(params["need"], params["of"])


def _player(params: Params) -> Callable[[Random], list[Attempt]]:
    games = _games(params)

    def play(random: Random) -> list[Attempt]:
        taken = [game.play(params["p"], random) for game in games]
        return [(shots, game.won(shots)) for game, shots in zip(games, taken, strict=True)]

    return play


def _count(tally: Tally, attempts: list[Attempt]) -> None:
    """Keep a trail, with rows of the games played and the wins of each kind."""
    trail = tally.record.setdefault("trail", [])
    _, *wins = trail[-1] if trail else (0, 0, 0)
    # The chart's axis is logarithmic, so points within 3% of each other are merged.
    if len(trail) > 1 and tally.played < 1.03 * trail[-2][0]:
        trail.pop()
    trail.append([tally.played, *(n + won for n, (_, won) in zip(wins, attempts, strict=True))])


GAMES = Games(("p", "need", "of"), _player, _count)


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
    found = compare(p, params["need"], params["of"])
    chart = Chart(chance_axis("Chance of making a shot"), chance_axis("Chance of winning"))
    for game, colour in zip(games, COLOURS, strict=True):
        wins = partial(win_probability, need=game.need, of=game.of)
        chart.line(((i / 100, wins(i / 100)) for i in range(101)), colour)
        chart.dot(p, wins(p), colour)
    if (tie := found.crossing) is not None:
        chart.line([(tie, 0), (tie, 1)], "muted", 1, dashed=True)
        chart.label(tie + (0.07 if tie < 0.5 else -0.07), 0.93, percent(tie, 0))
    return join(
        verdict(sentence_of(found)),
        chart.html(f"The chances of winning one shot and {games[1]}, against the chance of a make"),
        legend(*((game, colour, False) for game, colour in zip(games, COLOURS, strict=True))),
    )


def _film(attempts: list[Attempt]) -> Film:
    opening: dict[str, Value] = {}
    for side in _SIDES:
        opening |= {side: 0, f"{side}says": "", **at(side, "held")}
    film = Film(**opening)
    for side, (shots, won) in zip(_SIDES, attempts, strict=False):
        wait = min(3000 / len(shots[:_MARKS]), 750) / 3
        for number, made in enumerate(shots[:_MARKS], 1):
            film.then(wait, **at(side, "held"))
            film.then(wait, **at(side, "thrown"))
            film.then(wait, **at(side, "in" if made else "out"), **{side: number})
        film.then(200, **{f"{side}says": "won" if won else "lost"})
    return film


def _shots(params: Params) -> Html:
    """The latest game of each kind, shot by shot."""
    attempts = GAMES.latest(params) or []
    film, parts = _film(attempts), []
    for index, (game, side) in enumerate(zip(_games(params), _SIDES, strict=True)):
        left, colour = index * (WIDTH / 2 + 6), COLOURS[index]
        bold = {"font_weight": 700, "text_anchor": "start"}
        parts += [
            text(left, 14, game, style=fill(colour), **bold),
            film.says(f"{side}says", left + 92, 14, **bold),
            hoop(side, left, 26, colour),
        ]
        for number, made in enumerate(attempts[index][0][:_MARKS] if attempts else ()):
            line, place = divmod(number, _ACROSS)
            x, y = left + 98 + _MARK * place, 28 + _MARK * line
            mark = ball(x, y, colour=colour) if made else cross(x, y)
            parts.append(shown(mark, when=f"var(--{side}) - {number}"))
    words = "A hoop for each game, with a ball for each make and a cross for each miss."
    return film.picture(parts, HOOP_HEIGHT + 32, words, GAMES.tally(params).take)


def _words(params: Params) -> Html:
    tally = GAMES.tally(params)
    if not tally.played:
        return join("Play both games, and watch their wins close in on the exact chances.")
    played, *wins = tally.record["trail"][-1]
    names = [strong(game, colour) for game, colour in zip(_games(params), COLOURS, strict=True)]
    if tally.watched:
        first, second = ("won" if won else "lost" for _, won in GAMES.latest(params) or ())
        opening = f"In game {played:,} you {first} with "
        return join(opening, names[0], f", and {second} with ", names[1], ".")
    first, second = (f"{from_count(won, played):.1%}" for won in wins)
    opening = f"In {counted(played, 'game')} you won {first} with "
    return join(opening, names[0], f", and {second} with ", names[1], ".")


def _closing_in(params: Params) -> Html:
    trail = GAMES.tally(params).record.get("trail", [])
    decades = max(2, math.ceil(math.log10(trail[-1][0]))) if trail else 2
    across = Axis(
        "Games played",
        0,
        decades,
        lambda power: f"{10**power:,}" if power < 4 else f"{10 ** (power - 3)}k",
        range(decades + 1),
    )
    chart = Chart(across, chance_axis("Share won"), 190)
    for index, (game, colour) in enumerate(zip(_games(params), COLOURS, strict=True), 1):
        exact = compare(params["p"], game.need, game.of).win
        chart.line([(0, exact), (decades, exact)], colour, 1.5, dashed=True)
        if shares := [(math.log10(row[0]), row[index] / row[0]) for row in trail]:
            chart.line(shares, colour)
            chart.dot(*shares[-1], colour)
    return afterwards(
        "div",
        chart.html("The share of games won as more are played, beside the exact chances"),
        legend(("played", "ink", False), ("exact", "ink", True)),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    chosen, tally = (params["need"], params["of"]), GAMES.tally(params)
    return join(
        group(controls.values()),
        row(
            button("series", f"Best of {n}", n, aria_pressed=str(chosen == (n // 2 + 1, n)).lower())
            for n in (3, 5, 7)
        ),
        result,
        _shots(params),
        play_buttons(tally),
        commentary(tally, _words(params)),
        _closing_in(params),
        row(start_again(tally)),
    )


def _shot_count(name: str, label: str, default: int) -> Control:
    return slider(name, label, default, lambda v: whole(v, name, 1, LONGEST_GAME), (1, 25, 1))


EXPLORER = GAMES.added_to(
    Panel(
        "One shot against k of n",
        (
            slider("p", "Chance p", 0.6, lambda v: chance(v, "p"), (0, 1, 0.01), share),
            _shot_count("need", "Makes needed", 2),
            _shot_count("of", "Shots allowed", 3),
        ),
        _view,
        actions={"series": _series},
        layout=_layout,
        follow=_follow,
        check=_games,
    )
)
