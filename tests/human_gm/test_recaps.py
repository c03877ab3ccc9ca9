"""Reading the story back: the GM's recap, the summary, and what one player missed."""

import pytest

from bot.engine.human_gm import recap_drafts
from bot.engine.memory.since_last_post import since_last_post
from bot.engine.party import moves
from tests.human_gm.helpers import gm_tells, narrator_calls, on_screen
from tests.state.helpers import form_of, press, shown, submit, text_of
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import HttpError, prompt_text

RECAP = (
    "The party crossed on the ferry, and Ben paid the ferryman with a silver tooth before the fog closed in."
)


async def an_evening(room):
    await room.gil.send(
        room.channel, "The ferryman wants a silver tooth from the party, and the fog closed in."
    )
    await room.ben.send(room.channel, "I pay him.")
    room.model.script_scribe(RECAP)


async def test_the_gm_rewords_the_recap_and_only_then_does_the_table_see_it(room):
    await an_evening(room)
    draft = await on_screen(room, "Recap")
    assert RECAP in text_of(draft) and "I pay him." in prompt_text(room.model.requests[-1])
    assert len(room.posts) == 1
    form = await press(room.gil, draft, "Edit")
    assert form_of(form) == {"text": RECAP}
    await submit(room.gil, form, text="Ben is a tooth short.")
    await room.restart()
    await press(room.gil, draft := await on_screen(room, "Recap"), "Post it")
    assert room.posts[-1].embeds[0].description == "Ben is a tooth short." and len(room.model.requests) == 1
    assert "Nothing has been played since" in text_of(await on_screen(room, "Recap"))

    await room.ben.send(room.channel, "More sea hags, please.", reply_to=room.posts[-1])
    assert "Ben: More sea hags" in text_of(await room.slash("gm", by=room.gil))
    await room.ben.send(room.channel, "Next time, I say, we swim.")
    assert await room.waiting() == ["Next time, I say, we swim."]


async def test_a_draft_that_nobody_edited_is_written_again_when_the_story_goes_on(room):
    await an_evening(room)
    await on_screen(room, "Recap")
    await room.gil.send(room.channel, "The boat sinks.")
    room.model.script_scribe(*[HttpError(529)] * 3)
    assert "The boat sinks." in text_of(await on_screen(room, "Recap"))


async def test_the_gm_can_reword_the_story_so_far_for_the_table(room):
    await room.gil.send(room.channel, "Fog lies on the quay.")
    players = labels(shown(await room.slash("recap")))
    assert "Edit, then show" not in players and "End the evening" not in players
    form = await press(room.gil, await room.slash("recap", by=room.gil), "Edit, then show")
    assert "Fog lies on the quay." in form_of(form)["text"]
    await submit(room.gil, form, text="Last time: fog.")
    assert text_of(room.posts[-1]) == "The story so far\nLast time: fog."


async def test_the_summary_and_chapters_are_kept_with_no_narrator(kept):
    for number in range(40):
        await moves.submit(kept.table, BEN, "I row.")
        await gm_tells(kept, f"@{number}@ " + "The river bends. " * 300)
    assert "@0@" in (await kept.summary()).text and await kept.chapters()
    assert narrator_calls(kept.model) == []


async def test_a_player_is_told_just_what_followed_their_last_post(room):
    async def since():
        return await press(room.ben, await room.slash("recap", by=room.ben), "Since my last post")

    await room.gil.send(room.channel, "Rain.")
    await room.ana.send(room.channel, "I go first.")
    own = await room.ben.send(room.channel, "I knock.")
    assert text_of(await since()) == "Since your last post\nNothing has happened."
    await room.ana.send(room.channel, "I *hide*.")
    await room.gil.send(room.channel, "A heron answers.")
    await room.slash("whisper", text="It is a spy.", to=room.ana, by=room.gil)
    await room.cho.send(room.channel, "I bow.")
    told = await since()
    assert text_of(told).splitlines()[1:] == [
        "**Ana:** I \\*hide\\*.",
        "**GM:** A heron answers.",
        "",
        "**Cho:** I bow.",
    ]
    assert shown(told).components[0].children[0].url.endswith(str(own.id)) and room.model.requests == []


async def test_much_that_was_missed_is_retold_and_without_the_scribe_is_quoted(kept):
    await moves.submit(kept.table, ANA, "@before@")
    await moves.submit(kept.table, BEN, "I sleep.")
    await gm_tells(kept, "@told@ " + "The river bends. " * 100)
    await moves.submit(kept.table, ANA, "@waiting@")
    assert (await since_last_post(kept.table, BEN)).retold.startswith("So far: @told@ @waiting@.")
    kept.model.script_scribe(*[HttpError(529)] * 3)
    assert "@told@" in (await since_last_post(kept.table, BEN)).retold


@pytest.mark.parametrize(
    ("hours_apart", "first"),
    [([0.1] * 5 + [168] + [0.1] * 3, 7), ([20, 1, 26, 9, 30, 2, 24], 1)],
    ids=["live", "by post"],
)
async def test_a_recap_covers_the_last_session_or_in_slow_play_all_since_the_last_recap(
    kept, hours_apart, first
):
    await gm_tells(kept, "Rain.")
    for hours in hours_apart:
        kept.now += hours * 3600
        await gm_tells(kept, "More rain.")
    assert (await recap_drafts.draft(kept.table, CHO)).first == first
