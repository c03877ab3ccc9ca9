"""A Foundry actor, of any version, gives the numbers that its own sheet shows."""

import pytest

from bot.domain.dnd5e.characters import Refill
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.scores import score
from bot.formats.sheets.formulas import work_out
from bot.formats.sheets.json_sheets import read_json_sheet
from bot.formats.sheets.rich_text import plain_text
from tests.dnd5e.json_sheet_helpers import (
    attacks,
    carried,
    count_read_when_spoilt,
    counters,
    features,
    read,
    sheet,
    spells,
    with_numbers_as_text,
)

ADD, DOWNGRADE, UPGRADE, OVERRIDE = 2, 3, 4, 5


def effect(name, *changes, **more):
    listed = [{"key": key, "mode": mode, "value": value} for key, mode, value in changes]
    return {"_id": name, "name": name, "transfer": True, "changes": listed} | more


def item(kind, name, *effects, flags=None, **system):
    return {
        "_id": name.replace(" ", ""),
        "type": kind,
        "name": name,
        "system": system,
        "effects": list(effects),
        "flags": flags,
    }


def levels(name, level, die, *advancement, rolls=None, rules="2024", **more):
    hit_points = {
        "type": "HitPoints",
        "value": rolls or {"1": "max"} | {str(each): "avg" for each in range(2, level + 1)},
    }
    return item(
        "class",
        name,
        levels=level,
        hd={"denomination": f"d{die}"},
        advancement=[hit_points, *advancement],
        source={"rules": rules},
        **more,
    )


def armour(name, kind, ac, *effects, dex=None, equipped=True, **more):
    return item(
        "equipment",
        name,
        *effects,
        type={"value": kind},
        armor={"value": ac, "dex": dex},
        equipped=equipped,
        **more,
    )


def weapon(name, sides, *effects, kind="martialM", **more):
    base = {"number": 1, "denomination": sides, "types": ["slashing"]}
    activities = {"a": {"type": "attack", "damage": {"includeBase": True}}}
    return item(
        "weapon", name, *effects, type={"value": kind}, damage={"base": base}, activities=activities, **more
    )


def actor(*items, scores=(16, 18, 14, 10, 16, 8), effects=(), flags=None, **system):
    abilities = {
        key: {"value": value}
        for key, value in zip(("str", "dex", "con", "int", "wis", "cha"), scores, strict=True)
    }
    has_class = any(each["type"] == "class" for each in items)
    return {
        "name": "Oskar",
        "type": "character",
        "system": {"abilities": abilities, "traits": {"weaponProf": {"value": ["sim", "mar"]}}} | system,
        "items": [*items, *([] if has_class else [levels("Fighter", 5, 10)])],
        "effects": list(effects),
        "flags": {"dnd5e": flags},
    }


def older(document):
    """Put an actor in the layout that has `data` for `system`."""
    moved = [
        {"data" if key == "system" else key: value for key, value in each.items()}
        for each in (document, *document["items"])
    ]
    return moved[0] | {"items": moved[1:]}


WARD = effect("Ward", ("system.attributes.ac.bonus", ADD, "+1"), ("system.bonuses.abilities.save", ADD, "1"))
PLUS_ONE = effect(
    "+1",
    ("name", OVERRIDE, "{} +1"),
    ("system.armor.magicalBonus", UPGRADE, "1"),
    ("system.magicalBonus", UPGRADE, "1"),
    type="enchantment",
    origin="Item.x",
)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("", "0"),
        ("1d8 + 3 + -1", "1d8+2"),
        ("(2)d6 + d4", "2d6+1d4"),
        ("max(1, -2) * 3", "3"),
        ("(ceil(5 / 2))d6[fire]", "3d6"),
        ("Math.floor(7/2) + 05", "8"),
        ("2d6r<=2 + 1d6", "3d6"),
        ("14 + {3, 2}kl", "16"),
    ],
)
def test_formulas_are_worked_out(formula, expected):
    assert str(work_out(formula)) == expected


@pytest.mark.parametrize(
    "formula",
    [
        "1/0",
        "9999d9999",
        "pow(99, 999)",
        "open(1)",
        "a.b",
        "(" * 290,
        "1d6 * 1d6",
        "1+" * 400 + "1",
        "9d9d9d9",
    ],
)
def test_what_is_not_a_formula_gives_nothing(formula):
    assert work_out(formula) is None


