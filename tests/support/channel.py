"""The real cogs in a simulated Discord server."""

from contextlib import asynccontextmanager

import discord
import simcord
from simcord.backend import serializers

from bot.app import create_bot
from tests.support.engine import EngineTable

SETTLE_SECONDS = 12  # a shorter timer is waited out; a longer one needs advance_time


class Room:
    """Ana, Ben and Cho are ordinary members. Max has Manage Server."""

    request, prompt = EngineTable.request, EngineTable.prompt
    turns, waiting = EngineTable.turns, EngineTable.waiting
    fill, chapters, summary = EngineTable.fill, EngineTable.chapters, EngineTable.summary

    def __init__(self, env, bot, settings, model):
        self.env, self.bot, self.settings, self.model = env, bot, settings, model
        self.guild = env.create_guild()
        self.channel = self.guild.create_text_channel("the-tavern")
        self.ana, self.ben, self.cho = (self.join(name) for name in ("Ana", "Ben", "Cho"))
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.max = self.guild.add_member(env.create_user("Max"), roles=[managers])

    def join(self, name, *, bot=False):
        return self.guild.add_member(self.env.create_user(name, bot=bot))

    @property
    def table(self):
        here = (
            each for each in self.bot.game.open_tables() if each.branch.channel_id == str(self.channel.id)
        )
        return next((each for each in here if each.branch.holds_channel), None)

    @property
    def posts(self):
        """The bot's messages that everyone sees, oldest first."""
        history = self.channel.history(viewer=self.cho)
        return [each for each in history if each.author.id == self.bot.user.id and not each.flags.ephemeral]

    @property
    def told(self):
        """The text of those that have any."""
        return [each.content for each in self.posts if each.content]

    async def play(self, text, *answers, by=None):
        self.model.script(*answers)
        return await (by or self.ana).send(self.channel, text)

    async def slash(self, command, *, by=None, **options):
        return await (by or self.ana).slash(self.channel, command, **options)

    async def restart(self):
        await self.bot.game.close(grace=0)
        self.bot = create_bot(self.settings)
        await self.env.restart_bot(self.bot)


def labels(message):
    """Of its buttons."""
    return [each.label for row in message.components for each in row.children if hasattr(each, "label")]


@asynccontextmanager
async def channel_table(settings, model, *, start=True):
    """A room outside a fixture, for screenshots and benchmarks."""
    bot = create_bot(settings)
    async with simcord.run(bot, settle_timeout=SETTLE_SECONDS) as env:
        room = Room(env, bot, settings, model)
        try:
            if start:
                await room.slash("campaign start")
            yield room
        finally:
            await room.bot.game.close(grace=0)


def custom_id(message, word):
    """Of its first component whose id holds the word."""
    return next(
        each.custom_id for row in message.components for each in row.children if word in each.custom_id
    )


async def send_control(room, member, kind, data):
    """Use a control from a new message, whether or not the member was ever shown it."""
    panel = await room.bot.get_channel(room.channel.id).send("A panel.")
    stored = room.env.backend.get_message(room.channel.id, panel.id)
    extra = {"message": dict(serializers.message_payload(room.env.backend, stored))}
    return await member._dispatch_interaction(
        kind.value, room.channel, data, extra=extra, source_message_id=panel.id
    )
