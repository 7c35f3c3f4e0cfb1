"""Hosts, editions and the offline copy, for the tests of how the site reaches a reader."""

import json
import os
from contextlib import contextmanager

from playwright.sync_api import expect

from browsing import serving
from horsesense_book.website.offline import write_offline

FRONT, TRACKER, CHAPTER = "book/index.html", "book/tracker.html", "notebooks/horse-turns.html"
MB, PATIENCE = 1_000_000, 90_000
SAVE_DATA = "Object.defineProperty(navigator.connection, 'saveData', {value: true})"


@contextmanager
def metered(folder):
    """A host that compresses nothing, and the bytes of each file that it has sent."""
    sent = []

    class Metered:
        def copyfile(self, source, output):
            sent.append((self.path, len(data := source.read())))
            output.write(data)

    with serving(folder, Metered) as root:
        yield root, sent


def total(sent):
    return sum(size for _, size in sent)


def kept(page, what="page"):
    page.wait_for_selector(f"html[data-kept~={what}]", state="attached")


def save_the_book(reader):
    reader.page.goto(reader.address + FRONT)
    reader.page.get_by_role("button", name="Save the whole book").click()
    expect(reader.page.locator("#whole-book")).to_contain_text("is saved", timeout=PATIENCE)


def deploy(served, change):
    """Publish again, with a change, and with a new date on every file."""
    change()
    listing = json.loads((served / "offline.json").read_text())
    write_offline(served, listing["apps"], listing["extras"])
    for path in served.rglob("*"):
        os.utime(path, (later := path.stat().st_mtime + 3600, later))


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def new_package(served):
    """Publish an edition whose package differs, and so has its live files at another address."""
    (old,) = served.glob("_static/live/*")

    def change():
        for path in (*served.glob("*.html"), *served.glob("*/*.html"), served / "offline.json"):
            edit(path, f"live/{old.name}", "live/next")
        old.rename(old.with_name("next"))

    deploy(served, change)
