"""Reads an adventure in a Word document: its headings, paragraphs, lists, tables and text boxes."""

import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError, fromstring

from bot.domain.errors import LongtaleError
from bot.engine.text import one_line, tidy, word_count
from bot.formats.adventures.docx_styles import WordNumbering, WordStyles
from bot.formats.adventures.manuscript import LOWEST_LEVEL, Manuscript, ProseBlock, no_longer, with_emphasis
from bot.formats.adventures.plain_text import paragraphs, with_unmarked_headings
from bot.formats.adventures.stat_blocks import has_numbers
from bot.formats.decoding import MB, VALUE_LIMIT, at_most, no_larger

_PART_LIMIT = 64 * MB  # of the XML, once unpacked. Pictures are never unpacked
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_UNREAD = ("del", "moveFrom", "Fallback", "pPr", "txbxContent")
_QUOTE_STYLE = re.compile(r"quot|block ?text|read.?aloud|box|descriptive|flavou?r|zitat|citation|cita\b")
_LONGEST_CELL = 120  # words. A table with a longer cell only lays out the page


def read_docx(data: bytes) -> Manuscript:
    """Find a document's headings and paragraphs, or say why it cannot be read."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            main = next(
                (name for name in archive.namelist() if re.fullmatch(r"word/document\d?\.xml", name)), ""
            )
            if not main:
                raise LongtaleError(
                    "That is an archive, or a document of another kind than Word's. "
                    "Save the adventure as PDF, DOCX, Markdown or text."
                )
            names = (main, "word/styles.xml", "word/numbering.xml", "word/footnotes.xml")
            body, styles, numbering, footnotes = (_part(archive, name) for name in names)
        blocks = _WordDocument(styles, numbering, footnotes).read(body)
    except (
        zipfile.BadZipFile,
        zlib.error,
        ParseError,
        EOFError,
        RuntimeError,
        OSError,
        ValueError,
        LookupError,
    ):
        raise LongtaleError("That Word document is damaged or cut short. Save it again.") from None
    if sum(bool(block.level) for block in blocks) < 2:
        blocks = with_unmarked_headings(blocks)
    return Manuscript("DOCX", blocks)


def _part(archive: zipfile.ZipFile, name: str) -> Element:
    """Parse one of the archive's files, and drop its namespaces, which differ between Word's two standards."""
    if name not in archive.namelist():
        return Element("missing")
    no_larger(archive.getinfo(name).file_size, _PART_LIMIT, "A Word document's text, once unpacked,")
    with archive.open(name) as file:
        xml = file.read(_PART_LIMIT)
    at_most(xml.count(b"<"), VALUE_LIMIT, "pieces of formatting")
    if b"<!ENTITY" in xml:
        raise ParseError
    root = fromstring(xml)
    local: dict[str, str] = {}
    for each in root.iter():
        each.tag = local.get(each.tag) or local.setdefault(each.tag, each.tag.rpartition("}")[2])
        if attributes := each.items():
            each.attrib = {key.rpartition("}")[2]: value for key, value in attributes}
    return root


def _within(element: Element, *tags: str) -> Iterator[Element]:
    """The outermost elements of those kinds, but for what was deleted or is only another's stand-in."""
    for child in element:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNREAD:
            yield from _within(child, *tags)


