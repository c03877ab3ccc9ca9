"""Works out and rolls how much a power deals or heals: upcasting, cantrips' growth, and critical hits."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from bot.domain.dnd5e.powers import Points
from bot.domain.results import RolledTerm, RollMade, RollResult
from bot.domain.words import fold
from bot.engine.rules.dnd5e.attack_text import added_to_spell, affinity_of
from bot.engine.rules.dnd5e.creatures import ability_bonus, has_trait, is_bloodied, type_of
from bot.engine.rules.dnd5e.plain_dice import added, flat_part, multiplied, throw_dice
from bot.engine.rules.dnd5e.scores import class_level
from bot.engine.state.dnd5e.referee import costs
from bot.engine.state.dnd5e.referee.use import DamagePart, Dealt, Use
from bot.engine.state.referee.board import Board

Thrown = tuple[int, list[RolledTerm]]
_SAVAGE = "Savage Attacker"


def dice_of(use: Use, points: Points) -> str:
    """Give the dice of some points, as this use of their power has them."""
    spell, dice = use.usable.spell, points.dice
    if spell and spell.grows == "dice":
        dice = multiplied(dice, use.usable.cantrip_steps)
    more = multiplied(points.per_slot, use.levels_up, numbers_too=True)
    return added(dice, more, str(use.usable.modifier * points.adds_ability))


def parts_of(
    board: Board,
    use: Use,
    damage: Iterable[Points],
    target: str,
    *,
    has_advantage: bool = False,
    cause: str = "",
) -> list[DamagePart]:
    """List the damage that counts against this target."""
    sheet, theirs = board.sheets[use.who], board.sheets[target]
    is_hurt = theirs.health is not None and theirs.health.count < theirs.health.maximum
    is_so = {
        "": True, "advantage": has_advantage, "charge": use.has_charged, "bloodied": is_bloodied(sheet),
        "not bloodied": not is_bloodied(sheet), "target hurt": is_hurt, "target unhurt": not is_hurt,
    }  # fmt: skip
    parts = [
        DamagePart(dice_of(use, each), _chosen(use, each.type), cause)
        for each in damage
        if is_so[each.only_if] and (not each.only_types or type_of(theirs) in each.only_types)
    ]
    if parts and not cause:
        parts[0] = parts[0]._replace(dice=added(parts[0].dice, str(_added_to_first(board, use, parts[0]))))
    return parts


def roll(
    board: Board, use: Use, parts: Sequence[DamagePart], key: str, label: str, *, is_critical: bool = False
) -> list[Dealt]:
    """Roll some parts as one roll. Dice whose key has been rolled come out the same, and are not shown again."""
    was_savage = costs.has_spent(board, use.who, _SAVAGE)
    thrown = [
        _thrown(
            board,
            use,
            _critical(board, use, part.dice, is_first=not (place or part.cause))
            if is_critical
            else part.dice,
            f"{key}/{place}",
            is_weapon=not (place or part.cause),
        )
        for place, part in enumerate(parts)
    ]
    parts = [each._replace(type=parts[0].type) if each.type in ("", "weapon") else each for each in parts]
    if costs.has_spent(board, use.who, _SAVAGE) > was_savage:
        label += f" ({_SAVAGE}: the better of two)"
    if key not in use.shown:
        _show(board, use.who, parts, thrown, label)
    use.shown.add(key)
    return [Dealt(max(total, 0), part.type) for part, (total, _) in zip(parts, thrown, strict=True)]


def total_of(board: Board, use: Use, points: Points, key: str, label: str) -> int:
    """Roll healing or the like, once for all of a use's targets."""
    shown = board.with_pieces(board.pieces) if key in use.shown else board
    use.shown.add(key)
    return roll_for(shown, use.who, DamagePart(dice_of(use, points)), key, label)


def roll_for(board: Board, who: str, part: DamagePart, key: str, label: str) -> int:
    """Roll and show some dice that nothing changes."""
    thrown = throw_dice(part.dice, board.random(key))
    _show(board, who, [part], [thrown], label)
    return max(thrown[0], 0)


def _show(board: Board, who: str, parts: Sequence[DamagePart], thrown: Sequence[Thrown], label: str) -> None:
    terms: list[RolledTerm] = []
    for part, (_, rolled) in zip(parts, thrown, strict=True):
        terms += [
            *rolled[:-1],
            *(replace(each, label=f"{part.cause} {part.type}".strip()) for each in rolled[-1:]),
        ]
    if any(each.faces for each in terms):
        result = RollResult(
            sum(max(total, 0) for total, _ in thrown), tuple(terms[terms[0].shown == "+" :]), label
        )
        board.log.append(RollMade(board.name(who), result, is_working=bool(board.scene.fight)))


def _critical(board: Board, use: Use, dice: str, *, is_first: bool) -> str:
    """All dice are doubled. A 2014 half-orc or barbarian adds more of a melee weapon's own."""
    sheet, die = board.sheets[use.who], re.search(r"d[0-9]+", dice)
    if not (die and is_first and use.usable.is_attack and use.power.reach and sheet.build):
        return multiplied(dice, 2)
    brutal = sum(class_level(sheet, "Barbarian") >= each for each in (9, 13, 17))
    more = has_trait(sheet, "Savage Attacks") + brutal * has_trait(sheet, "Brutal Critical")
    return added(multiplied(dice, 2), f"{more}{die[0]}") if more else multiplied(dice, 2)


def _chosen(use: Use, types: str) -> str:
    choices = types.split("/")
    return next((each for each in choices if each in fold(use.intent.choice).split()), choices[0])


def _added_to_first(board: Board, use: Use, first: DamagePart) -> int:
    """What features add to a spell's damage, or what a second light weapon goes without."""
    sheet, modifier = board.sheets[use.who], use.usable.modifier
    if use.usable.spell is None:
        return 0 if use.adds_modifier else -min(max(modifier, 0), max(flat_part(first.dice), 0))
    is_first_roll = not use.shown or use.power.repeats == 1
    has_affinity = is_first_roll and first.type == affinity_of(sheet) != ""
    return added_to_spell(sheet, use.usable) + ability_bonus(sheet, "CHA") * has_affinity


def _thrown(board: Board, use: Use, dice: str, key: str, *, is_weapon: bool) -> Thrown:
    """A weapon's own dice, with Great Weapon Fighting and Savage Attacker."""
    sheet, power = board.sheets[use.who], use.power
    if not (is_weapon and "weapon" in power.properties and sheet.build):
        return throw_dice(dice, board.random(key))
    is_great = "two-handed" in power.properties and power.reach and has_trait(sheet, "Great Weapon Fighting")
    rerolls = sheet.build.is_older

    def face(random: Random, sides: int) -> int:
        shown = random.randint(1, sides)
        return shown if shown > 2 or not is_great else random.randint(1, sides) if rerolls else 3

    tries = [throw_dice(dice, board.random(key), face)]
    if has_trait(sheet, _SAVAGE) and not costs.has_spent(board, use.who, _SAVAGE):
        costs.spend(board, use.who, _SAVAGE)
        tries.append(throw_dice(dice, board.random(f"{key}/savage"), face))
    return max(tries, key=lambda each: each[0])
