"""Tells an enemy's health in words, unless the host wants numbers."""

from dataclasses import replace

from bot.domain.campaign import Options
from bot.domain.results import Wounds
from bot.domain.state import Entry, Section, Sheet


def wounds_of(health: Entry) -> Wounds:
    """Put health into a word."""
    if not health.count:
        return Wounds.DOWN
    if health.count >= health.maximum:
        return Wounds.UNHURT
    if health.count * 4 <= health.maximum:
        return Wounds.REELING
    return Wounds.BLOODIED if health.count * 2 <= health.maximum else Wounds.HURT


def vital_line(sheet: Sheet) -> Entry | None:
    """Give the resource that an enemy's blows are taken from, whatever its system calls that."""
    return sheet.health or next(iter(sheet.section(Section.RESOURCE)), None)


def is_veiled(sheet: Sheet, options: Options) -> bool:
    """Whether players are told its health only in words."""
    return sheet.enemy and not options.enemy_numbers


def veiled_keys(sheet: Sheet, options: Options) -> list[str]:
    """List the lines whose numbers are kept from players: an enemy's health, and all that a monster can run out of.

    Where monsters are secret, that is all but their conditions.
    """
    if sheet.monster and options.secret_monsters:
        return [key for key, each in sheet.entries.items() if each.section is not Section.CONDITION]
    lines = sheet.section(Section.RESOURCE) if sheet.monster else [vital_line(sheet)]
    return [each.key for each in lines if each]


def veiled(sheet: Sheet, options: Options) -> Sheet:
    """Give a sheet as players are shown it: an enemy's health becomes a stat whose value is a word."""
    health = vital_line(sheet)
    if health is None or not is_veiled(sheet, options):
        return sheet
    word = Entry(Section.STAT, health.name, text=wounds_of(health), audience=health.audience)
    kept = veiled_keys(sheet, options)
    lines = {key: each for key, each in sheet.entries.items() if key not in kept}
    return replace(sheet, entries={word.key: word} | lines)
