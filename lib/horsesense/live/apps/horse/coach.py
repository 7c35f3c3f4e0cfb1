"""The coach, which says what to call from your own shots, the score and the rules."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, flag, label, several, whole
from horsesense._core.words import percent
from horsesense._display.markup import Html, join, strong, table, tag
from horsesense._display.palette import PLAYER_COLOURS
from horsesense.horse.advice import (
    Advice,
    call_words,
    caution_words,
    coaching_words,
    doubt_words,
    whose,
)
from horsesense.horse.court import Moment
from horsesense.horse.rules import MAX_LETTERS, MAX_MATCHES, Match, Position, check_position
from horsesense.live.apps.horse.advice import HOUSE_NOTE, HOUSE_RULES, adviser, match_of
from horsesense.live.apps.horse.coach_shots import EDITOR_ACTIONS, editor
from horsesense.live.apps.horse.shots import SHOT_CONTROLS, chances_of, shots_file
from horsesense.live.apps.horse.turns import LETTERS
from horsesense.live.kit.charts import verdict
from horsesense.live.kit.controls import Control, fold, group, labelled, note, select, tick_box
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import File, Panel, Params, public

_VERSION = 1  # of what is stored
_DEFAULTS = {control.name: control.default for control in SHOT_CONTROLS}


def _follow(params: Params, changed: Collection[str]) -> Params:
    """New shots get new keys, and a letter ends a run of matches."""
    forced: Params = {}
    if "shots" in changed and "_keys" not in changed:
        forced["_keys"] = list(range(len(params["shots"])))
    if ("my_letters" in changed or "rival_letters" in changed) and "matches" not in changed:
        forced["matches"] = 0
    return forced


def _mark_used(params: Params, ticked: bool, shot: str) -> Params:
    used = [other for other in params["used"] if other != shot]
    if ticked:
        used.append(shot)
    return {"used": used}


def _store(params: Params) -> dict[str, str]:
    return {"coach": json.dumps({"version": _VERSION, "params": params | {"offer": {}}})}


def stored_coach(text: str) -> Params:
    """The parameters that the coach had stored."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        saved = json.loads(text)
        if saved["version"] == _VERSION:
            return COACH.changed({}, saved["params"])
    raise InputError("the shots that this browser had saved could not be opened")


def _situation(params: Params) -> tuple[Match, Position]:
    """The match and the position. What was entered for a rule that is off does not count."""
    match = match_of(params, params["letters"])
    used = frozenset[str]()
    if match.rules.no_repeats:
        used = frozenset(shot.name for shot in match.allowed if shot.name in params["used"])
    matches = 0
    if match.rules.max_matches:
        matches = min(params["matches"], match.rules.max_matches - 1)
    score = params["my_letters"], params["rival_letters"]
    position = Position(score, params["caller"], used, matches)
    check_position(match, position)
    return match, position


def _jobs(params: Params) -> Iterator[Job[Any]]:
    with suppress(InputError):  # which the view shows
        match, position = _situation(params)
        yield from adviser(match).jobs(Moment(position))
        yield adviser(match).practice(position)


def _call(advice: Advice, caller: int) -> Html:
    who, shot, middle, win, stop = call_words(advice)
    call = strong(shot, PLAYER_COLOURS[caller]) if shot else None
    return verdict(who, call, middle, strong(win, PLAYER_COLOURS[1]), stop)


def _table_of_calls(match: Match, advice: Advice) -> Html:
    you = advice.players[0]
    wins = f"{you} {'win' if you == 'You' else 'wins'} if it is called now"
    rows = []
    for shot in match.shots:
        chance = percent(advice.calls[shot]) if shot in advice.calls else "–"
        rows.append((shot.name, chance, *advice.figures(shot)))
    return join(
        table(("Shot", wins, "Cost to the caller", "Gain from practice"), rows),
        note(
            "Costs and gains are points of win chance. A cost is for one call, with best play "
            "after it. A gain is for making that shot five points more often. A dash marks a shot "
            "that cannot be called."
        ),
    )


