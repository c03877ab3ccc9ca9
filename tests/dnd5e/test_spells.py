"""The compiled spells, finding one, and the checks that compiling makes."""

import re

import pytest

from bot.domain.dnd5e.names import ABILITIES, CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Ends, Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.spells import find_spell, is_resolved, spells
from scripts.srd.spells import compile_spell, read_table, runs_of
from scripts.srd.spells_table import amounts_of, unsupported

ROW = {
    "name": "Cinder Ring", "level": 2, "school": "evocation", "classes": ["srd_wizard"], "ritual": False,
    "casting_time": "bonus-action", "range_text": "90 feet", "duration": "10 minutes", "concentration": True,
    "verbal": True, "somatic": False, "material": True, "shape_type": None,
    "material_specified": "coal worth 1,000+ GP, which the spell consumes",
    "desc": "Cinders fill a 10-foot-radius Sphere: a Dexterity saving throw, or 3d6 Fire damage.",
    "higher_level": "It increases by 1d6 for each spell slot level past the second.",
}  # fmt: skip


def named(name: str) -> Spell:
    spell = find_spell(name)
    assert spell, name
    return spell


def compiled(**mechanics) -> Spell:
    return compile_spell(ROW, mechanics, "Hot.", {"casting_time": {}, "area": {}})


def test_every_spell_has_what_is_shown_of_it():
    assert len(spells()) == 339
    for spell in spells().values():
        shown = (
            spell.school,
            spell.classes,
            spell.casting_time,
            spell.range,
            spell.duration,
            spell.components,
        )
        assert all(shown) and spell.summary.endswith("."), spell.name
        assert is_resolved(spell) or spell.power.has_more, spell.name
        assert spell.power.minutes or not spell.power.concentration, spell.name


def test_the_data_is_as_new_as_its_tables():
    assert {spell.name: spell.summary for spell in spells().values()} == read_table("summaries")
    assert {spell.name for spell in spells().values() if is_resolved(spell)} == set(read_table("mechanics"))


def test_resolved_spells_use_only_what_the_referee_knows():
    resolved = [spell for spell in spells().values() if is_resolved(spell)]
    assert len(resolved) >= 170
    for spell in resolved:
        power = spell.power
        assert power_line(power)
        for amount in amounts_of(power):
            assert re.fullmatch(r"\d+(d\d+(\+\d+)?)?", amount.dice), spell.name
        for effect in power.effects:
            assert effect.save in ("", *ABILITIES)
            assert {kind for each in effect.damage for kind in each.type.split("/")} <= set(DAMAGE_TYPES)
            for given in effect.gives:
                assert given.name in (*CONDITIONS, spell.name) or spell.name == "Command"
                assert not given.repeats_save or effect.save or given.save, spell.name


def test_only_contact_other_plane_harms_its_own_caster():
    harmful = [
        spell.name
        for spell in spells().values()
        if any(effect.damage or effect.save for effect in spell.power.effects)
        and not (spell.power.range or spell.power.reach or spell.power.area or spell.power.trigger)
    ]
    assert harmful == ["Contact Other Plane"]


@pytest.mark.parametrize(
    ("name", "said"),
    [
        (
            "Fireball",
            "range 150 ft · 20 ft area · DEX save: 8d6 fire, half on a save · each higher slot: +1d6 fire",
        ),
        ("Magic Missile", "range 120 ft · 3× 1d4+1 force · each higher slot: +1 shot"),
        ("Cure Wounds", "reach 5 ft · heals 2d8+mod · each higher slot: +2d8 healing"),
        ("Shield", "+5 to AC until the user's next turn"),
        (
            "Lightning Bolt",
            "100 ft area · DEX save: 8d6 lightning, half on a save · each higher slot: +1d6 lightning",
        ),
        (
            "Divine Smite",
            "on a hit · 2d8 radiant + 1d8 radiant against fiend/undead · each higher slot: +1d8 radiant",
        ),
    ],
)
def test_well_known_spells(name, said):
    assert power_line(named(name).power) == said


def test_a_higher_slot_adds_only_to_the_amount_that_the_spell_names():
    assert [each.per_slot for each in amounts_of(named("Ice Knife").power)] == ["", "1d6"]
    assert [each.per_slot for each in amounts_of(named("Vitriolic Sphere").power)] == ["2d4", ""]
    assert [each.per_slot for each in amounts_of(named("Acid Arrow").power)] == ["1d4", "1d4"]
    assert (named("Fire Bolt").grows, named("Eldritch Blast").grows) == ("dice", "repeats")


@pytest.mark.parametrize("name", ["Dimension Door", "Geas", "Wish", "Meld into Stone", "Web", "Spike Growth"])
def test_damage_that_comes_only_later_is_not_dealt_on_casting(name):
    assert not list(amounts_of(named(name).power))


def test_the_sources_faults_are_mended():
    assert named("Prayer of Healing").casting_time == "10 minutes"
    assert named("Plant Growth").power.timing is Timing.ACTION
    assert named("Chain Lightning").power.targets_per_slot == 1
    assert named("Greater Invisibility").power.effects[0].gives[0].name == "invisible"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Tasha’s Hideous Laughter", "Hideous Laughter"),
        ("melfs acid arrow (Legacy)", "Acid Arrow"),
        ("Leomund's Tiny Hut [R]", "Tiny Hut"),
        ("Feeblemind", "Befuddlement"),
        ("Branding Smite", "Shining Smite"),
        (" MAGE ARMOUR ", "Mage Armor"),
        ("Enlarge / Reduce", "Enlarge/Reduce"),
        ("Protection from Evil & Good", "Protection from Evil and Good"),
    ],
)
def test_a_spell_is_found_by_its_other_names(typed, name):
    assert named(typed).name == name


@pytest.mark.parametrize("typed", ["Mind Sliver", "Tasha's Mind Whip", "Wrathful Smite", "Firebal", "", "()"])
def test_another_books_spell_is_never_taken_for_an_open_one(typed):
    assert find_spell(typed) is None


def test_compiling_reads_what_is_regular_from_the_source():
    spell = compiled(save="DEX", damage="3d6 fire", gives={"name": "blinded", "ends": "TARGET_END"})
    power = spell.power
    assert (power.timing, power.range, power.area, power.minutes) == (Timing.BONUS, 90, 10, 10)
    assert (spell.components, spell.duration) == ("V, M (1,000 GP, used up)", "Up to 10 minutes")
    assert power.effects[0].damage[0].per_slot == "1d6"
    assert power.effects[0].gives[0].ends is Ends.TARGET_END


def test_compiling_notices_what_the_text_does_not_say():
    text = f"{ROW['desc']} {ROW['higher_level']}"
    assert unsupported(compiled(save="DEX", damage="3d6 fire").power, text) == set()
    wrong = compiled(save="WIS", damage="3d8 cold", half=True, gives="prone")
    assert unsupported(wrong.power, text) == {"WIS", "3d8", "cold", "half", "prone"}
    with pytest.raises(TypeError):
        compiled(save="DEX", dammage="3d6 fire")


def test_six_words_in_a_row_are_borrowed_whatever_their_punctuation():
    source = runs_of("The owl's wings beat once, then twice more.")
    assert runs_of("An OWLS wings beat once then twice!") & source
    assert not runs_of("Its wings beat once, then twice.") & source
