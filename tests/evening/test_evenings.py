import asyncio

import pytest

from bot.domain.errors import LongtaleError
from bot.engine.memory.wrap_up import latest_wrap_up
from bot.engine.narration import whispers
from bot.engine.party import evening, evening_talk, hosting, wishes
from bot.engine.party.evening import Phase
from bot.engine.rewind import undo_redo
from bot.store.maintenance import erasure
from tests.evening.helpers import HOUR, MINUTE, giving, handout, stored
from tests.referee.helpers import party
from tests.state.helpers import change, enemy, fight, gm_calls, track
from tests.support.engine import ANA, BEN
from tests.support.model_server import HttpError, prompt_text
from tests.support.scribe import scribe_calls


async def say(game, text, by=ANA):
    talk = await evening_talk.understand(game.table, by.id, text)
    if talk:
        await evening_talk.act_on(game.table, by, talk)
        await game.table.idle()
    return talk and talk.meaning


async def phase(game):
    now = await evening.status(game.table)
    return now and now.phase


async def wrapped(game, *answers):
    game.now += 1
    game.model.script(*answers)
    await evening.wrap_up(game.table, ANA)
    await game.table.idle()
    return await latest_wrap_up(game.table)


async def test_the_gm_is_steered_as_time_runs_down_and_then_it_is_forgotten(game):
    await say(game, "((we have two hours))")
    start = game.now
    for minutes, words, then in [
        (1, "about 120 real minutes left tonight. Pace", Phase.TIMED),
        (90, "Start no long fight", Phase.TIMED),
        (108, "climax or a cliffhanger", Phase.TIMED),
        (125, "bring the story to a stopping point", Phase.OVERDUE),
    ]:
        game.now = start + minutes * MINUTE
        await game.play("I press on.")
        assert words in game.prompt
        assert await phase(game) is then
    game.now = start + 4 * HOUR
    await game.play("I press on.")
    assert "stopping point" not in game.prompt and await phase(game) is None


async def test_the_tool_sets_the_time_and_no_rewind_moves_it(game):
    await gm_calls(game, ("evening", {"minutes": 60}), move="Il nous reste une heure.")
    ends = game.now + HOUR
    game.now += 10 * MINUTE
    game.model.script(*giving(("evening", {"minutes": 30})))
    await undo_redo.redo(game.table, ANA)
    await game.table.idle()
    await undo_redo.undo(game.table, ANA)
    assert (await evening.status(game.table)).at == ends


async def test_the_tool_offers_the_wrap_up_but_not_from_a_whisper_or_with_nonsense(game):
    await game.play("I knock.")
    assert (await gm_calls(game, ("evening", {"minutes": -5})))[0].startswith("ERROR")
    game.model.script(*giving(("evening", {"minutes": 0})))
    await whispers.whisper(game.table, ANA, "C'est tout.")
    await game.table.idle()
    assert await phase(game) is None
    await gm_calls(game, ("evening", {"minutes": 0}), move="C'est tout pour ce soir.")
    assert await phase(game) is Phase.ASKED


async def test_words_taken_for_a_stop_are_played_when_the_offer_is_turned_down(game):
    await game.play("I find an inn.")
    await say(game, "Let's call it a night")
    assert (await phase(game), await game.waiting()) == (Phase.ASKED, ["Let's call it a night"])
    game.model.script(*giving(("evening", {"minutes": 0}), reply="You sleep."))
    await evening.keep_playing(game.table, ANA)
    await game.table.idle()
    assert [move.text for move in (await game.turns())[-1].moves] == ["Let's call it a night"]
    assert await phase(game) is None


async def test_an_offer_that_is_ignored_lapses_and_its_words_go_with_the_next_move(game):
    await game.play("I find an inn.")
    await say(game, "Let's call it a night")
    game.now += 5 * MINUTE
    await game.play("I bar the door.", by=BEN)
    assert len((await game.turns())[-1].moves) == 2
    assert await phase(game) is None


