"""Changes a monster by the entries of a stat block, each of which sets fields, adds a power or takes one away."""

import re
from dataclasses import replace

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import modifier
from bot.domain.dnd5e.powers import Effect, Power, Timing
from bot.domain.errors import LongtaleError
from bot.domain.words import fold
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.encounters import proficiency_of
from bot.engine.rules.dnd5e.stat_reading.header_lines import read_fields, starts_with_a_field
from bot.engine.rules.dnd5e.stat_reading.known_traits import KNOWN_TRAITS
from bot.engine.rules.dnd5e.stat_reading.layout import Paragraph
from bot.engine.rules.dnd5e.stat_reading.multiattack import read_multiattack
from bot.engine.rules.dnd5e.stat_reading.numbers import number
from bot.engine.rules.dnd5e.stat_reading.powers import (
    NAME_LIMIT,
    NOTE,
    POWER_LIMIT,
    power_from,
    power_name,
    split_heading,
)
from bot.engine.rules.dnd5e.stat_reading.spell_lists import GROUP, with_casting_numbers, with_spells
from bot.engine.rules.dnd5e.stat_reading.vocabulary import DAMAGE_TYPE, evened, named
from bot.engine.text import one_line, tidy, within

POWERS_LIMIT = 40
UNKNOWN = -1  # of a new monster's HP and CR, until a line gives them
USUAL_LEGENDARY_USES = 3  # of actions and of resistances

_SPELL_LISTS = ("spells", "spellcasting", "innate spellcasting")


def read_entries(entries: list[Paragraph], monster: Monster) -> Monster:
    """Change a monster by each entry. Powers come after the fields, and Multiattack after the powers that it names."""
    if entries and _is_name(entries, monster):
        monster, entries = _renamed(monster, entries[0].text), entries[1:]
    parts: list[tuple[str, str, Timing | None]] = []
    for entry in entries:
        monster, rest = read_fields(monster, entry.text)
        if uses := re.match(r"[\w' -]{1,60} can take (\d+) legendary actions", rest, re.I):
            monster = replace(monster, legendary_actions=number(uses[1], "count"))
        elif rest:
            parts.append((*_heading_and_body(rest, is_remainder=rest != entry.text), entry.timing))
    if len(parts) > POWERS_LIMIT * 2:
        raise _too_many_powers()
    names = [*(power.name for power in monster.powers), *(power_name(heading) for heading, _, _ in parts)]
    for heading, body, timing in sorted(parts, key=lambda part: fold(power_name(part[0])) == "multiattack"):
        monster = _with_entry(monster, heading, body, timing, names)
    if len(monster.powers) > POWERS_LIMIT:
        raise _too_many_powers()
    return _with_shared_recharge(monster)


def _with_shared_recharge(monster: Monster) -> Monster:
    """Give each breath the recharge that a stat block of 2014 prints once, on `Breath Weapons`."""
    heading = next((power for power in monster.powers if fold(power.name) == "breath weapons"), None)
    for power in monster.powers:
        if heading and power.name.endswith(" Breath") and not power.recharge:
            monster = _put(monster, replace(power, recharge=heading.recharge))
    return monster


def _too_many_powers() -> LongtaleError:
    return LongtaleError("A monster can have up to {most} actions and traits.", most=POWERS_LIMIT)


def _is_name(entries: list[Paragraph], monster: Monster) -> bool:
    """Say whether the first entry is the monster's name. Among changes to a monster it may as well be a trait's."""
    first = entries[0].text
    if entries[0].is_title or fold(first) == fold(monster.name):
        return True
    if starts_with_a_field(first) or split_heading(first)[1] or named(first, KNOWN_TRAITS):
        return False
    if first.endswith(")") and "(" not in power_name(first):  # `Amphibious (trait)`
        return False
    return monster.hp == UNKNOWN or (len(entries) > 1 and starts_with_a_field(entries[1].text))


def _renamed(monster: Monster, name: str) -> Monster:
    name = within(one_line(name), NAME_LIMIT, "A monster's name")
    return replace(monster, name=name.title() if name.isupper() else name or monster.name)


def _heading_and_body(text: str, *, is_remainder: bool) -> tuple[str, str]:
    """Part an entry's name from the rest, keeping its lines. Words under no name are notes."""
    first, newline, more = text.partition("\n")
    heading, body = split_heading(first)
    bare = re.sub(r"\([^()]*\)", "", heading).strip()
    if (
        not bare
        or len(bare.split()) > 7
        or len(bare) > NAME_LIMIT
        or (is_remainder and not body and bare.islower())
    ):
        return "Notes (trait)", f"{NOTE} {text}"
    return heading, f"{body}{newline}{more}"


