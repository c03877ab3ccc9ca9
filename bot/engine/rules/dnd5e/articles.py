"""A page of reference, or of a sheet, as plain values that Discord and the terminal each draw in their own way."""

from collections.abc import Iterable
from dataclasses import dataclass

GAP = " · "


@dataclass(frozen=True, slots=True)
class Line:
    """One fact. Its label stands out from its text, and either may be empty."""

    label: str = ""
    text: str = ""
    is_private: bool = False
    about: str = (
        ""  # the key of the sheet's line that it shows, or the reference of the topic that it sums up
    )
    gauge: tuple[int, int] | None = None  # how full a bar before it is, where one can be drawn


@dataclass(frozen=True, slots=True)
class Passage:
    """Lines that belong together: one under another, or else running on."""

    heading: str
    lines: tuple[Line, ...]
    runs_on: bool = False


@dataclass(frozen=True, slots=True)
class Article:
    """All that is shown of one thing. A block with no heading carries on from the one before."""

    title: str
    subtitle: str
    blocks: tuple[Passage, ...]


def listing(heading: str, lines: Iterable[Line | str | None]) -> Passage:
    """Put lines one under another, leaving out those that say nothing."""
    made = (Line(text=each) if isinstance(each, str) else each for each in lines if each)
    return Passage(heading, tuple(each for each in made if each.label or each.text))


def run_of(heading: str, lines: Iterable[Line | str | None]) -> Passage:
    """Put lines one after another, leaving out those that say nothing."""
    return Passage(heading, listing(heading, lines).lines, runs_on=True)


def fact(label: str, text: str) -> Line | None:
    """Label a text, unless it is empty."""
    return Line(label, text) if text else None


def article(title: str, subtitle: str, *blocks: Passage) -> Article:
    """Put blocks together, leaving out the empty ones."""
    return Article(title, subtitle, tuple(each for each in blocks if each.lines))


def joined(*parts: str, gap: str = GAP) -> str:
    """Join the parts that are not empty."""
    return gap.join(filter(None, parts))


def as_text(shown: Article) -> str:
    """Write an article as plain text."""
    lines = [joined(shown.title, shown.subtitle, gap=": ")]
    for block in shown.blocks:
        said = [
            joined(each.label, each.text, gap=": ") + (" (private)" if each.is_private else "")
            for each in block.lines
        ]
        if block.runs_on:
            lines.append(joined(block.heading, GAP.join(said), gap=": "))
        else:
            lines += [f"{block.heading}:", *(f"  {each}" for each in said)] if block.heading else said
    return "\n".join(lines)
