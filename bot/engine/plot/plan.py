"""A plan as the planner must answer it: changes to the plot, and a brief for the next scene."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from bot.domain.model import Fault, ModelError
from bot.engine.memory.non_answers import has_letters, is_refusal
from bot.engine.text import json_object_in


class _Planned(BaseModel):
    """The schema requires every field, but a server that does not enforce it may leave out or null the empty ones."""

    # Or pydantic would send the docstrings to the model with the schema.
    model_config = ConfigDict(
        json_schema_serialization_defaults_required=True,
        json_schema_extra=lambda schema: _bare(schema),
    )

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        is_object = isinstance(given, dict)
        return {name: each for name, each in given.items() if each is not None} if is_object else given


def _bare(schema: dict[str, Any]) -> None:
    schema.pop("description", None)
    for field in schema["properties"].values():
        field.pop("default", None)
        field.pop("title", None)


class PlannedArc(_Planned):
    """A new arc."""

    title: str = ""
    truth: str = ""
    if_they_fail: str = ""


class PlannedEnding(_Planned):
    """How the open arc came out."""

    how: Literal["won", "lost", "left"]
    aftermath: str = ""


class PlannedRevision(_Planned):
    """Another truth, because play has ruled the old one out."""

    truth: str = ""
    because: str = ""


class PlannedFaction(_Planned):
    """A faction that is new or has moved. What is empty stays as it was."""

    name: str
    aim: str = ""
    did: str = ""
    next_step: str = ""
    in_hours: float = 0
    gone: bool = False


class PlannedHook(_Planned):
    """A character's hook."""

    character: str
    hook: str = ""
    resolved: bool = False


class PlannedThread(_Planned):
    """A thread that is new, changed or closed."""

    name: str
    text: str = ""
    closed: bool = False


class PlannedClue(_Planned):
    """A clue that is new or has moved."""

    name: str
    text: str = ""
    where: str = ""


class PlannedConclusion(_Planned):
    """A conclusion that is new, or whose clues change."""

    name: str
    answer: str = ""
    clues: list[PlannedClue] = []


class FoundClue(_Planned):
    """A clue that the party has found, and who did."""

    clue: str
    by: list[str] = []


class WrittenPlan(_Planned):
    """The planner's whole answer."""

    arc_ended: PlannedEnding | None = None
    new_arc: PlannedArc | None = None
    truth_added: str = ""
    truth_revised: PlannedRevision | None = None
    found: list[FoundClue] = []
    factions: list[PlannedFaction] = []
    hooks: list[PlannedHook] = []
    threads: list[PlannedThread] = []
    conclusions: list[PlannedConclusion] = []
    brief: str = ""
    due: list[str] = []


PLAN_SCHEMA = WrittenPlan.model_json_schema(mode="serialization")


def read_plan(answer: str) -> WrittenPlan:
    """Read the planner's answer, or raise ModelError."""
    try:
        plan = WrittenPlan.model_validate_json(json_object_in(answer))
    except ValidationError:
        raise ModelError(Fault.MALFORMED, "The planner's answer was not a plan.") from None
    if not has_letters(plan.brief) or is_refusal(plan.brief):
        raise ModelError(Fault.MALFORMED, "The planner's plan had no brief.")
    return plan
