"""Reads what a monster can cast, and with what ability, DC and slots."""

import re
from dataclasses import replace

from bot.domain.dnd5e.monsters import InnateSpell, Monster
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.stat_reading.numbers import number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import ABILITY, short_abilities, unmarked
from bot.engine.text import one_line, within

SPELLS_LIMIT = 60
SPELL_NAME_LIMIT = 60

GROUP = re.compile(
    r"(?:at[ -]will|cantrips?(?: \(at will\))?|(?<!\d)(?P<daily>\d+) ?/ ?day(?: each)?"
    r"|(?P<level>\d)(?:st|nd|rd|th)(?:-(?P<top>\d)(?:st|nd|rd|th))?(?:[ -]level)?"
    r"(?: \((?P<slots>\d+) (?:\d(?:st|nd|rd|th)-level )?slots?\))?) ?:",
    re.I,
)
_DC = re.compile(r"(?:spell )?(?:save )?\bdc:? ?(\d+)", re.I)
_ATTACK = re.compile(r"([+-]\d+) to hit(?: with spell attacks)?|(?:spell )?attack:? ([+-]\d+)", re.I)
_ABILITY = re.compile(
    rf"(?:using|ability is|ability:?) ({ABILITY})\b|(?:^|[;,(] ?)({ABILITY})(?=$|[;,)])", re.I
)
_SLOTS = re.compile(r"\bslots:? (\d+(?:/\d+){0,8})", re.I)
_DAILY = re.compile(r"(?<!\d)(\d+) ?(?:/|per |a ) ?day(?: each)?|at will", re.I)
_LEVEL = re.compile(r"(?:at )?level (\d+)(?: version)?", re.I)
_ITEM = re.compile(r"(?:\([^()]{0,200}\)|[^,;\n(])+")


def with_casting_numbers(monster: Monster, text: str) -> Monster:
    """Take in the ability, DC and attack bonus that a text on casting gives."""
    text = short_abilities(unmarked(text))
    if ability := _ABILITY.search(text):
        monster = replace(monster, spell_ability=(ability[1] or ability[2]).upper())
    if dc := _DC.search(text):
        monster = replace(monster, spell_dc=number(dc[1], "DC"), spell_attack=None)
    if attack := _ATTACK.search(text):
        bonus = number(attack[1] or attack[2], "bonus")
        monster = replace(monster, spell_attack=None if bonus == monster.spell_dc - 8 else bonus)
    return monster


def with_spells(monster: Monster, text: str) -> tuple[Monster, bool]:
    """Take in a list of spells, plain or under `At will:` and the like. Also say whether that was all of the text."""
    monster = with_casting_numbers(monster, text)
    text = unmarked(text)
    slots = dict(enumerate(monster.slots, 1))
    if listed := _SLOTS.search(text):
        slots = {level: number(count, "count") for level, count in enumerate(listed[1].split("/"), 1)}
    groups = list(GROUP.finditer(text))
    opening = text[: groups[0].start()] if groups else text
    is_prose = re.search(r"\b(?:casts?|spellcast\w+|following)\b", opening, re.I)
    lists = [] if is_prose else [(opening, 0)]
    for group, end in zip(groups, [*(group.start() for group in groups[1:]), len(text)], strict=False):
        lists.append((text[group.end() : end], number(group["daily"] or "0", "count")))
        if group["slots"]:
            slots[int(group["top"] or group["level"])] = number(group["slots"], "count")
    spells = {key_of(spell.name): spell for spell in monster.spells}
    is_whole = bool(lists) and not (is_prose and "at will" in opening)
    for items, per_day in lists:
        for item in _ITEM.findall(items):
            spell, is_plain = _spell(item, per_day)
            is_whole &= is_plain
            if spell:
                spells[key_of(spell.name)] = spell
    if len(spells) > SPELLS_LIMIT:
        raise LongtaleError("A monster can have up to {most} spells.", most=SPELLS_LIMIT)
    by_level = tuple(slots.get(level, 0) for level in range(1, max(slots, default=0) + 1))
    return replace(monster, spells=tuple(spells.values()), slots=by_level), is_whole


def _spell(item: str, per_day: int) -> tuple[InnateSpell | None, bool]:
    """Read one item of a list, and say whether it had nothing else to say."""
    daily, level = _DAILY.search(item), _LEVEL.search(item)
    for known in (_DAILY, _LEVEL, _SLOTS, _DC, _ATTACK):
        item = known.sub("", item)
    name, _, aside = one_line(item).strip("-•. ").partition("(")
    name = name.removeprefix("and ").strip(". ")
    is_plain = not re.search(r"\w", aside)
    if not re.search(r"\w", name) or re.fullmatch(ABILITY, short_abilities(name), re.I):
        return None, is_plain
    spell = find_spell(name)
    if spell is None and len(name.split()) > 6:  # a remark
        return None, False
    name = spell.name if spell else within(name, SPELL_NAME_LIMIT, "A spell's name")
    slot = number(level[1], "spell level") if level else 0
    uses = number(daily[1] or "0", "count") if daily else per_day
    return InnateSpell(name.title() if name.islower() else name, uses, slot), is_plain
