from bot.engine.memory.recap import story_so_far
from bot.engine.party import hosting
from tests.evening.helpers import giving
from tests.state.helpers import press, shown, text_of, track
from tests.support.channel import labels
from tests.support.engine import ANA
from tests.support.model_server import HttpError


async def test_one_turn_is_retold_with_its_objectives(room):
    await room.play("I knock.", *giving(track("objective", "Find Crane"), reply="The gate opens."))
    asked = len(room.model.requests)
    told = text_of(await room.slash("recap"))
    assert "The gate opens." in told and "Find Crane" in told
    assert len(room.model.requests) == asked


async def test_with_only_whispers_a_player_reads_their_own_and_nobody_else_learns_of_them(room):
    before = text_of(await room.slash("recap"))
    room.model.script("You pocket the ruby.")
    await room.slash("whisper", by=room.ben, text="I steal.")
    own = await room.slash("recap", by=room.ben)
    assert "You pocket the ruby." in text_of(own)
    assert text_of(await room.slash("recap")) == before
    await press(room.ben, own, "Show the table")
    assert text_of(room.posts[-1]) == before


async def test_a_long_story_with_no_summary_is_told_from_its_start_to_its_end(game):
    game.model.scribe = HttpError(400)
    await game.fill(200, marked=range(201))
    told = (await story_so_far(game.table))[""]
    assert "@1@" in told and "@200@" in told and len(told.splitlines()) == 10


async def test_what_a_stale_summary_lacks_follows_it(game):
    await game.fill(30, 200, marked=[1])
    game.model.scribe = HttpError(400)
    await game.fill(20, marked=[50])
    told = await story_so_far(game.table)
    assert "@1@" in told[""] and "@50@" in told["Since then"]


async def test_with_summaries_off_the_chapters_tell_it(game):
    await hosting.set_options(game.table, ANA, auto_summary=False)
    await game.fill(120, 200, marked=[120])
    told = await story_so_far(game.table)
    assert told[""].count("Things happen.") == len(await game.chapters()) > 0


async def test_a_spoiler_is_never_cut_open(game):
    await game.play("I look.", "The door creaks. ||" + "The duke did it. " * 30 + "||")
    assert (await story_so_far(game.table))[""].count("||") == 2


async def test_it_and_its_buttons_work_after_the_campaign_has_ended(room):
    await room.fill(120, 200, marked=[1])
    ending = await room.slash("campaign end")
    if room.table:
        await press(room.ana, ending, labels(shown(ending))[0])
    assert room.table is None
    panel = await room.slash("recap", by=room.ben)
    assert "@1@" in text_of(panel) and "End the evening" not in labels(shown(panel))
    chapter = await press(room.ben, panel, "Next")
    await press(room.ben, chapter, "Show the table")
    assert "Things happen." in text_of(room.posts[-1])
