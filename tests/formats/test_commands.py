import discord

from bot.domain.people import EVERYONE
from bot.store.campaign import deliveries, summaries, turns
from cogs.transfer import adopting, commands
from tests.formats.samples import CARD_V3, CHAT, WORLD_INFO, as_json, as_lines
from tests.support.channel import labels


def answers(result):
    return [each for each in (result.response, *result.followups) if each]


def said(result):
    embeds = [embed for each in answers(result) for embed in each.embeds]
    fields = [field.value for embed in embeds for field in embed.fields]
    return "\n".join(
        [*(each.content for each in answers(result)), *(each.description for each in embeds), *fields]
    )


async def test_a_card_starts_a_campaign_and_the_report_is_the_hosts_alone(empty_room):
    room = empty_room
    result = await room.slash("campaign import", file=("wren.json", as_json(CARD_V3)))
    assert "Added 2 cards (1 disabled), 1 file, Plot Essentials" in said(result)
    assert "Alternate greetings" in said(result)
    card = room.posts[0]
    assert card.embeds[0].title == "Wren"
    assert "Begin" in labels(card)
    assert "Only the host" in said(await room.slash("campaign import", by=room.ben, file=("a.json", b"[]")))
    assert "Only the host" in said(await room.slash("campaign export", by=room.ben))


async def test_a_broken_file_starts_nothing(empty_room):
    result = await empty_room.slash("campaign import", file=("a.json", as_json(WORLD_INFO)[:-9]))
    assert "not valid JSON" in said(result)
    assert empty_room.table is None


async def test_a_long_report_is_given_whole(room):
    entry = {"key": ["a"], "content": "b"} | {f"@everyone_{number}_{'x' * 150}": 1 for number in range(70)}
    text = said(await room.slash("campaign import", file=("a.json", as_json({"entries": [entry]}))))
    assert text.count("The field") == 60
    assert "Further features ×10" in text


async def test_history_is_summarised_once_the_host_agrees_even_after_a_restart(room):
    result = await room.slash("campaign import", file=("chat.jsonl", as_lines([CHAT[0], *CHAT[2:4] * 10])))
    offer = answers(result)[-1]
    assert "a summary for 10 turns would cost under $0.01" in offer.content
    await room.ana.click(offer, label="Not now")
    await room.restart()
    assert room.model.requests == []
    assert "Only the host" in said(await room.slash("campaign chapters", by=room.ben))
    await room.ana.click(answers(await room.slash("campaign chapters"))[-1], label="Go ahead")
    async with room.table.db.read() as sql:
        assert (await summaries.summary(sql)).last == 9
    assert "No chapters are waiting" in said(await room.slash("campaign chapters"))


async def test_an_archive_too_big_to_upload_comes_in_parts_that_import_together(room, monkeypatch):
    await room.play("I knock.", "A hatch opens.")
    whole = await answers(await room.slash("campaign export"))[-1].attachments[0].read()
    monkeypatch.setattr(commands, "_ENVELOPE", 26214400 - len(whole) * 2 // 3)
    result = await room.slash("campaign export")
    assert "2 parts" in said(result)
    assert all(each.ephemeral for each in answers(result))
    first, second = [
        (file.filename, await file.read()) for each in answers(result) for file in each.attachments
    ]

    room.channel = room.guild.create_text_channel("elsewhere")
    assert "import them all together" in said(await room.slash("campaign import", file=first))
    assert "1 turn" in said(await room.slash("campaign import", by=room.ben, file=second, part2=first))
    await room.play("I go in.", "It is dark.")
    assert [turn.narration for turn in await room.turns()] == ["A hatch opens.", "It is dark."]
    book = answers(await room.slash("campaign export", by=room.ben, **{"as": "html"}))[-1].attachments[0]
    assert (book.filename, b"It is dark." in await book.read()) == ("the-tavern.html", True)


async def test_adopting_a_channel(empty_room, monkeypatch):
    room, channel = empty_room, empty_room.channel
    dice, proxy = room.join("Dice", bot=True), room.guild.create_webhook(channel)
    opening = await room.cho.send(channel, "Fog covers the pier.")
    for member, text in [
        (room.ben, "!roll d20"),
        (dice, "17"),
        (room.ben, "(( brb ))"),
        (room.ben, "I listen."),
    ]:
        await member.send(channel, text)
    await proxy.send("I draw my knife.", username="Mira")
    await room.cho.send(channel, "Oars creak.")

    await room.slash("campaign adopt", gm=room.max)
    assert "Nothing was adopted" in room.told[-1]
    assert room.table is None

    shown, edit = [], discord.Message.edit
    monkeypatch.setattr(adopting, "PROGRESS_EVERY", 4)
    monkeypatch.setattr(
        discord.Message, "edit", lambda self, **new: shown.append(new["content"]) or edit(self, **new)
    )
    result = await room.slash("campaign adopt", gm=room.cho)
    assert "4 messages read" in shown[0]
    assert "Added 2 turns from 8 messages" in said(result)
    assert "would cost" in said(result)
    assert room.model.requests == []

    await room.play("I hide.", "A boat passes.", by=room.ben)
    told = await room.turns()
    assert [([(move.speaker, move.text) for move in turn.moves], turn.narration) for turn in told] == [
        ([], "Fog covers the pier."),
        ([("Ben", "I listen."), ("Mira", "I draw my knife.")], "Oars creak."),
        ([("Ben", "I hide.")], "A boat passes."),
    ]
    assert told[1].moves[0].player_id == str(room.ben.id)
    async with room.table.db.read() as sql:
        assert (await deliveries.first_post(sql, 1)).message_id == opening.id
        assert (await turns.by_message(sql, EVERYONE, opening.id)).number == 1
    assert "already has a story" in said(await room.slash("campaign adopt", gm=room.cho))
