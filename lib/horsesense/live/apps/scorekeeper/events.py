"""What each event does to the scorekeeper, and how Undo takes it back."""

from collections.abc import Collection
from contextlib import suppress
from itertools import pairwise

from horsesense._core.checks import InputError, label
from horsesense.horse.files.everybody import Everybody
from horsesense.live.apps.horse.coach import stored_coach
from horsesense.live.apps.horse.offer import offer_actions, offered
from horsesense.live.apps.horse.shots import chances_of, shots_file
from horsesense.live.apps.scorekeeper import editing
from horsesense.live.apps.scorekeeper.game import (
    ANOTHER,
    EXAMPLE,
    NOT_UNDONE,
    RULE_CONTROLS,
    Game,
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


def _tap(params: Params, outcome: str) -> Params:
    game = game_of(params)
    if params["call"] == ANOTHER and not game.now.called:
        raise InputError("type the name of the shot first, or choose one from the menu")
    tap = [to_shoot(params, game).name, outcome == "made"]
    return {"taps": [*params["taps"], tap], "call": ""}


def _passes_so_far(game: Game) -> list[int]:
    """The numbers of the taps that answered a call, and after which the turn passed."""
    return [
        number
        for number, (before, after) in enumerate(pairwise(game.moments), 1)
        if before.called and before.position.caller != after.position.caller
    ]


def _trick(params: Params, typed: str) -> Params:
    """Call a shot by its name. One that is new joins this game too, whatever else is waiting."""
    game = game_of(params)
    settings = params["game"]
    name = as_known(label(typed, "a shot's name"), season_of(params).shots)
    params = params | editing.with_shot(params, name, is_here=True) | {"call": name}
    if settings and name not in (shot.name for shot in game.shots):
        rows = [row for row in season_of(params).rows(game.players) if row[0] == name]
        params["game"] = settings | {"shots": settings["shots"] + rows}
    if game.coach.match.rules.no_repeats:
        params["_passes"] = _passes_so_far(game)
    if to_shoot(params, game_of(settled(params))).name != name:
        raise InputError(f'the house rules do not allow "{name}" now')
    return params


def _new_game(params: Params, _: str) -> Params:
    return {"_log": params["_log"] + on_show(params), "taps": [], "call": ""}


def _clear_log(*_: object) -> Params:
    """The new season's games must not take the old one's ids."""
    return {"_log": [], "taps": [], "call": "", "_series": ""}


def _accept(params: Params, answer: str) -> Params:
    """Take the file on offer. The answer is "included", "apart", or none if nothing was asked."""
    if not params["offer"]:
        return {}
    file = offered(params["offer"], Everybody)
    season, players = opened(params, file, included=answer == "included")
    if not answer:
        if_included, _ = opened(params, file, included=True)
        if season != if_included:
            raise InputError("say whether the counts include the attempts")
    playing = on_show(params)
    return season.as_params() | {
        "_log": [game for game in season.games if game not in playing],
        "players": players,
        "offer": {},
        "reading": file.reading,
    }


def _begun_with(params: Params, pair: Params) -> Params:
    """The parameters with a new season, which has just a pair's `players` and `shots`."""
    fresh: Params = {**EXAMPLE_SEASON.as_params(), "_former": {}}
    return editing.adopted(params | fresh | pair, changed=pair)


def borrow(params: Params, text: str) -> Params:
    """Follow the coach's shots until this page has shots or a game of its own."""
    try:
        stored = stored_coach(text)
    except InputError:  # the coach's own page says so, and keeps the text
        return {}
    pair = {name: stored[name] for name in EXAMPLE}
    last_seen = params["coach"] or EXAMPLE
    is_following = season_of(params) == season_of(_begun_with(params, last_seen))
    if is_following and pair != params["coach"] and not params["taps"]:
        with suppress(InputError):  # this page's rules may make no game of those shots
            followed = _begun_with(params, pair)
            check(followed)
            return followed | {"coach": pair, "history": []}
    return {"coach": pair}


def _read_coach(params: Params, _: str) -> Params:
    """Offer the coach's shots as if they had been pasted."""
    chances, paint = chances_of(params["coach"] or EXAMPLE)
    return _OFFERS["read"](params, shots_file(chances, paint))


def undo_label(params: Params) -> str:
    """What Undo will take back; nothing if it cannot. Beyond the history there are the taps."""
    if not params["history"]:
        return _last_tap(params)
    caption, _ = params["history"][-1]
    return str(caption)


def _last_tap(params: Params) -> str:
    if not params["taps"]:
        return ""
    _, made = params["taps"][-1]
    return "Made" if made else "Missed"


def _undo(params: Params, _: str) -> Params:
    before = undone(params) if params["history"] else {"taps": params["taps"][:-1]}
    return {"call": "", "_asking": []} | before


def _undoable(action: Action, caption: str) -> Action:
    """An action that notes what it changed. Without a caption it is a tap."""

    def act(params: Params, *event: object) -> Params:
        after: Params = params | {"_asking": []}
        after |= action(after, *event)
        return with_step(params, settled(after), caption or _last_tap(after), NOT_UNDONE)

    return act


def aside(action: Action) -> Action:
    """An action that neither joins the history nor ends it."""
    return lambda params, *more: {"history": params["history"]} | action(params, *more)


def follow(params: Params, changed: Collection[str]) -> Params:
    """Work out what follows from a change. One that no event made leaves nothing safe to undo."""
    if "history" in changed or not changed:
        return settled(params)
    if "shots" in changed or "players" in changed:
        params = editing.adopted(params, changed)
    return settled(params) | {"history": []}


def _set_rule(control: Control) -> Action:
    return lambda _, value: {control.name: control.parse(value)}


_OFFERS = offer_actions(lambda _, offer: offer | {"everybody": True})
#: The events that Undo can take back, each with what Undo calls it.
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
    "rest": (editing.put_player_away, "Put away"),
    "add": (editing.add_shot, "Add a shot"),
    "bring_back": (lambda params, name: editing.add_shot(params, {"name": name}), "Bring back"),
    "remove": (editing.put_shot_away, "Put away"),
    "paint": (editing.paint, "the paint"),
    "edit": (editing.edit, "what was typed"),
    **{control.name: (_set_rule(control), "the rule") for control in RULE_CONTROLS},
}
ACTIONS: dict[str, Action] = {
    **{name: _undoable(action, caption) for name, (action, caption) in _CHANGES.items()},
    **{name: aside(action) for name, action in _OFFERS.items()},
    "use_coach": aside(_read_coach),
    "call": aside(lambda _, name: {"call": name}),
    "ask": aside(ask),
    "undo": aside(_undo),
}
