"""Compiles the monsters' numbers and names: `python -m scripts.srd.monsters SOURCE`.

SOURCE is the folder of Open5e's `srd-2024` tables. The prose is read by the product's own reader of stat blocks,
and none of it is kept. Nothing is written if a bonus, a DC or dice in the prose are missing from a record.
"""

import argparse
import re
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import ABILITIES, SIZES, SKILLS, modifier
from bot.domain.dnd5e.powers import Boons, Timing
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.stat_blocks import completed
from bot.engine.rules.dnd5e.stat_reading.entries import read_entries
from bot.engine.rules.dnd5e.stat_reading.layout import Paragraph, entries_of
from bot.engine.rules.dnd5e.stat_reading.powers import power_name
from bot.engine.rules.dnd5e.stat_reading.vocabulary import evened
from scripts.srd.character_data import Row, read_rows, write_records
from scripts.srd.monster_corrections import CORRECTIONS, LEFT_OUT, MISPRINTS

_ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_TIMINGS = {
    None: Timing.PASSIVE,
    "ACTION": Timing.ACTION,
    "BONUS_ACTION": Timing.BONUS,
    "REACTION": Timing.REACTION,
    "LEGENDARY_ACTION": Timing.LEGENDARY,
}
# What the source's conversion left in its prose, and the lists of spells that it added under single spells.
_DEBRIS = re.compile(r"\w+ \[Area of Effect\]\|XPHB\||\w+\|XPHB\||Hitazard ")
_ADDED_LIST = re.compile(r"\n\n- \*\*At Will:.*", re.S)
_NUMBER = re.compile(r"(?<=roll: )[+-]\d+|dc \d+|\d+d\d+(?:[+-]\d+)?")


def compile_monsters(source: Path) -> tuple[list[Monster], list[str]]:
    """Give every monster, and what is wrong: each number of the prose that is neither in a record nor excused."""
    features: dict[str, list[Row]] = defaultdict(list)
    for row in read_rows(source, "CreatureTrait") + read_rows(source, "CreatureAction"):
        features[row["parent"]].append(row)
    compiled, lost = [], set()
    for creature in sorted(read_rows(source, "Creature"), key=lambda row: row["name"]):
        rows = sorted(features[creature["pk"]], key=_place)
        monster = _corrected(read_entries([_entry(creature, row) for row in rows], _numbers(creature)))
        compiled.append(monster)
        lost |= {
            (monster.name, *each) for row in rows for each in _lost_numbers(monster, _entry(creature, row))
        }
    excused = {each for reason in LEFT_OUT.values() for each in reason}
    faults = [
        f"{name}: {power} has lost {number}"
        for name, power, number in sorted(lost)
        if (power, number) not in excused
    ]
    needless = excused - {(power, number) for _, power, number in lost}
    unknown = {name for changes in CORRECTIONS.values() for name in changes} - {
        monster.name for monster in compiled
    }
    return compiled, faults + [
        f"{each} is excused or corrected for nothing" for each in (*needless, *unknown)
    ]


def _place(row: Row) -> tuple[int, int, str]:
    return list(_TIMINGS).index(row.get("action_type")), row.get("order_in_statblock") or 0, row["name"]


def _numbers(creature: Row) -> Monster:
    """Make a monster of all but its powers."""
    scores = tuple(creature[f"ability_score_{name}"] for name in _ABILITY_NAMES)
    saves = (creature[f"saving_throw_{name}"] for name in _ABILITY_NAMES)
    skills = ((name, creature[f"skill_bonus_{name.lower().replace(' ', '_')}"]) for name in SKILLS)
    senses = (
        (name, creature[f"{name}_range"]) for name in ("blindsight", "darkvision", "tremorsense", "truesight")
    )
    moves = ((name, creature[name]) for name in ("burrow", "climb", "fly", "swim"))
    hit_dice = creature["hit_dice"].replace(" ", "")
    return Monster(
        name=creature["name"],
        size=_size(creature["size"], hit_dice),
        type=creature["type"],
        challenge=float(creature["challenge_rating"]),
        ac=creature["armor_class"],
        hp=creature["hit_points"],
        hit_dice=hit_dice,
        speeds=(("walk", creature["walk"] or 0), *((name, feet) for name, feet in moves if feet)),
        scores=scores,
        saves=tuple(
            (name, save)
            for name, save, score in zip(ABILITIES, saves, scores, strict=True)
            if save not in (None, modifier(score))
        ),
        skills=tuple((name, bonus) for name, bonus in skills if bonus is not None),
        initiative=creature["initiative_bonus"],
        senses=tuple((name, feet) for name, feet in senses if feet),
        languages=_languages(creature["languages_desc"]),
        boons=Boons(
            resistances=tuple(creature["damage_resistances"]),
            immunities=(*creature["damage_immunities"], *creature["condition_immunities"]),
            vulnerabilities=tuple(creature["damage_vulnerabilities"]),
        ),
    )


