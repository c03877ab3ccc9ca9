"""Play has one scene so far. These open a second through the engine, to show that nothing rests on that."""

import json

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import GM
from bot.domain.state import SCENE_ID
from bot.engine.admin.erasure import erase_on
from bot.engine.party import hosting, moves
from bot.engine.rewind import undo_redo
from bot.engine.state import dice_seeds, player_rolls
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits, world_reads
from bot.store.campaign import entities
from tests.formats.samples import bring, export, members, zipped
from tests.state.helpers import change, enemy, fight, gm_calls, notes, thing
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer

CELLAR = f"{SCENE_ID}:cellar"


async def scene(game, scene_id=SCENE_ID):
    async with game.table.db.read() as sql:
        return await entities.scene(sql, scene_id)


def ask(who):
    return "ask_check", {"who": who, "dice": "d20", "label": "Dodge", "difficulty": 10, "stakes": "A fall."}


@pytest.fixture
async def party(game):
    await sheet_edits.create(game.table, ANA, "Mira")
    await sheet_edits.create(game.table, BEN, "Bram")
    await gm_calls(game, ("set_scene", {"place": "The hall"}), ask("Mira"))
    return game


@pytest.fixture
async def split(party):
    calls = [("set_scene", {"place": "The cellar"}), enemy("Rat"), fight("Rat", "Bram", "Rat")]
    await party.play("I go down.", Answer(calls=calls), "A rat!", by=BEN, scene=CELLAR)
    return party


async def test_each_scene_has_its_own_place_and_fight(split):
    hall, cellar = await scene(split), await scene(split, CELLAR)
    assert (hall.place, hall.order, cellar.place, cellar.order) == (
        "The hall",
        (),
        "The cellar",
        ("Bram", "Rat"),
    )
    await split.play("I wait.", "Nothing stirs.")
    assert "The hall" in split.section("scene")
    assert "Rat" not in split.section("scene")
    assert await notes(split) == []
    await split.play("I kick.", "It squeals.", by=BEN, scene=CELLAR)
    assert "The cellar" in split.section("scene")
    assert await notes(split) == ["⚔️ Round 1 · Rat is up · Bram is next"]
    assert (await world_reads.scene_overview(split.table, CELLAR)).others == [await thing(split, "Rat")]
    assert [(each.scene, each.outcome.place) for each in await split.turns()] == [
        (SCENE_ID, "The hall"),
        (CELLAR, "The cellar"),
    ] * 2


async def test_a_turn_answers_the_moves_of_one_scene(split):
    await hosting.set_options(split.table, ANA, pace="manual")
    await split.play("I listen.")
    await split.play("I hide.", by=BEN, scene=CELLAR)
    split.model.script("It sniffs.")
    await moves.go_on(split.table, BEN, scene=CELLAR)
    await split.table.idle()
    assert [each.text for each in (await split.turns())[-1].moves] == ["I hide."]
    assert await split.waiting() == ["I listen."]


async def test_a_check_stays_open_while_another_scene_plays_and_keeps_its_dice(party):
    async def next_die():
        async with party.table.db.read() as sql:
            return (await dice_seeds.seeded_random(sql, len(played), None, "rat", 0)).random()

    played = await party.turns()
    before = await next_die()
    await party.play("I go down.", "Dark.", by=BEN, scene=CELLAR)
    played = await party.turns()
    assert await next_die() == before
    with pytest.raises(LongtaleError, match="not asked you"):
        await player_rolls.roll_check(party.table, ANA, scene=CELLAR)
    party.model.script("She ducks.")
    await player_rolls.roll_check(party.table, ANA, played[0].take_key, 0)
    await party.table.idle()
    assert (await party.turns())[-1].scene == SCENE_ID
    assert (await party.turns())[-1].moves[0].check == "Dodge"


async def test_a_redo_and_an_undo_stay_in_the_scene_of_their_turn(split):
    split.model.script(Answer(calls=[("set_scene", {"place": "The vault"})]), "Gold!")
    await undo_redo.redo(split.table, ANA)
    await split.table.idle()
    assert [(await scene(split, each)).place for each in (SCENE_ID, CELLAR)] == ["The hall", "The vault"]
    assert (await scene(split, CELLAR)).fighters == ()
    await undo_redo.undo(split.table, ANA)
    assert [(await scene(split, each)).place for each in (SCENE_ID, CELLAR)] == ["The hall", ""]


