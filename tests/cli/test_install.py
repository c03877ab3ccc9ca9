"""Longtale installs and runs where a compiled package has no wheel."""

import sys

import pytest

import start
from tests.support.bot_process import BotProcess
from tests.support.loopback_discord import LoopbackDiscord

# Stands in for pip: notes what it is asked for, and fails with the given words if that includes onnxruntime.
PIP = """
import sys
print(*sys.argv[3:], file=open(sys.argv[1], "a"))
sys.exit(sys.argv[2] if "onnxruntime" in " ".join(sys.argv[3:]) else 0)
"""
NO_WHEEL = "ERROR: No matching distribution found for onnxruntime>=1.20"


@pytest.mark.parametrize(
    ("said", "is_settled"), [(NO_WHEEL, True), (f"WARNING: Retrying\n{NO_WHEEL}", False)]
)
def test_the_install_goes_on_and_says_what_is_lost(tmp_path, monkeypatch, capfd, said, is_settled):
    asked = tmp_path / "asked"
    monkeypatch.setattr(start, "PIP", [sys.executable, "-S", "-c", PIP, str(asked), said])
    assert start.install(for_tests=False) == is_settled
    assert "keyword alone" in capfd.readouterr().err
    required, *others = asked.read_text().splitlines()
    assert "discord.py" in required and "xllamacpp" not in required
    assert any("--only-binary" in each and "xllamacpp" in each for each in others)


def test_a_turn_is_played_with_none_of_the_optional_packages(tmp_path, model):
    modules = [name.replace("pystemmer", "Stemmer") for names in start.OPTIONAL for name in names]
    prelude = f"sys.modules.update(dict.fromkeys({modules}))"
    with LoopbackDiscord() as discord, BotProcess(tmp_path, discord, model, prelude=prelude) as bot:
        bot.wait_until(lambda: "is connected" in bot.output)
        discord.command("Ana", "campaign start")
        bot.wait_until(lambda: any(message["components"] for message in discord.bot_messages()))
        discord.say("Ana", "I push the door.")
        bot.wait_until(lambda: any("The tale goes on" in each["content"] for each in discord.bot_messages()))
        bot.wait_until(lambda: "Play goes on with keyword search" in bot.output)
    assert "Traceback" not in bot.output
