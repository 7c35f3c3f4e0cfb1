"""The Python that runs in a reader's browser. It needs only the standard library.

A page has one worker for its panels and another for its cells, and `answers` takes the requests of
both. To run a cell, the page sends the source of every cell down to that one. Python starts from
the longest beginning whose results it still has unchanged. `worker.js` describes the messages.
"""
