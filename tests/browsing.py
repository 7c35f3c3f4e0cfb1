"""Driving the site in a browser, for its tests and its benchmark.

Input is a person's: clicks on what can be seen, and key presses. A value that a script sets passes
by the page's key handlers, and so would hide a field in which nobody can type.
"""

import html
import math
import re
import threading
import time
from contextlib import contextmanager
from functools import partial

from horsesense_book.website.serving import server

# No other host can even be looked up.
BROWSER_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--disable-gpu",
]
_PLACE = """button => {
    const {x, y, width, height} = button.getBoundingClientRect();
    return [x + width / 2 + scrollX, y + height / 2 + scrollY];
}"""
# What can be seen of a race: the share of its lane that each horse has left, and each die's pips.
SEEN = """picture => {
    const box = (element) => element.getBoundingClientRect();
    const left = {};
    for (const lane of picture.querySelectorAll("[data-lane]")) {
        const turf = box(lane.querySelector(":scope > g rect"));
        const nose = box(lane.querySelector(".hs-runner")).right;
        left[lane.dataset.lane] = (turf.right - nose) / turf.width;
    }
    const pips = [...picture.querySelectorAll("svg")].map((die) => {
        const strip = die.firstChild, slid = new DOMMatrix(getComputedStyle(strip).transform).e;
        const places = [...strip.getAttribute("d").matchAll(/M([\\d.]+)/g)];
        return places.filter(([, x]) => +x + slid > 0 && +x + slid < 30).length;
    });
    return {left, pips};
}"""
_SAVING = re.compile(r"^Live(\. Saving a copy for use offline…|, and ready to use offline\.|\.) ")
PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True}


@contextmanager
def serving(folder, host=None):
    """Our own server, or that with another kind of `host` mixed into its handler."""
    with server(folder, 0) as running:
        if host:
            ours = running.RequestHandlerClass
            running.RequestHandlerClass = partial(
                type("Host", (host, ours.func), {}), **ours.keywords
            )
        threading.Thread(target=running.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{running.server_port}/"
        finally:
            running.shutdown()


class SlowLink:
    """20 Mbit/s, shared among all the downloads."""

    lock = threading.Lock()
    free_at = 0

    def copyfile(self, source, output):
        while part := source.read(32_768):
            with SlowLink.lock:
                now = time.perf_counter()
                SlowLink.free_at = sent_at = max(SlowLink.free_at, now) + 8 * len(part) / 20e6
            time.sleep(sent_at - now)
            output.write(part)


def type_over(locator, text):
    """Click a field, select all that it holds, and type `text` key by key. The focus stays."""
    keys = locator.page.keyboard
    locator.click()
    keys.press("ControlOrMeta+a")
    if text == "":
        keys.press("Backspace")
    keys.type(str(text))


def paste_over(locator, text):
    """Copy `text` from another tab, and paste it over all that a field holds."""
    with locator.page.context.new_page() as source:
        source.set_content(f"<textarea>\n{html.escape(text)}</textarea>")
        source.locator("textarea").click()
        for key in ("ControlOrMeta+a", "ControlOrMeta+c"):
            source.keyboard.press(key)
    locator.click()
    for key in ("ControlOrMeta+a", "ControlOrMeta+v"):
        locator.page.keyboard.press(key)


def tab_to(locator):
    """Press Tab, or Shift+Tab, until the focus is there."""
    next_key = """goal => goal === document.activeElement ? null
        : goal.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING
        ? "Shift+Tab" : "Tab" """
    for _ in range(200):
        if not (key := locator.evaluate(next_key)):
            return
        locator.page.keyboard.press(key)
    raise AssertionError(f"Tab never reaches {locator}")


def click_label(field):
    """This gives a slider the focus without moving it."""
    field.locator("xpath=ancestor::label/span").click()


def choose(menu, value):
    """Open a menu, go to the option with this value by the arrow keys, and take it."""
    menu.click()
    values, now = menu.evaluate("m => [[...m.options].map(o => o.value), m.selectedIndex]")
    steps = values.index(str(value)) - now
    for key in ["ArrowDown" if steps > 0 else "ArrowUp"] * abs(steps) + ["Enter"]:
        menu.page.keyboard.press(key)


class Reader:
    """A tab that notes each error, and each request to another host."""

    def __init__(self, context, address):
        self.page = context.new_page()
        self.address = address
        self.trouble = []
        self.page.set_default_timeout(90_000)
        self.page.on("pageerror", lambda error: self.trouble.append(str(error)))
        self.page.on("console", self._note_error)
        self.page.on("request", self._check)
        self.panel = self.page.locator("[data-panel]").first
        self._last_tap = (None, 0)

    def _note_error(self, message):
        if message.type == "error":
            self.trouble.append(f"{message.text} {message.location}")

    def _check(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.trouble.append(request.url)

    def open(self, path):
        self.page.goto(self.address + path)
        return self.text()

    def text(self):
        """The first panel's text, once all is answered and replayed, less news of its saving."""
        busy = "[data-busy], [data-replaying], [data-behind]"
        idle = self.page.locator(f"[data-state=ready]:not({busy})")
        self.panel.and_(idle).wait_for()
        return _SAVING.sub("", " ".join(self.panel.inner_text().split()))

    def saved_offline(self):
        self.page.wait_for_selector("[data-panel][data-offline=saved]")

    def press(self, *labels):
        for label in labels:
            self.tap(self.panel.get_by_role("button", name=str(label), exact=True))
        return self.text()

    def tap(self, button):
        """A click that is no half of a double tap: it pauses after one in the same place."""
        place = button.evaluate(_PLACE)
        where, when = self._last_tap
        if where and math.dist(place, where) < 35:
            time.sleep(max(0, when + 0.75 - time.monotonic()))
        button.click()
        self._last_tap = place, time.monotonic()

    def field(self, name):
        return self.panel.locator(f'[name="{name}"]')

    def type(self, name, value):
        type_over(self.field(name), value)
        self.page.keyboard.press("Tab")
        return self.text()

    def fill_in(self, label, value, key="Tab"):
        type_over(self.panel.get_by_label(label, exact=True), value)
        self.page.keyboard.press(key)
        return self.text()

    def download(self, label):
        with self.page.expect_download() as download:
            self.panel.get_by_role("link", name=label).click()
        return download.value.path()

    def paste(self, name, text):
        paste_over(self.field(name), text)
        self.page.keyboard.press("Tab")
        return self.text()

    def slide(self, name, value):
        slider = self.field(name)
        click_label(slider)
        step = float(slider.get_attribute("step") or 1)
        steps = round((value - float(slider.input_value())) / step)
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
        return self.text()

    def choose_file(self, file):
        with self.page.expect_file_chooser() as chooser:
            self.panel.locator("[type=file]").click()
        chooser.value.set_files(file)

    def unfold(self):
        for fold in self.panel.locator("details").all():
            if fold.get_attribute("open") is None:
                fold.locator("> summary").click()
        assert self.panel.locator("details:not([open])").count() == 0

    def scroll_to_top(self):
        self.page.mouse.wheel(0, -100_000)
        self.page.wait_for_function("scrollY === 0")
