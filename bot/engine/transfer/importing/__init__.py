"""Brings lore, a story or an archive from elsewhere into a campaign."""
