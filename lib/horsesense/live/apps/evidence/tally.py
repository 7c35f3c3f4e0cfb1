"""Test a tally: one simulated evening becomes one dot, and the reader's stands among them."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from random import Random
from typing import NamedTuple

from horsesense._core.binomial import usual_range
from horsesense._core.checks import one_of, whole
from horsesense._core.p_values import EVIDENCE
from horsesense._core.words import commas, counted, listed
from horsesense._display.markup import Html, join, strong, tag
from horsesense.derby.exact.odds import forecast
from horsesense.derby.rules import HORSES, Race
from horsesense.derby.simulate.tallies import FAIR, pearson, reaches, tally_test, winners
from horsesense.derby.tally import counts_of
from horsesense.live.apps.derby.rules import RULE_ACTIONS, RULE_CONTROLS, rules_of, with_named_board
from horsesense.live.apps.evidence import entering
from horsesense.live.apps.evidence.entering import ODDS_KEYS, wins_of
from horsesense.live.apps.evidence.settings import GAMES, SEED, generator_after, seed_of_luck
from horsesense.live.kit import luck
from horsesense.live.kit.charts import WIDTH, Axis, Chart, fill, picture, stroke, text
from horsesense.live.kit.controls import Control, choices, fold, group, note, row
from horsesense.live.kit.film import Film, Value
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

_MODELS = {"fair": "A fair board", "odds": "The exact odds"}
_MEANINGS = {
    "fair": "Could the board be fair? If it were, every horse would win one race in eleven.",
    "odds": "This asks another question: does the tally fit the odds that the lanes and dice give?",
}
_HALF, _BAR = 170, 15  # the width of a tally, and of each horse in it
_FLOOR, _TALLEST, _PILE = 84, 52, 118
_BEATS = 40  # at most, in the film of an evening


class Evening(NamedTuple):
    """The winners of as many races as the reader's, their score, and whether it reaches theirs."""

    winners: list[int]
    score: float
    far: bool


def _chances(params: Params) -> Mapping[int, float]:
    return FAIR if params["model"] == "fair" else forecast(Race(rules=rules_of(params))).win


def _races(params: Params) -> int:
    return sum(wins_of(params).values())


def _score(params: Params) -> float:
    return pearson(wins_of(params), _chances(params))


def _written(score: float) -> str:
    return f"{score:,.2f}" if score < 10_000 else "over 10,000"


def _whose(params: Params) -> str:
    return "your tally" if params["wins"] else "the example"


def _player(params: Params) -> Callable[[Random], Evening]:
    chances, races, ours = _chances(params), _races(params), _score(params)

    def play(random: Random) -> Evening:
        won = winners(chances, races, random)
        score = pearson(Counter(won), chances)
        return Evening(won, score, reaches(score, ours))

    return play


EVENINGS = Games(
    ("wins", "races", "seed", "model", *ODDS_KEYS),
    _player,
    lambda tally, evening: luck.count_score(tally, evening.score, far=evening.far),
)


def _standing(won: list[int]) -> dict[str, Value]:
    wins = Counter(won)
    scene: dict[str, Value] = {f"won{horse}": wins[horse] for horse in HORSES}
    return scene | {f"count{horse}": str(wins[horse] or "") for horse in HORSES}


def _film(latest: Evening | None, *, watched: bool) -> Film:
    film = Film(**_standing([]), scored=0, dropped=0, score="" if latest else "Press Play 1")
    if latest is None:
        return film
    races = len(latest.winners)
    beats = min(races, _BEATS) if watched else 1
    for beat in range(1, beats + 1):
        run = math.ceil(races * beat / beats)
        wait = 50 if beat == 1 else min(1600 / beats, 250)
        film.then(wait, **_standing(latest.winners[:run]), score=f"race {run:,}")
    film.then(300, scored=1, score=f"scores {_written(latest.score)}")
    film.then(700, dropped=1)
    film.then(700)
    return film


def _bars(
    left: float, colour: str, unit: float, heights: Mapping[int, object], expected: list[float]
) -> Html:
    """A tally whose `heights` are in CSS, with a dash at the wins that each horse should expect."""
    parts, dashes = [], ""
    for place, horse in enumerate(HORSES):
        x = left + place * _BAR
        rise = f"transform:translateY({_FLOOR}px) scaleY(calc({heights[horse]}*{-unit:.4f}))"
        parts += [
            tag("rect", x=x + 1.5, width=_BAR - 3, height=1, style=f"{fill(colour)};{rise}"),
            text(x + _BAR / 2, _FLOOR + 11, horse, font_size=9.5, style=fill("muted")),
        ]
        dashes += f"M{x} {_FLOOR - unit * expected[place]:.1f}h{_BAR}"
    return join(parts, tag("path", d=dashes, style=f"{stroke('ink')};stroke-dasharray:2 1.75"))


