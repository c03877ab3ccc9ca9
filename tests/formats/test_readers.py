import base64
import gzip
import json
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card, Logic
from bot.domain.errors import LongtaleError
from bot.domain.state import EntityKind
from bot.engine.context.card_triggers import TriggerText
from bot.engine.transfer.importing.lore import fit
from bot.formats import decoding
from bot.formats import png as png_format
from bot.formats.recognise import read_bundle
from bot.formats.scenario import write_scenario
from tests.formats.samples import (
    CARD_V3,
    CHARACTER,
    CHAT,
    LOREBOOK,
    NOTES,
    STORY_CARDS,
    WORLD_INFO,
    as_json,
    as_lines,
    png,
    text_chunk,
)  # fmt: skip

SCENARIO = json.loads(write_scenario(read_bundle(as_json(CARD_V3))))
DOCUMENTS = [WORLD_INFO, CHARACTER, CARD_V3, STORY_CARDS, LOREBOOK, SCENARIO]


def read(value):
    return read_bundle(as_json(value))


def test_world_info():
    bundle = read(WORLD_INFO)
    assert bundle.cards == [
        Card("The gate", "Shut at dusk.\nthe player has a key.", ("Åsgard", "/gate(s|way)?/i"), ("night",),
             Logic.NOT_ANY, priority=7),
        Card("", "狼は月を待つ。", ("狼",), always_on=True, enabled=False, case_sensitive=True, whole_words=False),
    ]  # fmt: skip
    assert bundle.left_out == {
        "Trigger probability": 1,
        "Timed effects (sticky, cooldown, delay)": 1,
        'The field "glow"': 1,
    }


@pytest.mark.parametrize(
    ("number", "logic"), [*enumerate([Logic.ANY, Logic.NOT_ALL, Logic.NOT_ANY, Logic.ALL])]
)
def test_selective_logic_is_numbered_as_in_the_source_and_not_as_in_the_docs(number, logic):
    entry = {
        "keys": ["a"],
        "secondary_keys": ["b"],
        "selective": True,
        "extensions": {"selectiveLogic": number},
    }
    (card,) = read({"spec": "lorebook_v3", "data": {"entries": [entry]}}).cards
    assert (card.secondary, card.logic) == (("b",), logic)


@pytest.mark.parametrize(
    ("fields", "keys"),
    [
        ({"keys": ["Dr. Who", r"wol(f|ves)"]}, ("Dr. Who", "/wol(f|ves)/i")),
        ({"keys": ["why?"], "extensions": {"display_index": 0}}, ("why?",)),
    ],
)
def test_use_regex_makes_patterns_only_of_keys_that_are_meant_as_patterns(fields, keys):
    assert read({"entries": [fields | {"use_regex": True}]}).cards[0].keys == keys


def test_a_character_becomes_a_file_a_scenario_and_cards():
    bundle = read(CARD_V3)
    (file,) = bundle.files
    assert (file.kind, file.name) == (EntityKind.PERSON, "Wren")
    assert file.text == "Wren mends nets.\n\nPersonality: Dry.\n\nHow they speak:\nWren: Tide's out."
    assert bundle.texts[ScenarioField.OPENING] == "Wren nods at the player."
    assert bundle.texts[ScenarioField.AI_INSTRUCTIONS] == "Be terse."
    assert [(card.text, card.keys, card.enabled, card.priority) for card in bundle.cards] == [
        ("Wren made it.", ("net",), True, 3),
        ("Eels bite.", ("eel",), False, 1),
    ]
    assert bundle.left_out == {"The @@depth decorator": 1, "Alternate greetings": 1}
    assert read(CHARACTER).files == bundle.files


def test_a_png_gives_its_newest_card_from_any_kind_of_text_chunk():
    packed = zlib.compress(base64.b64encode(as_json(CARD_V3)))
    for chunk in (
        text_chunk(b"ccv3", CARD_V3),
        (b"zTXt", b"ccv3\0\0" + packed),
        (b"iTXt", b"ccv3\0\1\0\0\0" + packed),
    ):
        bundle = read_bundle(png(text_chunk(b"chara", CHARACTER | {"name": "Old"}), chunk))
        assert (bundle.title, len(bundle.cards), bundle.left_out["The picture"]) == ("Wren", 2, 1)
    assert len(read_bundle(png(text_chunk(b"naidata", LOREBOOK))).cards) == 2


