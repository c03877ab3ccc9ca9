"""Reads an actor exported from Foundry's dnd5e system, of any version: with `system`, or the older `data`."""

import re

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Build, Character, ClassLevels
from bot.domain.dnd5e.names import ABILITIES, COINS, CONDITIONS, SIZES
from bot.domain.errors import LongtaleError
from bot.formats.sheets import foundry_numbers
from bot.formats.sheets.findings import SheetFindings
from bot.formats.sheets.foundry_actor import Actor, ActorItem
from bot.formats.sheets.foundry_effects import changes_of, is_brief, seconds_of
from bot.formats.sheets.foundry_items import defences, read_items
from bot.formats.sheets.foundry_numbers import SKILL_KEYS
from bot.formats.sheets.loose_json import Loose

_SIZES = dict(zip(("tiny", "sm", "med", "lg", "huge", "grg"), SIZES, strict=True))
_TRAINING = {
    "lgt": "light",
    "med": "medium",
    "hvy": "heavy",
    "shl": "shield",
    "sim": "simple",
    "mar": "martial",
}
_LANGUAGES = {"cant": "Thieves' Cant", "deep": "Deep Speech", "sign": "Common Sign Language"}
_TOOLS = {
    "alchemist": "Alchemist's Supplies", "brewer": "Brewer's Supplies", "calligrapher": "Calligrapher's Supplies",
    "painter": "Painter's Supplies", "cook": "Cook's Utensils", "disg": "Disguise Kit", "forg": "Forgery Kit",
    "herb": "Herbalism Kit", "pois": "Poisoner's Kit", "navg": "Navigator's Tools", "thief": "Thieves' Tools",
    "art": "Artisan's Tools", "game": "Gaming Set", "music": "Musical Instrument", "card": "Playing Cards",
    **{each: f"{each.title()}'s Tools" for each in (
        "carpenter", "cartographer", "cobbler", "glassblower", "jeweler", "leatherworker", "mason", "potter", "smith",
        "tinker", "weaver", "woodcarver")},
}  # fmt: skip
_NOTES = {
    "Personality": "trait", "Ideals": "ideal", "Bonds": "bond", "Flaws": "flaw", "Appearance": "appearance",
    "Faith": "faith", "Backstory": "biography.value",
}  # fmt: skip


def read_foundry(document: Loose) -> Character | None:
    """Read a character, or give None if the JSON is not Foundry's."""
    if not _is_foundrys(document):
        return None
    _require_5e_character(document)
    actor = Actor(document)
    found = SheetFindings("Foundry", document["name"].name, actor.scores)
    found.shown |= foundry_numbers.shown_numbers(actor)
    found.coins = {
        coin: (actor.system["currency"][coin]["value"] or actor.system["currency"][coin]).number
        for coin in COINS
    }
    found.unaided_scores = {
        each: actor.stored[f"abilities.{each.lower()}.value"].number or 10 for each in ABILITIES
    }
    if not actor.classes:
        found.shown[names.LEVEL] = actor.level
    _read_counters(actor, found)
    _read_proficiencies(actor, found)
    read_items(actor, found)
    for heading, path in _NOTES.items():
        found.add_note(heading, actor.system["details"][path].text)
    _read_effects(actor, found)
    build = _build(actor)
    for formula in actor.misread:
        found.doubt(f"The formula {formula}")
    return found.character(build)


def _is_foundrys(document: Loose) -> bool:
    """Tell an actor or an item, of any game."""
    has_fields = (document["system"] or document["data"]).is_object and bool(document["type"].text)
    marks = ("_stats", "items", "effects", "prototypeToken", "token", "ownership", "permission")
    return (
        has_fields
        and "spec" not in document
        and ("flags" in document or "img" in document or "items" in document)
        and any(each in document for each in marks)
    )


def _require_5e_character(document: Loose) -> None:
    fields, name = document["system"] or document["data"], document["name"].name
    game = (
        document["_stats.systemId"]
        or document["_stats.exportSource.systemId"]
        or document["flags.exportSource.system"]
    ).name
    if game not in ("", "dnd5e"):
        raise LongtaleError(
            "That Foundry file is for the system “{game}”, and I can read only dnd5e's.", game=game
        )
    if document["type"].word != "character":
        raise LongtaleError(
            "“{name}” is of the type “{kind}” in Foundry, and not a player's character. In the Actors tab, "
            "right-click the character and choose Export Data.",
            name=name,
            kind=document["type"].name,
        )
    if (
        not all("value" in fields["abilities"][each.lower()] for each in ABILITIES)
        or "saves" in fields
        or "savingThrows" in fields["attributes"]
    ):
        raise LongtaleError("“{name}” is a Foundry character of some other game than D&D 5e.", name=name)


