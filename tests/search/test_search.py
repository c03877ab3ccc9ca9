from itertools import product

import pytest

from bot.domain.people import EVERYONE, GM, Viewer
from bot.engine.memory.search import search
from bot.engine.memory.search.indexing import catch_up
from bot.engine.memory.search.ranking import Signal
from bot.engine.memory.search.turn_search import search_with
from tests.search.story import FILLER, Thesaurus, found, retell, run, tell

NAMES = {
    3: "Éowyn Ångström forges a key.",
    6: "Captain Søren Łaska salutes.",
    9: "Kathryn Voss sells the map.",
    12: "The wizard Xanthippus sneezes.",
    15: "老人把青龙剑交给了我们。",
    18: "エルフのミラが銀の鍵を盗んだ。",
    21: "พ่อมดซ่อนแหวนไว้ใต้สะพาน",
    24: "미라가 은열쇠를 훔쳤다.",
    27: "Капитан Фёдоров прячет карту.",
    30: "The smugglers were hiding barrels.",
}


async def test_names_are_found_however_they_are_spelt_and_in_any_script(game):
    await tell(game.table, NAMES)
    asked = {
        "where is eowyn": 3,
        "E\u0301OWYN's anvil": 3,
        "soren laska": 6,
        "I look for Cathrin": 9,
        "ask Xantipus": 12,
        "Xanthipups": 12,
        "青龙剑在哪里？": 15,
        "剑": 15,
        "ミラはどこ": 18,
        "แหวนอยู่ที่ไหน": 21,
        "은열쇠는 어디에": 24,
        "где Федоров": 27,
        "a smuggler hides a barrel": 30,
    }
    assert {query: await found(game.table, query) for query in asked} == {q: [n] for q, n in asked.items()}


async def test_search_syntax_is_just_text(game):
    await tell(game.table, {5: "A raven lands.", 9: "A wolf howls."})
    for query in [
        '"raven',
        "raven*",
        "^raven)",
        "terms:raven",
        "NEAR(raven",
        "-raven",
        "raven'; --",
        "raven\0",
    ]:
        assert await found(game.table, query) == [5]
    assert sorted(await found(game.table, "raven NOT wolf")) == [5, 9]
    for query in ["", "  ", "*", '""', "AND", "🎲"]:
        assert await found(game.table, query) == []


async def test_an_empty_story_and_an_empty_turn_find_nothing(game):
    game.table.house.embedder = Thesaurus()
    assert await found(game.table, "raven") == []
    await tell(game.table, {1: ""}, length=1)
    assert await found(game.table, "raven") == []


async def test_a_turn_is_found_by_meaning_in_a_packed_block_and_out_of_one(game):
    game.table.house.embedder = Thesaurus(angler="fisherman", serpent="snake", jailer="warden")
    await tell(game.table, {7: "A fisherman skins a snake.", 135: "The warden snores."}, length=140)
    assert await run(game.table, "SELECT block FROM search_blocks") == [(0,)]
    assert await found(game.table, "that angler with the serpent", limit=1) == [7]
    assert await found(game.table, "jailer", limit=1) == [135]


async def test_a_long_turn_gives_its_relevant_passage(game):
    long = f"{FILLER} " * 60 + "Under the altar lies a silver key. " + f"{FILLER} " * 60
    await tell(game.table, {4: long, 8: "A short raven."})
    (hit,) = await search(game.table, "silver key", viewer=GM)
    assert "silver key" in hit.text and len(hit.text) < len(long) / 3
    assert hit.text.startswith("… The party") and hit.text.endswith("road. …")
    assert [hit.text for hit in await search(game.table, "raven", viewer=GM)] == ["A short raven."]


@pytest.mark.parametrize("embedder", [None, Thesaurus])
async def test_only_turns_in_range_are_returned(game, embedder):
    game.table.house.embedder = embedder and embedder()
    await tell(game.table, dict.fromkeys([5, 10, 15, 20], "A raven lands."))
    turns = await found(game.table, "raven", first=10, last=15)
    assert sorted(turns[:2]) == [10, 15] and all(10 <= turn <= 15 for turn in turns)
    assert await found(game.table, "raven", last=0) == await found(game.table, "raven", first=99) == []


@pytest.mark.parametrize("embedder", [None, Thesaurus])
async def test_a_private_turn_is_found_by_its_player_and_the_gm_and_sways_nobody_elses_search(game, embedder):
    table, secret = game.table, "You pocket the ruby that Osrik dropped."
    table.house.embedder = embedder and embedder()
    await tell(table, {**dict.fromkeys([10, 21, 33], "A ruby glints."), 2: "Osric rows.", 20: secret})
    assert await found(table, "ruby pocket", EVERYONE, limit=2) == [20, 21]

    await run(table, "UPDATE turns SET audience = '1' WHERE number = 20")
    await catch_up(table)
    for viewer in (GM, Viewer("1")):
        assert await found(table, "ruby pocket", viewer, limit=2) == [20, 21]
        assert await found(table, "Osrik", viewer, limit=1) == [20]

    async def seen_by_others():
        # EVERYONE has no id, and in SQL `NOT (audience = NULL)` is not true.
        asked = product((EVERYONE, Viewer("2")), ("ruby pocket", "Osrik"))
        return [await search(table, query, viewer=viewer) for viewer, query in asked]

    with_the_secret = await seen_by_others()
    await retell(table, 20, "Nothing happens.")
    await catch_up(table)
    assert await seen_by_others() == with_the_secret
    for rubies, osric in (with_the_secret[:2], with_the_secret[2:]):
        assert {hit.turn for hit in rubies[:3]} == {10, 21, 33} and osric[0].turn == 2


async def test_a_name_in_most_turns_is_still_found_when_it_is_all_there_is(game):
    await tell(game.table, dict.fromkeys(range(1, 330), "Mira walks."), length=340)
    assert len(await found(game.table, "Who is Mira?")) == 5


async def test_of_two_like_turns_the_one_whose_episode_has_the_name_comes_first(game):
    game.table.house.embedder = Thesaurus()
    told = dict.fromkeys([100, 300], "A raven drops a thimble.") | {88: "We arrive in Oakhollow."}
    await tell(game.table, told, length=400)
    assert await found(game.table, "that raven with the thimble", limit=1) == [300]
    assert await found(game.table, "that raven with the thimble in Oakhollow", limit=1) == [100]


async def test_a_moment_may_run_over_the_end_of_a_turn(game):
    game.table.house.embedder = Thesaurus(crow="raven", angler="fisherman")
    told = dict.fromkeys([10, 30], "A raven lands.") | dict.fromkeys([11, 37], "A fisherman waves.")
    await tell(game.table, told)
    weights = {Signal.WORDS: 1.0, Signal.MOMENT: 1.0}
    query = "the crow and the angler"
    hits = await search_with(
        game.table, query, await game.table.house.embedder.query(query), viewer=GM, weights=weights
    )
    assert {hit.turn for hit in hits[:2]} == {10, 11}


async def test_with_no_model_words_side_by_side_beat_the_same_words_far_apart(game):
    padding = f"{FILLER} " * 8
    await tell(game.table, {5: f"A silver key. {padding}", 30: f"Silver. {padding} A key."})
    assert await found(game.table, "silver key") == [5, 30]
