"""Export names without importing them until they are used. Some need NumPy or Jupyter."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy(
    package: str, table: Mapping[str, Sequence[str]], parts: Sequence[str] = ()
) -> tuple[list[str], Callable[[str], Any], Callable[[], list[str]]]:
    """A package's ``__all__``, ``__getattr__`` and ``__dir__``.

    The `table` has its public names under the modules that define them, and `parts` are its public
    submodules. The package imports the same names under ``if TYPE_CHECKING``, for editors and mypy.
    """
    homes = {name: module for module, names in table.items() for name in names}
    public = sorted([*homes, *parts])

    def find(name: str) -> Any:
        if name in homes:
            found = getattr(import_module(f"{package}.{homes[name]}"), name)
            setattr(sys.modules[package], name, found)
            return found
        if name.isidentifier() and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return public, find, public.copy
