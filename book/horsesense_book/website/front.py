"""What the front page shows. It fetches no Python, so its races are played when the site is built.

`recorded.js` replays them on the picture of the panel ``derby-odds``.
"""

import base64
import gzip
import json
from random import Random

from horsesense._display.markup import Html, join, tag
from horsesense.derby import Race, forecast, simulate_races
from horsesense.live.apps.derby.art import die, horse
from horsesense.live.apps.derby.course import LAST_RACE, race_film
from horsesense.live.apps.derby.odds import ODDS, PROMPT, RACES, SENTENCES, stage, tally_controls
from horsesense.live.apps.hoop import at, ball, cross, hoop, letter_tile
from horsesense.live.kit.charts import picture, text
from horsesense.live.kit.film import variables
from horsesense.notebook import percent

_FILMS = 300
_WINNERS = 100_000
_SEED = 2024
_SPENT = "You have seen all the races that this page holds. Its chapter plays new ones for ever."


def recording() -> dict[str, object]:
    """Some races as their winners and their films, and many more as just their winners."""
    start = Race()
    random = Random(_SEED)
    races = [start.play(random, to_finish=True) for _ in range(_FILMS)]
    return {
        "films": [(race.winner, race_film(start, race, PROMPT).frames) for race in races],
        "winners": simulate_races(start, games=_WINNERS, rng=_SEED).winners.tolist(),
    }


def recorded_race() -> Html:
    """The race, with its buttons and all that they can show."""
    params = ODDS.changed({}, {})
    races = json.dumps(recording(), separators=(",", ":"))
    packed = gzip.compress(races.encode(), mtime=0)
    about = {
        "sentences": SENTENCES | {"spent": _SPENT, "last": LAST_RACE},
        "chances": {number: percent(chance) for number, chance in forecast().win.items()},
        "opening": race_film(Race(), None, PROMPT).ending,
    }
    return tag(
        "div",
        stage(params),
        tally_controls(RACES.tally(params), ODDS.drawn(params)),
        tag("noscript", "The race needs JavaScript."),
        tag("hs-replay"),
        class_="hs hs-panel",
        role="group",
        aria_label=ODDS.title,
        data_recorded=json.dumps(about),
        data_races=f"data:application/gzip;base64,{base64.b64encode(packed).decode()}",
    )


def _emblem(parts: object, description: str, style: str = "") -> Html:
    """A picture that poses a question, and gives nothing away. It is drawn at half size."""
    drawing = picture(tag("g", parts, transform="scale(2)"), 150, description, style)
    return tag("div", drawing, class_="hs")


def shots_emblem() -> Html:
    """One shot, or three."""
    three = ball(118, 40, 11), cross(142, 40, 11), ball(166, 40, 11)
    parts = hoop("one", -24, 5, "blue"), text(82, 45, "or", font_size=14), three
    words = "One ball in a hoop, or two makes and a miss."
    return _emblem(parts, words, variables(at("one", "thrown")))


def letters_emblem() -> Html:
    """A game of HORSE, under way."""
    colours = ["violet"] * 3 + ["muted"] * 2
    word = (
        letter_tile(76 + 21 * place, 40, letter, colour)
        for place, (letter, colour) in enumerate(zip("HORSE", colours, strict=True))
    )
    words = "A hoop, and the word HORSE with three of its letters taken."
    return _emblem((hoop("one", -24, 5, "orange"), word), words, variables(at("one", "in")))


def derby_emblem() -> Html:
    """Two dice, and two horses."""
    horses = tag("g", horse(2, 0, 0), horse(7, 26, 16), transform="translate(128 38) scale(1.8)")
    parts = join(die("a", 3, 14), die("b", 37, 30), horses)
    return _emblem(parts, "Two dice, and horses 2 and 7.", variables({"a": 3, "b": 4}))
