"""`/help`: the game in one screen."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from cogs.core.admission import ON_ANY_SERVER, admits
from cogs.core.client import Interaction, Longtale
from cogs.privacy.commands import PRIVACY, in_a_line
from cogs.ui.answers import COLOUR, answer
from cogs.ui.controls import view_of

_TYPING = (
    "**Just type what your character does.** Moves made close together are answered together. "
    "👀 means the GM has seen yours and is waiting for more: mention it or press **Go on** for an answer."
)
_COMMANDS_ONLY = (
    "**Say what your character does with `/act`.** Moves made close together are answered together. "
    "👀 means the GM has seen yours and is waiting for more: press **Go on** for an answer."
)
_WITH_HUMAN_GM = (
    "**A person is the GM here.** Play as you always do: I never narrate, and only keep the notes."
)
_NOTE_KEEPING = {
    "The story": (
        "The GM's posts, your own and other bots' rolls are the story. Edit or delete a message and it follows.\n"
        "I leave out `((an aside))`, a post that starts with `//` or `ooc:`, and commands to other bots."
    ),
    "Memory": (
        "`/recap` tells the story so far, or what happened since your last post. "
        "`/recall` answers a question about it, with links."
    ),
    "Sheets and dice": "`/sheet` shows, makes and edits characters. `/roll d20+dex` rolls. `/world` has the rest.",
    "The table": (
        "`/whisper` reaches the GM in private. `/party` joins, leaves or steps away. "
        "`/safety` pauses the scene or keeps a topic out, anonymously."
    ),
    "For the GM": "`/gm` opens your screen: rolls, whispers, notes, fights, the recap, co-GMs and handing me the seat.",
}
_SECTIONS = {
    "Sheets and dice": (
        "`/sheet` shows, makes and edits characters. `/roll d20+dex` rolls, and the GM sees it.\n"
        "In a fight, type what you do or press **Fight** to tap it. `/fight` also sets who rolls your dice.\n"
        "`/world` has what the GM tracks, and your handouts. `/remember` pins a fact for good."
    ),
    "Memory": (
        "`/recap` tells the story so far. `/recall` answers a question about it, with links.\n"
        "`/world find:` shows what is known of a person, place or thing, and lets you correct it."
    ),
    "Second thoughts": (
        "`/redo` and `/undo` take back the latest turn. Edit or delete your message and the story follows.\n"
        "A message's **Apps** menu can inspect, edit, branch or delete from there."
    ),
    "The table": (
        "`/party` joins, leaves or steps away, and is where the host sets the pace: live, rounds or manual.\n"
        "`/whisper` makes a secret move. `/safety` pauses the scene or keeps a topic out, anonymously.\n"
        "Say “we have two hours” and the GM paces the evening. “That's it for tonight” offers a wrap-up."
    ),
    "Out of character": (
        "The GM does not hear `((an aside))`, or a post that starts with `//` or `ooc:`.\n"
        "`/gm` asks about the rules or the scene without moving the story."
    ),
    "Hosting": (
        "`/campaign start` begins a campaign here, and makes you its host. "
        "With `gm:` a person runs it, and I keep the notes.\n"
        "`/campaign rules` shows the game system's rules, and `system` drafts your own.\n"
        "`/campaign edit` sets the scenario, and `settings` everything else. "
        "`/context` shows what the GM reads, and `/usage` what it costs.\n"
        "`/campaign import` brings in lore or a story, `adopt` this channel's past play, and `export` takes it away."
    ),
}


@admits(ON_ANY_SERVER)
@app_commands.command(name="help", description="How to play")
async def show_help(interaction: Interaction) -> None:
    """Explain how to play, by typing or with `/act` according to what the bot may read."""
    opening = _TYPING if interaction.client.intents.message_content else _COMMANDS_ONLY
    sections = _SECTIONS
    with suppress(LongtaleError):  # help is given even where the server's file cannot be read
        table = await interaction.client.table_at(interaction.guild_id, interaction.channel_id)
        if table and table.options.human_gm:
            by_command = (
                "" if interaction.client.intents.message_content else " I hear only what is said with `/act`."
            )
            opening, sections = _WITH_HUMAN_GM + by_command, _NOTE_KEEPING
    embed = discord.Embed(title="How to play", description=opening, colour=COLOUR)
    for name, text in sections.items():
        embed.add_field(name=name, value=text, inline=False)
    embed.set_footer(text=in_a_line(interaction.client.game.house.policy))
    await answer(interaction, embed=embed, view=view_of(PRIVACY.button(None, "Privacy")))


async def setup(bot: Longtale) -> None:
    """Add `/help`."""
    bot.tree.add_command(show_help)
