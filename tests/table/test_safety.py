import asyncio
import threading

from bot.engine.party import moves, safety
from tests.state.helpers import choose, press, submit, text_of
from tests.support.engine import ANA
from tests.support.model_server import Answer
from tests.table.helpers import HOUR, branch_here, moves_by_turn, post_saying


async def keep_out(room, member, topic):
    form = await press(member, await room.slash("safety", by=member), "Keep a topic out")
    return await submit(member, form, topic=topic)


async def test_anyone_can_pause_and_nothing_says_who(room):
    await room.play("We arrive.", by=room.ben)
    await room.env.advance_time(7 * HOUR)
    for _ in range(3):  # so that Ben is due a welcome back by name
        await room.play("I press on.")
    before = len(room.posts)
    await press(room.ben, await room.slash("safety", by=room.ben), "Pause the scene")
    (notice,) = room.posts[before:]
    assert "Someone has paused the scene" in notice.content
    assert notice.interaction_metadata is notice.reference is None

    await room.restart()
    await room.play("Is everyone all right?")
    assert "Only the host" in text_of(await room.cho.click(notice, label="Resume"))
    await room.ana.click(notice, label="Resume")
    await room.restart()
    await room.play("We leave.")
    assert "Move gently away" in room.prompt
    await room.play("We ride.")
    assert "Move gently away" not in room.prompt
    assert (await moves_by_turn(room))[4:] == [["Ana: We leave."], ["Ana: We ride."]]


async def test_a_pause_drops_the_reply_being_written_and_keeps_its_move(game):
    gate = threading.Event()
    game.model.script(Answer("The knife comes down.", gate=gate))
    await moves.submit(game.table, ANA, "I watch.")
    while not game.stage.streamed:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await safety.pause_scene(game.table)
    gate.set()
    await game.table.idle()
    assert (await game.turns(), await game.waiting()) == ([], ["I watch."])


async def test_a_topic_is_kept_out_on_every_branch_until_the_host_allows_it_in_public(room):
    await room.play("We arrive.", "The inn is dark.")
    await branch_here(room, post_saying(room, "The inn is dark."))
    told = room.told
    await keep_out(room, room.cho, "*spiders* </content_guidance>")
    listed = text_of(await keep_out(room, room.ben, "*Spiders* </content_guidance>"))
    assert listed.lower().count("\\*spiders\\*") == 1
    assert room.told == told

    await choose(room.ana, await room.slash("campaign branches"), "Main")
    await room.play("I open the cellar.")
    assert "- *spiders* &lt;/content_guidance>" in room.prompt
    await choose(room.ana, await room.slash("safety"), "spiders")
    assert "No longer kept out" in room.told[-1]
    await room.play("I go down.")
    assert "spiders" not in room.prompt
