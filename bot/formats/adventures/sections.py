"""Arranges a manuscript's blocks under their headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.domain.adventure import HEADING_JOINER
from bot.engine.text import clip, one_line
from bot.formats.adventures.heading_words import (
    HeadingTopic,
    has_map_key,
    is_division,
    scene_name,
    start_rank,
    topic_of,
)
from bot.formats.adventures.lesser_headings import BOLD_LEVEL, with_lesser_headings
from bot.formats.adventures.manuscript import (
    LOWEST_LEVEL,
    ProseBlock,
    joined,
)
from bot.formats.adventures.stat_blocks import is_part_of_block, opens_with_numbers
from bot.formats.decoding import ENTRY_LIMIT, at_most

_LONGEST_NAME = 120
_LISTS = (HeadingTopic.PEOPLE, HeadingTopic.SECRETS, HeadingTopic.TREASURE, HeadingTopic.MONSTERS)
_GRAND = re.compile(r"(?:the )?(?!npcs|cast|clues|characters)\w+ (?:of|in|at) ", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class AdventureSection:
    """A heading, with the text from there to the next. What comes before the first has no name."""

    name: str
    level: int
    page: int
    parent: "AdventureSection | None" = None
    blocks: list[ProseBlock] = field(default_factory=list)
    children: list["AdventureSection"] = field(default_factory=list)
    topic: HeadingTopic = HeadingTopic.UNKNOWN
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
        is_under = any(above.topic is HeadingTopic.CONTENTS for above in self.ancestors())
        return self.topic is HeadingTopic.CONTENTS or (is_under and is_listed)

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


def sections_of(blocks: list[ProseBlock]) -> list[AdventureSection]:
    """List the sections in order, each with its parent and children."""
    sections = [AdventureSection("", LOWEST_LEVEL + 1, blocks[0].page if blocks else 0)]
    for block in with_lesser_headings(blocks):
        last = sections[-1]
        if not block.level:
            last.blocks.append(block)
        elif is_part_of_block(block.text) and opens_with_numbers(joined(last.blocks[:8])):
            last.blocks.append(ProseBlock(f"**{block.text}**", page=block.page))
        else:
            name = clip(one_line(block.text), _LONGEST_NAME)
            parent = next((each for each in (last, *last.ancestors()) if _holds(each, block)), None)
            sections.append(AdventureSection(name, block.level, block.page, parent, topic=topic_of(name)))
            if len(block.text) > _LONGEST_NAME:
                sections[-1].blocks.append(ProseBlock(block.text, page=block.page))
            if parent:
                parent.children.append(sections[-1])
            at_most(len(sections), ENTRY_LIMIT, "headings")
    for section in sections:
        section.is_stat_block = bool(section.name) and opens_with_numbers(joined(section.blocks[:8]))
        if section.topic in _LISTS and _is_title(section, sections):
            section.topic = HeadingTopic.UNKNOWN
    return sections


def _is_title(section: AdventureSection, sections: list[AdventureSection]) -> bool:
    """Whether a heading such as `Secrets of the Deep` names a whole adventure or chapter, and no list."""
    is_first = section is sections[1] and not section.parent and bool(_GRAND.match(section.name))
    parts = (HeadingTopic.OVERVIEW, HeadingTopic.PLACES)
    has_parts = any(
        each.topic in parts or start_rank(each.name) or has_map_key(each.name) for each in section.children
    )
    return is_first or (has_parts and section.level < BOLD_LEVEL)


def _holds(section: AdventureSection, heading: ProseBlock) -> bool:
    """Whether a heading stands under a section: it is lower, or is its equal and follows a bare `Locations`."""
    if section.level != heading.level or section.topic not in (HeadingTopic.PLACES, HeadingTopic.PEOPLE):
        return section.level < heading.level
    is_bare = not section.blocks and all(each.level == section.level for each in section.children[:1])
    is_member = topic_of(heading.text) is HeadingTopic.UNKNOWN and not start_rank(heading.text)
    return is_bare and is_member and not is_division(heading.text)
