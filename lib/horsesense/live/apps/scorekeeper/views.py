"""What the scorekeeper shows of a game: the score, whose shot it is, and how it has gone."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from horsesense._core.checks import ALMOST_CERTAIN
from horsesense._core.words import counted, percent, points
from horsesense._display.markup import Html, join, strong, table, tag
from horsesense._display.palette import PLAYER_COLOURS, css
from horsesense.horse.advice import whose
from horsesense.horse.court import Moment, call_costs
from horsesense.horse.exact.coach import interval_words
from horsesense.horse.files.shots import EXAMPLE_SHOTS
from horsesense.horse.shot import Shot
from horsesense.live.apps.scorekeeper.game import Game
from horsesense.live.kit.charts import Axis, Chart, chance_axis

_NO_COST = 1e-9  # any less is an error of rounding
_CALLS_REVIEWED = 3
# Beyond so many letters, these are set smaller or are replaced.
_LONG_WORD = 6
_LONG_NAME = 20
_LONG_TITLE = 25


def _chance_to_win(game: Game, player: int) -> str:
    if not game.coach.solution.result:
        return "…"
    first = game.coach.chance(game.now)
    if player == 1:
        return percent(first)
    # While player 1 has any chance at all, the subtraction must not round to a certainty.
    return percent(min(1 - first, ALMOST_CERTAIN) if first else 1.0)


def _card(game: Game, player: int) -> Html:
    held = game.now.position.score[player - 1]
    letters = (tag("b" if n < held else "i", letter) for n, letter in enumerate(game.letters))
    spelled = f"{counted(held, 'letter')} of {len(game.letters)}: {' '.join(game.letters[:held])}"
    return tag(
        "div",
        tag("strong", game.players[player - 1]),
        tag("div", letters, class_="hs-word", role="img", aria_label=spelled.strip(": ")),
        tag("span", tag("b", _chance_to_win(game, player)), " to win"),
        class_="hs-player",
        data_up=player == (game.winner or game.now.shooter),
        style=f"--hs-own:{css(PLAYER_COLOURS[player])}",
    )


def scoreboard(game: Game) -> Html:
    """Each player's name, letters and chance."""
    return tag(
        "div",
        _card(game, 1),
        " ",
        _card(game, 2),
        class_="hs-score",
        data_long=len(game.letters) > _LONG_WORD,
        data_playing=bool(game.attempts) and not game.winner,
    )


def _letter_taken(game: Game, before: Moment, after: Moment) -> str | None:
    """The letter that the attempt between two moments cost its shooter, if it cost one."""
    if after.position.score == before.position.score:
        return None
    held = after.position.score[before.shooter - 1]
    return game.letters[held - 1]


def last_attempt(game: Game) -> str:
    """What has just happened."""
    if not game.attempts:
        made_up = game.shots == EXAMPLE_SHOTS
        return "Example shots: put in your own below." if made_up else "Tap after every shot."
    before, shot, made = game.attempts[-1]
    who = game.players[before.shooter - 1]
    if not before.called:
        return f"{who} {'made' if made else 'missed'} {shot.name}."
    if made:
        said = f"{who} matched it."
    elif letter := _letter_taken(game, before, game.now):
        said = f"{who} missed, and took {letter}."
    else:
        said = f"{who} missed."
    if game.now.position.caller == before.position.caller:
        return said
    capped = made and before.position.matches + 1 == game.coach.match.rules.max_matches
    return f"{said} {'Max matches' if capped else 'No shot left'}: the turn passes."


def _task(game: Game) -> str:
    if not game.now.called:
        return "call"
    has_missed_it = game.attempts[-1].moment.called
    return "second try at" if has_missed_it else "turn to match"


