"""Who is acting, and who is looking."""

from dataclasses import dataclass

__all__ = ["EVERYONE", "GM", "Person", "Viewer"]


@dataclass(frozen=True, slots=True)
class Person:
    """Someone who gives a command or makes a move, with their standing on the server."""

    id: str
    name: str
    manages_server: bool = False
    roles: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Viewer:
    """Whose eyes a store read is for."""

    player_id: str | None = None  # sees what is private to this player
    sees_hidden: bool = False  # sees the GM's own notes
    sees_private: bool = False  # sees what is private to anyone


GM = Viewer(sees_hidden=True, sees_private=True)
EVERYONE = Viewer()
