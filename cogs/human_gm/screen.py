"""What `/gm` opens with no question: a human GM's screen, and for anyone else, who has the seat."""

from typing import Any

import discord

from bot.domain.people import Person
from bot.engine.human_gm import gm_whispers
from bot.engine.party import wishes
from bot.engine.permissions import is_human_gm, may
from bot.engine.table.table import Table
from cogs.human_gm import fight, notes, recap, rolls, seat, whispers
from cogs.human_gm.screen_parts import SCREEN_NAME
from cogs.memory.since_last_post import since_button
from cogs.ui.answers import COLOUR, answer, update
from cogs.ui.controls import Press, control, view_of
from cogs.ui.embed_parts import FIELD_LIMIT, chunks, fitted

_HOW = (
    "**Just post.** What you write here is the story, and I keep the notes. "
    "I leave out `((asides))` and commands to other bots."
)


async def screen(table: Table, person: Person) -> dict[str, Any]:
    """Draw what this person is shown, as a message's embed and view."""
    if not is_human_gm(person, table.campaign):
        embed, items = seat.seat_page(table, person)
        if person.id in table.options.gm_ids:
            items += [notes.NOTES.button(table, "Notes"), whispers.WHISPERS.button(table, "Whispers", 0)]
        elif table.options.human_gm or not may(person, table.campaign):
            items.append(since_button(table))
        return {"embed": embed, "view": view_of(*items)}
    embed = discord.Embed(title="GM screen", description=_HOW, colour=COLOUR)
    if wanted := [fitted(f"{name}: {text}", 200) for name, text in await wishes.latest_answers(table)]:
        embed.add_field(name="Wanted next time", value="\n".join(chunks(wanted, FIELD_LIMIT)[0]))
    new = len(await gm_whispers.untold(table, person.id))
    view = view_of(
        rolls.ASK.button(table, "Ask for a roll", emoji="🎲", row=0),
        rolls.SECRET.button(table, "Secret roll", emoji="🙈", row=0),
        whispers.WHISPERS.button(table, f"Whispers ({new} new)" if new else "Whispers", 0, emoji="🤫", row=1),
        notes.NOTES.button(table, "Notes", emoji="📝", row=1),
        fight.FIGHT.button(table, "Fight", emoji="⚔️", row=2),
        recap.DRAFT.button(table, "Recap", emoji="🌙", row=2),
        seat.SEAT.button(table, "Seat", emoji="🪑", row=2),
    )
    return {"embed": embed, "view": view}


@control(SCREEN_NAME)
async def SCREEN(press: Press) -> None:
    """Open the screen in a new private message, or go back to it from one of its pages."""
    await (update if press.argument else answer)(press.interaction, **await screen(press.table, press.person))
