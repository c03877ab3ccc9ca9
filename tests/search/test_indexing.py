import asyncio

from bot.domain.people import GM
from bot.engine.memory.search import search
from bot.engine.memory.search.indexing import backlog, catch_up
from bot.engine.transfer.importing.turns import PastTurn, import_turns
from tests.search.story import FILLER, Thesaurus, found, retell, run, tell


async def index_contents(table):
    names = await run(table, "SELECT name FROM sqlite_master WHERE type = 'table' AND name LIKE 'search%'")
    return repr([await run(table, f"SELECT * FROM {name}") for (name,) in names])


async def test_a_turn_is_indexed_once_it_is_played(game):
    await game.play("I feed the raven.", "It drops a brass thimble.")
    (hit,) = await search(game.table, "thimble", viewer=GM)
    assert (hit.turn, hit.text) == (1, "Ana: I feed the raven.\nIt drops a brass thimble.")


async def test_edited_text_is_gone_at_once_and_then_leaves_no_trace(game):
    game.table.house.embedder = Thesaurus(crow="raven")
    await tell(game.table, {7: "Zzyzx dies.", 9: "A raven lands."}, length=140)
    assert "zzyzx" in repr(await run(game.table, "SELECT block FROM search_words_data"))

    await retell(game.table, 7, "Quill lives.")
    assert 7 not in await found(game.table, "Zzyzx dies")
    assert await found(game.table, "crow", limit=1) == [9]  # from the block that turn 7 was in

    await catch_up(game.table)
    assert await found(game.table, "Quill", limit=1) == [7]
    assert "zzyzx" not in (await index_contents(game.table)).lower()
    assert await run(game.table, "SELECT block FROM search_blocks") == [(0,)]
    await run(game.table, "INSERT INTO search_words (search_words, rank) VALUES ('integrity-check', 1)")


async def test_a_number_that_is_used_again_finds_only_the_new_turn(game):
    await tell(game.table, {3: "Zzyzx dies."}, length=3)
    await run(game.table, "DELETE FROM turns WHERE number = 3")
    assert await found(game.table, "Zzyzx") == []
    await game.play("I wave.", "Quill waves back.")
    assert (await found(game.table, "Zzyzx"), await found(game.table, "Quill")) == ([], [3])
    assert "zzyzx" not in (await index_contents(game.table)).lower()
    assert await run(game.table, "SELECT turns FROM search_terms WHERE term IN ('', 'road')") == [(3,), (2,)]


async def test_vectors_of_a_turn_that_changed_while_they_were_made_are_dropped(game):
    embedder = game.table.house.embedder = Thesaurus(crow="raven")
    await import_turns(game.table, [PastTurn(1, (), "A wolf howls."), PastTurn(2, (), FILLER)])
    embedder.may_finish.clear()
    indexing = asyncio.create_task(catch_up(game.table))
    await embedder.working.wait()
    assert await found(game.table, "wolf") == [1]  # search does not wait for the vectors
    await retell(game.table, 1, "A raven lands.")
    embedder.may_finish.set()
    await indexing
    assert embedder.embedded == ["A wolf howls.", FILLER, "A raven lands."]
    assert await found(game.table, "crow", limit=1) == [1]


async def test_another_model_indexes_again_in_the_background_and_keywords_serve_meanwhile(game):
    game.table.house.embedder = Thesaurus()
    await tell(game.table, {7: "A raven lands."}, length=140)
    game.table.house.embedder = Thesaurus("smaller", dimensions=200, crow="raven")
    assert (await found(game.table, "raven"), await found(game.table, "crow")) == ([7], [])
    game.table.nudge_chores()
    await game.table.idle()
    assert await backlog(game.table) == 0
    assert await found(game.table, "crow", limit=1) == [7]
