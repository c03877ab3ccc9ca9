"""NovelAI lorebooks."""

import re
from dataclasses import replace

from bot.domain.cards import Card, Logic, pattern_of
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import ENTRY_LIMIT, at_most
from bot.formats.json_fields import Features, Record

_USUAL_PRIORITY = 400
_AND = " & "
_ENTRY: Features = {
    **dict.fromkeys(("id", "lastUpdatedAt")),
    "searchRange": ("Search range", 1000),
    "keyRelative": ("Key-relative insertion",),
    "nonStoryActivatable": ("Cascading activation",),
    "advancedConditions": ("Advanced conditions",),
    "prefix": ("Prefix and suffix",),
    "suffix": ("Prefix and suffix", "\n"),
    "tokenBudget": ("Token budgets", 1, 2048),
    "reservedTokens": ("Token budgets",),
    "trimDirection": ("Trimming rules", "trimBottom"),
    "maximumTrimType": ("Trimming rules", "sentence"),
    "insertionType": ("Position in the prompt", "newline"),
    "insertionPosition": ("Position in the prompt", -1),
}
_BOOK: Features = {
    **dict.fromkeys(("lorebookVersion", "order")),
    "orderByKeyLocations": ("Ordering by where keys appear",),
}


def read_lorebook(book: Record) -> Bundle:
    """Read a NovelAI lorebook as State Cards."""
    bundle = Bundle("NovelAI lorebook")
    entries, categories = book.items("entries"), book.items("categories")
    at_most(len(entries) + len(categories), ENTRY_LIMIT, "entries")
    groups = [
        Record(each, Phrase("Category {place}", place=place))
        for place, each in enumerate(categories, start=1)
    ]
    switched_off = {each.text("id") for each in groups if not each.flag("enabled", default=True)} - {""}
    if groups:
        bundle.leave_out("Categories", len(groups))
    for place, fields in enumerate(entries, start=1):
        entry = Record(fields, Phrase("Entry {place}", place=place))
        entry.absorb("contextConfig")
        category = entry.text("category")
        card = Card(
            name=entry.text("displayName"),
            text=entry.text("text"),
            always_on=entry.flag("forceActivation"),
            enabled=entry.flag("enabled", default=True) and category not in switched_off,
            hidden=entry.flag("hidden"),
            priority=round(entry.number("budgetPriority", default=_USUAL_PRIORITY)),
        )
        bundle.cards.append(_with_keys(card, entry.keys("keys")))
        if any(Record(each, entry.where).take("phrases") for each in entry.items("loreBiasGroups")):
            bundle.leave_out("Phrase bias")
        entry.report_rest(_ENTRY, bundle)
    book.absorb("settings")
    book.report_rest(_BOOK, bundle)
    return bundle


def _with_keys(card: Card, keys: tuple[str, ...]) -> Card:
    """A key written `wolf & moon` needs both."""
    parts = [[key] if pattern_of(key) and f"/{_AND}/" not in key else key.split(_AND) for key in keys]
    if len(parts) == 1 and len(parts[0]) > 1:
        return replace(card, keys=(parts[0][0],), secondary=tuple(parts[0][1:]), logic=Logic.ALL)
    return replace(card, keys=tuple(each[0] if len(each) == 1 else _all_of(each) for each in parts))


def _all_of(parts: list[str]) -> str:
    sources = [
        pattern[0] if (pattern := pattern_of(part)) else rf"(?<!\w){re.escape(part)}(?!\w)" for part in parts
    ]
    return f"/^{''.join(f'(?=.*(?:{source}))' for source in sources)}/is"
