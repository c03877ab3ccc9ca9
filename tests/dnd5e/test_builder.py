"""The builder's rules. Legality is judged by tables written out here, not by the ones that the builder reads."""

from random import Random

import pytest

from bot.domain.dnd5e.names import SKILLS
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.building.choices import Answers, Own, choice_keyed
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.building.levels import levelled_up, open_choices, with_choices
from bot.engine.rules.dnd5e.building.new_characters import build_character, plan_character
from bot.engine.rules.dnd5e.building.wishes import Wish, wish_in_command, wish_in_description
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.classes import classes, feats
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.rules.dnd5e.features import features_of, has_feature
from bot.engine.rules.dnd5e.profiles import natural_score
from bot.engine.rules.dnd5e.spellcasting import spells_of
from bot.engine.rules.dnd5e.spells import find_spell

HIT_DICE = {
    "Barbarian": 12, "Bard": 8, "Cleric": 8, "Druid": 8, "Fighter": 10, "Monk": 8,
    "Paladin": 10, "Ranger": 10, "Rogue": 8, "Sorcerer": 6, "Warlock": 8, "Wizard": 6,
}  # fmt: skip
FULL = (4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 16, 16, 17, 17, 18, 18, 19, 20, 21, 22)
HALF = (2, 3, 4, 5, 6, 6, 7, 7, 9, 9, 10, 10, 11, 11, 12, 12, 14, 14, 15, 15)
PREPARED = {
    "Bard": FULL, "Cleric": FULL, "Druid": FULL, "Paladin": HALF, "Ranger": HALF, "Sorcerer": (2, 4, *FULL[2:]),
    "Warlock": (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15),
    "Wizard": (*FULL[:13], 18, 19, 21, 22, 23, 24, 25),
}  # fmt: skip
FIRST_CANTRIPS = {"Bard": 2, "Cleric": 3, "Druid": 2, "Sorcerer": 4, "Warlock": 2, "Wizard": 3}
INVOCATIONS = (1, 3, 3, 3, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 9, 9, 9, 10, 10, 10)
ABILITY_LINES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")


def reached(level, *levels):
    return sum(level >= each for each in levels)


