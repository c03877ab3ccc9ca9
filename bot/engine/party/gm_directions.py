"""What the GM is told about the table itself: who is absent, the pace, a whisper, a safety pause, the hour."""

from collections.abc import Sequence

from bot.domain.campaign import Pace
from bot.domain.errors import LongtaleError
from bot.domain.party import Presence
from bot.domain.people import EVERYONE
from bot.domain.state import EntityKind, Section, Sheet
from bot.domain.story import Move, MoveKind
from bot.engine.party import evening, safety
from bot.engine.prompts import directions
from bot.engine.table.table import Table
from bot.engine.text import clip, quote, tag
from bot.store.campaign import entities, players
from bot.store.sqlite.database import Sql

_NAMES_LENGTH = 600


async def table_directions(table: Table, sql: Sql, moves: Sequence[Move], audience: str | None) -> str:
    """Write what the GM is told about the table, as markup to follow the moves."""
    members = await players.party(sql)
    sheets = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    moving = {move.player_id for move in moves if move.kind is not MoveKind.GO_ON}
    playing = {each.id for each in members if each.presence is Presence.PLAYING}
    absent = [each.name for each in sheets if each.player_id not in playing | moving]
    sheetless = {each.id for each in members} - {each.player_id for each in sheets}
    absent += [each.name for each in members if each.id in sheetless - playing - moving]

    in_rounds = table.options.pace is Pace.ROUNDS and not audience
    cues = {
        "absent": bool(absent),
        "rounds": in_rounds,
        "whisper": bool(audience),
        "after_pause": await safety.was_paused(sql),
    }
    sentences = [directions()[name] for name, applies in cues.items() if applies]
    said = " ".join([*sentences, *([] if audience else await evening.directions_for(table, sql, moves))])
    lines = [
        quote("absent", clip(", ".join(absent), _NAMES_LENGTH)) if absent else "",
        tag("direction", said) if said else "",
    ]
    return "\n".join(filter(None, lines))


async def is_absent(sql: Sql, sheet: Sheet, moves: Sequence[Move]) -> bool:
    """Say whether a character's player is away. Whoever has a move in the turn is there for it."""
    if sheet.player_id is None or any(
        move.kind is not MoveKind.GO_ON
        and (move.player_id == sheet.player_id or move.character_id == sheet.id)
        for move in moves
    ):
        return False
    player = await players.get(sql, sheet.player_id)
    return player is not None and player.presence is not Presence.PLAYING


async def require_unharmed(sql: Sql, old: Sheet, new: Sheet, moves: Sequence[Move]) -> None:
    """Refuse harm to an absent player's character.

    An absent player's character can be healed or paid, but loses nothing and takes on no condition.
    """
    loses = any(
        key not in new.entries or new.entries[key].count < entry.count
        for key, entry in old.entries.items()
        if entry.section is not Section.CONDITION
    )
    afflicted = any(each.key not in old.entries for each in new.section(Section.CONDITION))
    if (loses or afflicted or new.dead > old.dead) and await is_absent(sql, old, moves):
        raise LongtaleError(
            "{name}'s player is absent, so keep them out of harm. Nothing was changed.", name=old.name
        )
