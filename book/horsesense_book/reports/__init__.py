"""One chapter, run again as a report, a worksheet or a key."""
