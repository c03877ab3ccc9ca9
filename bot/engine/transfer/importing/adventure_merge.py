"""Fits newly read files into the adventure that a campaign has: which are new, and which take another's place.

A name alone never decides, since two adventures can both be `README.md`. Their texts must be alike too.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from itertools import count

from bot.domain.adventure import PASSAGES, AdventureEntry, AdventureKind, entry_key
from bot.engine.plot.adventure_reading_notes import find_key

# Shares of one text's runs of words that another has.
_STILL_THE_SAME = 0.5
_NEARLY_ALL = 0.9
_OVERLAPS = 0.1
_RUN = 4  # words
_WORD = re.compile(r"\w+")
_LABEL = re.compile(r"(?P<name>.*?)(?: \(pages? (?P<pages>[^()]*)\))?(?: #\d+)?", re.DOTALL)


class FileOutcome(StrEnum):
    """What became of a file that was imported as an adventure."""

    ADDED = "added"
    REPLACED = "replaced"
    ALREADY_THERE = "already there"


@dataclass(frozen=True, slots=True, kw_only=True)
class BroughtAdventure:
    """One file of an adventure, as its reader split it."""

    name: str
    entries: Sequence[AdventureEntry]
    pages: str = ""  # the range that was asked for
    title: str = ""
    format: str = ""
    words: int = 0
    remarks: Sequence[str] = ()  # with nothing of its text


@dataclass(frozen=True, slots=True)
class PlacedFile:
    """Where a file went in the adventure."""

    label: str  # what the adventure calls it
    outcome: FileOutcome
    replaced: tuple[str, ...] = ()
    overlaps: tuple[str, ...] = ()  # the files that have some of its text
    held_by: str = ""  # another file, that has all of its text
    namesake: bool = False  # a different file has its name


@dataclass(eq=False)
class _Held:
    label: str
    entries: list[AdventureEntry] = field(default_factory=list)
    is_new: bool = False

    @property
    def passages(self) -> list[AdventureEntry]:
        return [each for each in self.entries if each.kind in PASSAGES]

    @cached_property
    def runs(self) -> set[int]:
        return word_runs(each.text for each in self.passages)


def word_runs(texts: Iterable[str]) -> set[int]:
    """Hash each run of a few words in some texts, so that they can be compared however they are laid out."""
    runs: set[int] = set()
    for text in texts:
        words = _WORD.findall(text.casefold())
        runs.update(
            hash(tuple(words[at : at + _RUN])) for at in range(max(len(words) - _RUN, 0) + bool(words))
        )
    return runs


def share(part: set[int], whole: set[int]) -> float:
    """Say how much of one text's runs of words another has, from 0 to 1."""
    return len(part & whole) / max(len(part), 1)


def merge(
    present: Sequence[AdventureEntry], files: Sequence[BroughtAdventure]
) -> tuple[list[AdventureEntry], list[PlacedFile]]:
    """Give all the adventure's entries once these files are in it, and where each went. Blocks."""
    by_label: dict[str, _Held] = {}
    for entry in present:
        by_label.setdefault(entry.file, _Held(entry.file)).entries.append(entry)
    held = [*by_label.values()]
    placed = [_place(held, each) for each in files]
    return [entry for each in held for entry in each.entries], placed


def _place(held: list[_Held], file: BroughtAdventure) -> PlacedFile:
    """Put a file among those held: in the place of its earlier version, or else last."""
    wanted = f"{file.name} (pages {file.pages})" if file.pages else file.name
    new = _Held(wanted, [*file.entries], is_new=True)
    earlier = _earlier_versions(held, file, new)
    others = [each for each in held if each not in earlier]
    if not earlier and (has_it := next((each for each in held if new.runs <= each.runs), None)):
        return PlacedFile(wanted, FileOutcome.ALREADY_THERE, held_by=has_it.label)

    taken = {each.label for each in others}
    labels = (wanted if number == 1 else f"{wanted} #{number}" for number in count(1))
    kept = [each.label for each in earlier if _named(each.label) == (file.name, file.pages)]
    new.label = kept[0] if kept else next(each for each in labels if each not in taken)
    old = [entry for each in earlier for entry in each.entries]
    new.entries = _keyed(new, old, {entry.key for each in held for entry in each.entries})
    new.entries = [*_with_reading(new, old)]
    if set(new.entries) == set(old):
        return PlacedFile(new.label, FileOutcome.ALREADY_THERE)
    at = held.index(earlier[0]) if earlier else len(held)
    held[:] = [*others[:at], new, *others[at:]]
    return PlacedFile(
        new.label,
        FileOutcome.REPLACED if earlier else FileOutcome.ADDED,
        replaced=tuple(each.label for each in earlier),
        overlaps=tuple(
            each.label
            for each in others
            if max(share(new.runs, each.runs), share(each.runs, new.runs)) >= _OVERLAPS
        ),
        namesake=not earlier and new.label != wanted,
    )


