"""`/campaign import`, `export` and `chapters`: bringing a story in, and taking it away."""

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager

import discord
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.party import moves
from bot.engine.permissions import require
from bot.engine.table import delivery_state
from bot.engine.table.table import Wake
from bot.engine.transfer.importing import chapter_backlog
from bot.engine.transfer.importing.adventure_import import AdventureReport
from bot.engine.transfer.importing.bundle import Report
from bot.engine.transfer.importing.importer import Destination
from bot.formats import transfer
from bot.formats.decoding import SIZE_LIMIT, no_larger
from bot.formats.transfer import Form, Parcel
from cogs.campaign import setup_card
from cogs.campaign.group import campaign
from cogs.core.admission import IN_ANY_CHANNEL, Admission, PrivateThread, admits
from cogs.core.bot_permissions import lacking
from cogs.core.client import Interaction
from cogs.core.lookups import latest_table_and_person, person_of, table_and_person
from cogs.delivery.posting import UNREACHABLE
from cogs.transfer import import_report
from cogs.ui.answers import answer, plain

_FORMS = {
    Form.ARCHIVE: "Archive: everything, to keep or to import elsewhere",
    Form.SCENARIO: "Scenario: the setting and cards, to share",
    Form.HTML: "Book: the story as a web page",
    Form.MARKDOWN: "Book: the story in Markdown",
    Form.SYSTEM: "Game system: its rules as a file, to edit or share",
}
_ABOUT = {
    Form.ARCHIVE: "The whole campaign, less other players' whispers. It holds the GM's secrets, so take care who "
    "opens it. `/campaign import` brings it back.",
    Form.SCENARIO: "The setting, with none of the story. Another table starts from it with `/campaign import`.",
    Form.HTML: "The story as the whole table saw it. Download it and open it in a browser.",
    Form.MARKDOWN: "The story as the whole table saw it.",
    Form.SYSTEM: "The game system, as text that you can edit. `/campaign system` tries such a file, and "
    "`/campaign import` plays by it.",
}
_TRANSFERRING = Phrase("importing or exporting for this server")
_PART = "A further file of an adventure, or part of an export that was split"
_DETECTED, _ADVENTURE = "detected", "adventure"
_IMPORTED_AS = {
    _ADVENTURE: "Adventure: for the GM to run, hidden from players",
    _DETECTED: "Whatever it is: lore, a card, a chat, notes, a game system or an archive",
}
# Discord counts the whole request against its limit, not the file alone.
_ENVELOPE = 16 * 1024
_busy: set[int | None] = set()


@contextmanager
def alone_in(place_id: int | None, doing: str | Phrase) -> Iterator[None]:
    """Allow one such job at a time in a server or a channel, as each can take much memory and time."""
    if place_id in _busy:
        raise LongtaleError("I am already {doing}. Try again when that has finished.", doing=doing)
    _busy.add(place_id)
    try:
        yield
    finally:
        _busy.discard(place_id)


