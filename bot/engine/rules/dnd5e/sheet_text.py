"""A 5e character's sheet in parts: what a turn needs, and then skills, spells, features, gear and notes."""

import re
from dataclasses import replace
from enum import StrEnum
from itertools import groupby

from bot.domain.dnd5e import names
from bot.domain.dnd5e.characters import Feature, KnownSpell
from bot.domain.dnd5e.powers import Timing
from bot.domain.dnd5e.spells import Spell
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.articles import Article, Line, Passage, article, fact, joined, listing, run_of
from bot.engine.rules.dnd5e.attack_text import attack_text
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.profiles import build_of
from bot.engine.rules.dnd5e.reference import REFILLS, feature_numbers, feature_text
from bot.engine.rules.dnd5e.repertoire import as_cast_by
from bot.engine.rules.dnd5e.sheet_lines import line_of, unmarked
from bot.engine.rules.dnd5e.spellcasting import spells_of
from bot.engine.rules.dnd5e.topics import Kind, reference_to
from bot.engine.rules.dnd5e.turn_page import TurnPage, shown, shown_stats
from bot.engine.rules.dnd5e.wearables import wearables
from bot.engine.text import clip, one_line

_FEATURE_HEADINGS = {"class": "Class", "species": "Species", "feat": "Feats", "other": "Others"}
_GLIMPSE = 90  # characters of a text, where there is a way to read the rest
_SENTENCES = re.compile(r".{25,}[.!?](?= )")


class Tab(StrEnum):
    """A part of the sheet. Buttons' ids hold the values."""

    TURN = "turn"
    SKILLS = "skills"
    SPELLS = "spells"
    FEATURES = "features"
    GEAR = "gear"
    NOTES = "notes"


def tabs_of(sheet: Sheet) -> list[Tab]:
    """List the parts that a sheet has, which are all but the spells of someone who has none."""
    return [each for each in Tab if each is not Tab.SPELLS or spells_of(sheet)]


def sheet_tab(sheet: Sheet, tab: Tab, *, in_full: bool = False) -> Article:
    """Give one part of a sheet. Every line of the sheet is in some part.

    Unless it is `in_full`, only the start of a player's own text is given.
    """
    match tab:
        case Tab.TURN:
            return TurnPage(sheet).article
        case Tab.SKILLS:
            blocks = _skills(sheet)
        case Tab.SPELLS:
            blocks = _spells(sheet, in_full)
        case Tab.FEATURES:
            blocks = _features(sheet, in_full)
        case Tab.GEAR:
            blocks = _gear(sheet, in_full)
        case Tab.NOTES:
            blocks = _notes(sheet)
    return article(sheet.name, joined(tab.title(), f"AC {armour_class(sheet)}" * (tab is Tab.GEAR)), *blocks)


def whole_sheet(sheet: Sheet) -> Article:
    """Give all of a sheet's numbers at once, with spells and features by name alone."""
    turn = TurnPage(sheet, has_limits=False).article
    spells = [
        run_of(
            heading,
            [spell.name + " (not prepared)" * _is_unprepared(known, spell) for known, spell in listed],
        )
        for heading, listed in _by_level(sheet)
    ]
    return article(
        turn.title,
        turn.subtitle,
        *turn.blocks,
        *(replace(each, runs_on=True) for each in _skills(sheet)),
        *spells,
        run_of("Features", [each.name for each in features_of(sheet) if each.kind != "item"]),
        run_of("Money", map(shown, sheet.section(Section.MONEY))),
        run_of("Inventory", map(shown, sheet.section(Section.ITEM))),
        *_notes(sheet),
    )


