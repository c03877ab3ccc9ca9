import os
import ssl
import stat

import aiohttp
import discord
import pytest
from dotenv import dotenv_values

from bot.cli import first_start
from bot.domain.errors import SetupError
from bot.settings import Settings
from tests.support import discord_payloads
from tests.support.bot_process import BotProcess
from tests.support.loopback_discord import LoopbackDiscord
from tests.support.model_server import ModelServer


@pytest.fixture
def portal(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith(("ANTHROPIC_", "DISCORD_", "LONGTALE_"))]:
        monkeypatch.delenv(name)
    with LoopbackDiscord() as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"{server.url}/api")
        yield server


@pytest.fixture
def type_in(monkeypatch):
    def type_in(*lines):
        left = list(lines)

        def read(prompt):
            if not left:
                raise EOFError
            return left.pop(0)

        monkeypatch.setattr(first_start, "getpass", read)
        monkeypatch.setattr("builtins.input", read)

    return type_in


def test_the_first_start_asks_checks_saves_and_connects(tmp_path, portal):
    env = tmp_path / ".env"
    env.write_text("# Mine\nDISCORD_TOKEN=\nLONGTALE_LOG_LEVEL=warning")
    with (
        ModelServer() as model,
        BotProcess(tmp_path, portal, model, terminal=True, DISCORD_TOKEN=None, ANTHROPIC_API_KEY=None) as bot,
    ):
        for token in ("", "not-the-token", portal.token):
            bot.answer("Discord token: ", token)
        for key in ("sk-wrong", f" {model.key} "):
            bot.answer("Claude key: ", key)
        for cap in ("lots", "-5", "nan", "$7.50"):
            bot.answer("Monthly cap in US dollars [25]: ", cap)
        bot.wait_until(lambda: "is connected and in 1 server. Next, type /campaign start" in bot.output)

    assert "Discord did not accept" in bot.output
    assert "did not accept the key" in bot.output
    assert portal.token not in bot.output
    assert model.key not in bot.output
    assert stat.S_IMODE(env.stat().st_mode) == 0o600
    assert env.read_text().splitlines() == [
        "# Mine",
        f"DISCORD_TOKEN={portal.token}",
        "LONGTALE_LOG_LEVEL=warning",
        f"ANTHROPIC_API_KEY={model.key}",
        "LONGTALE_MONTHLY_USD=7.5",
        "LONGTALE_SERVER_MONTHLY_USD=7.5",
    ]


def test_without_a_key_no_cap_is_asked_for(portal, type_in, capsys):
    portal.allows_message_content = False
    type_in(portal.token, "")
    settings = first_start.set_up(Settings())
    assert settings.discord_token.get_secret_value() == portal.token
    assert dotenv_values(".env") == {"DISCORD_TOKEN": portal.token}
    assert "LONGTALE_MESSAGE_CONTENT=false" in capsys.readouterr().out


def test_giving_up_saves_nothing(tmp_path, portal, type_in):
    type_in(portal.token)
    with pytest.raises(SetupError, match="nothing was saved"):
        first_start.set_up(Settings())
    assert not (tmp_path / ".env").exists()


@pytest.mark.parametrize("key_is_set", [False, True])
def test_a_workspace_is_asked_for_when_the_api_asks(portal, type_in, model, monkeypatch, capsys, key_is_set):
    model.workspace = "wrkspc_01Tale"
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    if key_is_set:
        monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    type_in(portal.token, *[model.key] * (not key_is_set), "Default", "wrkspc_other", " wrkspc_01Tale ", "")
    assert first_start.set_up(Settings()).anthropic_workspace_id == "wrkspc_01Tale"
    said = capsys.readouterr().out
    assert all(reason in said for reason in model.rejected) and len(model.rejected) == 3


def test_a_retired_model_does_not_pass(portal, type_in, model, monkeypatch, capsys):
    model.lifecycles["claude-haiku-5-5"] = "retired"
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    type_in(portal.token, model.key, "")
    assert first_start.set_up(Settings()).anthropic_api_key is None
    assert "claude-haiku-5-5 has been retired" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("is_public", "servers", "warns"), [(True, [], True), (True, [7], False), (False, [], False)]
)
def test_a_bot_that_strangers_can_use_is_warned_of(
    portal, type_in, monkeypatch, capsys, is_public, servers, warns
):
    private = discord_payloads.application
    monkeypatch.setattr(
        discord_payloads, "application", lambda *given: private(*given) | {"bot_public": is_public}
    )
    type_in(portal.token, "")
    first_start.set_up(Settings(allowed_servers=servers))
    said = capsys.readouterr().out
    assert ("The bot is public" in said) == warns
    assert said.index("Install Link") < said.index("Public Bot") < said.index("Reset Token")


def test_a_certificate_that_cannot_be_verified_names_the_cure():
    with (
        pytest.raises(SetupError, match=r"Install Certificates\.command"),
        first_start.plain_discord_errors(),
    ):
        raise aiohttp.ClientConnectorCertificateError(None, ssl.SSLCertVerificationError())