def highest(name, level):
    if name in ("Paladin", "Ranger"):
        return (level + 3) // 4
    return min((level + 1) // 2, 5 if name == "Warlock" else 9)


def check_legal(name, level, sheet):
    build, own = sheet.build, [each.name for each in sheet.build.features]
    scores = {each: natural_score(sheet, each) for each in ABILITY_LINES}
    assert [(each.name, each.level, bool(each.subclass)) for each in build.classes] == [
        (name, level, level >= 3)
    ]
    assert open_choices(sheet) == []

    kinds = [feats()[key_of(each)].category for each in own if key_of(each) in feats()]
    styles = {"Fighter": (1, 7), "Paladin": (2,), "Ranger": (2,)}.get(name, ())
    style_cantrips = sum(each.endswith(" Warrior") for each in own)
    assert styles or "fighting style" not in kinds
    assert kinds.count("fighting style") + style_cantrips >= reached(level, *styles)
    given = 1 + (build.species == "Human") + own.count("Lessons of the First Ones") + reached(level, *styles)
    earned = reached(level, 4, 8, 12, 16, 19, *{"Fighter": (6, 14), "Rogue": (10,)}.get(name, ()))
    improvements = earned + given - len(kinds) - style_cantrips
    capstone = 8 * (level == 20 and name in ("Barbarian", "Monk"))
    assert improvements >= 0
    assert kinds.count("epic boon") <= (level >= 19)
    points = 72 + 3 + 2 * improvements + kinds.count("epic boon") + own.count("Grappler") + capstone
    assert sum(scores.values()) == points
    assert max(scores.values()) <= (25 if capstone else 20 + kinds.count("epic boon"))
    assert len([each for each in own if each != "Skilled"]) == len(set(own) - {"Skilled"})

    die, extra = HIT_DICE[name], (scores["CON"] - 10) // 2 + (build.species == "Dwarf")
    draconic = level * (name == "Sorcerer" and level >= 3)
    assert sheet.health.count == die + (level - 1) * (die // 2 + 1) + level * extra + draconic

    skills = 2 + {"Bard": 3, "Ranger": 3, "Rogue": 4}.get(name, 2) + 3 * own.count("Skilled")
    skills += (build.species == "Human" or "Elf" in build.species) + (level >= 3) * {
        "Barbarian": 1,
        "Bard": 3,
    }.get(name, 0)
    assert len(set(build.skills)) == len(build.skills) <= skills
    assert len(build.skills) == skills or "Skilled" in own or build.species == "Human"  # a list can run out
    assert set(build.expertise) <= set(build.skills) <= set(SKILLS)
    expert = {"Bard": (2, 2, 9, 9), "Ranger": (2, 9, 9), "Rogue": (1, 1, 6, 6), "Wizard": (2,)}.get(name, ())
    assert len(set(build.expertise)) == reached(level, *expert)

    masteries = {"Barbarian": (1, 1, 4, 10), "Fighter": (1, 1, 1, 4, 10, 16)}
    masteries |= dict.fromkeys(("Paladin", "Ranger", "Rogue"), (1, 1))
    assert len(set(build.masteries)) == reached(level, *masteries.get(name, ()))
    for weapon in (find_item(each).weapon for each in build.masteries):
        assert name != "Barbarian" or not weapon.ranged
        assert name != "Rogue" or not weapon.martial or {"finesse", "light"} & set(weapon.properties)

    options = [each for each in classes()[key_of(name)].options if each.name in own]
    wanted = {"Warlock": INVOCATIONS[level - 1], "Sorcerer": 2 * reached(level, 2, 10, 17)}.get(name, 0)
    assert len(options) == wanted
    assert all(each.level <= level and (not each.needs or each.needs in own) for each in options)
    check_spells(name, level, build, own, style_cantrips)


def check_spells(name, level, build, own, style_cantrips):
    known = [(each, find_spell(each.name)) for each in build.spells]
    assert len({spell.name for _, spell in known}) == len(known)
    initiate, tome = sum(each.startswith("Magic Initiate") for each in own), own.count("Pact of the Tome")
    first = FIRST_CANTRIPS.get(name, 0)
    cantrips = first and first + reached(level, 4, 10) + own.count("Thaumaturge") + own.count("Magician")
    cantrips += 2 * initiate + 3 * tome + 2 * style_cantrips
    discoveries = 2 * (name == "Bard" and level >= 6)
    counted = [spell for each, spell in known if spell.level and each.prepared and not each.free_uses]
    in_all = len(counted) + sum(not spell.level for _, spell in known)
    prepared = PREPARED[name][level - 1] if name in PREPARED else 0
    lacks = cantrips + prepared + discoveries + 2 * tome - in_all
    assert lacks == 0 or (lacks > 0 and name == "Cleric" and initiate > 1)  # its list has seven cantrips
    assert 0 <= len(counted) - prepared - 2 * tome <= discoveries
    assert all(spell.level <= highest(name, level) for spell in counted)
    lists = {name.lower(), *(("cleric", "druid", "wizard") if name == "Bard" and level >= 10 else ())}
    assert sum(lists.isdisjoint(map(str.lower, it.classes)) for it in counted) <= discoveries + 2 * tome
    free = sorted(spell.level for each, spell in known if each.free_uses)
    arcana = range(6, 6 + reached(level, 11, 13, 15, 17)) if name == "Warlock" else ()
    mastered = ((1, 2) * (level >= 18) + (3, 3) * (level == 20)) * (name == "Wizard")
    assert free == sorted([*[1] * initiate, *arcana, *mastered])
    if name == "Wizard":
        book = [spell.level for _, spell in known if spell.level]
        savant = (3, 3, 5, 7, 9, 11, 13, 15, 17)
        assert len(book) == 4 + 2 * level + reached(level, *savant) + initiate
        for least in range(2, 10):
            since = 2 * least - 1
            learnt = 2 * max(level - since + 1, 0) + reached(level, *(it for it in savant if it >= since))
            assert sum(each >= least for each in book) <= learnt


@pytest.mark.parametrize("name", HIT_DICE)
def test_every_level_is_legal_whether_built_or_reached(name):
    grown = sheet_of(build_character(name))
    for level in range(1, 21):
        character = build_character(name, level)
        check_legal(name, level, sheet_of(character))
        assert character.not_understood == []
        check_legal(name, level, grown)
        grown = with_choices(levelled_up(grown))


@pytest.mark.parametrize("name", HIT_DICE)
def test_any_picks_that_are_offered_are_legal(name):
    random = Random(name)
    for level in (1, 4, random.randint(5, 18), 20):
        answers, done = Answers(), set()
        while choice := next(
            (it for it in plan_character(name, level, "", answers).choices if it.key not in done), None
        ):
            done.add(choice.key)
            names = [each.name for each in choice.options]
            answers = answers.picking(choice, choice.allowed(random.sample(names, len(names))))
        check_legal(name, level, sheet_of(plan_character(name, level, "", answers).character))


@pytest.mark.parametrize("name", HIT_DICE)
def test_defaults_are_strong_and_name_only_what_exists(name):
    defaults = class_defaults()[name]
    spells = (*defaults.cantrips, *defaults.spells, *defaults.spellbook, *defaults.discoveries)
    assert [each for each in spells if not find_spell(each) or find_spell(each).name != each] == []
    assert [build_character(name, level).scores[defaults.abilities[0]] for level in (1, 8)] == [17, 20]
    sheet = sheet_of(build_character(name))
    assert sheet.derived["AC"] >= 12
    assert max(sheet.derived.get("Spell attack", 0), attacks_of(sheet)[0].to_hit) >= 5


def test_a_fighter_who_puts_dexterity_first_is_equipped_for_it():
    sheet = sheet_of(build_character("Fighter", 1, choices={"score15": ["DEX"]}))
    assert (attacks_of(sheet)[0].name, sheet.derived["AC"]) in {(each, 15) for each in sheet.build.masteries}
    assert has_feature(sheet, "Archery")


@pytest.mark.parametrize(
    ("species", "lineage", "gift"),
    [("Elf", "Drow", "Faerie Fire"), ("Goliath", "Hill Giant", "Hill's Tumble"), ("Tiefling", "Abyssal", "Hold Person"),
     ("Gnome", "Forest Gnome", "Speak with Animals"), ("Goliath", "Stone Giant", "Stone's Endurance")],
)  # fmt: skip
def test_a_lineage_gives_what_it_should(species, lineage, gift):
    sheet = sheet_of(build_character("Rogue", 5, choices={"species": [species], "lineage": [lineage]}))
    assert gift in [each.name for each in features_of(sheet)] + [each.name for each, _ in spells_of(sheet)]


@pytest.mark.parametrize(
    ("name", "level", "typed", "cause"),
    [
        ("Warlock", 5, {"invocations": ["Thirsting Blade"]}, "needs Pact of the Blade"),
        ("Warlock", 1, {"invocations": ["Agonizing Blast"]}, "not an option"),
        ("Wizard", 5, {"spellbook": ["Fly", "Haste", "Slow"]}, "only 2 of these"),
        ("Wizard", 1, {"skills": ["Nature", "Religion", "Medicine"]}, "Pick 2 at most"),
        ("Fighter", 8, {"scores8": ["STR +2"]}, "not an option"),
        ("Fighter", 1, {"cantrips": ["Light"]}, "no choice called"),
    ],
)
def test_an_illegal_pick_is_refused_with_its_cause(name, level, typed, cause):
    with pytest.raises(LongtaleError, match=cause):
        Answers().typing(lambda so_far: plan_character(name, level, "", so_far).choices, typed)


def test_picks_are_read_as_people_type_them():
    typed = {
        "Scores4": ["+2 con"],
        "lineage": ["wood"],
        "SPECIES": ["elf"],
        "cantrips": ["firebolt", " chill tuoch"],
    }
    answers = Answers().typing(lambda so_far: plan_character("wizzard", 4, "", so_far).choices, typed)
    character = plan_character("wizzard", 4, "", answers).character
    assert (character.build.species, character.build.speed, character.scores["CON"]) == ("Wood Elf", 35, 16)
    assert {"Fire Bolt", "Chill Touch"} <= {each.name for each in character.build.spells}


def test_a_pick_from_another_menu_makes_room_among_spells_of_its_own_level():
    choice = choice_keyed(plan_character("Sorcerer", 5).choices, "spells")
    picks = Answers().picking(choice, ["Grease"], ["Grease"]).picks["spells"]
    assert len(picks) == 9
    assert [find_spell(each).level for each in set(choice.chosen) - set(picks)] == [1]


def test_one_pick_too_many_in_a_menu_replaces_another_but_not_its_prerequisite():
    answers = Answers(
        {
            "invocations": (
                "Devil's Sight",
                "Eldritch Mind",
                "Misty Visions",
                "Agonizing Blast",
                "Pact of the Blade",
            )
        }
    )
    choice = choice_keyed(plan_character("Warlock", 5, "", answers).choices, "invocations")
    shown = [each.name for each in choice.options]
    picks = answers.picking(choice, [*choice.picked, "Thirsting Blade"], shown).picks["invocations"]
    assert (len(picks), picks[:2]) == (5, ("Pact of the Blade", "Thirsting Blade"))


def test_another_books_species_and_background_are_kept_as_written():
    answers = Answers()
    for own in (Own("species", "Tabaxi", "Quick and curious."), Own("background", "Sailor")):
        answers = answers.bringing(
            choice_keyed(plan_character("Monk", 1, "", answers).choices, own.kind), own
        )
    character = plan_character("Monk", 1, "", answers).character
    build = character.build
    assert (build.species, build.background, len(build.skills), sum(character.scores.values())) == (
        "Tabaxi",
        "Sailor",
        4,
        75,
    )
    assert (build.features[0].text, build.features[1].kind) == ("Quick and curious.", "feat")


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        ("wizard 5 Ilsa", Wish("wizard", 5, "Ilsa")),
        ("Ilsa the Grey, level 12 Wood Elf wizzard", Wish("wizzard", 12, "Ilsa the Grey", "Wood Elf")),
        ("3rd level dwarf CLERIC", Wish("CLERIC", 3, "", "dwarf")),
        ("Bart bard", Wish("bard", None, "Bart")),
        ("Ilsa", Wish("", None, "Ilsa")),
    ],
)
def test_a_commands_words_come_in_any_order(text, wish):
    assert wish_in_command(text) == wish


@pytest.mark.parametrize(
    ("text", "wish"),
    [
        (
            "A 200 year old dwarven priest named Bruna Ironhand who drinks",
            Wish("Cleric", None, "Bruna Ironhand", "dwarven"),
        ),
        ("Kael, a former soldier, is a 4th-level high elf wizard", Wish("Wizard", 4, "Kael", "high elf")),
        ("She is 25 and kind", Wish()),
    ],
)
def test_a_description_gives_what_it_says_and_no_more(text, wish):
    assert wish_in_description(text) == wish