def _with_entry(
    monster: Monster, heading: str, body: str, timing: Timing | None, names: list[str]
) -> Monster:
    name = power_name(heading)
    label = fold(name.partition("(")[0])
    if label == "name":
        return _renamed(monster, body)
    if label == "remove" or fold(body) == "none":
        for typed in body.split(",") if label == "remove" else [name]:
            monster = _without(monster, typed.strip(". "))
        return monster
    if label in _SPELL_LISTS and "innately cast " in body and not GROUP.search(body):
        timing = Timing.ACTION  # of its one spell
    elif label in _SPELL_LISTS and not body.startswith(NOTE):
        monster, is_whole = with_spells(monster, body)
        return monster if is_whole else _with_note(monster, f"{name} Notes", body)
    if label == "multiattack":
        ways, is_whole = read_multiattack(body, monster.powers, (spell.name for spell in monster.spells))
        monster = replace(monster, multiattack=ways)
        return monster if is_whole else _with_note(monster, "Multiattack Notes", body)
    if label == "notes":
        earlier = next((power.text for power in monster.powers if power.name == name), "")
        return _with_note(monster, name, f"{earlier} {body.removeprefix(NOTE)}")
    old = next((power for power in monster.powers if fold(power.name) == fold(name)), None)
    if old and timing is Timing.LEGENDARY and old.timing is not timing:  # it uses the action of its name
        return _with_entry(monster, f"Legendary {heading}", body, timing, names)
    power = power_from(
        heading, body, timing or (old.timing if old and old.timing is not Timing.PASSIVE else None), names
    )
    power = _as_attack(replace(power, name=old.name) if old else power, old, monster)
    return _with_power(monster, power, evened(body))


def _as_attack(power: Power, old: Power | None, monster: Monster) -> Power:
    """Fill in an attack that gives only its damage or only its bonus, from the one it replaces or else the scores."""
    if len(power.effects) != 1 or power.area or power.trigger or power.timing is Timing.PASSIVE:
        return power
    (given,) = power.effects
    is_damage, is_bonus = given == Effect(damage=given.damage), given == Effect(attack=True)
    if old and old.effects and not power.has_more and (is_damage or (is_bonus and old.to_hit is not None)):
        first = old.effects[0]
        kind = first.damage[0].type if first.damage else ""
        damage = tuple(replace(amount, type=amount.type or kind) for amount in given.damage) or first.damage
        effects = (replace(first, damage=damage), *old.effects[1:])
        return replace(old, to_hit=power.to_hit if is_bonus else old.to_hit, effects=effects)
    if is_damage and not power.has_more:
        to_hit = proficiency_of(monster.challenge) + modifier(max(monster.scores[:2]))
        return replace(power, to_hit=to_hit, effects=(replace(given, attack=True),))
    return power


def _with_note(monster: Monster, name: str, text: str) -> Monster:
    text = within(one_line(text), POWER_LIMIT, "A monster's notes")
    return _put(monster, Power(name=name, timing=Timing.PASSIVE, has_more=True, text=text))


def _with_power(monster: Monster, power: Power, words: str) -> Monster:
    """Add a power, or set the fields that stand for it."""
    label = fold(power.name)
    if label.startswith("legendary resistance"):
        return replace(monster, legendary_resistances=power.per_day or USUAL_LEGENDARY_USES)
    if label == "regeneration" and (amount := re.search(r"regains (\d+) hp", words)):
        stops = re.search(r"takes ([a-z, ]{1,80}) damage", words)
        stopped_by = tuple(re.findall(DAMAGE_TYPE, stops[1])) if stops else ()
        monster = replace(monster, regeneration=number(amount[1], "HP"), regeneration_stopped_by=stopped_by)
        if "dies only" not in words and "sunlight" not in words:
            return monster
        power = Power(name=power.name, timing=Timing.PASSIVE, has_more=True, text=power.text)
    if parry := re.search(r"adds (\d+) to its ac", words):
        monster = replace(monster, parry=number(parry[1], "count"))
        if label == "parry":
            return monster
        power = Power(name=power.name, timing=Timing.REACTION, has_more=True, text=power.text)
    if power.casts and not monster.spell_dc:
        monster = with_casting_numbers(monster, words)
    if known := named(power.name, KNOWN_TRAITS):
        timing = Timing.BONUS if known == "Nimble Escape" else Timing.PASSIVE
        power = Power(name=known, timing=timing, text=power.text)
    elif not (power.effects or power.casts or power.strikes):
        power = replace(power, has_more=True)
    return _put(monster, power)


def _put(monster: Monster, power: Power) -> Monster:
    by_name = {fold(old.name): old for old in monster.powers} | {fold(power.name): power}
    return replace(monster, powers=tuple(by_name.values()))


def _without(monster: Monster, typed: str) -> Monster:
    """Take away a power, a spell or a defence by its name."""
    label, boons = fold(typed), monster.boons
    if label == "multiattack":
        return replace(monster, multiattack=())
    if label in _SPELL_LISTS:
        return replace(monster, spells=(), slots=())
    name = named(typed, (power.name for power in monster.powers))
    changed = replace(
        monster,
        powers=tuple(power for power in monster.powers if power.name != name),
        spells=tuple(spell for spell in monster.spells if key_of(spell.name) != key_of(typed)),
        boons=replace(
            boons,
            resistances=tuple(kind for kind in boons.resistances if kind != label),
            immunities=tuple(kind for kind in boons.immunities if kind != label),
            vulnerabilities=tuple(kind for kind in boons.vulnerabilities if kind != label),
        ),
    )
    if changed == monster and label not in ("senses", "skills", "saves", "gear", "reactions", "traits"):
        raise LongtaleError(
            "{monster} has no {name} to remove.", monster=monster.name, name=tidy(typed)[:NAME_LIMIT]
        )
    return changed