def _view(params: Params) -> Html:
    match, position = _situation(params)
    coach = adviser(match)
    if not coach.solution.result:
        return verdict(coach.solution.progress("Working out the call"))
    moment = Moment(position)
    practice = coach.practice(position)
    advice = coach.advice(moment, params["players"])
    advice = replace(advice, practice=practice.result or advice.practice)
    doubts = None
    if coach.counted:
        sure = doubt_words(advice) or coach.doubt(moment).progress("Working out how sure that is")
        doubts = tag("p", caution_words(match.allowed, advice.players), " ", sure, class_="hs-sure")
    practise, drill, gains = coaching_words(advice)
    return join(
        _call(advice, position.caller),
        doubts,
        _table_of_calls(match, advice),
        tag("p", None if practice.result else practice.progress("Working out what to practise")),
        tag("p", practise, strong(drill) if drill else None, gains),
    )


def _position_menus(params: Params) -> Html:
    def counter(name: str, title: str, limit: int) -> Html:
        """A menu of the counts below a limit. It stretches to hold the count that is set."""
        counts = range(max(limit, params[name] + 1))
        return labelled(title, select(name, {n: n for n in counts}, params[name]))

    first, second = params["players"]
    menus = [
        counter("my_letters", f"{whose(first)} letters", params["letters"]),
        counter("rival_letters", f"{second}'s letters", params["letters"]),
        labelled("Who calls", select("caller", {1: first, 2: second}, params["caller"])),
    ]
    if params["max_matches"] > 1:
        menus.append(counter("matches", "Matches in a row", params["max_matches"]))
    return group(menus)


def _used_shots(params: Params) -> Html:
    boxes = (tick_box(f"use:{name}", name, name in params["used"]) for name, *_ in params["shots"])
    return join(note("Already called in this turn:"), group(boxes))


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    return join(
        _position_menus(params),
        tag("div", _used_shots(params) if params["no_repeats"] else None),
        result,
        fold("Your shots", editor(params)),
        fold("Rules", group(controls.values()), HOUSE_NOTE),
    )


def _as_parameters(params: Params) -> Params:
    """A chapter takes the shots as a file, which needs none of the options for reading one."""
    is_example = all(params[name] == _DEFAULTS[name] for name in ("shots", "players"))
    file = None if is_example else File("horse-shots.csv", shots_file(*chances_of(params)))
    no_options = dict.fromkeys(("players", "columns", "skip", "sheet", "encoding"))
    max_matches = params["max_matches"] or None
    return public(params) | {"shots": file, "max_matches": max_matches} | no_options


def _checked_used(value: object) -> list[str]:
    return [label(name, "a shot's name") for name in several(value, "used shots")]


COACH: Panel = Panel(
    "HORSE coach",
    (
        *SHOT_CONTROLS,
        Control("_keys", list(range(len(_DEFAULTS["shots"]))), list),
        LETTERS,
        *HOUSE_RULES,
        Control("my_letters", 0, lambda v: whole(v, "my_letters", 0, MAX_LETTERS - 1)),
        Control("rival_letters", 0, lambda v: whole(v, "rival_letters", 0, MAX_LETTERS - 1)),
        Control("caller", 1, lambda v: whole(v, "caller", 1, 2)),
        Control("used", [], _checked_used),
        Control("matches", 0, lambda v: whole(v, "matches", 0, MAX_MATCHES)),
        # This has no effect, since counts always bring their doubt, but stored coaches have it.
        Control("doubt", False, lambda value: flag(value, "doubt")),
    ),
    _view,
    actions={
        **EDITOR_ACTIONS,
        "use": _mark_used,
        "caller": lambda _, caller: {"caller": caller, "used": [], "matches": 0},
        "restore": lambda _, text, key: stored_coach(text),
    },
    layout=_layout,
    follow=_follow,
    store=_store,
    jobs=_jobs,
    as_parameters=_as_parameters,
)
