"""Splits a manuscript into entries: its passages in order, each followed by what is found in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.formats.adventures.manuscript import Block
from bot.formats.adventures.monster_names import EVERYDAY
from bot.formats.adventures.monsters import bolds_monsters, groups_of, stat_blocks_of
from bot.formats.adventures.passages import AdventurePassage, EntryMaker, Find, passages_of
from bot.formats.adventures.people import people_of
from bot.formats.adventures.places import mark_places
from bot.formats.adventures.secrets import secrets_of
from bot.formats.adventures.sections import sections_of
from bot.formats.adventures.treasure import treasure_of
from bot.formats.decoding import ENTRY_LIMIT, at_most


def split(blocks: list[Block], file: str) -> Iterator[AdventureEntry]:
    """Give the entries of one file."""
    sections = sections_of(blocks)
    mark_places(sections)
    maker = EntryMaker(file)
    passages = list(passages_of(sections, maker))
    statted = [each for passage in passages for each in stat_blocks_of(passage)]
    own = {each.name.lower(): each for each in statted}
    is_wary = bolds_monsters(blocks)
    in_block: defaultdict[int, list[Find]] = defaultdict(list)
    for each in (
        *people_of(sections),
        *(each for section in sections for each in secrets_of(section)),
        *statted,
    ):
        in_block[id(each.block)].append(each)
    count = 0
    for passage in passages:
        listed = [each for block in passage.blocks for each in in_block[id(block)]]
        finds = _distinct([*listed, *groups_of(passage, own, is_wary=is_wary), *treasure_of(passage)])
        count += 1 + len(finds)
        at_most(count, ENTRY_LIMIT, "parts, places, people, secrets, monsters and treasures")
        yield passage.entry
        yield from (_entry(each, passage, maker) for each in finds)


def _distinct(finds: list[Find]) -> list[Find]:
    """Keep one of each. A monster that is spoken of again is the same group, unless its members have other names."""
    kept: dict[tuple[object, ...], Find] = {}
    for each in finds:
        key: tuple[object, ...] = (each.kind, each.name.lower())
        if each.kind is not AdventureKind.MONSTER:
            kept.setdefault(
                (*key, each.text if each.kind is AdventureKind.SECRET or each.name[0].isdigit() else ""), each
            )
        elif (
            (first := kept.setdefault(key, each)).aliases
            and each.aliases
            and not {*first.aliases} & {*each.aliases}
        ):
            kept[(*key, each.aliases)] = each
        else:
            kept[key] = replace(
                first, count=max(first.count, each.count), aliases=first.aliases or each.aliases
            )
    # `A small spider` grows into the `giant spider` of the next line.
    kinds = {
        each.name.lower().partition(" ")[2] for each in finds if each.kind is AdventureKind.MONSTER
    } & EVERYDAY
    return [each for each in kept.values() if each.name not in kinds or each.count > 1 or "**" in each.text]


def _entry(find: Find, passage: AdventurePassage, maker: EntryMaker) -> AdventureEntry:
    return maker.make(
        find.kind,
        passage.entry.heading,
        find.name,
        text=find.text,
        page=find.block.page,
        within=passage.entry.key,
        aliases=find.aliases,
        count=find.count,
    )
