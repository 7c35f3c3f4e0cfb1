"""The runner behind the site's cells."""

import base64
import contextlib
import html
import io
import json
import subprocess
import sys
from random import Random

import pytest

from horsesense_book.page.running import keep_file, run, texts_in
from support import AWKWARD, INPUTS, ROOT, text_of


def ran(*sources):
    """Every cell that had to run, and the last one's text."""
    order, markup = [], []

    def tell(kind, value):
        if kind == "running":
            order.append(value)
            markup.clear()
        else:
            markup.append(html.escape(value) if kind == "printed" else value)

    run(list(sources), tell)
    return order, text_of("".join(markup))


def test_only_what_has_changed_runs_again_and_randomness_repeats():
    seeded, drawn = "from random import Random\nr = Random(1)", "x = r.random()\nx"
    assert ran(seeded, drawn, "r.random() != x") == ([0, 1, 2], "True")
    assert ran(seeded, drawn) == ran(seeded, drawn) == ([1], "0.13436424411240122")
    assert ran(seeded.replace("1", "2"), drawn, "x > 0.9") == ([0, 1, 2], "True")
    assert "NameError" in ran(seeded, "x")[1]


def test_numpys_shared_generator_repeats_too():
    seeded, drawn = "import numpy as np\nnp.random.seed(1)", "print(np.random.rand())"
    assert ran(seeded, drawn)[1] == ran(seeded, drawn)[1] == "0.417022004702574"


SET_UP = """import math, random as shared
from functools import cache
from random import Random
shared.seed(1)
random, rolls, lanes, seen, k = Random(5), [1], {2: [3]}, {0}, 2
class Horse:
    steps = 0
horse, draw = Horse(), random.random
def note(x, kept=[]):
    kept.append(x)
    return len(kept)
def counter():
    n = 0
    def step():
        nonlocal n
        n += 1
        return n
    return step
step = counter()
@cache
def times(x):
    return k * x
"""
LINES = [
    "rolls.append(random.randint(1, 6))",
    "rolls = rolls + [k]",
    "lanes[2][0] -= 1",
    "lanes[len(lanes) + 2] = rolls",
    "seen.add(len(rolls))",
    "k += 1",
    "horse.steps += 1",
    "Horse.steps += 10",
    "math.tau += 1",
    "numbers = iter(range(99))",
    "squares = (n * n for n in range(99))",
    "print(next(numbers))",
    "print(next(squares))",
    "print(note(k), step())",
    "print(times(3))",
    "print(draw(), shared.random())",
    "rolls.pop(); 1 / 0",
]
SHOW = "print(rolls, lanes, seen, k, horse.steps, math.tau)"


def from_the_top(sources):
    """The last output of plain Python, or the kind of its error."""
    names = {"__name__": "__main__"}
    for source in ["import math; math.tau = 2 * math.pi", *sources]:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            try:
                exec(source, names)
            except Exception as error:
                return type(error).__name__
    return " ".join(printed.getvalue().split())


@pytest.mark.parametrize("seed", range(8))
def test_after_any_edits_runs_and_resets_an_output_is_that_of_the_cells_from_the_top(seed):
    random, book = Random(seed), [SET_UP, *[SHOW] * 4]
    page, runs = list(book), []
    for _ in range(150):
        index, action = random.randint(1, 4), random.random()
        if action < 0.3:
            page[index] = "\n".join([*random.sample(LINES, random.randint(1, 2)), SHOW])
        elif action < 0.45:
            page[index] = book[index]
        else:
            runs.append((page[: index + 1], *ran(*page[: index + 1])))
    for sources, _, text in runs:
        expected = from_the_top(sources)
        assert expected in text if expected.endswith("Error") else text == expected, sources
    ran("pass")  # which puts math back
    assert any(order[0] for _, order, _ in runs), "nothing was ever remembered"


def test_text_values_tables_and_charts_come_in_order_and_text_stays_text():
    source = f"""
from horsesense import derby, notebook as nb
print({AWKWARD!r})
display([1], "two")
nb.chart(["a", "a"])
derby.forecast()"""
    assert ran(source)[1].startswith(
        f"{AWKWARD} [1] 'two' Result Share a 100% Before the game begins"
    )


