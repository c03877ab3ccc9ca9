"""Posts that are files, or that only become story when they are edited."""

import pytest

from cogs.rewind import edits_and_deletions
from tests.dnd5e.test_import_flow import TYPED
from tests.human_gm.helpers import story

PASTE = [("message.txt", b"The vault is deep.")]


async def test_a_players_long_paste_is_their_move_and_outlasts_an_edit(room):
    post = await room.ben.send(room.channel, "I read:", attachments=PASTE)
    await room.ben.edit(post, "I read aloud:")
    await room.ana.send(room.channel, attachments=PASTE)
    assert await room.waiting() == ["I read aloud:\n\nThe vault is deep.", "The vault is deep."]
    await room.ana.send(room.channel, attachments=[("message.txt", b"Too deep. " * 700)])
    assert "6,000 characters" in room.told[-1] and len(await room.waiting()) == 2


@pytest.mark.parametrize("label", ["((house rules, for later))", "!alias vault"])
async def test_a_paste_under_an_aside_or_a_command_is_not_story(room, label):
    await room.gil.send(room.channel, label, attachments=PASTE)
    assert await story(room) == []


async def test_a_pasted_sheet_is_offered_and_is_not_story(room):
    await room.ben.send(room.channel, "I knock.", attachments=[("message.txt", TYPED.encode())])
    assert await room.waiting() == ["I knock."] and room.posts[-1].reference


@pytest.mark.parametrize("tag", ["", "w:"])
@pytest.mark.parametrize(
    ("by", "told"),
    [
        ("gil", [["**Wren:** The vault is deep."], ["Rain."]]),
        ("ben", [["Wren (Ben): The vault is deep.", "Rain."]]),
    ],
)
async def test_a_proxied_paste_is_kept_once(room, monkeypatch, tag, by, told):
    monkeypatch.setattr(edits_and_deletions, "BURST_SECONDS", 20)
    hook, member = room.guild.create_webhook(room.channel, "PluralKit"), getattr(room, by)
    original = await member.send(room.channel, tag, attachments=PASTE)
    await hook.send("", username="Wren", attachments=PASTE)
    await member.delete(original)
    await room.env.advance_time(30)
    await room.gil.send(room.channel, "Rain.")
    assert await story(room) == told


async def test_a_picture_whose_caption_is_removed_leaves_the_story(room):
    post = await room.gil.send(room.channel, "The mayor did it.", attachments=[("map.png", b"png")])
    await room.gil.edit(post, "")
    assert await story(room) == [[]]


async def test_a_placeholder_that_the_gm_fills_in_becomes_story_once(room):
    await room.ben.send(room.channel, "I knock.")
    post = await room.gil.send(room.channel, "((writing))")
    await room.gil.edit(post, "((still writing))")
    await room.gil.edit(post, "A heron answers.")
    await room.gil.edit(post, "A badger answers.")
    assert await story(room) == [["Ben: I knock.", "A badger answers."]]
    await room.slash("undo", by=room.gil)
    await room.gil.edit(post, "An otter answers.")
    assert await story(room) == [["Ben: I knock."]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
async def test_a_paste_saved_on_windows_reads_the_same(room, encoding):
    saved = "The café is shut.\r\nIt rains.".encode(encoding)
    await room.gil.send(room.channel, attachments=[("message.txt", saved)])
    assert await story(room) == [["The café is shut.\nIt rains."]]


async def test_a_paste_that_is_not_unicode_is_refused_and_not_garbled(room):
    await room.gil.send(room.channel, attachments=[("message.txt", "The café is shut.".encode("cp1252"))])
    assert "not UTF-8" in room.told[-1] and await story(room) == []
