"""The static site and the book in print."""
