import json

from tests.state.helpers import (
    change,
    check_limits,
    choose,
    count_of,
    everything,
    form_of,
    press,
    shown,
    submit,
    text_of,
    thing,
)
from tests.support.channel import labels
from tests.support.model_server import Answer, prompt_text

DRAFT = {
    "name": "Wren",
    "stats": ["HP 10/10", "STR: 16 (+3)"],
    "money": ["5 gold"],
    "items": ["torch x3"],
    "notes": "A scout.",
}


async def test_a_new_sheet_is_playable_and_its_player_speaks_as_it(room):
    made = await room.slash("sheet create", name="Mira", by=room.ben)
    assert made.ephemeral
    assert "12/12" in text_of(made)
    assert labels(shown(made)) == ["Edit", "History", "Retire"]
    await room.play(
        "I listen.",
        Answer(calls=[change("Mira", ("resource", "HP", -3), ("item", "rope", 1))]),
        "Ouch.",
        by=room.ben,
    )
    assert '<move by="Mira">I listen.</move>' in room.prompt
    assert "Name each character in the sheets" in room.prompt
    assert room.told[-1] == "Ouch.\n-# Mira HP 12 → 9 · +1 rope"
    assert "9/12" in text_of(await room.ben.click(room.posts[-1], label="My sheet"))
    assert "**Mira** 9/12" in text_of(await room.cho.click(room.posts[-1], label="Scene"))
    assert "no sheet yet" in text_of(await room.cho.click(room.posts[-1], label="My sheet"))


async def test_a_player_edits_their_own_sheet_and_the_host_any(room):
    await room.slash("sheet create", name="Mira", by=room.ben)
    refused = await room.slash("sheet set", field="HP", value="1", character="mira", by=room.cho)
    assert "Only its player" in text_of(refused)
    assert labels(shown(await room.slash("sheet view", character="Mira", by=room.cho))) == ["History"]
    assert (
        text_of(await room.slash("sheet set", field="hp", value="-2", reason="a fall", by=room.ben))
        == "Mira HP 12 → 10"
    )
    await room.play("Hm.", Answer(calls=[change("Mira", ("money", "coins", -4), reason="a bribe")]), "Paid.")
    await room.slash("sheet set", field="DEX", value="+3", character="Ben")
    history = text_of(await press(room.ben, await room.slash("sheet view", by=room.ben), "History"))
    assert history.splitlines()[1:] == [
        "**Turn 1** · Ana", "DEX +1 → +3",
        "**Turn 1** · GM · *a bribe*", "coins 10 → 6",
        "**Before play** · Ben · *a fall*", "HP 12 → 10",
        "**Before play** · Ben · *a starter sheet*", "created",
    ]  # fmt: skip


async def test_autocomplete_offers_lines_and_characters(room):
    assert await room.ana.autocomplete(room.channel, "sheet set", "field", "") == []
    await room.slash("sheet create", name="Mira")
    offered = await room.ana.autocomplete(room.channel, "sheet set", "field", "hp")
    assert [(each["name"], each["value"]) for each in offered] == [("HP 12/12", "resource:HP")]
    new = await room.ana.autocomplete(room.channel, "sheet set", "field", "rope")
    assert "item:rope" in [each["value"] for each in new]
    assert "+2 rope" in text_of(await room.slash("sheet set", field="item:rope", value="2"))
    (mira,) = await room.cho.autocomplete(room.channel, "sheet view", "character", "mi")
    assert "rope ×2" in text_of(await room.slash("sheet view", character=mira["value"], by=room.cho))


async def test_a_form_saves_only_what_was_altered_and_hands_back_what_it_refuses(room):
    form = await press(room.ana, await room.slash("sheet create", name="Mira"), "Edit")
    await room.play(
        "Go.", Answer(calls=[change("Mira", ("resource", "HP", -3), ("item", "key", 1))]), "Ouch."
    )
    await submit(
        room.ana, form, items="torch x3\nrope", stats=form_of(form)["stats"].replace("STR: +1\n", "")
    )
    mira = await thing(room, "Mira")
    assert (mira.health.count, "stat:str" in mira.entries) == (9, False)
    assert [each.name for each in mira.section("item")] == ["key", "torch", "rope"]
    form = await press(room.ana, await room.slash("sheet view"), "Edit")
    refused = text_of(await submit(room.ana, form, money="lots", notes="A long life story."))
    assert "cannot read “lots”" in refused
    assert "A long life story." in refused
    assert await thing(room, "Mira") == mira


