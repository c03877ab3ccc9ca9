"""Cuts sections into the parts and places that hold all of the author's text, and gives entries their keys."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bot.domain.adventure import AdventureEntry, AdventureKind, entry_key
from bot.engine.text import pieces, word_count
from bot.formats.adventures.heading_words import HeadingTopic, scene_name, split_key
from bot.formats.adventures.manuscript import ProseBlock, first_words, joined
from bot.formats.adventures.sections import AdventureSection

PASSAGE_WORDS = 600
_PASSAGE_CHARACTERS = 10 * PASSAGE_WORDS


@dataclass(frozen=True, slots=True)
class AdventurePassage:
    """A part or place, with the section and blocks that it was made of."""

    entry: AdventureEntry
    section: AdventureSection
    blocks: list[ProseBlock]


@dataclass(frozen=True, slots=True)
class Find:
    """A person, secret, monster or treasure, with the block that it is found in."""

    kind: AdventureKind
    name: str
    text: str
    block: ProseBlock
    aliases: tuple[str, ...] = ()
    count: int = 1


class EntryMaker:
    """Makes one file's entries, with a different key for each."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._seen: Counter[tuple[AdventureKind, str, str]] = Counter()

    def make(self, kind: AdventureKind, heading: str, name: str, **fields: Any) -> AdventureEntry:
        """Make the next entry."""
        key = entry_key(self._file, kind, heading, name, self._seen[kind, heading, name])
        self._seen[kind, heading, name] += 1
        return AdventureEntry(key=key, kind=kind, name=name, file=self._file, heading=heading, **fields)


def passages_of(sections: list[AdventureSection], maker: EntryMaker) -> Iterator[AdventurePassage]:
    """Make a passage of each section that has text, and more of one that is long."""
    is_unheaded = len(sections) <= 2  # but for a title
    keys: dict[AdventureSection | None, str] = {}
    for section in sections:
        section.blocks = [piece for block in section.blocks for piece in _short_enough(block)]
        # A heading with nothing under it is in no other's trail, and may be a line that was only stressed.
        is_bare = bool(section.name) and not section.blocks and not section.children
        if is_bare and (section.is_place or section.topic is HeadingTopic.UNKNOWN):
            section.blocks = [ProseBlock(section.name, page=section.page)]
        for at, blocks in enumerate(_grouped(section.blocks)):
            kind, name, within = AdventureKind.PART, section.name, keys.get(section.read_with, "")
            is_place = section.is_place and not at
            if not name or (at and is_unheaded and not section.is_place and not section.is_start):
                name = first_words(blocks[0].text) or f"Part {at + 1}"
            elif at:
                name, within = f"{name} ({at + 1})", keys[section]
            entry = maker.make(
                AdventureKind.PLACE if is_place else kind,
                section.trail,
                name,
                text=joined(blocks),
                page=blocks[0].page if at else section.page,
                within=within,
                aliases=_other_names(name) if is_place else (),
                is_start=section.is_start and not at,
            )
            keys.setdefault(section, entry.key)
            yield AdventurePassage(entry, section, blocks)


def _other_names(name: str) -> tuple[str, ...]:
    """A place's name without its key, its scene's number, or a remark in brackets."""
    keyless = scene_name(name) or re.sub(r"(?i)^start ?[:–—] ?", "", split_key(name)[1])
    bare = re.sub(r"\s*\([^()]*\)$", "", keyless)
    return tuple(each for each in dict.fromkeys([keyless, bare]) if each and each != name)


def _grouped(blocks: list[ProseBlock]) -> Iterator[list[ProseBlock]]:
    """Divide blocks into runs of a like length, so that no last one is a scrap."""
    sizes = [word_count(block.text) for block in blocks]
    total = sum(sizes)
    share = total / max(1, -(-total // PASSAGE_WORDS))
    run: list[ProseBlock] = []
    words = 0
    for block, size in zip(blocks, sizes, strict=True):
        if run and (words + size > PASSAGE_WORDS or (words >= share and words + total > PASSAGE_WORDS)):
            yield run
            run, words = [], 0
        run.append(block)
        words += size
        total -= size
    if run:
        yield run


def _short_enough(block: ProseBlock) -> Iterator[ProseBlock]:
    """Divide a block that is too long for a passage between its lines, or else its sentences."""
    if word_count(block.text) <= PASSAGE_WORDS and len(block.text) <= _PASSAGE_CHARACTERS:
        yield block
        return
    lines = block.text.split("\n")
    if len(lines) > 1:
        halves = ["\n".join(lines[: len(lines) // 2]), "\n".join(lines[len(lines) // 2 :])]
    else:
        halves = list(pieces(block.text, min(_PASSAGE_CHARACTERS, len(block.text)) // 2))
        halves[1:] = ["> " * block.is_quote + half for half in halves[1:]]
    for half in filter(str.strip, halves):
        yield from _short_enough(replace(block, text=half))
