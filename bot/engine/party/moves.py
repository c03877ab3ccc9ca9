"""Taking moves. Each is saved before anything else happens."""

from collections.abc import Container

from bot.domain.campaign import Pace
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person
from bot.domain.results import RollResult
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.story import Move, MoveForCode, MoveKind, Post
from bot.engine.party import membership
from bot.engine.party.player_names import character_of, seat
from bot.engine.party.table_talk import is_table_talk
from bot.engine.permissions import require, require_bot_narrates
from bot.engine.table.table import Table, Wake
from bot.engine.text import plural, within
from bot.store.campaign import deliveries, moves, turns
from bot.store.sqlite.database import Sql

__all__ = [
    "MOVE_LIMIT",
    "add",
    "any_unanswered",
    "begin",
    "go_on",
    "has_begun",
    "mention_is_urgent",
    "shown_as",
    "submit",
    "try_again",
    "withdraw",
]

# The longest message Discord lets anyone send, with room for mentions to be spelt out as names.
MOVE_LIMIT = 6000


async def submit(
    table: Table,
    person: Person,
    text: str,
    *,
    kind: MoveKind = MoveKind.SAY,
    post: Post | None = None,
    urgent: bool = False,
    said_at: float | None = None,
    character: Sheet | None = None,
    speaker: str | None = None,
    private: bool = False,
    scene: str = SCENE_ID,
    roll: RollResult | None = None,
) -> Move | None:
    """Save a player's move, for the GM to answer.

    None if that post is already a move: Discord may send an event twice.

    The move is made as `character`, or else as the one the player last chose.
    """
    table.require_playing()
    text = within(text, MOVE_LIMIT, "A move")
    if not text:
        raise LongtaleError("Say what your character does.")
    async with table.change(wakes=Wake.NARRATOR) as sql:
        if post and await moves.by_message(sql, GM, post.message_id):
            return None
        move = await add(
            table,
            sql,
            person,
            text,
            kind,
            post,
            urgent=urgent,
            said_at=said_at,
            character=character,
            speaker=speaker,
            private=private,
            scene=scene,
            roll=roll,
        )
        if post:
            await deliveries.advance_cursor(sql, post)
    return move


def mention_is_urgent(table: Table) -> bool:
    """Say whether a mention has the GM answer at once.

    In rounds, addressing the GM in a post must not cut the others off.
    """
    return table.options.pace is not Pace.ROUNDS


async def withdraw(table: Table, message_id: int) -> bool:
    """Remove the move in that message, if it is still unanswered. A roll stands."""
    async with table.change() as sql:
        move = await moves.by_message(sql, GM, message_id)
        if move is None or move.turn or move.kind is not MoveKind.SAY:
            return False
        await moves.remove(sql, [move])
    return True


async def go_on(table: Table, person: Person, *, scene: str = SCENE_ID) -> None:
    """Have the GM answer now: the moves that are waiting, or with none, the scene as it stands."""
    table.require_playing()
    require_bot_narrates(table.campaign, "The story goes on with their next post.")
    async with table.change() as sql:
        await membership.admit(table, sql, person)
        if waiting := await moves.pending(sql, EVERYONE, scene):
            await moves.urge(sql, waiting)
        else:
            await add(table, sql, person, "", MoveKind.GO_ON, None, urgent=True, scene=scene)


async def begin(table: Table, person: Person) -> None:
    """Have the GM open the story."""
    if await has_begun(table):
        raise LongtaleError("The story has already begun. Just say what your character does.")
    await go_on(table, person)


async def try_again(table: Table, *, scene: str = SCENE_ID) -> None:
    """Ask again for an answer to the moves of a turn that failed."""
    table.require_playing()
    require_bot_narrates(table.campaign, "Those moves are kept for them to answer.")
    async with table.change() as sql:
        waiting = await moves.pending(sql, EVERYONE, scene)
        if not waiting:
            raise LongtaleError("Those moves have been answered since.")
        await moves.urge(sql, waiting)


async def droppable(table: Table, person: Person, *, scene: str = SCENE_ID) -> list[Move]:
    """The waiting moves that the host may drop, or an error if there are none. Whispers hold up nobody else."""
    require(person, table.campaign, "drop a move")
    async with table.db.read() as sql:
        waiting = await moves.pending(sql, EVERYONE, scene)
    if not waiting:
        raise LongtaleError("No move is waiting for an answer.")
    return waiting


async def drop(table: Table, person: Person, ids: Container[int], *, scene: str = SCENE_ID) -> str:
    """Remove waiting moves, as when one makes every turn fail, and have the rest answered. Returns what to announce."""
    require(person, table.campaign, "drop a move")
    async with table.change() as sql:
        waiting = await moves.pending(sql, EVERYONE, scene)
        if not (dropped := [move for move in waiting if move.id in ids]):
            raise LongtaleError("That move has been answered or taken back since.")
        await moves.remove(sql, dropped)
        await moves.urge(sql, [move for move in waiting if move.held])
    speakers = ", ".join(dict.fromkeys(move.speaker for move in dropped))
    return f"{person.name} dropped {plural(len(dropped), 'unanswered move')} by {speakers}."


async def has_begun(table: Table) -> bool:
    """Say whether any public turn has been played."""
    async with table.db.read() as sql:
        return await turns.last_number(sql, EVERYONE) > 0


async def any_unanswered(table: Table) -> bool:
    """Say whether any move is waiting, but for a roll or talk of the evening's length."""
    async with table.db.read() as sql:
        waiting = await moves.pending(sql, GM)
    return any(move.kind is not MoveKind.ROLL and not is_table_talk(move) for move in waiting)


async def shown_as(table: Table, move: Move, post: Post) -> None:
    """Tie a move made by command to the message that shows it."""
    async with table.db.write() as sql:
        await moves.attach(sql, move, post)


async def add(
    table: Table,
    sql: Sql,
    person: Person,
    text: str,
    kind: MoveKind,
    post: Post | None,
    *,
    urgent: bool,
    said_at: float | None = None,
    character: Sheet | None = None,
    speaker: str | None = None,
    private: bool = False,
    scene: str = SCENE_ID,
    roll: RollResult | None = None,
    check: str | None = None,
    for_code: MoveForCode | None = None,
) -> Move:
    """Save a move within the caller's `table.change`."""
    # A whisper leaves the party as it is, or the others could tell that there had been one.
    joins = kind is MoveKind.SAY and not private
    await (membership.take_part if joins else membership.admit)(table, sql, person)
    name = await seat(sql, person)
    if not (character or speaker):
        character = await character_of(sql, person.id)
    now = table.house.clock()
    move = Move(
        player_id=person.id,
        speaker=speaker or (character.name if character else name),
        character_id=character.id if character else None,
        text=text,
        tokens=table.house.measure(text).tokens,
        said_at=said_at or now,
        arrived_at=now,
        kind=kind,
        post=post,
        audience=person.id if private else None,
        urgent=urgent and (kind is not MoveKind.ROLL or table.options.pace is Pace.LIVE),
        held=kind is MoveKind.ROLL,
        scene=scene,
        roll=roll,
        check=check,
        for_code=for_code,
    )
    return await moves.add(sql, move)