def _side_by_side(params: Params, film: Film, latest: Evening | None) -> Html:
    """The reader's tally, and beside it the latest that luck gave."""
    wins, right = wins_of(params), WIDTH - _HALF + 3
    expected = [_races(params) * chance for chance in _chances(params).values()]
    lucky = Counter(latest.winners if latest else ())
    unit = _TALLEST / max(1, *wins.values(), *expected, *lucky.values())
    figures = {"font_size": 9.5 if unit > _TALLEST / 100 else 7}
    counts = (
        (
            text(2 + (place + 0.5) * _BAR, 28, wins[horse] or "", style=fill(OURS), **figures),
            film.says(f"count{horse}", right + (place + 0.5) * _BAR, 28, **figures),
        )
        for place, horse in enumerate(HORSES)
    )
    middles, bold = (_HALF / 2, WIDTH - _HALF / 2), {"font_weight": 700}
    title = "Luck on a fair board" if params["model"] == "fair" else "Luck by the exact odds"
    ours = f"scores {_written(_score(params))}"
    return join(
        text(middles[0], 12, _whose(params).capitalize(), style=fill(OURS), **bold),
        text(middles[1], 12, title, **bold),
        _bars(2, OURS, unit, wins, expected),
        _bars(right, NEAR, unit, {horse: f"var(--won{horse})" for horse in HORSES}, expected),
        counts,
        text(middles[0], _FLOOR + 26, ours, style=fill(OURS), **bold),
        film.says("score", middles[1], _FLOOR + 26, **bold),
    )


def _pile(params: Params, tally: Tally, top: float) -> LuckPile:
    ours, races = _score(params), _races(params)
    high = max(1.15 * ours, 35) if ours <= 50 else 38  # or luck's pile would be a sliver
    axis = Axis("Score: further from what is expected →", 0, high)
    # Against a fair board, a score changes by a multiple of this when a win moves to another horse.
    step = 2 * len(HORSES) / races if params["model"] == "fair" and races > 1 else 0
    label = f"{_whose(params).capitalize()}: {_written(ours)}"
    return LuckPile(tally, ours, label, axis, step, top)


def _described(params: Params, tally: Tally) -> str:
    return (
        f"A pile of {counted(tally.played, 'simulated score')}, with a line at "
        f"{_written(_score(params))} for {_whose(params)}. "
        f"{luck.as_far(tally):,} of them are on the line or beyond it."
    )


def _picture(params: Params) -> Html:
    tally, latest = EVENINGS.tally(params), EVENINGS.latest(params)
    film, pile = _film(latest, watched=tally.watched), _pile(params, tally, _PILE)
    parts = [_side_by_side(params, film, latest), pile.html()]
    if latest and tally.watched:
        parts.append(pile.falling(latest.score, (WIDTH - 18, _FLOOR + 22), far=latest.far))
    words = f"The wins of horses 2 to 12 are {commas(wins_of(params).values())}. "
    return film.picture(parts, pile.bottom, words + _described(params, tally), tally.take)


def _words(params: Params) -> Html:
    tally, latest, whose = EVENINGS.tally(params), EVENINGS.latest(params), _whose(params)
    if latest is None:
        races = counted(_races(params), "race")
        return join(f"Each play is an evening of {races}, left to luck. Its score becomes a dot.")
    if tally.watched:
        side = strong("at least as much as", FAR) if latest.far else strong("less than")
        scored = f"Evening {tally.played:,} scored {_written(latest.score)}, which is "
        return join(scored, side, f" {whose}.")
    return luck.share_words(tally)


def _conclusion(params: Params, p: float) -> Html:
    fair = params["model"] == "fair"
    if p <= EVIDENCE:
        found = "evidence that the board is unfair" if fair else "evidence against the exact odds"
        return join("It is 5% or less, which by custom counts as ", strong(found), ".")
    found = "not enough to call the board unfair" if fair else "no reason to doubt the exact odds"
    proof = "the board is fair" if fair else "they are right"
    return join("It is over 5%, so this is ", strong(found), f". It does not prove that {proof}.")


def _verdict(params: Params, tally: Tally, *, close: bool = False) -> Html:
    if not _races(params):
        return note("With no races there is nothing to test. Enter some wins.")
    if tally.played < luck.ENOUGH:
        return note(f"Play {luck.ENOUGH} evenings or more to get a p-value.")
    condition, far, truth = "If the board were fair", "as uneven as", "the board is fair"
    if params["model"] == "odds":
        condition, far = "If the exact odds were right", "as far from them as"
        truth = "the odds are right"
    event = f"a tally at least {far} {'yours' if params['wins'] else 'the example'}"
    return join(
        luck.p_value_words(tally, condition, event),
        tag("p", luck.CLOSE if close else _conclusion(params, luck.p_value_of(tally))),
        note(f"The p-value is not the chance that {truth}."),
        note(luck.counting(tally, "evenings", _whose(params))),
    )


