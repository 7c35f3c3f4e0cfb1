"""The panel: choose a change, guess its direction, and then play both games."""

from collections.abc import Callable, Collection
from random import Random

from horsesense._core.checks import InputError, chance, items, number, one_of, refusal, whole
from horsesense._core.estimate import Estimate, from_sums
from horsesense._core.words import commas, counted, percent, points, share
from horsesense._display.markup import Html, join, strong, tag
from horsesense.best_of.streaks import at_equal_skill
from horsesense.derby.rules import MAX_STEPS
from horsesense.live.apps.derby.rules import BOARD_CONTROL, RULE_ACTIONS, with_named_board
from horsesense.live.apps.horse.turns import LETTERS
from horsesense.live.apps.what_if.changes import CHANGES, Change, Played, double_words
from horsesense.live.apps.what_if.pictures import SIDES, games_picture, rows_of, wins_picture
from horsesense.live.kit.charts import Axis, Chart, chance_axis, verdict
from horsesense.live.kit.controls import (
    Control,
    choices,
    group,
    labelled,
    note,
    row,
    slider,
    text_field,
)
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import (
    Games,
    Tally,
    afterwards,
    commentary,
    play_buttons,
    start_again,
)

_GUESSES = {"up": "Goes up", "same": "No change", "down": "Goes down"}
_FINDINGS = {
    "up": "the answer is that it goes up",
    "same": "the answer is that it stays the same",
    "down": "the answer is that it goes down",
    None: "luck could still explain the difference",
}
_SETTINGS = ("change", "p", "streak", "nerves", "shooters", "letters", "double", "board")
# A simulated difference counts once it has so many games, and is so many standard errors from 0.
# The reader looks after every press, so the usual two would be reached too often by luck.
_ENOUGH = 100
_SURE = 2.5
_ROUNDING = 1e-12  # exact values that are closer than this are the same


def _change(params: Params) -> Change:
    return CHANGES[params["change"]]


def _player(params: Params) -> Callable[[Random], list[Played]]:
    """Both games get the same luck, so only the rule can make them differ."""
    players = [_change(params).player(params, on) for on in (False, True)]

    def play(random: Random) -> list[Played]:
        seed = random.getrandbits(48)
        return [player(Random(seed)) for player in players]

    return play


def _count(tally: Tally, games: list[Played]) -> None:
    """Count each side's winner, and also the two winners as a pair, for the standard error."""
    for side, game in zip(SIDES, games, strict=True):
        tally.count(side, game.winner)
    tally.count(f"from {games[0].winner}", games[1].winner)


PAIRS = Games(_SETTINGS, _player, _count)


def _measures(params: Params) -> tuple[float, float]:
    """The measure without the change, and with it."""
    change = _change(params)
    if change.exact:
        return change.exact(params, False), change.exact(params, True)
    tally = PAIRS.tally(params)
    weights = change.weights(params)

    def mean(side: str) -> float:
        wins = tally.pile(side)
        return sum(weight * wins[winner] for winner, weight in weights.items()) / tally.played

    return mean("without"), mean("with")


def _difference(params: Params) -> Estimate:
    """What the change adds to the measure, from the pairs of games."""
    change = _change(params)
    tally = PAIRS.tally(params)
    weights = change.weights(params)
    total = squares = 0
    for before in rows_of(change, params):
        for after, pairs in tally.pile(f"from {before}").items():
            gain = weights.get(after, 0) - weights.get(before, 0)
            total += pairs * gain
            squares += pairs * gain**2
    return from_sums(total, squares, tally.played)


def _direction(params: Params) -> str | None:
    """One of the guesses, or None while it is too close to call."""
    before, after = _measures(params)
    if _change(params).exact:
        same = abs(after - before) < _ROUNDING
    else:
        difference = _difference(params)
        if difference.games < _ENOUGH:
            return None
        same = difference.mean == difference.error == 0
        if not same and abs(difference.errors_from(0)) < _SURE:
            return None
    if same:
        return "same"
    return "up" if after > before else "down"


def _finding(params: Params, direction: str | None) -> Html:
    """What the change does to the measure, in words."""
    change = _change(params)
    is_lead = min(change.weights(params).values()) < 0
    written = points if is_lead else percent
    without, with_change = _measures(params)
    before = written(without)
    after = written(with_change)
    if direction is None:
        so_far = f"So far, {change.measure} is {before} without the change and {after} with it."
        advice = ", so play more games. A small effect takes thousands of them to show."
        return join(so_far, " It is ", strong("too soon to tell"), advice)
    measure = change.measure[0].upper() + change.measure[1:]
    if direction == "same":
        return join(f"{measure} ", strong("stays"), f" at {before}.")
    return join(f"{measure} ", strong(f"goes {direction}"), f", from {before} to {after}.")


def _how_sure(params: Params) -> Html:
    if _change(params).exact:
        return note(
            "Those figures are exact. The bars are the games played, so they have luck in them."
        )
    difference = _difference(params)
    return note(
        f"The difference is {points(difference.mean)}. In {difference.games:,} pairs of games, ",
        f"luck typically moves that by {100 * difference.error:.1f}, which is its standard error.",
    )


