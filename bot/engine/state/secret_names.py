"""Whether words that code would show name a secret: a private line of any sheet, or a hidden or private thing.

A name is a secret only until the turn's readers have met it somewhere else.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.domain.people import Viewer
from bot.domain.state import FILES, SHEETS, TRACKERS, Entity, EntityKind, File, Scene, Sheet, Tracker
from bot.domain.words import fold, words
from bot.engine.rules import stat_names
from bot.engine.state.editor import StateEditor
from bot.engine.state.secrecy import is_kept_from
from bot.store.campaign import entities, mentions

_ARTICLE = re.compile(r"^(?:the|an?) (?=\S)", re.I)
_ENDING = re.compile(r"(?<=[a-z]{3})(?:ies|es|(?<!s)s|[ey])\b")
_TURNS_SEARCHED = 1000
_MOST_READ = 30


async def names_a_secret(editor: StateEditor, who: str, *texts: str) -> bool:
    """For a line about someone, such as their roll with its label."""
    text = " | ".join((who, *texts))
    said = _stems(text)
    for name in await _secret_things(editor, who, text):
        if not await _is_known(editor, name, by_hearsay=True):
            return True
    for holder, name in await entities.private_lines(editor.sql, editor.audience):
        if _key(name) in said and not stat_names.is_usual(name):
            # That the story tells of stolen rubies is no reason to show who has them.
            is_theirs = any(word.isalnum() and f" {word} " in said for word in _key(holder).split())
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
    here = set(map(_key, present))
    for sheet in await entities.secret(editor.sql, editor.viewer, Sheet, [EntityKind.NPC]) if here else ():
        if _key(sheet.name) in here and not sheet.done:
            await revealed(editor, sheet)


async def _secret_things(editor: StateEditor, who: str, text: str) -> set[str]:
    """The names and aliases of secret things that the text has."""
    said = _stems(text)
    # The index has each name's longest word as it is spelt, and that can be its article.
    spellings = [stem + ending for stem in said.split() for ending in ("", "s", "e", "es", "y", "ies")]
    near = await entities.names_near(
        editor.sql, editor.viewer, " ".join([text, "the an a", *spellings]), (*FILES, *TRACKERS, *SHEETS)
    )
    ids = {entity_id for name, entity_id in near if _key(name) in said}
    return {
        name
        for thing in await entities.several(editor.sql, editor.viewer, ids, Entity)
        if is_kept_from(thing, editor.audience)
        for name in _names(thing)
        if _key(name) in said
        # One word over a tracker is a heading, such as Plan or Threat.
        if _key(name) == _key(who) or not (stat_names.is_usual(name) or _is_heading(thing))
    }


def _is_heading(thing: Entity) -> bool:
    return isinstance(thing, Tracker) and len(_key(thing.name).split()) == 1


async def _is_known(editor: StateEditor, name: str, *, by_hearsay: bool) -> bool:
    """Whether the readers can see a thing or a line with it in its name, or `by_hearsay` have read of it."""
    viewer, key = Viewer(editor.audience), _key(name)
    phrase = re.sub(f"{_ENDING.pattern}$", "", _ARTICLE.sub("", name))
    things = [
        *await entities.named(editor.sql, viewer, Entity, [name, _ARTICLE.sub("", name)]),
        *await entities.mentioning(editor.sql, viewer, phrase, _MOST_READ),
    ]
    shown = [each for thing in things for each in (*_names(thing), *_listed(thing))]
    if any(key in _stems(each) for each in shown):
        return True
    if not by_hearsay:
        return False
    told = await mentions.narrations(editor.sql, viewer, phrase, _TURNS_SEARCHED, _MOST_READ)
    return any(key in _stems(each) for each in (editor.narration, *told, *(thing.text for thing in things)))


def _names(thing: Entity) -> tuple[str, ...]:
    return (thing.name, *(thing.aliases if isinstance(thing, File) else ()))


def _listed(thing: Entity) -> Iterator[str]:
    if isinstance(thing, Sheet):
        yield from (each.name for each in thing.entries.values())
    elif isinstance(thing, Scene):
        yield from (thing.place, *thing.cast)


def _stems(text: str) -> str:
    """Its words, alike in singular and plural, with a space on each side so that `in` finds whole words."""
    return f" {_ENDING.sub('', ' '.join(words(text)))} "


def _key(name: str) -> str:
    return _stems(_ARTICLE.sub("", fold(name)))
