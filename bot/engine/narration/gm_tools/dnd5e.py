"""The GM's tools at a table that plays D&D 5e: fights with real monsters, spells, rests, experience and the rules."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Self

from pydantic import BaseModel, Field, model_validator

from bot.domain.errors import LongtaleError
from bot.domain.fights import Act, Intent, Side
from bot.domain.state import EntityKind, Sheet
from bot.engine.narration.gm_tools import downtime, refereeing
from bot.engine.narration.gm_tools.fight_intents import PlannedIntent
from bot.engine.narration.gm_tools.fights import FIGHT, Arrivals, FightAsked, play_fight
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.plot.adventure_monsters import adventure_monster
from bot.engine.rules.checks import read_difficulty
from bot.engine.rules.dnd5e.creatures import monster_lines
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.stat_block_text import monster_brief
from bot.engine.rules.dnd5e.stat_blocks import read_power
from bot.engine.state.dnd5e import encounters
from bot.engine.state.dnd5e.referee import basic_actions, experience
from bot.engine.state.editor import NAME_LIMIT, StateEditor
from bot.engine.state.referee import positions
from bot.engine.state.referee.actions import group_of
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.calls import UseCall
from bot.engine.state.referee.muster import Troop
from bot.engine.state.scenes import CAST_LIMIT
from bot.engine.state.sheets import characters, entries
from bot.engine.text import clip, escape, one_line
from bot.store.sqlite.database import Sql

_DICE = re.compile(r"\b[0-9]{0,3}d[0-9]{1,3}\b")
_ADDED_DICE = re.compile(r"^\+ ?(?=[0-9]{0,3}d[0-9]+(?![0-9]| to (?!damage|the damage)))")
_RULED_RANGE = 60  # feet, where the GM gives none


class Monsters(Arrivals):
    """Arrivals with a monster's stat block."""

    name: str = Field(description="A monster's, or their own as the players know it: Ogre, Masked rider")
    monster: str = Field("", description="Whose stat block they use, if `name` is no monster's")
    changes: list[str] = Field(
        [],
        max_length=40,
        description="Lines that change it, or with none make one: HP 40; Bite: +5 to hit, 2d6+3 piercing",
    )

    @model_validator(mode="after")
    def _counted(self) -> Self:
        count, self.name = encounters.counted(self.name)
        self.count = min(count or self.count, CAST_LIMIT)
        return self

    async def pattern(self, sql: Sql, board: Board, held: Sheet | None) -> Sheet:
        """Make the sheet that each has a copy of."""
        names = [self.monster] if self.monster else [self.name, self.true_name]
        written = [await adventure_monster(sql, each) for each in names if each]
        name, monster = await encounters.monster_meant(
            sql, self.name, self.monster, self.changes, held, next(filter(None, written), None)
        )
        sheet = Sheet(id="", kind=EntityKind.NPC, name=name, monster=monster)
        return entries.put(sheet, *monster_lines(monster)) if monster else sheet