def whose_shot(game: Game, shot: Shot | None) -> Html:
    """Who has the ball and what to shoot, or the winner."""
    player = game.winner or game.now.shooter
    name = game.players[player - 1]
    colour = PLAYER_COLOURS[player]
    if game.winner:
        heading = "Game over"
        news = strong("You win!" if name == "You" else f"{name} wins!", colour)
    elif shot is None:
        heading = f"{whose(name)} call"
        news = game.coach.solution.progress("Working it out")
    else:
        heading = f"{whose(name)} {_task(game)}"
        news = strong(shot.name, colour)
    is_long = len(shot.name if shot else name) > _LONG_NAME
    return tag("p", tag("span", heading), " ", news, class_="hs-up", data_long=is_long)


def cost_words(cost: float) -> str:
    """What a call gives up, beside the best."""
    if cost < _NO_COST:
        return "best"
    return "costs under 0.1 points" if cost < 0.0005 else f"costs {points(cost)}"


def _how_surely(share: float) -> str:
    """Words for a call that is the best in this share of the draws."""
    if share > 0.9:
        return "is clearly"
    return "is probably" if share > 0.5 else "may not be"


def sureness(game: Game) -> Html:
    """How far the counts bear the advice out, in a line."""
    job = game.coach.doubt(game.now)
    if not job.result:
        return tag("p", job.progress("Working out how sure that is"), class_="hs-sure")
    owner = "your" if game.players[0] == "You" else whose(game.players[0])
    said = f"Going by the counts, {owner} chance could really be {interval_words(job.result)}."
    advice = game.coach.advice(game.now, game.players)
    if advice.best and len(advice.calls) > 1:
        share = job.result.best[advice.best].mean
        said += f" The call {advice.best.name} {_how_surely(share)} the best."
    return tag("p", said, class_="hs-sure")


def _letter_lift(chance: float, player: int) -> int:
    """Player 1's letters go under the line and player 2's over it, where there is room."""
    is_under = chance > 0.9 or (player == 1 and chance > 0.1)
    return -12 if is_under else 11


def chance_chart(game: Game) -> Html:
    """Player 1's chance after every attempt, with each letter where it was taken."""
    chances = [game.coach.chance(moment) for moment in game.moments]
    title = f"{whose(game.players[0])} chance to win"
    across = Axis("Attempts", 0, max(len(game.attempts), 10))
    up = chance_axis("Player 1's chance" if len(title) > _LONG_TITLE else title)
    chart = Chart(across, up, 200)
    chart.line([(0, 0.5), (across.high, 0.5)], "muted", 1, dashed=True)
    chart.line(enumerate(chances), PLAYER_COLOURS[1])
    for number, (before, after) in enumerate(pairwise(game.moments), 1):
        if letter := _letter_taken(game, before, after):
            lift = _letter_lift(chances[number], before.shooter)
            chart.label(number, chances[number], letter, PLAYER_COLOURS[before.shooter], lift=lift)
    chart.dot(len(game.attempts), chances[-1], PLAYER_COLOURS[1])
    return chart.html(f"{title} began at {percent(chances[0])}, and is {percent(chances[-1])}.")


class _CostlyCall(NamedTuple):
    """A call in words, the name of the best shot at the time, and what was given up."""

    call: str
    best: str
    cost: float


def _costly_calls(game: Game) -> Iterator[_CostlyCall]:
    positions = {attempt.moment.position for attempt in game.attempts}
    costs_at = {position: call_costs(game.coach.solved(), position) for position in positions}
    for number, (moment, shot, _) in enumerate(game.attempts, 1):
        costs = costs_at[moment.position]
        if not moment.called and costs[shot] >= _NO_COST:
            caller = game.players[moment.position.caller - 1]
            best = min(costs, key=lambda each: costs[each])
            yield _CostlyCall(f"{caller}: {shot.name} (attempt {number})", best.name, costs[shot])


def review(game: Game) -> Html:
    """The calls that cost the most."""
    costly = sorted(_costly_calls(game), key=lambda call: call.cost, reverse=True)
    if not costly:
        return tag("p", "Every call was the best one.")
    rows = ((call, best, f"{100 * cost:.2f}") for call, best, cost in costly[:_CALLS_REVIEWED])
    return join(
        tag("p", "The calls that cost the most, in points of the caller's chance to win:"),
        table(("Call", "Best was", "Cost"), rows, words=2),
    )
