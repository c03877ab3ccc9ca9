"""Drops the characters that cannot be stored, shown or sent back: half an emoji, and control codes."""

import json
import math
import re
from typing import Any

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def clean(text: str) -> str:
    """Drop control codes and lone surrogates. Two halves of a surrogate pair that arrived apart are joined."""
    return _CONTROL.sub("", text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore"))


def clean_json(value: Any) -> Any:
    """Clean every string and key of a JSON value. Raises ValueError for a number that JSON does not have."""
    match value:
        case str():
            return clean(value)
        case list():
            return [clean_json(each) for each in value]
        case dict():
            return {clean(key): clean_json(each) for key, each in value.items()}
        case float() if not math.isfinite(value):
            raise ValueError("not a number")
    return value


def clean_json_text(text: str) -> str:
    """Clean an answer that holds a JSON object, whose escapes can spell what `clean` drops."""
    start, end = text.find("{"), text.rfind("}") + 1
    try:
        found = json.loads(text[start:end])
        cleaned = clean_json(found)
    except (ValueError, RecursionError):
        return text
    return text if cleaned == found else text[:start] + json.dumps(cleaned, ensure_ascii=False) + text[end:]
