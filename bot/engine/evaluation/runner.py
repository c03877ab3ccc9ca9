"""Plays a script in a campaign of its own, as players would."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.domain.model import Fault, ModelError
from bot.domain.people import GM, Person
from bot.domain.results import DecisionOpen
from bot.domain.stage import Notice
from bot.domain.state import ENTITY_KINDS, Entity
from bot.domain.story import Move, MoveKind, Outcome
from bot.engine.evaluation.record import Beat, Exchange, Manner, Playthrough, Script, ScriptLine
from bot.engine.evaluation.staging import BRANNOCH, SELLA
from bot.engine.game import Game
from bot.engine.memory.scribe import is_billed
from bot.engine.narration import whispers
from bot.engine.narration.question import ask_gm
from bot.engine.party import hosting, moves, safety
from bot.engine.state import player_rolls
from bot.engine.state.editor import StateEditor, by_hand
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.player_choices import short_id
from bot.engine.state.sheets import creation, entries
from bot.engine.table.table import Table
from bot.engine.transfer.importing import chapter_backlog
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from bot.store.campaign import adventure, entities, turns
from bot.store.campaign import moves as stored_moves

SERVER = "local"
_PLAYERS = {SELLA: Person("1", "Ana"), BRANNOCH: Person("2", "Ben")}
_HOST = _PLAYERS[SELLA]
# What the narrator answered, as against not being reached.
_ITS_OWN_FAULTS = (Fault.REFUSED, Fault.MALFORMED)
_MOST_PRESSES = 4  # times in one beat that the players answer the GM's buttons


@dataclass(frozen=True, slots=True)
class Verdict:
    """A script's playthrough, and what the GM got wrong in it."""

    record: Playthrough
    complaints: Sequence[str]


class QuietStage:
    """A stage that shows nothing, since the record is read from the store, but keeps why a turn failed."""

    def __init__(self, table: Table) -> None:
        self._failures = table.keep(_Failures)

    @asynccontextmanager
    async def writing(self, turn_key: str, audience: str | None) -> AsyncIterator[Callable[[str], None]]:
        """Discard the prose as it streams."""
        yield lambda _: None

    async def sync(self) -> None:
        """Do nothing, as there is no channel to bring up to date."""

    async def mark_seen(self, moves: Sequence[Move]) -> None:
        """Do nothing, as there are no messages to mark."""

    async def tell(self, notice: Notice) -> None:
        """Keep the error behind a notice of failure."""
        if notice.cause:
            self._failures.append(notice.cause)


class _Failures(list[Exception]):
    pass


async def judge(game: Game, script: Script) -> Verdict:
    """Play a script and run its checks.

    Raises if the model could not be asked, which says nothing of its storytelling. The game needs a QuietStage.
    Its planner is off meanwhile, so that every narrator is given the same plot.
    """
    table = await game.start(SERVER, game.house.new_key(), _HOST, script.name)
    planner, game.house.planner = game.house.planner, None
    try:
        await _lay(table, script)
        return await _perform(table, script)
    finally:
        await table.close()
        game.house.planner = planner


async def _perform(table: Table, script: Script) -> Verdict:
    first = latest = await _state(table)
    beats: list[Playthrough] = []
    failure = ""
    try:
        for beat in script.beats:
            beats.append(Playthrough(await _play(table, beat), latest, await _state(table)))
            latest = beats[-1].after
    except ModelError as error:
        if error.fault not in _ITS_OWN_FAULTS:
            raise
        failure = str(error)
    record = Playthrough([each for beat in beats for each in beat.exchanges], first, latest, beats)
    if failure:
        return Verdict(record, [failure])
    return Verdict(record, [*dict.fromkeys(filter(None, (check(record) for check in script.checks)))])


async def _lay(table: Table, script: Script) -> None:
    if not script.adventure:
        await hosting.choose_scenario(table, _HOST, "bell")
    await creation.pick(table, _PLAYERS[BRANNOCH], "warden")
    thief = await creation.pick(table, _HOST, "thief")
    async with by_hand(table, _HOST) as editor:
        await editor.save(thief, entries.put(thief, *script.sheet))
        await adventure.add(editor.sql, script.adventure)
        as_gm = StateEditor(table, editor.sql, GM, editor.turn, player_id=_HOST.id)
        for each in script.prepared:
            await as_gm.save(await entities.get(editor.sql, GM, each.id, Entity), each)
    if script.kept_out:
        await safety.keep_out(table, script.kept_out)
    if script.situation:
        past = script.history()
        await import_turns(table, [*past, PastTurn(len(past) + 1, (), script.situation)])
        # A local model would take very long over the chapters, so it has search alone to go on.
        if not past or await is_billed(table):
            await chapter_backlog.confirm(table, _HOST)
    await table.idle()


async def _play(table: Table, beat: Beat) -> list[Exchange]:
    """With the rolls that the GM asks for in answer, and what it makes of them."""
    if beat[0].manner is Manner.QUESTION:
        who, text = beat[0].who, beat[0].text
        asked = Move(_PLAYERS[who].id, f"{who} (/gm)", text, 0, 0, 0)
        return [Exchange([asked], await ask_gm(table, _PLAYERS[who], text), Outcome(), in_story=False)]
    async with _answered(table) as exchanges:
        for line in beat:
            await _say(table, line)
    for _ in range(_MOST_PRESSES):
        outcome = exchanges[-1].outcome
        held = [each for each in outcome.results if isinstance(each, DecisionOpen) and each.holds]
        if not (outcome.checks or held):
            break
        async with _answered(table) as following:
            for number in range(len(outcome.checks)):
                await player_rolls.roll_check(table, _HOST, number=number)
            for each in held:
                await player_choices.choose(table, _HOST, short_id(each.id), short_id(each.choices[0].name))
        if not following:
            break
        exchanges += following
    return exchanges


async def _say(table: Table, line: ScriptLine) -> None:
    player = _PLAYERS[line.who]
    if line.manner is Manner.GO_ON:
        await moves.go_on(table, player)
    elif line.manner is Manner.WHISPER:
        await whispers.whisper(table, player, line.text)
    else:
        kind = MoveKind.ROLL if line.manner is Manner.ROLL else MoveKind.SAY
        await moves.submit(
            table, player, line.text, kind=kind, urgent=line.manner is Manner.MOVE, roll=line.roll
        )


@asynccontextmanager
async def _answered(table: Table) -> AsyncIterator[list[Exchange]]:
    """The GM hears the block's moves together. The list is filled once it has answered or chosen to wait."""
    exchanges: list[Exchange] = []
    async with table.narrator.interrupted():
        async with table.db.read() as sql:
            last = await turns.last_number(sql, GM)
        yield exchanges
    await table.idle()
    if failures := table.keep(_Failures):
        raise failures[0]
    async with table.db.read() as sql:
        for turn in await turns.between(sql, GM, last + 1, await turns.last_number(sql, GM)):
            exchanges.append(Exchange(turn.moves, turn.narration, turn.outcome, private=bool(turn.audience)))
        if waiting := await stored_moves.pending(sql, GM):
            exchanges.append(Exchange(waiting, "", Outcome()))


async def _state(table: Table) -> Sequence[Entity]:
    async with table.db.read() as sql:
        return await entities.every(sql, GM, Entity, ENTITY_KINDS)
