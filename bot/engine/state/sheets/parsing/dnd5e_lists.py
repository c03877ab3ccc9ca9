"""The parts of a 5e sheet that people write freely: equipment, features, attacks, spells and proficiencies."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.characters import Feature, Refill
from bot.domain.dnd5e.names import PACT_SLOTS, SPELL_ATTACK, SPELL_DC, save_line, slots_line
from bot.domain.dnd5e.powers import Power
from bot.domain.errors import LongtaleError
from bot.domain.state import Section
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item, item_like
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.state.sheets.parsing import belongings
from bot.engine.state.sheets.parsing.dnd5e_draft import SheetDraft
from bot.engine.state.sheets.parsing.dnd5e_powers import PrintedAttack, PrintedSpell
from bot.engine.state.sheets.parsing.dnd5e_values import (
    DICE,
    ability_named,
    cleaned,
    skill_named,
    timing_in,
    uses_in,
)
from bot.engine.state.sheets.parsing.stat_lines import cells, is_rule, pieces
from bot.engine.state.sheets.written_sheets import blank
from bot.engine.text import clip

Kind = Literal["class", "species", "feat", "item", "other"]
MOST_LINES = 1_500
_MOST_PIECES = 40  # of a line of attacks
SPELL_LEVEL = re.compile(
    r"(?:spells? )?(?:(cantrips?)(?: known)?|([0-9])(?:st|nd|rd|th)(?:[- ]level)?"
    r"|(?:level|lvl|lv|l)\.? ?([0-9])|([0-9])(?=:))"
    r"(?: spells?)?(?: ?\(([^()]*)\))?(?: ?[:|–—-] ?(.*)|$)",
    re.I,
)
_COINS = {"p": "pp", "g": "gp", "e": "ep", "s": "sp", "c": "cp"}
_COIN = r"([pgesc]p|gold|silver|copper|platinum|electrum)(?: pieces?| coins?)?"
_AMOUNT = r"(\d{1,3}(?:[,.'’ ]\d{3}){1,2}|\d{1,9})"
_SUM = re.compile(rf"(?<![\w.,]){_AMOUNT} ?{_COIN}\b(?= ?(?:[,;.)/&|+]|$|\d|and ))", re.I)
_SUM_AFTER = re.compile(rf"\b{_COIN}:? {_AMOUNT}", re.I)
_BEFORE_SUM = re.compile(
    rf"(?:(?<=pouch|purse) (?:with|containing|holding|of|w/)| and) (?={_AMOUNT} ?{_COIN}\b)", re.I
)
_HOW_CARRIED = re.compile(r" ?[(\[](not |un)?(equipped|worn|wielded|attuned|e|stowed)[)\]]", re.I)
_OWN_NUMBERS = re.compile(
    rf" ?\((?:AC:? ?\+?\d{{1,2}}|\+?\d{{1,2}} ?AC|(?<=shield \()\+2|{DICE}(?: ?[-+] ?\d{{1,2}})?(?: [a-z]+)?)\)$",
    re.I,
)
_COLUMNS = frozenset((
    "name", "item", "items", "qty", "quantity", "weight", "notes", "attack", "attacks", "weapon", "weapons",
    "bonus", "atkbonus", "attackbonus", "tohit", "hit", "damage", "damagetype", "type", "range", "spell",
    "level", "feature", "description", "uses", "cost", "value", "properties", "atk", "hitdc",
))  # fmt: skip
_TO_HIT = re.compile(
    r"(?:(?<![\w)])|(?<=d20))([-+] ?\d{1,2})(?![\dd])|\b(\d{1,2}) to hit|\b(dc ?\d{1,2}(?: \w{3,12})?)", re.I
)
_LANGUAGES = frozenset((
    "common", "dwarvish", "dwarven", "elvish", "elven", "giant", "gnomish", "goblin", "halfling", "orc",
    "orcish", "abyssal", "celestial", "draconic", "deepspeech", "infernal", "primordial", "sylvan",
    "undercommon", "druidic", "thievescant", "commonsignlanguage", "aquan", "auran", "ignan", "terran",
))  # fmt: skip
_TRAINING = {"light": "light", "medium": "medium", "heavy": "heavy", "shield": "shield", "shields": "shield",
             "simple": "simple", "martial": "martial"}  # fmt: skip


def lines_of(text: str) -> Iterator[str]:
    """Give the lines of a box that say something, without a table's head."""
    for line in map(cleaned, text.splitlines()[:MOST_LINES]):
        row = cells(line)
        if not is_rule(line) and not (len(row) > 1 and all(key_of(each) in _COLUMNS for each in row)):
            yield line


