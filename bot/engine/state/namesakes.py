"""Telling apart things that answer to one name. Nothing is guessed: whoever gave the name is asked which."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import Entity, File
from bot.domain.words import fold, words
from bot.engine.text import clip

_TAGGED = re.compile(r"(.+?) ?#([0-9a-f]{6})", re.S)
_MOST_LISTED = 10


class Choice(NamedTuple):
    """One of the things that a name could mean."""

    id: str
    name: str
    about: str | Phrase


def tag_of(entity_id: str) -> str:
    """Give the short tag that tells a thing from its namesakes."""
    return blake2b(entity_id.encode(), digest_size=3).hexdigest()


def untagged(name: str) -> tuple[str, str]:
    """`Wren #3fa2c1` as the name and its tag, which is empty if there is none."""
    tagged = _TAGGED.fullmatch(name.strip())
    return (tagged[1], tagged[2]) if tagged else (name, "")


def which(name: str, choices: Sequence[Choice]) -> LongtaleError:
    """Make the refusal that asks which is meant. A choice whose own name would not settle it is given a tag."""
    taken = [fold(name), *(fold(each.name) for each in choices)]
    listed = [
        Phrase(
            "“{name}” ({about})",
            name=f"{each.name} #{tag_of(each.id)}" if taken.count(fold(each.name)) > 1 else each.name,
            about=each.about,
        )
        for each in choices[:_MOST_LISTED]
    ]
    others = [Phrase("others")] if len(choices) > _MOST_LISTED else []
    return LongtaleError(
        "“{name}” could be {choices}. Give the name as it is quoted here.",
        name=clip(name, 80),
        choices=Listed([*listed, *others], "or"),
    )


def unknown_tag(name: str) -> LongtaleError:
    """Make the refusal for a tag that nothing has."""
    return LongtaleError("Nothing has the tag in “{name}”. Give the name alone.", name=clip(name, 100))


def names_of(thing: Entity) -> set[str]:
    """Its name and aliases, folded."""
    return {fold(each) for each in (thing.name, *(thing.aliases if isinstance(thing, File) else ()))}


def is_part_of(part: str, name: str) -> bool:
    """Say whether some words are a short form of a name.

    `Mira` is part of `Mira Vale`, but `Mira's wolf` is someone else.
    """
    wanted = set(words(part))
    own = fold(name) if "'" in wanted else re.sub(r"^.* ' s (?=\S)", "", fold(name))
    return bool(wanted) and wanted <= set(own.split(" "))
