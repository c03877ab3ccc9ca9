"""Released helpers that the product no longer calls, each as a thin wrapper over what replaced it."""

from bot.domain.name_matcher import ScannedText
from bot.domain.phrases import Listed
from bot.store.campaign import meta
from bot.store.maintenance.copy_scrub import DROPPED, CopyFor, scrub_copy
from bot.store.sqlite.database import Sql

LOCAL_META = meta.patterns(DROPPED[CopyFor.ARCHIVE])


async def unseat(sql: Sql) -> None:
    """Scrub a copy for an archive, keeping what is private. Now `scrub_copy`."""
    await scrub_copy(sql, CopyFor.ARCHIVE)


async def forget_card(sql: Sql) -> None:
    """Forget the message that shows the round. Now part of `scrub_copy`."""
    await meta.put(sql, "round card", None)


def haystack(scene: str) -> str:
    """Fold a text for finding names in it. Now `ScannedText.haystack`."""
    return ScannedText(scene).haystack


def listed(items: list[str]) -> str:
    """Join words as in `a, b and c`. Now `Listed`."""
    return str(Listed(items))
