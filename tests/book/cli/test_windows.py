"""The command as Windows would have it, on mocks."""

import builtins
import errno
import io
import os
import re
import subprocess
import sys

import pytest

from horsesense import InputError
from horsesense_book.website import building
from horsesense_book.writing import check_writable
from support import FIXTURES


def redirected(encoding, *words):
    """All that a Python program prints into a file, under a code page."""
    run = subprocess.run(
        [sys.executable, *map(str, words)],
        env=os.environ | {"PYTHONIOENCODING": encoding},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    return run.stdout.decode(encoding)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_a_loss_keeps_its_minus_under_a_code_page_that_has_none(encoding):
    words = ("-m", "horsesense_book", "derby", "--evening", FIXTURES / "evening-v1.json")
    whole = redirected("utf-8", *words)
    assert "−$" in whole
    printed = redirected(encoding, *words)
    assert printed.count("-$") == whole.count("−$")
    assert printed.count("?") == whole.count("?")


def test_a_name_keeps_what_the_code_page_has_and_spells_the_rest(tmp_path):
    (shots := tmp_path / "shots.csv").write_text("shot,p1,p2\nŁuk é,0.6,0.5\n", encoding="utf-8")
    assert "Call Luk é." in redirected("cp1252", "-m", "horsesense_book", "horse", shots)


def test_two_names_that_are_spelt_alike_stay_two(tmp_path):
    (shots := tmp_path / "shots.csv").write_text(
        "shot,p1,p2\n王伟,0.6,0.5\n王薇,0.3,0.2\n", "utf-8"
    )
    printed = redirected("cp1252", "-m", "horsesense_book", "horse", shots)
    assert "Call WangWei." in printed
    assert re.search(r"(?m)^WangWei +60", printed)
    assert re.search(r"(?m)^WangWei\(2\) +30", printed)


def test_names_that_are_spelt_longer_keep_their_columns(tmp_path):
    (shots := tmp_path / "shots.csv").write_text(
        "shot,p1,p2\n罚球,0.6,0.5\nhook,0.3,0.2\n", "utf-8"
    )
    printed = redirected("cp1252", "-m", "horsesense_book", "horse", shots)
    respelt, plain = (re.search(rf"(?m)^{name} +\d", printed)[0] for name in ("FaQiu", "hook"))
    assert len(respelt) == len(plain)


@pytest.fixture
def denied(tmp_path, monkeypatch):
    """A folder in which nothing can be made, although Windows' `os.access` says that it can."""
    (folder := tmp_path / "denied").mkdir()
    (folder / "site").mkdir()
    tries = []

    def guarded(make):
        def attempt(path, *more, **options):
            if not isinstance(path, int) and str(folder) in (str(path), os.path.dirname(path)):
                tries.append(path)
                assert len(tries) < 20, "it keeps trying"
                raise PermissionError(errno.EACCES, "Access is denied")
            return make(path, *more, **options)

        return attempt

    class Windows:
        """The `os` that tempfile sees."""

        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    for module, name in ((os, "open"), (os, "mkdir"), (io, "open"), (builtins, "open")):
        monkeypatch.setattr(module, name, guarded(getattr(module, name)))
    monkeypatch.setattr("tempfile._os", Windows())
    return folder


def test_a_folder_that_denies_access_is_refused_at_once(denied):
    with pytest.raises(InputError, match=r"cannot write .*report\.html: Access is denied"):
        check_writable(denied / "new" / "report.html")


def test_so_is_a_site_beside_which_nothing_can_be_built(denied):
    with pytest.raises(InputError, match=r"cannot write .*denied: Access is denied"):
        building.build(denied / "site")


def test_the_check_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "new" / "report.html")
    assert list(tmp_path.iterdir()) == []
