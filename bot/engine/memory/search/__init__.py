"""Finds the turns that a few words are about. docs/recall.md explains the method."""

from bot.engine.memory.search.turn_search import search

__all__ = ["search"]
