"""Undo, for a panel that has a `history`.

Each step is a label, and the old values of what it changed. Of a list that only grew, it notes just
the old length, under `_lengths`.
"""

import json
from collections.abc import Collection

from horsesense.live.kit.controls import Control
from horsesense.live.kit.panel import Params

HISTORY = Control("history", [], lambda steps: [[str(label), dict(old)] for label, old in steps])
_MOST_STEPS = 200
_MOST_BYTES = 200_000  # the history is stored in the browser, and travels with every event


def _step_back(params: Params, names: list[str], after: Params) -> Params:
    """What is needed to give these names their old values again."""
    values: Params = {}
    lengths: dict[str, int] = {}
    for name in names:
        old = params[name]
        if isinstance(old, list) and after[name][: len(old)] == old:
            lengths[name] = len(old)
        else:
            values[name] = old
    return values | {"_lengths": lengths}


def with_step(params: Params, after: Params, label: str, passing: Collection[str]) -> Params:
    """The changes that lead to `after`, with a step in the history that takes them back.

    Undo ignores the parameters named in `passing`, so a change of those alone adds no step.
    """
    changes = {name: new for name, new in after.items() if new != params[name]}
    history = params["history"]
    if lasting := [name for name in changes if name not in passing]:
        step = [label, _step_back(params, lasting, after)]
        history = [*history, step][-_MOST_STEPS:]
    while len(history) > 1 and len(json.dumps(history)) > _MOST_BYTES:
        oldest = len(history) // 8 + 1  # several go at once, since measuring is slow
        history = history[oldest:]
    return changes | {"history": history}


def undone(params: Params) -> Params:
    """The changes that take the last step back."""
    *history, (_, step) = params["history"]
    old = dict(step)
    lengths = old.pop("_lengths", {})
    shortened = {name: params[name][:length] for name, length in lengths.items()}
    return old | shortened | {"history": history}
