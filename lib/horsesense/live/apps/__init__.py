"""The panels. They run in the browser too, and so import the standard library alone."""

from horsesense._core.checks import InputError, nearest
from horsesense.live.apps.best_of import EXPLORER
from horsesense.live.apps.derby.board import BOARD
from horsesense.live.apps.derby.dice import DICE
from horsesense.live.apps.derby.kitty import KITTY
from horsesense.live.apps.derby.odds import ODDS
from horsesense.live.apps.derby.stopwatch import STOPWATCH
from horsesense.live.apps.evidence.pool import POOL
from horsesense.live.apps.evidence.streaks import STREAKS
from horsesense.live.apps.evidence.tally import TALLY
from horsesense.live.apps.horse.coach import COACH
from horsesense.live.apps.horse.gap import GAP
from horsesense.live.apps.horse.turns import MAP
from horsesense.live.apps.scorekeeper.panel import SCOREKEEPER
from horsesense.live.apps.tracker.panel import TRACKER
from horsesense.live.apps.what_if.panel import WHAT_IF
from horsesense.live.kit.panel import Panel

PANELS = {
    "best-of": EXPLORER,
    "horse-map": MAP,
    "horse-gap": GAP,
    "coach": COACH,
    "scorekeeper": SCOREKEEPER,
    "derby-odds": ODDS,
    "derby-stopwatch": STOPWATCH,
    "derby-dice": DICE,
    "derby-kitty": KITTY,
    "derby-board": BOARD,
    "tracker": TRACKER,
    "tally": TALLY,
    "pool": POOL,
    "streaks": STREAKS,
    "what-if": WHAT_IF,
}


def find(name: str) -> Panel:
    """The panel with this name."""
    if name not in PANELS:
        raise InputError(f"there is no panel called {name!r}; {nearest(name, PANELS)}")
    return PANELS[name]
