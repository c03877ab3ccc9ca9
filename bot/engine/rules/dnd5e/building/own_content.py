"""Turns what a player wrote of another book's feat, feature or spell into part of their build."""

import re
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.characters import Build, Feature, KnownSpell
from bot.domain.dnd5e.powers import Power, Timing
from bot.engine.rules.dnd5e.building.choices import Own
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.stat_blocks import read_power
from bot.engine.rules.dnd5e.written_spells import spell_from_text

_KINDS: dict[str, Literal["class", "species", "feat", "other"]] = {
    "feat": "feat",
    "species": "species",
    "background": "other",
}
_TIMINGS = {"bonus action": Timing.BONUS, "reaction": Timing.REACTION}
_TIMING_FIRST = re.compile(r"^as an? (?:(?:bonus |magic )?action|reaction),? ", re.IGNORECASE)
_OPENING = 200  # characters, within which a text says what it takes to use


def own_feature(own: Own) -> Feature:
    """Make a feature of it. If its text has an attack, a save, damage or healing, code resolves that."""
    feature = Feature(own.name, _KINDS.get(own.kind, "class"), own.text, uses=own.uses, refill=own.refill)
    if own.kind not in ("feat", "feature") or not own.text:
        return feature
    power = _power_in(own.text)
    if not power.effects:
        return feature
    spends = own.name if own.uses else ""
    return replace(feature, power=replace(power, name=own.name, timing=_timing(own.text), spends=spends))


def own_spell(own: Own) -> KnownSpell:
    """Make a spell of it. One that the open rules have keeps their numbers, beside the player's words."""
    if spell := find_spell(own.name):
        worded = replace(spell, power=replace(spell.power, text=own.text)) if own.text else None
        return KnownSpell(spell.name, free_uses=own.uses, own=worded)
    written = spell_from_text(
        own.name,
        own.level,
        own.text,
        timing=_timing(own.text),
        concentration="concentration" in own.text[:_OPENING].casefold(),
    )
    return KnownSpell(own.name, free_uses=own.uses, own=written)


def with_own(build: Build, own: Own) -> Build:
    """Add it to a build, in place of one of the same name."""
    if own.kind == "spell":
        spell = own_spell(own)
        spells = tuple(each for each in build.spells if key_of(each.name) != key_of(spell.name))
        return replace(build, spells=(*spells, spell))
    feature = own_feature(own)
    old = next((each for each in build.features if each.name.casefold() == own.name.casefold()), None)
    if old:
        feature = replace(feature, kind=old.kind, boons=old.boons, text=own.text or old.text)
        feature = feature if own.text else replace(feature, power=old.power)
    return replace(build, features=(*(each for each in build.features if each is not old), feature))


def _power_in(text: str) -> Power:
    """Read numbers written as a stat block has them, or else as a spell's prose does."""
    what = _TIMING_FIRST.sub("", text)  # which the readers would take for something that happens later
    power = read_power(f"Feature. {what}")
    if power.effects:
        return replace(power, text=text)
    worded, dc = spell_from_text("Feature", 0, what).power, re.search(r"\bDC (\d\d?)\b", text)
    effects = tuple(replace(each, dc=int(dc[1])) if dc and each.save else each for each in worded.effects)
    return replace(power if power.area else worded, effects=effects, text=text, has_more=True)


def _timing(text: str) -> Timing:
    opening = text[:_OPENING].casefold()
    said = (
        timing for words, timing in _TIMINGS.items() if f"a {words}" in opening or f"1 {words}" in opening
    )
    leading = (
        timing
        for words, timing in _TIMINGS.items()
        if opening.removeprefix("casting time: ").startswith(words)
    )
    return next(leading, None) or next(said, Timing.ACTION)
