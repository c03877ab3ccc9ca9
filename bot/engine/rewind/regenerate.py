"""The narrator's other job: telling the latest turn again."""

from dataclasses import dataclass
from functools import partial

from bot.domain.campaign import Status
from bot.domain.people import GM
from bot.domain.stage import Notice, NoticeKind
from bot.domain.story import Turn
from bot.engine.narration import whispers
from bot.engine.narration.briefing import brief
from bot.engine.narration.turn import in_players_words, next_turn, save_take, tell_within_window
from bot.engine.prompts import directions
from bot.engine.rewind.edits import refresh_turn
from bot.engine.state.rewinding import lift_whispers, lower_whispers, take_back
from bot.engine.table.table import Table, Wake
from bot.engine.text import quote, tag
from bot.store.campaign import rewinds, turns
from bot.store.sqlite.database import Sql


@dataclass(slots=True)
class PendingRedo:
    """A redo that is asked for and not yet told. Kept in memory: after a crash the earlier take simply stands."""

    turn_key: str | None = None
    note: str = ""
    take_key: str | None = None  # the take to replace
    by: str = ""  # who asked


async def narrate(table: Table) -> float | None:
    """The narrator's step. A redo stays wanted if the step is interrupted, and is then begun again."""
    wanted = table.keep(PendingRedo)
    if table.branch.status is not Status.PLAYING:
        wanted.turn_key = None
    if wanted.turn_key is None:
        return await next_turn(table)
    try:
        said = await _retell(table, wanted)
    except Exception as error:
        wanted.turn_key = None
        said = [f"{in_players_words(table, error)} The earlier reply stands."]
    if said:
        await table.stage.tell(Notice(NoticeKind.INFO, "\n".join(said)))
    return 0


async def _retell(table: Table, wanted: PendingRedo) -> list[str]:
    """Nothing is taken back until the new take commits. Returns the hand changes that no longer apply."""
    key, note = wanted.turn_key or "", wanted.note
    async with table.db.read() as sql:
        turn = await turns.by_key(sql, GM, key)
    if turn is None or wanted.take_key not in (None, turn.take_key):
        wanted.turn_key = None
        return []

    async def rewind(sql: Sql) -> int:
        await lift_whispers(sql, turn.number)
        await take_back(sql, turn.take_key)
        return turn.number - 1

    async def add(sql: Sql, retold: Turn) -> None:
        await turns.add_take(sql, retold, table.house.measure(retold.narration))
        await rewinds.choose_take(sql, turn.number, retold.take_key)
        await refresh_turn(table, sql, turn.number)

    direction = f"{quote('table_note', note)}\n{tag('direction', directions()['table_note'])}" if note else ""
    briefed = partial(brief, table, turn.moves, direction=direction, rewind=rewind, scene=turn.scene)
    # Refused rather than put off, since every later turn would wait behind it.
    table.house.rate_limiter.require_may_begin(table.server.id, wanted.by, table.house.clock())
    table.house.rate_limiter.begin(table.server.id, [wanted.by], table.house.clock())
    try:
        async with table.stage.writing(key, None) as show:
            briefing, take = await tell_within_window(briefed, show)
            async with table.change(wakes=Wake.BACKGROUND) as sql:
                now = await turns.by_key(sql, GM, key)
                if now is None or now.moves != turn.moves:
                    return []  # a move was edited while the GM wrote, so the next step tells it as it stands
                lifted = await lift_whispers(sql, turn.number)
                conflicts = await take_back(sql, turn.take_key, briefing.draft.state.fields_changed)
                await save_take(sql, briefing, take, turn, add)
                await lower_whispers(sql, lifted)
            wanted.turn_key = None
    finally:
        await table.stage.sync()
    await whispers.tell_retold(table, {each.audience for each in lifted if each.audience})
    return conflicts
