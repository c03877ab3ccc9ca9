import json

import pytest

from bot.domain.memory import Chapter
from bot.domain.model import ModelError
from bot.domain.story import Outcome, Turn
from bot.engine.memory.chapters import chapter_end, read_chapter
from bot.engine.memory.summarizer import summarize
from bot.engine.narration.inspection import meter
from bot.engine.party import hosting
from bot.store.campaign import summaries
from tests.support.engine import ANA
from tests.support.model_server import Answer, HttpError
from tests.support.scribe import faithful_scribe, scribe_calls


async def gaps(game):
    return (await meter(game.table, ANA)).gauge.gaps


async def test_the_summary_is_refreshed_every_eight_turns_and_never_holds_the_latest(game):
    reached = []
    for _ in range(18):
        await game.fill(1, marked={2, 12})
        summary = await game.summary()
        reached.append(summary.last if summary else 0)
    assert reached == [0] * 8 + [8] * 8 + [16] * 2
    assert "@2@ @12@" in summary.text
    assert len(scribe_calls(game.model)) == 2


@pytest.mark.parametrize("answer", ["", "word " * 801, Answer("Cut of", stop="max_tokens"), HttpError(400)])
async def test_a_bad_summary_keeps_the_old_one_and_is_tried_later(game, answer):
    await game.fill(9)
    old = await game.summary()
    game.model.script_scribe(answer)
    await game.fill(8)
    assert await game.summary() == old
    await game.fill(1)
    assert (await game.summary()).last == 17
    game.model.rejected.clear()


async def test_a_chapter_takes_the_place_of_its_turns(game):
    await game.fill(150, words=230, marked={3, 150})
    (chapter,) = await game.chapters()
    assert chapter.first == 1 and 80 < chapter.last < 150
    assert game.stage.notices[0].text.startswith("Chapter 1: From turn 1")

    await game.play("I look.")
    prompt = game.prompt
    order = [
        "<summary turns",
        "<chapter n",
        "Then @3@. [3]",
        f'<turn n="{chapter.last + 1}">',
        "@150@",
        "I look.",
    ]
    assert [prompt.index(each) for each in order] == sorted(prompt.index(each) for each in order)
    assert f'<turn n="{chapter.last}">' not in prompt
    assert await gaps(game) == ()


def test_where_a_chapter_ends():
    def outline(*runs):
        places = [place for place, count in runs for _ in range(count)]
        return [(number, 100, place) for number, place in enumerate(places, start=1)]

    assert chapter_end(outline(("inn", 100)), 10_000) is None
    assert chapter_end(outline(("inn", 101)), 10_000) == 95
    assert chapter_end(outline(("inn", 49), ("road", 20)), 10_000) is None
    assert chapter_end(outline(("inn", 50), ("road", 1)), 10_000) == 50
    assert chapter_end(outline((None, 50), ("road", 1)), 10_000) is None
    assert chapter_end([(1, 50_000, None)], 10_000) is None
    assert chapter_end([(1, 50_000, None), (2, 50_000, None)], 10_000) == 1


def test_citations_are_checked():
    turns = [Turn(number, "", "", (), "", Outcome(), 0) for number in (5, 6)]

    def read(*cited):
        points = [{"text": "It rains.", "turns": each} for each in cited]
        answer = json.dumps({"title": "Rain", "synopsis": "Wet.", "points": points})
        return [point.turns for point in read_chapter(f"```json\n{answer}\n```", turns, 5, 3).points]

    assert read([6, 5, 99], [4]) == [(5, 6)]
    for bad in ([], [[1], [2], [5]]):
        with pytest.raises(ModelError):
            read(*bad)


async def test_play_goes_on_while_the_scribe_fails_and_memory_catches_up(game):
    await hosting.set_options(game.table, ANA, context_tokens=12_000)
    game.model.scribe = lambda body: ""
    game.model.narrator = lambda body: "rain " * 200 + "falls."
    for _ in range(50):
        await game.play("I wait.")
    assert len(await game.turns()) == 50
    assert len(scribe_calls(game.model)) < 25
    shown = await meter(game.table, ANA)
    assert shown.gauge.gaps and "scribe" in shown.warnings[-1]

    game.model.scribe = faithful_scribe
    await game.restart()
    await game.table.idle()
    assert await game.chapters() and await gaps(game) == ()


async def test_summaries_go_on_when_only_chapters_fail(game):
    game.model.scribe = lambda body: "Prose, whatever is asked."
    await game.fill(200, words=230)
    assert (await game.chapters(), (await game.summary()).last, await gaps(game)) == ([], 199, ())
    await game.play("I look.")
    assert "Prose, whatever is asked." in game.prompt


async def test_without_auto_summarization_chapters_go_on_and_turning_it_on_catches_up(game):
    await game.fill(9)
    await hosting.set_options(game.table, ANA, auto_summary=False)
    await game.fill(320, words=230)
    await game.play("I look.")
    assert "<summary turns" not in game.prompt and "<chapter n" in game.prompt
    assert await gaps(game)

    await hosting.set_options(game.table, ANA, auto_summary=True)
    await game.table.idle()
    assert await gaps(game) == ()
    assert (await game.summary()).last > 320


async def test_a_chapter_over_the_latest_turn_is_not_summarised_without_end(game):
    await game.fill(3)
    async with game.table.db.write() as sql:
        await summaries.put_chapter(sql, Chapter(1, 3, "All", "Everything.", ()))
    assert await summarize(game.table) is None
    assert scribe_calls(game.model) == []
