"""Run a reader's cells in the browser."""
