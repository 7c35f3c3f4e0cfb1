"""Chapters as programs: their parameters, and checking values for them without a kernel."""

import ast
import importlib
import inspect
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import nbformat
import papermill
import yaml

from horsesense import InputError
from horsesense._core.checks import nearest
from horsesense.notebook import number, optional
from horsesense_book.chapters.cells import tags
from horsesense_book.chapters.sources import BOOK, PACKAGE, PublishError
from horsesense_book.exercises import Worksheet
from horsesense_book.page.values import check_kind, plain, shown, typed


class Parameter(NamedTuple):
    """One line of a chapter's parameters cell."""

    default: Any
    meaning: str


def chapter_names() -> list[str]:
    """The chapters, in the book's order."""
    parts = yaml.safe_load((BOOK / "_toc.yml").read_text(encoding="utf-8"))["parts"]
    files = [Path(entry["file"]) for part in parts for entry in part["chapters"]]
    return [file.name for file in files if file.parent.name == "notebooks"]


@dataclass(frozen=True)
class Chapter:
    """A notebook of the book, by name."""

    name: str

    def __post_init__(self) -> None:
        names = chapter_names()
        if self.name in names:
            return
        if self.path.is_file():
            raise InputError(f"{self.name} is not a chapter until _toc.yml lists it")
        raise InputError(f"there is no chapter called {self.name!r}; {nearest(self.name, names)}")

    @property
    def path(self) -> Path:
        """The notebook's file."""
        return BOOK / "notebooks" / f"{self.name}.ipynb"

    def read(self) -> Any:
        """A fresh copy of the notebook."""
        return nbformat.read(self.path, as_version=4)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """What papermill finds in the parameters cell."""
        if not any("parameters" in tags(cell) for cell in self.read().cells):
            raise InputError(f"{self.path.name} needs a cell that is tagged parameters")
        return {
            name: Parameter(ast.literal_eval(found["default"]), found["help"])
            for name, found in papermill.inspect_notebook(str(self.path)).items()
        }

    @property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's own value."""
        return {name: parameter.default for name, parameter in self.parameters.items()}

    @cached_property
    def _metadata(self) -> Any:
        return self.read().metadata.get("horsesense", {})

    def marked(self, role: str) -> list[str]:
        """The parameters that the notebook's metadata lists under a role.

        ``files`` name files. Any of ``overriding`` brings its own values for the ``overridden``.
        """
        return list(self._metadata.get(role, ()))

    def menu(self, name: str) -> list[str]:
        """The texts that a parameter may have, if it is a choice."""
        if isinstance(self.parameters[name].default, bool):
            return ["false", "true"]
        menus = self._metadata.get("menus", {})
        return [shown(value) for value in menus.get(name, ())]

    def settings(self, values: dict[str, Any]) -> dict[str, Any]:
        """Every parameter that has an effect, with its value."""
        defaults = self.defaults
        if any(values.get(name) for name in self.marked("overriding")):
            for name in self.marked("overridden"):
                defaults.pop(name, None)
        in_effect = defaults | values
        return {name: in_effect[name] for name in self.parameters if name in in_effect}

    @cached_property
    def title(self) -> str:
        """The notebook's first heading."""
        words = (cell.source for cell in self.read().cells if cell.cell_type == "markdown")
        found = re.search(r"(?m)^# (.+)", "\n".join(words))
        return found[1] if found else self.name

    @cached_property
    def _checks(self) -> str:
        """The code of the cells that are tagged ``checks``."""
        return "\n".join(cell.source for cell in self.read().cells if "checks" in tags(cell))

    @property
    def _module_name(self) -> str:
        return self.name.replace("-", "_")

    @property
    def has_exercises(self) -> bool:
        """Whether it has a module in `horsesense_book.exercises`, and so worksheets."""
        return (PACKAGE / "exercises" / f"{self._module_name}.py").is_file()

    @cached_property
    def _exercises(self) -> ModuleType:
        module = self._module_name
        if not self.has_exercises:
            raise InputError(
                f"{self.name} has no exercises, so it has no sheets and nothing to deal; they "
                f"would be in book/horsesense_book/exercises/{module}.py"
            )
        found = importlib.import_module(f"horsesense_book.exercises.{module}")
        if not hasattr(found, "worksheet"):
            raise InputError(f"{module}.py needs a function called worksheet")
        return found

    def _check_name(self, name: str) -> None:
        if name not in self.parameters:
            cure = nearest(name, self.parameters) if self.parameters else "it has none at all"
            raise InputError(f"{self.name} has no parameter {name!r}; {cure}")

    @cached_property
    def choices(self) -> dict[tuple[str, ...], Sequence[tuple[Any, ...]]]:
        """What ``--vary`` may deal: for parameters that go together, their values together."""
        choices: dict[tuple[str, ...], Sequence[tuple[Any, ...]]] = {}
        for names, values in getattr(self._exercises, "VARY", {}).items():
            if isinstance(names, str):  # a parameter that goes alone
                choices[(names,)] = [(value,) for value in values]
            else:
                choices[names] = values
        for names in choices:
            for name in names:
                self._check_name(name)
        return choices

    @cached_property
    def varied(self) -> list[str]:
        """The parameters that ``--vary`` deals."""
        return [name for names in self.choices for name in names]

    def worksheet(self, values: dict[str, Any]) -> Worksheet:
        """What goes on paper for these values. No cell of the notebook is run."""
        make = self._exercises.worksheet
        given = self.defaults | self.typed(values)
        wanted = inspect.signature(make).parameters
        takes_them_all = any(each.kind is each.VAR_KEYWORD for each in wanted.values())
        if not takes_them_all:
            for name in wanted:
                self._check_name(name)
            given = {name: given[name] for name in wanted}
        with self._naming_parameters():
            sheet: Worksheet = make(**{name: optional(value) for name, value in given.items()})
        return sheet

    def typed(self, values: dict[str, Any]) -> dict[str, Any]:
        """The values with text read as whatever its default is: a number, a switch or a list."""
        found = {}
        for name, value in values.items():
            default = self.parameters[name].default
            found[name] = typed(value, default)
            if not self._checks:  # otherwise the chapter refuses a value in its own words
                check_kind(name, found[name], default)
        return found

    def all_plain(self, values: dict[str, Any]) -> dict[str, Any]:
        """Each of the values as a number or as true or false if it is one, or else as text."""
        return {name: plain(value, self.parameters[name].default) for name, value in values.items()}

    def changed(self, values: dict[str, Any]) -> dict[str, Any]:
        """The values that are not the defaults, made plain so that two sets can be compared."""
        given = self.all_plain(values)
        defaults = self.all_plain({name: self.parameters[name].default for name in values})
        return {name: value for name, value in given.items() if value != defaults[name]}

    def shown(self, name: str, value: object) -> str:
        """A parameter's value for a reader. Money has its cents."""
        if name in self.parameters and "in dollars" in self.parameters[name].meaning:
            with suppress(InputError):
                return f"{number(value, name, 0, 1e9):.2f}"
        return shown(value)

    def check_names(self, values: dict[str, Any]) -> None:
        """Refuse unknown names.

        A blank for something that is optional is taken out of `values`, and any other is refused.
        """
        for name, value in list(values.items()):
            self._check_name(name)
            if isinstance(value, str) and not value.strip():
                if self.parameters[name].default is not None:
                    raise InputError(f"{name} is blank; give it a value, or leave it out")
                del values[name]

    def check(self, values: dict[str, Any]) -> None:
        """Check the names, and run any cell tagged ``checks`` on the values."""
        self.check_names(values)
        try:
            with self._naming_parameters():
                exec(self._checks, self.defaults | self.typed(values))
        except (ImportError, NameError, AttributeError, SyntaxError) as error:  # a slip in editing
            raise PublishError(
                f"{self.path.name} failed: {type(error).__name__}: {error}"
            ) from None

    @contextmanager
    def _naming_parameters(self) -> Iterator[None]:
        """Turn a ValueError into an InputError that says ``-p skip`` where it said ``--skip``."""
        try:
            yield
        except ValueError as error:
            names = "|".join(self.parameters)
            raise InputError(re.sub(rf"--({names})\b", r"-p \1", str(error))) from None
