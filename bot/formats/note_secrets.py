"""Finds the secrets in a note's sections, and parts them from the text that players may read."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from bot.engine.text import word_count
from bot.formats.note_headings import is_aspect, is_secret
from bot.formats.note_outline import NoteSection

_UNDER_ALL = 9  # a level that no heading has
_SPOILER = re.compile(
    r"\|\|(?:[^|]|\|(?=[^|\n]))++\|\|"  # a bar at the end of a line is a table's
    r"|[(\[](?i:secret|spoiler|[gd]m)\b[^:()\[\]\n]{0,20}:[^()\[\]]*+[)\]]"
)
_BREAK = "\0"  # stands for a line break within a spoiler
_BULLET = re.compile(r"[ \t]*(?:[-+*•]|\d{1,3}[.)]) ")
# A line that opens with words in bold or before a colon, and the text after them.
_LABELLED = re.compile(r"(?:(?:\*\*|__)(.{1,80}?)(?:\*\*|__)|([^:：.!?]{1,80})[:：])(.*)")
_DRESSING = "*_=-—[]():： "
_LONGEST_LABEL = 8  # words
_FLAGS = ("true", "yes")


def is_marked_secret(front: dict[str, Any]) -> bool:
    """Whether front matter such as `secret: true` or `tags: [gm-only]` hides the whole note."""
    marks = [name for name, value in front.items() if str(value).lower() in _FLAGS]
    for name in ("tags", "visibility"):
        marks += front[name] if isinstance(front.get(name), list) else str(front.get(name, "")).split(",")
    return any(is_secret(str(mark)) for mark in marks)


def with_secrets_apart(sections: Iterable[NoteSection], *, is_plain: bool) -> Iterator[NoteSection]:
    """Each section, marked if it is hidden. The secrets in one that is not follow it, as a section of their own."""
    hiding: int | None = None  # all that is under a heading of this level
    for each in sections:
        if hiding is not None and each.level <= hiding:
            hiding = None
        if hiding is None and is_secret(each.heading):
            # Plain text does not show where the headings under a bare "Secrets" end.
            hiding = 0 if is_plain and not each.body else each.level
        if hiding is not None:
            yield replace(each, hidden=True)
            continue
        public, secret, runs_on = _parted(each.body)
        yield replace(each, body=public)
        if secret:
            yield NoteSection("Secrets", _UNDER_ALL, each.end, each.end, secret, hidden=True)
        if runs_on:
            hiding = each.level


def _parted(text: str) -> tuple[str, str, bool]:
    """What players may read, what they may not, and whether it ends in a label for the headings that follow."""
    public: list[str] = []
    secret: list[str] = []
    opener, is_block, is_bare = "", False, False  # of the secret that is being read
    for line in _SPOILER.sub(lambda found: found[0].replace("\n", _BREAK), text).split("\n"):
        label, rest = _label(line)
        opens = bool(label) and is_secret(label)
        if opener and not opens and (is_aspect(label) if is_block else _is_next(line, label, opener)):
            opener = "" if _indent(line) <= _indent(opener) else opener
        if opens and not (opener and is_block):
            opener, is_block = line, not rest
        if line:
            is_bare = opens and not rest
        if opener:
            secret.append(line)
            continue
        shown, spoilers = _SPOILER.subn("…", line)
        if spoilers:
            secret.append(line)  # whole, since "||Tam||" alone would tell the GM nothing
        if not spoilers or any(map(str.isalnum, shown)):
            public.append(shown)
    if not secret:
        return text, "", False
    return _joined(public), _joined(secret), is_bare


def _label(line: str) -> tuple[str, str]:
    """The words that head a line, as in "**Looks**" or "Looks: tall", if any do, and the text after them."""
    bullet = _BULLET.match(line)
    text = _SPOILER.sub("…", line[bullet.end() if bullet else 0 :]).lstrip("> \t")
    if found := _LABELLED.fullmatch(text):
        label, rest = found[1] or found[2], found[3].strip(_DRESSING)
        return (label, rest) if word_count(label) <= _LONGEST_LABEL else ("", "")
    label = text.strip(_DRESSING)
    if not label or len(label) > 80 or label.endswith(tuple(".!?…")):
        return "", ""
    is_dressed = not bullet and text[0] in _DRESSING and text[-1] in _DRESSING
    return (label if is_dressed or (is_secret(label) and is_aspect(label)) else ""), ""


def _is_next(line: str, label: str, opener: str) -> bool:
    """Whether a line is past the paragraph or list item that `opener` began."""
    if _BULLET.match(line):
        return bool(_BULLET.match(opener))
    return not line or is_aspect(label)


def _indent(line: str) -> int:
    """A list's items are within the line above the list."""
    return len(line) - len(line.lstrip()) + bool(_BULLET.match(line))


def _joined(lines: list[str]) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines).replace(_BREAK, "\n")).strip()
