"""The transcript format: JSON Lines with a turn a line, gzipped or not.

{"turn": 1, "actions": [{"speaker": "Mira", "text": "..."}], "narration": "..."}
"""

from itertools import pairwise
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.turns import HIGHEST_NUMBER, PastMove, PastTurn
from bot.formats.decoding import Lines, json_lines, misfit, text_of, unpacked
from bot.formats.json_fields import Record


class _Action(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow")

    speaker: str | None = None
    text: str


class _Line(BaseModel):
    model_config = ConfigDict(extra="allow")

    turn: int | None = Field(default=None, ge=0, le=HIGHEST_NUMBER)
    actions: list[_Action] | None = None
    narration: str | None = None


def read_transcript(data: bytes) -> list[PastTurn]:
    """Read the turns from a transcript's bytes."""
    return read_turns(json_lines(text_of(unpacked(data)))).turns


def read_turns(lines: Lines) -> Bundle:
    """Read a transcript's lines as turns.

    The turns come in the order of their numbers. A line without one follows the line before.
    """
    bundle = Bundle("Transcript")
    found = bundle.turns
    for place, value in lines:
        line = _parse(value, place)
        following = found[-1].number + 1 if found else 1
        actions = tuple(PastMove(each.speaker or "", each.text) for each in line.actions or ())
        found.append(PastTurn(following if line.turn is None else line.turn, actions, line.narration or ""))
        for extra in filter(None, (each.model_extra for each in (line, *(line.actions or ())))):
            Record(extra, Phrase("Line {place}", place=place)).report_rest({}, bundle)
    if not found:
        raise LongtaleError("That file has no turns in it.")
    found.sort(key=lambda turn: turn.number)
    for before, after in pairwise(found):
        if before.number == after.number:
            raise LongtaleError(
                "That file has more than one turn {number}. Give each its own number.", number=after.number
            )
    return bundle


def _parse(value: Any, place: int) -> _Line:
    try:
        line = _Line.model_validate(value)
    except ValidationError as error:
        raise LongtaleError(
            "Line {place} is not a turn: {misfit}.", place=place, misfit=misfit(error)
        ) from None
    if not line.model_fields_set & {"actions", "narration"}:
        raise LongtaleError(
            'Line {place} is not a turn: it has neither "actions" nor "narration".', place=place
        )
    return line
