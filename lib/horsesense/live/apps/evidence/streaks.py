"""Am I streaky? A record is shuffled before the reader's eyes, and the shuffles pile up."""

import math
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from horsesense._core.p_values import EVIDENCE
from horsesense._core.words import counted
from horsesense._display.markup import Html, join, strong, tag
from horsesense._display.ticks import multiples, round_step
from horsesense.best_of.shuffles import hits_after_hits, new_orders, reordered, streak_test
from horsesense.live.apps.evidence import records
from horsesense.live.apps.evidence.records import Record, record_of
from horsesense.live.apps.evidence.settings import GAMES, SEED, seed_of_luck
from horsesense.live.apps.hoop import cross
from horsesense.live.kit import luck
from horsesense.live.kit.charts import WIDTH, Axis, fill, picture, stroke, text
from horsesense.live.kit.controls import note, row
from horsesense.live.kit.film import Film, moved, shown
from horsesense.live.kit.keeping import keeping
from horsesense.live.kit.luck import FAR, NEAR, OURS, LuckPile
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    play_buttons,
    start_again,
)

_ACROSS, _DRAWN = 28, 168  # shots in a line, and in all
_SHOT, _TITLE = WIDTH / _ACROSS, 20


class Shuffle(NamedTuple):
    """A new order for each game, its score, and whether that reaches the record's."""

    orders: list[list[int]]
    score: int
    far: bool


def _player(params: Params) -> Callable[[Random], Shuffle]:
    games = record_of(params).games
    ours = hits_after_hits(games)

    def play(random: Random) -> Shuffle:
        orders = new_orders(games, random)
        score = hits_after_hits(reordered(games, orders))
        return Shuffle(orders, score, score >= ours)

    return play


SHUFFLES = Games(
    ("shots", "whose", "_players"),
    _player,
    lambda tally, shuffle: luck.count_score(tally, shuffle.score, far=shuffle.far),
)


def _place(index: int, top: float) -> tuple[float, float]:
    line, across = divmod(min(index, _DRAWN - 1), _ACROSS)
    return round((across + 0.5) * _SHOT, 1), round(top + _TITLE + (line + 0.5) * _SHOT, 1)


def _height(record: Record) -> float:
    """That of a record with its title."""
    shots = min(len("/".join(record.games)), _DRAWN)
    return round(_TITLE + _SHOT * max(math.ceil(shots / _ACROSS), 1) + 6)


def _mark(shot: str, x: float, y: float, colour: str) -> Html:
    if shot == "H":
        return tag("circle", cx=x, cy=y, r=4.4, style=fill(colour))
    if shot == "M":
        return cross(x, y, 4.6)
    return tag("path", d=f"M{x + 2:.1f} {y - 6:.1f}l-4 12", style=stroke("ink"))


def _links(games: list[str], top: float, colour: str) -> Html:
    """A tie to each hit from the hit before it. These are what is counted."""
    shots = "/".join(games)[:_DRAWN]
    tied = (n for n in range(1, len(shots)) if shots[n - 1 : n + 1] == "HH")
    ties = "".join("M{} {}h{:.1f}".format(*_place(n, top), -_SHOT) for n in tied)
    return tag("path", d=ties, style=stroke(colour, 3.5))


def _titles(left: str, right: Html, top: float, colour: str) -> Html:
    bold = {"font_weight": 700, "style": fill(colour)}
    return tag("g", text(0, top + 13, left, text_anchor="start"), right, **bold)


def _scored(score: int) -> str:
    return f"{counted(score, 'hit')} after a hit"


def _short(record: Record) -> str:
    return record.title if len(record.title) <= 20 else record.title[:19] + "…"


def _own_strip(record: Record) -> Html:
    shots = "/".join(record.games)
    title = _short(record) + (" (the start)" if len(shots) > _DRAWN else "")
    score = text(WIDTH - 1, 13, _scored(hits_after_hits(record.games)), text_anchor="end")
    return join(
        _titles(title, score, 0, OURS),
        _links(record.games, 0, OURS),
        (_mark(shot, *_place(index, 0), OURS) for index, shot in enumerate(shots[:_DRAWN])),
    )


def _origins(orders: list[list[int]]) -> Iterator[int]:
    """Where each shot of a shuffle was in the record. A slash between games stays where it is."""
    start = 0
    for order in orders:
        yield from (start + place for place in order)
        start += len(order) + 1
        yield start - 1


def _shuffled_strip(record: Record, latest: Shuffle, top: float) -> Html:
    """Each shot leaves its place in the record above for its new one, once ``mixed``."""
    games, marks = reordered(record.games, latest.orders), []
    shots = zip("/".join(games)[:_DRAWN], _origins(latest.orders), strict=False)
    for index, (shot, origin) in enumerate(shots):
        (x, y), (from_x, from_y) = _place(index, top), _place(origin, 0)
        back = {"x": f"(1 - var(--mixed))*{from_x - x:.1f}"}
        back["y"] = f"(1 - var(--mixed))*{from_y - y:.1f}"
        marks.append(moved(_mark(shot, x, y, NEAR), **back))
    ties = shown(_links(games, top, NEAR), when="var(--scored)")
    return tag("g", ties, marks, class_="hs-slowly")


