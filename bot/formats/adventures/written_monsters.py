"""Finds the monsters whose numbers the author has written out, as a stat block or a few jotted lines."""

import re
from collections.abc import Iterator
from itertools import takewhile

from bot.domain.adventure import AdventureKind
from bot.engine.text import word_count
from bot.formats.adventures.manuscript import ProseBlock, as_name, joined, unmarked, without_bullet
from bot.formats.adventures.monster_names import singular
from bot.formats.adventures.passages import AdventurePassage, Find
from bot.formats.adventures.stat_blocks import has_numbers, is_size_and_type, is_stat_line, opens_with_numbers


def stat_blocks_of(passage: AdventurePassage) -> Iterator[Find]:
    """Give the stat block that a section is, or those that stand in its text under a line with a name."""
    section, blocks = passage.section, passage.blocks
    if section.is_stat_block:
        if blocks[0] is section.blocks[0]:
            yield _block_find(section.name, f"{section.name}\n{unmarked(section.whole_text())}", blocks[0])
        return
    for at, block in enumerate(blocks if has_numbers(passage.entry.text) else ()):
        lines = block.text.split("\n")
        for number, line in enumerate(lines):
            name = unmarked(without_bullet(line)).strip(" :#")
            if not 0 < len(name) < 50 or is_stat_line(name) or is_size_and_type(name) or not _is_name(name):
                continue
            rest = _as_deep(lines[number + 1 :])
            if block.is_quote or not rest or is_size_and_type(rest[0]):
                rest += joined(_rest_of_block(blocks, at)).split("\n")
            text = unmarked("\n".join(rest)).strip()
            if opens_with_numbers(text):
                yield _block_find(name, f"{name}\n{text}", block)
                break


def _as_deep(lines: list[str]) -> list[str]:
    """The lines up to one that is set in less than the first."""
    margin = " " * (len(lines[0]) - len(lines[0].lstrip())) if lines else ""
    return [line.strip() for line in takewhile(lambda line: line.startswith(margin), lines)]


def _is_name(line: str) -> bool:
    return line[0].isupper() and word_count(line) <= 5 and not re.search(r"[.,!|+]|\d\d", line)


def _rest_of_block(blocks: list[ProseBlock], at: int) -> Iterator[ProseBlock]:
    """The blocks that go on with a stat block: its quotation, or the lines that are bold, listed or of numbers."""
    for block, following in zip(blocks[at + 1 :], [*blocks[at + 2 :], None], strict=False):
        text = block.text
        is_next = is_size_and_type(text.partition("\n")[2].partition("\n")[0])
        is_part = text.startswith(("*", "|", "- ", ">")) or is_stat_line(text) or is_size_and_type(text)
        if (
            is_next
            or not is_part
            or block.is_quote != blocks[at].is_quote
            or (following and is_size_and_type(following.text))
        ):
            return
        yield block


def _block_find(written: str, text: str, block: ProseBlock) -> Find:
    times = re.search(r" ?\(?[x×] ?(\d{1,2})\)?$| \((\d{1,2})\)$|^(\d{1,2})x? ", written)
    name = as_name(re.sub(r" ?\([^()]*\)", "", written.replace(times[0], "") if times else written))
    count = int(times[times.lastindex or 1]) if times else 1
    return Find(
        AdventureKind.MONSTER, singular(name) if count > 1 else name, text, block, count=max(count, 1)
    )
