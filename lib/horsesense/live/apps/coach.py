"""The coach: your own shots, the score and the rules in; what to call out."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from horsesense._core.checks import InputError, flag, label, several, whole
from horsesense._core.words import percent
from horsesense._display.markup import Html, join, strong, table, tag
from horsesense._display.palette import PLAYER_COLOURS
from horsesense.horse.advice import call_words, caution_words, coaching_words, doubt_words, whose
from horsesense.horse.court import Moment
from horsesense.horse.rules import MAX_LETTERS, MAX_MATCHES, Match, Position, check_position
from horsesense.live.apps.coach_shots import EDITOR_ACTIONS, editor
from horsesense.live.apps.horse import LETTERS
from horsesense.live.apps.horse_advice import HOUSE_NOTE, HOUSE_RULES, adviser, match_of
from horsesense.live.apps.horse_shots import SHOT_CONTROLS, chances_of, shots_file
from horsesense.live.kit.charts import verdict
from horsesense.live.kit.controls import Control, fold, group, labelled, note, select, tick_box
from horsesense.live.kit.jobs import Job
from horsesense.live.kit.panel import File, Panel, Params, public


def _follow(params: Params, changed: Collection[str]) -> Params:
    """New shots get new keys, and a letter ends a run of matches."""
    forced: Params = {}
    if "shots" in changed and "_keys" not in changed:
        forced["_keys"] = list(range(len(params["shots"])))
    if ("my_letters" in changed or "rival_letters" in changed) and "matches" not in changed:
        forced["matches"] = 0
    return forced


def _use(params: Params, ticked: bool, shot: str) -> Params:
    return {"used": [other for other in params["used"] if other != shot] + [shot] * ticked}


def _store(params: Params) -> dict[str, str]:
    return {"coach": json.dumps({"version": 1, "params": params | {"offer": {}}})}


def stored_coach(text: str) -> Params:
    """The parameters that the coach had stored."""
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        if (saved := json.loads(text))["version"] == 1:
            return COACH.changed({}, saved["params"])
    raise InputError("the shots that this browser had saved could not be opened")


def _situation(params: Params) -> tuple[Match, Position]:
    match = match_of(params, params["letters"])
    rules = match.rules
    # What belongs to a rule that is switched off is kept, but does not count.
    used = frozenset(s.name for s in match.allowed if rules.no_repeats and s.name in params["used"])
    streak = min(params["matches"], (rules.max_matches or 1) - 1)
    score = params["my_letters"], params["rival_letters"]
    check_position(match, position := Position(score, params["caller"], used, streak))
    return match, position


def _jobs(params: Params) -> Iterator[Job[Any]]:
    with suppress(InputError):  # which the view shows
        match, position = _situation(params)
        yield from adviser(match).jobs(Moment(position))
        yield adviser(match).practice(position)


def _view(params: Params) -> Html:
    match, position = _situation(params)
    if not (coach := adviser(match)).solution.result:
        return verdict(coach.solution.progress("Working out the call"))
    practice, moment, you = coach.practice(position), Moment(position), params["players"][0]
    advice = coach.advice(moment, params["players"])
    advice = replace(advice, practice=practice.result or advice.practice)
    who, shot, middle, win, stop = call_words(advice)
    practise, drill, gains = coaching_words(advice)
    colour = PLAYER_COLOURS[position.caller]
    sure = doubt_words(advice) or coach.doubt(moment).progress("Working out how sure that is")
    wins = f"{you} {'win' if you == 'You' else 'wins'} if it is called now"
    rows = (
        (s.name, percent(advice.calls[s]) if s in advice.calls else "–", *advice.figures(s))
        for s in match.shots
    )
    return join(
        verdict(who, shot and strong(shot, colour), middle, strong(win, PLAYER_COLOURS[1]), stop),
        tag("p", caution_words(match.allowed, advice.players), " ", sure, class_="hs-sure")
        if coach.counted
        else None,
        table(("Shot", wins, "Cost to the caller", "Gain from practice"), rows),
        note(
            "Costs and gains are points of win chance. A cost is for one call, with best play "
            "after it. A gain is for making that shot five points more often. A dash marks a shot "
            "that cannot be called."
        ),
        tag("p", None if practice.result else practice.progress("Working out what to practise")),
        tag("p", practise, drill and strong(drill), gains),
    )


def _layout(params: Params, controls: dict[str, Html], result: Html) -> Html:
    def count_up(name: str, title: str, below: int) -> Html:
        counts = range(max(below, params[name] + 1))
        return labelled(title, select(name, {n: n for n in counts}, params[name]))

    first, second = params["players"]
    used = (tick_box(f"use:{name}", name, name in params["used"]) for name, *_ in params["shots"])
    return join(
        group(
            count_up("my_letters", f"{whose(first)} letters", params["letters"]),
            count_up("rival_letters", f"{second}'s letters", params["letters"]),
            labelled("Who calls", select("caller", {1: first, 2: second}, params["caller"])),
            count_up("matches", "Matches in a row", params["max_matches"])
            if params["max_matches"] > 1
            else None,
        ),
        tag(
            "div",
            [note("Already called in this turn:"), group(used)] if params["no_repeats"] else None,
        ),
        result,
        fold("Your shots", editor(params)),
        fold("Rules", group(controls.values()), HOUSE_NOTE),
    )


def _as_parameters(params: Params) -> Params:
    """A chapter takes the shots as a file, and this one needs no questions."""
    shots, players = SHOT_CONTROLS[:2]
    example = (params["shots"], params["players"]) == (shots.default, players.default)
    file = None if example else File("horse-shots.csv", shots_file(*chances_of(params)))
    reading = dict.fromkeys(("players", "columns", "skip", "sheet", "encoding"))
    return public(params) | {"shots": file, "max_matches": params["max_matches"] or None} | reading


COACH: Panel = Panel(
    "HORSE coach",
    (
        *SHOT_CONTROLS,
        Control("_keys", list(range(len(SHOT_CONTROLS[0].default))), list),
        LETTERS,
        *HOUSE_RULES,
        Control("my_letters", 0, lambda v: whole(v, "my_letters", 0, MAX_LETTERS - 1)),
        Control("rival_letters", 0, lambda v: whole(v, "rival_letters", 0, MAX_LETTERS - 1)),
        Control("caller", 1, lambda v: whole(v, "caller", 1, 2)),
        Control(
            "used", [], lambda v: [label(n, "a shot's name") for n in several(v, "used shots")]
        ),
        Control("matches", 0, lambda v: whole(v, "matches", 0, MAX_MATCHES)),
        # Accepted, and without effect: counts always bring their doubt.
        Control("doubt", False, lambda value: flag(value, "doubt")),
    ),
    _view,
    actions={
        **EDITOR_ACTIONS,
        "use": _use,
        "caller": lambda _, caller: {"caller": caller, "used": [], "matches": 0},
        "restore": lambda _, text, key: stored_coach(text),
    },
    layout=_layout,
    follow=_follow,
    store=_store,
    jobs=_jobs,
    as_parameters=_as_parameters,
)