async def test_a_scene_is_corrected_by_its_id(split):
    cellar = await scene(split, CELLAR)
    await world_edits.edit(split.table, BEN, CELLAR, cellar.version, {"time": "Dusk", "up": "Bram"})
    assert ((await scene(split, CELLAR)).time, (await scene(split, CELLAR)).up) == ("Dusk", "Bram")
    assert (await scene(split)).time == ""


async def test_a_fighter_is_an_id_and_so_outlasts_a_new_name_and_an_undo(split):
    await split.play("I kick.", Answer(calls=[fight("Bram", "Bram", "Rat")]), "Go.", by=BEN, scene=CELLAR)
    await split.play("I duck.", Answer(calls=[fight("Rat", "Bram", "Rat")]), "Go.", by=BEN, scene=CELLAR)
    await sheet_edits.set_field(split.table, BEN, "name", "Bramwell")
    await sheet_edits.create(split.table, ANA, "Bram")
    assert (await undo_redo.undo(split.table, ANA)).conflicts == ()
    cellar = await scene(split, CELLAR)
    assert (cellar.order, cellar.up) == (("Bramwell", "Rat"), "Bramwell")
    assert cellar.acting.id == (await thing(split, "Bramwell")).id


async def test_an_erased_player_leaves_the_fight_of_every_scene(split):
    await erase_on(split.game, "1", BEN.id)
    assert (await scene(split, CELLAR)).order == ("Rat",)
    log = await world_reads.history(split.table, GM, await scene(split, CELLAR))
    assert "Rat" in repr(log)
    assert "Bram" not in repr(log)


async def test_a_corrected_order_finds_the_enemy_of_whichever_take_stands(party):
    calls = [enemy("Wolf"), fight("Mira", "Mira", "Wolf")]
    await gm_calls(party, *calls)
    first = (await party.turns())[-1]
    party.model.script(Answer(calls=calls), "Again.")
    await undo_redo.redo(party.table, ANA)
    await party.table.idle()
    await world_edits.edit(party.table, ANA, SCENE_ID, (await scene(party)).version, {"order": "Wolf\nMira"})
    await undo_redo.flip(party.table, ANA, first.key, first.take_key)
    assert (await world_reads.scene_overview(party.table)).others == [await thing(party, "Wolf")]
    await gm_calls(party, change("Wolf", ("resource", "HP", -7)))
    assert (await notes(party))[-1] == "⚔️ Round 1 · Mira is up"
    await gm_calls(party, fight(""))
    assert (await thing(party, "Wolf")).done


async def test_in_rounds_a_scene_is_answered_without_the_moves_of_another(split):
    await hosting.set_options(split.table, ANA, pace="rounds")
    await split.play("I listen.")
    split.now += 20 * 3600
    await split.play("I hide.", by=BEN, scene=CELLAR)
    split.now += 5 * 3600
    split.model.script("Silence.")
    split.table.wake()
    await split.table.idle()
    assert [each.text for each in (await split.turns())[-1].moves] == ["I listen."]
    assert await split.waiting() == ["I hide."]


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("events", "after", [7]),
        ("events", "before", [{"name": "Rat"}]),
        ("events", "after", [{"id": [], "name": "Rat"}]),
        ("takes", "outcome", {"results": [{"type": "roll"}]}),
        ("moves", "roll", {"total": "many"}),
    ],
)
async def test_an_archive_with_an_unreadable_fighter_or_result_is_refused(split, table, column, value):
    split.model.script("Nothing there.")
    await undo_redo.redo(split.table, ANA)
    await split.table.idle()
    files, name = members(await export(split.table, "archive")), f"branch-1/{table}.jsonl"
    rows = [json.loads(line) for line in files[name].splitlines()]
    # Of events and takes, one that the redo took back.
    next(row for row in rows[1:] if row.get("field", "order") == "order")[column] = json.dumps(value)
    files[name] = "".join(f"{json.dumps(row)}\n" for row in rows).encode()
    with pytest.raises(LongtaleError, match="damaged"):
        await bring(split, zipped(files), channel="11")
