"""Reading stat blocks as hosts paste them, and as hosts and the narrator type them. The monsters here are made up."""

import random
import textwrap
from contextlib import suppress
from dataclasses import replace

import pytest

from bot.domain.dnd5e.monsters import InnateSpell, Monster
from bot.domain.dnd5e.powers import Effect, Ends, Lingering, Points, Power, Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.monsters import monsters
from bot.engine.rules.dnd5e.stat_block_text import stat_block_lines
from bot.engine.rules.dnd5e.stat_blocks import BLOCK_LIMIT, read_power, read_stat_block

OLD_STYLE = """\
Bog Tyrant
Large monstrosity (amphibian), neutral evil
Armor Class 15 (natural armor)
Hit Points 95 (10d10 + 40)
Speed 30 ft., swim 40 ft.
STR DEX CON INT WIS CHA
19 (+4) 12 (+1) 18 (+4) 8 (−1) 14 (+2) 10 (+0)
Saving Throws Con +7, Wis +5
Skills Perception +5, Stealth +4
Damage Resistances cold; bludgeoning, piercing, and slashing from nonmagical attacks
Condition Immunities poisoned
Senses darkvision 60 ft., passive Perception 15
Languages Giant
Challenge 6 (2,300 XP)
Legendary Resistance (2/Day). It shrugs off a failed save.
Mud Sense. It feels every footstep in its own marsh.
Spellcasting. Its spellcasting ability is Wisdom (spell save DC 13, +5 to hit with spell attacks). It knows these:
Cantrips (at will): poison spray
1st level (4 slots): entangle, fog cloud
2nd level (2 slots): hold person, mire step
Actions
Multiattack. The tyrant makes three attacks: one with its bite and two with its claws.
Bite. Melee Weapon Attack: +7 to hit, reach 10 ft., one target. Hit: 13 (2d8 + 4) piercing damage, and the target \
must succeed on a DC 15 Constitution saving throw or be poisoned for 1 minute. The target can repeat the saving throw \
at the end of each of its turns, ending the effect on itself on a success.
Claw. Melee Weapon Attack: +7 to hit, reach 5 ft., one target. Hit: 7 (1d6 + 4) slashing damage.
Marsh Gas (Recharge 5–6). The tyrant exhales gas in a 30-foot cone. Each creature in that area must make a DC 15 \
Dexterity saving throw, taking 21 (6d6) fire damage on a failed save, or half as much damage on a successful one.
Reactions
Parry. The tyrant adds 3 to its AC against one blow.
Legendary Actions
The tyrant can take 2 legendary actions, from those below.
Bite (Costs 2 Actions). The tyrant makes one bite attack.
"""

MARKDOWN = """\
___
> ## Ash Hound
> *Medium fiend, lawful evil*
> ___
> - **Armor Class** 14
> - **Hit Points** 33 (6d8 + 6)
> - **Speed** 50 ft.
> ___
> |STR|DEX|CON|INT|WIS|CHA|
> |:---:|:---:|:---:|:---:|:---:|:---:|
> |15 (+2)|14 (+2)|12 (+1)|6 (-2)|13 (+1)|6 (-2)|
> ___
> - **Damage Immunities** fire
> - **Challenge** 1/2 (100 XP)
> ___
> ***Pack Tactics.*** It hunts best among friends.
> ### Actions
> ***Bite.*** *Melee Weapon Attack:* +4 to hit, reach 5 ft., one target. *Hit:* 6 (1d8 + 2) piercing damage.
"""

NEW_STYLE = """\
ASH HOUND
Medium Fiend, Lawful Evil
AC 14 Initiative +4 (14)
HP 33 (6d8 + 6)
Speed 50 ft.
MOD SAVE MOD SAVE MOD SAVE
Str 15 +2 +2 Dex 14 +2 +4 Con 12 +1 +1
Int 6 −2 −2 Wis 13 +1 +1 Cha 6 −2 −2
Immunities Fire; Charmed
CR 1/2 (XP 100; PB +2)
Actions
Bite. Melee Attack Roll: +4, reach 5 ft. Hit: 6 (1d8 + 2) Piercing damage.
Bonus Actions
Bay (1/Day). Wisdom Saving Throw: DC 11, each enemy in a 20-foot Emanation originating from the hound.
Failure: The target has the Frightened condition until the start of the hound's next turn.
"""

