"""Changes to one race's rules, players and cards. Each takes its saved form and gives changes."""

import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

from horsesense._core.checks import InputError
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.money import Game
from horsesense.derby.rules import Table, dice_fees
from horsesense.live.apps.derby.rules import RULE_ACTIONS
from horsesense.live.apps.tracker.state import begun, game_of
from horsesense.live.kit.panel import Params


def _table(race: Params) -> Table:
    if (table := game_of(race).table) is None:
        raise InputError("name the players first")
    return table


def _seat_of(race: Params, player: str) -> int:
    if player not in (players := _table(race).players):
        raise InputError(f'there is no player called "{player}" any more')
    return players.index(player)


def names_in(text: str) -> list[str]:
    """The names that were typed."""
    return [name.strip() for name in re.split(r"[,\n]", text) if name.strip()]


def replaced(old: list[str], names: list[str]) -> dict[str, str]:
    """The names that have gone, each with the new one that seems to stand for it."""
    gone, come, pairs = [n for n in old if n not in names], [n for n in names if n not in old], {}
    for name in list(come):
        for close in get_close_matches(name, gone, 1):
            pairs[gone.pop(gone.index(close))] = come.pop(come.index(name))
    return pairs | dict(zip(gone, come, strict=False))


def _set_players(race: Params, text: str) -> Params:
    names, taking_over = names_in(text), replaced(race["players"], names_in(text))
    old = [taking_over.get(name, name) for name in race["players"]]
    hands = dict(zip(old, race["hands"], strict=False))
    leader = old[race["lead"]] if old else None
    lead = names.index(leader) if leader in names else race["lead"] % max(len(names), 1)
    return {"players": names, "hands": [hands.get(name, []) for name in names], "lead": lead}


def _set_hands(race: Params, typed: dict[str, str]) -> Params:
    hands = list(race["hands"])
    for field, cards in typed.items():
        hands[_seat_of(race, field.removeprefix("hand:"))] = cards
    return {"hands": replace(_table(race), hands=tuple(hands)).hands}


def _set_decks(race: Params, decks: str) -> Params:
    held = [card for hand in race["hands"] for card in hand]
    if str(decks) == "1" and any(held.count(card) > 4 for card in held):
        raise InputError("these hands need two decks: clear the cards first")
    return {"decks": decks}


def can_deal(game: Game) -> bool:
    """Whether a deal would neither replace hands that are being played, nor invent a result."""
    held = game.table is not None and any(game.table.hands)
    return not (game.race.winner or (held and begun(game)))


def _deal(race: Params, _: str) -> Params:
    if not can_deal(game := game_of(race)):
        raise InputError("this race is already being played: type its cards, or start a new game")
    return {"hands": _table(race).dealt(game.race.rules).hands}


def owed(game: Game) -> list[int]:
    """What each seat has paid, as far as that is known."""
    if game.dealt:
        return list(game.paid().values())
    paid = [0] * len(game.table.players) if game.table else []
    for seat, fee in dice_fees(game.race, game.table) if game.table else ():
        paid[seat] += fee * game.race.rules.cents
    return paid


def check_in_play(before: Game, after: Game) -> None:
    """Refuse a setting that rewrites what has happened in a race."""
    if after.race.winner:
        raise InputError(f"on that board horse {after.race.winner} would already have won")
    if not before.table or not any(owed(before)):
        return
    if before.dealt and not after.dealt:
        raise InputError("the cards are in play: press Correct this race first, if you mean it")
    then, now = owed(before), owed(after if before.dealt else _without_cards(after))
    if after.table and set(after.table.players) == set(before.table.players):
        now = [now[after.table.players.index(name)] for name in before.table.players]
    if now != then:
        raise InputError(
            "that would change fees that are paid: press Correct this race first, if you mean it"
        )


def _without_cards(game: Game) -> Game:
    return replace(game, table=game.table and replace(game.table, hands=()))


def _set(key: str) -> Callable[..., Params]:
    return lambda _, value: {key: value}


#: Each change, with what Undo calls it.
SETTINGS: dict[str, tuple[Callable[..., Params], str]] = {
    **{key: (_set(key), "the rule") for key in RULE_KEYS},
    **{name: (action, "the rule") for name, action in RULE_ACTIONS.items()},
    "board": (_set("board"), "the board"),
    "preset": (RULE_ACTIONS["preset"], "the board"),
    "base": (_set("base"), "the base"),
    "decks": (_set_decks, "the decks"),
    "lead": (lambda race, name: {"lead": _seat_of(race, name)}, "the lead"),
    "names": (_set_players, "the names"),
    "fields": (_set_hands, "the cards"),
    "deal": (_deal, "the deal"),
    "clear": (lambda *_: {"hands": []}, "Clear the cards"),
}
