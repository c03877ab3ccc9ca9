"""Players' own rolls. Each becomes a move, which the GM reads with the next turn."""

from dataclasses import dataclass, replace
from random import Random

from bot.domain.campaign import Status
from bot.domain.decisions import Decision
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import EVERYONE, Person
from bot.domain.phrases import Phrase
from bot.domain.results import Check, RollMade
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.story import Move, MoveForCode, MoveKind, Turn
from bot.domain.words import fold
from bot.engine.party import moves
from bot.engine.party.player_names import character_of
from bot.engine.party.table_system import system_of
from bot.engine.permissions import require
from bot.engine.rules import dice, dice_notation, dice_systems
from bot.engine.rules.dice_requests import RollRequest, read_request
from bot.engine.rules.dice_skills import SkillRoll
from bot.engine.rules.dice_systems import TableDice
from bot.engine.state import dice_seeds, open_checks, secrecy, secret_rolls
from bot.engine.state.editor import existing
from bot.engine.state.referee import player_choices
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets.sheet_edits import find_in, owners_of
from bot.engine.state.skill_rolls import throw_skill
from bot.engine.state.typed_rolls import read_roll
from bot.engine.table.table import Table
from bot.engine.wording.results import result_lines
from bot.engine.wording.rolls import own_roll_line
from bot.store.campaign import turns
from bot.store.sqlite.database import Sql

__all__ = ["Rolled", "roll", "roll_check"]


@dataclass(frozen=True, slots=True)
class Rolled:
    """A player's roll, with who it was for and the move that it became."""

    by: str
    roll: dice.Roll
    move: Move | None = None  # None if it is secret, and while the campaign is paused
    repeats: tuple[dice.Roll, ...] = ()  # after the first, each of which is a move too
    follows: str = ""  # a move's outcome, or a loss
    is_secret: bool = False
    is_noted: bool = False  # it is secret, and the GM will read it

    @property
    def rolls(self) -> tuple[dice.Roll, ...]:
        """The roll and its repeats."""
        return self.roll, *self.repeats

    @property
    def lines(self) -> list[str]:
        """Each roll on a line, with what follows from it."""
        return [f"{each.line}. {self.follows}" if self.follows else each.line for each in self.rolls]


async def roll(
    table: Table, person: Person, typed: str, character: str | None = None, *, scene: str = SCENE_ID
) -> Rolled:
    """Roll what a player typed. A roll that is plainly the check the GM asked for counts as pressing its button."""
    request, is_playing = read_request(typed), table.branch.status is Status.PLAYING
    async with table.change() as sql:
        sheet = await find_in(sql, person, character) if character else await character_of(sql, person.id)
        if sheet:
            require(
                person, table.campaign, Phrase("roll for {name}", name=sheet.name), owners=owners_of(sheet)
            )
        system = await system_of(table, sql)
        is_narrated = is_playing and not table.options.human_gm
        latest = await turns.latest(sql, EVERYONE, scene) if is_narrated else None
        if latest and sheet and (check := await _check_meant(sql, latest, request, sheet, system)):
            return await _roll_check(table, sql, person, latest, check)
        asked = await player_choices.asked_roll(table, sql, sheet, scene) if latest and sheet else None
        if asked and sheet and _is_the_roll(request, sheet, *asked):
            return _rolled(await player_choices.press_roll(table, sql, person, *asked))
        rolled, for_code = await _throw(table, sql, person, request, sheet, system)
        if not is_playing or (request.is_secret and not is_narrated):
            return rolled
        if request.is_secret:
            by = await secret_rolls.leave_note(table, sql, person, sheet, rolled.lines)
            return replace(rolled, by=by, is_noted=True)
        for_code = for_code if is_narrated else None  # only the bot's own turn would act on it
        taken = " That comes off the sheet by itself." if for_code and for_code.loss else ""
        made = [
            await moves.add(
                table, sql, person, line + taken, MoveKind.ROLL, None,
                urgent=False, character=sheet, scene=scene, roll=thrown.result, for_code=for_code,
            )
            for thrown, line in zip(rolled.rolls, rolled.lines, strict=True)
        ]  # fmt: skip
        return replace(rolled, by=made[0].speaker, move=made[0])


