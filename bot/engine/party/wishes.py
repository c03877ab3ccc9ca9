"""What each player wants of the next evening. The planner reads it."""

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.story import Post
from bot.engine.party import membership, moves
from bot.engine.party.evening import ENDED
from bot.engine.party.player_names import seat
from bot.engine.table.table import Table, Wake
from bot.engine.text import within
from bot.store.campaign import deliveries, meta, players
from bot.store.sqlite.database import Sql

WISH_LIMIT = 500


async def wish_since(sql: Sql, player_id: str, since: float) -> str:
    """Read what a player has asked for since that time, which may be nothing."""
    stored = await meta.get(sql, f"wish {player_id}")
    return str(stored["text"]) if stored and stored["at"] >= since else ""


async def party_wishes(sql: Sql) -> dict[str, tuple[str, float]]:
    """Give what each player last said that they want next, and when, by their name."""
    said = {each.name: await meta.get(sql, f"wish {each.id}") for each in await players.party(sql)}
    return {name: (wish["text"], wish["at"]) for name, wish in said.items() if wish}


async def latest_answers(table: Table) -> list[tuple[str, str]]:
    """List the party's answers to the latest wrap-up, each with its player's name."""
    async with table.db.read() as sql:
        ended = await meta.get(sql, ENDED, 0)
        return [(name, text) for name, (text, at) in (await party_wishes(sql)).items() if at >= ended]


async def wish_of(table: Table, person: Person) -> str:
    """Read a player's answer to the latest wrap-up."""
    async with table.db.read() as sql:
        return await wish_since(sql, person.id, await meta.get(sql, ENDED, 0))


async def make_wish(table: Table, person: Person, text: str) -> None:
    """Save a player's answer, in place of their last. No text takes that back."""
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        await _save(table, sql, person, within(text, WISH_LIMIT, "An answer"))
        await deliveries.forget_note(sql, f"typed wish {person.id}")


async def add_typed(table: Table, person: Person, text: str, post: Post | None) -> None:
    """Add a typed message to a player's answer, and keep what is needed to play it as a move instead."""
    async with table.change(wakes=Wake.BACKGROUND) as sql:
        before = await wish_since(sql, person.id, await meta.get(sql, ENDED, 0))
        await _save(table, sql, person, f"{before}\n{text}".strip()[-WISH_LIMIT:])
        place = [post.channel_id, post.message_id] if post else None
        await meta.put(sql, f"typed wish {person.id}", {"text": text, "before": before, "post": place})
        if post:
            await deliveries.advance_cursor(sql, post)


async def play_instead(table: Table, person: Person, message_id: int | None = None) -> None:
    """Take a player's latest typed answer back, and make it their move. `message_id` is the message that is meant."""
    async with table.db.read() as sql:
        typed = await meta.get(sql, f"typed wish {person.id}")
    post = Post(*typed["post"]) if typed and typed["post"] else None
    if typed is None or message_id not in (None, post and post.message_id):
        raise LongtaleError("That is not your latest answer, so there is nothing to play as a move.")
    await moves.submit(table, person, typed["text"], post=post, urgent=moves.mention_is_urgent(table))
    await make_wish(table, person, typed["before"])


async def _save(table: Table, sql: Sql, person: Person, text: str) -> None:
    await membership.admit_to_edit(table, sql, person)
    await seat(sql, person)
    if text:
        await meta.put(sql, f"wish {person.id}", {"text": text, "at": table.house.clock()})
    else:
        await deliveries.forget_note(sql, f"wish {person.id}")
