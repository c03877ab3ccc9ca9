import pytest
from discord.http import Route

from bot.cli.doctor import doctor
from bot.settings import Settings
from tests.support.own_servers import MODEL, OllamaServer


@pytest.fixture
def check_up(discord, model, monkeypatch, capsys):
    monkeypatch.setattr(Route, "BASE", f"{discord.url}/api")

    async def run(**changes):
        given = {
            "DISCORD_TOKEN": discord.token,
            "ANTHROPIC_API_KEY": model.key,
            "ANTHROPIC_BASE_URL": model.url,
        }
        status = await doctor(Settings(_env_file=None, **given | changes))
        return status, [line.split(maxsplit=2) for line in capsys.readouterr().out.splitlines()]

    return run


async def test_all_is_well_at_no_cost(game, check_up, discord, model):
    status, lines = await check_up()
    assert status == 0
    assert {subject for verdict, subject, _ in lines if verdict == "ok"} >= {
        "token", "intent", "key", "model", "search", "databases",
    }  # fmt: skip
    assert not (discord.logins or model.requests)


@pytest.mark.parametrize(
    ("changes", "subject"),
    [
        ({"DISCORD_TOKEN": "s3cret"}, "token"),
        ({"ANTHROPIC_API_KEY": "s3cret"}, "key"),
        ({"scribe_model": "claude-hiaku"}, "model"),
        ({"data_dir": f"{__file__}/data"}, "disk"),
        ({}, "intent"),
    ],
)
async def test_each_fault_fails_its_own_check(check_up, discord, changes, subject):
    discord.allows_message_content = bool(changes)
    status, lines = await check_up(**changes)
    assert status == 1
    assert [each for verdict, each, _ in lines if verdict == "FAIL"] == [subject]
    assert "s3cret" not in str(lines)


async def test_a_key_with_no_workspace_fails_with_the_api_s_reason(check_up, model):
    model.workspace = "wrkspc_01Tale"
    status, lines = await check_up()
    ((subject, text),) = [(subject, text) for verdict, subject, text in lines if verdict == "FAIL"]
    assert (status, subject) == (1, "key")
    assert "ANTHROPIC_WORKSPACE_ID" in text and model.rejected[0] in text
    assert (await check_up(ANTHROPIC_WORKSPACE_ID=model.workspace))[0] == 0


async def test_a_retired_model_fails_and_a_deprecated_one_warns(check_up, model):
    model.lifecycles = {"claude-sonnet-5-6": "deprecated", "claude-haiku-5-5": "retired"}
    status, lines = await check_up()
    assert (status, [verdict for verdict, subject, _ in lines if subject == "model"]) == (1, ["warn", "FAIL"])


async def test_a_window_too_small_for_tools_says_what_is_lost(check_up):
    with OllamaServer() as server:
        status, lines = await check_up(
            ANTHROPIC_API_KEY=None, ANTHROPIC_BASE_URL=server.url, narrator_model=MODEL
        )
    ((verdict, text),) = [(verdict, text) for verdict, subject, text in lines if subject == "model"]
    assert (status, verdict) == (0, "warn")
    assert "no dice" in text and "OLLAMA_CONTEXT_LENGTH" in text
