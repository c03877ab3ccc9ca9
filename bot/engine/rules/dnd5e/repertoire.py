"""All that a creature can use, with its final numbers and what it costs, and which of it a name means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import SPELL_ATTACK, SPELL_DC
from bot.domain.dnd5e.powers import Effect, Points, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.compiled import closest, key_of
from bot.engine.rules.dnd5e.creatures import ability_bonus, counter_of
from bot.engine.rules.dnd5e.encounters import proficiency_of
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.plain_dice import added, flat_part
from bot.engine.rules.dnd5e.scores import level_of, proficiency, stat
from bot.engine.rules.dnd5e.spellcasting import spell_ability, spells_of
from bot.engine.rules.dnd5e.spells import find_spell

_CANTRIP_LEVELS = (5, 11, 17)  # at which cantrips grow
_BASE_DC, _SHILLELAGH = 8, "Shillelagh"
_SPENDS_ONE = re.compile(
    r"\b(?:expend|spend)(?:ing)? (?:one|an?|1) (?:use of )?(?:of )?(?:your )?([\w ]{1,40})", re.I
)
_FISTS = {"unarmed", "barehands", "fist", "fists", "punch", "kick"}


@dataclass(frozen=True, slots=True)
class Usable:
    """A power as one creature has it."""

    power: Power
    to_hit: int = 0
    dc: int = 0
    modifier: int = 0
    caster_level: int = 1
    spell: Spell | None = None
    level: int = 0  # of a spell, the least that it is cast at
    needs_slot: bool = False
    free_casts: str = ""  # the counter that is spent before any slot
    is_prepared: bool = True
    through: str = ""  # the action or item by which a spell is cast
    is_attack: bool = False  # one with a weapon or a part of the body, as the Attack action makes

    @property
    def name(self) -> str:
        """What it is called."""
        return self.power.name

    @property
    def cantrip_steps(self) -> int:
        """What a cantrip's dice or beams are multiplied by."""
        return 1 + sum(self.caster_level >= level for level in _CANTRIP_LEVELS)

    @property
    def is_harmful(self) -> bool:
        """Whether it is aimed at foes."""
        if self.power.strikes or (self.spell and self.spell.uses_weapon):
            return True
        return any(
            each.attack or each.save or each.damage or each.kills_up_to or each.only_up_to
            or any(it.mark and not it.on_user for it in each.gives)
            for each in self.power.effects
        )  # fmt: skip


@dataclass(frozen=True, slots=True)
class _Unspent:
    """A sheet, as far as its repertoire goes: wounds and spent slots make no other."""

    sheet: Sheet = field(compare=False)  # which keeps alive what `key` has the ids of
    key: tuple[object, ...]


def repertoire(sheet: Sheet) -> tuple[Usable, ...]:
    """List a creature's attacks, then its features and items, and then its spells."""
    lines = (
        (each.name, each.text, each.audience)
        for each in sheet.entries.values()
        if each.section in (Section.STAT, Section.ITEM) or each.name == _SHILLELAGH
    )
    return _repertoire(_Unspent(sheet, (id(sheet.build), id(sheet.monster), sheet.player_id, *lines)))


@lru_cache(maxsize=64)
def _repertoire(of: _Unspent) -> tuple[Usable, ...]:
    """A fight asks for each fighter's many times a turn."""
    return tuple(_of_monster(of.sheet, of.sheet.monster) if of.sheet.monster else _of_character(of.sheet))


