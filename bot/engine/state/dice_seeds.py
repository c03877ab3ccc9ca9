"""Seeds the GM's dice and players' checks, so that a redo cannot roll them again."""

import json
from random import Random

from bot.domain.people import Viewer
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.words import fold
from bot.store.campaign import meta, turns
from bot.store.sqlite.database import Sql


def roller_of(sheet: Sheet | None, name: str) -> str:
    """Say whose dice a roll uses. A player can rename their character, and the GM's own are made anew by each take."""
    return sheet.id if sheet and sheet.player_id else fold(sheet.name if sheet else name)


async def seeded_random(
    sql: Sql, after: int, audience: str | None, roller: str, number: int, scene: str = SCENE_ID
) -> Random:
    """Give the source of a character's nth roll after a turn. However often it is retold, it is the same.

    Private turns and other scenes' are passed over and have dice of their own, so none can shift or preview a roll.
    """
    previous = await turns.last_key(sql, Viewer(audience), scene, up_to=after)
    first = None if scene == SCENE_ID else scene
    return Random(json.dumps([await meta.get(sql, "secret"), previous or first, audience, roller, number]))


def keyed_random(secret: str, key: str) -> Random:
    """Give the source of the roll that has this key, in the campaign that has this secret."""
    return Random(json.dumps([secret, key]))
