import sqlite3
from contextlib import closing
from dataclasses import replace
from unittest.mock import AsyncMock

import pytest

from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.search import TextLanguage
from bot.engine.memory.search import search
from bot.engine.memory.search.evidence import gather
from bot.engine.memory.search.function_words import function_terms
from bot.engine.memory.search.indexing import backlog, catch_up
from bot.engine.memory.search.languages import SURELY_NOT, english_odds, language_of, vector_trust
from bot.engine.memory.search.lore_search import best_notes
from bot.engine.memory.search.terms import terms
from bot.engine.memory.search.turn_search import search_with
from bot.store.campaign import search as index
from bot.store.sqlite import migrate
from tests.search.story import FILLER, Thesaurus, found, retell, run, tell
from tests.search.test_bank import recalled

FORMS = {
    "Haus": "Zwischen den Häusern steht ein Brunnen.",
    "Fährmann": "Der Faehrmann will eine Münze.",
    "Koenigin": "Die Königin lacht über den Narren.",
    "Schlüssel": "Sie versteckt den Kellerschlüssel unter der Matte.",
    "Wirtshaustür": "Der Wirt poliert ein Glas.",
    "лодка": "Мы оставили лодку у старого моста.",
    "kılıç": "Demirci kılıcımızı ve kalkanı aldı.",
    "avain": "Hän piilotti avaimen kiven alle.",
    "espadas": "El herrero afila una espada para el rey.",
    "γέφυρα": "Περάσαμε κάτω από τις γέφυρες.",
    "مفتاح": "فتح الحارس الباب بالمفتاح القديم.",
    "तलवार": "लोहार ने दो तलवारें बनाईं।",
    "curi": "Dia mencuri cincin itu dari pedagang.",
}
STORY = {3 * at: text for at, text in enumerate(FORMS.values(), start=1)}
GERMAN = "Die Gruppe zieht weiter, und die Straße ist lang."
LOOKS_FOREIGN = "grumpy bearded trader selling rare spices, saffron, cloves, nutmeg"


class EnglishOnly(Thesaurus):
    english_only = True

    async def query(self, text):
        return replace(await super().query(text), english_only=True)


@pytest.mark.parametrize("embedder", [None, EnglishOnly])
async def test_a_word_is_found_with_another_ending_or_spelling_or_in_a_compound(game, embedder):
    game.table.house.embedder = embedder and embedder()
    await tell(game.table, STORY)
    asked = dict(zip(FORMS, STORY, strict=True))
    assert {query: await found(game.table, query, limit=1) for query in asked} == {
        q: [n] for q, n in asked.items()
    }


async def test_another_form_is_good_enough_for_research_and_ranks_below_the_word_itself(game):
    await tell(game.table, STORY | {40: "Das Haus ist leer und kalt."})
    evidence = await gather(game.table, ["Haus"], [], viewer=GM, last=40, most_turns=5)
    assert list(evidence.turns) == [40, 3]


def test_notes_are_matched_in_the_same_way():
    notes = list(FORMS.values())
    assert [best_notes([query], notes, 1) for query in FORMS] == [[at] for at in range(len(notes))]
    assert best_notes(["cart"], ["There is a cartographer in the town.", *notes], 1) == []


async def test_an_english_word_is_not_found_within_another(game):
    await tell(game.table, STORY | {40: "There is a cartographer in the town."})
    assert await found(game.table, "cart") == await found(game.table, "Where is the cart?") == []


async def test_a_long_turn_gives_the_passage_with_the_other_form(game):
    await tell(game.table, {4: f"{GERMAN} " * 50 + FORMS["Schlüssel"] + f" {GERMAN}" * 50})
    (hit,) = await search(game.table, "Schlüssel", viewer=GM)
    assert "Kellerschlüssel" in hit.text and hit.text.startswith("…")


async def test_a_private_turn_lends_nobody_else_its_forms(game):
    await tell(game.table, STORY)
    await run(game.table, "UPDATE turns SET audience = '1' WHERE number = 12")
    await catch_up(game.table)
    assert await found(game.table, "Schlüssel", Viewer("1")) == [12]
    assert await found(game.table, "Schlüssel", EVERYONE) == []


