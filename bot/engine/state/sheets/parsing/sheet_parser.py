"""A sheet's lines as people type them, in a form or in `/sheet set`."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from rapidfuzz import fuzz

from bot.domain.errors import LongtaleError
from bot.domain.state import TWIN, EntityKind, Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules import stat_names as names
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.parsing import belongings, stat_values
from bot.engine.state.sheets.parsing.stat_lines import TypedStat, plain, read_stats
from bot.engine.state.sheets.parsing.stat_values import NUMBER
from bot.engine.text import clip, one_line
from bot.engine.wording.display import entry_line

BOX_LIMIT = 4000
STATS_LIMIT = entries.SECTION_LIMITS[Section.RESOURCE] + entries.SECTION_LIMITS[Section.STAT]
# The boxes of the form, and what each holds.
BOXES = {
    "stats": (Section.RESOURCE, Section.STAT),
    "money": (Section.MONEY,),
    "items": (Section.ITEM,),
    "conditions": (Section.CONDITION,),
}

_COUNT = re.compile(rf"(?P<sign>[-+]?) ?[x×]? ?(?P<count>{NUMBER})(?: ?(?P<unit>[^\W\d]\D*))?", re.I)
_PREFIXES = {each.value: each for each in Section} | {"items": Section.ITEM, "inventory": Section.ITEM}
_PREFIXES |= {"conditions": Section.CONDITION, "stats": Section.STAT}
_GONE = {"none", "remove", "delete", "no", "off"}
_ALIKE = 70  # out of 100: a name that is another one, respelt


def boxes(sheet: Sheet, first_item: int = 0) -> dict[str, dict[str, Entry]]:
    """Each box's lines, as many as it holds, with the entries that they show."""
    filled: dict[str, dict[str, Entry]] = {}
    for box, sections in BOXES.items():
        lines = [each for section in sections for each in sheet.section(section)]
        filled[box], room = {}, BOX_LIMIT * 9 // 10  # the rest is for typing more
        for entry in lines[first_item if box == "items" else 0 :]:
            room -= len(entry_line(entry).encode("utf-16-le")) // 2 + 1
            if room < 0:
                break
            filled[box][entry_line(entry)] = entry
    return filled


def apply_boxes(sheet: Sheet, shown: Mapping[str, Mapping[str, Entry]], typed: Mapping[str, str]) -> Sheet:
    """Apply an edited form to a sheet.

    Only lines that were added, altered or taken out count, so what changed meanwhile is left alone.
    """
    for box in (box for box in reversed(BOXES) if box in typed):
        lines = _within_limit(typed[box].splitlines())
        before = {one_line(line): entry for line, entry in shown[box].items()}
        kept = {before[line].key: before[line] for line in map(one_line, lines) if line in before}
        taken_out = {each.key: each for each in shown[box].values() if each.key not in kept}
        written = read_box(sheet, box, [line for line in lines if one_line(line) not in before], kept)
        written = _under_held_names(sheet, written, taken_out)
        gone = taken_out.keys() - {each.key for each in written}
        written = _still_private(sheet, written, [taken_out[key] for key in gone])
        sheet = entries.put(entries.remove(sheet, gone), *written)
    return sheet


def read_box(
    sheet: Sheet, box: str, lines: Iterable[str], kept: Mapping[str, Entry] | None = None
) -> list[Entry]:
    """Read the lines typed into one box of the form. An item or a sum that is listed twice is added up."""
    lines, kept = _within_limit(lines), kept or {}
    if box == "stats":
        read = _read_stats(sheet, lines, kept)
    else:
        read = [each for line in lines for each in belongings.read_line(sheet, BOXES[box][0], line)]
    twins = _twins(sheet, kept)
    purse = replace(sheet, entries={each.key: each for each in sheet.section(Section.MONEY)})
    found: dict[str, Entry] = {}
    for entry in (replace(each, twin=twins.get(each.key, 0)) for each in read):
        earlier = found.get(entry.key) or kept.get(entry.key)
        if box == "money" and entry.text:
            entry = _paid(entries.put(purse, earlier) if entry.key in found and earlier else purse, entry)
        elif earlier and box in ("items", "money"):
            entry = replace(entry, count=entry.count + earlier.count)
        found[entry.key] = entry
    return list(found.values())


