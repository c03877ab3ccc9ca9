"""A power's numbers in one line."""

import pytest

from bot.domain.dnd5e.powers import Boons, Effect, Ends, Lingering, Modifier, Points, Power, Timing
from bot.engine.rules.dnd5e.power_text import ALL_HP, boons_line, minutes_text, power_line

CLUB = Effect(attack=True, damage=(Points("2d8+4", "bludgeoning"),))


def line(*effects: Effect, **fields) -> str:
    return power_line(Power(name="Thing", effects=effects, **fields))


def test_an_attack_has_its_bonus_reach_and_every_amount():
    rend = Effect(attack=True, damage=(Points("1d10+8", "slashing"), Points("2d4", "fire")))
    assert line(rend, to_hit=14, reach=10) == "+14 to hit, reach 10 ft: 1d10+8 slashing + 2d4 fire"
    assert line(CLUB, to_hit=0, reach=5, range=20).startswith("+0 to hit, reach 5 ft or range 20 ft: ")


def test_a_breath_has_its_recharge_area_and_save():
    breath = Effect(save="DEX", dc=21, damage=(Points("17d6", "fire"),), half=True)
    assert line(breath, recharge=5, area=60) == (
        "Recharge 5–6 · 60 ft area · DEX save DC 21: 17d6 fire, half on a save"
    )
    assert line(breath, recharge=6).startswith("Recharge 6 · ")


def test_a_save_after_a_hit_is_a_step_of_its_own():
    venom = Effect(save="CON", dc=13, gives=(Lingering("poisoned"),))
    assert line(CLUB, venom, to_hit=6, reach=5) == (
        "+6 to hit, reach 5 ft: 2d8+4 bludgeoning; CON save DC 13: poisoned"
    )


@pytest.mark.parametrize(
    ("given", "said"),
    [
        (Lingering("grappled", escape_dc=14, largest="large"), "grappled (up to Large, escape DC 14)"),
        (Lingering("stunned", ends=Ends.SOURCE_END), "stunned until the user's next turn ends"),
        (Lingering("charmed", minutes=60, ends_on=("damage",)), "charmed for 1 hour (damage ends it)"),
        (Lingering("paralyzed", repeats_save=True), "paralyzed (saves again each turn)"),
        (Lingering("Thing", no_healing=True, ends=Ends.THIS_TURN), "no healing for this turn"),
        (
            Lingering("Thing", each_turn=(Points("2d4", "acid"),), ends=Ends.TARGET_END),
            "2d4 acid on its next turn",
        ),
    ],
)
def test_what_lingers_says_how_it_ends(given, said):
    assert line(Effect(gives=(given,))) == said


def test_amounts_that_exclude_each_other_are_joined_by_or():
    bites = (Points("4d4", "piercing", only_if="not bloodied"), Points("2d4", "piercing", only_if="bloodied"))
    assert line(Effect(damage=bites)) == "4d4 piercing if not bloodied or 2d4 piercing if bloodied"


def test_healing_and_what_a_higher_slot_adds():
    cure = Effect(healing=Points("2d8", adds_ability=True, per_slot="2d8"))
    assert line(cure, reach=5) == "reach 5 ft · heals 2d8+mod · each higher slot: +2d8 healing"
    assert line(Effect(healing=Points(ALL_HP))) == "heals fully"
    assert line(Effect(revives=True, healing=Points("1"))) == "revives with 1 HP"


def test_powers_that_are_made_of_others():
    assert line(strikes=("Claw", "Claw", "Bite/Tail")) == "2× Claw, Bite or Tail"
    assert line(casts=("Fireball",), slot=5, per_day=2) == "2/day · casts Fireball at level 5"
    assert line(grants_action=True, spends="Action Surge") == "spends 1 Action Surge · one more action"
    assert line(CLUB, again=Timing.BONUS).endswith("again while it lasts (bonus action)")


def test_a_power_with_no_numbers_has_no_line():
    assert line(has_more=True, text="It hums.") == ""
    assert boons_line(Boons()) == ""


def test_like_changes_are_said_together():
    boons = Boons(
        modifiers=(Modifier("ac", "+1"), Modifier("save", "+1"), Modifier("save", edge=1, only=("magic",))),
        resistances=("cold", "fire"),
        scores=(("STR", 19),),
    )
    assert boons_line(boons) == (
        "+1 to AC and saves, advantage on saves against magic, resists cold/fire, STR at least 19"
    )


def test_a_duration_is_in_its_largest_whole_unit():
    assert [minutes_text(each) for each in (1, 90, 480, 1440)] == ["1 min", "90 min", "8 hours", "1 day"]
