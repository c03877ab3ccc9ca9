"""A change reaches the character meant, or else the GM is asked which."""

import re

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.narration.briefing import brief
from bot.engine.state.sheets import sheet_edits
from tests.state.helpers import change, count_of, enemy, everything, fight, file, gm_calls, notes, roll
from tests.state.test_events import call
from tests.support.engine import ANA, BEN, CHO


def pay(who):
    return change(who, ("money", "coins", 100))


async def rich(game):
    return [each.name for each in await everything(game) if any(line.count >= 100 for line in lines_of(each))]


def lines_of(thing):
    return getattr(thing, "entries", {}).values()


def choices(question):
    assert question.startswith("ERROR")
    return re.findall(r"“([^”]+)” \(", question)


@pytest.fixture
async def party(game):
    await sheet_edits.create(game.table, ANA, "Mira Vale")
    await sheet_edits.create(game.table, BEN, "Bram")
    await gm_calls(game, change("Mira", ("money", "coins", 5)))
    return game


async def test_a_nickname_does_not_take_the_changes_of_a_first_name(party):
    await party.play("I whistle.", by=Person(BEN.id, "Mira"))
    assert choices((await gm_calls(party, pay("Mira")))[0]) == ["Mira Vale", "Bram"]
    with pytest.raises(LongtaleError, match="could be"):
        await sheet_edits.set_field(party.table, ANA, "coins", "100", name="Mira")
    assert await rich(party) == []


async def test_a_player_with_no_sheet_neither_takes_nor_gives_away_changes(party):
    await party.play("I whistle.", by=Person(CHO.id, "Mira"))
    _, newcomer = choices((await gm_calls(party, pay("Mira")))[0])
    await gm_calls(party, pay(newcomer))
    assert await rich(party) == ["Mira"]


async def test_a_first_sheet_is_drawn_up_for_the_player_named_and_nobody_else(party):
    await party.play("I whistle.", by=Person(CHO.id, "Mira"))
    await gm_calls(party, ("new_sheet", {"name": "Odo", "hp": 5, "stats": [], "player": "Mira"}))
    assert [each.name for each in await everything(party)] == ["Mira Vale", "Bram", "Odo"]


async def test_a_character_renamed_to_anothers_first_name_is_asked_about_once(party):
    await sheet_edits.set_field(party.table, BEN, "name", "Mira")
    short, long = choices((await gm_calls(party, pay("Mira")))[0])
    await gm_calls(party, pay(short), pay("Mira"))
    assert (long, await count_of(party, "Mira", "money:coins")) == ("Mira Vale", 210)


async def test_a_whole_name_outranks_a_part_and_an_owner_is_not_what_they_own(party):
    await gm_calls(party, enemy("Rat"), enemy("Rat King"), enemy("Mira's wolf"), enemy("Odo's dog"))
    told = await gm_calls(party, pay("Rat"), pay("Mira"), pay("Odo"))
    assert "Nobody called" in told[2]
    assert await rich(party) == ["Mira Vale", "Rat"]


async def test_a_near_spelling_changes_nobody_and_is_offered_the_nearest(party):
    assert "sheets for Mira Vale, Bram" in (await gm_calls(party, pay("Myra")))[0]
    assert await rich(party) == []


@pytest.mark.parametrize("nickname", ["Mira Vale", "Mira"])
async def test_a_retired_characters_name_is_not_taken_by_a_nickname(party, nickname):
    await sheet_edits.retire(party.table, ANA, (await sheet_edits.find(party.table, ANA)).id)
    await party.play("I whistle.", by=Person(BEN.id, nickname))
    assert len(choices((await gm_calls(party, pay(nickname)))[0])) == 2


async def test_a_namesake_in_play_outranks_a_retired_one(party):
    await sheet_edits.retire(party.table, ANA, (await sheet_edits.find(party.table, ANA)).id)
    await sheet_edits.create(party.table, CHO, "Mira Stone")
    await gm_calls(party, pay("Mira"))
    assert await rich(party) == ["Mira Stone"]


@pytest.mark.parametrize("known", [file("Odo", "The eel man."), ("set_scene", {"present": ["Odo"]})])
async def test_a_nickname_does_not_take_the_changes_of_someone_with_no_sheet(party, known):
    await gm_calls(party, known)
    await party.play("I whistle.", by=Person(BEN.id, "Odo"))
    _, odo = choices((await gm_calls(party, pay("Odo")))[0])
    await gm_calls(party, roll(odo, "d1"))
    assert await notes(party) == ["🎲 Odo, Stealth: d1 [1] = 1"]


async def test_a_player_with_the_name_of_the_gms_character_can_be_told_from_it(game):
    await gm_calls(game, enemy("Grak"))
    await game.play("I whistle.", by=Person(BEN.id, "Grak"))
    _, player = choices((await gm_calls(game, pay("Grak")))[0])
    await gm_calls(game, pay(player))
    assert await rich(game) == ["Grak (player)"]


async def test_two_players_with_one_name_are_kept_apart(game):
    for person in (BEN, CHO):
        await game.play("Hello.", by=Person(person.id, "Sam"))
    await gm_calls(game, change("Sam (2)", ("money", "coins", 1)))
    _, first = choices((await gm_calls(game, pay("Sam")))[0])
    await gm_calls(game, pay(first))
    assert [(each.player_id, each.entries["money:coins"].count) for each in await everything(game)] == [
        (CHO.id, 11),
        (BEN.id, 110),
    ]


async def test_players_who_are_given_second_sheets_in_one_call_get_one_each(party):
    for person in (ANA, BEN):
        await sheet_edits.retire(party.table, person, (await sheet_edits.find(party.table, person)).id)
    await gm_calls(party, fight("Ana", "Ana", "Ben"))
    assert [each.name for each in await everything(party) if each.name] == ["Mira Vale", "Bram", "Ana", "Ben"]


async def test_a_nickname_taken_while_the_gm_writes_does_not_take_its_change(game):
    await game.play("Hello.", by=BEN)
    draft = (await brief(game.table, ())).draft
    await call(draft, pay("Ben"))
    for person in (Person(BEN.id, "Tom"), Person(CHO.id, "Ben")):
        await game.play("Hello.", by=person)
    async with game.table.db.write() as sql:
        await draft.state.commit(sql, 4, "take")
    assert await rich(game) == ["Tom"]
