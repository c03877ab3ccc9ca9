"""The GM's one tool for a fight that code runs: it starts one, adds to it, and takes a turn's intents."""

import re
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, islice
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.fights import FightOrder, Morale, Side
from bot.domain.game_system import Mechanic
from bot.domain.name_matcher import without_article
from bot.domain.party import Presence
from bot.domain.phrases import Listed
from bot.domain.state import SHEETS, EntityKind, Entry, Section, Sheet, Tracker
from bot.domain.words import fold
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.fight_intents import (
    MASK_NOTE,
    GivenIntent,
    PlannedIntent,
    Roster,
    keeping_secrets,
)
from bot.engine.narration.gm_tools.sheets import Stat
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.party.player_names import character_of
from bot.engine.plot.adventure_progress import require_living
from bot.engine.rules import dice_notation
from bot.engine.rules.ratings import by_name
from bot.engine.state import secrecy
from bot.engine.state.editor import NAME_LIMIT, StateEditor, tidy_name
from bot.engine.state.referee import wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.calls import FightCall
from bot.engine.state.referee.muster import Troop
from bot.engine.state.referee.weapons import ATTACK, DAMAGE, DEFENCE
from bot.engine.state.scenes import CAST_LIMIT
from bot.engine.state.sheets import characters, entries
from bot.engine.text import clip, one_line
from bot.store.campaign import entities, players
from bot.store.sqlite.database import Sql

_UNMASKED = ", unmasked"
_ZONES = {"close": 0, "near": 1, "far": 2}
_FIGURES = re.compile(r"[-+d0-9 ()/%]*")


class Arrivals(BaseModel):
    """Some of the GM's characters who come into a fight."""

    name: str = Field(description="Singular, and as the players know them: Thug, Masked rider")
    count: int = Field(1, ge=1, le=CAST_LIMIT)
    range: Literal["close", "near", "far"] = "near"
    ranged: bool = Field(False, description="They shoot")
    morale: Morale | None = Field(None, description="What they do once losing. Default: flees")
    ally: bool = False
    true_name: str = Field("", description="Who a masked one really is. It is kept hidden")

    @abstractmethod
    async def pattern(self, sql: Sql, board: Board, held: Sheet | None) -> Sheet:
        """Make the sheet that each has a copy of. `held` is one that they have already."""


class Group(Arrivals):
    """Arrivals with the numbers of one of the system's kinds."""

    kind: str = Field("", description="One of the system's, whose numbers the next four override")
    hp: int | None = Field(None, ge=1)
    defence: int | None = None
    attack: int | None = None
    damage: str = ""
    stats: list[Stat] = []

    async def pattern(self, sql: Sql, board: Board, held: Sheet | None) -> Sheet:
        """Make the sheet that each has a copy of."""
        return entries.put(Sheet(id="", kind=EntityKind.NPC), *_lines(board, self))


G = TypeVar("G", bound=Arrivals)
P = TypeVar("P", bound=PlannedIntent)


class FightAsked(BaseModel, Generic[G, P]):
    """A call of `fight`."""

    enemies: list[G] = Field([], description="To start a fight, or as reinforcements")
    surprised: Side | None = None
    order: FightOrder | None = Field(None, description="Leave it out for the table's usual one")
    left_out: list[str] = Field([], description="Players' characters who are elsewhere as it starts")
    intents: list[P] = []
    unmask: list[str] = Field([], description="Masked fighters who are now seen for who they are")
    end: bool = Field(False, description="Only for a truce or the like. Code ends it when one side is out")


