"""The Privacy panel under `/help`: what is stored and where it goes, and erasing one's own part."""

import discord

from bot.domain.phrases import Count
from bot.domain.policies import OperatorPolicy
from bot.engine.admin.erasure import Erased, erase_on
from bot.engine.text import plural
from cogs.core.admission import ON_ANY_SERVER
from cogs.ui.answers import COLOUR, answer, plain, update
from cogs.ui.controls import Item, ServerPress, server_control, view_of

WHAT_IS_ERASED = (
    "Moves, whispers, characters, pins, words typed into `/world` and a human GM's own posts and notes go, from "
    "every branch. The summaries, chapters and facts that drew on them are written again. The bot's replies to "
    "the whole table stay, and so do messages in Discord. This cannot be undone."
)


def in_a_line(terms: OperatorPolicy) -> str:
    """Say in one sentence what is stored, and to whom it is sent."""
    sent = f"sent to {terms.recipient}" if terms.recipient else "sent to no one else"
    return f"Moves, names and the story are stored on the operator's machine, and {sent}."


@server_control("privacy", admits=ON_ANY_SERVER)
async def PRIVACY(press: ServerPress) -> None:
    """Show what is stored, who gets it, who can read it and how long it is kept."""
    terms = press.house.policy
    embed = discord.Embed(title="Privacy", colour=COLOUR)
    for name, text in {
        "Stored": (
            "Your Discord id and display name; your moves and whispers, with their earlier wordings; your "
            "characters and pins; the GM's replies, and the summaries, facts and search index made from all that. "
            "Under a human GM, also their posts and notes, and other bots' rolls. "
            "Out-of-character chat and other channels are not stored."
        ),
        "Sent": (
            f"The story, names and questions go to {terms.recipient}, to write replies and summaries."
            if terms.recipient
            else "Nowhere but back to Discord: the model runs on the operator's machine."
        ),
        "Who can read it": "The table, apart from whispers and a GM's notes. The operator can read everything.",
        "Kept": (
            "Until the host deletes the campaign, or you erase your part. A server's data is deleted "
            f"{Count(terms.grace_days, 'day')} after it removes the bot. "
            "The operator's backups may last longer."
        ),
    }.items():
        embed.add_field(name=name, value=text, inline=False)
    items: list[Item] = [ASK.button(None, "Erase my moves…")]
    if terms.privacy_url:
        items.append(discord.ui.Button(label="The operator's privacy notice", url=terms.privacy_url))
    await answer(press.interaction, embed=embed, view=view_of(*items))


@server_control("erase_ask", admits=ON_ANY_SERVER)
async def ASK(press: ServerPress) -> None:
    """Ask the person to confirm erasing their part."""
    confirm = ERASE.button(None, "Erase for good", style=discord.ButtonStyle.danger)
    text = f"Erase your part in every campaign on this server? {WHAT_IS_ERASED}"
    await update(press.interaction, text, view=view_of(confirm, CANCEL.button(None, "Cancel")))


@server_control("erase", admits=ON_ANY_SERVER)
async def ERASE(press: ServerPress) -> None:
    """Erase the person's part in every campaign on this server."""
    await update(press.interaction, "Erasing…")
    erased = await erase_on(press.interaction.client.game, press.server.id, press.person.id)
    await update(press.interaction, outcome(erased))


@server_control("erase_cancel", admits=ON_ANY_SERVER)
async def CANCEL(press: ServerPress) -> None:
    """Close the question, and erase nothing."""
    await update(press.interaction, "Nothing was erased.")


def outcome(erased: Erased) -> str:
    """Say what an erasure removed, and what it could not finish."""
    done = "Nothing was found to erase."
    if erased.branches:
        where = Count(erased.branches, "branch", "branches")
        done = f"Erased: {plural(erased.moves, 'move')} and all that went with them, in {where}."
    return "\n".join(
        [done, *(f"⚠️ Not finished, so try again later: {plain(each)}" for each in erased.faults)]
    )