def test_story_cards_of_today_and_of_2021():
    assert read(STORY_CARDS).cards == [
        Card("Club", "Heavy.", ("Club", "cudgel"), whole_words=False),
        Card("Club", "A place to drink.", whole_words=False),
    ]
    (old,) = read([{"id": "0.1", "keys": "elf,elves", "entry": "Tall.", "hidden": True}]).cards
    assert old == Card("", "Tall.", ("elf", "elves"), hidden=True, whole_words=False)


def test_json_pasted_with_its_code_fence_is_not_taken_for_notes():
    assert (
        read_bundle(b"```json\n" + as_json(STORY_CARDS) + b"\n```\n", "a.txt").cards
        == read(STORY_CARDS).cards
    )


def test_a_scenario_names_fields_that_it_does_not_have():
    added = {"music": "a", "cards": [SCENARIO["cards"][0] | {"glow": 1}], "files": [{"name": "A", "size": 2}]}
    assert list(read(SCENARIO | added).left_out) == [
        f'The field "{name}"' for name in ("music", "glow", "size")
    ]


def test_a_novelai_lorebook():
    assert read(LOREBOOK).cards == [
        Card("Wolves", "They howl.", ("wolf",), ("moon",), Logic.ALL, hidden=True, priority=400),
        Card("War", "Ash.", always_on=True, enabled=False, priority=400),
    ]
    cards = read({"lorebookVersion": 5, "entries": [{"text": "x", "keys": ["wolf & moon", "D&D"]}]}).cards
    scenes = ("Moon.\nA wolf.", "A wolf.", "We play D&D.")
    assert [bool(TriggerText(text).triggered(cards)) for text in scenes] == [True, False, True]


def test_a_chat_keeps_hidden_story_and_reads_every_kind_of_date():
    bundle = read_bundle(as_lines(CHAT))
    assert [
        ([(each.speaker, each.text) for each in turn.actions], turn.narration) for turn in bundle.turns
    ] == [
        ([], "Tide's out."),
        ([("Mira", "I wade in.")], "Mind the eels."),
        ([("Mira", "Ow.")], ""),
    ]
    times = [bundle.turns[0].at, bundle.turns[1].actions[0].at, bundle.turns[1].at, bundle.turns[2].at]
    assert times == [1721403000 + 60 * minute for minute in range(4)]
    assert bundle.texts[ScenarioField.AUTHORS_NOTE] == "Keep it wet."
    assert bundle.left_out == {"Swipes that were not chosen": 1, "Comments and system messages": 1}


def test_in_a_group_chat_each_character_is_named():
    lines = [{"name": name, "mes": "I agree."} for name in ("Wren", "Oren")]
    assert read_bundle(as_lines(lines)).turns[0].narration == "**Wren:** I agree.\n\n**Oren:** I agree."


def test_a_channel_log_keeps_only_play():
    said = [(1, "Fog rolls over the long grey pier."), (2, "!attack"), (9, "Pick one"), (2, "2"), (2, "((brb))"),
            (2, "I run."), (1, "You slip.")]  # fmt: skip
    log = as_lines(
        {"second": at, "author": who, "bot": who == 9, "content": text} for at, (who, text) in enumerate(said)
    )
    bundle = read_bundle(log)
    assert [([each.text for each in turn.actions], turn.narration) for turn in bundle.turns] == [
        ([], said[0][1]),
        (["I run."], "You slip."),
    ]
    assert bundle.messages == 3 + bundle.left_out.total() == 7
    assert read_bundle(log, gm="2").turns[0].narration == "I run."
    with pytest.raises(LongtaleError, match="There are: Player 1"):
        read_bundle(log, gm="Zed")


def test_markdown_notes_are_a_file_a_heading():
    bundle = read_bundle(NOTES.encode(), "reach.md")
    assert [(each.kind, each.name, each.aliases) for each in bundle.files] == [
        (EntityKind.PERSON, "Wren", ("the netmaker", "Old Wren")),
        (EntityKind.LORE, "Åsgard", ()),
    ]
    assert "# not a heading" in bundle.files[0].text
    assert bundle.left_out == {"Headings with no text of their own": 2}


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("THE FEN\nFlat.\n\nIt floods.\n\nWren:\n- nets", {"THE FEN": "Flat.\n\nIt floods.", "Wren": "- nets"}),
        ("[Wren]\nNets.\n\n白露\n\n钟表匠。", {"Wren": "Nets.", "白露": "钟表匠。"}),
        ("# A\n> # said\n- nets\n---", {"A": "> # said\n- nets\n---"}),
        ("It is a wet land.", {"notes": "It is a wet land."}),
        ("# A\n## Past\nOne.\n# B\n## Past\nTwo.", {"A: Past": "One.", "B: Past": "Two."}),
        ("---\ntags: x\n---\n# A\nIt ended.\n---\nMore.", {"A": "It ended.\n---\nMore."}),
    ],
)  # fmt: skip
def test_notes_as_people_write_them(text, files):
    assert {each.name: each.text for each in read_bundle(text.encode(), "notes.txt").files} == files