def _shortened(text: str, in_full: bool) -> str:
    """Unless it is wanted in full, a long text ends with a sentence if it can, or else with a clause or a word."""
    text = one_line(text)
    if in_full or len(text) <= _GLIMPSE:
        return text
    if sentences := _SENTENCES.match(text[: _GLIMPSE + 1]):
        return sentences[0]
    starts = (text[:_GLIMPSE].rpartition(gap)[0].rstrip(",;:") for gap in (", ", " "))
    return next((f"{each}…" for each in starts if len(each) > _GLIMPSE // 2), clip(text, _GLIMPSE))


def _skills(sheet: Sheet) -> list[Passage]:
    build = build_of(sheet)
    trained = [each for each in names.SKILLS if each in (*build.skills, *build.expertise)]
    experts = {line.about for line in shown_stats(sheet, *build.expertise)}
    return [
        run_of("Scores", shown_stats(sheet, *names.ABILITIES)),
        run_of("Saves", shown_stats(sheet, *map(names.save_line, names.ABILITIES))),
        listing(
            "Trained skills",
            [
                replace(each, text=f"{each.text} (expertise)") if each.about in experts else each
                for each in shown_stats(sheet, *trained)
            ],
        ),
        run_of("Other skills", shown_stats(sheet, *(each for each in names.SKILLS if each not in trained))),
        run_of("Also", shown_stats(sheet, names.PROFICIENCY, names.PASSIVE_PERCEPTION)),
    ]


def _by_level(sheet: Sheet) -> list[tuple[str, list[tuple[KnownSpell, Spell]]]]:
    def place(known: KnownSpell, spell: Spell) -> tuple[int, str]:
        if not (known.own or spell.school):
            return 10, "Other spells"  # of which only the name is known
        return spell.level, f"Level {spell.level} spells" if spell.level else "Cantrips"

    spells = sorted(spells_of(sheet), key=lambda it: (place(*it), _is_unprepared(*it), it[1].name))
    return [(heading, list(listed)) for (_, heading), listed in groupby(spells, lambda it: place(*it))]


def _is_unprepared(known: KnownSpell, spell: Spell) -> bool:
    return bool(spell.level) and not known.prepared


def _spells(sheet: Sheet, in_full: bool) -> list[Passage]:
    def line(known: KnownSpell, spell: Spell) -> Line:
        power, free = spell.power, line_of(sheet, Section.RESOURCE, spell.name)
        tags = joined(
            "not prepared" if _is_unprepared(known, spell) else "",
            power.timing if power.timing in (Timing.BONUS, Timing.REACTION) else "",
            "concentration" if power.concentration else "",
            "ritual" if spell.ritual else "",
            "at will" if known.free_uses < 0 and spell.level else "",
            f"{free.count}/{free.maximum} free" if free and known.free_uses > 0 else "",
            gap=", ",
        )
        numbers = attack_text(sheet, as_cast_by(sheet, spell, known.ability))
        has_dice = any(each.damage or (each.healing and not each.revives) for each in power.effects)
        if spell.summary and (spell.uses_weapon or not (power.range or power.reach or power.area)):
            numbers, has_dice = "", False  # which alone would read as an attack of its own
        words = _shortened(power.text or (spell.summary if in_full or not has_dice else ""), in_full)
        return Line(spell.name, joined(numbers, tags, words), about=reference_to(Kind.SPELL, spell.name))

    levels = [listing(heading, (line(*each) for each in listed)) for heading, listed in _by_level(sheet)]
    return [*TurnPage(sheet).casting(), *levels] if levels else [listing("", ["No spells."])]


def _features(sheet: Sheet, in_full: bool) -> list[Passage]:
    def line(feature: Feature) -> Line:
        counter = line_of(sheet, Section.RESOURCE, feature.name) if feature.uses else None
        uses = (
            joined(f"{counter.count}/{counter.maximum}", REFILLS[feature.refill], gap=", ") if counter else ""
        )
        text = joined(uses, feature_numbers(feature), _shortened(feature_text(feature), in_full))
        return Line(feature.name, text, about=reference_to(Kind.FEATURE, feature.name) if text else "")

    blocks = [run_of("More counters and conditions", TurnPage(sheet).overflow)]
    for kind, heading in _FEATURE_HEADINGS.items():
        lines = [line(each) for each in features_of(sheet) if each.kind == kind]
        told, only_named = [it for it in lines if it.text], ", ".join(it.label for it in lines if not it.text)
        blocks.append(listing(heading, [*told, fact("Also", only_named) if told else only_named]))
    return blocks


def _gear(sheet: Sheet, in_full: bool) -> list[Passage]:
    worn = wearables(sheet)
    special = {each.line.key for each in worn}
    pack = [each for each in sheet.section(Section.ITEM) if each.key not in special]
    described = [each for each in features_of(sheet) if each.kind == "item" and feature_text(each)]
    return [
        run_of("Money", map(shown, sheet.section(Section.MONEY))),
        listing("Attacks", [Line(each.name, power_line(each)) for each in attacks_of(sheet)]),
        run_of("Worn or at hand", [_unmarked(each.line) for each in worn if each.is_in_use]),
        run_of("Stowed", [_unmarked(each.line) for each in worn if not each.is_in_use]),
        listing(
            "In your words", [Line(each.name, _shortened(feature_text(each), in_full)) for each in described]
        ),
        run_of(f"Inventory ({len(pack):,})" if len(pack) > 10 else "Inventory", map(shown, pack)),
    ]


def _unmarked(item: Entry) -> Line:
    return replace(shown(replace(item, name=unmarked(item.name))), about=item.key)


def _notes(sheet: Sheet) -> list[Passage]:
    build = build_of(sheet)
    elsewhere = TurnPage(sheet).keys | {line.about for block in _skills(sheet) for line in block.lines}
    others = [each for each in sheet.section(Section.STAT) if each.key not in elsewhere]
    facts = [
        fact("Background", build.background),
        fact("Languages", ", ".join(build.languages)),
        fact("Tools", ", ".join(build.tools)),
        fact("Weapon masteries", ", ".join(build.masteries)),
        fact("Resists", ", ".join(build.boons.resistances)),
        fact("Immune to", ", ".join(build.boons.immunities)),
        Line("Rules", str(build.edition)),
        *(Line(each.name, each.text, bool(each.audience)) for each in others),
    ]
    return [listing("About", facts), listing("Notes", sheet.text.splitlines())]
