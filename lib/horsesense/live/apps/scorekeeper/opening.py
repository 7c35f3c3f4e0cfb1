"""Joining a file to the season.

An attempt is known by its game and its place in it, so none is taken twice. A bare count has no
such identity. Where one meets attempts that it may hold already, the reader is asked whether they
are `included`, unless every count is one that those attempts lead to.
"""

from dataclasses import replace
from typing import NamedTuple

from horsesense.horse.files.everybody import Everybody
from horsesense.horse.files.values import Record
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.scorekeeper.copies import merge_games
from horsesense.live.apps.scorekeeper.game import whole_season
from horsesense.live.apps.scorekeeper.season import (
    NO_ATTEMPTS,
    Key,
    Played,
    Season,
    is_count,
    minus,
    outcomes_in,
    plus,
)
from horsesense.live.apps.scorekeeper.spellings import in_our_names
from horsesense.live.kit.panel import Params

Starts = dict[Key, Record]


class _Overlap(NamedTuple):
    """A count from one side, and a start and attempts from the other."""

    total: Record
    start: Record | None
    outcomes: list[bool]

    @property
    def is_explained(self) -> bool:
        """Whether the start and the first so many attempts come to the count."""
        tries_at_start = (self.start or NO_ATTEMPTS).tries or 0
        more = (self.total.tries or 0) - tries_at_start
        if not 0 <= more <= len(self.outcomes):
            return False
        return plus(self.start, sum(self.outcomes[:more]), more) == self.total

    def start_if_included(self) -> Record | None:
        """The start, if the count includes the attempts. One that is too small stays whole."""
        if self.is_explained:
            return self.start
        rest = minus(self.total, self.outcomes)
        fits = plus(rest, sum(self.outcomes), len(self.outcomes)) == self.total
        return rest if fits else self.total


def _starts_with_a_list(ours: Season, theirs: Season) -> tuple[Starts, dict[Key, _Overlap]]:
    """A list of chances replaces our starts. Its counts may include the attempts in our log."""
    overlaps = {
        key: _Overlap(count, ours.starts.get(key), ours.outcomes.get(key, []))
        for key, count in theirs.starts.items()
        if count.tries
    }
    return ours.starts | theirs.starts, overlaps


def _starts_with_a_log(
    ours: Season, theirs: Season, new_games: list[Played], is_saved_log: bool
) -> tuple[Starts, dict[Key, _Overlap]]:
    """A log only fills in our starts, or gives a count for a percentage.

    Our counts may include its attempts, where all of them are new to our log.
    """
    new = outcomes_in(new_games)
    their_starts = theirs.starts
    if not is_saved_log:  # its attempts are all that there is to go by, so they count at once
        their_starts = dict.fromkeys(new, NO_ATTEMPTS) | their_starts
    starts = dict(ours.starts)
    for key, start in their_starts.items():
        if key not in ours.starts or (start.tries and not is_count(ours.starts[key])):
            starts[key] = start
    overlaps = {
        key: _Overlap(ours.starts[key], their_starts.get(key), outcomes)
        for key, outcomes in new.items()
        if ours.starts.get(key, NO_ATTEMPTS).tries and outcomes == theirs.outcomes[key]
    }
    return starts, overlaps


def _starts(
    ours: Season, theirs: Season, new_games: list[Played], is_saved_log: bool, included: bool
) -> Starts:
    if theirs.games or is_saved_log:
        starts, overlaps = _starts_with_a_log(ours, theirs, new_games, is_saved_log)
    else:
        starts, overlaps = _starts_with_a_list(ours, theirs)
    # A log that no scorekeeper saved could match a count by chance, so it is always asked about.
    may_be_ours = is_saved_log or not theirs.games
    if included or (may_be_ours and all(overlap.is_explained for overlap in overlaps.values())):
        lessened = {key: overlap.start_if_included() for key, overlap in overlaps.items()}
        return {key: start for key, start in (starts | lessened).items() if start}
    return starts


def _joined(ours: Season, theirs: Season, is_saved_log: bool, included: bool) -> Season:
    """Both seasons as one. A person or a shot that gains something is here, even if put away."""
    our_games, new_games = merge_games(ours, theirs, included)
    games = our_games + new_games
    starts = _starts(ours, theirs, new_games, is_saved_log, included)
    changed = [key for key, start in starts.items() if start != ours.starts.get(key)]
    changed += [key for key, made in outcomes_in(games).items() if made != ours.outcomes.get(key)]
    return Season(
        people=ours.people | {who: True for who, _ in changed},
        shots=ours.shots | {shot: True for _, shot in changed},
        paint=ours.paint | (theirs.paint - ours.shots.keys()),
        starts=starts,
        games=games,
    )


def _next_pair(players: list[str], newcomers: list[str], theirs: Season) -> list[str]:
    """A player who is not in the file makes way for somebody whom it has brought."""
    waiting = iter(newcomers)
    return [name if name in theirs.people else next(waiting, name) for name in players]


def _without_unnamed(season: Season, playing: set[str]) -> Season:
    """The season without "You" and "Rival", unless they are playing or have something on record."""
    on_record = {who for who, _ in [*season.starts, *season.outcomes]}
    unused = set(UNNAMED) - playing - on_record
    people = {name: is_here for name, is_here in season.people.items() if name not in unused}
    return replace(season, people=people)


def opened(params: Params, file: Everybody, included: bool) -> tuple[Season, list[str]]:
    """The whole season with a file in it, and the pair who play next."""
    ours = whole_season(params)
    theirs = in_our_names(params, ours, file)
    if _joined(ours, theirs, file.is_saved_log, included) == ours:
        return ours, params["players"]
    season = _joined(ours.without_examples(), theirs, file.is_saved_log, included)
    newcomers = [who for who in theirs.people if who in season.people and who not in ours.people]
    players = _next_pair(params["players"], newcomers, theirs)
    playing = {*players, *params["game"].get("players", ())}
    return _without_unnamed(season, playing), players
