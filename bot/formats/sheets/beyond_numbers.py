"""The final numbers that D&D Beyond shows for a character: AC, HP, saves, skills, speed and spellcasting."""

import math
from collections.abc import Iterator

from bot.domain.dnd5e import names
from bot.domain.dnd5e.names import ABILITIES, SKILLS
from bot.formats.sheets.beyond_modifiers import Beyond, Custom, Grant, ability_of, armour_kind, slug
from bot.formats.sheets.findings import ABILITY_WORDS
from bot.formats.sheets.loose_json import Loose

_SUITS = ("light", "medium", "heavy")
_FIXED_HIT_POINTS, _WALKING = 1, 1
_SKILL_IDS = {name: number for number, name in enumerate(sorted(SKILLS, key=lambda name: (
    ABILITIES.index(SKILLS[name]), name)), start=2)}  # fmt: skip
_CUSTOM_SHARES = {1: 0.0, 2: 0.5, 3: 1.0, 4: 2.0}  # of proficiency, by the level that a player picks


def shown_numbers(beyond: Beyond) -> dict[str, int]:
    """Give each final number, by the name of its line on a sheet."""
    shown = {names.AC: _armour_class(beyond), names.HP: _maximum_hp(beyond), names.SPEED: _speed(beyond)}
    shown[names.INITIATIVE] = _initiative(beyond)
    shown |= {names.save_line(ability): _save(beyond, ability) for ability in ABILITIES}
    shown |= {skill: _skill(beyond, skill) for skill in SKILLS}
    passive = 10 + shown["Perception"] + beyond.bonus("passive-perception")
    shown[names.PASSIVE_PERCEPTION] = beyond.custom(Custom.PASSIVE_PERCEPTION).number or passive
    if caster := next(filter(casting_ability, beyond.classes), None):
        base = beyond.proficiency + beyond.modifier(casting_ability(caster))
        own = slug(caster["definition.name"].name)
        shown[names.SPELL_ATTACK] = base + beyond.bonus("spell-attacks", f"{own}-spell-attacks")
        shown[names.SPELL_DC] = 8 + base + beyond.bonus("spell-save-dc", f"{own}-spell-save-dc")
    return shown


def casting_ability(character_class: Loose) -> str:
    """Name the ability that a class casts with, if it or its subclass casts."""
    parts = (character_class["definition"], character_class["subclassDefinition"])
    if not any(each["canCastSpells"].flag for each in parts):
        return ""
    return next(filter(None, (ability_of(each["spellCastingAbilityId"]) for each in parts)), "")


def save_share(beyond: Beyond, ability: str) -> float:
    """Give how many times a save adds proficiency."""
    custom = beyond.custom(Custom.SAVE_PROFICIENCY, ABILITIES.index(ability) + 1).number
    own = _share(beyond, f"{ABILITY_WORDS[ability]}-saving-throws", "saving-throws")
    return _CUSTOM_SHARES.get(custom, own)


def skill_share(beyond: Beyond, skill: str) -> float:
    """Give how many times a skill adds proficiency."""
    custom = beyond.custom(Custom.SKILL_PROFICIENCY, _SKILL_IDS[skill]).number
    return _CUSTOM_SHARES.get(custom, _share(beyond, *_skill_subtypes(beyond, skill)))


def base_speed(beyond: Beyond) -> int:
    """Give the walking speed of the character's species."""
    innate = map(beyond.amount, beyond.find("set", "innate-speed-walking", "speed-walking"))
    return max([beyond.data["race.weightSpeeds.normal.walk"].number or 30, *innate])


def _share(beyond: Beyond, *subtypes: str) -> float:
    shares = {"expertise": 2, "twice-proficiency": 2, "proficiency": 1}
    shares_of_half = dict.fromkeys(("half-proficiency", "half-proficiency-round-up"), 0.5)
    return next(
        (share for kind, share in (shares | shares_of_half).items() if beyond.has(kind, *subtypes)), 0
    )


def _from_proficiency(beyond: Beyond, share: float, *subtypes: str) -> int:
    rounded = math.ceil if beyond.has("half-proficiency-round-up", *subtypes) else math.floor
    return rounded(beyond.proficiency * share)


def _skill_ability(beyond: Beyond, skill: str) -> str:
    return ability_of(beyond.custom(Custom.SKILL_ABILITY, _SKILL_IDS[skill])) or SKILLS[skill]


def _skill_subtypes(beyond: Beyond, skill: str) -> tuple[str, ...]:
    return slug(skill), "ability-checks", f"{ABILITY_WORDS[_skill_ability(beyond, skill)]}-ability-checks"


def _skill(beyond: Beyond, skill: str) -> int:
    number, subtypes = _SKILL_IDS[skill], _skill_subtypes(beyond, skill)
    if (override := beyond.custom(Custom.SKILL, number).maybe) is not None:
        return override
    return (
        beyond.modifier(_skill_ability(beyond, skill))
        + _from_proficiency(beyond, skill_share(beyond, skill), *subtypes)
        + beyond.bonus(*subtypes)
        + sum(beyond.custom(each, number).number for each in (Custom.SKILL_MISC, Custom.SKILL_MAGIC))
    )


def _save(beyond: Beyond, ability: str) -> int:
    number = ABILITIES.index(ability) + 1
    if (override := beyond.custom(Custom.SAVE, number).maybe) is not None:
        return override
    return (
        beyond.modifier(ability)
        + _from_proficiency(beyond, save_share(beyond, ability))
        + beyond.bonus("saving-throws", f"{ABILITY_WORDS[ability]}-saving-throws")
        + sum(beyond.custom(each, number).number for each in (Custom.SAVE_MISC, Custom.SAVE_MAGIC))
    )


