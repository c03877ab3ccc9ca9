"""Compiles classes, species, backgrounds and feats: `python -m scripts.srd.classes SOURCE_FOLDER`."""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from bot.domain.dnd5e.characters import Belonging
from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.engine.rules.dnd5e.classes import (
    Background,
    CharacterClass,
    ClassOption,
    Feat,
    Kit,
    LevelGain,
    Lineage,
    Species,
    Subclass,
)
from scripts.srd.character_data import Row, read_rows, table_rows, write_records

# Slips of the source: words that a line break split, and misspelt names.
MISSPELT = {
    "Na ture": "Nature", "In sight": "Insight", "Ar mor": "Armor", "Ar rows": "Arrows", "Ar cane": "Arcane",
    "Studdied": "Studied", "Unarmoed": "Unarmored", "Magic Cunning": "Magical Cunning", "Lay On": "Lay on",
    "Cleric Subclasses": "Cleric Subclass", "Strike (Enhanced)": "Strike",
}  # fmt: skip
# Levels that the source omits or has wrong. The second source, or the feature's own text, bears each out.
LEVELS = {
    ("Bard", "Bard Subclass"): [3],
    ("Bard", "Expertise"): [2, 9],
    ("Monk", "Deflect Attacks"): [3],
    ("Monk", "Stunning Strike"): [5],
    ("Rogue", "Ability Score Improvement"): [4, 8, 10, 12, 16],
    ("Sorcerer", "Metamagic"): [2, 10, 17],
    ("Draconic Sorcery", "Dragon Companion"): [18],
}
COLUMN_NAMES = {"Cantrips Known": "Wild Shape"}  # the source mislabels the druid's uses
# The tables of these three have no such column: their feature gives two masteries at every level.
TWO_MASTERIES = ("Paladin", "Ranger", "Rogue")
CASTING: dict[str, Any] = {"FULL": "full", "HALF": "half up", "PACT": "pact", "NONE": "none"}
ITEM_NAMES = {
    "Arcane Focus (Quarterstaff)": "Quarterstaff (arcane focus)",
    "Druidic Focus (Quarterstaff)": "Quarterstaff (druidic focus)",
    "Gaming Set (same as above)": "Gaming Set",
}


def mended(text: str) -> str:
    """Correct the source's slips of spelling."""
    for wrong, right in MISSPELT.items():
        text = text.replace(wrong, right)
    return text


def abilities_in(text: str) -> tuple[str, ...]:
    """List the abilities that a text names, in its order."""
    return tuple(word[:3].upper() for word in re.findall(r"[A-Z]\w+", text) if word[:3].upper() in ABILITIES)


def skills_in(text: str) -> tuple[str, ...]:
    """List the skills that a text names."""
    return tuple(skill for skill in SKILLS if skill in text)


def belonging(text: str) -> Belonging:
    """Read `4 Handaxes`, `20 Arrows` or `Parchment (10 sheets)`."""
    if sheets := re.fullmatch(r"(\w+) \((\d+) sheets\)", text):
        return Belonging(sheets[1], int(sheets[2]))
    if several := re.fullmatch(r"(\d+) (.*)", text):
        name = several[2] if several[2] == "Arrows" else re.sub("(?<=ch)es$|s$", "", several[2])
        return Belonging(name, int(several[1]))
    return Belonging(ITEM_NAMES.get(text) or re.sub(" (of your choice|or Musical.*)$", "", text))


def kits(text: str) -> tuple[Kit, ...]:
    """Read the choices of starting equipment."""
    found = re.findall(r"\([ABC]\) (.*?)(?:and )?(\d+) GP", text)
    return tuple(
        Kit(tuple(belonging(each) for each in listed.split(", ") if each), int(gp)) for listed, gp in found
    )


def training(traits: dict[str, str]) -> tuple[str, ...]:
    """Read a class's training in armour and weapons."""
    armour = [
        kind for kind in ("light", "medium", "heavy", "shield") if kind in traits["Armor Training"].lower()
    ]
    weapons = traits["Weapon Proficiencies"].lower()
    some = [f"martial {each}" for each in ("finesse", "light") if each in weapons]
    return (*armour, "simple", *(some or (["martial"] if "martial" in weapons else [])))


