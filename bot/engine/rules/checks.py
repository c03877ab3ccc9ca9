"""Throws a check and reads it, by a game system's rule.

Dice are drawn in a fixed order, with those for an edge last. So the same random source with more or less edge gives
the same first dice, which is what lets a roll be corrected without being rolled again.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from bot.domain.errors import LongtaleError
from bot.domain.game_system import CheckRule, Mechanic
from bot.domain.phrases import Listed
from bot.domain.results import Grade, Reading, RolledTerm, RollResult
from bot.engine.rules.dice_limits import DICE_LIMIT
from bot.engine.rules.ratings import Rating, by_name
from bot.engine.text import clip

_PERCENTILE = 100


def throw_check(
    rule: CheckRule,
    rating: Rating,
    random: Random,
    *,
    difficulty: int | None = None,
    edge: int = 0,
    bonus: int = 0,
    label: str = "",
) -> RollResult:
    """Throw a check. `edge` is dice of advantage, or below 0 of disadvantage, and `bonus` adds to the rating.

    With no difficulty, a system that compares with one gives only the total.
    """
    edge = min(max(edge, -rule.most_edge), rule.most_edge)
    if rule.mechanic is Mechanic.TOTAL:
        roll = _total(rule, rating, random, edge, bonus, difficulty)
    elif rule.mechanic is Mechanic.ROLL_UNDER:
        roll = _roll_under(rule, max(rating.value + bonus, 0), random, edge, difficulty or 1)
    elif rule.mechanic is Mechanic.HIGHEST:
        roll = _highest(rule, min(rating.value + bonus + edge, DICE_LIMIT), random)
    else:
        roll = _successes(rule, min(max(rating.value + bonus + edge, 1), DICE_LIMIT), random, difficulty)
    return replace(roll, label=label or (rating.move.name if rating.move else rating.name))


def read_difficulty(rule: CheckRule, typed: str) -> int | None:
    """Read a difficulty given as a number or by the system's word. With none, it is the usual one."""
    if rule.difficulty is None or not typed.strip():
        return rule.difficulty
    named = rule.difficulties | rule.ladder
    if (found := by_name(named, typed)) is not None:
        return found
    number = typed.strip().removeprefix("+")
    is_number = number.removeprefix("-").isdecimal() and len(number) < 7
    if is_number and (rule.mechanic is not Mechanic.ROLL_UNDER or int(number) in (1, *named.values())):
        return int(number)
    ways = [*named, *(["a number"] if rule.mechanic is not Mechanic.ROLL_UNDER else [])]
    raise LongtaleError(
        "“{typed}” is no difficulty in this game. Give {ways}.",
        typed=clip(typed, 30),
        ways=Listed(ways or ["none"], "or"),
    )


def _faces(rule: CheckRule, count: int, random: Random) -> list[int]:
    shift = 2 * rule.dice.endswith("F")
    return [random.randint(1, rule.sides) - shift for _ in range(count)]


def _keeping(rule: CheckRule, faces: Sequence[int], kept: int, *, highest: bool) -> tuple[RolledTerm, int]:
    """The dice as a term, and the sum of those that are kept."""
    places = sorted(range(len(faces)), key=faces.__getitem__, reverse=highest)
    die = rule.dice[rule.dice.index("d") :]
    shown = f"{len(faces)}{die}" if len(faces) > 1 else die
    shown += f"k{'h' if highest else 'l'}{kept}" if kept < len(faces) else ""
    term = RolledTerm(shown, tuple(faces), tuple(sorted(places[kept:])), is_fate=die == "dF")
    return term, sum(faces[place] for place in places[:kept])


def _band(rule: CheckRule, margin: int) -> Reading:
    """The first band that the margin reaches."""
    place = next(
        (n for n, each in enumerate(rule.bands[:-1]) if margin >= (each.at_least or 0)), len(rule.bands) - 1
    )
    return _reading(rule, place, margin)


def _reading(rule: CheckRule, place: int, margin: int) -> Reading:
    band = rule.bands[place]
    return Reading(band.grade, band.name, len(rule.bands) - 1 - place, margin, rule.margin_name)


def _critical(rule: CheckRule, reading: Reading) -> Reading:
    return replace(reading, grade=Grade.CRITICAL, name=rule.critical_name, rank=len(rule.bands))


