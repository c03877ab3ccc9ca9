"""`/safety`: anyone can pause the scene or keep a topic out, and nobody is told who."""

import discord
from discord import app_commands

from bot.domain.people import Person
from bot.engine.party import hosting, safety
from bot.engine.party.safety import TOPIC_LIMIT
from bot.engine.permissions import may
from bot.engine.table import delivery_state
from bot.engine.table.table import Table
from bot.engine.text import clip
from cogs.core.admission import IN_ANY_CHANNEL, Admission, CountsAs, Seat, Where, admits
from cogs.core.client import Interaction, Longtale
from cogs.core.lookups import table_and_person
from cogs.delivery.stage import stage_of
from cogs.ui.answers import COLOUR, answer, plain, small, update
from cogs.ui.controls import Press, control, option, text_field, view_of
from cogs.ui.splitting import clipped

_ABOUT = (
    "**Pause the scene** stops play at once, and the GM steers away when it resumes.\n"
    "**Keep a topic out** binds the GM from its next reply. The table can read this list.\n"
    "You need give no reason, and nobody is told who it was, not even the host."
)
_PAUSED = (
    "⏸️ **Someone has paused the scene.** Nobody needs to say who or why. Nothing said here is a move for now.\n"
    + small(
        "The host resumes when the table is ready, and the GM will steer away. "
        "`/safety` keeps a topic out for good, and afterwards `/undo` takes the last turn back."
    )
)


@admits(IN_ANY_CHANNEL)
@app_commands.command(name="safety", description="Pause the scene or keep a topic out, anonymously")
async def show_safety(interaction: Interaction) -> None:
    """Open the safety panel."""
    embed, view = await _panel(*await table_and_person(interaction))
    await answer(interaction, embed=embed, view=view)


@control("safety_pause", admits=IN_ANY_CHANNEL)
async def PAUSE(press: Press) -> None:
    """Pause the scene, and tell the table without saying who did."""
    table = press.table
    await press.interaction.response.defer()
    told = "Play was already paused. The GM will steer away from this scene when it resumes."
    if await safety.pause_scene(table):
        told = "The scene is paused. Nobody is told that it was you."
        # Not a follow-up: Discord shows who set one of those off.
        await stage_of(table).say(_PAUSED, RESUME.button(table, "Resume"))
    await _redraw(press, told)


@control("safety_resume")
async def RESUME(press: Press) -> None:
    """Resume a paused scene, as the host."""
    await hosting.resume(press.table, press.person)
    await delivery_state.skip_to(press.table, press.interaction.id)
    await update(press.interaction, small("The scene was paused here."))
    await answer(press.interaction, "▶️ Play goes on.", private=False)


@control("safety_topic", admits=IN_ANY_CHANNEL)
async def ASK_TOPIC(press: Press) -> None:
    """Open the form for a topic to keep out."""
    field = text_field("topic", "Topic", hint="Such as: harm to animals", limit=TOPIC_LIMIT, required=True)
    await press.interaction.response.send_modal(SAVE_TOPIC.form(press.table, "Keep a topic out", [field]))


@control(
    "safety_save", admits=Admission(where=Where.ANY_CHANNEL, seat=Seat.NOT_REMOVED, counts_as=CountsAs.CHANGE)
)
async def SAVE_TOPIC(press: Press) -> None:
    """Add a topic to those that the GM keeps out."""
    await safety.keep_out(press.table, press.fields["topic"])
    await _redraw(press, "The GM will keep that out from its next reply.")


@control("safety_allow")
async def ALLOW(press: Press) -> None:
    """Take a topic off the list, as the host, and tell the table."""
    topic = await safety.allow(press.table, press.person, int(press.chosen[0]))
    await _redraw(press)
    # Whoever asked for it is relying on it, and only the table can be told.
    await answer(press.interaction, small(f"No longer kept out of the story: {plain(topic)}"), private=False)


async def _redraw(press: Press, text: str | None = None) -> None:
    embed, view = await _panel(press.table, press.person)
    await update(press.interaction, text, embed=embed, view=view)


async def _panel(table: Table, person: Person) -> tuple[discord.Embed, discord.ui.View]:
    topics = await safety.topics(table)
    listed = "".join(f"\n- {plain(clip(topic, 140))}" for topic in topics.values())
    about = f"{_ABOUT}\n\n**Kept out**{listed}" if topics else _ABOUT
    items = [
        PAUSE.button(table, "Pause the scene", style=discord.ButtonStyle.danger),
        ASK_TOPIC.button(table, "Keep a topic out"),
    ]
    if topics and may(person, table.campaign):
        choices = [option(topic, str(number)) for number, topic in topics.items()]
        items.append(ALLOW.select(table, "Take a topic off the list", choices))
    return discord.Embed(title="Safety", description=clipped(about, 4096), colour=COLOUR), view_of(*items)


async def setup(bot: Longtale) -> None:
    """Add `/safety`."""
    bot.tree.add_command(show_safety)
