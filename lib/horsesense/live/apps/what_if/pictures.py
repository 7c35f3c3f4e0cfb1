"""Two games from the same luck, side by side, and how often each row has won in many of them."""

from collections.abc import Mapping
from typing import NamedTuple

from horsesense._core.words import percent, share
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.rules import HORSES
from horsesense.live.apps.derby.art import HORSE_LENGTH, horse
from horsesense.live.apps.hoop import ball, cross, letter_tile, word_of
from horsesense.live.apps.what_if.changes import MAKES, MISSES, Change, Played
from horsesense.live.kit.charts import WIDTH, fill, picture, stroke, text
from horsesense.live.kit.film import Film, Value, moved, paced, shown
from horsesense.live.kit.panel import Params
from horsesense.live.kit.playing import Tally

SIDES = ("without", "with")
COLOURS = ("muted", "orange")

# The picture of two games.
_HALF = 172  # the width of each
_HEAD = 38  # the height of its titles
_ROW = 22  # and of each of its rows
_MOST_BEATS = 80  # in a film. A longer game makes several moves at a time.

# The picture of the wins.
_BARS_LEFT = 112
_LONGEST_BAR = 200
_PAIR = 26  # the height of a row's two bars


class Row(NamedTuple):
    """What a row is called in a game and among the wins, and how far it can get."""

    label: str
    as_winner: str
    length: int


def rows_of(change: Change, params: Params) -> dict[int, Row]:
    """The rows of a change's game."""
    if change.game == "bet":
        return {MAKES: Row("Makes", "You win", 2), MISSES: Row("Misses", "You lose", 2)}
    if change.game == "group":
        return {
            place: Row(
                f"{place + 1}: {share(round(p, 2))}", f"Player {place + 1}", params["letters"]
            )
            for place, p in enumerate(params["shooters"])
        }
    lanes = zip(HORSES, params["board"], strict=True)
    return {number: Row("", f"Horse {number}", steps) for number, steps in lanes}


def _film(change: Change, rows: Mapping[int, Row], games: list[Played], *, watched: bool) -> Film:
    """Both games at once. Its values are how far each row has got, and each side's result."""
    opening: dict[str, Value] = {f"{side}{row}": 0 for side in SIDES for row in rows}
    film = Film(**opening, **dict.fromkeys(SIDES, ""))
    longest = max((len(game.moves) for game in games), default=0)
    beats = min(longest, _MOST_BEATS if watched else 1)
    waits = [600.0] * beats if change.game == "bet" else paced(beats, 3000)
    for beat, wait in enumerate(waits):
        first = longest * beat // beats
        last = longest * (beat + 1) // beats
        changes: dict[str, Value] = {}
        for side, game in zip(SIDES, games, strict=True):
            changes |= {f"{side}{row}": got for row, got in game.moves[first:last]}
            if last >= len(game.moves):
                name = rows[game.winner].as_winner
                changes[side] = name if change.game == "bet" else f"{name} wins"
        film.then(wait if beat else 80, **changes)  # a press is answered at once
    film.then(300)
    return film


def _lane(number: int, steps: int, step: float, got: str, left: float, top: float) -> Html:
    """A horse in its lane. One that goes back behind its start stays in the picture."""
    finish = left + _HALF - 4
    start = finish - steps * step
    behind = start - left - HORSE_LENGTH  # how far back it can be drawn
    turf = {"x": f"{start:.1f}", "y": top + 2, "width": f"{steps * step:.1f}", "height": _ROW - 3}
    runner = horse(number, start, top + _ROW, got)
    return join(
        tag("rect", style=fill(horse_colour(number)), opacity=0.15, **turf),
        tag("path", d=f"M{finish} {top}v{_ROW}", style=stroke("muted", 2)),
        moved(runner, x=f"clamp({-behind:.1f},{got}*{step:.2f},{steps * step:.1f})"),
    )


