"""What keeps a small input from becoming a large job. `benchmarks.stalls` has the timings."""

import gzip
import unicodedata
import zlib
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.errors import LongtaleError
from bot.domain.words import normalized
from bot.engine.context.card_triggers import compiled
from bot.engine.text import tidy
from bot.formats.decoding import SMALL_FILE
from bot.formats.recognise import read_bundle
from tests.formats.samples import png


def longest_run_of_marks(text):
    marks = (bool(unicodedata.combining(each)) for each in text)
    return max(len(list(run)) for is_mark, run in groupby(marks) if is_mark)


@pytest.mark.parametrize(
    "marks", ["\u0301\u0316", "\u0f73", "\u0344\u0316", "\uff9e\u0301", "\u0301\x01\u0316"]
)
def test_a_pile_of_combining_marks_is_broken_up_and_none_is_lost(marks):
    text = "x" + marks * 500
    for even in (tidy(text), normalized("NFKC", text)):
        assert longest_run_of_marks(even) <= 30
        assert len(even) > 1000
    assert tidy(tidy(text)) == tidy(text)


@settings(derandomize=True)
@given(st.text(max_size=9), st.sampled_from(["NFC", "NFD", "NFKC"]))
def test_ordinary_text_is_normalised_as_unicode_says(text, form):
    assert normalized(form, text) == unicodedata.normalize(form, text)


@pytest.mark.parametrize(
    "source",
    [
        "(?x)a{2 0000}",
        "(?x)a{2#c\n0000}",
        "[#](?x:a{ 20000})",
        "(?x)(?:a{200}) {200}",
        "(?:a{200})(?#c){200}",
        "(?:" * 14 + "ab" + ")+" * 14,
        "(?:" * 14 + "ab" + "){1,2}" * 14,
        "(?:" + "(a|b)" * 20 + "){999}",
        r"(?fi)[\x00-\uffff]{999}",
    ],
)
def test_a_pattern_that_would_compile_large_is_refused(source):
    with pytest.raises(LongtaleError, match="repeats too many times"):
        compiled(f"/{source}/")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"\d{100}-\d{200}|\p{L}+", "é"),
        (r"\b(?:\w+\s+){0,500}(wolf|wolves)+ (ha){3,}", "wolf hahaha"),
        ("(?x) wol (f | ves)  # either", "wolves"),
    ],
)
def test_patterns_that_people_write_still_compile(source, text):
    assert compiled(f"/{source}/i").search(text)


def test_a_small_file_that_unpacks_large_is_refused():
    text = b"# A\n" + b"a " * SMALL_FILE
    for data in (gzip.compress(text), png((b"zTXt", b"chara\0\0" + zlib.compress(text)))):
        with pytest.raises(LongtaleError, match="over 50 times its size"):
            read_bundle(data)
