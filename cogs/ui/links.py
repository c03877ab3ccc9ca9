"""Links to the messages in which turns were told."""

from bot.domain.story import Post
from bot.engine.table.table import Table


def post_link(table: Table, label: str, post: Post | None) -> str:
    """Link a label to a message, or give it bare if there is none."""
    if post is None:
        return label
    return f"[{label}](https://discord.com/channels/{table.server.id}/{post.channel_id}/{post.message_id})"