def _twins(sheet: Sheet, kept: Collection[str]) -> dict[str, int]:
    """Of lines with one name, a typed one means the one that was altered, or else the private one."""
    shared = {key.partition(TWIN)[0] for key in sheet.entries if TWIN in key}
    held = [each for key, each in sheet.entries.items() if shared and key.partition(TWIN)[0] in shared]
    held.sort(key=lambda each: (each.key not in kept, bool(each.audience)))
    return {each.key.partition(TWIN)[0]: each.twin for each in held}


def read_stat(line: str) -> Entry | None:
    """The first stat of the line."""
    try:
        return next(iter(read_box(Sheet(id="", kind=EntityKind.NPC), "stats", [line])), None)
    except LongtaleError:
        return None


def put_stats(sheet: Sheet, stats: Iterable[TypedStat], *, pasted: bool = False) -> Sheet:
    """Put named values on a sheet.

    What is `pasted` comes from another sheet, and is no change to this one's numbers.
    """
    for name, value in stats:
        sheet = _put(sheet, stat_values.stat_entries(sheet, name, value, () if pasted else sheet.entries))
    return sheet


def set_line(sheet: Sheet, line: str) -> Sheet:
    """Apply a whole typed line, as the terminal takes it, where nothing marks the end of a name."""
    if dashed := re.fullmatch(r"\s*([^\W\d]{2,30})–([0-9]{1,15})\s*", line):
        name, digits = dashed.groups()
        if not names.is_modifier(name):
            raise LongtaleError(
                "Write `{name} {digits}` to set it, or `{name} -{digits}` to take from it.",
                name=name,
                digits=digits,
            )
    line = plain(_within_limit([line])[0])
    field, _, value = line.partition(" ")
    prefix = re.match(r"(\w+):(?=[^\W\d])", line)
    section = prefix[0] if prefix and fold(prefix[1]) in _PREFIXES else ""
    if line.count("=") == 1:
        field, _, value = line.partition("=")
    elif fold(field.removesuffix(":")) not in _PREFIXES:
        line = line.removeprefix(section)
        stats = _stats_in(sheet, [line])
        if not section and (sums := _as_money(sheet, line)):
            return _put(sheet, sums)
        if not section and (len(stats) > 1 or (":" in line and stats and _outgrows(sheet, stats[0]))):
            return put_stats(sheet, stats)
        field, value = _field_and_value(sheet, line, stats[0] if len(stats) == 1 else TypedStat("", line))
        field = section + field
    if not (field.strip() and value.strip()):
        raise LongtaleError(
            "Give a line and its value, as in /sheet set HP -3 or /sheet set Spell slots 2/3."
        )
    return set_field(sheet, field, value)


def _outgrows(sheet: Sheet, stat: TypedStat) -> bool:
    """`HP: 20`, copied from another sheet, is the maximum too if this one's is less."""
    pool = entries.find(sheet, stat.name, Section.RESOURCE)
    return bool(pool and re.fullmatch(NUMBER, stat.value) and stat_values.number(stat.value) > pool.maximum)


def _field_and_value(sheet: Sheet, line: str, read: TypedStat) -> tuple[str, str]:
    """The name is the longest that the sheet has, unless the line reads as a stat with a longer one."""
    words = line.split(" ")
    ends = range(min(len(words) - 1, 12), 0, -1)
    held = (
        end for end in ends if fold(words[end - 1]) and entries.find(sheet, " ".join(words[:end]), *Section)
    )
    end = next(held, 0)
    if len(words) > 1 and re.fullmatch("[x×][0-9]+", words[-1], re.I):
        end = len(words) - 1
    elif end and words[end].lower() in stat_values.SIGN_WORDS:
        pass  # Experience plus 100
    elif read.name and (len(read.name.split()) > end or ":" in line or names.is_ability(read.name)):
        return read
    return " ".join(words[: end or 1]), " ".join(words[end or 1 :])


