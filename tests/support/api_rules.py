"""What the Messages API refuses, from its documentation. Shares no code with the client it checks."""

import hashlib
import json
import re

from tests.support.api_prompt import (
    LIFETIMES,
    as_blocks,
    bare,
    fingerprint,
    lifetime,
    prompt_blocks,
    prompt_tokens,
)

MAX_OUTPUT = 64_000
FIELDS = {"model", "max_tokens", "messages", "system", "stream", "tools", "tool_choice"}
FIELDS |= {"output_config", "thinking", "metadata", "stop_sequences"}
BLOCK_FIELDS = {
    ("system", "text"): {"text", "cache_control"},
    ("user", "text"): {"text", "cache_control"},
    ("user", "tool_result"): {"tool_use_id", "content", "is_error", "cache_control"},
    ("assistant", "text"): {"text", "cache_control"},
    ("assistant", "tool_use"): {"id", "name", "input", "cache_control"},
    ("assistant", "thinking"): {"thinking", "signature"},
}
SCHEMA_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "minItems", "enum"}
SCHEMA_KEYWORDS |= {"const", "anyOf", "allOf", "$ref", "$defs", "default", "format", "pattern"}
SCHEMA_KEYWORDS |= {"title", "description"}


class Rejected(Exception):
    def __init__(self, reason, status=400):
        super().__init__(reason)
        self.status = status


def require(condition, reason):
    if not condition:
        raise Rejected(reason)


def signature(before, thinking):
    """Binds a thinking block to its own text and to every block before it."""
    return hashlib.sha256((fingerprint(before) + thinking).encode()).hexdigest()


def check(body, window, paused, thought_before):
    """`paused` has the fingerprints of paused answers; `thought_before` the calls that followed thinking."""
    _check_json(body)
    _check_options(body)
    _check_blocks(body)
    _check_order(body, paused)
    _check_calls(body["messages"], thought_before)
    _check_schemas(body)
    size = prompt_tokens(body)
    require(size <= window, f"prompt is too long: {size} tokens > {window} maximum")


def _check_json(body):
    try:
        json.dumps(body, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:  # half a surrogate pair, or NaN
        raise Rejected("The request body is not valid JSON") from None


def _check_options(body):
    require(body.keys() <= FIELDS, f"{sorted(body.keys() - FIELDS)}: not supported")
    require(body.get("model") and body.get("messages"), "model and messages are required")
    require(1 <= body.get("max_tokens", 0) <= MAX_OUTPUT, f"max_tokens: must be from 1 to {MAX_OUTPUT}")
    if body["model"].startswith("claude-"):
        require(body.get("thinking", {}).get("type", "adaptive") == "adaptive", "thinking: must be adaptive")
    require(body.get("output_config", {}).keys() <= {"effort", "format"}, "output_config: unknown field")
    if "tool_choice" in body:
        require(body.get("tools"), "tool_choice: needs tools")
        require(body["tool_choice"]["type"] in ("auto", "none"), "tool_choice: cannot force a tool")
    names = [tool["name"] for tool in body.get("tools", ())]
    require(len(set(names)) == len(names), "tools: names must be unique")
    for tool in body.get("tools", ()):
        require(re.fullmatch(r"[\w-]{1,64}", tool["name"], re.ASCII), "tools: bad name")
        require(tool["input_schema"].get("type") == "object", "tools: input_schema must be an object")


def _check_blocks(body):
    placed = prompt_blocks(body)
    for at, (place, block) in enumerate(placed):
        if place == "tools":
            continue
        allowed = BLOCK_FIELDS.get((place, block["type"]))
        require(allowed, f"{place}: cannot hold a {block['type']} block")
        require(block.keys() - {"type"} <= allowed, f"{block['type']}: extra inputs are not permitted")
        if block["type"] == "text":
            require(block["text"].strip(), "text content blocks must contain non-whitespace text")
        if block["type"] == "tool_result" and block.get("is_error"):
            require(block.get("content"), "tool_result: content cannot be empty if is_error is true")
        if block["type"] == "thinking":
            intact = block["signature"] == signature(placed[:at], block["thinking"])
            require(intact, "thinking: the block, or something before it, was modified")
    lives = [LIFETIMES[lifetime(block)] for _, block in placed if block.get("cache_control")]
    require(len(lives) <= 4, f"a maximum of 4 blocks with cache_control may be provided, found {len(lives)}")
    require(lives == sorted(lives, reverse=True), "cache_control: a 1h block must not follow a 5m block")


def _check_order(body, paused):
    roles = [message["role"] for message in body["messages"]]
    require(all(message["content"] for message in body["messages"]), "messages: content must not be empty")
    # The real API joins neighbours of one role, but the chat templates of local models refuse them.
    alternating = all(role == ("user", "assistant")[at % 2] for at, role in enumerate(roles))
    require(alternating, "messages: roles must alternate, starting with the user")
    resumes = roles[-1] == "user" or fingerprint(prompt_blocks(body)) in paused
    require(resumes, "messages: prefill is not supported, so the last message must be the user's")


def _check_calls(messages, thought_before):
    waiting = []
    for message in messages:
        blocks = as_blocks(message["content"])
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        require(sorted(results) == sorted(waiting), "each tool_use needs one tool_result in the next message")
        first = all(block["type"] == "tool_result" for block in blocks[: len(results)])
        require(first, "tool_result blocks must come first")
        waiting = [block["id"] for block in blocks if block["type"] == "tool_use"]
        kept = {bare(block) for block in blocks}
        dropped = [call for call in waiting if call in thought_before and thought_before[call] not in kept]
        require(not dropped, "thinking: the block before a tool_use must be sent back")
    require(not waiting, "each tool_use needs one tool_result in the next message")


def _check_schemas(body):
    schemas = [tool["input_schema"] for tool in body.get("tools", ()) if tool.get("strict")]
    require(len(schemas) <= 20, "tools: more than 20 are strict")
    if answer := body.get("output_config", {}).get("format"):
        schemas.append(answer["schema"])
    fields = {}
    for schema in schemas:
        _check_schema(schema, schema, (), fields)
    require(sum(optional for optional, _ in fields.values()) <= 24, "schemas: too many optional parameters")
    require(sum(union for _, union in fields.values()) <= 16, "schemas: too many parameters with unions")


def _check_schema(node, root, trail, fields):
    require(node.keys() <= SCHEMA_KEYWORDS, f"schema: {sorted(node.keys() - SCHEMA_KEYWORDS)} not supported")
    require(node.get("minItems", 0) <= 1, "schema: minItems must be 0 or 1")
    if node.get("type") == "object":
        require(node.get("additionalProperties") is False, "schema: additionalProperties must be false")
    if ref := node.get("$ref"):
        require(ref not in trail, "schema: recursion is not supported")
        _check_schema(root["$defs"][ref.removeprefix("#/$defs/")], root, (*trail, ref), fields)
    for name, field in node.get("properties", {}).items():
        union = "anyOf" in field or isinstance(field.get("type"), list)
        fields[id(field)] = (name not in node.get("required", ()), union)
    children = [*node.get("properties", {}).values(), *node.get("anyOf", ()), *node.get("allOf", ())]
    for child in children + ([node["items"]] if "items" in node else []):
        _check_schema(child, root, trail, fields)
