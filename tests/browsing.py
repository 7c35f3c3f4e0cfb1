"""Driving the site in a browser, for its tests and its benchmark."""

import threading
from contextlib import contextmanager
from functools import partial

from horsesense.publish.site import server

# No other host can even be looked up.
BROWSER_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--disable-gpu",
]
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


def type_over(locator, text):
    """Click a field, select all that it holds, and type `text` key by key. The focus stays."""
    keys = locator.page.keyboard
    locator.click()
    keys.press("ControlOrMeta+a")
    if text == "":
        keys.press("Backspace")
    keys.type(str(text))


class Reader:
    """A tab that notes each error, and each request to another host."""

    def __init__(self, context, address):
        self.page, self.address, self.trouble = context.new_page(), address, []
        self.page.set_default_timeout(90_000)
        self.page.on("pageerror", lambda error: self.trouble.append(str(error)))
        self.page.on(
            "console", lambda m: m.type == "error" and self.trouble.append(f"{m.text} {m.location}")
        )
        self.page.on("request", self._check)
        self.panel = self.page.locator("[data-panel]")

    def _check(self, request):
        if not request.url.startswith((self.address, "data:", "blob:")):
            self.trouble.append(request.url)

    def open(self, path):
        self.page.goto(self.address + path)
        return self.text()

    def text(self):
        """The panel's text, once Python has answered everything."""
        self.page.wait_for_selector("[data-panel][data-state=ready]:not([data-busy])")
        return " ".join(self.panel.inner_text().split())

    def saved_offline(self):
        self.page.wait_for_selector("[data-panel][data-offline=saved]")

    def press(self, *labels):
        for label in labels:
            self.panel.get_by_role("button", name=str(label), exact=True).click()
        return self.text()

    def fill(self, name, value):
        field = self.panel.locator(f'[name="{name}"]')
        field.fill(str(value))
        field.blur()
        return self.text()

    def unfold(self):
        self.panel.locator("details").evaluate_all("all => all.forEach(one => one.open = true)")
