import json

import pytest

from bot.domain.people import Viewer
from bot.engine import branches
from bot.engine.narration import inspection, whispers
from bot.engine.narration.gm_tools.handouts import TABLE_TOOLS
from bot.engine.rewind import undo_redo
from bot.engine.state.sheets import sheet_edits
from bot.store.maintenance import erasure
from tests.evening.helpers import LETTER, giving, handout, the_one
from tests.formats.samples import bring, export
from tests.state.helpers import choose, everything, gm_calls, notes, press, shown, text_of, thing
from tests.support.channel import labels
from tests.support.engine import ANA, BEN
from tests.support.model_server import prompt_text
from tests.support.scribe import scribe_calls

SECRET = handout("Quince", "The ferryman is your brother, Zebedee.", to="Ben")


def leaks(text):
    return "Quince" in text or "Zebedee" in text


async def whole_file(game):
    async with game.table.db.read() as sql:
        tables = await sql.all("SELECT name FROM sqlite_master WHERE type = 'table'")
        return repr([tuple(row) for (name,) in tables for row in await sql.all(f'SELECT * FROM "{name}"')])


@pytest.fixture
async def two(game):
    await game.play("I wait.", by=BEN)
    return game


async def test_the_tools_are_cheap(game):
    await game.play("I wait.")
    names = {each.name for each in TABLE_TOOLS}
    sent = [each for each in game.model.requests[-1]["tools"] if each["name"] in names]
    assert len(sent) == 2
    assert game.table.house.count(json.dumps(sent)) <= 230


async def test_the_gm_goes_on_knowing_both_kinds(two):
    await gm_calls(two, handout("Crane's letter", LETTER), SECRET)
    assert await notes(two) == [
        "Handout, “Crane's letter”: Come to the *Eel Stairs* at dusk. Burn this. @everyone"
    ]
    (found,) = await gm_calls(two, ("look_up", {"name": "Quince"}))
    assert "Zebedee" in found
    assert "Eel Stairs" in two.section("handouts") and not leaks(two.section("handouts"))
    assert "Zebedee" in two.prompt.rpartition('<private_notes player="Ben">')[2]
    assert not leaks(repr(await two.turns()))


async def test_many_handouts_stay_within_a_ceiling_and_one_that_is_named_is_read(game):
    for batch in range(4):
        await gm_calls(
            game, *(handout(f"Page {batch}x{n}", f"Mark{batch}x{n} " + "ink " * 350) for n in range(15))
        )
    await game.fill(8)
    await game.play("I reread Page 0x3.")
    held = game.section("handouts")
    assert "Mark0x3" in held and "more (look_up)" in held
    assert len(held) < 4000


async def test_what_cannot_be_given_is_refused(two):
    told = await gm_calls(
        two,
        handout("A", "word", to="Nobody"),
        handout("B", " "),
        handout("C", "x" * 1501),
        handout("D", "word", to="everyone"),
        handout("D", "word"),
    )
    assert [each.startswith("ERROR") for each in told] == [True, True, True, False, False]
    assert [(each.name, each.audience) for each in await everything(two)] == [("D", None)]


async def test_a_character_s_name_means_their_player(two):
    await sheet_edits.create(two.table, BEN, "Bram Stoker")
    await gm_calls(two, handout("Quince", "Zebedee", to="bram"))
    assert (await thing(two, "Quince")).audience == BEN.id


async def test_in_a_whisper_it_is_private_and_for_that_player_alone(two):
    two.model.script(*giving(handout("Quince", "Zebedee"), handout("Other", "word", to="Ben")))
    await whispers.whisper(two.table, ANA, "I search the desk.")
    await two.table.idle()
    assert (await thing(two, "Quince")).audience == ANA.id
    assert await thing(two, "Other") is None
    assert await everything(two, Viewer(BEN.id, sees_hidden=True)) == []


async def test_they_rewind_with_their_turn(two):
    await gm_calls(two, handout("Map", "An X."), SECRET)
    first = (await two.turns())[-1]
    await undo_redo.redo(two.table, ANA)
    await two.table.idle()
    assert await everything(two) == [] and not leaks(two.prompt)
    await undo_redo.flip(two.table, ANA, first.key, first.take_key)
    assert {each.name for each in await everything(two)} == {"Map", "Quince"}
    await undo_redo.undo(two.table, ANA)
    assert await everything(two) == []


