"""What a panel is given from the whole library, because it cannot work that out without NumPy.

A kernel keeps it up to date. On the site it comes from the chapter's cell, with the parameters.
"""

from functools import lru_cache

from horsesense.derby.rules import FEES, Rules
from horsesense.live.apps.derby.board import scratching
from horsesense.live.kit.panel import Params


@lru_cache(32)
def _fairest(max_steps: int, scratches: int, scratch_by: str) -> tuple[int, ...]:
    """The lanes of the fairest board. Only the number of fees matters to that, not their sizes."""
    from horsesense.derby.exact.boards import fairest_boards  # it needs NumPy

    rules = Rules(fees=FEES[:scratches], scratch_by=scratch_by)
    return fairest_boards(max_steps, rules)[0].steps


def prepared(name: str, params: Params) -> Params:
    """The parameters that a panel needs from here, given its others."""
    if name != "derby-board":
        return {}
    board = _fairest(params["max_steps"], len(params["fees"]), params["scratch_by"])
    found = {
        "board": list(board),
        "max_steps": params["max_steps"],
        "scratching": scratching(params),
    }
    return {"_fairest": found}
