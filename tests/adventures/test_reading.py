"""Recognising an adventure's file, and reading Markdown, plain text and Word documents."""

import gzip

import pytest

from bot.domain.errors import LongtaleError
from bot.formats.adventures.manuscript import WORD_LIMIT
from tests.adventures.made_files import docx, in_list, named, names, of_kind, paragraph, read, table, zipped

TALE = "# The Salt Café\n\nGulls.\n\n## Start\n\nIt’s raining.\n\n## 1. Cellar\n\nTwo **ghouls** wait.\n"
BOLD = "<w:b/>"


@pytest.mark.parametrize(
    "saved",
    [
        TALE.encode("utf-8-sig"),
        TALE.encode("utf-16"),
        TALE.encode("cp1252"),
        TALE.replace("\n", "\r\n").encode(),
        TALE.replace("\n", " \r").encode(),
        TALE.replace("é", "e\u0301").replace("# ", "#\xa0").encode(),
        TALE.replace("## ", "##").replace("**", "__").encode(),
        gzip.compress(TALE.encode(), mtime=0),
    ],
    ids=["bom", "utf-16", "ansi", "crlf", "cr", "pasted", "other-marks", "gzip"],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read(saved).entries == read(TALE).entries
    assert names(read(saved), "place", "monster") == ["1. Cellar", "ghoul"]


def test_a_format_is_known_by_content():
    assert read(TALE, "tale.txt").format == "Markdown"
    assert read("Gulls circle the quay.", "tale").format == "text"
    assert read(docx(paragraph("Gulls circle the quay.")), "tale.pdf").format == "DOCX"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"![map](map.png)\n", "no text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not text"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "DOC or RTF"),
        (b"{\\rtf1\\ansi Hello}", "DOC or RTF"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("Приключение начинается в таверне.".encode("cp1251"), "UTF-8"),
        (zipped({"content.xml": "<a/>"}), "another kind"),
        (docx(paragraph("Gulls."))[:-40], "damaged"),
        (zipped({"word/document.xml": "<w:document"}), "damaged"),
        (zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_reason(data, reason):
    with pytest.raises(LongtaleError, match=reason):
        read(data)


def test_a_document_that_unpacks_to_too_much_is_refused():
    with pytest.raises(LongtaleError, match="64 MB"):
        read(zipped({"word/document.xml": b" " * 65 * 2**20}))


def test_a_text_longer_than_a_book_is_refused():
    with pytest.raises(LongtaleError, match="400,000 words"):
        read(b"word " * (WORD_LIMIT + 1))


def test_only_a_pdf_takes_a_range():
    with pytest.raises(LongtaleError, match="Only a PDF"):
        read(TALE, pages="1-2")


def test_remarks_say_what_is_missing_and_quote_nothing():
    remarks = " ".join(read("# Zorblax\n\nZorblax did it.").remarks)
    assert "No start" in remarks and "No places" in remarks and "Zorblax" not in remarks
    assert read(TALE).remarks == ()


def test_markdown_keeps_its_words_and_loses_its_layout():
    tale = read("""\
        ---
        title: Low Tide
        ---
        <style>.phb { color: red }</style>

        Area 1: The Quay
        ----------------
        ![map](maps/quay (1).png){width:300px}
        See [the cellar](#cellar) &amp; [[Notes|the notes]].<br>Tar is <b>hot</b>.
        <!-- She lies. -->

        {{descriptive
        Nets hang everywhere.
        }}
        {{pageNumber 3}}
        \\page

        * Rope
        * Tar
          + Cold
        """)
    assert tale.title == "Low Tide"
    assert named(tale, "Area 1: The Quay").text == (
        "See the cellar & the notes.\nTar is **hot**.\nShe lies.\n\n> Nets hang everywhere.\n\n- Rope\n- Tar\n  - Cold"
    )


def test_plain_text_has_headings_by_their_look_and_its_lines_are_joined():
    tale = read(
        """\
        LOW TIDE

        BACKGROUND
        The harbour has been silting up for years, and the last of the
        Guild has gone to sea.

        The Old Mill
        ~~~~~~~~~~~~
        Its wheel has stopped.

        1. Guard Room
        Three goblins dice here.

        2. Well

        It is dry. Take one of these:

        1. Rope
        2. Bucket

        300 XP
        """,
        "tide.txt",
    )
    assert names(tale, "place") == ["The Old Mill", "1. Guard Room", "2. Well"]
    assert "the last of the Guild has" in named(tale, "BACKGROUND").text
    assert named(tale, "2. Well").text.endswith("1. Rope\n2. Bucket\n\n300 XP")
    assert named(tale, "goblin").count == 3


def test_a_word_document_has_styles_lists_and_tables():
    tale = read(
        docx(
            paragraph("Low Tide", style="H1"),
            paragraph("Clues", style="H2"),
            paragraph("The mayor lies.", more=in_list(1)),
            paragraph("The well is dry.", more=in_list(1)),
            paragraph("Quay", style="Room", more=in_list(2)),
            paragraph("Nets hang everywhere.", style="Q"),
            paragraph("Two ", (BOLD, "gho"), (BOLD, "uls "), "wait.").replace(
                "</w:p>", "<w:del><w:r><w:t>Struck out.</w:t></w:r></w:del></w:p>"
            ),
            paragraph("Loft", style="Room", more=in_list(2)),
            table(["Dust lies thick."]),
            table(["d2", "Find"], ["1", "Rope"]),
        )
    )
    assert tale.title == "Low Tide"
    assert [each.text for each in of_kind(tale, "secret")] == ["The mayor lies.", "The well is dry."]
    assert named(tale, "B1. Quay").text == "> Nets hang everywhere.\n\nTwo **ghouls** wait."
    assert named(tale, "B2. Loft").text == "> Dust lies thick.\n\n| d2 | Find |\n|---|---|\n| 1 | Rope |"


def test_a_word_document_without_styles_has_headings_by_size_and_weight():
    tale = read(
        docx(
            paragraph(('<w:sz w:val="36"/>', "Locations")),
            paragraph((BOLD, "Gull Rock")),
            paragraph("It is white with droppings, and very steep."),
            paragraph((BOLD, "Widow’s Walk")),
            paragraph("It looks over the whole of the bay."),
        )
    )
    assert [each.heading for each in of_kind(tale, "place")] == [
        "Locations › Gull Rock",
        "Locations › Widow’s Walk",
    ]
