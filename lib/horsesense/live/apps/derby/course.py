"""The lanes that horses run down, and the film of a race on them."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from random import Random

from horsesense._core.words import listed
from horsesense._display.markup import Html, join, tag
from horsesense._display.palette import horse_colour
from horsesense.derby.rules import DIE, HORSES, WAYS, Race
from horsesense.live.apps.derby.art import HORSE_LENGTH, die, horse
from horsesense.live.kit.charts import WIDTH, fill, stroke, text
from horsesense.live.kit.film import Film, Value, moved, paced, shown

TOP = 42  # of the first lane, under the dice
LANE = 23  # the height of each
BOTTOM = TOP + LANE * len(HORSES)
HEIGHT = BOTTOM + 16
_GATE = 37 + HORSE_LENGTH  # where the nose of the horse with the longest lane starts
_LONGEST_STEP = 30
LAST_RACE = "Last race: {winner} won"


class Course:
    """Lanes that share a finishing line. A step is as long in each, so a short lane starts nearer.

    Its film has the faces of the dice ``a`` and ``b``, the horse that was ``rolled``, the ``call``
    in words, and each horse's steps, as in ``steps7``.
    """

    def __init__(self, lanes: Mapping[int, int], finish: float) -> None:
        self.lanes = lanes
        self.finish = finish
        self.step = round(min((finish - _GATE) / max(lanes.values()), _LONGEST_STEP), 2)
        self.tops = {number: TOP + LANE * row for row, number in enumerate(lanes)}

    def html(self, film: Film) -> Html:
        """The dice, the call, and the horses in their lanes."""
        return join(
            shown(die("a", 1, 3), die("b", 36, 3), when="0.35 + var(--a)"),
            film.says("call", 74, 17, font_size=13, font_weight=700, text_anchor="start"),
            film.says("detail", 74, 32, font_size=11, text_anchor="start", style=fill("muted")),
            self._finishing_line(),
            key(17, TOP + LANE * len(self.lanes), "↑ how often the dice move it", "start"),
            (
                _lane(number, steps, self.step, self.finish, self.tops[number])
                for number, steps in self.lanes.items()
            ),
        )

    def _finishing_line(self) -> Html:
        length = LANE * len(self.lanes)
        squares = f"M{self.finish - 2} {TOP}v{length}M{self.finish + 2} {TOP + 4}v{length - 4}"
        return tag("path", d=squares, style=f"{stroke('muted', 4)};stroke-dasharray:4")

    def notes(self, film: Film) -> Html:
        """What is written across the lanes of scratched horses."""
        return join(
            film.says(
                f"note{number}",
                self.finish - 8,
                top + 16,
                font_size=11,
                text_anchor="end",
                style=fill("muted"),
            )
            for number, top in self.tops.items()
        )

    def choices(self) -> Html:
        """Lanes that can be tapped. The one in the variable ``mine`` is marked."""
        box = {"x": 0.75, "width": WIDTH - 1.5, "height": LANE, "rx": 6}
        return join(
            tag(
                "rect",
                y=top + 0.5,
                data_event="horse",
                data_value=number,
                style=f"{stroke('ink', 1.5)};fill:transparent;"
                f"stroke-opacity:calc({_is_equal('mine', number)})",
                **box,
            )
            for number, top in self.tops.items()
        )


def key(x: float, below: float, words: str, anchor: str) -> Html:
    """Small print under the lanes."""
    return text(x, below + 12, words, font_size=10.5, text_anchor=anchor, style=fill("muted"))


@lru_cache(64)  # it is the same in every frame and every race
def _lane(number: int, steps: int, step: float, finish: float, top: float) -> Html:
    """A horse's number, a bar for how often it is rolled, and the horse on its turf."""
    colour = horse_colour(number)
    start = finish - steps * step
    ground = top + LANE - 2
    holes = "".join(f"M{start + hole * step:.1f} {ground}h0" for hole in range(steps))
    turf = {"x": f"{start:.1f}", "y": top + 2, "width": f"{steps * step:.1f}"}
    made = f"var(--steps{number})"
    runner = moved(horse(number, start, ground + 1, made), x=f"{made}*{step}")
    running = f"1 - var(--out{number},0)"
    lit = f"0.13 + 0.25*({_is_equal('rolled', number)})"
    return tag(
        "g",
        text(8, top + 16, number, font_weight=700, style=fill(colour)),
        tag("rect", x=18, y=top + 8, width=3 * WAYS[number], height=8, style=fill(colour)),
        shown(
            shown(tag("rect", height=LANE - 3, style=fill(colour), **turf), when=lit),
            tag("path", d=holes, style=f"{stroke(colour, 2.6)};stroke-linecap:round"),
            when=f"0.3 + {running}",
        ),
        shown(tag("g", runner, class_="hs-runner"), when=running),
        data_lane=number,
    )