def _size(listed: str, hit_dice: str) -> str:
    """The source lists all that are Tiny, or `Medium or Small`, as Small. Their hit dice tell them apart."""
    sides = re.split(r"[d+-]", hit_dice)[1]
    return SIZES[("4", "6", "8").index(sides)] if listed == "small" else listed


def _languages(described: str) -> str:
    """Keep the languages' names, and none of the remarks."""
    described = re.sub(r" \((?:can't|works|doesn't)[^()]*\)", "", described)
    described = re.sub(r"commands given in any language", "any", described).replace(", And ", ", ")
    return re.sub(r"[Uu]nderstands ([^;]*) but can't speak(?: them)?", r"\1 (unspoken)", described).rstrip(
        "."
    )


def _entry(creature: Row, row: Row) -> Paragraph:
    """Put an action or a trait back as a stat block prints it."""
    name, prose = row["name"].strip(), _DEBRIS.sub("", row["desc"])
    name = MISPRINTS.get((creature["name"], name), name)
    if name != "Spellcasting":
        prose = _ADDED_LIST.sub("", prose)
    if row.get("uses_param"):
        name += (
            f" ({row['uses_param']}/Day)"
            if row["uses_type"] == "PER_DAY"
            else f" (Recharge {row['uses_param']})"
        )
    if row.get("limited_to_form"):
        name += f" ({row['limited_to_form']})"
    return Paragraph(f"{name}. {prose.replace('Hitom', 'Hit or Miss: ')}", _TIMINGS[row.get("action_type")])


def _corrected(monster: Monster) -> Monster:
    """Apply the corrections, and drop every word of the source."""
    monster = replace(monster, powers=tuple(replace(power, text="") for power in monster.powers))
    for changes in CORRECTIONS.values():
        monster = read_entries(entries_of(changes.get(monster.name, "")), monster)
    if unread := [power for power in monster.powers if power.text]:
        raise ValueError(f"A correction to {monster.name} was not understood: {unread}")
    scores = dict(zip(ABILITIES, monster.scores, strict=True))
    saves = [(name, save) for name in ABILITIES if (save := dict(monster.saves).get(name)) is not None]
    return completed(
        replace(
            monster,
            powers=tuple(power for power in monster.powers if not power.name.endswith(" Notes")),
            saves=tuple((name, save) for name, save in saves if save != modifier(scores[name])),
            initiative=None if monster.initiative == modifier(scores["DEX"]) else monster.initiative,
        )
    )


def _lost_numbers(monster: Monster, entry: Paragraph) -> set[tuple[str, str]]:
    """List each bonus, DC and dice of an entry's prose that its power, or one named after it, does not show."""
    heading, _, prose = entry.text.partition(". ")
    name = power_name(heading)
    shown = " ".join(power_line(power) for power in monster.powers if name in power.name).lower()
    if "spell save" in prose:
        shown += f" dc {monster.spell_dc}"
    had = re.findall(r"[+-]\d+(?= to hit)|dc \d+|\d+d\d+(?:[+-]\d+)?", shown)
    return {(name, number) for number in _NUMBER.findall(evened(prose)) if number not in had}


def main() -> int:
    """Compile the monsters, and write them unless something was lost."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    compiled, faults = compile_monsters(parser.parse_args().source)
    if faults:
        print("\n".join(faults), file=sys.stderr)
        return 1
    write_records("monsters", compiled)
    return 0


if __name__ == "__main__":
    sys.exit(main())
