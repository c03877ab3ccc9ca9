"""What the set-up card needs besides the options: who has a character, and which message the card is."""

from dataclasses import dataclass

from bot.domain.people import EVERYONE
from bot.domain.state import EntityKind, Sheet
from bot.engine.party import moves
from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName, Shown
from bot.engine.table.table import Table
from bot.store.campaign import adventure, entities, players


@dataclass(frozen=True, slots=True)
class Seated:
    """Someone at the table, and the character that they speak as."""

    player_id: str
    name: str | None  # None for a host who has done nothing yet
    character: str | None


async def roster(table: Table) -> list[Seated]:
    """List the host, and then the party, but no human GM."""
    async with table.db.read() as sql:
        names, party = await players.names(sql), await players.party(sql)
        sheets = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    playing = {each.player_id: each.name for each in sorted(sheets, key=lambda each: each.chosen)}
    ids = dict.fromkeys([table.campaign.host_id, *(each.id for each in party)])
    return [
        Seated(each, names.get(each), playing.get(each))
        for each in ids
        if each not in table.options.seated_gms
    ]


async def has_adventure(table: Table) -> bool:
    """Whether the host has imported a written adventure, which is all that the table is told of it."""
    async with table.db.read() as sql:
        return await adventure.exists(sql)


async def card_is_at(table: Table, message_id: int | None, digest: str) -> None:
    """Take a command's answer as the set-up card, which shows what has this digest."""
    await live_messages.note_shown(
        table, LiveName.SETUP_CARD, Shown(table.branch.channel_id, message_id, digest)
    )


async def has_open_card(table: Table) -> bool:
    """Whether there is a card to keep up to date. From the first move on, it is left as it is."""
    if not await live_messages.shown(table, LiveName.SETUP_CARD):
        return False
    return not (await moves.has_begun(table) or await moves.any_unanswered(table))
