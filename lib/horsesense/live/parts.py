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
        if isinstance(part, money.Game):
            settings |= settings_of(part.race) | (vars(part.table) if part.table else {})
        elif isinstance(part, derby.Race):
            settings |= {"scratches": part.scratches, "rolls": part.rolls, **vars(part.rules)}
        elif isinstance(part, derby.Rules | horse.Rules):
            settings |= vars(part)
        elif isinstance(part, Tally):
            settings |= {} if part.simulated else {"wins": list(part.values())}
        elif not isinstance(part, ShotList):
            raise InputError(f"give {part!r} with its name, as in p=0.7")
        elif part is not EXAMPLE_SHOTS:  # which a panel begins with
            settings |= {"shots": part, "players": part.players}
    return settings
