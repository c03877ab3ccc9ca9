"""Makes paragraphs of typed lines, and finds the headings that have no mark."""

import re
from collections.abc import Iterator

from bot.engine.text import word_count
from bot.formats.adventures.heading_words import (
    HeadingTopic,
    has_map_key,
    is_division,
    split_key,
    start_rank,
    topic_of,
)
from bot.formats.adventures.manuscript import LIST_MARK, LOWEST_LEVEL, ProseBlock, is_title_case, unmarked
from bot.formats.adventures.stat_blocks import is_stat_line

_NARROWEST, _WIDEST = 50, 130  # the widths at which people and programs wrap lines
_BULLET = re.compile(r"^( *)[*+•◦▪●○■·‣–-] +(?=\S)")
_RULE = re.compile(r"\s*(?:[-*_=~] ?){3,}\s*")
_QUOTE = re.compile(r" {0,3}(?:> ?)+")
_LABEL = re.compile(r"(?:\*\*[^*]{1,60}(?:[:.]\*\*|\*\*:)|[A-Z][\w’' ]{0,30}(?::| [–—-])) ")
_SENTENCE_END = (*'.!?:;"”*)',)


def wrap_width(text: str) -> int:
    """The width at which a text's lines were wrapped, or 0 if each paragraph is one line."""
    lengths = sorted(len(line.rstrip()) for line in text.split("\n") if line.strip() and "|" not in line)
    lengths = [each for each in lengths if each >= _NARROWEST]
    width = lengths[len(lengths) * 8 // 10] if lengths else 0
    is_wrapped = width <= _WIDEST and re.search(
        r"[\w,] *\n[> ]*[a-zß-ÿ]|[a-z] (?:the|of|an?|and) *\n[> ]*\w", text
    )
    return width if is_wrapped else 0


def paragraphs(text: str, width: int) -> Iterator[ProseBlock]:
    """Divide text at blank lines and list items. Wrapped lines are joined, and other line breaks are kept."""
    lines: list[str] = []
    is_quote = is_fenced = False
    for raw in [*text.split("\n"), "```"]:
        is_fence = raw.lstrip().startswith(("```", "~~~"))
        if is_fenced and not is_fence:
            lines.append(raw.rstrip())
            continue
        quote = _QUOTE.match(raw)
        line = raw[quote.end() if quote else 0 :].rstrip()
        line = "" if is_fence or _RULE.fullmatch(line) else _BULLET.sub(r"\1- ", line)
        is_lazy = is_quote and line[:1].islower()
        if not line or (bool(quote) != is_quote and not is_lazy) or (not quote and _opens_item(line, lines)):
            kept = lines if is_fenced else _unwrapped(lines, width)
            if any(kept):
                yield ProseBlock("\n".join("> " * is_quote + each for each in kept).strip("\n"))
            lines, is_quote = [], bool(quote)
        is_fenced ^= is_fence
        if line:
            lines.append(line)


def _opens_item(line: str, before: list[str]) -> bool:
    return bool(LIST_MARK.match(line) or (before and before[-1].startswith("  ") and _LABEL.match(line)))


def _unwrapped(lines: list[str], width: int) -> list[str]:
    kept: list[list[str]] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        bare = line.strip()
        names_numbers = len(bare) < 30 and bare[0].isupper() and is_stat_line(after)
        if before and not names_numbers and _runs_on(before, bare, width):
            kept[-1].append(bare if re.search(r"[^\W\d]-$", before[-2:]) else " " + bare)
        else:
            kept.append([line if LIST_MARK.match(line) or kept else bare])
    return ["".join(parts) for parts in kept]


def _runs_on(before: str, line: str, width: int) -> bool:
    if LIST_MARK.match(line) or "|" in (line[0], before[-1]) or is_stat_line(line):
        return False
    if before.endswith(_SENTENCE_END) and _LABEL.match(line):
        return False
    if width and len(before) + len(line.split()[0]) >= 0.85 * width:
        return True
    return line[0].islower() and len(before) > 30 and not before.endswith(_SENTENCE_END)


def with_unmarked_headings(blocks: list[ProseBlock]) -> list[ProseBlock]:
    """Make a heading of each short line that opens a paragraph and is numbered, in capitals or like a title."""
    found: list[ProseBlock] = []
    lowest = max((block.level for block in blocks), default=0)
    for at, block in enumerate(blocks):
        line, _, rest = block.text.partition("\n")
        after = rest or (blocks[at + 1].text if at + 1 < len(blocks) else "")
        level = 0 if block.level or block.is_quote else _level(line, after, stands_alone=not rest)
        if block.is_item and not rest and not _is_between_prose(blocks, at):
            level = 0
        if level:
            level = level if level == LOWEST_LEVEL else min(level + lowest, LOWEST_LEVEL - 4)
            found.append(ProseBlock(unmarked(line).strip(" :=-~#"), level, block.page))
            found += [ProseBlock(rest.strip(), page=block.page)] if rest else []
        else:
            found.append(block)
    return found


def _is_between_prose(blocks: list[ProseBlock], at: int) -> bool:
    """Whether a numbered line is no item of a list, because the next is not numbered."""
    neighbours = blocks[max(at - 1, 0) : at] + blocks[at + 1 : at + 2]
    return not any(re.fullmatch(r"\d+[.)] [^\n]{1,60}", each.text) for each in neighbours)


def _level(line: str, after: str, *, stands_alone: bool) -> int:
    if len(line) > 80 or line.lstrip().startswith(("- ", "|")) or not after:
        return 0
    text = unmarked(line).strip(" =-~#")
    key, name = split_key(text)
    if word_count(name) > 8 or text.endswith((*'.!?,;…"”',)) or is_stat_line(text) or "..." in text:
        return 0
    if not (key.strip("0123456789") or text[:1].isalpha() or (key and not name.isupper() and len(key) < 3)):
        return 0
    if key and split_key(after.strip())[0] and not stands_alone:
        return 0
    if is_division(text):
        return 3
    is_known = topic_of(text) is not HeadingTopic.UNKNOWN or start_rank(text)
    is_detail = topic_of(text) in (HeadingTopic.DETAIL, HeadingTopic.TREASURE) and not key
    if key and (name[:1].isupper() or has_map_key(text)):
        return 4 if is_known else 6
    if text.isupper() and sum(map(str.isalpha, text)) >= 4 and not re.search(r"\d{2}|STR\b", text):
        return LOWEST_LEVEL if is_detail else 4
    if is_known and text[0].isupper() and ": " not in text[:12]:
        return LOWEST_LEVEL if is_detail else 4
    opens_prose = word_count(after[:400].partition("\n")[0]) >= (3 if stands_alone else 8)
    return 5 if is_title_case(text) and opens_prose and not re.search(r" [–—-] |\d", text) else 0
