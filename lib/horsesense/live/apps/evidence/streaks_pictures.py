"""What the panel of streaks draws: a record, its latest shuffle, and the pile of scores."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from horsesense._core.words import counted
from horsesense._display.markup import Html, join, tag
from horsesense._display.ticks import multiples, round_step
from horsesense.best_of.shuffles import hits_after_hits, reordered
from horsesense.live.apps.evidence.records import Record
from horsesense.live.apps.hoop import cross
from horsesense.live.kit import luck
from horsesense.live.kit.charts import WIDTH, Axis, fill, picture, stroke, text
from horsesense.live.kit.film import Film, moved, shown
from horsesense.live.kit.luck import NEAR, OURS, LuckPile
from horsesense.live.kit.playing import Tally

_SHOTS_ACROSS = 28
_SHOTS_DRAWN = 6 * _SHOTS_ACROSS  # of a longer record, only the start is drawn
_SHOT_SIZE = WIDTH / _SHOTS_ACROSS
_TITLE_HEIGHT = 20
_LONGEST_TITLE = 20  # letters


class Shuffle(NamedTuple):
    """A new order for each game, its score, and whether that reaches the record's."""

    orders: list[list[int]]
    score: int
    far: bool


def score_in_words(score: int) -> str:
    """A score, with what it counts."""
    return f"{counted(score, 'hit')} after a hit"


def _short_title(record: Record) -> str:
    if len(record.title) <= _LONGEST_TITLE:
        return record.title
    return record.title[: _LONGEST_TITLE - 1] + "…"


def _place(index: int, top: float) -> tuple[float, float]:
    """Where a shot is drawn, in the strip that begins at `top`."""
    line, column = divmod(min(index, _SHOTS_DRAWN - 1), _SHOTS_ACROSS)
    x = (column + 0.5) * _SHOT_SIZE
    y = top + _TITLE_HEIGHT + (line + 0.5) * _SHOT_SIZE
    return round(x, 1), round(y, 1)


def _strip_height(record: Record) -> float:
    shots = min(len("/".join(record.games)), _SHOTS_DRAWN)
    lines = max(math.ceil(shots / _SHOTS_ACROSS), 1)
    return round(_TITLE_HEIGHT + _SHOT_SIZE * lines + 6)


def _mark(shot: str, x: float, y: float, colour: str) -> Html:
    """A dot for a hit, a cross for a miss, or the slash between two games."""
    if shot == "H":
        return tag("circle", cx=x, cy=y, r=4.4, style=fill(colour))
    if shot == "M":
        return cross(x, y, 4.6)
    return tag("path", d=f"M{x + 2:.1f} {y - 6:.1f}l-4 12", style=stroke("ink"))


def _ties(games: list[str], top: float, colour: str) -> Html:
    """A tie to each hit from the hit before it. These are what is counted."""
    shots = "/".join(games)[:_SHOTS_DRAWN]
    path = ""
    for index in range(1, len(shots)):
        if shots[index - 1] == shots[index] == "H":
            x, y = _place(index, top)
            path += f"M{x} {y}h{-_SHOT_SIZE:.1f}"
    return tag("path", d=path, style=stroke(colour, 3.5))


def _heading(title: str, score: Html, top: float, colour: str) -> Html:
    name = text(0, top + 13, title, text_anchor="start")
    return tag("g", name, score, font_weight=700, style=fill(colour))


def _own_strip(record: Record) -> Html:
    shots = "/".join(record.games)
    title = _short_title(record)
    if len(shots) > _SHOTS_DRAWN:
        title += " (the start)"
    score = text(WIDTH - 1, 13, score_in_words(hits_after_hits(record.games)), text_anchor="end")
    return join(
        _heading(title, score, 0, OURS),
        _ties(record.games, 0, OURS),
        (_mark(shot, *_place(index, 0), OURS) for index, shot in enumerate(shots[:_SHOTS_DRAWN])),
    )


def _origins(orders: list[list[int]]) -> Iterator[int]:
    """Where each shot of a shuffle was in the record. A slash between games stays where it is."""
    start = 0
    for order in orders:
        yield from (start + place for place in order)
        slash = start + len(order)
        yield slash
        start = slash + 1


def _shuffled_strip(record: Record, latest: Shuffle, top: float) -> Html:
    """Each shot leaves its place in the record above for its new one, once ``mixed``."""
    games = reordered(record.games, latest.orders)
    shots = "/".join(games)[:_SHOTS_DRAWN]
    marks = []
    for index, (shot, origin) in enumerate(zip(shots, _origins(latest.orders), strict=False)):
        x, y = _place(index, top)
        from_x, from_y = _place(origin, 0)
        mark = moved(
            _mark(shot, x, y, NEAR),
            x=f"(1 - var(--mixed))*{from_x - x:.1f}",
            y=f"(1 - var(--mixed))*{from_y - y:.1f}",
        )
        marks.append(mark)
    ties = shown(_ties(games, top, NEAR), when="var(--scored)")
    return tag("g", ties, marks, class_="hs-slowly")


def _pile(record: Record, tally: Tally, top: float) -> LuckPile:
    ours = hits_after_hits(record.games)
    games = [game for game in record.games if game]
    # With h hits in n shots, a shuffle scores h(h − 1) / n on average.
    mean = sum(game.count("H") * (game.count("H") - 1) / len(game) for game in games)
    reach = max(math.sqrt(len("".join(games))), 3)  # four standard deviations, or more
    low = max(math.floor(min(mean - reach, ours)), 0)
    high = math.ceil(max(mean + reach, ours))
    ticks = multiples(math.ceil(round_step(high - low, 7)), low, high)
    axis = Axis("Hits after a hit: streakier →", low, high, "{:,.0f}".format, ticks)
    return LuckPile(tally, ours, f"{_short_title(record)}: {ours:,}", axis, 1, top)


def _pile_in_words(record: Record, tally: Tally) -> str:
    return (
        f"A pile of {counted(tally.played, 'shuffle')}, with a line at "
        f"{score_in_words(hits_after_hits(record.games))} for {record.phrase}. "
        f"{luck.as_far(tally):,} of them are on the line or beyond it."
    )


def _film(latest: Shuffle | None) -> Film:
    """The shots move to their new places, they are scored, and the dot drops on the pile."""
    film = Film(mixed=0, scored=0, dropped=0, score="" if latest else "Press Play 1")
    if latest:
        film.then(80, mixed=1)
        film.then(900, scored=1, score=score_in_words(latest.score))
        film.then(700, dropped=1)
        film.then(700)
    return film


def live_picture(record: Record, tally: Tally, latest: Shuffle | None) -> Html:
    """The record, the film of its latest shuffle, and the pile of all that have been played."""
    shuffle_top = _strip_height(record)
    pile = _pile(record, tally, 2 * shuffle_top)
    film = _film(latest)
    parts = [pile.html()]
    if latest:
        parts.append(_shuffled_strip(record, latest, shuffle_top))
    if latest and tally.watched:
        parts.append(pile.falling(latest.score, (WIDTH - 150, shuffle_top + 9), far=latest.far))
    score = film.says("score", WIDTH - 1, shuffle_top + 13, text_anchor="end")
    parts += [_own_strip(record), _heading("Shuffled", score, shuffle_top, "ink")]
    return film.picture(parts, pile.bottom, _pile_in_words(record, tally), tally.take)


def still_picture(record: Record, tally: Tally) -> Html:
    """The record above the pile, for a page without controls."""
    pile = _pile(record, tally, _strip_height(record))
    return picture([_own_strip(record), pile.html()], pile.bottom, _pile_in_words(record, tally))