BITE = Power(
    name="Bite", to_hit=5, reach=5, effects=(Effect(attack=True, damage=(Points("2d6+3", "piercing"),)),)
)


def powers(monster: Monster) -> dict[str, Power]:
    return {power.name: power for power in monster.powers}


@pytest.mark.parametrize(
    "line",
    [
        "Bite: +5 to hit, 2d6+3 piercing",
        "bite +5, 2d6 + 3 Piercing",
        "Bite — 2d6+3 piercing damage, +5 to hit",
        "Bite: attack +5, damage 2d6+3 piercing",
        "Bite. Melee Attack Roll: +5, reach 5 ft. 10 (2d6 + 3) Piercing damage.",
        "***Bite.*** *Melee Weapon Attack:* +5 to hit, reach 5 ft., one target. *Hit:* 10 (2d6 + 3) piercing damage.",
    ],
)
def test_an_attack_however_it_is_written(line: str) -> None:
    assert read_power(line) == BITE


@pytest.mark.parametrize(
    "line",
    [
        "Frost Breath (recharge 5): 30 ft cone, CON save DC 14, 6d8 cold, half",
        "Frost Breath: recharge 5-6, 6d8 cold, DC 14 Con save for half, 30-foot cone",
        "Frost Breath (Recharge 5–6). Constitution Saving Throw: DC 14, each creature in a 30-foot Cone. "
        "Failure: 27 (6d8) Cold damage. Success: Half damage.",
    ],
)
def test_a_save_however_it_is_written(line: str) -> None:
    effect = Effect(save="CON", dc=14, damage=(Points("6d8", "cold"),), half=True)
    assert read_power(line) == Power(name="Frost Breath", recharge=5, area=30, effects=(effect,))


def test_a_save_in_brackets_is_against_the_last_amount() -> None:
    hit, venom = read_power("Sting: +5 to hit, 1d6 piercing plus 2d6 poison (DC 12 CON half)").effects
    assert hit.damage == (Points("1d6", "piercing"),)
    assert venom == Effect(save="CON", dc=12, damage=(Points("2d6", "poison"),), half=True)


def test_being_restrained_ends_with_the_grapple() -> None:
    (effect,) = read_power("Coil: +6 to hit, grappled (escape DC 15) and restrained").effects
    assert effect.gives == (Lingering("grappled", counts_as=("restrained",), escape_dc=15),)


@pytest.mark.parametrize(
    "more",
    [
        " plus 2d6 fire if the target is wet",
        ". If the moon is full, the target takes 2d6 radiant damage and is blinded.",
        ", or 2d8+3 piercing damage if used with two hands",
        ". The target can't be charmed and frightened.",
        ". When it howls, all must make a DC 12 Wisdom saving throw. On a failed save, a creature is stunned.",
    ],
)
def test_what_is_not_understood_is_kept_and_not_guessed_at(more: str) -> None:
    words = f"+5 to hit, 2d6+3 piercing{more}"
    assert read_power(f"Bite: {words}") == replace(BITE, has_more=True, text=words)


def test_a_block_of_2014() -> None:
    tyrant = read_stat_block(OLD_STYLE)
    assert (tyrant.name, tyrant.size, tyrant.type, tyrant.challenge) == (
        "Bog Tyrant",
        "large",
        "monstrosity",
        6,
    )
    assert (tyrant.ac, tyrant.hp, tyrant.hit_dice, tyrant.parry) == (15, 95, "10d10+40", 3)
    assert tyrant.scores == (19, 12, 18, 8, 14, 10)
    assert (tyrant.speeds, tyrant.saves) == ((("walk", 30), ("swim", 40)), (("CON", 7), ("WIS", 5)))
    assert tyrant.boons.resistances == (
        "cold",
        "nonmagical bludgeoning",
        "nonmagical piercing",
        "nonmagical slashing",
    )
    assert (tyrant.legendary_actions, tyrant.legendary_resistances) == (2, 2)
    assert (tyrant.spell_ability, tyrant.spell_dc, tyrant.slots) == ("WIS", 13, (4, 2))
    assert [spell.name for spell in tyrant.spells][-2:] == ["Hold Person", "Mire Step"]
    assert tyrant.multiattack == (("Bite", "Claw", "Claw"),)
    had = powers(tyrant)
    assert had["Bite"].effects[1].gives == (Lingering("poisoned", minutes=1, repeats_save=True),)
    assert (had["Marsh Gas"].recharge, had["Marsh Gas"].area, had["Marsh Gas"].effects[0].half) == (
        5,
        30,
        True,
    )
    assert had["Legendary Bite"] == Power(
        name="Legendary Bite", timing=Timing.LEGENDARY, cost=2, strikes=("Bite",)
    )
    assert [name for name, power in had.items() if power.text] == ["Mud Sense"]
    assert read_stat_block("\n".join(stat_block_lines(tyrant))) == tyrant


