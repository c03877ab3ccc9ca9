import json
from itertools import count

from bot.domain.story import Post
from bot.engine.human_gm import gm_posts
from bot.store.campaign import deliveries
from tests.state.helpers import press
from tests.support.engine import CHO

_ids = count(1000)


async def story(room):
    """Each turn as its moves and then its narration."""
    return [
        [*(f"{move.speaker}: {move.text}" for move in turn.moves), *filter(None, [turn.narration])]
        for turn in await room.turns()
    ]


def narrator_calls(model):
    return [each for each in model.requests if "haiku" not in each["model"]]


async def link_of(room, number):
    async with room.table.db.read() as sql:
        return (await deliveries.first_post(sql, number)).message_id


async def on_screen(room, label, by=None):
    """Press a button of the first page of /gm."""
    by = by or room.gil
    return await press(by, await room.slash("gm", by=by), label)


async def bot_posts(room, bot, content="", **more):
    """Post as another bot, which may send embeds and answer commands."""
    message = room.env.backend.create_message(room.channel.id, bot.id, content, **more)
    await room.env.settle()
    return message


async def bot_edits(room, message, **fields):
    room.env.backend.edit_message(room.channel.id, message.id, fields)
    await room.env.settle()


async def gm_tells(game, text, by=CHO):
    message_id = next(_ids)
    await gm_posts.tell(game.table, by, text, Post("10", message_id))
    await game.table.idle()
    return message_id


def noticed(*changes):
    """The scribe's answer, from (turn, who, what, name, by)."""
    names = ("turn", "who", "what", "name", "by")
    return json.dumps(
        {"changes": [dict(zip(names, each, strict=True), reason="the hag") for each in changes]}
    )


def direct_messages(member):
    return [each.content for each in member.user.dm_channel.history()]
