"""Trackers, files and pins: reading, validating and editing them."""
