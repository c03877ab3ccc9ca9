"""The message path under dpytest, a second and independent stand-in for Discord."""

import discord
import discord.ext.test as dpytest

from bot.app import create_bot
from bot.domain.people import Person
from cogs.play.listening import Listening


async def test_a_message_is_answered(settings, model):
    bot = create_bot(settings)
    bot._connection._intents.members = True
    bot._connection.member_cache_flags = discord.MemberCacheFlags(voice=False)
    await bot._async_setup_hook()
    await bot.add_cog(Listening(bot))
    dpytest.configure(bot)
    bot._connection.loop = bot.loop
    channel = dpytest.get_config().channels[0]
    table = await bot.game.start(str(channel.guild.id), str(channel.id), Person("1", "Ana"), "Test")
    try:
        model.script("The door opens.")
        await dpytest.message("((one moment))")
        await dpytest.message("I knock.")
        await table.idle()
        told = [each.content async for each in channel.history() if each.author == bot.user]
        assert told == ["The door opens."]
        assert len(model.requests) == 1
    finally:
        await dpytest.empty_queue()
        await bot.game.close()
