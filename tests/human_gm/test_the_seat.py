"""Who has the seat, and that the bot tells nothing while a person does."""

import asyncio
import threading

import discord
import pytest

from bot.engine.human_gm import gm_whispers, seats
from bot.engine.narration import whispers
from bot.engine.party import moves
from bot.engine.permissions import is_human_gm
from tests.human_gm.helpers import gm_tells, link_of, narrator_calls, on_screen, story
from tests.referee.helpers import fight, group
from tests.state.helpers import press, shown, text_of
from tests.support.channel import custom_id, labels, send_control
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer, HttpError
from tests.table.helpers import HOUR, card, in_party, post_saying, set_pace

KEEPS_NOTES = "A person is the GM here"


async def pick(member, result, control, who):
    return await member.select(shown(result), [who], custom_id=custom_id(shown(result), control))


@pytest.mark.settings(planner_model="claude-haiku-5-5")
async def test_nothing_has_the_bot_narrate_and_each_way_of_asking_says_why(room):
    await room.gil.send(room.channel, "Rain.")
    me = room.bot.user.mention
    for text in (me, f"{me} ((what is my AC?))", f"{me} I kick the door."):
        await room.ben.send(room.channel, text)
        assert KEEPS_NOTES in room.told.pop() and room.posts[-1].reference
    assert await room.waiting() == ["I kick the door."]
    for command, options in (("gm", {"question": "Who is there?"}), ("redo", {}), ("undo", {})):
        assert KEEPS_NOTES in text_of(await room.slash(command, **options))
    for name in (
        "go_on:",
        "try_again:",
        "evening_wrap:",
        "evening_end:",
        "whisper_again:",
        "redo:1",
        "fight_tap:defend::",
    ):
        data = {"custom_id": f"lt:{room.table.branch.id}:{name}", "component_type": 2}
        assert KEEPS_NOTES in text_of(
            await send_control(room, room.ana, discord.InteractionType.component, data)
        )
    await room.slash("roll", dice="d20", by=room.ben)
    await room.ben.send(room.channel, "That's it for tonight")
    await room.env.advance_time(48 * HOUR)
    await room.restart()
    assert narrator_calls(room.model) == []
    assert [turn.narration for turn in await room.turns()] == ["Rain.", ""]


async def test_a_round_says_who_is_awaited_and_only_the_gms_post_closes_it(room):
    await set_pace(room, "Rounds")
    for member in (room.ben, room.cho, room.gil):
        await in_party(room, member, "Join")
    await room.gil.send(room.channel, "A fork in the road.")
    await room.ben.send(room.channel, "Left.")
    assert card(room).content.startswith("⏳ **Waiting on** Cho\n") and "Go on" not in labels(card(room))
    await room.env.advance_time(72 * HOUR)
    await room.cho.send(room.channel, "Right.")
    assert card(room).content == "✅ **Everyone is in.** Over to the GM."
    await room.env.advance_time(HOUR)
    await room.gil.send(room.channel, "You part.")
    assert (await story(room))[-1] == ["Ben: Left.", "Cho: Right.", "You part."]
    assert "Ben, Cho" in card(room).content and narrator_calls(room.model) == []


async def test_the_gm_hands_over_and_takes_the_seat_back(room):
    await room.gil.send(room.channel, "A heron guards the gate.")
    await room.ben.send(room.channel, "I bow.")
    room.model.script("It bows back.")
    await press(room.gil, await on_screen(room, "Seat"), "Hand the seat to the bot")
    assert "handed me the GM's seat" in room.told[-2] and room.told[-1] == "It bows back."
    assert "A heron guards the gate." in room.prompt
    await room.play("I follow.", "It leads on.", by=room.gil)
    assert (await story(room))[-1] == ["Gil: I follow.", "It leads on."]

    assert "Take the seat back" not in labels(shown(await room.slash("gm", by=room.ben)))
    await on_screen(room, "Take the seat back")
    await room.ben.send(room.channel, "I wave.")
    await room.gil.send(room.channel, "It flies off.")
    assert (await story(room))[-1] == ["Ben: I wave.", "It flies off."]
    assert len(narrator_calls(room.model)) == 2 and not post_saying(room, "It leads on.").components


async def test_the_bot_never_retells_what_a_person_told(room):
    await room.gil.send(room.channel, "Rain.")
    await press(room.gil, await on_screen(room, "Seat"), "Hand the seat to the bot")
    assert "not mine to tell again" in text_of(await room.slash("redo"))
    assert room.model.requests == []


async def test_a_reply_under_way_is_dropped_when_a_person_sits_down(game):
    gate = threading.Event()
    game.model.script(Answer("The door bursts open and", gate=gate))
    await moves.submit(game.table, BEN, "I knock.")
    while not game.stage.streamed:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    await seats.seat(game.table, ANA, [CHO.id])
    gate.set()
    await gm_tells(game, "Nobody comes.")
    assert await story(game) == [["Ben: I knock.", "Nobody comes."]]


