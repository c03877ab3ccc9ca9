"""The one place where errors become messages: for commands, controls, forms, typed messages and edits."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
import structlog
from discord import app_commands

from bot.domain.errors import LongtaleError
from bot.domain.phrases import ENGLISH, Language, Phrase
from bot.engine.table.table import Table
from cogs.core.client import Interaction
from cogs.ui.acknowledging import response_of
from cogs.ui.answers import answer, notice_text
from cogs.ui.blocked_text import blocked_because
from cogs.ui.controls import text_to_hand_back
from cogs.ui.form_recovery import hand_back

log = structlog.get_logger()


def explain(problem: LongtaleError | Phrase, language: Language = ENGLISH) -> str:
    """Put a refusal or a failure into words that are fit for Discord. Whatever it quotes of users' stays text."""
    return notice_text(problem.worded(language))


async def report(interaction: Interaction, error: Exception) -> None:
    """Tell whoever used a command or a control why it failed. A refusal hands back what was typed into a form."""
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    with suppress(discord.HTTPException):
        if not isinstance(cause, LongtaleError):
            await answer(interaction, explain(_failure(cause, interaction.id)))
        elif typed := text_to_hand_back(interaction):
            await hand_back(interaction, explain(cause), typed)
        else:
            await answer(interaction, explain(cause))
    await response_of(interaction).stop_watching()


async def report_to_author(table: Table, error: Exception, reply: Callable[[str], Awaitable[None]]) -> None:
    """Tell the author of a typed or edited message, through `reply`, why nothing came of it."""
    if isinstance(error, LongtaleError):
        await reply(explain(error))
        return
    log.error("message not handled", exc_info=error, **table.ids)
    failure = Phrase(
        "Something went wrong on my side, so the GM has not heard that. The operator's log has the details."
    )
    await reply(explain(failure))


def _failure(error: Exception, interaction_id: int) -> Phrase:
    """What to say of an error that is no refusal. One that Discord does not account for is logged."""
    if why := blocked_because(error):
        return Phrase("I cannot show that: {why}.", why=why)
    if isinstance(error, discord.Forbidden):
        return Phrase(
            "Discord would not let me do that. `/campaign status` names any permission I lack here."
        )
    log.error("interaction failed", interaction=interaction_id, exc_info=error)
    return Phrase("Something went wrong on my side. The operator's log has it under {id}.", id=interaction_id)
