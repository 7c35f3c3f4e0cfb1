"""The race: back a horse, watch it run, and see its odds emerge."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from random import Random

from horsesense._core.checks import optional, whole
from horsesense._core.words import commas, percent
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour
from horsesense._display.results import sentence_of
from horsesense.derby.exact.odds import forecast
from horsesense.derby.rules import HORSES, Race
from horsesense.live.apps.derby.course import (
    BOTTOM,
    HEIGHT,
    LANE,
    TOP,
    described,
    key,
    race_course,
    race_film,
)
from horsesense.live.apps.derby.rules import with_named_board
from horsesense.live.apps.derby.scratching import (
    RACE_ACTIONS,
    RACE_CONTROLS,
    RACE_KEYS,
    race_fields,
    race_of,
)
from horsesense.live.kit.charts import WIDTH, fill, stroke, text, verdict
from horsesense.live.kit.controls import Control, labelled, note, row, select
from horsesense.live.kit.film import Value, variables
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    exact,
    exact_answer,
    exact_box,
    play_buttons,
    start_again,
    unless_refused,
)

# How far across the picture the finishing line is, the bars start, and their counts end.
_FINISH = 216
_BARS = 224
_WINS = 316
_LONGEST_BAR = 58
_SMALL_PRINT = {"font_size": 11, "style": fill("muted")}

PROMPT = "Tap a horse, then Play 1"
# The front page fills these in too.
SENTENCES = {
    "waiting": "The scratched horses drop out, and the rest race to the line. Which will you back?",
    "picked": "You are backing horse {mine}. Play a race.",
    "cheer": "You win!",
    "beaten": "You lose.",
    "scratched": "Scratched!",
    "won": "Horse {winner} won race {played}.",
    "mine": "Your horse, {mine}, has won {wins} of {played}.",
    "chance": "Its exact chance is {chance}.",
}


def _player(params: Params) -> Callable[[Random], Race]:
    return partial(race_of(params).play, to_finish=True)


RACES = Games(RACE_KEYS, _player, lambda tally, race: tally.count(race.winner))


def _wins(tally: Tally) -> dict[int, int]:
    return {horse: tally.pile(horse).total() for horse in HORSES}


def _wins_bar(horse: int, wins: int, top: float, full: str) -> Html:
    """A horse's wins as a bar and a count. `full` is the wins of the longest bar, in CSS."""
    stretch = f"translateX({_BARS}px) scaleX(calc(var(--wins{horse})/{full}))"
    style = f"{fill(horse_colour(horse))};transform:{stretch}"
    box = {"y": top + 5, "width": _LONGEST_BAR, "height": LANE - 9}
    return join(
        tag("rect", **box, class_="hs-grows", style=style),
        text(_WINS, top + 16, f"{wins:,}", font_size=11, data_says=f"count{horse}"),
    )


def _chance_mark(chance: float, top: float, full: str) -> Html:
    """A horse's exact chance, as a mark where that would end its bar, and as a figure."""
    expected = f"max(var(--played),1)*{chance * _LONGEST_BAR:.3f}px/{full}"
    style = f"{stroke('ink', 2)};transform:translateX(calc({expected}))"
    return join(
        tag("path", d=f"M{_BARS} {top + 2.5}v{LANE - 4}", class_="hs-grows", style=style),
        text(WIDTH - 3, top + 16, percent(chance) if chance else "–", **_SMALL_PRINT),
    )


def _tally(wins: Mapping[int, int], chances: Mapping[int, float], *, revealed: bool) -> Html:
    """A bar of wins at the end of each lane, with a mark where the exact chance would put it.

    Their sizes are worked out in CSS, so that the front page can change them without Python.
    """
    values: dict[str, Value] = {f"wins{horse}": count for horse, count in wins.items()}
    values |= {"played": sum(wins.values()), "most": max(wins.values())}
    # The longest bar stands for so many wins, and leaves room beyond the favourite's mark.
    full = f"max(var(--most),max(var(--played),1)*{1.2 * max(chances.values()):.4f})"
    bars = [text(_WINS, TOP - 6, "Wins", **_SMALL_PRINT)]
    marks = [
        text(WIDTH - 3, TOP - 6, "Exact", **_SMALL_PRINT),
        key(WIDTH - 3, BOTTOM, "| is the exact chance", "end"),
    ]
    for place, horse in enumerate(HORSES):
        top = TOP + LANE * place
        bars.append(_wins_bar(horse, wins[horse], top, full))
        marks.append(_chance_mark(chances[horse], top, full))
    return afterwards(
        "g",
        bars,
        exact("g", marks, revealed=revealed),
        text_anchor="end",
        style=variables(values),
        data_tally="",
    )


