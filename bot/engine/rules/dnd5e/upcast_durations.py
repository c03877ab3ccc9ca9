"""The spells that last longer when they are cast with a higher slot."""

from dataclasses import replace

from bot.domain.dnd5e.powers import Power
from bot.domain.story_time import DAY, HOUR

_FOR_GOOD = 0  # until it is dispelled
# Minutes, by the least slot that gives them.
_LASTS = {
    "Animal Messenger": {slot: (2 * slot - 3) * DAY for slot in range(3, 10)},
    "Bestow Curse": {4: 10, 5: 8 * HOUR, 7: DAY, 9: _FOR_GOOD},
    "Dominate Beast": {5: 10, 6: HOUR, 7: 8 * HOUR},
    "Dominate Monster": {9: 8 * HOUR},
    "Dominate Person": {6: 10, 7: HOUR, 8: 8 * HOUR},
    "Geas": {7: 365 * DAY, 9: _FOR_GOOD},
    "Hex": {2: 4 * HOUR, 3: 8 * HOUR, 5: DAY},
    "Hunter's Mark": {3: 8 * HOUR, 5: DAY},
    "Magic Circle": {slot: (slot - 2) * HOUR for slot in range(4, 10)},
    "Major Image": {4: _FOR_GOOD},
    "Mass Suggestion": {7: 10 * DAY, 8: 30 * DAY, 9: 366 * DAY},
    "Planar Binding": {6: 10 * DAY, 7: 30 * DAY, 8: 180 * DAY, 9: 366 * DAY},
}
_NO_CONCENTRATION_FROM = {"Bestow Curse": 5, "Major Image": 4}


def lasting_at(spell: Power, slot: int) -> Power:
    """Give a spell's power with the duration and the concentration that it has at this level."""
    reached = [minutes for least, minutes in _LASTS.get(spell.name, {}).items() if least <= slot]
    if not reached:
        return spell
    is_free = slot >= _NO_CONCENTRATION_FROM.get(spell.name, slot + 1)
    return replace(spell, minutes=reached[-1], concentration=spell.concentration and not is_free)
