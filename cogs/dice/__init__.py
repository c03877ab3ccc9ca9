"""`/roll` and the Roll buttons."""
