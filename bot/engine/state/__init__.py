"""Sheets, trackers, files, pins, scenes and fights: what must be exactly right."""
