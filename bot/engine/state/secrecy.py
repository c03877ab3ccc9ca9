"""Keeping what is hidden or whispered out of what code shows the table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.state import FILES, SHEETS, TRACKERS, Entity, Entry, File, Sheet
from bot.domain.words import fold
from bot.engine.state import namesakes
from bot.engine.state.editor import StateEditor
from bot.engine.text import clip, one_line
from bot.engine.wording.display import headline, marks
from bot.store.campaign import entities
from bot.store.campaign.entities import E


def is_kept_from(thing: Entity | Entry, audience: str | None) -> bool:
    """Whether it is a secret from those who read a turn: one player, or with no audience, everyone."""
    return thing.audience not in (None, audience) or (isinstance(thing, Entity) and thing.hidden)


def as_known_to(sheet: Sheet, audience: str | None) -> Sheet:
    """Give a sheet without the lines that are secret from a turn's readers."""
    lines = {key: each for key, each in sheet.entries.items() if not is_kept_from(each, audience)}
    return replace(sheet, entries=lines)


def within_reach(editor: StateEditor, things: Iterable[E]) -> list[E]:
    """Leave out what is private to another player, in one player's private turn.

    One player's private turn leaves alone what is private to another.
    """
    return [each for each in things if not editor.audience or each.audience in (None, editor.audience)]


def one_meant(editor: StateEditor, asked: str, found: Sequence[E], hidden: bool | None) -> E | None:
    """The file or tracker that the GM means, of those that answer to a name, the likeliest first.

    Anyone can give a public thing the name of a secret one, so between those the GM must choose.
    """
    name, tag = namesakes.untagged(asked)
    found = within_reach(editor, found)
    if tag:
        found = [each for each in found if namesakes.tag_of(each.id) == tag]
        if not found:
            raise namesakes.unknown_tag(asked)
    elif editor.audience:  # words can go only into what is private
        found = [each for each in found if each.audience] or found
    if hidden is not None:
        found = [each for each in found if (each.hidden if hidden else not each.secret)] or found
    # Among equals in secrecy, an open thing outranks a finished one, and its own name another's alias.
    ranks = {each.id: (each.done, fold(each.name) != fold(name)) for each in found}
    best = [
        each
        for each in found
        if ranks[each.id] == min(ranks[other.id] for other in found if _secrecy(other) == _secrecy(each))
    ]
    if len(best) > 1 and not (all(each.done for each in best) and len(set(map(_secrecy, best))) == 1):
        raise namesakes.which(name, [namesakes.Choice(each.id, each.name, _about(each)) for each in best])
    return next(iter(best), None)


async def require_said_if_secret(
    editor: StateEditor, old: Entity | None, new: Entity, *, by_tag: bool
) -> None:
    """Refuse a public file or tracker that could be a secret's, until the GM says whether it is hidden.

    For a GM that left `hidden` out: what it writes in public must not be a secret under another heading.
    """
    if new.secret or editor.audience:
        return
    given = namesakes.names_of(new) - (namesakes.names_of(old) if old else set())
    kinds = (*FILES, *TRACKERS, *SHEETS)
    alike = await entities.named(editor.sql, editor.viewer, Entity, given, kinds) if given else []
    if not by_tag and (old is None or (isinstance(old, File) and old.text != new.text)):
        alike += [
            each
            for each in await entities.secret(editor.sql, editor.viewer, Entity, [new.kind])
            if not namesakes.names_of(each) & namesakes.names_of(old or new) or old is None
            if namesakes.is_part_of(new.name, each.name) or namesakes.is_part_of(each.name, new.name)
            if isinstance(each, File) or not each.audience  # a whisper's notes have its speaker's name
        ]
    if secret := next((each for each in alike if each.secret), None):
        raise LongtaleError(
            "Everyone could read that, and “{name}” is a secret ({about}). To change the secret, give its "
            "name and kind. Otherwise call again with hidden true or false.",
            name=secret.name,
            about=_about(secret),
        )


def _secrecy(thing: Entity) -> tuple[bool, str | None]:
    return thing.hidden, thing.audience


def _about(thing: Entity) -> str:
    said = "; ".join([thing.kind, *(marks(thing) if thing.secret else ["public", *marks(thing)])])
    more = one_line(thing.text) if headline(thing) == thing.name else headline(thing)
    return f"{said}: {clip(more, 80)}" if more else said
