"""What search keeps and finds, and what it asks of an embedding model."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


def unit(vectors: Floats) -> Floats:
    """Scale each vector to length 1."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))
    return scaled


@dataclass(frozen=True, slots=True)
class Embedding:
    """A text as vectors: one for the whole, and one for each word. Every vector has length 1."""

    whole: Floats
    words: Sequence[str]
    vectors: Floats  # a row for each word, as it is meant in this text
    centre: Floats  # the direction that all of this model's vectors share
    english_only: bool = False  # whether the model's vectors of any other language are noise


class Embedder(Protocol):
    """An embedding model, which every table shares. Its work is off the event loop.

    One that reads only English may say so with an attribute `english_only`, and is then spared other languages.
    """

    name: str

    async def load(self) -> bool:
        """Fetch and open the model if need be. False if it cannot be had just now."""

    async def query(self, text: str) -> Embedding | None:
        """Embed a search's query. Never waits for passages or for a download. None while there is no model."""

    async def passages(self, texts: Sequence[str]) -> list[Embedding]:
        """Embed passages for the index. Only once `load` has succeeded."""


class TextLanguage(IntEnum):
    """As much as search needs to know of the language that a text is in."""

    ENGLISH = 0
    MIXED = 1  # English and another, or too short to tell
    OTHER = 2


@dataclass(frozen=True, slots=True)
class IndexedTurn:
    """A turn as the keyword index holds it."""

    turn: int
    stamp: int
    passages: Sequence[str]
    terms: Sequence[Sequence[str]]  # of each passage
    told: float  # the GM's share of the text
    language: TextLanguage = TextLanguage.ENGLISH


@dataclass(frozen=True, slots=True)
class Vectors:
    """A turn's vectors. `gists` has a byte for each dimension, and the others a bit."""

    turn: int
    stamp: int
    sketch: bytes  # for each passage, the turn's number and then the passage's vector
    gists: bytes  # for each passage, its vector
    words: bytes  # for each passage, its vector and then its words'
    lengths: Sequence[int]  # how many rows of `words` each passage has


@dataclass(frozen=True, slots=True)
class Candidate:
    """What the second stage needs of a turn."""

    turn: int
    size: int
    told: float
    words: bytes  # empty until the turn is embedded
    lengths: Sequence[int] = ()  # how many rows of `words` each passage has
    terms: Sequence[str] = ()  # in order; fetched only for a search without vectors


@dataclass(frozen=True, slots=True)
class Hit:
    """A turn that a search found, and how well it matches."""

    turn: int
    text: str  # the whole turn, or the relevant passage of a long one
    strength: float  # how much that is rare it has in common with the query: about 0.5 for a word found nowhere else
    share: float  # of the query that it accounts for, from 0 to 1
