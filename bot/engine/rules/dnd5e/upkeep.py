"""Brings a 5e sheet's lines in line with each other, however it was changed."""

from dataclasses import replace

from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.afflictions import effects_on
from bot.engine.rules.dnd5e.derived import refreshed

DEATH_SUCCESSES, DEATH_FAILURES, STABLE = "Death successes", "Death failures", "stable"
_WHILE_DOWN = frozenset(
    {
        Entry(Section.RESOURCE, DEATH_SUCCESSES).key,
        Entry(Section.RESOURCE, DEATH_FAILURES).key,
        Entry(Section.CONDITION, STABLE).key,
    }
)


def kept_up(sheet: Sheet) -> Sheet:
    """Move the maximum HP with the conditions that move it, and clear the death saves of someone who is up."""
    health, lent = sheet.health, sum(effect.maximum_hp for _, effect in effects_on(sheet))
    if health and lent != sheet.lent_hp:
        maximum = max(health.maximum + lent - sheet.lent_hp, 0)
        health = replace(health, maximum=maximum, count=min(health.count, maximum))
        sheet = replace(sheet, entries={**sheet.entries, health.key: health}, lent_hp=lent)
    if not sheet.down and _WHILE_DOWN & sheet.entries.keys():
        sheet = replace(
            sheet, entries={key: each for key, each in sheet.entries.items() if key not in _WHILE_DOWN}
        )
    return sheet


def as_saved(old: Sheet | None, new: Sheet) -> Sheet:
    """Give a changed sheet with what follows from the change. A number that the change itself set stays as set."""
    fresh = refreshed(kept_up(new)) if new.build else kept_up(new)
    if old is None or old.derived != new.derived or fresh.derived == new.derived:
        return fresh
    typed = {
        key: each
        for key, each in new.entries.items()
        if each.name in new.derived and (was := old.entries.get(key))
        if (was.text, was.maximum) != (each.text, each.maximum)
    }
    return replace(fresh, entries={**fresh.entries, **typed})
