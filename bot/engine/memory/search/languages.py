"""Tells English from other languages, since the default embedding model reads only English.

The evidence is function words, script and accents. Names are no evidence, so a text can be too short to tell.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

import regex

from bot.domain.search import Embedder, Embedding, TextLanguage
from bot.domain.unspaced_scripts import MATCHED_ALONE
from bot.domain.words import normalized
from bot.engine.memory.search.function_words import common_english, languages_of
from bot.engine.memory.search.terms import LATIN_LETTER, STOP_WORDS
from bot.engine.text import sentences_in

# Log odds that a text is English. Between these two, it is too short to tell.
SURELY_ENGLISH, SURELY_NOT = 1.5, -2.5
# What one word adds to the odds.
_FUNCTION_WORD, _COMMON_WORD, _ANY_OTHER_WORD, _ACCENTED_WORD, _OTHER_SCRIPT = 2.0, 1.0, -0.4, -2.0, -2.5
_SHARED_WORD = 0.5  # against English, for a function word that the other language has too
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{MATCHED_ALONE}]]"
# Two characters of a script without spaces; a name, with any hyphens and apostrophes; or a word.
_WORD = regex.compile(
    rf"[{MATCHED_ALONE}]{{1,2}}|\p{{Lu}}{_LETTER}{{2,}}(?:[-'’]{_LETTER}+)+|{_LETTER}+(?:['’](?:[dmst]|ll|re|ve)\b)?",
    regex.V1,
)
_CONTRACTION = regex.compile(r"['’](?:[dmt]|ll|re|ve)$|^(?:it|s?he|that|what|who|where|there|let)['’]s$")
# A turn with less than this share of its words in a language only quotes it.
_A_QUOTATION = 0.05


def vector_trust(text: str, embedding: Embedding | None) -> float:
    """How far a model's vectors of this text can be trusted: the share of it that the model reads, from 0 to 1.

    `embedding` is any that the model made, of this text or another. Names, and what is too short to tell, are trusted.
    """
    if embedding is None:
        return 0.0
    return 1 - _shares(text)[TextLanguage.OTHER] if embedding.english_only else 1.0


def is_beyond(embedder: Embedder, text: str) -> bool:
    """Whether a text is plainly in a language that the model cannot read, so that embedding it would be wasted."""
    return bool(getattr(embedder, "english_only", False)) and english_odds(text) <= SURELY_NOT


def language_of(text: str) -> TextLanguage:
    """Whether a text of several sentences is in English, in another language, or in both."""
    shares = _shares(text)
    english, other = shares[TextLanguage.ENGLISH], shares[TextLanguage.OTHER]
    if other > _A_QUOTATION:
        return TextLanguage.MIXED if english > _A_QUOTATION else TextLanguage.OTHER
    return TextLanguage.ENGLISH if english else TextLanguage.MIXED


def english_odds(text: str) -> float:
    """The log odds that a text is English, against the other language that it is most like."""
    odds = 0.0
    against: defaultdict[str, float] = defaultdict(float)
    for place, written in enumerate(dict.fromkeys(_words(text))):
        word = written.casefold()
        languages = languages_of(word)
        if written == "I" or _CONTRACTION.search(word):
            odds += _FUNCTION_WORD
        elif word in STOP_WORDS or word in common_english():
            # "was" is as much German, and "do" Portuguese.
            worth = _FUNCTION_WORD if word in STOP_WORDS else _COMMON_WORD
            odds += worth
            for language in languages:
                against[language] += worth + _SHARED_WORD
        elif not word.isascii() and not LATIN_LETTER.match(word):
            odds += _OTHER_SCRIPT
        else:
            may_be_a_name = written[0].isupper()
            if not may_be_a_name:
                odds += _ANY_OTHER_WORD if word.isascii() else _ACCENTED_WORD
            for language in languages if place == 0 or not may_be_a_name else ():
                against[language] += _COMMON_WORD if may_be_a_name else _FUNCTION_WORD
    return odds - max(against.values(), default=0)


def _shares(text: str) -> Mapping[TextLanguage, float]:
    """Of the words, by the language of their sentence. Those that are too short to tell are judged together."""
    sizes: Counter[TextLanguage] = Counter()
    doubtful = []
    for sentence in (each for line in text.splitlines() for each in sentences_in(line)):
        if (language := _judged(sentence)) is TextLanguage.MIXED:
            doubtful.append(sentence)
        else:
            sizes[language] += len(_words(sentence))
    rest = " ".join(doubtful)
    sizes[_judged(rest)] += len(_words(rest))
    return {language: sizes[language] / max(sizes.total(), 1) for language in TextLanguage}


def _judged(text: str) -> TextLanguage:
    odds = english_odds(text)
    if odds >= SURELY_ENGLISH:
        return TextLanguage.ENGLISH
    return TextLanguage.OTHER if odds <= SURELY_NOT else TextLanguage.MIXED


def _words(text: str) -> list[str]:
    return _WORD.findall(normalized("NFKC", text))
