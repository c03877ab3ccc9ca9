"""Applies Foundry's active effects, which change the fields of an actor or, as enchantments, of an item."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from bot.formats.sheets.formulas import FORMULA_LIMIT
from bot.formats.sheets.foundry_versions import older_path
from bot.formats.sheets.loose_json import Loose

CHANGES_LIMIT = 500
_MODES = ("custom", "multiply", "add", "downgrade", "upgrade", "override")
_DEPTH_LIMIT = 8
_SETS = re.compile(r"system\.(?:traits\..*\.(?:value|bonus)|properties|attributes\.ac\.calcs|.*\.types)")
_SECONDS = {"seconds": 1, "rounds": 6, "turns": 6, "minutes": 60, "hours": 3_600, "days": 86_400}
_HOUR = 3_600


@dataclass(frozen=True, slots=True)
class EffectChange:
    """One change that an effect makes."""

    key: str  # a path from the document, such as `system.attributes.ac.bonus`
    mode: str
    value: str
    priority: int


def changes_of(effect: Loose) -> list[EffectChange]:
    """List an effect's changes, with the keys of every version made those that are read."""
    changes = []
    for each in (effect["changes"] or effect["system.changes"]).each()[:CHANGES_LIMIT]:
        number = each["mode"].number if 0 <= each["mode"].number < len(_MODES) else 0
        mode = each["type"].word if each["type"].word in _MODES else _MODES[number]
        value = str(each["value"].raw).lower() if isinstance(each["value"].raw, bool) else each["value"].text
        key = re.sub(
            r"^(?:data|system)\.(.*)", lambda found: f"system.{older_path(found[1])}", each["key"].text[:200]
        )
        priority = each["priority"].maybe
        changes.append(
            EffectChange(
                key, mode, value[:FORMULA_LIMIT], 10 * _MODES.index(mode) if priority is None else priority
            )
        )
    return changes


def is_enchantment(effect: Loose) -> bool:
    """Say whether an effect changes its item, and not whoever has that."""
    return "enchantment" in (effect["type"].word, effect["flags.dnd5e.type"].word)


def seconds_of(effect: Loose) -> int:
    """Give how long an effect lasts, or 0 if it has no end."""
    duration = effect["duration"]
    stated = duration["value"].number * _SECONDS.get(duration["units"].word, 0)
    return stated or max(duration[unit].number * _SECONDS[unit] for unit in ("seconds", "rounds", "turns"))


def is_brief(effect: Loose) -> bool:
    """Say whether an effect ends within the hour, as Rage and Bless do, so that it is no part of a sheet."""
    return 0 < seconds_of(effect) < _HOUR


def applied(document: dict[str, Any], changes: Iterable[EffectChange]) -> Loose:
    """Give a document with changes made, leaving the original as it is. A changed number becomes a formula."""
    for change in sorted(list(changes)[:CHANGES_LIMIT], key=lambda each: each.priority):
        path = change.key.split(".")
        if len(path) <= _DEPTH_LIMIT:
            document = _with(document, path, _changed(Loose(document)[change.key], change))
    return Loose(document)


def _with(value: Any, path: list[str], new: Any) -> Any:
    if not path:
        return new
    fields = value if isinstance(value, dict) else {}
    return {**fields, path[0]: _with(fields.get(path[0]), path[1:], new)}


def _changed(old: Loose, change: EffectChange) -> Any:
    mode, value = change.mode, change.value
    if isinstance(old.raw, list) and change.key.endswith("parts"):
        return [
            *old.raw,
            *re.findall(r'\[ ?"([^"]*)", ?"([^"]*)" ?\]', value),
        ]  # of damage: `[["1d6", "fire"]]`
    if change.key == "system.attributes.ac.formulas":
        return [*(each.raw for each in old.each()), {"formula": value}]
    if _SETS.fullmatch(change.key):
        kept = [] if mode == "override" else old.words()
        return [each for each in kept if each != value[1:].lower()] if value[:1] == "-" else [*kept, value]
    if change.key == "name":
        return (old.text + value if mode == "add" else value.replace("{}", old.text, 1))[:FORMULA_LIMIT]
    is_added = mode == "add" or (mode == "custom" and "bonus" in change.key)
    if not old.text or value in ("true", "false") or (mode in ("override", "custom") and not is_added):
        return old.raw if mode == "multiply" else value
    before = old.text[:FORMULA_LIMIT]
    if is_added:
        return f"{before} + {value}"
    return {"multiply": f"({before}) * ({value})", "upgrade": f"max({before}, {value})"}.get(
        mode, f"min({before}, {value})"
    )
