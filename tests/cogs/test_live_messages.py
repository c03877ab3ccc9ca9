"""The one self-updating message, tried through a third kind that the test adds."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.engine.table import live_messages
from bot.engine.table.live_messages import LiveName, Shown
from bot.store.campaign import meta
from bot.store.maintenance.copy_scrub import CopyFor, scrub_copy
from cogs.delivery import stage
from cogs.delivery.live_message import Content, LiveMessage
from cogs.delivery.posting import digest
from tests.cogs.helpers import files_using
from tests.table.helpers import card, set_pace

NAME = "round of a fight"


@pytest.fixture
def fight(room, monkeypatch):
    state = SimpleNamespace(text=None, key="first")
    monkeypatch.setitem(meta.KEYS, NAME, meta.Scope.DELIVERY)

    async def draw(table):
        pings = [str(room.ben.id)]
        return state.text and Content(digest=digest(state.text), text=state.text, key=state.key, pings=pings)

    async def show(text, key="first"):
        """Returns the requests that it took."""
        state.text, state.key, before = text, key, len(room.env.http_requests)
        await room.table.stage.sync()
        made = [each.method for each in room.env.http_requests[before:]]
        await room.env.settle()
        return made

    monkeypatch.setattr(stage, "LIVE_MESSAGES", (*stage.LIVE_MESSAGES, LiveMessage(NAME, "fight", draw)))
    return show


def pings(room):
    sent = [each.json for each in room.env.http_requests if isinstance(each.json, dict)]
    return sum(len(each.get("allowed_mentions", {}).get("users", ())) for each in sent)


async def test_it_is_posted_edited_only_when_changed_replaced_and_removed(room, fight):
    assert await fight(None) == []
    assert await fight("Ana is up.") == ["POST"]
    assert await fight("Ana is up.") == []
    assert await fight("Ben is up.") == ["PATCH"]
    assert (room.told, pings(room)) == (["Ben is up."], 1)
    assert await fight("Ben is up.", key="second") == ["POST", "DELETE"]
    assert (room.told, pings(room)) == (["Ben is up."], 2)
    assert await fight(None) == ["DELETE"]
    assert room.told == []


@pytest.mark.parametrize("while_down", [False, True])
async def test_it_comes_back_when_deleted_and_pings_nobody_again(room, fight, while_down):
    await fight("Ana is up.")
    first = room.posts[-1]
    if while_down:
        await room.bot.remove_cog("World")
    await room.bot.http.delete_message(room.channel.id, first.id)
    await room.env.settle()
    assert (room.told == []) == while_down
    await room.restart()
    assert (room.told, pings(room)) == (["Ana is up."], 1)
    assert room.posts[-1].id != first.id


async def test_a_send_that_was_never_recorded_is_repeated_with_its_nonce(room, fight, monkeypatch):
    monkeypatch.setattr(room.table, "house", replace(room.table.house, clock=lambda: 0))
    await fight("Ana is up.")
    await live_messages.note_shown(room.table, NAME, None)
    await fight("Ana is up.")
    first, second = (each.json["nonce"] for each in room.env.http_requests[-2:])
    assert first == second


async def test_the_stored_shapes_are_those_of_the_release(room):
    await room.slash("sheet create", name="Mira")
    await room.play("We arrive.", "The inn is dark.")
    await set_pace(room, "Rounds")
    async with room.table.db.read() as sql:
        tracker, round_card = await meta.get(sql, "board"), await meta.get(sql, "round card")
    assert tracker.keys() == {"channel_id", "message_id", "digest"}
    assert round_card.keys() == {"channel_id", "message_id", "key", "digest"}
    assert round_card["digest"] == digest(card(room).content)

    async with room.table.db.write() as sql:
        await meta.put(sql, "board", {"channel_id": "1", "message_id": None, "digest": "a"})
        await meta.put(sql, "round card", {"channel_id": "1", "message_id": 2, "key": "", "digest": "b"})
    assert await live_messages.shown(room.table, LiveName.TRACKER) == Shown("1", None, "a")
    assert await live_messages.shown(room.table, LiveName.ROUND_CARD) == Shown("1", 2, "b", "")


async def test_a_new_branch_forgets_the_cards_but_not_the_tracker(game):
    for name in LiveName:
        await live_messages.note_shown(game.table, name, Shown("1", 2, "a"))
    async with game.table.db.write() as sql:
        await scrub_copy(sql, CopyFor.BRANCH)
    assert [name for name in LiveName if await live_messages.shown(game.table, name)] == [LiveName.TRACKER]


def test_every_name_is_listed_and_known_to_erasure_and_export():
    assert [each.name for each in stage.LIVE_MESSAGES] == list(LiveName)
    assert {meta.scope_of(each) for each in LiveName} == {meta.Scope.PLACE, meta.Scope.DELIVERY}


def test_nothing_else_keeps_a_message_up_to_date():
    assert files_using("edit_at_once", "note_shown", "note_posted", "note_card") == {
        "delivery/live_message.py"
    }
