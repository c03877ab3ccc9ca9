"""Compiles the numbers and names of the System Reference Document 5.2, and checks them against a second source."""
