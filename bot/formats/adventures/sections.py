"""Arranges a manuscript's blocks under their headings, including those that are run in or only bold."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.domain.adventure import HEADING_JOINER
from bot.engine.text import clip, one_line, word_count
from bot.formats.adventures.heading_words import (
    Topic,
    has_map_key,
    is_division,
    names_a_place,
    scene_name,
    split_key,
    start_rank,
    topic_of,
)
from bot.formats.adventures.manuscript import (
    LOWEST_LEVEL,
    Block,
    bold_lead,
    is_title_case,
    joined,
    unmarked,
)
from bot.formats.adventures.stat_blocks import is_part_of_block, is_stat_line, opens_with_numbers
from bot.formats.decoding import ENTRY_LIMIT, at_most

_LONGEST_NAME = 120
_BOLD_LEVEL = LOWEST_LEVEL - 3
_KEYED_LEVEL = LOWEST_LEVEL - 2
_RUN_IN_LEVEL = LOWEST_LEVEL - 1
_LISTS = (Topic.PEOPLE, Topic.SECRETS, Topic.TREASURE, Topic.MONSTERS)
_GRAND = re.compile(r"(?:the )?(?!npcs|cast|clues|characters)\w+ (?:of|in|at) ", re.IGNORECASE)
_PLAIN_LEAD = re.compile(r"([^.:\n(]{2,50}?)(?:[.:]\s| [–—(-]|\n)")


@dataclass(slots=True, eq=False)
class AdventureSection:
    """A heading, with the text from there to the next. What comes before the first has no name."""

    name: str
    level: int
    page: int
    parent: "AdventureSection | None" = None
    blocks: list[Block] = field(default_factory=list)
    children: list["AdventureSection"] = field(default_factory=list)
    topic: Topic = Topic.UNKNOWN
    is_stat_block: bool = False
    is_place: bool = False
    is_start: bool = False
    read_with: "AdventureSection | None" = None  # the place or start that it is a detail of

    def ancestors(self) -> Iterator["AdventureSection"]:
        """Those that it stands under, nearest first."""
        above = self.parent
        while above:
            yield above
            above = above.parent

    def family(self) -> Iterator["AdventureSection"]:
        """Itself and all that stand under it, in order."""
        yield self
        for child in self.children:
            yield from child.family()

    @property
    def is_front_matter(self) -> bool:
        """Whether it is a table of contents or credits, or a line of one that is set as a heading."""
        is_listed = self.name[-1:].isdigit() or sum(len(block.text) for block in self.blocks[:9]) < 40
        is_under = any(above.topic is Topic.CONTENTS for above in self.ancestors())
        return self.topic is Topic.CONTENTS or (is_under and is_listed)

    @property
    def is_scene(self) -> bool:
        """Whether it tells what the party meets, and is not about the adventure."""
        return self.is_place or self.is_start or bool(self.read_with) or scene_name(self.name) is not None

    def whole_text(self) -> str:
        """Its text, with that of its subsections after their headings."""
        texts = [
            (f"**{each.name}**\n\n" if each is not self else "") + joined(each.blocks)
            for each in self.family()
        ]
        return "\n\n".join(text.strip() for text in texts if text)

    @property
    def trail(self) -> str:
        """Its heading after those that it stands under."""
        names = [self.name, *(above.name for above in self.ancestors())]
        return HEADING_JOINER.join(filter(None, reversed(names)))


def sections_of(blocks: list[Block]) -> list[AdventureSection]:
    """List the sections in order, each with its parent and children."""
    sections = [AdventureSection("", LOWEST_LEVEL + 1, blocks[0].page if blocks else 0)]
    for block in _with_lesser_headings(blocks):
        last = sections[-1]
        if not block.level:
            last.blocks.append(block)
        elif is_part_of_block(block.text) and opens_with_numbers(joined(last.blocks[:8])):
            last.blocks.append(Block(f"**{block.text}**", page=block.page))
        else:
            name = clip(one_line(block.text), _LONGEST_NAME)
            parent = next((each for each in (last, *last.ancestors()) if _holds(each, block)), None)
            sections.append(AdventureSection(name, block.level, block.page, parent, topic=topic_of(name)))
            if parent:
                parent.children.append(sections[-1])
            at_most(len(sections), ENTRY_LIMIT, "headings")
    for section in sections:
        section.is_stat_block = bool(section.name) and opens_with_numbers(joined(section.blocks[:8]))
        if section.topic in _LISTS and _is_title(section, sections):
            section.topic = Topic.UNKNOWN
    return sections


def _is_title(section: AdventureSection, sections: list[AdventureSection]) -> bool:
    """Whether a heading such as `Secrets of the Deep` names a whole adventure or chapter, and no list."""
    is_first = section is sections[1] and not section.parent and bool(_GRAND.match(section.name))
    parts = (Topic.OVERVIEW, Topic.PLACES)
    has_parts = any(
        each.topic in parts or start_rank(each.name) or has_map_key(each.name) for each in section.children
    )
    return is_first or (has_parts and section.level < _BOLD_LEVEL)


def _holds(section: AdventureSection, heading: Block) -> bool:
    """Whether a heading stands under a section: it is lower, or is its equal and follows a bare `Locations`."""
    if section.level != heading.level or section.topic not in (Topic.PLACES, Topic.PEOPLE):
        return section.level < heading.level
    is_bare = not section.blocks and all(each.level == section.level for each in section.children[:1])
    is_member = topic_of(heading.text) is Topic.UNKNOWN and not start_rank(heading.text)
    return is_bare and is_member and not is_division(heading.text)


def _with_lesser_headings(blocks: list[Block]) -> Iterator[Block]:
    """Add a heading for each bold line, and before each paragraph that opens with a room's key or `Start`."""
    topic, is_run_in_start = Topic.UNKNOWN, False
    for at, block in enumerate(blocks):
        if block.level:
            topic, is_run_in_start = topic_of(block.text), False
        elif name := _bold_line(block):
            is_detail = topic_of(name) in (Topic.DETAIL, Topic.TREASURE, Topic.MONSTERS)
            level = LOWEST_LEVEL if is_detail else _KEYED_LEVEL if split_key(name)[0] else _BOLD_LEVEL
            if at + 1 < len(blocks) and not blocks[at + 1].level:
                yield Block(name, level, block.page)
                topic = topic if is_detail else topic_of(name)
                continue
        elif name := _run_in_place(block, topic):
            yield Block(name, _RUN_IN_LEVEL, block.page)
        elif not is_run_in_start and (name := _run_in_start(block)):
            is_run_in_start = True
            yield Block(name, _RUN_IN_LEVEL, block.page)
        yield block


