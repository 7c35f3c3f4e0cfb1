"""The controls with which a reader brings in rows of shots, and looks over the `offer`."""

import re
from collections.abc import Callable

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, table, tag
from horsesense._io.cells import Cells
from horsesense._io.files import CODE_PAGES, UNICODE
from horsesense._io.tables import Table
from horsesense.horse.files.titles import read_title
from horsesense.live.apps.horse.offer import Found, offered, outcome_of
from horsesense.live.kit.controls import (
    button,
    form,
    group,
    labelled,
    note,
    row,
    select,
    submit,
    text_area,
    text_field,
)
from horsesense.live.kit.panel import Params, sentence

_ENCODINGS = CODE_PAGES | {"cp1250": "Central European", "cp1254": "Turkish", "utf_8": "Unicode"}
_ROLES = ("shot", "player", "made", "missed", "attempts", "me", "rival", "paint")
_EDITABLE = 10_000  # characters; longer rows are read without going back into the box
_COLUMNS_SHOWN = 30

Preview = Callable[[Found], tuple[Html, list[Html]]]  # how shots look, and buttons to use them


def _answer_button(meaning: str) -> Html:
    """The button for an answer. The one for counts has a field for the number of attempts."""
    event = f"answer:{meaning}"
    if counts := re.fullmatch(r"for counts out of, say, (\d+)", meaning):
        field = labelled("Attempts at each shot", text_field("out_of", counts[1], size=5))
        return form(event, row(field, submit("Counts")))
    words = re.sub("^(for|to|if) ", "", meaning)
    return row(button(event, sentence(words).removesuffix(".")))


def _column_menu(titles: Cells, place: int) -> Html:
    """A menu of what a column could hold, in place of its title."""
    title = titles[place]
    owner = read_title(title).owner
    own = [owner, f"{owner} %", f"{owner} made", f"{owner} attempts"] if owner else []
    options = {each: each or "(no title)" for each in [title, *own, *_ROLES]} | {"-": "(skip)"}
    label = f"Column {place + 1} of {len(titles)}"
    return labelled(label, select(f"column:{place}", options, title))


def _columns_fold(shown: Table, *, opened: bool) -> Html:
    """A menu for each column, over its first rows."""
    width = min(len(shown.titles), _COLUMNS_SHOWN)
    header = [_column_menu(shown.titles, place) for place in range(width)]
    rows = [shown.own_titles, *(cells for _, cells in shown.body)]
    body = (cells[:_COLUMNS_SHOWN] for cells in rows if any(cells))
    columns = table(header, body, words=width)
    return tag("details", tag("summary", "The columns"), columns, open=opened)


def _player_menus(offer: Params) -> list[Html]:
    """Menus for the two players, if the rows are of a larger group."""
    everyone = {name: name for name in offer.get("group", ())}
    if not everyone:
        return []
    return [
        labelled(f"Player {seat}", select(f"choose:{seat}", everyone, name))
        for seat, name in enumerate(offer["players"], 1)
    ]


def _choices_view(offer: Params) -> Html:
    """What the reader can change: the columns, the two players, and the file's letters."""
    found, encoding, shown = outcome_of(offer)
    columns = _columns_fold(shown, opened=isinstance(found, InputError)) if shown else None
    menus = _player_menus(offer)
    if "encoding" in offer or (encoding and encoding not in UNICODE):
        chosen = offer.get("encoding", encoding)
        menus.append(labelled("The file's letters", select("encoding", _ENCODINGS, chosen)))
    answered = offer.keys() & {"columns", "skip", "encoding"}
    # It is always there, or an answer would bring it under a finger on its way to the next button.
    again = row(button("afresh", "Forget my answers", enabled=bool(answered)))
    return join(columns, group(menus), again)


def _offer_view(offer: Params, kind: type[Found], preview: Preview[Found]) -> Html:
    """The shots that were found, or else why there are none, with a button for each answer."""
    outcome = outcome_of(offer)
    if isinstance(outcome.found, InputError):
        reason = tag("p", sentence(outcome.found.args[0]))
        shown = join(reason, map(_answer_button, outcome.answers))
        buttons = [button("accept", "Use these shots", enabled=False)]
    else:
        shown, buttons = preview(offered(offer, kind))
    parts = tag("div", shown), _choices_view(offer), row(buttons, button("decline", "Cancel"))
    return tag("div", parts, class_="hs-problem", tabindex=-1, data_wanted=True)


def intake(params: Params, kind: type[Found], preview: Preview[Found]) -> Html:
    """The ways to bring in rows, and under them the offer that is waiting, if one is."""
    offer = params["offer"]
    news = _offer_view(offer, kind, preview) if offer else note(params["reading"])
    text = offer.get("text", "")
    if len(text) >= _EDITABLE:
        text = ""
    example = "shot, me, rival, paint\nfree throw, 7 of 10, 60%, no"
    pasted = text_area("paste", text, placeholder=example)
    return join(
        labelled("Open a file of shots or attempts", tag("input", type="file", name="open")),
        form(
            "read",
            labelled("Or paste rows from a spreadsheet", pasted),
            row(submit("Read the rows")),
        ),
        tag("div", news, role="status"),
    )
