"""The Python that runs in a reader's browser. It starts on the standard library alone.

A page has one worker for its panels and another for its cells, and `answers` takes the requests of
both. To run a cell, the page sends the source of every cell down to that one. Python starts from
the longest beginning whose results it still has unchanged. `worker.js` describes the messages.
"""
