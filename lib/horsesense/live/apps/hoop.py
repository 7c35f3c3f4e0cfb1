"""A hoop and a ball, and the marks that record each shot."""

from horsesense._display.markup import Html, join, tag
from horsesense.live.kit.charts import fill, stroke, text
from horsesense.live.kit.film import Value, moved

HOOP_WIDTH, HOOP_HEIGHT = 78, 66
# Where the ball is, from the top left of the hoop's box.
_PLACES = {"held": (8, 56), "thrown": (44, 7), "in": (55, 50), "out": (22, 24)}
_WORDS = {3: "PIG", 5: "HORSE"}


def ball(x: float, y: float, radius: float = 6.5, colour: str = "orange") -> Html:
    """A basketball."""
    seams = "M-1 0h2M0-1v2M-.7-.7q.55.7 0 1.4M.7-.7q-.55.7 0 1.4"
    return tag(
        "g",
        tag("circle", r=1, style=fill(colour)),
        tag("path", d=seams, style=stroke("paper", 0.1)),
        transform=f"translate({x:.1f} {y:.1f}) scale({radius:.2f})",
    )


def cross(x: float, y: float, radius: float = 6.5) -> Html:
    """The mark of a miss."""
    arm = round(0.65 * radius, 1)
    lines = f"M{x - arm:.1f} {y - arm:.1f}l{2 * arm} {2 * arm}m0 {-2 * arm}l{-2 * arm} {2 * arm}"
    return tag("path", d=lines, style=f"{stroke('muted', radius / 3.5)};stroke-linecap:round")


def word_of(letters: int) -> list[str]:
    """What is written on each letter of a game: its word if it has one, or else numbers."""
    if letters in _WORDS:
        return list(_WORDS[letters])
    return [str(number) for number in range(1, letters + 1)]


def letter_tile(x: float, y: float, letter: str, colour: str) -> Html:
    """The mark of a shot that gave a letter."""
    box = {"x": f"{x - 8:.1f}", "y": f"{y - 8:.1f}", "width": 16, "height": 16, "rx": 3}
    return join(
        tag("rect", style=fill(colour), **box),
        text(x, y + 4.3, letter, font_weight=700, style=fill("paper")),
    )


def hoop(name: str, x: float, y: float, colour: str) -> Html:
    """A hoop and its ball. A film moves the ball with the values that `at` gives for this name."""
    net = "M44 24l5 20M51 24l2 20M59 24l-2 20M66 24l-5 20M46 31h18M47.5 38h15"
    parts = join(
        tag("path", d="M69 4v30M69 20h6v46", style=stroke("muted", 2.5)),
        moved(ball(0, 0, colour=colour), x=f"var(--{name}x)", y=f"var(--{name}y)"),
        tag("path", d=net, style=stroke("muted", 0.8)),
        tag("path", d="M43 24h26", style=f"{stroke('ink', 2.5)};stroke-linecap:round"),
    )
    return tag("g", parts, transform=f"translate({x} {y})")


def at(name: str, place: str) -> dict[str, Value]:
    """The values for a film that put a ball ``held``, ``thrown``, ``in`` or ``out``."""
    x, y = _PLACES[place]
    return {f"{name}x": x, f"{name}y": y}
