"""A character exported from Roll20 gives the numbers that its sheet holds."""

import pytest

from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.formats.sheets.json_sheets import read_json_sheet
from tests.dnd5e.json_sheet_helpers import (
    attacks,
    carried,
    count_read_when_spoilt,
    counters,
    features,
    read,
    spells,
)


def row(section, key, **fields):
    return {f"repeating_{section}_-M{key}_{name}": value for name, value in fields.items()}


def export(**values):
    """A value that is a pair has a maximum."""
    values = {
        "class": "Fighter",
        "base_level": "3",
        "pb": 2,
        "strength": 16,
        "strength_mod": 3,
        "ac": 16,
        "hp": (20, "28"),
    } | values
    pairs = {name: value if isinstance(value, tuple) else (value, "") for name, value in values.items()}
    attribs = [{"name": name, "current": current, "max": most} for name, (current, most) in pairs.items()]
    return {"schema_version": 2, "name": "Tamsin", "attribs": attribs}


def test_each_exporters_file_is_read():
    character = read(export())
    assert read({"schema_version": 3, "type": "character", "character": export()}) == character
    assert read({"name": "Tamsin", "attributes": export()["attribs"]}) == character
    assert (character.name, character.shown["AC"], character.scores["STR"], character.scores["DEX"]) == (
        "Tamsin",
        16,
        16,
        10,
    )


@pytest.mark.parametrize(
    ("typed", "left"),
    [("28-6", 22), (" 22 ", 22), ("28 - 6 + 2", 24), ("22/28", 22), ("22 (ouch)", 22), ("", 28), ("-3", 0)],
)
def test_hit_points_are_read_as_players_leave_them(typed, left):
    assert counters(export(hp=(typed, 28)))["HP"] == (left, 28)


def test_final_numbers_are_taken_and_one_that_is_no_number_is_named():
    trained = {
        "stealth_prof": "(@{pb}*@{stealth_type})",
        "stealth_type": "2",
        "stealth_bonus": 7,
        "arcana_prof": "0",
    }
    character = read(
        export(
            speed="25 ft.",
            initiative_bonus=-0.92,
            gp="1,250",
            sp="some",
            wisdom_save_prof="(@{pb})",
            **trained,
        )
    )
    assert [character.shown[each] for each in ("Speed", "Initiative", "Stealth")] == [25, -1, 7]
    assert (character.build.skills, character.build.expertise, character.build.saves) == (
        ("Stealth",),
        ("Stealth",),
        ("WIS",),
    )
    assert (character.coins, character.not_understood) == ({"gp": 1250}, ["sp: some"])


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (export(npc="1"), "is an NPC"),
        ({"name": "Tamsin", "attribs": [{"name": "sanity", "current": 50}]}, "has another"),
    ],
)
def test_what_is_no_5e_character_is_refused_with_the_cause(document, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_json_sheet(document)


def test_classes_and_counters():
    document = export(
        multiclass1_flag="1",
        multiclass1="rogue",
        multiclass1_lvl="2",
        multiclass2="wizard",
        class_resource_name="Second Wind",
        class_resource=(0, 1),
        other_resource_name="Arrows",
        other_resource=20,
        other_resource_itemid="-Mb",
        **row("traits", "a", name="Second Wind", description="Known."),
        **row(
            "traits",
            "b",
            name="Trip Shot",
            description="As a bonus action, expend one grit die to trip a foe.",
        ),
        **row("resource", "a", resource_left_name="Grit Dice", resource_left=(3, 4)),
    )
    assert [(each.name, each.level) for each in read(document).build.classes] == [
        ("Fighter", 3),
        ("Rogue", 2),
    ]
    made = counters(document)
    assert (made["Second Wind"], made["Grit Dice"], "Arrows" in made) == ((0, 1), (3, 4), False)
    power = features(document)["Trip Shot"].power
    assert (power.timing, power.spends) == (Timing.BONUS, "Grit Dice")


def warlock():
    return export(
        **{"class": "Warlock"},
        spellcasting_ability="@{charisma_mod}+",
        charisma=16,
        charisma_mod=3,
        spell_save_dc=13,
        spell_attack_bonus=5,
        lvl2_slots_total=2,
        lvl2_slots_expended=1,
        **row(
            "attack",
            "a",
            atkname="Moon Sickle",
            dmgbase="1d4",
            dmgtype="Slashing",
            atkmagic="1",
            dmg2flag="{{damage=1}}",
            dmg2base="1d6",
            dmg2type="Radiant",
        ),
        **row(
            "attack",
            "b",
            atkname="Sling",
            atkbonus="+2",
            dmgbase="1d4",
            dmgattr="0",
            dmgtype="Bludgeoning",
            atkrange="30/120",
        ),
        **row("attack", "c", atkname="Eldritch Blast", spellid="-Ma", atkbonus="+5", dmgbase="1d10"),
        **row(
            "attack",
            "d",
            atkname="Sour Breath",
            atkflag="0",
            dmgbase="2d6",
            dmgattr="0",
            dmgtype="Acid",
            atkrange="15 ft cone",
            saveflag="{{save=1}}",
            saveattr="Dexterity",
            savedc="(@{constitution_mod}+8+@{pb})",
            saveeffect="Half damage",
        ),
        **row("spell-cantrip", "a", spellname="Eldritch Blast", spelldamage="1d10", spellattack="Ranged"),
        **row(
            "spell-1",
            "a",
            spellname="Grave Chill",
            spellrange="30 feet",
            spellsave="Constitution",
            spelldamage="2d8",
            spelldamagetype="Cold",
            spellhldie="1",
            spellhldietype="d8",
            innate="1/day",
        ),
        **row("inventory", "a", itemname="Torch", itemcount="10"),
        **row(
            "inventory",
            "b",
            itemname="Leather Armor",
            equipped="0",
            itemmodifiers="Item Type: Light Armor, AC: 11",
        ),
    )


def test_attacks_come_with_the_sheets_defaults():
    made = attacks(warlock())
    assert (made["Moon Sickle"], made["Sling"]) == ("+6 1d4+4 slashing 1d6 radiant", "+2 1d4 bludgeoning")
    assert "Eldritch Blast" not in made
    breath = features(warlock())["Sour Breath"].power
    assert (breath.area, breath.ability, breath.effects[0].save, breath.effects[0].half) == (
        15,
        "CON",
        "DEX",
        True,
    )


def test_spells_slots_and_inventory():
    made, known = counters(warlock()), spells(warlock())
    assert (made["Pact slots"], made["Grave Chill"], "Level 2 slots" in made) == ((1, 2), (1, 1), False)
    chill = known["Grave Chill"].own.power
    assert (known["Eldritch Blast"].own, chill.range, chill.effects[0].damage[0].per_slot) == (
        None,
        30,
        "1d8",
    )
    assert carried(warlock()) == {"Torch": 10, "Leather Armor (stowed)": 1}


def test_a_list_past_its_limit_is_cut_and_named():
    traits = {
        name: value for key in range(300) for name, value in row("traits", key, name=f"Knack {key}").items()
    }
    character = read(export(**traits))
    assert (len(character.build.features), character.not_understood) == (200, ["Features past the first 200"])


def test_a_proficiencys_kind_is_read_however_it_is_written():
    build = read(export(**row("proficiencies", "a", name="Simple weapons", prof_type="Weapon."))).build
    assert (build.training, build.tools) == (("simple",), ())


def test_spoilt_fields_never_crash():
    assert count_read_when_spoilt(warlock(), rounds=60) > 30
