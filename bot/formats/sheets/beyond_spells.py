"""Reads a D&D Beyond character's spells."""

from dataclasses import replace

from bot.domain.dnd5e.names import CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Lingering, Points, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.formats.sheets.beyond_attacks import TIMINGS, dice_in
from bot.formats.sheets.beyond_modifiers import Beyond, ability_of
from bot.formats.sheets.beyond_numbers import casting_ability
from bot.formats.sheets.findings import SheetFindings
from bot.formats.sheets.loose_json import Loose
from bot.formats.sheets.own_powers import halves_on_save, minutes_of
from bot.formats.sheets.rich_text import plain_text

_APPLIES = 1  # the `type` of a spell's condition, where 2 removes it
_MORE_TARGETS = 1  # the `typeId` of what a higher slot does


def read_spells(beyond: Beyond, found: SheetFindings) -> None:
    """Add the spells of a character's classes, species, background and feats."""
    for listed in beyond.data["classSpells"].each():
        owner = next(
            (each for each in beyond.classes if each["id"].text == listed["characterClassId"].text), Loose()
        )
        spells = listed["spells"].each()
        # A class that knows its spells marks none as prepared.
        prepares = any(each["prepared"].flag for each in spells) and bool(
            owner["definition.spellPrepareType"]
        )
        for entry in spells:
            is_ready = not prepares or entry["prepared"].flag or entry["alwaysPrepared"].flag
            _add(beyond, found, entry, casting_ability(owner), is_prepared=is_ready)
    for group in ("class", "race", "background", "feat"):
        for entry in beyond.data["spells"][group].each():
            component = entry["componentId"].number
            if beyond.has_component(group, component):
                ability = casting_ability(beyond.class_giving(component)) if group == "class" else ""
                _add(beyond, found, entry, ability, is_prepared=True)


def spell_in(entry: Loose) -> Spell:
    """Make a spell of its structured fields and its text."""
    fields = entry["definition"]
    text, level = plain_text(fields["description"].text), fields["level"].number
    reach, duration = fields["range"], fields["duration"]
    higher = fields["atHigherLevels.higherLevelDefinitions"].each()
    effect = _effect(fields, text)
    power = Power(
        name=fields["name"].name,
        timing=TIMINGS.get(fields["activation.activationType"].number, Timing.ACTION),
        reach=5 if reach["origin"].word == "touch" else 0,
        range=reach["rangeValue"].number,
        area=reach["aoeValue"].number,
        around_user=reach["origin"].word == "self" and reach["aoeType"].word in ("sphere", "emanation"),
        targets_per_slot=int(any(each["typeId"].number == _MORE_TARGETS for each in higher)),
        effects=(effect,) if effect != Effect() else (),
        minutes=minutes_of(duration["durationInterval"].number, duration["durationUnit"].word),
        concentration=fields["concentration"].flag,
        text=text,
    )
    grows = level == 0 and any(
        each["atHigherLevels.higherLevelDefinitions"] for each in fields["modifiers"].each()
    )
    return Spell(
        power=power,
        level=level,
        school=fields["school"].name.lower(),
        ritual=fields["ritual"].flag,
        grows="dice" if grows else "",
        uses_weapon=fields["asPartOfWeaponAttack"].flag,
    )


def is_older(beyond: Beyond, entry: Loose) -> bool:
    """Say whether a spell is as the 2014 rules have it."""
    legacy = entry["definition.isLegacy"]
    return beyond.edition == 2014 if legacy.raw is None else legacy.flag


def _add(beyond: Beyond, found: SheetFindings, entry: Loose, ability: str, *, is_prepared: bool) -> None:
    spell, limit = spell_in(entry), entry["limitedUse"]
    is_at_will = entry["usesSpellSlot"].raw is False and not limit and not entry["castOnlyAsRitual"].flag
    found.add_spell(
        spell,
        is_older=is_older(beyond, entry),
        prepared=is_prepared,
        ability=ability_of(entry["spellCastingAbilityId"]) or ability,
        free_uses=-1 if is_at_will else beyond.uses(limit),
        spent=limit["numberUsed"].number,
    )


def _effect(fields: Loose, text: str) -> Effect:
    modifiers = fields["modifiers"].each()[:30]
    level = fields["level"].number

    def amounts(kind: str, *subtypes: str) -> list[Points]:
        chosen = (
            each for each in modifiers if each["type"].word == kind and each["subType"].word in subtypes
        )
        return [_points(each, level) for each in chosen if dice_in(each["die"] or each["dice"])]

    damage = amounts("damage", *DAMAGE_TYPES)
    kinds = list(dict.fromkeys(each.type for each in damage))
    if len(kinds) > 2 or (len(kinds) == 2 and f"{kinds[0]} damage and" not in text.lower()):
        alike = dict.fromkeys(each.type for each in damage if each.dice == damage[0].dice)
        damage = [replace(damage[0], type="/".join(alike))]  # one of them is chosen
    damage = [
        next(each for each in damage if each.type == kind) for kind in dict.fromkeys(d.type for d in damage)
    ]
    attack = fields["requiresAttackRoll"].flag
    save = ability_of(fields["saveDcAbilityId"]) if fields["requiresSavingThrow"].flag and not attack else ""
    imposed = (
        each["conditionId"].number for each in fields["conditions"].each() if each["type"].number == _APPLIES
    )
    conditions = [CONDITIONS[each - 1] for each in imposed if 1 <= each <= len(CONDITIONS)]
    return Effect(
        attack=attack,
        save=save,
        damage=tuple(damage),
        half=bool(save and damage) and halves_on_save(text, unsaid=level > 0),
        gives=(Lingering(conditions[0]),) if save and len(conditions) == 1 else (),
        healing=next(iter(amounts("bonus", "hit-points")), None),
        temp_hp=next(iter(amounts("bonus", "temporary-hit-points")), None),
    )


def _points(modifier: Loose, level: int) -> Points:
    steps = modifier["atHigherLevels.higherLevelDefinitions"].each() if level else []
    step = next((dice_in(each["dice"]) for each in steps if each["level"].number == 1), None)
    return Points(
        str(dice_in(modifier["die"] or modifier["dice"])),
        modifier["subType"].word if modifier["type"].word == "damage" else "",
        adds_ability=modifier["usePrimaryStat"].flag,
        per_slot=str(step) if step else "",
    )
