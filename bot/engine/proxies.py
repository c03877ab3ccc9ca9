"""Makes one move of a player's post and its repost by PluralKit or Tupperbox, under a character's name."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from bot.domain.errors import LongtaleError
from bot.domain.name_matcher import ScannedText
from bot.domain.people import EVERYONE, Person
from bot.domain.state import EntityKind, Sheet
from bot.domain.story import Move, MoveKind, Post
from bot.domain.words import fold, words
from bot.engine.party import membership, moves, pacing
from bot.engine.party.player_names import characters_of, seat
from bot.engine.rewind.edits import edit_move, refresh_turn
from bot.engine.table.table import Table, Wake
from bot.engine.text import clip, one_line
from bot.store.campaign import deliveries, entities, players, turns
from bot.store.campaign import moves as stored_moves

# Usually a second or two, but a busy proxy lags.
WINDOW_SECONDS = 30
# PluralKit's `reproxy` posts someone's last message again under another name, and deletes the first.
_REPROXY = re.compile(r"pk[;!]\s*(reproxy|rp)\b", re.IGNORECASE)
_REPROXY_UNSEEN_SECONDS = 600  # how long after a post it is looked for, where the command was not seen
_LONGEST_TAG = 40
_REMEMBERED = 50


@dataclass(slots=True)
class Original:
    """A player's own post, which a proxy may yet replace."""

    message_id: int
    person: Person
    content: str
    at: float
    move: str = ""  # what of it was a move
    deleted: bool = False
    reposted: bool = False
    turn_key: str | None = None  # set if it had been answered when it was deleted


class _Recent(deque[Original]):
    def __init__(self) -> None:
        super().__init__(maxlen=_REMEMBERED)


class _Reposts(_Recent):
    """The proxy's own posts, which it may replace in their turn."""


def recent(table: Table, message_id: int) -> Original | None:
    """The player's post with this id, if it is among the latest that a proxy may yet replace."""
    return next((each for each in table.keep(_Recent) if each.message_id == message_id), None)


async def note_post(table: Table, original: Original) -> None:
    """Remember a player's post, in case a proxy reposts it.

    Every post counts, as a proxy's tags can make a move look like an aside or a command.
    """
    if recent(table, original.message_id) or table.house.clock() - original.at > WINDOW_SECONDS:
        return
    table.keep(_Recent).append(original)
    async with table.db.read() as sql:
        if await players.has_proxy(sql, original.person.id):
            pacing.expect_repost(table, original.message_id)


async def note_deletion(table: Table, message_id: int) -> None:
    """Note that a remembered post was deleted, and which turn had answered it."""
    reposts = (each for each in table.keep(_Reposts) if each.message_id == message_id)
    if original := recent(table, message_id) or next(reposts, None):
        original.deleted = True
        async with table.db.read() as sql:
            turn = await turns.by_message(sql, EVERYONE, message_id)
        original.turn_key = turn.key if turn else None


def is_repost_of(content: str, original: str) -> bool:
    """Whether a proxy's post is a repost of this one.

    A repost is the original less its tags. Tupperbox makes one of each tagged line.
    """
    if content.startswith(("<", "@")) and content not in original:
        # PluralKit looks for the tags after a leading mention, and keeps the mention.
        mention = takewhile(lambda pair: pair[0] == pair[1], zip(content, original, strict=False))
        shared = "".join(each for each, _ in mention)
        skip = max(shared.rfind(" "), shared.rfind(">")) + 1
        content, original = content[skip:].lstrip() or content, original[skip:]
    before, found, after = original.partition(content)
    tags = before.rpartition("\n")[2], after.partition("\n")[0]
    return bool(found) and all(len(each) <= _LONGEST_TAG for each in tags)


async def original_of(table: Table, name: str, content: str, at: float) -> Original | None:
    """Find the player's post that a proxy's post replaces, if it was seen."""
    found = [
        each
        for each in table.keep(_Recent)
        if 0 <= at - each.at <= WINDOW_SECONDS and is_repost_of(content, each.content)
    ]
    if all(each.reposted or _REPROXY.match(each.content) for each in found) and (
        earlier := _reproxied(table, content, at)
    ):
        return earlier
    if not found:
        return None
    owner = await owner_of(table, name)
    # Two people can say the same thing at once.
    author = max(found, key=lambda each: (each.person.id == owner, not each.reposted, each.deleted, each.at))
    theirs = [each for each in found if each.person.id == author.person.id]
    return min(theirs, key=lambda each: (each.reposted, len(each.content), each.at))


def _reproxied(table: Table, content: str, at: float) -> Original | None:
    """An earlier repost with this text, if its player has just asked for one to be made again."""
    asking = {
        each.person.id
        for each in table.keep(_Recent)
        if 0 <= at - each.at <= WINDOW_SECONDS and _REPROXY.match(each.content)
    }
    theirs = (each for each in reversed(table.keep(_Reposts)) if each.person.id in asking)
    return next((each for each in theirs if each.content == content and not each.reposted), None)