async def play_fight(
    draft: Draft,
    asked: FightAsked[G, P],
    introduce: Callable[[Board, Sequence[Troop]], list[str]] = lambda *_: [],
) -> str:
    """Start a fight or play it on. `introduce` tells the GM of those who come into it."""
    if draft.audience:
        raise LongtaleError("A private turn cannot play a fight on. Use check.")
    board, troops = await draft.state.do(lambda editor: _mustered(draft, editor, asked))
    is_new = board.scene.fight is None and not board.scene.fighters
    if is_new and not any(each.side is Side.ENEMIES for each in troops):
        raise LongtaleError("No fight is under way. Give its enemies to start one.")
    sheets = board.sheets | {each.id: each for troop in troops for each in troop.sheets}
    fighting = [
        *(each.id for each in board.scene.fighters),
        *(it.id for each in troops for it in each.sheets),
    ]
    masked = [each.true_name for each in asked.enemies]
    roster = Roster(draft, board, {key: sheets[key] for key in fighting if key in sheets})
    intents = [each for plan in asked.intents for each in await roster.intents(plan)]
    # Code has already played what these tapped.
    tapped = {
        each.character_id for each in draft.moves if each.for_code and each.for_code.act
    } & draft.had_turn
    intents = [each for each in intents if each.who not in tapped]
    intents = await draft.state.do(partial(keeping_secrets, intents, roster.fighters, masked))
    if not board.ruleset:  # which has its own count of what fits in a turn
        roster.require_one_turn_each(intents)
    usual = board.rules.order
    call = FightCall(
        (*troops, *roster.latecomers),
        tuple(intents),
        asked.order or (FightOrder.SIDES if board.terms.by_post and usual is FightOrder.ROLLED else usual),
        asked.surprised,
        frozenset(() if is_new else draft.idle - draft.had_turn),
        asked.end,
    )
    unmasked = [who for name in asked.unmask for who in await roster.meant(name)]
    lines = [*introduce(board, troops), *await refereeing.resolve(draft, board, call)]
    lines += [await draft.state.do(partial(_unmask, who)) for who in unmasked]
    if is_new:
        draft.idle = set()
    for group in asked.enemies:
        if group.true_name.strip() and fold(group.true_name) != fold(group.name):
            await draft.state.do(partial(_note_true_name, group))
    awaited = board.fight.awaited if board.scene.fight and board.terms.by_post and not is_new else ()
    if late := [board.name(who) for who in awaited if who not in draft.had_turn]:
        lines.append(
            f"The round still needs an intent for {', '.join(late)}: `other`, if their post does nothing."
        )
    return refereeing.report(board, lines)


async def _mustered(draft: Draft, editor: StateEditor, asked: FightAsked[G, P]) -> tuple[Board, list[Troop]]:
    """The board, and who comes into its fight: the party if it is only now starting, and the GM's groups."""
    if draft.has_adventure:
        await require_living(
            editor.sql, (name for each in asked.enemies for name in (each.name, each.true_name))
        )
    scene = await entities.scene(editor.sql, editor.scene)
    party: list[str] = []
    if not scene.fighters and asked.enemies:
        elsewhere = {(await characters.required_by_gm(editor, name)).id for name in asked.left_out}
        for player in await players.party(editor.sql):
            has_sheet = await character_of(editor.sql, player.id)
            if has_sheet or player.presence is Presence.PLAYING:
                party.append((await characters.sheet_of_player(editor, player.id)).id)
        party = [each for each in party if each not in elsewhere]
    in_play = await entities.current(editor.sql, editor.viewer, Sheet, *SHEETS)
    known = {fold(each.name): each for each in in_play if not each.audience}
    bare = {without_article(name): each.name for name, each in known.items() if not each.done}
    for group in asked.enemies:
        if fold(group.name) not in known:
            group.name = bare.get(without_article(fold(group.name)), group.name)
    named = [known[name].id for each in asked.enemies if (name := fold(each.name)) in known]
    board = await refereeing.board_in(draft, editor, named)
    fighters = tuple(
        board.sheets[each] for each in party if each in board.sheets and not board.sheets[each].dead
    )
    troops = [Troop(fighters, Side.PARTY)] if fighters else []
    for group in asked.enemies:
        pattern = await group.pattern(
            editor.sql, board, known.get(fold(group.name)) or known.get(fold(group.true_name))
        )
        sheets = _sheets(draft, board, group, pattern, known)
        known |= {fold(each.name): each for each in sheets}
        side = Side.PARTY if group.ally else Side.ENEMIES
        morale = group.morale or (Morale.FIGHTS if group.ally else Morale.FLEES)
        troops.append(Troop(sheets, side, 0 if group.ally else _ZONES[group.range], group.ranged, morale))
    return board, troops


