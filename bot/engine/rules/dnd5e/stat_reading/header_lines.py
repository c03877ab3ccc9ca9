"""Reads the lines at the top of a stat block: size, AC, HP, speed, scores, defences and the like."""

import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from bot.domain.dnd5e.monsters import Monster
from bot.domain.dnd5e.names import ABILITIES, CONDITIONS, DAMAGE_TYPES, SKILLS, modifier
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.stat_reading.numbers import dice, number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import (
    ABILITY,
    CREATURE_TYPE,
    DAMAGE_TYPE,
    SIZE,
    evened,
    short_abilities,
)
from bot.engine.text import clip, within

LANGUAGES_LIMIT = 200

Reader = Callable[[Monster, re.Match[str]], Monster]

_FIELDS: list[tuple[re.Pattern[str], Reader]] = []
_ASIDE = r"(?: ?\([^()]{0,100}\))?"
_MOVE = rf"(?:(walk|fly|swim|climb|burrow)(?:ing)?(?: speed)?:? )?(\d+)(?: ?(?:ft\b\.?|feet|'))?{_ASIDE}"
_SENSE = rf"(blindsight|darkvision|tremorsense|truesight|passive perception):? (\d+)(?: ?(?:ft\b\.?|feet|'))?{_ASIDE}"
_SKILL = rf"({'|'.join(SKILLS)}):? ([+-]?\d+)"
_SAVE = rf"({ABILITY})[a-z]*:? ([+-]?\d+)"
_ADJECTIVES = {"paralysis": "paralyzed", "charm": "charmed", "fear": "frightened", "exhausted": "exhaustion"}
_WEAPON_DAMAGE = ("bludgeoning", "piercing", "slashing")
_HARM = "|".join([*DAMAGE_TYPES, *CONDITIONS, *_ADJECTIVES, "paralysed"])
_PLAIN_WEAPONS = (
    r"(?:from |that is )?non-?magical(?: attacks| weapons)?(?: (?:that aren't|not made with) [a-z ]{1,30})?"
)


def _field(pattern: str) -> Callable[[Reader], Reader]:
    def add(reader: Reader) -> Reader:
        _FIELDS.append((re.compile(rf"(?:{pattern})(?!(?<=\w)\w)", re.I), reader))
        return reader

    return add


def _listed(item: str) -> str:
    return rf"(?P<list>{item}(?:[,;]? (?:and )?{item}){{0,30}})"


def starts_with_a_field(line: str) -> bool:
    """Say whether a line is one of those that are read here."""
    return any(pattern.match(line) for pattern, _ in _FIELDS)


def read_fields(monster: Monster, line: str) -> tuple[Monster, str]:
    """Take in the fields that a line starts with, as in `AC 15, HP 40`, and give what is left of it."""
    while match := next(((found, read) for pattern, read in _FIELDS if (found := pattern.match(line))), None):
        found, read = match
        monster, line = read(monster, found), line[found.end() :].lstrip(" ,;.·|")
    return monster, line


@_field(
    rf"(?:size:? )?(?P<size>{SIZE})(?: or {SIZE})?(?: swarm of {SIZE})?"
    rf"(?: (?P<type>{CREATURE_TYPE})s?{_ASIDE}|(?=$|[,;]))"
    r"(?:, (?:typically |any |lawful |neutral\b ?|chaotic |unaligned)[a-z -]{0,30}(?=$|[,;.]))?"
)
def _size(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, size=found["size"].lower(), type=(found["type"] or monster.type).lower())


@_field(rf"type:? ({CREATURE_TYPE}){_ASIDE}")
def _type(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, type=found[1].lower())


@_field(rf"(?:ac|armou?r class) ?[:=]? ?(-?\d+){_ASIDE}|(\d+) ac")
def _ac(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, ac=number(found[1] or found[2], "AC"))


