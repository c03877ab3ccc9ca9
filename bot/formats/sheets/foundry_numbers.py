"""The final numbers that Foundry shows for a character: AC, HP, saves, skills, speed and spellcasting."""

import math
from collections.abc import Iterator

from bot.domain.dnd5e import names
from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.formats.sheets.findings import Casting
from bot.formats.sheets.foundry_actor import Actor, ActorItem
from bot.formats.sheets.loose_json import Loose

SKILL_KEYS = dict(zip((
    "acr", "ani", "arc", "ath", "dec", "his", "ins", "itm", "inv", "med", "nat", "prc", "prf", "per", "rel", "slt",
    "ste", "sur"), SKILLS, strict=True))  # fmt: skip
SUITS = ("light", "medium", "heavy")
_AC_FORMULAS = {
    "mage": "13 + @abilities.dex.mod",
    "draconic": "13 + @abilities.dex.mod",
    "unarmoredmonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
    "unarmoredbarb": "10 + @abilities.dex.mod + @abilities.con.mod",
    "unarmoredbard": "10 + @abilities.dex.mod + @abilities.cha.mod",
}
_CASTINGS: dict[str, Casting] = {
    "full": "full", "half": "half", "artificer": "half up", "third": "third", "pact": "pact", "none": "none",
}  # fmt: skip
_FORMULAS_LIMIT = 20
_FEET_IN_A_METRE = 10 / 3  # as the rules convert them


def shown_numbers(actor: Actor) -> dict[str, int]:
    """Give each final number, by the name of its line on a sheet."""
    shown = {names.AC: _armour_class(actor), names.INITIATIVE: _initiative(actor)}
    shown[names.SPEED] = speed_in_feet(actor, actor.system["attributes.movement.walk"].text)
    if maximum := _maximum_hp(actor):
        shown[names.HP] = maximum + actor.number("attributes.hp.tempmax")
    for ability in ABILITIES:
        bonus = actor.number(f"abilities.{ability.lower()}.bonuses.save", "bonuses.abilities.save")
        shown[names.save_line(ability)] = (
            actor.modifier(ability) + actor.proficiency * has_save(actor, ability) + bonus
        )
    shown |= {skill: _skill(actor, key) for key, skill in SKILL_KEYS.items()}
    passive = actor.number("skills.prc.bonuses.passive") + 5 * actor.flags["observantFeat"].flag
    edge = actor.number("skills.prc.roll.mode")
    shown[names.PASSIVE_PERCEPTION] = 10 + shown["Perception"] + passive + 5 * ((edge > 0) - (edge < 0))
    if ability := next(filter(None, (casting_of(actor, each)[1] for each in actor.classes)), ""):
        base = actor.proficiency + actor.modifier(ability)
        shown[names.SPELL_ATTACK] = base + actor.number("bonuses.rsak.attack", "rolls.attack.bonus")
        shown[names.SPELL_DC] = 8 + base + actor.number("bonuses.spell.dc")
    return shown


def has_save(actor: Actor, ability: str) -> bool:
    """Say whether a save adds proficiency."""
    proficient = actor.system[f"abilities.{ability.lower()}.proficient"]
    return (
        actor.flags["diamondSoul"].flag
        or proficient.raw is True
        or proficient.word == "true"
        or actor.total(proficient).number >= 1
    )


def skill_share(actor: Actor, key: str) -> float:
    """Give how many times a skill adds proficiency."""
    return min(max(actor.total(actor.system[f"skills.{key}.value"]).number, 0), 2)


def hit_die_of(character_class: ActorItem) -> int:
    """Give the sides of a class's hit die, or 0 if the file does not say."""
    written = character_class.system["hd.denomination"] or character_class.system["hitDice"]
    return Loose(written.word.rpartition("d")[2]).number


def casting_of(actor: Actor, character_class: ActorItem) -> tuple[Casting, str]:
    """Give how a class gains slots and its ability. They are empty if the file leaves them to the rules."""
    casting: Casting = ""
    for item in filter(None, (actor.subclass_of(character_class), character_class)):
        fields = item.system["spellcasting"]
        casting = _CASTINGS.get((fields["progression"] or fields).word, casting)
        if casting not in ("", "none"):
            ability = fields["ability"].word.upper()
            rounds_up = casting == "half" and actor.edition == 2024
            return (
                "half up" if rounds_up else casting,
                ability if ability in ABILITIES else actor.spell_ability,
            )
    return casting, ""


def speed_in_feet(actor: Actor, formula: str) -> int:
    """Work out a speed, which a table may keep in metres."""
    units = actor.system["attributes.movement.units"] or (
        actor.species.system["movement.units"] if actor.species else Loose()
    )
    speed = actor.total(formula).number + (
        actor.number("attributes.movement.bonus") if formula != actor.base_speed else 0
    )
    return round(speed * (_FEET_IN_A_METRE if units.word == "m" else 1))


