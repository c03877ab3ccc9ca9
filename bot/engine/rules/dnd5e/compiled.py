"""Reads the compiled data of the open rules, and finds a thing in it by name."""

import re
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import TypeVar

from pydantic import TypeAdapter
from rapidfuzz import fuzz, process

from bot.domain.words import fold

T = TypeVar("T")

_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLOSE_ENOUGH = 80


def read_compiled(name: str, shape: type[T]) -> T:
    """Read `data/<name>.json`. Callers cache it, and ask only once a table needs it."""
    return TypeAdapter(shape).validate_json((files(__package__) / "data" / f"{name}.json").read_bytes())


def key_of(name: str) -> str:
    """Give a name's form for looking up: without case, spaces, punctuation or what is in brackets."""
    return "".join(filter(str.isalnum, fold(_BRACKETS.sub("", name)) or fold(name))).replace(
        "armour", "armor"
    )


def closest(things: Mapping[str, T], typed: str) -> T | None:
    """Find what a name means among things by their `key_of`, forgiving a slip of spelling."""
    key = key_of(typed)
    if key in things:
        return things[key]
    found = process.extractOne(key, list(things), scorer=fuzz.ratio, score_cutoff=_CLOSE_ENOUGH)
    return things[found[0]] if found else None


def likeliest(names: Iterable[str], typed: str, most: int = 5) -> list[str]:
    """List the names that are most like one that was not found."""
    found = process.extract(
        typed, list(names), scorer=fuzz.WRatio, processor=fold, limit=most, score_cutoff=60
    )
    return [name for name, _, _ in found]
