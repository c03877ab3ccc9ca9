"""Turns a row of spell_mechanics.toml into effects, and lists what of it a spell's own text does not bear out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

from bot.domain.dnd5e.names import CONDITIONS
from bot.domain.dnd5e.powers import Boons, Effect, Ends, Lingering, Modifier, Points, Power
from bot.engine.rules.dnd5e.power_text import ALL_HP

Table = dict[str, Any]

EFFECT_KEYS = {each.name for each in fields(Effect)}
_BOON_KEYS = {each.name for each in fields(Boons)}
_SAVES = {
    "STR": "strength", "DEX": "dexterity", "CON": "constitution", "INT": "intelligence", "WIS": "wisdom",
    "CHA": "charisma",
}  # fmt: skip
_AMOUNT = re.compile(r"(?P<dice>all|[\dd+]*\d)(?P<mod>\+mod)?(?: (?P<type>[a-z/]+))?")


@dataclass(frozen=True, slots=True)
class EffectReader:
    """Reads one spell's effects."""

    name: str
    per_slot: str  # what each amount gains from a higher slot, unless it says otherwise

    def effect(self, row: Table) -> Effect:
        """Read one step."""
        given = _frozen(row)
        for key in given.keys() & {"healing", "temp_hp", "raises_maximum"}:
            given[key] = self._points(row[key])
        for key in given.keys() & {"gives", "gives_on_success"}:
            given[key] = (self._lingering(row[key]),)
        return Effect(**{**given, "damage": self._amounts(row.get("damage", []))})

    def _amounts(self, said: str | Table | list[str | Table]) -> tuple[Points, ...]:
        return tuple(map(self._points, said if isinstance(said, list) else [said]))

    def _points(self, said: str | Table) -> Points:
        rest = {"amount": said} if isinstance(said, str) else _frozen(said)
        found = _AMOUNT.fullmatch(rest.pop("amount"))
        if not found:
            raise ValueError(f"{self.name}: {said} is no amount")
        dice = ALL_HP if found["dice"] == "all" else found["dice"]
        more: Table = {"per_slot": self.per_slot, **rest}
        return Points(dice, found["type"] or "", bool(found["mod"]), **more)

    def _lingering(self, said: str | Table) -> Lingering:
        given: Table = {"name": said} if isinstance(said, str) else {"name": self.name, **_frozen(said)}
        boons = {key: given.pop(key) for key in given.keys() & _BOON_KEYS}
        boons["modifiers"] = tuple(Modifier(**_frozen(each)) for each in boons.get("modifiers", ()))
        for key in given.keys() & {"mark", "each_turn_temp_hp"}:
            given[key] = self._points(given[key])
        given["each_turn"] = self._amounts(given.get("each_turn", []))
        given["ends"] = Ends[given.get("ends", "DURATION")]
        return Lingering(**given, boons=Boons(**boons))


def amounts_of(power: Power) -> Iterator[Points]:
    """List every amount of damage or healing that a power has, now or later."""
    for effect in power.effects:
        yield from effect.damage
        yield from filter(None, (effect.healing, effect.temp_hp, effect.raises_maximum))
        for given in effect.gives:
            yield from given.each_turn
            yield from filter(None, (given.mark, given.each_turn_temp_hp))


def unsupported(power: Power, text: str) -> set[str]:
    """List each die, number, save, damage type, condition and creature type of a power that its text lacks."""
    text = text.lower().replace(" + ", "+")
    return {word for word, sought in _claims(power) if not re.search(rf"\b{sought}(?!\d)", text)}


def _claims(power: Power) -> Iterator[tuple[str, str]]:
    """Pair each claim with the pattern that bears it out."""
    words: list[object] = [power.area]
    for amount in amounts_of(power):
        words += [amount.per_slot, *amount.type.split("/"), *amount.only_types]
        # A shared pool is no number of the text, nor are `all` and a bare modifier.
        is_pool = power.repeats > 1 and not amount.type
        words += [int(amount.dice) * power.repeats if is_pool else amount.dice] * (
            amount.dice not in (ALL_HP, "0")
        )
        yield from [("modifier", "spellcasting ability modifier")] * amount.adds_ability
    for effect in power.effects:
        words += [effect.dc, effect.kills_up_to, effect.only_up_to, *effect.cures]
        words += [*effect.only_types, *effect.spares_types]
        yield from [("attack", "spell attack")] * effect.attack + [("half", "half")] * effect.half
        saves = [effect.save]
        for given in effect.gives + effect.gives_on_success:
            words += [each for each in (given.name, given.worsens_to, *given.counts_as) if each in CONDITIONS]
            words += [each.by.lstrip("+-") for each in given.boons.modifiers]
            words += [given.boons.base_ac, given.boons.least_ac, *given.boons.resistances]
            saves.append(given.save)
        yield from ((save, f"{_SAVES[save]} saving throw") for save in saves if save)
    yield from ((str(word), re.escape(str(word))) for word in words if word)


def _frozen(row: Table) -> Table:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in row.items()}
