"""One colour for each thing, in figures and panels alike, for a light page and a dark one.

The hues follow Okabe and Ito's palette for colour-blind readers, darkened or lightened
until text in them is readable on the page.
"""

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


def horse_colour(horse: int) -> str:
    """Horses that are rolled equally often share a colour."""
    return ("violet", "gold", "pink", "green", "orange", "blue")[abs(horse - 7)]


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
    themes = (":root", 'html[data-theme="dark"], body[data-jp-theme-light="false"]')
    return "".join(
        f"{selector} {{{''.join(f'--hs-{name}:{pair[i]};' for name, pair in PALETTE.items())}}}\n"
        for i, selector in enumerate(themes)
    )