def _answer(params: Params) -> Html:
    if not _change(params).exact and PAIRS.tally(params).played < _ENOUGH:
        return note(f"Play {_ENOUGH} games or more, to see which way it goes.")
    direction = _direction(params)
    mark = None
    if direction and params["guess"]:
        right = params["guess"] == direction
        mark = strong("You guessed right. " if right else "Not as you guessed. ")
    return join(verdict(mark, _finding(params, direction)), _how_sure(params))


def _gain(params: Params) -> Html:
    """What streaks add at every skill."""

    def gain(p: float) -> float:
        return 100 * (at_equal_skill(p, params["streak"]).win - at_equal_skill(p, 0).win)

    curve = [(n / 100, gain(n / 100)) for n in range(101)]
    most = max(1, *(1.1 * abs(added) for _, added in curve))
    chart = Chart(chance_axis("Share of shots made"), Axis("Gain, in points", -most, most), 180)
    chart.line([(0, 0), (1, 0)], "muted", 1)
    chart.line(curve, "orange")
    chart.dot(params["p"], gain(params["p"]), "orange")
    return join(
        chart.html("What the streaks add to the chance of two of three, for each skill"),
        note("What these streaks do for any shooter. The dot is you."),
    )


def _view(params: Params) -> Html:
    change = _change(params)
    tally = PAIRS.tally(params)
    if not tally.played:
        return afterwards(
            "div", note("Make your guess, and then play to see the answer."), class_="hs-verdict"
        )
    gain = _gain(params) if params["change"] == "streak" else None
    wins = wins_picture(change, params, tally)
    return afterwards("div", _answer(params), wins, gain, class_="hs-verdict")


def _still(params: Params) -> Html:
    params = PAIRS.sampled(params)
    change = _change(params)
    tally = PAIRS.tally(params)
    played = note(f"The bars are {tally.played:,} games of each kind.")
    wins = wins_picture(change, params, tally)
    return join(tag("p", change.rule(params)), _answer(params), wins, played)


def _words(params: Params) -> str:
    tally = PAIRS.tally(params)
    latest = PAIRS.latest(params)
    if latest is None:
        return "Each play is a game without the change and one with it. Both get the same luck."
    if not tally.watched:
        found = _FINDINGS[_direction(params)]
        return f"After {counted(tally.played, 'game')} of each kind, {found}."
    if latest[0].winner == latest[1].winner:
        return f"In game {tally.played:,}, the change made no difference to who won."
    return f"In game {tally.played:,}, the same luck gave another result with the change."


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    change = _change(params)
    tally = PAIRS.tally(params)
    titles = {name: each.title for name, each in CHANGES.items()}
    return join(
        tag("p", "1. Choose a change", class_="hs-step"),
        choices("change", "Change", titles, params["change"]),
        group(controls[name] for name in change.controls),
        tag("p", change.rule(params)),
        tag("p", f"2. Guess what it does to {change.measure}", class_="hs-step"),
        choices("guess", "Your guess", _GUESSES, params["guess"]),
        tag("p", "3. Play both games", class_="hs-step"),
        games_picture(change, params, PAIRS.latest(params) or [], tally),
        play_buttons(tally),
        commentary(tally, _words(params)),
        result,
        row(start_again(tally)),
    )


def _guess(params: Params, guess: str) -> Params:
    if PAIRS.tally(params).played and _direction(params):
        raise InputError("the answer is out; change something, and then guess again")
    return {"guess": guess}


def _follow(params: Params, changed: Collection[str]) -> Params:
    """A guess is for the settings that it was made with."""
    settings = [params[name] for name in _SETTINGS]
    if "guess" in changed:
        return {"_guessed": settings}
    return {} if settings == params["_guessed"] else {"guess": "", "_guessed": []}


def _shooters(value: object) -> list[float]:
    chances = [chance(each, "each of the shooters") for each in items(value)]
    if not 2 <= len(chances) <= 8:
        raise refusal("shooters", "2 to 8 chances", value)
    return [number(each, "each of the shooters", 0.01, 0.99) for each in chances]


def _shooters_field(chances: list[float]) -> Html:
    field = text_field("shooters", commas(map(share, chances)))
    return labelled("Each player’s chance, in calling order", field)


def _in_points(name: str, label: str, default: float) -> Control:
    def words(value: float) -> str:
        return points(value, 0)

    span = (-0.5, 0.5, 0.01)
    return slider(name, label, default, lambda value: number(value, name, -1, 1), span, words)


def _double(value: object) -> int:
    return whole(value, "double", -MAX_STEPS, MAX_STEPS)


WHAT_IF = PAIRS.added_to(
    Panel(
        "Change a rule",
        (
            Control("change", "streak", lambda change: one_of(change, "change", CHANGES)),
            slider("p", "Your chance", 0.6, lambda p: chance(p, "p"), (0, 1, 0.01), share),
            _in_points("streak", "Half the gap from cold to hot", 0.2),
            _in_points("nerves", "Nerves", 0.1),
            Control("shooters", [0.5, 0.5, 0.5], _shooters, _shooters_field),
            LETTERS,
            slider("double", "A double", 2, _double, (-3, 5, 1), double_words),
            BOARD_CONTROL,
            Control("guess", "", lambda guess: guess and one_of(guess, "guess", _GUESSES)),
            Control("_guessed", [], list),  # the settings that the guess was made with
        ),
        _view,
        actions={"preset": RULE_ACTIONS["preset"], "guess": _guess},
        layout=_layout,
        still=_still,
        follow=_follow,
        as_parameters=with_named_board,
    )
)
