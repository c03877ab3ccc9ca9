"""What a player is told of a sheet's import: who came in, their main numbers, and what changed or was left out."""

from typing import Any

from bot.domain.dnd5e.names import AC, CLASS
from bot.domain.state import Section, Sheet
from bot.engine.state.changes import changes_between
from bot.engine.state.secrecy import as_known_to
from bot.engine.state.sheets import entries
from bot.engine.transfer.importing.sheet_import import SheetImport
from bot.engine.wording.changes import change_text


def vitals(sheet: Sheet) -> str:
    """Give those that it has of a class, AC and health: `Fighter 5 · AC 16 · HP 31/49`."""
    health, armour = sheet.health, _stat(sheet, AC)
    said = [
        _stat(sheet, CLASS),
        armour and f"AC {armour}",
        health and f"{health.name} {health.count}/{health.maximum}",
    ]
    return " · ".join(each for each in said if each)


def changes(done: SheetImport) -> list[str]:
    """List what an update changes, of what the whole table can see."""
    if done.updates is None:
        return []
    old, new = (as_known_to(each, None) for each in (done.updates, done.sheet))
    said = [text for each in changes_between(old, new) if (text := change_text(new.kind, each))]
    return said + ["features, spells or attacks"] * (old.build != new.build)


def report_lines(done: SheetImport, campaign: str) -> list[str]:
    """Word a finished import."""
    name, changed = done.sheet.name, changes(done)
    what = (
        f"Updated {name} in" if changed else f"{name} is unchanged in" if done.updates else f"Added {name} to"
    )
    instead = f", in place of the unused sheet of {done.replaces.name}" if done.replaces else ""
    lines = [f"{done.source}. {what} {campaign}{instead}.", vitals(done.sheet), done.remark]
    for title, listed in (("Changed", changed), ("Not understood", done.not_understood)):
        lines += [f"\n{title}:", *(f"  - {each}" for each in listed)] if listed else []
    return list(filter(None, lines))


def report_fields(done: SheetImport, campaign: str) -> dict[str, Any]:
    """Give the same as JSON values, for a script."""
    sheet, armour = done.sheet, _stat(done.sheet, AC)
    return {
        "format": done.source,
        "campaign": campaign,
        "character": sheet.name,
        "updated": done.updates is not None,
        "class": _stat(sheet, CLASS),
        "ac": int(armour) if armour.isdecimal() else armour or None,
        "hp": sheet.health.count if sheet.health else None,
        "max_hp": sheet.health.maximum if sheet.health else None,
        "changed": changes(done),
        "not_understood": list(done.not_understood),
        "remark": done.remark,
    }


def _stat(sheet: Sheet, name: str) -> str:
    line = entries.find(sheet, name, Section.STAT)
    return line.text if line else ""
