"""Whether a scene triggers a card."""

import re
import time
from collections.abc import Sequence

import regex

from bot.domain.cards import Card, Logic, pattern_of
from bot.domain.errors import LongtaleError
from bot.domain.name_matcher import ScannedText
from bot.engine.text import clip

SCENE_TURNS = 3  # how many of the latest turns are searched for the keys of cards and the names of files
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL}
_INLINE_FLAGS = re.compile(r"\(\?([a-zA-Z01-]+)[:)]")
_REPEAT = re.compile(r"\+|\{(?=(\d+))")
# The verbose flag allows spaces and comments anywhere, even between the digits of a count.
_VERBOSE_REPEAT = re.compile(r"\+|\{(?=((?:[\d\s]|#.*)+))")
# In characters of a pattern once it is unrolled, each of which compiles to 1.5 KB at most.
_LARGEST = 12_000
_LARGEST_CACHED = 500
_SECONDS_A_PATTERN = 0.02
_SECONDS_FOR_PATTERNS = 0.25


def compiled(key: str) -> "regex.Pattern[str] | None":
    """Compile a key that is a regular expression, or refuse a bad or huge one. None for a plain key."""
    if not (written := pattern_of(key)):
        return None
    source, flags = written
    size = _unrolled_size(source)
    if size > _LARGEST:
        raise LongtaleError("The key {key} repeats too many times.", key=clip(key, 60))
    options = sum(_FLAGS.get(flag, 0) for flag in set(flags))
    try:
        return regex.compile(source, options, cache_pattern=size <= _LARGEST_CACHED)
    except (regex.error, RecursionError, ValueError, OverflowError) as error:
        raise LongtaleError(
            "The key {key} is not a valid regular expression: {error}.", key=clip(key, 60), error=error
        ) from None


def _unrolled_size(source: str) -> int:
    """An upper bound on how large a pattern compiles.

    Whatever must match n times is copied n + 1 times, so even `+` doubles a group, and nested groups multiply.
    Every repeated group is taken to hold the whole pattern, which needs no parser that could be misled.
    """
    inline = "".join(_INLINE_FLAGS.findall(source))
    verbose = "x" in inline
    size, copies = len(source), 1
    for repeat in (_VERBOSE_REPEAT if verbose else _REPEAT).finditer(source):
        least = int(re.sub(r"#.*|\s", "", repeat[1] or "") or 1)
        before = source[: repeat.start()]
        if before.endswith(")") or (verbose and before[-1:].isspace()):
            copies *= least + 1
        else:
            size += least
    # Full case folding spells a set out as the hundred or so strings that its letters can fold to.
    return size * copies * (40 if "f" in inline or "V1" in inline else 1)


class TriggerText(ScannedText):
    """The text that cards' keys are looked for in, with a limit on the time that their patterns may take."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._patience = _SECONDS_FOR_PATTERNS

    def triggered(self, cards: Sequence[Card]) -> list[Card]:
        """Pick the cards that the text triggers. Patterns can be slow, so call this off the event loop."""
        return [card for card in cards if self._triggers(card)]

    def _triggers(self, card: Card) -> bool:
        if not any(self._has_key(card, key) for key in card.keys):
            return False
        found = [self._has_key(card, key) for key in card.secondary]
        met = any(found) if card.logic in (Logic.ANY, Logic.NOT_ANY) else all(found)
        return not found or met == (card.logic in (Logic.ANY, Logic.ALL))

    def _has_key(self, card: Card, key: str) -> bool:
        if pattern_of(key):
            return self._patience > 0 and self._matches(key)
        return self.mentions(key, whole_words=card.whole_words, case_sensitive=card.case_sensitive)

    def _matches(self, key: str) -> bool:
        began = time.thread_time()
        try:
            pattern = compiled(key)
            return bool(pattern and pattern.search(self.text, timeout=_SECONDS_A_PATTERN, concurrent=True))
        except (TimeoutError, MemoryError, LongtaleError):
            return False
        finally:
            self._patience -= time.thread_time() - began
