"""Reads a monster from text: a stat block of either edition, or a few terse lines that make or change one."""

from dataclasses import replace
from statistics import median_low

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import ABILITIES, modifier
from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.encounters import proficiency_of
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.stat_block_text import stat_block_lines
from bot.engine.rules.dnd5e.stat_reading.entries import UNKNOWN, USUAL_LEGENDARY_USES, read_entries
from bot.engine.rules.dnd5e.stat_reading.known_traits import trait_modifiers
from bot.engine.rules.dnd5e.stat_reading.layout import entries_of
from bot.engine.rules.dnd5e.stat_reading.multiattack import SPELLCASTING
from bot.engine.rules.dnd5e.stat_reading.powers import (
    POWER_LIMIT,
    power_from,
    split_heading,
)
from bot.engine.text import one_line, within

BLOCK_LIMIT = 12_000  # characters
UNNAMED = "Monster"

_ALIKE = 9  # monsters, by whose CR that of another is guessed


def read_power(line: str) -> Power:
    """Read one action or trait, which starts with its name. Words that are not understood are kept as its `text`."""
    return power_from(*split_heading(within(line, POWER_LIMIT, "A monster's action or trait")))


def read_stat_block(text: str, base: Monster | None = None) -> Monster:
    """Read a monster. With a base, the lines change it or add to it, `Remove: Bite` takes away, and the rest stays.

    Without one it needs HP. If it has no CR, it is given that of the open monsters with about as many.
    """
    text = within(text, BLOCK_LIMIT, "A stat block")
    if base:
        unchanged = set(map(one_line, stat_block_lines(base)))
        text = "\n".join(line for line in text.splitlines() if one_line(line) not in unchanged)
    monster = read_entries(entries_of(text), base or Monster(name=UNNAMED, hp=UNKNOWN, challenge=UNKNOWN))
    if monster.hp == UNKNOWN:
        raise LongtaleError("A new monster needs its hit points, on a line such as `HP 40`.")
    if monster.challenge == UNKNOWN:
        alike = sorted(monsters().values(), key=lambda other: abs(other.hp - monster.hp))[:_ALIKE]
        monster = replace(monster, challenge=median_low(other.challenge for other in alike))
    return completed(monster)


def completed(monster: Monster) -> Monster:
    """Fill in what follows from the rest of a stat block, and drop what names a power that is gone."""
    names = {power.name for power in monster.powers}
    castable = names | {spell.name for spell in monster.spells} | {SPELLCASTING}
    ways = (_still_had(way, castable) for way in monster.multiattack)
    powers = tuple(replace(power, strikes=_still_had(power.strikes, names)) for power in monster.powers)
    if "Magic Weapons" in names:
        powers = tuple(replace(p, properties=("magical",)) if p.to_hit is not None else p for p in powers)
    monster = replace(monster, powers=powers, multiattack=tuple(dict.fromkeys(filter(None, ways))))
    monster = replace(monster, boons=replace(monster.boons, modifiers=trait_modifiers(powers)))
    if not monster.legendary_actions and any(power.timing is Timing.LEGENDARY for power in powers):
        monster = replace(monster, legendary_actions=USUAL_LEGENDARY_USES)
    if monster.spells or any(power.casts for power in powers):
        scores = dict(zip(ABILITIES, monster.scores, strict=True))
        ability = monster.spell_ability or max(("CHA", "INT", "WIS"), key=scores.__getitem__)
        dc = monster.spell_dc or 8 + proficiency_of(monster.challenge) + modifier(scores[ability])
        monster = replace(monster, spell_ability=ability, spell_dc=dc)
    return monster


def _still_had(choices: tuple[str, ...], names: set[str]) -> tuple[str, ...]:
    kept = (c if c in names else "/".join(name for name in c.split("/") if name in names) for c in choices)
    return tuple(filter(None, kept))
