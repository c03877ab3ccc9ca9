"""Whispers, secret rolls and notes, and who can never read them."""

import io
import zipfile

import pytest

from bot.domain.people import Person, Viewer
from bot.engine.admin.erasure import erase_on
from bot.engine.human_gm import gm_rolls, gm_whispers, notebook, seats
from bot.engine.memory.recall import recall
from bot.engine.memory.search import search
from bot.engine.memory.since_last_post import since_last_post
from bot.engine.narration import whispers
from bot.engine.party import moves
from bot.engine.transfer.importing.importer import Destination
from bot.formats import transfer
from tests.admin.test_erasure import on_disk
from tests.human_gm.helpers import direct_messages, gm_tells, on_screen, story
from tests.human_gm.test_the_seat import pick
from tests.state.helpers import choose, form_of, press, shown, submit, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import prompt_text

SECRETS = ("zebrawood", "quicksilver", "marzipan")


async def test_a_whisper_goes_to_the_gm_and_the_answer_to_its_player(room):
    mine = await room.slash("whisper", text="I pocket the *key*.", by=room.ben)
    (got,) = direct_messages(room.gil)
    assert f"**Ben** (<@{room.ben.id}>) whispers:\nI pocket the \\*key\\*." in got
    page = await on_screen(room, "Whispers")
    assert "From Ben" in text_of(page)
    form = await pick(room.gil, page, "gm_whisper_write", room.ben)
    assert text_of(await submit(room.gil, form, text="It is warm.")) == "🤫 Whispered to Ben."
    assert text_of(mine) == "🤫 **The GM whispers:**\nIt is warm."
    assert await story(room) == [["Ben: I pocket the *key*."], ["It is warm."]]
    assert {turn.audience for turn in await room.turns()} == {str(room.ben.id)}
    assert "It is warm." in text_of(await room.slash("whisper", by=room.ben))
    assert "cannot be taken back" in text_of(await room.slash("undo", by=room.ben))
    assert "warm" not in text_of(await room.slash("whisper"))
    assert len(room.posts) == 1 and room.model.requests == []


async def test_whispers_that_discord_will_not_carry_wait_and_the_sender_is_told(room):
    for _ in range(2):
        room.env.inject_error("POST", "/users/@me/channels", status=403, code=50007)
    assert "It waits for them in `/gm`" in text_of(await room.slash("whisper", text="Psst.", by=room.ben))
    await room.restart()
    screen = await room.slash("gm", by=room.gil)
    assert "Whispers (1 new)" in labels(screen.response.message) and "Psst." in text_of(screen)
    sent = await submit(room.gil, await press(room.gil, screen, "Reply"), text="Later.")
    assert "comes with their next command" in text_of(sent)
    assert "Later." in text_of(await room.slash("party", by=room.ben))
    assert "Whispers" in labels(shown(await room.slash("gm", by=room.gil)))


@pytest.mark.parametrize(
    ("by", "to", "why"),
    [
        ("gil", None, "say who it is for"),
        ("gil", "gil", "is a GM here"),
        ("ben", "cho", "Only a person in the GM's"),
    ],
)
async def test_a_whisper_with_no_proper_hearer_is_refused(room, by, to, why):
    options = {"to": getattr(room, to)} if to else {}
    assert why in text_of(await room.slash("whisper", text="Psst.", by=getattr(room, by), **options))
    assert await room.turns() == []


async def test_secret_rolls_reach_only_the_gm(room):
    await room.slash("roll", dice="d1+40 secret", by=room.ben)
    assert "rolls in secret" in direct_messages(room.gil)[0] and "41" in direct_messages(room.gil)[0]
    own = await submit(room.gil, await on_screen(room, "Secret roll"), dice="d1+76 # ambush")
    assert shown(own).flags.ephemeral and "77" in text_of(own)
    await room.slash("roll", dice="d1+87 secret", by=room.gil)
    notes = text_of(await on_screen(room, "Notes"))
    assert all(each in notes for each in ("ambush", "77", "88"))
    assert len(room.posts) == 1 and await room.waiting() == [] and len(await room.turns()) == 1


async def test_notes_are_written_read_changed_and_deleted_and_outlast_a_rewind(room):
    told = await room.gil.send(room.channel, "Rain.")
    await submit(
        room.gil, await press(room.gil, await on_screen(room, "Notes"), "New note"), text="Wren *lies*."
    )
    await press(room.gil, await room.gil.context_menu(room.channel, "Delete from here", told), "Delete")
    await room.restart()
    note = await choose(room.gil, await on_screen(room, "Notes"), "Wren")
    assert "Wren \\*lies\\*." in text_of(note)
    form = await press(room.gil, note, "Edit or delete")
    assert form_of(form) == {"text": "Wren *lies*."}
    listed = await submit(room.gil, form, text="Wren is honest.")
    form = await press(room.gil, await choose(room.gil, listed, "honest"), "Edit or delete")
    assert "None yet." in text_of(await submit(room.gil, form, text=""))