def test_descriptions_become_plain_text():
    markup = (
        '<p class="a">Cast @UUID[Item.abc]{Light} for [[/damage 1d6 fire]].</p><!-- x --><style>p {}</style>'
    )
    markup += "<ul><li>&amp;Reference[prone apply=false]</li></ul><![odd"
    assert plain_text(markup) == "Cast Light for 1d6 fire.\nprone\n<![odd"
    assert len(plain_text("word " * 100_000)) <= 1_500


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (actor() | {"type": "npc"}, "type “npc”"),
        (item("weapon", "Axe", quantity=1), "type “weapon”"),
        (actor() | {"_stats": {"systemId": "pf2e"}}, "system “pf2e”"),
        (actor() | {"system": {"abilities": {"might": {"value": 3}}}}, "some other game"),
    ],
)
def test_what_is_no_5e_character_is_refused_with_the_cause(document, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_json_sheet(document)


@pytest.mark.parametrize(
    ("ac", "items", "expected"),
    [
        ({"calc": "default"}, [], 14),
        (
            {"calc": "default"},
            [armour("Breastplate", "medium", 14, dex=2), armour("Shield", "shield", 2, PLUS_ONE)],
            19,
        ),
        ({"calc": "default"}, [armour("Plate", "heavy", 18), item("feat", "Guard", WARD)], 19),
        ({"calc": "default"}, [armour("Plate", "heavy", 18, equipped=False)], 14),
        ({"calc": "default"}, [item("feat", "Guard", WARD | {"disabled": True})], 14),
        ({"calc": "default"}, [item("feat", "Guard", WARD | {"transfer": False})], 14),
        ({"calc": "default"}, [item("equipment", "Cloak", WARD, equipped=True, attunement="required")], 14),
        (
            {"calc": "default"},
            [item("equipment", "Cloak", WARD, equipped=True, attunement="required", attuned=True)],
            15,
        ),
        ({"calc": "default"}, [item("equipment", "Cloak", WARD, equipped=True, attunement=2)], 15),
        (
            {},
            [item("feat", "Calm", effect("Calm", ("system.attributes.ac.calc", OVERRIDE, "unarmoredMonk")))],
            17,
        ),
        ({"calc": "flat", "flat": 13}, [armour("Shield", "shield", 2)], 13),
        ({"calc": "natural", "flat": 17}, [armour("Shield", "shield", 2)], 19),
        (
            {"calc": "custom", "formula": "@attributes.ac.armor + @abilities.con.mod + @prof"},
            [armour("Hide", "medium", 12)],
            17,
        ),
        ({"value": 16}, [armour("Plate", "heavy", 18)], 16),
    ],
)
def test_armour_class(ac, items, expected):
    assert read(actor(*items, attributes={"ac": ac})).shown["AC"] == expected


def test_an_effect_that_was_copied_to_the_actor_counts_once_and_only_while_its_item_is_worn():
    for equipped, expected in ((True, 15), (False, 14)):
        document = actor(
            item("equipment", "Cloak", WARD, equipped=equipped),
            effects=[WARD | {"origin": "Actor.a.Item.Cloak"}],
        )
        assert read(document).shown["AC"] == read(older(document)).shown["AC"] == expected


def test_a_passing_effect_is_left_out_and_named():
    character = read(
        actor(effects=[WARD | {"duration": {"rounds": 10}}, effect("Poisoned", statuses=["poisoned"])])
    )
    assert (character.shown["AC"], character.conditions) == (14, ["poisoned"])
    assert character.not_understood == ["Ward was in effect, and is left out of the numbers"]


def test_hit_points_come_from_each_levels_roll_and_the_bonuses():
    classes = (
        levels("Fighter", 3, 10, rolls={"1": "max", "2": 3, "3": "avg"}),
        levels("Wizard", 1, 6, rolls={"1": "avg"}),
    )
    tough = item("feat", "Hardy", effect("Hardy", ("system.attributes.hp.bonuses.level", ADD, "2")))
    hp = {"value": 20, "max": None, "bonuses": {"overall": "@classes.wizard.levels"}}
    assert counters(actor(*classes, tough, attributes={"hp": hp}))["HP"] == (20, 23 + 2 * 4 + 2 * 4 + 1)
    assert counters(actor(*classes, tough, attributes={"hp": hp | {"max": 50, "tempmax": -5}}))["HP"] == (
        20,
        45,
    )


def test_effects_change_scores_in_their_order():
    belt = effect(
        "Belt", ("system.abilities.dex.value", DOWNGRADE, "20"), ("system.abilities.dex.value", ADD, "4")
    )
    torc = effect("Torc", ("system.abilities.con.value", UPGRADE, "19"))
    document = actor(
        *(item("equipment", each["name"], each, equipped=True, rarity="rare") for each in (belt, torc))
    )
    assert (score(sheet(document), "DEX"), score(sheet(document), "CON"), read(document).scores["CON"]) == (
        20,
        19,
        14,
    )
    assert counters(document)["HP"][1] == 34 + 4 * 5


@pytest.mark.parametrize(("rules", "initiative"), [("2014", 4 + 1 + 5 + 1), ("2024", 4 + 3 + 1)])
def test_checks_have_their_bonuses(rules, initiative):
    skills = {
        "ste": {"value": 2},
        "prc": {"value": 1, "bonuses": {"passive": "5"}},
        "itm": {"value": 1, "ability": "str"},
    }
    bonuses = {"abilities": {"check": "1", "save": "@abilities.wis.mod + 1d4"}}
    flags = {"jackOfAllTrades": True, "initiativeAlert": True}
    shown = read(actor(levels("Bard", 5, 8, rules=rules), skills=skills, bonuses=bonuses, flags=flags)).shown
    lines = ("Stealth", "Intimidation", "Arcana", "Passive Perception", "INT save", "Initiative")
    assert [shown[each] for each in lines] == [11, 7, 2, 22, 3, initiative]


def test_weapons_have_their_enchantments_and_the_actors_bonuses():
    offered = PLUS_ONE | {"origin": None}
    items = (
        weapon("Glaive", 10, PLUS_ONE),
        weapon("Rapier", 8, offered, properties=["fin"]),
        weapon("Longbow", 8, kind="martialR", proficient=0),
    )
    made = attacks(actor(*items, bonuses={"rwak": {"attack": "+2"}, "mwak": {"damage": "1"}}))
    assert [made[each] for each in ("Glaive +1", "Rapier", "Longbow")] == [
        "+7 1d10+5 slashing",
        "+7 1d8+5 slashing",
        "+6 1d8+4 slashing",
    ]


def older_cleric():
    action = {"activation": {"type": "action"}, "range": {"value": 60, "units": "ft"}}
    scaling = {"mode": "level", "formula": "1d8"}
    return older(
        actor(
            item(
                "class",
                "Cleric",
                levels=3,
                hitDice="d8",
                hitDiceUsed=1,
                subclass="Tide Domain",
                spellcasting="full",
            ),
            item(
                "weapon",
                "Tidecaller",
                actionType="mwak",
                attackBonus="1",
                proficient=True,
                weaponType="simpleM",
                damage={"parts": [["1d6 + @mod + 1", "bludgeoning"], ["1d4", "cold"]]},
            ),
            item("feat", "Channel Divinity", uses={"value": 0, "max": 1, "per": "sr"}, **action),
            item(
                "feat",
                "Undertow",
                actionType="save",
                save={"ability": "str", "scaling": "flat", "dc": 14},
                damage={"parts": [["2d6 + @classes.cleric.levels", "cold"]]},
                description={"value": "<p>Half damage on a success.</p>"},
                consume={"type": "charges", "target": "ChannelDivinity", "amount": 1},
                **action,
            ),
            item(
                "spell",
                "Healing Word",
                level=1,
                actionType="heal",
                damage={"parts": [["1d4 + @mod", "healing"]]},
                scaling={"mode": "level", "formula": "1d4"},
                preparation={"mode": "prepared", "prepared": True},
                **action,
            ),
            item(
                "spell",
                "Brine Bolt",
                level=1,
                actionType="rsak",
                damage={"parts": [["3d8", "acid"]]},
                scaling=scaling,
                preparation={"mode": "prepared", "prepared": False},
                **action,
            ),
            attributes={
                "ac": {"value": 15},
                "hp": {"value": 9, "max": 24},
                "spellcasting": "wis",
                "init": {"value": 2, "bonus": 2},
            },
            spells={"spell1": {"value": 1, "max": 4}, "spell2": {"value": 3, "override": 3}},
            resources={
                "primary": {"label": "Omens", "value": 1, "max": 3, "lr": True},
                "secondary": {"label": "Channel Divinity", "max": 1, "sr": True},
            },
        )
    )


def test_an_actor_from_before_activities():
    document = older_cleric()
    character, made = read(document), counters(document)
    assert (character.build.edition, character.build.classes[0].subclass) == (2014, "Tide Domain")
    assert [character.shown[each] for each in ("AC", "Initiative", "Spell DC")] == [15, 6, 13]
    lines = ("HP", "Level 1 slots", "Level 2 slots", "Hit dice d8", "Channel Divinity", "Omens")
    assert [made[each] for each in lines] == [(9, 24), (1, 4), (3, 3), (2, 3), (0, 1), (1, 3)]
    assert attacks(document)["Tidecaller"] == "+6 1d6+4 bludgeoning 1d4 cold"
    power = features(document)["Undertow"].power
    assert (power.spends, power.effects[0].dc, power.effects[0].damage[0].dice, power.effects[0].half) == (
        "Channel Divinity",
        14,
        "2d6+3",
        True,
    )
    word, bolt = spells(document).values()
    assert (
        word.prepared,
        word.own.power.effects[0].healing.dice,
        word.own.power.effects[0].healing.per_slot,
    ) == (True, "1d4", "1d4")
    assert (
        bolt.prepared,
        bolt.own.power.effects[0].attack,
        bolt.own.power.effects[0].damage[0].per_slot,
    ) == (False, True, "1d8")


def newer_warlock():
    scale = {
        "type": "ScaleValue",
        "title": "Dread Die",
        "configuration": {"scale": {"1": {"number": 1, "faces": 6}, "5": {"number": 2}, "9": {"faces": 8}}},
    }
    howl = {
        "type": "save",
        "activation": {"type": "bonus"},
        "save": {"ability": ["wis"], "dc": {"calculation": "cha"}},
        "damage": {
            "parts": [
                {"custom": {"enabled": True, "formula": "@scale.warlock.dread-die"}, "types": ["psychic"]}
            ]
        },
        "effects": [{"_id": "Cowed"}],
        "consumption": {"targets": [{"type": "itemUses", "value": "1"}]},
    }
    recovery = [{"period": "lr", "type": "recoverAll"}, {"period": "sr", "type": "formula", "formula": "1"}]
    cast = {"type": "cast", "consumption": {"targets": [{"type": "itemUses", "value": "2"}]}}
    return actor(
        levels("Warlock", 5, 8, scale, spellcasting={"progression": "pact", "ability": "cha"}),
        item("race", "Elf, Wood", movement={"walk": 35}),
        item(
            "feat",
            "Dread Howl",
            effect("Cowed", statuses=["frightened"], transfer=False),
            type={"value": "class"},
            uses={"max": "max(1, @abilities.cha.mod)", "spent": 1, "recovery": recovery},
            activities={"h": howl},
        ),
        item("feat", "Odd Knack", uses={"max": "@flags.knack"}, description={"value": "It is odd."}),
        item("feat", "Magical Cunning", uses={"max": "1", "spent": 1}, description={"value": "Known."}),
        item(
            "equipment",
            "Fog Rod",
            rarity="rare",
            equipped=True,
            activities={"c": cast},
            uses={"max": "6", "spent": 2, "recovery": [{"period": "dawn"}]},
        ),
        item("spell", "Fog Cloud", level=1, flags={"dnd5e": {"cachedFor": ".Item.FogRod.Activity.c"}}),
        item("spell", "Hex", level=1, method="pact", prepared=0),
        item(
            "spell",
            "Darkness",
            level=2,
            method="spell",
            prepared=2,
            uses={"max": "1", "recovery": [{"period": "lr"}]},
        ),
        item("container", "Pouch", currency={"gp": 5}),
        item("loot", "Chalk", quantity=3, container="Pouch"),
        armour("Leather Armor", "light", 11, equipped=False),
        weapon("Dagger", 4, kind="simpleM"),
        scores=(8, 14, 14, 10, 10, 18),
        currency={"gp": 10, "sp": 2},
        spells={"pact": {"value": 1}},
    )


def test_an_actor_with_activities():
    document = newer_warlock()
    character, made = read(document), counters(document)
    assert (character.build.species, character.shown["Speed"], character.coins) == (
        "Wood Elf",
        35,
        {"gp": 15, "sp": 2},
    )
    lines = ("Pact slots", "Dread Howl", "Magical Cunning", "Fog Rod", "Darkness")
    assert [made[each] for each in lines] == [(1, 2), (3, 4), (0, 1), (4, 6), (1, 1)]
    own = features(document)
    howl = own["Dread Howl"].power.effects[0]
    assert (howl.save, howl.damage[0].dice, howl.gives[0].name, own["Dread Howl"].refill) == (
        "WIS",
        "2d6",
        "frightened",
        Refill.ONE_ON_SHORT_REST,
    )
    assert (own["Fog Rod"].power.casts, own["Fog Rod"].power.cost, own["Magical Cunning"].text) == (
        ("Fog Cloud",),
        2,
        "",
    )
    assert {name: each.prepared for name, each in spells(document).items()} == {"Hex": True, "Darkness": True}
    assert carried(document) == {
        "Fog Rod": 1,
        "Pouch": 1,
        "Chalk": 3,
        "Leather Armor (stowed)": 1,
        "Dagger": 1,
    }
    assert character.not_understood == ["The formula @flags.knack"]


def test_formulas_that_name_each_other_end():
    loop = effect(
        "Loop",
        ("system.abilities.str.value", ADD, "@abilities.dex.mod"),
        ("system.abilities.dex.value", ADD, "@abilities.str.mod"),
    )
    assert 16 <= read(actor(effects=[loop])).scores["STR"] <= 30


@pytest.mark.parametrize("make", [older_cleric, newer_warlock])
def test_numbers_saved_as_text_give_the_same_character(make):
    assert read(with_numbers_as_text(make())) == read(make())


@pytest.mark.parametrize("make", [older_cleric, newer_warlock])
def test_spoilt_fields_never_crash(make):
    assert count_read_when_spoilt(make(), rounds=50) > 20


USUAL_CALCS = ["unarmored", "armored"]
CALM = item("feat", "Calm", effect("Calm", ("system.attributes.ac.calcs", ADD, "unarmoredMonk")))
SCALES = item(
    "feat", "Scales", effect("Scales", ("system.attributes.ac.formulas", ADD, "12 + @abilities.dex.mod"))
)


@pytest.mark.parametrize(
    ("ac", "items", "expected"),
    [
        ({}, [], 14),
        ({}, [armour("Plate", "heavy", 18)], 18),
        ({}, [CALM], 17),
        ({}, [CALM, armour("Shield", "shield", 2)], 16),
        ({}, [CALM, armour("Leather", "light", 11)], 15),
        ({}, [SCALES, item("feat", "Guard", WARD)], 17),
        ({"formulas": [{"formula": "19", "armored": True}]}, [], 14),
        ({"calcs": ["natural"], "flat": 17}, [], 17),
        ({"override": 12}, [armour("Plate", "heavy", 18)], 12),
    ],
)
def test_version_6_takes_the_best_armour_class_that_applies(ac, items, expected):
    assert read(actor(*items, attributes={"ac": {"calcs": USUAL_CALCS} | ac})).shown["AC"] == expected


def test_version_6_keeps_its_bonuses_in_other_fields():
    lucky = effect(
        "Lucky",
        ("system.rolls.ability.save.bonus", ADD, "1"),
        ("system.skills.ste.roll.bonus", ADD, "5"),
        ("system.attributes.movement.speeds.walk", ADD, "10"),
    )
    before = read(actor()).shown
    after = read(
        actor(
            item("feat", "Lucky", lucky),
            rolls={"ability": {"save": {"bonus": "2"}}},
            attributes={"init": {"roll": {"bonus": "4"}}},
        )
    ).shown
    gained = {name: after[name] - before[name] for name in ("WIS save", "Stealth", "Speed", "Initiative")}
    assert gained == {"WIS save": 3, "Stealth": 5, "Speed": 10, "Initiative": 4}