async def test_the_vocabulary_is_read_once_and_keeps_up_with_the_story(game, monkeypatch):
    table, reading = game.table, AsyncMock(wraps=index.whole_vocabulary)
    monkeypatch.setattr(index, "whole_vocabulary", reading)
    await tell(table, STORY)
    assert await found(table, "Schlüssel") == [12] and await found(table, "Mühle") == []
    await retell(table, 12, "Sie wartet mit dem Esel vor der Wassermuehle.")
    await catch_up(table)
    assert await found(table, "Schlüssel") == [] and await found(table, "Mühle") == [12]
    assert reading.await_count == 1


async def test_the_vocabulary_is_read_again_once_another_program_has_written(game):
    await tell(game.table, STORY)
    assert await found(game.table, "Mühle") == []
    with closing(sqlite3.connect(game.table.db.path)) as connection, connection:
        connection.execute("DELETE FROM search_turns WHERE turn = 12")
        connection.execute(
            """INSERT INTO search_turns VALUES (12, 0, NULL, 1, 1, '["Wassermühle"]', '[["wassermuhl"]]')"""
        )
        connection.execute(
            "INSERT OR REPLACE INTO search_languages VALUES (12, ?)", (int(TextLanguage.OTHER),)
        )
    assert await found(game.table, "Mühle") == [12]


async def test_private_forms_do_not_crowd_out_those_that_a_viewer_can_see(game):
    closer = " ".join(f"Schlüssel{a}{b}" for a in "bcfgh" for b in "bcfghk")
    await tell(game.table, STORY | {40: f"{GERMAN} {closer}"})
    await run(game.table, "UPDATE turns SET audience = '1' WHERE number = 40")
    await catch_up(game.table)
    assert await found(game.table, "Schlüssel", Viewer("1")) == [40]
    assert await found(game.table, "Schlüssel", EVERYONE) == [12]


@pytest.mark.parametrize("word", ["می\u200cشود", "কয়েক", "काफ़ी"])
def test_a_function_word_is_known_though_its_list_spells_it_with_other_characters(word):
    assert function_terms(word) == set(terms(word))


@pytest.mark.parametrize(("kind", "embedded"), [(Thesaurus, 1), (EnglishOnly, 0)])
async def test_a_query_is_not_embedded_by_a_model_that_cannot_read_it(game, kind, embedded):
    table, query = game.table, "Wo ist der Schlüssel, und wer hat ihn?"
    embedder = table.house.embedder = kind()
    await tell(table, STORY)
    expected = await search_with(table, query, await embedder.query(query), viewer=GM)
    embedder.query = AsyncMock(wraps=embedder.query)
    assert await search(table, query, viewer=GM) == expected != []
    assert embedder.query.await_count == embedded


async def test_an_english_model_serves_the_english_of_a_mixed_table_and_none_of_the_rest(game):
    table = game.table
    table.house.embedder = EnglishOnly(angler="fisherman", jailer="warden", brunnen="fisherman")
    told = dict.fromkeys(range(2, 41, 2), GERMAN) | {
        7: "A fisherman mends his roof.",
        10: "Am Brunnen wartet Xanthippus auf uns.",
        21: f"{GERMAN}\nThe warden is asleep at his desk.",
    }
    await tell(table, told)
    for query, turn in {
        "Where was that angler?": 7,
        "angler": 7,
        "jailer": 21,
        "Who is Xanthippus?": 10,
    }.items():
        assert await found(table, query, limit=1) == [turn], query
    for query in ("Wer war an dem Brunnen?", "Brunnen"):
        assert await found(table, query) == [10], query


async def test_english_with_no_function_word_is_still_english_at_an_english_table(game):
    game.table.house.embedder = EnglishOnly(trader="merchant", selling="weighs", spices="pepper")
    assert english_odds(LOOKS_FOREIGN) <= SURELY_NOT
    await tell(game.table, {7: "The merchant weighs out pepper."})
    for query in ("a trader selling spices", "grumpy trader selling rare spices", LOOKS_FOREIGN):
        assert await found(game.table, query, limit=1) == [7], query


