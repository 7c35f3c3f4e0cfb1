"""Telling which of a file's games are copies of ours, so that no attempt is taken twice.

A game that a scorekeeper played is known by its id. Any other is compared with our games of the
same date and number. Where it is only an inexact copy of one, the reader says whether its attempts
are `included` here already.
"""

import re
from collections import Counter, defaultdict

from horsesense.live.apps.scorekeeper.season import MADE_UP, Played, Row, Season, made_up_id

_LEAST_ALIKE = 0.75  # the share of a game's attempts that a correction of it leaves as they were


def _occasion(game: Played) -> tuple[object, ...]:
    """A game's date and number.

    A spreadsheet may have rewritten the date, so neither the order of its parts nor the century
    counts.
    """
    date_parts = sorted(int(part[-2:]) for part in re.findall(r"\d+", game["day"]))
    return *date_parts, game["number"]


def _begins_with(attempts: list[Row], start: list[Row]) -> bool:
    return attempts[: len(start)] == start


def _is_corrected(here: list[Row], theirs: list[Row]) -> bool:
    """Whether their attempts begin with ours, but for a few."""
    same = sum(a == b for a, b in zip(here, theirs, strict=False))
    return len(theirs) >= len(here) and same >= _LEAST_ALIKE * len(here)


def _beyond(here: list[Row], theirs: list[Row]) -> list[Row] | None:
    """Their other attempts, if they have all of ours in some order."""
    unmatched = Counter(map(tuple, here))
    others = []
    for attempt in theirs:
        if unmatched[tuple(attempt)]:
            unmatched[tuple(attempt)] -= 1
        else:
            others.append(attempt)
    return None if unmatched.total() else others


def _take_copies(attempts: list[Row], alike: list[Played], included: bool) -> list[Row]:
    """The attempts that none of the games `alike` holds. A game that they correct is changed."""
    inexact = []
    for game in alike:
        here = game["attempts"]
        if _begins_with(attempts, here) or _begins_with(here, attempts):
            attempts = attempts[len(here) :]
        else:
            inexact.append(game)
    if not included:
        return attempts
    for game in inexact:
        here = game["attempts"]
        if (others := _beyond(here, attempts)) is not None:
            attempts = others
        elif game["opened"] and _is_corrected(here, attempts):
            game["attempts"] = attempts[: len(here)]
            attempts = attempts[len(here) :]
    return attempts


def _new_part(game: Played, alike: list[Played], included: bool) -> Played | None:
    """What none of the games `alike` holds of a game, as a game of its own."""
    attempts = _take_copies(game["attempts"], alike, included)
    if not attempts:
        return None
    if game["id"] and attempts == game["attempts"]:
        return game
    return game | {"attempts": attempts, "id": made_up_id(_occasion(game), len(alike), attempts)}


def merge_games(ours: Season, theirs: Season, included: bool) -> tuple[list[Played], list[Played]]:
    """Our games as theirs correct them, and then their new ones.

    A game that was played on this phone is never corrected, and nor is any by a copy of its start.
    """
    games = [dict(game) for game in ours.games]
    by_id = {game["id"]: game for game in games}
    without_real_ids = defaultdict(list)
    for game in games:
        if game["id"].startswith(MADE_UP):
            without_real_ids[_occasion(game)].append(game)
    new = []
    for game in theirs.games:
        if here := by_id.get(game["id"]):
            if here["opened"] and not _begins_with(here["attempts"], game["attempts"]):
                here.update(attempts=game["attempts"], winner=game["winner"])
            continue
        has_real_id = game["id"] and not game["id"].startswith(MADE_UP)
        alike = [] if has_real_id else without_real_ids[_occasion(game)]
        if part := _new_part(game, alike, included):
            new.append(part)
    return games, new
