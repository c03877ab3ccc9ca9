"""Changes which spells a character has prepared."""

from dataclasses import replace

from bot.domain.dnd5e.characters import ClassLevels, KnownSpell
from bot.domain.dnd5e.names import modifier
from bot.domain.phrases import Phrase
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.building.choices import NO_ANSWERS, Answers, BuildChoice, ChoiceHeading
from bot.engine.rules.dnd5e.building.defaults import Defaults, class_defaults
from bot.engine.rules.dnd5e.building.growth import Growth
from bot.engine.rules.dnd5e.building.levels import growth_of
from bot.engine.rules.dnd5e.building.progression import PREPARED, count_at, highest_spell, known_name
from bot.engine.rules.dnd5e.building.spell_choices import (
    ability_mark,
    always_prepared,
    learnable,
    rules_name,
    spell_list,
    spell_of,
    spell_option,
)
from bot.engine.rules.dnd5e.class_levels import casting_ability
from bot.engine.rules.dnd5e.derived import refreshed


def preparation_choices(sheet: Sheet, answers: Answers = NO_ANSWERS) -> list[BuildChoice]:
    """List each class's choice of prepared spells, where the default is those that are prepared now."""
    return _prepared(sheet, answers).asked if sheet.build else []


def with_prepared(sheet: Sheet, answers: Answers) -> Sheet:
    """Prepare these spells."""
    return refreshed(replace(sheet, build=_prepared(sheet, answers).build)) if sheet.build else sheet


def _prepared(sheet: Sheet, answers: Answers) -> Growth:
    growth = growth_of(sheet, answers)
    build = growth.build
    always = always_prepared(build)
    left = [
        it for it in build.spells if (spell := spell_of(it)) and spell.level and rules_name(it) not in always
    ]
    # Spells that a new level brings are chosen in levelling up, and so are not offered twice.
    settled = (replace(each, level=min(each.level, each.settled)) for each in build.classes if each.settled)
    casters = [each for each in settled if highest_spell(each, build.edition, each.level)]
    # A wizard's book takes whatever no other class accounts for.
    casters.sort(key=lambda each: known_name(each) == "Wizard")
    for levels in casters:
        growth.class_name = levels.name if len(casters) > 1 else ""
        own = left if levels is casters[-1] else _share(growth, levels, left)
        left = [each for each in left if each not in own]
        _ask(growth, levels, own)
    return growth


def _most(growth: Growth, levels: ClassLevels) -> int:
    edition = growth.build.edition
    score = growth.scores.get(casting_ability(levels, edition), 10)
    return count_at(levels, edition, PREPARED, levels.level, modifier(score))


def _share(growth: Growth, levels: ClassLevels, spells: list[KnownSpell]) -> list[KnownSpell]:
    """Take those of a character's spells that one of their classes could have prepared."""
    names = {each.name for each in learnable(levels, growth.build.edition)}
    marks = (ability_mark(growth.build, levels), casting_ability(levels, growth.build.edition))
    own = [each for each in spells if each.prepared and each.ability in marks and rules_name(each) in names]
    return own[: _most(growth, levels)]


def _ask(growth: Growth, levels: ClassLevels, own: list[KnownSpell]) -> None:
    edition = growth.build.edition
    others = {rules_name(each) for each in growth.build.spells} | always_prepared(growth.build)
    on_list = [] if known_name(levels) == "Wizard" else learnable(levels, edition)
    options = [spell_option(spell) for each in own if (spell := spell_of(each))]
    options += [replace(each, level=0) for each in on_list if each.name not in others]
    options.sort(key=lambda each: (each.spell_level, each.name))
    now = [each.name for each in own if each.prepared]
    # More than the class's table allows are from a feature that code does not know, and stay.
    count = max(_most(growth, levels), len(now)) if known_name(levels) else len(now)
    prefer = [*now, *class_defaults().get(spell_list(levels, edition), Defaults()).spells]
    picks = growth.ask(
        "prepared", Phrase("Prepared spells"), ChoiceHeading.SPELLS, options, count, prefer=prefer
    )
    listed, held = {each.name for each in on_list}, {each.name for each in own}
    # One that is unprepared stays on the sheet, unless the class's list can give it back as it was.
    kept = [
        replace(each, prepared=each.name in picks) if each in own else each
        for each in growth.build.spells
        if each not in own or each.name in picks or each.own or each.name not in listed or not each.prepared
    ]
    added = [
        KnownSpell(name, ability=ability_mark(growth.build, levels)) for name in picks if name not in held
    ]
    growth.build = replace(growth.build, spells=(*kept, *added))
