"""Answers that come late, and controls that are used late."""

import asyncio

import pytest

from bot.engine.game import Game
from tests.state.helpers import change, choose, count_of, press, shown, submit, text_of, thing
from tests.support.model_server import Answer, HttpError
from tests.table.helpers import branch_here, post_saying


@pytest.fixture
def slowly(room, monkeypatch):
    """Does something while the server's files take twenty seconds to open."""
    server = Game.server

    async def slow(game, server_id):
        if waits:
            await asyncio.sleep(20)
        return await server(game, server_id)

    async def do(action):
        waits.append(True)
        result = await action
        waits.clear()
        assert result.acknowledged
        await room.env.advance_time(21)
        return result

    waits = []
    monkeypatch.setattr(Game, "server", slow)
    return do


async def test_a_late_answer_is_as_public_or_private_as_a_prompt_one(room, slowly):
    await slowly(room.slash("act", action="I knock.", by=room.ben))
    assert room.told[0] == "**Ben:** I knock."
    assert (await room.turns())[0].moves[0].post.message_id == post_saying(room, "I knock.").id

    before = room.told
    refused = await slowly(room.slash("campaign pause", by=room.ben))
    assert "Only the host" in text_of(refused)
    status = await slowly(room.slash("campaign status"))
    assert "1 turn" in text_of(status)
    room.model.script(HttpError(401))
    assert "key" in text_of(await slowly(room.slash("gm", question="How far?")))
    assert room.told == before


async def test_a_late_control_still_redraws_its_panel_and_a_late_form_says_so(room, slowly):
    joined = await slowly(press(room.ben, await room.slash("party", by=room.ben), "Join"))
    assert "Ben joins the party" in room.told[-1]
    assert "Ben" in joined.response.embeds[0].description
    assert "Try again" in text_of(await slowly(room.slash("campaign edit")))


async def test_the_error_of_a_public_question_is_private(room):
    before = room.posts
    room.model.script(HttpError(401))
    asked = await room.slash("gm", question="How far?")
    assert shown(asked).flags.ephemeral
    assert room.posts == before


async def test_panels_and_forms_of_a_shelved_branch_change_nothing_until_it_is_back(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.play("I knock.", "It opens.", by=room.ben)
    panel, safety = await room.slash("sheet view", by=room.ben), await room.slash("safety", by=room.ben)
    form = await press(room.ben, panel, "Edit")
    await branch_here(room, post_saying(room, "It opens."))

    said = text_of(await submit(room.ben, form, notes="Fears bees."))
    assert "Nothing was saved" in said and "Fears bees." in said
    assert "no longer being played" in text_of(await press(room.ben, safety, "Pause the scene"))

    await choose(room.ana, await room.slash("campaign branches"), "Main")
    assert "bees" not in text_of(await room.slash("sheet view", by=room.ben))
    assert (await press(room.ben, panel, "Edit")).modal


@pytest.mark.parametrize("rewind", ["undo", "redo"])
async def test_a_form_cannot_bring_back_what_a_rewind_took_away(room, rewind):
    for name, member in (("Bram", room.ben), ("Sella", room.cho)):
        await room.slash("sheet create", name=name, by=member)
    await room.play("I jump.", Answer(calls=[change("Bram", ("resource", "HP", -5))]), "Ouch.")
    hurt, unhurt = [
        await press(each, await room.slash("sheet view", by=each), "Edit") for each in (room.ben, room.cho)
    ]
    await room.slash(rewind)
    assert "Nothing was saved" in text_of(await submit(room.ben, hurt, notes="Fears heights."))
    await submit(room.cho, unhurt, notes="Fears nothing.")
    await submit(
        room.ben, await press(room.ben, await room.slash("sheet view", by=room.ben), "Edit"), notes="Bold."
    )
    assert await count_of(room, "Bram", "resource:hp") == 12
    assert [(await thing(room, name)).text for name in ("Bram", "Sella")] == ["Bold.", "Fears nothing."]


async def test_an_ended_campaign_can_be_read_and_deleted_but_not_changed(room):
    await room.play("I knock.", "It opens.")
    form, reply = await room.slash("campaign edit"), room.posts[-1]
    await room.slash("campaign end")
    assert "has ended" in text_of(await submit(room.ana, form, plot_essentials="A flood."))
    assert "How things stand" in text_of(await room.ana.click(reply, label="Scene"))
    assert "deleted" in text_of(await press(room.ana, await room.slash("campaign delete"), "Delete for good"))


async def test_an_admin_changes_a_campaigns_settings_from_another_channel(room):
    home = await room.max.slash(room.guild.create_text_channel("staff"), "admin")
    form = await press(room.max, await choose(room.max, home, "the-tavern"), "Edit the scenario")
    await submit(room.max, form, plot_essentials="A flood.")
    await room.play("I go in.")
    assert "A flood." in room.prompt


async def test_a_premise_sent_after_the_story_began_replaces_nothing(room):
    form = await choose(room.ana, room.posts[0], "Our own premise")
    await room.play("I knock.")
    assert "The story has begun" in text_of(await submit(room.ana, form, premise="A flood."))
    await room.play("I go in.")
    assert "A flood." not in room.prompt
