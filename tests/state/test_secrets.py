"""What is whispered or hidden reaches nobody else: not by a roll, a refusal, a change line or a namesake."""

import re

import pytest

from bot.domain.errors import LongtaleError
from bot.domain.people import Viewer
from bot.domain.state import EntityKind
from bot.engine.narration.briefing import brief
from bot.engine.state import player_rolls, rewinding
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits, world_reads
from bot.store.campaign import entities
from tests.state.helpers import change, count_of, enemy, everything, file, gm_calls, notes, roll, thing, track
from tests.state.test_events import call
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer

BITTEN = change("Bram", ("stat", "Vampire strength", 0, "+4"), ("money", "stolen rubies", 5))


async def whisper(game, *calls, by=BEN):
    await game.play("Psst.", Answer(calls=calls), "It is done.", by=by, private=True, urgent=True)


async def readable(game, person):
    """All the state, history and lines under replies that they can call up."""
    viewer = Viewer(person.id)
    things = await everything(game, viewer)
    turns = [turn.outcome for turn in await game.turns() if turn.audience in (None, person.id)]
    return repr(
        [things, [await world_reads.history(game.table, viewer, each) for each in things], turns]
    ).lower()


async def add(game, kind, name, text="Mends nets.", aliases=""):
    more = {"aliases": aliases} if kind == "person" else {}
    return await world_edits.add(game.table, BEN, EntityKind(kind), {"name": name, "text": text, **more})


def offered(question, about):
    return re.search(rf"“([^”]+)” \([^()]*{about}", question)[1]


@pytest.fixture
async def bitten(game):
    await sheet_edits.create(game.table, BEN, "Bram")
    await game.play("We camp.")
    await whisper(game, BITTEN)
    return game


@pytest.mark.parametrize(("dice", "label"), [("d1+vamp", "Lift"), ("d1+4", "Vampire strength")])
async def test_a_roll_that_tells_of_a_private_line_is_shown_only_in_its_owners_whisper(bitten, dice, label):
    told = await gm_calls(bitten, roll("Bram", dice, label), roll("Bram", "d1+str"))
    assert "= 5 (The table is not shown" in told[0]
    assert await notes(bitten) == ["🎲 Bram, Stealth: d1 [1] + 1 STR = 2"]
    await whisper(bitten, roll("Bram", dice, label))
    assert "= 5" in (await notes(bitten))[0]
    await whisper(bitten, roll("Bram", dice, label), by=CHO)
    assert "vampire" not in await readable(bitten, CHO)


@pytest.mark.parametrize("leak", [{"dice": "d20+vampire strength"}, {"stakes": "The stolen rubies spill."}])
async def test_no_check_tells_of_a_private_line(bitten, leak):
    check = {"who": "Bram", "dice": "d20", "label": "Lift", "difficulty": 9, "stakes": "Ruin."} | leak
    (told,) = await gm_calls(bitten, ("ask_check", check), by=BEN)
    assert "Everyone sees a check" in told
    assert await notes(bitten) == []


@pytest.mark.parametrize("dice", ["d20+vamp", "d20+luck"])
async def test_a_players_own_roll_and_its_refusal_show_no_private_line(bitten, dice):
    with pytest.raises(LongtaleError) as refusal:
        await player_rolls.roll(bitten.table, BEN, dice)
    assert "vampire" not in str(refusal.value).lower()
    assert await bitten.waiting() == []


async def test_a_roll_does_not_name_someone_whom_only_a_secret_knows(game):
    await gm_calls(game, file("Zyx", "Follows them.", hidden=True), roll("Zyx"))
    assert await notes(game) == []
    await gm_calls(game, ("set_scene", {"present": ["Zyx"]}), roll("Zyx"))
    assert "Zyx" in (await notes(game))[0]


async def test_a_public_change_to_a_secret_stays_private_under_any_heading_and_so_does_its_reason(bitten):
    told = await gm_calls(
        bitten,
        change("Bram", ("item", "stolen ruby", 1), ("resource", "HP", -1), reason="robbed the duke"),
        change("Bram", ("condition", "vampire strength", 1)),
        change("Bram", ("resource", "HP", -1), reason="his vampire strength wanes"),
    )
    assert "stolen rubies 5 → 6 (private)" in told[0]
    assert await notes(bitten) == ["Bram HP 12 → 10"]
    assert not re.search("vampire|stolen|duke", await readable(bitten, ANA))


