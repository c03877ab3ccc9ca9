"""Fits imported cards, files and scenario texts to the game's limits, and adds those a campaign lacks."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from hashlib import blake2b
from itertools import count

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card, pattern_of
from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Person
from bot.domain.phrases import Phrase
from bot.domain.state import FILES, Author, Entity, EntityKind, Event, File, Reason
from bot.domain.state_fields import fields_of
from bot.domain.words import fold
from bot.engine.context import cards as card_rules
from bot.engine.context.card_triggers import compiled
from bot.engine.party.hosting import FIELD_LIMIT, FIELD_TITLES
from bot.engine.state.world.validation import ALIAS_LIMIT, FILE_LIMIT, TITLE_LIMIT, valid_file
from bot.engine.table.house import House
from bot.engine.text import clip, one_line, pieces
from bot.engine.transfer.importing.bundle import Bundle, Report
from bot.engine.transfer.importing.turns import clean
from bot.store.campaign import cards, entities, events, scenario, turns
from bot.store.sqlite.database import Sql

MOST_KEYS = 500_000  # in one import
MOST_PATTERNS = 10_000
COMPILING_SECONDS = 15
MOST_FILES = 20_000  # in a campaign
_BATCH = 200


def fit(bundle: Bundle) -> None:
    """Fit a bundle's cards, files and texts to the game's limits.

    Whatever has to change is noted in the bundle. Patterns are compiled, so call this off the event loop.
    """
    keys = [key for card in bundle.cards for key in (*card.keys, *card.secondary)]
    if len(keys) > MOST_KEYS or sum(key.startswith("/") for key in keys) > MOST_PATTERNS:
        raise LongtaleError(
            "One import can have {keys:,} keys, {patterns:,} of them regular expressions.",
            keys=MOST_KEYS,
            patterns=MOST_PATTERNS,
        )
    usable = _usable_keys(keys, bundle)
    bundle.cards = [
        _fit_card(card, place, usable, bundle) for place, card in enumerate(bundle.cards, start=1)
    ]
    bundle.texts = {field: text for field, text in bundle.texts.items() if text}
    for field, text in bundle.texts.items():
        if len(text) > FIELD_LIMIT:
            bundle.texts[field] = next(pieces(text, FIELD_LIMIT))
            name = f"{bundle.title}: {FIELD_TITLES[field]}"
            bundle.files.append(File(id="", kind=EntityKind.LORE, name=name, text=text, hidden=True))
            bundle.remarks[f"{FIELD_TITLES[field]} was cut to fit, and is kept whole in hidden files"] += 1
    bundle.files = [part for file in bundle.files for part in _fit_file(file, bundle)]


def _fit_card(card: Card, place: int, usable: set[str], bundle: Bundle) -> Card:
    keys, secondary = (tuple(key for key in each if key in usable) for each in (card.keys, card.secondary))
    if len(name := one_line(card.name)) > card_rules.NAME_LIMIT:
        bundle.remarks["Long names were shortened"] += 1
    name = clip(name, card_rules.NAME_LIMIT)
    try:
        card = card_rules.checked(replace(card, id=0, name=name, keys=keys, secondary=secondary))
    except LongtaleError as error:
        entry = Phrase("{place} ({name})", place=place, name=name) if name else place
        raise LongtaleError("Entry {entry}: {refusal}", entry=entry, refusal=error) from None
    if not card.text:
        bundle.remarks["Cards with no text, which do nothing until they are given some"] += 1
    if not card.keys and not card.always_on:
        bundle.remarks["Cards with no keys, which nothing triggers until they are given one"] += 1
    if any(map(pattern_of, card.keys)):
        bundle.remarks["Cards with regex keys, which count as no match when they run too long"] += 1
    return card


def _usable_keys(keys: Sequence[str], bundle: Bundle) -> set[str]:
    usable, deadline = set(), time.thread_time() + COMPILING_SECONDS
    for key in dict.fromkeys(keys):
        if _usable(key, bundle):
            usable.add(key)
        if time.thread_time() > deadline:
            raise LongtaleError(
                "That file's regex keys take over {seconds} seconds to compile.", seconds=COMPILING_SECONDS
            )
    return usable


def _usable(key: str, bundle: Bundle) -> bool:
    try:
        if len(key) <= card_rules.KEY_LIMIT:
            compiled(key)
            return True
        cause = f"The key {clip(key, 60)} is over {card_rules.KEY_LIMIT} characters"
    except LongtaleError as error:
        cause = str(error).removesuffix(".")
    bundle.leave_out(cause)
    return False


def _fit_file(file: File, bundle: Bundle) -> list[File]:
    """A long one becomes several, which all answer to its name."""
    parts = list(pieces(clean(file.text), FILE_LIMIT)) or [""]
    name = clip(one_line(file.name), TITLE_LIMIT - len(" (20000)"))
    aliases = tuple(clip(one_line(each), TITLE_LIMIT) for each in file.aliases[: ALIAS_LIMIT - 1])
    if name != one_line(file.name):
        bundle.remarks["Long names were shortened"] += 1
    if len(aliases) < len(file.aliases):
        bundle.leave_out(f"A file's aliases after the first {len(aliases)}")
    if len(parts) > 1:
        bundle.remarks[f"Texts over {FILE_LIMIT:,} characters were divided among several files"] += 1
    return [
        valid_file(replace(file, name=name if fold(name) else "Notes", text=piece, aliases=aliases))
        for piece in parts
    ]


async def add_cards(house: House, sql: Sql, bundle: Bundle, report: Report) -> None:
    """Add the cards that the campaign lacks.

    A card is known by its name, text and keys, so one that the host has since switched off stays off.
    """
    here = await cards.listed(sql, GM) if bundle.cards else []
    unmatched = Counter((card.name, card.text, card.keys) for card in here)
    new = []
    for card in bundle.cards:
        unmatched[card.name, card.text, card.keys] -= 1
        if unmatched[card.name, card.text, card.keys] < 0:
            new.append(card)
    await card_rules.add_cards(house, sql, new)
    names = {name for (name, _, _), left in unmatched.items() if left > 0}
    if twins := sum(card.name in names for card in new):
        bundle.remarks["Cards that differ from one of the same name already here. Both are kept"] = twins
    report.cards, report.disabled = len(new), sum(not card.enabled for card in new)
    report.already_there += len(bundle.cards) - len(new)


async def add_files(sql: Sql, person: Person, bundle: Bundle, report: Report) -> None:
    """Add the files that the campaign lacks.

    A file's id follows from what was imported, so it is still known after the GM has rewritten it.

    A file is compared only with those that its readers can see. Otherwise a name such as "Wren (2)", or the count
    of what was already there, would tell of a secret one.
    """
    if not bundle.files:
        return
    here = await entities.every(sql, GM, File, FILES)
    ids = {each.id for each in here}
    rivals = {False: _Names(), True: _Names()}  # by whether the file to be named is hidden
    for each in here:
        await _note(each, rivals)
    new: list[File] = []
    # Those that players see are named first.
    for file in sorted(bundle.files, key=lambda each: each.hidden):
        file_id = blake2b(f"{file.name}\n{file.text}".encode(), digest_size=8).hexdigest()
        if file_id in ids or (fold(file.name), file.text) in rivals[file.hidden].texts:
            report.already_there += 1
            continue
        name = rivals[file.hidden].free(file.name)
        aliases = file.aliases if name == file.name else (file.name, *file.aliases)
        new.append(replace(file, id=file_id, name=name, aliases=aliases))
        ids.add(file_id)
        await _note(new[-1], rivals)
    if len(here) + len(new) > MOST_FILES:
        raise LongtaleError("Imports can bring a campaign to {limit:,} files at most.", limit=MOST_FILES)
    last = await turns.last_number(sql, GM)
    for start in range(0, len(new), _BATCH):
        await events.add(sql, _births(new[start : start + _BATCH], person, last))
    report.files = len(new)
    scene = await entities.scene(sql)
    if new and bundle.present and not last and not scene.present:
        # A file enters the prompt when it is named, and nobody has said a word yet.
        await events.add(
            sql,
            [
                Event(
                    scene.id,
                    "present",
                    None,
                    bundle.present,
                    0,
                    None,
                    person.id,
                    Reason.IMPORTED,
                    author=Author.IMPORT,
                )
            ],
        )


class _Names:
    """The names that some files have taken, and the texts under them."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.texts: set[tuple[str, str]] = set()
        self._numbers: dict[str, Iterator[int]] = {}

    def free(self, wanted: str) -> str:
        """The name, with a number after it if it is taken."""
        name = wanted
        while fold(name) in self.taken:
            name = f"{wanted} ({next(self._numbers.setdefault(fold(wanted), count(2)))})"
        return name


