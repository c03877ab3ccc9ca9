"""Splits a manuscript into entries: its passages in order, each followed by what is found in it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.engine.text import clip
from bot.formats.adventures.manuscript import ProseBlock
from bot.formats.adventures.monster_names import EVERYDAY
from bot.formats.adventures.monsters import bolds_monsters, groups_of
from bot.formats.adventures.passages import AdventurePassage, EntryMaker, Find, passages_of
from bot.formats.adventures.people import people_of
from bot.formats.adventures.places import mark_places
from bot.formats.adventures.secrets import secrets_of
from bot.formats.adventures.sections import sections_of
from bot.formats.adventures.treasure import treasure_of
from bot.formats.adventures.written_monsters import stat_blocks_of
from bot.formats.decoding import ENTRY_LIMIT, at_most

_LONGEST_TEXT = 12_000  # characters, of what points into a passage


def split(blocks: list[ProseBlock], file: str) -> Iterator[AdventureEntry]:
    """Give the entries of one file."""
    sections = sections_of(blocks)
    mark_places(sections)
    maker = EntryMaker(file)
    passages = list(passages_of(sections, maker))
    statted = [each for passage in passages for each in stat_blocks_of(passage)]
    in_block: defaultdict[int, list[Find]] = defaultdict(list)
    for each in (
        *people_of(sections),
        *(each for section in sections for each in secrets_of(section)),
        *statted,
    ):
        in_block[id(each.block)].append(each)
    own = {each.name.lower(): each.text for each in statted}
    is_wary, count = bolds_monsters(blocks), 0
    for passage in passages:
        groups = list(groups_of(passage, own, is_wary=is_wary))
        # A stat block just under a scene is that of the scene's group, and not a second one.
        for child in passage.section.children if groups and passage.section.is_scene else ():
            for each in list(in_block[id(child.blocks[0])]) if child.is_stat_block else ():
                if any(_is_same_monster(each, group) for group in groups):
                    in_block[id(each.block)].remove(each)
                    groups = [
                        replace(group, text=each.text) if _is_same_monster(each, group) else group
                        for group in groups
                    ]
        listed = [each for block in passage.blocks for each in in_block[id(block)]]
        finds = _distinct([*listed, *groups, *treasure_of(passage)])
        count += 1 + len(finds)
        at_most(count, ENTRY_LIMIT, "parts, places, people, secrets, monsters and treasures")
        yield passage.entry
        yield from (_entry(each, passage, maker) for each in finds)


def _is_same_monster(one: Find, other: Find) -> bool:
    return (one.kind, one.name.lower()) == (other.kind, other.name.lower())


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
        text=clip(find.text, _LONGEST_TEXT),
        page=find.block.page,
        within=passage.entry.key,
        aliases=find.aliases,
        count=find.count,
    )
