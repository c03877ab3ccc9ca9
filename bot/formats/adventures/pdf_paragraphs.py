"""Makes headings and paragraphs of a PDF's lines, by their type, their spacing and the file's outline."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from bot.domain.words import fold
from bot.engine.text import tidy, word_count
from bot.formats.adventures.heading_words import split_key
from bot.formats.adventures.manuscript import LOWEST_LEVEL, ProseBlock, is_title_case, with_emphasis
from bot.formats.adventures.pdf_layout import PrintedLine
from bot.formats.adventures.pdf_pages import Typeface
from bot.formats.adventures.stat_blocks import is_size_and_type, is_stat_line

Bookmarks = dict[tuple[int, str], int]  # the depth of each, by its page and its folded title

_LARGER = 1.12  # times the body's size, for a heading
_SIZES = LOWEST_LEVEL - 10  # that are told apart
_LONGEST_HEADING = 16  # words
_ENDS_SENTENCE = re.compile(r"[.!?:…][\"”’»)]*$")
_NUMBERED = re.compile(r"(?:[A-Z]?\d{1,3}[a-z]?[.)]|(?:Area|Room) \w{1,4}[.:]) ")
_PREFIXES = ("well", "half", "self", "two", "three", "four", "five", "six")
_LEADER = re.compile(r"(?:\. ?){4}")


class Typesetting:
    """What is usual in one book: its body's type, its leading, and which words have hyphens."""

    def __init__(self, lines: list[PrintedLine], body: Typeface, bookmarks: Bookmarks) -> None:
        self._lines, self._body, self._bookmarks = lines, body, bookmarks
        steps = Counter(
            round((before.baseline - line.baseline) / line.size, 2)
            for before, line in pairwise(lines)
            if _same_column(before, line) and line.text[:1].islower()
        )
        self._leading = steps.most_common(1)[0][0] if steps else 1.25
        self._words = {
            word
            for before, line in pairwise([*lines[:1], *lines])
            for word in re.findall(r"\w+(?:-\w+)*-?", line.text.lower())[before.text.endswith("-") :]
        }

    def blocks(self) -> list[ProseBlock]:
        """List the headings and paragraphs."""
        groups = list(self._groups())
        sizes = sorted({group[0].size for group in groups if self._is_large(group)}, reverse=True)
        levels, level = {}, 0
        for larger, size in pairwise([float("inf"), *sizes]):
            level += size < 0.96 * larger
            levels[size] = min(level, _SIZES)
        # A box with a heading or a table in it is a sidebar or a stat block, and is not read aloud.
        sidebars = {
            (line.page, line.box)
            for group in groups
            for line in group
            if line.is_row or is_stat_line(line.text) or self._is_large(group) or self._stands_out(line)
        }
        blocks: list[ProseBlock] = []
        for group in groups:
            first = group[0]
            runs = list(self._runs(group))
            plain = " ".join("".join(text for text, _ in runs).split())
            depth = self._depth(first.page, plain) if len(group) <= 3 else None
            if self._is_large(group):
                blocks.append(ProseBlock(tidy(plain), levels[first.size], first.page))
            elif depth is not None:
                blocks.append(ProseBlock(tidy(plain), _SIZES + 1 + min(depth, 4), first.page))
            elif len(group) == 1 and self._stands_out(first) and not first.has_bullet:
                blocks.append(ProseBlock(f"**{tidy(plain)}**", page=first.page))
            elif text := tidy(with_emphasis((text, face.is_bold, face.is_italic) for text, face in runs)):
                is_boxed = all(line.box and (line.page, line.box) not in sidebars for line in group)
                if first.has_bullet:
                    text = "- " + text
                elif self._is_read_aloud(group, plain, blocks, is_boxed=is_boxed):
                    text = "> " + text.replace("\n", "\n> ")
                blocks.append(ProseBlock(text, page=first.page))
        return blocks

    def _groups(self) -> Iterator[list[PrintedLine]]:
        group: list[PrintedLine] = []
        for line in self._lines:
            if group and self._is_break(group, line):
                yield group
                group = []
            group.append(line)
        if group:
            yield group

    def _is_break(self, group: list[PrintedLine], line: PrintedLine) -> bool:
        before, text = group[-1], line.text
        is_large = min(before.size, line.size) >= _LARGER * self._body.size
        is_below = _same_column(before, line)
        step = (before.baseline - line.baseline) / line.size
        if line.has_bullet or abs(before.size - line.size) > 0.08 * line.size or line.is_row != before.is_row:
            return not (
                text[:1].islower() and not line.has_bullet and not is_large and step < 1.2 * self._leading
            )
        if line.page > before.page + 1 or (is_large and not is_below):
            return True
        if is_large:
            return step > 1.5 or (bool(split_key(text)[0]) and not split_key(group[0].text)[0])
        if line.is_row:
            return False
        if _NUMBERED.match(text) and _NUMBERED.match(group[0].text):
            return True
        has_ended = bool(_ENDS_SENTENCE.search(before.text))
        if is_below and step > self._leading + 0.17:
            return has_ended or not text[:1].islower() or step > 2 * self._leading
        if text[:1].islower():
            return False
        is_short = _had_room(before, line)
        if self._is_heading(line) and (has_ended or is_short):
            return True
        if len(group) == 1 and self._is_heading(before) and not (line.runs[0][1].is_bold and not is_short):
            return True
        is_hanging = len(group) == 1 and (before.has_bullet or _NUMBERED.match(before.text)) and not is_short
        has_moved = abs(line.indent - before.indent) > 0.5 * line.size
        is_second = len(group) == 1 and line.indent < before.indent and not before.has_bullet
        if (has_ended or is_short) and (
            _NUMBERED.match(text) or (has_moved and not is_hanging and not is_second)
        ):
            return True
        return has_ended and (is_short or _has_bold_lead(line) or _is_italic(before) != _is_italic(line))

    def _runs(self, group: list[PrintedLine]) -> Iterator[tuple[str, Typeface]]:
        """Join a paragraph's lines, and mend the words that were broken between them."""
        for line, following in pairwise([*group, None]):
            assert line is not None
            *runs, (text, face) = line.runs
            yield from runs
            if following is None:
                yield text, face
            elif broken := re.search(r"(\w[\w-]{0,40})-$", line.text[-45:]):
                yield (text if self._keeps_hyphen(broken[1], following.text) else text[:-1]), face
            elif (
                line.is_row
                or is_stat_line(following.text)
                or (_had_room(line, following) and not following.text[:1].islower())
            ):
                yield text + "\n", face
            else:
                yield text + " " * (not text.endswith("—") and not following.text.startswith("—")), face

    def _keeps_hyphen(self, head: str, following: str) -> bool:
        head, tail = head.lower(), re.split(r"[^\w-]", following, maxsplit=1)[0]
        if head + tail.lower() in self._words:
            return False
        if (
            f"{head}-{tail.lower()}" in self._words
            or not tail.islower()
            or "-" in head + tail
            or head[-1].isdigit()
        ):
            return True
        return head in _PREFIXES or all(len(half) > 2 and half in self._words for half in (head, tail))

    def _is_large(self, group: list[PrintedLine]) -> bool:
        if group[0].size < _LARGER * self._body.size or len(group) > 3:
            return False
        text = " ".join(line.text for line in group)
        is_prose = word_count(text) > _LONGEST_HEADING or (word_count(text) > 7 and text.endswith((".", ",")))
        smallest = min(face.size for words, face in group[0].runs if words.strip())
        is_mixed = smallest < _LARGER * self._body.size and not text.isupper() and word_count(text) > 6
        is_listed = _LEADER.search(text) or is_stat_line(text) or (group[0].is_row and text[-1].isdigit())
        return not (is_prose or is_mixed or is_listed) and sum(map(str.isalpha, text)) > 1

    def _depth(self, page: int, text: str) -> int | None:
        if not self._bookmarks or len(text) > 120:
            return None
        return self._bookmarks.get((page, fold(text)), self._bookmarks.get((page, fold(split_key(text)[1]))))

    def _is_heading(self, line: PrintedLine) -> bool:
        return self._stands_out(line) or self._depth(line.page, line.text) is not None

    def _stands_out(self, line: PrintedLine) -> bool:
        """Whether a short line is all bold, or is like a title and in another typeface than the body's."""
        faces = [face for text, face in line.runs if any(map(str.isalpha, text))]
        if not faces or line.is_row or line.text.count(" ") > 9 or is_stat_line(line.text):
            return False
        if all(face.is_bold for face in faces) and not self._body.is_bold:
            return not line.text[0].islower()
        is_other = all(face.family != self._body.family and not face.is_italic for face in faces)
        is_title = is_title_case(split_key(line.text)[1]) and line.text[-1].isalpha() and ":" not in line.text
        return is_other and is_title and line.size >= self._body.size and not faces[0].is_bold

    def _is_read_aloud(
        self, group: list[PrintedLine], text: str, before: list[ProseBlock], *, is_boxed: bool
    ) -> bool:
        """Whether a paragraph is boxed, all italic or set in."""
        if (
            group[0].is_row
            or _NUMBERED.match(text)
            or is_size_and_type(group[0].text)
            or word_count(text) < 6
        ):
            return False
        if is_boxed or (all(map(_is_italic, group)) and not self._body.is_italic):
            return True
        indents = [line.indent / line.size for line in group]
        is_set_in = len(group) > 1 and min(indents) > 1.2 and max(indents) - min(indents) < 0.3
        follows_item = bool(before) and before[-1].is_item
        return is_set_in and not follows_item and not _has_bold_lead(group[0]) and not group[0].box


def _same_column(before: PrintedLine, line: PrintedLine) -> bool:
    return (before.page, before.column) == (line.page, line.column)


def _had_room(before: PrintedLine, line: PrintedLine) -> bool:
    """Whether a line's first word would have fitted on the one before, so that the break was meant."""
    text = line.text
    first_word = line.width * (len(text.partition(" ")[0]) + 1) / max(len(text), 1)
    return before.room - min(before.indent, 4 * line.size) > 1.2 * first_word + line.size


def _is_italic(line: PrintedLine) -> bool:
    return all(face.is_italic for text, face in line.runs if any(map(str.isalpha, text)))


def _has_bold_lead(line: PrintedLine) -> bool:
    runs = [run for run in line.runs if run[0].strip()]
    if not runs or not runs[0][1].is_bold:
        return False
    return runs[0][0].rstrip().endswith((".", ":")) or (len(runs) > 1 and runs[1][0].startswith((".", ":")))