def typed(name):
    return (INPUTS / f"cell-{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sources", "said"),
    [
        (["x = 1\n1 / 0"], "Line 2: 1 / 0 ZeroDivisionError: division by zero"),
        (["def f():\n    return y", "f()"], "Line 2 of a cell above: return y NameError"),
        (["if True\n    pass"], "Line 1: if True SyntaxError: expected ':'"),
        (["from horsesense import derby\nderby.Race([1])"], "derby.Race([1]) a scratch must be"),
        (["raise SystemExit"], "Line 1: raise SystemExit SystemExit"),
        (["raise ImportError(name='scipy.stats')"], "needs scipy, which is not in this page"),
        (["raise ImportError(name='numpy')"], "needs NumPy, which could not be fetched"),
        (
            ["from horsesense import horse\nhorse.parse_shots('a,.5,.5\\nb,x,.4\\nc,.3,.2')"],
            'to set it aside, use skip = "2"',
        ),
        (["raise ImportError(name='matplotlib')"], "nb.chart(results) draws a bar chart"),
        (["np.mean([1])"], "import numpy as np"),
        ([typed("input")], "Write the value in place of input"),
        ([typed("curly-quotes")], "Python needs straight quotes"),
        ([typed("await")], "write time.sleep"),
        (["%pip install numpy"], "Nothing can be installed"),
        (["%timeit 1"], "works only in Jupyter"),
        (["3 × 0.6²"], "* for times"),
        (["def f(n): return f(n)\nf(1)"], "recursion is too deep"),
    ],
)
def test_an_error_shows_the_readers_line_and_what_to_do(sources, said):
    assert said in ran(*sources)[1]


def test_output_is_capped():
    flood = "from horsesense import notebook as nb\n"
    flood += "for n in range(3000): print('x' * 99); nb.chart([n])"
    told = []
    run([flood], lambda _, value: told.append(str(value)))
    assert len("".join(told)) < 320_000
    assert ran(flood)[1].endswith("The rest of the output is left out.")


def test_an_edited_cell_of_parameters_becomes_texts():
    source = "import math\np = 1/2\nout = [2, 12]\nN = 4"
    assert texts_in(source, ["p", "out", "n"]) == {"p": "0.5", "out": "2, 12"}
    assert texts_in("p = 40%", ["p"]) is None


def test_a_long_run_tells_how_far_it_has_got(monkeypatch):
    monkeypatch.setattr("horsesense_book.page.running._PACE", -1)
    told = []
    source = "from horsesense import derby\nderby.simulate_races(games=200_000)"
    run([source], lambda kind, value: kind == "working" and told.append(value))
    assert told == [f"Simulating… {share}%" for share in (0, 25, 50, 75)]


def test_a_file_that_is_chosen_again_is_read_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for text in ("one", "two"):
        keep_file("mine.txt", base64.b64encode(text.encode()).decode())
        assert ran("text = open('mine.txt').read()", "print(text)")[1] == text


def in_the_page(code):
    """What some code prints, in a Python that has just the standard library and is warmed up."""
    folders = [str(ROOT / "lib"), str(ROOT / "book")]
    start = f"import sys; sys.path += {folders!r}\n"
    start += "from horsesense_book.page.answers import warm_up; warm_up()\n"
    return subprocess.check_output([sys.executable, "-I", "-S", "-c", start + code], text=True)


def test_panels_and_cells_need_only_the_standard_library():
    assert in_the_page("print('drawn')") == "drawn\n"


def test_a_request_that_imports_numpy_is_given_up_until_that_has_been_fetched():
    cell = "try: import numpy\nexcept Exception: print('caught')\nimport numpy.random"
    request = json.dumps({"kind": "run", "sources": [cell]})
    code = "from horsesense_book.page.answers import handle; told = []\n"
    code += "for fetched in (False, True):\n"
    code += f"    print(handle({request!r}, lambda *news: told.append(news), fetched))"
    first, second, told = in_the_page(f"{code}\nprint(told)").splitlines()
    assert (first, second) == ("None", "false")
    assert told.count("caught") == 1
    assert "could not be fetched" in told


def test_the_pages_cache_is_the_one_written_in_python():
    """The patch depends on the insides of functools. A browser test recurses through it."""
    code = "from functools import cache; f = cache(abs); print(type(f).__name__, f(-2), f(-2))"
    assert in_the_page(f"{code}; print(f.cache_info().hits)") == "function 2 2\n1\n"
