"""SillyTavern World Info, and the books in character cards. They name the same things differently."""

import re

from bot.domain.cards import Card, Logic, pattern_of
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import ENTRY_LIMIT, at_most
from bot.formats.json_fields import Features, Record
from bot.formats.macros import expand

_LOGIC = dict(enumerate((Logic.ANY, Logic.NOT_ALL, Logic.NOT_ANY, Logic.ALL)))
_DECORATOR = re.compile(r"^@@@?(\w+).*\n?", re.MULTILINE)
_LOOKS_LIKE_A_PATTERN = re.compile(r"\\[bdsw.]|\.[*+]|\||\(\?|\[.+\]|\w\?|^\^")


def _both_spellings(features: Features) -> Features:
    """World Info writes `scanDepth` where a card's book writes `scan_depth`."""
    return {**features, **{re.sub("[A-Z]", r"_\g<0>", name).lower(): each for name, each in features.items()}}


_SCANNED = ("PersonaDescription", "CharacterDescription", "CharacterPersonality", "CharacterDepthPrompt")
_ENTRY = _both_spellings(
    {
        **dict.fromkeys(("uid", "id", "displayIndex", "addMemo", "world")),
        "position": ("Position in the prompt", "before_char"),
        "depth": ("Position in the prompt", 4),
        "role": ("Position in the prompt",),
        "outletName": ("Position in the prompt",),
        "probability": ("Trigger probability", 100),
        "scanDepth": ("Scan depth",),
        **dict.fromkeys(("sticky", "cooldown", "delay"), ("Timed effects (sticky, cooldown, delay)",)),
        **dict.fromkeys(("group", "groupOverride", "useGroupScoring"), ("Inclusion groups",)),
        "groupWeight": ("Inclusion groups", 100),
        **dict.fromkeys(
            ("excludeRecursion", "preventRecursion", "delayUntilRecursion"), ("Recursion settings",)
        ),
        **dict.fromkeys(
            (f"match{each}" for each in (*_SCANNED, "Scenario", "CreatorNotes")),
            ("Matching against a character's description",),
        ),
        "vectorized": ("Triggering by vector search",),
        "automationId": ("Automation ids",),
        "characterFilter": ("Character filters",),
        "triggers": ("Generation-type filters",),
        "ignoreBudget": ("Ignoring the token budget",),
    }
)
_BOOK: Features = {
    "originalData": None,  # the same entries again, as a card had them
    "description": ("The book's description",),
    "scan_depth": ("Scan depth",),
    "token_budget": ("The book's token budget",),
    "recursive_scanning": ("Recursive scanning (entries that trigger other entries)",),
}


def read_world_info(book: Record) -> Bundle:
    """Read SillyTavern World Info as State Cards."""
    bundle = Bundle("SillyTavern World Info")
    bundle.title = read_book(book, bundle)
    return bundle


def read_book(book: Record, bundle: Bundle, character: str = "") -> str:
    """Add the book's entries to the bundle, and return its name."""
    name, entries = book.text("name"), book.items("entries")
    at_most(len(entries), ENTRY_LIMIT, "entries")
    for place, fields in enumerate(entries, start=1):
        entry = Record(fields, Phrase("Entry {place}", place=place))
        if not fields.keys() & {"content", "key", "keys"}:
            raise LongtaleError(
                'Entry {place} has no "content" or "keys", so this is not a lorebook I know.', place=place
            )
        bundle.cards.append(_card(entry, bundle, character, in_card="keys" in fields))
    book.absorb("extensions")
    book.report_rest(_BOOK, bundle)
    return name


def _card(entry: Record, bundle: Bundle, character: str, *, in_card: bool) -> Card:
    entry.absorb("extensions")
    text, decorators = without_decorators(entry.text("content"), bundle)
    keys, secondary = (
        tuple(expand(key, character, bundle) for key in entry.keys(*names))
        for names in (("key", "keys"), ("keysecondary", "secondary_keys"))
    )
    case_sensitive = entry.flag("caseSensitive", "case_sensitive")
    # SillyTavern sets use_regex on every entry, and marks its real patterns with slashes.
    if entry.flag("use_regex") and entry.take("display_index") is None:
        keys = tuple(_as_pattern(key, case_sensitive) for key in keys)
    if not entry.flag("selective", default=not in_card) and secondary:
        secondary = ()
        bundle.leave_out("Secondary keys that were switched off")
    logic = entry.number("selectiveLogic")
    if logic not in _LOGIC:
        raise LongtaleError('{where}: "selectiveLogic" should be 0, 1, 2 or 3.', where=entry.where)
    chance = entry.number("probability", default=100)
    chance = chance if entry.flag("useProbability", default=True) else 100
    if 0 < chance < 100:
        bundle.leave_out("Trigger probability")
    switched_off = [entry.flag("disable"), not entry.flag("enabled", default=True), chance <= 0]
    name, comment = entry.text("name", "title"), entry.text("comment")
    if name and comment and name != comment:
        bundle.leave_out("Comments on entries")
    card = Card(
        name=name or comment,
        text=expand(text, character, bundle),
        keys=keys,
        secondary=secondary,
        logic=_LOGIC[int(logic)],
        always_on=entry.flag("constant") or "activate" in decorators,
        enabled=not any(switched_off) and ("dont_activate" not in decorators or "activate" in decorators),
        priority=round(entry.number("order", "priority", "insertion_order", default=100)),
        case_sensitive=case_sensitive,
        whole_words=entry.flag("matchWholeWords", "match_whole_words", default=True),
    )
    entry.report_rest(_ENTRY, bundle)
    return card


def without_decorators(text: str, bundle: Bundle) -> tuple[str, set[str]]:
    """An entry's text less its @@ lines, and their names. All but the two that switch it on or off are reported."""
    decorators = set(_DECORATOR.findall(text))
    for each in sorted(decorators - {"activate", "dont_activate"}):
        bundle.leave_out(f"The @@{each} decorator")
    return _DECORATOR.sub("", text), decorators


def _as_pattern(key: str, case_sensitive: bool) -> str:
    if pattern_of(key) or not _LOOKS_LIKE_A_PATTERN.search(key[:500]):
        return key
    return f"/{key}/{'' if case_sensitive else 'i'}"
