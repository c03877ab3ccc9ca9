"""Finding where the story has used a name."""

import re

from bot.domain.people import Viewer
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Sql


def like(phrase: str) -> str:
    """A LIKE pattern for a text that has the phrase, whichever dash or apostrophe it is written with."""
    return "%" + re.sub(r"\W", "_", phrase) + "%"


async def narrations(sql: Sql, viewer: Viewer, phrase: str, turns: int, limit: int) -> list[str]:
    """The GM's replies that may have the phrase, among so many of the latest turns, the newest first."""
    rows = await sql.all(
        f"""SELECT text FROM turns
            CROSS JOIN takes ON takes.key = take_key CROSS JOIN revisions ON revisions.id = revision_id
            WHERE number > (SELECT max(number) FROM turns) - :turns AND {VISIBLE} AND text LIKE :like
            ORDER BY number DESC LIMIT :limit""",
        eyes(viewer, like=like(phrase), turns=turns, limit=limit),
    )
    return [row[0] for row in rows]
