"""Released functions and classes that the product no longer uses, each made of what has replaced it.

`bot/compat/aliases.py` leads their old paths here. Nothing else in `cogs` may import this module.
"""

from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace

import discord

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.state import Entity
from bot.engine.state.history import HistoryLine
from bot.engine.table.table import Table
from cogs.core import admission
from cogs.core.admission import TYPED_MOVE, Admission, Attempt, PrivateThread, Where
from cogs.core.client import Interaction
from cogs.core.errors import explain
from cogs.party.round_card import ROUND_CARD
from cogs.play.incoming_messages import TYPED_QUESTION
from cogs.ui.controls import Control, Item, Press, control_named
from cogs.ui.embed_parts import history_embed
from cogs.ui.form_recovery import hand_back
from cogs.ui.paging import ARROWS, Page
from cogs.world.pinned_tracker import TRACKER


async def admit(interaction: Interaction, name: str, table: Table | None = None) -> None:
    """Raise unless the person may use what has that name: a command with its slash, or a control without."""
    if name.startswith("/"):
        tree = interaction.client.tree
        commands = {f"/{each.qualified_name}": each for each in (*tree.walk_commands(), *tree.get_commands())}
        declared = replace(admission.admission_of(commands.get(name)), private_thread=PrivateThread.IGNORE)
    else:
        declared = control_named(name).admits
        if table is None and declared.where is not Where.ANY_SERVER:
            declared = admission.IN_ANY_CHANNEL
    await admission.admit_interaction(interaction, declared, table)


async def admit_question(table: Table, person: Person) -> None:
    """Raise unless the person may type a question to the GM, and count it."""
    await _admit_anywhere(TYPED_QUESTION, table, person, table.house.clock())


async def admit_move(table: Table, person: Person, at: float) -> None:
    """Raise unless the person may type a move, and count it."""
    await _admit_anywhere(TYPED_MOVE, table, person, at)


async def _admit_anywhere(declared: Admission, table: Table, person: Person, at: float) -> None:
    attempt = Attempt(table.house, table.server, table, (), person, at)
    await admission.enforce(replace(declared, where=Where.ANY_SERVER), attempt)


@asynccontextmanager
async def keeping_text(press: Press) -> AsyncIterator[None]:
    """Answer a refusal within the block, with the form's text. Every form now does that by itself."""
    try:
        yield
    except LongtaleError as error:
        await hand_back(press.interaction, explain(error), press.fields.values())


def pager(
    control: Control, table: Table, number: int, pages: int, argument: Callable[[int], str]
) -> list[Item]:
    """Make Previous and Next buttons."""
    return ARROWS.buttons(
        control, table, Page(number, max(pages, 1)), lambda to, way: f"{argument(to)}:{way}"
    )


def page_note(number: int, pages: int) -> str:
    """Say which page it is, if there are several."""
    return Page(number, pages).note


def history_page(thing: Entity, log: Sequence[HistoryLine], number: int) -> tuple[discord.Embed, int, int]:
    """Draw a page of a thing's history. Returns the embed, its page's number and how many pages there are."""
    embed, page = history_embed(thing, log, number)
    return embed, page.number, page.count


class PinnedBoard:
    """One table's pinned tracker."""

    def __init__(self, client: discord.Client, table: Table) -> None:
        self._client = client
        self._table = table

    async def sync(self) -> None:
        """Post or edit it, if it has changed."""
        await TRACKER.sync(self._client, self._table)

    async def was_among(self, deleted: Collection[int]) -> bool:
        """Whether it was among these deleted messages. If so, the next sync posts it again."""
        return await TRACKER.was_among(self._table, deleted)

    async def look_for(self) -> None:
        """Check that it is still there. If not, the next sync posts it again."""
        await TRACKER.look_for(self._client, self._table)


sync_round_card = ROUND_CARD.sync
round_card_was_among = ROUND_CARD.was_among
