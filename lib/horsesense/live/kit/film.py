"""One game as a film, which the page replays without knowing what it is of.

A frame is a wait in milliseconds, and then some named values. A number becomes a CSS variable of
the picture, which its parts use to place or show themselves. A string becomes the words of the
part that `says` it. The picture itself is drawn as the last frame leaves it, so it is true without
any replay. `static/replay.js` is the projector.
"""

import json
from collections.abc import Mapping

from horsesense._display.markup import Html, tag
from horsesense.live.kit.charts import picture, text

Value = float | str


class Film:
    """The frames of a game, from the scene in which it opens."""

    def __init__(self, **opening: Value) -> None:
        self.frames: list[tuple[int, dict[str, Value]]] = [(0, opening)]
        self.ending = dict(opening)

    def then(self, wait: float, **changes: Value) -> None:
        """Add a frame, with just the values that differ from those before it."""
        changed = {name: value for name, value in changes.items() if value != self.ending[name]}
        self.frames.append((round(wait), changed))
        self.ending |= changed

    def says(self, name: str, x: float, y: float, **attributes: object) -> Html:
        """Words in the picture that follow the film."""
        return text(x, y, self.ending[name], data_says=name, **attributes)

    def picture(self, parts: object, height: float, description: str, take: int | None) -> Html:
        """The ending. With the number of a `take` that is new to it, the page plays the film."""
        frames = json.dumps(self.frames, separators=(",", ":")) if take is not None else None
        return picture(
            parts, height, description, variables(self.ending), data_take=take, data_film=frames
        )


def variables(values: Mapping[str, Value]) -> str:
    """The numbers among some values, as a style."""
    numbers = ((name, value) for name, value in values.items() if not isinstance(value, str))
    return "".join(f"--{name}:{number:g};" for name, number in numbers)


def paced(beats: int, longest: float) -> list[float]:
    """The wait before each beat. It starts and ends slowly enough to follow, and hurries between.

    >>> paced(8, longest=400)
    [220, 180, 150, 50.0, 50.0, 200, 300, 400]
    """
    waits = [min(longest / max(beats, 1), 250.0)] * beats
    for place, wait in enumerate((220, 180, 150)[:beats]):
        waits[place] = wait
    for place, wait in enumerate((400, 300, 200)[:beats], 1):
        waits[-place] = wait
    return waits


def moved(*parts: object, x: str = "0", y: str = "0", style: str = "") -> Html:
    """Parts that glide to a place, which is given as CSS arithmetic on the film's variables."""
    place = f"transform:translate(calc(({x})*1px),calc(({y})*1px))"
    return tag("g", parts, class_="hs-moves", style=f"{place};{style}")


def shown(*parts: object, when: str) -> Html:
    """Parts that are there while some CSS arithmetic gives 1 or more, and gone at 0 or less."""
    return tag("g", parts, style=f"opacity:calc({when})")
