"""What the table sees when changes wake the stage at awkward moments."""

from bot.domain.people import Person
from bot.engine.party.membership import toggle_ping
from cogs.delivery.preview import Preview
from tests.table.helpers import card, cards, set_pace


async def test_deleting_chat_in_an_outage_does_not_put_off_the_reply(room):
    chat = [await room.ben.send(room.channel, f"((brb {n}))") for n in range(3)]
    room.env.inject_error("POST", f"/channels/{room.channel.id}/messages", status=503, times=None)
    await room.play("I go in.", "It opens.")
    for each in chat:
        await room.ben.delete(each)
    room.env.backend.faults.clear()
    await room.env.advance_time(70)
    assert room.told == ["It opens."]


async def test_a_rounds_card_stands_under_the_reply(room, monkeypatch):
    """Ben presses Ping me between the turn's commit and the end of its preview."""

    await room.play("We arrive.", "The inn is dark.")
    await room.play("I follow.", "It is cold.", by=room.ben)
    await set_pace(room, "Rounds")

    close = Preview.close

    async def slowly(self):
        await toggle_ping(room.table, Person(str(room.ben.id), "Ben"))
        await room.table.until_shown()
        await close(self)

    monkeypatch.setattr(Preview, "close", slowly)
    room.model.script("Dawn comes.")
    await room.ana.click(card(room), label="Go on")
    assert room.told[-2] == "Dawn comes.", room.told
    assert cards(room) == room.posts[-1:]
