"""Each system's odds, counted over every way that its dice can fall, against values worked out another way."""

from collections import Counter
from fractions import Fraction
from math import comb
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.results import Grade
from bot.engine.rules.checks import throw_check
from bot.engine.rules.ratings import Rating
from bot.engine.rules.systems import SHIPPED, shipped_system


class Odometer(Random):
    """Gives each sequence of faces in turn."""

    def __init__(self):
        super().__init__(0)
        self.faces, self.at = [], 0

    def randint(self, low, high):
        if self.at == len(self.faces):
            self.faces.append([low, low, high])
        self.at += 1
        return self.faces[self.at - 1][0]

    def turn(self):
        self.at = 0
        for die in reversed(self.faces):
            die[0] = die[0] + 1 if die[0] < die[2] else die[1]
            if die[0] != die[1]:
                return True
        return False


def odds(key, value, **terms):
    """The chance of each of the system's words for an outcome."""
    rule, dice, seen = shipped_system(key).check, Odometer(), Counter()
    while not seen or dice.turn():
        seen[throw_check(rule, Rating("x", value), dice, **terms).reading.name] += 1
    return Counter({name: Fraction(count, seen.total()) for name, count in seen.items()})


def at_least(face, sides):
    return Fraction(min(max(sides + 1 - face, 0), sides), sides)


@given(st.integers(-2, 6), st.sampled_from([10, 13, 16, 20]), st.integers(-2, 2))
def test_longtale(stat, difficulty, edge):
    def reach(face):
        one = at_least(face, 20)
        return 1 - (1 - one) ** 2 if edge > 0 else one**2 if edge < 0 else one

    found, need = odds("longtale", stat, difficulty=difficulty, edge=edge), difficulty - stat
    assert found["success"] + found["success with a windfall"] == reach(need)
    assert found["success with a windfall"] == (reach(20) if need <= 20 else 0)
    assert found["failure with a complication"] == 1 - reach(2)
    assert found["near miss"] == reach(need - 2) - reach(need)


@given(st.integers(5, 95), st.sampled_from([1, 2, 5]), st.integers(-2, 2))
def test_percentile(skill, divisor, edge):
    def at_most(target):
        """The units die is shared, so the tens dice are independent only once that is known."""
        total = Fraction(0)
        for units in range(10):
            one = Fraction(sum((10 * tens + units or 100) <= target for tens in range(10)), 10)
            total += 1 - (1 - one) ** (1 + edge) if edge >= 0 else one ** (1 - edge)
        return total / 10

    found, target = odds("percentile", skill, difficulty=divisor, edge=edge), skill // divisor
    extreme = found["critical success"] + found["extreme success"]
    assert found["critical success"] == at_most(1)
    assert extreme == at_most(skill // 5)
    assert extreme + found["hard success"] == at_most(min(skill // 2, target))
    assert extreme + found["hard success"] + found["success"] == at_most(target)
    assert found["fumble"] == 1 - at_most(95 if target < 50 else 99)


@pytest.mark.parametrize("pool", range(-1, 6))
def test_action_pool(pool):
    found, sixth = odds("action-pool", pool), Fraction(1, 6)
    if pool <= 0:
        assert found == {
            "full success": sixth**2,
            "partial success": Fraction(8, 36),
            "bad outcome": Fraction(3, 4),
        }
        return
    one_six = pool * sixth * (1 - sixth) ** (pool - 1)
    assert found["bad outcome"] == Fraction(1, 2) ** pool
    assert found["full success"] == one_six
    assert found["critical success"] == 1 - (1 - sixth) ** pool - one_six


@pytest.mark.parametrize("stat", range(-2, 5))
def test_moves(stat):
    def reach(total):
        return Fraction(sum(6 - abs(each - 7) for each in range(2, 13) if each + stat >= total), 36)

    found = odds("moves", stat)
    assert (found["strong hit"], found["weak hit"], found["miss"]) == (
        reach(10),
        reach(7) - reach(10),
        1 - reach(7),
    )


@pytest.mark.parametrize(("pool", "needed"), [(0, 1), (1, 1), (2, 1), (3, 2), (3, 4), (4, 1)])
def test_success_pool(pool, needed):
    count = max(pool, 1)

    def reach(successes):
        """A die is a 10 one time in ten, and an 8 or a 9 twice."""
        return sum(
            comb(count, tens)
            * comb(count - tens, hits)
            * Fraction(2**hits * 7 ** (count - tens - hits), 10**count)
            for tens in range(count + 1)
            for hits in range(count + 1 - tens)
            if 2 * tens + hits >= successes
        )

    found = odds("success-pool", pool, difficulty=needed)
    assert found["critical success"] == reach(needed + 3)
    assert found["success"] == reach(needed) - reach(needed + 3)
    assert found["botch"] == Fraction(7**count - 6**count, 10**count)


@given(st.integers(0, 5), st.integers(-1, 6), st.integers(0, 2))
def test_fate(skill, difficulty, invokes):
    ways = dict(zip(range(-4, 5), (1, 4, 10, 16, 19, 16, 10, 4, 1), strict=True))

    def reach(shifts):
        return Fraction(
            sum(n for dice, n in ways.items() if dice + skill + 2 * invokes - difficulty >= shifts), 81
        )

    found = odds("fate", skill, difficulty=difficulty, edge=invokes)
    assert (found["success with style"], found["success"]) == (reach(3), reach(1) - reach(3))
    assert (found["tie"], found["failure"]) == (reach(0) - reach(1), 1 - reach(0))


@given(st.sampled_from(SHIPPED), st.integers(1, 60), st.integers())
def test_an_edge_keeps_the_first_dice_and_is_never_worse(key, value, seed):
    rule = shipped_system(key).check
    plain, better = (
        throw_check(rule, Rating("x", value), Random(seed), difficulty=rule.difficulty, edge=edge)
        for edge in (0, 1)
    )
    assert better.terms[0].faces[: len(plain.terms[0].faces)] == plain.terms[0].faces
    if plain.reading.grade is not Grade.FAILURE:  # one more die can turn a failure into a botch
        assert list(Grade).index(better.reading.grade) >= list(Grade).index(plain.reading.grade)
