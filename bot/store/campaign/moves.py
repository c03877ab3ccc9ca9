"""Moves, answered or not."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pydantic import TypeAdapter

from bot.domain.people import EVERYONE, Viewer
from bot.domain.results import RollResult
from bot.domain.story import Move, MoveForCode, MoveKind, Post, Text
from bot.store.campaign import revisions
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Row, Runs, Sql

_SELECT = f"""SELECT player_id, speaker, text, tokens, said_at, arrived_at, kind, character_id, audience,
                     channel_id, message_id, urgent, held, moves.id, turn, scene, roll, check_label, for_code
              FROM moves JOIN revisions ON revisions.id = revision_id WHERE {VISIBLE}"""
_THESE = "id IN (SELECT value FROM json_each(:ids))"
_KINDS = {kind.value: kind for kind in MoveKind}
_ROLL = TypeAdapter(RollResult)
_FOR_CODE = TypeAdapter(MoveForCode)


def _move(row: Row) -> Move:
    """By position, since a prompt reads hundreds."""
    (player_id, speaker, text, tokens, said_at, arrived_at, kind, character_id, audience,
     channel_id, message_id, urgent, held, move_id, turn, scene, roll, check, for_code) = row  # fmt: skip
    post = Post(channel_id, message_id) if message_id else None
    return Move(
        player_id, speaker, text, tokens, said_at, arrived_at, _KINDS[kind], character_id, audience,
        post, bool(urgent), bool(held), move_id, turn, scene, _ROLL.validate_json(roll) if roll else None, check,
        _FOR_CODE.validate_json(for_code) if for_code else None,
    )  # fmt: skip


def _ids(moves: Sequence[Move]) -> dict[str, str]:
    return {"ids": json.dumps([move.id for move in moves])}


async def add(sql: Sql, move: Move) -> Move:
    """Save a move that has no turn yet, and return it with its id."""
    revision = await revisions.add(sql, Text(move.text, move.tokens))
    channel_id, message_id = (move.post.channel_id, move.post.message_id) if move.post else (None, None)
    roll = _ROLL.dump_json(move.roll, exclude_defaults=True).decode() if move.roll else None
    for_code = _FOR_CODE.dump_json(move.for_code, exclude_defaults=True).decode() if move.for_code else None
    move_id = await sql.value(
        """INSERT INTO moves (kind, player_id, speaker, character_id, audience, revision_id, channel_id,
                              message_id, said_at, arrived_at, urgent, held, scene, roll, check_label, for_code)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (move.kind, move.player_id, move.speaker, move.character_id, move.audience, revision, channel_id,
         message_id, move.said_at, move.arrived_at, move.urgent, move.held, move.scene, roll, move.check,
         for_code),
        runs=Runs.ON_LOOP,
    )  # fmt: skip
    return replace(move, id=move_id)


async def pending(sql: Sql, viewer: Viewer, scene: str | None = None) -> list[Move]:
    """List the moves that are waiting for a turn, oldest first: in every scene, or in one."""
    rows = await sql.all(
        f"{_SELECT} AND turn IS NULL AND coalesce(scene = :scene, 1) ORDER BY said_at, moves.id",
        eyes(viewer, scene=scene),
    )
    return [_move(row) for row in rows]


async def in_turns(sql: Sql, viewer: Viewer, first: int, last: int) -> list[Move]:
    """List the moves of a range of turns, in order."""
    rows = await sql.all(
        f"{_SELECT} AND turn BETWEEN :first AND :last ORDER BY turn, said_at, moves.id",
        eyes(viewer, first=first, last=last),
    )
    return [_move(row) for row in rows]


async def by_message(sql: Sql, viewer: Viewer, message_id: int) -> Move | None:
    """Find the move that a Discord message holds."""
    row = await sql.one(f"{_SELECT} AND message_id = :id", eyes(viewer, id=message_id))
    return _move(row) if row else None


async def last_turn_of(sql: Sql, player_id: str) -> int | None:
    """Give the number of the last public turn that a player had a move in."""
    turn: int | None = await sql.value(
        "SELECT turn FROM moves WHERE turn IS NOT NULL AND player_id = ? AND audience IS NULL "
        "ORDER BY turn DESC LIMIT 1",
        (player_id,),
    )
    return turn


