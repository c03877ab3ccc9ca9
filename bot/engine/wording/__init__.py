"""Turns records into words: rolls, changes, reasons, sheets and trackers."""
