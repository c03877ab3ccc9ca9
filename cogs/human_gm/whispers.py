"""Whispers under a human GM: taking a player's to the GMs, and the GM's page for reading and answering them."""

import discord

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.story import MoveKind, Turn
from bot.engine.human_gm import gm_whispers
from bot.engine.permissions import is_human_gm, require_gm
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.core.lookups import person_of
from cogs.delivery import private_messages
from cogs.human_gm.screen_parts import back_button, chosen_member
from cogs.ui.answers import COLOUR, answer, plain, small, update
from cogs.ui.controls import Item, Press, control, text_field, view_of
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import AtEnds, Direction, Page, Pager
from cogs.ui.splitting import length

_A_PAGE = 3
_PAGE_ROOM = 3750  # for their words, in an embed's 4,096 characters
_PAGER = Pager({Direction.ON: "Earlier", Direction.BACK: "Later"}, AtEnds.STOP)
_WHISPER = "whisper to a player"


async def whisper_to_gm(interaction: Interaction, table: Table, person: Person, text: str) -> None:
    """Save a player's whisper for the GMs. `pass_on` then takes it to them."""
    await gm_whispers.to_gm(table, person, text)
    note = small("No other player can read it. `/whisper` with no text rereads your whispers.")
    await answer(interaction, f"🤫 Whispered to the GM.\n{note}")


async def pass_on(interaction: Interaction, table: Table) -> None:
    """Take to the GMs what this player has just told them in secret, and say so if it reached none of them."""
    reached = []
    for gm_id in table.options.gm_ids:
        for turn in await gm_whispers.untold(table, gm_id):
            if turn.audience == str(interaction.user.id):
                text, reply = _for_gm(turn), _reply_button(table, turn)
                reached.append(
                    await private_messages.send(interaction.client, table, gm_id, text, reply, kept_in="/gm")
                )
                await gm_whispers.note_told(table, gm_id, [turn] * reached[-1])
    if reached and not any(reached):
        await answer(
            interaction,
            "Discord does not let me message the GM. It waits for them in `/gm`: tell them to look.",
        )


async def follow_command(interaction: Interaction, table: Table) -> None:
    """Follow a GM's command with the whispers that found no way to them."""
    gm_id = str(interaction.user.id)
    for turn in (await gm_whispers.untold(table, gm_id))[:_A_PAGE]:
        await answer(interaction, _for_gm(turn), view=view_of(_reply_button(table, turn)))
        await gm_whispers.note_told(table, gm_id, [turn])


async def whisper_to_player(
    interaction: Interaction, table: Table, gm: Person, to: discord.Member, text: str
) -> None:
    """Send a GM's whisper, and tell them whether it arrived."""
    require_gm(gm, table.campaign, _WHISPER)
    turn = await gm_whispers.to_player(table, gm, _player(to), text)
    told = f"🤫 Whispered to {plain(to.display_name)}."
    if not await gm_whispers.has_reached(table, turn):
        told += (
            " Discord does not let me message them, so it comes with their next command, such as `/whisper`."
        )
    await answer(interaction, told)


async def open_form(interaction: Interaction, table: Table, gm: Person, to: discord.Member) -> None:
    """Open the form in which a GM writes to one player."""
    require_gm(gm, table.campaign, _WHISPER)
    field = text_field("text", "Only they will see this", limit=gm_whispers.ANSWER_LIMIT, required=True)
    await interaction.response.send_modal(SEND.form(table, f"Whisper to {_player(to).name}", [field], to.id))


async def whispers_page(table: Table, gm: Person, number: int) -> tuple[discord.Embed, discord.ui.View]:
    """Draw a page of the GM's whispers. The first has the latest."""
    require_gm(gm, table.campaign, "read the GM's whispers", or_standing_by=True)
    shown, total = await gm_whispers.read_back(table, gm, number * _A_PAGE, _A_PAGE)
    embed = discord.Embed(title="Whispers", colour=COLOUR)
    page = Page.of_list(number, total, _A_PAGE)
    texts = [turn.narration or " ".join(move.text for move in turn.moves) or "(erased)" for _, turn in shown]
    room = _PAGE_ROOM if length(plain("\n".join(texts))) <= _PAGE_ROOM else _PAGE_ROOM // len(texts)
    said = []
    for (name, turn), words in zip(shown, texts, strict=True):
        heading = f"{'To' if turn.narration else 'From'} {fitted(name, 40)}"
        said.append(f"**{heading}** <t:{int(turn.created_at)}:R>\n{fitted(words, room)}")
    embed.description = "\n\n".join(said) or "None yet."
    items = [WRITE.member_select(table, "Whisper to…")] * is_human_gm(gm, table.campaign)
    items += [*_PAGER.buttons(WHISPERS, table, page, lambda to, _: to), back_button(table)]
    return embed.set_footer(text=page.note or None), view_of(*items)


def _player(member: discord.Member) -> Person:
    if member.bot:
        raise LongtaleError("A whisper goes to a player, and that is a bot.")
    return person_of(member)


def _for_gm(turn: Turn) -> str:
    (move,) = turn.moves
    verb = "rolls in secret" if move.kind is MoveKind.ROLL else "whispers"
    return f"🤫 **{plain(move.speaker)}** (<@{move.player_id}>) {verb}:\n{plain(move.text)}"


def _reply_button(table: Table, turn: Turn) -> Item:
    return WRITE.button(table, "Reply", turn.audience, style=discord.ButtonStyle.primary)


@control("gm_whispers")
async def WHISPERS(press: Press) -> None:
    """Turn to a page of whispers."""
    embed, view = await whispers_page(press.table, press.person, int(press.argument))
    await update(press.interaction, embed=embed, view=view)


@control("gm_whisper_write")
async def WRITE(press: Press) -> None:
    """Open the form for a whisper to the player who was chosen, or who is being answered."""
    await open_form(press.interaction, press.table, press.person, await chosen_member(press))


@control("gm_whisper_send")
async def SEND(press: Press) -> None:
    """Send the whisper that was written."""
    async with private_messages.opened(press.table, press.interaction):
        to = await chosen_member(press)
        await whisper_to_player(press.interaction, press.table, press.person, to, press.fields["text"])
