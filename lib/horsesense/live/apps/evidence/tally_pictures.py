"""What the tally's panel draws: two tallies side by side, a pile of scores, and luck's ranges."""

import math
from collections import Counter
from collections.abc import Mapping

from horsesense._core.binomial import usual_range
from horsesense._core.words import commas, counted, listed
from horsesense._display.markup import Html, join, tag
from horsesense.derby.rules import HORSES
from horsesense.live.apps.evidence.entering import wins_of
from horsesense.live.apps.evidence.tally_evenings import (
    EVENINGS,
    LuckyEvening,
    model_chances,
    own_score,
    race_count,
)
from horsesense.live.apps.evidence.tally_words import MODELS, tally_name, written_score
from horsesense.live.kit import luck
from horsesense.live.kit.charts import WIDTH, Axis, Chart, fill, picture, stroke, text
from horsesense.live.kit.controls import note
from horsesense.live.kit.film import Film, Value
from horsesense.live.kit.luck import FAR, NEAR, OURS, LuckPile
from horsesense.live.kit.panel import Params
from horsesense.live.kit.playing import Tally

_TALLY_WIDTH = 170
_BAR_WIDTH = 15
_OUR_LEFT = 2
_LUCKY_LEFT = WIDTH - _TALLY_WIDTH + 3
_FLOOR = 84  # on which the bars stand
_TALLEST_BAR = 52
_PILE_TOP = 118
_MOST_BEATS = 40  # in the film of an evening; with more races, a beat shows several


def _scene_after(winners: list[int]) -> dict[str, Value]:
    """The height of each horse's bar, and the figure above it."""
    wins = Counter(winners)
    heights: dict[str, Value] = {f"won{horse}": wins[horse] for horse in HORSES}
    return heights | {f"count{horse}": str(wins[horse] or "") for horse in HORSES}


def _film(latest: LuckyEvening | None, *, watched: bool) -> Film:
    """The bars grow race by race, the evening is scored, and its dot drops on the pile."""
    film = Film(**_scene_after([]), scored=0, dropped=0, score="" if latest else "Press Play 1")
    if latest is None:
        return film
    races = len(latest.winners)
    beats = min(races, _MOST_BEATS) if watched else 1
    for beat in range(1, beats + 1):
        races_run = math.ceil(races * beat / beats)
        wait = 50 if beat == 1 else min(1600 / beats, 250)
        film.then(wait, **_scene_after(latest.winners[:races_run]), score=f"race {races_run:,}")
    film.then(300, scored=1, score=f"scores {written_score(latest.score)}")
    film.then(700, dropped=1)
    film.then(700)
    return film


def _bars(
    left: float, colour: str, unit: float, wins: Mapping[int, object], expected: list[float]
) -> Html:
    """A bar for each horse, with a dash at the wins that it should expect.

    The `wins` go into CSS, so they may be a film's variables. `unit` is the height of one win.
    """
    parts = []
    dashes = ""
    for place, horse in enumerate(HORSES):
        x = left + place * _BAR_WIDTH
        rise = f"transform:translateY({_FLOOR}px) scaleY(calc({wins[horse]}*{-unit:.4f}))"
        parts += [
            tag("rect", x=x + 1.5, width=_BAR_WIDTH - 3, height=1, style=f"{fill(colour)};{rise}"),
            text(x + _BAR_WIDTH / 2, _FLOOR + 11, horse, font_size=9.5, style=fill("muted")),
        ]
        dashes += f"M{x} {_FLOOR - unit * expected[place]:.1f}h{_BAR_WIDTH}"
    return join(parts, tag("path", d=dashes, style=f"{stroke('ink')};stroke-dasharray:2 1.75"))


def _counts(wins: Mapping[int, int], film: Film, font_size: float) -> Html:
    """The figures above the bars of both tallies."""
    figures = []
    for place, horse in enumerate(HORSES):
        middle = (place + 0.5) * _BAR_WIDTH
        figures += [
            text(_OUR_LEFT + middle, 28, wins[horse] or "", style=fill(OURS), font_size=font_size),
            film.says(f"count{horse}", _LUCKY_LEFT + middle, 28, font_size=font_size),
        ]
    return join(figures)


