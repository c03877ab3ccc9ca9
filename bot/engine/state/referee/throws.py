"""Throws a character's check on the board: with their conditions, and against someone else's."""

from dataclasses import dataclass, replace

from bot.domain.decisions import Throw
from bot.domain.game_system import Mechanic
from bot.domain.results import Deed, Grade, RollMade, RollResult
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.rules.checks import throw_check
from bot.engine.rules.ratings import Rating, plain_name, required_rating
from bot.engine.state.referee import conditions, resources
from bot.engine.state.referee.board import Board, Thrown
from bot.engine.state.sheets import entries


@dataclass(frozen=True, slots=True)
class CheckVerdict:
    """How a check came out, once any opponent has rolled."""

    roll: RollResult
    grade: Grade
    margin: int
    is_beaten: bool = False  # the opponent did better, and not merely as badly


def prepare(
    board: Board, who: str, stat: str, key: str, *, label: str = "", difficulty: int | None = None,
    edge: int = 0, target: str = "", is_forced: bool = False,
) -> Throw:  # fmt: skip
    """Work out a check's dice from the sheet, its conditions and those of an attack's `target`.

    Conditions that help only once are used up, but are saved for later if the check `is_forced` on them.
    """
    system, sheet = board.system, board.sheets[who]
    rating = required_rating(system, sheet, stat)
    if board.ruleset:
        throw = Throw(who, rating.name, rating.value, key, label or rating.name, difficulty, edge)
        return board.ruleset.prepare(board, throw)
    once = [
        each
        for each in sheet.section(Section.CONDITION)
        if any(rule.once for rule in conditions.rules_of(system, each))
    ]
    counted = entries.remove(sheet, (each.key for each in once)) if is_forced else sheet
    own = conditions.modifiers(system, counted, rating.name)
    theirs = conditions.attacked_edge(system, board.sheets[target]) if target else conditions.Modifiers()
    used = [each for each in own.because if each in once]
    board.sheets[who] = entries.remove(sheet, (each.key for each in used))
    for each in used:
        board.note(Deed.USES, who, what=each.name)
    label = label or (rating.move.name if rating.move else rating.name)
    why = [plain_name(each.name) for each in own.because]
    why += [f"{board.name(target)} {plain_name(each.name)}" for each in theirs.because]
    return Throw(
        who, rating.name, rating.value, key, f"{label} ({', '.join(why)})" if why else label, difficulty,
        edge + own.edge + theirs.edge, own.bonus, own.effect,
    )  # fmt: skip


def peek(board: Board, throw: Throw) -> RollResult:
    """Throw a check, with any correction, and leave no trace of it."""
    edge, bonus = board.corrections.get(throw.key, (0, 0))
    return throw_check(
        board.system.check, Rating(throw.stat, throw.value), board.random(throw.key),
        difficulty=throw.difficulty, edge=throw.edge + edge, bonus=throw.bonus + bonus, label=throw.label,
    )  # fmt: skip


def make(
    board: Board, throw: Throw, against: Throw | None = None, *, wins_ties: bool | None = None
) -> CheckVerdict:
    """Throw a check and log it. Against another's, a tie goes by `wins_ties`, or else to the higher rating."""
    rule = board.system.check
    theirs = _logged(board, against) if against else None
    sets_difficulty = rule.difficulty is not None and rule.mechanic in (Mechanic.TOTAL, Mechanic.SUCCESSES)
    if theirs and sets_difficulty:
        throw = replace(throw, difficulty=theirs.total)
    elif throw.difficulty is None:
        throw = replace(throw, difficulty=rule.difficulty)
    roll = _logged(board, throw)
    assert roll.reading is not None
    grade, margin = roll.reading.grade, roll.reading.margin
    if against and theirs and sets_difficulty:
        grade = Grade.FAILURE if grade is Grade.PARTIAL and margin < 0 else grade
        return CheckVerdict(roll, grade, margin, is_beaten=grade.fails)
    if against and theirs and theirs.reading and not theirs.reading.grade.fails:
        ahead = roll.reading.rank - theirs.reading.rank
        ahead = ahead or (throw.value - against.value if wins_ties is None else 1 if wins_ties else -1)
        if ahead <= 0:
            lost = grade if grade.fails else Grade.FAILURE if ahead else Grade.PARTIAL
            return CheckVerdict(roll, lost, margin, is_beaten=ahead < 0)
    return CheckVerdict(roll, grade, margin)


def note_outcome(board: Board, who: str, stat: str, grade: Grade) -> None:
    """Log what a move's own text says of how it came out, if the check was of one."""
    move = required_rating(board.system, board.sheets[who], stat).move
    if move and (text := move.outcome(grade)):
        board.note(Deed.OUTCOME, who, what=text)


def earn(board: Board, who: str, occasion: str) -> None:
    """Give a player's character a point toward advancing, if their system earns one on this band or position."""
    rule = board.system.advancement
    if not (rule and rule.cost and board.is_player(who) and fold(occasion) in map(fold, rule.earned_on)):
        return
    if line := board.line(who, rule.cost.resource, Section.RESOURCE):
        resources.add(board, who, line, 1)


def _logged(board: Board, throw: Throw) -> RollResult:
    roll = peek(board, throw)
    board.thrown.append(Thrown(throw.who, throw.key, f"{throw.label} {throw.stat}"))
    board.log.append(RollMade(board.name(throw.who), roll, is_working=bool(board.scene.fight)))
    if roll.reading:
        earn(board, throw.who, roll.reading.name)
        if roll.reading.grade.succeeds:
            _mark(board, throw)
    return roll


def _mark(board: Board, throw: Throw) -> None:
    rule, sheet = board.system.advancement, board.sheets[throw.who]
    if not (rule and rule.improves_by and sheet.player_id) or board.terms.audience:
        return
    is_skill = not board.line(throw.who, throw.stat, Section.RESOURCE) and "+" not in throw.stat
    if is_skill and fold(throw.stat) not in map(fold, (*rule.never_improves, *sheet.marked)):
        board.change(throw.who, marked=(*sheet.marked, throw.stat))
