"""Takes from PDFium what is printed on a page: stretches of text with their type, and the shapes around them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

_WORD = re.compile(
    r"[^ \t\r\n\x00\x02\xa0\u2000-\u200b\ufffe]+[\x02\ufffe]?"
)  # PDFium marks a line's last hyphen
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|-bd|(?:cm|sf|ec)(?:ss)?b[xi]", re.IGNORECASE)
_ITALIC = re.compile(r"ital|obli|(?-i:It\b)|(?:cm|sf|ec)(?:bx)?(?:ti|sl)\d|sfbi", re.IGNORECASE)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_CHARACTERS = str.maketrans(
    {
        **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ["ff", "fi", "fl", "ffi", "ffl", "st", "st"], strict=True)),
        # TeX's bitmap fonts have no names for their characters, so these come by their places in the font.
        **dict(zip("\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"], strict=True)),
        **dict(zip("\x10\x11\x15\x16\x88", "“”–—•", strict=True)),
        **dict.fromkeys("\x02\ufffe\xad‐‑", "-"),
        **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf076\uf0fc\x7f", "•"),
    }
)
_GAP = 1.4  # in ems. A wider one parts two cells or columns
_MOST_CAPITALS = 6
_MOST_OBJECTS = 20_000  # that are looked at on a page, since a map may be drawn with many more


class Typeface(NamedTuple):
    """How some text is set."""

    size: float
    is_bold: bool
    is_italic: bool
    family: str
    turns: int  # quarter turns from upright, or -1 if it is askew


class Shape(NamedTuple):
    """The bounds of something drawn: a box, a rule or a bullet."""

    left: float
    bottom: float
    right: float
    top: float


@dataclass(slots=True, eq=False)
class Stretch:
    """Words on one baseline, with no wide gap between them."""

    runs: list[tuple[str, Typeface]]
    left: float
    right: float
    baseline: float
    size: float
    order: int  # in the file

    @property
    def text(self) -> str:
        """Its words."""
        return "".join(text for text, _ in self.runs)


@dataclass(slots=True)
class PrintedPage:
    """What is on one page. Heights are from the bottom."""

    number: int
    bottom: float = 0
    top: float = 0
    stretches: list[Stretch] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)


class _Word(NamedTuple):
    runs: list[tuple[str, Typeface]]
    left: float
    right: float
    baseline: float


def printed_page(page: Any, number: int) -> PrintedPage:
    """Read a page of pypdfium2's. Text that is not the way up that most is, such as a watermark, is left out."""
    text_page = page.get_textpage()
    words = list(_WordReader(text_page).words())
    text_page.close()
    common = Counter(word.runs[0][1].turns for word in words).most_common(1)
    turns = common[0][0] if common else 0
    left, bottom, right, top = page.get_bbox()
    low, high = sorted([_upright(left, bottom, turns)[1], _upright(right, top, turns)[1]])
    upright = [word for word in words if word.runs[0][1].turns == turns and low <= word.baseline <= high]
    shapes = [] if turns else list(_shapes(page))
    return PrintedPage(number, low, high, _with_drop_capitals(_stretches(upright)), shapes)


def _upright(x: float, y: float, turns: int) -> tuple[float, float]:
    return ((x, y), (y, -x), (-x, -y), (-y, x), (x, y))[turns]