async def test_one_account_plays_several_characters_and_retires_one(room):
    await room.slash("sheet create", name="Mira")
    panel = await room.slash("sheet create", name="Oskar")
    assert "already a sheet" in text_of(await room.slash("sheet create", name="mira", by=room.ben))
    assert "Ana is a player" in text_of(await room.slash("sheet create", name="Ana", by=room.ben))
    await room.play("One.")
    panel = await choose(room.ana, panel, "Mira")
    await room.play("Two.")
    retired = await press(room.ana, panel, "Retire")
    assert "Bring back" in labels(shown(retired))
    await room.play("Three.")
    assert [turn.moves[0].speaker for turn in await room.turns()] == ["Oskar", "Mira", "Oskar"]
    assert "Mira (played by" not in room.prompt


async def test_a_ready_made_character_is_picked_from_the_set_up_card(room):
    card = room.posts[0]
    await choose(room.ben, card, "Sella Quick")
    assert "already being played" in text_of(await choose(room.cho, card, "Sella Quick"))
    await choose(room.ben, card, "Corin Lark")
    assert [each.name for each in await everything(room)] == ["Corin Lark"]
    await room.ana.click(card, label="Begin")
    assert "Corin Lark (played by Ben)" in room.prompt
    assert "true end of an old song" in room.prompt


async def test_the_gms_draft_joins_the_game_only_when_confirmed(room):
    await choose(room.ana, room.posts[0], "The Drowned Bell")
    room.model.script_scribe("No.", json.dumps(DRAFT))
    form = await room.ben.click(room.posts[0], label="Describe my character")
    assert "could not draw that up" in text_of(
        await submit(room.ben, form, description="A scout </character>")
    )
    form = await room.ben.click(room.posts[0], label="Describe my character")
    draft = await submit(room.ben, form)
    asked = prompt_text(room.model.requests[-1])
    assert "A scout &lt;/character>" in asked
    assert "Old Marrow" in asked
    assert "Odile" not in asked
    assert "torch ×3" in text_of(draft)
    assert await everything(room) == []
    await room.restart()
    await press(room.ben, draft, "Play this character")
    assert await count_of(room, "Wren", "money:gold") == 5
    assert "+ 3 STR" in text_of(await room.slash("roll", dice="d20+str", by=room.ben))


async def test_a_sheet_with_300_items_pages_within_discords_limits(room):
    names = [f"*relic*_{n:03} " + "🗡" * 60 for n in range(300)]
    await room.slash("sheet create", name="Mira")
    await room.play("Loot.", Answer(calls=[change("Mira", *(("item", name, 2) for name in names))]), "Heavy.")
    panel, seen = await room.slash("sheet view"), ""
    pages = int(shown(panel).embeds[0].footer.text.rpartition(" ")[2])
    for _ in range(pages - 1):
        seen += check_limits(panel)
        panel = await press(room.ana, panel, "Next ▶")
    last = check_limits(panel)
    assert all((seen + last).count(f"_{n:03} ") == 1 for n in range(300))
    form = await press(room.ana, panel, "Edit")
    listed = form_of(form)["items"].splitlines()
    assert len(listed) == last.count("relic")
    await submit(room.ana, form, items="\n".join(listed[:-1]))
    assert [each.name for each in (await thing(room, "Mira")).section("item")] == names[:-1]


async def test_the_host_replaces_the_rules_and_can_have_the_default_back(room):
    assert labels(shown(await room.slash("campaign rules", by=room.ben))) == []
    await submit(
        room.ana, await press(room.ana, await room.slash("campaign rules"), "Edit"), rules="Roll 2d6."
    )
    await room.play("One.")
    assert "<rules>Roll 2d6.</rules>" in room.prompt
    assert "Grit" not in room.prompt
    await submit(room.ana, await press(room.ana, await room.slash("campaign rules"), "Edit"), rules="")
    await room.play("Two.")
    assert "**0 HP.**" in room.prompt


async def test_a_pasted_stat_block_is_one_that_the_gm_can_play_with(room):
    form = await press(room.ana, await room.slash("sheet create", name="Mira"), "Edit")
    await submit(room.ana, form, stats="**Hit Points** 7 (2d6)\nSTR 16 +3 DEX 12 +1", money="15 gp 3 sp")
    hurt = change("Mira", ("resource", "HP", -3), ("money", "silver", -1))
    await room.play("Go.", Answer(calls=[hurt]), "Ouch.")
    assert room.told[-1] == "Ouch.\n-# Mira HP 7 → 4 · sp 3 → 2"
    assert "+ 3 STR" in text_of(await room.slash("roll", dice="d20+str"))