def options(text: str) -> list[ClassOption]:
    """Read the names, prerequisites and costs of invocations or Metamagic."""
    found = []
    text = re.sub(r"(?m)^ (?=[\w ]+\n+\*Cost)", "### ", text)  # Subtle Spell has lost its heading's marks
    for name, terms in re.findall(r"### \**([^*\n]+)\**\n+(\*.*)?", text):
        level, cost = re.search(r"Level (\d+)", terms), re.search(r"Cost: (\d)", terms)
        needs = re.search(r", ([\w ]+) Invocation", terms)
        found.append(
            ClassOption(
                name, int(level[1]) if level else 1, needs[1] if needs else "", int(cost[1]) if cost else 0
            )
        )
    return found


def spell_table(text: str) -> tuple[LevelGain, ...]:
    """Read a table of always prepared spells."""
    rows = (row for row in table_rows(text) if row[0].isdigit())
    return tuple(LevelGain(int(level), name) for level, names in rows for name in names.split(", "))


def gains(owner: str, features: list[Row]) -> tuple[LevelGain, ...]:
    """List a class's or a subclass's features by level."""
    found = set()
    for each in features:
        levels = [cell["level"] for cell in each["cells"] if not cell["column_value"]]
        found |= {LevelGain(level, each["name"]) for level in LEVELS.get((owner, each["name"]), levels)}
    return tuple(sorted(found, key=lambda each: (each.level, each.name)))


def columns(features: list[Row]) -> dict[str, tuple[int, ...]]:
    """Read each column of a class's table as twenty numbers."""
    found = {}
    for each in features:
        cells = {cell["level"]: cell["column_value"] for cell in each["cells"] if cell["column_value"]}
        if cells and each["name"] != "Proficiency Bonus":
            at = -1 if each["name"] == "Martial Arts" else 0
            numbers = (int(re.findall(r"\d+", cells.get(level, "0"))[at]) for level in range(1, 21))
            found[COLUMN_NAMES.get(each["name"]) or each["name"]] = tuple(numbers)
    return dict(sorted(found.items()))


def subclass(row: Row, features: list[Row]) -> Subclass:
    """Compile a subclass."""
    text = next((each["desc"] for each in features if each["name"].endswith(" Spells")), "")
    lands = re.findall(r"Table: (\w+) Land\n(.*?)(?=Table:|\Z)", text, re.DOTALL)
    return Subclass(
        name=row["name"],
        features=gains(row["name"], features),
        spells=() if lands else spell_table(text),
        spells_by_choice={land: spell_table(table) for land, table in lands},
    )


def character_class(row: Row, features: list[Row], its_subclass: Subclass) -> CharacterClass:
    """Compile a class. Its saves are from its table of traits, as the source's own field is wrong for two."""
    core = next(each["desc"] for each in features if "|Hit Point Die|" in each["desc"])
    traits = {row[0]: row[1] for row in table_rows(mended(core))}
    table = columns(features)
    by_slot = [table.pop(name) for name in sorted(table) if name[0].isdigit()]
    if row["name"] in TWO_MASTERIES:
        table["Weapon Mastery"] = (2,) * 20
    primary = abilities_in(traits["Primary Ability"])
    tool = traits.get("Tool Proficiencies", "")
    return CharacterClass(
        name=row["name"],
        hit_die=int(row["hit_dice"][1:]),
        primary=primary,
        saves=abilities_in(traits["Saving Throw Proficiencies"]),
        skill_count=int(re.findall(r"\d", traits["Skill Proficiencies"])[0]),
        skills=skills_in(traits["Skill Proficiencies"]) or tuple(SKILLS),
        training=training(traits),
        tools=tuple(re.findall(r"\w+'s? Tools|\w+ Kit|Musical Instrument", tool)[:1]),
        kits=kits(traits["Starting Equipment"]),
        spell_ability="" if row["caster_type"] == "NONE" else primary[-1],
        casting=CASTING[row["caster_type"]],
        features=gains(row["name"], features),
        columns=table,
        slots=tuple(tuple(filter(None, level)) for level in zip(*by_slot, strict=True)),
        options=tuple(
            it for each in features if each["name"].endswith(" Options") for it in options(each["desc"])
        ),
        subclass=its_subclass,
    )