@pytest.mark.parametrize("width", [44, 52, 70])
def test_a_block_copied_with_its_wrapping(width: int) -> None:
    wrapped = "\r\n".join(part for line in OLD_STYLE.splitlines() for part in textwrap.wrap(line, width))
    assert read_stat_block(wrapped) == read_stat_block(OLD_STYLE)


@pytest.mark.parametrize("text", [MARKDOWN, NEW_STYLE])
def test_markdown_and_the_layout_of_2024(text: str) -> None:
    hound = read_stat_block(text)
    assert (hound.name, hound.type, hound.ac, hound.hp, hound.challenge) == (
        "Ash Hound",
        "fiend",
        14,
        33,
        0.5,
    )
    assert hound.scores == (15, 14, 12, 6, 13, 6)
    assert "fire" in hound.boons.immunities
    assert powers(hound)["Bite"].effects[0].damage == (Points("1d8+2", "piercing"),)
    assert len(hound.powers) == 2


def test_saves_and_bonus_actions_of_2024() -> None:
    hound = read_stat_block(NEW_STYLE)
    assert (hound.saves, hound.initiative) == ((("DEX", 4),), 4)
    bay = powers(hound)["Bay"]
    assert (bay.timing, bay.per_day, bay.area, bay.around_user, bay.chooses) == (
        Timing.BONUS,
        1,
        20,
        True,
        True,
    )
    assert bay.effects[0].gives == (Lingering("frightened", ends=Ends.SOURCE_START),)


def test_terse_lines_make_a_monster() -> None:
    made = read_stat_block(
        "HP 40, AC 15; CR 3\nResist: fire\nMultiattack: Bite, Claw, Claw\n"
        "Bite: +5 to hit, 2d6+3 piercing; Claw: +5, 1d6 slashing\nSpells: Fire Bolt, Fireball 2/day; DC 14"
    )
    assert (made.hp, made.ac, made.challenge, made.boons.resistances) == (40, 15, 3, ("fire",))
    assert made.multiattack == (("Bite", "Claw", "Claw"),)
    assert made.powers[0] == BITE
    assert (made.spells, made.spell_dc) == (
        (InnateSpell("Fire Bolt"), InnateSpell("Fireball", per_day=2)),
        14,
    )


def test_what_a_new_monster_leaves_out_is_worked_out() -> None:
    made = read_stat_block("HP 120\nSTR 18\nSlam: 2d8+4 bludgeoning")
    assert 4 <= made.challenge <= 9
    assert (made.powers[0].to_hit, made.powers[0].effects[0].attack) == (6, True)


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("2x claw, bite", [("Claw", "Claw", "Bite")]),
        ("Claw x2 and a bite", [("Claw", "Claw", "Bite")]),
        ("It makes two melee attacks or two ranged attacks.", [("Bite/Claw",) * 2, ("Spit",) * 2]),
        ("It makes two attacks, using Claw or Spit in any combination.", [("Claw/Spit",) * 2]),
        (
            "It makes two Claw attacks. It can replace one attack with a use of Spit.",
            [("Claw",) * 2, ("Claw", "Spit")],
        ),
        (
            "It makes a bite and a claw attack. It can use Spit in place of its bite.",
            [("Bite", "Claw"), ("Claw", "Spit")],
        ),
    ],
)
def test_multiattack(text: str, ways: list[tuple[str, ...]]) -> None:
    made = read_stat_block(
        f"HP 9\nMultiattack: {text}\nBite: +3, 1d6\nClaw: +3, 1d4\nSpit: +3, range 30 ft, 1d4"
    )
    assert list(made.multiattack) == ways