def _bold_line(block: Block) -> str:
    lead = bold_lead(block.text)
    if not lead or lead[1] or word_count(lead[0]) > 10 or is_stat_line(lead[0]):
        return ""
    is_sentence = unmarked(block.text).endswith((*".!?,",)) and not is_title_case(lead[0])
    return "" if is_sentence or not any(map(str.isalpha, lead[0])) else lead[0]


def _run_in_start(block: Block) -> str:
    lead = bold_lead(block.text)
    return lead[0] if lead and start_rank(lead[0]) >= 4 else ""


def _run_in_place(block: Block, topic: Topic) -> str:
    """The name of the room that a paragraph opens with, as in `**3. Guard Room.** Two…` or `A1. Gate: It…`."""
    text = block.text[:300].removeprefix("- ")
    if block.is_quote or topic in (Topic.CONTENTS, Topic.SECRETS, Topic.PEOPLE) or is_stat_line(text):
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
    if word_count(after) < 3 or topic_of(name) is not Topic.UNKNOWN:
        return ""
    is_name = is_title_case(name) and word_count(name) <= 6
    if has_map_key(written):
        return written if is_name or lead or not name else key.rstrip(".:")
    if topic is Topic.PLACES:
        return written if is_name or (key and word_count(name) <= 4) else ""
    is_bold_key = key and lead and text.startswith("*")
    is_room = is_bold_key or (key and names_a_place(name))
    return written if is_room and (is_name or names_a_place(name)) and topic is not Topic.OVERVIEW else ""
