"""Finds the numbers of a 5e sheet among pasted lines: its scores, AC, hit points, saves, skills and coins."""

import re
from collections.abc import Sequence

from bot.domain.dnd5e import names
from bot.domain.dnd5e.names import COINS, save_line
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.stat_names import synonyms
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_values import ability_named, class_in, cleaned, skill_named
from bot.engine.state.sheets.parsing.stat_lines import TypedStat, cells, is_rule, read_stats

_CURRENT_HP = "Current HP"
_LABELS = {
    names.AC: "ac armorclass armor",
    names.HP: "hp hitpoints health maxhp hpmax maximumhp hitpointmaximum maxhitpoints maximumhitpoints hitpointsmax",
    _CURRENT_HP: "currenthp hpcurrent currenthitpoints",
    names.TEMP_HP: "temphp temporaryhp temporaryhitpoints temphitpoints",
    names.XP: "xp exp experience experiencepoints",
    names.LEVEL: "level lvl lv characterlevel totallevel",
    names.SPEED: "speed walkingspeed movement move",
    names.INITIATIVE: "initiative init initiativebonus",
    names.PROFICIENCY: "proficiency proficiencybonus prof profbonus pb",
    names.PASSIVE_PERCEPTION: "passiveperception passivewisdom passive",
    names.SPELL_DC: "spelldc spellsavedc savedc spellsave",
    names.SPELL_ATTACK: "spellattack spellattackbonus spellattackmodifier spellatk spellattackmod",
}
_LINES = {key: line for line, keys in _LABELS.items() for key in keys.split()}
_DERIVED = frozenset(("passiveinsight", "passiveinvestigation"))
_ABILITY = r"(?:str|dex|con|int|wis|cha)[a-z]{0,9}"
# A score with its modifier and its save, as a table or a stat block of 2024 has them.
_WITH_SAVE = re.compile(
    rf"(?i)\b({_ABILITY})[ |]{{1,4}}(\d{{1,2}})[ |]{{1,4}}\(?[-+]\d{{1,2}}\)?(?:[ |]{{1,4}}([-+]\d{{1,2}}))?"
)


def names_a_stat(line: str) -> bool:
    """Whether a line begins with one of the sheet's own numbers, and so ends any list above it."""
    found = re.match(r"([^\d:+|=-]{2,30})[:|= ]*[-+]?\d", line)
    heads = [ability_named(each) for each in re.split(r"[ |]+", line)[:6]]
    is_score = bool(found and ability_named(found[1])) or (len(heads) == 6 and all(heads))
    return is_score or bool(found and _LINES.get(key_of(found[1])) not in (None, names.LEVEL))


def read_numbers(draft: SheetDraft, lines: Sequence[str]) -> list[str]:
    """Read the numbers into the draft. Returns the lines, or parts of lines, that had none of them."""
    unread: list[str] = []
    run: list[str] = []

    def read_run() -> None:
        for stat in read_stats(run):
            if not _put(draft, stat):
                unread.append(f"{stat.name}: {stat.value}" if stat.name else stat.value)
        run.clear()

    for typed in lines:
        line = cleaned(typed)
        is_title = typed.startswith("#") and not (unread or run or draft.scores)
        if is_title or _is_no_stat(line):
            read_run()
            unread.append(line)
        elif rows := [each for each in _WITH_SAVE.findall(line) if ability_named(each[0])]:
            for name, score, save in rows:
                _put(draft, TypedStat(name, score))
                _put(draft, TypedStat(f"{name} save", save))
            run.append(_WITH_SAVE.sub(" ", line) if re.search(r"(?i)\b(?:ac|hp)\b", line) else "")
        elif (row := cells(line)) and len(row) > 2 and skill_named(row[0]):
            run.append(f"{row[0]}: {next((each for each in row if re.fullmatch(r'[-+]?[0-9]+', each)), '')}")
        else:
            run.append(typed if is_rule(line) or typed.startswith(("#", "|")) else line)
    read_run()
    return unread


def _is_no_stat(line: str) -> bool:
    """A class with its level, or an attack, would be cut into pieces."""
    if names_a_stat(line):
        return False
    return bool(class_in(line) and not re.search(r"(?i)\b(?:ac|hp|str)\b", line)) or bool(
        re.search(r"(?i)to hit|[-+]\d.*\dd\d", line) and not re.search(r"(?i)\bhp\b|hit points", line)
    )


def _put(draft: SheetDraft, stat: TypedStat) -> bool:
    name, value = stat
    key = key_of(name)
    if key in _DERIVED:
        return True
    save = ability_named(re.sub(r"(?i) ?(?:saves?|saving throws?)\b", "", name))
    if ability := ability_named(name):
        draft.score(ability, value)
    elif line := (save_line(save) if save else skill_named(name)):
        draft.number(line, value)
    elif (coin := synonyms(name)[0]) in COINS and re.match(r"\d", value):
        draft.coin(coin, value)
    elif _LINES.get(key) == names.HP:
        # `31/38`, but not the dice in `38 (6d6 + 12)`.
        pool = re.match(r"(\d+) ?(?:/|of|out of) ?(\d+)", value)
        draft.number(names.HP, pool[2] if pool else value)
        draft.remaining(names.HP, pool[1] if pool else "")
        if temporary := re.search(r"(\d+) temp", value):
            draft.number(names.TEMP_HP, temporary[1])
        if dice := re.search(r"\((\d+d\d+[^()]*)\)", value):
            draft.word("hit dice", dice[1])
    elif _LINES.get(key) == _CURRENT_HP:
        draft.remaining(names.HP, value)
    elif key in _LINES and re.search(r"\d", value):
        draft.number(_LINES[key], value)
    elif key == "armor":
        draft.item(value, equipped=True)
    else:
        return not (name or value) or bool(not name and (ability_named(value) or skill_named(value)))
    return True
