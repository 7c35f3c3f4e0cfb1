"""A change to the list of names. Where it could move money, the table is asked about each name.

The question is ``[text, settled]``: what was typed, and the names that have been answered for.
"""

from collections.abc import Collection
from typing import Any

from horsesense._core.words import dollars
from horsesense.derby.money import Evening
from horsesense.live.apps.tracker import setup, state
from horsesense.live.kit.panel import Params


def _folded(race: Params) -> set[str]:
    return {name.casefold() for name in race["players"]}


def renamed(params: Params, names: dict[str, str], only: int | None = None) -> Params:
    """Change some names all through the evening, or in `only` one race."""
    new, races = {old.casefold(): name for old, name in names.items()}, state.races_of(params)
    for index, race in enumerate(races):
        if only in (None, index):
            races[index] = race | {"players": [new.get(n.casefold(), n) for n in race["players"]]}
    return params | state.params_of(Evening(tuple(map(state.game_of, races))))


def question(params: Params, text: str, settled: Collection[str]) -> tuple[str, dict[str, Any]]:
    """The next name to ask about, if there is one, and the answers: each value with its words."""
    ready, index = state.being_set_up(params)
    races, names = state.races_of(ready), setup.names_in(text)
    race, others = races[index], races[:index] + races[index + 1 :]
    game, earlier = state.game_of(race), set[str]().union(*map(_folded, others))
    gone = [
        old
        for old in race["players"]
        if old not in names and (state.begun(game) or old.casefold() in earlier)
    ]
    name = next((n for n in names if gone and n not in race["players"] and n not in settled), "")
    totals = {n.casefold(): cents for n, cents in state.evening_of(ready).totals().items()}

    def with_money(who: str) -> str:
        cents = totals.get(who.casefold())
        return f"{who} ({dollars(cents / 100, signed=True)})" if cents else who

    back = name.casefold() in earlier
    answers = {
        f"same:{old}": f"The same person as {with_money(old)}: "
        + ("add their money together" if back else "keep the money")
        for old in gone
        if not any({old.casefold(), name.casefold()} <= _folded(each) for each in others)
    }
    who = f"{with_money(name)}, back again" if back else "Somebody new"
    seats = {new: old for old, new in setup.replaced(race["players"], names).items()}
    if old := seats.get(name, "") if state.begun(game) else "":
        paid = dollars(setup.owed(game)[race["players"].index(old)] / 100)
        who += f", who takes over all of race {index + 1} from {old}: the cards, and {paid} paid"
    return name, answers | {f"new:{old}": who}
