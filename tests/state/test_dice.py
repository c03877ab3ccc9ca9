from itertools import permutations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.errors import LongtaleError
from bot.domain.state import Entry, Section
from bot.engine.rules.dice import throw
from bot.engine.rules.dice_notation import parse
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.characters import starter

STATS = {
    "DEX": "+3",
    "STR": "16 (+3)",
    "CHA": "−1",
    "WIS": "14",
    "Sleight of Hand": "+5",
    "Fight": "d8",
    "Class": "Rogue",
}
SHEET = entries.put(starter("Mira"), *(Entry(Section.STAT, name, text=text) for name, text in STATS.items()))


class Loaded(Random):
    """Dice that fall as they are told."""

    def __new__(cls, faces):
        return super().__new__(cls)

    def __init__(self, faces):
        self.faces = list(faces)

    def random(self):
        sides, face = self.faces.pop(0)
        return (face - 0.5) / sides


def d(sides, *faces):
    return [(sides, face) for face in faces]


@pytest.mark.parametrize(
    ("typed", "faces", "total", "label"),
    [
        ("d20", d(20, 7), 7, ""),
        (" 1D20 + 5 ", d(20, 7), 12, ""),
        ("１ｄ２０＋５", d(20, 7), 12, ""),
        ("`d20−2`", d(20, 7), 5, ""),
        ("4d6kh3", d(6, 1, 4, 6, 3), 13, ""),
        ("4d6dl1", d(6, 1, 4, 6, 3), 13, ""),
        ("2d20kl1", d(20, 15, 4), 4, ""),
        ("d20 adv", d(20, 4, 15), 15, ""),
        ("d20+2 with disadvantage", d(20, 4, 15), 6, ""),
        ("d20 adv dis", d(20, 4), 4, ""),
        ("d20+d4 stealth adv", d(20, 4, 15) + d(4, 2), 17, "stealth"),
        ("3d6!", d(6, 6, 2, 1, 3), 12, ""),
        ("4dF", d(6, 6, 6, 3, 1), 1, ""),
        ("d%", d(10, 5, 3), 42, ""),
        ("(2d6+1)*2", d(6, 2, 3), 12, ""),
        ("10-d4-2", d(4, 3), 5, ""),
        ("d20+dex", d(20, 7), 10, ""),
        ("d20 + Dexterity sneak past", d(20, 7), 10, "sneak past"),
        ("d20+str+cha", d(20, 7), 9, ""),
        ("d20-cha", d(20, 7), 8, ""),
        ("d20+sleight of hand, the purse", d(20, 7), 12, "the purse"),
        ("fight+1", d(8, 6), 7, ""),
        ("2d6 damage", d(6, 2, 3), 5, "damage"),
        ("d20 # d20 [20] = 20", d(20, 7), 7, "d20 20 20"),
        ("d20 # room 5", d(20, 7), 7, "room 5"),
        ("2d8 ! frost bite", d(8, 8, 2), 10, "frost bite"),
        ("d20+2 ! climb, adv", d(20, 4, 15), 17, "climb"),
        ("2d8! frost", d(8, 8, 1, 2), 11, "frost"),
        ("2d8 ! + 1", d(8, 8, 1, 2), 12, ""),
        ("2d8 e", d(8, 8, 1, 2), 11, ""),
        ("2d8 ie fire", d(8, 8, 1, 2), 11, "fire"),
        ("4d6 d1", d(6, 1, 4, 6, 3), 13, ""),
        ("4d6 kh 3", d(6, 1, 4, 6, 3), 13, ""),
        ("2d6 ro <= 2", d(6, 2, 1, 5), 6, ""),
        ("2d6r1r2", d(6, 2, 1, 3, 5), 8, ""),
        ("5d6dl1dh1", d(6, 1, 2, 3, 4, 6), 9, ""),
        ("5d6kh3kl1", d(6, 1, 2, 3, 4, 6), 3, ""),
        ("4d6[strength]kh3", d(6, 1, 4, 6, 3), 13, ""),
        ("d8 [cut] + 2 [ring] smite", d(8, 5), 7, "smite"),
        ("d20+1 [stealth]", d(20, 7), 8, "stealth"),
        ("d20 [stealth] - past the guard", d(20, 7), 7, "stealth - past the guard"),
        ("d20[room #5]+2", d(20, 7), 9, ""),
        ("d20+3 climb advantage check", d(20, 4, 15), 18, "climb check"),
        ("d20 stealth (disadvantage) in mail", d(20, 4, 15), 4, "stealth in mail"),
        ("d20[adv]+d4[bless]", d(20, 4, 15) + d(4, 2), 17, ""),
        ("d20+5 [climb, w/ adv]", d(20, 4, 15), 20, "climb"),
        ("d20+5dis", d(20, 4, 15), 9, ""),
        ("d20ro1 adv", d(20, 1, 4, 15), 15, ""),
        ("2d20kh1 climb advantage check", d(20, 4, 15), 15, "climb check"),
        ("d20 # advantage +5 ! kh1", d(20, 7), 7, "advantage +5 ! kh1"),
        ("4dF create an advantage", d(6, 6, 6, 3, 1), 1, "create an advantage"),
        ("d20 disarm the adventurer", d(20, 7), 7, "disarm the adventurer"),
        ("d20 error", d(20, 7), 7, "error"),
        ("d20 e-mail", d(20, 7), 7, "e-mail"),
    ],
)
def test_dice_as_players_type_them(typed, faces, total, label):
    dice = Loaded(faces)
    roll = throw(parse(typed, SHEET), dice)
    assert (roll.total, roll.label, dice.faces) == (total, label, [])


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1d20 5", "cannot tell"),
        ("d20 d6", "cannot tell"),
        ("d20 attack +5", "cannot tell"),
        ("d20 plus 5", "cannot tell"),
        ("d20 dex", "To add dex"),
        ("999999d6", "100 dice"),
        ("60d6+60d6", "100 dice"),
        ("d" + "9" * 5000, "200 characters"),
        ("d99999", "10,000 sides"),
        ("d0", "sides"),
        ("d20+1.5", "cannot read"),
        ("d20+", "not finished"),
        ("", "not finished"),
        ("5+5", "no dice"),
        ("2d6kh3", "more dice than"),
        ("2d6 adv", "one plain die"),
        ("d1!", "for ever"),
        ("d6/0", "zero"),
        ("d20+luck", "no stat called"),
        ("d20+wis", "score or a modifier"),
        ("d20+class", "neither a number"),
        ("12d6ra6", "“ra6”"),
        ("4d6kh3 mi2", "“mi2”"),
        ("4d6 r1t5", "“t5”"),
        ("8d6 d4", "two things"),
        ("4d6 strength r1", "straight after their dice"),
        ("4d6r1r4", "do not go together"),
        ("4d6kh2dl2", "more dice than"),
        ("d20 [5]", "cannot tell"),
        ("d20 press the advantage", "second die"),
        ("d20 no advantage", "second die"),
        ("d20[without advantage]+1", "second die"),
        ("d20 climb advantge", "second die"),
        ("2d6 climb advantage check", "one plain die"),
        ("2d20kh1 at disadvantage", "one plain die"),
        ("100d10000r<10000", "for ever"),
    ],
)
def test_what_is_ambiguous_or_huge_is_refused(typed, cause):
    with pytest.raises(LongtaleError, match=cause):
        throw(parse(typed, SHEET), Random(1))