def set_field(sheet: Sheet, field: str, value: str) -> Sheet:
    """Set, change or remove one line.

    `field` is a line's name, `section:name`, or a section's name with the whole line as the value.
    """
    _within_limit([field + value])
    field = plain(field).removesuffix(":").strip()
    if section := _PREFIXES.get(fold(field)) if not entries.find(sheet, field, *Section) else None:
        box = next(box for box, sections in BOXES.items() if section in sections)
        return _put(sheet, read_box(sheet, box, [value], sheet.entries), respelt=box == "stats")
    # Alone, the dash of "- 3" is a minus and no bullet.
    value = plain(re.sub(r"^\s*([-+−–—]) +(?=[0-9])", r"\1", value))
    prefix, _, rest = field.partition(":")
    section = _PREFIXES.get(fold(prefix)) if rest else None
    name = rest.strip() if section else field
    held = entries.find(sheet, name, *([section] if section else Section))
    if value.casefold() in _GONE or value == "-":
        if held is None:
            raise entries.lacks(sheet, name, *([section] if section else Section))
        return entries.remove(sheet, [held.key])
    if (
        not (held or section)
        and (part := stat_values.with_parts_joined([TypedStat(name, value)])[0]).name != name
    ):
        return put_stats(sheet, [part])  # Max HP
    entry = held or Entry(section or _likely_section(name, value), name)
    if entry.section in BOXES["stats"]:
        return _set_stat(sheet, entry, value)
    if entry.section is Section.CONDITION:
        return entries.put(sheet, entry)
    count = _COUNT.fullmatch(value)
    if count is None or (count["unit"] and fold(count["unit"]) not in names.synonyms(entry.name)):
        if entry.section is Section.MONEY and (sums := _as_money(sheet, value)):
            return _put(sheet, sums)
        raise LongtaleError(
            "{name} takes a whole number: `9` to set it, `-3` or `+3` to change it.", name=entry.name
        )
    amount = stat_values.number(count["count"])
    if held is None and count["sign"] == "-":
        raise entries.lacks(sheet, name, entry.section)
    if count["sign"]:
        return entries.add_to(sheet, entry, amount * (-1 if count["sign"] == "-" else 1))
    return entries.put(sheet, replace(entry, count=amount))


def _set_stat(sheet: Sheet, entry: Entry, value: str) -> Sheet:
    stats = read_stats([f"{entry.name}: {value}"]) if re.match("[-+]?[0-9]", value) else []
    if len(stats) > 1 and all(names.is_known(name) and not names.is_fraction(name) for name, _ in stats):
        return put_stats(sheet, _few(stats))
    if entry.section is Section.RESOURCE:
        return _put(sheet, stat_values.resource_entries(sheet, entry.name, value))
    if names.is_hp(entry.name) and not sheet.health and value[:1].isdigit():  # it was saved as text
        pool, *noted = stat_values.resource_entries(sheet, entry.name, value)
        return entries.put(entries.remove(sheet, [entry.key]), replace(pool, audience=entry.audience), *noted)
    held = entry if entry.text else None
    stat, *more = stat_values.text_entries(held, entry.name, value)
    return _put(entries.put(sheet, replace(entry, text=stat.text)), more)


def _within_limit(lines: Iterable[str]) -> list[str]:
    lines = list(lines)
    if (size := len("\n".join(line.strip() for line in lines))) > BOX_LIMIT:
        raise LongtaleError(
            "A sheet takes {limit:,} characters at a time, and that is {size:,}.", limit=BOX_LIMIT, size=size
        )
    return [line for line in lines if line.strip()] or [""]


def _stats_in(sheet: Sheet, lines: Sequence[str]) -> list[TypedStat]:
    """A line of the sheet that would be read as something else stays whole when its value is altered."""
    odd = {
        f"{each.name}:" if each.text else f"{each.name} ": each.name
        for each in sheet.section(*BOXES["stats"])
        if not names.is_health(each.name) and any(line.lstrip().startswith(each.name) for line in lines)
        if [stat.name for stat in read_stats([entry_line(each)])] != [each.name]
    }
    whole, rest = [], []
    for line in lines:
        if start := max(filter(line.lstrip().startswith, odd), key=len, default=""):
            whole.append(TypedStat(odd[start], plain(line.lstrip().removeprefix(start))))
        else:
            rest.append(line)
    return _few(stat_values.with_parts_joined([*whole, *read_stats(rest)]))


