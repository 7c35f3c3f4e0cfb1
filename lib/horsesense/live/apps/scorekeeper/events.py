"""What each event does to the scorekeeper, how Undo takes it back, and what is stored."""

import json
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise

from horsesense._core.checks import InputError, label
from horsesense._io.cells import same_name
from horsesense.live.apps.coach import stored_coach
from horsesense.live.apps.horse_shots import SHOT_ACTIONS, SHOT_CONTROLS, offered, records, rows_of
from horsesense.live.apps.scorekeeper import people
from horsesense.live.apps.scorekeeper.game import RULE_CONTROLS, check, game_of, to_shoot
from horsesense.live.apps.scorekeeper.log import entries, kept, learned
from horsesense.live.kit.panel import Action, Params, trimmed

Change = Callable[[Params, Params], Params]

_FORMAT, _VERSION = "horsesense-scorekeeper", 2
_HISTORY_STEPS, _HISTORY_BYTES = 200, 100_000
_EXAMPLE = {control.name: control.default for control in SHOT_CONTROLS[:2]}


def _tap(params: Params, outcome: str) -> Params:
    shot = to_shoot(params, game_of(params))
    return {"taps": [*params["taps"], [shot.name, outcome == "made"]], "call": ""}


def _trick(params: Params, typed: str) -> Params:
    """Call a shot by its name. One that is new joins this game too, whatever else is waiting."""
    game, known, name = game_of(params), records(params), label(typed, "a shot's name")
    name = next((shot for _, shot in known if same_name(shot) == same_name(name)), name)

    def with_it(settings: Params) -> Params:
        chances = (known.get((who, name), ["50%"])[0] for who in settings["players"])
        there = any(cells[0] == name for cells in settings["shots"])
        return {"shots": settings["shots"] + [[name, *chances, False]] * (not there)}

    if name in game.now.position.used:
        raise InputError(f'"{name}" has been called in this turn, and the rule is no repeats')
    passes = [
        n
        for n, (before, after) in enumerate(pairwise(game.moments), 1)
        if before.called and before.position.caller != after.position.caller
    ]
    in_game = params["game"] and params["game"] | with_it(params["game"])
    passes *= game.coach.match.rules.no_repeats
    return with_it(params) | {"game": in_game, "_passes": passes, "call": name}


def _new_game(params: Params, _: str) -> Params:
    return {"_log": entries(params), "taps": [], "_waiting": [], "call": "", "_newcomers": {}}


def _clear_log(params: Params, _: str) -> Params:
    return (_new_game(params, "") if game_of(params).winner else {}) | {"_log": []}


def _learn(params: Params, _: str) -> Params:
    known, log = learned(params)
    return people.holding(params, known) | kept(params, log) | {"_newcomers": {}}


def _remove(params: Params, name: str) -> Params:
    others = [row for row in params["_people"] if row[1] != name]
    return SHOT_ACTIONS["remove"](params, name) | {"_people": others}


def _accept(params: Params, how: str) -> Params:
    changes = SHOT_ACTIONS["accept"](params, how)
    if changes:
        changes["shots"] = rows_of(changes["shots"])
    return changes and people.brought_in(params, changes, offered(params), how == "whole")


def _use_coach(params: Params, _: str) -> Params:
    theirs = params["coach"]
    return theirs and people.brought_in(params, theirs | {"reading": ""}, records(theirs), False)


def own_shots(params: Params) -> Params:
    """The players and shots, in the form in which the coach's are kept."""
    return {name: params[name] for name in _EXAMPLE}


def _borrow(params: Params, text: str) -> Params:
    """Follow the coach's shots until this page has shots or a game of its own."""
    try:
        theirs = own_shots(stored_coach(text))
    except InputError:  # the coach's own page says so, and keeps the text
        return {}
    if own_shots(params) == (params["coach"] or _EXAMPLE) and not (
        params["taps"] or params["_log"] or params["_people"]
    ):
        with suppress(InputError):
            check(params | theirs)
            return {"coach": theirs, **theirs}
    return {"coach": theirs}


def store(params: Params) -> dict[str, str]:
    """What the site keeps."""
    saved = {"format": _FORMAT, "version": _VERSION, "params": params | {"offer": {}}}
    return {"game": json.dumps(saved)}


def _tap_label(tap: list[object]) -> str:
    return "Made" if tap[1] else "Missed"


def undo_label(params: Params) -> str:
    """What Undo will take back; nothing if it cannot."""
    if params["history"]:
        return str(params["history"][-1][0])
    return _tap_label(params["taps"][-1]) if len(params["taps"]) > params["added"] else ""


def _undo(params: Params, _: str) -> Params:
    if not undo_label(params):
        return {}
    *history, (_, before) = params["history"] or [["", {}]]
    # A tap is noted as no change but for the shot that had been picked, to keep the history small.
    taps = {"taps": params["taps"][:-1]} if before.keys() <= {"call"} else {}
    return {**deepcopy(before), **taps, "history": history}


_CHANGES: dict[str, tuple[Action, str]] = {
    "tap": (_tap, ""),
    "new": (_new_game, "New game"),
    "trick": (_trick, "the new shot"),
    "learn": (_learn, "Add attempts"),
    "clear_log": (_clear_log, "Clear the log"),
    "use_coach": (_use_coach, "the coach's shots"),
    "fields": (people.fields, "what was typed"),
    "respelt": (people.respelt, "the spelling"),
    "seat": (people.seat, "the pair"),
    "forget": (people.forget, "Forget"),
    "add": (SHOT_ACTIONS["add"], "the new shot"),
    "remove": (_remove, "removing a shot"),
    "accept": (_accept, "the new shots"),
}


def actions(changed: Change) -> dict[str, Action]:
    """Every action. `changed` is the panel's, and shows what a change will come to."""

    def undoable(action: Action, caption: str) -> Action:
        def act(params: Params, value: object, *parts: str) -> Params:
            changes = action(params, value, *parts)
            changes = {key: new for key, new in changes.items() if new != params[key]}
            changes["history"] = params["history"]
            if caption:
                after = changed(params, changes)
                before = {k: old for k, old in params.items() if after[k] != old and k != "offer"}
                if before.keys() <= {"call"}:
                    return changes
                step = [caption, before]
            else:
                step = [_tap_label(changes["taps"][-1]), {"call": params["call"]}]
            history = [*params["history"], step][-_HISTORY_STEPS:]
            return changes | {"history": trimmed(history, _HISTORY_BYTES) if caption else history}

        return act

    def aside(action: Action) -> Action:
        """For what is no change to the game, and so neither joins the history nor ends it."""
        return lambda params, *more: {"history": params["history"]} | action(params, *more)

    def restore(params: Params, text: str, key: str) -> Params:
        if key == "borrowed":
            return _borrow(params, text)
        with suppress(ValueError, LookupError, TypeError, AttributeError):
            saved = json.loads(text)
            # Version 1 had one pair and one game, so what it lacks starts empty.
            if saved["format"] == _FORMAT and saved["version"] in (1, _VERSION):
                return changed({}, saved["params"])
        raise InputError("what this browser had saved could not be opened, and has been set aside")

    def setting(name: str) -> Action:
        return lambda _, value: {name: value}

    return {
        **{name: aside(action) for name, action in SHOT_ACTIONS.items()},
        **{name: undoable(*change) for name, change in _CHANGES.items()},
        **{c.name: undoable(setting(c.name), "the rule") for c in RULE_CONTROLS},
        "call": aside(setting("call")),
        "undo": aside(_undo),
        "restore": aside(restore),
    }