def find_usable(known: Sequence[Usable], typed: str) -> Usable | None:
    """Find what a name means: in full, by another edition's name, by a part of it, or misspelt."""
    named: dict[str, Usable] = {}
    for each in known:
        named.setdefault(key_of(each.name), each)
    for each in known:
        named.setdefault(key_of(each.through), each)
    named.pop("", None)
    key = "unarmedstrike" if key_of(typed) in _FISTS else key_of(typed)
    if key == "paladinssmite" and "divinesmite" in named:  # the feature only grants the spell
        return named["divinesmite"]
    if found := named.get(key) or named.get(key.removesuffix("s")):
        return found
    if spell := find_spell(typed):  # one spell is never taken for another
        return named.get(key_of(spell.name))
    words = set(fold(typed).split())
    alike = (
        each
        for each in sorted(named.values(), key=lambda each: not (each.power.effects or each.power.strikes))
        if (words and words <= set(fold(each.name).split()))
        or (each.is_attack and len(key) > 2 and (key in key_of(each.name) or key_of(each.name) in key))
    )
    return next(alike, None) or closest(named, typed)


def as_cast_by(sheet: Sheet, spell: Spell, ability: str = "") -> Usable:
    """Give a spell with a character's numbers. Their sheet's own attack and DC count, as they may have been set."""
    usual = spell_ability(sheet) or max(("INT", "WIS", "CHA"), key=lambda each: ability_bonus(sheet, each))
    modifier, plain = ability_bonus(sheet, ability or usual), proficiency(sheet) + ability_bonus(sheet, usual)
    shift, to_hit = modifier - ability_bonus(sheet, usual), stat(sheet, SPELL_ATTACK)
    power = replace(spell.power, trigger="") if spell.uses_weapon else spell.power
    return Usable(
        power, (plain if to_hit is None else to_hit) + shift, (stat(sheet, SPELL_DC) or _BASE_DC + plain) + shift,
        modifier, level_of(sheet), spell, spell.level, needs_slot=spell.level > 0,
    )  # fmt: skip


def as_used_by(sheet: Sheet, power: Power) -> Usable:
    """Give a power that is no spell with a creature's numbers."""
    monster = sheet.monster
    ability = power.ability or ("" if monster else spell_ability(sheet))
    modifier = ability_bonus(
        sheet, ability or max(("STR", "DEX"), key=lambda each: ability_bonus(sheet, each))
    )
    bonus = modifier + (proficiency_of(monster.challenge) if monster else proficiency(sheet))
    is_bodily = monster is not None or not {"weapon", "unarmed"}.isdisjoint(power.properties)
    is_attack = is_bodily and not power.trigger and any(each.attack for each in power.effects[:1])
    to_hit = bonus if power.to_hit is None else power.to_hit
    return Usable(power, to_hit, _BASE_DC + bonus, modifier, is_attack=is_attack)


def by_casting_ability(weapon: Usable, cast: Usable, dice: str = "") -> Usable:
    """Give a weapon's attack as a spell leaves it: by the caster's ability, and perhaps with other dice."""
    shift, (step, *steps) = cast.modifier - weapon.modifier, weapon.power.effects
    first, *rest = step.damage or (Points("0"),)
    first = replace(first, dice=added(f"{dice}{flat_part(first.dice):+}" if dice else first.dice, str(shift)))
    power = replace(weapon.power, effects=(replace(step, damage=(first, *rest)), *steps))
    return replace(weapon, power=power, to_hit=weapon.to_hit + shift, modifier=cast.modifier)


def _of_character(sheet: Sheet) -> Iterator[Usable]:
    yield from (
        _enchanted(sheet, as_used_by(sheet, each)) for each in (*_written_attack(sheet), *attacks_of(sheet))
    )
    granted: list[Usable] = []
    for feature in features_of(sheet):
        power = feature.power or Power(name=feature.name, timing=Timing.FREE, has_more=True)
        power = replace(
            power,
            text=power.text or feature.text,
            spends=power.spends or (feature.name if feature.uses else _said_to_spend(sheet, feature.text)),
        )
        spells = [as_cast_by(sheet, each) for each in filter(None, map(find_spell, power.casts))]
        granted += (_cast_through(power, each) for each in spells)
        yield from [as_used_by(sheet, power)] * (not spells)
    for known, spell in spells_of(sheet):
        cast = as_cast_by(sheet, spell, known.ability)
        yield replace(
            cast,
            needs_slot=cast.needs_slot and known.free_uses >= 0,
            free_casts=spell.name if known.free_uses > 0 else "",
            is_prepared=known.prepared or not spell.level,
        )
    yield from granted


