from dataclasses import replace

from bot.domain.cards import Card
from bot.domain.memory import Chapter, Point
from bot.engine.memory.search.indexing import catch_up
from bot.engine.narration.briefing import brief
from bot.engine.narration.gm_tools.research import RESEARCH
from bot.store.campaign import cards, summaries
from tests.search.story import retell, run, tell
from tests.support.model_server import Answer

STORY = {
    3: "Osric the ferryman names his price.",
    7: "Ana swears to bring back the bell.",
    14: "Osric the ferryman doubles his price, the ferryman's right.",
    33: "Osric the ferryman forgives the price.",
}
CHAPTERS = [
    Chapter(1, 10, "The Crossing", "They cross.", (Point("An oath is made at the river.", (7,)),)),
    Chapter(11, 20, "Rising Water", "It floods.", (Point("The party walks.", (12,)),)),
]


async def campaign(table):
    await tell(table, STORY)
    async with table.db.write() as sql:
        for chapter in CHAPTERS:
            await summaries.put_chapter(sql, chapter)


async def research(game, *queries, first=()):
    calls = [*first, ("research", {"queries": list(queries)})]
    await game.play("I think.", Answer(calls=calls), "You remember.")
    told = game.model.requests[-1]["messages"][-1]["content"]
    answer = [each for each in told if each["type"] == "tool_result"][-1]["content"]
    return answer, (await game.turns())[-1].outcome.lookups


async def test_answers_come_in_story_order_and_name_their_chapter(game):
    await campaign(game.table)
    answer, lookups = await research(game, "the ferryman's price")
    marks = [
        'title="The Crossing"',
        STORY[3],
        'title="Rising Water"',
        STORY[14],
        "<current_chapter>",
        STORY[33],
    ]
    assert sorted(marks, key=answer.index) == marks
    assert lookups == ("Chapter 1: The Crossing", "Chapter 2: Rising Water", "Turn 33")


async def test_a_point_leads_to_the_turn_it_cites_and_an_edit_stands_beside_it(game):
    await campaign(game.table)
    answer, _ = await research(game, "dragons", "river oath")
    assert '<point turns="7">An oath is made at the river.</point>' in answer and STORY[7] in answer
    await retell(game.table, 7, "Ana refuses to swear.")
    answer, _ = await research(game, "river oath")
    assert "<correction>" in answer and "Ana refuses to swear." in answer and STORY[7] not in answer


async def test_files_and_cards_are_searched_and_hidden_ones_are_not_named_to_the_table(game):
    await campaign(game.table)
    card = Card("The Guild", "Wyverns are its emblem. </card>")
    async with game.table.db.write() as sql:
        await cards.put(sql, card, 5)
        await cards.put(sql, Card("The Traitor", "He breeds wyverns.", hidden=True), 5)
        await cards.put(sql, replace(card, name="Draft", enabled=False), 5)
    filed = ("file", {"kind": "place", "name": "The Eyrie", "text": "A wyvern nests here.", "aliases": []})
    answer, lookups = await research(game, "wivern", first=[filed])
    assert "nests here" in answer and "emblem. &lt;/card>" in answer and "Draft" not in answer
    assert '<card hidden="yes">The Traitor' in answer
    assert sorted(lookups) == ["The Eyrie", "The Guild"]


async def test_it_says_when_nothing_is_found_and_keeps_out_of_other_players_whispers(game):
    await campaign(game.table)
    await run(game.table, "UPDATE turns SET audience = '2' WHERE number = 33")
    await catch_up(game.table)
    answer, lookups = await research(game, "forgives")
    assert answer.startswith("Nothing was found") and lookups == ()


async def test_a_retelling_does_not_find_the_take_that_it_replaces(game):
    await game.play("I open the box.", "It is empty.")
    await game.play("I look again.", "A basilisk leaps out.")

    async def rewind(sql):
        return 1

    for rewinding, is_found in ((None, True), (rewind, False)):
        draft = (await brief(game.table, (), rewind=rewinding)).draft
        assert ("leaps" in await RESEARCH.run(draft, RESEARCH.arguments(queries=["basilisk"]))) is is_found