def _build(actor: Actor) -> Build:
    details = actor.system["details"]
    background = next(iter(actor.of_type("background")), None)
    shares = {skill: foundry_numbers.skill_share(actor, key) for key, skill in SKILL_KEYS.items()}
    mastered = actor.system["traits.weaponProf.mastery.value"].words()
    return Build(
        classes=tuple(_class_levels(actor, each) for each in actor.classes),
        edition=actor.edition,
        species=_species_name(actor.species.name if actor.species else details["race"].name),
        background=background.name if background else details["background"].name,
        size=_SIZES.get(actor.system["traits.size"].word, "medium"),
        speed=foundry_numbers.speed_in_feet(actor, actor.base_speed),
        saves=tuple(each for each in ABILITIES if foundry_numbers.has_save(actor, each)),
        skills=tuple(skill for skill, share in shares.items() if share >= 1),
        expertise=tuple(skill for skill, share in shares.items() if share >= 2),
        masteries=tuple(mastered),
        boons=defences(actor.stored["traits"]),
    )


def _species_name(name: str) -> str:
    """Turn `Elf, High` round."""
    kind, comma, lineage = name.partition(", ")
    return f"{lineage} {kind}" if comma else name


def _class_levels(actor: Actor, item: ActorItem) -> ClassLevels:
    subclass = actor.subclass_of(item)
    casting, ability = foundry_numbers.casting_of(actor, item)
    named = subclass.name if subclass else item.system["subclass"].name
    return ClassLevels(
        item.name, actor.level_in(item), named, foundry_numbers.hit_die_of(item), ability, casting
    )


def _read_counters(actor: Actor, found: SheetFindings) -> None:
    system = actor.system
    if (hp := system["attributes.hp.value"].maybe) is not None:
        found.left[names.HP] = hp
    found.left[names.TEMP_HP] = system["attributes.hp.temp"].number
    found.left[names.XP] = system["details.xp.value"].number
    for each in actor.classes:
        used = (each.system["hd.spent"] or each.system["hitDiceUsed"]).number
        found.spent[names.hit_dice_line(foundry_numbers.hit_die_of(each))] += used
    lines = {"pact": names.PACT_SLOTS} | {f"spell{level}": names.slots_line(level) for level in range(1, 10)}
    for key, line in lines.items():
        slots = system["spells"][key]
        if slots["override"].text:
            found.shown[line] = actor.total(slots["override"]).whole
        elif slots["max"].number:  # only older versions store it
            found.shown[line] = slots["max"].number
        if slots["value"].maybe is not None:
            found.left[line] = slots["value"].number


def _read_proficiencies(actor: Actor, found: SheetFindings) -> None:
    traits = actor.system["traits"]

    def listed(key: str, known: dict[str, str]) -> list[str]:
        own = (Loose(each).name for each in re.split("[;,]", traits[key]["custom"].text[:1_000]))
        return [*(known.get(each, each.title()) for each in traits[key]["value"].words()), *own]

    for each in (*listed("armorProf", _TRAINING), *listed("weaponProf", _TRAINING)):
        found.add_training(each)
    found.languages += listed("languages", _LANGUAGES)
    found.tools += listed("toolProf", _TOOLS)
    found.tools += (
        _TOOLS.get(key, key.title()) for key, tool in actor.system["tools"].pairs() if tool["value"]
    )


def _read_effects(actor: Actor, found: SheetFindings) -> None:
    if level := actor.system["attributes.exhaustion"].number:
        found.add_condition("exhaustion", level)
    for effect, _ in actor.effects:
        name = (effect["name"] or effect["label"]).name
        statuses = (*effect["statuses"].words(), effect["flags.core.statusId"].word)
        conditions = [each for each in statuses if each in CONDITIONS and each != "exhaustion"]
        for condition in conditions:
            found.add_condition(condition)
        if seconds_of(effect) and changes_of(effect) and not conditions:
            found.doubt(
                f"{name} was in effect, and is {'left out of' if is_brief(effect) else 'counted in'} the numbers"
            )