def _initiative(beyond: Beyond) -> int:
    subtypes = ("initiative", "dexterity-ability-checks")
    trained = _from_proficiency(beyond, _share(beyond, *subtypes), *subtypes)
    return beyond.modifier("DEX") + trained + beyond.bonus("initiative")


def _maximum_hp(beyond: Beyond) -> int:
    data = beyond.data
    if override := data["overrideHitPoints"].number:
        return override
    base = data["baseHitPoints"].number
    dice = [(each["definition.hitDice"].number, beyond.level_in(each)) for each in beyond.classes]
    if (data["preferences.hitPointType"].number == _FIXED_HIT_POINTS or not base) and all(
        die for die, _ in dice
    ):
        # With fixed hit points the stored number is not used, and may be stale.
        base = sum((die // 2 + 1) * levels for die, levels in dice) + dice[0][0] // 2 - 1
    each_level = sum(
        beyond.amount(each) * each.levels for each in beyond.find("bonus", "hit-points-per-level")
    )
    # A bonus with dice, or on something that is used up, is healing.
    lasting = (each for each in beyond.find("bonus", "hit-points") if not each.fields["dice.diceCount"])
    once = sum(beyond.amount(each) for each in lasting if not each.restriction)
    return base + beyond.modifier("CON") * beyond.level + each_level + once + data["bonusHitPoints"].number


def _worn(beyond: Beyond, *kinds: str) -> list[Loose]:
    equipped = (each for each in beyond.inventory if each["equipped"].flag)
    return [each for each in equipped if armour_kind(each) in kinds]


def _armour_class(beyond: Beyond) -> int:
    if override := beyond.custom(Custom.AC).number:
        return override
    suits, shields = _worn(beyond, *_SUITS), _worn(beyond, "shield")
    bonuses = beyond.find("bonus", "armor-class")
    pieces = {each["id"].number for each in (*suits, *shields)}
    on_pieces = [each for each in bonuses if each.group == "item" and each.component in pieces]

    def rating(piece: Loose) -> int:
        """Only the best suit and the best shield count, each with its own magic."""
        magic = (each for each in on_pieces if each.component == piece["id"].number)
        return piece["definition.armorClass"].number + sum(map(beyond.amount, magic))

    armoured = beyond.bonus("armored-armor-class", restricted_too=True)
    ways = [rating(suit) + _dexterity_in(beyond, suit) + armoured for suit in suits]
    base = max([*ways, *_unarmoured_ways(beyond, is_armoured=bool(suits), has_shield=bool(shields))])
    if own_base := beyond.custom(Custom.BASE_ARMOUR).number:
        base = own_base + armoured * bool(suits)
    held = [each for each in beyond.inventory if each["equipped"].flag and each["definition.damage"]]
    has_two = len(held) > 1 and any(beyond.custom(Custom.OFF_HAND, each["id"]).flag for each in held)
    in_hand = max(
        [beyond.bonus("dual-wield-armor-class", restricted_too=True) * has_two, *map(rating, shields)]
    )
    others = sum(
        beyond.amount(each) for each in bonuses if each.group != "item" or each.component not in pieces
    )
    return (
        base + in_hand + others + beyond.custom(Custom.AC_MAGIC).number + beyond.custom(Custom.AC_MISC).number
    )


def _dexterity_in(beyond: Beyond, suit: Loose) -> int:
    dexterity, kind = beyond.modifier("DEX"), armour_kind(suit)
    if kind == "medium":
        raised = beyond.find("set", "ac-max-dex-armored-modifier", "ac-max-dex-modifier")
        return min(dexterity, max([2, *map(beyond.amount, raised)]))
    return dexterity if kind == "light" else 0


def _unarmoured_ways(beyond: Beyond, *, is_armoured: bool, has_shield: bool) -> Iterator[int]:
    """Give the AC by each way that needs no armour. Natural armour still serves one who wears worse."""
    dexterity = beyond.modifier("DEX")
    bonuses = beyond.find("bonus", "unarmored-armor-class")
    usable = (each for each in bonuses if not (has_shield and "shield" in each.restriction))
    bonus = 0 if is_armoured else sum(map(beyond.amount, usable))
    if not is_armoured:
        yield 10 + dexterity + bonus
    limits = {
        (each.group, each.component): beyond.amount(each)
        for each in beyond.find("set", "ac-max-dex-modifier")
    } | {(each.group, each.component): 0 for each in beyond.find("ignore", "unarmored-dex-ac-bonus")}
    for way in beyond.find("set", "unarmored-armor-class"):
        if way.group == "race" or not is_armoured:
            limit = limits.get((way.group, way.component), dexterity)
            yield 10 + beyond.amount(way) + (min(dexterity, limit) if limit else 0) + bonus
    yield from map(beyond.amount, beyond.find("set", "minimum-base-armor"))


def _speed(beyond: Beyond) -> int:
    for custom in beyond.data["customSpeeds"].each():
        if custom["movementId"].number == _WALKING and custom["distance"].number:
            return custom["distance"].number
    heavy = _worn(beyond, "heavy")

    def applies(grant: Grant) -> bool:
        return not heavy if "heavy armor" in grant.restriction else not grant.restriction

    speed = base_speed(beyond) + sum(
        map(beyond.amount, filter(applies, beyond.find("bonus", "speed", "speed-walking")))
    )
    if not _worn(beyond, *_SUITS, "shield"):
        speed += beyond.bonus("unarmored-movement", restricted_too=True)
    is_too_heavy = any(each["definition.strengthRequirement"].number > beyond.scores["STR"] for each in heavy)
    is_unhindered = beyond.find("ignore", "heavy-armor-speed-reduction") or beyond.find(
        "speed-reduction", "remove"
    )
    return speed - 10 * (is_too_heavy and not is_unhindered)
