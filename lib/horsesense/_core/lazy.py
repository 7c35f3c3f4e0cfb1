"""Export names without importing them until they are used. Some need NumPy or Jupyter."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import Any


def lazy(package: str, *parts: str) -> tuple[list[str], Callable[[str], Any], Callable[[], Any]]:
    """A package's ``__all__``, ``__getattr__`` and ``__dir__``.

    Its names are those that it imports under ``if TYPE_CHECKING``, so each is listed just once.
    Any submodule is an attribute too, and `dir` shows those that are named as its `parts`.
    """
    module: Any = sys.modules[package]
    body = ast.parse(module.__loader__.get_source(package)).body
    imports: Any = next(node.body for node in body if isinstance(node, ast.If))
    homes = {alias.name: node.module for node in imports for alias in node.names}

    def find(name: str) -> Any:
        if homes.get(name, package) != package:
            setattr(module, name, getattr(import_module(homes[name]), name))
            return getattr(module, name)
        if name.isidentifier() and find_spec(f"{package}.{name}"):
            return import_module(f"{package}.{name}")
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return sorted(homes), find, lambda: [*homes, *parts]
