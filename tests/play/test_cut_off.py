"""While Discord will not let the bot read or post."""

from types import SimpleNamespace

import discord
import pytest
from simcord.backend.models import Overwrite

from tests.state.helpers import text_of
from tests.support.channel import labels
from tests.support.model_server import Answer, HttpError
from tests.table.helpers import go_deaf, moves_by_turn

MESSAGES = "/channels/*/messages"


async def heard(room):
    return sorted(move for turn in await moves_by_turn(room) for move in turn)


def to_host(room):
    return [each.content for each in room.ana.user.dm_channel.history()]


def failures(room):
    return [each for each in room.posts if "Try again" in labels(each)]


async def miss_a_move(room):
    await room.play("I knock.")
    go_deaf(room)
    await room.play("I hide the key.", by=room.ben)


async def test_play_goes_on_while_history_is_shut_and_what_was_missed_is_read_later(room):
    await miss_a_move(room)
    room.env.inject_error("GET", MESSAGES, status=403, code=50001, times=None)
    await room.restart()
    await room.play("I look around.", by=room.cho)
    await room.play("I sit.", by=room.cho)
    await room.slash("undo", by=room.cho)
    await room.restart()
    assert await heard(room) == ["Ana: I knock.", "Cho: I look around."]
    assert len(to_host(room)) == 1

    room.env.backend.faults.clear()
    await room.env.advance_time(400)
    await room.restart()
    assert await heard(room) == ["Ana: I knock.", "Ben: I hide the key.", "Cho: I look around."]


async def allow(room, **permissions):
    """As an admin would, for the bot in this channel."""
    allowed, denied = discord.PermissionOverwrite(**permissions).pair()
    room.env.backend.set_overwrite(
        room.channel.id, Overwrite(room.bot.user.id, 1, allowed.value, denied.value)
    )
    await room.env.settle()


async def test_history_is_read_as_soon_as_the_permission_is_granted(room):
    await miss_a_move(room)
    await allow(room, read_message_history=False)
    await room.restart()
    await room.play("I look around.", by=room.cho)
    assert "Ben: I hide the key." not in await heard(room)
    await allow(room, read_message_history=True)
    assert await heard(room) == ["Ana: I knock.", "Ben: I hide the key.", "Cho: I look around."]


async def test_what_was_said_while_the_channel_was_hidden_is_read(room):
    await room.play("I knock.")
    await allow(room, view_channel=False)
    listening = room.bot.get_cog("Listening")
    room.bot.remove_listener(listening.on_message)
    await room.play("I hide the key.", by=room.ben)
    room.bot.add_listener(listening.on_message)
    await allow(room, view_channel=True)
    assert await heard(room) == ["Ana: I knock.", "Ben: I hide the key."]


@pytest.mark.parametrize(("status", "restarts"), [(503, False), (403, False), (503, True)])
async def test_a_failure_is_told_once_when_discord_is_back(room, status, restarts):
    room.env.inject_error("POST", f"/channels/{room.channel.id}/messages", status=status, times=None)
    await room.play("I go in.", HttpError(401))
    await room.env.advance_time(100)
    assert len(to_host(room)) == (status == 403)
    room.env.backend.faults.clear()
    await (room.restart() if restarts else room.env.advance_time(400))
    assert len(failures(room)) == 1
    await room.restart()
    (notice,) = failures(room)
    room.model.script("It opens.")
    await room.ana.click(notice, label="Try again")
    assert room.told == ["It opens."]


async def test_a_failure_that_has_been_overtaken_is_not_told(room):
    room.env.inject_error("POST", MESSAGES, status=503, times=None)
    await room.play("I go in.", HttpError(401))
    await room.play("I follow.", "It opens.", by=room.ben)
    room.env.backend.faults.clear()
    await room.env.advance_time(400)
    assert room.told == ["It opens."]


async def test_a_failed_redo_and_a_refused_question_are_told_late(room):
    await room.play("I go in.", "It opens.")
    room.env.inject_error("POST", MESSAGES, status=503, times=None)
    room.model.script(HttpError(401))
    await room.slash("redo")
    await room.play(f"{room.bot.user.mention} ((how far?))", "A mile.")
    room.env.backend.faults.clear()
    await room.env.advance_time(400)
    assert "The earlier reply stands" in room.told[1]
    assert room.told[2:] == ["A mile."]


async def test_a_failed_whisper_that_reached_nobody_follows_the_next_command(room):
    for path in (MESSAGES, "/webhooks/*"):
        room.env.inject_error("POST", path, status=403, times=None)
    room.model.script(HttpError(401))
    await room.slash("whisper", text="I palm the key.", by=room.ben)
    room.env.backend.faults.clear()
    await room.restart()
    assert "moves are kept" not in text_of(await room.slash("help"))
    assert "moves are kept" in text_of(await room.slash("help", by=room.ben))
    assert "moves are kept" not in text_of(await room.slash("help", by=room.ben))
    assert room.told == []


async def test_a_reply_that_is_refused_for_no_known_reason_holds_up_no_other(room, monkeypatch):
    send = room.bot.http.send_message

    async def refusing(channel_id, *, params):
        if params.payload.get("content") == "Something odd." or params.payload.get("embeds"):
            raise discord.HTTPException(SimpleNamespace(status=400, reason="Bad Request"), {"code": 50035})
        return await send(channel_id, params=params)

    monkeypatch.setattr(room.bot.http, "send_message", refusing)
    await room.play("I knock.", "Something odd.")
    await room.play(
        "I go in.",
        Answer(calls=[("set_scene", {"place": "A hall", "time": "Noon", "present": []})]),
        "A hall.",
    )
    reply, hall, tracker = room.told
    assert ("the GM's reply" in reply, hall.startswith("A hall."), "the tracker" in tracker) == (True,) * 3
