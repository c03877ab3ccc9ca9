"""Checks, saves and attack rolls: advantage, added dice, exhaustion, and the features that change a d20."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from random import Random

from bot.domain.decisions import Throw
from bot.domain.dnd5e.names import save_line
from bot.domain.state import Entry, Sheet
from bot.engine.rules.dnd5e.afflictions import FAILS_BODILY_SAVES, conditions_of, effect_of, exhaustion_of
from bot.engine.rules.dnd5e.creatures import ability_bonus, bonuses, has_trait
from bot.engine.rules.dnd5e.defences import Applied, modifiers_to
from bot.engine.rules.dnd5e.plain_dice import average, throw_dice
from bot.engine.state.dnd5e.referee import lingering
from bot.engine.state.referee import positions, throws
from bot.engine.state.referee.board import Board

_RELIABLE = 10  # the least that Reliable Talent lets a d20 count for
_AURA = "Aura of Protection"


@dataclass(slots=True)
class Sway:
    """All that changes one d20 test."""

    edges: set[int] = field(default_factory=set)
    bonus: int = 0
    why: list[str] = field(default_factory=list)
    used: list[Entry] = field(default_factory=list)  # effects that help or hinder once

    @property
    def edge(self) -> int:
        """Any advantage and any disadvantage cancel, however many there are of each."""
        return sum(self.edges)

    def tip(self, edge: int, why: str = "") -> None:
        """Add advantage, or below 0 disadvantage."""
        if edge:
            self.edges.add(1 if edge > 0 else -1)
            self.why += [why] if why else []

    def add(self, applied: Applied, random: Random) -> None:
        """Add a modifier, rolling any dice that it has."""
        modifier, cause, line = applied
        self.tip(modifier.edge, cause)
        if modifier.by:
            amount = throw_dice(modifier.by, random)[0]
            self.bonus += amount
            self.why.append(f"{cause} {amount:+}".strip())
        self.used += [line] if line and "use" in effect_of(line).ends_on else []


def sway_of(sheet: Sheet, to: str, tags: Collection[str], random: Random) -> Sway:
    """Add up a creature's own modifiers to a roll, but for a die that is kept until a roll needs it."""
    sway = Sway()
    for each in modifiers_to(sheet, to, tags):
        if not _is_held_back(each):
            sway.add(each, random)
    if level := exhaustion_of(sheet):
        sway.bonus -= 2 * level
        sway.why.append(f"exhaustion {-2 * level}")
    return sway


def prepare(
    board: Board, throw: Throw, to: str, tags: Collection[str], edges: Mapping[str, int] | None = None
) -> Throw:
    """Apply to a roll all that changes it. `edges` are what the situation gives, by their reasons."""
    who, random = throw.who, board.random(f"{throw.key}/added")
    sheet = board.sheets[who]
    sway = sway_of(sheet, to, tags, random)
    for why, edge in {"": throw.edge, **(edges or {})}.items():
        sway.tip(edge, why)
    if to == "save" and (aura := _aura_for(board, who)):
        sway.bonus += aura
        sway.why.append(f"aura {aura:+}")
    throw = replace(throw, edge=sway.edge, bonus=throw.bonus + sway.bonus)
    natural, added = throws.peek(board, throw).natural or 0, sway.bonus
    if natural == 1 and sheet.build and "halfling" in sheet.build.species.lower():
        throw = replace(throw, key=f"{throw.key}/lucky")
        natural = throws.peek(board, throw).natural or 0
        sway.why.append("a 1 rolled again")
    is_skilled = sheet.build is not None and throw.stat in (*sheet.build.skills, *sheet.build.tools)
    if natural < _RELIABLE and is_skilled and has_trait(sheet, "Reliable Talent"):
        sway.bonus += _RELIABLE - natural
        sway.why.append("Reliable Talent")
    for each in filter(_is_held_back, modifiers_to(sheet, to, tags)):
        short = (throw.difficulty or 0) - throws.peek(board, throw).total - sway.bonus + added
        if 0 < short < 2 * average(each.modifier.by) and not (to == "attack" and natural == 1):
            sway.add(each, random)
    lingering.drop(board, who, *sway.used)
    label = f"{throw.label} ({', '.join(dict.fromkeys(sway.why))})" if sway.why else throw.label
    return replace(throw, label=label, bonus=throw.bonus + sway.bonus - added)


def save(
    board: Board,
    who: str,
    abilities: str,
    dc: int,
    key: str,
    against: str,
    tags: Collection[str] = (),
    edge: int = 0,
) -> bool:
    """Make a saving throw with the best of some abilities, as in `STR/DEX`, and say whether it succeeds."""
    sheet = board.sheets[who]
    added = bonuses(sheet)
    ability = max(abilities.split("/"), key=lambda each: added.get(save_line(each), 0))
    if ability in ("STR", "DEX") and (helpless := conditions_of(sheet) & FAILS_BODILY_SAVES):
        board.tell(f"{sheet.name} is {min(helpless)}, and so fails the {ability} save.")
        return False
    name = save_line(ability)
    throw = Throw(who, name, added.get(name, 0), key, f"Save against {against}", dc, edge)
    return throws.make(board, prepare(board, throw, "save", [ability, *tags])).grade.succeeds


def _is_held_back(applied: Applied) -> bool:
    """Such as Bardic Inspiration, which is added once a roll is seen to fall short."""
    is_once = applied.line is not None and "use" in effect_of(applied.line).ends_on
    return is_once and "d" in applied.modifier.by and not applied.modifier.by.startswith("-")


def _aura_for(board: Board, who: str) -> int:
    """A paladin's own is on their sheet already."""
    if who not in board.stances or has_trait(board.sheets[who], _AURA):
        return 0
    mine = board.stances[who]
    beside = (
        board.sheets[each]
        for each in positions.standing(board, mine.side)
        if board.stances[each].spot == mine.spot
    )
    able = (each for each in beside if has_trait(each, _AURA) and "incapacitated" not in conditions_of(each))
    return max((max(ability_bonus(each, "CHA"), 1) for each in able), default=0)
