import io
import signal
import socket
import threading
from functools import partial

import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from bot.cli.run import run
from bot.domain.errors import SetupError
from bot.settings import Settings
from cogs.core.bot_permissions import invite_url
from tests.support.bot_process import BotProcess
from tests.support.discord_payloads import BOT_ID
from tests.support.loopback_discord import LoopbackDiscord
from tests.support.model_server import Answer, prompt_text


@pytest.fixture
def discord():
    with LoopbackDiscord() as server:
        yield server


@pytest.fixture
def start(tmp_path, discord, model):
    return partial(BotProcess, tmp_path, discord, model)


@pytest.fixture
def refusal(tmp_path, discord, model, monkeypatch):
    """Run the bot in this process, which is much quicker, and return the message it gave up with."""

    def refusal(address=discord.url, **changes):
        monkeypatch.setattr(Route, "BASE", f"{address}/api")
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", URL(f"{address}/gateway").with_scheme("ws"))
        given = {
            "DISCORD_TOKEN": discord.token,
            "ANTHROPIC_API_KEY": model.key,
            "data_dir": tmp_path / "data",
        }
        with pytest.raises(SetupError) as caught:
            run(Settings(_env_file=None, ANTHROPIC_BASE_URL=model.url, **given | changes))
        assert "s3cret" not in str(caught.value)
        return str(caught.value)

    monkeypatch.setattr("sys.stdin", io.StringIO())
    return refusal


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"DISCORD_TOKEN": None}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "s3cret"}, "Discord did not accept DISCORD_TOKEN"),
        ({"DISCORD_TOKEN": "s3cret\nsecond line"}, "Discord did not accept DISCORD_TOKEN"),
        ({"ANTHROPIC_API_KEY": "s3cret"}, "did not accept the key"),
        ({"scribe_model": "claude-hiaku"}, "There is no model called claude-hiaku"),
    ],
)
def test_a_wrong_setting_gets_a_plain_message(refusal, changes, message):
    assert message in refusal(**changes)


def test_a_data_folder_that_cannot_be_made(tmp_path, refusal):
    (tmp_path / "file").touch()
    assert "LONGTALE_DATA_DIR" in refusal(data_dir=tmp_path / "file" / "data")


def test_discord_out_of_reach(refusal, discord):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Discord cannot be reached" in refusal(f"http://127.0.0.1:{closed.getsockname()[1]}")
    discord.gateway_is_up = False
    assert "Discord cannot be reached" in refusal()


def test_a_missing_intent_offers_commands_alone(start, refusal, discord):
    discord.allows_message_content = False
    assert "LONGTALE_MESSAGE_CONTENT=false" in refusal()
    with start(LONGTALE_MESSAGE_CONTENT="false") as bot:
        bot.wait_until(lambda: discord.logins)
        bot.process.send_signal(signal.SIGINT)
        assert bot.finish() == 0, bot.output


def test_a_refusal_exits_with_status_1(start):
    with start(DISCORD_TOKEN="s3cret") as bot:
        assert bot.finish() == 1
    assert "Discord did not accept DISCORD_TOKEN" in bot.output.splitlines()[-1]
    assert "Traceback" not in bot.output


def test_a_story_is_played_stopped_in_mid_turn_and_continued(start, refusal, discord, model):
    def shown(text):
        return any(text in message["content"] for message in discord.bot_messages())

    gate = threading.Event()
    model.script(Answer("The door creaks open on a cold hall.", gate=gate), "A candle gutters.")
    with start() as bot:
        bot.wait_until(lambda: discord.logins)
        discord.command("Ana", "campaign start")
        bot.wait_until(lambda: any(message["components"] for message in discord.bot_messages()))
        discord.say("Ana", "I push the door.")
        bot.wait_until(lambda: model.requests)

        assert "Another Longtale bot is running" in refusal()

        bot.process.terminate()
        bot.wait_until(lambda: "Stopping" in bot.output)
        gate.set()
        assert bot.finish() == 0, bot.output
    assert shown("The door creaks open on a cold hall.")
    assert invite_url(BOT_ID) in bot.output
    for unwanted in ("Traceback", "push the door", "cold hall", discord.token, model.key):
        assert unwanted not in bot.output

    with start() as bot:
        bot.wait_until(lambda: discord.logins == 2)
        discord.say("Ana", "I step inside.")
        bot.wait_until(lambda: shown("A candle gutters."))
    assert "cold hall" in prompt_text(model.requests[-1])
    assert discord.unknown == model.rejected == []
