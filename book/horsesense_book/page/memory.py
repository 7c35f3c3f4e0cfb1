"""What each list of cells left behind, so that the next cell need not wait for them again.

It is only a short cut to running them from the top. Nothing is copied: if later code has changed
anything that they left, even inside a list or a cache, that memory is no longer used.
"""

import io
import math
import pickle
import random
import sys
from types import FunctionType, ModuleType
from typing import Any

from horsesense import best_of, derby, horse, notebook

# A slip such as `random.seed = 1` must not outlast its line either.
_MODULES = (math, random, best_of, derby, horse, notebook)


class _Survey(pickle.Pickler):
    """Writes down all that some names lead to, and notes the random generators on the way.

    Two surveys have the same `mark` if nothing has changed between them.
    """

    def __init__(self, names: dict[str, Any]) -> None:
        written = io.BytesIO()
        super().__init__(written)
        self.generators = [vars(random)["_inst"]]  # the one behind the module's functions
        self.mark: object
        try:
            self.dump(names)
            self.mark = hash(written.getvalue()), written.tell()
        except Exception:  # what cannot be written down, such as a generator, may have changed
            self.mark = object()

    def reducer_override(self, thing: Any) -> Any:
        """Write a random generator, a module or code as which one it is, and what is inside it.

        Nothing is ever read back, so `int` only fills the place where pickle wants a callable.
        """
        is_generator = type(thing) is random.Random
        if is_generator:
            self.generators.append(thing)
        by_identity = is_generator or isinstance(thing, ModuleType) or _is_code(thing)
        if thing is int or not by_identity:
            return NotImplemented  # so it is pickled as usual
        return int, (id(thing),), _inside(thing)


def _is_code(thing: object) -> bool:
    return isinstance(thing, FunctionType | type) or hasattr(type(thing), "cache_info")


def _inside(thing: Any) -> object:
    """What can change within a reader's own function or class."""
    if getattr(thing, "__module__", None) != "__main__":
        return None
    if hasattr(thing, "cache_info"):
        return thing.cache_info().currsize
    if isinstance(thing, type):
        return {name: part for name, part in vars(thing).items() if not name.startswith("__")}
    closed = [cell.cell_contents for cell in thing.__closure__ or ()]
    return thing.__defaults__, thing.__kwdefaults__, vars(thing), closed


class Memory:
    """Some names as they are now, with their random numbers."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = {name: value for name, value in names.items() if name != "__builtins__"}
        survey = _Survey(self.names)
        self._mark = survey.mark
        self._states = [(each.setstate, each.getstate()) for each in survey.generators]
        if numpy_random := sys.modules.get("numpy.random"):  # the one behind np.random.seed
            self._states.append((numpy_random.set_state, numpy_random.get_state()))
        self._modules = [(vars(module), dict(vars(module))) for module in _MODULES]

    def restore(self, names: dict[str, Any]) -> bool:
        """Put it all back into `names`. The result is False if it has since been changed."""
        for now, then in self._modules:
            now.update(then)
        for put_back, state in self._states:
            put_back(state)
        names.clear()
        names.update(self.names)
        return _Survey(self.names).mark == self._mark
