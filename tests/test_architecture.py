"""What the package imports is what it declares, and no more than a call needs."""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.metadata import packages_distributions

import pytest

import horsesense
from benchmarks.each_call import forget
from horsesense import best_of, derby, horse, live
from horsesense.derby.exact import odds, profit
from horsesense_book.chapters.sources import LIBRARY, PACKAGE
from support import ROOT
from surface import public_things


def imports_in(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from ((node.module, alias.name) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((alias.name, None) for alias in node.names)


def test_every_import_is_declared():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    modules = [module for folder in (LIBRARY, PACKAGE) for module, _ in imports_in(folder)]
    imported = {module.partition(".")[0] for module in modules} - {LIBRARY.name, PACKAGE.name}
    homes = packages_distributions()
    needed = {plain(homes[name][0]) for name in imported - sys.stdlib_module_names}
    assert "pyyaml" in needed
    assert needed <= set(map(plain, project["dependencies"]))


def test_the_book_uses_the_librarys_public_names_where_there_are_any():
    public = dict(public_things())
    private = {
        f"{module}.{name}": getattr(import_module(module), name)
        for module, name in imports_in(PACKAGE)
        if module.startswith("horsesense.") and f"{module}.{name}" not in public
    }
    assert private
    needless = [name for name, it in private.items() if any(it is each for each in public.values())]
    assert needless == []


def test_the_library_holds_no_script_but_the_panels_own():
    assert sorted(path.name for path in LIBRARY.rglob("*.*js")) == ["panel.js", "replay.js"]


@pytest.mark.parametrize("package", [horsesense, best_of, derby, horse, live])
def test_a_package_shows_editors_the_names_that_it_exports(package):
    body = ast.parse(inspect.getsource(package)).body
    (for_types,) = (node.body for node in body if isinstance(node, ast.If))
    homes = {alias.name: node.module for node in for_types for alias in node.names}
    assert sorted(homes) == package.__all__ == dir(package)
    for name, home in homes.items():
        assert getattr(package, name) is getattr(import_module(home), name)


def test_the_benchmark_starts_each_run_with_no_answers_cached():
    derby.seat_values(4)
    horse.solve(horse.Match(horse.EXAMPLE_SHOTS))
    caches = [
        odds.scratching,
        odds.moves_until,
        odds._sums,
        profit._dice_costs,
        horse.exact.turn_plan._states,
    ]
    assert all(cache.cache_info().currsize for cache in caches)
    forget()
    assert not any(cache.cache_info().currsize for cache in caches)


def test_playing_a_game_loads_no_file_reader():
    code = (
        "import sys; from horsesense import derby, horse; derby.forecast(); "
        "horse.solve(horse.Match([horse.Shot('layup', 0.9, 0.8)])); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "horsesense.horse.exact.solver" in loaded
    assert not re.search(r"horsesense\S*\.(files|_io)", loaded)
