"""The real process, against a loopback Discord that keeps Discord's rules of time, visibility and access."""

import json
import sqlite3
import threading
from contextlib import closing

from benchmarks.channel import replay
from cogs.delivery.typing_indicator import RENEW_SECONDS
from tests.ops.helpers import begin, play, texts, wait_for
from tests.support import loopback_discord
from tests.support.bot_process import HURRIED
from tests.support.discord_limits import over_limits
from tests.support.discord_payloads import BOT_ID
from tests.support.loopback_discord import CHANNEL, EPHEMERAL, GUILD, LOADING
from tests.support.model_server import Answer, HttpError, prompt_text

THREAD, OTHER_THREAD = CHANNEL + 1, CHANNEL + 2
MENTION = f"<@{BOT_ID}>"


def labelled(discord, label):
    return [each for each in discord.bot_messages() if f'"{label}"' in json.dumps(each["components"])]


def test_a_slow_command_is_acknowledged_and_each_answer_is_seen_by_whom_it_is_for(
    start, discord, model, tmp_path
):
    with start() as bot:
        bot.wait_until(lambda: discord.logins)
        begin(bot, discord)
        play(bot, discord, model, "It opens.")
        with closing(sqlite3.connect(tmp_path / f"data/servers/{GUILD}/campaigns/1.db", timeout=30)) as other:
            other.execute("BEGIN IMMEDIATE")
            discord.command("Ben", "act", action="I follow.")
            bot.wait_until(lambda: any(each.get("flags", 0) & LOADING for each in discord.bot_messages()))
        assert wait_for(bot, discord, "I follow.") in discord.seen_by_all()
        wait_for(bot, discord, "The tale goes on")

        model.script(HttpError(401))
        discord.command("Ben", "gm", question="How far is it?")
        assert wait_for(bot, discord, "key")["flags"] & EPHEMERAL
    assert not any(
        each.get("flags", 0) & LOADING or each["content"] == "…" for each in discord.bot_messages()
    )
    assert discord.broken == []


def test_typing_is_renewed_through_tool_rounds_redos_and_questions(start, discord, model, monkeypatch):
    assert RENEW_SECONDS < loopback_discord.TYPING_SECONDS
    monkeypatch.setattr(loopback_discord, "TYPING_SECONDS", 0.5)
    hurried = "import cogs.delivery.typing_indicator\ncogs.delivery.typing_indicator.RENEW_SECONDS = 0.1"
    with start(prelude=HURRIED + hurried) as bot:
        bot.wait_until(lambda: discord.logins)
        begin(bot, discord)
        works = {
            "A turn.": lambda: discord.say("Ana", "I knock."),
            "A redo.": lambda: discord.command("Ana", "redo"),
            "An answer.": lambda: discord.say("Ana", f"{MENTION} ((how far is it?))"),
        }
        for told, ask in works.items():
            gate, enough = threading.Event(), len(discord.typed[CHANNEL]) + 3
            look_first = [Answer(calls=[("roll", {"who": "Ana", "dice": "d20", "label": "Luck"})])]
            model.script(*look_first * (told == "A turn."), Answer(told, gate=gate))
            ask()
            bot.wait_until(lambda enough=enough: len(discord.typed[CHANNEL]) >= enough)
            gate.set()
            wait_for(bot, discord, told)
            bot.wait_until(lambda: not discord.is_typing())

        before = len(discord.typed[CHANNEL])
        model.script(Answer("For you alone, and slowly.", delay=0.05))
        discord.command("Ana", "whisper", text="I palm the key.")
        wait_for(bot, discord, "For you alone")
        assert len(discord.typed[CHANNEL]) == before