def _marks(change: Change, row: int, length: int, got: str, left: float, top: float) -> Html:
    """A row's shots or letters, each over the empty place that waits for it."""
    y = top + _ROW / 2
    apart = min(20, (_HALF - 70) / length)
    marks = []
    for place, letter in enumerate(word_of(length)):
        x = round(left + 68 + apart * place, 1)
        if change.game == "group":
            mark = letter_tile(x, y, letter, "violet")
        else:
            mark = ball(x, y, 8) if row == MAKES else cross(x, y, 8)
        marks.append(tag("circle", cx=x, cy=y, r=2.5, style=fill("grid")))
        marks.append(shown(mark, when=f"{got} - {place}"))
    return join(marks)


def _side(change: Change, rows: Mapping[int, Row], film: Film, index: int) -> Html:
    """One of the two games: 0 is without the change, and 1 is with it."""
    side = SIDES[index]
    left = index * (WIDTH - _HALF)
    start = {"text_anchor": "start"}
    parts = [
        text(left, 13, change.sides[index], font_weight=700, style=fill(COLOURS[index]), **start),
        film.says(side, left, 30, font_weight=700, **start),
    ]
    step = (_HALF - 4 - HORSE_LENGTH) / max(row.length for row in rows.values())
    for place, (key, row) in enumerate(rows.items()):
        top = _HEAD + _ROW * place
        got = f"var(--{side}{key})"
        if change.game == "derby":
            parts.append(_lane(key, row.length, step, got, left, top))
        else:
            parts.append(text(left, top + 15, row.label, **start))
            parts.append(_marks(change, key, row.length, got, left, top))
    return join(parts)


def _playing(change: Change, rows: dict[int, Row], index: int) -> dict[int, Row]:
    """The rows that take part on one side."""
    return dict(list(rows.items())[: change.usual_rows]) if index == 0 else rows


def games_picture(change: Change, params: Params, games: list[Played], tally: Tally) -> Html:
    """The latest game without the change, and with it."""
    rows = rows_of(change, params)
    film = _film(change, rows, games, watched=tally.watched)
    sides = (_side(change, _playing(change, rows, index), film, index) for index in (0, 1))
    words = f"Two games side by side: {change.sides[0].lower()}, and {change.sides[1].lower()}."
    return film.picture(sides, _HEAD + _ROW * len(rows) + 4, words, tally.take)


def _wins_titles(change: Change) -> list[Html]:
    bold = {"font_weight": 700, "text_anchor": "start"}
    titles = [text(0, 12, "Share of games", **bold)]
    for index, name in enumerate(change.sides):
        style = fill(COLOURS[index])
        titles.append(text(_BARS_LEFT + 124 * index, 12, f"■ {name}", **bold, style=style))
    return titles


def _bar(y: float, length: float, colour: str, figure: str) -> Html:
    """A bar with its figure. One of no length is still a hairline."""
    return join(
        tag("rect", x=_BARS_LEFT, y=y, width=max(length, 0.6), height=10, style=fill(colour)),
        text(_BARS_LEFT + length + 4, y + 9, figure, font_size=10.5, text_anchor="start"),
    )


def wins_picture(change: Change, params: Params, tally: Tally) -> Html:
    """Each row's share of the wins, without the change and with it. Some must have been played."""
    rows = rows_of(change, params)
    wins = [tally.pile(side) for side in SIDES]
    most = max(*wins[0].values(), *wins[1].values())
    parts = _wins_titles(change)
    said = ["The shares of games won."]
    for place, (key, row) in enumerate(rows.items()):
        top = 22 + _PAIR * place
        parts.append(text(0, top + 15, row.as_winner, text_anchor="start"))
        for index, side in enumerate(change.sides):
            if key not in _playing(change, rows, index):
                continue
            won = wins[index][key]
            length = round(_LONGEST_BAR * won / most, 1)
            figure = percent(won / tally.played)
            parts.append(_bar(top + 11 * index, length, COLOURS[index], figure))
            said.append(f"{row.as_winner}, {side.lower()}: {figure}.")
    return picture(parts, 24 + _PAIR * len(rows), " ".join(said))