async def test_neither_a_spoiled_host_nor_the_scribe_reads_a_private_one(two):
    await gm_calls(two, SECRET)
    await two.play("I go on.")
    await two.fill(30, 200)
    for turn in (await two.turns())[:3]:
        assert not leaks(repr(await inspection.inspect(two.table, ANA, turn.key, spoil=True)))
    assert scribe_calls(two.model) and not any(leaks(prompt_text(each)) for each in scribe_calls(two.model))


async def test_a_branch_has_those_given_before_it(two):
    await gm_calls(two, SECRET)
    await gm_calls(two, handout("Map", "An X."))
    two.table = await branches.branch_from(two.game, two.table, ANA, (await two.turns())[1].key)
    assert [(each.name, each.audience) for each in await everything(two)] == [("Quince", BEN.id)]


@pytest.mark.parametrize("kind", ["markdown", "html"])
async def test_the_book_has_the_public_ones_as_text(two, kind):
    await gm_calls(two, handout("Map", "An <b>X</b>.\nDig."), SECRET)
    book = (await export(two.table, kind)).decode()
    assert "✉️" in book and "An &lt;b" in book
    assert not leaks(book) and "private note" not in book


async def test_the_host_s_archive_has_only_the_public_ones(two):
    await gm_calls(two, handout("Map", "An X."), SECRET)
    await two.play("I go on.")
    two.table, _ = await bring(two, await export(two.table, "archive"), channel="11")
    assert await thing(two, "Map")
    assert not leaks(await whole_file(two))


async def test_a_private_one_is_erased_with_its_player(two):
    await gm_calls(two, SECRET, handout("Map", "An X."))
    await two.play("I go on.")
    async with two.table.db.write() as sql:
        await erasure.remove_player(sql, BEN.id)
    assert not leaks(await whole_file(two))
    assert await thing(two, "Map")


@pytest.fixture
async def passed(room):
    await room.play("I wait.", by=room.ben)
    await room.play("I read.", *giving(handout("Crane's letter", LETTER), SECRET, reply="A seal cracks."))
    return room


async def test_a_public_one_is_shown_as_text_and_kept(passed):
    assert the_one(passed, "A seal cracks.").content.splitlines() == [
        "A seal cracks.",
        "",
        "> ✉️ **Crane's letter**",
        r"> Come to the \*Eel Stairs\* at dusk.",
        "> ",
        "> Burn this. @everyone",
        "",
        "-# 🤫 The GM has passed someone a private note.",
    ]
    listed = await choose(passed.cho, await passed.slash("world", by=passed.cho), "Handouts")
    assert "Burn this." in text_of(await choose(passed.cho, listed, "Crane's letter"))
    found = await passed.slash("world", find="crane")
    assert "Burn this." in text_of(found)
    assert labels(shown(found)) == ["History", "Back"]


async def test_a_private_one_reaches_its_player_by_every_route(passed):
    assert "Zebedee" in passed.ben.user.dm_channel.history()[-1].content
    await passed.play("I go on.")
    await passed.restart()
    reply = the_one(passed, "A seal cracks.")
    assert labels(reply) == ["Private note"]
    assert "Zebedee" in text_of(await passed.ben.click(reply, label="Private note"))
    assert "Zebedee" in text_of(
        await choose(passed.ben, await passed.slash("world", by=passed.ben), "Handouts")
    )
    assert len(passed.ben.user.dm_channel.history()) == 1


async def test_nobody_else_can_call_it_up(passed):
    await passed.play("I go on.")
    host = passed.ana
    spoiled = await press(host, await passed.slash("world"), "Spoil me")
    seen = [
        await choose(host, spoiled, "Handouts"),
        await host.click(the_one(passed, "A seal cracks."), label="Private note"),
        await passed.slash("recap"),
        *passed.posts,
    ]
    assert not any(leaks(text_of(each)) for each in seen)
    assert "No file or tracker" in text_of(await passed.slash("world", find="Quince"))
    assert not leaks(repr(await host.autocomplete(passed.channel, "world", "find", "")))
    assert leaks(repr(await passed.ben.autocomplete(passed.channel, "world", "find", "")))


async def test_with_direct_messages_closed_the_reply_is_posted_and_has_the_button(room):
    await room.play("I wait.", by=room.ben)
    room.env.inject_error("POST", "/users/@me/channels", status=403, code=50007, times=None)
    await room.play("I read.", *giving(SECRET, reply="A seal cracks."))
    assert "Zebedee" in text_of(await room.ben.click(the_one(room, "A seal cracks."), label="Private note"))
