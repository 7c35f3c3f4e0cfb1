"""What each event does to the scorekeeper, and how Undo takes it back."""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

from horsesense._core.checks import InputError, label
from horsesense.horse.files.everybody import Everybody
from horsesense.live.apps.coach import stored_coach
from horsesense.live.apps.horse_offer import offer_actions, offered
from horsesense.live.apps.horse_shots import SHOT_CONTROLS, chances_of, shots_file
from horsesense.live.apps.scorekeeper import editing
from horsesense.live.apps.scorekeeper.game import (
    ANOTHER,
    PASSING,
    RULE_CONTROLS,
    check,
    game_of,
    on_show,
    settled,
    to_shoot,
)
from horsesense.live.apps.scorekeeper.opening import opened
from horsesense.live.apps.scorekeeper.season import EXAMPLE_SEASON, as_known, season_of
from horsesense.live.kit.controls import Control, ask
from horsesense.live.kit.panel import Action, Params
from horsesense.live.kit.undo import undone, with_step

EXAMPLE = {control.name: control.default for control in SHOT_CONTROLS[:2]}


def _tap(params: Params, outcome: str) -> Params:
    game = game_of(params)
    if params["call"] == ANOTHER and not game.now.called:
        raise InputError("type the name of the shot first, or choose one from the menu")
    return {"taps": [*params["taps"], [to_shoot(params, game).name, outcome == "made"]], "call": ""}


def _trick(params: Params, typed: str) -> Params:
    """Call a shot by its name. One that is new joins this game too, whatever else is waiting."""
    game, settings = game_of(params), params["game"]
    name = as_known(label(typed, "a shot's name"), season_of(params).shots)
    params = params | editing.with_shot(params, name, True) | {"call": name}
    if settings and name not in (shot.name for shot in game.shots):
        rows = [row for row in season_of(params).rows(game.players) if row[0] == name]
        params["game"] = settings | {"shots": settings["shots"] + rows}
    if game.coach.match.rules.no_repeats:
        params["_passes"] = [
            n
            for n, (before, after) in enumerate(pairwise(game.moments), 1)
            if before.called and before.position.caller != after.position.caller
        ]
    if to_shoot(params, game_of(settled(params))).name != name:
        raise InputError(f'the house rules do not allow "{name}" now')
    return params


def _new_game(params: Params, _: str) -> Params:
    return {"_log": params["_log"] + on_show(params), "taps": [], "call": ""}


def _clear_log(*_: object) -> Params:
    """The new season's games must not take the old one's ids."""
    return {"_log": [], "taps": [], "call": "", "_series": ""}


def _accept(params: Params, how: str) -> Params:
    if not params["offer"]:
        return {}
    file = offered(params["offer"], Everybody)
    season, players = opened(params, file, included=how == "included")
    if not how and season != opened(params, file, included=True)[0]:
        raise InputError("say whether the counts include the attempts")
    playing = on_show(params)
    earlier = [game for game in season.games if game not in playing]
    done = {"players": players, "offer": {}, "reading": file.reading}
    return season.as_params() | {"_log": earlier} | done


def borrow(params: Params, text: str) -> Params:
    """Follow the coach's shots until this page has shots or a game of its own."""

    def season_with(coach: Params) -> Params:
        fresh = EXAMPLE_SEASON.as_params() | {"_former": dict[str, object]()}
        return editing.adopted(params | fresh | coach, coach)

    try:
        stored = stored_coach(text)
    except InputError:  # the coach's own page says so, and keeps the text
        return {}
    theirs = {name: stored[name] for name in EXAMPLE}
    is_following = season_of(params) == season_of(season_with(params["coach"] or EXAMPLE))
    if is_following and theirs != params["coach"] and not params["taps"]:
        with suppress(InputError):
            check(followed := season_with(theirs))
            return followed | {"coach": theirs, "history": []}
    return {"coach": theirs}


def _read_coach(params: Params, _: str) -> Params:
    return _OFFERS["read"](params, shots_file(*chances_of(params["coach"] or EXAMPLE)))


def undo_label(params: Params) -> str:
    """What Undo will take back; nothing if it cannot. Beyond the history there are the taps."""
    return str(params["history"][-1][0]) if params["history"] else _last_tap(params)


def _last_tap(params: Params) -> str:
    if not params["taps"]:
        return ""
    return "Made" if params["taps"][-1][1] else "Missed"


def _undo(params: Params, _: str) -> Params:
    before = undone(params) if params["history"] else {"taps": params["taps"][:-1]}
    return {"call": "", "_asking": []} | before


def _undoable(action: Action, caption: str) -> Action:
    """An action that notes what it changed. Without a caption it is a tap."""

    def act(params: Params, *event: object) -> Params:
        after: Params = params | {"_asking": []}
        after |= action(after, *event)
        return with_step(params, settled(after), caption or _last_tap(after), PASSING)

    return act


def aside(action: Action) -> Action:
    """An action that neither joins the history nor ends it."""
    return lambda params, *more: {"history": params["history"]} | action(params, *more)


def follow(params: Params, changed: Collection[str]) -> Params:
    """Work out the rest. A change that no event made leaves nothing to undo safely."""
    if "history" in changed or not changed:
        return settled(params)
    if "shots" in changed or "players" in changed:
        params = editing.adopted(params, changed)
    return settled(params) | {"history": []}


def _rule(control: Control) -> Action:
    return lambda _, value: {control.name: control.parse(value)}


_OFFERS = offer_actions(lambda _, offer: offer | {"everybody": True})
_CHANGES: dict[str, tuple[Action, str]] = {
    "tap": (_tap, ""),
    "new": (_new_game, "New game"),
    "trick": (_trick, "the new shot"),
    "clear_log": (_clear_log, "Clear the log"),
    "accept": (_accept, "the file"),
    "add_player": (editing.add_player, "Add player"),
    "back": (lambda params, name: editing.add_player(params, {"name": name}), "Bring back"),
    "rename": (editing.rename, "Rename"),
    "seat": (editing.seat, "the pair"),
    "rest": (editing.rest, "Put away"),
    "add": (editing.add_shot, "Add a shot"),
    "bring_back": (lambda params, name: editing.add_shot(params, {"name": name}), "Bring back"),
    "remove": (lambda p, key: editing.with_shot(p, editing.shot_at(p, key), False), "Put away"),
    "paint": (editing.paint, "the paint"),
    "edit": (editing.edit, "what was typed"),
    **{control.name: (_rule(control), "the rule") for control in RULE_CONTROLS},
}
ACTIONS: dict[str, Action] = {
    **{name: _undoable(*change) for name, change in _CHANGES.items()},
    **{name: aside(action) for name, action in _OFFERS.items()},
    "use_coach": aside(_read_coach),
    "call": aside(lambda _, name: {"call": name}),
    "ask": aside(ask),
    "undo": aside(_undo),
}
