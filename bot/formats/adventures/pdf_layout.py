"""Puts a PDF's text in reading order, column by column."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from bot.formats.adventures.pdf_pages import PrintedPage, Shape, Stretch, Typeface

_BULLETS = "•◦▪●○■□·‣∙◆❖✦➢►–*-"
_MOST_SHAPES = 400
_MOST_CUTS = 3


@dataclass(slots=True)
class PrintedLine:
    """One line of a column."""

    runs: list[tuple[str, Typeface]]
    page: int
    column: int  # a different number for each of the page's
    baseline: float
    size: float
    indent: float  # from its column's left edge, to its words and not its bullet
    room: float  # that is left before its column's right edge
    width: float
    has_bullet: bool
    is_row: bool  # of a table
    box: Shape | None

    @property
    def text(self) -> str:
        """Its words."""
        return "".join(text for text, _ in self.runs)


def lines_of(page: PrintedPage) -> Iterator[PrintedLine]:
    """List a page's lines as a person would read them."""
    shapes = page.shapes if len(page.shapes) <= _MOST_SHAPES else []
    for number, (stretches, left, right) in enumerate(_columns(page.stretches, _MOST_CUTS)):
        for row in rows_of(stretches):
            size, baseline, end = max(each.size for each in row), row[0].baseline, row[-1].right
            has_bullet = len(row) > 1 and row[0].text in (*_BULLETS, "o")
            cells = row[has_bullet:]
            start, runs = cells[0].left, list(cells[0].runs)
            is_keyed = len(cells) == 2 and re.fullmatch(r"\w{1,3}[.)]|\d+(?:\.\d+)*", cells[0].text)
            is_spread = (
                len(cells) > 1 and start - left < 2 * size and right - end < size and _is_justified(cells)
            )
            is_row = len(cells) > 1 and not is_keyed and not is_spread
            for cell in cells[1:]:
                runs += [
                    (
                        " | " if is_row else " ",
                        runs[-1][1]._replace(is_bold=False) if is_row else runs[-1][1],
                    ),
                    *cell.runs,
                ]
            if len(cells[0].text) > 2 and cells[0].text[0] in _BULLETS and cells[0].text[1] == " ":
                runs[0], has_bullet, start = (runs[0][0][2:], runs[0][1]), True, start + size
            has_bullet = has_bullet or any(_is_bullet(shape, start, baseline, size) for shape in shapes)
            box = next((shape for shape in shapes if _is_box(shape, row, page)), None)
            yield PrintedLine(
                runs,
                page.number,
                number,
                baseline,
                size,
                start - left,
                right - end,
                end - start,
                has_bullet,
                is_row,
                box,
            )


def _is_justified(cells: list[Stretch]) -> bool:
    """Whether gaps are only a justified line's spaces: they are narrow and beside prose, or all alike."""
    gaps = [(after.left - before.right) / before.size for before, after in pairwise(cells)]
    is_even = max(gaps) - min(gaps) < 0.15 and max(gaps) < 3.5 and not cells[-1].text[0].isdigit()
    return is_even or (max(gaps) < 2.5 and any(map(_is_prose, cells)))


def _is_bullet(shape: Shape, left: float, baseline: float, size: float) -> bool:
    width, height = shape.right - shape.left, shape.top - shape.bottom
    is_dot = 0.15 * size < width < 0.6 * size and abs(width - height) < 0.1 * size
    return (
        is_dot and 0 < left - shape.right < 2 * size and baseline - 1 < shape.bottom < baseline + 0.6 * size
    )


def _is_box(shape: Shape, row: list[Stretch], page: PrintedPage) -> bool:
    """Whether a shape is a frame or a tint around a line, or a bar down its left side."""
    first = row[0]
    is_level = shape.bottom <= first.baseline and first.baseline + 0.5 * first.size <= shape.top
    if not is_level or shape.top - shape.bottom > 0.6 * (page.top - page.bottom):
        return False
    is_bar = shape.right - shape.left < 0.5 * first.size and 0 < first.left - shape.right < 1.5 * first.size
    return is_bar or (-1 < first.left - shape.left < 4 * first.size and row[-1].right <= shape.right + 1)


def rows_of(stretches: list[Stretch]) -> list[list[Stretch]]:
    """Group text by its baseline, from top to bottom and left to right."""
    rows: list[list[Stretch]] = []
    for each in sorted(stretches, key=lambda each: -each.baseline):
        if rows and rows[-1][0].baseline - each.baseline < 0.45 * min(each.size, rows[-1][0].size):
            rows[-1].append(each)
        else:
            rows.append([each])
    return [sorted(row, key=lambda each: each.left) for row in rows]


