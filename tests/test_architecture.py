"""What the package imports is what it declares, and no more than a call needs."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

from benchmarks.run import forget
from horsesense import derby, horse
from horsesense.derby.exact import odds, profit
from support import ROOT


def test_every_import_is_declared():
    def plain(name):
        return re.match(r"[\w-]+", name)[0].lower().replace("_", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    imported = set()
    for path in (ROOT / "lib").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [a.name for a in node.names]
                imported |= {name.partition(".")[0] for name in names}
    homes = packages_distributions()
    needed = {plain(homes[name][0]) for name in imported - sys.stdlib_module_names - {"horsesense"}}
    assert "pyyaml" in needed
    assert needed <= set(map(plain, project["dependencies"]))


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
