"""Read shots from the files that people keep.

A file is read in one direction. `_io` turns its bytes into rows and its rows into tables. `finding`
picks the tables, or `jottings` makes one from notes. Then `titles`, `columns` and `plan` give each
column a role, `numbers` says what bare numbers are, `values` reads each cell, and `records` adds
them up. `reading` takes those steps in order. From there `shots` makes the shots of two `players`,
or for the scorekeeper `everybody` keeps all the players, and a log's attempts one by one.

Many functions take `aside`, a list to which they add the name of whatever they leave unread.

To teach the reader a title, add a word to the tables in `titles` and in the manual's page on files.
A doubt is a `Question`, which carries the option for each answer. The command prints those, and the
apps draw them as buttons.
"""
