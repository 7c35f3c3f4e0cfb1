"""The panels that test a reader's own data against what luck alone does."""
