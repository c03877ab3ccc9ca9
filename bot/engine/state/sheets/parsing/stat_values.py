"""What a typed value means for a line of a sheet: a pool, a count to add to, a modifier or plain text."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules import stat_names as names
from bot.engine.state.editor import bounded
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.parsing.pools import as_fractions
from bot.engine.state.sheets.parsing.stat_lines import TypedStat
from bot.engine.text import clip

NUMBER = r"(?:[0-9]{1,3}(?:[,.'’][0-9]{3}){1,4}(?![0-9])|[0-9]{1,15})"
SIGN_WORDS = {"plus": "+", "add": "+", "gain": "+", "minus": "-", "lose": "-"}

_NOTE = r"\.?(?P<note>(?:[ ,;(\[]|\+(?=[0-9]+ ?temp))(?! ?/).*)?"
_POOL = re.compile(
    rf"(?P<count>{NUMBER})(?: ?(?:/|of|out of) ?|,? \(?(?:of|max(?:imum)?):? )(?!00)(?P<maximum>{NUMBER})\)?{_NOTE}",
    re.I,
)
_AMOUNT = re.compile(rf"(?:(?P<sign>[-+]) ?|(?P<part>max|current) )?(?P<count>{NUMBER}){_NOTE}", re.I)
_SUM = re.compile(rf"({NUMBER}) ?([-+]) ?({NUMBER})")
_COUNT = re.compile(rf"(?P<sign>[-+]?)(?P<count>{NUMBER})(?P<unit>%| \D+)?")
_TEMPORARY = re.compile(
    r"\+? ?([0-9]{1,9}) ?(?:temp\w*|thp)\.?(?: hp| hit points)?|temp\w*(?: hp)?:? ?\+?([0-9]{1,9})", re.I
)
_HIT_DICE = re.compile(r"[0-9]*d[0-9]+(?: ?[-+] ?[0-9d]+)*", re.I)
_SCORE = re.compile(
    r"(?P<score>[0-9]{1,2}) ?\(? ?(?P<mod>[-+] ?[0-9]{1,2}) ?\)?(?: (?P<save>[-+][0-9]{1,2}))?"
)
_MODIFIER_FIRST = re.compile(r"([-+][0-9]{1,2}) \(?([0-9]{1,2})\)?")
_PART = re.compile(
    r"(?:(max|current|total)(?:imum|\.)? )?(.+?)(?:,? \(?(max|current|total)(?:imum|\.)?\)?)?", re.I
)
_CHANGE = re.compile(rf"(?P<sign>[-+]|{'|'.join(SIGN_WORDS)}) ?(?P<count>{NUMBER})(?P<rest>.*)", re.I)
_REMARK = re.compile(r"\.?$|[,;:!] |!| ?[(\[]| [-–—] (?![0-9])| (?:for|from|after|because)\b", re.I)
_HIGHEST_SCORE = 30  # above it, an ability is a percentage and has no modifier


def number(digits: str) -> int:
    """Read digits, whatever groups them."""
    return int(re.sub("[^0-9]", "", digits))


def with_parts_joined(stats: Sequence[TypedStat]) -> list[TypedStat]:
    """Join stats that are parts of one pool. `Max HP 20` and `Current HP 9` are one pool."""
    rest: list[TypedStat] = []
    parts: dict[str, str] = {}
    name = "HP"
    for stat in stats:
        named = _PART.fullmatch(stat.name)
        part = (named[1] or named[3] or "").lower() if named and names.is_health(named[2]) else ""
        if named and part and re.fullmatch(NUMBER, stat.value):
            parts[part.replace("total", "max")] = stat.value
            name = "HP" if names.is_hp(named[2]) else named[2]
        else:
            rest.append(
                TypedStat(named[2], stat.value) if named and part and _POOL.fullmatch(stat.value) else stat
            )
    same = [each for each in rest if names.synonyms(each.name) == names.synonyms(name)]
    plainly = [each.value for each in same if re.fullmatch(NUMBER, each.value)]
    if "max" in parts and (count := parts.get("current") or next(iter(plainly), None)):
        return [*(each for each in rest if each not in same), TypedStat(name, f"{count}/{parts['max']}")]
    return [*rest, *(TypedStat(name, f"{part} {value}") for part, value in parts.items())]


def stat_entries(sheet: Sheet, name: str, value: str, kept: Collection[str]) -> list[Entry]:
    """The lines that a name and a value in the box of stats stand for.

    A line whose key is not `kept` has been typed over, so `Armour 1` can become `Armour +2`.
    """
    short, _, spelt = name.removesuffix(")").partition(" (")
    name = short if spelt and names.synonyms(short) == names.synonyms(spelt) else name  # HP (Hit Points)
    stat, pool = (entries.find(sheet, name, each) for each in (Section.STAT, Section.RESOURCE))
    is_pool = _POOL.fullmatch(value) and not names.is_fraction(name)
    amount = _AMOUNT.fullmatch(value)
    # Vitality +2 is a modifier, unless the sheet has a pool of it.
    is_health = names.is_health(name) and amount and not amount["sign"]
    if is_pool or is_health or names.is_hp(name) or (pool and not stat and amount):
        return resource_entries(sheet, name, value, afresh=names.is_health(name))
    if names.is_money(name, surely=True) and not stat and re.fullmatch(NUMBER, value):
        return [Entry(Section.MONEY, name, number(value))]
    return text_entries(stat if stat and (stat.key in kept or names.is_count(name)) else None, name, value)


def is_pool(name: str, value: str) -> bool:
    """Say whether a typed stat is a resource with a maximum."""
    return names.is_health(name) or (_POOL.fullmatch(value) is not None and not names.is_fraction(name))


def resource_entries(sheet: Sheet, name: str, value: str, *, afresh: bool = False) -> list[Entry]:
    """The pool, and a line for any note after it. A lone number is its maximum too, if it is set `afresh`."""
    held = entries.find(sheet, name, Section.RESOURCE)
    value = as_fractions(value)
    if names.is_health(name) and (temporary := _temporary(sheet, value)):
        return [*([held] if held else []), temporary]  # in the form, the pool's line was typed over
    if (glued := re.fullmatch(rf"([-+]?{NUMBER})(\D+)", value)) and names.is_usual(glued[2]):
        value = f"{glued[1]} {glued[2].strip()}"
    found = _POOL.fullmatch(value) or _AMOUNT.fullmatch(_worked_out(value))
    if found is None:
        raise LongtaleError(
            "{name} takes a whole number, not “{value}”: `9` to set it, `-3` or `+3` to change it, or "
            "`9/12` for the maximum too.",
            name=name,
            value=clip(value, 30),
        )
    said, count = found.groupdict(), number(found["count"])
    note = (found["note"] or "").strip(" ,;.")
    note = note[1:-1].strip() if re.fullmatch(r"[(\[][^()]*[)\]]", note) else note
    part = "max" if note.lower() in ("max", "maximum") else (said.get("part") or "").lower()
    if said.get("maximum"):
        maximum = number(said["maximum"])
    elif said["sign"]:
        if held is None:
            raise entries.lacks(sheet, name, Section.RESOURCE)
        by = count * (-1 if said["sign"] == "-" else 1)
        if re.fullmatch(r"(?:to )?max(?:imum)?(?: hp)?", note, re.I):
            part, maximum = "max", held.maximum + by
            count = min(held.count + max(by, 0), maximum)
        elif afresh and -by > held.count:
            raise LongtaleError(
                "“{name} {value}” could be a loss or a new value. Write `{name} {count}` or `{name} 0/{maximum}`.",
                name=name,
                value=clip(value, 30),
                count=count,
                maximum=held.maximum,
            )
        else:
            count, maximum = entries.add_to(sheet, held, by).entries[held.key].count, held.maximum
    elif re.fullmatch(NUMBER, note) and number(note) >= count:  # 9 (12)
        maximum, note = number(note), ""
    elif held and part == "max":
        count, maximum = (count if held.count >= held.maximum else min(held.count, count)), count
    else:
        maximum = held.maximum if held and (part or not (afresh or _HIT_DICE.fullmatch(note))) else count
    return [Entry(Section.RESOURCE, name, count, maximum), *([] if part else _noted(name, note))]


def _temporary(sheet: Sheet, value: str) -> Entry | None:
    """`+5 temp` is a pool of its own, and no healing. `-3 temp` is taken from that pool."""
    said = _TEMPORARY.fullmatch(re.sub(r"^-|[()]", "", value))
    if said is None:
        return None
    points = int(said[1] or said[2])
    if not value.startswith("-"):
        return Entry(Section.RESOURCE, "Temp HP", points, points)
    held = entries.find(sheet, "Temp HP", Section.RESOURCE)
    if held is None:
        raise entries.lacks(sheet, "Temp HP", Section.RESOURCE)
    return entries.add_to(sheet, held, -points).entries[held.key]


def _noted(name: str, note: str) -> list[Entry]:
    if not note or names.synonyms(note) == names.synonyms(name):
        return []
    if names.is_health(name) and (temporary := _TEMPORARY.fullmatch(note)):
        points = int(temporary[1] or temporary[2])
        return [Entry(Section.RESOURCE, "Temp HP", points, points)] if points else []
    is_dice = names.is_health(name) and _HIT_DICE.fullmatch(note)
    return [Entry(Section.STAT, "Hit dice" if is_dice else clip(name, 70) + entries.NOTE_SUFFIX, text=note)]


def text_entries(held: Entry | None, name: str, value: str) -> list[Entry]:
    """The stat with this value. A signed number is added to a count, and sets anything else."""
    if names.is_ability(name):
        turned = _MODIFIER_FIRST.fullmatch(value)
        if score := _SCORE.fullmatch(f"{turned[2]} {turned[1]}" if turned else value):
            modifier = score["mod"].replace(" ", "")
            saves = [Entry(Section.STAT, f"{name} save", text=score["save"])] if score["save"] else []
            differing = [each for each in saves if each.text != modifier]
            return [Entry(Section.STAT, name, text=f"{score['score']} ({modifier})"), *differing]
    stat = held or Entry(Section.STAT, name, text="0" if names.is_count(name) else "")
    if _is_count(stat) and (by := _change(stat, value)) is not None:
        value = raised(replace(stat, text=stat.text.removeprefix("+")), by)
    elif names.is_count(name):
        value = _worked_out(value)
    return [Entry(Section.STAT, name, text=value)]


def _change(stat: Entry, value: str) -> int | None:
    """What `+100`, `+100XP` or `+100 for the goblins` adds to a count. Nothing, if it is a new value."""
    change = _CHANGE.fullmatch(value)
    if change is None:
        return None
    rest, surely = change["rest"], names.is_count(stat.name)
    unit = re.sub(r"^ ?(%|[^\W\d]+)?.*", r"\1", rest)
    is_unit = unit and (unit in stat.text or names.is_count(unit) or unit.lower() == stat.name.lower())
    if is_unit or _REMARK.match(rest) or (surely and re.match(r" (?![kx]\b)[^\W\d]{2}", rest)):
        return number(change["count"]) * (
            -1 if SIGN_WORDS.get(change["sign"].lower(), change["sign"]) == "-" else 1
        )
    if surely:
        raise LongtaleError(
            "I cannot add “{value}” to {name}. Write a whole number: `+100`.",
            value=clip(value, 30),
            name=stat.name,
        )
    return None


def raised(stat: Entry, by: int) -> str:
    """The stat's value with this added, written as it was: `1,300`, `+3` or `65%`."""
    now = _COUNT.fullmatch(stat.text)
    if now is None:
        raise LongtaleError(
            "{name} is “{text}”, which cannot be added to. Give its new value.",
            name=stat.name,
            text=stat.text,
        )
    total = bounded(number(now["count"]) * (-1 if now["sign"] == "-" else 1) + bounded(by))
    if total < 0 and names.is_count(stat.name):
        raise LongtaleError(
            "{name} is only {text}, and cannot go down by {by:,}.", name=stat.name, text=stat.text, by=-by
        )
    mark = re.search("[^0-9]|$", now["count"])
    assert mark is not None
    return f"{total:{'+' if now['sign'] else ''},}".replace(",", mark[0]) + (now["unit"] or "")


def _is_count(stat: Entry) -> bool:
    now = _COUNT.fullmatch(stat.text)
    if names.is_count(stat.name) and stat.text[:1].isdigit():
        return True
    if now is None or (now["sign"] and not names.is_count(stat.name)):
        return False
    return not names.is_modifier(stat.name) or now["unit"] == "%" or number(now["count"]) > _HIGHEST_SCORE


def _worked_out(value: str) -> str:
    """`300+100`, typed onto the end of a line in the form."""
    if (typed := _SUM.fullmatch(value)) is None:
        return value
    return str(max(number(typed[1]) + number(typed[3]) * (-1 if typed[2] == "-" else 1), 0))
