import asyncio
import threading

import pytest

from bot.domain.story import Post
from bot.engine.memory.recap import rewrite_chapter
from bot.engine.party import hosting, moves
from bot.engine.rewind import edits, undo_redo
from bot.engine.state.sheets import sheet_edits
from tests.state.helpers import change, count_of, gm_calls, notes, roll
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer, HttpError
from tests.support.scribe import scribe_calls


async def redo(game, *answers, note=""):
    game.model.script(*answers)
    await undo_redo.redo(game.table, ANA, note)
    await game.table.idle()


async def edit(game, number, text):
    await edits.revise_reply(game.table, (await game.turns())[number - 1].take_key, number, text)


async def later(game):
    game.now += 60
    game.table.nudge_chores()
    await game.table.idle()


async def until_streaming(game):
    game.stage.streamed.clear()
    while not game.stage.streamed:  # noqa: ASYNC110
        await asyncio.sleep(0.01)


async def test_neither_redo_nor_undo_can_fish_for_a_roll(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await game.play("We set out.")
    throw = roll("Mira", "10d100")
    await gm_calls(game, throw)
    first = await notes(game)
    await redo(game, Answer(calls=[throw]), "Again.")
    assert await notes(game) == first
    await undo_redo.undo(game.table, ANA)
    await gm_calls(game, throw, move="I try differently.")
    assert await notes(game) == first


async def test_a_failed_redo_leaves_the_earlier_take_and_its_changes(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(game, change("Mira", ("item", "gem", 2)))
    await redo(
        game, Answer(calls=[change("Mira", ("item", "gem", 5))]), *[HttpError(529)] * 3, note="less <grim>"
    )
    assert "<table_note>less &lt;grim></table_note>" in game.prompt
    assert "The earlier reply stands" in game.stage.notices[-1].text
    assert await count_of(game, "Mira", "item:gem") == 2


async def test_a_hand_change_outlives_an_undo_which_says_so(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await gm_calls(game, change("Mira", ("resource", "HP", -3)))
    await sheet_edits.set_field(game.table, ANA, "HP", "2")
    (conflict,) = (await undo_redo.undo(game.table, ANA)).conflicts
    assert "by hand" in conflict
    assert await count_of(game, "Mira", "resource:hp") == 2


async def test_an_undo_cancels_the_running_turn_whose_move_is_then_answered_afresh(game):
    await game.play("We set out.", "The road is long.")
    await game.play("I turn left.", "A swamp.")
    game.model.script(Answer("You sink into the swamp.", gate=threading.Event()), "You march on.")
    await moves.submit(game.table, BEN, "I march.")
    await until_streaming(game)
    await undo_redo.undo(game.table, ANA)
    await game.table.idle()
    assert [turn.narration for turn in await game.turns()] == ["The road is long.", "You march on."]
    assert "swamp" not in game.prompt


async def test_undo_first_takes_back_ones_own_unanswered_move(game):
    await game.play("We set out.")
    await game.play("Hm.", Answer(calls=[("wait", {})]), by=BEN)
    assert "1 unanswered move" in (await undo_redo.undo(game.table, BEN)).said
    assert (len(await game.turns()), await game.waiting()) == (1, [])


async def test_a_move_edited_while_the_gm_writes_is_answered_as_it_now_reads(game):
    gate = threading.Event()
    game.model.script(Answer("You go left, into the dark.", gate=gate), "You go right.")
    await moves.submit(game.table, ANA, "I go left.", post=Post("10", 1))
    await until_streaming(game)
    await edits.edit_move(game.table, 1, "I go right.")
    gate.set()
    await game.table.idle()
    (turn,) = await game.turns()
    assert (turn.moves[0].text, turn.narration) == ("I go right.", "You go right.")


@pytest.mark.parametrize("always", [False, True])
async def test_a_burst_of_edits_is_one_rebuild_of_a_call_a_chapter(game, always):
    await hosting.set_options(game.table, ANA, rewrite_chapters=always)
    await game.fill(700, words=230, marked={10})
    chapters, before = await game.chapters(), len(scribe_calls(game.model))
    for text in ("@first@", "@second@", "@last@"):
        await edit(game, 10, text)
        await game.table.idle()
    assert len(scribe_calls(game.model)) == before

    await later(game)
    assert len(chapters) <= len(scribe_calls(game.model)) - before <= len(chapters) + 1 + always
    assert "@last@" in (await game.summary()).text and "@10@" not in (await game.summary()).text
    assert bool((await game.chapters())[0].corrections) != always

    await rewrite_chapter(game.table, ANA, 10)
    await game.table.idle()
    rewritten = (await game.chapters())[0]
    assert (rewritten.points[0].text, rewritten.corrections) == ("Then @last@.", ())
