"""Reads sheets as people type or paste them."""
