"""Finds what an adventure marks as its secrets and clues."""

import re
from collections.abc import Iterator

from bot.domain.adventure import AdventureKind
from bot.formats.adventures.heading_words import HeadingTopic, topic_of
from bot.formats.adventures.listings import described, table_rows
from bot.formats.adventures.manuscript import ProseBlock, first_words, joined, without_bullet
from bot.formats.adventures.passages import Find
from bot.formats.adventures.sections import AdventureSection

_LABEL = re.compile(r"(?:[gd]m )?(?:secret|clue|geheimnis|secreto|segredo)(?: #?\d+)?", re.IGNORECASE)


def secrets_of(section: AdventureSection) -> Iterator[Find]:
    """Give each item, row or paragraph under a heading such as `Secrets`, and each that is labelled as one."""
    if section.is_front_matter:
        return
    if (
        HeadingTopic.SECRETS in (section.topic, section.parent and section.parent.topic)
        and not section.is_place
    ):
        yield from _items(section.blocks)
        return
    is_listing = False
    for block in section.blocks:
        text = block.text.removeprefix("> ")
        label, rest = described(text) or (
            text.rstrip(":") if text.endswith(":") and len(text) < 40 else "",
            "",
        )
        is_labelled = bool(label and (_LABEL.fullmatch(label) or topic_of(label) is HeadingTopic.SECRETS))
        if is_labelled and rest:
            yield _secret(rest, block)
        elif is_listing and block.is_item:
            yield _secret(block.text, block)
        is_listing = (is_labelled and not rest) or (is_listing and block.is_item)


def _items(blocks: list[ProseBlock]) -> Iterator[Find]:
    groups: list[list[ProseBlock]] = []
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        is_preamble = not block.is_item and following and following.is_item and block.text.endswith(":")
        if block.text.startswith(" ") and groups:
            groups[-1].append(block)
        elif not is_preamble:
            groups.append([block])
    for group in groups:
        rows = [
            " | ".join(cell for cell in cells if any(map(str.isalpha, cell)))
            for cells, _ in table_rows(group[0])
        ]
        yield from (
            _secret(text, group[0]) for text in rows or [joined(group)] if any(map(str.isalpha, text))
        )


def _secret(text: str, block: ProseBlock) -> Find:
    text = re.sub(r"^\[[ xX]\] ", "", without_bullet(text))
    return Find(AdventureKind.SECRET, first_words(text), text, block)
