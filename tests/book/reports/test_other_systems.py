"""What differs on Windows, macOS and Ubuntu, as far as it can be shown here."""

import time
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path

import psutil
import pytest

from horsesense_book.chapters.kernels import interruptibly
from horsesense_book.chapters.sources import PublishError
from horsesense_book.reports import pdf


@pytest.mark.parametrize(
    ("variable", "program"),
    [
        ("LOCALAPPDATA", "Google/Chrome/Application/chrome.exe"),
        ("PROGRAMFILES(X86)", "Microsoft/Edge/Application/msedge.exe"),
    ],
)
def test_edge_and_a_chrome_of_ones_own_are_found(tmp_path, monkeypatch, variable, program):
    (tmp_path / program).parent.mkdir(parents=True)
    (tmp_path / program).touch(0o755)
    monkeypatch.delenv("HORSESENSE_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(variable, str(tmp_path))
    assert Path(pdf.find_chromium()) == tmp_path / program


def test_a_snap_prints_from_a_visible_folder_at_home(tmp_path, monkeypatch):
    def run(command, **_):
        raise OSError(command[-1])

    monkeypatch.setattr(pdf, "_SNAP", tmp_path)
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(pdf.subprocess, "Popen", run)
    with pytest.raises(PublishError, match=f"{tmp_path.as_uri()}/horsesense-"):
        pdf.print_to_pdf("<p>")
    assert list(tmp_path.iterdir()) == []


def test_ctrl_c_is_noticed_within_a_second_although_it_cannot_end_a_wait():
    def wait_as_on_windows(seconds):
        """Ctrl+C is pressed as the wait begins, and is held back until it is over."""
        try:
            return slow.get(seconds)
        finally:
            raise KeyboardInterrupt

    with ThreadPool(1) as pool:
        slow = pool.apply_async(time.sleep, [1])
        with pytest.raises(KeyboardInterrupt):
            interruptibly(wait_as_on_windows)
        assert not slow.ready()
        assert interruptibly(pool.apply_async(lambda: "done").get) == "done"  # after the slow one


def test_a_browser_that_cannot_start_gives_way_to_the_next(tmp_path, monkeypatch):
    programs = {"chromium": "echo No usable sandbox >&2", "google-chrome": "echo Nor this >&2"}
    for name, line in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.delenv("HORSESENSE_CHROMIUM", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(PublishError, match=r"(?s)No usable sandbox.*Nor this"):
        pdf.print_to_pdf("<p>")
    prints = 'for a; do case $a in --print-to-pdf=*) echo %%EOF > "${a#*=}";; esac; done'
    (tmp_path / "google-chrome").write_text(f"#!/bin/sh\n{prints}\n")
    assert pdf.print_to_pdf("<p>") == b"%%EOF\n"


def fake_browser(tmp_path, monkeypatch, script):
    """A browser that is a shell script, in which $pdf is where it is to print."""
    finding = "for a; do case $a in --print-to-pdf=*) pdf=${a#*=};; esac; done"
    (program := tmp_path / "chrome").write_text(f"#!/bin/sh\n{finding}\n{script}\n")
    program.chmod(0o755)
    monkeypatch.setenv("HORSESENSE_CHROMIUM", str(program))


def have_ended(listing):
    def ended(number):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(number).status() == psutil.STATUS_ZOMBIE
        return True

    time.sleep(0.2)
    return [ended(int(number)) for number in listing.read_text().split()]


def test_a_chrome_that_prints_and_then_stays_is_ended_with_its_helpers(tmp_path, monkeypatch):
    script = f"""sleep 600 & echo $$ $! > {tmp_path}/started
        printf '%%PDF half' > "$pdf"; sleep 0.3; echo ' and half %%EOF' >> "$pdf"; wait"""
    fake_browser(tmp_path, monkeypatch, script)
    assert pdf.print_to_pdf("<p>") == b"%PDF half and half %%EOF\n"
    assert have_ended(tmp_path / "started") == [True, True]


def test_a_browser_that_never_prints_is_ended_too(tmp_path, monkeypatch):
    fake_browser(tmp_path, monkeypatch, f"sleep 600 & echo $$ $! > {tmp_path}/started; wait")
    monkeypatch.setattr(pdf, "_PATIENCE", 0.5)
    with pytest.raises(PublishError, match="had not finished"):
        pdf.print_to_pdf("<p>")
    assert have_ended(tmp_path / "started") == [True, True]


def test_half_a_pdf_is_not_taken(tmp_path, monkeypatch):
    fake_browser(tmp_path, monkeypatch, 'echo %PDF half > "$pdf"')
    with pytest.raises(PublishError, match="without a whole PDF"):
        pdf.print_to_pdf("<p>")
