"""The compiled monsters, finding them by name, and how hard they are."""

import pytest

from bot.domain.dnd5e.monsters import InnateSpell, Monster
from bot.domain.dnd5e.names import CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Effect, Ends, Lingering, Modifier, Points, Power, Timing
from bot.engine.rules.dnd5e.encounters import Difficulty, challenge_text, difficulty, proficiency_of, xp_of
from bot.engine.rules.dnd5e.monsters import find_monster, monsters, older_names
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.stat_block_text import monster_brief, stat_block_lines
from bot.engine.rules.dnd5e.stat_blocks import read_stat_block


def monster(name: str) -> Monster:
    found = find_monster(name)
    assert found
    return found


def power(name: str, of: str) -> Power:
    return next(each for each in monster(of).powers if each.name == name)


def test_all_are_there_with_none_of_the_sources_words() -> None:
    assert len(monsters()) == 331
    assert not [each for one in monsters().values() for each in one.powers if each.text or "(" in each.name]


def test_all_but_three_can_do_harm() -> None:
    harmless = [
        one.name
        for one in monsters().values()
        if not any(each.effects for each in one.powers if each.timing is Timing.ACTION)
    ]
    assert harmless == ["Giant Fly", "Seahorse", "Shrieker Fungus"]


def test_every_name_in_a_record_means_something() -> None:
    for one in monsters().values():
        powers, spells = {each.name for each in one.powers}, {each.name for each in one.spells}
        named = {name for way in one.multiattack for choice in way for name in choice.split("/")}
        assert named <= powers | spells | {"Spellcasting"}, one.name
        assert {
            name for each in one.powers for choice in each.strikes for name in choice.split("/")
        } <= powers
        cast = spells | {name for each in one.powers for name in each.casts}
        assert all(map(find_spell, cast)), one.name
        assert bool(cast) == bool(one.spell_dc and one.spell_ability), one.name
        assert {*one.boons.resistances, *one.boons.immunities} <= {*DAMAGE_TYPES, *CONDITIONS}
        assert bool(one.legendary_actions) == any(each.timing is Timing.LEGENDARY for each in one.powers)


def test_every_roll_has_its_numbers_and_a_distance() -> None:
    for one in monsters().values():
        for each in one.powers:
            for effect in each.effects if each.timing is not Timing.PASSIVE else ():
                assert not effect.attack or each.to_hit is not None, (one.name, each.name)
                assert bool(effect.save) == bool(effect.dc), (one.name, each.name)
                assert all(amount.type in DAMAGE_TYPES for amount in effect.damage), (one.name, each.name)
                assert not (effect.attack or effect.save) or each.reach or each.range or each.area


def test_a_dragon() -> None:
    dragon = monster("Adult Red Dragon")
    assert (dragon.ac, dragon.hp, dragon.challenge, dragon.spell_dc) == (19, 256, 17, 20)
    assert (dragon.legendary_actions, dragon.legendary_resistances) == (3, 3)
    assert dragon.multiattack == (("Rend", "Rend", "Rend"), ("Rend", "Rend", "Scorching Ray"))
    assert InnateSpell("Fireball", per_day=1) in dragon.spells
    breath = Effect(save="DEX", dc=21, damage=(Points("17d6", "fire"),), half=True)
    assert power("Fire Breath", of=dragon.name) == Power(
        name="Fire Breath", area=60, recharge=5, effects=(breath,)
    )
    command = power("Commanding Presence", of=dragon.name)
    assert (command.casts, command.slot, command.once_a_round) == (("Command",), 2, True)
    assert power("Pounce", of=dragon.name).strikes == ("Rend",)


def test_riders_say_how_they_end() -> None:
    paralysis = Lingering("paralyzed", ends=Ends.TARGET_END)
    assert power("Claw", of="Ghast").effects[1] == Effect(
        save="CON", dc=10, gives=(paralysis,), spares_types=("undead",)
    )
    assert power("Bite", of="Crocodile").effects[0].gives == (
        Lingering("grappled", counts_as=("restrained",), escape_dc=12, largest="medium"),
    )
    assert power("Petrifying Gaze", of="Medusa").effects[0].gives == (
        Lingering("restrained", repeats_save=True, worsens_to="petrified"),
    )
    gore = power("Gore", of="Boar").effects
    assert (gore[0].damage[1].only_if, gore[1].only_if) == ("charge", "charge")
    assert power("Swallow", of="Behir").effects[0].gives[0].each_turn == (Points("6d6", "acid"),)