async def test_a_whisper_that_was_meant_for_the_bot_is_not_shown_to_whoever_sits_down(game):
    game.model.script(*[HttpError(529)] * 3)
    await whispers.whisper(game.table, BEN, "I am the thief.")
    await game.table.idle()
    await seats.seat(game.table, ANA, [CHO.id])
    await gm_tells(game, "Rain.")
    notice = game.stage.notices[-1]
    assert notice.audience == BEN.id and "I have not shown it to them" in notice.text
    assert await story(game) == [["Rain."]] and await gm_whispers.read_back(game.table, CHO, 0, 9) == ([], 0)


async def test_every_panel_opens_under_a_human_gm(room):
    told = await room.gil.send(room.channel, "Rain.")
    for command in (
        "usage",
        "context show",
        "campaign status",
        "campaign settings",
        "world",
        "help",
        "party",
    ):
        assert "went wrong" not in text_of(await room.slash(command)), command
    assert "Turn 1" in text_of(await room.ana.context_menu(room.channel, "Inspect turn", told))


async def test_a_fight_that_code_ran_goes_on_by_hand(empty_room):
    room = empty_room
    await room.slash("campaign start")
    await room.slash("sheet create", name="Bram", by=room.ben)
    await room.play("We fight.", Answer(calls=[fight(enemies=[group(damage="1")])]), "Steel.", by=room.ben)
    await pick(room.ana, await room.slash("gm"), "gm_add", room.ana)
    page = await room.slash("fight")
    assert "Bram" in text_of(page)
    await press(room.ana, page, "End turn")
    assert "The GM runs this fight" in text_of(await room.slash("fight", by=room.ben))


async def test_co_gms_tell_one_story_and_the_last_to_leave_leaves_the_seat_empty(room):
    await pick(room.gil, await on_screen(room, "Seat"), "gm_add", room.cho)
    await room.gil.send(room.channel, "Rain.")
    await room.cho.send(room.channel, "And thunder.")
    assert await story(room) == [["Rain."], ["And thunder."]]
    for member in (room.cho, room.gil):
        await pick(room.gil, await on_screen(room, "Seat"), "gm_remove", member)
    assert "The seat is empty" in room.told[-1]
    await room.cho.send(room.channel, "I shiver.")
    assert await room.waiting() == ["I shiver."] and room.model.requests == []
    assert "Nobody is in the GM's seat" in text_of(await room.slash("whisper", text="Psst.", by=room.cho))


async def test_a_gm_runs_the_table_but_does_not_own_it(room):
    await room.slash("sheet create", name="Bram", by=room.ben)
    assert "→" in text_of(
        await room.slash("sheet set", field="HP", value="-1", character="Bram", by=room.gil)
    )
    for command, options in (("campaign delete", {}), ("campaign host", {"member": room.gil})):
        assert text_of(await room.slash(command, by=room.gil, **options)).startswith("Only the host")


async def test_only_someone_in_the_seat_counts_as_a_human_gm(kept):
    assert [is_human_gm(each, kept.table.campaign) for each in (ANA, BEN, CHO)] == [False, False, True]
    await seats.hand_to_bot(kept.table, CHO)
    assert not is_human_gm(CHO, kept.table.campaign)


async def test_a_bot_cannot_be_seated(empty_room):
    refused = await empty_room.slash("campaign start", gm=empty_room.join("Avrae", bot=True))
    assert "Only a person" in text_of(refused) and empty_room.table is None


async def played_before(room):
    await room.ben.send(room.channel, "I knock.")
    return [await room.cho.send(room.channel, text) for text in ("A heron answers.", "It is cross.")]


async def test_adopting_can_leave_the_gm_in_the_seat(empty_room):
    room = empty_room
    first, _ = await played_before(room)
    await room.slash("campaign adopt", gm=room.cho, keep_gm=True)
    await room.cho.edit(first, "A badger answers.")
    await room.ben.send(room.channel, "I run.")
    await room.cho.send(room.channel, "It follows.")
    assert await story(room) == [
        ["Ben: I knock.", "A badger answers."],
        ["It is cross."],
        ["Ben: I run.", "It follows."],
    ]
    assert await link_of(room, 1) == first.id and room.model.requests == []


async def test_adopting_from_a_person_offers_them_the_seat(empty_room):
    room = empty_room
    await played_before(room)
    await room.slash("campaign adopt", gm=room.cho)
    await room.ana.click(post_saying(room, "can stay the GM"), label="Keep our GM")
    await room.ben.send(room.channel, "I run.")
    await room.cho.send(room.channel, "It follows.")
    assert (await story(room))[-1] == ["Ben: I run.", "It follows."] and room.model.requests == []