@_field(
    rf"(?:max(?:imum)? )?(?:hp|hit points) ?[:=]? ?(?P<hp>-?\d+(?:,\d{{3}})*)(?P<dice>{_ASIDE})"
    r"|(?P<first>\d+) (?:hp|hit points)"
)
def _hp(monster: Monster, found: re.Match[str]) -> Monster:
    hp = number(found["hp"] or found["first"], "HP")
    rolled = re.fullmatch(r"\((\d+d\d+(?:[+-]\d+)?)\)", evened(found["dice"] or ""))
    return replace(
        monster, hp=hp, hit_dice=dice(rolled[1]) if rolled else monster.hit_dice * (hp == monster.hp)
    )


@_field(r"(?P<what>hp|ac):? \+(?P<more>\d+)|(?P<more_first>\+\d+) (?P<what_last>hp|ac)")
def _more(monster: Monster, found: re.Match[str]) -> Monster:
    what = (found["what"] or found["what_last"]).upper()
    more = number(found["more"] or found["more_first"], what)
    if what == "AC":
        return replace(monster, ac=number(str(monster.ac + more), what))
    return replace(monster, hp=number(str(max(monster.hp, 0) + more), what), hit_dice="")


@_field(r"(?:hp|hit points|hit dice) ?[:=]? ?(\d+d\d+(?: ?[+-] ?\d+)?)")
def _hit_dice(monster: Monster, found: re.Match[str]) -> Monster:
    rolled = dice(evened(found[1]))
    count, sides, added = (int(part or 0) for part in re.findall(r"(\d+)d(\d+)(.*)", rolled)[0])
    return replace(monster, hp=number(str(max(1, count * (sides + 1) // 2 + added)), "HP"), hit_dice=rolled)


@_field(rf"(?:cr|challenge(?: rating)?) ?[:=]? ?(\d+/\d+|\d*\.\d+|-?\d+|[½¼⅛]){_ASIDE}")
def _challenge(monster: Monster, found: re.Match[str]) -> Monster:
    typed = {"½": "1/2", "¼": "1/4", "⅛": "1/8"}.get(found[1], found[1])
    if re.fullmatch(r"1/[248]|0?\.(?:5|25|125)", typed):
        return replace(monster, challenge=float(Fraction(typed)))
    if not re.fullmatch(r"-?\d+(?:\.0+)?", typed):
        raise LongtaleError(
            "CR is 1/8, 1/4, 1/2 or a whole number, and {typed} is not.", typed=clip(typed, 20)
        )
    return replace(monster, challenge=number(typed.partition(".")[0], "CR"))


@_field(rf"init(?:iative)?:? ([+-]?\d+){_ASIDE}")
def _initiative(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, initiative=number(found[1], "bonus"))


@_field(rf"speed:? {_listed(_MOVE)}(?! (?:hp|ac)\b)")
def _speed(monster: Monster, found: re.Match[str]) -> Monster:
    moves = re.findall(_MOVE, found["list"].lower())
    given = {kind or "walk": number(feet, "distance") for kind, feet in reversed(moves)}
    kept = {} if "walk" in given else dict(monster.speeds)
    return replace(monster, speeds=tuple((kept | dict(reversed(given.items()))).items()))


@_field(rf"(?:saves|saving throws):? {_listed(_SAVE)}")
def _saves(monster: Monster, found: re.Match[str]) -> Monster:
    given = {name.upper(): number(bonus, "bonus") for name, bonus in re.findall(_SAVE, found["list"], re.I)}
    return replace(monster, saves=tuple((dict(monster.saves) | given).items()))


@_field(
    r"(str(?:ength)?|dex(?:terity)?|con(?:stitution)?|int(?:elligence)?|wis(?:dom)?|cha(?:risma)?)"
    r" ?[:=]? ?(\d+)(?: ?\([+-]?\d+\)| [+-]?\d+ ([+-]?\d+))?"
)
def _score(monster: Monster, found: re.Match[str]) -> Monster:
    ability, score = short_abilities(found[1]).upper(), number(found[2], "ability score")
    scores = tuple(
        score if name == ability else old for name, old in zip(ABILITIES, monster.scores, strict=True)
    )
    saves = dict(monster.saves)
    if found[3] and (save := number(found[3], "bonus")) != modifier(score):
        saves[ability] = save
    return replace(monster, scores=scores, saves=tuple(saves.items()))


@_field(rf"skills:? {_listed(_SKILL)}")
def _skills(monster: Monster, found: re.Match[str]) -> Monster:
    names = {name.casefold(): name for name in SKILLS}
    listed = re.findall(_SKILL.lower(), found["list"].lower())
    given = {names[name]: number(bonus, "bonus") for name, bonus in listed}
    return replace(monster, skills=tuple((dict(monster.skills) | given).items()))


@_field(rf"(?:senses:? )?{_listed(_SENSE)}")
def _senses(monster: Monster, found: re.Match[str]) -> Monster:
    listed = re.findall(_SENSE, found["list"].lower())
    given = {name: number(feet, "distance") for name, feet in listed if name != "passive perception"}
    return replace(monster, senses=tuple((dict(monster.senses) | given).items()))


@_field(r"languages?(?::| |$)(.*?)(?=$|[,;]? (?:cr|challenge):? \d)")
def _languages(monster: Monster, found: re.Match[str]) -> Monster:
    languages = within(found[1], LANGUAGES_LIMIT, "A monster's languages")
    return replace(monster, languages="" if languages.lower() in ("-", "--", "—", "none") else languages)


@_field(
    r"(?:damage |condition )?(?P<kind>resist|immun|vulnerab|weak)[a-z]*(?: to)?:? "
    + _listed(
        rf"(?:(?:non-?magical )?(?:{_HARM}|all)(?:/(?:{_HARM})){{0,12}}(?: damage)?(?: {_PLAIN_WEAPONS})?"
        rf"|{_PLAIN_WEAPONS}|none|—|-)"
    )
)
def _defences(monster: Monster, found: re.Match[str]) -> Monster:
    field = {"r": "resistances", "i": "immunities"}.get(found["kind"][0].lower(), "vulnerabilities")
    names = [] if found["list"].lower() in ("none", "—", "-") else list(getattr(monster.boons, field))
    for part in evened(found["list"]).split(";"):
        is_plain = re.search("non-?magical", part)
        listed = re.findall(rf"\b(?:{_HARM}|all)\b", part)
        if is_plain and not set(listed) & set(_WEAPON_DAMAGE):
            listed += _WEAPON_DAMAGE
        for name in listed:
            is_weapon = is_plain and name in _WEAPON_DAMAGE
            names.append(f"nonmagical {name}" if is_weapon else _ADJECTIVES.get(name, name))
    return replace(monster, boons=replace(monster.boons, **{field: tuple(dict.fromkeys(names))}))  # type: ignore[arg-type]


@_field(
    rf"legendary (?:actions|action uses):? \(?(\d+)(?: ?/ ?(?:round|turn)| a round)?\)?{_ASIDE}(?:\. immediately .*)?"
)
def _legendary_actions(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, legendary_actions=number(found[1], "count"))


@_field(r"legendary resistances?:? (\d+)(?: ?/ ?day| a day)?")
def _legendary_resistances(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, legendary_resistances=number(found[1], "count"))


@_field(
    r"regen(?:eration|erates)?:? (\d+)(?: hp)?(?: ?/ ?(?:round|turn)| (?:a|per) (?:round|turn))?"
    rf"(?:,? \(?(?:stopped by|unless|except) (?P<by>{DAMAGE_TYPE}(?:(?:/|, | or | and ){DAMAGE_TYPE}){{0,12}})\)?)?"
)
def _regeneration(monster: Monster, found: re.Match[str]) -> Monster:
    stopped_by = tuple(re.findall(DAMAGE_TYPE, (found["by"] or "").lower()))
    amount = 0 if found[1] == "0" else number(found[1], "HP")
    return replace(monster, regeneration=amount, regeneration_stopped_by=stopped_by)


@_field(r"parry(?: \(reaction\))?:? \+?(\d+)(?: ac)?(?=$|[,;.])")
def _parry(monster: Monster, found: re.Match[str]) -> Monster:
    return replace(monster, parry=number(found[1], "count"))


@_field(
    r"(?:proficiency(?: bonus)?|pb):? \+?\d+|xp:? [\d,]+|(?:mod save ?)+|(?:ability )?scores:|alignment:? [a-z ]+"
)
def _follows_from_the_rest(monster: Monster, found: re.Match[str]) -> Monster:
    return monster
