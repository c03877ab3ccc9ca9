"""Reads an adventure in a PDF, or says why it cannot be read. `pdf_process.py` runs this apart from the bot."""

from collections import Counter
from itertools import islice
from typing import Any

import pypdfium2

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Count, Phrase
from bot.domain.words import fold
from bot.formats.adventures.manuscript import Manuscript, no_longer
from bot.formats.adventures.page_ranges import chosen_pages
from bot.formats.adventures.pdf_furniture import drop_furniture
from bot.formats.adventures.pdf_layout import lines_of
from bot.formats.adventures.pdf_pages import PrintedPage, Typeface, printed_page
from bot.formats.adventures.pdf_paragraphs import Bookmarks, Typesetting
from bot.formats.adventures.plain_text import with_unmarked_headings
from bot.formats.decoding import ENTRY_LIMIT

_AROUND = 2  # pages on each side of a range, which show what its running heads are
_FEWEST_LETTERS = 25  # on an average page. A scan may have a stamp or a page number as text


def read_pdf(data: bytes, typed_pages: str | None) -> Manuscript:
    """Find the headings and paragraphs on the chosen pages."""
    with _opened(data) as document:
        numbers = chosen_pages(typed_pages, len(document))
        wanted = set(numbers)
        near = {
            number + step for number in (numbers[0], numbers[-1]) for step in range(-_AROUND, _AROUND + 1)
        }
        pages = _printed(
            document, sorted(wanted | {each for each in near if 1 <= each <= len(document)}), wanted
        )
        bookmarks = _bookmarks(document)
    faces: Counter[Typeface] = Counter()
    for page in pages:
        for text, face in (run for each in page.stretches for run in each.runs):
            faces[face] += len(text) * (10 if page.number in wanted else 1)
    if not faces:
        raise _a_scan()
    body = faces.most_common(1)[0][0]
    drop_furniture(pages, body.size)
    lines = [line for page in pages if page.number in wanted for line in lines_of(page)]
    _check_text("".join(line.text for line in lines), len(numbers), len({line.page for line in lines}))
    blocks = Typesetting(lines, body, bookmarks).blocks()
    is_one_font = len({(face.family, face.is_bold) for face in faces}) == 1  # as after OCR
    if is_one_font or sum(bool(block.level) or block.text.endswith("**") for block in blocks) < 2:
        blocks = with_unmarked_headings(blocks)
    blank = len(numbers) - len({line.page for line in lines})
    remark = Phrase("Left out for having no text: {pages}.", pages=Count(blank, "page"))
    return Manuscript("PDF", blocks, pages=len(numbers), remarks=(remark,) if blank else ())


def damaged() -> LongtaleError:
    """The refusal of a PDF that cannot be parsed."""
    return LongtaleError("That PDF is damaged or cut short. Download it again.")


def _opened(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise LongtaleError(
                "That PDF needs a password to open. Open it, save a copy with no password, and import that."
            ) from None
        raise damaged() from None


def _printed(document: Any, numbers: list[int], wanted: set[int]) -> list[PrintedPage]:
    pages, characters = [], 0
    for number in numbers:
        try:
            page = document[number - 1]
            pages.append(printed_page(page, number))
            page.close()
        except pypdfium2.PdfiumError:
            if number in wanted:
                raise damaged() from None
            continue
        characters += sum(len(each.text) for each in pages[-1].stretches)
        no_longer(characters=characters)
    return pages


def _bookmarks(document: Any) -> Bookmarks:
    found = {}
    for mark in islice(document.get_toc(), ENTRY_LIMIT):
        target = mark.get_dest()
        if target and (page := target.get_index()) is not None:
            try:
                found[page + 1, fold(mark.get_title())] = mark.level
            except UnicodeDecodeError:
                continue
    return {key: depth for key, depth in found.items() if key[1]}


def _check_text(text: str, pages: int, pages_with_text: int) -> None:
    letters = sum(map(str.isalpha, text))
    if len(text) > 200 and letters < 0.3 * len(text):
        raise LongtaleError(
            "That PDF's text cannot be read, because its fonts do not say which letters they draw. "
            "Run it through OCR, and import the result."
        )
    if letters < _FEWEST_LETTERS * (pages if pages_with_text * 2 > pages or letters < 2000 else 1):
        raise _a_scan()


def _a_scan() -> LongtaleError:
    return LongtaleError(
        "Those pages have no text, only pictures, as a scan has. Run the PDF through OCR "
        "(OCRmyPDF is free), and import the result."
    )
