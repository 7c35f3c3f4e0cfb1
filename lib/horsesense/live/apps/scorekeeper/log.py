"""Every attempt that the scorekeeper has seen, and adding them to the counts.

The `_log` holds the earlier games. Of the taps of the game on show, the first `added` are in the
counts, except those that are listed in `_waiting`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from horsesense._io.sheets import csv_text
from horsesense.horse.files.values import parse_chance
from horsesense.live.apps.horse_shots import Records, records
from horsesense.live.apps.scorekeeper.game import game_of
from horsesense.live.kit.panel import Params

ENOUGH = 10  # attempts, before their count takes the place of a percentage
_RESULTS = ("missed", "made")


class Entry(NamedTuple):
    """One attempt. Games are numbered within their day, and the last attempt names the winner."""

    day: str
    game: int
    player: str
    shot: str
    made: bool
    counted: bool
    winner: str


def entries(params: Params) -> list[Entry]:
    """The log, and then the game on show."""
    log, game, day = [Entry(*entry) for entry in params["_log"]], game_of(params), params["_day"]
    number = 1 + max((entry.game for entry in log if entry.day == day), default=0)
    for n, (moment, shot, made) in enumerate(game.attempts):
        who, counted = game.players[moment.shooter - 1], n < params["added"]
        log.append(
            Entry(day, number, who, shot.name, made, counted and n not in params["_waiting"], "")
        )
    if game.winner:
        log[-1] = log[-1]._replace(winner=game.players[game.winner - 1])
    return log


def kept(params: Params, log: list[Entry]) -> Params:
    """The inverse of `entries`."""
    earlier, taps = log[: len(params["_log"])], log[len(params["_log"]) :]
    added = max((n for n, entry in enumerate(taps, 1) if entry.counted), default=0)
    waiting = [n for n in range(added) if not taps[n].counted]
    return {"_log": earlier, "added": added, "_waiting": waiting}


def added_to(
    known: Records, log: list[Entry], places: Iterable[int]
) -> tuple[Records, list[Entry]]:
    """Add the attempts at these places in the log. A percentage is no count, so it adds nothing."""
    known, log, groups = dict(known), list(log), defaultdict(list)
    for n in places:
        groups[log[n].player, log[n].shot].append(n)
        log[n] = log[n]._replace(counted=False)
    for key in groups.keys() & known.keys():
        (chance, paint), group = known[key], groups[key]
        record = parse_chance(chance, key[1], percentages=False)
        if record.tries or len(group) >= ENOUGH:
            made = record.makes + sum(log[n].made for n in group)
            known[key] = f"{made} of {(record.tries or 0) + len(group)}", paint
            for n in group:
                log[n] = log[n]._replace(counted=True)
    return known, log


def learned(params: Params) -> tuple[Records, list[Entry]]:
    """The records and the log, once all that can be added has been."""
    log = entries(params)
    return added_to(records(params), log, (n for n, entry in enumerate(log) if not entry.counted))


def wins_today(log: list[Entry]) -> list[tuple[str, int]]:
    """Everybody who has played today, with the most wins first."""
    today = [entry for entry in log if entry.day == date.today().isoformat()]
    wins = Counter({entry.player: 0 for entry in today})
    wins.update(entry.winner for entry in today if entry.winner)
    return wins.most_common()


def log_file(log: list[Entry], known: Records) -> str:
    """A row for each attempt, as `horsesense horse` reads them."""
    paint = {shot for (_, shot), (_, painted) in known.items() if painted}
    rows = (
        (who, shot, _RESULTS[made], "yes" if shot in paint else "no", date.fromisoformat(day), game)
        for day, game, who, shot, made, _, _ in log
    )
    return csv_text([("player", "shot", "result", "paint", "date", "game"), *rows])