@pytest.mark.parametrize("gap", ["", " "])
@pytest.mark.parametrize("operators", [("r1", "!", "kh3"), ("ro<3", "e6", "k3"), ("rr1", "ie", "dl1")])
def test_operators_chain_in_any_order(operators, gap):
    rolls = {throw(parse(gap.join(["5d6", *order]) + "+2"), Random(3)) for order in permutations(operators)}
    (roll,) = rolls
    assert all(part in roll.working for part in ("r", "!", "dropped"))


def test_a_term_shows_its_label_which_cannot_pass_for_a_result():
    roll = throw(parse("1d8[cut]+2d4[x) = 20]"), Loaded(d(8, 5) + d(4, 1, 3)))
    assert roll.line == "d8 [5] (cut) + 2d4 [1, 3] (x 20) = 9"


@given(
    st.sampled_from(["d20", "d20+3", "d20+dex", "d20+d4"]),
    st.sampled_from([" {}", " ! {}", " [{}]", "[{}]+1", ", {}", " ({})"]),
    st.sampled_from(["", "climb ", "climb, ", "with ", "climb/", "take ", "the "]),
    st.sampled_from(["adv", "Advantage", "dis", "disadv", "DISADVANTAGE", "dis-advantage"]),
    st.sampled_from(["", " check", ", quickly", "!", ".", " of rope"]),
)
def test_advantage_is_obeyed_or_refused_unless_it_is_after_a_hash(dice, form, before, word, after):
    label = form.format(before + word + after)
    assert parse(f"{dice} #{label}", SHEET).code == parse(dice, SHEET).code
    try:
        formula = parse(dice + label, SHEET)
    except LongtaleError:
        return
    assert formula.keeps == {"kl1" if word.lower().startswith("dis") else "kh1"}


@given(
    st.lists(st.tuples(st.sampled_from("+-*"), st.integers(1, 9), st.booleans()), max_size=6),
    st.sampled_from(["", " "]),
)
def test_the_total_is_the_arithmetic(terms, gap):
    typed = "3d1" + "".join(f"{gap}{sign}{gap}{count}{'d1' * is_dice}" for sign, count, is_dice in terms)
    assert throw(parse(typed), Random(1)).total == eval(typed.replace("d1", ""))


@given(
    st.lists(st.sampled_from([*"d0126+-*/()!%F x<>=e[]#", "kh", "r", "adv", "dex", "d6", "2d20"]), max_size=9)
)
def test_anything_is_either_rolled_or_refused(pieces):
    try:
        roll = throw(parse("d6" + "".join(pieces), SHEET), Random(1))
    except LongtaleError:
        return
    assert f"= {roll.total:d}" in roll.line
