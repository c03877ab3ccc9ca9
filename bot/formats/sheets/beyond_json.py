"""Reads D&D Beyond's character JSON: bare, or wrapped as its service sends it."""

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Build, Character, ClassLevels
from bot.domain.dnd5e.names import ABILITIES, COINS, CONDITIONS, SIZES, SKILLS
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.class_levels import open_subclass
from bot.formats.sheets import beyond_numbers
from bot.formats.sheets.beyond_attacks import unarmed_strike
from bot.formats.sheets.beyond_components import defences, read_features, read_inventory
from bot.formats.sheets.beyond_modifiers import Beyond
from bot.formats.sheets.beyond_spells import read_spells
from bot.formats.sheets.findings import Casting, SheetFindings
from bot.formats.sheets.loose_json import Loose

_SIZE_IDS = dict(enumerate(SIZES, start=2))
_CUSTOM_SKILL, _CUSTOM_TOOL, _CUSTOM_LANGUAGE = 1, 2, 3
_TOOL_TYPE = 2103445194  # the `entityTypeId` of a proficiency
_ROUNDS_UP = 2
_MILESTONES = 1
_NOTES = {
    "Personality": "traits.personalityTraits", "Ideals": "traits.ideals", "Bonds": "traits.bonds",
    "Flaws": "traits.flaws", "Appearance": "traits.appearance", "Faith": "faith", "Backstory": "notes.backstory",
    "Allies": "notes.allies", "Enemies": "notes.enemies", "Organisations": "notes.organizations",
    "Possessions": "notes.personalPossessions", "Holdings": "notes.otherHoldings", "Notes": "notes.otherNotes",
}  # fmt: skip


