"""Where the party is in a written adventure, and what it has visited, killed and taken."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.domain.adventure import PASSAGES, AdventureKind, Visit
from bot.domain.errors import LongtaleError
from bot.domain.state import EntityKind, Section, Sheet
from bot.domain.words import fold
from bot.engine.plot.loose_names import is_same, is_within, name_words
from bot.engine.plot.plot_state import BEHIND_THE_SCREEN
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee.actions import group_of
from bot.store.campaign import adventure, entities
from bot.store.campaign.adventure import EntryName
from bot.store.sqlite.database import Sql

_MOST_DEEDS = 100  # of each kind, in one place
_TURNS_AWAY_FROM_PLACE, _TURNS_IN_PART = 20, 60  # since the party came to it
_PIECES = re.compile(r"[,;:()]| [-–—] ")


@dataclass(frozen=True, slots=True)
class AdventureProgress:
    """An adventure's parts and places in the author's order, and the party's visits to them."""

    passages: Sequence[EntryName]
    visits: Sequence[Visit]  # the latest last
    start: EntryName

    @property
    def here(self) -> EntryName:
        """The part or place that the party came to last, or the start."""
        return next(
            (found for each in reversed(self.visits) if (found := self.passage(each.entry))), self.start
        )

    def has_been_left(self, place: str, turn: int) -> bool:
        """Whether the story has been elsewhere for so long that the latest part or place no longer bears on it."""
        visit = self.visit(self.here.key)
        most = _TURNS_AWAY_FROM_PLACE if self.here.kind is AdventureKind.PLACE else _TURNS_IN_PART
        return visit is not None and turn - visit.turn > most and self.meant(place) != self.here

    def passage(self, key: str) -> EntryName | None:
        """Find a part or place by its key."""
        return next((each for each in self.passages if each.key == key), None)

    def visit(self, key: str) -> Visit | None:
        """Find the visit to a part or place."""
        return next((each for each in self.visits if each.entry == key), None)

    @property
    def killed(self) -> list[str]:
        """Everyone who has been killed, anywhere."""
        return [name for each in self.visits for name in each.killed]

    @property
    def nearest_first(self) -> list[EntryName]:
        """The parts and places by how near they are, in the text, to where the party is."""
        at = self.passages.index(self.here)
        return [each for _, each in sorted(enumerate(self.passages), key=lambda it: abs(it[0] - at - 0.25))]

    def meant(self, place: str) -> EntryName | None:
        """Find the part or place that a scene's place means. Of namesakes, it is the nearest.

        `Broken Hall, the tower` means the place Broken Hall, and `Greywater` the part called Village of Greywater.
        """
        pieces = [each for each in _PIECES.split(place) if name_words(each)]
        if not pieces:
            return None
        names = [(name, each) for each in self.nearest_first for name in (each.name, *each.aliases)]
        places = [it for it in names if it[1].kind is AdventureKind.PLACE and is_within(it[0], place)]
        found = [
            *(each for name, each in names if is_same(name, place)),
            *(each for _, each in sorted(places, key=lambda it: -len(name_words(it[0])))),
            *(each for piece in pieces for name, each in names if is_same(name, piece)),
        ]
        if found:
            return found[0]
        half = 2 * len(name_words(pieces[0]))
        holding = (each for each in self.passages if is_within(pieces[0], each.name) and not each.within)
        return next((each for each in holding if len(name_words(each.name)) <= half), None)


async def read_progress(sql: Sql) -> AdventureProgress | None:
    """Read how far the party has got, or None if there is no adventure. What was done in a whisper is left out."""
    passages = await adventure.names(sql, PASSAGES)
    if not passages:
        return None
    marked = await adventure.marked_start(sql)
    start = next((each for each in passages if marked and each.key == marked.key), passages[0])
    visits = await entities.every(sql, BEHIND_THE_SCREEN, Visit, [EntityKind.VISIT])
    keys = {each.key for each in passages}
    # A file that was imported again may have other keys, as it does under another name.
    by_name = {each.name: each.key for each in reversed(passages)}
    visits = [
        each if each.entry in keys else replace(each, entry=by_name.get(each.name, "")) for each in visits
    ]
    return AdventureProgress(passages, sorted(visits, key=lambda each: (each.turn, each.arrival)), start)


async def come_to(editor: StateEditor, progress: AdventureProgress, passage: EntryName) -> None:
    """Note that the party is now at a part or place."""
    arrival = max((each.arrival for each in progress.visits), default=0) + 1
    old = progress.visit(passage.key)
    await editor.save(old, replace(old or _new_visit(editor, passage), turn=editor.turn, arrival=arrival))