class GivenUse(BaseModel):
    """One thing that someone uses, in or out of a fight."""

    who: str
    using: str = Field(
        "", description="One attack, spell, feature or item, or a basic action. Empty is to attack"
    )
    targets: list[str] = Field([], max_length=30)
    slot: int = Field(0, ge=0, le=9, description="Only to upcast")
    choice: str = Field("", description="What it lets one choose: fire, thrown, ritual, or HP from a pool")
    edge: int = Field(0, description="1 for advantage, -1 for disadvantage. Code counts conditions itself")
    effect: str = Field(
        "", description="Only if code lacks its numbers: 15 ft cone, DEX save DC 13, 2d6 fire, half"
    )
    spends: str = Field("", description="Only if code does not know: a resource that it takes 1 of")

    def intent(self, board: Board) -> Intent:
        """Give what is meant, as yet by nobody and at nobody."""
        using = clip(one_line(self.using), NAME_LIMIT)
        effect = _ADDED_DICE.sub("", one_line(self.effect))
        ruled = read_power(f"It: {effect}") if effect else None
        if ruled and not ruled.effects:
            raise LongtaleError(
                "Code finds no attack, save, damage, healing or condition in “{effect}”.",
                effect=clip(self.effect, 80),
            )
        read = power_line(replace(ruled, text="")) if ruled else ""
        if lost := next((each for each in _DICE.findall(effect.lower()) if each not in read), None):
            raise LongtaleError(
                "Code cannot tell what {dice} is for in “{effect}”. Write it as: {dice} fire, or heals {dice}.",
                dice=lost,
                effect=clip(self.effect, 80),
            )
        if ruled:
            is_placed = ruled.reach or ruled.range or ruled.area
            ruled = replace(
                ruled, name=using or "something", text="", range=ruled.range if is_placed else _RULED_RANGE,
                targets=max(ruled.targets, len(self.targets)),
            )  # fmt: skip
        return Intent(
            "",
            Act.OTHER if basic_actions.named(using) else Act.ATTACK,
            using=using,
            edge=self.edge,
            slot=self.slot,
            choice=clip(one_line(self.choice), 40),
            ruled=ruled,
            spend=one_line(self.spends),
        )


class TurnPart(GivenUse, PlannedIntent):
    """One part of a fighter's turn."""

    who: str = Field(description="A fighter, or a whole group")
    targets: list[str] = Field(
        [], max_length=30, description="Attacks are shared among these. Empty is the nearest"
    )
    on_hit: list[str] = Field(
        [], max_length=8, description="What is spent on a hit: Divine Smite, Stunning Strike"
    )
    bonus: bool = Field(False, description="It takes the bonus action, as a second weapon's attack does")
    stat: str = Field("", description="To roll, for something else that could fail")
    difficulty: str = ""

    def intent(self, board: Board) -> Intent:
        """Give what is meant, as yet by nobody and at nobody."""
        intent, difficulty = super().intent(board), read_difficulty(board.system.check, self.difficulty)
        extras = tuple(clip(one_line(each), NAME_LIMIT) for each in self.on_hit)
        return replace(
            intent, extras=extras, is_bonus=self.bonus, stat=one_line(self.stat), difficulty=difficulty
        )


class _Uses(BaseModel):
    uses: list[GivenUse] = Field(min_length=1, max_length=12)


class HitDice(BaseModel):
    """How many hit dice one character spends."""

    who: str
    count: int = Field(ge=0)


class _Time(downtime.TimeAsked):
    rest: str = Field("", description="short or long, if they rest")
    hit_dice: list[HitDice] = Field(
        [], description="Only if a player says how many. Code spends what is needed"
    )


class _Advance(BaseModel):
    who: list[str] = Field([], description="Empty for the whole party")
    xp: int = Field(0, ge=0, le=10**6, description="To share among them. Leave it out for a whole level each")


class _Rules(BaseModel):
    names: list[str] = Field(
        min_length=1, max_length=6, description="Ogre, Fireball, grappled; or `2 ogres, 1 mage`"
    )


def _introduced(board: Board, troops: Sequence[Troop]) -> list[str]:
    """Each new kind of monster's numbers, and how hard the fight now is."""
    coming = [(each.side, sheet) for each in troops for sheet in each.sheets]
    kinds = {group_of(sheet.name): sheet.monster for _, sheet in coming if sheet.monster}
    there = [
        (stance.side, board.sheets[who])
        for who, stance in board.stances.items()
        if positions.is_standing(board, who)
    ]
    foes = [sheet.monster for side, sheet in (*there, *coming) if side is Side.ENEMIES and sheet.monster]
    party = [sheet for _, sheet in (*there, *coming) if sheet.player_id]
    briefs = [monster_brief(replace(monster, name=name)) for name, monster in kinds.items()]
    return [*briefs, encounters.how_hard(party, foes)] if kinds else []


