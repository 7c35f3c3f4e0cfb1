"""Driving a panel without a browser."""

import base64
import json
import re
from html import unescape

from horsesense.live.apps import find
from horsesense_book.page.answers import handle
from support import text_of


class Visit:
    """A panel, driven as the site's worker drives it."""

    def __init__(self, name, **params):
        self.name = name
        self.params = find(name).changed({}, params)
        self.html = find(name).page(self.params)

    def do(self, name, *values):
        values = [value if isinstance(value, dict) else str(value) for value in values or [""]]
        events = [{"name": name, "value": value} for value in values]
        request = {"kind": "events", "panel": self.name, "params": self.params, "events": events}
        reply = json.loads(handle(json.dumps(request)))
        self.params = reply["params"]
        self.refused = reply["refused"]
        self.store = reply["store"]
        self.html = reply["html"]
        return text_of(self.html)

    def type(self, entries):
        """Fields and forms by their names, as the page sends them."""
        return self.do("typed", entries)

    def field(self, label):
        """The name of the field that has this label."""
        for attributes in re.findall(r"<(?:input|textarea) ([^>]*)>", self.html):
            found = {key: unescape(v) for key, v in re.findall(r'([\w-]+)="([^"]*)"', attributes)}
            if found.get("aria-label") == label:
                return found["name"]
        raise AssertionError(f"no field is labelled {label}")

    def edit(self, texts):
        """Type in the form of shots, in the fields with these labels."""
        return self.type({"edit": {self.field(label): text for label, text in texts.items()}})

    @property
    def about(self):
        """What the page puts before the events of the part that is about one thing."""
        return "".join(re.findall(r'data-about="([^"]*)"', self.html)[:1])

    def download(self, name):
        if first := re.search(rf'download="{name}"[^>]* data-first="([^"]*)"', self.html):
            self.do(first[1])
        return base64.b64decode(re.search(rf'base64,([^"]*)" download="{name}"', self.html)[1])

    def reloaded(self):
        again = Visit(self.name)
        for key, text in self.store.items():
            again.do(f"restore:{key}", text)
        return again

    def open(self, contents):
        """Choose a file, which the page sends in Base64."""
        data = contents if isinstance(contents, bytes) else contents.encode()
        return self.do("open", base64.b64encode(data).decode())

    def use(self, rows):
        self.do("read", rows)
        return self.do("accept")

    def wait(self):
        """The page once its slow answers have come, and the shares done that were reported."""
        request = json.dumps(
            {"kind": "work", "panel": self.name, "params": self.params, "error": ""}
        )
        html = "data-more"
        self.shares = []
        while "data-more" in html:
            reply = json.loads(handle(request))
            html = reply["html"] or html
            self.shares.append(reply["done"])
        return text_of(html)
