"""5e through the GM's tools, with the store and the loopback model."""

import subprocess
import sys
from dataclasses import replace

import pytest

from bot.domain.fights import Act
from bot.engine.party import membership
from bot.engine.rewind import undo_redo
from bot.engine.state import fight_controls, player_rolls
from bot.engine.state.editor import by_hand
from bot.engine.state.referee import player_choices
from bot.engine.state.sheets import characters, sheet_edits
from bot.engine.state.systems import choosing
from tests.dnd5e.arena import hero
from tests.referee.helpers import (
    PLAYERS,
    check,
    conditions,
    count,
    decisions,
    fight,
    press,
    scene,
    set_line,
    told,
)
from tests.state.helpers import change, everything, thing
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer


@pytest.fixture
async def table(game):
    await choosing.choose(game.table, ANA, "dnd5e")
    mira = hero("Mira", "Fighter", items=["Longsword", "Leather Armor"], skills=("Athletics",))
    bram = hero(
        "Bram", "Wizard", items=["Dagger"], spells=["Fire Bolt", "Shield", "Fireball", "Bless", "Mage Armor"]
    )
    for sheet in (mira, bram):
        await membership.join(game.table, PLAYERS[sheet.name])
        async with by_hand(game.table, PLAYERS[sheet.name]) as editor:
            await characters.add_character(editor, PLAYERS[sheet.name].id, replace(sheet, player_id=None))
    return game


@pytest.fixture
def faces(monkeypatch):
    from bot.engine.state.referee import board
    from tests.referee.helpers import Dice

    monkeypatch.setattr(board, "keyed_random", dice := Dice())
    dice.load("", 10)
    dice.load("damage", 4)
    return dice


def using(who, name="", *targets, **more):
    return {"who": who, "using": name, "targets": list(targets), **more}


async def stat(game, name, line):
    return next(each.text for each in (await thing(game, name)).entries.values() if each.name == line)


async def refusal(game, *calls):
    await game.play("I act.", Answer(calls=calls), "So it goes.")
    request = next(each for each in reversed(game.model.requests) if "haiku" not in each["model"])
    (result,) = request["messages"][-1]["content"]
    assert result["is_error"]
    return result["content"]


async def test_two_ogres_come_with_their_numbers_and_their_difficulty(table):
    said = await told(table, fight(enemies=[{"name": "two ogres"}, {"name": "thug"}], order="sides"))
    assert "Difficulty for this party: low. The enemies are worth 1,000 XP" in said
    assert "2d8+4 bludgeoning" in said
    assert [await count(table, each) for each in ("Ogre 1", "Ogre 2", "Thug")] == [68, 68, 32]


async def test_the_gm_changes_a_monster_or_makes_one(table, faces):
    enemies = [
        {"name": "Grukk", "monster": "Ogre", "changes": ["HP 90"]},
        {"name": "Mud hound", "changes": ["HP 20", "AC 12", "Bite: +9 to hit, 2d6+3 piercing"]},
    ]
    said = await told(
        table,
        fight(
            using("Mud hound", "", "Mira"),
            using("Grukk", "Nothing"),
            enemies=enemies,
            order="sides",
            surprised="party",
        ),
    )
    assert (await count(table, "Grukk"), await count(table, "Mud hound")) == (90, 20)
    assert "Mud hound hits Mira for 11" in said


@pytest.mark.parametrize(
    "effect",
    [
        "1d8; STR save DC 1: prone",
        "+1d8 damage; STR save DC 1: prone",
        "extra 1d8 and a STR save DC 1 or fall prone",
    ],
)
async def test_a_manoeuvres_die_is_added_though_its_save_succeeds(table, faces, effect):
    trip = using("Mira", "Longsword", "Ogre", on_hit=["Trip"], effect=effect)
    await told(table, fight(trip, enemies=[{"name": "Ogre"}], order="sides", surprised="enemies"))
    assert (await count(table, "Ogre"), await conditions(table, "Ogre")) == (68 - 2 * 7 - 4, [])


async def test_dice_of_the_gms_that_code_cannot_place_are_refused(table):
    shout = using("Mira", "Shout", "Ogre", effect="CON save DC 13: prone, and wobbles for 2d4 heartbeats")
    assert "what 2d4 is for" in await refusal(table, fight(shout, enemies=[{"name": "Ogre"}]))


