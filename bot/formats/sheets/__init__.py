"""Reads the character sheets that players already have, and writes a character as a file."""
