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

# Waits in milliseconds: of the first beats, of the last ones, and the longest of those between.
_FIRST_WAITS = (220, 180, 150)
_LAST_WAITS = (200, 300, 400)
_SLOWEST = 250.0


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
        """The picture as the film leaves it. The page plays the film if its `take` is a new one."""
        frames = json.dumps(self.frames, separators=(",", ":")) if take is not None else None
        return picture(
            parts, height, description, variables(self.ending), data_take=take, data_film=frames
        )


def variables(values: Mapping[str, Value]) -> str:
    """A style that sets a CSS variable for each of the values that is a number."""
    return "".join(
        f"--{name}:{value:g};" for name, value in values.items() if not isinstance(value, str)
    )


def paced(beats: int, longest: float) -> list[float]:
    """The wait before each beat. It starts and ends slowly enough to follow, and hurries between.

    >>> paced(8, longest=400)
    [220, 180, 150, 50.0, 50.0, 200, 300, 400]
    """
    if not beats:
        return []
    last = _LAST_WAITS[-beats:]
    first = _FIRST_WAITS[: beats - len(last)]
    between = [min(longest / beats, _SLOWEST)] * (beats - len(first) - len(last))
    return [*first, *between, *last]


def moved(*parts: object, x: str = "0", y: str = "0", style: str = "") -> Html:
    """Parts that glide to a place, which is given as CSS arithmetic on the film's variables."""
    place = f"transform:translate(calc(({x})*1px),calc(({y})*1px))"
    return tag("g", parts, class_="hs-moves", style=f"{place};{style}")


def shown(*parts: object, when: str) -> Html:
    """Parts that are there while some CSS arithmetic gives 1 or more, and gone at 0 or less."""
    return tag("g", parts, style=f"opacity:calc({when})")
