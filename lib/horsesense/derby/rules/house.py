"""The board, the stakes and the house rules.

To add a house rule:

1. Give `Rules` a last field, with its check and its description. Its default must be the game as it
   is played without it, since evenings that were saved earlier get that default.
2. Play by it. What a throw does belongs in `race`, who throws or holds a card in `table`, and who
   takes the kitty in ``derby/money.py``. Panels and plots take their amounts from there.
3. Work it out in ``derby/exact/`` and play it in ``derby/simulate/``, each without the other.

   - For the scratching: ``exact/scratches.py``, and `_scratch` in ``simulate/engine.py``.
   - For the race: ``exact/odds.py``, ``exact/kitty.py``, and `_Racing` in ``simulate/engine.py``.
   - For who throws: `_all_fees` in ``exact/profit.py``, and `_hand_over_dice` in
     ``simulate/engine.py``.
   - For who pays and who takes: ``exact/profit.py``, `_profits` in ``simulate/races.py``, and
     `_one_race` in ``simulate/evenings.py``.

4. Raise `_VERSION` in ``derby/files/evening.py``, and bring the saved evening in ``book/files.md``
   up to date. If the rule changes a horse's chance, name it in ``derby/tally.py`` and in
   `ODDS_KEYS` of ``live/apps/evidence/entering.py``. If it changes only who pays or takes, name it
   in `SETTLING_RULES` below.
5. Give it a control in `RULE_CONTROLS` of ``live/apps/derby/rules.py``. Place that control in
   `rule_fields` there, or in ``live/apps/tracker/players.py`` if it is one of the `SETTLING_RULES`.
   Add an option to the book's ``cli/racing.py``, and a row to ``book/game-night.md``.
6. Make it a parameter of ``notebooks/derby-race.ipynb``, which is the report on an evening, and
   pass it on in the cell that follows the parameters. In that notebook's metadata, list its
   choices under ``menus``, and unless it is a settling rule, name it under ``overridden``. The
   other chapters may keep its default. One that takes it must also play by it in its own code.
7. In ``tests/lib/derby/test_house_rules.py``, add a case to `HOUSE_RULES` and the new version to
   `FIRST_SAVED_IN_VERSION`. Those tests compare the exact answers with both ways of playing, and
   look for the control, option, row and parameter. Then list its values in `VALUES` of
   ``tests/lib/live/test_tracker.py`` and, unless it is a ``bool``, in `derby_rules` of
   ``tests/support.py``.
8. Run ``make refresh``, because the chapters store their panels with the controls.
"""

import re
from dataclasses import dataclass

from horsesense._core.checks import (
    InputError,
    flag,
    items,
    nearest,
    number,
    of_kind,
    one_of,
    refusal,
    whole,
)
from horsesense._core.frozen import FrozenDict, settle
from horsesense._core.words import commas
from horsesense.derby.rules.dice import HORSES

#: Some boards by name, as the steps for horses 2 to 7; the other lanes mirror them.
BOARDS = FrozenDict(
    {
        "standard": (3, 6, 8, 11, 14, 16),
        "long-seven": (3, 6, 8, 11, 14, 17),
        "proportional": (3, 6, 9, 12, 15, 18),
        "by-twos": (4, 6, 8, 10, 12, 14),
        "sprint": (2, 3, 4, 5, 6, 7),
        "short": (3, 4, 5, 6, 7, 8),
    }
)
FEES = (1, 2, 3, 4)
MAX_STEPS = 60
MAX_FEE = 20
MAX_BASE = 1000
#: These change who pays but not how a race runs, so a saved evening can be settled again by them.
SETTLING_RULES = ("race_starts", "leftovers")

_DASH_BETWEEN_NUMBERS = re.compile(r"(?<=\d)(?:[-–]| [-–] )(?=\d)")


