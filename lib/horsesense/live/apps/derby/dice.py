"""Two dice, and their totals piling up towards the chances of the table."""

from random import Random

from horsesense._core.words import commas, counted, percent
from horsesense._display.markup import Html, join
from horsesense._display.palette import horse_colour
from horsesense.derby.rules import HORSES, WAYS, roll
from horsesense.live.apps.derby.art import die
from horsesense.live.apps.derby.course import thrown
from horsesense.live.kit.charts import WIDTH, Axis, Chart, chance_axis
from horsesense.live.kit.controls import row
from horsesense.live.kit.film import Film
from horsesense.live.kit.panel import Panel, Params
from horsesense.live.kit.playing import Games, afterwards, commentary, play_buttons, start_again

ROLLS = Games((), lambda _: roll, lambda tally, total: tally.count("totals", total))


def _dice(params: Params) -> Html:
    tally = ROLLS.tally(params)
    total = ROLLS.latest(params)
    film = Film(a=0, b=0, rolled=0)
    if total:
        random = Random(tally.latest)
        for _ in range(4):  # they tumble before they settle
            film.then(70, **thrown(roll(random), random))
        film.then(70, **thrown(total, random))
    dice = die("a", WIDTH / 2 - 33, 2), die("b", WIDTH / 2 + 3, 2)
    return film.picture(dice, 34, f"Two dice that make {total or 'no total yet'}.", tally.take)


def _view(params: Params) -> Html:
    totals = ROLLS.tally(params).pile("totals")
    shares = {total: totals[total] / max(totals.total(), 1) for total in HORSES}
    up = chance_axis("Share of rolls", 1.1 * max(0.2, *shares.values()))
    chart = Chart(Axis("Total", 1.4, 12.6, ticks=HORSES), up, 190)
    for total in HORSES:
        chart.bar(total, shares[total], horse_colour(total))
        exact = WAYS[total] / 36
        chart.line([(total - 0.45, exact), (total + 0.45, exact)], "ink", 2)
    said = f"The shares of the totals 2 to 12 are {commas(map(percent, shares.values()))}."
    return afterwards("div", chart.html(said))


def _words(params: Params) -> str:
    rolls = ROLLS.tally(params).played
    if not rolls:
        return "Roll the dice. The marks are the exact chances, and the bars will close in on them."
    return f"After {counted(rolls, 'roll')}, the last total is {ROLLS.latest(params)}."


def _layout(params: Params, _: dict[str, Html], result: Html) -> Html:
    tally = ROLLS.tally(params)
    said = commentary(tally, _words(params))
    return join(_dice(params), result, play_buttons(tally), said, row(start_again(tally)))


DICE = ROLLS.added_to(
    Panel(
        "The totals of two dice",
        (),
        _view,
        layout=_layout,
        still=lambda params: _view(ROLLS.sampled(params)),
    )
)
