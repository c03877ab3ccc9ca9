"""Finds the headings that are only a bold line, or are run in at the start of a paragraph."""

import re
from collections.abc import Iterator
from itertools import takewhile

from bot.engine.text import word_count
from bot.formats.adventures.heading_words import (
    HeadingTopic,
    has_map_key,
    names_a_place,
    split_key,
    start_rank,
    tells_of_a_room,
    topic_of,
)
from bot.formats.adventures.manuscript import (
    LOWEST_LEVEL,
    ProseBlock,
    bold_lead,
    first_words,
    is_title_case,
    unmarked,
)
from bot.formats.adventures.stat_blocks import is_stat_line

BOLD_LEVEL = LOWEST_LEVEL - 3
_KEYED_LEVEL = LOWEST_LEVEL - 2
_RUN_IN_LEVEL = LOWEST_LEVEL - 1
_PLAIN_LEAD = re.compile(r"([^.:\n(]{2,50}?)(?:[.:]\s| [–—(-]|\n)")
_STRESSED_KEY = re.compile(r"\*{0,3}\d{1,3}[.)] (?:\*\*|[^\W\da-z][^a-z\n]{2,40}[.:] )|\*{2,3}\d{1,3}[.)] ")


def with_lesser_headings(blocks: list[ProseBlock]) -> Iterator[ProseBlock]:
    """Add a heading for each bold line, and before each paragraph that opens with a room's key or `Start`."""
    topic, is_keyed, next_key = HeadingTopic.UNKNOWN, _is_a_key(blocks, 0), ""
    for at, block in enumerate(blocks):
        if block.level:
            topic, is_keyed, next_key = topic_of(block.text), _is_a_key(blocks, at + 1), ""
        elif name := _bold_line(block):
            is_detail = topic_of(name) in (HeadingTopic.DETAIL, HeadingTopic.TREASURE, HeadingTopic.MONSTERS)
            level = LOWEST_LEVEL if is_detail else _KEYED_LEVEL if split_key(name)[0] else BOLD_LEVEL
            if at + 1 < len(blocks) and not blocks[at + 1].level:
                yield ProseBlock(name, level, block.page)
                topic = topic if is_detail else topic_of(name)
                continue
        elif name := _run_in_place(block, topic, is_keyed=is_keyed) or _nameless_room(block, next_key):
            number = re.match(r"(\d+)\. ", name)
            next_key = f"{int(number[1]) + 1}. " if number else ""
            yield ProseBlock(name, _RUN_IN_LEVEL, block.page)
        elif name := _run_in_start(block):
            yield ProseBlock(name, _RUN_IN_LEVEL, block.page)
        yield block


def _is_a_key(blocks: list[ProseBlock], start: int) -> bool:
    """Whether the paragraphs up to the next heading have stressed names after numbers, and tell of rooms."""
    section = takewhile(lambda block: not block.level, (blocks[at] for at in range(start, len(blocks))))
    keyed = [block.text for block in section if _STRESSED_KEY.match(block.text)]
    return len(keyed) > 1 and any(map(tells_of_a_room, keyed))


def _nameless_room(block: ProseBlock, next_key: str) -> str:
    if next_key and block.text.startswith(next_key) and word_count(block.text) > 8:
        return next_key + first_words(block.text, 4)
    return ""


def _bold_line(block: ProseBlock) -> str:
    lead = bold_lead(block.text)
    if not lead or lead[1] or word_count(lead[0]) > 10 or is_stat_line(lead[0]):
        return ""
    is_sentence = unmarked(block.text).endswith((*".!?,",)) and not is_title_case(lead[0])
    return "" if is_sentence or not any(map(str.isalpha, lead[0])) else lead[0]


def _run_in_start(block: ProseBlock) -> str:
    lead = bold_lead(block.text)
    return lead[0] if lead and start_rank(lead[0]) >= 4 else ""


def _run_in_place(block: ProseBlock, topic: HeadingTopic, *, is_keyed: bool) -> str:
    """The name of the room that a paragraph opens with, as in `**3. Guard Room.** Two…` or `A1. Gate: It…`."""
    text = block.text[:300].removeprefix("- ")
    if (
        block.is_quote
        or topic in (HeadingTopic.CONTENTS, HeadingTopic.SECRETS, HeadingTopic.PEOPLE)
        or is_stat_line(text)
    ):
        return ""
    key, rest = split_key(text)
    if lead := bold_lead(rest):
        written, after = f"{key} {lead[0]}".strip(), lead[1]
    elif key and (plain := _PLAIN_LEAD.match(rest)):
        written, after = f"{key} {unmarked(plain[1])}", rest[plain.end() :]
    elif has_map_key(text) and key.endswith((".", ":")):
        written, after = key.rstrip(".:"), rest
    else:
        return ""
    key, name = split_key(written)
    if is_keyed and _STRESSED_KEY.match(text) and topic in (HeadingTopic.UNKNOWN, HeadingTopic.PLACES):
        return written
    if word_count(after) < 3 or topic_of(name) is not HeadingTopic.UNKNOWN:
        return ""
    is_name = is_title_case(name) and word_count(name) <= 6
    if has_map_key(written):
        return written if is_name or lead or not name else key.rstrip(".:")
    if topic is HeadingTopic.PLACES:
        return written if is_name or (key and word_count(name) <= 4) else ""
    is_bold_key = key and lead and text.startswith("*")
    is_room = is_bold_key or (key and names_a_place(name))
    return (
        written if is_room and (is_name or names_a_place(name)) and topic is not HeadingTopic.OVERVIEW else ""
    )
