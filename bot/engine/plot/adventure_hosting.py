"""What a host may see of an adventure, spoiled or not, and taking a file out of it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from bot.domain.adventure import AdventureEntry, AdventureKind, Visit
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person, Viewer
from bot.domain.phrases import Listed
from bot.domain.state import EntityKind
from bot.engine.permissions import require
from bot.engine.plot import adventure_reading_consent as consent
from bot.engine.plot.adventure_reading import ReadingProgress, progress_of
from bot.engine.state.editor import viewer_for
from bot.engine.table.table import Table, Wake
from bot.store.campaign import adventure, adventure_sizes, entities

KIND_TITLES = {
    AdventureKind.PART: "Parts",
    AdventureKind.PLACE: "Places",
    AdventureKind.PERSON: "People",
    AdventureKind.SECRET: "Secrets",
    AdventureKind.MONSTER: "Monsters",
    AdventureKind.TREASURE: "Treasures",
}


@dataclass(frozen=True, slots=True)
class AdventureOverview:
    """All that a host is shown of an adventure without asking to be spoiled."""

    files: dict[str, dict[AdventureKind, int]]  # each one's entries, counted by kind
    progress: ReadingProgress

    @property
    def counts(self) -> Counter[AdventureKind]:
        """The entries of all the files, counted by kind."""
        return sum(map(Counter, self.files.values()), Counter())


@dataclass(frozen=True, slots=True)
class OpenedEntry:
    """An entry, with what is found in it and what the party has done there."""

    entry: AdventureEntry
    inside: list[AdventureEntry]
    visits: list[Visit]


def counts_text(counts: Mapping[AdventureKind, int]) -> str:
    """Put counts of entries into words, as in `3 places and 1 person`."""
    some = [
        f"{count:,} {kind if count == 1 else title.lower()}"
        for kind, title in KIND_TITLES.items()
        if (count := counts.get(kind))
    ]
    return str(Listed(some or ["nothing"]))


async def overview(table: Table, person: Person) -> AdventureOverview:
    """Give the host the adventure's files and counts, and how far its reading has come."""
    require(person, table.campaign, "look at the adventure")
    async with table.db.read() as sql:
        return AdventureOverview(await adventure_sizes.by_file(sql), await progress_of(table, sql))


async def entries(
    table: Table, person: Person, kind: AdventureKind, *, spoiled: bool, limit: int = -1, skip: int = 0
) -> list[AdventureEntry]:
    """List the entries of one kind, for a host who has asked to be spoiled."""
    _spoiled_viewer(table, person, spoiled)
    async with table.db.read() as sql:
        return await adventure.listed(sql, [kind], limit, skip)


async def open_entry(table: Table, person: Person, key: str, *, spoiled: bool) -> OpenedEntry:
    """Read one entry, for a host who has asked to be spoiled."""
    there = [each for each in await visits(table, person, spoiled=spoiled) if each.entry == key]
    async with table.db.read() as sql:
        found, inside = await adventure.several(sql, [key]), await adventure.inside(sql, [key])
    if not found:
        raise LongtaleError("That is no longer in the adventure: its file was removed or replaced.")
    return OpenedEntry(found[0], inside, there)


async def visits(table: Table, person: Person, *, spoiled: bool) -> list[Visit]:
    """List where the party has been, the latest first, for a host who has asked to be spoiled."""
    viewer = _spoiled_viewer(table, person, spoiled)
    async with table.db.read() as sql:
        found = await entities.every(sql, viewer, Visit, [EntityKind.VISIT])
    return sorted(found, key=lambda each: each.turn)[::-1]


def deeds(visit: Visit) -> list[str]:
    """Say what was killed and taken in a visit, a line for each."""
    done = {"Killed": visit.killed, "Taken": visit.taken}
    return [f"{title}: {', '.join(names)}" for title, names in done.items() if names]


async def remove_file(table: Table, person: Person, file: str) -> None:
    """Take a file out of this branch's adventure. The story, the plot and the record of visits stay."""
    require(person, table.campaign, "remove a file of the adventure")
    async with table.change(wakes=Wake.STAGE) as sql:
        if file not in (files := await adventure.files(sql)):
            raise LongtaleError(
                "The adventure has no file called {file}. It has: {files}.",
                file=file,
                files=Listed(files or ["none"], "unit-short"),
            )
        await adventure.remove_file(sql, file)
        agreed = await consent.agreed(table, sql)
        await consent.withdraw(
            table, sql, set(agreed) - {each.key for each in await adventure.several(sql, agreed)}
        )


def _spoiled_viewer(table: Table, person: Person, spoiled: bool) -> Viewer:
    if not spoiled:
        raise NotAllowed("Only a host who has asked to be spoiled can read the adventure.")
    return viewer_for(table, person, spoiled=True)