def read_coins(draft: SheetDraft, text: str) -> bool:
    """Read sums such as `15 gp, 3 silver` or `GP: 15`. Returns whether there were any."""
    sums = [] if re.match(rf"{_COIN}\b", text, re.I) else _SUM.findall(text)
    sums = sums or [found[::-1] for found in _SUM_AFTER.findall(text)]
    for amount, coin in sums:
        draft.coin(_COINS[coin[0].lower()], amount)
    return bool(sums)


def read_equipment(draft: SheetDraft, text: str) -> None:
    """Read belongings, a line each or between commas, with their counts and any coins among them."""
    for line in lines_of(text):
        row = cells(line)
        if len(row) > 1 and re.fullmatch(r"[x×]?\d{1,6}", row[1]):  # a table's row, with its weight and so on
            _add_item(draft, row[0], int(row[1].lstrip("x×")))
            continue
        title, colon, rest = line.partition(": ")
        if colon and re.fullmatch(
            r"(?i)armou?r|weapons?|gear|other|(?:magic )?items|worn|carried|tools|misc\w*|pack|bag|pouch",
            title,
        ):
            line = rest
        line = _BEFORE_SUM.sub(", ", line)
        line = re.sub(r", ?(?=\+\d\b(?! [A-Za-z]))", " ", line)
        said = [piece for cell in cells(line) for piece in pieces(cell)]
        if _is_one_item(line, said):
            _add_item(draft, line, 1)
            continue
        is_money = [
            bool(re.match(rf"{_AMOUNT} ?{_COIN}\b|{_COIN}:? \d", each, re.I)) and read_coins(draft, each)
            for each in said
        ]
        rest = ", ".join(each for each, was_read in zip(said, is_money, strict=True) if not was_read)
        try:
            for each in belongings.read_line(blank(""), Section.ITEM, rest):
                _add_item(draft, each.name, each.count)
        except LongtaleError:
            _add_item(draft, rest, 1)


def _is_one_item(line: str, said: list[str]) -> bool:
    """The books write `Crossbow, light` and `Rope, hempen, 50 ft`."""
    if not 1 < len(said) <= 3 or any(map(find_item, said[1:])):
        return False
    first = find_item(said[0])
    is_gear = first is not None and not (first.weapon or first.armour) and line[0].isupper()
    is_described = all(re.fullmatch(r"[a-z-]+|\d+ ?(?:ft\.?|feet)", each) for each in said[1:])
    return (len(said) == 2 and find_item(line) is not None) or (is_gear and is_described)


def _add_item(draft: SheetDraft, name: str, count: int) -> None:
    how = _HOW_CARRIED.search(name)
    equipped = not (how[1] or how[2].lower() == "stowed") if how else None
    name = _HOW_CARRIED.sub("", name).removesuffix(".")
    # On a sheet in play, its own numbers in brackets would make it a magic item.
    if (bare := re.sub(r"(?i)^an? ", "", _OWN_NUMBERS.sub("", name))) != name and find_item(bare):
        name = bare
    draft.item(name, count, equipped)