@dataclass(frozen=True)
class Rules:
    """The board, the stakes and the house rules. The defaults are the article's game.

    Attributes
    ----------
    board : tuple of int
        The steps of horses 2 to 12. It may be given as six, which are mirrored, or by a name
        from `BOARDS`.
    base : float
        The unit of all fees, in dollars and whole cents.
    fees : tuple of int
        Each scratch's fee as a multiple of the base. There are as many scratches as fees, 0 to 4.
    scratch_by : str
        ``"dice"``, or ``"cards"``, which makes every horse equally likely to be scratched.
    repeat_fee : bool
        Whether rolling a scratched horse costs its fee even while scratching. It has no effect
        when scratching by cards.
    decks : int
        1 or 2.
    race_starts : str
        Who makes the race's first roll: the ``"lead"``, or the ``"next"`` player after the one who
        made the last scratch.
    leftovers : str
        Whether the cards that do not go round evenly are ``"dealt"``, or set ``"aside"``, where
        they pay nothing and win nothing.

    Examples
    --------
    >>> Rules(board="sprint", base=0.10).board
    (2, 3, 4, 5, 6, 7, 6, 5, 4, 3, 2)
    """

    board: tuple[int, ...] = BOARDS["standard"]
    base: float = 0.25
    fees: tuple[int, ...] = FEES
    scratch_by: str = "dice"
    repeat_fee: bool = False
    decks: int = 1
    race_starts: str = "lead"
    leftovers: str = "dealt"

    def __post_init__(self) -> None:
        settle(
            self,
            board=_checked_board(self.board),
            base=_checked_base(self.base),
            fees=_checked_fees(self.fees),
            scratch_by=one_of(self.scratch_by, "scratch_by", ("dice", "cards")),
            repeat_fee=flag(self.repeat_fee, "repeat_fee"),
            decks=whole(self.decks, "decks", 1, 2),
            race_starts=one_of(self.race_starts, "race_starts", ("lead", "next")),
            leftovers=one_of(self.leftovers, "leftovers", ("dealt", "aside")),
        )

    @property
    def cents(self) -> int:
        """The base in cents."""
        return round(100 * self.base)

    @property
    def copies(self) -> int:
        """How many cards there are of each horse."""
        return 4 * self.decks

    @property
    def charges_repeats(self) -> bool:
        """Whether a repeat can be rolled while scratching, and has to be paid for."""
        return self.repeat_fee and self.scratch_by == "dice"

    @property
    def opening_kitty(self) -> float:
        """What the cards of the scratched horses put in if they are all held, in dollars."""
        return self.copies * sum(self.fees) * self.cents / 100

    def cards_aside(self, players: int | None) -> int:
        """How many cards nobody holds after a deal to so many players; without players, none.

        Examples
        --------
        >>> Rules(leftovers="aside").cards_aside(6), Rules().cards_aside(6)
        (2, 0)
        """
        if players is None:
            return 0
        cards = len(HORSES) * self.copies
        leftovers = cards % whole(players, "players", 2, cards)
        return leftovers if self.leftovers == "aside" else 0


def _checked_board(board: object) -> tuple[int, ...]:
    """The steps of all eleven lanes, from a board's name or from its lanes."""
    if isinstance(board, str):
        name = board.strip().lower()
        if name in BOARDS:
            board = BOARDS[name]
        elif name[:1].isalpha():
            raise InputError(f"there is no board called {board!r}; {nearest(board, BOARDS)}")
        else:
            board = _DASH_BETWEEN_NUMBERS.sub(" ", board)
    steps = tuple(whole(lane, "a lane's steps", 1, MAX_STEPS) for lane in items(board))
    if len(steps) == 11:
        return steps
    if len(steps) == 6:
        return (*steps, *reversed(steps[:-1]))
    raise InputError(
        f"a board needs 11 lanes, or 6 that are mirrored, not {len(steps)}: {commas(steps)}"
    )


def _checked_base(value: object) -> float:
    bare = value.strip().removeprefix("$") if isinstance(value, str) else value
    base = number(bare, "base", 0, MAX_BASE)
    if abs(100 * base - round(100 * base)) > 1e-6:
        raise refusal("base", "dollars and whole cents", value)
    return round(base, 2)


def _checked_fees(value: object) -> tuple[int, ...]:
    fees = tuple(whole(fee, "a fee, in bases,", 0, MAX_FEE) for fee in items(value))
    if len(fees) > len(FEES):
        raise InputError(f"there are at most 4 scratches, but {len(fees)} fees are given")
    return fees


def as_rules(rules: object) -> Rules:
    """An argument that must be the rules. None stands for the article's."""
    if rules is None:
        return Rules()
    is_race = hasattr(rules, "steps_left")  # the module of `Race` imports this one
    how = "race.rules" if is_race else 'derby.Rules(board="sprint"), or the like'
    return of_kind(rules, Rules, "rules", how)
