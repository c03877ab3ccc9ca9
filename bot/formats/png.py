"""The JSON that character cards and NovelAI lorebooks keep in a PNG's text chunks. No pixel is decoded."""

import base64
import struct
import zlib
from collections.abc import Iterator

from bot.domain.errors import LongtaleError
from bot.formats.decoding import DOCUMENT_LIMIT, at_most, no_bomb, no_larger, room_to_unpack

SIGNATURE = b"\x89PNG\r\n\x1a\n"
CHUNK_LIMIT = 100_000
_KEYWORDS = (b"ccv3", b"chara", b"naidata")  # the first that is there wins


def embedded(data: bytes) -> bytes:
    """Extract the JSON of a card or lorebook from a PNG, or refuse a plain picture."""
    found: dict[bytes, tuple[bytes, bytes]] = {}
    for kind, body in _chunks(data):
        if kind in (b"tEXt", b"zTXt", b"iTXt"):
            keyword, _, rest = bytes(body).partition(b"\0")
            found.setdefault(keyword.lower(), (kind, rest))
    keyword = next((each for each in _KEYWORDS if each in found), b"")
    if not keyword:
        raise LongtaleError(
            "That PNG is only a picture: it holds no character card or lorebook. Editors and chat apps strip "
            "that data, so use the original file or its JSON."
        )
    try:
        text = _text(*found[keyword]).strip()
        return text if text.startswith(b"{") else base64.b64decode(text + b"==")
    except (ValueError, zlib.error):
        raise LongtaleError(
            'The "{keyword}" data in that PNG is damaged.', keyword=keyword.decode()
        ) from None


def _chunks(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    position, count, kind = len(SIGNATURE), 0, b""
    while kind != b"IEND" and position < len(data):
        at_most(count := count + 1, CHUNK_LIMIT, "PNG chunks")
        length, kind = struct.unpack(">I4s", data[position : position + 8].ljust(8))
        start, position = position + 8, position + 12 + length
        if position > len(data):
            raise LongtaleError("That PNG is cut short. Download it again.")
        yield kind, memoryview(data)[start : start + length]


def _text(kind: bytes, rest: bytes) -> bytes:
    if kind == b"tEXt":
        return rest
    if kind == b"zTXt":
        return _inflated(rest[1:])
    _language, _translated, text = rest[2:].split(b"\0", 2)
    return _inflated(text) if rest[0] else text


def _inflated(packed: bytes) -> bytes:
    text = zlib.decompressobj().decompress(packed, min(DOCUMENT_LIMIT, room_to_unpack(len(packed))) + 1)
    no_larger(len(text), DOCUMENT_LIMIT, "A PNG's text, once unpacked,")
    no_bomb(len(packed), len(text))
    return text