async def saved_originals(table: Table, text: str, at: float) -> list[Move]:
    """Moves from before a restart that this could be the repost of, if their messages turn out to be gone."""
    async with table.db.read() as sql:
        found = await stored_moves.said_between(sql, EVERYONE, at - _REPROXY_UNSEEN_SECONDS, at)
    return [
        move
        for move in found
        if move.post
        and move.kind is MoveKind.SAY
        and (is_repost_of(text, move.text) if at - move.said_at <= WINDOW_SECONDS else text == move.text)
    ]


def note_repost(table: Table, repost: Original) -> None:
    """Remember a proxy's post, in case it is posted again under another name."""
    table.keep(_Reposts).append(repost)


async def owner_of(table: Table, name: str) -> str | None:
    """The player behind a proxy's name: who last posted under it, or else whose character has it."""
    async with table.db.read() as sql:
        if owner := await players.proxy_owner(sql, fold(name)):
            return owner
        sheets = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    return next((each.player_id for each in sheets if fold(each.name) == fold(name)), None)


async def should_ask(table: Table, name: str, post: Post) -> bool:
    """Whether to ask the table whose proxy this is. True once for each name."""
    async with table.db.write() as sql:
        return await players.ask_about_proxy(sql, fold(name), post.message_id)


async def claim(table: Table, person: Person, asked_about: int) -> str:
    """Give a player the proxy's name that was asked about, and return it, folded."""
    table.require_playing()
    async with table.db.write() as sql:
        await membership.admit(table, sql, person)
        name = await players.proxy_asked_about(sql, asked_about)
        if name is None or await players.proxy_owner(sql, name) not in (None, person.id):
            raise LongtaleError("That has been settled since. Post through your proxy, and I will match it.")
        await seat(sql, person)
        await players.own_proxy(sql, name, person.id)
    return name


async def take_repost(
    table: Table,
    person: Person,
    name: str,
    text: str,
    post: Post,
    at: float,
    original: Original | None,
    *,
    to_gm: bool,
) -> None:
    """Save a proxy's post as its player's move.

    `text` is what of the repost is a move. It takes the original's place, answered or not.
    """
    first = original if original and not original.reposted else None
    try:
        async with table.change(wakes=Wake.BACKGROUND) as sql:  # the narrator is held until `reposted`
            if await stored_moves.by_message(sql, EVERYONE, post.message_id):
                return
            await membership.admit(table, sql, person)
            await players.own_proxy(sql, fold(name), person.id)
            character = _character_called(await characters_of(sql, person.id), name)
            # With the player's name beside it, a proxy cannot pass as anyone else.
            speaker = (
                character.name if character else f"{clip(one_line(name), 80)} ({await seat(sql, person)})"
            )
            move = await stored_moves.by_message(sql, EVERYONE, first.message_id) if first else None
            turn = await turns.by_key(sql, EVERYONE, first.turn_key) if first and first.turn_key else None
            # So late that the deletion has already been acted on.
            if move is None and turn and first and text:
                move = await moves.add(
                    table, sql, person, text, MoveKind.SAY, post, urgent=False, said_at=first.at
                )
                await stored_moves.assign(sql, [move], turn.number)
                move = replace(move, turn=turn.number)
            if move:
                await stored_moves.attach(sql, move, post)
                await stored_moves.recast(sql, move, speaker, character.id if character else None)
                if text and text != move.text:
                    await stored_moves.revise(sql, move, table.house.measure(text))
                if move.turn:
                    await refresh_turn(table, sql, move.turn)
            await deliveries.advance_cursor(sql, post)
        if original:
            original.reposted = True
        if move and not text:
            await edit_move(table, post.message_id, "")
        elif text and not move:
            await moves.submit(
                table,
                person,
                text,
                post=post,
                urgent=to_gm and moves.mention_is_urgent(table),
                said_at=first.at if first else at,
                character=character,
                speaker=speaker,
            )
    finally:
        if original:
            pacing.reposted(table, original.message_id)


def _character_called(theirs: Sequence[Sheet], name: str) -> Sheet | None:
    """A proxy's name may be a first name, or carry pronouns and a system's tag."""
    called = set(ScannedText(name).plain_words)

    def likeness(sheet: Sheet) -> tuple[bool, int]:
        own = ScannedText(sheet.name).plain_words
        alike = set(own) <= called or called <= set(own) or own[:1] == words(name)[:1]
        return fold(sheet.name) == fold(name), len(called.intersection(own)) * alike

    best = max(theirs, key=likeness, default=None)
    return best if best and any(likeness(best)) else None