def _armour_class(actor: Actor) -> int:
    fields = actor.system["attributes.ac"]
    calculation = fields["calc"].word
    if (
        "calc" not in actor.stored["attributes.ac"] and fields["value"].text
    ):  # the oldest keep the number itself
        return actor.number("attributes.ac.value", "attributes.ac.bonus")
    if fields["override"].text:
        return actor.number("attributes.ac.override")
    if calculation == "flat" and fields["flat"].text:
        return actor.number("attributes.ac.flat")
    worn = [each for each in actor.of_type("equipment") if each.system["equipped"].flag]
    suit = next(
        (each for each in worn if each.subtype in (*SUITS, "natural") and each.system["armor.value"]), None
    )
    shield = next((each for each in worn if each.subtype == "shield"), None)
    dexterity = actor.modifier("DEX")
    if suit and suit.subtype == "heavy":
        dexterity = 0
    elif suit and suit.system["armor.dex"].text:
        dexterity = min(dexterity, actor.total(suit.system["armor.dex"]).whole)
    armour = _rating(actor, suit) if suit else 10
    parts = {"attributes.ac.armor": armour, "attributes.ac.dex": dexterity, "attributes.ac.base": armour}
    formulas = {"natural": fields["flat"].text, "custom": fields["formula"].text, **_AC_FORMULAS}
    usable = [formulas.get(calculation, "")]
    if "calcs" in actor.stored["attributes.ac"]:  # from version 6, the best of several counts
        usable += _usable_formulas(fields, formulas, is_armoured=bool(suit), has_shield=bool(shield))
    base = max(actor.total(each, **parts).whole for each in usable) or armour + dexterity
    total = base + (_rating(actor, shield) if shield else 0) + actor.number("attributes.ac.bonus")
    return max(total, actor.number("attributes.ac.min"))


def _usable_formulas(
    fields: Loose, formulas: dict[str, str], *, is_armoured: bool, has_shield: bool
) -> Iterator[str]:
    for name in fields["calcs"].words():
        if name == ("armored" if is_armoured else "unarmored"):
            yield "@attributes.ac.armor + @attributes.ac.dex"
        elif not (is_armoured and name in _AC_FORMULAS) and not (has_shield and name == "unarmoredmonk"):
            yield formulas.get(name, "")
    for own in fields["formulas"].each()[:_FORMULAS_LIMIT]:
        if own["armored"].raw is not (not is_armoured) and own["shielded"].raw is not (not has_shield):
            yield own["formula"].text


def _rating(actor: Actor, piece: ActorItem) -> int:
    magic = 0 if piece.lacks_attunement else actor.total(piece.system["armor.magicalBonus"]).whole
    return actor.total(piece.system["armor.value"]).whole + magic


def _maximum_hp(actor: Actor) -> int:
    """Give the maximum, which is stored only by older versions or if it was set by hand. 0 leaves it to the rules."""
    if actor.stored["attributes.hp.max"].number > 0:
        return actor.number("attributes.hp.max")
    total = 0
    for character_class in actor.classes:
        die, levels = hit_die_of(character_class), actor.level_in(character_class)
        rolls = next((each["value"] for each in character_class.advancements("HitPoints")), Loose())
        if not die:
            return 0
        for level in range(1, levels + 1):
            roll, is_first = rolls[str(level)], level == 1 and character_class is actor.classes[0]
            is_full = roll.word == "max" or (is_first and not roll)
            total += max((roll.number or (die if is_full else die // 2 + 1)) + actor.modifier("CON"), 1)
    bonus = actor.number("attributes.hp.bonuses.level") * actor.level + actor.number(
        "attributes.hp.bonuses.overall"
    )
    return total and total + bonus


def _check(actor: Actor, ability: str, share: float, *, is_for_jacks: bool = True) -> int:
    """Give the bonus of a check, in which some features add half of proficiency to the untrained."""
    trained = math.floor(actor.proficiency * share)
    if (
        share < 1
        and actor.flags["remarkableAthlete"].flag
        and actor.edition == 2014
        and ability in ABILITIES[:3]
    ):
        trained = math.ceil(actor.proficiency / 2)
    elif share < 1 and actor.flags["jackOfAllTrades"].flag and is_for_jacks:
        trained = actor.proficiency // 2
    bonus = actor.number(f"abilities.{ability.lower()}.bonuses.check", "bonuses.abilities.check")
    return actor.modifier(ability) + trained + bonus


def _skill(actor: Actor, key: str) -> int:
    ability = actor.system[f"skills.{key}.ability"].word.upper()
    ability = ability if ability in ABILITIES else SKILLS[SKILL_KEYS[key]]
    bonus = actor.number(
        f"skills.{key}.bonuses.check", "bonuses.abilities.skill", mod=actor.modifier(ability)
    )
    return _check(actor, ability, skill_share(actor, key)) + bonus


def _initiative(actor: Actor) -> int:
    fields, is_alert, is_older = (
        actor.system["attributes.init"],
        actor.flags["initiativeAlert"].flag,
        actor.edition == 2014,
    )
    ability = fields["ability"].word.upper() if fields["ability"].word.upper() in ABILITIES else "DEX"
    # Older versions keep the player's bonus in `value`, and work `bonus` out from it.
    is_old_layout = "value" in actor.stored["attributes.init"] and not isinstance(
        actor.stored["attributes.init.bonus"].raw, str
    )
    bonus = actor.number("attributes.init.value" if is_old_layout else "attributes.init.bonus")
    return (
        _check(actor, ability, is_alert and not is_older, is_for_jacks=is_older)
        + bonus
        + 5 * (is_alert and is_older)
    )
