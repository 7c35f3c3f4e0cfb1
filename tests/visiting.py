"""Driving a panel without a browser."""

import base64
import json

from horsesense.live.apps import find
from horsesense.live.browser import handle
from support import text_of


class Visit:
    """A panel, driven as the site's worker drives it."""

    def __init__(self, name, **params):
        self.name, self.params = name, find(name).changed({}, params)

    def do(self, name, *values):
        values = [value if isinstance(value, dict) else str(value) for value in values or [""]]
        events = [{"name": name, "value": value} for value in values]
        reply = json.loads(
            handle(
                json.dumps(
                    {"kind": "events", "panel": self.name, "params": self.params, "events": events}
                )
            )
        )
        self.params, self.refused, self.store = reply["params"], reply["refused"], reply["store"]
        self.html = reply["html"]
        return text_of(self.html)

    def type(self, fields):
        """Several fields at once, as the page sends them."""
        return self.do("typed", fields)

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
        html, self.shares = "data-more", []
        while "data-more" in html:
            reply = json.loads(handle(request))
            html = reply["html"] or html
            self.shares.append(reply["done"])
        return text_of(html)
