"""How quickly the built site's panels answer."""

import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from browsing import BROWSER_FLAGS, PHONE, Reader, SlowLink, serving
from editing import at_rest, press, result, write
from support import INPUTS

# From a click until the frame after Python's answer is in the page.
TAP = """async selector => {
    const panel = document.querySelector("[data-panel]"), start = performance.now();
    panel.querySelector(selector).click();
    await new Promise(done => new MutationObserver(() => panel.hasAttribute("data-busy") || done())
        .observe(panel, {attributes: true}));
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
RUN = """async index => {
    const cell = document.querySelectorAll("[data-live-cell]")[index], start = performance.now();
    cell.querySelector(".hs-run button").click();
    while ("running" in document.documentElement.dataset) await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""
NOTE_READY = """new MutationObserver(() => {
    if (document.querySelector("[data-state=ready]")) window.readyAt ??= performance.now();
}).observe(document, {subtree: true, attributeFilter: ["data-state"]})"""


def season(attempts):
    """A log of games of 40 attempts."""
    rows = (
        f"{('Ann', 'Bo')[n % 2]},shot {n % 7},{'made' if n % 3 else 'missed'},2026-06-01,{n // 40}"
        for n in range(attempts)
    )
    return "\n".join(["player,shot,result,date,game", *rows]).encode()


def start_times(browser, site, host):
    """Seconds from opening the tracker to its first live answer: cold, and then cached."""
    with serving(site, host) as address, browser.new_context(**PHONE) as context:
        reader, times = Reader(context, address), []
        context.add_init_script(NOTE_READY)
        for _ in range(1 if host else 2):
            reader.open("book/tracker.html")
            times.append(reader.page.evaluate("readyAt") / 1000)
            if not host:
                reader.saved_offline()
                reader.page.goto("about:blank")
        return times


def each_call(site, chromium):
    """Yield the rows of each_call.py from a chapter's spare cell, after the wait for NumPy."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
        for host, link in ((SlowLink, "at 20 Mbit/s"), (None, "from this machine")):
            with serving(site, host) as address, browser.new_context(**PHONE) as context:
                (reader := Reader(context, address)).open("notebooks/best-of.html")
                write(spare := reader.page.locator(".tag_spare"), "6 * 7")
                result(spare)
                write(spare, "import numpy")
                start = time.perf_counter()
                result(spare)
                yield f"page: NumPy's first import, {link}", f"{time.perf_counter() - start:.1f} s"
                if host:
                    continue
                source = Path(__file__).with_name("each_call.py").read_text(encoding="utf-8")
                write(spare, f"{source}\nfor row in rows(1): print(*row, sep='|')")
                press(spare, "Run")
                at_rest(reader.page, patience=600_000)
                for line in spare.locator(".hs-yours").inner_text().strip().splitlines():
                    what, figure = line.split("|")
                    yield f"page: {what}", figure


def starts(browser, site, released):
    """The wait for a first live answer, beside that of the released site, in turns."""
    for host, kinds in ((None, ("cold", "cached")), (SlowLink, ("cold, at 20 Mbit/s",))):
        our_runs, their_runs = [], []
        for _ in range(3):
            our_runs.append(start_times(browser, site, host))
            their_runs.append(start_times(browser, released, host))
        for index, kind in enumerate(kinds):
            ours = median(run[index] for run in our_runs)
            theirs = median(run[index] for run in their_runs)
            figure = f"{ours:.2f} s, {ours / theirs:.2f} of the released {theirs:.2f} s"
            yield f"first live answer, {kind}", figure


def taps(reader, selectors):
    times = [reader.page.evaluate(TAP, selector) for selector in selectors]
    return f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"


def tracker(reader):
    throws = [f'[name=tap][value="{n}"]' for n in [7, 3, 10, 9, *[6, 8, 7, 5, 4, 9, 6, 8] * 6]]
    reader.open("book/tracker.html")
    yield "tracker, a tap", taps(reader, throws)
    reader.unfold()
    reader.press("New game", "Abandon the race")
    reader.type("names", "A, B, C, D")
    reader.field("deal").first.click()
    reader.text()
    yield "tracker with four players, a tap", taps(reader, throws)


def coach(reader):
    reader.open("notebooks/horse-match.html")
    reader.unfold()
    yield "coach with six shots, a rule", taps(reader, ["[name=prove_it]", "[name=no_paint]"] * 6)
    reader.field("no_repeats").check()
    reader.text()
    yield "the same under no repeats", taps(reader, ["[name=prove_it]"] * 10)


def scorekeeper(reader):
    reader.open("book/scorekeeper.html")
    reader.unfold()
    results = ["made", "made", "missed"] * 18 + ["made", "missed"] * 3
    shots = [f"[name=tap][value={result}]" for result in results]
    yield "scorekeeper, a tap", taps(reader, shots)
    twelve = (INPUTS / "shots-twelve.csv").read_text().splitlines()
    reader.panel.locator("[name=no_repeats]").check()
    for count in (8, 12):
        reader.press("Start a new season", "Clear the log")
        reader.paste("paste", "\n".join(twelve[: count + 1]))
        reader.press("Read the rows", "Use these shots")
        reader.page.wait_for_selector(".hs-sure [data-more]")
        yield f"the same, {count} counted shots, no repeats", taps(reader, shots)
    reader.press("Start a new season", "Clear the log")
    reader.panel.locator("[name=no_repeats]").uncheck()
    reader.choose_file({"name": "log.csv", "mimeType": "text/csv", "buffer": season(5000)})
    reader.press("Use these shots")
    yield "the same, with 5,000 attempts in the log", taps(reader, shots)


def cells(reader):
    reader.open("notebooks/best-of.html")
    for what, index in (("the first time", 1), ("again", 1), ("10,000 games", 3)):
        yield f"from Run to a result, {what}", f"{reader.page.evaluate(RUN, index):.0f} ms"


def measure(site, released, chromium):
    """Yield rows of (what, figure)."""
    with sync_playwright() as playwright, serving(site) as address:
        browser = playwright.chromium.launch(executable_path=chromium, args=BROWSER_FLAGS)
        yield from starts(browser, site, released)
        reader = Reader(browser.new_context(**PHONE), address)
        reader.open("book/tracker.html")
        reader.saved_offline()
        for part in (tracker, coach, scorekeeper, cells):
            yield from part(reader)
