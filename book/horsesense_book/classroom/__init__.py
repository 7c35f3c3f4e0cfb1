"""Many reports at once, for a roster, and the folder that keeps them."""