def _fumble(rule: CheckRule, reading: Reading) -> Reading:
    return replace(reading, grade=Grade.FUMBLE, name=rule.fumble_name, rank=-1)


def _total(
    rule: CheckRule, rating: Rating, random: Random, edge: int, bonus: int, difficulty: int | None
) -> RollResult:
    if rule.edge_bonus:
        bonus, edge = bonus + edge * rule.edge_bonus, 0
    dice, shown = _keeping(rule, _faces(rule, rule.count + abs(edge), random), rule.count, highest=edge >= 0)
    terms = [dice]
    for number, name in ((rating.value, f" {rating.name}" if rating.name else ""), (bonus, "")):
        if number or name:
            terms += [RolledTerm("-" if number < 0 else "+"), RolledTerm(f"{abs(number)}{name}")]
    total, natural = shown + rating.value + bonus, shown if (rule.count, rule.sides) == (1, 20) else None
    if difficulty is None and rule.difficulty is not None and not rule.ladder:
        return RollResult(total, tuple(terms), natural=natural)
    reading = _band(rule, total - (difficulty or 0))
    if reading.grade.succeeds and rule.critical_on is not None and shown >= rule.critical_on:
        reading = _critical(rule, reading)
    elif not reading.grade.succeeds and rule.fumble_on is not None and shown <= rule.fumble_on:
        reading = _fumble(rule, reading)
    if rule.ladder:
        rung = min(rule.ladder, key=lambda name: abs(rule.ladder[name] - total))
        reading = replace(reading, rung=rung)
        if difficulty is None:  # only where it stands on the ladder
            reading = replace(reading, name="", margin_name="")
    return RollResult(total, tuple(terms), difficulty=difficulty, natural=natural, reading=reading)


def _roll_under(rule: CheckRule, skill: int, random: Random, edge: int, divisor: int) -> RollResult:
    if (rule.count, rule.sides) == (1, _PERCENTILE):  # an edge is another tens die, beside the same units
        units = random.randint(0, 9)
        faces = [10 * random.randint(0, 9) + units or _PERCENTILE for _ in range(1 + abs(edge))]
    else:
        faces = _faces(rule, rule.count + abs(edge), random)
    dice, total = _keeping(rule, faces, rule.count, highest=edge < 0)
    if edge and rule.sides == _PERCENTILE:
        dice = replace(dice, shown=f"{rule.dice} {'bonus' if edge > 0 else 'penalty'}")
    target, last = skill // divisor, len(rule.bands) - 1
    reached = (n for n, each in enumerate(rule.bands[:-1]) if total <= skill // (each.divisor or 1))
    reading = _reading(rule, next(reached, last) if total <= target else last, target - total)
    fumble_on = rule.weak_fumble_on if target < rule.weak_below else rule.fumble_on
    if rule.critical_on is not None and total <= rule.critical_on:
        reading = _critical(rule, reading)
    elif fumble_on is not None and total >= fumble_on:
        reading = _fumble(rule, reading)
    return RollResult(total, (dice,), difficulty=target, comparison="<=", reading=reading)


def _highest(rule: CheckRule, count: int, random: Random) -> RollResult:
    """With no dice, the lower of two."""
    faces = _faces(rule, count if count > 0 else 2, random)
    dice, total = _keeping(rule, faces, 1, highest=count > 0)
    reading = _band(rule, total)
    if count > 0 and rule.critical_on and faces.count(rule.sides) >= rule.critical_on:
        reading = _critical(rule, reading)
    shown = replace(dice, shown=f"{max(count, 0)}d{rule.sides}", dropped=() if count > 0 else dice.dropped)
    return RollResult(total, (shown,), reading=reading)


def _successes(rule: CheckRule, count: int, random: Random, difficulty: int | None) -> RollResult:
    faces = _faces(rule, count, random)
    total = sum(1 + (face == rule.critical_on) for face in faces if face >= rule.success_on)
    needed = max(difficulty or rule.difficulty or 1, 1)
    reading = _band(rule, total - needed)
    if not total and rule.fumble_on is not None and min(faces) <= rule.fumble_on:
        reading = _fumble(rule, reading)
    dice = RolledTerm(f"{count}d{rule.sides}>={rule.success_on}", tuple(faces))
    return RollResult(total, (dice,), difficulty=needed, counts_successes=True, reading=reading)