async def test_a_group_is_named_by_its_plural(table, faces):
    wolves = using("wolves", "Bite", "Mira")
    said = await told(
        table, fight(wolves, enemies=[{"name": "two wolves"}], order="sides", surprised="party")
    )
    assert said.count("Bite at Mira") == 2


async def test_an_unknown_monster_is_refused_with_a_way_on(table):
    assert "Give as `monster` the one whose numbers suit" in await refusal(
        table, fight(enemies=[{"name": "Beholder"}])
    )


async def test_shield_is_a_button_and_costs_one_request(table, faces):
    ogre = using("Ogre", "Greatclub", "Bram")
    await told(table, fight(ogre, enemies=[{"name": "Ogre"}], order="sides", surprised="party"))
    assert [each.holds for each in await decisions(table)] == [True]
    before = len(table.model.requests)
    await press(table, "Bram", "Shield", "The club stops short.")
    assert len(table.model.requests) == before + 1
    assert (await count(table, "Bram"), await count(table, "Bram", "Level 1 slots")) == (32, 3)
    assert "Ogre misses Bram" in (await table.turns())[-1].outcome.notes


async def test_a_tapped_cantrip_is_played_by_code(table, faces):
    await told(table, fight(enemies=[{"name": "Ogre"}], order="sides"))
    offered = await fight_controls.options_for(table.table, BEN)
    assert [(each.name, each.dice) for each in offered.attacks][:2] == [
        ("Dagger", "1d4+3"),
        ("Fire Bolt", "2d10"),
    ]
    table.model.script("It burns.")
    await player_choices.tap(
        table.table, BEN, Act.ATTACK, player_choices.short_id("Fire Bolt"), offered.foes[0].id
    )
    await table.table.idle()
    assert await count(table, "Ogre") == 60


async def test_undo_takes_back_a_fight_with_its_slots_and_concentration(table):
    await table.play("We walk.", "On and on.")
    before = await everything(table)
    intents = using("Bram", "Bless", "Mira"), using("Mira", "", "Mage")
    await told(table, fight(*intents, enemies=[{"name": "Mage"}], order="sides"))
    assert await everything(table) != before
    await undo_redo.undo(table.table, ANA)
    assert await everything(table) == before


async def test_players_are_not_shown_what_a_monster_has_left(table):
    await told(
        table,
        fight(
            using("Mage", "Fireball", "Mira"), enemies=[{"name": "Mage"}], order="sides", surprised="party"
        ),
    )
    assert await count(table, "Mage", "Fireball") == 1
    assert not [each for each in (await table.turns())[-1].outcome.notes if "Fireball 2" in each]
    assert not (await sheet_edits.find(table.table, BEN, "Mage")).section("resource")


async def test_a_spell_outside_a_fight_spends_its_slot_and_ends_in_time(table):
    await told(table, ("use", {"uses": [using("Bram", "Bless", "Mira", "Bram")]}))
    assert (await conditions(table, "Mira"), await count(table, "Bram", "Level 1 slots")) == (["Bless"], 3)
    assert "(Bless +" in await told(table, check("Mira", "Dexterity saving throw"))
    await told(table, ("pass_time", {"until": "10 minutes"}))
    assert await conditions(table, "Mira") == await conditions(table, "Bram") == []


async def test_setting_the_storys_first_time_ends_no_spell(table):
    await told(
        table, ("use", {"uses": [using("Bram", "Bless", "Mira")]}), ("set_scene", {"time": "Day 1, dusk"})
    )
    assert await conditions(table, "Mira") == ["Bless"]
    await told(table, ("set_scene", {"time": "Day 1, night"}))
    assert await conditions(table, "Mira") == []


async def test_a_spell_that_is_given_by_hand_works_and_runs_out(table):
    await told(table, change("Mira", ("condition", "blessed", 1)))
    assert "(Bless +" in await told(table, check("Mira", "WIS save"))
    await told(table, ("pass_time", {"until": "1 hour"}))
    assert await conditions(table, "Mira") == []


async def test_a_trap_and_a_check_deal_typed_damage(table, faces):
    await set_line(table, "Mira", "condition", "warded (resistance fire)")
    await told(
        table,
        ("use", {"uses": [using("Flame jet", "", "Mira", "Bram", effect="DEX save DC 15, 3d6 fire, half")]}),
    )
    assert (await count(table, "Mira"), await count(table, "Bram")) == (44 - 6, 32 - 12)
    await told(table, check("Mira", "Athletics", ("failure", "resource", "HP", "-8 fire"), difficulty="hard"))
    assert await count(table, "Mira") == 44 - 6 - 4
    assert {each.name for each in await everything(table)} >= {"Mira"} and "Flame jet" not in {
        each.name for each in await everything(table)
    }


