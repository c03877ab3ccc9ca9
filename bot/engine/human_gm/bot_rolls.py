"""Keeps other bots' rolls, such as Avrae's, in the record of a table that has a human GM."""

import re

from bot.domain.people import EVERYONE
from bot.domain.story import Move, MoveKind, Post
from bot.engine.party import membership
from bot.engine.rewind.edits import follow_edit
from bot.engine.table.table import Table
from bot.engine.text import clip, one_line
from bot.store.campaign import deliveries, moves

ROLL_LIMIT = 2000
UNKNOWN_ROLLER = "bot"
_SHORT_ROLL, _PROSE_KEPT = 600, 100  # in a longer one, lines with no dice, such as a spell's rules, are cut
_DICE = r"\d{0,3}d(?:\d{1,4}|%|f)"
# Dice beside the faces that they showed. Dice alone, as in a spell's description, are no roll.
_THROWN = re.compile(
    rf"\b{_DICE}[\w<>!]{{0,12}} ?[(\[][-+ ]?\d"  # Avrae: 1d20 (14) + 5
    rf"|\b{_DICE}\w{{0,12}}\.\.\. = \w"  # Avrae, with the dice hidden: 1d20... = HIT
    r"|\b(?:damage|healing)(?: \(crit!\))?: [^;=]{1,80} = -?\d"  # and then, or with none: Damage: 4 [cold] = 4
    rf"|\d!?\] ?{_DICE}"  # Rollem: [14] 1d20
    rf"|\b{_DICE}\b.{{0,80}}\b(?:roll(?:ed)?|result|total):? \[?-?\d"  # Dice Maiden: 1d20 Roll: [14]
    rf"|\brolled {_DICE}\b.{{0,40}}(?:got|=|:) ?-?\d",
    re.IGNORECASE,
)
_DROPPED_DIE = re.compile(r"~~\**(\d+)\**~~")
_MARKUP = re.compile(r"```\w*|`|(?<! )\*|\*(?! )|__|~~|^(?:>|-#|#+) ", re.MULTILINE)
_SPOILER = re.compile(r"\|\|.*?\|\|", re.DOTALL)


def roll_in(text: str) -> str:
    """Give a bot's message as one plain line if it shows a roll, and otherwise nothing. Spoilers are left out."""
    bare = _MARKUP.sub("", _DROPPED_DIE.sub(r"\1 dropped", _SPOILER.sub("", text)))
    lines = [line for line in map(one_line, bare.splitlines()) if line]
    if not _THROWN.search(whole := _joined(lines)):
        return ""
    if len(whole) > _SHORT_ROLL:
        whole = _joined([line if _THROWN.search(line) else clip(line, _PROSE_KEPT) for line in lines])
    return clip(whole, ROLL_LIMIT)


def _joined(lines: list[str]) -> str:
    return "; ".join(lines).replace(":; ", ": ")


async def keep(
    table: Table,
    bot_name: str,
    roller_id: str | None,
    roll: str,
    post: Post,
    said_at: float,
    *,
    may_add: bool = True,
) -> None:
    """Save a bot's roll as a move of whoever asked for it, or reword the one that its message had.

    Unless it `may_add`, a message that had no roll is left out. So is a roll by someone who may not play.
    """
    async with table.change() as sql:
        text, now = table.house.measure(roll), table.house.clock()
        if move := await moves.by_message(sql, EVERYONE, post.message_id):
            if move.text != roll:
                await moves.revise(sql, move, text)
                if move.turn:
                    await follow_edit(table, sql, move.turn)
        elif may_add:
            await deliveries.advance_cursor(sql, post)
            if not (roller_id and await membership.refusal(table, sql, roller_id)):
                name = clip(one_line(bot_name), 80)
                made = Move(
                    roller_id or UNKNOWN_ROLLER,
                    name,
                    roll,
                    text.tokens,
                    said_at,
                    now,
                    MoveKind.ROLL,
                    post=post,
                    held=True,
                )
                await moves.add(sql, made)
