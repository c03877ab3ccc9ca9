"""The permissions the bot uses, and which of them it lacks in a channel or a thread."""

import discord

from cogs.core.client import Interaction
from cogs.core.private_threads import why_shut_out
from cogs.ui.answers import plain

# Discord's name for each, and what goes without it.
_USED = {
    "view_channel": ("View Channel", "to read moves"),
    "send_messages": ("Send Messages", "to narrate"),
    "send_messages_in_threads": ("Send Messages in Threads", "to narrate"),
    "read_message_history": ("Read Message History", "to catch up after a restart"),
    "embed_links": ("Embed Links", "to show the tracker"),
    "add_reactions": ("Add Reactions", "to mark a move as seen"),
    "attach_files": ("Attach Files", "to send exports"),
    "pin_messages": ("Pin Messages", "to pin the tracker"),
}
# Asked for at the invitation, and named when the one feature that needs it is used.
_OCCASIONAL = ("create_public_threads",)
_ESSENTIAL = ("view_channel", "send_messages", "send_messages_in_threads")


def invite_url(application_id: int) -> str:
    """Make the link that adds the bot to a server, with the permissions that it uses."""
    return discord.utils.oauth_url(
        application_id, permissions=discord.Permissions(**dict.fromkeys([*_USED, *_OCCASIONAL], True))
    )


def may_read(client: discord.Client, channel_id: str, *, history: bool = True) -> bool:
    """Whether the bot may see a channel, and its history. True where the cache cannot tell."""
    channel = client.get_channel(int(channel_id))
    place = channel.parent if isinstance(channel, discord.Thread) else channel
    if not isinstance(place, discord.abc.GuildChannel) or not place.guild.me:
        return True
    allowed = place.permissions_for(place.guild.me)
    return allowed.view_channel and (allowed.read_message_history or not history)


def lacking(interaction: Interaction, *, essential_only: bool = False) -> str:
    """Name the permissions that the bot lacks here, in a sentence. Empty if it lacks none that matter."""
    if why := why_shut_out(interaction):
        return plain(str(why))
    if isinstance(thread := interaction.channel, discord.Thread) and (
        thread.locked and not interaction.app_permissions.manage_threads
    ):
        return "This thread is locked, so I cannot post in it. Someone with Manage Threads can unlock it."
    unused = (
        "send_messages" if isinstance(interaction.channel, discord.Thread) else "send_messages_in_threads"
    )
    missing = {
        name: f"**{title}** ({purpose})"
        for name, (title, purpose) in _USED.items()
        if name != unused and not getattr(interaction.app_permissions, name)
    }
    if not missing or (essential_only and missing.keys().isdisjoint(_ESSENTIAL)):
        return ""
    return f"In this channel I lack {', '.join(missing.values())}. A server admin can grant that."
