import pytest

from bot.engine.party import moves
from bot.engine.rewind import undo_redo
from bot.engine.state import player_rolls
from bot.engine.state.sheets import sheet_edits
from tests.dice.helpers import ask
from tests.state.helpers import gm_calls, roll, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer


@pytest.fixture
async def asked(game):
    """Ben's Bram has been asked to climb."""
    await sheet_edits.create(game.table, ANA, "Mira")
    await sheet_edits.create(game.table, BEN, "Bram")
    await gm_calls(game, ("set_scene", {"place": "The wall"}), ask("Bram"), by=BEN)
    return game


async def listed(game):
    public = [each for each in await game.turns() if not each.audience]
    return [(each.character, each.label) for each in public[-1].outcome.checks]


async def peek(game):
    """What Ben's button would give, leaving it unrolled."""
    async with game.table.narrator.interrupted():
        rolled = await player_rolls.roll_check(game.table, BEN)
        async with game.table.db.write() as sql:
            await sql.run("DELETE FROM moves WHERE turn IS NULL")
    return rolled.roll.working


async def test_the_same_dice_wait_through_chat_redo_undo_and_being_asked_again(asked):
    first = await peek(asked)
    await asked.play("nice", "Wind.")
    await asked.play("psst", "Hush.", by=BEN, private=True, urgent=True)
    await asked.play("lol", "Rain.", by=CHO)
    assert await peek(asked) == first
    asked.model.script(Answer(calls=[ask("Bram", "Nerve"), ask("Bram", "climb")]), "Sleet.")
    await undo_redo.redo(asked.table, ANA)
    await asked.table.idle()
    assert await listed(asked) == [("Bram", "Nerve"), ("Bram", "Climb")]
    assert (await player_rolls.roll(asked.table, BEN, "climb")).roll.working == first
    assert await peek(asked) != first
    await undo_redo.undo(asked.table, ANA)
    assert await peek(asked) == first


async def test_a_rolled_check_is_answered_and_not_listed_again(asked):
    await asked.play("nice", "Wind.")
    await player_rolls.roll_check(asked.table, BEN)
    await asked.table.idle()
    assert (len(await asked.turns()), await listed(asked)) == (3, [])


@pytest.mark.parametrize("how", ["writes", "away", "go on", "moved", "rolled for"])
async def test_a_check_lapses(asked, how):
    if how == "writes":
        await asked.play("I think better of it.", "Wind.", by=BEN)
    elif how == "away":
        async with asked.table.db.write() as sql:
            await sql.run("UPDATE players SET presence = 'away' WHERE id = ?", (BEN.id,))
        await asked.play("nice", "Wind.")
    elif how == "go on":
        await moves.go_on(asked.table, ANA)
        await asked.table.idle()
    else:
        await gm_calls(
            asked, ("set_scene", {"place": "The inn"}) if how == "moved" else roll("Bram", label="Climb")
        )
    assert (len(await asked.turns()), await listed(asked)) == (2, [])


async def test_go_on_after_some_have_rolled_drops_the_rest(asked):
    await gm_calls(asked, ask("Bram"), ask("Mira"), by=BEN)
    await player_rolls.roll_check(asked.table, ANA)
    await moves.go_on(asked.table, ANA)
    await asked.table.idle()
    assert (len(await asked.turns()), await listed(asked)) == (3, [])


async def test_an_older_check_holds_up_no_newer_one(asked):
    await gm_calls(asked, ask("Mira"))
    await player_rolls.roll_check(asked.table, ANA)
    await asked.table.idle()
    assert (len(await asked.turns()), await listed(asked)) == (3, [("Bram", "Climb")])


async def test_new_checks_come_first_within_five(asked):
    await gm_calls(asked, *(ask("Mira", label) for label in "ABCDE"))
    assert await listed(asked) == [("Mira", label) for label in "ABCDE"]


async def test_a_press_just_as_the_button_moves_counts(asked):
    (asking,) = await asked.turns()
    await gm_calls(asked, ask("Mira"))
    assert (await player_rolls.roll_check(asked.table, BEN, asking.take_key, 0)).move.check == "Climb"


async def test_the_button_moves_to_the_latest_reply(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.play("I climb.", Answer(calls=[ask("Bram")]), "Up.", by=room.ben)
    await room.play("nice", "Wind.")
    reply = next(each for each in room.posts if each.content.startswith("Wind."))
    assert "Roll Climb (Bram)" in labels(reply)
    assert "vs 9" in text_of(await room.ben.click(reply, label="Roll Climb (Bram)"))
