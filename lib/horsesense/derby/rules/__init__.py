"""The rules of the derby, and its limits.

Two dice pick one of eleven horses. The first few that are picked are scratched: each card of theirs
pays a fee into the kitty, and so does each player who rolls one later. Any other horse moves a step
when it is rolled, and the cards of the first one home share the kitty.

- `dice` has the horses, and the rolls that move them.
- `house` has `Rules`, which is all that a table may choose. A new house rule begins there.
- `race` has `Race`, which is the scratches and the rolls so far.
- `table` has `Table`, which is the players and their cards, and says whose throw it is.
"""

from horsesense.derby.rules.dice import DIE, HORSES, PAIRED, WAYS, horses, parse_rolls, roll
from horsesense.derby.rules.house import (
    BOARDS,
    FEES,
    MAX_FEE,
    MAX_STEPS,
    SETTLING_RULES,
    Rules,
    as_rules,
)
from horsesense.derby.rules.race import MAX_ROLLS, Race, as_race, check_scratched, finishing_roll
from horsesense.derby.rules.table import (
    Table,
    as_table,
    check_dealt,
    dice_fees,
    hand_of,
    missing_cards,
    next_turn,
)

__all__ = [
    "BOARDS",
    "DIE",
    "FEES",
    "HORSES",
    "MAX_FEE",
    "MAX_ROLLS",
    "MAX_STEPS",
    "PAIRED",
    "SETTLING_RULES",
    "WAYS",
    "Race",
    "Rules",
    "Table",
    "as_race",
    "as_rules",
    "as_table",
    "check_dealt",
    "check_scratched",
    "dice_fees",
    "finishing_roll",
    "hand_of",
    "horses",
    "missing_cards",
    "next_turn",
    "parse_rolls",
    "roll",
]
