"""What makes a tracker, a file or a pin valid, whoever writes it."""

from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.people import GM, Viewer
from bot.domain.phrases import Phrase
from bot.domain.state import EntityKind, File, Pin, Tracker
from bot.domain.words import fold
from bot.engine.state.editor import StateEditor, bounded, tidy_name
from bot.engine.text import within
from bot.store.campaign import entities

PIN_LIMIT = 30
FACT_LIMIT = 300
TITLE_LIMIT = 150
DETAIL_LIMIT = 600
FILE_LIMIT = 4000
ALIAS_LIMIT = 20
CLOCK_LIMIT = 100


def valid_tracker(tracker: Tracker) -> Tracker:
    """Tidy a tracker, or refuse one that breaks a limit."""
    tracker = replace(
        tracker,
        name=tidy_name(tracker.name, "A tracker's name", TITLE_LIMIT),
        text=within(tracker.text, DETAIL_LIMIT, "A tracker's details"),
        value=bounded(tracker.value),
    )
    if tracker.kind is EntityKind.PROMISE:
        owed_by, owed_to = (
            tidy_name(tracker.owed_by, "Who owes it"),
            tidy_name(tracker.owed_to, "Who is owed"),
        )
        return replace(tracker, owed_by=owed_by, owed_to=owed_to)
    if tracker.kind is EntityKind.CLOCK and not 1 <= tracker.maximum <= CLOCK_LIMIT:
        raise LongtaleError("A clock needs a size, from 1 to {limit} segments.", limit=CLOCK_LIMIT)
    if tracker.kind is EntityKind.CLOCK and not 0 <= tracker.value <= tracker.maximum:
        raise LongtaleError("That clock runs from 0 to {maximum}.", maximum=tracker.maximum)
    return tracker


def valid_file(file: File) -> File:
    """Tidy a file and its aliases, or refuse one that breaks a limit."""
    name = tidy_name(file.name, "A file's name", TITLE_LIMIT)
    aliases = {fold(each): tidy_name(each, "An alias", TITLE_LIMIT) for each in file.aliases if fold(each)}
    aliases.pop(fold(name), None)
    if len(aliases) > ALIAS_LIMIT:
        raise LongtaleError("{name} can have {limit} aliases at most.", name=name, limit=ALIAS_LIMIT)
    text = within(file.text, FILE_LIMIT, Phrase("The file on {name}", name=name))
    return replace(file, name=name, text=text, aliases=tuple(aliases.values()))


def valid_fact(fact: str) -> str:
    """Tidy a fact to pin, or refuse one that is empty or too long."""
    return tidy_name(fact, "A pinned fact", FACT_LIMIT)


async def pin_fact(editor: StateEditor, fact: str) -> tuple[Pin, int]:
    """Pin a fact. Returns the pin, which may be an old one that says the same, and how many there are now."""
    fact = valid_fact(fact)
    # Whose pins are counted must not depend on who is pinning, or the count would tell of private ones.
    pins = await entities.current(editor.sql, Viewer(editor.audience), Pin, EntityKind.PIN)
    # The GM does not make a whispered pin public by pinning it again.
    known = (
        await entities.current(editor.sql, GM, Pin, EntityKind.PIN)
        if editor.take_key and not editor.audience
        else pins
    )
    for each in known:
        if fold(each.text.rstrip(".!")) == fold(fact.rstrip(".!")):
            return each, len(pins)
    if len(pins) >= PIN_LIMIT:
        raise LongtaleError(
            "All {limit} pins are in use, so that was not pinned. Unpin one in `/world` to make room.",
            limit=PIN_LIMIT,
        )
    pin = Pin(
        id=editor.new_id(),
        kind=EntityKind.PIN,
        text=fact,
        player_id=editor.player_id,
        audience=editor.audience,
    )
    await editor.save(None, pin)
    return pin, len(pins) + 1
