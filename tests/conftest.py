import sys

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from horsesense_book.chapters.kernels import own_kernel_path
from horsesense_book.cli import main
from horsesense_book.reports.pdf import find_chromium
from support import unavailable

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    # A module's browser serves all its tests. One worker builds the site for the first such module,
    # and the other has the rest of the suite to get on with before it needs the site too.
    browsing = [item for item in items if "site" in getattr(item, "fixturenames", ())]

    # The many short tests of single pages come last, one by one, so that both workers end together.
    def place(item):
        if item not in browsing:
            return 1
        if item.path.stem == "test_pages":
            return 3
        return 0 if item.path == browsing[0].path else 2

    for item in browsing:
        if place(item) < 3:
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    items.sort(key=place)


@pytest.fixture
def cli():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def own_kernel(monkeypatch):
    """For papermill as a user calls it, and for other programs: python3 is this Python."""
    with own_kernel_path() as folder:
        monkeypatch.setenv("JUPYTER_PATH", folder)
        yield


@pytest.fixture
def terminal(capsys, monkeypatch):
    """Like `capsys`, with a standard error that claims to be a terminal."""
    monkeypatch.setattr(type(sys.stderr), "isatty", lambda _: True, raising=False)
    return capsys


@pytest.fixture(scope="session")
def chromium():
    return find_chromium() or unavailable(
        "Chromium was not found; install it, or set HORSESENSE_CHROMIUM"
    )
