"""Redo, undo and flipping between takes: what a player may do to the latest turn, and who must agree."""

from dataclasses import asdict, dataclass
from enum import StrEnum

from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, GM, Person, Viewer
from bot.domain.phrases import Phrase
from bot.domain.story import Move, MoveKind, Turn
from bot.engine.narration import whispers
from bot.engine.party import membership
from bot.engine.permissions import may, require, require_bot_narrates
from bot.engine.rewind.edits import refresh_turn
from bot.engine.rewind.regenerate import PendingRedo
from bot.engine.rewind.truncate import cut
from bot.engine.state.rewinding import put_back, remove_after, take_back
from bot.engine.table.table import Table
from bot.engine.text import one_line, plural, within
from bot.store.campaign import deliveries, human_turns, meta, moves, rewinds, turns
from bot.store.sqlite.database import Sql

__all__ = ["NOTE_LIMIT", "Proposal", "RewindKind", "Rewound", "agree", "flip", "redo", "undo"]

NOTE_LIMIT = 500


class RewindKind(StrEnum):
    """What is asked of the latest turn."""

    REDO = "redo"
    UNDO = "undo"
    FLIP = "flip"


_EDIT_INSTEAD = Phrase("Edit or delete your own message, and the story follows.")
_DOING = {
    RewindKind.REDO: Phrase("redo this turn"),
    RewindKind.UNDO: Phrase("undo this turn"),
    RewindKind.FLIP: Phrase("change the take of this turn"),
}


@dataclass(frozen=True, slots=True)
class Proposal:
    """A redo, undo or flip that waits for another player to agree."""

    action: str
    detail: str  # a redo's note, or the take to flip to
    take_key: str
    by: str
    key: str


@dataclass(frozen=True, slots=True)
class Rewound:
    """What came of a redo, undo or flip, to tell the table."""

    said: str
    conflicts: tuple[str, ...] = ()
    proposal: str | None = None  # set if nothing happens until someone agrees
    private: bool = False  # it concerns a whisper


async def redo(table: Table, person: Person, note: str = "", *, turn_key: str | None = None) -> Rewound:
    """Ask for the latest turn to be told again.

    The narrator's worker does the telling. `turn_key` is the turn that a button was under.
    """
    return await _ask(table, person, RewindKind.REDO, within(one_line(note), NOTE_LIMIT, "A note"), turn_key)


async def flip(table: Table, person: Person, turn_key: str, take_key: str) -> Rewound:
    """Ask for another take of the latest turn to stand."""
    return await _ask(table, person, RewindKind.FLIP, take_key, turn_key)


async def undo(table: Table, person: Person) -> Rewound:
    """Take back the latest turn.

    Someone whose own move is still unanswered means that move, and someone who has just whispered, that.
    """
    table.require_playing()
    async with table.db.read() as sql:
        waiting = await moves.pending(sql, Viewer(person.id))
    own = [move for move in waiting if move.player_id == person.id and move.kind is not MoveKind.ROLL]
    if own := own[-1:] if table.options.human_gm else own:  # there, a whole conversation can be waiting
        async with table.change(interrupts=True) as sql:
            still = {move.id for move in await moves.pending(sql, GM)}
            if own := [move for move in own if move.id in still and _is_beside(move, own[-1])]:
                await moves.remove(sql, own)
                said = f"{person.name} took back {plural(len(own), 'unanswered move')}."
                return Rewound(said, private=bool(own[0].audience))
    return await _undo_whisper(table, person) or await _ask(table, person, RewindKind.UNDO, "", None)


def _is_beside(move: Move, other: Move) -> bool:
    """Whether one turn would answer both."""
    return (move.scene, move.audience) == (other.scene, other.audience)


async def _undo_whisper(table: Table, person: Person) -> Rewound | None:
    """None unless the latest turn that they can see is a whisper of theirs."""
    async with table.db.read() as sql:
        turn = await turns.latest(sql, Viewer(person.id))
        if turn is None or not turn.audience:
            return None
        if await human_turns.has(sql, turn.key):
            raise LongtaleError("A whisper between you and a human GM cannot be taken back.")
    async with table.change(interrupts=True) as sql:
        await membership.admit_to_edit(table, sql, person)
        newest = await turns.latest(sql, GM)
        if newest is None or newest.key != turn.key:
            raise LongtaleError("The story has moved on since your whisper, so it stands.")
        conflicts = await remove_after(sql, turn.number - 1)
        await rewinds.remove_turns(sql, turn.number, unpost=False)
    return Rewound("Your whisper is undone.", tuple(conflicts), private=True)


