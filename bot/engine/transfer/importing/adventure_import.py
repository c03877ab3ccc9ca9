"""Brings the files of a written adventure into a campaign: all of them, or nothing."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

from bot.domain.adventure import PASSAGES, AdventureEntry, AdventureKind
from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE
from bot.domain.phrases import Listed
from bot.domain.state import FILES, File
from bot.engine.party import moves
from bot.engine.plot import adventure_reading_consent as consent
from bot.engine.plot.adventure_hosting import counts_text
from bot.engine.plot.adventure_monsters import monster_warnings
from bot.engine.rules.systems import chosen_system
from bot.engine.table.table import Table, Wake
from bot.engine.text import plural, word_count
from bot.engine.transfer.importing.adventure_merge import (
    BroughtAdventure,
    FileOutcome,
    PlacedFile,
    merge,
    share,
    word_runs,
)
from bot.engine.transfer.importing.brought_sheets import DND5E
from bot.engine.transfer.importing.importer import Destination
from bot.store.campaign import adventure, entities, scenario
from bot.store.sqlite.database import Sql

MOST_FILES = 100
MOST_WORDS = 500_000
MOST_ENTRIES = 30_000
_MOSTLY = 0.5
_LEAST_5E_MARKS = 2
_5E_MARK = re.compile(
    r"\b(?:5e|(?:5th|fifth)[ -]edition|(?:Str|Dex|Con|Int|Wis|Cha)[a-z]* (?:saving throw|save\b|\(\w[\w ]*\) check)"
    r"|DC ?\d+ (?:Strength|Dexterity|Constitution|Intelligence|Wisdom|Charisma))",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class ReportedFile:
    """What an import's report says of one file."""

    name: str
    format: str
    words: int
    outcome: FileOutcome


@dataclass(frozen=True, slots=True)
class AdventureReport:
    """Counts and warnings on an adventure's import. Of its text there is nothing, so that the host can play too."""

    campaign: str
    files: list[ReportedFile]
    counts: dict[AdventureKind, int]  # of the whole adventure, as it now is
    warnings: list[str]
    format: str = "Adventure"

    @property
    def headline(self) -> str:
        """Two sentences on what the adventure now holds, and who can read it."""
        return (
            f"The adventure of {self.campaign} has {counts_text(self.counts)}. "
            "Only the GM reads it, unless the host asks to be spoiled."
        )

    @property
    def sections(self) -> dict[str, list[str]]:
        """The lines under each heading that has any."""
        files = [f"{each.name}: {each.outcome}, {plural(each.words, 'word')}" for each in self.files]
        return {"Files": files} | ({"Worth knowing": self.warnings} if self.warnings else {})


async def add_adventure(to: Destination, files: Sequence[BroughtAdventure]) -> tuple[Table, AdventureReport]:
    """Add files to the destination's adventure, and report on it. No model is called, and no worker is woken."""
    starting = (each for each in files if any(entry.is_start for entry in each.entries))
    found = await to.table()
    async with nullcontext(found) if found else to.new_table(next(starting, files[0]).title) as table:
        begun = await moves.has_begun(table)
        async with table.change(wakes=Wake.NONE) as sql:
            present = await adventure.listed(sql, [*AdventureKind])
            entries, placed = await asyncio.to_thread(merge, present, files)
            await asyncio.to_thread(require_adventure_room, entries)
            await _store(table, sql, present, entries)
            warnings = [
                line for pair in zip(files, placed, strict=True) for line in _on_file(*pair, len(files))
            ]
            warnings += await _on_table(table, sql, entries, begun=begun)
            counts = await adventure.counts(sql)
    reported = [
        ReportedFile(at.label, file.format, file.words, at.outcome)
        for file, at in zip(files, placed, strict=True)
    ]
    counts = {kind: counts.get(kind, 0) for kind in AdventureKind}
    return table, AdventureReport(table.campaign.name, reported, counts, warnings)