def test_breaths_share_the_recharge_of_their_heading() -> None:
    made = read_stat_block(
        "HP 9\nBreath Weapons (Recharge 5-6). One of these.\nIce Breath: DEX save DC 12, 2d6 cold"
    )
    assert powers(made)["Ice Breath"].recharge == 5


def test_lines_change_a_base_and_the_rest_stays() -> None:
    ogre = monsters()["ogre"]
    changed = read_stat_block("HP 90\nAC +2\nResist: fire\nBite: +5 to hit, 2d6+3 piercing", ogre)
    boons = replace(ogre.boons, resistances=("fire",))
    assert changed == replace(ogre, hp=90, hit_dice="", ac=13, boons=boons, powers=(*ogre.powers, BITE))


def test_an_attack_can_be_given_only_new_damage_or_a_new_bonus() -> None:
    club = powers(read_stat_block("greatclub: 3d8+4", monsters()["ogre"]))["Greatclub"]
    assert (club.to_hit, club.effects) == (
        6,
        (Effect(attack=True, damage=(Points("3d8+4", "bludgeoning"),)),),
    )
    club = powers(read_stat_block("Greatclub: +9 to hit", monsters()["ogre"]))["Greatclub"]
    assert (club.to_hit, club.effects[0].damage) == (9, (Points("2d8+4", "bludgeoning"),))


def test_editing_one_number_of_the_written_lines_changes_only_that() -> None:
    behir = monsters()["behir"]
    edited = "\n".join(stat_block_lines(behir)).replace("6d6 acid", "8d6 acid")
    changed = read_stat_block(edited, behir)
    assert "\n".join(stat_block_lines(changed)) == edited
    assert [new.name for old, new in zip(behir.powers, changed.powers, strict=True) if old != new] == [
        "Swallow"
    ]


def test_removing_a_power_takes_it_out_of_the_multiattack() -> None:
    captain = read_stat_block("Remove: pistol", monsters()["banditcaptain"])
    assert (list(powers(captain)), captain.multiattack) == (["Scimitar"], (("Scimitar", "Scimitar"),))
    assert not read_stat_block("Remove: Magic Resistance", monsters()["imp"]).boons.modifiers


def test_words_under_no_name_are_kept() -> None:
    words = "She wears a crown of bones and only ever speaks in riddles."
    assert powers(read_stat_block(words, monsters()["ogre"]))["Notes"].text == words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("AC 15", "needs its hit points"),
        ("HP 0", "HP must be from 1 to 9999"),
        (f"HP {'9' * 5000}", "HP must be from 1 to 9999"),
        ("HP 9\nAC 99", "AC must be from 1 to 40"),
        ("HP 9\nCR 1/3", "CR is 1/8"),
        ("HP 9\nBite: +5 to hit, 999d6 fire", "cannot be rolled"),
        ("HP 9\nBite: +5 to hit, 2d0 fire", "cannot be rolled"),
        ("HP 9\nBite: +500 to hit, 1d6 fire", "bonus must be"),
        ("HP 9\nBite: +5, 1d6\nMultiattack: 20x Bite", "up to 12 attacks"),
        ("HP 9\nBite: +5, " + "1d6 fire + " * 20, "too much at once"),
        ("HP 9\n" + "\n".join(f"Bite {number}: +5, 1d6" for number in range(50)), "up to 40 actions"),
        ("HP 9\nRemove: Tail", "no Tail to remove"),
        ("a\n" * 400, "up to 300 lines"),
        ("x" * (BLOCK_LIMIT + 1), "12,000 characters at most"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_their_cause(text: str, cause: str) -> None:
    with pytest.raises(LongtaleError, match=cause):
        read_stat_block(text)


def test_a_mangled_block_is_read_or_refused() -> None:
    chance = random.Random(15)
    words = f"{OLD_STYLE} {NEW_STYLE} ( ) : ; · / <1> Note: 0 × İ ſ".split(" ")
    read = 0
    for _ in range(150):
        start = chance.randrange(len(words))
        text = " ".join(
            chance.choice(words) if chance.random() < 0.2 else word for word in words[start : start + 70]
        )
        with suppress(LongtaleError):
            made = read_stat_block(text, monsters()["ogre"])
            assert read_stat_block("\n".join(stat_block_lines(made)), made) == made
            read += 1
    assert read > 100
