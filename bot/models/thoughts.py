"""Keeps the reasoning that some models write between `<think>` tags out of their answers."""

import re
from dataclasses import dataclass

_TAG = re.compile(r"<(/?)think(?:ing)?>", re.IGNORECASE)
_TAG_BEGUN = re.compile(r"</?(?:t(?:h(?:i(?:n(?:k(?:i(?:ng?)?)?)?)?)?)?)?\Z", re.IGNORECASE)
_PLAIN_ANSWERS_UNTIL_TRUSTED = 3


class ThoughtFilter:
    """Parts one streamed answer's prose from its thoughts, wherever the pieces end."""

    def __init__(self) -> None:
        self.began_untagged = False  # a closing tag came with no opening one, so all before it was thought
        self._prose: list[str] = []
        self._undecided = ""
        self._is_thinking = False

    def feed(self, piece: str) -> str:
        """Take the next piece of the stream, and return the prose that it adds."""
        text = self._undecided + piece
        begun = _TAG_BEGUN.search(text)
        self._undecided = begun[0] if begun else ""
        text, at = text.removesuffix(self._undecided), 0
        added: list[str] = []
        for tag in _TAG.finditer(text):
            if self._is_thinking:
                pass
            elif tag[1]:
                self.began_untagged, self._prose, added = True, [], []
            else:
                added.append(text[at : tag.start()])
            self._is_thinking, at = not tag[1], tag.end()
        if not self._is_thinking:
            added.append(text[at:])
        self._prose += added
        return "".join(added)

    @property
    def prose(self) -> str:
        """All the prose so far. A tag that was cut off is left out, and a last less-than sign is not."""
        return "".join(self._prose) + ("<" if self._undecided == "<" and not self._is_thinking else "")


@dataclass(slots=True)
class ThinkingHabit:
    """Whether a model's text can be shown as it streams.

    Some chat templates write the opening tag themselves, so thoughts look like prose until they close.
    """

    never_untagged: bool  # known beforehand, so that no answer that a player coaxes out can change it
    begins_untagged: bool = False  # by its latest whole answer
    _plain_answers: int = 0  # in a row

    @property
    def is_trusted(self) -> bool:
        """Whether the model's answers can be taken to begin with prose."""
        return self.never_untagged or self._plain_answers >= _PLAIN_ANSWERS_UNTIL_TRUSTED

    def note(self, answer: ThoughtFilter, *, is_whole: bool) -> None:
        """Learn from whether an answer began with untagged thoughts."""
        if answer.began_untagged and not self.never_untagged:
            self.begins_untagged, self._plain_answers = True, 0
        elif is_whole:
            self.begins_untagged, self._plain_answers = False, self._plain_answers + 1
