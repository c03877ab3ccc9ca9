"""Throws a check that a player has named, with dice that the GM's check of it will get too."""

from dataclasses import dataclass

from bot.domain.game_system import GameSystem
from bot.domain.results import RollResult
from bot.domain.state import Sheet
from bot.domain.story import MoveForCode
from bot.engine.rules import checks
from bot.engine.rules.dice_losses import throw_loss
from bot.engine.rules.dice_skills import SkillRoll
from bot.engine.state.dice_seeds import keyed_random
from bot.engine.state.referee.conditions import Modifiers, modifiers
from bot.engine.state.referee.ruleset import ruleset_of
from bot.engine.table.table import Table
from bot.engine.wording.rolls import loss_line
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql


@dataclass(frozen=True, slots=True)
class SkillThrown:
    """How a named check came out."""

    result: RollResult
    follows: str  # the move's outcome, or the loss
    for_code: MoveForCode


async def throw_skill(
    table: Table, sql: Sql, system: GameSystem, sheet: Sheet | None, skill: SkillRoll
) -> SkillThrown:
    """Throw a named check, with what the sheet's conditions do to it, and work out any loss."""
    key, secret = table.house.new_key(), await meta.get(sql, "secret")
    if sheet and (ruleset := ruleset_of(system)):
        suffered = ruleset.modifiers(sheet, skill.rating.name, keyed_random(secret, f"{key}/added"))
    else:
        suffered = modifiers(system, sheet, skill.rating.name) if sheet else Modifiers()
    edge, bonus = skill.edge + suffered.edge, skill.bonus + suffered.bonus
    result = checks.throw_check(
        system.check, skill.rating, keyed_random(secret, key),
        difficulty=skill.difficulty, edge=edge, bonus=bonus, label=skill.label,
    )  # fmt: skip
    follows = []
    if result.reading and result.reading.name:
        if skill.rating.move:
            follows.append(skill.rating.move.outcome(result.reading.grade))
        if skill.loss:
            lost = throw_loss(skill.loss, result.reading.grade, keyed_random(secret, f"{key}/loss"))
            follows.append(loss_line(skill.rating.name, lost.amount, lost.roll))
    for_code = MoveForCode(
        stat=skill.rating.name,
        dice_key=key,
        edge=skill.edge,
        bonus=skill.bonus,
        difficulty=skill.difficulty,
        loss=skill.loss,
    )
    return SkillThrown(result, " ".join(filter(None, follows)), for_code)
