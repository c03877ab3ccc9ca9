"""`/context` and Inspect turn: what the GM reads."""
