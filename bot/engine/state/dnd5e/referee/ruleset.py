"""D&D 5e's `Ruleset`: all that the referee calls, of which most is in the modules beside this one."""

# What is imported and not used here is the rest of the protocol.
# ruff: noqa: F401

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from bot.domain.decisions import Blow, Throw
from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.dnd5e.powers import Timing
from bot.domain.fights import Act, Intent
from bot.domain.results import Deed
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.afflictions import (
    conditions_in,
    effect_of,
    effects_on,
    exhaustion_in,
    exhaustion_of,
)
from bot.engine.rules.dnd5e.creatures import tags_of
from bot.engine.rules.dnd5e.defences import is_immune
from bot.engine.rules.dnd5e.repertoire import repertoire
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.state.dnd5e.referee import amounts, d20, hit_points, intents, lingering, reactions
from bot.engine.state.dnd5e.referee.briefing import briefing, standing
from bot.engine.state.dnd5e.referee.dying import death_save as cling_on
from bot.engine.state.dnd5e.referee.dying import is_dying
from bot.engine.state.dnd5e.referee.experience import reward
from bot.engine.state.dnd5e.referee.hit_points import heal
from bot.engine.state.dnd5e.referee.intents import accept, use
from bot.engine.state.dnd5e.referee.lingering import settle
from bot.engine.state.dnd5e.referee.reactions import answer
from bot.engine.state.dnd5e.referee.resting import pass_time, recover
from bot.engine.state.dnd5e.referee.turn_edges import (
    begin_turn,
    between_turns,
    end_turn,
    initiative,
    may_recover,
)
from bot.engine.state.dnd5e.referee.turns import take_turn
from bot.engine.state.dnd5e.referee.use import Cause, Dealt, Use
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.conditions import Modifiers
from bot.engine.state.referee.weapons import Arms


def modifiers(sheet: Sheet, stat: str, random: Random) -> Modifiers:
    """Add up what changes a check that a player rolls unasked."""
    sway = d20.sway_of(sheet, *tags_of(stat), random)
    return Modifiers(sway.edge, sway.bonus)


def prepare(board: Board, throw: Throw) -> Throw:
    """Apply to a check or a save all that changes it."""
    return d20.prepare(board, throw, *tags_of(throw.stat))


def stopped_by(sheet: Sheet) -> Entry | None:
    """Find what incapacitates a creature, the longest first."""
    found = [line for line, effect in effects_on(sheet) if "incapacitated" in conditions_in(effect)]
    return min(found, key=lambda each: bool(each.until_round), default=None)


def afflict(board: Board, who: str, typed: str, by: int) -> bool:
    """Count exhaustion in levels, and keep a condition off whoever is immune to it."""
    if level := exhaustion_in(typed):
        is_set = by > 0 and any(map(str.isdecimal, typed))
        lingering.exhaust(board, who, level - exhaustion_of(board.sheets[who]) if is_set else by)
        return True
    effect = effect_of(Entry(Section.CONDITION, typed))
    name = effect.name
    if by > 0 and is_immune(board.sheets[who], name):
        board.note(Deed.IMMUNE, who, what=name)
        return True
    spell = find_spell(name) if by > 0 and "(" not in typed and name not in CONDITIONS else None
    if spell and spell.power.minutes:  # nobody is known to concentrate on it, but it does not last for ever
        return lingering.give(board, who, replace(effect, minutes=spell.power.minutes), "")
    return False


def attacks_of(sheet: Sheet) -> list[Arms]:
    """List the best weapon, the harmful cantrips and the other weapons, with the unarmed strike last."""
    known = [each for each in repertoire(sheet) if each.power.timing is Timing.ACTION and each.power.effects]
    weapons = [each for each in known if each.is_attack and not each.power.spends]
    cantrips = [each for each in known if each.spell and not each.level and each.power.effects[0].damage]
    armed = [each for each in weapons if "unarmed" not in each.power.properties]
    found = [*armed[:1], *cantrips[:1], *armed[1:], *cantrips[1:], *(it for it in weapons if it not in armed)]
    return [
        Arms(
            each.name,
            "",
            "+".join(amounts.dice_of(swing, it) for it in each.power.effects[0].damage[:1]),
            not each.power.reach,
        )
        for each in found
        if (swing := Use(Intent(sheet.id, Act.ATTACK), each, ""))
    ]


def standing_orders() -> list[str]:
    """List the reactions that a player can have cast without being asked."""
    return [reactions.SHIELD]


def wound(board: Board, blow: Blow) -> None:
    """Deal damage that comes of a check."""
    hit_points.hurt(board, blow.target, [Dealt(blow.amount, blow.using)], Cause(blow.key))


def needs_roll(board: Board, given: Sequence[Intent]) -> bool:
    """Whether a turn with these intents has an attack roll or a check."""
    used = (intents.meant(board, each) for each in given)
    return any(each.stat for each in given) or any(
        it.attack for each in used if each for it in each.power.effects
    )
