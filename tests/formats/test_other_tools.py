"""Files from KoboldAI, RisuAI and Chub, and the ways in which cards and chats stray from their formats."""

import pytest

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card, Logic
from bot.domain.errors import LongtaleError
from bot.engine.context.card_triggers import TriggerText
from bot.formats.recognise import read_bundle
from tests.formats.samples import CARD_V3, CHARACTER, as_json, as_lines, bring, png, story, text_chunk, zipped

MULE = {
    "key": "mule, donkey",
    "keysecondary": "snow",
    "content": "It balks.",
    "selective": True,
    "comment": "Mule",
}
BLANK = {"key": "", "content": "", "init": False}
CHUNKS = [" The mule sto", "ps.", "\n\n> You pull.\n", "It walks.<| too easy? |>"]
OLD = {
    "gamestarted": True,
    "prompt": "Snow falls.",
    "memory": "A pass.",
    "authorsnote": "Cold.",
    "actions": CHUNKS,
    "worldinfo": [MULE, BLANK],
}
UNITED = {
    "file_version": 2,
    "story_name": "The Pass",
    "prompt": "Snow falls.",
    "memory": "A pass.",
    "authornote": "Cold.",
    "actions": {
        "action_count": 3,
        "actions": {str(n): {"Selected Text": text, "Options": []} for n, text in enumerate(CHUNKS)},
    },
    "worldinfo": [MULE | {"comment": ""}, BLANK],
    "worldinfo_v2": {
        "entries": {"0": MULE | {"title": "Mule", "comment": "", "key": ["mule", "donkey"], "folder": "root"}}
    },
}


BACKWARDS = UNITED | {"actions": {"actions": dict(reversed(UNITED["actions"]["actions"].items()))}}


@pytest.mark.parametrize("save", [OLD, UNITED, BACKWARDS], ids=["old", "united", "keys reordered"])
def test_a_kobold_story(save):
    bundle = read_bundle(as_json(save))
    assert story(bundle) == [["Snow falls. The mule stops."], ["Player: You pull.", "It walks."]]
    assert bundle.cards == [Card("Mule", "It balks.", ("mule", "donkey"), ("snow",), whole_words=False)]
    assert bundle.texts == {ScenarioField.PLOT_ESSENTIALS: "A pass.", ScenarioField.AUTHORS_NOTE: "Cold."}
    assert bundle.left_out == {"Comments and pictures": 1}


def test_the_prompt_of_an_unplayed_kobold_story_is_the_opening():
    bundle = read_bundle(as_json(OLD | {"actions": []}))
    assert (bundle.turns, bundle.texts[ScenarioField.OPENING]) == ([], "Snow falls.")


@pytest.mark.parametrize(
    ("actions", "settings", "speaker"),
    [
        (["\n{{[INPUT]}}\nI pull.\n{{[OUTPUT]}}\n", "It walks."], {"opmode": 4}, "Player"),
        (
            ["\nPip: I pull.", "\nGuide: It walks."],
            {"opmode": "3", "chatname": "Pip", "chatopponent": "Guide"},
            "Pip",
        ),
    ],
    ids=["instruct", "chat"],
)
def test_kobold_lites_modes_and_anti_keys(actions, settings, speaker):
    entry = MULE | {"keysecondary": "", "keyanti": "asleep", "widisabled": True}
    bundle = read_bundle(as_json(OLD | {"actions": actions, "savedsettings": settings, "worldinfo": [entry]}))
    assert story(bundle) == [["Snow falls."], [f"{speaker}: I pull.", "It walks."]]
    assert [(each.secondary, each.logic, each.enabled) for each in bundle.cards] == [
        (("asleep",), Logic.NOT_ANY, False)
    ]


def test_a_long_kobold_story_is_divided_into_turns():
    chunks = [f" Day {day} went by." for day in range(2000)]
    turns = read_bundle(as_json(OLD | {"actions": chunks})).turns
    assert max(len(turn.narration) for turn in turns) <= 6000
    assert " ".join(turn.narration for turn in turns) == "Snow falls." + "".join(chunks)


