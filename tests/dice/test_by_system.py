from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.errors import LongtaleError
from bot.domain.results import Grade
from bot.engine.rules import dice, dice_notation, dice_systems
from bot.engine.rules.dice_losses import throw_loss
from bot.engine.rules.dice_requests import read_request
from bot.engine.rules.dice_skills import read_skill
from bot.engine.rules.systems import SHIPPED, shipped_system
from bot.engine.state.typed_rolls import read_roll
from tests.dice.helpers import Falling, sheet_of, thrown

SHEET = sheet_of(Spot_Hidden="65", Stealth="+2", Prowl="2", Body="3", Brawl="2", Hit_hard="1", Wits="+1")


@pytest.mark.parametrize(
    ("key", "typed", "difficulty", "faces", "line"),
    [
        ("action-pool", "3d6 prowl", None, (2, 5, 1), "prowl: 3d6 [2, 5, 1] = 5: partial success"),
        ("action-pool", "2W6", 10, (6, 6), "2d6 [6, 6] = 6: critical success"),
        ("action-pool", "0d6", None, (6, 2), "0d6 [2; dropped 6] = 2: bad outcome"),
        ("moves", "2d6+wits", 12, (3, 3), "2d6 [3, 3] + 1 Wits = 7: weak hit"),
        ("moves", "3+2d6-1", None, (4, 4), "3 + 2d6 [4, 4] - 1 = 10: strong hit"),
        ("fate", "4dF+2", None, (3, 3, 2, 2), "4dF [+, +, 0, 0] + 2 = 4 (Great)"),
        ("fate", "4dF+2", 2, (3, 3, 2, 2), "4dF [+, +, 0, 0] + 2 = 4 (Great) vs 2: success, 2 shifts"),
        ("fate", "4dF", 1, (3, 3, 2, 2), "4dF [+, +, 0, 0] = 2 (Fair) vs 1: success, 1 shift"),
        ("success-pool", "3d10", 2, (8, 10, 2), "3d10>=8 [8, 10, 2] = 3 successes vs 2: success"),
        ("success-pool", "2d10>=8", None, (1, 2), "2d10>=8 [1, 2] = 0 successes vs 1: botch"),
        ("percentile", "d100<=65", None, (3, 2), "d100 [23] = 23 vs 65: hard success"),
        ("percentile", "d%", 65, (3, 8), "d100 [83] = 83 vs 65: failure"),
        ("percentile", "d100 bonus", None, (3, 8, 2), "d100 bonus [23; dropped 83] = 23"),
        ("percentile", "2 penalty", None, (3, 1, 8, 2), "d100 penalty [83; dropped 13, 23] = 83"),
        ("percentile", "d100 adv", 30, (3, 8, 2), "d100 bonus [23; dropped 83] = 23 vs 30: success"),
        ("percentile", "d100 <= 5 bonus", None, (3, 8, 0), "d100 bonus [3; dropped 83] = 3 vs 5: success"),
        ("percentile", "d100<=30 bonus penalty", None, (3, 2), "d100 [23] = 23 vs 30: success"),
    ],
)
def test_a_system_reads_its_own_dice(key, typed, difficulty, faces, line):
    assert thrown(key, typed, Falling(*faces), difficulty=difficulty).line == line


@pytest.mark.parametrize(
    ("key", "typed", "difficulty"),
    [
        ("longtale", "d20+wits", 13),
        ("longtale", "d100 bonus", 65),
        ("action-pool", "3d6+0", None),
        ("action-pool", "3d6>=5", None),
        ("moves", "2d6*2", None),
        ("moves", "2d6+d4", None),
        ("moves", "2d6+1>=7", None),
        ("success-pool", "5d10>=6", None),
        ("percentile", "d100", None),
        ("percentile", "d6 damage bonus", 4),
    ],
)
def test_any_other_roll_is_general_dice(key, typed, difficulty):
    general = dice.throw(dice_notation.parse(typed, SHEET), Random(4), difficulty=difficulty)
    assert thrown(key, typed, Random(4), difficulty=difficulty) == general


def test_a_difficulty_is_never_read_backwards_in_a_roll_under_system():
    for typed in ("d100+10", "2d100kl1"):
        roll = thrown("percentile", typed, Random(2), difficulty=50)
        assert roll.result.succeeds == (roll.total <= 50)


