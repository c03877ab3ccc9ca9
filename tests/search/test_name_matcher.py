import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.compat import retired_helpers
from bot.domain import unspaced_scripts
from bot.domain.name_matcher import KeyIndex, ScannedText, anchor, needle

PIECES = st.sampled_from(
    ["red", "Keep", "keeps", "rubies", "ruby", "the ", " ", " ", "-", "’", "城", "성", "É"]
)
TEXTS = st.lists(PIECES, max_size=8).map("".join)


@pytest.mark.parametrize(
    ("name", "options", "is_mentioned"),
    [
        ("red-keep", {}, True),
        ("kee", {}, False),
        ("kee", {"whole_words": False}, True),
        ("red keep", {"case_sensitive": True}, False),
        ("Red Keep", {"case_sensitive": True}, True),
        ("ruby", {}, False),
        ("—", {"whole_words": False}, False),
    ],
)
def test_whole_words_and_case(name, options, is_mentioned):
    assert ScannedText("In the *Red Keep* lie rubies.").mentions(name, **options) is is_mentioned


def test_a_stemmed_text_has_a_name_in_either_number_and_without_its_article():
    text = ScannedText("Stolen rubies and a box.", stemmed=True)
    assert [text.mentions(each) for each in ("The Stolen Ruby", "boxes", "rub a box")] == [True, True, False]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, st.lists(TEXTS, max_size=6))
def test_one_name_many_names_and_an_index_all_agree(text, names):
    scanned = ScannedText(text)
    found = {name for name in names if scanned.mentions(name)}
    assert KeyIndex((name, name) for name in names).find(text) == found
    assert {anchor(name) for name in found} <= set(scanned.anchors)


def test_a_stemmed_text_looks_up_every_spelling():
    assert {anchor("Ruby"), anchor("Boxes"), anchor("The Ox")} <= set(
        ScannedText("rubies box ox", stemmed=True).anchors
    )


@pytest.mark.parametrize(
    ("key", "stored"),
    [
        ("The Red-Keep", ("keep", " the red keep ", "the red keep")),
        ("Ｍira’s", ("mira", " mira ' s ", "mira ' s")),
        ("赤い城", ("赤", " 赤 い 城 ", "赤 い 城")),
    ],
)
def test_anchors_and_needles_are_as_the_first_release_stored_them(key, stored):
    assert (anchor(key), needle(key), needle(key, whole_words=False)) == stored
    assert retired_helpers.haystack(key) == stored[1]


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("UNSPACED", "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"),
        ("MATCHED_ALONE", r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"),
        ("EMBEDDED_APART", r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"),
    ],
)
def test_every_code_point_is_divided_as_in_stored_indexes(name, released):
    everything = "".join(map(chr, range(0x110000)))
    now = getattr(unspaced_scripts, name)
    assert regex.findall(f"[{now}]+", everything) == regex.findall(f"[{released}]+", everything)