async def note_deeds(
    editor: StateEditor, progress: AdventureProgress, *, killed: Sequence[str] = (), taken: Sequence[str] = ()
) -> None:
    """Note who was killed and what was taken where the party is. A whisper's deeds are private to it."""
    old = None if editor.audience else progress.visit(progress.here.key)
    new = old or _new_visit(editor, progress.here)
    killed, taken = (_joined(was, more) for was, more in ((new.killed, killed), (new.taken, taken)))
    if (killed, taken) != (new.killed, new.taken):
        await editor.save(old, replace(new, killed=tuple(killed), taken=tuple(taken)))


async def note_revived(editor: StateEditor, progress: AdventureProgress, names: Iterable[str]) -> None:
    """Take some off the list of the dead, under any of their names."""
    alive = [each for name in names for each in await _names_of(editor.sql, name) or [name]]
    for visit in progress.visits:
        still = tuple(each for each in visit.killed if not any(is_same(each, name) for name in alive))
        await editor.save(visit, replace(visit, killed=still))


async def note_what_befell(editor: StateEditor) -> None:
    """Note the deaths and finds that a take's changes to sheets show, where the party is now."""
    sheets = [(was, now) for was, now in editor.touched.values() if isinstance(now, Sheet)]
    progress = await read_progress(editor.sql) if sheets and not editor.audience else None
    if progress is None:
        return
    noted = [
        name
        for was, now in editor.touched.values()
        if isinstance(now, Visit)
        for name in now.killed[len(was.killed) if isinstance(was, Visit) else 0 :]
    ]
    others = [(was, now) for was, now in sheets if now.kind is EntityKind.NPC]
    killed = [
        now.name for was, now in others if _is_slain(now) and not _is_slain(was) and now.name not in noted
    ]
    gained = [
        line.name
        for was, now in sheets
        if now.player_id and isinstance(was, Sheet)
        for line in now.section(Section.ITEM)
        if line.key not in was.entries and not line.audience
    ]
    hoard = [each for each in await adventure.names(editor.sql, [AdventureKind.TREASURE]) if gained]
    here = {progress.here.key, *(each.key for each in progress.passages if each.within == progress.here.key)}
    taken = [each.name for each in hoard if each.within in here and any(_holds(it, each) for it in gained)]
    await note_deeds(editor, progress, killed=killed, taken=taken)
    if revived := [now.name for was, now in others if _is_slain(was) and not now.down]:
        await note_revived(editor, await read_progress(editor.sql) or progress, revived)


async def require_living(sql: Sql, names: Iterable[str]) -> None:
    """Refuse to bring on anyone whom the adventure names and who has been killed."""
    names = [each for each in names if each.strip()]
    visits = await entities.every(sql, BEHIND_THE_SCREEN, Visit, [EntityKind.VISIT]) if names else []
    dead = [(name, visit) for visit in visits for name in visit.killed]
    for name in names if dead else ():
        known_as = await _names_of(sql, name)
        if found := next((visit for each, visit in dead if any(is_same(each, it) for it in known_as)), None):
            raise LongtaleError(
                "{name} was killed ({place}), so leave them out. If they were only knocked out or the story has "
                "brought them back, first give them as `revived` to `adventure`.",
                name=name,
                place=found.name,
            )


def counted(names: Iterable[str]) -> str:
    """List names, with numbered ones as a count: `Artur, Bandit ×3`."""
    groups = Counter(map(group_of, names))
    return ", ".join(name if count == 1 else f"{name} ×{count}" for name, count in groups.items())


async def _names_of(sql: Sql, name: str) -> list[str]:
    """All the names of the one individual whom the adventure calls that. None for a kind, such as `Bandit`."""
    named = await adventure.names(sql, [AdventureKind.PERSON, AdventureKind.MONSTER])
    people = [(each.name, *each.aliases) for each in named if each.kind is AdventureKind.PERSON]
    people = [each for each in people if any(is_same(it, name) for it in each)]
    if people and all(is_same(each[0], people[0][0]) for each in people):
        return [it for each in people for it in each]
    is_one_of_a_group = any(
        is_same(alias, name) for each in named if each.kind is AdventureKind.MONSTER for alias in each.aliases
    )
    return [name] * is_one_of_a_group


def _new_visit(editor: StateEditor, passage: EntryName) -> Visit:
    return Visit(id=editor.new_id(passage.key), kind=EntityKind.VISIT, name=passage.name, entry=passage.key)


def _joined(was: Sequence[str], more: Sequence[str]) -> tuple[str, ...]:
    names = {fold(each): each for each in reversed((*was, *more)) if fold(each)}
    return tuple(dict.fromkeys(names[fold(each)] for each in (*was, *more) if fold(each)))[:_MOST_DEEDS]


def _is_slain(sheet: object) -> bool:
    """The fallen leave play when a fight ends, and those who were only knocked out stay."""
    return isinstance(sheet, Sheet) and (sheet.dead or (sheet.done and sheet.down))


def _holds(item: str, treasure: EntryName) -> bool:
    return any(is_within(name, item) or is_within(item, name) for name in (treasure.name, *treasure.aliases))
