"""The base of the records that the scribe and the planner answer with."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator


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
