"""What every panel is made from.

The front end, `static/panel.js`, sends events, each a name and a value. Python applies them to the
parameters and returns the whole panel as HTML, which the front end patches into the page. In
Jupyter the kernel does that, and on the site a worker does. A parameter whose name begins with
``_`` is stored, but is not public.

An event names the thing that it is for, as in ``hand:Ann``, since a row's number may have changed
by the time that it arrives. A part of a panel with ``data-about`` puts that before all its events'
names, which is how the tracker knows the race that an entry is for.

Fields that belong together are one `form`, which is one event and is taken whole or not at all. The
front end keeps typed text until Python has taken it. It sends what was refused again only when its
form is edited, or a button with ``data-retries`` is pressed. A field with ``data-key-by-key`` is
sent as it is typed in. The second half of a double tap is dropped, except on a button with
``data-repeats``.

A slow answer is a `Job`, and the view draws a progress bar in its place. While the page holds one
and no event waits, the front end gives Python short spells of work.
"""
