"""Takes apart the ways in which authors list things: labelled lines, tables and sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.engine.text import sentence_ends
from bot.formats.adventures.manuscript import ProseBlock, bold_lead, without_bullet

_LABELLED = re.compile(r"([^\W\d_][^.:!?\n*]{0,50}?)(?::| [–—-]|—) ?(?=\S)")
_ABBREVIATION = re.compile(r"\b(?:ft|lbs?|vs|e\.g|i\.e|pp?|no)\.$")


def described(text: str) -> tuple[str, str] | None:
    """Part a line such as `**Name.** words`, `Name: words` or `- Name - words` into its label and the rest."""
    text = without_bullet(text).lstrip()
    if lead := bold_lead(text):
        return lead
    labelled = _LABELLED.match(text)
    return (labelled[1], text[labelled.end() :]) if labelled else None


def table_rows(block: ProseBlock) -> Iterator[tuple[list[str], str]]:
    """The cells and the line of each row of a table, but for its header."""
    lines = block.text.split("\n")
    if len(lines) > 1 and all("|" in line for line in lines):
        for line in lines[1:]:
            if any(map(str.isalnum, line)):
                yield [cell.strip() for cell in line.strip().strip("|").split("|")], line


def sentences(text: str) -> list[str]:
    """Divide a paragraph into its sentences and lines."""
    ends = [end for end in sentence_ends(text) if not _ABBREVIATION.search(text[max(end - 6, 0) : end])]
    return [said for start, end in pairwise([0, *ends, len(text)]) if (said := text[start:end].strip())]