def _few(stats: list[TypedStat]) -> list[TypedStat]:
    if len(stats) > STATS_LIMIT:
        raise LongtaleError(
            "A sheet has room for {limit} stats and resources, and that is {count:,}.",
            limit=STATS_LIMIT,
            count=len(stats),
        )
    return stats


def _read_stats(sheet: Sheet, lines: Sequence[str], kept: Collection[str]) -> list[Entry]:
    found: list[Entry] = []
    for name, value in _stats_in(sheet, lines):
        if not name:
            raise LongtaleError(
                "I cannot read “{value}”. Write `HP 9/12`, `DEX +2` or `Class: Rogue`.", value=clip(value, 40)
            )
        found += stat_values.stat_entries(sheet, name, value, kept)
    return found


def _as_money(sheet: Sheet, line: str) -> list[Entry]:
    """The sums in the line, if it has nothing else."""
    try:
        sums = belongings.read_line(sheet, Section.MONEY, line)
    except LongtaleError:
        return []
    if len(sums) > entries.SECTION_LIMITS[Section.MONEY]:
        return []
    for each in sums:
        held = entries.find(sheet, each.name, *Section)
        if not (held.section is Section.MONEY if held else names.is_money(each.name) or each.name in "$£€¥"):
            return []
    return [_paid(sheet, each) if each.text else each for each in sums]


def _paid(sheet: Sheet, sum_: Entry) -> Entry:
    """The line of money that `+5 gold` or `-5 gold` leaves."""
    held = entries.find(sheet, sum_.name, Section.MONEY) or replace(sum_, count=0)
    return entries.add_to(sheet, held, sum_.count * (-1 if sum_.text == "-" else 1)).entries[held.key]


def _put(sheet: Sheet, written: Iterable[Entry], *, respelt: bool = True) -> Sheet:
    """With `respelt`, `Strength 16` sets STR if that is what the sheet calls it."""
    return entries.put(sheet, *(_as_held(sheet, each) if respelt else each for each in written))


def _as_held(sheet: Sheet, entry: Entry) -> Entry:
    held = entries.find(sheet, entry.name, entry.section)
    if held is None or fold(held.name) not in names.synonyms(entry.name):
        return entry
    return replace(entry, name=held.name, twin=held.twin)


def _under_held_names(sheet: Sheet, written: Iterable[Entry], taken_out: Collection[str]) -> list[Entry]:
    """A stat goes on the line that has another name for it, unless that line is being renamed."""
    found = []
    for entry in written:
        same = (
            entry
            if entry.key in sheet.entries or entry.section not in BOXES["stats"]
            else _as_held(sheet, entry)
        )
        old = sheet.entries.get(same.key)
        # Pasting a stat block's Hit Points over HP is no wish to rename it.
        pasted = old and old.is_health and (old.count, old.maximum) != (entry.count, entry.maximum)
        found.append(entry if same.key in taken_out and not pasted else same)
    return found


def _still_private(sheet: Sheet, written: Sequence[Entry], gone: Sequence[Entry]) -> list[Entry]:
    """A private line that is reworded in the form stays private."""
    new = [each for each in written if each.key not in sheet.entries]
    heirs = {
        each.key: old.audience
        for old in gone
        if old.audience
        for each in new
        if len(new) == len(gone) == 1 or fuzz.token_set_ratio(fold(old.name), fold(each.name)) >= _ALIKE
    }
    return [replace(each, audience=heirs.get(each.key, each.audience)) for each in written]


def _likely_section(name: str, value: str) -> Section:
    if stat_values.is_pool(name, value):
        return Section.RESOURCE
    if names.is_money(name):
        return Section.MONEY
    return Section.ITEM if re.fullmatch(r"[x×] ?[0-9]+", value, re.I) else Section.STAT
