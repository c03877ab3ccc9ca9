"""Whispers between a player and a human GM. Each is a private turn of that player's, which those GMs can read."""

from collections.abc import Sequence

from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.story import MoveKind, Turn
from bot.engine.human_gm import record
from bot.engine.narration.streamed_reply import as_narration
from bot.engine.narration.whispers import WHISPER_LIMIT
from bot.engine.party import membership, moves
from bot.engine.party.player_names import seat
from bot.engine.permissions import is_human_gm, require_gm
from bot.engine.table.table import Table
from bot.engine.text import within
from bot.store.campaign import deliveries, human_turns, players, turns

ANSWER_LIMIT = 1800  # which fits one message
_ANY_AUDIENCE = Viewer(sees_private=True)  # only for turns that the GM is a reader of


async def to_gm(table: Table, person: Person, text: str, *, kind: MoveKind = MoveKind.SAY) -> Turn:
    """Save a player's whisper or secret roll for the GMs who are seated. The caller takes it to them."""
    table.require_playing()
    if is_human_gm(person, table.campaign):
        raise LongtaleError("You are the GM, so say who it is for with `to:`. Your own notes are in `/gm`.")
    if not table.options.seated_gms:
        raise LongtaleError("Nobody is in the GM's seat to hear that. The host can seat someone in `/gm`.")
    if not (text := within(text, WHISPER_LIMIT, "A whisper")):
        raise LongtaleError("Say what you want the GM to know.")
    async with table.change() as sql:
        move = await moves.add(table, sql, person, text, kind, None, urgent=False, private=True)
        turn = await record.add_turn(table, sql, [move], audience=person.id)
        await human_turns.add_readers(sql, turn.key, table.options.gm_ids, are_told=False)
    return turn


async def to_player(table: Table, gm: Person, player: Person, text: str) -> Turn:
    """Save a GM's whisper to a player, which the stage then takes to them."""
    table.require_playing()
    require_gm(gm, table.campaign, "whisper to a player")
    if is_human_gm(player, table.campaign):
        raise LongtaleError("{name} is a GM here. A whisper goes to a player.", name=player.name)
    if not (text := as_narration(within(text, ANSWER_LIMIT, "A whisper"))):
        raise LongtaleError("Say what you want {name} to know.", name=player.name)
    async with table.change() as sql:
        if await membership.refusal(table, sql, player.id):
            raise LongtaleError("{name} may not play here. Add them in `/party` first.", name=player.name)
        await seat(sql, player)
        turn = await record.add_turn(table, sql, (), text, gm_id=gm.id, audience=player.id)
        await human_turns.add_readers(sql, turn.key, table.options.gm_ids, are_told=True)
        await deliveries.want(sql, turn.key, afresh=True)
    await table.until_shown()
    return turn


async def has_reached(table: Table, turn: Turn) -> bool:
    """Say whether a GM's whisper has got to its player."""
    async with table.db.read() as sql:
        first = await players.unheard_from(sql, turn.audience or "")
    return first is None or turn.number < first


async def read_back(table: Table, gm: Person, back: int, count: int) -> tuple[list[tuple[str, Turn]], int]:
    """Read `count` of a GM's whispers, ending so many before the latest, each with its player's name, and count all."""
    async with table.db.write() as sql:
        numbers = await human_turns.whispers_for(sql, gm.id)
        names, end = await players.names(sql), max(len(numbers) - back, 0)
        found = [await turns.get(sql, _ANY_AUDIENCE, each) for each in numbers[max(end - count, 0) : end]]
        shown = [(names.get(turn.audience or "", ""), turn) for turn in found if turn]
        await human_turns.note_told(sql, gm.id, [turn.key for _, turn in shown])
    return shown, len(numbers)


async def untold(table: Table, gm_id: str) -> list[Turn]:
    """List the players' whispers that have yet to reach a GM."""
    if gm_id not in table.options.gm_ids:
        return []
    async with table.db.read() as sql:
        numbers = await human_turns.whispers_for(sql, gm_id, only_untold=True)
        return [turn for each in numbers if (turn := await turns.get(sql, _ANY_AUDIENCE, each))]


async def note_told(table: Table, gm_id: str, told: Sequence[Turn]) -> None:
    """Note that these whispers have reached a GM."""
    async with table.db.write() as sql:
        await human_turns.note_told(sql, gm_id, [turn.key for turn in told])
