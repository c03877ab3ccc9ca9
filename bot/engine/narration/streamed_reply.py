"""The prose of a reply as it streams in, held to its cap."""

import re
from bisect import bisect
from collections.abc import Callable

import regex

from bot.domain.model import CountTokens
from bot.engine.markdown import close_markup
from bot.engine.narration.repeats import continued
from bot.engine.text import sentence_ends, tidy, whole_sentences

# Small lines under a reply are rolls and changes that code made, so prose may not look like one.
_LINE_MARKS = re.compile(r"^(?:[^\S\n]|[>*+#.\d-])+", re.MULTILINE)  # of quotes, lists and headings
_SMALL_MARK = re.compile(r"(?<!-)-+#[#\s]*")
# A server that cannot parse a model's call passes it on as prose, with any secret that it holds.
CALL_AS_TEXT = re.compile(
    r"<tool_call>|<function_calls>|<function=|<invoke name=|\[TOOL_(?:CALLS|REQUEST)\]"
    r'''|(?:```\w{0,9}\s{0,9})?\[?\s{0,9}\{\s{0,9}"name": ?"\w{1,40}",\s{0,9}"(?:arguments|parameters|input)"'''
)
_SEEN = regex.compile(r"[^\s\p{C}\p{M}]")
_MOST_CHARACTERS_A_TOKEN = 16


def as_narration(text: str) -> str:
    """Tidy prose, and keep it from passing for the small lines that code writes."""
    return _LINE_MARKS.sub(_without_small_marks, tidy(text)).strip()


def _without_small_marks(marks: re.Match[str]) -> str:
    return _SMALL_MARK.sub("", marks[0]) if "-#" in marks[0] else marks[0]


class Reply:
    """The prose of one take, gathered over the rounds of its tool loop."""

    full = False  # the cap was passed

    def __init__(self, count: CountTokens, cap: int, show: Callable[[str], None]) -> None:
        self.text = ""
        self._count = count
        self._cap = cap
        self._show = show
        self._heard = ""
        self._kept = ""  # from finished rounds of the tool loop
        self._kept_is_full = False
        self._tools_may_follow = False

    @property
    def has_grown(self) -> bool:
        """Whether this round has told anything new."""
        return self.text != self._kept

    def begin_round(self, *, tools_may_follow: bool) -> None:
        """Begin a round of the tool loop, or start a broken one again, forgetting its words."""
        self._heard, self._tools_may_follow = "", tools_may_follow
        self._take("")

    def hear(self, piece: str) -> bool:
        """Take a streamed piece, and say whether to go on listening.

        Prose past the cap is listened through if a call may follow it, or the call would be lost.
        """
        if not self.full:
            self._heard += piece
            if not self._kept:
                self._take(self._heard)
            elif sentence_ends(self._heard[-len(piece) - 1 :]):
                # An unfinished sentence may yet turn out to be a repeat.
                self._take(whole_sentences(self._heard))
        return self._tools_may_follow or not self.full

    def end_round(self, text: str, *, broke_off: bool = False) -> None:
        """Finish a round. `text` is all of the round's prose, and outranks what was heard."""
        self._take(text)
        if broke_off:
            self.broke_off()

    def keep_round(self) -> None:
        """Keep this round's prose, for the next round to continue."""
        self._kept, self._kept_is_full = self.text, self.full

    def discard(self) -> None:
        """Forget the prose of every round."""
        self._kept, self._kept_is_full = "", False
        self._take("")

    def broke_off(self) -> None:
        """Cut back to the last whole sentence, as the model ran out of room."""
        if self.text and not self.full:
            self._set(close_markup(whole_sentences(self.text) or f"{self.text}…"))

    def _take(self, prose: str) -> None:
        prose = CALL_AS_TEXT.split(prose, maxsplit=1)[0]
        prose = as_narration(prose)[: self._cap * _MOST_CHARACTERS_A_TOKEN] if _SEEN.search(prose) else ""
        text = self._kept if self._kept_is_full else continued(self._kept, prose)
        fits = self._fits(text)
        self.full = self._kept_is_full or not fits
        self._set(text if fits else self._cut(text))

    def _set(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._show(text)

    def _fits(self, text: str) -> bool:
        # GPT-2's vocabulary spends several tokens on a character of some scripts, where Claude's does not.
        return len(text) <= 2 * self._cap or self._count(text) <= self._cap

    def _cut(self, text: str) -> str:
        ends = sentence_ends(text)
        if fitting := bisect(ends, False, key=lambda end: not self._fits(close_markup(text[:end]))):
            return close_markup(text[: ends[fitting - 1]])
        end = bisect(range(len(text)), False, key=lambda end: not self._fits(close_markup(f"{text[:end]}…")))
        text = text[: max(end - 1, 0)]
        return close_markup(f"{text.rpartition(' ')[0] or text}…")