def _said_to_spend(sheet: Sheet, text: str) -> str:
    """The counter in `you can expend one superiority die`."""
    said = [key_of(each).replace("die", "dice") for each in _SPENDS_ONE.findall(text)]
    counters = (each.name for each in sheet.section(Section.RESOURCE)) if said else ()
    return next(
        (name for name in counters if any(it.startswith(key_of(name).removesuffix("s")) for it in said)), ""
    )


def _enchanted(sheet: Sheet, weapon: Usable) -> Usable:
    """A club or a staff, while Shillelagh lasts."""
    is_wooden = "club" in fold(weapon.name).split() or "staff" in fold(weapon.name)
    spell = (
        find_spell(_SHILLELAGH)
        if is_wooden and Entry(Section.CONDITION, _SHILLELAGH).key in sheet.entries
        else None
    )
    if spell is None:
        return weapon
    cast = as_cast_by(sheet, spell)
    return by_casting_ability(weapon, cast, ("1d8", "1d10", "1d12", "2d6")[cast.cantrip_steps - 1])


def _written_attack(sheet: Sheet) -> list[Power]:
    """One of the GM's characters may have only an Attack and a Damage."""
    to_hit = None if sheet.player_id else stat(sheet, "Attack")
    said = next((each.text for each in sheet.section(Section.STAT) if fold(each.name) == "damage"), "d6")
    dice, _, kind = said.replace(" + ", "+").partition(" ")
    effect = Effect(attack=True, damage=(Points(dice, fold(kind)),))
    return (
        []
        if to_hit is None
        else [Power(name="Attack", reach=5, to_hit=to_hit, effects=(effect,), properties=("weapon",))]
    )


def _of_monster(sheet: Sheet, monster: Monster) -> Iterator[Usable]:
    def cast(spell: Spell) -> Usable:
        modifier = ability_bonus(sheet, monster.spell_ability or "CHA")
        dc = monster.spell_dc or _BASE_DC + modifier + proficiency_of(monster.challenge)
        to_hit = dc - _BASE_DC if monster.spell_attack is None else monster.spell_attack
        return Usable(
            spell.power, to_hit, dc, modifier, max(2 * len(monster.slots) - 1, 1), spell, spell.level
        )

    granted: list[Usable] = []
    for power in monster.powers:
        power = replace(power, spends=counter_of(power))
        spells = [cast(each) for each in filter(None, map(find_spell, power.casts))]
        granted += (_cast_through(power, each) for each in spells)
        yield from [as_used_by(sheet, power)] * (not spells and power.name != "Spellcasting")
    for innate in monster.spells:
        spell = find_spell(innate.name) or Spell(power=Power(name=innate.name, has_more=True))
        yield replace(
            cast(spell),
            power=replace(spell.power, spends=innate.name * bool(innate.per_day)),
            level=innate.slot or spell.level,
            needs_slot=bool(monster.slots and spell.level and not innate.per_day),
        )
    yield from granted


def _cast_through(power: Power, cast: Usable) -> Usable:
    """A spell that an action or an item casts, at that one's cost and with any DC of its own."""
    timing = cast.power.timing if power.timing is Timing.FREE else power.timing
    own_dc = next((each.dc for each in power.effects if each.dc), 0)
    return replace(
        cast,
        power=replace(
            cast.power, timing=timing, spends=power.spends, cost=power.cost, once_a_round=power.once_a_round
        ),
        dc=own_dc or cast.dc,
        to_hit=cast.to_hit if power.to_hit is None else power.to_hit,
        level=power.slot or cast.level,
        needs_slot=False,
        through=power.name,
    )
