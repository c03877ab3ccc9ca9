"""The end of an evening in Discord, and handouts."""
