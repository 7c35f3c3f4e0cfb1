"""A game's own objects, as a panel's parameters."""

from horsesense._core.checks import InputError
from horsesense.derby import money
from horsesense.derby import rules as derby
from horsesense.derby.tally import Tally
from horsesense.horse import rules as horse
from horsesense.horse.files.shots import EXAMPLE_SHOTS, ShotList


def settings_of(*parts: object) -> dict[str, object]:
    """The parameters that some parts of a game stand for."""
    settings: dict[str, object] = {}
    for part in parts:
        settings |= _settings_of_one(part)
    return settings


def _settings_of_one(part: object) -> dict[str, object]:
    if isinstance(part, money.Game):
        table = vars(part.table) if part.table else {}
        return _settings_of_one(part.race) | table
    if isinstance(part, derby.Race):
        return {"scratches": part.scratches, "rolls": part.rolls, **vars(part.rules)}
    if isinstance(part, derby.Rules | horse.Rules):
        return vars(part)
    # A panel begins with an example of its own, so it is given only the reader's tally or shots.
    if isinstance(part, Tally):
        return {} if part.simulated else {"wins": list(part.values())}
    if isinstance(part, ShotList):
        return {} if part is EXAMPLE_SHOTS else {"shots": part, "players": part.players}
    raise InputError(f"give {part!r} with its name, as in p=0.7")