def roll_for_show(person: Person, typed: str, random: Random) -> Rolled:
    """Roll general dice where no campaign is played."""
    request = read_request(typed)
    read = dice_systems.read(request.dice, None, None)
    request.require_room_for(read.count)
    return _throw_dice(person.name, request, read, random)


async def _throw(
    table: Table,
    sql: Sql,
    person: Person,
    request: RollRequest,
    sheet: Sheet | None,
    system: GameSystem | None,
) -> tuple[Rolled, MoveForCode | None]:
    by, meant = sheet.name if sheet else person.name, read_roll(request, sheet, system)
    if isinstance(meant, TableDice):
        return _throw_dice(by, request, meant, table.house.random), None
    assert system is not None  # there are no skills without one
    known = secrecy.as_known_to(sheet, None) if sheet and not request.is_secret else sheet
    thrown = await throw_skill(table, sql, system, known, meant)
    rolled = Rolled(by, dice.Roll.of(thrown.result), follows=thrown.follows, is_secret=request.is_secret)
    return rolled, thrown.for_code


def _throw_dice(by: str, request: RollRequest, read: TableDice, random: Random) -> Rolled:
    first, *repeats = [dice_systems.throw(read, random) for _ in range(request.times)]
    return Rolled(by, first, repeats=tuple(repeats), is_secret=request.is_secret)


async def roll_check(
    table: Table,
    person: Person,
    take_key: str | None = None,
    number: int | None = None,
    *,
    scene: str = SCENE_ID,
) -> Rolled:
    """Roll a check of a scene's latest turn: the one with this number, or else the person's own next one.

    A take names its own scene. The GM answers as soon as the last of the checks that it asked for is rolled.
    """
    table.require_playing()
    async with table.change() as sql:
        asking = await turns.by_take(sql, EVERYONE, take_key) if take_key else None
        latest = await turns.latest(sql, EVERYONE, asking.scene if asking else scene)
        if take_key and (latest is None or latest.take_key != take_key):
            number = _carried_as(asking, take_key, number, latest)
        waiting = await open_checks.unrolled(sql, latest)
        if latest and number is not None:
            check = latest.outcome.checks[number]
            if check not in waiting:
                raise LongtaleError(
                    "{character} has already rolled {label}.", character=check.character, label=check.label
                )
        else:
            sheet = await character_of(sql, person.id)
            theirs = [each for each in waiting if sheet and each.character_id == sheet.id]
            if sheet and not theirs and (asked := await player_choices.asked_roll(table, sql, sheet, scene)):
                return _rolled(await player_choices.press_roll(table, sql, person, *asked))
            if latest is None or not theirs:
                raise LongtaleError(
                    "The GM has not asked you for a roll, so name your dice. {examples}",
                    examples=Phrase(dice_notation.EXAMPLES),
                )
            check = theirs[0]
        return await _roll_check(table, sql, person, latest, check)


def _is_the_roll(request: RollRequest, sheet: Sheet, board: Board, decision: Decision) -> bool:
    """Whether a typed roll is the one that code waits for: its stat, or the system's own dice."""
    if request.is_secret or request.times > 1:
        return False
    meant = read_roll(request, sheet, board.system)
    if isinstance(meant, SkillRoll):
        return decision.attempt is None or fold(meant.title) == fold(decision.attempt.stat)
    sides = {each.sides for each in meant.formula.terms if each.dice}
    return sides == {board.system.check.dice.partition("d")[2]}


