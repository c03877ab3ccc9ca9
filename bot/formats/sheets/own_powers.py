"""Completes a power from a player's own text, where a file's structured fields leave something unsaid."""

import re
from collections.abc import Iterable
from dataclasses import replace

from bot.domain.dnd5e.powers import Effect, Points, Power, Timing
from bot.engine.rules.dnd5e.feature_names import feature_key

_MINUTES = {"minute": 1, "hour": 60, "day": 1_440}
_LONGEST = 43_200  # minutes
_FARTHEST = 5_280  # feet
_HALF = re.compile(r"half (?:as much|the|that|of the|damage)")
_EXTRA = re.compile(r"\b(?:extra|additional)\b[^.]{0,60}damage")
_ONCE = re.compile(r"once (?:per|on each of your|during each of your) turn")
_HEALS = re.compile(
    r"\b(?:regains?|restores?|heals?)\b[^.]{0,80}hit points|hit points[^.]{0,30}\b(?:regain|restor)"
)
_SPENDS = re.compile(
    r"\b(?:spend|expend|use|costs?:?)(?:s|ing)? (\d{1,2}|an?|one|two|three|your) ([a-z' ]{2,40})"
)
_TAKES = re.compile(r"\b(?:as an?|uses? (?:your|an?)|take an?) (?:magic )?(bonus action|reaction|action)")
_COUNTS = {"two": 2, "three": 3}


def minutes_of(count: int, unit: str) -> int:
    """Give a duration in whole minutes, or 0 if it is shorter or has no end."""
    minutes = count // 10 if unit.startswith("round") else count * _MINUTES.get(unit.removesuffix("s"), 0)
    return min(max(minutes, 0), _LONGEST)


def halves_on_save(text: str, *, unsaid: bool = False) -> bool:
    """Say whether a successful save halves the damage. `unsaid` is the answer if the text tells of no save."""
    text = text.lower()
    return bool(_HALF.search(text)) or (unsaid and "sav" not in text)


def with_effect(power: Power, effect: Effect, text: str, unexplained: Points | None = None) -> Power:
    """Give a feature's power its effect. The text says whether dice of no stated kind heal, and if damage is extra."""
    text = text.lower()
    if unexplained and "temporary hit points" in text:
        effect = replace(effect, temp_hp=unexplained)
    elif unexplained and _HEALS.search(text):
        effect = replace(effect, healing=unexplained)
    elif unexplained and _EXTRA.search(text):
        effect = replace(effect, damage=(replace(unexplained, type="weapon"),))
    if effect.damage and not (effect.attack or effect.save):
        if "hit" in text and _EXTRA.search(text):
            power = replace(power, trigger="on hit", once_a_round=bool(_ONCE.search(text)))
        elif power.timing in (Timing.FREE, Timing.PASSIVE):
            return power  # nothing says when it is dealt
    if effect == Effect():
        return power
    is_aimed = effect.attack or effect.save or effect.damage or (effect.healing and "touch" in text)
    if is_aimed and not (power.reach or power.range or power.area or power.trigger):
        power = replace(power, reach=5)
    return replace(power, effects=(effect,), has_more=True)


def timing_in(text: str) -> Timing:
    """Find what a feature's text says that it takes to use."""
    found = _TAKES.search(text.lower())
    return Timing(found[1]) if found else Timing.FREE


def cost_in(text: str, counters: Iterable[str]) -> tuple[str, int] | None:
    """Find which counter a feature's text says that it spends, and how much: `spend 2 ki points`."""
    named = {feature_key(name): each for each in counters for name in (each, each.replace(" Dice", " Die"))}
    for count, what in _SPENDS.findall(text.lower().replace("’", "'")):
        words = re.sub(r"^(?:(?:uses?|of|your|or more) )+", "", what).split()
        for length in (3, 2, 1):
            if counter := named.get(feature_key(" ".join(words[:length]))):
                return counter, int(count) if count.isdigit() else _COUNTS.get(count, 1)
    return None


def bounded(power: Power) -> Power:
    """Bring a power's numbers within reason."""
    reach, distance, area = (min(max(each, 0), _FARTHEST) for each in (power.reach, power.range, power.area))
    effects = tuple(replace(each, dc=min(max(each.dc, 0), 40)) for each in power.effects)
    return replace(
        power,
        reach=reach,
        range=distance,
        area=area,
        effects=effects,
        targets=min(max(power.targets, 1), 20),
        cost=min(max(power.cost, 1), 99),
        to_hit=None if power.to_hit is None else min(max(power.to_hit, -20), 40),
    )