def _side_by_side(params: Params, film: Film, latest: LuckyEvening | None) -> Html:
    """The reader's tally, and beside it the latest that luck gave."""
    wins = wins_of(params)
    lucky_wins = Counter(latest.winners if latest else ())
    expected = [race_count(params) * chance for chance in model_chances(params).values()]
    most = max(1, *wins.values(), *expected, *lucky_wins.values())
    unit = _TALLEST_BAR / most
    wins_in_film = {horse: f"var(--won{horse})" for horse in HORSES}
    our_middle = _TALLY_WIDTH / 2
    lucky_middle = WIDTH - _TALLY_WIDTH / 2
    our_score = f"scores {written_score(own_score(params))}"
    return join(
        text(our_middle, 12, tally_name(params).capitalize(), style=fill(OURS), font_weight=700),
        text(lucky_middle, 12, MODELS[params["model"]].title_of_luck, font_weight=700),
        _bars(_OUR_LEFT, OURS, unit, wins, expected),
        _bars(_LUCKY_LEFT, NEAR, unit, wins_in_film, expected),
        _counts(wins, film, font_size=9.5 if most < 100 else 7),
        text(our_middle, _FLOOR + 26, our_score, style=fill(OURS), font_weight=700),
        film.says("score", lucky_middle, _FLOOR + 26, font_weight=700),
    )


def _pile(params: Params, tally: Tally, top: float) -> LuckPile:
    ours = own_score(params)
    races = race_count(params)
    # The axis does not follow a very high score, or luck's pile would be a sliver.
    high = max(1.15 * ours, 35) if ours <= 50 else 38
    axis = Axis("Score: further from what is expected →", 0, high)
    # Against a fair board, a score changes by a multiple of this when a win moves to another horse.
    step = 2 * len(HORSES) / races if params["model"] == "fair" and races > 1 else 0
    label = f"{tally_name(params).capitalize()}: {written_score(ours)}"
    return LuckPile(tally, ours, label, axis, step, top)


def _pile_in_words(params: Params, tally: Tally) -> str:
    return (
        f"A pile of {counted(tally.played, 'simulated score')}, with a line at "
        f"{written_score(own_score(params))} for {tally_name(params)}. "
        f"{luck.as_far(tally):,} of them are on the line or beyond it."
    )


def live_picture(params: Params) -> Html:
    """The film of the latest evening, above the pile of all that have been played."""
    tally = EVENINGS.tally(params)
    latest = EVENINGS.latest(params)
    film = _film(latest, watched=tally.watched)
    pile = _pile(params, tally, _PILE_TOP)
    parts = [_side_by_side(params, film, latest), pile.html()]
    if latest and tally.watched:
        parts.append(pile.falling(latest.score, (WIDTH - 18, _FLOOR + 22), far=latest.far))
    wins = f"The wins of horses 2 to 12 are {commas(wins_of(params).values())}. "
    return film.picture(parts, pile.bottom, wins + _pile_in_words(params, tally), tally.take)


def still_picture(params: Params, tally: Tally) -> Html:
    """The pile by itself, for a page without controls."""
    pile = _pile(params, tally, 0)
    return picture(pile.html(), pile.bottom, _pile_in_words(params, tally))


def _strays_in_words(strays: list[int]) -> str:
    if not strays:
        return "Every horse is inside its range."
    if len(strays) == 1:
        return f"Outside it is horse {strays[0]}."
    return f"Outside it are horses {listed(strays)}."


def ranges_chart(params: Params) -> Html:
    """Each horse's wins, on the range in which luck usually keeps them."""
    wins = wins_of(params)
    chances = model_chances(params)
    ranges = {horse: usual_range(race_count(params), chances[horse]) for horse in HORSES}
    strays = [horse for horse, (low, high) in ranges.items() if not low <= wins[horse] <= high]
    most = max(4, *wins.values(), *(high for _, high in ranges.values()))
    chart = Chart(Axis("Horse", 1.4, 12.6, ticks=HORSES), Axis("Wins", -0.4, 1.08 * most), 180)
    for horse, (low, high) in ranges.items():
        left, right = horse - 0.35, horse + 0.35
        bottom, top = low - 0.3, high + 0.3
        chart.area([(left, bottom), (left, top), (right, top), (right, bottom)], "grid")
        chart.dot(horse, wins[horse], FAR if horse in strays else OURS)
    model = MODELS[params["model"]].name.lower()
    outside = _strays_in_words(strays)
    return tag(
        "div",
        chart.html(f"Each horse's wins, on the range that luck allows. {outside}"),
        note(
            f"The dots are the wins in {tally_name(params)}. With {model}, ",
            f"luck keeps a horse in its grey range at least 19 times in 20. {outside}",
        ),
        id="live-ranges",
    )
