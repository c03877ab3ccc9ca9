import io
import json

import discord

from bot.cli import main
from bot.domain.cards import Card
from bot.domain.people import Person
from bot.engine.memory.recall import NOT_FOUND, recall
from bot.engine.memory.search.indexing import catch_up
from bot.store.campaign import cards
from cogs.memory.recall import offer_recall
from tests.search.story import run, tell
from tests.support.engine import ANA, BEN
from tests.support.model_server import Answer, HttpError, prompt_text

TOLL = "Osric the ferryman demands a silver tooth."


async def asked(game, question, *answers, by=ANA):
    game.model.script_scribe(*answers)
    return (await recall(game.table, by, question)).written(str, lambda source: f"turn {source.turn}")


async def test_the_answer_is_private_and_links_to_the_original_message(room):
    move = await room.play("I hail the boat.", TOLL)
    room.model.script_scribe("A silver tooth [1], not [this](https://example.com) [99].")
    reply = (await room.slash("recall", question="What was the *ferryman's* toll?")).response
    link = f"https://discord.com/channels/{room.guild.id}/{room.channel.id}/{move.id}"
    assert reply.content == (
        f"> What was the \\*ferryman's\\* toll?\nA silver tooth ([turn 1]({link})), not \\[this](https://example.com)."
    )
    assert reply.ephemeral


async def test_an_offer_runs_a_question_too_long_for_a_button_even_after_a_restart(room):
    await room.play("I hail the boat.", TOLL)
    question = "what did the *ferryman* want, " + "back at the river, " * 8 + "do you recall?"

    async def offer(interaction: discord.Interaction):
        await offer_recall(interaction, room.table, question, "That is a question.")

    room.bot.tree.add_command(discord.app_commands.Command(name="offer", description="Offer", callback=offer))
    await room.bot.tree.sync()
    offered = (await room.slash("offer")).response
    await room.restart()
    await room.ana.click(offered, label="Look it up")
    assert f'<question by="Ana">{question}</question>' in prompt_text(room.model.requests[-1])


async def test_it_says_so_when_nothing_is_found(game):
    await tell(game.table, {5: TOLL})
    assert await asked(game, "Where is the dragon?") == NOT_FOUND
    assert game.model.requests == []
    assert await asked(game, "How old is the ferryman?", "NOTHING") == NOT_FOUND
    assert (
        await asked(game, "Was the ferryman kind?", "Nothing pleased him [5].")
        == "Nothing pleased him (turn 5)."
    )


async def test_the_scribe_may_search_once_more_in_other_words(game):
    await tell(game.table, {5: TOLL, 9: "A boatman waves."})
    answer = await asked(game, "the boatman's fee", "NOTHING\nferryman demands", "A tooth [5].")
    assert answer == "A tooth (turn 5)."
    assert [TOLL in prompt_text(each) for each in game.model.requests] == [False, True]


async def test_an_answer_with_no_citation_or_no_scribe_still_leads_to_the_turns(game):
    await tell(game.table, {5: TOLL})
    assert await asked(game, "ferryman", "A tooth.") == "A tooth.\nThe closest moments (turn 5)"
    assert (await asked(game, "ferryman", HttpError(400))).endswith(f"found:\n• {TOLL} (turn 5)")


async def test_hidden_things_and_other_players_whispers_never_reach_the_scribe(game):
    await tell(game.table, {5: TOLL, 9: "The ferryman whispers MARKER."})
    secret = {"kind": "person", "name": "The ferryman", "text": "MARKER", "aliases": [], "hidden": True}
    await game.play("I wait.", Answer(calls=[("file", secret)]), "Time passes.")
    async with game.table.db.write() as sql:
        await cards.put(sql, Card("Ferryman", "MARKER", hidden=True), 1)
    await run(game.table, f"UPDATE turns SET audience = '{BEN.id}' WHERE number = 9")
    await catch_up(game.table)
    for person, markers in ((ANA, 0), (Person("4", "Max", manages_server=True), 0), (BEN, 1)):
        await asked(game, "Who is the ferryman?", by=person)
        assert prompt_text(game.model.requests[-1]).count("MARKER") == markers


def test_the_command_answers_each_line_of_input_with_a_line(tmp_path, capsys, monkeypatch):
    (tmp_path / "story.jsonl").write_text(f'{{"narration": "Rain."}}\n{{"narration": "{TOLL}"}}')
    assert main(["import", "story.jsonl", "--campaign", "River"]) == 0
    capsys.readouterr()
    monkeypatch.setattr("sys.stdin", io.StringIO('the "ferryman\r\n\ndragón\n'))
    assert main(["recall", "--campaign", "river", "--json"]) == 0
    assert [json.loads(line) for line in capsys.readouterr().out.splitlines()] == [
        {"query": 'the "ferryman', "turns": [2]},
        {"query": "", "turns": []},
        {"query": "dragón", "turns": []},
    ]
    assert main(["recall", "--campaign", "Lake"]) == 1
    assert "There are: River" in capsys.readouterr().err
