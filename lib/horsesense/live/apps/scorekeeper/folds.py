"""The scorekeeper's parts about the season: who plays, their shots, and their attempts."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from horsesense._core.words import commas, counted, listed
from horsesense._display.markup import Html, join, table, tag
from horsesense.horse.advice import whose
from horsesense.horse.files.everybody import Everybody
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse_offer import intake
from horsesense.live.apps.horse_shots import shot_fields, shots_download, shots_form
from horsesense.live.apps.scorekeeper.events import EXAMPLE
from horsesense.live.apps.scorekeeper.opening import opened
from horsesense.live.apps.scorekeeper.season import ENOUGH, Key, Season, written
from horsesense.live.apps.scorekeeper.stored import log_file
from horsesense.live.kit.controls import (
    button,
    download,
    download_after,
    group,
    labelled,
    name_form,
    note,
    question,
    row,
    select,
    text_field,
)
from horsesense.live.kit.panel import Params

_LOG_LINK = "Download the log", "horse-log.csv"
_PREVIEWED = 24  # rows


def _logged(season: Season, key: Key) -> str:
    return f"{sum(season.outcomes[key])} of {len(season.outcomes[key])}"


def standings(params: Params, season: Season) -> Html:
    """Today's wins, the choice of a pair from a larger group, and any guesses about them."""
    today, wins = date.today().isoformat(), Counter[str]()
    for game in season.games:
        if game["day"] == today and game["winner"]:
            wins.update({who: int(who == game["winner"]) for who, *_ in game["attempts"]})
    won = tag("b", "Won today: "), commas(f"{name} {count}" for name, count in wins.most_common())
    names = {name: name for name, is_here in season.people.items() if is_here}
    titles = ("Next game", "against") if params["taps"] else ("Playing", "against")
    menus = (
        labelled(title, select(f"seat:{side}", names, params["players"][side - 1]))
        for side, title in enumerate(titles, 1)
    )
    guesses = []
    for who in params["players"]:
        if lacking := [shot for shot, *_ in params["shots"] if (who, shot) not in season.chances]:
            shots = listed(lacking) if len(lacking) < 4 else counted(len(lacking), "shot")
            guesses.append(f"{whose(who)} chance is only a guess at {shots}. ")
    return join(
        tag("p", won if wins.total() else None),
        tag("div", group(menus) if len(names) > 2 else None),
        note(guesses),
    )


def attempts(params: Params, season: Season) -> Html:
    """What the log holds, and what that makes of each chance."""
    rows = [
        (*key, _logged(season, key), str(season.chances.get(key, "a guess")))
        for key in sorted(season.outcomes)
    ]
    total = counted(sum(map(len, season.outcomes.values())), "attempt")
    saving = download_after("ask:log", *_LOG_LINK)
    if "log" in params["_asking"][:1]:
        saving = download(*_LOG_LINK, log_file(season))
    clearing = question(
        f"This takes {total} out of the counts, and ends the game. The starting chances stay.",
        button("clear_log", "Clear the log"),
    )
    return join(
        note(
            f"The log holds {total}. The advice learns from each game once the next begins. A "
            f"percentage or a guess stays until its player has tried that shot {ENOUGH} times."
        ),
        tag("div", table(("Player", "Shot", "Logged", "Chance"), rows, words=2) if rows else None),
        row(
            saving,
            button("ask:clear_log", "Start a new season", enabled=bool(rows)),
        ),
        note("The log is the whole season. On another phone, open it under Players and shots."),
        tag("div", clearing if "clear_log" in params["_asking"][:1] else None),
    )


def _people(params: Params, season: Season) -> Iterator[Html]:
    for name in (name for name, is_here in season.people.items() if is_here):
        said = "The attempts go with the name. If somebody has it already, the two become one."
        renaming = question(said, name_form(f"rename:{name}", "New name", "Save the name", name))
        line = tag(
            "div",
            tag("b", name),
            button("ask:rename", "Rename", name, aria_label=f"Rename {name}"),
            button("rest", "Put away", name, aria_label=f"Put away {name}"),
            class_="hs-person",
        )
        yield tag("div", line, renaming if params["_asking"] == ["rename", name] else None)


