"""Unpacks, decodes and parses an imported file's bytes, within limits on size and depth."""

import gzip
import io
import json
import zlib
from collections.abc import Iterable
from typing import Any

from pydantic import ValidationError

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase, as_phrase
from bot.engine.text import clip

Lines = Iterable[tuple[int, Any]]  # values with their line numbers

MB = 2**20
SIZE_LIMIT = 256 * MB  # of any file, and of what a gzip file unpacks to
DOCUMENT_LIMIT = 64 * MB  # of one JSON document, or one line of JSON Lines
INFLATION_LIMIT = 50  # times its packed size, for what unpacks to more than:
SMALL_FILE = 1 * MB
VALUE_LIMIT = 3_000_000  # in one document
DEPTH_LIMIT = 64
ENTRY_LIMIT = 20_000  # cards or files
LINE_LIMIT = 500_000  # turns or messages
_GZIP = b"\x1f\x8b"
_CONTAINERS = (dict, list)
# The parser holds the interpreter's lock until it calls Python, so it is given something to call.
_DECODER = json.JSONDecoder(strict=False, object_hook=lambda fields: fields)


class NotJson(LongtaleError):
    """A text is not valid JSON."""


def at_most(count: int, limit: int, what: str | Phrase) -> None:
    """Refuse a file that has more than `limit` of something, which `what` names in the plural."""
    if count > limit:
        raise LongtaleError(
            "That file has more than {limit:,} {what}, which is the limit for one import.",
            limit=limit,
            what=as_phrase(what),
        )


def no_larger(size: int, limit: int, what: str | Phrase) -> None:
    """Refuse something that is over `limit` bytes. `what` begins the sentence."""
    if size > limit:
        raise LongtaleError("{what} can be {limit:,} MB at most.", what=as_phrase(what), limit=limit // MB)


def room_to_unpack(packed_size: int) -> int:
    """The most that so many bytes may unpack to, so that a small upload cannot become a large job."""
    return max(SMALL_FILE, INFLATION_LIMIT * packed_size)


def no_bomb(packed_size: int, size: int) -> None:
    """Refuse what unpacks to more than it has room for."""
    if size > room_to_unpack(packed_size):
        raise LongtaleError(
            "That file unpacks to over {limit} times its size, which is the limit. Unpack it and import "
            "what is inside.",
            limit=INFLATION_LIMIT,
        )


def unpacked(data: bytes) -> bytes:
    """Unpack a file if it is gzipped, within the limits on size."""
    size = len(data)
    if data.startswith(_GZIP):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(min(SIZE_LIMIT, room_to_unpack(size)) + 1)
        except (OSError, EOFError, zlib.error):
            raise LongtaleError("That gzip file is damaged or cut short.") from None
    no_larger(len(data), SIZE_LIMIT, "A file, once unpacked,")
    no_bomb(size, len(data))
    return data


def text_of(data: bytes) -> str:
    """Decode a file as UTF-8, 16 or 32, with every line ending made a newline."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        raise LongtaleError(
            "That file is not UTF-8 text. If it is text, save it again with the encoding set to UTF-8."
        ) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def parse_json(text: str, line: int | None = None) -> Any:
    """Parse JSON within the limits, or say where it is wrong.

    `line` is where the text stands in a file of JSON Lines.
    """
    no_larger(len(text), DOCUMENT_LIMIT, "A JSON document")
    opened = text.count("{") + text.count("[")
    # Tiny values take thirty times their size in memory, so they are counted before they are made.
    at_most(opened + text.count(","), VALUE_LIMIT, "JSON values")
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise _too_deep() from None
    except json.JSONDecodeError as error:
        cause = _cause(error)
        if line:
            raise NotJson(
                "Line {line} is not valid JSON: {cause} (column {column}).",
                line=line,
                cause=cause,
                column=error.colno,
            ) from None
        raise NotJson(
            "That file is not valid JSON: {cause} (line {line}, column {column}).",
            cause=cause,
            line=error.lineno,
            column=error.colno,
        ) from None
    except ValueError:
        raise LongtaleError("That file has a number with thousands of digits.") from None
    if opened > DEPTH_LIMIT:
        _check_depth(value)
    return value


def _cause(error: json.JSONDecodeError) -> Phrase | str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not after or error.msg.startswith("Unterminated"):
        return Phrase("it is cut short")
    if after.startswith(("//", "/*")):
        return Phrase("JSON cannot have comments")
    if before.endswith(",") and after.startswith(("]", "}")):
        return Phrase("a comma has nothing after it")
    return error.msg.removesuffix(" at")


def json_lines(text: str) -> Lines:
    """Parse JSON Lines, giving each value with its line's number. Blank lines are passed over."""
    at_most(text.count("\n"), 4 * LINE_LIMIT, "lines")
    lines = [(place, line) for place, line in enumerate(text.split("\n"), start=1) if line.strip()]
    at_most(len(lines), LINE_LIMIT, "turns or messages")
    # Files that were joined end to end keep a byte-order mark each.
    return ((place, parse_json(line.lstrip("\ufeff"), place)) for place, line in lines)


def _check_depth(value: Any) -> None:
    level = [value] if isinstance(value, _CONTAINERS) else []
    for _ in range(DEPTH_LIMIT):
        level = [
            inner
            for each in level
            for inner in (each.values() if isinstance(each, dict) else each)
            if isinstance(inner, _CONTAINERS)
        ]
    if level:
        raise _too_deep()


def _too_deep() -> LongtaleError:
    return LongtaleError("That file's JSON is nested more than {limit} levels deep.", limit=DEPTH_LIMIT)


def misfit(error: ValidationError) -> str:
    """Say where a value is not of the shape it should be, from pydantic's error."""
    problem = error.errors()[0]
    where = clip(".".join(map(str, problem["loc"])), 80)
    return f"{where}: {problem['msg']}" if where else problem["msg"]