async def last_said_by(sql: Sql, player_id: str) -> Move | None:
    """Find the last thing that a player wrote for everyone, answered or not."""
    row = await sql.one(
        f"{_SELECT} AND player_id = :id AND kind = 'say' ORDER BY turn IS NULL DESC, turn DESC, said_at DESC, "
        "moves.id DESC LIMIT 1",
        eyes(EVERYONE, id=player_id),
    )
    return _move(row) if row else None


async def attach(sql: Sql, move: Move, post: Post) -> None:
    """Tie a move to the message that shows it."""
    await sql.run(
        "UPDATE moves SET channel_id = ?, message_id = ? WHERE id = ?",
        (post.channel_id, post.message_id, move.id),
    )


async def hold(sql: Sql, moves: Sequence[Move], *, calm: bool) -> None:
    """Keep the moves until something new happens. `calm` also drops their demand for an answer."""
    await sql.run(
        f"UPDATE moves SET held = 1, urgent = urgent AND NOT :calm WHERE {_THESE}",
        _ids(moves) | {"calm": calm},
    )


async def urge(sql: Sql, moves: Sequence[Move]) -> None:
    """Have the moves answered at once."""
    await sql.run(f"UPDATE moves SET urgent = 1 WHERE {_THESE}", _ids(moves))


async def assign(sql: Sql, moves: Sequence[Move], turn: int) -> None:
    """Put moves in their turn."""
    await sql.run(f"UPDATE moves SET turn = :turn WHERE {_THESE}", _ids(moves) | {"turn": turn})


async def revise(sql: Sql, move: Move, text: Text) -> None:
    """Give a move new text, as a further revision."""
    last = await sql.value("SELECT revision_id FROM moves WHERE id = ?", (move.id,))
    revision = await revisions.add(sql, text, last)
    await sql.run("UPDATE moves SET revision_id = ? WHERE id = ?", (revision, move.id))


async def remove(sql: Sql, moves: Sequence[Move]) -> None:
    """Delete the moves with every wording they ever had."""
    rows = await sql.all(
        f"DELETE FROM moves WHERE {_THESE} RETURNING revision_id", _ids(moves), runs=Runs.ON_THREAD
    )
    await revisions.forget(sql, (row[0] for row in rows))


async def said_between(sql: Sql, viewer: Viewer, earliest: float, latest: float) -> list[Move]:
    """List the moves said between two times, of the newest few, newest first."""
    rows = await sql.all(
        f"""{_SELECT} AND moves.id > (SELECT max(id) - 50 FROM moves)
            AND said_at BETWEEN :earliest AND :latest ORDER BY said_at DESC""",
        eyes(viewer, earliest=earliest, latest=latest),
    )
    return [_move(row) for row in rows]


async def private_turns_of(sql: Sql, player_id: str) -> list[int]:
    """List the numbers of a player's private turns."""
    rows = await sql.all("SELECT number FROM turns WHERE audience = ? ORDER BY number", (player_id,))
    return [row[0] for row in rows]


async def whisperers(sql: Sql, first: int, *, waiting: bool = False) -> list[str]:
    """Who has a private move in that turn or a later one, or with `waiting`, in none yet."""
    rows = await sql.all(
        "SELECT DISTINCT audience FROM moves WHERE (turn >= ? OR (? AND turn IS NULL)) AND audience IS NOT NULL",
        (first, waiting),
    )
    return [row[0] for row in rows]


async def recast(sql: Sql, move: Move, speaker: str, character_id: str | None) -> None:
    """Change who a move was made as."""
    await sql.run(
        "UPDATE moves SET speaker = ?, character_id = ? WHERE id = ?", (speaker, character_id, move.id)
    )


async def release(sql: Sql) -> None:
    """Have the table's waiting posts count as new again."""
    await sql.run("UPDATE moves SET held = 0 WHERE turn IS NULL AND audience IS NULL AND kind = 'say'")