def test_a_labels_advantage_is_heeded_in_dice_that_only_the_system_reads():
    assert (
        dice_systems.heeding("d100 bonus", "Hide (adv)", None, shipped_system("percentile"))
        == "d100 bonus adv"
    )
    assert dice_systems.heeding("0d6", "Hide", None, shipped_system("action-pool")) == "0d6"


@pytest.mark.parametrize(
    ("key", "typed", "meant"),
    [
        ("percentile", "spot", ("Spot Hidden", None, 0, 0, "")),
        ("percentile", "Spot Hidden hard", ("Spot Hidden", 2, 0, 0, "")),
        ("percentile", "spot hidden (extreme), 2 bonus dice", ("Spot Hidden", 5, 2, 0, "")),
        ("percentile", "spot hidden penalty # the desk", ("Spot Hidden, the desk", None, -1, 0, "")),
        ("percentile", "san 1/1D6", ("Sanity", None, 0, 0, "1/1d6")),
        ("percentile", "sanity 1d4 / 2d10+1 bonus", ("Sanity", None, 1, 0, "1d4/2d10+1")),
        ("longtale", "stealth (adv) +1 vs 13", ("Stealth", 13, 1, 1, "")),
        ("longtale", "dexterity with disadvantage", ("DEX", None, -1, 0, "")),
        ("longtale", "stealth>=15", ("Stealth", 15, 0, 0, "")),
        ("longtale", "hit hard", ("Hit hard", None, 0, 0, "")),
        ("longtale", "hit hard hard", ("Hit hard", 13, 0, 0, "")),
        ("action-pool", "prowl +1", ("Prowl", None, 1, 0, "")),
        ("action-pool", "prowl-1d", ("Prowl", None, -1, 0, "")),
        ("success-pool", "body+brawl hard", ("Body + Brawl", 2, 0, 0, "")),
        ("moves", "read the scene +1", ("Read the scene", None, 0, 1, "")),
        ("fate", "stealth vs good", ("Stealth", 3, 0, 0, "")),
    ],
)
def test_a_skill_is_read_with_its_terms(key, typed, meant):
    skill = read_skill(typed, SHEET, shipped_system(key))
    assert (skill.label, skill.difficulty, skill.edge, skill.bonus, skill.loss) == meant


@pytest.mark.parametrize(
    ("key", "typed", "cause"),
    [
        ("longtale", "0d6", "from 1 to"),
        ("longtale", "juggling", "nothing called"),
        ("longtale", "stealth (no adv)", "nothing called"),
        ("longtale", "stealth bonus", "no bonus or penalty"),
        ("longtale", "stealth +1d", "no pool"),
        ("longtale", "2#stealth", "rolled once"),
        ("longtale", "10#11d6", "100 dice"),
        ("action-pool", "0d6+1", "lower of two"),
        ("action-pool", "prowl vs 4", "no difficulty"),
        ("percentile", "d100 3 bonus", "2 at most"),
        ("percentile", "d100+10 bonus", "go with a plain"),
        ("percentile", "d100 no bonus", "go with a plain"),
        ("percentile", "spot hard extreme", "not both"),
        ("percentile", "spot 1/1d6", "no loss"),
        ("percentile", "san 1/1d0", "sides"),
        ("percentile", "san 1/1d6 secret", "cannot be secret"),
    ],
)
def test_what_a_system_cannot_read_is_refused(key, typed, cause):
    with pytest.raises(LongtaleError, match=cause):
        read_roll(read_request(typed), SHEET, shipped_system(key))


def test_a_loss_follows_the_grade():
    amounts = [throw_loss("1/2d1+3", grade, Random(1)).amount for grade in (Grade.CRITICAL, Grade.FAILURE)]
    assert amounts == [1, 5]
    assert throw_loss("0/2d10-d4", Grade.FUMBLE, Random(1)).amount == 19


@settings(max_examples=400)
@given(
    st.sampled_from(SHIPPED),
    st.sampled_from(["d100", "2d6", "0d6", "4dF", "5d10", "spot", "san", "2", "3#", "-", "(", ""]),
    st.lists(
        st.sampled_from([*" 12+-/()#<=≥w", " bonus", " adv", " hard", " secret", "d6", " vs "]), max_size=6
    ),
)
def test_anything_is_either_rolled_or_refused(key, start, pieces):
    try:
        meant = read_roll(read_request(start + "".join(pieces)), SHEET, shipped_system(key))
        assert not isinstance(meant, dice_systems.TableDice) or dice_systems.throw(meant, Random(1)).line
    except LongtaleError:
        return