def read_features(draft: SheetDraft, text: str, kind: Kind = "other") -> None:
    """Read features: a list of names, or each name with its own text after it or under it."""
    found: list[list[str]] = []
    lines = list(lines_of(text))
    # A line in lower case goes on from the one above, unless its writer begins none with a capital.
    has_capitals = any(line[:1].isupper() for line in lines)
    for line in lines:
        name, said = _titled(line.strip("| "))
        listed = pieces(line)
        is_short = all(len(re.sub(r"\(.*\)", "", each).split()) <= 5 for each in listed)
        is_names = is_short and (line[:1].isupper() or (line[:1].isalpha() and not has_capitals))
        if name:
            found.append([name, said])
        elif is_names and not (len(listed) == 1 and line.endswith(".") and len(line.split()) > 3):
            found += [[each.rstrip(".:"), ""] for each in listed]
        elif found:
            found[-1][1] = f"{found[-1][1]} {line}".strip()
        elif is_names or len(line.split()) <= 6:
            found += [[each, ""] for each in listed]
        else:
            draft.note("", line)
    for name, said in found:
        if re.fullmatch(r"(?i)(?:class |racial |species )?(?:features|traits|feats?)", name):
            read_features(draft, said, "feat" if re.fullmatch("(?i)feats?", name) else kind)
        elif re.fullmatch(r"(?i)weapon master(?:y|ies)", re.sub(r" ?\(.*", "", name)):
            read_masteries(draft, f"{name} {said}")
        else:
            add_feature(draft, name, said, kind)


def _titled(line: str) -> tuple[str, str]:
    """Split `Second Wind (1/short rest): regain…` into its name and its text."""
    found = re.match(r"((?:[^():.|,]|\([^()]{0,80}\)){2,90}?)(?:: ?|\. | [-–—|] )(.+)", line)
    if found is None:
        return "", line
    words = re.sub(r"\(.*\)", "", found[1]).split()
    is_name = 0 < len(words) <= 6 and words[0].lower() not in (
        "you",
        "when",
        "if",
        "while",
        "once",
        "as",
        "this",
        "it",
    )
    return (found[1].strip(), found[2]) if is_name and (line[0].isupper() or ":" in line) else ("", line)


def add_feature(draft: SheetDraft, name: str, text: str, kind: Kind = "other") -> None:
    """Add a feature, with any counter that its name or its text gives: `Rage (3/long rest)`, `Ki 2/5`."""
    if re.fullmatch(r"(?i)(?:additional )?fighting style", name) and 0 < len(text.split()) <= 3:
        name, text = text.rstrip("."), ""
    name = re.sub(r"(?i)^fighting style \((.+)\)$", r"\1", name)
    whole = f"{name} {text}"
    pool = re.search(r"[ (](\d{1,3}) ?/ ?(\d{1,3})\)?$", whole.strip()) if len(whole) < 50 else None
    counter = uses_in(whole) or (pool and (int(pool[2]), Refill.LONG_REST, int(pool[1])))
    uses, refill, left = counter or (0, Refill.LONG_REST, None)
    bare = (
        re.sub(r" ?\((?=[^()]*(?:\d|action|rest))[^()]*\)| [-–—]? ?\(?\d.*", "", name, flags=re.I).strip()
        or name
    )
    text = (
        text
        if bare == name
        else f"{name[len(bare) :].strip(' -–—')} {text}".strip()
        if name.startswith(bare)
        else whole
    )
    bare = clip(bare, 80)
    timing = timing_in(whole[:200])
    power = Power(name=bare, timing=timing, spends=bare * bool(uses)) if timing else None
    draft.feature(Feature(bare, kind, text, power, uses=uses, refill=refill))
    if uses and left is not None:
        draft.left[bare] = min(left, uses)


def read_masteries(draft: SheetDraft, text: str) -> None:
    """Read the weapons that are named among other words, as in `Longsword (Sap), Vex (Rapier)`."""
    items = (find_item(each) for each in re.split(r"[,;:()|•]| and | - ", cleaned(text)) if each.strip())
    draft.listed("masteries", *(each.weapon.name for each in items if each and each.weapon))


