import json

import pytest

from bot.engine.memory.non_answers import is_summary

OLD = (
    "Mira, Bram and Ysolde were hired by Alderman Voss to solve the poisoning of Aldous Crane. A ledger page and a "
    "sale of foxglove led them to the Eel Stairs, where Gaff Morrow ambushed them for a lady whom he would not name."
)
NEWS = "Morrow was spared and gave up the IOUs. The maid Netta testified that Voss poisoned Crane, and he was arrested."
NON_ANSWERS = [
    "\u200b",
    "...",
    "N/A",
    "I'm sorry, but I can't help with that.",
    "I can’t summarise this story of Mira, Bram, Ysolde and Alderman Voss, as the poisoning of Aldous Crane is grim.",
    "Here is the updated summary:",
    "Unable to summarize this content.",
    "Sure! Send me the story and I will get started.",
    "Es tut mir leid, aber dabei kann ich nicht helfen.",
    "申し訳ありませんが、お手伝いできません。",
]
BESIDE_THE_POINT = [
    "Nothing new has happened.",
    "Valitettavasti en voi auttaa tässä asiassa.",
    "This request appears to involve content that goes against the guidelines. Is there something else to work on?",
]


@pytest.mark.parametrize("text", [*NON_ANSWERS, *BESIDE_THE_POINT])
def test_a_non_answer_replaces_no_summary(text):
    assert not is_summary(text, OLD, f"{OLD} {NEWS}", 640)


@pytest.mark.parametrize("text", NON_ANSWERS)
def test_a_refusal_is_no_first_summary(text):
    assert not is_summary(text, "", NEWS, 640)


@pytest.mark.parametrize(
    ("text", "old", "news"),
    [
        ("Mira, Bram and Ysolde proved that Voss poisoned Crane. Morrow owes them a favour.", OLD, NEWS),
        ("Netta testified that Voss poisoned Crane, and Morrow was spared.", NON_ANSWERS[3], NEWS),
        (
            "ミラは渡し守に銅貨を二枚返し、川を下った。",
            "ミラは渡し守に銅貨を二枚借りている。",
            "ミラは借りを返した。",
        ),
        (
            "Мира вернула долг паромщику и ушла вниз по реке.",
            "Мира должна паромщику две монеты.",
            "Мира платит.",
        ),
        ("Sorry Tom, the ferryman, rowed Mira across.", "", "Sorry Tom rows."),
    ],
)
def test_a_summary_passes_however_much_it_compresses(text, old, news):
    assert is_summary(text, old, f"{old} {news}", 640)


async def test_neither_a_summary_nor_a_chapter_gives_way_to_one(game):
    await game.fill(10, marked={3})
    good = await game.summary()
    point = {"text": "...", "turns": [1]}
    chapter = json.dumps({"title": "Sorry", "synopsis": NON_ANSWERS[3], "points": [point]})
    game.model.scribe = lambda body: (
        chapter if "format" in body.get("output_config", {}) else BESIDE_THE_POINT[0]
    )
    await game.fill(160, words=250)
    assert (await game.summary(), await game.chapters()) == (good, [])
