"""Who has the GM's seat: seating people, and handing it to the bot and taking it back. It holds on every branch."""

from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from bot.domain.errors import DamagedFile, LongtaleError, NotAllowed
from bot.domain.people import GM, Person
from bot.domain.stage import Notice, NoticeKind
from bot.domain.state import Reason
from bot.domain.story import MoveKind
from bot.engine.party import evening
from bot.engine.permissions import require
from bot.engine.rewind.regenerate import PendingRedo
from bot.engine.state.editor import StateEditor
from bot.engine.table.table import Table, Wake
from bot.store.campaign import entities, moves, turns

MOST_GMS = 5
_UNHEARD = (
    "🤫 A person took the GM's seat before I answered your whisper, and I have not shown it to them. "
    "`/undo` it, and whisper again if they should know."
)


async def seat(table: Table, person: Person, gm_ids: Sequence[str]) -> None:
    """Seat people as GMs, beside any there are. From then on the bot narrates nothing."""
    if not (person.id in table.options.gm_ids and set(gm_ids) <= set(table.options.gm_ids)):
        require(person, table.campaign, "seat a GM")
    seated = tuple(dict.fromkeys([*table.options.gm_ids, *gm_ids]))
    if len(seated) > MOST_GMS:
        raise LongtaleError("A campaign can have {limit} GMs. Remove one in `/gm` first.", limit=MOST_GMS)
    if table.options.human_gm:
        await table.save_options(gm_ids=seated)
        return
    async with table.server.branching, AsyncExitStack() as stack:
        branches = table.server.branches_of(table.campaign.id)
        for branch in branches:  # a reply that is being written is dropped, and its moves are kept
            await stack.enter_async_context(branch.narrator.interrupted())
        await table.save_options(gm_ids=seated, human_gm=True, wakes=Wake.NONE)
        for branch in branches:
            with suppress(DamagedFile):
                await _stand_down(branch, person)
    _wake_all(table)
    await table.until_shown()


async def take_back(table: Table, person: Person) -> None:
    """Give the seat back to the GMs who handed it to the bot."""
    if table.options.human_gm:
        raise LongtaleError("The bot does not have the seat, so there is nothing to take back.")
    if not table.options.gm_ids:
        raise LongtaleError("This campaign has no human GM. The host can seat one in `/gm`.")
    await seat(table, person, table.options.gm_ids)


async def hand_to_bot(table: Table, person: Person) -> None:
    """Have the bot narrate, beginning with any moves that are waiting. The GMs can take the seat back."""
    require(person, table.campaign, "hand the seat to the bot")
    if not table.options.human_gm:
        raise LongtaleError("The bot has the seat already.")
    await table.save_options(human_gm=False)
    _wake_all(table)


async def unseat(table: Table, person: Person, gm_id: str) -> None:
    """Take someone off the GMs. With none left the seat stays empty, so that the bot never takes it unasked."""
    if person.id != gm_id:
        require(person, table.campaign, "remove a GM")
    if gm_id not in table.options.gm_ids:
        raise NotAllowed("Only someone who is a GM here can be removed as one.")
    await forget(table, gm_id)


async def forget(table: Table, gm_id: str) -> None:
    """Take someone off the GMs, whoever asks, as when they are erased."""
    await table.save_options(gm_ids=tuple(each for each in table.options.gm_ids if each != gm_id))


def _wake_all(table: Table) -> None:
    for branch in table.server.branches_of(table.campaign.id):
        branch.wake()


async def _stand_down(table: Table, person: Person) -> None:
    """Drop what only the bot's narrator would finish. A fight keeps its order, and is run by hand from here."""
    table.keep(PendingRedo).turn_key = None
    async with table.change(wakes=Wake.NONE) as sql:
        waiting = await moves.pending(sql, GM)
        await moves.remove(sql, [move for move in waiting if move.kind is MoveKind.GO_ON])
        await evening.call_off(sql)
        last = await turns.last_number(sql, GM)
        editor = StateEditor(table, sql, GM, last, player_id=person.id, reason=Reason.CORRECTED)
        for scene in await entities.scenes(sql):
            await editor.save(scene, replace(scene, fight=None, decisions=()))
    for whisperer in {move.audience for move in waiting if move.audience and table.branch.holds_channel}:
        await table.stage.tell(Notice(NoticeKind.INFO, _UNHEARD, whisperer))