async def test_derived_numbers_follow_a_score_a_level_and_armour(table):
    await set_line(table, "Mira", "DEX", "18")
    assert (await stat(table, "Mira", "AC"), await stat(table, "Mira", "Stealth")) == ("15", "+4")
    await told(
        table, ("trade", {"do": "give", "who": "", "to": ["Mira"], "items": [{"name": "Plate Armor"}]})
    )
    assert await stat(table, "Mira", "AC") == "18"
    await set_line(table, "Mira", "Level", "9")
    assert (await stat(table, "Mira", "Athletics"), await count(table, "Mira")) == ("+7", 76)


async def test_a_number_that_one_change_sets_stays_as_set(table):
    changes = [
        {"what": "stat", "name": name, "by": 0, "value": value}
        for name, value in (("DEX", "18"), ("AC", "15"))
    ]
    await told(table, ("change_sheet", {"who": "Mira", "reason": "", "changes": changes}))
    assert (await stat(table, "Mira", "AC"), await stat(table, "Mira", "Stealth")) == ("15", "+4")


async def test_a_milestone_gives_a_level_and_undo_takes_it_back(table):
    await table.play("We walk.", "On and on.")
    await told(table, ("advance", {}))
    assert (
        await stat(table, "Bram", "Level"),
        await count(table, "Bram", "Level 3 slots"),
        await count(table, "Bram"),
    ) == ("6", 3, 38)
    await undo_redo.undo(table.table, ANA)
    assert (
        await stat(table, "Bram", "Level"),
        await count(table, "Bram", "Level 3 slots"),
        await count(table, "Bram"),
    ) == ("5", 2, 32)


async def test_exhaustion_counts_in_levels_and_weighs_on_a_players_own_roll(table):
    await told(table, change("Mira", ("condition", "exhaustion", 1), ("condition", "exhaustion", 1)))
    assert await conditions(table, "Mira") == ["exhaustion 2"]
    assert "+ 6 Athletics - 4" in (await player_rolls.roll(table.table, ANA, "athletics")).lines[0]


async def test_a_corrected_attack_keeps_its_dice(table, faces):
    faces.load("/0/0/0$", 2)
    await told(table, fight(using("Bram", "Fire Bolt", "Ogre"), enemies=[{"name": "Ogre"}], order="sides"))
    assert await count(table, "Ogre") == 68
    await told(table, ("correct_roll", {"who": "Bram", "roll": "Fire Bolt", "bonus": 3}))
    assert await count(table, "Ogre") == 60
    assert (await scene(table)).fight


async def test_the_gm_reads_the_rules_and_what_each_can_use(table):
    said = await told(table, ("rules", {"names": ["3 ogres and 1 mage", "Firebal", "Second Wind"]}))
    assert "beyond high" in said
    assert "8d6" in said
    assert "Mira's Second Wind (bonus action)" in said
    assert "Attacks, 2 an action: Longsword" in table.prompt


def test_no_5e_data_is_read_for_a_table_of_another_system():
    script = """
import sys
opened = []
sys.addaudithook(lambda event, given: opened.append(str(given[0])) if event == "open" else None)
import asyncio, tempfile
from bot.settings import Settings
from tests.support.channel import channel_table
from tests.support.model_server import Answer, ModelServer
async def main():
    with ModelServer() as model, tempfile.TemporaryDirectory() as folder:
        keys = {"ANTHROPIC_API_KEY": model.key, "ANTHROPIC_BASE_URL": model.url}
        settings = Settings(_env_file=None, data_dir=folder, embedding_model="none", gather_seconds=0, **keys)
        async with channel_table(settings, model) as room:
            await room.play("I look.", Answer(calls=[("fight", {"enemies": [{"name": "Thug"}]})]), "A thug.")
asyncio.run(main())
assert any(each.endswith("longtale.toml") for each in opened)
print([each for each in opened if "dnd5e" in each and "data" in each], "bot.engine.state.dnd5e.referee" in sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stdout.splitlines()[-1:] == ["[] False"], done.stderr
