"""Reads a game system from untrusted data, and says in plain words what is wrong with it."""

from collections.abc import Iterable, Mapping
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from rapidfuzz import fuzz, process

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.phrases import Phrase
from bot.engine.rules.systems import shipped_system, system_key
from bot.engine.state.systems.soundness import Flaw, faults_of
from bot.engine.text import clip, one_line, tidy

_MOST_FAULTS = 6
_DEEPEST = 8
_BY_FIELD = ("check", "fight")  # over a base, these keep the fields that are not given
_MESSAGES = {
    "missing": Phrase("it is missing"),
    "string_type": Phrase("it must be text, in quotes"),
    "string_too_short": Phrase("it cannot be empty"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), Phrase("it must be a whole number")),
    **dict.fromkeys(("bool_type", "bool_parsing"), Phrase("it must be true or false")),
    "tuple_type": Phrase("it must be a list, in square brackets"),
    **dict.fromkeys(("dict_type", "model_type"), Phrase("it must be a table of names and values")),
}


def read_system(fields: Mapping[str, Any]) -> GameSystem:
    """Make a system that is safe to play, or refuse with the fields that are wrong.

    With `base`, a shipped system's key, only what differs from that system need be given.
    """
    given = _tidied(fields, _DEEPEST)
    if (base := given.pop("base", None)) is not None:
        given = _over(shipped_system(system_key(str(base))), given)
    try:
        system = GameSystem.model_validate(given)
    except ValidationError as error:
        raise _refusal(_plain_faults(error)) from None
    if faults := list(faults_of(system)):
        raise _refusal(faults)
    return system


def _over(base: GameSystem, changes: dict[str, Any]) -> dict[str, Any]:
    """Null or false takes a part away. The base's characters do not outlast the starter that they were made from."""
    merged = base.model_dump(mode="json", exclude_defaults=True)
    if "starter" in changes:
        merged.pop("characters", None)
    for name, value in changes.items():
        if name in _BY_FIELD and isinstance(value, dict):
            value = {key: each for key, each in (merged.get(name, {}) | value).items() if each is not None}
        merged[name] = value
    return {name: value for name, value in merged.items() if value is not None and value is not False}


def _tidied(value: Any, room: int, name: str = "") -> Any:
    """Without control codes, and with line breaks only in the long texts."""
    if isinstance(value, str):
        return tidy(value) if name in ("rules", "notes") else one_line(value)
    if not isinstance(value, Mapping | list | tuple):
        return value
    if not room:
        raise LongtaleError("That game system is nested deeper than any of its fields goes.")
    if isinstance(value, Mapping):
        return {one_line(str(key)): _tidied(each, room - 1, key) for key, each in value.items()}
    return [_tidied(each, room - 1) for each in value]


def _plain_faults(error: ValidationError) -> Iterable[Flaw]:
    """A list that is short only because its entries are wrong has no fault of its own."""
    problems = error.errors()
    holders = {each["loc"][:end] for each in problems for end in range(len(each["loc"]))}
    for each in problems:
        if each["loc"] not in holders:
            yield Flaw(tuple(part for part in each["loc"] if part != "[key]"), _in_plain_words(each))


def _in_plain_words(problem: ErrorDetails) -> Phrase | str:
    kind, limits, place = problem["type"], problem.get("ctx", {}), problem["loc"]
    if kind == "extra_forbidden":
        near = process.extractOne(
            str(place[-1]), _field_names(GameSystem), scorer=fuzz.ratio, score_cutoff=75
        )
        if near and near[0] != place[-1]:
            return Phrase("there is no such field, though there is one called {name}", name=near[0])
        return Phrase("there is no such field here")
    if kind == "string_pattern_mismatch":
        forms = Phrase("d20, 2d6 or 4dF") if place[0] == "check" else Phrase("d6, 3 or 2d4+1")
        return Phrase("it must be like {forms}, with at least 2 sides to a die", forms=forms)
    if kind in ("too_long", "too_short"):
        if "max_length" in limits:
            return Phrase("it can have {limit} entries at most", limit=limits["max_length"])
        return Phrase("it needs {limit} or more entries", limit=limits["min_length"])
    if kind == "string_too_long":
        return Phrase("it can be {limit:,} characters at most", limit=limits["max_length"])
    if kind == "value_error":
        return str(limits["error"]).replace("`", "")
    return _MESSAGES.get(kind) or problem["msg"].replace("Input should be", "it must be")


def _field_names(shape: Any) -> list[str]:
    if isinstance(shape, type) and issubclass(shape, BaseModel):
        inner = (name for each in shape.model_fields.values() for name in _field_names(each.annotation))
        return [*shape.model_fields, *inner]
    return [name for each in get_args(shape) for name in _field_names(each)]


def _refusal(faults: Iterable[Flaw]) -> LongtaleError:
    lines = list(dict.fromkeys(clip(each.worded(), 280) for each in faults))
    if (more := len(lines) - _MOST_FAULTS) > 0:
        lines[_MOST_FAULTS:] = [str(Phrase("And {more:,} more.", more=more))]
    return LongtaleError("That game system cannot be played as it is.\n{faults}", faults="\n".join(lines))
