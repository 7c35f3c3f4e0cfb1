"""The best-of explorer."""

import math
from collections.abc import Callable, Collection
from functools import partial
from random import Random
from typing import NamedTuple

from horsesense._core.checks import chance, whole
from horsesense._core.estimate import from_count
from horsesense._core.words import counted, percent, share
from horsesense._display.markup import Html, join, strong
from horsesense._display.results import sentence_of
from horsesense.best_of.exact import COLOURS, compare, win_probability
from horsesense.best_of.rules import LONGEST_GAME, BestOf
from horsesense.live.apps.hoop import HOOP_HEIGHT, at, ball, cross, hoop
from horsesense.live.kit.charts import WIDTH, Axis, Chart, chance_axis, fill, legend, text, verdict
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

_SIDES = ("one", "many")  # what a film calls the two games
_MOST_MARKS = 25  # shots that are drawn one by one
_MARKS_A_LINE = 5
_MARK_SPACING = 15
_CLOSEST_POINTS = 1.03  # the chart's axis is logarithmic, so points within 3% are merged


class Attempt(NamedTuple):
    """The shots of a game, and whether they won it."""

    shots: list[bool]
    won: bool

    @property
    def outcome(self) -> str:
        """How it ended, in a word."""
        return "won" if self.won else "lost"


def _games(params: Params) -> tuple[BestOf, BestOf]:
    """The two games that are compared."""
    return BestOf(1, 1), BestOf(params["need"], params["of"])


def _player(params: Params) -> Callable[[Random], list[Attempt]]:
    games = _games(params)

    def play(random: Random) -> list[Attempt]:
        attempts = []
        for game in games:
            shots = game.play(params["p"], random)
            attempts.append(Attempt(shots, game.won(shots)))
        return attempts

    return play


def _count(tally: Tally, attempts: list[Attempt]) -> None:
    """Keep a trail of points for the chart. Each has the games played, and each kind's wins."""
    trail = tally.record.setdefault("trail", [])
    _, one_wins, many_wins = trail[-1] if trail else (0, 0, 0)
    if len(trail) > 1 and tally.played < _CLOSEST_POINTS * trail[-2][0]:
        trail.pop()
    one, many = attempts
    trail.append([tally.played, one_wins + one.won, many_wins + many.won])


GAMES = Games(("p", "need", "of"), _player, _count)


def _follow(params: Params, changed: Collection[str]) -> Params:
    """Nobody can make more shots than they take, so one number pushes the other along."""
    if params["need"] <= params["of"] or {"need", "of"} <= set(changed):
        return {}
    return {"of": params["need"]} if "need" in changed else {"need": params["of"]}


def _majority(of: int) -> int:
    return of // 2 + 1


def _series(_: Params, value: str) -> Params:
    """Choose a best of so many, which takes more than half of its shots to win."""
    of = whole(value, "of", 1, LONGEST_GAME)
    return {"need": _majority(of), "of": of}


def _view(params: Params) -> Html:
    p = params["p"]
    games = _games(params)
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
    """One game and then the other, a shot at a time. Before any is played, the balls are held."""
    opening: dict[str, Value] = {}
    for side in _SIDES:
        opening |= {side: 0, f"{side}says": "", **at(side, "held")}
    film = Film(**opening)
    for side, attempt in zip(_SIDES, attempts, strict=False):
        shots = attempt.shots[:_MOST_MARKS]
        wait = min(3000 / len(shots), 750) / 3  # a shot has three frames
        for number, made in enumerate(shots, 1):
            film.then(wait, **at(side, "held"))
            film.then(wait, **at(side, "thrown"))
            film.then(wait, **at(side, "in" if made else "out"), **{side: number})
        film.then(200, **{f"{side}says": attempt.outcome})
    return film


def _marks(side: str, shots: list[bool], left: float, colour: str) -> list[Html]:
    """A ball for each make and a cross for each miss, which appear as the film gets to them."""
    marks = []
    for number, made in enumerate(shots[:_MOST_MARKS]):
        line, place = divmod(number, _MARKS_A_LINE)
        x, y = left + _MARK_SPACING * place, 28 + _MARK_SPACING * line
        mark = ball(x, y, colour=colour) if made else cross(x, y)
        marks.append(shown(mark, when=f"var(--{side}) - {number}"))
    return marks


def _shots(params: Params) -> Html:
    """The latest game of each kind, shot by shot."""
    attempts = GAMES.latest(params) or []
    film = _film(attempts)
    bold = {"font_weight": 700, "text_anchor": "start"}
    parts = []
    for index, (game, side) in enumerate(zip(_games(params), _SIDES, strict=True)):
        left = index * (WIDTH / 2 + 6)
        colour = COLOURS[index]
        parts += [
            text(left, 14, game, style=fill(colour), **bold),
            film.says(f"{side}says", left + 92, 14, **bold),
            hoop(side, left, 26, colour),
        ]
        if attempts:
            parts += _marks(side, attempts[index].shots, left + 98, colour)
    words = "A hoop for each game, with a ball for each make and a cross for each miss."
    return film.picture(parts, HOOP_HEIGHT + 32, words, GAMES.tally(params).take)


def _words(params: Params) -> Html:
    """How the latest game went if it was watched, and otherwise how they all have."""
    tally = GAMES.tally(params)
    attempts = GAMES.latest(params)
    if attempts is None:
        return join("Play both games, and watch their wins close in on the exact chances.")
    played, one_wins, many_wins = tally.record["trail"][-1]
    if tally.watched:
        opening = f"In game {played:,} you"
        first = attempts[0].outcome
        second = attempts[1].outcome
    else:
        opening = f"In {counted(played, 'game')} you won"
        first = f"{from_count(one_wins, played):.1%}"
        second = f"{from_count(many_wins, played):.1%}"
    names = [strong(game, colour) for game, colour in zip(_games(params), COLOURS, strict=True)]
    return join(f"{opening} {first} with ", names[0], f", and {second} with ", names[1], ".")


def _power_of_ten(power: float) -> str:
    return f"{10**power:,}" if power < 4 else f"{10 ** (power - 3)}k"


def _closing_in(params: Params) -> Html:
    """The share of the games won so far, against the logarithm of the games played."""
    trail = GAMES.tally(params).record.get("trail", [])
    decades = max(2, math.ceil(math.log10(trail[-1][0]))) if trail else 2
    across = Axis("Games played", 0, decades, _power_of_ten, range(decades + 1))
    chart = Chart(across, chance_axis("Share won"), 190)
    for index, (game, colour) in enumerate(zip(_games(params), COLOURS, strict=True)):
        exact = compare(params["p"], game.need, game.of).win
        chart.line([(0, exact), (decades, exact)], colour, 1.5, dashed=True)
        if trail:
            shares = [(math.log10(played), wins[index] / played) for played, *wins in trail]
            chart.line(shares, colour)
            chart.dot(*shares[-1], colour)
    return afterwards(
        "div",
        chart.html("The share of games won as more are played, beside the exact chances"),
        legend(("played", "ink", False), ("exact", "ink", True)),
    )


def _series_button(params: Params, of: int) -> Html:
    chosen = params["of"] == of and params["need"] == _majority(of)
    return button("series", f"Best of {of}", of, aria_pressed=str(chosen).lower())


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally = GAMES.tally(params)
    return join(
        group(controls.values()),
        row(_series_button(params, of) for of in (3, 5, 7)),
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
