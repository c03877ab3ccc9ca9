"""Reading an adventure from a PDF, or from a range of its pages."""

import pytest

from bot.domain.errors import LongtaleError
from bot.formats.adventures import pdf_process
from bot.formats.adventures.page_ranges import chosen_pages
from bot.formats.adventures.pdf import read_pdf
from tests.adventures.made_files import column, line, named, names, pdf, read

TIDE = (
    "The tide goes out so far that the boats lie on their sides in the mud, and the children of the town walk "
    "out to the wrecks with baskets and come home again before dark"
)
PICTURE = ["0.5 g 50 50 500 700 re f"]


def texts(data, pages=None):
    return [block.text for block in read_pdf(data, pages).blocks]


def room(number):
    return [
        line(50, 765, "Low Tide"),
        line(50, 720, ("B", f"Area {number}"), size=14),
        *column(50, 700, f"{TIDE}."),
        line(280, 30, f"Fen Press, page {number + 10}"),
    ]


@pytest.mark.parametrize(
    ("typed", "pages"),
    [
        ("7-9", [7, 8, 9]),
        (" 7 – 9 ", [7, 8, 9]),
        ("5", [5]),
        ("8-9, 3-4;4", [3, 4, 8, 9]),
        ("8-", [8, 9, 10]),
        ("-2", [1, 2]),
        ("pp. 7 to 9", [7, 8, 9]),
        ("Pages 2 and 9-end", [2, 9, 10]),
        ("p7-p8", [7, 8]),
    ],
)
def test_a_range_is_read_as_people_type_it(typed, pages):
    assert chosen_pages(typed, 10) == pages


@pytest.mark.parametrize(
    ("typed", "reason"),
    [("9-7", "backwards"), ("0-3", "no page 0"), ("398-401", "no page 401"), ("1-301", "300 at most")]
    + [(typed, "not a range") for typed in ("chapter two", "-", "1-2-3", ",", "1.5")],
)
def test_a_wrong_range_is_refused(typed, reason):
    with pytest.raises(LongtaleError, match=reason):
        chosen_pages(typed, 400)


def test_a_range_cites_the_files_pages_and_drops_running_heads():
    tale = read(pdf(*map(room, range(1, 6)), PICTURE), "tide.pdf", "3-4, 6")
    assert [(each.name, each.page, each.text) for each in tale.entries] == [
        ("Area 3", 3, f"{TIDE}."),
        ("Area 4", 4, f"{TIDE}."),
    ]
    assert (tale.format, tale.pages, tale.entries[0].citation) == ("PDF", 3, "tide.pdf, p. 3")
    assert "Left out for having no text: 1 page." in tale.remarks


def test_a_single_page_loses_its_running_heads_too():
    assert texts(pdf(*map(room, range(1, 5))), "2") == ["Area 2", f"{TIDE}."]


@pytest.mark.parametrize("order", ["columns", "rows", "backwards"])
def test_a_paragraph_runs_on_across_columns_and_pages_in_whatever_order_it_was_drawn(order):
    left, right = column(50, 700, TIDE), column(320, 700, TIDE.lower())
    drawn = {
        "columns": left + right,
        "rows": [each for pair in zip(left, right, strict=True) for each in pair],
        "backwards": right + left,
    }[order]
    title = line(200, 730, "A Title Over Both Columns", size=20)
    data = pdf([*drawn, title], [line(50, 700, "with their catch.")])
    assert texts(data) == ["A Title Over Both Columns", f"{TIDE} {TIDE.lower()} with their catch."]


def test_broken_words_and_a_drop_capital_are_mended():
    page = [
        line(70, 700, "he harbour has a sea-wall and a very old light-"),
        line(70, 688, "house. The lighthouse stands upon the long sea-"),
        line(50, 676, "wall, which was built of stone by some forgot-"),
        line(50, 664, "ten king."),
        line(50, 688, "T", size=30),
    ]
    assert texts(pdf(page)) == [
        "The harbour has a sea-wall and a very old lighthouse. The lighthouse stands upon the long sea-wall, "
        "which was built of stone by some forgotten king."
    ]


def test_boxes_italics_bullets_and_bold_names_are_kept():
    page = [
        line(50, 720, ("B", "Cast"), size=14),
        line(50, 700, ("B", "Ada Voss. "), "She keeps the light."),
        line(50, 688, ("B", "Old Tam: "), "He mends the nets."),
        line(50, 660, ("B", "Clues"), size=14),
        line(50, 640, "• The mayor lies."),
        "53 629 3 3 re f\n",
        line(62, 628, "The well is dry."),
        line(50, 600, ("B", "Gull Rock"), size=14),
        "0.9 g 46 535 250 58 re f 0 g\n",
        *column(50, 580, f"{TIDE}."),
        *column(50, 510, "Someone is singing, a long way out on the flats.", font="I"),
    ]
    tale = read(pdf(page))
    assert names(tale, "person", "secret") == ["Ada Voss", "Old Tam", "The mayor lies", "The well is dry"]
    assert (
        named(tale, "Gull Rock").text == f"> {TIDE}.\n\n> *Someone is singing, a long way out on the flats.*"
    )


def test_the_outline_marks_a_heading_that_its_type_does_not():
    page = [*column(50, 700, f"{TIDE}."), line(50, 652, "Down by the water"), *column(50, 640, f"{TIDE}.")]
    blocks = read_pdf(pdf(page, bookmarks=[("Down by the water", 1)]), None).blocks
    assert [block.text for block in blocks if block.level] == ["Down by the water"]


def test_a_watermark_is_left_out():
    slanted = "q 0.7 0.7 -0.7 0.7 100 300 cm " + line(0, 0, "SAMPLE COPY", size=40) + "Q\n"
    assert texts(pdf([slanted, *column(50, 700, TIDE)])) == [TIDE]


def test_only_an_owners_password_does_not_stop_it():
    assert texts(pdf(column(50, 700, TIDE), user_password="", owner_password="press")) == [TIDE]


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: pdf(room(1), user_password="open"), "needs a password"),
        (lambda: pdf(room(1))[:300], "damaged"),
        (lambda: pdf(PICTURE, PICTURE), "as a scan has"),
        (
            lambda: pdf(*[[*PICTURE, line(50, 30, "Scanned with a free trial of some program")]] * 3),
            "as a scan has",
        ),
        (lambda: pdf(column(50, 700, "!#$% &(') *+,- " * 30)), "fonts"),
        (lambda: pdf(*[[]] * 301), "Give a range"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_refused_with_the_reason(make, reason):
    with pytest.raises(LongtaleError, match=reason):
        read_pdf(make(), None)


def test_a_refusal_comes_back_from_the_readers_process():
    with pytest.raises(LongtaleError, match="no page 9: its pages are 1 to 1"):
        read(pdf(room(1)), pages="9")


def test_a_reader_that_runs_out_of_time_is_a_refusal(monkeypatch):
    monkeypatch.setattr(pdf_process, "SECONDS_LIMIT", 0)
    with pytest.raises(LongtaleError, match="shorter range"):
        read(pdf(room(1)))
