"""Reads a monster from text: a stat block of either edition, or a few terse lines that make or change one."""

import re
from dataclasses import replace
from statistics import median_low

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import ABILITIES, modifier
from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.domain.words import fold
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.encounters import proficiency_of
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.stat_block_text import stat_block_lines
from bot.engine.rules.dnd5e.stat_reading.header_lines import read_fields, starts_with_a_field
from bot.engine.rules.dnd5e.stat_reading.known_traits import KNOWN_TRAITS, trait_modifiers
from bot.engine.rules.dnd5e.stat_reading.layout import Entry, entries_of
from bot.engine.rules.dnd5e.stat_reading.multiattack import SPELLCASTING, read_multiattack
from bot.engine.rules.dnd5e.stat_reading.numbers import number
from bot.engine.rules.dnd5e.stat_reading.powers import (
    NAME_LIMIT,
    NOTE,
    POWER_LIMIT,
    power_from,
    power_name,
    split_heading,
)
from bot.engine.rules.dnd5e.stat_reading.spell_lists import with_casting_numbers, with_spells
from bot.engine.rules.dnd5e.stat_reading.vocabulary import DAMAGE_TYPE, evened, named
from bot.engine.text import one_line, tidy, within

BLOCK_LIMIT = 12_000  # characters
POWERS_LIMIT = 40
USUAL_LEGENDARY_ACTIONS = 3
UNNAMED = "Monster"

_SPELL_LISTS = ("spells", "spellcasting", "innate spellcasting")
_UNKNOWN = -1  # of HP and CR, until a line gives them
_ALIKE = 9  # monsters, by whose CR that of another is guessed


def read_power(line: str) -> Power:
    """Read one action or trait, which starts with its name. Words that are not understood are kept as its `text`."""
    return power_from(*split_heading(within(line, POWER_LIMIT, "A monster's action or trait")))


def read_stat_block(text: str, base: Monster | None = None) -> Monster:
    """Read a monster. With a base, the lines change it or add to it, `Remove: Bite` takes away, and the rest stays.

    Without one it needs HP. If it has no CR, it is given that of the open monsters with about as many.
    """
    text = within(text, BLOCK_LIMIT, "A stat block")
    if base:
        unchanged = set(map(one_line, stat_block_lines(base)))
        text = "\n".join(line for line in text.splitlines() if one_line(line) not in unchanged)
    monster = read_entries(entries_of(text), base or Monster(name=UNNAMED, hp=_UNKNOWN, challenge=_UNKNOWN))
    if monster.hp == _UNKNOWN:
        raise LongtaleError("A new monster needs its hit points, on a line such as `HP 40`.")
    if monster.challenge == _UNKNOWN:
        alike = sorted(monsters().values(), key=lambda other: abs(other.hp - monster.hp))[:_ALIKE]
        monster = replace(monster, challenge=median_low(other.challenge for other in alike))
    return completed(monster)


def read_entries(entries: list[Entry], monster: Monster) -> Monster:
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
    return monster


def completed(monster: Monster) -> Monster:
    """Fill in what follows from the rest of a stat block, and drop what names a power that is gone."""
    names = {power.name for power in monster.powers}
    castable = names | {spell.name for spell in monster.spells} | {SPELLCASTING}
    ways = (_still_had(way, castable) for way in monster.multiattack)
    powers = tuple(replace(power, strikes=_still_had(power.strikes, names)) for power in monster.powers)
    if "Magic Weapons" in names:
        powers = tuple(replace(p, properties=("magical",)) if p.to_hit is not None else p for p in powers)
    monster = replace(monster, powers=powers, multiattack=tuple(dict.fromkeys(filter(None, ways))))
    monster = replace(monster, boons=replace(monster.boons, modifiers=trait_modifiers(powers)))
    if not monster.legendary_actions and any(power.timing is Timing.LEGENDARY for power in powers):
        monster = replace(monster, legendary_actions=USUAL_LEGENDARY_ACTIONS)
    if monster.spells or any(power.casts for power in powers):
        scores = dict(zip(ABILITIES, monster.scores, strict=True))
        ability = monster.spell_ability or max(("CHA", "INT", "WIS"), key=scores.__getitem__)
        dc = monster.spell_dc or 8 + proficiency_of(monster.challenge) + modifier(scores[ability])
        monster = replace(monster, spell_ability=ability, spell_dc=dc)
    return monster


def _too_many_powers() -> LongtaleError:
    return LongtaleError("A monster can have up to {most} actions and traits.", most=POWERS_LIMIT)


def _still_had(choices: tuple[str, ...], names: set[str]) -> tuple[str, ...]:
    kept = (c if c in names else "/".join(name for name in c.split("/") if name in names) for c in choices)
    return tuple(filter(None, kept))


def _is_name(entries: list[Entry], monster: Monster) -> bool:
    """Say whether the first entry is the monster's name. Among changes to a monster it may as well be a trait's."""
    first = entries[0].text
    if entries[0].is_title or fold(first) == fold(monster.name):
        return True
    if starts_with_a_field(first) or split_heading(first)[1] or named(first, KNOWN_TRAITS):
        return False
    return monster.hp == _UNKNOWN or (len(entries) > 1 and starts_with_a_field(entries[1].text))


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
    if label in _SPELL_LISTS and not body.startswith(NOTE):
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
    power = power_from(heading, body, timing or (old.timing if old else None), names)
    return _with_power(monster, replace(power, name=old.name) if old else power, evened(body))


def _with_note(monster: Monster, name: str, text: str) -> Monster:
    text = within(one_line(text), POWER_LIMIT, "A monster's notes")
    return _put(monster, Power(name=name, timing=Timing.PASSIVE, has_more=True, text=text))


def _with_power(monster: Monster, power: Power, words: str) -> Monster:
    """Add a power, or set the fields that stand for it."""
    label = fold(power.name)
    if label.startswith("legendary resistance"):
        return replace(monster, legendary_resistances=power.per_day or USUAL_LEGENDARY_ACTIONS)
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