def _sheets(
    draft: Draft, board: Board, group: Arrivals, pattern: Sheet, known: dict[str, Sheet]
) -> tuple[Sheet, ...]:
    """Someone who already has a sheet fights with it, and a masked one with a copy of theirs."""
    name, lines = tidy_name(pattern.name or group.name, limit=NAME_LIMIT - 4), list(pattern.entries.values())
    held = known.get(fold(name))
    is_free = held and (held.player_id or held.id not in board.stances or board.stances[held.id].fled)
    if held and is_free and group.count == 1 and not wounds.is_down(board.system, held):
        held = board.sheets.get(held.id, held)
        lacking = (
            []
            if held.player_id
            else [each for each in lines if not entries.find(held, each.name, each.section)]
        )
        monster = None if held.player_id else pattern.monster
        return (replace(entries.put(held, *lacking), hidden=False, monster=monster),)
    if real := known.get(fold(group.true_name)):
        own = secrecy.as_known_to(real, None).section(Section.RESOURCE, Section.STAT)
        lines += [each for each in own if _FIGURES.fullmatch(each.text)]  # words could give them away
    numbered = (each for number in count(1) if fold(each := f"{name} {number}") not in known)
    is_alone = group.count == 1 and not held and fold(f"{name} 1") not in known
    return tuple(
        entries.put(replace(pattern, id=draft.table.house.new_key(), name=each), *lines)
        for each in ([name] if is_alone else islice(numbered, group.count))
    )


def _lines(board: Board, group: Group) -> list[Entry]:
    rules = board.rules
    kind = by_name(rules.enemies, group.kind or next(iter(rules.enemies)))
    if kind is None:
        raise LongtaleError("The kinds of enemy are {kinds}.", kinds=Listed(rules.enemies))
    hp, damage = group.hp or kind.hp, one_line(group.damage) or kind.damage
    if damage and not damage.isdecimal():
        dice_notation.parse(damage)
    attack = kind.attack if group.attack is None else group.attack
    stats = {
        DEFENCE: str(kind.defence if group.defence is None else group.defence) * rules.enemies_roll,
        ATTACK: f"{attack:+}" if board.system.check.mechanic is Mechanic.TOTAL else str(attack),
        DAMAGE: damage,
    } | {each.name: each.value for each in group.stats}
    lines = [Entry(Section.STAT, name, text=text) for name, text in stats.items() if text]
    return [Entry(Section.RESOURCE, rules.health, hp, hp), *lines]


async def _note_true_name(group: Arrivals, editor: StateEditor) -> None:
    name, text = (
        clip(f"{MASK_NOTE}{one_line(group.name)}", NAME_LIMIT),
        clip(one_line(group.true_name), 200),
    )
    await editor.save(
        None, Tracker(id=editor.new_id(), kind=EntityKind.NOTE, name=name, text=text, hidden=True)
    )


async def _unmask(who: str, editor: StateEditor) -> str:
    """Give a fighter their true name. If their own sheet has that already, the mask's is named after it."""
    sheet = await editor.get(who, Sheet)
    note = await editor.named(clip(MASK_NOTE + sheet.name, NAME_LIMIT), Tracker, EntityKind.NOTE)
    if note is None or note.done:
        return f"{sheet.name} wears no mask that code knows of."
    name = clip(note.text, NAME_LIMIT - len(_UNMASKED))
    try:
        name = await characters.free_name(editor, sheet, name)
    except LongtaleError:
        name += _UNMASKED
    await characters.rename(editor, sheet, name)
    await editor.save(note, replace(note, done=True))
    return f"{sheet.name} is now {name}."


FIGHT: Tool[Any] = Tool(
    "fight",
    "Start a fight or play it on. Give an intent for each player who has said what they do, in turn or not, and for "
    "any of yours who does more than attack. Code plays every turn until a player must act or choose.",
    FightAsked[Group, GivenIntent],
    play_fight,
)
