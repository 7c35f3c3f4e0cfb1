"""A batch is put in place whole or not at all, and destroys nothing."""

import errno
from itertools import count
from pathlib import Path

import pytest

from horsesense import InputError
from horsesense_book.chapters.chapter import Chapter
from horsesense_book.chapters.sources import PublishError
from horsesense_book.classroom.folders import Move, move_all
from horsesense_book.classroom.record import RECORD
from horsesense_book.reports import render, report

exhaustive = pytest.mark.exhaustive
SHEETS, KEYS = ("--vary", "--worksheet"), ("--vary", "--key")
FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.fixture
def no_kernel(monkeypatch):
    """Reports are the stored chapter, with one figure that says which values it was drawn for."""

    def execute(chapter, values, figures, progress):
        if figures:
            (figures / "plot.svg").write_text(str(values))
        return Chapter(chapter.name).read()

    monkeypatch.setattr(report, "_execute", execute)


def fail_once(patch, method, turn, error, *, after=False):
    """Make one call of a method of paths fail, before or after it has done its work."""
    calls, real = count(), getattr(Path, method)

    def failing(*words, **options):
        if next(calls) != turn:
            return real(*words, **options)
        if after:
            real(*words, **options)
        raise error

    patch.setattr(Path, method, failing)


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize(
    ("error", "after"), [(FULL, False), (KeyboardInterrupt, False), (KeyboardInterrupt, True)]
)
def test_moves_are_all_made_or_all_taken_back(room, monkeypatch, turn, error, after):
    (at := room.folder).mkdir()
    for name in "abcd":
        (at / name).write_text(name)
    moves = [Move(at / "a", at / "x" / "y" / "a"), Move(at / "b", None)]
    moves += [Move(at / "c", at / "a"), Move(at / "d", at / "b")]
    before = room.contents()
    fail_once(monkeypatch, "rename", turn, error, after=after)
    with pytest.raises(InputError if error is FULL else error):
        move_all(moves)
    assert room.contents() == before
    move_all(moves)
    assert room.contents() == {"a": b"c", "b": b"d", "x": False, "x/y": False, "x/y/a": b"a"}


def test_a_move_writes_over_nothing(room):
    (at := room.folder).mkdir()
    for name in "ab":
        (at / name).write_text(name)
    with pytest.raises(InputError, match=r"in the way\. Nothing was changed"):
        move_all([Move(at / "a", at / "b")])
    assert room.contents() == {"a": b"a", "b": b"b"}


def test_what_cannot_be_put_back_is_kept_and_named(room, monkeypatch):
    (at := room.folder).mkdir()
    for name in "ab":
        (at / name).write_text(name)
    fail_once(monkeypatch, "rename", 1, FULL)
    fail_once(monkeypatch, "rename", 2, FULL)
    with pytest.raises(InputError, match="could not be put back") as caught:
        move_all([Move(at / "a", None), Move(at / "b", at / "a")])
    assert Path(str(caught.value).rpartition(": ")[2]).read_text() == "a"


@exhaustive
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("kind", ["--worksheet", "--key", "--figures"])
@pytest.mark.parametrize(
    ("method", "error"),
    [("write_bytes", FULL), ("write_text", FULL), ("rename", FULL), ("rename", KeyboardInterrupt)],
)
def test_a_batch_that_stops_at_any_step_changes_nothing(room, monkeypatch, kind, method, error):
    words = [kind, room.folder / "figures"] if kind == "--figures" else [kind]
    room.make("--vary", *words)
    room.enrol("Bo Chen", "Cy Okoro")
    before = room.contents()
    for turn in count():
        with monkeypatch.context() as patch:
            fail_once(patch, method, turn, error)
            if room.attempt("--vary", *words).exit_code == 0:
                break
        assert room.contents() == before
    assert turn > 0
    assert list(room.column("error").items()) == [("Bo Chen", ""), ("Cy Okoro", "")]
    assert len(room.numbered()) == 2


def test_a_first_batch_that_fails_leaves_no_folder(room, monkeypatch):
    fail_once(monkeypatch, "write_bytes", 1, FULL)
    result = room.attempt(*SHEETS)
    assert (result.exit_code, result.stderr) == (1, "Error: No space left on device\n")
    assert not room.folder.exists()


@exhaustive
def test_results_that_are_open_in_excel_stop_the_batch(room, monkeypatch):
    def rename(source, target, real=Path.rename):
        if room.folder / "results.csv" in (source, target):
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(source, target)

    room.make(*SHEETS)
    before = room.contents()
    monkeypatch.setattr(Path, "rename", rename)
    for words in (KEYS, (*SHEETS, "-p", "seed", 2)):
        said = room.attempt(*words).stderr
        assert "results.csv: Permission denied; if it is open in another program, close it" in said
        assert room.contents() == before


