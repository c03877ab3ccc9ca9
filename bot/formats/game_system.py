"""A game system as one TOML file, for people to read, edit and share."""

import re
import tomllib
from typing import Any

import tomli_w

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.engine.state.systems.reading import read_system
from bot.engine.text import clip

FORMAT = "longtale-system"
VERSION = 1
SYSTEM_LIMIT = 200_000  # characters
_PREFACE = (
    "# A game system for Longtale. Import it with /campaign import. Its fields are in docs/systems.md.\n"
)
_MARK = re.compile(rf"""^[ \t]*format[ \t\xa0]*=[ \t\xa0]*["'“”]{FORMAT}["'“”]""", re.MULTILINE)
_OPENS = re.compile(r"(?:\s|#.*)*+\w+[ \t\xa0]*=")
_PLACE = re.compile(r"\(at line (\d+), column \d+\)")


def write_system(system: GameSystem) -> bytes:
    """Write a whole system, leaving out the fields that have their default."""
    fields = {"format": FORMAT, "version": VERSION} | system.model_dump(mode="json", exclude_defaults=True)
    return (_PREFACE + tomli_w.dumps(fields, multiline_strings=True)).encode()


def is_system(text: str, filename: str = "") -> bool:
    """Whether a file is meant as a system, by its name or its `format`. Notes that quote one open with no field."""
    start = text[:SYSTEM_LIMIT]
    return filename.lower().endswith(".toml") or bool(_OPENS.match(start) and _MARK.search(start))


def read_system_file(text: str) -> GameSystem:
    """Read a system's TOML, or refuse with the line or the fields that are wrong."""
    if len(text) > SYSTEM_LIMIT:
        raise LongtaleError("A game system's file can be {limit:,} characters at most.", limit=SYSTEM_LIMIT)
    try:
        fields = _parsed(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(text, error) from None
    except (RecursionError, ValueError):
        raise LongtaleError(
            "That file is nested too deeply, or has a number with thousands of digits."
        ) from None
    if fields.pop("format", None) != FORMAT:
        raise LongtaleError(
            'That TOML file is not a game system, which begins with format = "{mark}".', mark=FORMAT
        )
    version = str(fields.pop("version", VERSION))
    if not re.fullmatch("[0-9]{1,9}", version):
        raise LongtaleError("That game system's version must be a whole number, such as 1.")
    if int(version) > VERSION:
        raise LongtaleError("That game system was written by a newer Longtale. Upgrade to import it.")
    return read_system(fields)


def _parsed(text: str) -> dict[str, Any]:
    """Text that was copied from a web page can have no-break spaces between its fields."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return tomllib.loads(text.replace("\u00a0", " "))


def _not_toml(text: str, error: tomllib.TOMLDecodeError) -> LongtaleError:
    place = _PLACE.search(str(error))
    line = text.split("\n")[int(place[1]) - 1].strip() if place else ""
    cause = clip(str(error), 160)
    if re.search("[“”‘’]", line):
        return LongtaleError(
            "That file is not valid TOML: {cause}. That line has curly quotes, where TOML needs straight ones.",
            cause=cause,
        )
    if line:
        return LongtaleError(
            "That file is not valid TOML: {cause}, in: {line}", cause=cause, line=clip(line, 80)
        )
    return LongtaleError("That file is not valid TOML: {cause}.", cause=cause)
