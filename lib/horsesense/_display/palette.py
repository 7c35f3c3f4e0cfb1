"""One colour for each thing, in figures and panels alike, for a light page and a dark one.

The hues follow Okabe and Ito's palette for colour-blind readers, darkened or lightened
until text in them is readable on the page.
"""

# Each name has a colour for a light page, and one for a dark page.
PALETTE = {
    "ink": ("#000000", "#e3e6ea"),
    "paper": ("#ffffff", "#121212"),
    "muted": ("#5c6370", "#a6adb8"),
    "grid": ("#dfe2e6", "#39404a"),
    "blue": ("#0068a5", "#62b8f0"),
    "orange": ("#b84e00", "#ff9a52"),
    "green": ("#007a59", "#3fcf9f"),
    "pink": ("#ad3f80", "#f095c8"),
    "gold": ("#8a6d00", "#e3cc45"),
    "violet": ("#5b47a8", "#b3a2f7"),
}
PLAYER_COLOURS = {1: "blue", 2: "orange"}
# The article's colours for the three special cases. They are only drawn with a dark outline.
CASE_COLOURS = {"equal": "#f0372e", "better": "#ffe119", "worse": "#ff9500"}
_OUTWARDS_FROM_SEVEN = ("violet", "gold", "pink", "green", "orange", "blue")


def horse_colour(horse: int) -> str:
    """Horses that are rolled equally often share a colour."""
    return _OUTWARDS_FROM_SEVEN[abs(horse - 7)]


def light(name: str) -> str:
    """The colour on a light page."""
    return PALETTE[name][0]


def css(name: str) -> str:
    """The colour as CSS that follows the page's theme; a literal colour is kept."""
    return f"var(--hs-{name},{light(name)})" if name in PALETTE else name


def tint(name: str) -> str:
    """The style of coloured words.

    A notebook that is not yet trusted loses a style with a variable, so a plain colour comes first.
    """
    return f"color:{light(name)};color:{css(name)}"


def stylesheet() -> str:
    """The CSS variables behind `css`, for the book's dark mode and JupyterLab's."""
    on_light = "".join(f"--hs-{name}:{colour};" for name, (colour, _) in PALETTE.items())
    on_dark = "".join(f"--hs-{name}:{colour};" for name, (_, colour) in PALETTE.items())
    dark_page = 'html[data-theme="dark"], body[data-jp-theme-light="false"]'
    return f":root {{{on_light}}}\n{dark_page} {{{on_dark}}}\n"
