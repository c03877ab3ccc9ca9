"""The one rule for who may read a private row."""

from typing import Any

from bot.domain.people import Viewer

VISIBLE = "(audience IS NULL OR :sees_private OR audience = :viewer)"


def eyes(viewer: Viewer, **values: Any) -> dict[str, Any]:
    """The values that VISIBLE needs, and `:sees_hidden`, with a query's own."""
    return {
        "viewer": viewer.player_id,
        "sees_private": viewer.sees_private,
        "sees_hidden": viewer.sees_hidden,
        **values,
    }
