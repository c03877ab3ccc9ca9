"""`/sheet` and its panels."""
