"""Changes to one race's rules and cards. Each takes its saved form and gives changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from horsesense._core.checks import InputError
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.money import Game, paid_by_seat
from horsesense.derby.rules import Rules, Table
from horsesense.live.apps.derby.rules import RULE_ACTIONS
from horsesense.live.apps.tracker.state import begun, game_of, seat_of
from horsesense.live.kit.panel import Params


def table_of(race: Params) -> Table:
    """A race's players, who must have been named."""
    if (table := game_of(race).table) is None:
        raise InputError("name the players first")
    return table


def _set_hands(race: Params, typed: dict[str, str]) -> Params:
    """Take the fields ``hand:NAME``. The table reads the cards that were typed."""
    table = table_of(race)
    hands = list(race["hands"])
    for field, cards in typed.items():
        hands[seat_of(table, field.removeprefix("hand:"))] = cards
    return {"hands": replace(table, hands=tuple(hands)).hands}


def _set_decks(race: Params, decks: str) -> Params:
    held = [card for hand in race["hands"] for card in hand]
    if str(decks) == "1" and any(held.count(card) > Rules(decks=1).copies for card in held):
        raise InputError("these hands need two decks: clear the cards first")
    return {"decks": decks}


def can_deal(game: Game) -> bool:
    """Whether a deal would neither replace hands that are being played, nor invent a result."""
    held = game.table is not None and any(game.table.hands)
    return not (game.race.winner or (held and begun(game)))


def _deal(race: Params, _: str) -> Params:
    game = game_of(race)
    if not can_deal(game):
        raise InputError("this race is already being played: type its cards, or start a new game")
    return {"hands": table_of(race).dealt(game.race.rules).hands}


def check_in_play(before: Game, after: Game) -> None:
    """Refuse a setting that rewrites what has happened in a race."""
    if after.race.winner:
        raise InputError(f"on that board horse {after.race.winner} would already have won")
    if not any(paid_by_seat(before)):
        return
    if before.dealt and not after.dealt:
        raise InputError("the cards are in play: press Correct this race first, if you mean it")
    if paid_by_seat(before) != paid_by_seat(after):
        raise InputError(
            "that would change fees that are paid: wait for the finish, or press Correct this race"
        )


def _set(key: str) -> Callable[..., Params]:
    return lambda _, value: {key: value}


class Setting(NamedTuple):
    """A change to a race's saved form, and what Undo calls it."""

    change: Callable[..., Params]
    label: str


SETTINGS = {
    **{key: Setting(_set(key), "the rule") for key in RULE_KEYS},
    **{name: Setting(action, "the rule") for name, action in RULE_ACTIONS.items()},
    "board": Setting(_set("board"), "the board"),
    "preset": Setting(RULE_ACTIONS["preset"], "the board"),
    "base": Setting(_set("base"), "the base"),
    "decks": Setting(_set_decks, "the decks"),
    "lead": Setting(lambda race, name: {"lead": seat_of(table_of(race), name)}, "the lead"),
    "hands": Setting(_set_hands, "the cards"),
    "deal": Setting(_deal, "the deal"),
    "clear": Setting(lambda *_: {"hands": []}, "Clear the cards"),
}
