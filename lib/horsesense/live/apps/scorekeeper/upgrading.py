"""How what versions 1 and 2 of the scorekeeper stored becomes a season.

They kept a total for each person and shot, and marked the attempts that had been added to it.
A starting chance is therefore the total less those attempts.
"""

from datetime import date
from itertools import groupby
from typing import NamedTuple

from horsesense.live.apps.scorekeeper.game import NOT_UNDONE, Game, game_of, settled
from horsesense.live.apps.scorekeeper.season import (
    Played,
    Row,
    Season,
    made_up_id,
    minus,
    outcomes_in,
    record_of,
)
from horsesense.live.kit.panel import Params
from horsesense.live.kit.undo import with_step

# Version 1 had one pair and one game, so what it lacks of version 2 starts empty.
_ADDED_IN_2: Params = {"_people": [], "_log": [], "_waiting": [], "_passes": [], "_day": ""}
_GONE_IN_3 = ("added", "_waiting", "_day", "_newcomers")


class _Entry(NamedTuple):
    """An attempt in the old log. The last one of a game names its winner."""

    day: str
    number: int
    who: str
    shot: str
    made: bool
    was_added: bool
    winner: str

    @property
    def row(self) -> Row:
        return [self.who, self.shot, self.made]


class _Total(NamedTuple):
    """One person's chance at one shot, with the attempts that had been added to it."""

    who: str
    shot: str
    chance: str
    in_paint: bool


def _games(log: list[_Entry]) -> list[Played]:
    games: list[Played] = []
    for (day, number), group in groupby(log, key=lambda entry: (entry.day, entry.number)):
        entries = list(group)
        game = {
            "day": day,
            "number": str(number),
            "opened": False,
            "id": made_up_id(day, number, len(games), entries[0].row, len(entries)),
            "attempts": [entry.row for entry in entries],
            "winner": entries[-1].winner,
        }
        games.append(game)
    return games


def _totals(old: Params) -> list[_Total]:
    """The pair's totals were in `shots`, and everybody else's in `_people`."""
    of_the_pair = [
        _Total(who, shot, chance, in_paint)
        for shot, *chances, in_paint in old["shots"]
        for who, chance in zip(old["players"], chances, strict=True)
    ]
    return of_the_pair + [_Total(*row) for row in old["_people"]]


def _added_attempts(old: Params, log: list[_Entry], game: Game) -> list[Row]:
    """Of the game in play, the first few taps had been added, apart from any that were waiting."""
    from_log = [entry.row for entry in log if entry.was_added]
    first_taps = game.rows[: old["added"]]
    return from_log + [row for tap, row in enumerate(first_taps) if tap not in old["_waiting"]]


def _season(old: Params, game: Game) -> Season:
    log = [_Entry(*entry) for entry in old["_log"]]
    games = _games(log)
    totals = _totals(old)
    added = outcomes_in([{"attempts": _added_attempts(old, log, game)}])
    starts = {
        (who, shot): minus(record_of(chance), added.get((who, shot), []))
        for who, shot, chance, _ in totals
    }
    # People and shots that had been removed, but are still spoken of, count as put away.
    people = {total.who: True for total in totals}
    shots = {name: True for name, *_ in old["shots"]}
    in_play = [(who, shot.name) for who in game.players for shot in game.shots]
    for who, shot in [*starts, *outcomes_in(games), *in_play]:
        people.setdefault(who, False)
        shots.setdefault(shot, False)
    paint = {total.shot for total in totals if total.in_paint}
    return Season(people, shots, paint, starts, games)


def _converted(old: Params) -> Params:
    """One state of version 2, in today's parameters."""
    if not old["taps"]:
        old = old | {"game": {}}
    game = game_of(old)
    season = _season(old, game)
    day = old["_day"] or date.today().isoformat()
    began = {
        "day": day,
        "number": season.next_number(day),
        "id": made_up_id(day, len(season.games), game.players),
    }
    kept = {name: value for name, value in old.items() if name not in _GONE_IN_3}
    return settled(kept | season.as_params() | {"_began": began})


def _states(latest: Params) -> list[Params]:
    """Every state that Undo led back to, from the earliest to the latest."""
    states = [latest]
    for _, old_values in reversed(latest["history"]):
        before = states[-1] | old_values
        was_a_tap = old_values.keys() <= {"call"}  # whose step did not note the taps
        if was_a_tap:
            before["taps"] = before["taps"][:-1]
        states.append(before)
    return states[::-1]


def upgraded(old: Params) -> Params:
    """Today's parameters, with a history that undoes the same steps as the old one."""
    earliest, *later = _states(_ADDED_IN_2 | old)
    params: Params = _converted(earliest) | {"history": []}
    for (label, _), state in zip(old["history"], later, strict=True):
        after = _converted(state) | {"history": params["history"]}
        params |= with_step(params, after, label, NOT_UNDONE)
    return params