def test_a_sheet_that_cannot_be_printed_stops_the_batch(room, monkeypatch):
    def printed(page):
        if "Bo Chen" in page:
            raise PublishError("could not print")
        return b"pages"

    monkeypatch.setenv("HORSESENSE_CHROMIUM", "sh")
    monkeypatch.setattr(render, "print_to_pdf", printed)
    result = room.attempt(*SHEETS, "--format", "pdf")
    assert (result.stderr, room.folder.exists()) == ("Error: could not print\n", False)


@exhaustive
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize(
    ("chapter", "words"),
    [
        ("best-of", ["--vary"]),
        ("best-of", [*SHEETS, "-p", "seed", 2]),
        ("best-of", [*KEYS, "-p", "need", 1]),
        ("what-if", KEYS),
    ],
)
def test_another_batch_sets_the_sheets_aside_whole(room, chapter, words):
    room.make(*SHEETS)
    room.make(*KEYS)
    before, dealt = room.contents(), room.column("p")
    del before[RECORD]
    (room.folder / "01-notes.html").write_text("mine")
    assert "earlier-1" in room.make(*words, chapter=chapter)
    assert room.contents("earlier-1") == before
    assert (len(room.numbered()), room.contents()["01-notes.html"]) == (3, b"mine")
    room.make(*SHEETS, "-p", "seed", 0)
    assert room.column("p") == dealt


@exhaustive
def test_a_class_grows_in_place_and_one_who_left_comes_back(room):
    said = room.make(*SHEETS) + room.make(*KEYS)
    room.enrol("Cy Okoro", "Bo Chen", "Ana López")
    said += room.make(*SHEETS) + room.make(*KEYS) + room.make(*KEYS)
    assert "earlier-" not in said
    before = room.contents()
    room.enrol("Bo Chen", "Cy Okoro")
    room.make(*SHEETS)
    room.make(*KEYS)
    assert room.numbered() == ["02-bo-chen", "02-bo-chen-key", "03-cy-okoro", "03-cy-okoro-key"]
    assert room.contents()["earlier-1/01-ana-lopez.html"] == before["01-ana-lopez.html"]
    assert "earlier-2/01-ana-lopez-key.html" in room.contents()
    room.enrol("Bo Chen", "Cy Okoro", "Ana López")
    room.make(*SHEETS)
    assert room.contents()["01-ana-lopez.html"] == before["01-ana-lopez.html"]


@exhaustive
def test_the_teachers_own_files_and_changes_are_kept(room):
    room.folder.mkdir()
    for name in ("index.html", "results.csv", "01-notes.pdf"):
        (room.folder / name).write_text("mine")
    assert "index.html and results.csv" in room.make(*SHEETS)
    assert room.contents("earlier-1") == {"index.html": b"mine", "results.csv": b"mine"}
    marked = room.contents()["results.csv"] + b"Ana got 7 of 10"
    (room.folder / "results.csv").write_bytes(marked)
    room.make(*KEYS)
    assert room.contents("earlier-2") == {"results.csv": marked}
    assert room.contents()["01-notes.pdf"] == b"mine"


@exhaustive
def test_sheets_from_a_file_that_has_changed_are_set_aside(room):
    shots = room.roster.with_name("shots.csv")
    for chance in (0.6, 0.7):
        shots.write_text(f"shot,me,rival\nhook,{chance},0.5")
        said = room.make("--worksheet", "-p", "shots", shots, chapter="horse-turns")
    assert "earlier-1" in said


@exhaustive
@pytest.mark.usefixtures("no_kernel")
@pytest.mark.parametrize("inside", ["", "figures/"])
def test_figures_are_set_aside_with_their_reports(room, inside):
    figures = "--figures", room.folder / inside
    assert "earlier" not in room.make(*figures) + room.make(*figures)
    room.enrol("Bo Chen")
    room.make(*figures, "-p", "p", 0.3)
    found = {name: data for name, data in room.contents().items() if name.endswith(".svg")}
    assert found == {
        f"{inside}01-bo-chen/plot.svg": b"{'p': '0.3'}",
        f"{inside}earlier-1/01-ana-lopez/plot.svg": b"{}",
        f"{inside}earlier-1/02-bo-chen/plot.svg": b"{}",
    }
    assert "earlier-1/01-ana-lopez.html" in room.contents()


@exhaustive
def test_a_damaged_record_is_refused_and_can_be_done_without(room):
    room.make(*SHEETS, "-p", "seed", 5)
    dealt = room.column("p")
    (room.folder / RECORD).write_text('{"batches": [')
    before = room.contents()
    assert "is damaged; delete it" in room.attempt(*KEYS).stderr
    assert room.contents() == before
    (room.folder / RECORD).unlink()
    room.make(*KEYS)
    assert room.column("p") == dealt
