"""Takes what PluralKit or Tupperbox posts for a player as that player's moves, and for a GM as story."""

from contextlib import suppress

import discord

from bot.domain.errors import NotAllowed
from bot.domain.story import Post
from bot.domain.words import fold
from bot.engine import proxies
from bot.engine.human_gm import gm_posts
from bot.engine.party import pacing
from bot.engine.party.move_filter import in_character
from bot.engine.permissions import is_human_gm
from bot.engine.proxies import Original
from bot.engine.rewind.edits import move_at
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from cogs.core.admission import TYPED_MOVE, admit_message
from cogs.core.lookups import member_of
from cogs.delivery.posting import UNREACHABLE
from cogs.human_gm import hearing
from cogs.human_gm.long_pastes import FILE_NAME, long_paste
from cogs.play.message_text import as_typed, event_order, is_proxied, words_of
from cogs.ui.answers import plain, small, update
from cogs.ui.controls import Press, control, view_of

_SEARCHED_AT_A_CLAIM = 200


async def hear_repost(table: Table, message: discord.Message) -> None:
    """Take a proxy's post as its player's move, or ask once whose character it is."""
    name, content, at = message.author.name, as_typed(message), message.created_at.timestamp()
    has_paste = bool(table.options.human_gm and long_paste(message))
    content = content or FILE_NAME * has_paste
    if not content or await move_at(table, message.id) or await gm_posts.post_at(table, message.id):
        return
    text, to_gm = words_of(message)
    post, move = Post(str(message.channel.id), message.id), in_character(text)
    original = await proxies.original_of(table, name, content, at)
    if original is None or original.reposted:
        original = await _saved_original(table, message) or original
    person = original.person if original else await member_of(message, await proxies.owner_of(table, name))
    if original and original.content.strip() == content:
        move = original.move  # autoproxy: it may have been an answer to another bot
    elif person:
        move = await hearing.story_in(table, message, person, move)
    if person and is_human_gm(person, table.campaign):
        first = original.message_id if original and not original.reposted else None
        await hearing.hear_gm(table, message, person, move, speaker=name, replaces=first)
        proxies.note_repost(table, Original(message.id, person, content, at, move))
        if original:
            original.reposted = True
    elif person:
        try:
            if move and not (original and original.move and not original.reposted):  # or it has been counted
                await admit_message(table, message, TYPED_MOVE, person)
            await proxies.take_repost(table, person, name, move, post, at, original, to_gm=to_gm)
            proxies.note_repost(table, Original(message.id, person, content, at, move))
        except NotAllowed:
            await delivery_state.skip_to(table, message.id)
    elif (move or has_paste) and await proxies.should_ask(table, name, post):
        question = f"Whose character is **{plain(name)}**?\n" + small(
            "The GM hears their posts once a player claims them. If they are nobody's, ignore this: I ask only once."
        )
        with suppress(*UNREACHABLE):
            await message.reply(question, view=view_of(CLAIM.button(table, "That's mine", message.id)))


async def _saved_original(table: Table, repost: discord.Message) -> Original | None:
    """Find the original of a post that was heard before a restart, and replaced during it."""
    text, at = words_of(repost)[0], repost.created_at.timestamp()
    for move in await proxies.saved_originals(table, text, at) if text else ():
        assert move.post
        try:
            await repost.channel.fetch_message(move.post.message_id)
        except discord.NotFound:
            if person := await member_of(repost, move.player_id):
                return Original(move.post.message_id, person, move.text, move.said_at, move.text)
        except UNREACHABLE:
            break
    return None


@control("claim_proxy")
async def CLAIM(press: Press) -> None:
    """Claim a proxy's character, and hear what it has posted since the question."""
    table, first, channel = press.table, int(press.argument), press.interaction.channel
    name = await proxies.claim(table, press.person, first)
    await update(press.interaction, small(f"{plain(press.person.name)} plays that character."))
    assert isinstance(channel, discord.abc.Messageable)
    async with event_order(table):
        with pacing.reading_back(table):
            async for message in channel.history(after=discord.Object(first - 1), limit=_SEARCHED_AT_A_CLAIM):
                if is_proxied(message) and fold(message.author.name) == name:
                    await hear_repost(table, message)
