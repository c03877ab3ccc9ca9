"""Prose: where sentences end, how long it is, and how it goes into a prompt as text and nothing more."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Count, Phrase, as_phrase
from bot.domain.unspaced_scripts import UNSPACED
from bot.domain.words import normalized

_SENTENCE_END = re.compile(
    r"""(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bSt)(?<!\bMrs)[.!?…؟।]["'”’»)\]*_~|]*(?=\s|$)"""
    r"""|[。！？][」』”）*_]*"""
    r"""|\S(?=[ \t]*\n)"""
)
_WORD = re.compile(f"[{UNSPACED}]{{1,2}}|[^\\s{UNSPACED}]+")
_UNPRINTABLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


def escape(text: str) -> str:
    """Make text safe for a prompt. With no `<`, text can neither open nor close a section of a prompt."""
    return text.replace("<", "&lt;")


def tag(element: str, body: str, /, **attributes: str | int) -> str:
    """Wrap markup that is already safe in a prompt's element. Attribute values are escaped here."""
    pairs = ""
    for key, value in attributes.items():
        pairs += f' {key}="{escape(" ".join(str(value).split())).replace(chr(34), "&quot;")}"'
    gap = "\n" if "\n" in body else ""
    return f"<{element}{pairs}>{gap}{body}{gap}</{element}>"


def quote(element: str, text: str, /, **attributes: str | int) -> str:
    """Escape text that a person or a model wrote, and wrap it in a prompt's element."""
    return tag(element, escape(text), **attributes)


def tidy(text: str) -> str:
    """Normalise text, however it was typed or pasted, and drop the control codes that a terminal would obey."""
    return normalized("NFC", _UNPRINTABLE.sub("", text)).strip()


def within(text: str, limit: int, what: str | Phrase) -> str:
    """Tidy text, and refuse it if it is over the limit. `what` names it in the refusal."""
    text = tidy(text)
    if len(text) > limit:
        raise LongtaleError(
            "{what} can be {limit:,} characters at most, and that is {count:,}.",
            what=as_phrase(what),
            limit=limit,
            count=len(text),
        )
    return text


def one_line(text: str) -> str:
    """Tidy text, with each run of spaces and line breaks made one space."""
    return " ".join(tidy(text).split())


def sentence_ends(text: str) -> list[int]:
    """The position just after each sentence."""
    return [match.end() for match in _SENTENCE_END.finditer(text)]


def sentences_in(text: str) -> list[str]:
    """Divide a text into its sentences, without the space around them."""
    cuts = pairwise([0, *sentence_ends(text), len(text)])
    return [sentence for start, end in cuts if (sentence := text[start:end].strip())]


def json_object_in(answer: str) -> str:
    """Cut the JSON out of a model's answer. A server that enforces no schema may put prose or a fence around it."""
    return answer[answer.find("{") : answer.rfind("}") + 1]


def whole_sentences(text: str) -> str:
    """The text up to its last sentence end, which may be nothing."""
    ends = sentence_ends(text)
    return text[: ends[-1]] if ends else ""


def pieces(text: str, limit: int) -> Iterator[str]:
    """Divide a text into parts of at most `limit` characters, between sentences or words where it can."""
    start = 0
    while start < len(text):
        piece = text[start : start + limit]
        if start + limit < len(text):
            ends = (whole_sentences(piece), piece.rpartition(" ")[0], piece)
            piece = next(each for each in ends if len(each) > limit // 2)
        start += len(piece)
        if piece.strip():
            yield piece.strip()


def word_count(text: str) -> int:
    """Count words, taking two characters for one in a script without spaces."""
    return len(_WORD.findall(text))


def last_words(text: str, words: int) -> str:
    """The end of the text: whole sentences where they fit."""
    starts = [match.start() for match in _WORD.finditer(text)]
    if len(starts) <= words:
        return text
    earliest = starts[-words]
    start = next((end for end in sentence_ends(text) if earliest - 1 <= end < starts[-1]), None)
    return "…" + text[earliest:] if start is None else text[start:].strip()


def clip(text: str, characters: int) -> str:
    """Shorten text to so many characters, ending in an ellipsis if it was cut."""
    return text if len(text) <= characters else text[: characters - 1].rstrip() + "…"


def plural(count: int, noun: str) -> str:
    """Count in English, as in `2 moves`. In a phrase use `Count`, which follows the reader's language."""
    return str(Count(count, noun))
