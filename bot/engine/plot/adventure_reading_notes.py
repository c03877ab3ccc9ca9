"""What a model is given of an adventure's passages, what it must answer, and which of its finds are believed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pydantic import BaseModel, ConfigDict

from bot.domain.adventure import PASSAGES, AdventureEntry, AdventureKind, entry_key
from bot.domain.model import Fault, ModelError
from bot.domain.name_matcher import ScannedText
from bot.engine.memory.non_answers import has_letters, is_refusal
from bot.engine.memory.scribe_answers import read_answer
from bot.engine.text import (
    clip,
    one_line,
    quote,
    sentences_in,
    tag,
    word_count,
)
from bot.store.campaign.adventure import EntryName

GIST_LIMIT = 400
_NAME_LIMIT = 80
_TEXT_LIMIT = 1500
_MOST_OF_A_KIND = 12  # in one passage
_MOST_MONSTERS = 100
_SECRET_NAME_WORDS = 6
_LEAST_QUOTED_WORDS = 3


class _Creatures(BaseModel):
    name: str
    count: int


class _Noted(BaseModel):
    n: int
    gist: str
    people: list[str]
    secrets: list[str]
    monsters: list[_Creatures]
    treasure: list[str]


class ReadingAnswer(BaseModel):
    """Notes on some passages, as the model must answer them."""

    # Or pydantic would send the docstring to the model with the schema.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.pop("description"))

    passages: list[_Noted]


@dataclass(frozen=True, slots=True)
class PassageNotes:
    """What a model made of one passage. Each find is in the author's words."""

    passage: AdventureEntry
    gist: str
    finds: tuple[AdventureEntry, ...]


def find_key(passage_key: str, kind: AdventureKind, name: str) -> str:
    """Make the key of what a model found in a passage, by which it is told from what the import found."""
    return entry_key(passage_key, kind, "", name, -1)


def passages_markup(passages: Sequence[AdventureEntry], known: Sequence[AdventureEntry], room: int) -> str:
    """Write numbered passages for a prompt, each with what is known in it and cut to `room` characters."""
    parts = []
    for number, passage in enumerate(passages, start=1):
        names = [each.name for each in known if each.within == passage.key and each.kind not in PASSAGES]
        body = f"{quote('text', clip(passage.text, room))}\n{quote('known', '; '.join(names))}"
        parts.append(tag("passage", body, n=number, name=passage.name, under=passage.heading))
    return "\n\n".join(parts)


def read_notes(answer: str, passages: Sequence[AdventureEntry]) -> list[PassageNotes]:
    """Take the notes on each passage that the answer has a gist for, or raise ModelError if there is none."""
    answered = read_answer(ReadingAnswer, answer, "The model's answer was not notes on the adventure.")
    by_number = {each.n: each for each in answered.passages}
    notes = [
        PassageNotes(passage, clip(one_line(noted.gist), GIST_LIMIT), tuple(_finds(passage, noted)))
        for number, passage in enumerate(passages, start=1)
        if (noted := by_number.get(number)) and has_letters(noted.gist) and not is_refusal(noted.gist)
    ]
    if not notes:
        raise ModelError(Fault.MALFORMED, "The model's answer had no notes on the passages it was given.")
    return notes


def only_new(
    finds: Iterable[AdventureEntry], known: Sequence[AdventureEntry], people: Iterable[EntryName]
) -> list[AdventureEntry]:
    """Leave out the finds that are known: a person from anywhere in the adventure, the rest from the same passage."""
    called = [ScannedText(name) for each in people for name in (each.name, *each.aliases)]
    new: list[AdventureEntry] = []
    for find in finds:
        if find.kind is AdventureKind.PERSON:
            fuller = ScannedText(find.name)
            if any(each.mentions(find.name) or fuller.mentions(each.text) for each in called):
                continue
            called.append(fuller)
        elif any(_is_same(find, each) for each in (*known, *new)):
            continue
        new.append(find)
    return new


def _is_same(find: AdventureEntry, other: AdventureEntry) -> bool:
    if (find.kind, find.within) != (other.kind, other.within):
        return False
    if find.kind is AdventureKind.MONSTER:
        return any(
            ScannedText(each, stemmed=True).mentions(find.name) for each in (other.name, *other.aliases)
        )
    return ScannedText(other.text).mentions(find.text if find.kind is AdventureKind.SECRET else find.name)


def _finds(passage: AdventureEntry, noted: _Noted) -> Iterator[AdventureEntry]:
    """Only what the passage names, with the author's sentences about it for its text."""
    sentences = sentences_in(passage.text)
    exact = [ScannedText(each) for each in sentences]
    stemmed = [ScannedText(each, stemmed=True) for each in sentences]
    named = {
        AdventureKind.PERSON: dict.fromkeys(noted.people, 1),
        AdventureKind.MONSTER: {each.name: each.count for each in noted.monsters},
        AdventureKind.TREASURE: dict.fromkeys(noted.treasure, 1),
    }
    for kind, counts in named.items():
        for given, count in islice(counts.items(), _MOST_OF_A_KIND):
            name, scanned = one_line(given), exact if kind is AdventureKind.PERSON else stemmed
            about = [each.text for each in scanned if each.mentions(name)]
            if about and has_letters(name) and len(name) <= _NAME_LIMIT:
                yield _entry(passage, kind, name, about, min(max(count, 1), _MOST_MONSTERS))
    for secret in noted.secrets[:_MOST_OF_A_KIND]:
        quoted = [
            each.rstrip(".!?") for each in sentences_in(secret) if word_count(each) >= _LEAST_QUOTED_WORDS
        ]
        if about := [each.text for each in exact if any(map(each.mentions, quoted))]:
            name = " ".join(about[0].lstrip("-*> ").split()[:_SECRET_NAME_WORDS])
            yield _entry(passage, AdventureKind.SECRET, clip(name, _NAME_LIMIT), about)


def _entry(
    passage: AdventureEntry, kind: AdventureKind, name: str, sentences: Sequence[str], count: int = 1
) -> AdventureEntry:
    return AdventureEntry(
        key=find_key(passage.key, kind, name),
        kind=kind,
        name=name,
        text=clip(" ".join(sentences), _TEXT_LIMIT),
        file=passage.file,
        heading=passage.heading,
        page=passage.page,
        within=passage.key,
        count=count,
    )