async def test_a_kobold_story_that_has_grown_adds_only_what_is_new(game):
    for actions in ([" It is deep."], [" It is deep.", " It is cold."]):
        await bring(game, as_json(OLD | {"actions": actions}))
    assert [turn.narration for turn in await game.turns()] == ["Snow falls. It is deep.", "It is cold."]


def test_another_tools_actions_are_not_taken_for_a_turn():
    with pytest.raises(LongtaleError, match="not of a kind"):
        read_bundle(as_json({"title": "A", "actions": [{"type": "story", "text": "Snow falls."}]}))


def test_a_risu_lorebook():
    entries = [
        {"mode": "folder", "key": "f", "comment": "Beasts", "content": ""},
        {
            "key": "mule, donkey",
            "secondkey": "snow",
            "selective": True,
            "comment": "Mule",
            "insertorder": 5,
            "content": "@@depth 0\nIt bites {{user}}.",
            "mode": "normal",
            "alwaysActive": True,
        },
    ]
    bundle = read_bundle(as_json({"type": "risu", "ver": 1, "data": entries}))
    assert bundle.cards == [
        Card(
            "Mule",
            "It bites the player.",
            ("mule", "donkey"),
            ("snow",),
            always_on=True,
            priority=5,
            whole_words=False,
        )
    ]
    assert bundle.left_out == {"Folders": 1, "The @@depth decorator": 1}


@pytest.mark.parametrize(
    ("keys", "hits", "misses"),
    [
        ("mule, donkey", ["two mules", "some donkeys"], ["a horse"]),
        ("mule, donkey ", ["two mules", "some donkeys"], []),
        (" cat , rat ", ["a cat.", "Rat!"], ["a catch", "a pirate"]),
        ("cat ,mule", ["a cat.", "two mules"], ["a catch"]),
    ],
)
def test_only_padding_makes_an_ai_dungeon_key_a_whole_word(keys, hits, misses):
    cards = read_bundle(as_json([{"keys": keys, "value": "x"}])).cards
    assert [text for text in hits + misses if TriggerText(text).triggered(cards)] == hits


@pytest.mark.parametrize(("header", "player"), [("Pip", "Pip"), ("unused", "the player")])
def test_a_chats_placeholders_are_written_out_in_chubs_messages_too(header, player):
    lines = [
        {
            "user_name": header,
            "character_name": "unused",
            "chat_metadata": {"note_prompt": "{{user}} is cold."},
        },
        {"name": "Orla", "mes": {"message": "{{Char}} nods at <USER>."}},
        {"name": "Pip", "is_user": True, "mes": "I thank {{char}}. {{roll:d6}}"},
    ]
    bundle = read_bundle(as_lines(lines))
    assert story(bundle) == [[f"Orla nods at {player}."], ["Pip: I thank Orla. {{roll:d6}}", ""]]
    assert bundle.texts[ScenarioField.AUTHORS_NOTE] == f"{player} is cold."
    assert list(bundle.left_out) == ["The {{roll}} macro, which stays as written"]


def test_a_card_with_no_name_takes_its_files():
    card = CHARACTER | {"name": " "}
    for data in (as_json(card), png(text_chunk(b"chara", card))):
        (file,) = read_bundle(data, "Old_Wren.card").files
        assert (file.name, file.text[:20]) == ("Old Wren", "Old Wren mends nets.")


@pytest.mark.parametrize("picture", [b"\xff\xd8\xff\xe0 pixels \xff\xd9", png()], ids=["jpeg", "png"])
async def test_a_charx_behind_a_picture(game, picture):
    _, report = await bring(game, picture + zipped({"card.json": as_json(CARD_V3)}), "wren.jpeg")
    assert (report.files, report.cards) == (1, 2)
