"""Spells made from a player's own text. The spells here are invented, in the manner of each edition."""

import random

import pytest

from bot.domain.dnd5e.powers import Timing
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.written_spells import spell_from_text


def line(text: str, level: int = 1, **known) -> str:
    return power_line(spell_from_text("Homebrew", level, text, **known).power)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("WIS save, 1d8 necrotic", "range 60 ft · WIS save: 1d8 necrotic"),
        ("2d6 psychic, INT save for half", "range 60 ft · INT save: 2d6 psychic, half on a save"),
        ("15ft cone dex save 3d6 Fire", "15 ft area · DEX save: 3d6 fire"),
        ("Spell attack, 1d10 + 2 cold, 120 ft", "spell attack, range 120 ft: 1d10+2 cold"),
        ("Touch. Heals 2d8 + mod", "reach 5 ft · heals 2d8+mod"),
        ("You gain 2d6 Temporary Hit Points.", "2d6 temp HP"),
        ("CON save or poisoned for 1 minute", "range 60 ft · CON save: poisoned for 1 min"),
        (
            "<p>Gravel roars out in a 30-foot <b>cone</b>.</p><p>Each creature there must make a Strength saving "
            "throw. On a failure, it takes 4d6 bludgeoning damage and is knocked prone. Success means half "
            "damage.</p><p>At Higher Levels. The gravel increases by 1d6 for each slot level past 1st.</p>",
            "30 ft area · STR save: 4d6 bludgeoning, half on a save, prone · each higher slot: +1d6 bludgeoning",
        ),
        (
            "Fling a nettle with a ranged spell attack. On a hit, your foe takes 2d4 Piercing damage and 1d6 Poison "
            "damage, and has the &amp;Reference[Poisoned] condition until the end of its next turn.",
            "spell attack, range 60 ft: 2d4 piercing + 1d6 poison, poisoned until its next turn ends",
        ),
        (
            "Each creature of your choice within 10 feet of you makes a Wisdom save or takes 2d6 thunder damage.",
            "10 ft around the user, chosen targets · WIS save: 2d6 thunder",
        ),
    ],
)
def test_what_is_read(text, said):
    assert line(text) == said


def test_a_condition_lasts_as_the_spell_does_and_is_left_out_if_that_is_not_known():
    text = (
        "Pick a Humanoid within range: Wisdom save or be stunned. It retries at the end of each of its turns."
    )
    assert line(text, minutes=1, concentration=True) == (
        "range 60 ft · WIS save (humanoid only): stunned for up to 1 min (saves again each turn)"
    )
    assert line(text) == ""


def test_a_cantrip_grows_only_if_its_text_says_so():
    text = "A knell sounds: Wisdom save or 1d8 necrotic damage."
    assert spell_from_text("Knell", 0, text).grows == ""
    assert (
        spell_from_text("Knell", 0, f"{text} That increases by one die when you reach 5th level.").grows
        == "dice"
    )


def test_a_bigger_die_against_the_wounded():
    text = (
        "Wisdom save or 1d8 necrotic damage. If it is missing any of its hit points, it instead takes 1d12."
    )
    assert line(text).endswith("1d8 necrotic if the target is unhurt or 1d12 necrotic if the target is hurt")


def test_a_smite_is_added_to_a_hit():
    text = "The next time you hit, your blade booms for an extra 2d6 thunder damage."
    assert line(text, timing=Timing.BONUS) == "on a hit · 2d6 thunder"


def test_damage_at_a_later_time_is_not_added():
    text = "A melee spell attack does 3d4 acid damage and 1d4 acid damage at the end of the round."
    assert line(text) == "spell attack, reach 5 ft: 3d4 acid"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3d6 fire",
        "You have advantage on Dexterity saving throws, and falling does 1d6 bludgeoning damage less.",
        "A snare waits. When a creature steps on it, it makes a Dexterity save or takes 2d6 piercing damage.",
        "If you land inside a wall, make a Constitution saving throw or take 4d6 force damage.",
        "Pick one of the following. Ember: Dexterity save or 2d6 fire damage. Rime: it is slowed.",
        "Spines cover you. The attacker makes a Dexterity saving throw or takes 1d6 piercing damage.",
        "A Charisma saving throw decides whether it dances.",
    ],
)
def test_no_effects_is_better_than_wrong_ones(text):
    power = spell_from_text("Homebrew", 2, text).power
    assert (power.effects, power.has_more, power.text) == ((), True, text)


def test_a_long_text_is_kept_whole_and_any_text_is_survived():
    text = "WIS save, 1d8 necrotic. " + "<a [[ &x 1" * 5000
    assert spell_from_text("Long", 1, text).power.text == text
    pieces = [
        "dex save", "ranged spell attack", "2d6", "fire", "damage", ". ", "on a hit", "or be", "prone", "heals",
        "each creature", "20-foot", "cone", "line", "extra", "as you hit", "increases by 1d6 for each slot level",
        "within 5 feet of you", "up to three creatures", "+ mod", "half",
    ]  # fmt: skip
    chance = random.Random(5)
    for _ in range(500):
        text = " ".join(chance.choices(pieces, k=12)).strip()
        assert spell_from_text("Noise", 1, text, timing=chance.choice(list(Timing))).power.text == text
