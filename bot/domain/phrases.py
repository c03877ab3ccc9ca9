"""Sentences kept as a key with arguments, so that they are put into words only where they are shown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import localcontext
from gettext import NullTranslations
from string import Formatter
from typing import Literal, Protocol, runtime_checkable

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal

__all__ = ["ENGLISH", "Count", "Language", "Listed", "Phrase"]


@dataclass(frozen=True, slots=True)
class Language:
    """How to word phrases for some readers: Babel's rules for their locale, and a gettext catalogue."""

    locale: Locale
    catalogue: NullTranslations = field(default_factory=NullTranslations)

    def say(self, key: str, /, **arguments: object) -> str:
        """Word a phrase at once."""
        return Phrase(key, **arguments).worded(self)

    def number(self, number: float) -> str:
        """Write a number with its thousands grouped."""
        with localcontext(prec=int(number).bit_length() + 28):  # Babel stops at the precision of `decimal`
            return format_decimal(number, locale=self.locale)


ENGLISH = Language(Locale("en", "GB"))


@runtime_checkable
class Wordable(Protocol):
    """Anything that can put itself into words. As an argument of a phrase, it is worded along with it."""

    def worded(self, language: Language = ENGLISH) -> str:
        """Say it in that language."""


@dataclass(frozen=True, slots=True, init=False)
class Phrase:
    """A sentence, or part of one: `Phrase("{name} has no sheet.", name=name)`.

    As in gettext, the key is the English template. It must be a literal: what people typed goes in the arguments.
    A key with no arguments is no template, so its braces stay.
    """

    key: str
    arguments: Mapping[str, object] = field(hash=False)

    def __init__(self, key: str, /, **arguments: object) -> None:
        object.__setattr__(self, "key", key)
        object.__setattr__(self, "arguments", arguments)

    def worded(self, language: Language = ENGLISH) -> str:
        """Say it in that language, or in English if its catalogue lacks the key."""
        template = self.key and language.catalogue.gettext(self.key)
        return _Filler(language).vformat(template, (), self.arguments) if self.arguments else template

    __str__ = worded


@dataclass(frozen=True, slots=True)
class Count:
    """A number of things, such as `1 move` or `1,200 moves`."""

    number: float
    noun: str
    plural: str = ""  # in English, unless it only adds an s

    def worded(self, language: Language = ENGLISH) -> str:
        """Say it with that language's digits and plural."""
        plural = (
            self.noun if ENGLISH.locale.plural_form(self.number) == "one" else self.plural or f"{self.noun}s"
        )
        is_whole = self.number == int(self.number)  # gettext counts no fractions, which read as 2 does
        noun = language.catalogue.ngettext(self.noun, plural, int(self.number) if is_whole else 2)
        return f"{language.number(self.number)} {noun}"

    __str__ = worded


@dataclass(frozen=True, slots=True, init=False)
class Listed:
    """Several things in a sentence: `a, b and c`, `a, b or c`, or in the style `unit-short`, `a, b, c`."""

    things: tuple[object, ...]
    style: Literal["standard", "or", "unit-short"]

    def __init__(self, things: Iterable[object], style: Literal["standard", "or", "unit-short"] = "standard"):
        object.__setattr__(self, "things", tuple(things))
        object.__setattr__(self, "style", style)

    def worded(self, language: Language = ENGLISH) -> str:
        """Join them as that language does."""
        return format_list([worded(each, language) for each in self.things], self.style, language.locale)

    __str__ = worded


def as_phrase(words: "str | Phrase") -> Phrase:
    """Take a literal for the key of a phrase with no arguments."""
    return words if isinstance(words, Phrase) else Phrase(words)


def worded(thing: object, language: Language = ENGLISH) -> str:
    """Put a phrase, an error or a plain value into words."""
    return thing.worded(language) if isinstance(thing, Wordable) else str(thing)


class _Filler(Formatter):
    def __init__(self, language: Language) -> None:
        self._language = language

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, int) and format_spec == ",":
            return self._language.number(value)
        return format(value, format_spec) if format_spec else worded(value, self._language)
