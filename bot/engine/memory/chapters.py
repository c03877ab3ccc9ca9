"""Chapters: where one ends, what the scribe must answer, and how one reads in a prompt."""

from collections.abc import Sequence
from itertools import accumulate

from pydantic import BaseModel, ConfigDict

from bot.domain.memory import Chapter, Point
from bot.domain.model import Fault, ModelError
from bot.domain.story import Turn
from bot.engine.memory.non_answers import has_letters, is_refusal
from bot.engine.memory.scribe_answers import read_answer
from bot.engine.prompt_markup import transcript
from bot.engine.text import clip, escape, one_line, quote, tag

CHAPTER_TOKENS = 36_000  # about 150 turns of real play
MOST_TURNS = 300
_KEPT_TURNS = 6
_MOST_CITED = 4


def chapter_end(outline: Sequence[tuple[int, int, str | None]], size: int) -> int | None:
    """The last turn of the next chapter, if one is due. `outline` is number, tokens and place of the turns since."""
    # Very short turns fill a chapter by their number.
    filled = list(accumulate(max(tokens, size / MOST_TURNS) for _, tokens, _ in outline))
    for at in range(1, len(outline)):
        before, place = outline[at - 1][2], outline[at][2]
        if filled[at - 1] >= size / 2 and before and place and before != place:
            return outline[at - 1][0]
        if filled[at] > size:
            # The GM keeps the last few exchanges word for word, so that its voice does not jump.
            kept = sum(
                filled[at] - filled[at - back] <= size / 8 for back in range(1, min(_KEPT_TURNS, at) + 1)
            )
            return outline[at - max(kept, 1)][0]
    return None


class _Point(BaseModel):
    text: str
    turns: list[int]


class Written(BaseModel):
    """A chapter as the scribe must answer it."""

    # Or pydantic would send the docstring to the model with the schema.
    model_config = ConfigDict(json_schema_extra=lambda schema: schema.pop("description"))

    title: str
    synopsis: str
    points: list[_Point]


def read_chapter(answer: str, turns: Sequence[Turn], first: int, most_points: int) -> Chapter:
    """Make a chapter of the scribe's answer, or raise ModelError.

    A citation outside the chapter is dropped, and so is a point left with none.
    """
    written = read_answer(Written, answer, "The scribe's answer was not a chapter.")
    numbers = {turn.number for turn in turns}
    points = [
        Point(clip(one_line(point.text), 600), tuple(cited[:_MOST_CITED]))
        for point in written.points
        if has_letters(point.text) and (cited := sorted(numbers.intersection(point.turns)))
    ]
    title, synopsis = one_line(written.title), one_line(written.synopsis)
    if is_refusal(synopsis) or not (
        any(map(str.isalnum, title))
        and len(written.points) / 2 <= len(points)
        and 0 < len(points) <= 2 * most_points
    ):
        raise ModelError(
            Fault.MALFORMED, "The scribe's chapter was empty, overlong or cited the wrong turns."
        )
    return Chapter(first, turns[-1].number, clip(title, 80), clip(synopsis, 500), tuple(points))


def chapter_markup(chapter: Chapter, *, in_full: bool = True) -> str:
    """A chapter as a prompt has it. Its points are left out unless it is `in_full`."""
    points = [f"- {escape(point.text)} [{', '.join(map(str, point.turns))}]" for point in chapter.points]
    lines = [quote("synopsis", chapter.synopsis), *(points if in_full else ()), *corrections_markup(chapter)]
    span = f"{chapter.first}-{chapter.last}"
    return tag("chapter", "\n".join(lines), n=chapter.number, title=chapter.title, turns=span)


def corrections_markup(chapter: Chapter) -> list[str]:
    """The turns that were edited since a chapter was written, as a prompt has them."""
    note = "Edited after the chapter was written. This turn now holds only this:"
    return [tag("correction", f"{note}\n{transcript([turn])}") for turn in chapter.corrections]
