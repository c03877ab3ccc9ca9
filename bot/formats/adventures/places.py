"""Decides which sections are places, which is the start, and which are read together with one of those."""

import re
from itertools import pairwise

from bot.formats.adventures.heading_words import (
    HeadingTopic,
    has_map_key,
    is_division,
    names_a_place,
    names_a_settlement,
    scene_name,
    split_key,
    start_rank,
    tells_of_a_room,
)
from bot.formats.adventures.manuscript import ProseBlock, is_title_case, joined, unmarked
from bot.formats.adventures.sections import AdventureSection
from bot.formats.adventures.stat_blocks import has_numbers

_DETAILS = (HeadingTopic.DETAIL, HeadingTopic.TREASURE, HeadingTopic.MONSTERS)
_ADVICE = re.compile(
    r"\b(?:your (?:game|players|campaign|session|next|own)|(?:each|every|a) (?:session|game)|for example"
    r"|strong starts?|(?:a|an|your|good) (?:adventure )?hooks?|GMs|DMs)\b",
    re.IGNORECASE,
)
_OPENING = re.compile(r"^(?:Adventure )?(?:Summary|Synopsis|Introduction)$", re.IGNORECASE)
_CHAPTERS_OF_A_RULEBOOK = 8


def mark_places(sections: list[AdventureSection]) -> None:
    """Set `is_place`, `is_start` and `read_with` on a file's sections."""
    numbered = [each for each in sections if split_key(each.name)[0]]
    # Numbers are keys on a map if one of them is plainly a room, and none is such as `1. Introduction`.
    maps = {each.parent for each in numbered if _shows_a_map(each)}
    maps -= {each.parent for each in numbered if each.topic is HeadingTopic.OVERVIEW}
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        is_title = (
            section is sections[min(1, len(sections) - 1)]
            and (section.level == 1 or not section.blocks)
            and not sections[0].blocks
        )
        is_title = is_title or bool(following and _OPENING.search(split_key(following.name)[1]))
        section.is_place = _is_place(section, is_mapped=section.parent in maps, is_title=is_title)
    regions = {above for each in sections if each.is_place for above in each.ancestors()}
    if start := _start(sections, regions):
        start.is_start = True
    for before, section in pairwise(sections):
        if not section.is_place and not section.is_start:
            section.read_with = _host(section, before, regions)


def _shows_a_map(section: AdventureSection) -> bool:
    return (
        names_a_place(split_key(section.name)[1])
        or any(map(_is_read_aloud, section.blocks[:3]))
        or bool(section.blocks and tells_of_a_room(section.blocks[0].text))
        or bool(
            section.parent
            and (section.parent.topic is HeadingTopic.PLACES or names_a_place(section.parent.name))
        )
    )


def _is_place(section: AdventureSection, *, is_mapped: bool, is_title: bool) -> bool:
    """Whether the party can be there: by its key, the heading above it, its name, or text to read aloud."""
    key, name = split_key(section.name)
    above = section.parent.topic if section.parent else HeadingTopic.UNKNOWN
    if not section.name or section.is_stat_block or section.is_front_matter:
        return False
    if has_map_key(section.name):
        return True
    if above in (HeadingTopic.PEOPLE, HeadingTopic.SECRETS, *_DETAILS):
        return False
    if start_rank(section.name):
        return names_a_place(re.split(r"[:–—]| - ", name)[-1])
    name = scene_name(name) or name
    is_name = is_title_case(name) or len(name.split()) <= 3
    if key and is_mapped and (is_name or name.endswith("…") or above is HeadingTopic.PLACES):
        return True
    if section.topic is not HeadingTopic.UNKNOWN:
        return section.topic is above is HeadingTopic.PLACES and not section.children
    if names_a_settlement(name):
        return True
    if is_title or any(
        each.topic in (HeadingTopic.OVERVIEW, HeadingTopic.PEOPLE) for each in section.children
    ):
        return False
    if above is HeadingTopic.PLACES:
        return True
    lines = joined(section.blocks).split("\n")
    is_table = sum(line.lstrip("| ")[:1].isdigit() for line in lines) > max(5, len(lines) / 2)
    is_named = names_a_place(name) and is_name and not is_table
    is_described = any(map(_is_read_aloud, section.blocks[:3])) and not (
        section.parent and start_rank(section.parent.name)
    )
    return (is_named or is_described) and not is_division(section.name)


def _is_read_aloud(block: ProseBlock) -> bool:
    """Whether it is a box that describes, and not a sidebar, a stat block or an epigraph."""
    is_sidebar = block.text.startswith("> **") or re.search(r"\bDC \d|\n> *[–—]", block.text)
    return block.is_quote and not is_sidebar and len(block.text) > 40 and not has_numbers(block.text)


def _start(sections: list[AdventureSection], regions: set[AdventureSection]) -> AdventureSection | None:
    """The first of the surest marks that is not advice. One with no text of its own starts at its first part."""
    parents = {each.parent for each in sections if each.name}
    best, best_score = None, 0
    for section in sections:
        rank = start_rank(section.name)
        opening = next((each for each in section.family() if each.blocks), None) if rank else None
        if not opening or section.is_front_matter:
            continue
        text = unmarked(joined(opening.blocks))
        is_shown = any(map(_is_read_aloud, opening.blocks))
        is_near_places = section.parent in regions or section in regions or not section.parent
        advice = len(_ADVICE.findall(text))
        in_rulebook = len(parents) > _CHAPTERS_OF_A_RULEBOOK and not is_near_places
        if len(text) < 8 or (not is_shown and advice >= (1 if in_rulebook else 3)):
            continue
        score = rank + is_shown + 2 * is_near_places
        if score > best_score:
            best, best_score = opening, score
    return best


def _host(
    section: AdventureSection, before: AdventureSection, regions: set[AdventureSection]
) -> AdventureSection | None:
    """The place or start that a section belongs to: the one above it, or for `Treasure` the one before it."""
    is_detail = section.topic in _DETAILS
    parent = section.parent
    if parent and parent.read_with:
        return parent.read_with
    if parent and parent.blocks and (parent.is_place or parent.is_start):
        is_chapter = parent in regions or not parent.parent
        is_apart = section in regions or section.topic in (
            HeadingTopic.OVERVIEW,
            HeadingTopic.PEOPLE,
            HeadingTopic.PLACES,
        )
        return parent if is_detail or not (is_chapter and (is_apart or parent in regions)) else None
    host = before if before.is_place else before.read_with
    is_beside = host and host.parent is parent and host.blocks and parent and parent.parent
    is_singular = section.topic is HeadingTopic.DETAIL or (is_detail and not section.children and is_beside)
    return host if host and host.blocks and is_singular and section.level >= host.level else None
