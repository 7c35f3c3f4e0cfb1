"""Joining a file to the season.

An attempt is known by its game and its place in it, so none is taken twice. A bare count has no
such identity. Where one meets attempts that it may hold already, the reader is asked, unless every
count is one that those attempts lead to.
"""

import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from horsesense._io.cells import same_name
from horsesense.horse.files.everybody import Everybody
from horsesense.horse.files.players import seats_of
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.season import (
    MADE_UP,
    NO_ATTEMPTS,
    Key,
    Played,
    Season,
    as_known,
    by_key,
    is_count,
    made_up_id,
    minus,
    plus,
    together,
)
from horsesense.live.kit.panel import Params

Row = list[object]  # an attempt: a person, a shot, and whether it went in


def _spellings(ours: Season, file: Everybody, column: int) -> dict[str, str]:
    """For each person (column 0) or shot (1) in games that both have, the name that it has here."""
    held = {game["id"]: game["attempts"] for game in ours.games}
    spellings = dict[str, str]()
    for occasion, attempts in file.attempts.items():
        for theirs, here in zip(attempts, held.get(occasion.id, ()), strict=False):
            spellings.setdefault(str(theirs[column]), here[column])
    named = {*file.people, *file.paint}
    return {theirs: here for theirs, here in spellings.items() if here not in named}


def _in_our_names(params: Params, ours: Season, file: Everybody) -> Season:
    """The file as a season. "Me" and "rival" are the pair, and other spellings are followed."""
    spellings = {"people": _spellings(ours, file, 0), "shots": _spellings(ours, file, 1)}

    def known(name: str, kind: str, here: dict[str, bool]) -> str:
        former = params["_former"].get(kind, {})
        other = former.get(same_name(name)) or spellings[kind].get(name, name)
        return as_known(name, here) if as_known(name, here) in here else as_known(other, here)

    who = {}
    for name, side in zip(file.people, seats_of(file.people), strict=True):
        who[name] = known(name, "people", ours.people)
        if side and not file.is_saved_log and (name in UNNAMED or who[name] not in ours.people):
            nobody = known(UNNAMED[side - 1], "people", ours.people)
            who[name] = nobody if nobody in ours.people else params["players"][side - 1]
    shot = {name: known(name, "shots", ours.shots) for name in file.paint}
    games = [
        occasion._asdict()
        | {"attempts": [[who[name], shot[at], made] for name, at, made in attempts]}
        | {"winner": who.get(file.winners.get(occasion, ""), ""), "opened": True}
        for occasion, attempts in file.attempts.items()
    ]
    return Season(
        dict.fromkeys(who.values(), True),
        dict.fromkeys(shot.values(), True),
        {shot[name] for name, in_paint in file.paint.items() if in_paint},
        together(((who[name], shot[at]), record) for (name, at), record in file.records.items()),
        games,
    )


def _occasion(game: Played) -> object:
    """A game's date and number. A spreadsheet may have rewritten the date."""
    return *sorted(int(part[-2:]) for part in re.findall(r"\d+", game["day"])), game["number"]


def _is_corrected(here: list[Row], theirs: list[Row]) -> bool:
    """Whether their attempts begin with ours, but for a few."""
    same = sum(a == b for a, b in zip(here, theirs, strict=False))
    return len(theirs) >= len(here) and 4 * same >= 3 * len(here)


def _beyond(here: list[Row], theirs: list[Row]) -> list[Row] | None:
    """Their other attempts, if they have all of ours in some order."""
    wanted, others = Counter(map(tuple, here)), []
    for attempt in theirs:
        if wanted[tuple(attempt)]:
            wanted[tuple(attempt)] -= 1
        else:
            others.append(attempt)
    return None if wanted.total() else others


def _not_here(attempts: list[Row], alike: list[Played], included: bool) -> list[Row]:
    """What is new in a game with no id of its own. An inexact copy needs the reader's word."""
    unmatched = []
    for here in alike:
        size = len(here["attempts"])
        if attempts[:size] == here["attempts"][: len(attempts)]:
            attempts = attempts[size:]
        else:
            unmatched.append(here)
    if not included:
        return attempts
    for here in unmatched:
        size = len(here["attempts"])
        if (others := _beyond(here["attempts"], attempts)) is not None:
            attempts = others
        elif here["opened"] and _is_corrected(here["attempts"], attempts):
            here["attempts"], attempts = attempts[:size], attempts[size:]
    return attempts