def require_adventure_room(entries: Sequence[AdventureEntry]) -> None:
    """Refuse an adventure that is more than a campaign can hold. Blocks."""
    files = len({each.file for each in entries})
    words = sum(word_count(each.text) for each in entries if each.kind in PASSAGES)
    if files > MOST_FILES or words > MOST_WORDS or len(entries) > MOST_ENTRIES:
        raise LongtaleError(
            "A campaign's adventure can have {most_files:,} files, {most_words:,} words and {most_entries:,} "
            "entries at most, and this one would have {files:,}, {words:,} and {entries:,}. "
            "Import fewer pages, or remove a file first.",
            most_files=MOST_FILES,
            most_words=MOST_WORDS,
            most_entries=MOST_ENTRIES,
            files=files,
            words=words,
            entries=len(entries),
        )


async def _store(
    table: Table, sql: Sql, present: Sequence[AdventureEntry], entries: Sequence[AdventureEntry]
) -> None:
    """Entries stand in the order of storing, so a replaced file keeps its place only if all are stored anew."""
    if set(present) <= set(entries):
        stored = {each.key for each in present}
        await adventure.add(sql, (each for each in entries if each.key not in stored))
        return
    for file in await adventure.files(sql):
        await adventure.remove_file(sql, file)
    await adventure.add(sql, entries)
    texts = {each.key: each.text for each in entries}
    await consent.withdraw(table, sql, {each.key for each in present if texts.get(each.key) != each.text})


def _on_file(file: BroughtAdventure, placed: PlacedFile, among: int) -> Iterator[str]:
    label = placed.label
    if placed.held_by:
        yield f"All the text of {label} is in {placed.held_by} already"
        return
    if placed.namesake:
        yield (
            f"A different file is already called {file.name}, so both are kept and this one is {label}. "
            "If it is a rewrite, remove the other"
        )
    if others := [each for each in placed.replaced if each != label]:
        yield f"{label} takes the place of {Listed(others)}"
    if placed.overlaps:
        yield f"{label} shares text with {Listed(placed.overlaps)}, which the GM now has twice"
    for remark in file.remarks:
        yield f"{label}: {remark}" if among > 1 else remark


async def _on_table(table: Table, sql: Sql, entries: Sequence[AdventureEntry], *, begun: bool) -> list[str]:
    """Warnings on how the whole adventure suits this table."""
    texts = [each.text for each in entries if each.kind in PASSAGES]
    warnings = []
    if (
        len({each.file for each in entries}) > 1
        and not begun
        and (start := await adventure.marked_start(sql))
    ):
        warnings.append(f"Play opens at the start that is marked in {start.file}, so no other file needs one")
    if chosen_system(table.options).ruleset != DND5E and await asyncio.to_thread(_is_for_5e, texts):
        plays = "plays another system" if table.options.system else "has not chosen a game system"
        where = "in /campaign settings" if begun else "on the set-up card"
        warnings.append(
            f"It looks written for 5e, and this table {plays}. For its monsters and checks as written, "
            f"choose 5e {where}, or with /system {DND5E} at a terminal"
        )
    warnings += await monster_warnings(table, sql)
    if not begun and (await scenario.load(sql)).get(ScenarioField.OPENING):
        warnings.append("The campaign's scenario has an opening scene of its own, which the GM reads too")
    shown = await entities.current(sql, EVERYONE, File, *FILES)
    if shown and (spoiling := await asyncio.to_thread(_copies_among, shown, texts)):
        warnings.append(
            f"Players can read its text in {plural(spoiling, 'file')} in /world, as happens when it is "
            "imported as notes. Delete or hide those, or start a new campaign"
        )
    return warnings


def _is_for_5e(texts: Sequence[str]) -> bool:
    return sum(len(_5E_MARK.findall(each)) for each in texts) >= _LEAST_5E_MARKS


def _copies_among(files: Sequence[File], texts: Sequence[str]) -> int:
    runs = word_runs(texts)
    return sum(share(word_runs([each.text]), runs) >= _MOSTLY for each in files)
