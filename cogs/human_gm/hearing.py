"""What a table with a human GM takes from its channel besides moves: the GM's posts, and other bots' rolls."""

from collections.abc import Collection

import discord

from bot.domain.campaign import Status
from bot.domain.people import Person
from bot.domain.story import Post
from bot.engine import proxies
from bot.engine.human_gm import bot_rolls, gm_posts
from bot.engine.party.move_filter import Overheard, in_character
from bot.engine.party.moves import MOVE_LIMIT
from bot.engine.permissions import is_human_gm
from bot.engine.rewind import edits
from bot.engine.table.table import Table
from cogs.human_gm.long_pastes import with_long_paste
from cogs.human_gm.roll_messages import roll_of, roller_named_in
from cogs.play.message_text import is_for_another_bot, words_of
from cogs.ui.answers import small

NOT_NARRATING = small(
    "Noted. A person is the GM here, so I do not narrate. `/recall` answers questions on the story."
)
_EDITED_IN_SECONDS = 600  # after which a bot's message that gains a roll is old news


async def story_in(table: Table, message: discord.Message, person: Person, text: str) -> str:
    """Give what a person's post adds to the story: `text`, and under a human GM any long paste."""
    if not table.options.human_gm:
        return text
    limit = gm_posts.POST_LIMIT if is_human_gm(person, table.campaign) else MOVE_LIMIT
    return await with_long_paste(message, text, limit)


async def hear_gm(
    table: Table,
    message: discord.Message,
    gm: Person,
    text: str,
    *,
    speaker: str = "",
    replaces: int | None = None,
) -> None:
    """Add a GM's post to the story. `text` is what of it is in character."""
    if text or replaces:
        post = Post(str(message.channel.id), message.id)
        await gm_posts.tell(table, gm, text, post, speaker=speaker, replaces=replaces)
        table.keep(Overheard).gm_spoke()


async def hear_gm_edit(table: Table, message: discord.Message) -> None:
    """Reword the GM's post that this message is."""
    text = await with_long_paste(message, in_character(words_of(message)[0]), gm_posts.POST_LIMIT)
    await gm_posts.edit(table, message.id, text)


async def hear_filled_in(table: Table, message: discord.Message) -> None:
    """Take a GM's recent post that was no story until this edit, such as a picture that gains a caption."""
    seen = proxies.recent(table, message.id)
    if seen is None or seen.move or not is_human_gm(seen.person, table.campaign):
        return
    if table.branch.status is Status.PLAYING and not is_for_another_bot(message):
        seen.move = await story_in(table, message, seen.person, in_character(words_of(message)[0]))
        await hear_gm(table, message, seen.person, seen.move)


async def notice_deletions(table: Table, present: Collection[int], up_to: int) -> None:
    """Take out of the story the GM's posts that were deleted while the bot was away, given the messages it found."""
    gone = await gm_posts.missing(table, present, up_to)
    for message_id in gone if len(gone) < edits.PURGE else ():
        await gm_posts.edit(table, message_id, "")
    if gone:
        await edits.purged(table, gone)


async def hear_bot(table: Table, message: discord.Message, *, is_edit: bool = False) -> bool:
    """Keep any roll in another bot's message, and say if it has one. Some bots post first, and edit the roll in."""
    if not (table.options.human_gm and (roll := roll_of(message))):
        return False
    if is_edit and not (message.edited_at or message.interaction_metadata):
        return (
            True  # it is only being read again. The answer to a command is filled in with no mark of an edit
        )
    at = message.created_at.timestamp()
    is_news = not is_edit or at >= max(table.house.clock() - _EDITED_IN_SECONDS, table.campaign.created_at)
    roller = roller_named_in(message) or table.keep(Overheard).commander(at)
    await bot_rolls.keep(
        table, message.author.display_name, roller, roll, Post(str(message.channel.id), message.id),
        at, may_add=is_news and table.branch.status is Status.PLAYING,
    )  # fmt: skip
    return True
