"""The scorekeeper's parts about people: who plays, who has won, and what they have attempted."""

from collections import Counter

from horsesense._core.words import commas, counted
from horsesense._display.markup import Html, join, table, tag
from horsesense.live.apps.horse_shots import editor, records
from horsesense.live.apps.scorekeeper.events import own_shots
from horsesense.live.apps.scorekeeper.log import ENOUGH, entries, learned, log_file, wins_today
from horsesense.live.apps.scorekeeper.people import everybody
from horsesense.live.kit.controls import button, download, group, labelled, note, row, select
from horsesense.live.kit.panel import Params


def standings(params: Params) -> Html:
    """Today's wins, and the choice of a pair from a larger group."""
    wins, names = wins_today(entries(params)), {name: name for name in everybody(params)}
    titles = ("Next game", "against") if params["taps"] else ("Playing", "against")
    menus = (
        labelled(title, select(f"seat:{seat}", names, params["players"][seat - 1]))
        for seat, title in enumerate(titles, 1)
    )
    won = tag("b", "Won today: "), commas(f"{name} {count}" for name, count in wins)
    return tag(
        "div",
        tag("p", won if any(count for _, count in wins) else None),
        group(menus) if len(names) > 2 else None,
    )


def attempts(params: Params) -> Html:
    """What each person has made, what adding that to the counts would do, and the log."""
    known, log, (after, then) = records(params), entries(params), learned(params)
    tried, made = (Counter((e.player, e.shot) for e in log if e.made >= n) for n in (0, 1))
    rows = [
        (
            *key,
            f"{made[key]} of {count}",
            after[key][0] if after.get(key) != known.get(key) else "–",
        )
        for key, count in sorted(tried.items())
    ]
    waiting = sum(not entry.counted for entry in then)
    fresh = sum(not entry.counted for entry in log) - waiting
    games = len({(entry.day, entry.game) for entry in log})
    said = f"The log holds {counted(len(log), 'attempt')} from {counted(games, 'game')}."
    if waiting:
        said += (
            f" {waiting:,} cannot be added yet: a percentage gives way to a count once its player "
            f"has tried that shot {ENOUGH} times. The log keeps them until then."
        )
    return join(
        note(said),
        tag("div", table(("Player", "Shot", "Made", "New count"), rows, words=2) if rows else None),
        row(
            button("learn", f"Add {counted(fresh, 'attempt')} to the counts", enabled=fresh > 0),
            download("Download the log", "horse-log.csv", log_file(log, known)),
            button("clear_log", "Clear the log and the wins"),
        )
        if log
        else None,
    )


def players_and_shots(params: Params) -> Html:
    """The editor, with what it needs where there are more people than two."""
    newcomers = (
        tag(
            "div",
            tag("p", f"{new} is somebody new. {old} keeps their own counts and games."),
            button("respelt", f"Only a spelling? Rename {old} to {new}", new),
            class_="hs-problem hs-answers",
        )
        for new, old in params["_newcomers"].items()
    )
    hint = "HORSE is a game for two. To add a player, type their name over one: nobody is lost."
    twice = "Attempts that you have added to the counts are added to these too."
    whole = (
        tag("p", twice),
        row(button("accept", "Use them as they are: they include our games", "whole")),
    )
    added = any(entry.counted for entry in entries(params))
    resting = {name: name for name in everybody(params) if name not in params["players"]}
    theirs = params["coach"] not in ({}, own_shots(params))
    return join(
        row(button("use_coach", "Use the coach's shots, which differ") if theirs else None),
        editor(params, [note(hint), *newcomers], whole if added else None),
        labelled("Forget a player", select("forget", {"": "Nobody"} | resting, ""))
        if resting
        else None,
    )
