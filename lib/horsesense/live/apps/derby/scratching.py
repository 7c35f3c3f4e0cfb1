"""Controls for where a race starts from, shared by the panels that run races."""

from horsesense._core.checks import InputError
from horsesense._display.markup import Html, join, tag
from horsesense.derby.files.evening import RULE_KEYS
from horsesense.derby.rules import HORSES, Race, horses, parse_rolls
from horsesense.live.apps.derby.rules import RULE_ACTIONS, RULE_CONTROLS, rule_fields, rules_of
from horsesense.live.kit.controls import Control, button, fold, group, note, row
from horsesense.live.kit.panel import Params

SCRATCHES = Control("scratches", [], lambda value: list(horses(value, "a scratch")))
ROLLS = Control("rolls", [], lambda rolls: list(parse_rolls(rolls)))
RACE_CONTROLS = (SCRATCHES, ROLLS, *RULE_CONTROLS)
RACE_KEYS = ("scratches", "rolls", *RULE_KEYS)


def race_of(params: Params) -> Race:
    """The position that a panel's parameters spell out."""
    return Race(params["scratches"], params["rolls"], rules_of(params))


def _toggle(params: Params, value: str) -> Params:
    """Scratch a horse, or bring a scratched one back, which also clears the rolls."""
    (horse,) = horses(value, "a scratch")
    scratches = params["scratches"]
    if horse in scratches:
        return {"scratches": [other for other in scratches if other != horse], "rolls": []}
    if len(set(scratches)) >= len(params["fees"]):
        raise InputError("no room for another scratch: tap a scratched horse to bring it back")
    return {"scratches": [*scratches, horse]}


RACE_ACTIONS = {
    **RULE_ACTIONS,
    "toggle": _toggle,
    "clear": lambda *_: {"scratches": [], "rolls": []},
}


def race_fields(params: Params, controls: dict[str, Html], result: Html, *more_rules: Html) -> Html:
    """The keys that scratch horses, the result, and the rules in a fold."""
    keys = (
        button("toggle", horse, horse, aria_pressed=str(horse in params["scratches"]).lower())
        for horse in HORSES
    )
    return join(
        note("To choose the scratches, tap them in order. Tap again to undo."),
        tag("div", keys, class_="hs-pad hs-scratches", role="group", aria_label="Scratches"),
        result,
        row(button("clear", "Clear the scratches"), controls["base"]),
        fold("Board and house rules", group(controls["board"]), rule_fields(controls), more_rules),
    )
