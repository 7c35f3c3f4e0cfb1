"""The derby's explorers, and the course that they share."""
