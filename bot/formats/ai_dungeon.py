"""AI Dungeon's story cards, and the World Info that came before them."""

import re
from typing import Any

from bot.domain.cards import Card, pattern_of
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import ENTRY_LIMIT, at_most
from bot.formats.json_fields import Features, Record

_FEATURES: Features = {
    **dict.fromkeys(("id", "publicId", "userId", "createdAt", "updatedAt", "deletedAt", "__typename")),
    "type": ("Card types",),
    "useForCharacterCreation": ("Use in character creation",),
}


def read_story_cards(entries: list[Any]) -> Bundle:
    """Read AI Dungeon's story cards as State Cards."""
    at_most(len(entries), ENTRY_LIMIT, "cards")
    bundle = Bundle("AI Dungeon story cards")
    for place, fields in enumerate(entries, start=1):
        entry = Record(fields, Phrase("Card {place}", place=place))
        if not fields.keys() & {"keys", "value", "entry"}:
            raise LongtaleError(
                'Item {place} has no "keys" or "value", so it is not an AI Dungeon story card.', place=place
            )
        text = entry.text("value", "entry")
        if entry.text("description") not in ("", text):
            bundle.leave_out("Notes on cards, which AI Dungeon's model does not read either")
        keys, padded = _keys(entry)
        bundle.cards.append(
            Card(
                name=entry.text("title", "name"),
                text=text,
                keys=keys,
                hidden=any([entry.flag("hidden"), not entry.flag("isNotHidden", default=True)]),
                whole_words=padded,
            )
        )
        if not padded:
            bundle.remarks["As in AI Dungeon, keys with no space after them match inside longer words"] += 1
        entry.report_rest(_FEATURES, bundle)
    return bundle


def _keys(entry: Record) -> tuple[tuple[str, ...], bool]:
    """A card's keys, and whether they are all whole words.

    In AI Dungeon a key matches inside longer words, and writers pad it with spaces to stop that. The space after
    a comma is only how lists are written. Where a card has keys of both sorts, the padded ones become patterns.
    """
    written, keys = entry.peek("keys"), entry.keys("keys")
    parts = [part for part in written.split(",") if part.strip()] if isinstance(written, str) else []
    # A blank at the very end may be a slip, unless the list also opens with one.
    if parts and not parts[0].startswith(" ") and not any(part.endswith(" ") for part in parts[:-1]):
        parts[-1] = parts[-1].rstrip() if len(parts) > 1 else parts[-1]
    padded = {part.strip() for part in parts if part.endswith(" ")}
    if padded.issuperset(keys):
        return keys, bool(keys)
    return tuple(
        rf"/(?<!\w){re.escape(key)}(?!\w)/i" if key in padded and not pattern_of(key) else key for key in keys
    ), False
