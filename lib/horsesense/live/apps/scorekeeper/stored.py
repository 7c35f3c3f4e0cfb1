"""How the season is saved, in the browser and as a log, and how earlier versions open."""

import json
import re
from collections import UserString
from datetime import date
from itertools import groupby

from horsesense._io.sheets import csv_text
from horsesense.horse.files.everybody import LOG_TITLES, STARTS_AT, WON_BY
from horsesense.live.apps.scorekeeper.game import PASSING, game_of, settled
from horsesense.live.apps.scorekeeper.season import (
    Played,
    Season,
    by_key,
    made_up_id,
    minus,
    record_of,
    written,
)
from horsesense.live.kit.panel import Params
from horsesense.live.kit.undo import with_step

_FORMAT, _VERSION = "horsesense-scorekeeper", 3
# Version 1 had one pair and one game, so what it lacks of version 2 starts empty.
_ADDED_IN_2: Params = {"_people": [], "_log": [], "_waiting": [], "_passes": [], "_day": ""}
_GONE_IN_3 = ("added", "_waiting", "_day", "_newcomers")


def store(params: Params) -> dict[str, str]:
    """What the site keeps."""
    kept: Params = params | {"offer": {}, "_asking": []}
    return {"game": json.dumps({"format": _FORMAT, "version": _VERSION, "params": kept})}


def log_file(season: Season) -> str:
    """A row for each starting chance, and then one for each attempt."""

    def figure(text: str) -> object:  # which a spreadsheet may take for a date or a number
        return UserString(text) if re.fullmatch(r"\d[\d./-]*", text) else text

    paint = {shot: "yes" if shot in season.paint else "no" for shot in season.shots}
    rows = list[tuple[object, ...]]()
    for (who, shot), start in season.starts.items():
        result, note = (written(start), "") if start.tries else ("", STARTS_AT + written(start))
        rows.append((who, shot, result, paint[shot], "", "", "", note))
    for game in season.games:
        occasion = figure(game["day"]), figure(game["number"]), game["id"]
        for who, shot, made in game["attempts"]:
            rows.append((who, shot, "made" if made else "missed", paint[shot], *occasion, ""))
        if game["winner"]:
            rows[-1] = *rows[-1][:-1], WON_BY + game["winner"]
    return csv_text([LOG_TITLES, *rows])


def _from_totals(old: Params) -> Params:
    """Version 2 kept totals, and marked the attempts that had been added to them."""
    if not old["taps"]:
        old = old | {"game": {}}
    game, games, added = game_of(old), list[Played](), []
    for (day, number), group in groupby(old["_log"], key=lambda entry: entry[:2]):
        entries = list(group)
        occasion = {"day": day, "number": str(number), "opened": False}
        occasion["id"] = made_up_id(day, number, len(games), entries[0][2:5], len(entries))
        games.append(occasion | {"attempts": [e[2:5] for e in entries], "winner": entries[-1][6]})
        added += [entry[2:5] for entry in entries if entry[5]]
    added += [row for n, row in enumerate(game.rows[: old["added"]]) if n not in old["_waiting"]]
    counted = by_key([{"attempts": added}])
    rows = [
        [who, row[0], row[side], row[3]]
        for row in old["shots"]
        for side, who in enumerate(old["players"], 1)
    ]
    rows += old["_people"]
    played = [*by_key(games), *((who, s.name) for who in game.players for s in game.shots)]
    people = {who: True for who, *_ in rows}
    shots = {name: True for name, *_ in old["shots"]}
    season = Season(
        people | {who: False for who, _ in played if who not in people},
        shots | {shot: False for _, shot, *_ in [*rows, *played] if shot not in shots},
        {shot for _, shot, _, in_paint in rows if in_paint},
        {(n, s): minus(record_of(text), counted.get((n, s), [])) for n, s, text, _ in rows},
        games,
    )
    day = old["_day"] or date.today().isoformat()
    began = {
        "day": day,
        "number": season.next_number(day),
        "id": made_up_id(day, len(games), game.players),
    }
    kept = {name: value for name, value in old.items() if name not in _GONE_IN_3}
    return settled(kept | season.as_params() | {"_began": began})


def _from_version_2(old: Params) -> Params:
    """Every state that Undo led back to is converted too."""
    states = [old]
    for _, before in reversed(old["history"]):
        is_tap = before.keys() <= {"call"}
        states.append(states[-1] | before | ({"taps": states[-1]["taps"][:-1]} if is_tap else {}))
    params: Params = _from_totals(states.pop()) | {"history": []}
    for label, _ in old["history"]:
        after = _from_totals(states.pop()) | {"history": params["history"]}
        params |= with_step(params, after, label, PASSING)
    return params


def params_in(text: str) -> Params:
    """The inverse of `store`. Damage shows as one of Python's own errors."""
    saved = json.loads(text)
    if saved["format"] != _FORMAT or saved["version"] not in (1, 2, _VERSION):
        raise ValueError(text)
    params: Params = saved["params"]
    return params if saved["version"] == _VERSION else _from_version_2(_ADDED_IN_2 | params)
