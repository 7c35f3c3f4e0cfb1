"""Joining a file to the season, and the two files that the scorekeeper saves.

An attempt is known by its game and its place in it, so none is taken twice. A bare count has no
such identity. Where one meets attempts that it may hold already, the reader is asked, unless every
count is one that those attempts lead to.
"""

import re
from collections import UserString, defaultdict
from dataclasses import replace
from typing import NamedTuple

from horsesense._io.cells import same_name
from horsesense._io.sheets import csv_text
from horsesense.horse.files.everybody import LOG_TITLES, Everybody
from horsesense.horse.files.players import seats_of
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.season import (
    NO_ATTEMPTS,
    Key,
    Played,
    Season,
    as_known,
    by_key,
    is_count,
    minus,
    plus,
    together,
)
from horsesense.live.kit.panel import Params


def log_file(season: Season) -> str:
    """A row for each starting count, and then one for each attempt."""

    def figure(text: str) -> object:  # which a spreadsheet may take for a date or a number
        return UserString(text) if re.fullmatch(r"\d[\d./-]*", text) else text

    paint = {shot: "yes" if shot in season.paint else "no" for shot in season.shots}
    rows: list[tuple[object, ...]] = [
        (who, shot, str(start), paint[shot], "", "", "")
        for (who, shot), start in season.starts.items()
        if start.tries
    ]
    for game in season.games:
        occasion = figure(game["day"]), figure(game["number"]), game["id"]
        for who, shot, made in game["attempts"]:
            rows.append((who, shot, "made" if made else "missed", paint[shot], *occasion))
    return csv_text([LOG_TITLES, *rows])


def _in_our_names(params: Params, ours: Season, file: Everybody) -> Season:
    """The file as a season. "Me" and "rival" are the pair, and former names are followed."""

    def known(name: str, kind: str, here: dict[str, bool]) -> str:
        now = params["_former"].get(kind, {}).get(same_name(name), name)
        return as_known(name, here) if as_known(name, here) in here else as_known(now, here)

    who = {}
    for name, side in zip(file.people, seats_of(file.people), strict=True):
        who[name] = known(name, "people", ours.people)
        if side and (who[name] not in ours.people or name in UNNAMED):
            nobody = known(UNNAMED[side - 1], "people", ours.people)
            who[name] = nobody if nobody in ours.people else params["players"][side - 1]
    shot = {name: known(name, "shots", ours.shots) for name in file.paint}
    games = [
        occasion._asdict()
        | {"attempts": [[who[name], shot[at], made] for name, at, made in attempts]}
        | {"winner": "", "opened": True}
        for occasion, attempts in file.attempts.items()
    ]
    return Season(
        dict.fromkeys(who.values(), True),
        dict.fromkeys(shot.values(), True),
        {shot[name] for name, in_paint in file.paint.items() if in_paint},
        together(((who[name], shot[at]), record) for (name, at), record in file.records.items()),
        games,
    )


def _identity(game: Played) -> object:
    """Without an id, its date and number. A spreadsheet may have rewritten the date."""
    day = sorted(int(figures[-2:]) for figures in re.findall(r"\d+", game["day"]))
    return game["id"] or (*day, game["number"])


def _new_games(ours: Season, theirs: Season) -> list[Played]:
    """Their games, less the attempts that are here."""
    held, new = defaultdict(list), []
    for game in ours.games:
        held[_identity(game)].append(game)
    for game in theirs.games:
        rest = game["attempts"]
        for part in held[_identity(game)]:
            here = part["attempts"]
            if part["id"] and not part["opened"]:  # it was played here, so we know best
                rest = []
            elif part["id"] or rest[: len(here)] == here[: len(rest)]:
                rest = rest[len(here) :]
        if rest:
            new.append(game | {"attempts": rest})
    return new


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
    games = _new_games(ours, theirs)
    new = by_key(games)
    overlaps: dict[Key, _Overlap]
    if theirs.games or file.is_saved_log:  # a log never replaces a count
        starts = dict.fromkeys(new, NO_ATTEMPTS) | ours.starts
        starts |= {k: s for k, s in theirs.starts.items() if not is_count(ours.starts.get(k))}
        overlaps = {
            key: _Overlap(ours.starts[key], theirs.starts.get(key, NO_ATTEMPTS), outcomes)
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
    changed = [*new, *(key for key in starts if starts[key] != ours.starts.get(key))]
    return Season(
        ours.people | {who: True for who, _ in changed},
        ours.shots | {shot: True for _, shot in changed},
        ours.paint | (theirs.paint - ours.shots.keys()),
        starts,
        ours.games + games,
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
