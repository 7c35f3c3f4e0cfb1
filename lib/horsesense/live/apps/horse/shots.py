"""The players and their shots, as the coach and the scorekeeper let them be entered."""

from collections import UserString
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from horsesense._core.checks import InputError, flag, label
from horsesense._display.markup import Html, tag
from horsesense._io.cells import comma_list, same_name
from horsesense._io.sheets import csv_text
from horsesense.horse.files.shots import EXAMPLE_SHOTS, parse_shots
from horsesense.horse.files.values import Record, parse_chance
from horsesense.horse.rules import UNNAMED, check_shots
from horsesense.horse.shot import Shot, shots_of
from horsesense.live.kit.controls import Control, button, download, form, text_field
from horsesense.live.kit.panel import Params

Chances = Mapping[tuple[str, str], object]  # by person and shot


def _record(value: object, name: str) -> Record:
    """One cell, judged by itself: a bare number above 1 is a percentage."""
    with suppress(InputError):
        return parse_chance(str(value), name, percentages=False)
    return parse_chance(str(value), name, percentages=True)


def typed_chance(text: str) -> Record:
    """What a field for a chance holds."""
    if text.strip() == "1":
        raise InputError("1 could mean two things: write 1% or 100%")
    try:
        return _record(text, "it")
    except InputError:
        raise InputError(
            f'"{text[:30]}" is not a chance. Write one such as 70%, or a count such as 7 of 10, '
            "with no more makes than attempts"
        ) from None


def shot_of(entry: Any) -> Shot:
    """A shot from a row of the editor."""
    if isinstance(entry, Shot):
        return entry
    if not isinstance(entry, list | tuple) or len(entry) not in (3, 4):
        raise InputError("a shot needs a name, two chances and, if you like, yes or no for paint")
    p1, tries1 = _record(entry[1], "your chance")
    p2, tries2 = _record(entry[2], "your rival's chance")
    paint = flag(entry[3], "paint") if len(entry) == 4 else False
    return Shot(entry[0], p1, p2, paint, tries1, tries2)


def _row_of(shot: Shot) -> list[Any]:
    mine = Record(shot.p1, shot.tries1)
    theirs = Record(shot.p2, shot.tries2)
    return [shot.name, str(mine), str(theirs), shot.paint]


def rows_of(entries: Any) -> list[list[Any]]:
    """The editor's rows, from shots, rows, columns or text."""
    if isinstance(entries, str):
        entries = parse_shots(entries)
    in_columns = hasattr(entries, "keys")  # as in a dictionary or a data frame
    shots = shots_of(entries) if in_columns else tuple(map(shot_of, entries))
    check_shots(shots)
    return [_row_of(shot) for shot in shots]


def names_of(value: object) -> list[str]:
    """The names of the two players, checked."""
    names = [label(name, "a player's name") for name in comma_list(value)]
    if len(names) != 2:
        raise InputError(f"there must be two players, not {len(names)}")
    if same_name(names[0]) == same_name(names[1]):
        raise InputError(f"both players are called {names[0]}; to swap them, change the other too")
    return names


SHOT_CONTROLS = (
    Control("shots", rows_of(EXAMPLE_SHOTS), rows_of),
    Control("players", list(UNNAMED), names_of),
    Control("reading", "", str),
    Control("offer", {}, dict),
)


def chances_of(pair: Params) -> tuple[Chances, set[str]]:
    """The chances that some `players` have in their `shots`, and the shots in the paint."""
    chances = {
        (who, cells[0]): cells[side]
        for side, who in enumerate(pair["players"], 1)
        for cells in pair["shots"]
    }
    paint = {name for name, _, _, in_paint in pair["shots"] if in_paint}
    return chances, paint


def shots_file(chances: Chances, paint: Collection[str]) -> str:
    """The text of a CSV file, with a row for each person and shot."""
    # `csv_text` shields plain strings from a spreadsheet, which should take 70% for a number.
    rows = (
        (who, shot, UserString(chance), "yes" if shot in paint else "no")
        for (who, shot), chance in chances.items()
    )
    return csv_text([("player", "shot", "chance", "paint"), *rows])


def shots_download(chances: Chances, paint: Collection[str]) -> Html:
    """The link that saves a `shots_file`."""
    return download("Download the shots", "horse-shots.csv", shots_file(chances, paint))


def shot_fields(key: int, name: str, chances: list[Html], in_paint: bool, removing: str) -> Html:
    """One shot's line in the form, around the fields for its chances."""
    painted = {"name": f"paint:{key}", "aria_label": f"{name} is in the paint"}
    return tag(
        "div",
        text_field(f"name:{key}", name, aria_label=f"Name of {name}"),
        chances,
        tag("input", type="checkbox", checked=in_paint, **painted),
        button("remove", "×", key, aria_label=f"{removing} {name}", title=removing),
        class_="hs-shot",
    )


def shots_form(players: list[str], lines: Iterable[Html], *above: Html) -> Html:
    """The form ``edit``, with the shots' lines under their titles."""
    titles = (tag("span", title) for title in ("Shot", *players, "Paint"))
    return form("edit", above, tag("div", titles, class_="hs-shot", aria_hidden="true"), lines)