async def test_the_host_can_neither_find_nor_replace_a_private_line(bitten):
    async def refusal(name):
        with pytest.raises(LongtaleError) as raised:
            await sheet_edits.set_field(bitten.table, ANA, f"money:{name}", "-1", name="Bram")
        return str(raised.value).replace(name, "")

    assert await refusal("stolen rubies") == await refusal("stolen pearls")
    for value, said in (("2", "Bram +2 stolen rubies (a new money)"), ("+1", "Bram stolen rubies 2 → 3")):
        assert (
            await sheet_edits.set_field(bitten.table, ANA, "money:stolen rubies", value, name="Bram") == said
        )
    bram = await sheet_edits.find(bitten.table, ANA, "Bram")
    await sheet_edits.edit(
        bitten.table, ANA, bram.id, bram.version, 0, {"money": "10 coins\n7 stolen rubies"}
    )
    await gm_calls(bitten, change("Bram", ("money", "stolen rubies", 1)))
    assert await notes(bitten) == ["Bram stolen rubies 7 → 8"]
    assert sorted(each.count for each in (await thing(bitten, "Bram")).section("money")) == [5, 8, 10]


async def test_two_whispers_that_add_one_line_learn_nothing_of_each_other(bitten):
    await whisper(bitten, change("Bram", ("money", "stolen rubies", 2)), by=CHO)
    assert await notes(bitten) == ["Bram +2 stolen rubies"]
    for person, count in ((BEN, 5), (CHO, 2)):
        seen = await thing(bitten, "Bram", Viewer(person.id))
        assert [each.count for each in seen.section("money")] == [10, count]


async def test_a_rewind_does_not_put_a_private_line_in_a_public_history(bitten):
    await whisper(bitten, change("Bram", ("item", "gem", 40)))
    await gm_calls(bitten, change("Bram", ("item", "gem", -40)))
    await sheet_edits.set_field(bitten.table, ANA, "item", "gem", name="Bram")
    take = (await bitten.turns())[-1].take_key
    async with bitten.table.db.write() as sql:
        await rewinding.take_back(sql, take)
    log = await world_reads.history(bitten.table, Viewer(ANA.id), await thing(bitten, "Bram"))
    assert log[0].change == "+1 gem"


async def test_a_private_line_that_its_owner_rewords_stays_private(bitten):
    bram = await sheet_edits.find(bitten.table, BEN)
    stats = (
        sheet_edits.form_texts(bram)["stats"].replace("Vampire strength", "Vampiric strength") + "\nLuck 3"
    )
    await sheet_edits.edit(bitten.table, BEN, bram.id, bram.version, 0, {"stats": stats})
    await sheet_edits.set_line(bitten.table, BEN, "Vampiric strength 2/3 (after dark), AC 14")
    seen = await readable(bitten, ANA)
    assert ("vampir" in seen, "luck" in seen) == (False, True)
    assert "vampiric" in await readable(bitten, BEN)


@pytest.mark.parametrize("way", ["added", "renamed", "alias", "secret's alias", "first name", "whispered"])
async def test_a_namesake_does_not_take_what_the_gm_means_for_a_secret_file(game, way):
    name = "Wren Holt" if way in ("secret's alias", "first name") else "Wren"
    aliases = ["Wren"] if way == "secret's alias" else []
    if way == "whispered":
        await whisper(game, file(name, "The killer."), by=CHO)
    else:
        await gm_calls(game, file(name, "The killer.", *aliases, hidden=True))
    if way == "renamed":
        await add(game, "person", "Odo")
        odo = await thing(game, "Odo")
        await world_edits.edit(game.table, BEN, odo.id, odo.version, {"name": "Wren"})
    else:
        await (add(game, "person", "Odo", aliases="Wren") if way == "alias" else add(game, "person", "Wren"))
    (told,) = await gm_calls(game, file("Wren", "The killer strikes tonight."))
    assert told.startswith("ERROR")
    assert "killer" not in await readable(game, BEN)


