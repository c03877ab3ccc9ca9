"""Writes a monster as lines that can be changed and read back, and as a brief for the narrator."""

from collections.abc import Iterable
from itertools import groupby

from bot.domain.dnd5e.monsters import InnateSpell, Monster
from bot.domain.dnd5e.names import ABILITIES
from bot.domain.dnd5e.powers import Power, Timing
from bot.engine.rules.dnd5e.encounters import challenge_text
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.stat_reading.powers import MORE, NOTE


def stat_block_lines(monster: Monster) -> list[str]:
    """Write a whole stat block, a fact or a power to a line, in the form that `read_stat_block` reads."""
    return _present(
        f"Name: {monster.name}",
        f"{monster.size.title()} {monster.type}",
        f"CR {challenge_text(monster.challenge)}",
        f"AC {monster.ac}",
        f"HP {monster.hp}" + (f" ({monster.hit_dice})" if monster.hit_dice else ""),
        _speed(monster),
        "" if monster.initiative is None else f"Initiative {monster.initiative:+d}",
        ", ".join(f"{ability} {score}" for ability, score in zip(ABILITIES, monster.scores, strict=True)),
        _labelled("Saves", (f"{name} {bonus:+d}" for name, bonus in monster.saves)),
        _labelled("Skills", (f"{name} {bonus:+d}" for name, bonus in monster.skills)),
        _senses(monster),
        _labelled("Languages", [monster.languages]),
        *_defences(monster),
        _multiattack(monster),
        *map(_power, monster.powers),
        _spells(monster),
    )


def monster_brief(monster: Monster) -> str:
    """Say what the narrator needs to run a monster in a fight. A trait with no numbers or text is only named."""
    only_named = [p for p in monster.powers if p.timing is Timing.PASSIVE and not (power_line(p) or p.text)]
    kind = f"{monster.size.title()} {monster.type}, CR {challenge_text(monster.challenge)}"
    opening = f"{monster.name} ({kind}): AC {monster.ac}, HP {monster.hp}"
    lines = _present(
        ". ".join(_present(opening, _speed(monster), _senses(monster), *_defences(monster))),
        _multiattack(monster),
        *(_power(power) for power in monster.powers if power not in only_named),
        _spells(monster) if monster.spells or monster.spell_dc else "",
        _labelled("Traits", (power.name for power in only_named)),
    )
    return "\n".join(lines)


def _present(*lines: str) -> list[str]:
    return [line for line in lines if line]


def _labelled(label: str, items: Iterable[str], between: str = ", ") -> str:
    listed = between.join(filter(None, items))
    return f"{label}: {listed}" if listed else ""


def _speed(monster: Monster) -> str:
    return _labelled("Speed", (f"{kind} {feet} ft".removeprefix("walk ") for kind, feet in monster.speeds))


def _senses(monster: Monster) -> str:
    return _labelled("Senses", (f"{name} {feet} ft" for name, feet in monster.senses))


def _defences(monster: Monster) -> list[str]:
    stopped_by = "/".join(monster.regeneration_stopped_by)
    regeneration = f"Regeneration: {monster.regeneration}" + (
        f", stopped by {stopped_by}" if stopped_by else ""
    )
    return [
        _labelled("Resist", monster.boons.resistances, _between(monster.boons.resistances)),
        _labelled("Immune", monster.boons.immunities, _between(monster.boons.immunities)),
        _labelled("Vulnerable", monster.boons.vulnerabilities, _between(monster.boons.vulnerabilities)),
        regeneration if monster.regeneration else "",
        f"Parry: +{monster.parry} AC" if monster.parry else "",
        f"Legendary resistances: {monster.legendary_resistances}/day"
        if monster.legendary_resistances
        else "",
        f"Legendary actions: {monster.legendary_actions}" if monster.legendary_actions else "",
    ]


def _between(defences: tuple[str, ...]) -> str:
    """Give what parts a list of defences. `nonmagical` reaches as far as the next semicolon."""
    return "; " if any(" " in name for name in defences) else ", "


def _multiattack(monster: Monster) -> str:
    def counted(way: tuple[str, ...]) -> str:
        runs = ((len(list(run)), name) for name, run in groupby(way))
        return ", ".join(f"{count}× {name}" if count > 1 else name for count, name in runs)

    return _labelled("Multiattack", map(counted, monster.multiattack), "; or ")


def _power(power: Power) -> str:
    numbers = power_line(power)
    timing = "trait" if power.timing is Timing.PASSIVE else power.timing
    is_plain = power.timing is Timing.ACTION and (power.effects or power.casts or power.strikes)
    heading = power.name if is_plain else f"{power.name} ({timing})"
    rest = f"{NOTE} {power.text}" if power.text else MORE if power.has_more and numbers else ""
    return _labelled(heading, [numbers, rest], " · ") or heading


def _spells(monster: Monster) -> str:
    parts = [
        ", ".join(map(_spell, monster.spells)),
        monster.spell_ability,
        f"DC {monster.spell_dc}" if monster.spell_dc else "",
        "" if monster.spell_attack is None else f"{monster.spell_attack:+d} to hit",
        f"slots {'/'.join(map(str, monster.slots))}" if monster.slots else "",
    ]
    return _labelled("Spells", parts, "; ")


def _spell(spell: InnateSpell) -> str:
    level = f"(level {spell.slot})" if spell.slot else ""
    return " ".join(_present(spell.name, level, f"{spell.per_day}/day" if spell.per_day else ""))