class _WordReader:
    """Asks about a word's first and last characters only, since each question is a call into the library."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page.raw
        count = text_page.count_chars()
        self._text = text_page.get_text_range() if count > 0 else ""
        if len(self._text) != count:  # it leaves some characters out, and joins surrogates
            codes = (pdfium.FPDFText_GetUnicode(self._page, at) for at in range(count))
            self._text = "".join(chr(code) if code < 0x110000 else " " for code in codes)
        self._faces: dict[bytes, Typeface] = {}
        self._fonts: dict[bytes, tuple[bool, bool, str]] = {}

    def words(self) -> Iterator[_Word]:
        x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
        for word in _WORD.finditer(self._text):
            first, last = word.start(), word.end() - 1
            face = self._face(first)
            if face == self._face(last):
                runs = [(word[0], face)]
            else:
                groups = groupby(range(first, last + 1), self._face)
                runs = [("".join(self._text[at] for at in places), each) for each, places in groups]
            # A drop capital stands on a lower line than the rest of its word.
            pdfium.FPDFText_GetCharOrigin(self._page, first, x, y)
            left, baseline = _upright(x.value, y.value, face.turns)
            if runs[-1][1].size * 1.8 < face.size and len(runs[0][0]) == 1:
                pdfium.FPDFText_GetCharOrigin(self._page, last, x, y)
                baseline = _upright(x.value, y.value, face.turns)[1]
                runs = [(word[0], runs[-1][1])]
            pdfium.FPDFText_GetLooseCharBox(self._page, last, box)
            right = (box.right, box.top, -box.left, -box.bottom, box.right)[face.turns]
            yield _Word([(text.translate(_CHARACTERS), each) for text, each in runs], left, right, baseline)

    def _face(self, at: int) -> Typeface:
        drawn = pdfium.FPDFText_GetTextObject(self._page, at)
        address = bytes(drawn)
        if address not in self._faces:
            matrix = pdfium.FS_MATRIX()
            pdfium.FPDFText_GetMatrix(self._page, at, matrix)
            scale = math.hypot(matrix.a, matrix.b)
            height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (scale or 1)
            size = round(abs(pdfium.FPDFText_GetFontSize(self._page, at)) * height, 1)
            quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
            turns = round(quarters) % 4 if abs(quarters - round(quarters)) < 0.05 else -1
            is_bold, is_italic, family = self._font(drawn, at)
            is_thickened = (
                pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
            )
            is_slanted = turns == 0 and abs(matrix.c) > 0.1 * scale
            self._faces[address] = Typeface(
                max(size, 1), is_bold or is_thickened, is_italic or is_slanted, family, turns
            )
        return self._faces[address]

    def _font(self, drawn: Any, at: int) -> tuple[bool, bool, str]:
        address = bytes(pdfium.FPDFTextObj_GetFont(drawn))
        if address not in self._fonts:
            buffer, flags = ctypes.create_string_buffer(200), ctypes.c_int()
            pdfium.FPDFText_GetFontInfo(self._page, at, buffer, len(buffer), flags)
            name = buffer.value.decode("latin-1").rpartition("+")[2]
            self._fonts[address] = (
                bool(_BOLD.search(name) or flags.value & _BOLD_FLAG),
                bool(_ITALIC.search(name) or flags.value & _ITALIC_FLAG),
                re.split(r"[-,\d]", name)[0],
            )
        return self._fonts[address]


def _stretches(words: list[_Word]) -> list[Stretch]:
    found: list[Stretch] = []
    for at, word in enumerate(words):
        size = max(face.size for _, face in word.runs)
        last = found[-1] if found else None
        if (
            last
            and not (len(last.runs[0][0]) == 1 == len(last.runs) and last.size > 1.8 * size)
            and abs(word.baseline - last.baseline) < 0.5 * max(size, last.size)
            and -size < word.left - last.right < _GAP * max(size, last.size)
        ):
            for text, face in [(" ", last.runs[-1][1]), *word.runs]:
                if face == last.runs[-1][1]:
                    last.runs[-1] = (last.runs[-1][0] + text, face)
                else:
                    last.runs.append((text, face))
            last.right, last.size = word.right, max(size, last.size)
        else:
            found.append(Stretch(word.runs, word.left, word.right, word.baseline, size, at))
    return found


def _with_drop_capitals(stretches: list[Stretch]) -> list[Stretch]:
    """Join each large first letter to the top line beside it, wherever the file has it."""
    capitals = [each for each in stretches if len(each.text) == 1 and each.text.isupper()]
    for capital in sorted(capitals, key=lambda each: -each.size)[:_MOST_CAPITALS]:
        beside = [
            each
            for each in stretches
            if capital.size > 1.8 * each.size
            and -each.size < each.left - capital.right < 2 * each.size
            and -each.size < each.baseline - capital.baseline < 0.8 * capital.size
        ]
        if beside:
            first = max(beside, key=lambda each: each.baseline)
            first.runs.insert(0, (capital.text, first.runs[0][1]))
            for each in beside:
                each.left = capital.left
            stretches.remove(capital)
    return stretches


def _shapes(page: Any) -> Iterator[Shape]:
    sides = [ctypes.c_float() for _ in range(4)]
    for at in range(min(pdfium.FPDFPage_CountObjects(page.raw), _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page.raw, at)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH and _is_seen(drawn):
            pdfium.FPDFPageObj_GetBounds(drawn, *sides)
            yield Shape(*(side.value for side in sides))


def _is_seen(path: Any) -> bool:
    """Whether a path has an outline or a colour. Some programs lay a white box under every paragraph."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    colour = [ctypes.c_uint() for _ in range(4)]
    pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
    pdfium.FPDFPageObj_GetFillColor(path, *colour)
    *channels, opacity = (each.value for each in colour)
    return bool(stroke.value or (fill.value and opacity and min(channels) < 250))
