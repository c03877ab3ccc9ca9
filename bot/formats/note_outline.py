"""Finds the parts of a note in Markdown or plain text: its front matter, comments, headings and sections."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import yaml  # type: ignore[import-untyped]
from markdown_it import MarkdownIt

from bot.engine.text import one_line, word_count
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.decoding import ENTRY_LIMIT, at_most

# No more than finds headings: the rule for quotations takes quadratic time on some texts.
_BLOCKS = MarkdownIt("zero").enable(["heading", "lheading", "fence", "hr"]).disable("inline")
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n((?:#.*\n|\n){0,5}[\w -]+:.*\n(?:.*\n){0,100}?)(?:---|\.\.\.)[ \t]*\n"
)
_LONGEST_FRONT_MATTER = 10_000
_MOST_BRACKETS = 200
# What a reader of the note is not shown. One that is never closed runs to the end, as it does in Obsidian.
_COMMENT = re.compile(
    r"(?s:%%.*?(?:%%|\Z)|<!--.*?(?:-->|\Z))"
    r"|^\[(?://|comment|_)?\]: ?(?:#|<>).*"
    r"|(?i:^> ?\[!(?:secret|spoiler|hidden|gm|dm)\b.*(?:\n>.*)*)",
    re.MULTILINE,
)
_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)|\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]")
_TITLE = re.compile(r"[=*_#\[ ]*(?![-+•>|]|\d+[.)]$)(\w.*?)[=*_\]:： ]*")
_LONGEST_TITLE = 80
_LOWER_CASE_WORD = re.compile(
    r"(?<!\S)(?!(?:an?|and|at|by|de|del|der|for|in|la|of|on|the|to|van|von)\b)[^\W\d_]\S*"
)


@dataclass(frozen=True, slots=True)
class NoteSection:
    """A heading of a note, with the text under it."""

    heading: str
    level: int  # 0 for plain text's, which have none
    start: int  # the lines of the heading
    end: int
    body: str = ""
    hidden: bool = False  # from players


def split_front_matter(text: str) -> tuple[dict[str, Any] | None, str]:
    """The properties at the top of a note, if it has any, and the rest of it."""
    front = _FRONT_MATTER.match(text)
    if not front:
        return None, text
    fields = None
    # The parser takes quadratic time on open brackets.
    if len(front[1]) <= _LONGEST_FRONT_MATTER and sum(map(front[1].count, "[{")) <= _MOST_BRACKETS:
        with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
            fields = yaml.load(front[1], yaml.BaseLoader)  # which makes only strings, lists and dictionaries
    named = {name.lower(): value for name, value in fields.items()} if isinstance(fields, dict) else {}
    return named, text[front.end() :]


def without_comments(text: str, bundle: Bundle) -> str:
    """Remove a note's comments. Players can read a file, so what the writer hid from readers stays out of it."""
    text, comments = _COMMENT.subn("", text)
    if comments:
        bundle.leave_out(
            "Comments, which players could have read. Put secrets under a heading “Secrets”", comments
        )
    return text


def outline(text: str) -> tuple[str, list[NoteSection]]:
    """What comes before the first heading, and each heading with the text under it."""
    lines = [line.rstrip() for line in text.split("\n")]
    headings = _marked("\n".join(lines)) or list(_unmarked(lines))
    at_most(len(headings), ENTRY_LIMIT, "headings")
    starts = [*(each.start for each in headings), len(lines)]

    def between(start: int, end: int) -> str:
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines[start:end])).strip()

    sections = [
        replace(each, body=between(each.end, end)) for each, end in zip(headings, starts[1:], strict=True)
    ]
    return between(0, starts[0]), sections


def is_jotting(line: str) -> bool:
    """Whether a short line reads as a sentence that lacks its full stop, and not as a name."""
    undecorated = line[:1].isalnum() and line[-1:].isalnum()
    return (
        undecorated
        and word_count(line) >= 2
        and any(word[0].islower() for word in _LOWER_CASE_WORD.findall(line))
    )


def plain_name(heading: str) -> str:
    """A heading without its links and emphasis."""
    return one_line(re.sub(r"[*`]", "", _LINK.sub(r"\1\2", heading[:500]))).strip("_: ")


def _marked(text: str) -> list[NoteSection]:
    tokens = _BLOCKS.parse(text)
    return [
        NoteSection(plain_name(tokens[place + 1].content), int(token.tag[1]), token.map[0], token.map[1])
        for place, token in enumerate(tokens)
        # A paragraph that happens to sit on a rule of dashes is a heading to Markdown, but not to its writer.
        if token.type == "heading_open" and token.map
        if token.markup.startswith("#") or _is_title(tokens[place + 1].content)
    ]


def _unmarked(lines: list[str]) -> Iterator[NoteSection]:
    """Plain text: a short line that opens a block and is not a sentence, nor one of several jottings."""
    filled = [place for place, line in enumerate(lines) if line]
    jotted = {place for place in filled if _is_title(lines[place]) and is_jotting(lines[place])}
    for before, place, after in zip([None, *filled], filled, [*filled[1:], None], strict=False):
        line = lines[place]
        if before == place - 1 or not _is_title(line) or not (title := _TITLE.fullmatch(line)):
            continue
        if place in jotted:
            if after == place + 1:  # the first of a list, or a heading with its text
                is_text = after in jotted and word_count(line) > 3
            else:
                is_text = after is None or _is_title(lines[after]) or before in jotted
            if is_text:
                continue
        yield NoteSection(plain_name(title[1]), 0, place, place + 1)


def _is_title(line: str) -> bool:
    bare = line.strip("*_ ")
    short = 0 < len(bare) <= _LONGEST_TITLE and len(line) <= 2 * _LONGEST_TITLE and word_count(bare) <= 8
    return (
        short
        and "\n" not in bare
        and not bare.endswith((*'.!?,;…。！？، "”',))
        and ": " not in bare
        and not line.startswith(("* ", "- ", ">"))
    )
