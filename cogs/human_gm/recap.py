"""The recap that a human GM reads, and may reword, before the table is given it."""

import discord

from bot.engine.human_gm import recap_drafts
from bot.engine.human_gm.recap_drafts import RECAP_LIMIT, RecapDraft
from bot.engine.permissions import require_gm
from cogs.core.admission import REQUEST
from cogs.human_gm.screen_parts import back_button
from cogs.ui.answers import COLOUR, update
from cogs.ui.controls import Press, control, text_field, view_of


async def _show(press: Press, draft: RecapDraft) -> None:
    table, embed = (
        press.table,
        discord.Embed(title="Draft of the recap", description=draft.text, colour=COLOUR),
    )
    span = f"Turns {draft.first:,} to {draft.last:,}" if draft.last > draft.first else f"Turn {draft.last:,}"
    behind = " · the story has changed since you edited it" * draft.is_behind
    view = view_of(
        POST.button(table, "Post it", style=discord.ButtonStyle.success),
        EDIT.button(table, "Edit", style=discord.ButtonStyle.primary),
        DRAFT.button(table, "Write again", "afresh"),
        back_button(table),
    )
    await update(
        press.interaction, embed=embed.set_footer(text=f"{span} · not posted yet{behind}"), view=view
    )


@control("gm_recap", admits=REQUEST)
async def DRAFT(press: Press) -> None:
    """Show the draft, which the scribe writes if need be."""
    require_gm(press.person, press.table.campaign, "write the session's recap")
    await press.interaction.response.defer()
    await _show(press, await recap_drafts.draft(press.table, press.person, afresh=bool(press.argument)))


@control("gm_recap_edit")
async def EDIT(press: Press) -> None:
    """Open the form with the draft's text."""
    text = (await recap_drafts.current(press.table, press.person)).text
    field = text_field("text", "Recap", text, limit=RECAP_LIMIT, required=True)
    await press.interaction.response.send_modal(SAVE.form(press.table, "Edit the recap", [field]))


@control("gm_recap_save")
async def SAVE(press: Press) -> None:
    """Save the GM's wording, and show it."""
    await _show(press, await recap_drafts.revise(press.table, press.person, press.fields["text"]))


@control("gm_recap_post")
async def POST(press: Press) -> None:
    """Give the table the recap."""
    await recap_drafts.publish(press.table, press.person)
    await update(
        press.interaction, "Posted. The next recap begins from here.", view=view_of(back_button(press.table))
    )