@admits(Admission(private_thread=PrivateThread.MUST_JOIN))
@campaign.command(
    name="import",
    description="Bring in an adventure, lore, a character card, a chat, notes, a game system or an archive",
)
@app_commands.describe(
    file="From SillyTavern, AI Dungeon, NovelAI, KoboldAI, DiscordChatExporter or Longtale, or your notes",
    gm="In a channel's log, who was the GM",
    part2=_PART,
    part3=_PART,
    part4=_PART,
    part5=_PART,
    form="Choose Adventure for one in Markdown, text, PDF or DOCX (default: whatever the file is)",
    pages="Of an adventure in a PDF, the pages to take, such as 12-40",
)
@app_commands.rename(form="as")
@app_commands.choices(form=[app_commands.Choice(name=name, value=key) for key, name in _IMPORTED_AS.items()])
async def import_(
    interaction: Interaction,
    file: discord.Attachment,
    gm: str | None = None,
    part2: discord.Attachment | None = None,
    part3: discord.Attachment | None = None,
    part4: discord.Attachment | None = None,
    part5: discord.Attachment | None = None,
    form: str = _DETECTED,
    pages: app_commands.Range[str, 1, 100] | None = None,
) -> None:
    """Import an attached file, the parts of one or the files of an adventure, and report what came of it."""
    to = destination(interaction)
    before = await to.table()
    if not before and (missing := lacking(interaction, essential_only=True)):
        await answer(interaction, missing)
        return
    if pages and form != _ADVENTURE:
        raise LongtaleError("A range of pages is for an adventure. Use `/campaign import as:adventure`.")
    attached = [each for each in (file, part2, part3, part4, part5) if each]
    no_larger(sum(each.size for each in attached), SIZE_LIMIT, "A file")
    await interaction.response.defer(ephemeral=True, thinking=True)
    try:
        parts = [Parcel(each.filename, await each.read()) for each in attached]
    except UNREACHABLE:
        raise LongtaleError("Discord would not give me that file. Attach it again.") from None
    result: Report | AdventureReport
    with alone_in(interaction.guild_id, _TRANSFERRING):
        if form == _ADVENTURE:
            table, result = await transfer.import_adventure(to, parts, pages=pages)
        else:
            table, result = await transfer.import_file(to, transfer.joined(parts), gm=gm)
    if table is not before:
        await delivery_state.skip_to(table, interaction.id)
    if form != _ADVENTURE:  # it has no turns to index, and must not set the planner to work
        table.wake(Wake.BACKGROUND)
    await import_report.show_report(interaction, table, result)
    if table is not before and await moves.has_begun(table):
        text = f"**{plain(table.campaign.name)}** goes on here. Just type what your character does."
        await answer(interaction, text, private=False)
    elif table is not before:
        await setup_card.post(interaction, table)
    else:
        await setup_card.refresh(interaction.client, table)
    table.wake(Wake.STAGE)  # the tracker comes under the card


def destination(interaction: Interaction, name: str | None = None) -> Destination:
    """Describe where an import goes: this channel, for the person who asked."""
    server_id, channel_id = str(interaction.guild_id), str(interaction.channel_id)
    return Destination(interaction.client.game, server_id, channel_id, person_of(interaction.user), name)


@admits(IN_ANY_CHANNEL)
@campaign.command(
    description="Take away an archive, a scenario to share, the game system, or the story as a book"
)
@app_commands.describe(
    form="What to make (default: an archive)",
    spoilers="Put hidden cards and files, the Story Background and the Author's Note in a scenario",
)
@app_commands.rename(form="as")
@app_commands.choices(
    form=[app_commands.Choice(name=name, value=form.value) for form, name in _FORMS.items()]
)
async def export(interaction: Interaction, form: str = Form.ARCHIVE.value, spoilers: bool = False) -> None:
    """Send the campaign as a file, zipped or in parts if it is over Discord's upload limit."""
    table, person = await latest_table_and_person(interaction)
    require(person, table.campaign, "export the campaign")
    await interaction.response.defer(ephemeral=True, thinking=True)
    with alone_in(interaction.guild_id, _TRANSFERRING):
        file, left_out = await transfer.export_file(table, person, Form(form), spoilers=spoilers)
    parts = await asyncio.to_thread(transfer.within_limit, file, interaction.filesize_limit - _ENVELOPE)
    text = f"{_ABOUT[Form(form)]} {left_out}"
    if len(parts) > 1:
        text += (
            f"\nIt is over Discord's upload limit, so it comes in {len(parts)} parts. Keep them together: "
            "Longtale imports them as one, and 7-Zip opens them from the first."
        )
    elif parts[0] is not file:
        text += "\nIt is zipped, to fit Discord's upload limit."
    for part in parts:
        upload = discord.File(io.BytesIO(part.data), part.name)
        await answer(interaction, text if part is parts[0] else "", file=upload)


@campaign.command(description="Write the chapters and summary of an imported story, after seeing the cost")
async def chapters(interaction: Interaction) -> None:
    """Show what writing an imported story's chapters would cost, and ask whether to."""
    table, person = await table_and_person(interaction)
    await interaction.response.defer(ephemeral=True, thinking=True)
    cost = await chapter_backlog.require_estimate(table, person)
    await answer(interaction, import_report.offer(cost), view=import_report.choices(table))
