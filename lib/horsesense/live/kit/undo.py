"""Undo, for a panel that has a `history`.

Each step is a label, and the old values of what it changed. Of a list that only grew, it notes just
the old length, under `_lengths`.
"""

import json
from collections.abc import Collection

from horsesense.live.kit.controls import Control
from horsesense.live.kit.panel import Params

HISTORY = Control("history", [], lambda steps: [[str(label), dict(old)] for label, old in steps])
_STEPS, _BYTES = 200, 200_000


def _step_back(params: Params, names: list[str], after: Params) -> Params:
    lengths = {
        name: len(old)
        for name in names
        if isinstance(old := params[name], list) and after[name][: len(old)] == old
    }
    return {name: params[name] for name in names if name not in lengths} | {"_lengths": lengths}


def with_step(params: Params, after: Params, label: str, passing: Collection[str]) -> Params:
    """The changes that lead to `after`, and a step back, unless they are all `passing`."""
    changes = {name: new for name, new in after.items() if new != params[name]}
    history = params["history"]
    if lasting := [name for name in changes if name not in passing]:
        history = [*history, [label, _step_back(params, lasting, after)]][-_STEPS:]
    while len(history) > 1 and len(json.dumps(history)) > _BYTES:
        history = history[len(history) // 8 + 1 :]
    return changes | {"history": history}


def undone(params: Params) -> Params:
    """The changes that take the last step back."""
    *history, (_, step) = params["history"]
    old = dict(step)
    shortened = {name: params[name][:length] for name, length in old.pop("_lengths", {}).items()}
    return old | shortened | {"history": history}