async def test_the_wrap_up_has_this_evening_s_gains_and_nothing_secret(game):
    await gm_calls(game, change("Ana", ("item", "old boot", 1)), move="Last week.")
    game.now += 7 * 24 * HOUR
    await gm_calls(
        game,
        change("Ana", ("money", "crowns", 30), ("item", "potion", 2), ("resource", "HP", -3)),
        track("objective", "Find the killer"),
        track("objective", "Cross the river"),
        track("clock", "Zebedee strikes", size=4, hidden=True),
        handout("Ledger page", "Six withdrawals."),
        handout("Zebedee's note", "Zebedee did it.", to="Ana"),
    )
    game.model.script(*giving(change("Ana", ("item", "Zebedee's ring", 1)), reply="Zebedee nods."))
    await whispers.whisper(game.table, ANA, "I rob Zebedee.")
    await game.table.idle()
    await gm_calls(
        game,
        change("Ana", ("money", "crowns", -5), ("item", "potion", -2)),
        track("objective", "Cross the river", done=True),
    )
    await say(game, "that's it for tonight")
    game.model.script_scribe("Ana crossed the river with a purse of crowns.")
    given = await wrapped(game, *giving(change("Ana", ("stat", "Level", 1)), reply="Night falls."))

    assert "experience, advancement" in game.prompt and "that's it" not in game.prompt
    assert given.recap == "Ana crossed the river with a purse of crowns."
    assert given.sections == {
        "Rewards": ["⭐ Ana Level 1 → 2 · +25 crowns", "✅ Cross the river", "✉️ Ledger page"],
        "Open threads": ["🎯 Find the killer"],
    }
    read = prompt_text(scribe_calls(game.model)[-1])
    assert "Night falls." in read and "Last week." not in read
    assert "Zebedee" not in read + repr(given)
    assert await stored(game, "evening ended") == game.now
    with pytest.raises(LongtaleError, match="since the last wrap-up"):
        await evening.wrap_up(game.table, ANA)


async def test_it_is_given_from_the_store_when_the_models_fail(game):
    await game.play("I knock.", "The gate of Saltmere opens.")
    game.model.narrator = game.model.scribe = HttpError(400)
    given = await wrapped(game)
    assert given.recap == "- The gate of Saltmere opens."
    assert await game.waiting() == []


async def test_it_is_given_when_the_cap_is_reached(game):
    await game.play("I knock.", "The gate of Saltmere opens.")
    await game.table.save_campaign(monthly_usd=0.0)
    asked = len(game.model.requests)
    assert "Saltmere" in (await wrapped(game)).recap
    assert len(game.model.requests) == asked


async def test_a_fight_is_left_as_it_stands(game):
    await gm_calls(game, enemy("Ogre"), fight("Ana", "Ana", "Ogre"))
    assert (await wrapped(game)).last == 1 == len(await game.turns())


async def test_two_presses_and_a_restart_make_one_wrap_up(game):
    await game.play("I knock.")
    await game.table.close()  # so that nothing is told before the restart
    pressed = await asyncio.gather(
        evening.wrap_up(game.table, ANA), evening.wrap_up(game.table, BEN), return_exceptions=True
    )
    assert sorted(isinstance(each, LongtaleError) for each in pressed) == [False, True]
    await game.restart()
    await game.table.idle()
    assert (await latest_wrap_up(game.table)).last == 2 == len(await game.turns())


async def test_by_post_it_covers_all_since_the_last_and_takes_only_plain_answers(game):
    await hosting.set_options(game.table, ANA, pace="rounds")
    for _ in range(3):
        await game.play("I walk.", urgent=True)
        game.now += 24 * HOUR
    given = await wrapped(game)
    assert (given.first, given.last) == (1, 4)
    assert await say(game, "Onward to the lock") is None
    game.now += 24 * HOUR
    await say(game, "Next time: dragons")
    assert await stored(game, "wish 1") == {"text": "Next time: dragons", "at": game.now}


async def test_a_move_by_a_characters_name_is_not_taken_for_an_answer(game):
    await party(game, Mira="")
    await game.play("I walk.")
    await wrapped(game)
    assert await say(game, "Mira poles hard for town.") is None
    assert await stored(game, "wish 1") is None


async def test_a_wish_and_the_recap_are_erased_with_their_player(game):
    await game.play("I knock.", by=BEN)
    await wrapped(game)
    await say(game, "Dragons!", by=BEN)
    assert await wishes.wish_of(game.table, BEN) == "Dragons!"
    async with game.table.db.write() as sql:
        await erasure.remove_player(sql, BEN.id)
        assert "Dragons" not in repr([tuple(row) for row in await sql.all("SELECT * FROM meta")])
    assert await latest_wrap_up(game.table) is None