def attack_in(line: str) -> PrintedAttack | None:
    """Read `Longsword +5 1d8+3 slashing`, a table's row, a stat block's action or Avrae's line. None if it is none."""
    line = line.strip("| ")
    dice = re.search(rf"(?:(?<![-+])\b\d{{1,3}} ?\()?(?<![A-Za-z])(?!1?d20\b){DICE}", line)
    rolls = list(_TO_HIT.finditer(line, 0, dice.start() if dice else len(line)))
    after = re.search(r"([-+] ?\d{1,2}) to hit", line)
    roll = rolls[-1] if rolls else None
    if not (roll or after) or not (dice or re.search(r"(?i)to hit|damage|bludgeoning", line)):
        return None
    if not dice and rolls:
        roll = rolls[0]
    start = min(each.start() for each in (roll, dice) if each) if roll or dice else len(line)
    head = re.split(
        r"(?i)[:|,]|\. | [-–—] |\b(?:melee|ranged|to hit|atk|attack bonus|1?d20)\b", line[:start]
    )[0]
    name = head.strip(" (.-–—")
    name = name.partition("(")[0].strip() if name.count("(") > name.count(")") else name
    bonus = roll[0] if roll else after[1] if after else ""
    rest = (
        line[dice.start() :]
        if dice
        else re.sub(r"(?i)^.*\bhit\b[:,. ]*", "", line[roll.end() :] if roll else "")
    )
    damage = re.sub(r"[,;]? ?[-+] ?\d{1,2} to hit", "", rest).replace(" | ", " ").strip(" |,")
    return (
        PrintedAttack(name, bonus, damage, "ranged" * bool(re.search(r"(?i)(?<!or )\branged\b", line)))
        if name
        else None
    )


def read_attacks(draft: SheetDraft, text: str) -> None:
    """Read a box of attacks, in which people also list spells and features."""
    others: list[str] = []
    for line in (part for each in lines_of(text) for part in _by_attack(each)):
        listed = pieces(line)
        if re.match(r"(?i)(?:spell(?:casting)?|save|dc)\b", line) and read_spell_numbers(draft, line):
            continue
        if attack := attack_in(line):
            draft.attacks.append(attack)
        elif (
            SPELL_LEVEL.match(line)
            or re.match(r"(?i)(?:spells|(?:spell |pact )?slots)\b", line)
            or all(map(find_spell, listed))
        ):
            read_spells(draft, line)
        elif all((item := find_item(each)) and item.weapon for each in listed):
            draft.attacks += map(PrintedAttack, listed)
        elif names_training(line):
            read_proficiencies(draft, f"Weapons: {line}")
        elif all(map(find_item, listed)) or _is_named_weapon(line):
            read_equipment(draft, line)
        elif re.match(r"(?i)(?:damage|properties|range|type|weight):", line):  # of the weapon above
            draft.note("", line)
        else:
            others.append(line)
    read_features(draft, "\n".join(others))


def _by_attack(line: str) -> list[str]:
    """Divide a line of several attacks or weapons: `Rapier +5, 1d8+3, Sling +5, 1d4+3, 2 daggers`."""
    if "; " in line and all(map(attack_in, line.split("; "))):
        return line.split("; ")
    listed = pieces(line)
    if len(listed) > _MOST_PIECES or not attack_in(line):
        return [line]
    parts = listed[:1]
    for place, piece in enumerate(listed[1:], start=1):
        ahead = attack_in(", ".join(listed[place : place + 3]))
        name = ahead.name if ahead and piece.startswith(ahead.name) else piece
        if attack_in(parts[-1]):
            # What is in lower case may go on from the attack before: `or +5 1d10+3 in two hands`.
            is_next = _is_weapon(name) or bool(
                piece[0].isupper() and (attack_in(piece) or (ahead and find_spell(name)))
            )
        else:
            is_next = _is_weapon(parts[-1]) and _is_weapon(name)
        parts.append(piece if is_next else f"{parts.pop()}, {piece}")
    return parts if len(parts) > 1 else [line]