def _rolled(chosen: player_choices.Chosen) -> Rolled:
    """Their own roll, and after it whatever came of that."""
    own = next(
        (each for each in chosen.results if isinstance(each, RollMade) and each.who == chosen.by), None
    )
    if own is None:
        raise LongtaleError("There is nothing to roll any more. Say what your character does.")
    follows = "; ".join(result_lines(each for each in chosen.results if each is not own))
    return Rolled(chosen.by, dice.Roll.of(own.roll), chosen.move, follows=follows)


def _carried_as(asking: Turn | None, take_key: str, number: int | None, latest: Turn | None) -> int:
    """The number that an earlier reply's button has under the latest, for a press just as the buttons moved."""
    if asking and latest and asking.take_key == take_key and number is not None:
        pressed = asking.outcome.checks[number]
        origin = open_checks.origin_of(asking, pressed)
        for place, check in enumerate(latest.outcome.checks):
            if replace(pressed, asked_in=origin) == check:
                return place
    raise LongtaleError("The story has moved on from that roll.")


async def _roll_check(table: Table, sql: Sql, person: Person, turn: Turn, check: Check) -> Rolled:
    sheet = await existing(sql, EVERYONE, check.character_id, Sheet)
    require(person, table.campaign, Phrase("roll for {name}", name=sheet.name), owners=owners_of(sheet))
    asked_in, number = open_checks.origin_of(turn, check)
    random = await dice_seeds.seeded_random(sql, asked_in, None, f"asked {sheet.id}", number, turn.scene)
    read = dice_systems.read(check.dice, sheet, await system_of(table, sql))
    thrown = dice_systems.throw(read, random, label=check.label, difficulty=check.difficulty)
    waiting = await open_checks.unrolled(sql, turn)
    is_last = not any(open_checks.is_awaited_with(turn, check, each) for each in waiting)
    move = await moves.add(
        table, sql, person, own_roll_line(thrown.result, was_asked=True), MoveKind.ROLL, None,
        urgent=is_last, character=sheet, scene=turn.scene, roll=thrown.result, check=check.label,
    )  # fmt: skip
    return Rolled(sheet.name, thrown, move)


async def _check_meant(
    sql: Sql, latest: Turn, request: RollRequest, sheet: Sheet, system: GameSystem | None
) -> Check | None:
    """The character's open check that a typed roll plainly is. A secret or repeated roll is never one."""
    theirs = [each for each in await open_checks.unrolled(sql, latest) if each.character_id == sheet.id]
    if not theirs or request.is_secret or request.times > 1:
        return None
    try:
        meant = read_roll(request, sheet, system)
    except LongtaleError:  # its label will do, though the sheet has no such skill
        return next((each for each in theirs if fold(each.label) == fold(request.dice)), None)
    return next((each for each in theirs if _answers(meant, each, sheet, system)), None)


def _answers(meant: TableDice | SkillRoll, check: Check, sheet: Sheet, system: GameSystem | None) -> bool:
    """The check is rolled with the GM's dice and difficulty, so a roll that asks for more is not the check."""
    try:
        asked = dice_systems.read(check.dice, secrecy.as_known_to(sheet, None), system)
    except LongtaleError:  # the stat that it names has left the sheet
        return False
    if isinstance(meant, SkillRoll):
        is_named = fold(meant.title) == fold(check.label) or (
            [each.name for each in asked.formula.stats] == [meant.title] and not meant.comment
        )
        has_own_terms = meant.bonus or meant.loss or meant.difficulty not in (None, check.difficulty)
        return is_named and not has_own_terms and meant.edge in (0, asked.formula.edge + asked.extra)
    formula, target = meant.formula, meant.formula.target
    if target and target != asked.formula.target and target.number != check.difficulty:
        return False
    if formula.label:
        is_within = formula.keeps <= asked.formula.keeps and meant.extra in (0, asked.extra)
        return fold(formula.label) == fold(check.label) and is_within
    return (formula.code, meant.extra, meant.is_empty) == (asked.formula.code, asked.extra, asked.is_empty)
