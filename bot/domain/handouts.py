"""Handouts: what the GM gives the table, or one player, to read and keep."""

from dataclasses import dataclass

from bot.domain.state import Entity


@dataclass(frozen=True, slots=True, kw_only=True)
class Handout(Entity):
    """A letter, a clue or a private word. With an `audience`, only that player can read it."""
