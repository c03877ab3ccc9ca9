"""Messages of a reply that reached Discord but not the store, as a crash or a lost answer leaves them."""

from collections.abc import Sequence

import discord

from bot.domain.story import Delivery, Post
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from cogs.delivery import reply
from cogs.delivery.posting import channel_of, delete_at_once
from cogs.delivery.preview import CARET

_MOST_SEARCHED = 2000


async def find_orphans(
    client: discord.Client, table: Table, due: Sequence[Delivery], *, previews: bool
) -> None:
    """Search the channel for orphans: record the final ones, and with `previews` delete the unfinished."""
    untold = {
        piece: each.turn_key
        for each in due
        if each.turn and not (each.was_shown or each.turn.audience)
        for piece in reply.pieces(each.turn)
    }
    unsettled = {post.message_id for each in due for post in each.posts}
    channel = channel_of(client, table.branch.channel_id)
    async for message in channel.history(limit=_MOST_SEARCHED):
        if message.author != client.user or message.id in unsettled:
            continue
        if await delivery_state.is_post(table, message.id):
            return  # the channel was in order up to here
        if key := untold.pop(message.content, None):
            await delivery_state.posted(table, key, Post(str(channel.id), message.id))
        elif previews and message.content.endswith(CARET):
            await delete_at_once(client, Post(str(channel.id), message.id))