def _pile(record: Record, tally: Tally, top: float) -> LuckPile:
    ours, games = hits_after_hits(record.games), [game for game in record.games if game]
    # With h hits in n shots, a shuffle scores h(h − 1) / n on average.
    mean = sum(game.count("H") * (game.count("H") - 1) / len(game) for game in games)
    reach = max(math.sqrt(len("".join(games))), 3)  # four standard deviations, or more
    low, high = max(math.floor(min(mean - reach, ours)), 0), math.ceil(max(mean + reach, ours))
    ticks = multiples(math.ceil(round_step(high - low, 7)), low, high)
    axis = Axis("Hits after a hit: streakier →", low, high, "{:,.0f}".format, ticks)
    return LuckPile(tally, ours, f"{_short(record)}: {ours:,}", axis, 1, top)


def _described(record: Record, tally: Tally) -> str:
    return (
        f"A pile of {counted(tally.played, 'shuffle')}, with a line at "
        f"{_scored(hits_after_hits(record.games))} for {record.phrase}. "
        f"{luck.as_far(tally):,} of them are on the line or beyond it."
    )


def _picture(params: Params) -> Html:
    record, tally, latest = record_of(params), SHUFFLES.tally(params), SHUFFLES.latest(params)
    top = _height(record)
    pile = _pile(record, tally, 2 * top)
    film = Film(mixed=0, scored=0, dropped=0, score="" if latest else "Press Play 1")
    parts = [pile.html()]
    if latest:
        film.then(80, mixed=1)
        film.then(900, scored=1, score=_scored(latest.score))
        film.then(700, dropped=1)
        film.then(700)
        parts.append(_shuffled_strip(record, latest, top))
    if latest and tally.watched:
        parts.append(pile.falling(latest.score, (WIDTH - 150, top + 9), far=latest.far))
    score = film.says("score", WIDTH - 1, top + 13, text_anchor="end")
    parts += [_own_strip(record), _titles("Shuffled", score, top, "ink")]
    return film.picture(parts, pile.bottom, _described(record, tally), tally.take)


def _words(params: Params) -> Html:
    tally, latest = SHUFFLES.tally(params), SHUFFLES.latest(params)
    if latest is None:
        return join(
            "A shuffle keeps each game’s hits and misses, and leaves their order to luck. ",
            "Its count of hits after a hit becomes a dot.",
        )
    if tally.watched:
        side = strong("at least as many as", FAR) if latest.far else strong("fewer than")
        scored = f"Shuffle {tally.played:,} has {_scored(latest.score)}, which is "
        return join(scored, side, " the real order.")
    return luck.share_words(tally)


def _verdict(record: Record, tally: Tally, *, close: bool = False) -> Html:
    shots = "".join(record.games)
    hits = f"{counted(shots.count('H'), 'hit')} in {counted(len(shots), 'shot')}"
    tested = tag("p", "This tests ", strong(record.phrase, OURS), f": {hits}.")
    if not shots:
        return join(tested, note("With no shots there is nothing to test. Tap Hit or Miss."))
    if tally.played < luck.ENOUGH:
        return join(tested, note(f"Play {luck.ENOUGH} shuffles or more to get a p-value."))
    found = "It is 5% or less, which by custom counts as ", strong("evidence of streaks"), "."
    if luck.p_value_of(tally) > EVIDENCE:
        caution = ". A mild hot hand takes hundreds of shots to show."
        found = "It is over 5%, so there is ", strong("no evidence of streaks"), caution
    condition = "If a hit made no difference to the next shot"
    event = "an order at least as streaky as this one"
    return join(
        tested,
        luck.p_value_words(tally, condition, event),
        tag("p", luck.CLOSE if close else found),
        note(luck.counting(tally, "shuffles", "the real order")),
    )


def _view(params: Params) -> Html:
    tally = SHUFFLES.tally(params)
    said = _verdict(record_of(params), tally, close=luck.is_close(tally))
    return afterwards("div", said, class_="hs-verdict")


def _still(params: Params) -> Html:
    """It has the chapter's own shuffles, so that a report has one p-value."""
    record = record_of(params)
    test = streak_test("/".join(record.games), games=params["games"], rng=seed_of_luck(params))
    tally, ours = Tally([], played=len(test.luck)), test.score
    for score in test.luck:
        luck.count_score(tally, score, far=score >= ours)
    pile = _pile(record, tally, _height(record))
    return join(
        picture([_own_strip(record), pile.html()], pile.bottom, _described(record, tally)),
        note(f"The record, with a dot for each hit, above {tally.played:,} of its shuffles."),
        _verdict(record, tally),
    )


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    tally = SHUFFLES.tally(params)
    return join(
        records.entry(params),
        tag("p", "3. Shuffle them", class_="hs-step"),
        _picture(params),
        play_buttons(tally),
        commentary(tally, _words(params)),
        result,
        row(start_again(tally)),
    )


def _as_parameters(params: Params) -> Params:
    """The reader's own shots. Another's are only being looked at."""
    shots = "/".join(record_of(params | {"whose": "mine"}).games)
    return {"shots": shots or records.EXAMPLE, "games": params["games"], "seed": params["seed"]}


_PANEL = Panel(
    "Am I streaky?",
    (*records.CONTROLS, GAMES, SEED),
    _view,
    actions=records.ACTIONS,
    layout=_layout,
    still=_still,
    borrows="book/scorekeeper:scorekeeper:game",
    as_parameters=_as_parameters,
)
STREAKS = SHUFFLES.added_to(keeping(_PANEL, ("shots", "whose"), records.UNDOABLE))
