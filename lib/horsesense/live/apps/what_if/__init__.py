"""Change a rule: each game with a change and without it, side by side."""
