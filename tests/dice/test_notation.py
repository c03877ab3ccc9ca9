import operator
from fractions import Fraction
from itertools import product
from math import comb
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.domain.errors import LongtaleError
from bot.engine.rules.dice import throw
from bot.engine.rules.dice_notation import heeding, parse
from bot.engine.rules.dice_requests import RollRequest, read_request
from tests.state.test_dice import SHEET, Loaded, d

TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "=": operator.eq}


@pytest.mark.parametrize(
    ("typed", "faces", "line"),
    [
        ("d20>=15", d(20, 15), "d20 [15] = 15 vs 15: success"),
        ("d20 > 15", d(20, 15), "d20 [15] = 15 vs more than 15: failure"),
        ("d100<=65", d(100, 65), "d100 [65] = 65 vs 65 or less: success"),
        ("d100 ≤ 65% spot", d(100, 66), "spot: d100 [66] = 66 vs 65 or less: failure"),
        ("d100<65", d(100, 65), "d100 [65] = 65 vs less than 65: failure"),
        ("d6=3", d(6, 3), "d6 [3] = 3 vs exactly 3: success"),
        ("d20+dex≥15 # room 5", d(20, 12), "room 5: d20 [12] + 3 DEX = 15 vs 15: success"),
        ("d20>=15 [hide]", d(20, 2), "hide: d20 [2] = 2 vs 15: failure"),
        ("2d6+1>=4", d(6, 1, 2), "2d6 [1, 2] + 1 = 4 vs 4: success"),
        ("2d6>=7", d(6, 3, 4), "2d6 [3, 4] = 7 vs 7: success"),
        ("3d6<=6", d(6, 3, 4, 1), "3d6 [3, 4, 1] = 8 vs 6 or less: failure"),
        ("(2d6)>=5", d(6, 3, 4), "(2d6 [3, 4]) = 7 vs 5: success"),
        ("2d20kh1>=15", d(20, 3, 16), "2d20kh1 [16; dropped 3] = 16 vs 15: success"),
        ("d20 adv >=15", d(20, 3, 16), "2d20kh1 [16; dropped 3] = 16 vs 15: success"),
        ("d20<=12 adv", d(20, 3, 16), "2d20kl1 [3; dropped 16] = 3 vs 12 or less: success"),
        ("5d10>=8", d(10, 8, 7, 10, 9, 1), "5d10>=8 [8, 7, 10, 9, 1] = 3 successes"),
        ("2d6=6 luck", d(6, 6, 1), "luck: 2d6=6 [6, 1] = 1 success"),
        ("2d6r1>4", d(6, 1, 5, 2), "2d6r=1>4 [5, 2] = 1 success"),
        ("3W6+w4", d(6, 1, 2, 3) + d(4, 4), "3d6 [1, 2, 3] + d4 [4] = 10"),
    ],
)
def test_a_roll_is_compared_or_counted(typed, faces, line):
    assert throw(parse(typed, SHEET), Loaded(faces)).line == line


@pytest.mark.parametrize("typed", ["3d6!>=5", "2d6ro<=2", "3d6 e >= 5", "d20 # hit >= 15"])
def test_an_operators_test_and_a_label_are_no_comparison(typed):
    assert parse(typed).target is None


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("d20>=", "one whole number"),
        ("d20>=d6", "one whole number"),
        ("d20>=1d6", "one whole number"),
        ("d20>=1.5", "one whole number"),
        ("d20>=15+2", "cannot tell"),
        ("d20>5<10", "one comparison"),
        ("d20>=99999999", "at most"),
        ("4d6kh3>=5", "counts dice or"),
        ("5d10!10>=8", "counts dice or"),
        ("d20=5 adv", "neither die"),
        ("11#d6", "1 to 10 times"),
        ("0#d6", "1 to 10 times"),
        ("d20 find the secret", "whether that roll is secret"),
    ],
)
def test_what_could_mean_two_things_is_refused(typed, cause):
    with pytest.raises(LongtaleError, match=cause):
        parse(read_request(typed).dice)


def test_a_labels_advantage_keeps_the_lower_die_where_low_is_good():
    assert parse(heeding("d20<=9", "Hide with advantage")).keeps == {"kl1"}
    assert heeding("d20<=9 adv", "Hide with advantage") == "d20<=9 adv"


@pytest.mark.parametrize(
    ("typed", "times", "is_secret", "label"),
    [
        ("6#4d6kh3", 6, False, ""),
        ("2 # d20 # room 5", 2, False, "room 5"),
        ("d20 # room 5", 1, False, "room 5"),
        ("d20 SECRET", 1, True, ""),
        ("2#d20 hide, in secret", 2, True, "hide"),
        ("d20 secret adv", 1, True, ""),
        ("d20 secret # the secret", 1, True, "the secret"),
        ("d20 # room 5 secret", 1, True, "room 5"),
        ("d20 # find the secret", 1, False, "find the secret"),
        ("d20 secret door", 1, False, "secret door"),
    ],
)
def test_repeats_and_secrecy_come_off_the_ends(typed, times, is_secret, label):
    request = read_request(typed)
    assert (request.times, request.is_secret, parse(request.dice).label) == (times, is_secret, label)


def test_a_stat_called_secret_is_a_stat():
    assert read_request("d20 + secret") == RollRequest("d20 + secret")


def every_roll(typed, count, sides):
    formula = parse(typed)
    return [throw(formula, Loaded(d(sides, *faces))) for faces in product(range(1, sides + 1), repeat=count)]


@settings(max_examples=40)
@given(
    st.integers(1, 3), st.integers(2, 6), st.integers(0, 3), st.sampled_from(list(TESTS)), st.integers(0, 20)
)
def test_a_total_succeeds_at_its_exact_odds(count, sides, plus, sign, number):
    def ways(total):
        spare = total - count
        return sum(
            (-1) ** k * comb(count, k) * comb(spare - k * sides + count - 1, count - 1)
            for k in range(spare // sides + 1)
        )

    rolls = every_roll(f"{count}d{sides}+{plus}{sign}{number}", count, sides)
    passing = [total for total in range(count, count * sides + 1) if TESTS[sign](total + plus, number)]
    assert sum(each.result.succeeds for each in rolls) == sum(map(ways, passing))


@settings(max_examples=40)
@given(st.integers(2, 3), st.integers(2, 6), st.sampled_from(list(TESTS)), st.integers(1, 6))
def test_counted_successes_are_binomial(count, sides, sign, number):
    chance = Fraction(sum(TESTS[sign](face, number) for face in range(1, sides + 1)), sides)
    rolls = every_roll(f"{count}d{sides}{sign}{number}", count, sides)
    assert {each.counts_successes for each in rolls} == {0 < chance < 1}
    for hits in range(count + 1) if 0 < chance < 1 else ():
        odds = Fraction(sum(each.total == hits for each in rolls), len(rolls))
        assert odds == comb(count, hits) * chance**hits * (1 - chance) ** (count - hits)


def test_a_difficulty_is_how_many_dice_must_pass_or_the_same_number():
    assert throw(parse("2d6>=5"), Loaded(d(6, 5, 1)), difficulty=2).verdict == "vs 2: failure"
    assert throw(parse("d100<=65"), Loaded(d(100, 23)), difficulty=65).result.succeeds
    with pytest.raises(LongtaleError, match="same number"):
        throw(parse("d100<=65"), Random(1), difficulty=30)
    with pytest.raises(LongtaleError, match="how many must pass"):
        throw(parse("2d6>=6"), Random(1), difficulty=6)
