"""Fits the counters that a file shows to a sheet: each is a line that the rules derive, or becomes a feature's."""

from dataclasses import replace

from bot.domain.dnd5e.characters import Character, Feature
from bot.domain.dnd5e.names import ABILITIES, PACT_SLOTS, TEMP_HP, slots_line
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.derived import derive
from bot.engine.rules.dnd5e.feature_names import feature_key
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.formulas import SLOT_LINES, STATS
from bot.engine.rules.dnd5e.sheet_limits import MOST_RESOURCES, bounded, line_name
from bot.engine.rules.dnd5e.spellcasting import FEATURE_SPELLS, pact_level

_SPARE_RESOURCES = 10  # for Temp HP, and the slots and counters of levels to come


def with_counters(sheet: Sheet, character: Character) -> tuple[Sheet, dict[str, int], dict[str, int]]:
    """Give each of a file's counters a feature. Its `shown` and `left` come back named as the sheet's lines are."""
    own = list(sheet.build.features if sheet.build else ())
    by_rule = derive(_having(sheet, [replace(each, uses=0) for each in own]))
    ruled = _line_names(sheet, by_rule)
    own = [replace(each, uses=0) if _is_the_rules(each, ruled, by_rule) else each for each in own]
    lines = _line_names(sheet, derive(_having(sheet, own)))
    featured = {feature_key(each.name) for each in features_of(sheet)}
    shown: dict[str, int] = {}
    for said, value in character.shown.items():
        name = line_name(said)
        key = feature_key(name)
        if (
            name in lines
            or key in lines
            or name in (*STATS, *SLOT_LINES, PACT_SLOTS)
            or name.startswith("Hit dice d")
        ):
            shown[lines.get(name) or lines.get(key, name)] = value
        elif name and value > 0 and (said in character.left or key in featured):
            at = next((at for at, each in enumerate(own) if feature_key(each.name) == key), len(own))
            own[at : at + 1] = [replace(own[at] if own[at:] else Feature(name), uses=bounded(value))]
            lines[key] = own[at].name
        elif name and value and name not in ABILITIES:
            character.not_understood.append(f"{name}: {value}")
    if PACT_SLOTS in by_rule and PACT_SLOTS not in shown:
        # With a second class that casts, a printed sheet may have both kinds of slot in one box.
        shared = slots_line(pact_level(sheet))
        if shared in by_rule and shown.get(shared) == by_rule[shared] + by_rule[PACT_SLOTS]:
            shown[shared] = by_rule[shared]
    room = max(MOST_RESOURCES - _SPARE_RESOURCES - len(by_rule.keys() - STATS), 0)
    for at in [at for at, each in enumerate(own) if each.uses][room:]:
        character.not_understood.append(f"The uses of {own[at].name}: a sheet has no room for more counters")
        own[at] = replace(own[at], uses=0)
    left = {line_name(name): value for name, value in character.left.items()}
    left = {lines.get(name) or lines.get(feature_key(name), name): value for name, value in left.items()}
    return _having(sheet, own), shown, left


def _having(sheet: Sheet, features: list[Feature]) -> Sheet:
    return replace(sheet, build=sheet.build and replace(sheet.build, features=tuple(features)))


def _line_names(sheet: Sheet, derived: dict[str, int]) -> dict[str, str]:
    """Give the line that each name, or each `feature_key`, means."""
    names = {feature_key(name): name for name in (*derived, TEMP_HP)} | {name: name for name in derived}
    names |= {
        feature_key(feature): spell for feature, (spell, _, _) in FEATURE_SPELLS.items() if spell in derived
    }
    if PACT_SLOTS in derived:  # a printed sheet has them among the slots of their level
        names.setdefault(slots_line(pact_level(sheet)), PACT_SLOTS)
    return names


def _is_the_rules(feature: Feature, lines: dict[str, str], by_rule: dict[str, int]) -> bool:
    """Say whether a feature's uses are what the rules give. They are then left to them, and grow with the character."""
    line = lines.get(feature_key(feature.name), "")
    is_a_spells = any(line == spell for spell, _, _ in FEATURE_SPELLS.values())
    return is_a_spells or (line not in STATS and by_rule.get(line) == feature.uses)