def _is_weapon(name: str) -> bool:
    item = find_item(re.sub(r"^\d{1,2} ?[x×]? ", "", name))
    return item is not None and item.weapon is not None


def _is_named_weapon(line: str) -> bool:
    item = item_like(re.sub('["“].*', "", line)) if len(line.split()) <= 4 and ":" not in line else None
    return item is not None and item.weapon is not None


def read_slots(draft: SheetDraft, text: str, level: int | None = None) -> None:
    """Read `4/3/2` or `1st: 4, 2nd: 2/3`, or with a level `4 slots` or `2 pact`."""
    if "pact" in text.lower() and (pact := re.search(r"(\d) ?(?:pact|[x×]|slots?)|pact\D*(\d)", text, re.I)):
        draft.number(PACT_SLOTS, pact[1] or pact[2])
        text = text[: pact.start()]
    count = r"(?:(\d) ?/ ?)?(\d)\b"
    named = re.findall(
        rf"(?i)(?:(?:level|lvl|l) ?(\d)|(\d)(?:(?:st|nd|rd|th)(?:[- ]level)?|(?=:)))\W{{1,4}}(?:x)?{count}",
        text,
    )
    first = (
        re.findall(r"(?i)\b(\d) ?[x×]? ?\(?(?:level (\d)|(\d)(?:st|nd|rd|th))", text)
        if re.match(r"\d[ x×(]", text)
        else []
    )
    slots: list[tuple[int, str, str]]
    if level is not None:
        slots = [(level, left, most) for left, most in re.findall(count, text)[:1] if level]
    elif first:
        slots = [(int(one or other), "", most) for most, one, other in first]
    elif named:
        slots = [(int(one or other), left, most) for one, other, left, most in named]
    else:
        slots = [(place, "", most) for place, most in enumerate(re.findall(r"\b\d\b", text)[:9], start=1)]
    for at, left, most in slots:
        if int(most) and at:
            draft.number(slots_line(at), most)
            draft.remaining(slots_line(at), left)


def read_spells(draft: SheetDraft, text: str, level: int | None = None) -> None:
    """Read spells under their levels: `Cantrips: Light`, `1st level (4 slots): Bless, Shield`."""
    for line in (
        part
        for each in lines_of(text)
        for part in re.split(r"(?i)[;.] (?=\d(?:st|nd|rd|th)\b|level \d)", each)
    ):
        if slots := re.match(r"(?i)(?:spell |(pact ))?slots\b:? ?(.*)", line):
            read_slots(draft, f"{slots[1] or ''}{slots[2]}")
            continue
        line = re.sub(
            r"(?i)^(?:(?:prepared |known )?spells(?: known| prepared)?|prepared|known|at will): ?", "", line
        )
        if heading := SPELL_LEVEL.match(line):
            level = 0 if heading[1] else int(heading[2] or heading[3] or heading[4])
            read_slots(draft, heading[5] or "", level)
            line = heading[6] or ""
            if re.fullmatch(r"(?i)\d(?: ?/ ?\d)?(?: slots?)?", line):
                read_slots(draft, line, level)
                continue
        name, said = _titled(line.strip("| "))
        rows = [(name, said)] if name else [(each, "") for cell in cells(line) for each in pieces(cell)]
        for name, said in rows:
            if len(re.sub(r"\(.*\)", "", name).split()) > 7:
                draft.note("", line)
                break
            draft.spells.append(spell_row(name, level, said))


