"""The tracker's fold about the players: who they are, and their cards."""

from horsesense._core.words import commas, counted, dollars
from horsesense._display.markup import Html, join, tag
from horsesense.derby.money import Game
from horsesense.derby.rules import Table, missing_cards
from horsesense.live.apps.tracker import seats, state
from horsesense.live.apps.tracker.money import faces
from horsesense.live.apps.tracker.setup import can_deal, owed
from horsesense.live.kit.controls import (
    button,
    form,
    group,
    labelled,
    name_form,
    note,
    question,
    row,
    select,
    text_area,
)
from horsesense.live.kit.panel import Params


def _question(act: str, name: str, game: Game, seat: int) -> Html:
    if act == "leave":
        said = f"{name}'s cards will be nobody's. To pass them on, use Hand over."
        return question(said, button(f"leave:{name}", "Leave all the same", "sure"))
    if act == "rename":
        said = f"This is for a spelling: the new name gets all of {name}'s money tonight."
        return question(said, name_form(f"rename:{name}", "New name", "Save the name", name))
    said = f"Somebody else takes the seat and its cards. {name} keeps what was won or lost so far."
    if state.begun(game):
        said = (
            f"Somebody else takes over this whole race: the cards, and "
            f"{dollars(owed(game)[seat] / 100)} paid. {name} keeps the money from other races."
        )
    return question(said, name_form(f"hand_over:{name}", "Who takes the seat", "Take the seat", ""))


def _acts(params: Params, name: str) -> Html:
    playing = state.in_play(params)
    leave = button(f"leave:{name}", "Leave", aria_label=f"Leave: {name}")
    if playing and params["_moves"].get(name) is False:
        leave = button("stay", "Stay", name, aria_label=f"Stay: {name}")
    return row(
        button("ask:rename", "Rename", name, aria_label=f"Rename {name}"),
        leave,
        button("ask:hand_over", "Hand over", name, aria_label=f"Hand over {name}'s seat"),
        button("move_up", "↑", name, enabled=not playing, aria_label=f"Move {name} up a seat"),
    )


def _player(params: Params, game: Game, table: Table, seat: int) -> Html:
    name, hand = table.players[seat], table.hands[seat]
    cards, title = " ".join(faces(hand)), [tag("b", name), f": {counted(len(hand), 'card')}"]
    if state.in_play(params) and params["_moves"].get(name) is False:
        title.append(", and leaves after this race")
    field = text_area(
        f"hand:{name}",
        cards,
        len(cards) // 30 + 1,
        aria_label=f"Cards of {name}",
        data_line=True,
        placeholder="such as 2 5 5 10 J Q",
    )
    act, who = params["_asking"] or ("", "")
    return tag(
        "div",
        labelled(title, field),
        tag("div", _question(act, name, game, seat) if who == name else None),
        None if seats.takes_a_list(params) else _acts(params, name),
    )


def _newcomers(params: Params, table: Table) -> Html:
    coming = [n for n, joins in params["_moves"].items() if joins and n not in table.players]
    rows = (
        row(
            tag("span", tag("b", name), " joins the next race."),
            button(f"leave:{name}", "Leave", aria_label=f"Leave: {name}"),
        )
        for name in coming
    )
    title = "New player, for the next race" if state.in_play(params) else "New player"
    return join(
        name_form("add_player", title, "Add player"),
        tag("div", rows if state.in_play(params) else None),
    )


def _cards_left(game: Game, table: Table) -> str:
    rules = game.race.rules
    if missing := missing_cards(table, rules):
        each = 11 * rules.copies // len(table.players)
        until = f", until each player has {each}" if rules.leftovers == "aside" else ""
        return f"Still to enter{until}: {commas(faces(missing))}."
    return f"Set aside: {commas(faces(game.aside))}." if game.aside else "Every card is dealt."


def players_fold(params: Params, game: Game, controls: dict[str, Html]) -> Html:
    """The players of the race that is being set up, their cards, and how the table plays."""
    table = game.table
    players = table.players if table else ()
    names = text_area("names", "\n".join(players), max(4, len(players) + 1))
    listing = join(
        labelled("Names, one to a line, in the order that the dice go round", names),
        row(tag("button", "Use these names", type="button")),
    )
    if table is None:
        return tag("div", listing)
    leads = select("lead", {name: name for name in players}, players[table.lead])
    return join(
        tag("div", listing if seats.takes_a_list(params) else None),
        row(
            button("deal", "Deal the cards", enabled=can_deal(game)),
            button("clear", "Clear the cards", enabled=any(table.hands)),
        ),
        form("hands", (_player(params, game, table, seat) for seat in range(len(players)))),
        note(_cards_left(game, table)),
        _newcomers(params, table),
        labelled("Lead: is dealt to first, and throws first", leads),
        group(controls["race_starts"], controls["leftovers"]),
    )