@pytest.mark.parametrize(("embedder", "turns"), [(Thesaurus, [7]), (EnglishOnly, [])])
async def test_only_a_multilingual_model_is_asked_what_german_means(game, embedder, turns):
    game.table.house.embedder = embedder(kahn="boot")
    await tell(game.table, dict.fromkeys(range(1, 41), GERMAN) | {7: "Ein Boot liegt am Ufer."})
    assert await found(game.table, "Wo war der Kahn?", limit=1) == turns


@pytest.mark.parametrize(
    ("text", "trust"),
    [
        ("I ask Zzyzx Qarth-el'Dun about the café.", 1),
        ("Xanthippus", 1),
        ("I die", 1),
        ("Who is Фёдоров?", 1),
        ("Wo ist das Haus?", 0),
        ("Was de deur open toen we in het dorp waren?", 0),
        ("Abro a porta do castelo com a chave.", 0),
        ("Tôi mở cửa", 0),
        ("Saya membuka pintu itu dengan kunci.", 0),
        ("Ninafungua mlango wa nyumba kwa ufunguo.", 0),
        ("青龙剑在哪里？", 0),
        ("I open the door. Ich öffne die Tür.", 0.5),
    ],
)
async def test_vectors_are_trusted_as_far_as_the_model_reads_the_text(text, trust):
    assert vector_trust(text, await EnglishOnly().query("anything")) == trust
    assert vector_trust(text, await Thesaurus().query("anything")) == 1
    assert vector_trust(text, None) == 0


def test_a_turn_is_english_or_not_or_both():
    texts = (FILLER, f"{FILLER} {GERMAN}", "Mira", GERMAN)
    assert [language_of(each).name for each in texts] == ["ENGLISH", "MIXED", "MIXED", "OTHER"]


@pytest.mark.parametrize(
    ("filler", "scene", "idle", "callback"),
    [
        (
            GERMAN,
            "Ich habe dem Fährmann Osrik dann auch noch einen silbernen Zahn gegeben, aber er wollte nicht.",
            ["Ich nicke dann auch noch, aber er nicht.", "Ich putze einen Zahn."],
            "Ich suche Osrik.",
        ),
        (
            "Отряд идёт дальше по дороге.",
            "Я тоже отдал ему серебряный зуб, но паромщик Осрик ещё не уплыл.",
            ["Я тоже киваю ему, но ещё не встаю."],
            "Паромщик взял серебряный зуб.",
        ),
        (
            "一行は道を進む。",
            "渡し守は銀の歯を要求しているのだと思います。",
            ["待っているのだと思います。"],
            "渡し守に銀の歯を渡す。",
        ),
    ],
)
async def test_the_memory_bank_is_not_stirred_by_function_words(game, filler, scene, idle, callback):
    await tell(game.table, dict.fromkeys(range(1, 301), filler) | {90: scene}, length=300)
    assert [await recalled(game.table, move) for move in idle] == [[] for _ in idle]
    assert [part.label for part in await recalled(game.table, callback)] == ["Turn 90"]


async def test_an_older_index_learns_its_languages_and_is_not_embedded_again(game):
    table = game.table
    embedder = table.house.embedder = EnglishOnly()
    await tell(table, STORY, length=140)
    fresh = await run(table, "SELECT * FROM search_languages")
    await run(table, "DROP TRIGGER search_language_deleted")
    await run(table, "DROP TABLE search_languages")
    await table.db.disconnect()
    with closing(sqlite3.connect(table.db.path)) as connection:
        connection.executescript(migrate.scripts("campaign")[10])
    embedder.embedded.clear()
    assert await backlog(table) == 140 and await found(table, "Schlüssel", limit=1) == [12]

    await catch_up(table)
    assert await run(table, "SELECT * FROM search_languages") == fresh and embedder.embedded == []
    assert (3, TextLanguage.OTHER) in fresh and len(fresh) == len(STORY)
    await retell(table, 3, FILLER)
    await catch_up(table)
    assert await run(table, "SELECT * FROM search_languages") == fresh[1:]