class _WordDocument:
    def __init__(self, styles: Element, numbering: Element, footnotes: Element) -> None:
        self._styles = WordStyles(styles)
        self._numbering = WordNumbering(numbering)
        self._footnotes = {each.get("id"): each for each in footnotes}
        self._sizes: Counter[int] = Counter()  # how many characters are in each
        self._short_lines: dict[
            int, tuple[ProseBlock, str, int]
        ] = {}  # that may be headings, with their sizes

    def read(self, body: Element) -> list[ProseBlock]:
        blocks = list(self._blocks(body))
        no_longer(characters=sum(len(block.text) for block in blocks))
        usual = max(self._sizes, key=self._sizes.__getitem__, default=0)
        larger = sorted(
            {size for _, _, size in self._short_lines.values() if size >= 1.15 * usual}, reverse=True
        )
        # Lines that were only made larger rank by size, under the headings that have styles.
        lowest = max((block.level for block in blocks), default=0)
        for at, block in enumerate(blocks):
            _, text, size = self._short_lines.get(id(block), (block, "", 0))
            if text and size in larger:
                blocks[at] = ProseBlock(text, min(lowest + 1 + larger.index(size), LOWEST_LEVEL - 4))
        return blocks

    def _blocks(self, container: Element) -> Iterator[ProseBlock]:
        for each in _within(container, "p", "tbl"):
            if each.tag == "tbl":
                yield from self._table(each)
                continue
            yield from self._paragraph(each)
            for aside in _within(each, "txbxContent", "footnoteReference"):
                if aside.tag == "txbxContent":
                    yield from _boxed(list(self._blocks(aside)))
                elif (note := self._footnotes.pop(aside.get("id"), None)) is not None:
                    yield from self._blocks(note)

    def _paragraph(self, paragraph: Element) -> Iterator[ProseBlock]:
        look = self._styles.of_paragraph(paragraph)
        runs, sizes = [], []
        for run in _within(paragraph, "r"):
            text = "".join(
                (each.text or "") if each.tag == "t" else _CHARACTERS.get(each.tag, "") for each in run
            )
            face = look | self._styles.of_run(run)
            runs.append(
                (
                    text.replace("\xa0", " ").replace("\xad", ""),
                    "1" in face.get("b", ""),
                    "1" in face.get("i", ""),
                )
            )
            if text.strip():
                sizes.append(int(float(face.get("sz", "20").removesuffix("pt"))))
                self._sizes[sizes[-1]] += len(text)
        plain = one_line("".join(text for text, _, _ in runs))
        if not plain:
            return
        mark = self._numbering.next_mark(look.get("numId", "0"), int(look.get("ilvl", "0")))
        is_short = word_count(plain) <= 20
        if is_short and (level := int(look.get("level", "0"))):
            yield ProseBlock(f"{mark.strip(' -')} {plain}".strip(), level)
            return
        text = tidy(with_emphasis(runs))
        is_italic = all(is_italic for text, _, is_italic in runs if any(map(str.isalpha, text)))
        is_set_off = _QUOTE_STYLE.search(look.get("name", "")) or look.get("box") == "1"
        if not mark and (is_set_off or (is_italic and word_count(plain) >= 12)):
            yield _quoted(ProseBlock(text))
            return
        if mark.strip() not in ("", "-") and text.startswith("**"):
            text, mark = (
                f"**{mark.strip()} {text[2:]}" if text[2] != "*" else f"***{mark.strip()} {text[3:]}",
                "",
            )
        for block in paragraphs(f"{mark} {text}" if mark else text, 0):
            if word_count(plain) <= 12 and not plain.endswith((".", ",")) and "\n" not in text:
                self._short_lines[id(block)] = (block, f"{mark.strip(' -')} {plain}".strip(), min(sizes))
            yield block

    def _table(self, table: Element) -> Iterator[ProseBlock]:
        rows = [[list(self._blocks(cell)) for cell in _within(row, "tc")] for row in _within(table, "tr")]
        cells = [cell for row in rows for cell in row if cell]
        if len(cells) == 1:
            yield from _boxed(cells[0])
        elif all(len(row) == 1 for row in rows) or any(map(_is_page_of_its_own, cells)):
            yield from (block for cell in cells for block in cell)
        elif cells:
            texts = [[one_line(" ".join(block.text for block in cell)) for cell in row] for row in rows]
            lines = [f"| {' | '.join(row)} |" for row in texts if any(row)]
            yield ProseBlock("\n".join([lines[0], "|" + "---|" * len(texts[0]), *lines[1:]]))


def _is_page_of_its_own(cell: list[ProseBlock]) -> bool:
    return any(block.level for block in cell) or sum(word_count(block.text) for block in cell) > _LONGEST_CELL


def _boxed(blocks: list[ProseBlock]) -> list[ProseBlock]:
    """Mark a box's text as read aloud, unless it has headings or numbers of its own."""
    is_sidebar = _is_page_of_its_own(blocks) or has_numbers("\n".join(block.text for block in blocks))
    return blocks if is_sidebar else [_quoted(block) for block in blocks]


def _quoted(block: ProseBlock) -> ProseBlock:
    return block if block.is_quote else replace(block, text="> " + block.text.replace("\n", "\n> "))
