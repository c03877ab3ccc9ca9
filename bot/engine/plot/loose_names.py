"""Matches the names that a model writes for a place, a person or a clue with those that were stored."""

from functools import lru_cache

from bot.domain.name_matcher import ScannedText

_SMALL_WORDS = frozenset({"a", "an", "and", "at", "in", "of", "on", "s", "th", "the", "to"})


@lru_cache(maxsize=8192)
def name_words(name: str) -> frozenset[str]:
    """Give the words that tell a name from another, whatever their order, case or number."""
    return words_in(name)


def words_in(text: str) -> frozenset[str]:
    """Do as `name_words`, for a text that will not be seen again."""
    return frozenset(ScannedText(text, stemmed=True).plain_words) - _SMALL_WORDS


def is_within(name: str, other: str) -> bool:
    """Whether all of a name's words are in another, as `Karsh` is in `Reeve Karsh`."""
    return bool(name_words(name)) and name_words(name) <= name_words(other)


def is_alike(name: str, other: str) -> bool:
    """Whether either name is within the other."""
    return is_within(name, other) or is_within(other, name)


def is_same(name: str, other: str) -> bool:
    """Whether two names have the same words."""
    return bool(name_words(name)) and name_words(name) == name_words(other)
