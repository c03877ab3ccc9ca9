"""What becomes of one message in a table's channel: a move, a GM's post, a roll, a question, an edit, or nothing."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import discord

from bot.domain.campaign import Status
from bot.domain.errors import NotAllowed, StorageError
from bot.domain.people import Person
from bot.domain.story import Post
from bot.engine import proxies
from bot.engine.human_gm import gm_posts
from bot.engine.narration.question import ask_gm
from bot.engine.party import evening_talk, membership, moves
from bot.engine.party.evening_talk import EveningTalk, TalkKind
from bot.engine.party.move_filter import Overheard, in_character, is_aside
from bot.engine.permissions import is_human_gm
from bot.engine.rewind.edits import edit_move, move_at
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from cogs.core.admission import DEFAULT, TYPED_MOVE, Admission, CountsAs, Seat, admit_message
from cogs.core.errors import report_to_author
from cogs.core.lookups import member_of, person_of
from cogs.delivery.posting import UNREACHABLE
from cogs.delivery.stage import stage_of
from cogs.delivery.typing_indicator import typing
from cogs.evening.wrap_up import NOTED, is_answer_to_wrap_up, move_button
from cogs.human_gm import hearing
from cogs.human_gm.long_pastes import FILE_NAME, long_paste, with_long_paste
from cogs.party.newcomer import greeting
from cogs.play.message_text import is_avrae_roll, is_for_another_bot, is_proxied, words_of
from cogs.play.proxy_posts import hear_repost
from cogs.ui.answers import small
from cogs.ui.blocked_text import despite_blocks
from cogs.ui.controls import view_of
from cogs.ui.splitting import split

TYPED_QUESTION = Admission(seat=Seat.PLAYER, counts_as=CountsAs.REQUEST)
# The engine checks the seat and counts the change as it saves, since a form can reword a move too.
_TYPED_EDIT = DEFAULT

SPOKEN = (discord.MessageType.default, discord.MessageType.reply)
_AVRAE = small("The GM cannot see Avrae's rolls. Use `/roll` for any that should count in the story.")


def is_heard(table: Table, message: discord.Message) -> bool:
    """Whether a message is of a kind to hear. Under a human GM, so is a bot's answer to a command: it may be a roll."""
    is_answer = message.type is discord.MessageType.chat_input_command
    return message.type in SPOKEN or (is_answer and table.options.human_gm)


async def hear(client: discord.Client, table: Table, message: discord.Message) -> str | None:
    """Take a message as a move, a proxy's post or chat. Returns what was put to the GM out of character, if any."""
    overheard, at = table.keep(Overheard), message.created_at.timestamp()
    if message.author == client.user:
        overheard.gm_spoke()
        return None
    try:
        await admit_message(table, message, DEFAULT)
    except NotAllowed:
        await delivery_state.skip_to(table, message.id)
        if words_of(message)[1] and not message.author.bot:
            raise
        return None
    is_playing = table.branch.status is Status.PLAYING
    if is_proxied(message) and not (message.embeds and not message.content):
        if is_playing:
            await hear_repost(table, message)
        return None
    if message.author.bot:
        if not await hearing.hear_bot(table, message):  # a roll asks nothing, so a "No." after it is story
            overheard.other_bot_spoke(at)
        is_unseen = is_playing and not table.options.human_gm and is_avrae_roll(message)
        if is_unseen and await delivery_state.first_time(table, "avrae"):
            await reply_to(table, message, _AVRAE)
        return None
    if (seen := proxies.recent(table, message.id)) and (seen.reposted or seen.deleted):
        return None  # Discord has sent it again
    text, to_gm = words_of(message)
    person = person_of(message.author)
    is_question = to_gm and is_aside(text)
    if not (is_playing or to_gm):
        return None
    is_no_move = is_question or (is_for_another_bot(message) and not to_gm)
    move = "" if is_no_move else overheard.sift(person.id, text, at)
    talk = await _talk_in(table, message, person, text) if move or is_aside(text) else None
    if is_playing and not talk:
        move = await hearing.story_in(table, message, person, move)
    kept = move if talk is None or talk.is_held else ""
    # A long paste may have no words, and then its repost is known by the file.
    content = f"{message.content}\n{FILE_NAME}" if long_paste(message) else message.content
    await proxies.note_post(table, proxies.Original(message.id, person, content, at, kept))
    if talk:
        await _take_talk(table, message, person, talk, to_gm=to_gm)
        return None
    if is_human_gm(person, table.campaign) and move:
        await hearing.hear_gm(table, message, person, move)
    elif move:
        await _take_move(table, message, person, move, to_gm=to_gm)
    elif to_gm and not text:
        await admit_message(table, message, TYPED_MOVE, person)
        await moves.go_on(table, person)
    if move and to_gm and table.options.human_gm:
        await reply_to(table, message, hearing.NOT_NARRATING)
    return text if is_question else None


