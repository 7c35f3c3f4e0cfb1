"""The tracker's fold about the players: who they are, and their cards."""

from collections.abc import Iterator

from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, join, tag
from horsesense.derby.money import Game, paid_by_seat
from horsesense.derby.rules import HORSES, Table, missing_cards
from horsesense.live.apps.tracker import seats, state
from horsesense.live.apps.tracker.money import faces, in_dollars
from horsesense.live.apps.tracker.setup import can_deal
from horsesense.live.kit.controls import (
    button,
    form,
    group,
    labelled,
    long_line,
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
        said += " If somebody who has left had that name, the two become one."
        return question(said, name_form(f"rename:{name}", "New name", "Save the name", name))
    if state.begun(game):
        paid = in_dollars(paid_by_seat(game)[seat])
        said = (
            f"Somebody else takes over this whole race: the cards, and {paid} paid. "
            f"If {name} should still win or lose by it, press Leave instead."
        )
    else:
        said = (
            f"Somebody else takes the seat and its cards. {name} keeps what was won or lost so far."
        )
    return question(said, name_form(f"hand_over:{name}", "Who takes the seat", "Take the seat", ""))


def _leave_button(name: str) -> Html:
    return button(f"leave:{name}", "Leave", aria_label=f"Leave: {name}")


def _player(params: Params, game: Game, name: str, seat: int) -> Html:
    """A name, the acts on it, and the question about one of them if it is open."""
    can_move = not state.in_play(params)
    is_leaving = seats.is_leaving(params, name)
    stay = button("stay", "Stay", name, aria_label=f"Stay: {name}")
    act, who = params["_asking"] or ("", "")
    return tag(
        "div",
        tag("span", tag("b", name), " leaves after this race." if is_leaving else None),
        row(
            button("ask:rename", "Rename", name, aria_label=f"Rename {name}"),
            stay if is_leaving else _leave_button(name),
            button("ask:hand_over", "Hand over", name, aria_label=f"Hand over {name}'s seat"),
            button("move_up", "↑", name, enabled=can_move, aria_label=f"Move {name} up a seat"),
        ),
        _question(act, name, game, seat) if who == name else None,
        class_="hs-seat",
    )


def _hand(name: str, hand: tuple[int, ...]) -> Html:
    cards = " ".join(faces(hand))
    field = long_line(
        f"hand:{name}", cards, aria_label=f"Cards of {name}", placeholder="such as 2 5 5 10 J Q"
    )
    return labelled([tag("b", name), f": {counted(len(hand), 'card')}"], field)


def _others(params: Params, table: Table) -> Iterator[Html]:
    """A row for everybody who is to come, or who has gone."""
    ready, _ = state.being_set_up(params)
    coming = [name for name, joins in ready["_moves"].items() if joins]
    gone = [name for race in ready["earlier"] for name in race["players"]]
    for name in dict.fromkeys(coming + gone):
        if name in table.players:
            continue
        if name in coming:
            said = " joins the next race."
            act = _leave_button(name)
        else:
            said = " has left."
            act = button("stay", "Rejoin", name, aria_label=f"Rejoin: {name}")
        yield tag("div", tag("span", tag("b", name), said), act, class_="hs-seat")


def _cards_left(game: Game, table: Table) -> str:
    rules = game.race.rules
    if missing := missing_cards(table, rules):
        each = len(HORSES) * rules.copies // len(table.players)
        until = f", until each player has {each}" if rules.leftovers == "aside" else ""
        return f"Still to enter{until}: {commas(faces(missing))}."
    return f"Set aside: {commas(faces(game.aside))}." if game.aside else "Every card is dealt."


def _list_of_names(players: tuple[str, ...]) -> Html:
    """A box for all the names. Leaving it sends them, so its button has no event of its own."""
    names = text_area("names", "\n".join(players), max(4, len(players) + 1))
    return join(
        labelled("Names, one to a line, in the order that the dice go round", names),
        row(tag("button", "Use these names", type="button")),
    )


def players_fold(params: Params, game: Game, controls: dict[str, Html]) -> Html:
    """The players of the race that is being set up, their cards, and how the table plays."""
    table = game.table
    if table is None:
        return tag("div", _list_of_names(()))
    players = table.players
    leads = select("lead", {name: name for name in players}, players[table.lead])
    is_latest = "correcting" not in params["mode"]
    adding = "New player, for the next race" if state.in_play(params) else "New player"
    rows = (_player(params, game, name, seat) for seat, name in enumerate(players))
    return join(
        tag("div", _list_of_names(players) if seats.takes_a_list(params) else rows),
        name_form("add_player", adding, "Add player"),
        tag("div", _others(params, table) if is_latest else None),
        row(
            button("deal", "Deal the cards", enabled=can_deal(game)),
            button("clear", "Clear the cards", enabled=any(table.hands)),
        ),
        form("hands", map(_hand, players, table.hands)),
        note(_cards_left(game, table)),
        labelled("Lead: is dealt to first, and throws first", leads),
        group(controls["race_starts"], controls["leftovers"]),
    )