def _start(season: Season, key: int, who: str, shot: str) -> Html:
    """The field for a starting chance, over what the log has made of it."""
    start, chance, said = season.starts.get((who, shot)), season.chances.get((who, shot)), None
    if (who, shot) in season.outcomes:
        said = f"{_logged(season, (who, shot))} logged" if chance == start else f"now {chance}"
    field = text_field(
        f"chance:{key}:{who}",
        written(start) if start else "",
        placeholder=None if chance else f"{season.guess(shot)}?",
        aria_label=f"{whose(who)} chance on {shot}",
    )
    return tag("label", field, tag("small", said))


def _put_away(event: str, names: dict[str, bool]) -> Html:
    away = (name for name, is_here in names.items() if not is_here)
    return row(button(event, f"Bring back {name}", name) for name in away)


def _changes(ours: Season, outcomes: dict[str, Season]) -> Html:
    """A table of the chances that a file would change, with a column for each way to take it."""
    seasons = [ours, *outcomes.values()]
    keys = dict.fromkeys(key for season in outcomes.values() for key in season.chances)
    rows = [(*key, *(str(season.chances.get(key, "–")) for season in seasons)) for key in keys]
    rows = [cells for cells in rows if len(set(cells[2:])) > 1]
    more = f"There are {len(rows) - _PREVIEWED:,} more." if len(rows) > _PREVIEWED else None
    shown = table(("Player", "Shot", "Now", *outcomes), rows[:_PREVIEWED], words=2)
    return join(shown if rows else None, note(more))


def _preview(params: Params, ours: Season, file: Everybody) -> tuple[Html, list[Html]]:
    apart, within = (opened(params, file, included)[0] for included in (False, True))
    new = sum(map(len, apart.outcomes.values())) - sum(map(len, ours.outcomes.values()))
    said = file.reading
    if apart == within == ours:
        said += " All of it is here already, so it changes nothing."
    elif file.attempts and apart == within:
        said += f" It adds {new:,} of its {sum(map(len, file.attempts.values())):,} attempts."
    copies = [(a["attempts"], b["attempts"]) for a, b in zip(ours.games, apart.games, strict=False)]
    if corrected := sum(then[: len(now)] != now for now, then in copies):
        said += f" It corrects {counted(corrected, 'game')}."
    if apart == within:
        shown = join(tag("p", said), _changes(ours, {"Then": apart}))
        return shown, [button("accept", "Use these shots")]
    asked = "Do its counts include the attempts that are logged here, or should those be added?"
    if file.attempts:
        asked = "Do the counts here include its attempts already, or should those be added?"
    changes = _changes(ours, {"If included": within, "If added": apart})
    return join(tag("p", said), tag("p", tag("b", asked)), changes), [
        button("accept", "They are included", "included"),
        button("accept", "Add them", "apart"),
    ]


def players_and_shots(params: Params, season: Season) -> Html:
    """Everybody, the pair's starting chances, and the ways to bring in more."""
    players = params["players"]
    lines = (
        shot_fields(
            key, shot, [_start(season, key, who, shot) for who in players], paint, "Put away"
        )
        for key, (shot, is_here, paint) in enumerate(params["_shots"])
        if is_here
    )
    has_coach = params["coach"] not in ({}, EXAMPLE)
    return join(
        note("Press Rename to put in your own names." if {*players} & {*UNNAMED} else None),
        tag("div", _people(params, season)),
        _put_away("back", season.people),
        name_form("add_player", "New player", "Add player"),
        note("Give starting chances as 70%, or better as 7 of 10. The log is added to them."),
        shots_form(players, lines),
        _put_away("bring_back", season.shots),
        name_form("add", "New shot", "Add a shot"),
        row(
            shots_download(season.chances, season.paint),
            button("use_coach", "Read the coach's shots") if has_coach else None,
        ),
        intake(params, Everybody, lambda file: _preview(params, season, file)),
    )