async def hear_missed(client: discord.Client, table: Table, message: discord.Message) -> None:
    """Hear a message from the channel's history. One that is bad does not keep the rest from being read."""
    may_have_more = table.options.human_gm and (message.author.bot or message.attachments)
    if not is_heard(table, message) or not (words_of(message)[0] or may_have_more):
        return  # a bare mention leaves no record, so it may well have been answered
    if message.guild and not message.author.bot and not isinstance(message.author, discord.Member):
        # History comes without nicknames.
        with suppress(discord.NotFound):
            message.author = await message.guild.fetch_member(message.author.id)
    try:
        await hear(client, table, message)
    except (StorageError, *UNREACHABLE):
        raise
    except Exception as error:
        if not isinstance(error, NotAllowed):
            await report_to_author(table, error, partial(reply_to, table, message))
        await delivery_state.skip_to(table, message.id)


async def hear_edit(table: Table, message: discord.Message) -> None:
    """Follow an edit: of a move, if its player may still play here, of a human GM's post, or of a bot's roll."""
    if message.author.bot and not (is_proxied(message) and message.content):
        if not (message.guild and message.author == message.guild.me):
            await hearing.hear_bot(table, message, is_edit=True)
        return
    if not (message.edited_at and (message.content or message.attachments)):
        return  # without the Message Content intent, it has neither
    if await gm_posts.post_at(table, message.id):
        async with _refusing_edit(table, message):
            await hearing.hear_gm_edit(table, message)
        return
    text, move = in_character(words_of(message)[0]), await move_at(table, message.id)
    if move is None:
        async with _refusing_edit(table, message):
            await hearing.hear_filled_in(table, message)
        return
    if move.text == text:
        return
    by = None
    if text and table.server.rules.player_roles:  # history and proxies' posts come without them
        by = await member_of(message, move.player_id) or Person(move.player_id, move.speaker)
    async with _refusing_edit(table, message):
        if table.options.human_gm:
            text = await with_long_paste(message, text, moves.MOVE_LIMIT)
        if text:  # anyone may take their words back
            await admit_message(table, message, _TYPED_EDIT, by)
        await edit_move(table, message.id, text, by=by)


@asynccontextmanager
async def _refusing_edit(table: Table, message: discord.Message) -> AsyncIterator[None]:
    try:
        yield
    except NotAllowed:
        return  # the message is theirs to edit, but the story no longer is
    except Exception as error:
        await report_to_author(table, error, partial(reply_to, table, message))


async def answer_question(
    client: discord.Client, table: Table, message: discord.Message, question: str
) -> None:
    """Reply to a question that was typed to the GM out of character."""
    person = person_of(message.author)
    await admit_message(table, message, TYPED_QUESTION, person)
    async with typing(client, table):
        told = await ask_gm(table, person, question)
    await reply_to(table, message, told)


async def reply_to(table: Table, message: discord.Message, text: str) -> None:
    """Reply to a message, or failing that post the text in the channel."""
    for piece in split(text):
        try:
            await despite_blocks(message.reply, piece)
        except UNREACHABLE:  # the message may be gone, and a reply needs Read Message History
            await stage_of(table).say(piece)


async def _talk_in(table: Table, message: discord.Message, person: Person, text: str) -> EveningTalk | None:
    is_answer = await is_answer_to_wrap_up(table, message)
    return await evening_talk.understand(table, person.id, text, answers_wrap_up=is_answer)


async def _take_talk(
    table: Table, message: discord.Message, person: Person, talk: EveningTalk, *, to_gm: bool
) -> None:
    post, at = Post(str(message.channel.id), message.id), message.created_at.timestamp()
    try:
        await admit_message(table, message, TYPED_MOVE, person)
        await evening_talk.act_on(table, person, talk, post=post, said_at=at)
    except NotAllowed:
        await delivery_state.skip_to(table, message.id)
        if to_gm:
            raise
        return
    if talk.meaning is TalkKind.WISH:
        with suppress(*UNREACHABLE):
            answering = message.to_reference(fail_if_not_exists=False)
            view = view_of(*[move_button(table, message)] * bool(talk.move))
            await message.channel.send(small(NOTED), reference=answering, view=view)


async def _take_move(
    table: Table, message: discord.Message, person: Person, text: str, *, to_gm: bool
) -> None:
    is_late = await membership.is_late(table, person.id)
    post, at = Post(str(message.channel.id), message.id), message.created_at.timestamp()
    try:
        await admit_message(table, message, TYPED_MOVE, person)
        urgent = to_gm and moves.mention_is_urgent(table)
        await moves.submit(table, person, text, post=post, urgent=urgent, said_at=at)
    except NotAllowed:
        # Or a restart would read it again, perhaps after they have joined.
        await delivery_state.skip_to(table, message.id)
        if to_gm:
            raise
        return
    if is_late:
        with suppress(*UNREACHABLE):
            answering = message.to_reference(fail_if_not_exists=False)  # a proxy may have deleted it
            await message.channel.send(reference=answering, **await greeting(table))
