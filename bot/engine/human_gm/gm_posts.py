"""Makes the story of a human GM's posts. Each is a turn, with the players' moves before it, and follows its edits."""

import re
from collections.abc import Collection, Mapping

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.human_gm import GmPost
from bot.domain.people import EVERYONE, Person
from bot.domain.story import Post
from bot.domain.words import fold
from bot.engine.human_gm import record
from bot.engine.narration.streamed_reply import as_narration
from bot.engine.party import membership, rounds, safety
from bot.engine.party.player_names import seat
from bot.engine.permissions import require_gm
from bot.engine.rewind.edits import follow_edit
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, within
from bot.store.campaign import deliveries, human_turns, players, rewinds, sheet_offers, turns
from bot.store.sqlite.database import Sql

POST_LIMIT = 12_000
_QUOTE = re.compile(r"^>(?: |$)", re.MULTILINE)
_MARKUP = re.compile(r"[\\*_~|`<\[]")
_TURNS_READ_AGAIN = 20  # an edit further back than this is too late to change a sheet


async def tell(
    table: Table, gm: Person, text: str, post: Post, *, speaker: str = "", replaces: int | None = None
) -> None:
    """Add a GM's post to the story, unless it is there: Discord may send an event twice.

    A proxy's post has the `speaker` that it is under, and takes the place of the message that it `replaces`.
    """
    table.require_playing()
    require_gm(gm, table.campaign, "tell the story")
    narration, away = narration_of(text, speaker), []
    async with table.change() as sql:
        if await human_turns.by_message(sql, post.message_id):
            return
        await seat(sql, gm)
        await deliveries.advance_cursor(sql, post)
        if speaker:
            await players.own_proxy(sql, fold(speaker), gm.id)
        if replaces and (original := await human_turns.by_message(sql, replaces)):
            await human_turns.attach(sql, original.turn_key, post, speaker)
            await _revise(table, sql, original, narration)
        elif narration:
            away = await rounds.close(table, sql)
            await safety.moved_on(sql)
            turn = await record.add_told_turn(table, sql, gm.id, narration)
            await human_turns.attach(sql, turn.key, post, speaker)
    await rounds.tell_of_away(table, away)


async def take_as_told(table: Table, posts: Mapping[Post, tuple[str, str]]) -> None:
    """Have adopted turns follow their messages from now on. `posts` gives each one's GM and speaker."""
    async with table.db.write() as sql:
        for post, (gm_id, speaker) in posts.items():
            if turn := await turns.by_message(sql, EVERYONE, post.message_id):
                await human_turns.add(sql, turn.key, gm_id, is_checked=True)
                await human_turns.attach(sql, turn.key, post, speaker)
                if speaker:
                    await players.own_proxy(sql, fold(speaker), gm_id)


async def post_at(table: Table, message_id: int) -> GmPost | None:
    """Find the GM's post that a message is."""
    async with table.db.read() as sql:
        return await human_turns.by_message(sql, message_id)


async def edit(table: Table, message_id: int, text: str) -> None:
    """Reword the GM's post in a message. With no text it leaves the story, and the moves before it stay."""
    async with table.change() as sql:
        if told := await human_turns.by_message(sql, message_id):
            if text and (why := await membership.refusal(table, sql, told.gm_id)):
                raise NotAllowed(why)
            await _revise(table, sql, told, narration_of(text, told.speaker))


async def missing(table: Table, present: Collection[int], up_to: int) -> list[int]:
    """List the GMs' posts that a stretch of the channel has lost, given the messages that it has up to that one."""
    if not present:
        return []
    async with table.db.read() as sql:
        expected = await human_turns.posted_between(sql, table.branch.channel_id, min(present), up_to)
    return [each.post.message_id for each in expected if each.post.message_id not in present]


async def strike_latest(table: Table, gm: Person) -> int:
    """Take a GM's latest post out of the story, whatever becomes of its message. Returns its turn's number."""
    table.require_playing()
    require_gm(gm, table.campaign, "take back the GM's post")
    async with table.change() as sql:
        told = await human_turns.latest_of(sql, gm.id)
        if told is None:
            raise LongtaleError("You have no post in the story to take back.")
        await _revise(table, sql, told, "")
        await human_turns.attach(sql, told.turn_key, None)
    return told.turn


def narration_of(text: str, speaker: str) -> str:
    """Make narration of a GM's post, under the `speaker` of any proxy. Refused if it is too long."""
    # Many GMs set all of it as a quotation, which would break up any list that retold it.
    text = within(text, POST_LIMIT, "A post").removeprefix(">>> ")
    if all(_QUOTE.match(line) for line in text.splitlines() if line.strip()):
        text = _QUOTE.sub("", text)
    text = as_narration(text)
    name = _MARKUP.sub("", clip(one_line(speaker), 80))
    return f"**{name}:** {text}" if name and text else text


async def _revise(table: Table, sql: Sql, told: GmPost, narration: str) -> None:
    turn = await turns.get(sql, EVERYONE, told.turn)
    if turn is None or turn.narration == narration:
        return
    await rewinds.revise_take(sql, turn.take_key, table.house.measure(narration))
    await follow_edit(table, sql, turn.number)
    await sheet_offers.withdraw(sql, turn.key)
    if await turns.last_number(sql, EVERYONE) - turn.number < _TURNS_READ_AGAIN:
        await human_turns.set_checked(sql, [turn.key], is_checked=False)
