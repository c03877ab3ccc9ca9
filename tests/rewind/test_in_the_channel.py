import pytest

from cogs.rewind import edits_and_deletions
from tests.state.helpers import choose, press, shown, text_of
from tests.support.channel import labels
from tests.support.model_server import Answer


@pytest.fixture(autouse=True)
def short_bursts(monkeypatch):
    monkeypatch.setattr(edits_and_deletions, "BURST_SECONDS", 0.05)


async def story(room):
    return [[*(move.text for move in turn.moves), turn.narration] for turn in await room.turns()]


async def three_turns(room):
    return [await room.play(f"Move {n}.", f"Reply {n}.") for n in (1, 2, 3)]


async def test_redo_tells_it_again_in_place_and_takes_can_be_flipped(room):
    await room.play("I knock.", "A troll answers.", by=room.ben)
    room.model.script("A child answers.")
    await room.ben.click(room.posts[-1], label="Redo")
    assert room.told == ["A child answers."]
    assert "troll" not in room.prompt

    await room.ben.click(room.posts[-1], label="◀ Take 1")
    assert room.told == ["A troll answers."]
    assert "Take 2 ▶" in labels(room.posts[-1])
    assert len(room.model.requests) == 2


async def test_a_shared_turn_takes_another_players_agreement(room):
    await room.play("We arrive.", "An inn.")
    await room.play("Shall we?", Answer(calls=[("wait", {})]), by=room.ben)
    await room.play("We go in.", "It is empty.", by=room.cho)
    assert "Only its player" in text_of(await room.slash("undo", by=room.join("Dee")))

    asked = await room.slash("undo", by=room.ben)
    assert "another player" in text_of(await press(room.ben, asked, "Agree"))
    assert len(await story(room)) == 2
    await press(room.cho, asked, "Agree")
    assert await story(room) == [["We arrive.", "An inn."]]
    assert "It is empty." not in room.told
    assert "Redo" in labels(next(post for post in room.posts if post.content == "An inn."))


async def test_edits_and_deletions_follow_after_a_restart(room):
    first, second, _ = await three_turns(room)
    await room.restart()
    await room.ana.edit(first, "Move one.")
    await room.ana.delete(second)
    await room.bot.get_channel(room.channel.id).get_partial_message(room.posts[-1].id).delete()
    await room.env.settle()
    assert await story(room) == [["Move one.", "Reply 1."], ["Reply 2."], ["Move 3.", ""]]
    assert room.told == ["Reply 1.", "Reply 2."]


async def test_an_edit_made_while_the_bot_was_away(room):
    move = await room.play("I go left.", "Dark.")
    room.bot.remove_listener(room.bot.get_cog("Editing").on_raw_message_edit)
    await room.ana.edit(move, "I go right.")
    await room.restart()
    assert await story(room) == [["I go right.", "Dark."]]


async def test_a_pin_is_no_edit(room):
    move = await room.play("I go left.")
    before = await room.turns()
    await room.bot.get_channel(room.channel.id).get_partial_message(move.id).pin()
    await room.env.settle()
    assert await room.turns() == before


async def test_edit_passage(room):
    await three_turns(room)
    reply = room.posts[1]
    assert "Only the host" in text_of(await room.ben.context_menu(room.channel, "Edit passage", reply))
    await room.ana.submit_modal(
        await room.ana.context_menu(room.channel, "Edit passage", reply), {"text": "Mended."}
    )
    assert room.told == ["Mended.", "Reply 2.", "Reply 3."]
    await room.play("Move 4.")
    assert "Mended." in room.prompt and "Reply 1." not in room.prompt


async def test_delete_from_here_counts_confirms_and_clears(room):
    _, second, _ = await three_turns(room)
    asked = await room.ana.context_menu(room.channel, "Delete from here", second)
    assert "**2 turns** and **0 chapters**" in text_of(asked)
    await press(room.ana, asked, "Delete")
    assert await story(room) == [["Move 1.", "Reply 1."]]
    left = [each.content for each in room.channel.history(viewer=room.ben) if each.content]
    assert left == ["Move 1.", "Reply 1.", "-# Ana rewound the story."]


async def test_a_purge_erases_nothing_until_the_host_says_so(room):
    await three_turns(room)
    channel = room.bot.get_channel(room.channel.id)
    await channel.delete_messages([each async for each in channel.history(limit=4)])
    await room.env.settle()
    assert len(await story(room)) == 3
    assert "2 turns were purged" in room.told[-1]

    asked = await room.ana.click(room.posts[-1], label="Delete from turn 2…")
    await press(room.ana, asked, "Delete")
    assert len(await story(room)) == 1


async def test_branching_here_and_switching_back(room):
    first, *_ = await three_turns(room)
    await press(
        room.ana, await room.ana.context_menu(room.channel, "Branch from here", first), "In this channel"
    )
    assert room.told[-1] == "Reply 1."
    await room.play("Another way.", "Another reply.")
    assert "Reply 1." in room.prompt and "Reply 2." not in room.prompt

    await room.restart()
    await choose(room.ana, await room.slash("campaign branches"), "Main")
    assert room.told[-1] == "Reply 3."
    await room.play("Move 4.")
    assert "Reply 3." in room.prompt and "Another" not in room.prompt

    listed = shown(await room.slash("campaign branches"))
    menu = listed.components[1].children[0]
    await press(
        room.ana,
        await room.ana.select(listed, [menu.options[0].value], custom_id=menu.custom_id),
        "Delete for good",
    )
    assert [path.name for path in room.table.db.path.parent.glob("*.db")] == ["1.db"]


async def test_branching_into_a_thread_leaves_the_channel_playing(room):
    first, *_ = await three_turns(room)
    await press(
        room.ana, await room.ana.context_menu(room.channel, "Branch from here", first), "In a new thread"
    )
    (thread,) = room.channel.threads
    await room.ben.send(thread, "Another way.")
    assert "Reply 1." in room.prompt and "Reply 2." not in room.prompt
    assert len(await story(room)) == 3
