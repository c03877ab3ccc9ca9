"""Longtale: a self-hosted Discord game master that remembers a whole campaign.

The public API is what the `__all__` of a module in these parts lists. See docs/api.md.
"""

from bot.compat.import_hook import install

__all__ = ["app", "domain", "engine", "formats", "settings"]

install()
