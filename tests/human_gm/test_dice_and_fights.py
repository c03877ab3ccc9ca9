"""Asking for rolls, and running a fight by hand."""

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.human_gm import initiative
from bot.engine.state.sheets import sheet_edits
from tests.human_gm.helpers import direct_messages, on_screen, story
from tests.state.helpers import choose, everything, form_of, press, shown, submit, text_of
from tests.support.engine import BEN, CHO
from tests.table.helpers import post_saying


@pytest.fixture
async def party(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.slash("sheet create", name="Mira Vale")
    return room


async def ask(room, dice, *who):
    form = await on_screen(room, "Ask for a roll")
    return await room.gil.submit_modal(form, {"dice": dice, "who": [str(each.id) for each in who]})


async def test_those_who_are_asked_roll_once_and_it_is_in_the_gms_next_turn(party):
    room = party
    call = shown(await ask(room, "DEX", room.ben))
    assert call.content == f"🎲 The GM asks <@{room.ben.id}> to roll **DEX**."
    assert [each.id for each in call.mentions] == [room.ben.id]
    await room.restart()
    assert text_of(await room.ana.click(call, label="Roll")).startswith("Only those")
    assert "**Bram** rolls DEX" in text_of(await room.ben.click(call, label="Roll"))
    assert "already" in text_of(await room.ben.click(call, label="Roll"))
    await room.gil.send(room.channel, "You keep your feet.")
    ((roll, told),) = await story(room)
    assert roll.startswith("Bram: DEX") and told == "You keep your feet." and room.model.requests == []


async def test_a_roll_asked_of_everyone_in_secret_is_whispered(party):
    room = party
    call = shown(await ask(room, "d1+40 secret"))
    for member in (room.ana, room.ben):
        assert shown(await member.click(call, label="Roll")).flags.ephemeral
    assert ["41" in each for each in direct_messages(room.gil)] == [True, True] and await room.waiting() == []


async def test_a_roll_that_cannot_be_made_is_refused_before_the_table_is_asked(party):
    posts = len(party.posts)
    assert "nothing called “Juggling”" in (await ask(party, "Juggling")).response.content
    assert len(party.posts) == posts


async def test_the_gm_runs_an_order_and_changes_hp_by_hand(party):
    room = party
    form = await press(room.gil, await room.slash("fight", by=room.gil), "Start a fight")
    assert form_of(form) == {"order": "Bram\nMira Vale"}
    page = await submit(room.gil, form, order="9 Sea hag hp 52\n20 Mira\nd1+14 Bram")
    assert "52/52" in text_of(page)
    card = post_saying(room, "is up")
    assert card.content == "⚔️ Round 1: **Mira Vale** is up.\n-# Then Bram."
    assert text_of(await room.ben.click(card, label="End turn")).startswith("Only the GM, or the player")
    await room.ana.click(card, label="End turn")
    assert "passed since" in "".join(
        each.content for each in (await press(room.gil, page, "End turn")).followups
    )
    assert "**Bram** is up" in room.told[-1] and sum("is up" in each for each in room.told) == 1

    page = await room.slash("fight", by=room.gil)
    form = await choose(room.gil, page, "Sea hag")
    assert "Sea hag** 45/52 · *prone" in text_of(await submit(room.gil, form, health="-7", condition="prone"))
    refused = await submit(room.gil, await choose(room.gil, page, "Sea hag"), health="-7", condition="-blind")
    assert "has no “blind”" in text_of(refused)
    assert "prone" not in text_of(
        await submit(room.gil, await choose(room.gil, page, "Sea hag"), condition="-prone")
    )
    assert "45" not in text_of(await room.slash("sheet view", character="Sea hag"))
    assert "45/52" in text_of(await room.slash("sheet view", character="Sea hag", by=room.gil))
    await submit(room.gil, await choose(room.gil, page, "Sea hag"), health="-45")
    await press(room.gil, page, "End turn")
    assert "Round 2: **Mira Vale** is up" in room.told[-1]
    await press(room.gil, page, "End the fight")
    assert not [each for each in room.told if "is up" in each] and room.model.requests == []


@pytest.mark.parametrize(
    ("typed", "order"),
    [
        ("Goblin 2 hp 7\nBram\nGoblin 1, 7 HP", ["Goblin 2", "Bram", "Goblin 1"]),
        ("1. Bram\n2. Ogre (hp: 59)", ["Bram", "Ogre"]),
        (
            "Rat hp 1\n-1 Ben\n12.5 - Goblin Boss hp 21\n12: Goblin hp 7",
            ["Goblin Boss", "Goblin", "Bram", "Rat"],
        ),
    ],
)
async def test_an_order_is_read_as_gms_write_one(kept, typed, order):
    await sheet_edits.create(kept.table, BEN, "Bram")
    await initiative.set_order(kept.table, CHO, typed)
    assert [each.name for each in (await initiative.lineup(kept.table)).fighters] == order


@pytest.mark.parametrize(
    ("typed", "why"),
    [("Rat hp 1\nOgre", "“Ogre” has a sheet"), ("Rat hp 1\nRat", "listed twice"), (" \n", "List who")],
)
async def test_an_order_that_cannot_be_read_changes_nothing(kept, typed, why):
    with pytest.raises(LongtaleError, match=why):
        await initiative.set_order(kept.table, CHO, typed)
    assert await everything(kept) == []


async def test_the_form_says_how_to_place_a_latecomer_since_initiatives_are_not_kept(party):
    room = party
    form = await press(room.gil, await room.slash("fight", by=room.gil), "Start a fight")
    page = await submit(room.gil, form, order="20 Mira\n5 Bram")
    form = await press(room.gil, page, "Change the order")
    assert "with no initiative" in str(form.modal)
    await submit(room.gil, form, order="Mira Vale\nOgre hp 59\nBram")
    assert post_saying(room, "is up").content.endswith("**Mira Vale** is up.\n-# Then Ogre.")


@pytest.mark.parametrize("typed", ["-", "none"])
async def test_a_slip_in_the_form_for_wounds_does_not_remove_the_hp_line(party, typed):
    room = party
    form = await press(room.gil, await room.slash("fight", by=room.gil), "Start a fight")
    page = await submit(room.gil, form, order="Bram")
    refused = await submit(room.gil, await choose(room.gil, page, "Bram"), health=typed)
    assert "takes a number" in text_of(refused)
    assert "12/12" in text_of(await room.slash("fight", by=room.gil))
