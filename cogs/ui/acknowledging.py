"""Acknowledges an interaction within Discord's three seconds, however long its handler takes."""

import asyncio
from typing import Any

import discord

from bot.domain.errors import LongtaleError
from bot.engine.table.worker import Worker
from cogs.core.client import Interaction, Longtale

# The other half of the three seconds is for the way here and back.
ACKNOWLEDGE_AFTER_SECONDS = 1.5


class AcknowledgingResponse(discord.InteractionResponse[Longtale]):
    """An interaction's `response` that defers by itself if the handler has not responded in time.

    Deferring again does nothing, so a handler need not know whether that has happened.
    """

    def __init__(self, interaction: Interaction) -> None:
        super().__init__(interaction)
        self.responding = asyncio.Lock()
        self.is_thinking = False  # a placeholder stands where the first answer will go
        self.thinks_privately = False
        self.form_id = ""  # of the form that it opened
        self._watch = Worker(f"acknowledging {interaction.id}", self._defer_late)

    def watch(self) -> None:
        """Start the timer after which it defers by itself."""
        self._watch.nudge_in(ACKNOWLEDGE_AFTER_SECONDS)

    async def stop_watching(self) -> None:
        """Stop that timer, letting a deferral under way finish."""
        await self._watch.close(grace=ACKNOWLEDGE_AFTER_SECONDS)

    async def defer(self, *, ephemeral: bool = False, thinking: bool = False) -> Any:
        """Acknowledge the interaction, unless that has been done."""
        async with self.responding:
            if self.is_done():
                return None
            deferred = await super().defer(ephemeral=ephemeral, thinking=thinking)
            self.is_thinking = self.type is discord.InteractionResponseType.deferred_channel_message
            self.thinks_privately = ephemeral
            return deferred

    async def send_modal(self, modal: discord.ui.Modal, /) -> Any:
        """Open a form. Refuses if it has already deferred, when Discord allows none."""
        async with self.responding:
            if self.is_done():
                raise LongtaleError("I was too busy to open that form in the time Discord allows. Try again.")
            self.form_id = modal.custom_id
            return await super().send_modal(modal)

    async def _defer_late(self) -> None:
        """Defer privately, since nobody knows yet what the answer will be. A control needs no placeholder."""
        await self.defer(ephemeral=True, thinking=self._parent.message is None)


def response_of(interaction: Interaction) -> AcknowledgingResponse:
    """Get an interaction's self-deferring response. From the first call on, it is `interaction.response` too."""
    if not isinstance(response := interaction.response, AcknowledgingResponse):
        # discord.py has no hook for this, and caches the property in that slot.
        response = interaction._cs_response = AcknowledgingResponse(interaction)  # type: ignore[attr-defined]
    return response