def _named(label: str) -> tuple[str, str]:
    """The file's name and the range of pages that a label was made of."""
    match = _LABEL.fullmatch(label)
    assert match
    return match["name"], match["pages"] or ""


def _earlier_versions(held: Sequence[_Held], file: BroughtAdventure, new: _Held) -> list[_Held]:
    """The likest file of that name and range, if it is like enough, and any ranges that the new one takes in."""
    before = [each for each in held if not each.is_new]  # files that come together are never versions
    alike = [
        each
        for each in before
        if (each.label == new.label or _named(each.label) == (file.name, file.pages))
        and (share(each.runs, new.runs) >= _STILL_THE_SAME or share(new.runs, each.runs) >= _NEARLY_ALL)
    ]
    likest = max(alike, key=lambda each: len(each.runs & new.runs) / len(each.runs | new.runs), default=None)
    return [each for each in before if each is likest or _takes_in(file, new, each)]


def _takes_in(file: BroughtAdventure, new: _Held, old: _Held) -> bool:
    name, pages = _named(old.label)
    if name != file.name or pages == file.pages or len(new.runs) < len(old.runs):
        return False
    begun = [each.page for each in new.passages]
    is_inside = not file.pages or all(min(begun) <= each.page <= max(begun) for each in old.passages)
    return is_inside and share(old.runs, new.runs) >= _NEARLY_ALL


def _identities(entries: Iterable[AdventureEntry]) -> Iterator[tuple[AdventureKind, str, str, int]]:
    seen: Counter[tuple[AdventureKind, str, str]] = Counter()
    for each in entries:
        yield (*(alike := (each.kind, each.heading, each.name)), seen[alike])
        seen[alike] += 1


def _is_find(entry: AdventureEntry) -> bool:
    return entry.key == find_key(entry.within, entry.kind, entry.name)


def _keyed(new: _Held, old: Sequence[AdventureEntry], taken: set[str]) -> list[AdventureEntry]:
    """An entry that was there keeps its key, by which visits know it. Any other gets one that is free."""
    split = [each for each in old if not _is_find(each)]
    old_keys = dict(zip(_identities(split), (each.key for each in split), strict=True))
    keys: dict[str, str] = {}
    for entry, identity in zip(new.entries, _identities(new.entries), strict=True):
        free = (entry_key(new.label, *identity[:3], nth) for nth in count(identity[3]))
        keys[entry.key] = old_keys.get(identity) or next(each for each in free if each not in taken)
        taken.add(keys[entry.key])
    return [
        replace(each, key=keys[each.key], file=new.label, within=keys.get(each.within, ""))
        for each in new.entries
    ]


def _with_reading(new: _Held, old: Sequence[AdventureEntry]) -> Iterator[AdventureEntry]:
    """What was paid for stays: the gist of each passage whose text is the same, and what the model found in it."""
    read = {each.text: each for each in old if each.gist}
    read_here = {(each.key, each.text): each for each in old if each.gist}
    successors: dict[str, AdventureEntry] = {}
    for entry in new.entries:
        if entry.kind in PASSAGES and (was := read_here.get((entry.key, entry.text)) or read.get(entry.text)):
            successors[was.key] = entry
            yield replace(entry, gist=was.gist)
        else:
            yield entry
    split = {(each.kind, each.name, each.within) for each in new.entries}
    for find in filter(_is_find, old):
        if (now := successors.get(find.within)) and (find.kind, find.name, now.key) not in split:
            key = find_key(now.key, find.kind, find.name)
            yield replace(find, key=key, file=now.file, heading=now.heading, page=now.page, within=now.key)