def _is_equal(variable: str, number: int) -> str:
    """CSS arithmetic that gives 1 if a variable has this whole number, and otherwise 0."""
    return f"max(0,1 - max(var(--{variable}) - {number},{number} - var(--{variable})))"


def race_course(race: Race, finish: float) -> Course:
    """The course of all eleven horses."""
    return Course(dict(zip(HORSES, race.rules.board, strict=True)), finish)


def thrown(total: int, random: Random) -> dict[str, Value]:
    """A throw, for a film. Games record totals, so the dice fall in one of its ways at random."""
    first = random.choice([face for face in DIE if total - face in DIE])
    return {"a": first, "b": total - first, "rolled": total}


def _standing(race: Race) -> dict[str, Value]:
    """A film's values for where each horse stands."""
    scene: dict[str, Value] = {}
    left = race.steps_left
    fees = race.fees
    for number, lane in zip(HORSES, race.rules.board, strict=True):
        scene[f"steps{number}"] = lane - left.get(number, lane)
        scene[f"out{number}"] = int(number in fees)
        scene[f"note{number}"] = "scratched" if number in fees else ""
    return scene


def race_film(
    start: Race,
    finished: Race | None,
    prompt: str,
    *,
    watched: bool = True,
    scratch_wait: float = 200,
    extra: Callable[[Race], dict[str, Value]] = lambda _: {},
) -> Film:
    """A race from where it stood to its finish. One that is not `watched` has only its ending.

    Without a race that has `finished`, the horses wait under the `prompt`. `extra` gives more
    values for each moment, or other ones.
    """

    def scene(race: Race) -> dict[str, Value]:
        return _standing(race) | extra(race)

    opening = scene(start)
    opening |= {"a": 0, "b": 0, "rolled": 0, "call": "Ready…" if finished else prompt, "detail": ""}
    film = Film(**opening)
    if finished is None:
        return film
    random = Random(len(finished.rolls))  # so that a race's dice fall alike whenever it is drawn
    if watched and finished.rolls != start.rolls:
        before = start
        for total, wait in _throws(start, finished, scratch_wait):
            race = before.after(total)
            by_card = not before.started and race.rules.scratch_by == "cards"
            throw = {"rolled": total} if by_card else thrown(total, random)
            film.then(wait, **(throw | _call(before, race, total) | scene(race)))
            before = race
    else:
        film.then(0, **thrown(finished.rolls[-1], random), **scene(finished))
    ending = "Horse {winner} wins!" if watched else LAST_RACE
    call = ending.format(winner=finished.winner)
    film.then(150, call=call, detail=f"on roll {len(finished.rolls)}")
    return film


def _throws(start: Race, finished: Race, scratch_wait: float) -> list[tuple[int, float]]:
    """The totals that took a race from its start to its finish, each with the wait before it."""
    scratches = finished.scratches[len(start.scratches) :]
    rolls = finished.rolls[len(start.rolls) :]
    waits = [scratch_wait] * len(scratches) + paced(len(rolls), 2800)
    waits[0] = 50  # a press is answered at once
    return list(zip(scratches + rolls, waits, strict=True))


def _call(before: Race, race: Race, total: int) -> dict[str, Value]:
    """What is said of the throw that led from one position to the next."""
    if before.started:
        return {"call": "They’re off!", "detail": f"Roll {len(race.rolls)}"}
    again = " again" if total in before.fees else ""
    return {"call": f"{total} is scratched{again}", "detail": "and will not run"}


def described(start: Race, finished: Race | None) -> str:
    """The course in words."""
    race = finished or start
    lanes = f"The lanes of horses 2 to 12, whose steps number {listed(race.rules.board)}."
    return f"{lanes} Scratched: {listed(race.fees)}."
