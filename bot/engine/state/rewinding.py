"""State when the story is rewound. Each function works within the caller's transaction.

A field always has the value of its last event that stands, so what a person set later outlives the
GM's change. The GM's own later gains and losses, as in a whisper, are made again on what is left.
The conflicts that are returned say so, and name nothing hidden or private.
"""

from collections.abc import Collection, Sequence

from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.state import BOOKKEEPING, Author, Entity, EntityKind, Event, Scene
from bot.domain.state_fields import ENTRY, entry_of
from bot.engine.state.reapply_amounts import moved_again
from bot.engine.text import clip
from bot.engine.wording.changes import field_title
from bot.engine.wording.display import entry_line, headline
from bot.store.campaign import entities, events, turns
from bot.store.sqlite.database import Sql


async def take_back(sql: Sql, take_key: str, changing: Collection[tuple[str, str]] = ()) -> list[str]:
    """Undo a take's changes, keeping them for `put_back`. `changing` are the fields that a new take then changes."""
    made = await events.of_take(sql, take_key, live=True)
    conflicts = await _conflicts(sql, made, going=True, changing=changing)
    if turn := await turns.by_take(sql, GM, take_key):
        await _remove(sql, await events.derived_from(sql, turn.number))
    await events.set_live(sql, made, live=False)
    await events.redo_amounts(sql, made, moved_again)
    return conflicts


async def put_back(sql: Sql, take_key: str) -> list[str]:
    """Make again the changes of a take of the latest turn, once the current take has been taken back."""
    made = await events.of_take(sql, take_key, live=False)
    await events.set_live(sql, made, live=True)
    await events.redo_amounts(sql, made, moved_again)
    return await _conflicts(sql, made, going=False)


async def remove_after(sql: Sql, turn: int) -> list[str]:
    """Erase what the GM changed in later turns, and what was derived from those. People's changes stay."""
    standing = await events.after_turn(sql, turn, live_only=True)
    conflicts = await _conflicts(
        sql, [each for each in standing if each.author is Author.NARRATOR], going=True
    )
    told = [each for each in await events.after_turn(sql, turn) if each.author is Author.NARRATOR]
    await _remove(sql, [*told, *await events.derived_from(sql, turn + 1)])
    await events.bring_back_to(sql, turn)
    return conflicts


async def reset_to(sql: Sql, turn: int) -> None:
    """For a branch: state as it was just before the next turn, whoever has changed it since."""
    await _remove(sql, await events.after_turn(sql, turn))


async def lift_whispers(sql: Sql, turn: int) -> list[Event]:
    """Before a turn is told again, take off what later whispers did to things that everyone can see.

    `lower_whispers` makes those changes again after the new take's, which is where they belong.
    """
    later = await events.after_turn(sql, turn, live_only=True)
    born = {each.entity for each in later if each.field == "kind"}
    staying = {
        (each.entity, each.field)
        for each in later
        if each.author is not Author.NARRATOR or _is_private_line(each)
    }
    public = await entities.several(
        sql, Viewer(sees_hidden=True), {each.entity for each in later} - born, Entity
    )
    ids = {each.id for each in public}
    lifted = [each for each in later if each.entity in ids and (each.entity, each.field) not in staying]
    await events.set_live(sql, lifted, live=False)
    return lifted


async def lower_whispers(sql: Sql, lifted: Sequence[Event]) -> None:
    """Make again what `lift_whispers` took off."""
    await events.repeat(sql, lifted)
    await events.redo_amounts(sql, lifted, moved_again)


def _is_private_line(event: Event) -> bool:
    return event.field.startswith(ENTRY) and any(
        each and each.get("audience") for each in (event.before, event.after)
    )


async def _remove(sql: Sql, gone: Sequence[Event]) -> None:
    if not gone:
        return
    await events.delete(sql, gone)
    await events.redo_amounts(sql, gone, moved_again)


async def _conflicts(
    sql: Sql, made: Sequence[Event], *, going: bool, changing: Collection[tuple[str, str]] = ()
) -> list[str]:
    if not made:
        return []
    first = {(each.entity, each.field): each.id for each in reversed(made)}
    unmade = {each.entity for each in made if going and each.field == "kind"}
    clashes = {
        (each.entity, each.field): each
        for each in await events.by_hand(sql, made[0].id)
        if each.entity in unmade or each.id > first.get((each.entity, each.field), each.id)
    }
    seen = await entities.several(sql, EVERYONE, {entity for entity, _ in clashes}, Entity)
    things = {each.id: each for each in seen}
    said = []
    for clash in clashes.values():
        thing = things.get(clash.entity)
        if thing is None or clash.hidden or clash.audience or clash.field in BOOKKEEPING:
            continue
        name = clip(thing.name or headline(thing), 60)
        if thing.id in unmade:
            said.append(f"“{name}” came from a reply that is gone, so the edits made to it by hand went too.")
        else:
            result = "the new reply takes it up" if (clash.entity, clash.field) in changing else "it stays"
            said.append(
                f"{_subject(thing, name, clash)} was changed by hand since, so {result} {_value(clash)}."
            )
    return list(dict.fromkeys(said))


def _subject(thing: Entity, name: str, event: Event) -> str:
    if event.field.startswith(ENTRY):
        return f"{name}'s {(event.after or event.before or {}).get('name', 'sheet')}"
    whose = (
        "the scene"
        if isinstance(thing, Scene)
        else name
        if thing.kind is EntityKind.CHARACTER
        else f"“{name}”"
    )
    return f"The {field_title(thing.kind, event.field)} of {whose}"


def _value(event: Event) -> str:
    if not event.field.startswith(ENTRY):
        return "as it was set"
    entry = entry_of(event.after)
    return f"at {entry_line(entry)}" if entry else "off the sheet"
