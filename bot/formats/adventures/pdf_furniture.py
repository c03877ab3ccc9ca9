"""Removes a PDF's running heads, running feet and page numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from bot.formats.adventures.pdf_layout import rows_of
from bot.formats.adventures.pdf_pages import PrintedPage, Stretch

_MARGIN = 0.14  # of a page's height, at its top and bottom
_NEARBY = 4  # pages, within which a running head is repeated
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?:page|seite|p[aá]gina|p\.) ?)?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:of|/) ?\d+)?\W*", re.I
)


def drop_furniture(pages: list[PrintedPage], body_size: float) -> None:
    """Remove page numbers, what nearby pages repeat in their margins, and what else stands in that place."""
    candidates = [(page, each) for page in pages for each in _marginal(page)]
    seen: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
    for page, each in candidates:
        for form in _forms(each, page.number):
            seen[form].add(page.number)

    def is_furniture(page: PrintedPage, each: Stretch) -> bool:
        nearby = range(page.number - _NEARBY, page.number + _NEARBY + 1)
        repeats = max(len(seen[form].intersection(nearby)) for form in _forms(each, page.number))
        is_small = each.size <= 1.1 * body_size and not each.runs[0][1].is_bold
        is_heading = not is_small and re.match(
            r"(?i)(?:room|area|scene|chapter)? ?\d+[.:]? ?[a-z]*$", each.text
        )
        return bool(_PAGE_NUMBER.fullmatch(each.text)) or (
            repeats >= (2 if is_small else 3) and not is_heading
        )

    dropped = {each for page, each in candidates if is_furniture(page, each)}
    heights = Counter(
        height
        for _, height in {(page.number, round(each.baseline)) for page, each in candidates if each in dropped}
    )
    for _, each in candidates:
        if heights[round(each.baseline)] >= max(2, len(pages) / 2) and each.size <= 1.1 * body_size:
            dropped.add(each)
    for page in pages:
        page.stretches = [each for each in page.stretches if each not in dropped]


def _marginal(page: PrintedPage) -> Iterator[Stretch]:
    """The text in a page's top and bottom margins that a gap parts from the rest."""
    rows = rows_of(page.stretches)
    margin = _MARGIN * (page.top - page.bottom)
    for ordered, edge, reach in ((rows, page.top, margin), (rows[::-1], page.bottom, 1.4 * margin)):
        waiting: list[Stretch] = []
        for row, following in zip(ordered[:3], [*ordered[1:4], None], strict=False):
            if abs(row[0].baseline - edge) > reach:
                break
            waiting += row
            if not following or abs(row[0].baseline - following[0].baseline) > 1.7 * min(
                row[0].size, following[0].size
            ):
                yield from waiting
                waiting = []


def _forms(stretch: Stretch, page: int) -> list[tuple[str, int]]:
    """Its text as it is, and as it would be if one of its numbers counted the pages."""
    text = stretch.text[:200]
    counted = [
        f"{text[: number.start()]}#{int(number[0]) - page}{text[number.end() :]}"
        for number in re.finditer(r"\d{1,4}", text)
    ]
    return [(form, round(stretch.baseline / 3)) for form in [text, *counted[:2], *counted[-1:]]]