def _games(ours: Season, theirs: Season, included: bool) -> tuple[list[Played], list[Played]]:
    """Our games, with any other copies of those that were opened, and their new ones."""
    games, new, loose = list(map(dict, ours.games)), [], defaultdict(list)
    by_id = {game["id"]: game for game in games}
    for game in games:
        if game["id"].startswith(MADE_UP):
            loose[_occasion(game)].append(game)
    for game in theirs.games:
        rest = game["attempts"]
        if here := by_id.get(game["id"]):
            if here["opened"] and rest != here["attempts"][: len(rest)]:
                here |= {"attempts": rest, "winner": game["winner"]}
            continue
        has_own_id = game["id"] and not game["id"].startswith(MADE_UP)
        alike = [] if has_own_id else loose[_occasion(game)]
        rest = _not_here(rest, alike, included)
        if rest and game["id"] and rest == game["attempts"]:
            new.append(game)
        elif rest:
            made_up = made_up_id(_occasion(game), len(alike), rest)
            new.append(game | {"attempts": rest, "id": made_up})
    return games, new


class _Overlap(NamedTuple):
    """A count from one side, and a start and attempts from the other."""

    total: Record
    start: Record | None
    outcomes: list[bool]

    @property
    def is_explained(self) -> bool:
        """Whether the start and the first so many attempts come to the count."""
        more = (self.total.tries or 0) - (plus(self.start, 0, 0).tries or 0)
        if not 0 <= more <= len(self.outcomes):
            return False
        return plus(self.start, sum(self.outcomes[:more]), more) == self.total

    def start_within(self) -> Record | None:
        """The start, if the count includes the attempts. One that is too small cannot."""
        if self.is_explained:
            return self.start
        rest = minus(self.total, self.outcomes)
        fits = plus(rest, sum(self.outcomes), len(self.outcomes)) == self.total
        return rest if fits else self.total


def _joined(ours: Season, theirs: Season, file: Everybody, included: bool) -> Season:
    games, new_games = _games(ours, theirs, included)
    new = by_key(new_games)
    overlaps: dict[Key, _Overlap]
    if theirs.games or file.is_saved_log:
        given = theirs.starts
        if not file.is_saved_log:  # it is all that there is to go by, so it counts from the first
            given = dict.fromkeys(new, NO_ATTEMPTS) | given
        # A log replaces no start, but for a percentage by a count.
        better = {k: s for k, s in given.items() if s.tries and not is_count(ours.starts.get(k))}
        starts = ours.starts | {k: s for k, s in given.items() if k not in ours.starts} | better
        overlaps = {
            key: _Overlap(ours.starts[key], given.get(key), outcomes)
            for key, outcomes in new.items()
            if ours.starts.get(key, NO_ATTEMPTS).tries and outcomes == theirs.outcomes[key]
        }
    else:
        starts = ours.starts | theirs.starts
        overlaps = {
            key: _Overlap(count, ours.starts.get(key), ours.outcomes.get(key, []))
            for key, count in theirs.starts.items()
            if count.tries
        }
    is_from_here = file.is_saved_log or not theirs.games
    if included or (is_from_here and all(each.is_explained for each in overlaps.values())):
        within = {key: overlap.start_within() for key, overlap in overlaps.items()}
        starts = {key: start for key, start in (starts | within).items() if start}
    changed = [key for key, start in starts.items() if start != ours.starts.get(key)]
    changed += [k for k, made in by_key(games + new_games).items() if made != ours.outcomes.get(k)]
    return Season(
        ours.people | {who: True for who, _ in changed},
        ours.shots | {shot: True for _, shot in changed},
        ours.paint | (theirs.paint - ours.shots.keys()),
        starts,
        games + new_games,
    )


def opened(params: Params, file: Everybody, included: bool) -> tuple[Season, list[str]]:
    """The whole season with a file in it, and the pair. Whoever is not in it may make way."""
    ours = whole_season(params)
    theirs = _in_our_names(params, ours, file)
    if _joined(ours, theirs, file, included) == ours:
        return ours, params["players"]
    season = _joined(ours.without_examples(), theirs, file, included)
    newcomers = [name for name in theirs.people if name in season.people.keys() - ours.people]
    players = [
        newcomers.pop(0) if newcomers and name not in theirs.people else name
        for name in params["players"]
    ]
    in_use = {*players, *params["game"].get("players", ())}
    in_use |= {who for who, _ in (*season.starts, *season.outcomes)}
    people = {n: here for n, here in season.people.items() if n in in_use or n not in UNNAMED}
    return replace(season, people=people), players
