"""A creature's numbers, whether its sheet is a built character's, a monster's, or a few lines typed by hand."""

import re

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import ABILITIES, AC, HP, INITIATIVE, SKILLS, modifier, save_line, slots_line
from bot.domain.dnd5e.powers import Power
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.features import has_feature
from bot.engine.rules.dnd5e.scores import ability_modifier, proficiency, stat
from bot.engine.rules.stat_names import is_ability

LEGENDARY_RESISTANCE = "Legendary Resistance"
_SKILLS = {fold(name): name for name in SKILLS}
_SAVE_WORDS = {"save", "saves", "saving", "throw"}
_SAID_WITH = re.compile(r"(.*?) ?\((.*)\)")


def has_trait(sheet: Sheet, *names: str) -> bool:
    """Whether a monster has one of these traits, or a character one of these features."""
    if sheet.monster:
        return any(key_of(each.name) in map(key_of, names) for each in sheet.monster.powers)
    return any(has_feature(sheet, each) for each in names)


def ability_bonus(sheet: Sheet, ability: str) -> int:
    """Give an ability's modifier. A line on a monster's sheet outranks its stat block."""
    if sheet.monster and stat(sheet, ability) is None:
        return modifier(sheet.monster.scores[ABILITIES.index(ability)])
    return ability_modifier(sheet, ability)


def usual_name(typed: str) -> str:
    """Give the usual name of what is rolled: `DEX save` for `Dexterity saving throw`, or `Stealth`. Else as typed."""
    if (both := _SAID_WITH.fullmatch(typed.strip())) and fold(both[2]) in _SKILLS:
        return _SKILLS[fold(both[2])]
    words = [each for each in fold(typed).split() if each not in ("check", "roll")]
    rest = " ".join(each for each in words if each not in _SAVE_WORDS)
    if is_ability(rest):
        return save_line(rest[:3].upper()) if len(words) > 1 else rest[:3].upper()
    return _SKILLS.get(" ".join(words), typed)


def bonuses(sheet: Sheet) -> dict[str, int]:
    """List what a creature adds to every check and save. What its sheet does not say goes by the ability."""
    abilities = {each: ability_bonus(sheet, each) for each in ABILITIES}
    usual = {save_line(each): abilities[each] for each in ABILITIES} | {INITIATIVE: abilities["DEX"]}
    usual |= {skill: abilities[ability] for skill, ability in SKILLS.items()}
    if monster := sheet.monster:
        usual |= {save_line(ability): bonus for ability, bonus in monster.saves} | dict(monster.skills)
        usual |= {} if monster.initiative is None else {INITIATIVE: monster.initiative}
    for tool in sheet.build.tools if sheet.build else ():
        usual[tool] = abilities["DEX"] + proficiency(sheet)
    return abilities | {
        name: each if (own := stat(sheet, name)) is None else own for name, each in usual.items()
    }


def tags_of(name: str) -> tuple[str, list[str]]:
    """Say whether a roll of this name is a `save` or a `check`, and what else is so of it."""
    if name in map(save_line, ABILITIES):
        return "save", [name[:3]]
    return "check", [name, SKILLS.get(name, "DEX" if name == INITIATIVE else "")]


def type_of(sheet: Sheet) -> str:
    """Give a creature's type, such as `undead`."""
    return sheet.monster.type if sheet.monster else "humanoid"


def size_of(sheet: Sheet) -> str:
    """Give a creature's size."""
    return sheet.monster.size if sheet.monster else sheet.build.size if sheet.build else "medium"


def is_bloodied(sheet: Sheet) -> bool:
    """Whether a creature is at half its HP or less."""
    return sheet.health is not None and sheet.health.count * 2 <= sheet.health.maximum


def counter_of(power: Power) -> str:
    """Name the resource that counts a monster's uses of a power, if they are limited."""
    return power.name if power.recharge or power.per_day else ""


def monster_lines(monster: Monster) -> list[Entry]:
    """Make the lines of a monster's sheet: its HP and AC, and a counter for all that it can run out of."""
    counters = {HP: monster.hp, LEGENDARY_RESISTANCE: monster.legendary_resistances}
    counters |= {counter_of(each): each.per_day or 1 for each in monster.powers if counter_of(each)}
    counters |= {each.name: each.per_day for each in monster.spells}
    counters |= {slots_line(level): count for level, count in enumerate(monster.slots, start=1)}
    return [
        *(Entry(Section.RESOURCE, name, most, most) for name, most in counters.items() if most),
        Entry(Section.STAT, AC, text=str(monster.ac)),
    ]
