"""Edits and deletions of single messages. Sheets and chapters stay as they are; what is derived follows."""

from collections.abc import Collection

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import GM, Person
from bot.domain.story import Move, MoveKind, Turn
from bot.engine.memory.summarizer import note_edit
from bot.engine.narration.streamed_reply import as_narration
from bot.engine.party import membership
from bot.engine.party.moves import MOVE_LIMIT
from bot.engine.permissions import require
from bot.engine.prompt_markup import turn_tokens
from bot.engine.table.table import Table
from bot.engine.text import within
from bot.store.campaign import deliveries, human_turns, moves, rewinds, summaries, turns
from bot.store.sqlite.database import Sql

PASSAGE_LIMIT = 4000
PURGE = 5  # so many messages gone at once were cleared by a moderator, and the story keeps them
# Past this many, corrections would outweigh the chapter that carries them.
_MOST_CORRECTIONS = 12


async def refresh_turn(table: Table, sql: Sql, number: int) -> None:
    """Bring a turn's size, summary and search entry up to date after its moves, reply or take have changed."""
    if turn := await turns.get(sql, GM, number):
        await rewinds.restamp(sql, number, turn_tokens(table.house.count, turn))
        await summaries.ask_rewrite(
            sql, number, more_than=0 if table.options.rewrite_chapters else _MOST_CORRECTIONS
        )


async def edit_move(table: Table, message_id: int, text: str, *, by: Person | None = None) -> None:
    """Reword the move in a message.

    No text deletes the move. The same text, as after a link preview or a pin, changes nothing.

    New words are refused from someone who may no longer play. `by` is the editor, and by default the move's player.
    """
    text = within(text, MOVE_LIMIT, "A move")
    async with table.change() as sql:
        move = await moves.by_message(sql, GM, message_id)
        # A roll stands whatever becomes of its message, or a bad one could be deleted.
        if move is None or move.kind is not MoveKind.SAY or move.text == text:
            return
        if text:
            if by:
                await membership.admit_to_edit(table, sql, by)
            elif why := await membership.refusal(table, sql, move.player_id):
                raise NotAllowed(why)
            if (editor := by.id if by else move.player_id) != table.campaign.host_id:
                table.house.rate_limiter.change(table.server.id, editor, table.house.clock())
            await moves.revise(sql, move, table.house.measure(text))
        else:
            await moves.remove(sql, [move])
        if move.turn:
            if not text:
                await rewinds.forget_moves_read(sql, move.turn)
            await follow_edit(table, sql, move.turn)


async def edit_passage(table: Table, person: Person, take_key: str, number: int, text: str) -> None:
    """Have the host rewrite one of the GM's replies."""
    require(person, table.campaign, "edit the GM's passages")
    await require_bots_passage(table, number)
    text = as_narration(within(text, PASSAGE_LIMIT, "A passage"))
    if not text:
        raise LongtaleError("A passage cannot be empty. To take it out of the story, delete its message.")
    if not await revise_reply(table, take_key, number, text):
        raise LongtaleError("That reply was redone or removed meanwhile, so your edit was not saved.")


async def require_bots_passage(table: Table, number: int) -> None:
    """Refuse to have a turn reworded that the bot did not tell, since its message would no longer match."""
    async with table.db.read() as sql:
        turn = await turns.get(sql, GM, number)
        if turn and await human_turns.has(sql, turn.key):
            raise LongtaleError(
                "That is a human GM's post. They can edit the message itself, and the story follows."
            )


async def revise_reply(table: Table, take_key: str, number: int, text: str) -> bool:
    """Store new text for a take. False if that take no longer stands."""
    async with table.change() as sql:
        turn = await turns.get(sql, GM, number)
        if turn is None or turn.take_key != take_key:
            return False
        if text != turn.narration:
            await rewinds.revise_take(sql, take_key, table.house.measure(text))
            await deliveries.want(sql, turn.key, if_posted=True)
            await follow_edit(table, sql, number)
    await table.until_shown()
    return True


async def move_at(table: Table, message_id: int) -> Move | None:
    """Find the move that a message holds."""
    async with table.db.read() as sql:
        return await moves.by_message(sql, GM, message_id)


async def reply_at(table: Table, message_id: int) -> tuple[Turn, int] | None:
    """The turn whose reply this branch posted in that message, and which of its messages that is."""
    async with table.db.read() as sql:
        turn = await turns.by_message(sql, GM, message_id)
        ids = [post.message_id for post in await deliveries.posts(sql, turn.key)] if turn else []
    return (turn, ids.index(message_id)) if turn and message_id in ids else None


async def purged(table: Table, message_ids: Collection[int]) -> list[int]:
    """Forget messages that a moderator deleted in bulk.

    The story keeps what was in these messages. Returns the turns they belonged to.
    """
    numbers = set()
    async with table.db.write() as sql:
        for message_id in message_ids:
            if turn := await turns.by_message(sql, GM, message_id):
                numbers.add(turn.number)
            await deliveries.drop_post(sql, message_id)
    return sorted(numbers)


async def follow_edit(table: Table, sql: Sql, number: int) -> None:
    """Refresh a turn that has been reworded, and have the scribe wait for any more edits."""
    await refresh_turn(table, sql, number)
    await note_edit(sql, table.house.clock())
