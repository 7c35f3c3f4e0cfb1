"""The panels of the chapters on HORSE, and the parts that the scorekeeper shares with them."""