async def _note(file: File, rivals: dict[bool, _Names]) -> None:
    for hidden, names in rivals.items():
        if not file.audience and (hidden or not file.hidden):
            names.taken.add(fold(file.name))
            names.texts.add((fold(file.name), file.text))
    await asyncio.sleep(0)


def _births(things: Sequence[Entity], person: Person, turn: int) -> list[Event]:
    return [
        Event(
            thing.id,
            field,
            None,
            value,
            turn,
            None,
            person.id,
            Reason.IMPORTED,
            thing.hidden,
            author=Author.IMPORT,
        )
        for thing in things
        for field, value in fields_of(thing).items()
    ]


async def add_texts(house: House, sql: Sql, bundle: Bundle, report: Report) -> None:
    """Fill the scenario's empty fields. What the host has written is never replaced."""
    here = await scenario.load(sql)
    begun = await turns.last_number(sql, GM) > 0
    for field, text in bundle.texts.items():
        if here.get(field) == text:
            continue
        if field in here:
            bundle.leave_out(f"{FIELD_TITLES[field]}, because the campaign has its own")
        elif field is ScenarioField.OPENING and begun:
            bundle.leave_out(f"{FIELD_TITLES[field]}, because the story has begun")
        else:
            await scenario.put(sql, field, house.measure(text))
            report.scenario.append(FIELD_TITLES[field])