def race_picture(params: Params) -> Html:
    """The latest race, or the horses at the start, beside the tally of wins."""
    start = race_of(params)
    latest = RACES.latest(params)
    tally = RACES.tally(params)
    film = race_film(start, latest, PROMPT, watched=tally.watched)
    course = race_course(start, _FINISH)
    wins = _wins(tally)
    chances = forecast(start).win
    words = described(start, latest)
    if tally.played:
        words += " Wins: " + commas(f"horse {horse} {count:,}" for horse, count in wins.items())
    if params["exact"]:
        words += ". Exact chances: " + commas(f"horse {h} {percent(chances[h])}" for h in HORSES)
    parts = (
        course.html(film),
        course.notes(film),
        _tally(wins, chances, revealed=params["exact"]),
        tag("g", course.choices(), style=variables({"mine": params["horse"] or 0}), data_mine=""),
    )
    return film.picture(parts, HEIGHT, words, tally.take)


def _fate(horse: int, race: Race) -> str:
    """The name of the sentence that tells how a bet on a horse came out."""
    if horse == race.winner:
        return "cheer"
    return "scratched" if horse in race.fees else "beaten"


def _words(params: Params) -> str:
    """How the latest race ended, and how the reader's horse is doing."""
    mine = params["horse"]
    latest = RACES.latest(params)
    tally = RACES.tally(params)
    wanted = []
    if latest is None:
        wanted.append("picked" if mine else "waiting")
    else:
        if mine and mine == params["_backed"] and tally.watched:
            wanted.append(_fate(mine, latest))
        wanted.append("won")
        if mine:
            wanted.append("mine")
    if mine and params["exact"]:
        wanted.append("chance")
    return " ".join(SENTENCES[name] for name in wanted).format(
        mine=mine,
        winner=latest.winner if latest else None,
        played=f"{tally.played:,}",
        wins=f"{_wins(tally).get(mine, 0):,}",
        chance=percent(forecast(race_of(params)).win.get(mine, 0)),
    )


def stage(params: Params) -> Html:
    """The race with its buttons, and what is said of it."""
    tally = RACES.tally(params)
    return join(race_picture(params), play_buttons(tally), commentary(tally, _words(params)))


def tally_controls(tally: Tally, controls: dict[str, Html]) -> Html:
    """The reader's horse, and what can be done with the tally."""
    return row(controls["horse"], start_again(tally), controls["exact"])


def _odds(params: Params) -> Html:
    return exact_answer(params, verdict(sentence_of(forecast(race_of(params)))))


def _still(params: Params) -> Html:
    params = RACES.sampled(params)
    played = RACES.tally(params).played
    return join(
        _odds(params),
        race_picture(params),
        note(
            f"The last of {played:,} races. The bars count each horse's wins, and the mark on "
            "each is where its exact chance would put it."
        ),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    return join(
        unless_refused(stage, params),
        tally_controls(RACES.tally(params), controls),
        race_fields(params, controls, result),
    )


def _horse(value: object) -> int | None:
    return None if optional(value) is None else whole(value, "horse", 2, 12)


def _menu(mine: int | None) -> Html:
    options = {"": "none"} | {horse: horse for horse in HORSES}
    return labelled("Your horse", select("horse", options, mine or ""))


def _follow(params: Params, changed: Collection[str]) -> Params:
    """A bet counts only if it was made before the race."""
    return {"_backed": params["horse"]} if "_tally" in changed else {}


ODDS = RACES.added_to(
    Panel(
        "Back a horse, and watch the race",
        (
            *RACE_CONTROLS,
            Control("horse", None, _horse, _menu),
            Control("_backed", None, _horse),  # the reader's horse when the latest race was run
            exact_box("Show the exact odds"),
        ),
        _odds,
        actions=RACE_ACTIONS,
        layout=_layout,
        still=_still,
        as_parameters=with_named_board,
        follow=_follow,
    )
)