def read_beyond(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not D&D Beyond's."""
    wrapped = (document, document["data"], document["character"], document["ddb.character"])
    data = next((each for each in wrapped if "baseHitPoints" in each and "stats" in each), None)
    if data is None:
        _refuse_error_answer(document)
        return None
    beyond = Beyond(data)
    if not beyond.classes:
        raise LongtaleError(
            "That D&D Beyond character has no class yet. Choose one there, and export it again."
        )
    found = SheetFindings("D&D Beyond", data["name"].name, beyond.scores)
    found.shown |= beyond_numbers.shown_numbers(beyond)
    found.unaided_scores = {each: beyond.score(each, unaided=True) for each in ABILITIES}
    _read_counters(beyond, found)
    _read_proficiencies(beyond, found)
    if strike := unarmed_strike(beyond):
        found.add_attack(strike)
    read_inventory(beyond, found)
    read_features(beyond, found)
    read_spells(beyond, found)
    found.coins = {coin: data["currencies"][coin].number for coin in COINS}
    for heading, path in _NOTES.items():
        found.add_note(heading, data[path].text)
    for condition in data["conditions"].each():
        if 1 <= condition["id"].number <= len(CONDITIONS):
            found.add_condition(CONDITIONS[condition["id"].number - 1], condition["level"].number)
    _report_the_rest(beyond, found)
    return found.character(_build(beyond))


def _refuse_error_answer(document: Loose) -> None:
    is_answer = all(each in document for each in ("id", "success", "message", "data"))
    if is_answer and document["success"].raw is False:
        raise LongtaleError(
            "That is D&D Beyond's refusal, not a character: “{message}” If the character is private, set its "
            "Character Privacy to Public on the builder's Home page, and save the file again. Or export its PDF.",
            message=document["data.serverMessage"].name or document["message"].name,
        )


def _build(beyond: Beyond) -> Build:
    data = beyond.data
    sizes = [each.subtype for each in beyond.grants if each.type == "size"]
    sizes += [data["race.size"].word, _SIZE_IDS.get(data["race.sizeId"].number, "medium")]
    is_custom = data["background.hasCustomBackground"].flag
    mastered = (
        each.fields["friendlySubtypeName"].name for each in beyond.grants if each.type == "weapon-mastery"
    )
    return Build(
        classes=tuple(_class_levels(beyond, each) for each in beyond.classes),
        edition=beyond.edition,
        species=data["race.fullName"].name or data["race.baseName"].name,
        background=data[
            "background.customBackground.name" if is_custom else "background.definition.name"
        ].name,
        size=next(each for each in sizes if each in SIZES),
        speed=beyond_numbers.base_speed(beyond),
        saves=tuple(each for each in ABILITIES if beyond_numbers.save_share(beyond, each) >= 1),
        skills=tuple(each for each in SKILLS if beyond_numbers.skill_share(beyond, each) >= 1),
        expertise=tuple(each for each in SKILLS if beyond_numbers.skill_share(beyond, each) >= 2),
        masteries=tuple(each.rpartition("(")[2].removesuffix(")") for each in mastered),  # `Sap (Mace)`
        boons=defences([each for each in beyond.grants if each.group != "item"]),
    )


def _class_levels(beyond: Beyond, fields: Loose) -> ClassLevels:
    return ClassLevels(
        fields["definition.name"].name,
        beyond.level_in(fields),
        fields["subclassDefinition.name"].name,
        fields["definition.hitDice"].number,
        beyond_numbers.casting_ability(fields),
        _casting(fields),
    )


def _casting(fields: Loose) -> Casting:
    if not beyond_numbers.casting_ability(fields):
        return "none" if "canCastSpells" in fields["definition"] else ""
    features = (each["definition.name"].word for each in fields["classFeatures"].each())
    if fields["definition.name"].word == "warlock" or "pact magic" in features:
        return "pact"
    rules = fields["definition.spellRules"]
    half: Casting = "half up" if rules["multiClassSpellSlotRounding"].number == _ROUNDS_UP else "half"
    kinds: dict[int, Casting] = {1: "full", 2: half, 3: "third"}
    return kinds.get(
        rules["multiClassSpellSlotDivisor"].number, "" if fields["definition.canCastSpells"] else "third"
    )


def _read_counters(beyond: Beyond, found: SheetFindings) -> None:
    data = beyond.data
    found.spent[names.HP] = data["removedHitPoints"].number
    found.left[names.TEMP_HP] = data["temporaryHitPoints"].number
    if data["preferences.progressionType"].number != _MILESTONES:
        found.left[names.XP] = data["currentXp"].number
    for each in beyond.classes:
        found.spent[names.hit_dice_line(each["definition.hitDice"].number)] += each["hitDiceUsed"].number
    for slots in data["spellSlots"].each():
        found.spent[names.slots_line(slots["level"].number)] = slots["used"].number
    found.spent[names.PACT_SLOTS] = sum(each["used"].number for each in data["pactMagic"].each())
    casters = [each for each in beyond.classes if _casting(each) not in ("none", "pact")]
    for each in beyond.classes:
        table = each["definition.spellRules.levelSpellSlots"].each()[beyond.level_in(each) :]
        row = [count.number for count in table[0].each()[:9]] if table else []
        if _casting(each) == "pact" and any(row):
            found.shown[names.PACT_SLOTS] = max(row)
        elif len(casters) == 1 and each is casters[0]:  # several share slots, as the rules work out
            found.shown |= {
                names.slots_line(level): count for level, count in enumerate(row, start=1) if count
            }


def _read_proficiencies(beyond: Beyond, found: SheetFindings) -> None:
    for grant in beyond.grants:
        name = grant.fields["friendlySubtypeName"].name or grant.subtype.replace("-", " ").title()
        if grant.type == "language":
            found.languages.append(name)
        elif grant.type == "proficiency" and grant.fields["entityTypeId"].number == _TOOL_TYPE:
            found.tools.append(name)
        elif grant.type == "proficiency":
            found.add_training(name)
    for custom in beyond.data["customProficiencies"].each():
        kind, name = custom["type"].number, custom["name"].name
        if kind in (_CUSTOM_TOOL, _CUSTOM_LANGUAGE):
            (found.tools if kind == _CUSTOM_TOOL else found.languages).append(name)
        elif kind == _CUSTOM_SKILL:
            found.doubt(f"The custom skill {name}")


def _report_the_rest(beyond: Beyond, found: SheetFindings) -> None:
    for switch in dict.fromkeys(
        each.switch for each in beyond.grants if each.switch and each.type == "bonus"
    ):
        found.doubt(f"“{switch}” was switched on, so its bonus is in the numbers")
    for creature in beyond.data["creatures"].each():
        found.doubt(f"The companion {creature['name'].name or creature['definition.name'].name}")
    if beyond.data["customDefenseAdjustments"]:
        found.doubt("Resistances and immunities that were added by hand")
    if "infuse item" in beyond.scales:
        found.doubt("Which items are infused, as the file does not say")
    for each in filter(lambda each: _lacks_subclass_spells(beyond, each), beyond.classes):
        found.doubt(
            f"The always prepared spells of {each['subclassDefinition.name'].name}, which the file lacks"
        )


def _lacks_subclass_spells(beyond: Beyond, fields: Loose) -> bool:
    """The service sends a 2014 domain's, circle's or oath's spells apart from the character."""
    levels, features = _class_levels(beyond, fields), fields["classFeatures"].each()
    if levels.name not in ("Cleric", "Druid", "Paladin", "Artificer") or open_subclass(levels):
        return False
    givers = (beyond.class_giving(each["componentId"].number) for each in beyond.data["spells.class"].each())
    has_list = any(each["definition.name"].word.endswith(" spells") for each in features)
    return has_list and all(each is not fields for each in givers)
