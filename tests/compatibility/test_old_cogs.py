"""The released functions of `cogs` that are now wrappers still do their jobs."""

from importlib import import_module
from types import SimpleNamespace

import discord
import pytest

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.engine.party import hosting
from cogs.ui import form_recovery
from cogs.ui.controls import Control
from tests.state.helpers import thing
from tests.table.helpers import card, cards, set_pace

gate, drawing, pinned, retyping, round_card = (
    import_module(f"cogs.{name}")
    for name in ("gate", "ui.drawing", "ui.pinned", "ui.retyping", "ui.round_card")
)


@pytest.mark.settings(actions_per_minute=1)
async def test_admission_by_name(room):
    table, ana, cho = room.table, Person(str(room.ana.id), "Ana"), Person(str(room.cho.id), "Cho")
    await hosting.set_options(table, ana, closed_table=True)
    channel = room.bot.get_channel(room.channel.id)
    by_cho = SimpleNamespace(
        client=room.bot,
        guild_id=room.guild.id,
        channel_id=channel.id,
        channel=channel,
        user=SimpleNamespace(id=room.cho.id, display_name="Cho"),
        type=discord.InteractionType.application_command,
    )
    await gate.admit(by_cho, "/campaign status")
    await gate.admit(by_cho, "scene", table)
    for refused in (
        gate.admit(by_cho, "/act"),
        gate.admit(by_cho, "redo", table),
        gate.admit_move(table, cho, 0),
        gate.admit_question(table, cho),
    ):
        with pytest.raises(NotAllowed, match="closed"):
            await refused
    await gate.admit_move(table, ana, table.house.clock())
    with pytest.raises(LongtaleError, match="going faster"):
        await gate.admit_question(table, ana)


async def test_keeping_text(monkeypatch):
    said = []

    async def answer(interaction, text):
        said.append(text)

    monkeypatch.setattr(form_recovery, "answer", answer)
    async with retyping.keeping_text(SimpleNamespace(interaction=None, fields={"text": "She sings."})):
        raise LongtaleError("No.")
    assert said == ["No.\nNothing was saved. This is what you typed:\n```\nShe sings.\n```"]


async def test_paging(room):
    buttons = drawing.pager(Control("x"), None, 0, 3, str)
    assert [(each.label, each.custom_id) for each in buttons] == [
        ("◀ Previous", "lt::x:2:back"),
        ("Next ▶", "lt::x:1:on"),
    ]
    assert (drawing.page_note(1, 3), drawing.page_note(0, 1)) == ("Page 2 of 3", "")
    await room.slash("sheet create", name="Mira")
    embed, number, pages = drawing.history_page(await thing(room, "Mira"), [], 5)
    assert (embed.title, number, pages) == ("History: Mira", 0, 1)


async def test_the_tracker_and_the_rounds_card(room):
    await room.slash("sheet create", name="Mira")
    tracker = next(each for each in room.posts if each.embeds and "Mira" in str(each.embeds[0].fields))
    await room.play("We arrive.", "The inn is dark.")
    await set_pace(room, "Rounds")
    first, board = card(room), pinned.PinnedBoard(room.bot, room.table)
    await room.bot.remove_cog("World")
    for each in (tracker, first):
        await room.bot.http.delete_message(room.channel.id, each.id)
    assert cards(room) == []

    assert await round_card.was_among(room.table, [first.id])
    await round_card.sync(room.bot, room.table)
    assert card(room).content == first.content
    assert not await board.was_among([first.id])
    await board.look_for()
    await board.sync()
    assert tracker.embeds in [each.embeds for each in room.posts]
