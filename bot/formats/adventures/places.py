"""Decides which sections are places, which is the start, and which are read together with one of those."""

import re

from bot.formats.adventures.heading_words import (
    Topic,
    has_map_key,
    is_division,
    names_a_place,
    names_a_settlement,
    split_key,
    start_rank,
)
from bot.formats.adventures.manuscript import Block, is_title_case, joined, unmarked
from bot.formats.adventures.sections import AdventureSection
from bot.formats.adventures.stat_blocks import has_numbers

_DETAILS = (Topic.DETAIL, Topic.TREASURE, Topic.MONSTERS)
_ADVICE = re.compile(
    r"\b(?:your (?:game|players|campaign|session|next|own)|(?:each|every|a) (?:session|game)|for example"
    r"|strong starts?|(?:a|an|your|good) (?:adventure )?hooks?|GMs|DMs)\b",
    re.IGNORECASE,
)
_CHAPTERS_OF_A_RULEBOOK = 8


def mark_places(sections: list[AdventureSection]) -> None:
    """Set `is_place`, `is_start` and `read_with` on a file's sections."""
    outlines = {each.parent for each in sections if split_key(each.name)[0] and each.topic is Topic.OVERVIEW}
    for section in sections:
        section.is_place = _is_place(section, is_outlined=section.parent in outlines)
    regions = {above for each in sections if each.is_place for above in each.ancestors()}
    if start := _start(sections, regions):
        start.is_start = True
    before = None
    for section in sections:
        if not section.is_place and not section.is_start:
            section.read_with = _host(section, before, regions)
        before = section


def _is_place(section: AdventureSection, *, is_outlined: bool) -> bool:
    """Whether the party can be there. In an outline, `1. Introduction` shows that numbers are not keys."""
    key, name = split_key(section.name)
    if not section.name or section.is_stat_block or section.is_under(Topic.CONTENTS):
        return False
    if has_map_key(section.name):
        return True
    above = next((each.topic for each in section.ancestors() if each.topic is not Topic.UNKNOWN), None)
    parent = section.parent
    if section.topic is not Topic.UNKNOWN or (
        parent and parent.topic in (Topic.PEOPLE, Topic.SECRETS, *_DETAILS)
    ):
        return bool(key) and above is Topic.PLACES
    if start_rank(section.name):
        return names_a_place(re.split(r"[:–—]| - ", name)[-1])
    if (parent and parent.topic is Topic.PLACES) or names_a_settlement(name):
        return True
    if is_division(section.name) or any(
        child.topic in (Topic.OVERVIEW, Topic.PEOPLE) for child in section.children
    ):
        return False
    if (
        key
        and not is_outlined
        and above is not Topic.OVERVIEW
        and (is_title_case(name) or len(name.split()) <= 3)
    ):
        return True
    is_title = not parent and bool(section.children)
    is_named = names_a_place(name) and (is_title_case(name) or len(name.split()) <= 3)
    is_described = any(map(_is_read_aloud, section.blocks[:3])) and not (parent and start_rank(parent.name))
    return (
        (is_named or is_described)
        and not is_title
        and not (parent is None and section.level == 1 and not key and _is_only(section))
    )


def _is_only(section: AdventureSection) -> bool:
    return not section.children and len(section.blocks) > 12


def _is_read_aloud(block: Block) -> bool:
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
        if not opening or section.is_under(Topic.CONTENTS):
            continue
        text = unmarked(joined(opening.blocks))
        is_shown = any(map(_is_read_aloud, opening.blocks))
        is_near_places = section.parent in regions or section in regions or not section.parent
        advice = len(_ADVICE.findall(text))
        in_rulebook = len(parents) > _CHAPTERS_OF_A_RULEBOOK and not is_near_places
        if len(text) < 20 or (not is_shown and advice >= (1 if in_rulebook else 3)):
            continue
        score = rank + is_shown + 2 * is_near_places
        if score > best_score:
            best, best_score = opening, score
    return best


def _host(
    section: AdventureSection, before: AdventureSection | None, regions: set[AdventureSection]
) -> AdventureSection | None:
    """The place or start that a section belongs to: the one above it, or for `Treasure` the one before it."""
    is_detail = section.topic in _DETAILS
    parent = section.parent
    if parent and parent.read_with:
        return parent.read_with
    if parent and parent.blocks and (parent.is_place or parent.is_start):
        is_chapter = parent in regions or not parent.parent
        is_apart = section in regions or section.topic in (Topic.OVERVIEW, Topic.PEOPLE, Topic.PLACES)
        return parent if is_detail or not (is_chapter and (is_apart or parent in regions)) else None
    host = before and (before if before.is_place else before.read_with)
    is_beside = host and host.parent is parent and host.blocks and parent and parent.parent
    is_singular = section.topic is Topic.DETAIL or (is_detail and not section.children and is_beside)
    return host if host and host.blocks and is_singular and section.level >= host.level else None
