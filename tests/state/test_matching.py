import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.name_matcher import KeyIndex
from bot.domain.words import words


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("king", "The KING, at last."),
        ("Sera", "That is Sera's knife"),
        ("Sera's", "That is Sera’s knife"),
        ("Sera", "_Sera_ nods"),
        ("#guild", "ask in #Guild today"),
        ("Old Marrow", "down to old\n**Marrow**"),
        ("half-elf", "a half elf"),
        ("Straße", "STRASSE"),
        ("Éowyn", "E\u0301owyn rides"),
        ("İzmir", "to izmir"),
        ("王都", "彼らは王都へ向かった"),
        ("セラ", "ｾﾗの剣"),
        ("Sera", "Seraの剣"),
        ("세라", "세라는 웃었다"),
        ("राजा", "वह राजा है"),
    ],
)
def test_a_key_is_found(key, text):
    assert KeyIndex([(key, 1)]).find(text) == {1}


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("king", "to her liking"),
        ("king", "the kingdom"),
        ("#guild", "the guild"),
        ("Old Marrow", "He is old. Marrow is not."),
        ("राज", "वह राजा है"),
        ("a.c", "abc"),
        ("", "anything"),
        (" * ", "a * b"),
    ],
)
def test_a_key_is_not_found(key, text):
    assert KeyIndex([(key, 1)]).find(text) == set()


def test_overlapping_and_shared_keys_are_all_found():
    index = KeyIndex([("red", 1), ("red red keep", 2), ("keep", 3), ("Keep", 4), ("red door", 5)])
    assert index.find("the red red red keep") == {1, 2, 3, 4}


def test_plain_text_is_cut_as_any_other_is():
    text = "".join(f"a{chr(code)}B " for code in range(128))
    assert [*words(text), "é"] == words(f"{text}é")


@given(st.lists(st.text("!?", min_size=1, max_size=5), max_size=6), st.text("!?.", max_size=30))
def test_keys_that_repeat_themselves_are_found_wherever_they_occur(keys, text):
    assert KeyIndex((key, key) for key in keys).find(text) == {key for key in keys if key in text}