def test_traits() -> None:
    assert (monster("Troll").regeneration, monster("Troll").regeneration_stopped_by) == (15, ("acid", "fire"))
    assert monster("Knight").parry == 2
    assert monster("Imp").boons.modifiers == (Modifier("save", edge=1, only=("magic",)),)
    assert [power(name, of="Balor").trigger for name in ("Death Throes", "Fire Aura")] == ["death", "turn"]
    assert power("Pack Tactics", of="Wolf") == Power(name="Pack Tactics", timing=Timing.PASSIVE)


def test_what_the_source_lacks_is_put_right() -> None:
    assert monster("Skeleton").boons.vulnerabilities == ("bludgeoning",)
    assert "slashing" in monster("Swarm of Rats").boons.resistances
    assert [monster(name).size for name in ("Rat", "Goblin", "Bandit")] == ["tiny", "small", "medium"]
    assert InnateSpell("Fireball", per_day=2, slot=4) in monster("Mage").spells


def test_each_is_read_back_from_its_lines() -> None:
    for one in monsters().values():
        lines = "\n".join(stat_block_lines(one))
        assert read_stat_block(lines) == one
        assert read_stat_block(lines, one) == one


def test_a_brief_has_the_numbers_and_names_the_traits() -> None:
    brief = monster_brief(monster("Imp"))
    assert brief.startswith("Imp (Tiny fiend, CR 1): AC 13, HP 21.")
    assert "Sting: +5 to hit" in brief
    assert brief.endswith("Traits: Magic Resistance")


def test_every_name_finds_its_own_monster() -> None:
    for one in monsters().values():
        assert find_monster(one.name) is one
        assert find_monster(f"the {one.name.upper()}") is one
    for old, new in older_names().items():
        assert monster(old).name == new


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ogres", "Ogre"), ("dire wolves", "Dire Wolf"), ("harpies", "Harpy"), ("succubi", "Succubus"),
        ("swarms of rats", "Swarm of Rats"), ("liches", "Lich"), ("a thug", "Tough"), ("orcs", "Tough"),
        ("Goblins", "Goblin Warrior"), ("will o wisps", "Will-o'-Wisp"), ("grey ooze", "Gray Ooze"),
        ("giant sea horse", "Giant Seahorse"), ("Deep Gnome (Svirfneblin)", "Scout"), ("skelton", "Skeleton"),
        ("ogers", "Ogre"), ("adult red dargon", "Adult Red Dragon"),
    ],
)  # fmt: skip
def test_names_as_people_say_them(typed: str, name: str) -> None:
    assert monster(typed).name == name


@pytest.mark.parametrize(
    "typed",
    [
        "Beholder",
        "Mind Flayer",
        "Giant Ant",
        "Giant Cat",
        "Dire Bear",
        "dragon",
        "driver",
        "night",
        "",
        "the",
        "?" * 999,
    ],
)
def test_an_unknown_monster_is_not_taken_for_another(typed: str) -> None:
    assert find_monster(typed) is None


def test_challenge_ratings() -> None:
    assert [xp_of(rating) for rating in (0, 0.125, 0.5, 2, 17, 30)] == [10, 25, 100, 450, 18_000, 155_000]
    assert [proficiency_of(rating) for rating in (0, 0.5, 4, 5, 8, 9, 17, 30)] == [2, 2, 2, 3, 3, 4, 6, 9]
    assert [challenge_text(rating) for rating in (0, 0.125, 0.5, 3.0)] == ["0", "1/8", "1/2", "3"]


@pytest.mark.parametrize(
    ("challenges", "name"),
    [
        ([], "trivial"), ([1], "trivial"), ([1, 1, 1], "low"), ([2, 2], "moderate"), ([2, 2, 0], "high"),
        ([4, 2], "high"), ([5], "beyond high"),
    ],
)  # fmt: skip
def test_a_fight_is_graded_by_the_least_budget_that_pays_for_it(challenges: list[float], name: str) -> None:
    assert difficulty([3, 3, 3, 3], challenges).name == name


def test_a_mixed_party_adds_up_its_budgets() -> None:
    assert difficulty([1, 5, 25], [2]) == Difficulty("trivial", 450, (6950, 14_025, 23_200))