def _columns(stretches: list[Stretch], cuts: int) -> Iterator[tuple[list[Stretch], float, float]]:
    """Divide text into columns, each with its edges. What crosses the gutter ends the columns above it."""
    if not stretches:
        return
    left, right = min(each.left for each in stretches), max(each.right for each in stretches)
    gutter = (_gutter(stretches) or _gutter_by_order(stretches)) if cuts else None
    if gutter is None:
        yield stretches, left, right
        return
    wide: list[Stretch] = []
    for band, crosses in _bands(stretches, gutter):
        sides = [[each for each in band if (each.left > gutter) == side] for side in (False, True)]
        if (
            crosses
            or not all(sides)
            or (not all(any(map(_is_prose, side)) for side in sides) and _is_table(band))
        ):
            wide += band
            continue
        if wide:
            yield wide, left, max(each.right for each in wide)
            wide = []
        for side in sides:
            yield from _columns(side, cuts - 1)
    if wide:
        yield wide, left, max(each.right for each in wide)


def _is_prose(stretch: Stretch) -> bool:
    return stretch.right - stretch.left > 9 * stretch.size and stretch.text.count(" ") >= 3


def _is_table(band: list[Stretch]) -> bool:
    return [each.order for each in band] == sorted(each.order for each in band)


def _gutter(stretches: list[Stretch]) -> float | None:
    """Find where a column begins that has lines of prose beside it, on its left."""
    prose = [each for each in stretches if _is_prose(each)]
    best, most = None, 0
    for edge, count in Counter(round(each.left) for each in stretches).most_common(12):
        gutter = (
            min(
                each.left
                for each in stretches
                if abs(each.left - edge) < 2.2 * each.size or round(each.left) == edge
            )
            - 1
        )
        beside = [each for each in prose if each.right < gutter]
        beyond = [each for each in prose if abs(each.left - edge) < 2.2 * each.size]
        if count < 2 or len(beside) < 2 or not beyond:
            continue
        low, high = min(each.baseline for each in beyond), max(each.baseline for each in beyond)
        level = sum(low - 3 * each.size <= each.baseline <= high + 3 * each.size for each in beside)
        if level >= 2 and (score := min(level, len(beyond))) > most:
            best, most = gutter, score
    return best


def _gutter_by_order(stretches: list[Stretch]) -> float | None:
    """Find a column of short lines by how the file leaps from the foot of one column to the head of the next."""
    for before, after in pairwise(sorted(stretches, key=lambda each: each.order)):
        if after.baseline > before.baseline + 6 * before.size and after.left > before.right:
            gutter = min(each.left for each in stretches if each.left > after.left - 2.2 * after.size) - 1
            beside = [
                each
                for each in stretches
                if each.left < gutter and before.baseline <= each.baseline <= after.baseline
            ]
            if len(beside) > 3 and all(each.right < gutter for each in beside):
                return gutter
    return None


def _bands(stretches: list[Stretch], gutter: float) -> Iterator[tuple[list[Stretch], bool]]:
    """Divide a page from top to bottom into runs of rows, saying of each whether it crosses the gutter."""
    band: list[list[Stretch]] = []
    for row in rows_of(stretches):
        if any(each.left < gutter < each.right for each in row):
            yield from _storeys(band)
            yield row, True
            band = []
        else:
            band.append(row)
    yield from _storeys(band)


def _storeys(rows: list[list[Stretch]]) -> Iterator[tuple[list[Stretch], bool]]:
    """Divide columns at a gap across the page, if the file too has all that is above it before all below."""
    latest = list(accumulate((max(each.order for each in row) for row in rows), max))
    earliest = list(accumulate((min(each.order for each in row) for row in reversed(rows)), min))[::-1]
    is_by_rows = sum(before < after for before, after in zip(latest, earliest[1:], strict=False)) > 0.8 * len(
        rows
    )
    storey: list[Stretch] = []
    for at, row in enumerate(rows):
        gap = rows[at - 1][0].baseline - row[0].baseline
        if at and latest[at - 1] < earliest[at] and gap > 1.9 * rows[at - 1][0].size and not is_by_rows:
            yield storey, False
            storey = []
        storey += row
    if storey:
        yield storey, False
