"""Cuts a turn into passages, each short enough to be about one thing."""

from collections.abc import Iterable, Iterator
from textwrap import wrap

from bot.domain.story import Turn
from bot.engine.text import sentences_in, word_count

PASSAGE_WORDS = 60
# Text with no full stops is cut all the same.
_LONGEST_SENTENCE = 400

SpokenLine = tuple[str, str]  # who spoke, or "" for the GM, and what they said


def lines_of(turn: Turn) -> list[SpokenLine]:
    """A turn's moves, notes and narration, as far as everyone who can see the turn can see them."""
    said = [(move.speaker, move.text) for move in turn.moves if move.audience in (None, turn.audience)]
    return [*said, *(("", note) for note in turn.outcome.notes), ("", turn.narration)]


def cut(lines: Iterable[SpokenLine], words: int = PASSAGE_WORDS) -> list[str]:
    """Cut lines into passages of about equal length, in whole sentences. Each names whoever speaks in it."""
    sentences = [
        (place, speaker, sentence, word_count(sentence))
        for place, (speaker, text) in enumerate(lines)
        for sentence in _sentences(text)
    ]
    total = sum(size for *_, size in sentences)
    count = max(round(total / words), 1)
    passages = [""] * count
    before, latest = 0, None
    for place, speaker, sentence, size in sentences:
        at = int((before + size / 2) * count / total)
        opening = " " if latest == (at, place) else f"\n{speaker}: " if speaker else "\n"
        passages[at] += opening + sentence
        before, latest = before + size, (at, place)
    return [passage.strip() for passage in passages if passage]


def _sentences(text: str) -> Iterator[str]:
    for sentence in sentences_in(text):
        if len(sentence) > _LONGEST_SENTENCE:
            yield from wrap(sentence, _LONGEST_SENTENCE // 2)
        else:
            yield sentence
