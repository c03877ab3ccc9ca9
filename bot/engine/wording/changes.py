"""Puts changes to a sheet or another thing, and the reasons for them, into words."""

from collections.abc import Iterable

from bot.domain.phrases import ENGLISH, Language, Phrase
from bot.domain.results import EntryChange, FieldValue, ThingChange
from bot.domain.state import SHEETS, EntityKind, Entry, Reason, Section
from bot.domain.story_time import time_label
from bot.engine.text import clip
from bot.engine.wording.display import DONE

_FLAGS = {
    "hidden": (Phrase("revealed"), Phrase("hidden")),
    "locked": (Phrase("unlocked"), Phrase("locked")),
    "dead": (Phrase("lives again"), Phrase("dies")),
    "rolls_own": (Phrase("has code roll"), Phrase("presses Roll")),
    "chosen": (Phrase(""), Phrase("taken up")),
}
_TITLES = {
    "owed_by": Phrase("debtor"),
    "owed_to": Phrase("creditor"),
    "maximum": Phrase("size"),
    "player_id": Phrase("player"),
    "value": Phrase("count"),
    "done": Phrase("status"),
    "dead": Phrase("fate"),
    "hidden": Phrase("secrecy"),
    "standing_order": Phrase("standing order"),
}


def reason_text(reason: str | Reason, language: Language = ENGLISH) -> str:
    """Word one of the game's own reasons. One that a person or the GM wrote stays as it is."""
    return language.say(reason.value) if isinstance(reason, Reason) else reason


def changes_text(kind: EntityKind, changes: Iterable[ThingChange], language: Language = ENGLISH) -> str:
    """Word several changes to one thing on one line: `HP 12 → 9 · now poisoned`."""
    return " · ".join(filter(None, (change_text(kind, each, language) for each in changes)))


def change_text(kind: EntityKind, change: ThingChange, language: Language = ENGLISH) -> str:
    """Word one change, or give nothing for one that is not worth telling."""
    if isinstance(change, EntryChange):
        return _entry_text(change.before, change.after, language)
    if change.field == "done":
        return language.say(DONE[kind]) if change.after else language.say("brought back")
    if change.field == "due":
        return (
            language.say("due {time}", time=time_label(change.after))
            if isinstance(change.after, int)
            else language.say("no deadline")
        )
    if change.field in _FLAGS:
        return _FLAGS[change.field][bool(change.after)].worded(language)
    title = field_title(kind, change.field, language)
    if change.field == "text" and change.after:
        return language.say("{field} changed", field=title)
    if change.field == "text":
        return language.say("{field} cleared", field=title)
    blank = 0 if change.field in ("value", "round") else language.say("none")
    return f"{title} {_shown(change.before or blank)} → {_shown(change.after or blank)}"


def field_title(kind: EntityKind, field: str, language: Language = ENGLISH) -> str:
    """Name a stored field as players know it."""
    if field == "text" and kind in SHEETS:
        return language.say("notes")
    return _TITLES.get(field, Phrase(field)).worded(language)


def _shown(value: FieldValue) -> str:
    return clip(", ".join(value) if isinstance(value, tuple) else str(value), 100)


def _entry_text(old: Entry | None, new: Entry | None, language: Language) -> str:
    entry = new or old
    if entry is None or (entry.section is Section.CONDITION and old and new):
        return ""
    name = entry.name
    if entry.section is Section.CONDITION:
        if not new and name == "surrendered":  # it lapses after an hour, which would read as an escape
            return ""
        return language.say("now {name}", name=name) if new else language.say("no longer {name}", name=name)
    if entry.section is Section.ITEM or (entry.section is Section.MONEY and not (old and new)):
        gained = (new.count if new else 0) - (old.count if old else 0)
        return f"{'+' if gained > 0 else '−'}{language.number(abs(gained))} {name}" if gained else ""
    if new is None:
        return language.say("{name} removed", name=name)
    in_full = entry.section is Section.RESOURCE and (old is None or old.maximum != new.maximum)
    values = [
        each.text or "/".join(map(language.number, (each.count, each.maximum) if in_full else (each.count,)))
        for each in (old, new)
        if each
    ]
    return f"{name} {' → '.join(values)}" if len(set(values)) == len(values) else ""
