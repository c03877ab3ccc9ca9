"""Choosing a game system for a table, and drafting and checking a host's own."""
