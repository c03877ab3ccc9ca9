"""`/campaign resume`, in the same channel or in another after that was deleted."""

from tests.admin.helpers import shown
from tests.state.helpers import choose
from tests.support.channel import labels
from tests.table.helpers import go_deaf, moves_by_turn


async def lose_the_channel(room):
    room.env.backend.delete_channel(room.channel.id)
    await room.env.settle()
    room.channel = room.guild.create_text_channel("the-new-tavern")


async def test_the_host_is_told_how_and_everything_comes_along(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.play("I knock.", "It opens.")
    await room.slash("whisper", text="I pocket the RUBY.", by=room.ben)
    await lose_the_channel(room)
    (told,) = room.ana.user.dm_channel.history()
    assert "`/campaign resume`" in told.content and "export" not in told.content

    assert "You host no campaign" in shown(await room.slash("campaign resume", by=room.ben))
    await room.slash("campaign resume")
    assert "It opens." in room.told and "RUBY" not in str(room.told)
    await room.play("I go in.", "It is dark.", by=room.ben)
    assert (room.told[-1], len(await room.turns())) == ("It is dark.", 3)
    assert "Redo" in labels(room.posts[-1])
    assert "RUBY" in shown(await room.slash("whisper", by=room.ben))


async def test_one_whose_loss_went_unseen_is_found_too_and_an_admin_is_asked_first(room):
    await room.play("I knock.", "It opens.")
    await room.slash("campaign pause")
    go_deaf(room)
    await lose_the_channel(room)
    asked = await room.slash("campaign resume", by=room.max)
    assert room.told == []
    await choose(room.max, asked, "the-tavern")
    assert "It opens." in room.told and room.table.campaign.host_id == str(room.ana.id)


async def test_one_that_has_its_channel_stays_there_until_it_is_ended(room):
    await room.play("I knock.", "It opens.")
    elsewhere = room.guild.create_text_channel("elsewhere")
    assert "You host no campaign" in shown(
        await room.ana.slash(elsewhere, "campaign resume", name="the-tavern")
    )
    await room.slash("campaign end")
    await room.ana.slash(elsewhere, "campaign start", name="Other")
    await room.ana.slash(elsewhere, "campaign end")
    room.channel = elsewhere
    await room.slash("campaign resume", name="The-Tavern")
    assert room.table.campaign.name == "the-tavern"


async def test_moves_that_could_not_be_read_outlive_a_pause(room):
    await room.play("I knock.")
    go_deaf(room)
    await room.play("I hide the key.", by=room.ben)
    room.env.inject_error("GET", "/channels/*/messages", status=403, code=50001, times=None)
    await room.restart()
    await room.slash("campaign pause")
    await room.slash("campaign resume")
    room.env.backend.faults.clear()
    await room.env.advance_time(600)
    assert await moves_by_turn(room) == [["Ana: I knock."], ["Ben: I hide the key."]]
