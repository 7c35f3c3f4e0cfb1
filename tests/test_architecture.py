"""The import rules can fail, and what the package imports is what it declares."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from benchmarks.run import forget
from horsesense import derby, horse
from horsesense.derby.exact import odds, profit
from support import ROOT

LINT = "from importlinter.cli import lint_imports; raise SystemExit(lint_imports(no_cache=True))"


@pytest.mark.parametrize(
    ("module", "planted"),
    [
        ("live/apps/coach.py", "import numpy"),
        ("live/apps/tracker/money.py", "def later():\n    import yaml"),
        ("derby/exact/odds.py", "import numpy"),
        ("derby/simulate/engine.py", "from horsesense.derby.exact import quadrature"),
        ("horse/exact/turn_plan.py", "from horsesense.horse import simulate_turns"),
        ("derby/exact/kitty.py", "from horsesense._core import sampling"),
        ("best_of/simulate.py", "from horsesense import derby"),
        ("live/kit/charts.py", "from horsesense.derby import rules"),
        ("publish/site.py", "from horsesense.horse import rules"),
        ("notebook.py", "from horsesense import horse"),
    ],
)
def test_a_planted_import_breaks_a_contract(tmp_path, module, planted):
    shutil.copytree(ROOT / "lib", tmp_path / "lib", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / "lib" / "horsesense" / module).open("a") as file:
        file.write(f"{planted}\n")
    env = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "lib"), str(ROOT)])}
    run = subprocess.run(
        [sys.executable, "-c", LINT], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert f"horsesense.{module[:-3].replace('/', '.')} ->" in " ".join(run.stdout.split())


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
