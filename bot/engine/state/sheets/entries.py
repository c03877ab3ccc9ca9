"""What may happen to the lines of a sheet. Each function returns a new sheet, or refuses."""

import re
from collections.abc import Iterable
from dataclasses import replace

from rapidfuzz import fuzz, process

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import TWIN, Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.ratings import plain_name
from bot.engine.rules.stat_names import is_count, synonyms
from bot.engine.state.editor import bounded, tidy_name
from bot.engine.text import within
from bot.engine.wording.display import SECTION_TITLES, entry_line

DYING = "dying"
NOTES_LIMIT = 4000
VALUE_LIMIT = 200
NOTE_SUFFIX = " note"  # ends the stored name of a line that is a note on another, in any language
_PLAINLY_NAMED = (Section.ITEM, Section.CONDITION)
SECTION_LIMITS = {
    Section.RESOURCE: 60,
    Section.STAT: 100,
    Section.CONDITION: 20,
    Section.MONEY: 20,
    Section.ITEM: 1000,
}


def find(sheet: Sheet, name: str, *sections: Section) -> Entry | None:
    """The line with this name, or else with its singular, its plural, its usual short form or its plain name."""
    return next(iter(namesakes(sheet, name, *sections) or plainly_named(sheet, name, *sections)), None)


def find_loosely(sheet: Sheet, name: str, *sections: Section) -> Entry | None:
    """Find a line that is being used or lost, for which some words of its name will do if only one line has them."""
    if found := find(sheet, name, *sections):
        return found
    wanted = {word.removesuffix("s") for word in plain_name(name).split()}
    close = [
        each
        for each in sheet.section(*(it for it in sections if it in _PLAINLY_NAMED))
        if wanted and wanted <= {word.removesuffix("s") for word in plain_name(each.name).split()}
    ]
    return close[0] if len(close) == 1 else None


def plainly_named(sheet: Sheet, name: str, *sections: Section) -> list[Entry]:
    """List the one item or condition that has this name and then brackets: `healing draught (d6+2 HP)`."""
    wanted = fold(name).removesuffix("s")
    lines = sheet.section(*(each for each in sections if each in _PLAINLY_NAMED)) if "(" not in name else []
    found = [each for each in lines if "(" in each.name and plain_name(each.name).removesuffix("s") == wanted]
    return found if len(found) == 1 else []


def namesakes(sheet: Sheet, name: str, *sections: Section) -> list[Entry]:
    """List all that `find` could find. Two lines have one name only if one is private, and that one comes first."""
    wanted = fold(name)
    forms = [wanted, f"{wanted}s", f"{wanted}es"]
    if len(wanted) > 3:
        forms += [wanted.removesuffix("s"), wanted.removesuffix("es")]
        forms += [re.sub("y$", "ies", wanted), re.sub("ies$", "y", wanted)]
    twins = [key for key in sheet.entries if TWIN in key]
    for form in dict.fromkeys([*forms, *synonyms(name)]):
        for key in (f"{section}:{form}" for section in sections):
            keys = [key, *(twin for twin in twins if twin.startswith(key + TWIN))]
            if found := [sheet.entries[each] for each in keys if each in sheet.entries]:
                return sorted(found, key=lambda each: each.audience is None)
    return []


def put(sheet: Sheet, *entries: Entry) -> Sheet:
    """Add lines, or set those of the same name. An item whose count is 0 is gone."""
    lines = dict(sheet.entries)
    position = max((each.position for each in lines.values()), default=0)
    private = {fold(each.name): each.audience for each in lines.values() if each.audience}
    for entry in map(_checked, entries):
        position += 1
        old = lines.get(entry.key)
        if entry.section is Section.ITEM and entry.count == 0:
            lines.pop(entry.key, None)
        else:
            # Under another heading, or in a note on it, a secret is the same secret.
            secret = entry.audience or private.get(fold(entry.name).removesuffix(NOTE_SUFFIX))
            place, audience = (old.position, old.audience) if old else (position, secret)
            lines[entry.key] = replace(entry, position=place, audience=audience)
    grown = {each.section for each in entries if each.key not in sheet.entries}
    sheet = replace(sheet, entries=lines)
    for section in grown:
        if len(sheet.section(section)) > SECTION_LIMITS[section]:
            raise LongtaleError(
                "A sheet has room for {limit:,} lines under {heading}.",
                limit=SECTION_LIMITS[section],
                heading=Phrase(SECTION_TITLES[section]),
            )
    return sheet


def remove(sheet: Sheet, keys: Iterable[str]) -> Sheet:
    """Remove the lines with these keys."""
    gone = set(keys)
    return replace(sheet, entries={key: each for key, each in sheet.entries.items() if key not in gone})


def add_to(sheet: Sheet, entry: Entry, amount: int) -> Sheet:
    """Add to a line's count. Damage stops at 0 and recovery at the maximum, but nobody spends what they do not have."""
    count = entry.count + bounded(amount)
    if count < 0 and not entry.is_health:
        raise LongtaleError(
            "{name} has only {count:,} {line}, and cannot lose {amount:,}.",
            name=sheet.name,
            count=entry.count,
            line=entry.name,
            amount=-amount,
        )
    if entry.section is Section.RESOURCE and not is_count(entry.name):  # experience can pass its mark
        count = min(max(count, 0), max(entry.maximum, entry.count))
    return put(sheet, replace(entry, count=count))


def revived(old: Sheet, new: Sheet) -> Sheet:
    """End `dying` on a sheet that a change has brought up from 0."""
    dying = namesakes(new, DYING, Section.CONDITION) if old.down and not new.down else []
    return remove(new, (each.key for each in dying))


def with_notes(sheet: Sheet, notes: str) -> Sheet:
    """Replace the sheet's notes."""
    return replace(sheet, text=within(notes, NOTES_LIMIT, "A sheet's notes"))


def lacks(sheet: Sheet, name: str, *sections: Section) -> LongtaleError:
    """Make the refusal for a line that the sheet lacks. It says what the sheet does have, the likeliest first."""
    held = {fold(each.name): each for each in sheet.section(*sections)}
    wanted = fold(name)
    close = process.extract(wanted, list(held), scorer=fuzz.ratio, limit=3, score_cutoff=60)
    likely = [key for key in held if wanted in key] + [key for key, _, _ in close]
    shown = [entry_line(held[key]) for key in list(dict.fromkeys([*likely, *held]))[:10]]
    lack = Phrase("{name} has no “{line}”.", name=sheet.name, line=name)
    if not held:
        return LongtaleError(lack)
    lines = Listed([*shown, *([Phrase("and more")] if len(held) > 10 else [])], "unit-short")
    return LongtaleError("{lack} They have {lines}.", lack=lack, lines=lines)


def _checked(entry: Entry) -> Entry:
    name = tidy_name(entry.name, "The name of a line")
    if min(bounded(entry.count), bounded(entry.maximum)) < 0:
        raise LongtaleError("{name} cannot be less than 0.", name=name)
    text = (
        tidy_name(entry.text, Phrase("The value of {name}", name=name), VALUE_LIMIT)
        if entry.section is Section.STAT
        else ""
    )
    return replace(entry, name=name, text=text)