def compile_classes(source: Path) -> list[CharacterClass]:
    """Compile the twelve classes."""
    cells, features = by_parent(source, "ClassFeatureItem"), by_parent(source, "ClassFeature")
    for each in (each for listed in features.values() for each in listed):
        each.update(name=mended(each["name"]), cells=cells[each["pk"]])
    rows = read_rows(source, "CharacterClass")
    subclasses = {
        row["subclass_of"]: subclass(row, features[row["pk"]]) for row in rows if row["subclass_of"]
    }
    return [
        character_class(row, features[row["pk"]], subclasses[row["pk"]])
        for row in rows
        if not row["subclass_of"]
    ]


def cantrips_in(text: str) -> list[LevelGain]:
    """List the cantrips that a trait teaches."""
    found = re.search(r"know the (.*?) cantrip", text.replace("*", ""))
    return [LevelGain(1, name) for name in found[1].split(" and ")] if found else []


def lineages(trait: Row) -> list[Lineage]:
    """Read the choices that a trait offers, from its table or its list."""
    found = []
    for name, first, *later in table_rows(trait["desc"])[1:]:
        speed, resists = re.search(r"Speed increases to (\d+)", first), re.search(r"to (\w+) damage", first)
        spells = [LevelGain(level, spell) for level, spell in zip((3, 5), later, strict=False)]
        found.append(
            Lineage(
                name=name,
                speed=int(speed[1]) if speed else 0,
                damage_type=(resists[1] if resists else "" if later else first).lower(),
                spells=(*cantrips_in(first), *spells),
            )
        )
    for name, text in re.findall(r"\*\*(\w+ Gnome)\.\*\*(.*)", trait["desc"]):
        spells = [LevelGain(1, spell) for spell in re.findall(r"have the \*(.*?)\* spell", text)]
        found.append(Lineage(name=name, spells=(*cantrips_in(text), *spells)))
    for boon, name in re.findall(r"\*\*([\w' ]+) \((\w+ Giant)\)\*\*", trait["desc"]):
        found.append(Lineage(name=name, traits=(LevelGain(1, boon),)))
    return found


def one_species(row: Row, traits: list[Row]) -> Species:
    """Compile a species."""
    texts = {each["name"]: each["desc"] for each in traits}
    size, speed = texts.pop("Size"), texts.pop("Speed")
    later = re.compile(r"(When you reach|Starting at) character level 5")
    return Species(
        name=row["name"],
        sizes=tuple(each.lower() for each in re.findall("Medium|Small", size)),
        speed=int(speed.split()[0]),
        traits=tuple(LevelGain(5 if later.match(text) else 1, name) for name, text in texts.items()),
        spells=tuple(it for each in traits if not lineages(each) for it in cantrips_in(each["desc"])),
        lineages=tuple(it for each in traits for it in lineages(each)),
    )


def background(row: Row, benefits: list[Row]) -> Background:
    """Compile a background."""
    texts = {each["type"]: each["desc"] for each in benefits}
    return Background(
        name=row["name"],
        abilities=abilities_in(texts["ability_score"]),
        skills=skills_in(texts["skill_proficiency"]),
        tool=texts["tool_proficiency"].removeprefix("Choose one kind of "),
        feat=texts["feat"],
        kits=kits(texts["equipment"]),
    )


def feat(row: Row) -> Feat:
    """Compile a feat."""
    level = re.search(r"Level (\d+)", row["prerequisite"])
    return Feat(name=row["name"], category=row["type"].lower(), level=int(level[1]) if level else 1)


def by_parent(source: Path, table: str) -> dict[str, list[Row]]:
    """Group a table's rows by what they belong to."""
    grouped = defaultdict(list)
    for row in read_rows(source, table):
        grouped[row["parent"]].append(row)
    return grouped


def main() -> None:
    """Write classes.json and origins.json."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    source = parser.parse_args().source
    write_records("classes", compile_classes(source))
    traits, benefits = by_parent(source, "SpeciesTrait"), by_parent(source, "BackgroundBenefit")
    origins = [
        *(one_species(row, traits[row["pk"]]) for row in read_rows(source, "Species")),
        *(background(row, benefits[row["pk"]]) for row in read_rows(source, "Background")),
        *map(feat, read_rows(source, "Feat")),
    ]
    write_records("origins", origins)


if __name__ == "__main__":
    main()
