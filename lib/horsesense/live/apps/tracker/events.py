"""What each event does to the tracker, and how Undo takes it back."""

import json
from collections.abc import Collection
from dataclasses import replace

from horsesense._core.checks import InputError, whole
from horsesense._io.files import decode, located
from horsesense.derby.files.evening import from_link, load_evening
from horsesense.derby.money import Evening, Game
from horsesense.live.apps.derby.scratching import ROLLS, SCRATCHES
from horsesense.live.apps.tracker import seats, setup, state
from horsesense.live.apps.tracker.state import evening_of, game_of, params_of, races_of, with_race
from horsesense.live.kit.controls import ask, file_bytes
from horsesense.live.kit.panel import Action, Params
from horsesense.live.kit.undo import undone, with_step


def _tap(params: Params, total: str) -> Params:
    index = state.index_on_show(params)
    game = evening_of(params).games[index]
    if game.race.winner:
        way_on = "press Done correcting" if "correcting" in params["mode"] else "start a new game"
        raise InputError(f"this race is over: {way_on}, or undo the last roll")
    race = game.race.after(whole(total, "a roll", 2, 12))
    played = with_race(params, index, replace(game, race=race))
    # Playing on in the latest race ends a correction, which might otherwise be forgotten.
    return played | {"mode": {}} if index == len(params["earlier"]) else played


def _throw(params: Params, _: str) -> Params:
    """Throw for the players, and take that as a tap, which a finished race refuses."""
    race = state.game_on_show(params).race
    if not race.winner:
        race = race.play()
    return _tap(params, str(state.last_throw(race)))


def _set_throws(params: Params, typed: dict[str, str]) -> Params:
    if "correcting" not in params["mode"]:
        raise InputError("press Correct this race first")
    index = state.index_on_show(params)
    race = races_of(params)[index]
    throws = {
        control.name: control.parse(typed[control.name])
        for control in (SCRATCHES, ROLLS)
        if control.name in typed
    }
    return with_race(params, index, game_of(race | throws))


def _new_game(params: Params, sure: str) -> Params:
    if "correcting" in params["mode"]:
        raise InputError("press Done correcting first")
    if state.in_play(params) and not sure:
        return {"_asking": ["new", ""]}
    fresh = state.with_next_race(params) if state.begun(evening_of(params).games[-1]) else {}
    return fresh | {"mode": {}}


def _setting(name: str) -> Action:
    """The action that applies one of the `setup.SETTINGS` to the race that is being set up."""

    def act(params: Params, value: object) -> Params:
        ready, index = state.being_set_up(params)
        race = races_of(ready)[index]
        game = game_of(race | setup.SETTINGS[name].change(race, value))
        # Cards are facts, which may be entered at any time in a race.
        if "correcting" not in params["mode"] and name not in ("hands", "deal"):
            setup.check_in_play(game_of(race), game)
        return with_race(ready, index, game)

    return act


def _for_race(params: Params, value: object, event: str) -> Params:
    """An event from the controls of one race is for that race, or for none."""
    mark, action, *about = event.split(":", 2)
    if mark != state.mark_of_race(params) or action not in ACTIONS:
        raise InputError("that was meant for another race, so nothing was changed")
    return ACTIONS[action](params, value, *about)


def _correct(params: Params, number: str) -> Params:
    """Open a race to any change. The totals from before the first correction are kept."""
    index = whole(number, "the race", 1, len(params["earlier"]) + 1) - 1
    mode = {"totals": evening_of(params).totals(), **params["mode"], "correcting": index}
    return {"mode": mode}


def _switch_to(params: Params, evening: Evening) -> Params:
    """Open another evening, and shelve this one if there is anything in it."""
    if evening == evening_of(params):
        return {}
    opened = params_of(evening)
    opened_text = state.saved(opened)
    shelf = [text for text in params["shelf"] if text != opened_text]
    if evening_of(params) != Evening():
        shelf.insert(0, state.saved(params))
    return {**opened, "shelf": list(dict.fromkeys(shelf)), "mode": {}, "_moves": {}}


def _open(params: Params, text: str) -> Params:
    return _switch_to(params, load_evening(text))


def _open_file(params: Params, file: object) -> Params:
    text, _ = decode(file_bytes(file))
    return _open(params, text)


def _shelved(params: Params, mark: str) -> str:
    for text in params["shelf"]:
        if state.mark(text) == mark:
            return str(text)
    raise InputError("that game is no longer put aside")