@pytest.mark.parametrize(
    "data", [*(as_json(each, indent=1) for each in DOCUMENTS), as_lines(CHAT), NOTES.encode()]
)
def test_a_file_reads_the_same_however_it_was_saved_or_named(data):
    text = data.decode()
    saved = [
        b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        data.replace(b"\n", b"\r"),
        b"\n\n" + data.replace(b"\n", b"  \n") + b"\n\n",
        text.encode("utf-16"),
        gzip.compress(data),
    ]
    for each in saved:
        assert read_bundle(each, "a.txt") == read_bundle(data, "a.json")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (as_json(WORLD_INFO, indent=1)[:200], "cut short"),
        (b'{\n"entries": {},,\n}', "line 2"),
        (b'{"entries": [1, ]}', "comma"),
        (b'{"entries": // none\n[]}', "cannot have comments"),
        (as_lines(CHAT) + b"{oops\n", "Line 7 is not valid JSON"),
        (b'{"name": "left-pad", "version": "1"}', "not of a kind"),
        (as_json({"entries": [{"key": ["a"], "content": {"a": 1}}]}), 'Entry 1: "content" should be text'),
        (as_json({"entries": [{"key": ["a"], "order": "soon"}]}), '"order" should be a number'),
        (as_json({"entries": [{"url": "x"}]}), "not a lorebook"),
        (as_json({"spec": "chara_card_v2", "data": {}}), 'no "name"'),
        (b"name,keys\nWren,net", "no format that Longtale knows"),
        (b"%PDF-1.7", "PDF"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"<!DOCTYPE html><p>", "web page"),
        (b"ELF\1\2\3", "not text"),
        ("# Café\nOui".encode("cp1252"), "not UTF-8"),
        (png(), "only a picture"),
        (png(text_chunk(b"chara", CHARACTER))[:60], "cut short"),
        (png((b"zTXt", b"chara\0\0junk")), "damaged"),
        (b'{"entries":' + b"[" * 65 + b"]" * 65 + b"}", "nested more than 64"),
        (b"[" * 100_000, "nested more than 64"),
        (b'{"entries": ' + b"9" * 5000 + b"}", "digits"),
        (as_json([{"keys": ""}] * 20_001), "more than 20,000 cards"),
        (b"[" + b"{}," * 1_600_000, "JSON values"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_or_broken_file_is_refused_with_its_cause(data, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_bundle(data)


def test_terminal_colours_are_dropped_whole():
    assert read([{"keys": "a", "value": "\x1b[1;32mGreen\x1b[0m [1m]"}]).cards[0].text == "Green [1m]"


def test_what_inflates_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(decoding, "SIZE_LIMIT", decoding.MB)
    monkeypatch.setattr(png_format, "DOCUMENT_LIMIT", decoding.MB)
    blank = b" " * 2 * decoding.MB
    for data in (gzip.compress(blank), png((b"zTXt", b"chara\0\0" + zlib.compress(blank)))):
        with pytest.raises(LongtaleError, match="once unpacked, can be 1 MB"):
            read_bundle(data)


def _places(value):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield value, key
        yield from _places(each)


@settings(max_examples=300)
@given(
    st.sampled_from([*DOCUMENTS, CHAT]),
    st.integers(0, 999),
    st.sampled_from(
        [None, True, -1, 1e308, 10**400, float("nan"), "", "x", "\ud800", [], [[1]], [None], {"a": []}]
    ),
)
def test_any_value_in_any_place_is_read_or_refused_and_never_a_crash(document, place, value):
    document = json.loads(json.dumps(document))
    places = list(_places(document))
    holder, key = places[place % len(places)]
    holder[key] = value
    try:
        bundle = read_bundle(json.dumps(document).encode())
        fit(bundle)
    except LongtaleError as error:
        assert str(error).encode().endswith(b".")
    else:
        assert all(card.name.encode() for card in bundle.cards)
