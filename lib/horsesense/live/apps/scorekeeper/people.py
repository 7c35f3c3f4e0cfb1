"""Everybody that the scorekeeper knows, and which two of them play.

`_people` has a row for each person and shot, but for those that the `players` have in `shots`.
The `_newcomers` are names just typed over others, which may be other spellings.
"""

from statistics import mean
from typing import Any

from horsesense._core.checks import InputError
from horsesense._core.words import listed
from horsesense._io.cells import same_name
from horsesense.horse.files.values import parse_chance
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse_shots import Records, edited, records, typed_players
from horsesense.live.apps.scorekeeper.log import Entry, added_to, entries, kept
from horsesense.live.kit.panel import Params


def everybody(params: Params) -> list[str]:
    """Their names, in order."""
    return sorted({who for who, _ in records(params)}, key=same_name)


def holding(params: Params, known: Records) -> Params:
    """The parameters with these records, for the players and the shots that they have."""
    players = params["players"]
    rows = [
        [shot, *(known[who, shot][0] for who in players), paint]
        for shot, *_, paint in params["shots"]
    ]
    listed_now = {(who, cells[0]) for who in players for cells in rows}
    people = [[*key, *record] for key, record in known.items() if key not in listed_now]
    return params | {"shots": rows, "_people": people}


def _guess(known: Records, shot: str) -> str:
    chances = (text for (_, name), (text, _) in known.items() if name == shot)
    return (
        f"{min(max(mean(parse_chance(text, shot, False).p for text in chances), 0.01), 0.99):.0%}"
    )


def seated(params: Params, players: list[str]) -> Params:
    """The parameters for another pair. Only someone whose chances are all counts gets no guess."""
    known, said = records(params), []
    paint = {shot: painted for (_, shot), (_, painted) in reversed(known.items())}
    listed_now = [cells[0] for cells in params["shots"]]
    for who in players:
        counts = [" of " in text for (name, _), (text, _) in known.items() if name == who]
        lacking = [shot for shot in listed_now if (who, shot) not in known]
        if lacking and (not counts or not all(counts) or lacking == listed_now):
            known |= {(who, shot): (_guess(known, shot), paint[shot]) for shot in lacking}
            said.append(f"{who} has the others' average, as a guess, at {listed(lacking)}.")
    every = dict.fromkeys([*listed_now, *(shot for _, shot in known)])
    shots = [[shot, paint[shot]] for shot in every if all((who, shot) in known for who in players)]
    if left := [shot for shot in listed_now if [shot, paint[shot]] not in shots]:
        said.append(f"Left out until both have tried it: {listed(left)}.")
    if not shots:
        raise InputError(f"{listed(players)} have no shot in common")
    changes = {"players": players, "shots": shots, "reading": " ".join(said), "_newcomers": {}}
    return holding(params | changes, known)


def renamed(params: Params, people: dict[str, str], shots: dict[str, str]) -> Params:
    """The parameters with other names for some people and shots, wherever they stand."""
    spelt = {same_name(old): new for old, new in people.items()}

    def who(name: str) -> str:
        return spelt.get(same_name(name), name)

    def settings(old: Params, shots: dict[str, str]) -> Params:
        rows = [[shots.get(shot, shot), *rest] for shot, *rest in old["shots"]]
        return old | {"players": list(map(who, old["players"])), "shots": rows}

    # A game that waits may have a shot of the new name already, and then it keeps its own names.
    played = [cells[0] for cells in params["game"].get("shots", ())]
    in_game = shots if len({same_name(shots.get(s, s)) for s in played}) == len(played) else {}
    return settings(params, shots) | {
        "game": params["game"] and settings(params["game"], in_game),
        "taps": [[in_game.get(shot, shot), made] for shot, made in params["taps"]],
        "call": in_game.get(params["call"], params["call"]),
        "_people": [[who(n), shots.get(shot, shot), *rest] for n, shot, *rest in params["_people"]],
        "_log": [
            e._replace(player=who(e.player), shot=shots.get(e.shot, e.shot), winner=who(e.winner))
            for e in (Entry(*entry) for entry in params["_log"])
        ],
    }


def fields(params: Params, typed: dict[str, Any]) -> Params:
    """A name that is typed is that person, or somebody new. "You" and "Rival" are nobody yet."""
    names, known = typed_players(params, typed), set(map(same_name, everybody(params)))
    new = {
        n: old for n, old in zip(names, params["players"], strict=True) if same_name(n) not in known
    }
    named = {old: n for n, old in new.items() if old in UNNAMED and old not in names}
    params = renamed(params, {name: name for name in names} | named, {})
    if names != params["players"]:
        asked = {n: old for n, old in (params["_newcomers"] | new).items() if old not in named}
        params = seated(params, names)
        params["_newcomers"] = {
            n: old for n, old in asked.items() if n in names and old not in names
        }
    rows, shots = edited(params["shots"], typed)
    return renamed(params, {}, shots) | {"shots": rows}


def respelt(params: Params, name: str) -> Params:
    """A newcomer is the player whose name they were typed over, and needs no guesses."""
    if not (old := params["_newcomers"].get(name)):
        return {}
    others = {n: was for n, was in params["_newcomers"].items() if n != name}
    back = forget(seated(params, [old if n == name else n for n in params["players"]]), name)
    return renamed(back, {old: name}, {}) | {"_newcomers": others}


def seat(params: Params, name: str, side: str) -> Params:
    """Choose one of the pair. Choosing the other player swaps them."""
    if name not in everybody(params):
        raise InputError(f"there is no player called {name} any more")
    pair = dict(zip("12", params["players"], strict=True))
    pair = {n: pair[side] if old == name else old for n, old in pair.items()} | {side: name}
    return seated(params, list(pair.values()))


def forget(params: Params, name: str) -> Params:
    """Drop the chances of somebody who is not playing. Their games stay in the log."""
    return params | {
        "_people": [row for row in params["_people"] if row[0] != name],
        "_newcomers": {},
    }


def brought_in(params: Params, changes: Params, given: Records, whole: bool) -> Params:
    """Replace some people's records. Unless they are `whole`, add what was counted here."""
    names = {who for who, _ in given}
    params = renamed(params, {name: name for name in names}, {})
    known = {key: old for key, old in records(params).items() if key[0] not in (*names, *UNNAMED)}
    log = entries(params)
    again = (n for n, entry in enumerate(log) if entry.counted and entry.player in names)
    known, log = added_to(given | known, log, () if whole else again)
    if whole:
        log = [entry._replace(counted=entry.counted or entry.player in names) for entry in log]
    return holding(params | changes | kept(params, log) | {"_newcomers": {}}, known)