async def agree(table: Table, person: Person, key: str) -> Rewound:
    """Agree to another player's proposal, and carry it out."""
    table.require_playing()
    require_bot_narrates(table.campaign, _EDIT_INSTEAD)
    async with table.db.read() as sql:
        await membership.admit_to_edit(table, sql, person)
        stored, turn = await meta.get(sql, "proposal"), await _latest(sql, None)
    if not stored or stored["key"] != key or stored["take_key"] != turn.take_key:
        raise LongtaleError("The story has moved on since that was asked.")
    proposal = Proposal(**stored)
    others = {move.player_id for move in turn.moves} - {proposal.by}
    if not may(person, table.campaign, owners=others):
        raise LongtaleError("It takes another player who was in that turn, or the host.")
    return await _do(table, proposal)


async def _ask(
    table: Table, person: Person, action: RewindKind, detail: str, turn_key: str | None
) -> Rewound:
    table.require_playing()
    require_bot_narrates(table.campaign, _EDIT_INSTEAD)
    async with table.db.write() as sql:
        await membership.admit_to_edit(table, sql, person)
        turn = await _latest(sql, turn_key)
        if action is RewindKind.REDO and await human_turns.has(sql, turn.key):
            raise LongtaleError("That turn was played under a human GM, so it is not mine to tell again.")
        players = {move.player_id: move.speaker for move in turn.moves}
        verb = "change the take of" if action is RewindKind.FLIP else action
        require(person, table.campaign, _DOING[action], owners=players)
        proposal = Proposal(action, detail, turn.take_key, person.id, table.house.new_key())
        players.pop(person.id, None)
        if players and not may(person, table.campaign):
            await meta.put(sql, "proposal", asdict(proposal))
            why = f" ({detail})" if action is RewindKind.REDO and detail else ""
            who = ", ".join(players.values())
            return Rewound(
                f"{person.name} asks to {verb} the latest turn{why}. {who} or the host can agree.",
                proposal=proposal.key,
            )
    return await _do(table, proposal)


async def _do(table: Table, proposal: Proposal) -> Rewound:
    whisperers = []
    async with table.narrator.interrupted():
        async with table.change() as sql:
            turn = await _latest(sql, None)
            if turn.take_key != proposal.take_key:
                raise LongtaleError("The story moved on just then, so nothing was changed.")
            await meta.put(sql, "proposal", None)
            if proposal.action == RewindKind.UNDO:
                whisperers = await moves.whisperers(sql, turn.number)
                done = Rewound(f"Turn {turn.number:,} is undone.", tuple(await cut(table, sql, turn.number)))
            elif proposal.action == RewindKind.FLIP:
                done = await _flip(table, sql, turn, proposal.detail)
        wanted = table.keep(PendingRedo)
        if proposal.action == RewindKind.REDO:
            wanted.turn_key, wanted.take_key = turn.key, turn.take_key
            wanted.note, wanted.by = proposal.detail, proposal.by
            return Rewound(f"The GM tells turn {turn.number:,} again.")
        wanted.turn_key = None
        await table.until_shown()
    await whispers.tell_undone(table, whisperers)
    return done


async def _flip(table: Table, sql: Sql, turn: Turn, take_key: str) -> Rewound:
    takes = await turns.take_keys(sql, turn.number)
    if take_key not in takes:
        raise LongtaleError("That take is no longer there.")
    conflicts = [*await take_back(sql, turn.take_key), *await put_back(sql, take_key)]
    await rewinds.choose_take(sql, turn.number, take_key)
    await refresh_turn(table, sql, turn.number)
    await deliveries.want(sql, turn.key, afresh=True)
    return Rewound(f"Take {takes.index(take_key) + 1} stands.", tuple(dict.fromkeys(conflicts)))


async def _latest(sql: Sql, expected_key: str | None) -> Turn:
    turn = await turns.latest(sql, EVERYONE)
    if turn is None:
        raise LongtaleError("The story has not begun, so there is nothing to take back.")
    if expected_key not in (None, turn.key):
        raise LongtaleError("That is no longer the latest turn.")
    return turn
