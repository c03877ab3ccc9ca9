"""Keeping the notes for a human GM: their seat, the record of their story, and their tools."""
