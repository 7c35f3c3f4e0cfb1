"""The scorekeeper's parts about the season: who plays, their shots, and their attempts."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from horsesense._core.words import commas, counted, listed
from horsesense._display.markup import Html, join, table, tag
from horsesense.horse.advice import whose
from horsesense.horse.files.everybody import Everybody
from horsesense.horse.rules import UNNAMED
from horsesense.live.apps.horse.intake import intake
from horsesense.live.apps.horse.shots import shot_fields, shots_download, shots_form
from horsesense.live.apps.scorekeeper.game import EXAMPLE
from horsesense.live.apps.scorekeeper.preview import preview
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


def _logged(season: Season, key: Key) -> str:
    return f"{sum(season.outcomes[key])} of {len(season.outcomes[key])}"


def _won_today(season: Season) -> Html:
    """The wins of everybody who has finished a game today."""
    today = date.today().isoformat()
    wins = Counter[str]()
    for game in season.games:
        if game["day"] == today and game["winner"]:
            for who in dict.fromkeys(who for who, *_ in game["attempts"]):
                wins[who] += 1 if who == game["winner"] else 0  # a loser is listed too
    if not wins.total():
        return join()
    scores = commas(f"{name} {count}" for name, count in wins.most_common())
    return join(tag("b", "Won today: "), scores)


def _pair_menus(params: Params, season: Season) -> Html:
    """The choice of a pair, if there are more than two to choose from."""
    names = {name: name for name, is_here in season.people.items() if is_here}
    if len(names) <= 2:
        return join()
    first, second = params["players"]
    return group(
        labelled("Next game" if params["taps"] else "Playing", select("seat:1", names, first)),
        labelled("against", select("seat:2", names, second)),
    )


def _guesses(params: Params, season: Season) -> Iterator[str]:
    for who in params["players"]:
        lacking = [shot for shot, *_ in params["shots"] if (who, shot) not in season.chances]
        if lacking:
            shots = listed(lacking) if len(lacking) < 4 else counted(len(lacking), "shot")
            yield f"{whose(who)} chance is only a guess at {shots}. "


def standings(params: Params, season: Season) -> Html:
    """Today's wins, the choice of a pair from a larger group, and any guesses about them."""
    return join(
        tag("p", _won_today(season)),
        tag("div", _pair_menus(params, season)),
        note(_guesses(params, season)),
    )


def _log_link(season: Season, *, is_wanted: bool) -> Html:
    """The log may be long, so it is written only once the link has been pressed."""
    label = "Download the log"
    filename = "horse-log.csv"
    if is_wanted:
        return download(label, filename, log_file(season))
    return download_after("ask:log", label, filename)


def attempts(params: Params, season: Season) -> Html:
    """What the log holds, and what that makes of each chance."""
    rows = [
        (*key, _logged(season, key), str(season.chances.get(key, "a guess")))
        for key in sorted(season.outcomes)
    ]
    total = counted(season.attempt_count, "attempt")
    asking, _ = params["_asking"] or ("", "")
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
            _log_link(season, is_wanted=asking == "log"),
            button("ask:clear_log", "Start a new season", enabled=bool(rows)),
        ),
        note("The log is the whole season. On another phone, open it under Players and shots."),
        tag("div", clearing if asking == "clear_log" else None),
    )


def _people(params: Params, season: Season) -> Iterator[Html]:
    """A line for each person who is here, with the form for a new name if that is open."""
    here = [name for name, is_here in season.people.items() if is_here]
    for name in here:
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


def _start_field(season: Season, key: int, who: str, shot: str) -> Html:
    """The field for a starting chance, over what the log has made of it."""
    start = season.starts.get((who, shot))
    chance = season.chances.get((who, shot))
    said = None
    if (who, shot) in season.outcomes:
        said = f"{_logged(season, (who, shot))} logged" if chance == start else f"now {chance}"
    field = text_field(
        f"chance:{key}:{who}",
        written(start) if start else "",
        placeholder=None if chance else f"{season.guess(shot)}?",
        aria_label=f"{whose(who)} chance on {shot}",
    )
    return tag("label", field, tag("small", said))


def _bring_back_buttons(event: str, names: dict[str, bool]) -> Html:
    away = (name for name, is_here in names.items() if not is_here)
    return row(button(event, f"Bring back {name}", name) for name in away)


def _shot_lines(params: Params, season: Season) -> Iterator[Html]:
    for key, (shot, is_here, in_paint) in enumerate(params["_shots"]):
        if is_here:
            starts = [_start_field(season, key, who, shot) for who in params["players"]]
            yield shot_fields(key, shot, starts, in_paint, "Put away")


def players_and_shots(params: Params, season: Season) -> Html:
    """Everybody, the pair's starting chances, and the ways to bring in more."""
    players = params["players"]
    has_unnamed = any(name in UNNAMED for name in players)
    has_coach = params["coach"] not in ({}, EXAMPLE)
    return join(
        note("Press Rename to put in your own names." if has_unnamed else None),
        tag("div", _people(params, season)),
        _bring_back_buttons("back", season.people),
        name_form("add_player", "New player", "Add player"),
        note("Give starting chances as 70%, or better as 7 of 10. The log is added to them."),
        shots_form(players, _shot_lines(params, season)),
        _bring_back_buttons("bring_back", season.shots),
        name_form("add", "New shot", "Add a shot"),
        row(
            shots_download(season.chances, season.paint),
            button("use_coach", "Read the coach's shots") if has_coach else None,
        ),
        intake(params, Everybody, lambda file: preview(params, season, file)),
    )
