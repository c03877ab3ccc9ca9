import socket
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from cogs.delivery.preview import CARET
from tests.support.loopback_discord import CHANNEL


def texts(discord, channel=CHANNEL):
    return [each["content"] for each in discord.bot_messages(channel) if each["content"]]


def wait_for(bot, discord, words, channel=CHANNEL):
    """A finished message of the bot's."""

    def finished():
        found = (each for each in discord.bot_messages(channel) if words in each["content"])
        return next((each for each in found if CARET not in each["content"]), None)

    return bot.wait_until(finished)


def begin(bot, discord, channel=CHANNEL):
    discord.command("Ana", "campaign start", channel)
    bot.wait_until(lambda: any(each["components"] for each in discord.bot_messages(channel)))


def play(bot, discord, model, reply, channel=CHANNEL):
    model.script(reply)
    discord.say("Ana", f"I bring about: {reply}", channel)
    return wait_for(bot, discord, reply, channel)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def get(port, path):
    try:
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}", timeout=30) as answer:
            return answer.status, answer.read().decode()
    except HTTPError as error:
        with error:
            return error.code, ""