def _ranges(params: Params) -> Html:
    wins, races, chances = wins_of(params), _races(params), _chances(params)
    ranges = {horse: usual_range(races, chances[horse]) for horse in HORSES}
    most = max(4, *wins.values(), *(high for _, high in ranges.values()))
    chart = Chart(Axis("Horse", 1.4, 12.6, ticks=HORSES), Axis("Wins", -0.4, 1.08 * most), 180)
    strays = [horse for horse, (low, high) in ranges.items() if not low <= wins[horse] <= high]
    for horse, (low, high) in ranges.items():
        left, right, under, over = horse - 0.35, horse + 0.35, low - 0.3, high + 0.3
        chart.area([(left, under), (left, over), (right, over), (right, under)], "grid")
        chart.dot(horse, wins[horse], FAR if horse in strays else OURS)
    outside = "Every horse is inside its range."
    if strays:
        outside = f"Outside it {'is horse' if len(strays) == 1 else 'are horses'} {listed(strays)}."
    return tag(
        "div",
        chart.html(f"Each horse's wins, on the range that luck allows. {outside}"),
        note(
            f"The dots are the wins in {_whose(params)}. With {_MODELS[params['model']].lower()}, ",
            f"luck keeps a horse in its grey range at least 19 times in 20. {outside}",
        ),
        id="live-ranges",
    )


def _view(params: Params) -> Html:
    tally = EVENINGS.tally(params)
    said = _verdict(params, tally, close=luck.is_close(tally))
    return afterwards("div", said, class_="hs-verdict")


def _still(params: Params) -> Html:
    """It has the chapter's own simulations, so that a report has one p-value."""
    games, earlier_runs = params["games"], 1 if params["model"] == "fair" else 2
    random = generator_after(earlier_runs * games, _races(params), seed_of_luck(params))
    test = tally_test(wins_of(params), _chances(params), games=games, rng=random)
    tally, ours = Tally([], played=len(test.luck)), test.score
    for score in test.luck:
        luck.count_score(tally, score, far=reaches(score, ours))
    pile, races = _pile(params, tally, 0), counted(_races(params), "race")
    model = _MODELS[params["model"]].lower()
    return join(
        picture(pile.html(), pile.bottom, _described(params, tally)),
        note(f"The scores of {tally.played:,} evenings of {races}, simulated with {model}."),
        _verdict(params, tally),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    tally = EVENINGS.tally(params)
    return join(
        entering.entry(params),
        tag("p", "2. Choose what to test it against", class_="hs-step"),
        choices("model", "Model", _MODELS, params["model"]),
        note(_MEANINGS[params["model"]]),
        tag("p", "3. See what luck alone does", class_="hs-step"),
        note(
            "The dashes are the wins that each horse should expect. A tally’s score says how far ",
            "its bars are from them, and a perfect match scores 0.",
        ),
        _picture(params),
        play_buttons(tally),
        commentary(tally, _words(params)),
        result,
        _ranges(params),
        row(start_again(tally)),
        fold("The board, for the exact odds", group(controls[key] for key in ODDS_KEYS)),
    )


def _given(params: Params, settings: Params) -> Params:
    """A tally from a link or the chapter is first tested against a fair board."""
    is_new = counts_of(settings.get("wins", params["wins"])) != params["wins"]
    return {"model": "fair"} | settings if is_new else settings


def _as_parameters(params: Params) -> Params:
    shared = {key: with_named_board(params)[key] for key in (*ODDS_KEYS, "races", "games", "seed")}
    return {"wins": params["wins"] or None} | shared


_PANEL = Panel(
    "Test a tally",
    (
        Control("wins", [], counts_of),
        Control("model", "fair", lambda model: one_of(model, "model", _MODELS)),
        *RULE_CONTROLS,
        Control("races", 40, lambda races: whole(races, "races", 0, 1000)),
        GAMES,
        SEED,
        Control("_tracked", "", str),
    ),
    _view,
    actions={**RULE_ACTIONS, **entering.ACTIONS, "settings": _given},
    layout=_layout,
    still=_still,
    borrows="book/tracker:tracker:game",
    as_parameters=_as_parameters,
)
TALLY = EVENINGS.added_to(keeping(_PANEL, ("wins", "model", *ODDS_KEYS), entering.UNDOABLE))
