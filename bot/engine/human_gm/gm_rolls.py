"""Dice under a human GM: where a secret roll goes, and the rolls that the GM asks for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.domain.story import MoveKind
from bot.engine.human_gm import gm_whispers, notebook
from bot.engine.narration.whispers import WHISPER_LIMIT
from bot.engine.party.player_names import character_of
from bot.engine.party.table_system import system_of
from bot.engine.permissions import is_human_gm, require_gm
from bot.engine.rules.dice_labels import split_comment
from bot.engine.rules.dice_requests import read_request
from bot.engine.state import player_rolls
from bot.engine.state.player_rolls import Rolled
from bot.engine.state.typed_rolls import read_roll
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line, within
from bot.store.campaign import meta, players
from bot.store.sqlite.database import Sql

DICE_LIMIT = 100
_CALLS = "rolls asked for"
_CALLS_KEPT = 20


@dataclass(frozen=True, slots=True)
class RollCall:
    """A roll that a human GM has asked for."""

    key: str
    dice: str  # as for `/roll`
    asked: Sequence[str]  # the players' ids. With none, anyone may roll
    rolled: Sequence[str] = ()


async def roll(table: Table, person: Person, typed: str, character: str | None = None) -> Rolled:
    """Roll what someone typed. Under a human GM a secret roll is whispered to them, or if it is theirs, noted."""
    rolled = await player_rolls.roll(table, person, typed, character)
    if not (table.options.human_gm and rolled.is_secret) or rolled.is_noted:
        return rolled
    if is_human_gm(person, table.campaign):
        await notebook.keep_roll(table, person, rolled.lines)
    elif table.branch.status is Status.PLAYING:
        await gm_whispers.to_gm(
            table, person, clip("; ".join(rolled.lines), WHISPER_LIMIT), kind=MoveKind.ROLL
        )
    else:
        return rolled
    return replace(rolled, is_noted=True)


async def roll_behind_screen(table: Table, gm: Person, typed: str) -> Rolled:
    """Make a GM's roll in secret, whether or not its text says so."""
    require_gm(gm, table.campaign, "roll behind the screen")
    dice, comment = split_comment(typed)
    is_marked = read_request(typed).is_secret
    return await roll(table, gm, typed if is_marked else f"{dice} secret{f' #{comment}' * bool(comment)}")


async def ask(table: Table, gm: Person, dice: str, player_ids: Sequence[str] = ()) -> RollCall:
    """Ask these players, or anyone, for a roll. Refused if one of the party who is asked could not make it."""
    table.require_playing()
    require_gm(gm, table.campaign, "ask for a roll")
    dice = within(one_line(dice), DICE_LIMIT, "A roll")
    request = read_request(dice)
    async with table.db.write() as sql:
        system = await system_of(table, sql)
        party = [each.id for each in await players.party(sql) if each.id not in table.options.gm_ids]
        sheets = [await character_of(sql, each) for each in player_ids or party]
        if not player_ids:  # then one without a sheet does not stand in the others' way
            sheets = [each for each in sheets if each]
        for sheet in sheets or [None]:
            read_roll(request, sheet, system)
        call = RollCall(table.house.new_key(), dice, list(player_ids))
        await _save(sql, [*await _calls(sql), call])
    return call


async def answer(table: Table, person: Person, key: str) -> Rolled:
    """Make a roll that was asked for. Each player makes it once, and one that is refused does not count."""
    table.require_playing()
    call = await _mark(table, person, key, has_rolled=True)
    try:
        return await roll(table, person, call.dice)
    except LongtaleError:
        await _mark(table, person, key, has_rolled=False)
        raise


async def _mark(table: Table, person: Person, key: str, *, has_rolled: bool) -> RollCall:
    async with table.db.write() as sql:
        calls = {each.key: each for each in await _calls(sql)}
        if (call := calls.get(key)) is None:
            raise LongtaleError("The story has moved on from that roll. `/roll` makes any other.")
        if call.asked and person.id not in call.asked:
            raise NotAllowed("Only those whom the GM asked can make that roll.")
        if has_rolled and person.id in call.rolled:
            raise LongtaleError("You have made that roll already.")
        others = [each for each in call.rolled if each != person.id]
        calls[key] = replace(call, rolled=others + [person.id] * has_rolled)
        await _save(sql, list(calls.values()))
    return calls[key]


async def _calls(sql: Sql) -> list[RollCall]:
    return [RollCall(**each) for each in await meta.get(sql, _CALLS, [])]


async def _save(sql: Sql, calls: Sequence[RollCall]) -> None:
    await meta.put(sql, _CALLS, [asdict(each) for each in calls[-_CALLS_KEPT:]])