def _discard(params: Params, mark: str) -> Params:
    unwanted = _shelved(params, mark)
    return {"shelf": [text for text in params["shelf"] if text != unwanted]}


def _new_evening(params: Params, _: str) -> Params:
    last = evening_of(params).games[-1]
    first = state.next_game(params) if state.begun(last) else last
    return _switch_to(params, Evening((first,)))


def _throw_label(game: Game) -> str:
    """What Undo calls the last thing that happened in a race."""
    return f"the {state.last_throw(game.race)}" if state.begun(game) else "New game"


def _undoable(action: Action, label: str) -> Action:
    """An action that notes what it changed. Without a label it is a throw."""

    def act(params: Params, *event: object) -> Params:
        after: Params = params | {"_asking": []}
        after |= action(after, *event)
        said = label or _throw_label(state.game_on_show(after))
        return with_step(params, after, said, passing=["_asking"])

    return act


def undo_label(params: Params) -> str:
    """What Undo will take back; nothing if it cannot."""
    if params["history"]:
        label, _ = params["history"][-1]
        return str(label)
    *earlier, game = evening_of(params).games
    return _throw_label(game) if earlier or state.begun(game) else ""


def _undo(params: Params, _: str) -> Params:
    if params["history"]:
        return undone(params) | {"_asking": []}
    # Beyond the history there are still the throws. Going back a race drops this one, so any
    # players, cards or rules that were set up for it are shelved.
    evening = evening_of(params)
    earlier = evening.undo()
    if len(earlier.games) < len(evening.games) and earlier.next_race() != evening:
        return _switch_to(params, earlier)
    return params_of(earlier)


def _restore_game(text: str) -> Params:
    """If the evening was stored in an earlier format, its history knows it by another mark."""
    restored = params_of(load_evening(text))
    afresh = state.saved(restored)
    if afresh == text:
        return restored
    return restored | {"_upgraded": {state.mark(text): state.mark(afresh)}}


def _restore_undo(params: Params, text: str) -> Params:
    """A stored history is taken only if it is that of the evening which is open."""
    try:
        undo = json.loads(text)
        of = params["_upgraded"].get(undo["of"], undo["of"])
        if of != state.mark(state.saved(params)):
            return {}
        return {"history": undo["history"], "mode": undo["mode"], "_moves": undo.get("moves", {})}
    except (ValueError, LookupError, TypeError):
        raise InputError("the list of changes to undo is damaged") from None


def _restore(params: Params, text: str, key: str) -> Params:
    with located("what this browser had saved could not be opened, and has been set aside"):
        if key == "game":
            return _restore_game(text)
        if key == "shelf":
            return {"shelf": state.checked_shelf(text.splitlines()), "history": params["history"]}
        return _restore_undo(params, text)


def follow(_: Params, changed: Collection[str]) -> Params:
    """A change that no event made, as from Python, leaves nothing that could be safely undone."""
    if "history" in changed or not changed:
        return {}
    return {"history": [], "mode": {}, "_asking": []}


#: The events that Undo can take back, each with what Undo calls it.
_CHANGES: dict[str, tuple[Action, str]] = {
    **{name: (_setting(name), setting.label) for name, setting in setup.SETTINGS.items()},
    "names": (seats.set_names, "the names"),
    "add_player": (seats.add_player, "Add player"),
    "leave": (seats.leave, "Leave"),
    "stay": (lambda params, name: seats.add_player(params, {"name": name}), "staying on"),
    "hand_over": (seats.hand_over, "Hand over"),
    "rename": (seats.rename, "Rename"),
    "move_up": (seats.move_up, "the seats"),
    "ask": (ask, "the question"),
    "tap": (_tap, ""),
    "throw": (_throw, ""),
    "throws": (_set_throws, "the throws"),
    "new": (_new_game, "New game"),
    "correct": (_correct, "Correct"),
    "done": (lambda *_: {"mode": {}}, "Done"),
    "open": (_open_file, "opening the file"),
    "link": (lambda params, code: _open(params, from_link(code)), "opening the link"),
    "unshelve": (lambda params, mark: _open(params, _shelved(params, mark)), "going back"),
    "settings": (lambda params, race: _switch_to(params, Evening((game_of(race),))), "that race"),
    "discard": (_discard, "Discard"),
    "new_evening": (_new_evening, "New evening"),
}
ACTIONS: dict[str, Action] = {
    **{name: _undoable(action, label) for name, (action, label) in _CHANGES.items()},
    "race": _for_race,
    "undo": _undo,
    "restore": _restore,
}