async def plant_secrets(game):
    await gm_tells(game, "A lantern burns.")
    await notebook.write(game.table, CHO, "The lantern is zebrawood.")
    await gm_whispers.to_gm(game.table, BEN, "I fill the lantern with quicksilver.")
    await gm_whispers.to_player(game.table, CHO, BEN, "The lantern smells of marzipan.")
    await gm_rolls.roll_behind_screen(game.table, CHO, "d20 # zebrawood")
    await game.table.idle()


async def exported(game, person, form=transfer.Form.ARCHIVE):
    file, _ = await transfer.export_file(game.table, person, form, spoilers=True)
    if not zipfile.is_zipfile(io.BytesIO(file.data)):
        return file.data.decode()
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        return "".join(archive.read(name).decode() for name in archive.namelist())


def told_in(*things):
    return {each for each in SECRETS if each in str(things)}


async def test_no_export_search_or_prompt_for_the_host_holds_the_gms_secrets(kept):
    await plant_secrets(kept)
    table = kept.table
    read = [await exported(kept, ANA, form) for form in transfer.Form]
    read += [
        await search(table, "lantern", viewer=Viewer(ANA.id, sees_hidden=True)),
        await since_last_post(table, ANA),
    ]
    await recall(table, ANA, "What of the lantern?")
    await seats.seat(table, ANA, [ANA.id])
    read += [await notebook.notes_of(table, ANA), await notebook.notes_of(table, ANA, rolls=True)]
    read.append(await gm_whispers.read_back(table, ANA, 0, 10))
    await seats.hand_to_bot(table, CHO)
    await kept.play("I study the lantern.", "It burns.")
    await whispers.whisper(table, ANA, "I sniff the lantern.")
    await table.idle()
    assert "A lantern burns." in kept.prompt
    assert told_in(read, [prompt_text(each) for each in kept.model.requests]) == set()


async def test_each_can_still_read_what_is_theirs(kept):
    await plant_secrets(kept)
    assert told_in(await search(kept.table, "lantern", viewer=Viewer(BEN.id))) == {"quicksilver", "marzipan"}
    assert told_in(await gm_whispers.read_back(kept.table, CHO, 0, 10)) == {"quicksilver", "marzipan"}
    assert told_in(await exported(kept, CHO)) == {"zebrawood"}


@pytest.mark.parametrize(("server", "is_kept"), [("1", True), ("local", False)])
async def test_an_archive_brings_back_the_seat_unless_there_is_no_channel_to_fill_it_in(
    kept, server, is_kept
):
    await plant_secrets(kept)
    file, _ = await transfer.export_file(kept.table, CHO, transfer.Form.ARCHIVE)
    table, _ = await transfer.import_file(Destination(kept.game, server, "11", ANA), file)
    assert table.options.human_gm is is_kept
    assert told_in(await notebook.notes_of(table, CHO)) == {"zebrawood"}


async def test_erasing_a_gm_takes_all_they_wrote_and_does_not_seat_the_bot(game):
    gm = Person("810000000000000009", "Gilderoy")
    await seats.seat(game.table, ANA, [gm.id])
    await moves.submit(game.table, BEN, "I knock.")
    await gm_tells(game, "A pangolin answers.", by=gm)
    await notebook.write(game.table, gm, "It is zebrawood.")
    await gm_whispers.to_gm(game.table, BEN, "Is it tame?")
    await gm_whispers.to_player(game.table, gm, BEN, "It smells of marzipan.")
    await game.table.idle()
    assert (await erase_on(game.game, "1", gm.id)).faults == []
    await game.play("I wait.", by=BEN)
    assert await story(game) == [["Ben: I knock."], ["Ben: Is it tame?"], []]
    assert on_disk(game, "pangolin", "zebrawood", "marzipan", "gilderoy", gm.id) == set()
    assert game.model.requests == []


async def test_erasing_a_player_takes_their_whispers_from_the_gm_too(kept):
    await plant_secrets(kept)
    await erase_on(kept.game, "1", BEN.id)
    assert await gm_whispers.read_back(kept.table, CHO, 0, 10) == ([], 0)
    assert told_in(on_disk(kept, *SECRETS)) == {"zebrawood"}


async def test_a_co_gm_can_read_the_whole_of_a_long_whisper(room):
    await pick(room.gil, await on_screen(room, "Seat"), "gm_add", room.cho)
    long = "The tide turns. " * 110 + "Marzipan."

    async def whisper(text):
        await submit(room.gil, await room.slash("whisper", to=room.ben, by=room.gil), text=text)

    for text in ("Psst.", long, "Hush."):
        await whisper(text)
    assert long in text_of(await on_screen(room, "Whispers", by=room.cho))
    for _ in range(3):
        await whisper(long)
    assert len(shown(await on_screen(room, "Whispers", by=room.cho)).embeds[0].description) <= 4096
