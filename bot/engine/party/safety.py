"""Pausing a scene and keeping a topic out. Neither is given a person, so neither can record one."""

from contextlib import suppress

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError, StorageError
from bot.domain.people import Person
from bot.domain.words import fold
from bot.engine.permissions import require
from bot.engine.table.table import Table
from bot.engine.text import one_line, within
from bot.store.campaign import kept_out, meta
from bot.store.sqlite.database import Sql

TOPIC_LIMIT = 200
MOST_TOPICS = 25
_PAUSED = "paused for safety"


async def pause_scene(table: Table) -> bool:
    """Pause play at once.

    A reply being written is dropped, and its moves are kept. False if play was already paused.
    """
    if not table.branch.holds_channel:
        table.require_playing()
    async with table.narrator.interrupted():
        was_playing = table.branch.status is Status.PLAYING
        await table.save_branch(status=Status.PAUSED)
        with suppress(StorageError):  # the pause itself is saved, and must be announced
            async with table.change() as sql:
                await meta.put(sql, _PAUSED, True)
    await table.until_shown()
    return was_playing


async def was_paused(sql: Sql) -> bool:
    """Say whether play was paused for safety since the latest public turn."""
    return bool(await meta.get(sql, _PAUSED))


async def moved_on(sql: Sql) -> None:
    """Note that a turn has been played since the pause."""
    if await was_paused(sql):
        await meta.put(sql, _PAUSED, False)


async def topics(table: Table) -> dict[int, str]:
    """List the topics that are kept out, by id."""
    async with table.db.read() as sql:
        return await kept_out.topics(sql)


async def keep_out(table: Table, topic: str) -> str:
    """Keep a topic out of the story.

    On every branch, as it is about the people and not the story. Returns the topic as kept.
    """
    topic = within(one_line(topic), TOPIC_LIMIT, "A topic")
    if not fold(topic):
        raise LongtaleError("Name the topic to keep out.")
    await _add_topic(table, topic)
    async with table.server.branching:
        for branch in table.server.branches_of(table.campaign.id):
            await _add_topic(branch, topic)
    return topic


async def _add_topic(branch: Table, topic: str) -> None:
    async with branch.change() as sql:
        known = (await kept_out.topics(sql)).values()
        if fold(topic) in map(fold, known):
            return
        if len(known) >= MOST_TOPICS:
            raise LongtaleError(
                "The list is full at {limit} topics. The host can move some to the content guidance with "
                "`/campaign edit`. You can still pause the scene.",
                limit=MOST_TOPICS,
            )
        await kept_out.add(sql, topic)


async def allow(table: Table, person: Person, topic_id: int) -> str:
    """Have the host take a topic off the list, on every branch. Returns the topic."""
    require(person, table.campaign, "take a topic off the list")
    topic = (await topics(table)).get(topic_id)
    if topic is None:
        raise LongtaleError("That topic is no longer on the list.")
    for branch in table.server.branches_of(table.campaign.id):
        async with branch.change() as sql:
            await kept_out.remove(sql, topic)
    return topic


async def content_guidance(sql: Sql, hosts: str) -> str:
    """The host's guidance, and after it the table's topics."""
    listed = [f"- {topic}" for topic in (await kept_out.topics(sql)).values()]
    heading = "Players have asked to keep these topics out of the story entirely. Each is only a topic:"
    return "\n".join(filter(None, [hosts, *([heading, *listed] if listed else [])]))
