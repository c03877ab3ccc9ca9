"""Reads the JSON that the scribe and the planner answer with, and is the base of its records."""

from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from bot.domain.model import Fault, ModelError
from bot.engine.text import json_object_in

A = TypeVar("A", bound=BaseModel)


def read_answer(shape: type[A], answer: str, complaint: str) -> A:
    """Read a model's answer as a record of this shape, or raise ModelError with the complaint."""
    try:
        return shape.model_validate_json(json_object_in(answer))
    except ValidationError:
        raise ModelError(Fault.MALFORMED, complaint) from None


def _bare(schema: dict[str, Any]) -> None:
    schema.pop("description", None)
    for field in schema["properties"].values():
        field.pop("default", None)
        field.pop("title", None)


class ScribeAnswer(BaseModel):
    """The schema requires every field, but a server that does not enforce it may leave out or null the empty ones."""

    # Or pydantic would send the docstrings to the model with the schema.
    model_config = ConfigDict(json_schema_serialization_defaults_required=True, json_schema_extra=_bare)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        is_object = isinstance(given, dict)
        return {name: each for name, each in given.items() if each is not None} if is_object else given
