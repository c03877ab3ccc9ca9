"""Retells turns with no model, from how each reply begins: for a recap that no summary covers."""

from collections.abc import Sequence
from typing import TypeVar

from bot.domain.people import Viewer
from bot.domain.story import MoveKind, Turn
from bot.engine.markdown import close_markup
from bot.engine.text import clip, last_words, one_line, sentence_ends
from bot.store.campaign import turns
from bot.store.sqlite.database import Sql

T = TypeVar("T")

_LEAST_LENGTH, _MOST_LENGTH = 70, 220  # characters of a turn
_CLOSING_WORDS = 70


def spread(things: Sequence[T], most: int) -> list[T]:
    """Pick at most so many, evenly, with the first and the last among them."""
    if len(things) <= most:
        return list(things)
    return [things[round(place * (len(things) - 1) / (most - 1))] for place in range(most)]


async def sample(sql: Sql, viewer: Viewer, after: int, most: int) -> list[Turn]:
    """Read a few of the turns after that one, spread evenly up to the latest."""
    sizes = await turns.sizes(sql, viewer, after + 1, await turns.last_number(sql, viewer), -1)
    picked = spread([number for number, _ in sizes], most)
    return [turn for number in picked if (turn := await turns.get(sql, viewer, number))]


def digest(played: Sequence[Turn]) -> str:
    """Retell turns as a Markdown list: how each began, and of the last, how it left things."""
    lines = [_opening(one_line(words_of(turn))) for turn in played[:-1]]
    lines += [_ending(one_line(words_of(turn))) for turn in played[-1:]]
    return "\n".join(f"- {line}" for line in lines if line)


def words_of(turn: Turn) -> str:
    """Give a turn's reply, or its moves if it has none: it may be imported, deleted, or left by a human GM."""
    said = (f"{move.speaker}: {move.text}" for move in turn.moves if move.kind is MoveKind.SAY)
    return turn.narration or " ".join(said)


def _opening(text: str) -> str:
    end = next((end for end in sentence_ends(text) if end >= _LEAST_LENGTH), len(text))
    return close_markup(clip(text[:end], _MOST_LENGTH))


def _ending(text: str) -> str:
    """A cut within a spoiler would show it, so a reply that has one is told from its start."""
    return _opening(text) if "||" in text else close_markup(clip(last_words(text, _CLOSING_WORDS), 700))
