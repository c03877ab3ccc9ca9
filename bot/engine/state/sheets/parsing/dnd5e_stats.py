"""Finds the numbers of a 5e sheet among pasted lines: its scores, AC, hit points, saves, skills and coins."""

import re
from collections.abc import Sequence

from bot.domain.dnd5e import names
from bot.domain.dnd5e.names import COINS, save_line
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.stat_names import synonyms
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import (
    ability_named,
    class_in,
    cleaned,
    skill_named,
    uses_in,
)
from bot.engine.state.sheets.parsing.stat_lines import TypedStat, cells, is_rule, read_stats

_CURRENT_HP = "Current HP"
_TITLE_LINES = 4
_LABELS = {
    names.AC: "ac armorclass armor",
    names.HP: "hp hitpoints hitpoint health maxhp hpmax maximumhp hitpointmaximum "
    "maxhitpoints maximumhitpoints hitpointsmax",
    _CURRENT_HP: "currenthp hpcurrent currenthitpoints",
    names.TEMP_HP: "temphp temporaryhp temporaryhitpoints temphitpoints",
    names.XP: "xp exp experience experiencepoints",
    names.LEVEL: "level lvl lv characterlevel totallevel",
    names.SPEED: "speed walkingspeed movement move",
    names.INITIATIVE: "initiative init initiativebonus",
    names.PROFICIENCY: "proficiency proficiencybonus prof profbonus pb",
    names.PASSIVE_PERCEPTION: "passiveperception passivewisdom passive",
    names.SPELL_DC: "spelldc spellsavedc savedc spellsave castingdc",
    names.SPELL_ATTACK: "spellattack spellattackbonus spellattackmodifier spellatk spellattackmod",
}
_LINES = {key: line for line, keys in _LABELS.items() for key in keys.split()}
_DERIVED = frozenset(("passiveinsight", "passiveinvestigation"))
_ABILITY = r"(?:str|dex|con|int|wis|cha)[a-z]{0,9}"
# A score with its modifier and its save, as a table or a stat block of 2024 has them.
_WITH_SAVE = re.compile(
    rf"(?i)\b({_ABILITY})[ |]{{1,4}}(\d{{1,2}})[ |]{{1,4}}\(?[-+]\d{{1,2}}\)?(?:[ |]{{1,4}}([-+]\d{{1,2}}))?"
)


def line_named(label: str) -> str | None:
    """Tell which of the sheet's numbers a label is: `AC`, `Armor Class (AC)` or `Health/Hit Points`."""
    ways = (label, *label.partition("(")[0].split("/"), *re.findall(r"\((AC|HP|XP)\)", label))
    named = next(filter(None, (_LINES.get(key_of(each)) for each in ways)), None)
    return _CURRENT_HP if named == names.HP and "(current)" in label.lower() else named


def coin_named(label: str) -> str | None:
    """Tell which coin a label is: `gp`, `Gold` or `Gold (GP)`."""
    coin = synonyms(label.partition("(")[0].strip())[0]
    return coin if coin in COINS else None


def names_a_stat(line: str) -> bool:
    """Whether a line begins with one of the sheet's own numbers, and so ends any list above it."""
    found = re.match(r"([^\d:+|=-]{2,30})([:|= ]*)[-+]?\d", line)
    heads = [ability_named(each) for each in re.split(r"[ |]+", line)[:6]]
    is_score = bool(found and ability_named(found[1])) or (len(heads) == 6 and all(heads))
    named = line_named(found[1]) if found else None
    # `Level 2` may head some spells.
    return is_score or bool(found and named and (named != names.LEVEL or ":" in found[2]))


def has_counter(line: str) -> bool:
    """Whether a line is a feature's name and then its uses, as `Rage: 4/day` and `Luck (3 per long rest)` are."""
    named = re.match(r"[^\W\d](?:[^\d:(,.|]){1,40}(?::|\(| - ) ?(?=\d|once|twice)", line)
    return bool(named and uses_in(line[named.end() :][:24]) and not names_a_stat(line))


