"""A rewind leaves each number where it would be had the rejected take never been told."""

import asyncio
import threading

import pytest

from bot.engine import branches
from bot.engine.admin.erasure import erase_on
from bot.engine.narration import whispers
from bot.engine.party import moves, safety
from bot.engine.rewind import undo_redo
from bot.engine.state.sheets import sheet_edits
from bot.store.campaign import turns
from tests.state.helpers import change, count_of, notes, thing, track
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer


def hp(by):
    return change("Bram", ("resource", "HP", by))


def answers(calls):
    return [Answer(calls=calls), "So it goes."] if calls else ["Nothing happens."]


async def take_whisper_retake(game, first, whispered, second):
    await sheet_edits.create(game.table, BEN, "Bram")
    await game.play("I charge.", *answers(first), by=BEN)
    game.model.script(*answers(whispered), *answers(second))
    await whispers.whisper(game.table, BEN, "I do something quietly.")
    await game.table.idle()
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()


async def flip(game, number):
    turn = (await game.turns())[0]
    async with game.table.db.read() as sql:
        takes = await turns.take_keys(sql, turn.number)
    await undo_redo.flip(game.table, ANA, turn.key, takes[number])


@pytest.mark.parametrize(
    ("first", "whispered", "second", "with_first", "with_second"),
    [
        (-5, -1, -5, 6, 6),
        (-5, -1, 0, 6, 11),
        (-5, 3, -8, 10, 7),
        (-5, 3, -1, 10, 12),
        (-2, -4, -11, 6, 0),
        (-11, -5, 0, 0, 7),
        (-1, 5, -7, 12, 10),
        (1, 5, -7, 12, 10),
    ],
)
async def test_hit_points(game, first, whispered, second, with_first, with_second):
    await take_whisper_retake(game, [hp(first)], [hp(whispered)], [hp(second)] if second else [])
    for take, expected in [(1, with_second), (0, with_first), (1, with_second), (0, with_first)]:
        await flip(game, take)
        assert await count_of(game, "Bram", "resource:hp") == expected
    await undo_redo.undo(game.table, BEN)
    assert await count_of(game, "Bram", "resource:hp") == min(12 + first, 12)


async def test_the_new_take_is_told_and_branched_as_if_the_whisper_were_still_to_come(game):
    await take_whisper_retake(game, [hp(-5)], [hp(-1)], [hp(-3)])
    told = (await game.turns())[0]
    assert told.outcome.notes == ("Bram HP 12 → 9",)
    game.table = await branches.branch_from(game.game, game.table, ANA, told.key)
    assert await count_of(game, "Bram", "resource:hp") == 9


async def test_items_conditions_and_clocks(game):
    def given(rope, poisoned, ticks):
        return [
            change("Bram", ("item", "gem", rope), ("condition", "poisoned", poisoned)),
            track("clock", "Alarm", by=ticks, size=6),
        ]

    await game.play("We set out.", *answers([track("clock", "Alarm", size=6)]))
    await take_whisper_retake(game, given(2, 1, 3), given(-1, -1, 1), given(5, 1, 1))
    sheet = await thing(game, "Bram")
    assert (sheet.entries["item:gem"].count, (await thing(game, "Alarm")).value) == (4, 2)
    assert "condition:poisoned" not in sheet.entries
    assert await notes(game)


async def test_a_number_set_by_hand_after_the_whisper_stands(game):
    await sheet_edits.create(game.table, BEN, "Bram")
    await game.play("I charge.", *answers([hp(-5)]), by=BEN)
    game.model.script(*answers([hp(-1)]), "Nothing happens.")
    await whispers.whisper(game.table, BEN, "I cut my palm.")
    await game.table.idle()
    await sheet_edits.set_field(game.table, BEN, "HP", "2")
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert await count_of(game, "Bram", "resource:hp") == 2


async def withdraw(game):
    await moves.submit(game.table, BEN, "Oops.")
    await undo_redo.undo(game.table, BEN)


async def erase_another(game):
    await erase_on(game.game, "1", CHO.id)


async def pause(game):
    await safety.pause_scene(game.table)


@pytest.mark.parametrize(
    ("between", "stands"), [(withdraw, "Second."), (erase_another, "Second."), (pause, "First.")]
)
async def test_a_redo_outlives_what_interrupts_it_but_not_a_safety_pause(game, between, stands):
    await game.play("I wait.", by=CHO)
    await game.play("I knock.", "First.")
    game.model.script(
        Answer("This take is cut short, and is never finished.", gate=threading.Event()), "Second."
    )
    game.stage.streamed.clear()
    await undo_redo.redo(game.table, ANA, "less grim")
    while not game.stage.streamed:  # noqa: ASYNC110
        await asyncio.sleep(0.005)
    await between(game)
    await game.table.idle()
    assert (await game.turns())[-1].narration == stands


async def test_experience_passes_its_mark_in_every_take(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await sheet_edits.set_field(game.table, ANA, "Experience", "250/300")

    def gain(by):
        return [change("Mira", ("resource", "Experience", by))]

    await take_whisper_retake(game, gain(100), gain(10), gain(200))
    await flip(game, 0)
    assert await count_of(game, "Mira", "resource:experience") == 360


@pytest.mark.parametrize(("whispered", "stands"), [((0, "11"), "11"), ((1,), "4")])
async def test_a_stat_that_the_whisper_set_stays_set_and_one_that_it_raised_is_raised(
    game, whispered, stands
):
    await sheet_edits.create(game.table, ANA, "Mira")
    await game.play("We set out.", *answers([change("Mira", ("stat", "Renown", 0, "3"))]))
    first = [change("Mira", ("stat", "Renown", 6))]
    await take_whisper_retake(game, first, [change("Mira", ("stat", "Renown", *whispered))], [])
    assert (await thing(game, "Mira")).entries["stat:renown"].text == stands
    assert game.stage.notices[-1].audience == BEN.id and "told again" in game.stage.notices[-1].text


async def test_the_table_is_told_truly_what_became_of_a_number_set_by_hand(game):
    await sheet_edits.create(game.table, BEN, "Bram")
    await game.play("I charge.", *answers([hp(-5)]), by=BEN)
    await sheet_edits.set_field(game.table, BEN, "HP", "8")
    game.model.script(*answers([hp(-5)]))
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    assert "the new reply takes it up at HP 8/12" in game.stage.notices[-1].text
