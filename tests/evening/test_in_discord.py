import pytest

from tests.evening.helpers import HOUR, giving, saying, stored, the_one
from tests.state.helpers import check_limits, form_of, press, submit, text_of, track
from tests.support.channel import labels
from tests.table.helpers import go_deaf, moves_by_turn

OFFER, WRAP_UP = "Wrap up the evening?", "The evening's end"


@pytest.fixture
async def played(room):
    await room.play("I knock.", *giving(track("objective", "Find the *killer*"), reply="The gate opens."))
    await room.play("I follow.", "A hall.", by=room.ben)
    return room


@pytest.fixture
async def over(played):
    await played.play("that's it for tonight")
    await played.ben.click(the_one(played, OFFER), label="Wrap up")
    await played.table.idle()
    return played


async def test_a_deadline_is_acknowledged_and_brings_the_offer_after_a_restart(played):
    said = await played.play(f"<@{played.bot.user.id}> ((we have two hours))")
    assert f"<t:{int(said.created_at.timestamp()) + 2 * HOUR}:t>" in the_one(played, "Playing until").content
    await played.restart()
    assert len(saying(played, "Playing until")) == 1
    await played.env.advance_time(2 * HOUR + 5)
    assert saying(played, "Playing until") == []
    await played.ana.click(the_one(played, "Time is up"), label="Keep playing")
    assert saying(played, OFFER) == [] and len(await played.turns()) == 2


async def test_a_wrong_guess_is_one_press_and_the_move_is_answered(played):
    await played.play("We have ten minutes.", "Then run.")
    await played.ana.click(the_one(played, "Playing until"), label="No time limit")
    assert (await moves_by_turn(played))[-1] == ["Ana: We have ten minutes."]
    assert played.told[-1] == "Then run." and saying(played, "Playing until") == []


async def test_the_wrap_up_is_posted_once_and_stays(over):
    assert saying(over, OFFER) == saying(over, "Wrapping up") == []
    assert over.posts[-1].id == the_one(over, WRAP_UP).id
    assert r"Find the \*killer\*" in check_limits(over.posts[-1])
    await over.restart()
    await over.play("I wake.")
    await over.slash("gm", question="that's it for tonight")
    await over.play("yes")
    await over.table.idle()
    assert len(saying(over, WRAP_UP)) == 2


async def test_each_player_answers_with_the_form(over):
    message = the_one(over, WRAP_UP)
    await submit(over.ben, await over.ben.click(message, label="Answer"), wish="A heist")
    assert (await stored(over, f"wish {over.ben.id}"))["text"] == "A heist"
    again = await over.ben.click(message, label="Answer")
    assert form_of(again) == {"wish": "A heist"}
    await submit(over.ben, again, wish="")
    assert await stored(over, f"wish {over.ben.id}") is None


async def test_a_typed_answer_is_a_wish_and_goodbyes_start_no_turn(over):
    await over.play("thanks all, good night!")
    await over.play("Dragons, and a heist")
    await over.ben.send(over.channel, "I open a shop", reply_to=the_one(over, WRAP_UP))
    await over.restart()
    assert (await stored(over, f"wish {over.ana.id}"))["text"] == "Dragons, and a heist"
    assert (await stored(over, f"wish {over.ben.id}"))["text"] == "I open a shop"
    assert (len(await over.turns()), len(saying(over, "Noted for next time"))) == (3, 2)


async def test_a_move_that_was_taken_for_an_answer_can_be_played(over):
    await over.play("Mira opens the door", "It creaks.")
    noted = the_one(over, "Noted for next time")
    assert "not your latest answer" in text_of(await over.ben.click(noted, label="That was my move"))
    await over.ana.click(noted, label="That was my move")
    assert (await moves_by_turn(over))[-1] == ["Ana: Mira opens the door"]
    assert await stored(over, f"wish {over.ana.id}") is None


async def test_a_plain_move_plays_on(over):
    await over.play("I open the door.", "It creaks.")
    assert over.told[-1] == "It creaks."


async def test_it_can_be_asked_for_by_command(played):
    await press(played.ben, await played.slash("recap", by=played.ben), "End the evening")
    assert labels(the_one(played, OFFER)) == ["Wrap up", "Keep playing"]
    await played.slash("act", action="We have an hour")
    assert saying(played, OFFER) == [] and saying(played, "Playing until")


async def test_what_was_said_while_the_bot_was_away_is_heard_once(played):
    go_deaf(played)
    await played.play("// let's call it a night")
    await played.restart()
    await played.ana.click(the_one(played, OFFER), label="Keep playing")
    await played.restart()
    assert saying(played, OFFER) == []
