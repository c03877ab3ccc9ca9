"""Links to the messages in which turns were told."""

from bot.domain.story import Post
from bot.engine.table.table import Table


def post_address(table: Table, post: Post) -> str:
    """The address that opens a message."""
    return f"https://discord.com/channels/{table.server.id}/{post.channel_id}/{post.message_id}"


def post_link(table: Table, label: str, post: Post | None) -> str:
    """Link a label to a message, or give it bare if there is none."""
    return f"[{label}]({post_address(table, post)})" if post else label