async def _use(draft: Draft, asked: _Uses) -> str:
    async def has_sheet(name: str, editor: StateEditor) -> bool:
        return await characters.meant_by_gm(editor, name) is not None

    traps = [
        each.who
        for each in asked.uses
        if each.effect and not await draft.state.do(partial(has_sheet, each.who))
    ]
    names = (name for each in asked.uses for name in (each.who, *each.targets) if name not in traps)
    board, ids = await refereeing.board_with(draft, names)
    hazards = {
        name: Sheet(id=f"hazard {place}", kind=EntityKind.NPC, name=clip(one_line(name), 40))
        for place, name in enumerate(traps)
    }
    ids |= {name: each.id for name, each in hazards.items()}
    intents, keys = [], list[str]()
    for each in asked.uses:
        who, targets = ids[each.who], tuple(ids[name] for name in each.targets)
        if who in board.stances and not each.effect:
            raise LongtaleError(
                "{name} is in the fight, so give that as an intent in `fight`.", name=board.name(who)
            )
        if absent := board.terms.absent.intersection([who, *targets]):
            raise LongtaleError(
                "{name}'s player is absent, so leave them out of it.", name=board.name(min(absent))
            )
        intents.append(replace(each.intent(board), who=who, targets=targets, finishes=True))
        roller = next((it for it in (who, *targets) if it in board.sheets), None)
        if roller is None:
            raise LongtaleError("Say whom {name} catches.", name=each.who)
        keys += (f"{key}/use {len(keys)}" for key in await refereeing.dice_keys(draft, board, [roller]))
        await refereeing.count_rolls(draft, board, [roller])
    is_hidden = any(board.sheets[each].hidden for each in ids.values() if each in board.sheets)
    board.terms = replace(board.terms, unseen=is_hidden)
    call = UseCall(tuple(intents), tuple(keys), tuple(hazards.values()))
    return refereeing.report(board, await refereeing.resolve(draft, board, call, shown=not is_hidden))


async def _pass_time(draft: Draft, asked: _Time) -> str:
    return await downtime.pass_time(draft, asked, {each.who: each.count for each in asked.hit_dice})


async def _advance(draft: Draft, asked: _Advance) -> str:
    if draft.audience:
        raise LongtaleError("Characters advance in the open, and not in a private turn.")
    board, ids = await refereeing.board_with(draft, asked.who)
    before, growing = board.pieces, list(dict.fromkeys(ids.values())) or downtime.party_of(board)
    if asked.xp and board.terms.milestones:
        raise LongtaleError("This table levels by milestones, so there is no XP to give.")
    if asked.xp and growing:
        experience.share_out(board, growing, asked.xp)
    for who in () if asked.xp else growing:
        experience.gain_level(board, who)
    return refereeing.report(board, await refereeing.keep(draft, board, before))


async def _rules(draft: Draft, asked: _Rules) -> str:
    async def act(editor: StateEditor) -> list[str]:
        board = await refereeing.board_in(draft, editor)
        party = [board.sheets[who] for who in downtime.party_of(board)]
        return [await encounters.rules_for(editor.sql, party, name) for name in asked.names]

    return escape("\n\n".join(await draft.state.do(act)))


TOOLS: tuple[Tool[Any], ...] = (
    replace(
        FIGHT,
        description="Start a fight or play it on. Give an intent for each thing that a player does on their turn, in "
        "order, in turn or not, and for any of yours whom you would direct. Code plays until a player must decide.",
        arguments=FightAsked[Monsters, TurnPart],
        run=partial(play_fight, introduce=_introduced),
    ),
    Tool(
        "use",
        "Outside a fight, cast a spell or use a feature or item. A trap is its name as `who`, with an `effect`.",
        _Uses,
        _use,
    ),
    Tool(downtime.PASS_TIME.name, downtime.PASS_TIME.description, _Time, _pass_time),
    Tool(
        "advance", "Give XP for something other than a fight, or a level at a milestone.", _Advance, _advance
    ),
    Tool(
        "rules",
        "Read a monster, spell, item, condition or character's feature, or learn how hard some monsters would be.",
        _Rules,
        _rules,
        acts=False,
    ),
)
