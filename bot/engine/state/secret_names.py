"""Whether words that code would show name a secret: a private line of any sheet, or a hidden or private thing.

A name is a secret only until the turn's readers have met it somewhere else.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.domain.name_matcher import ScannedText, needle, without_article, written_stem
from bot.domain.people import Viewer
from bot.domain.state import FILES, SHEETS, TRACKERS, Entity, EntityKind, File, Scene, Sheet, Tracker
from bot.engine.rules import stat_names
from bot.engine.state.editor import StateEditor
from bot.engine.state.secrecy import is_kept_from
from bot.store.campaign import entities, mentions

_TURNS_SEARCHED = 1000
_MOST_READ = 30


async def names_a_secret(editor: StateEditor, who: str, *texts: str) -> bool:
    """Whether a line about someone, such as their roll with its label, would give away a secret name."""
    said = _scanned(" | ".join((who, *texts)))
    for name in await _secret_things(editor, who, said):
        if not await _is_known(editor, name, by_hearsay=True):
            return True
    for holder, name in await entities.private_lines(editor.sql, editor.audience):
        if said.mentions(name) and not stat_names.is_usual(name):
            # That the story tells of stolen rubies is no reason to show who has them.
            is_theirs = not set(said.plain_words).isdisjoint(_key(holder).split())
            if not await _is_known(editor, name, by_hearsay=not is_theirs):
                return True
    return False


async def revealed(editor: StateEditor, sheet: Sheet) -> Sheet:
    """Show the sheet of someone who has come on stage, unless it would pass for another that is in play."""
    if not sheet.hidden or sheet.audience != editor.audience:
        return sheet
    namesakes = await entities.named(editor.sql, Viewer(editor.audience), Sheet, [sheet.name], SHEETS)
    if any(not each.done for each in namesakes):
        return sheet
    await editor.save(sheet, shown := replace(sheet, hidden=False))
    return shown


async def reveal_present(editor: StateEditor, present: Iterable[str]) -> None:
    """Show the hidden sheets of the NPCs who are now in the scene."""
    here = set(map(_key, present))
    for sheet in await entities.secret(editor.sql, editor.viewer, Sheet, [EntityKind.NPC]) if here else ():
        if _key(sheet.name) in here and not sheet.done:
            await revealed(editor, sheet)


async def _secret_things(editor: StateEditor, who: str, said: ScannedText) -> set[str]:
    """The names and aliases of secret things that the text has."""
    near = await entities.names_near(
        editor.sql, editor.viewer, " ".join(said.anchors), (*FILES, *TRACKERS, *SHEETS)
    )
    ids = {entity_id for name, entity_id in near if said.mentions(name)}
    return {
        name
        for thing in await entities.several(editor.sql, editor.viewer, ids, Entity)
        if is_kept_from(thing, editor.audience)
        for name in _names(thing)
        if said.mentions(name)
        # One word over a tracker is a heading, such as Plan or Threat.
        if _key(name) == _key(who) or not (stat_names.is_usual(name) or _is_heading(thing))
    }


def _is_heading(thing: Entity) -> bool:
    return isinstance(thing, Tracker) and len(_key(thing.name).split()) == 1


async def _is_known(editor: StateEditor, name: str, *, by_hearsay: bool) -> bool:
    """Whether the readers can see a thing or a line with it in its name, or `by_hearsay` have read of it."""
    viewer, phrase = Viewer(editor.audience), written_stem(name)
    things = [
        *await entities.named(editor.sql, viewer, Entity, [name, without_article(name)]),
        *await entities.mentioning(editor.sql, viewer, phrase, _MOST_READ),
    ]
    shown = [each for thing in things for each in (*_names(thing), *_listed(thing))]
    if any(_scanned(each).mentions(name) for each in shown):
        return True
    if not by_hearsay:
        return False
    told = await mentions.narrations(editor.sql, viewer, phrase, _TURNS_SEARCHED, _MOST_READ)
    read = (editor.narration, *told, *(thing.text for thing in things))
    return any(_scanned(each).mentions(name) for each in read)


def _names(thing: Entity) -> tuple[str, ...]:
    return (thing.name, *(thing.aliases if isinstance(thing, File) else ()))


def _listed(thing: Entity) -> Iterator[str]:
    if isinstance(thing, Sheet):
        yield from (each.name for each in thing.entries.values())
    elif isinstance(thing, Scene):
        yield from (thing.place, *thing.cast)


def _scanned(text: str) -> ScannedText:
    return ScannedText(text, stemmed=True)


def _key(name: str) -> str:
    return needle(name, stemmed=True)