async def test_the_gm_can_say_which_namesake_it_means(game):
    await gm_calls(game, track("note", "Plan", text="Zyx waits.", hidden=True))
    await add(game, "note", "Plan")
    told = await gm_calls(
        game,
        track("note", "Plan", text="Zyx strikes."),
        track("note", "Plan", text="Zyx moves.", hidden=True),
        track("note", "Plan", text="Sail at dawn.", hidden=False),
        track("note", "Plan #000000", text="Zyx hides."),
    )
    assert [each.startswith("ERROR") for each in told] == [True, False, False, True]
    assert [each.text for each in await everything(game)] == ["Zyx moves.", "Sail at dawn."]
    await gm_calls(game, track("note", offered(told[0], "hidden"), hidden=False))
    assert [each.hidden for each in await everything(game)] == [False, False]


@pytest.mark.parametrize(
    "slip",
    [
        track("objective", "Zyx rises"),
        track("clock", "Zyx rises", size=4),
        file("Zyx rises", "Soon.", kind="lore"),
        file("Odo", "A smith.", "Zyx Holt"),
        file("Zyx", "The mole."),
    ],
)
async def test_the_gm_does_not_publish_a_secrets_name_by_leaving_out_hidden(game, slip):
    clock = track("clock", "Zyx rises", size=4, hidden=True)
    await gm_calls(
        game, clock, track("clock", "Zyx rises", done=True), file("Zyx Holt", "Mole.", hidden=True)
    )
    assert "hidden true or false" in (await gm_calls(game, slip))[0]
    assert "zyx" not in await readable(game, BEN)
    await gm_calls(game, (slip[0], slip[1] | {"hidden": False}))
    assert "zyx" in await readable(game, BEN)


async def test_a_whispered_pin_is_not_made_public_by_being_pinned_again(game):
    await whisper(game, ("pin", {"fact": "Zyx is ours"}))
    await gm_calls(game, ("pin", {"fact": "Zyx is ours."}))
    assert "zyx" not in await readable(game, ANA)
    assert (await world_edits.remember(game.table, ANA, "Zyx is ours"))[1] == "1 of 30 pins in use."


async def test_a_character_with_the_name_of_a_private_sheet_does_not_take_its_changes(game):
    await whisper(game, enemy("Wren"), by=CHO)
    await sheet_edits.create(game.table, BEN, "Wren")
    (told,) = await gm_calls(game, change("Wren", ("item", "Zyx venom", 1)))
    await gm_calls(game, change(offered(told, "private"), ("item", "Zyx venom", 1)))
    assert "zyx" not in await readable(game, BEN)
    assert await count_of(game, "Wren", "item:zyx venom") == 1


async def test_a_private_sheet_stays_out_of_the_scene_and_the_channel(game):
    await gm_calls(game, ("set_scene", {"present": ["Guard"]}))
    await whisper(game, enemy("Guard"), by=ANA)
    await sheet_edits.set_field(game.table, ANA, "name", "Zyx", name="Guard")
    with pytest.raises(LongtaleError, match="secret"):
        await player_rolls.roll(game.table, ANA, "d20", "Zyx")
    async with game.table.db.read() as sql:
        assert (await entities.scene(sql)).present == ("Guard",)


async def test_edits_made_while_the_gm_writes_neither_take_nor_betray_a_secret(game):
    await gm_calls(game, file("Mole", "Zyx.", hidden=True))
    draft = (await brief(game.table, ())).draft
    await call(draft, file("Wren", "Zyx.", hidden=True), file("Wren", "Zyx again."), file("Mole", "Zyx too."))
    wren = await add(game, "person", "Wren")
    await world_edits.delete(game.table, ANA, (await thing(game, "Mole")).id, spoiled=True)
    async with game.table.db.write() as sql:
        assert await draft.state.commit(sql, 2, "take") == []
    assert await everything(game, Viewer(BEN.id)) == [wren]
    assert [each.text for each in await everything(game)] == ["Mends nets.", "Zyx again."]
