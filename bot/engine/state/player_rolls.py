"""Players' own rolls. Each becomes a move, which the GM reads with the next turn."""

from dataclasses import dataclass

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.domain.people import EVERYONE, Person
from bot.domain.phrases import Phrase
from bot.domain.results import Check
from bot.domain.state import SCENE_ID, Sheet
from bot.domain.story import Move, MoveKind, Turn
from bot.domain.words import fold
from bot.engine.party import moves
from bot.engine.party.player_names import character_of
from bot.engine.permissions import require
from bot.engine.rules import dice, dice_notation
from bot.engine.state import dice_seeds, secrecy
from bot.engine.state.editor import existing
from bot.engine.state.sheets.sheet_edits import find_in, owners_of
from bot.engine.table.table import Table
from bot.engine.wording.rolls import own_roll_line
from bot.store.campaign import moves as stored_moves
from bot.store.campaign import turns
from bot.store.sqlite.database import Sql

__all__ = ["Rolled", "roll", "roll_check"]


@dataclass(frozen=True, slots=True)
class Rolled:
    """A player's roll, with who it was for and the move that it became."""

    by: str
    roll: dice.Roll
    move: Move | None = None  # None while the campaign is paused


async def roll(
    table: Table, person: Person, typed: str, character: str | None = None, *, scene: str = SCENE_ID
) -> Rolled:
    """Roll what a player typed. A roll that is plainly the check the GM asked for counts as pressing its button."""
    async with table.change() as sql:
        sheet = await find_in(sql, person, character) if character else await character_of(sql, person.id)
        if sheet:
            require(
                person, table.campaign, Phrase("roll for {name}", name=sheet.name), owners=owners_of(sheet)
            )
        formula = _public_formula(typed, sheet)
        if table.branch.status is not Status.PLAYING:
            return Rolled(sheet.name if sheet else person.name, dice.throw(formula, table.house.random))
        latest = await turns.latest(sql, EVERYONE, scene)
        asked = [each for each in await _unrolled(sql, latest) if sheet and _answers(formula, each, sheet)]
        if latest and asked:
            return await _roll_check(table, sql, person, latest, asked[0])
        thrown = dice.throw(formula, table.house.random)
        move = await moves.add(
            table, sql, person, thrown.line, MoveKind.ROLL, None,
            urgent=False, character=sheet, scene=scene, roll=thrown.result,
        )  # fmt: skip
        return Rolled(move.speaker, thrown, move)


def _public_formula(typed: str, sheet: Sheet | None) -> dice_notation.Formula:
    """The whole table sees a roll, with the name of its sheet and of each stat in it."""
    try:
        formula = dice_notation.parse(typed, sheet)
    except LongtaleError:  # nor may a refusal list what is private
        formula = dice_notation.parse(typed, secrecy.as_known_to(sheet, None) if sheet else None)
    if (sheet and sheet.secret) or any(each.audience for each in formula.stats):
        raise LongtaleError(
            "Everyone sees a roll, and that one would show a secret. Ask the GM to roll it with `/whisper`."
        )
    return formula


async def roll_check(
    table: Table,
    person: Person,
    take_key: str | None = None,
    number: int | None = None,
    *,
    scene: str = SCENE_ID,
) -> Rolled:
    """Roll a check of a scene's latest turn: the one with this number, or else the person's own next one.

    A take names its own scene. The GM answers as soon as the last of the turn's checks is rolled.
    """
    table.require_playing()
    async with table.change() as sql:
        asking = await turns.by_take(sql, EVERYONE, take_key) if take_key else None
        latest = await turns.latest(sql, EVERYONE, asking.scene if asking else scene)
        if take_key and (latest is None or latest.take_key != take_key):
            raise LongtaleError("The story has moved on from that roll.")
        waiting = await _unrolled(sql, latest)
        if latest and number is not None:
            check = latest.outcome.checks[number]
            if check not in waiting:
                raise LongtaleError(
                    "{character} has already rolled {label}.", character=check.character, label=check.label
                )
        else:
            sheet = await character_of(sql, person.id)
            theirs = [each for each in waiting if sheet and each.character_id == sheet.id]
            if latest is None or not theirs:
                raise LongtaleError(
                    "The GM has not asked you for a roll, so name your dice. {examples}",
                    examples=Phrase(dice_notation.EXAMPLES),
                )
            check = theirs[0]
        return await _roll_check(table, sql, person, latest, check)


async def _roll_check(table: Table, sql: Sql, person: Person, turn: Turn, check: Check) -> Rolled:
    sheet = await existing(sql, EVERYONE, check.character_id, Sheet)
    require(person, table.campaign, Phrase("roll for {name}", name=sheet.name), owners=owners_of(sheet))
    number = [each for each in turn.outcome.checks if each.character_id == sheet.id].index(check)
    random = await dice_seeds.seeded_random(sql, turn.number, None, f"asked {sheet.id}", number, turn.scene)
    thrown = dice.throw(
        dice_notation.parse(check.dice, sheet), random, label=check.label, difficulty=check.difficulty
    )
    is_last = await _unrolled(sql, turn) == [check]
    move = await moves.add(
        table, sql, person, own_roll_line(thrown.result, was_asked=True), MoveKind.ROLL, None,
        urgent=is_last, character=sheet, scene=turn.scene, roll=thrown.result, check=check.label,
    )  # fmt: skip
    return Rolled(sheet.name, thrown, move)


async def _unrolled(sql: Sql, turn: Turn | None) -> list[Check]:
    if turn is None:
        return []
    # By label and not by take, so that a redo which asks for the same check again does not open it again.
    made = {(each.character_id, each.check) for each in await stored_moves.pending(sql, EVERYONE, turn.scene)}
    return [check for check in turn.outcome.checks if (check.character_id, check.label) not in made]


def _answers(formula: dice_notation.Formula, check: Check, sheet: Sheet) -> bool:
    if check.character_id != sheet.id:
        return False
    try:
        asked = dice_notation.parse(check.dice, secrecy.as_known_to(sheet, None))
    except LongtaleError:  # the stat that it names has left the sheet
        return False
    if formula.label:
        # The check is rolled with the GM's dice, which would ignore an advantage that they lack.
        return fold(formula.label) == fold(check.label) and formula.keeps <= asked.keeps
    return formula.code == asked.code
