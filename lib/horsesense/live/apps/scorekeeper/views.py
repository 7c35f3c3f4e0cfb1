"""What the scorekeeper shows of a game: the score, whose shot it is, and how it has gone."""

from horsesense._core.checks import ALMOST_CERTAIN
from horsesense._core.words import counted, percent, points
from horsesense._display.markup import Html, join, strong, table, tag
from horsesense._display.palette import PLAYER_COLOURS, css
from horsesense.horse.advice import whose
from horsesense.horse.court import call_costs
from horsesense.horse.exact.coach import interval_words
from horsesense.horse.files.shots import EXAMPLE_SHOTS
from horsesense.horse.shot import Shot
from horsesense.live.apps.scorekeeper.game import Game
from horsesense.live.kit.charts import Axis, Chart, chance_axis

_NO_COST = 1e-9


def _other(win: float) -> float:
    return min(1 - win, ALMOST_CERTAIN) if win else 1.0


def scoreboard(game: Game) -> Html:
    """Each player's name, letters and chance."""
    win = game.coach.chance(game.now) if game.coach.solution.result else None

    def card(player: int) -> Html:
        held = game.now.position.score[player - 1]
        letters = (tag("b" if n < held else "i", each) for n, each in enumerate(game.letters))
        spelled = (
            f"{counted(held, 'letter')} of {len(game.letters)}: {' '.join(game.letters[:held])}"
        )
        chance = "…" if win is None else percent(win if player == 1 else _other(win))
        return tag(
            "div",
            tag("strong", game.players[player - 1]),
            tag("div", letters, class_="hs-word", role="img", aria_label=spelled.strip(": ")),
            tag("span", tag("b", chance), " to win"),
            class_="hs-player",
            data_up=player == (game.winner or game.now.shooter),
            style=f"--hs-own:{css(PLAYER_COLOURS[player])}",
        )

    return tag(
        "div",
        card(1),
        " ",
        card(2),
        class_="hs-score",
        data_long=len(game.letters) > 6,
        data_playing=bool(game.attempts) and not game.winner,
    )


def last_attempt(game: Game) -> str:
    """What has just happened."""
    if not game.attempts:
        made_up = game.coach.match.shots == EXAMPLE_SHOTS
        return "Example shots: put in your own below." if made_up else "Tap after every shot."
    (moment, shot, made), now = game.attempts[-1], game.now.position
    who, held = game.players[moment.shooter - 1], now.score[moment.shooter - 1]
    if not moment.called:
        return f"{who} {'made' if made else 'missed'} {shot.name}."
    said = f"{who} matched it." if made else f"{who} missed."
    if now.score != moment.position.score:
        said = f"{who} missed, and took {game.letters[held - 1]}."
    if now.caller == moment.position.caller:
        return said
    capped = made and moment.position.matches + 1 == game.coach.match.rules.max_matches
    return f"{said} {'Max matches' if capped else 'No shot left'}: the turn passes."


def whose_shot(game: Game, shot: Shot | None) -> Html:
    """Who has the ball and what to shoot, or the winner."""
    player = game.winner or game.now.shooter
    name, colour = game.players[player - 1], PLAYER_COLOURS[player]
    if game.winner:
        lines = ["Game over", strong("You win!" if name == "You" else f"{name} wins!", colour)]
    elif shot is None:
        lines = [f"{whose(name)} call", game.coach.solution.progress("Working it out")]
    else:
        again = game.now.called and game.attempts[-1].moment.called
        task = "second try at" if again else "turn to match" if game.now.called else "call"
        lines = [f"{whose(name)} {task}", strong(shot.name, colour)]
    long = len(shot.name if shot else name) > 20
    return tag("p", tag("span", lines[0]), " ", lines[1], class_="hs-up", data_long=long)


def cost_words(cost: float) -> str:
    """What a call gives up, beside the best."""
    if cost < _NO_COST:
        return "best"
    return "costs under 0.1 points" if cost < 0.0005 else f"costs {points(cost)}"


def sureness(game: Game) -> Html:
    """How far the counts bear the advice out, in a line."""
    job, advice = game.coach.doubt(game.now), game.coach.advice(game.now, game.players)
    if not job.result:
        return tag("p", job.progress("Working out how sure that is"), class_="hs-sure")
    owner = "your" if game.players[0] == "You" else whose(game.players[0])
    said = f"Going by the counts, {owner} chance could really be {interval_words(job.result)}."
    if advice.best and len(advice.calls) > 1:
        share = job.result.best[advice.best].mean
        how = "is clearly" if share > 0.9 else "is probably" if share > 0.5 else "may not be"
        said += f" The call {advice.best.name} {how} the best."
    return tag("p", said, class_="hs-sure")


def chance_chart(game: Game) -> Html:
    """Player 1's chance after every attempt."""
    chances = list(map(game.coach.chance, game.moments))
    title = f"{whose(game.players[0])} chance to win"
    across = Axis("Attempts", 0, max(len(game.attempts), 10))
    chart = Chart(across, chance_axis(title if len(title) < 26 else "Player 1's chance"), 200)
    chart.line([(0, 0.5), (across.high, 0.5)], "muted", 1, dashed=True)
    chart.line(enumerate(chances), PLAYER_COLOURS[1])
    for n, (before, after) in enumerate(zip(game.moments, game.moments[1:], strict=False), 1):
        if before.position.score != after.position.score:
            letter = game.letters[after.position.score[before.shooter - 1] - 1]
            lift = -12 if chances[n] > 0.9 or (before.shooter == 1 and chances[n] > 0.1) else 11
            chart.label(n, chances[n], letter, PLAYER_COLOURS[before.shooter], lift=lift)
    chart.dot(len(game.attempts), chances[-1], PLAYER_COLOURS[1])
    return chart.html(f"{title} began at {percent(chances[0])}, and is {percent(chances[-1])}.")


def review(game: Game) -> Html:
    """The calls that cost the most."""
    solution, costly = game.coach.solved(), []
    calls = {moment.position for moment, _, _ in game.attempts}
    costs = {position: call_costs(solution, position) for position in calls}
    for number, ((position, called, _), shot, _) in enumerate(game.attempts, 1):
        if not called and (cost := costs[position][shot]) >= _NO_COST:
            costly.append((cost, number, position, shot))
    if not costly:
        return tag("p", "Every call was the best one.")
    rows = (
        (
            f"{game.players[position.caller - 1]}: {shot.name} (attempt {number})",
            min(costs[position], key=costs[position].__getitem__).name,
            f"{100 * cost:.2f}",
        )
        for cost, number, position, shot in sorted(costly, key=lambda call: -call[0])[:3]
    )
    return join(
        tag("p", "The calls that cost the most, in points of the caller's chance to win:"),
        table(("Call", "Best was", "Cost"), rows, words=2),
    )
