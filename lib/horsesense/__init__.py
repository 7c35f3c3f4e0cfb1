"""Three games of chance, solved exactly and checked by simulation.

Each game is a subpackage: `horsesense.best_of`, `horsesense.horse` and `horsesense.derby`.
"""

from typing import TYPE_CHECKING

from horsesense._core.lazy import lazy

if TYPE_CHECKING:
    from horsesense import best_of, derby, horse, live, notebook
    from horsesense._core.checks import InputError
    from horsesense._core.estimate import Estimate
else:
    _NAMES = {
        "_core.checks": ["InputError"],
        "_core.estimate": ["Estimate"],
    }
    __all__, __getattr__, __dir__ = lazy(
        __name__, _NAMES, parts=["best_of", "horse", "derby", "live", "notebook"]
    )

__version__ = "1.2.0"