def read_spell_numbers(draft: SheetDraft, line: str) -> str:
    """Read a line such as `Wisdom (save DC 13, +5 to hit)`. Returns it if it is one."""
    dc = re.search(r"(?i)(?:spell|save|casting|^|[(,] ?) ?DC:? (\d+)", line)
    attack = re.search(
        r"(?i)([-+]\d+) to hit with spell|(?:spell )?attack(?: bonus| mod\w*)?:? ([-+]\d+)", line
    )
    if not (dc or attack) or (attack_in(line) and re.search(r"\dd\d", line)) or SPELL_LEVEL.match(line):
        return ""
    draft.number(SPELL_DC, dc[1] if dc else "")
    draft.number(SPELL_ATTACK, attack[1] or attack[2] if attack else "")
    return line


def spell_row(typed: str, level: int | None, text: str = "") -> PrintedSpell:
    """Read a spell's name, with whatever its player has written after it: `Hex (conc, 1/day)`, `Shield - reaction`."""
    name, *more = re.split(r" ?[(\[]| [-–—] |: ", typed.strip(" .*†•"), maxsplit=1)
    words = name.split()
    # `Fire Bolt 2d10 120ft` begins with a spell.
    figures = next(
        (place for place, word in enumerate(words) if place and re.match(r"[-+\d]", word)), len(words)
    )
    said = " ".join([*words[figures:], *more, text]).strip(" )]")
    counter = uses_in(said)
    row = PrintedSpell(
        name=" ".join(words[:figures]).removeprefix("and ").strip("*"), level=level, notes=said, time=said
    )
    return replace(row, free_uses=counter[0] if counter else 0, prepared="unprepared" not in said.lower())


def names_training(line: str) -> bool:
    """Whether it lists kinds of armour or weapon, as `Light, medium` and `Simple weapons, rapiers` do."""
    kinds = r"(?i)(?:\([^()]*\) )?(?:(?:light|medium|heavy|simple|martial|all)\b[ &+]*(?:and )?)+(?:armou?r|weapons)?"
    kinds += "(?: (?:and|&) shields)?"
    return re.fullmatch(kinds, next(iter(pieces(line[:200])), "")) is not None


def read_proficiencies(draft: SheetDraft, text: str) -> None:
    """Sort a box of proficiencies into armour and weapons, tools, languages, skills and saves."""
    under = ""
    for line in lines_of(text):
        line = line.strip("= ")
        title = re.match(
            r"(?i)(armou?r|weapons?|tools?|languages?|skills?|saving throws|saves)(?: proficiencies)?(?: ?[:-] ?|$)",
            line,
        )
        under = title[1][0].lower() if title else under
        # D&D Beyond writes `Crossbow, Hand`.
        rest = re.sub(
            r"(?i)crossbow, (hand|light|heavy)\b(?! armou?r)",
            r"\1 Crossbow",
            line[title.end() if title else 0 :],
        )
        for each in (piece.removeprefix("and ").strip(". ") for piece in pieces(rest)):
            _add_proficiency(draft, each, under)


def _add_proficiency(draft: SheetDraft, name: str, under: str) -> None:
    said = re.findall("[a-z]+", name.lower())
    item = find_item(name)
    if not said or said == ["none"]:
        return
    if item and item.weapon:
        draft.listed("training", item.weapon.name)
    elif skill := skill_named(name):
        (draft.expertise if "expert" in name.lower() else draft.marked).add(skill)
    elif ability := ability_named(name):
        draft.marked.add(save_line(ability))
    elif set(said) <= {*_TRAINING, "armor", "armour", "weapon", "weapons", "and", "all"}:
        is_all = "all" in said
        every = ("simple", "martial") if under == "w" or "weapons" in said else ("light", "medium", "heavy")
        draft.listed("training", *(every if is_all else ()), *_named(said))
    elif key_of(name) in _LANGUAGES or (under == "l" and not item):
        draft.listed("languages", name)
    elif under == "t" or item or {"tools", "kit", "supplies", "set", "vehicles", "utensils"} & set(said):
        draft.listed("tools", name)
    else:
        draft.note("Proficiency", name)


def _named(said: Iterable[str]) -> list[str]:
    return [_TRAINING[word] for word in said if word in _TRAINING]
