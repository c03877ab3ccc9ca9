"""`/admin` and `/operator`."""
