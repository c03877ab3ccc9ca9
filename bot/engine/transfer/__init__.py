"""Importing into a campaign and exporting from it. `bot.formats` reads and writes the files."""
