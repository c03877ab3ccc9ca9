"""Reads the boxes of a PDF's form from its pages, where they are even if the file lists no form."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from bot.domain.errors import LongtaleError
from bot.engine.state.sheets.parsing.dnd5e_values import plainly_spaced
from bot.engine.text import tidy
from bot.engine.transfer.importing.brought_sheets import BEYOND_STEPS

SIGNATURE = b"%PDF-"
PAGE_LIMIT = 40
BOX_LIMIT = 10_000
_VALUE_LIMIT = 20_000  # characters read from one box
_DEEPEST = 8  # a box's name and value may be its ancestors'


@dataclass(frozen=True, slots=True)
class Box:
    """One box of a form. A ticked checkbox's text is `x`."""

    key: str  # its name as `box_key` gives it
    text: str
    page: int
    left: float
    middle: float  # its height on the page, from the bottom
    is_checkbox: bool = False


class PdfForm:
    """The boxes of a form, in the file's order."""

    def __init__(self, boxes: list[Box]) -> None:
        self.boxes = boxes
        self._texts: dict[str, str] = {}
        for each in boxes:
            self._texts[each.key] = self._texts.get(each.key) or each.text

    def __contains__(self, name: str) -> bool:
        return box_key(name) in self._texts

    def text(self, *names: str) -> str:
        """Read the first of these boxes that is filled."""
        return next(filter(None, (self._texts.get(box_key(name)) for name in names)), "")

    def like(self, pattern: str) -> list[Box]:
        """List the boxes whose whole key matches."""
        return [each for each in self.boxes if re.fullmatch(pattern, each.key)]


def box_key(name: str) -> str:
    """Give a box's name without its case or the stray spaces that these forms have."""
    return re.sub(r"[^a-z0-9.]", "", name.lower())


def is_pdf(data: bytes) -> bool:
    """Whether the file is a PDF, which may have a few stray bytes before its signature."""
    return SIGNATURE in data[:1024] and not data.lstrip().startswith((b"{", b"["))


def read_form(data: bytes) -> PdfForm:
    """Read a PDF's boxes, or say why it cannot be read."""
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it remarks on every flaw that it forgives
    try:
        pages = PdfReader(io.BytesIO(data[data.index(SIGNATURE) :])).pages
        if len(pages) > PAGE_LIMIT:
            raise LongtaleError(
                "A sheet's PDF can have {limit} pages at most, and that has {count:,}.",
                limit=PAGE_LIMIT,
                count=len(pages),
            )
        marks = [(number, each) for number, page in enumerate(pages) for each in _get(page, "/Annots") or ()]
        if len(marks) > BOX_LIMIT:
            raise LongtaleError("A sheet's PDF can have {limit:,} boxes at most.", limit=BOX_LIMIT)
        return PdfForm([box for number, each in marks if (box := _box(each.get_object(), number))])
    except LongtaleError:
        raise
    except (DependencyError, FileNotDecryptedError):
        raise LongtaleError(
            "That PDF is encrypted. Save a copy with no password, or export it again. {steps}",
            steps=BEYOND_STEPS,
        ) from None
    except Exception:  # a damaged file makes the library raise errors of every kind
        raise LongtaleError(
            "That PDF is damaged or cut short. Download it again. {steps}", steps=BEYOND_STEPS
        ) from None


def _get(fields: Any, name: str) -> Any:
    value: Any = fields.get(name) if isinstance(fields, dict) else None
    value = value.get_object() if hasattr(value, "get_object") else value
    return None if type(value).__name__ == "NullObject" else value


def _lineage(widget: Any) -> Iterator[Any]:
    for _ in range(_DEEPEST):
        if widget is None:
            return
        yield widget
        widget = _get(widget, "/Parent")


def _box(widget: Any, page: int) -> Box | None:
    family = list(_lineage(widget))

    def inherited(name: str) -> Any:
        return next((value for each in family if (value := _get(each, name)) is not None), None)

    name = ".".join(_written(part)[:100] for each in reversed(family) if (part := _get(each, "/T")))
    if not name or _get(widget, "/Subtype") != "/Widget":
        return None
    corners = [float(each.get_object()) for each in _get(widget, "/Rect") or ()]
    left, bottom, _, top = corners if len(corners) == 4 else (0, 0, 0, 0)
    text, is_checkbox = _written(inherited("/V")), inherited("/FT") == "/Btn"
    if is_checkbox:  # some programs set only how it looks, and others only its value
        states = (text, _written(_get(widget, "/AS")))
        text = "x" * any(each.lstrip("/").lower() not in ("", "off", "no") for each in states)
    return Box(box_key(name), text, page, left, (bottom + top) / 2, is_checkbox)


def _written(value: Any) -> str:
    if hasattr(value, "get_data"):  # a long text may be a stream
        value = value.get_data()[: 2 * _VALUE_LIMIT]
    if isinstance(value, bytes):
        value = value.decode("utf-16" if value.startswith(b"\xfe\xff") else "cp1252", "replace")
    if not isinstance(value, str | int | float):
        return ""
    return tidy(re.sub("\r\n?", "\n", plainly_spaced(str(value)[:_VALUE_LIMIT])))
