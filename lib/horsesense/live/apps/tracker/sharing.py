"""The tracker's fold for saving and sharing an evening, and for those that were put aside."""

from functools import lru_cache

from horsesense._core.words import commas, counted, listed
from horsesense._display.markup import Html, join, tag
from horsesense.derby.files.evening import load_evening
from horsesense.derby.files.rolls import roll_log
from horsesense.live.apps.derby.rules import tracker_address
from horsesense.live.apps.tracker import state
from horsesense.live.kit.controls import button, download, labelled, note, row
from horsesense.live.kit.panel import Params


@lru_cache(256)
def _shelved(text: str) -> Html:
    """An evening on the shelf, as a button that describes it and one that discards it."""
    games = load_evening(text).games
    last = games[-1]
    who = f"{commas(last.table.players)}: " if last.table else ""
    finished = counted(sum(game.race.winner is not None for game in games), "race")
    throws = f"scratches {listed(last.race.scratches)}, {counted(len(last.race.rolls), 'roll')}"
    about = f"{who}{finished} finished; {throws}"
    mark = state.mark(text)
    discard = button("discard", "Discard", mark, aria_label=f"Discard {about}")
    return tag("div", button("unshelve", about, mark), discard, class_="hs-shelved")


def sharing_fold(params: Params) -> Html:
    """The link, the downloads, the way to open a file, and the shelf."""
    saved = state.saved(params)
    race = state.game_on_show(params).race
    return join(
        row(
            tag("button", "Link to this game", type="button", data_copy=tracker_address(saved)),
            download("Download the roll log", "derby-rolls.txt", roll_log(race)),
            download("Save the evening", "derby-evening.json", saved),
            button("new_evening", "Start a new evening"),
        ),
        labelled(
            "Open a saved evening",
            tag("input", type="file", name="open", accept=".json,application/json"),
        ),
        note("Go back to a game that was put aside, newest first:" if params["shelf"] else None),
        tag("div", map(_shelved, params["shelf"])),
    )
