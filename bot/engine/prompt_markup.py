"""Moves and turns as a model reads them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby

from bot.domain.model import Block, CountTokens, Message
from bot.domain.story import Move, MoveKind, Turn
from bot.engine.text import escape, quote, tag

# What a message's role and separators cost, beyond its text.
MESSAGE_TOKENS = 4


def move_markup(move: Move) -> str:
    """Write one move for a prompt."""
    if move.kind is MoveKind.GO_ON:
        return tag("go_on", "")
    return quote("roll" if move.kind is MoveKind.ROLL else "move", move.text, by=move.speaker)


def moves_markup(moves: Iterable[Move]) -> list[str]:
    """Write moves for a prompt.

    A player's posts in a row are one move. Where others speak in between, the order matters more.
    """
    lines: list[str] = []
    for (kind, _, _), run in groupby(moves, lambda move: (move.kind, move.player_id, move.speaker)):
        posts = list(run)
        if kind is MoveKind.SAY and len(posts) > 1:
            posts = [replace(posts[0], text="\n".join(move.text for move in posts))]
        lines += map(move_markup, posts)
    return lines


def _players_side(turn: Turn) -> list[str]:
    lines = moves_markup(turn.moves)
    if turn.outcome.notes:
        lines.append(quote("resolved", "\n".join(turn.outcome.notes)))
    return lines


def _asked(turn: Turn) -> str:
    private = {"private": "yes"} if turn.audience else {}
    return tag("turn", "\n".join(_players_side(turn)), n=turn.number, **private)


def turn_tokens(count: CountTokens, turn: Turn) -> int:
    """What the turn adds to a prompt, by the local count."""
    return count(_asked(turn)) + count(escape(turn.narration)) + 2 * MESSAGE_TOKENS


def conversation(turns: Sequence[Turn], closing: str, *, cached: bool) -> tuple[Message, ...]:
    """Past turns as the exchanges they were, a breakpoint if `cached`, then `closing` from the user."""
    messages: list[Message] = []
    asked: list[Block] = []  # a turn with no reply runs on into the next
    for turn in turns:
        is_last = cached and turn is turns[-1]
        asked.append(Block(_asked(turn), breakpoint=is_last and not turn.narration))
        if turn.narration:
            told = Block(escape(turn.narration), breakpoint=is_last)
            messages += [Message("user", tuple(asked)), Message("assistant", (told,))]
            asked = []
    return (*messages, Message("user", (*asked, Block(closing))))


def transcript(turns: Iterable[Turn]) -> str:
    """Turns as a document, for a reader who is not their narrator."""
    return "\n".join(
        tag(
            "turn",
            "\n".join([*_players_side(turn), *([quote("gm", turn.narration)] if turn.narration else [])]),
            n=turn.number,
        )
        for turn in turns
    )


def scene_text(turns: Iterable[Turn], moves: Iterable[Move]) -> str:
    """The bare words of what is happening, in which names and keys are looked for."""
    past = [text for turn in turns for text in (*(move.text for move in turn.moves), turn.narration)]
    return "\n".join([*past, *(move.text for move in moves)])