def test_private_and_locked_threads(start, discord, model):
    discord.channels |= {THREAD: GUILD, OTHER_THREAD: GUILD}
    discord.threads |= {THREAD, OTHER_THREAD}
    discord.private |= discord.threads
    with start() as bot:
        bot.wait_until(lambda: discord.logins)
        discord.command("Ana", "campaign start", THREAD)
        assert wait_for(bot, discord, "mention @Longtale", THREAD)["flags"] & EPHEMERAL
        discord.say("Ana", MENTION, THREAD)
        begin(bot, discord, THREAD)
        play(bot, discord, model, "Once it was added.", THREAD)

        discord.remove_bot_from(THREAD)
        discord.command("Ana", "campaign status", THREAD)
        bot.wait_until(
            lambda: "I am not in this private thread" in str(discord.bot_messages(THREAD)[-1]["embeds"])
        )
        model.script("Heard late.")
        discord.say("Ana", "I speak while it is out.", THREAD)
        discord.say("Ana", MENTION, THREAD)
        wait_for(bot, discord, "Heard late.", THREAD)
        assert "I speak while it is out." in prompt_text(model.requests[-1])

        discord.manages_threads = True
        begin(bot, discord, OTHER_THREAD)
        play(bot, discord, model, "It joined by itself.", OTHER_THREAD)

        discord.locked.add(OTHER_THREAD)
        model.script("Kept until it is unlocked.")
        discord.say("Ana", "I wait.", OTHER_THREAD)
        bot.wait_until(lambda: discord.direct)
        discord.locked.clear()
        wait_for(bot, discord, "Kept until it is unlocked.", OTHER_THREAD)
    assert len(discord.direct) == 1
    assert "Traceback" not in bot.output
    assert discord.broken == []


def test_a_blocked_post_or_a_delayed_edit_holds_up_no_later_reply(start, discord, model):
    discord.harmful_links.add("bad.example")
    discord.automod_words.add("zounds")
    with start() as bot:
        bot.wait_until(lambda: discord.logins)
        begin(bot, discord)
        for reply, shown in {
            "See https://bad.example/map now.": "See (link) now.",
            "Why, zounds!": "AutoMod",
        }.items():
            model.script(reply)
            discord.say("Ana", "I ask.")
            assert "⚠️" in wait_for(bot, discord, shown)["content"]
        old = bot.wait_until(
            lambda: [each for each in labelled(discord, "Redo") if "AutoMod" in each["content"]]
        )[0]

        discord.slow_edits[old["id"]] = 3600
        for number in range(3):
            latest = play(bot, discord, model, f"Reply {number}.")
        assert discord.requests.count(("PATCH", f"/channels/{CHANNEL}/messages/{old['id']}")) <= 2

        discord.slow_edits[latest["id"]] = 3600
        model.script("Told again.")
        discord.command("Ana", "redo")
        wait_for(bot, discord, "Told again.")
        bot.wait_until(lambda: "Reply 2." not in texts(discord))
    told = [each["content"] for each in discord.seen_by_all() if each["content"]]
    assert told[2:] == ["Reply 0.", "Reply 1.", "Told again."]
    assert "Traceback" not in bot.output
    assert discord.broken == []


def test_a_reply_to_the_gm_is_not_a_mention(start, discord, model):
    with start() as bot:
        bot.wait_until(lambda: discord.logins)
        begin(bot, discord)
        told = play(bot, discord, model, "The inn is dark.")
        discord.say("Ben", "((nice one))", reply_to=told)
        discord.say("Ben", "", reply_to=told)  # a sticker
        model.script(Answer(calls=[("wait", {})]))
        discord.say("Ben", "Shall we, Ana?", reply_to=told)
        bot.wait_until(
            lambda: len(texts(discord)) > 1 or any("reactions" in path for _, path in discord.requests)
        )
    assert (texts(discord), len(model.requests)) == (["The inn is dark."], 2)


def test_the_loopback_knows_the_limits():
    field = {"name": "a", "value": "b" * 1024}
    menu = {"custom_id": "x", "options": [{"label": "a", "value": "a"}] * 26}
    assert over_limits({"content": "a" * 2000, "embeds": [{"fields": [field] * 5}]}) == []
    assert over_limits({"embeds": [{"fields": [field] * 6}], "components": [{"components": [menu]}]}) == [
        "the embeds' text is 6150, over 6000",
        "choices is 26, over 25",
    ]


def test_a_channels_log_is_played_from_start_to_end(tmp_path):
    said = [
        (0, "ana", "*The ferry scrapes the bank.*"),
        (5, "ben", "((sorry, late))\nI cast off."),
        (9, "ben", "!cast light"),
        (10, "dice", "Which one did you mean?"),
        (12, "ben", "2"),
        (150, "ana", "https://example.org/cat.gif"),
        (155, "ana", "...I wait"),
    ]
    rows = [{"second": at, "author": who, "bot": who == "dice", "content": text} for at, who, text in said]
    (log := tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = replay(log, tmp_path, speed=200, prelude=HURRIED)
    assert [move for _, move in result.heard if move] == [said[0][2], "I cast off.", "...I wait"]
    assert result.turns and not any(result.faults.values()), result.faults
