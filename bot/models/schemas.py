"""Which tools can be sent as strict, and their schemas in the form strict mode takes."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from anthropic import transform_schema

from bot.domain.model import ToolSpec

JsonSchema = Mapping[str, Any]

# The API compiles every strict schema of a request into one grammar, and refuses a request over these.
MAX_STRICT_TOOLS = 20
MAX_OPTIONAL = 24
MAX_UNIONS = 16


def strict_form(schema: JsonSchema) -> dict[str, Any] | None:
    """Rewrite a schema for strict mode, or return None where that would change what it accepts."""
    if any(map(_has_free_keys, _walk(schema))) or _is_recursive(schema):
        return None
    try:
        return transform_schema(dict(schema))
    except ValueError:  # a field of any type
        return None


def tool_definitions(
    tools: Sequence[ToolSpec], answer: JsonSchema | None, strict: bool
) -> list[dict[str, Any]]:
    """Make as many tools strict as the limits allow, earlier ones first."""
    return _definitions(tuple(tools), json.dumps(answer), strict)


@lru_cache(maxsize=16)
def _definitions(tools: tuple[ToolSpec, ...], answer_json: str, strict: bool) -> list[dict[str, Any]]:
    chosen = [answer] if (answer := json.loads(answer_json)) else []
    room = MAX_STRICT_TOOLS if strict else 0
    definitions: list[dict[str, Any]] = []
    for tool in tools:
        definition = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
        if room and (schema := strict_form(tool.schema)) and _within_limits([*chosen, schema]):
            chosen.append(schema)
            room -= 1
            definitions.append({**definition, "input_schema": schema, "strict": True})
        else:
            definitions.append(definition)
    return definitions


def _within_limits(schemas: Sequence[JsonSchema]) -> bool:
    optional = unions = 0
    for node in (node for schema in schemas for node in _walk(schema)):
        for name, field in node.get("properties", {}).items():
            optional += name not in node.get("required", ())
            unions += "anyOf" in field or isinstance(field.get("type"), list)
    return optional <= MAX_OPTIONAL and unions <= MAX_UNIONS


def _has_free_keys(node: JsonSchema) -> bool:
    return bool(node.get("additionalProperties") or node.get("patternProperties"))


def _is_recursive(schema: JsonSchema) -> bool:
    uses = {
        f"#/$defs/{name}": {node["$ref"] for node in _walk(definition) if "$ref" in node}
        for name, definition in schema.get("$defs", {}).items()
    }
    try:
        TopologicalSorter(uses).prepare()
    except CycleError:
        return True
    return False


def _walk(schema: JsonSchema) -> Iterator[JsonSchema]:
    yield schema
    children = [
        *schema.get("properties", {}).values(),
        *schema.get("$defs", {}).values(),
        schema.get("items"),
    ]
    for keyword in ("anyOf", "oneOf", "allOf", "prefixItems"):
        children += schema.get(keyword, ())
    for child in children:
        if isinstance(child, Mapping):
            yield from _walk(child)