def read_numbers(draft: SheetDraft, lines: Sequence[str]) -> list[str]:
    """Read the numbers into the draft. Returns the lines, or parts of lines, that had none of them."""
    unread: list[str] = []
    run: list[str] = []
    # A greeting or a note's properties may come before the title.
    title = next((each for each in lines[:_TITLE_LINES] if re.fullmatch(r"# [^\d:]+", each)), None)

    def read_run() -> None:
        for stat in read_stats(run):
            if not _put(draft, stat):
                unread.append(f"{stat.name}: {stat.value}" if stat.name else stat.value)
        run.clear()

    for typed in lines:
        line = cleaned(typed)
        is_title = typed.startswith("#") and not (unread or run or draft.scores)
        if is_title or typed == title or _is_no_stat(line):
            read_run()
            unread.append(line)
        elif rows := [each for each in _WITH_SAVE.findall(line) if ability_named(each[0])]:
            for name, score, save in rows:
                _put(draft, TypedStat(name, score))
                _put(draft, TypedStat(f"{name} save", save))
            rest = _WITH_SAVE.sub(" ", line).strip(" ,;")
            run.append(rest if re.search(rf"(?i)\b(?:ac|hp|{_ABILITY})\b", rest) else "")
        elif (row := cells(line)) and len(row) > 2 and skill_named(row[0]):
            run.append(f"{row[0]}: {next((each for each in row if re.fullmatch(r'[-+]?[0-9]+', each)), '')}")
        else:
            run.append(typed if is_rule(line) or typed.startswith(("#", "|")) else line)
    read_run()
    return unread


def _is_no_stat(line: str) -> bool:
    """A class with its level, an attack or a sentence would be cut into pieces."""
    if names_a_stat(line):
        return False
    if has_counter(line):
        return True
    if re.search(r"(?:\b[a-z]{2,20},? ){6}", line) and not _WITH_SAVE.search(line):
        return True
    return bool(class_in(line) and not re.search(r"(?i)\b(?:ac|hp|str)\b", line)) or bool(
        re.search(r"(?i)to hit|[-+]\d.*\dd\d", line) and not re.search(r"(?i)\bhp\b|hit points", line)
    )


def _put(draft: SheetDraft, stat: TypedStat) -> bool:
    name, value = stat
    key, own = key_of(name), line_named(name)
    if key in _DERIVED:
        return True
    save = ability_named(re.sub(r"(?i) ?(?:saves?|saving throws?)\b", "", name))
    if ability := ability_named(name):
        # After its score, `Wisdom +5` is a save if it is well above the modifier.
        usual = names.modifier(draft.scores[ability]) if ability in draft.scores else None
        if usual is not None and re.fullmatch(r"[-+]\d{1,2}", value) and int(value) > usual + 1:
            draft.number(save_line(ability), value)
        draft.score(ability, value)
    elif line := (save_line(save) if save else skill_named(name)):
        draft.number(line, value)
    elif (coin := coin_named(name)) and re.match(r"\d", value):
        draft.coin(coin, value)
    elif own == names.HP:
        # `31/38`, but not the dice in `38 (6d6 + 12)`.
        pool = re.match(r"(\d+) ?(?:/|of|out of) ?(\d+)", value)
        draft.number(names.HP, pool[2] if pool else value)
        draft.remaining(names.HP, pool[1] if pool else "")
        if temporary := re.search(r"(\d+) temp", value):
            draft.number(names.TEMP_HP, temporary[1])
        if dice := re.search(r"\((\d+d\d+[^()]*)\)", value):
            draft.word("hit dice", dice[1])
    elif own == _CURRENT_HP:
        draft.remaining(names.HP, value)
    elif own and re.search(r"\d", value):
        draft.number(own, value)
    elif key == "armor":
        draft.item(value, equipped=True)
    elif own:
        return not key_of(value)
    else:
        is_label = ability_named(value) or skill_named(value) or re.fullmatch(r"[-+]\d", value)
        return not (name or value) or bool(not name and is_label)
    return True
