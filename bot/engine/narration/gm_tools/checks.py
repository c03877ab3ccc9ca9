"""The GM's tools to make a check by the system, to pass on a player's choice, and to correct a roll."""

import re
from dataclasses import replace

from pydantic import BaseModel, Field

from bot.domain.decisions import FAVOURABLE, CheckAttempt, Consequence, What, When
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.results import RulingMade
from bot.domain.state import EntityKind, Section
from bot.domain.story import MoveForCode
from bot.domain.words import fold
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.rules import dice_notation
from bot.engine.rules.checks import read_difficulty
from bot.engine.rules.ratings import required_rating
from bot.engine.state import namesakes, secret_names
from bot.engine.state.referee import answers, corrections, resources
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.calls import AnswerCall, CheckCall, FightCall
from bot.engine.state.sheets import entries
from bot.engine.text import clip, one_line
from bot.engine.wording.fights import happened_line
from bot.store.campaign import replays

RULING_LIMIT = 200
_WITH_KIND = re.compile(r"([-+−0-9d/ ]{1,30}) ([a-z]{4,12})(?: damage)?", re.I)
_LOSS = re.compile(r"[0-9d+]{1,12}/[0-9d+]{1,12}")


class Sequel(BaseModel):
    """One consequence in a call of `check`."""

    when: When
    what: What
    name: str = Field(description="HP, poisoned (1 hour), an open clock; of harm, the injury")
    by: str = Field("", description="Signed dice or a number: -d6, 2. Default: 1, or by position and effect")
    who: str = Field("", description="If it is not whoever rolls")


class _Check(BaseModel):
    who: list[str] = Field(min_length=1, max_length=12)
    stat: str = Field(description="A stat, skill or move, or two added: Body + Brawl")
    label: str = Field("", description="What it is for, in a word or two")
    difficulty: str = ""
    edge: int = Field(
        0, description="Dice of advantage, or below 0 disadvantage. Code counts conditions itself"
    )
    position: str = ""
    effect: str = ""
    bargain: str = Field("", description="A price that you offer for one more die")
    boosts: list[str] = Field([], description="Only those that players have declared: Push, Assist by Bram")
    loss: str = Field("", description="Lost on a success/failure: 1/1d6")
    against: str = Field("", description="Who rolls against it")
    against_stat: str = ""
    together: bool = Field(False, description="One result for the group, rolled at once with no button")
    consequences: list[Sequel] = Field([], max_length=12)
    stakes: str = Field("", description="What failure costs, in one short sentence. It gives a Roll button")
    hidden: bool = False


class _Answer(BaseModel):
    who: str
    choice: str


class _Correction(BaseModel):
    who: str
    roll: str = Field(description="What it was for, or empty for their latest")
    edge: int | None = Field(None, ge=-3, le=3, description="1 if it should have had advantage")
    bonus: int | None = Field(None, ge=-100, le=100)
    ruling: str = Field("", description="If this sets a precedent: the rule, in one sentence")


async def _check(draft: Draft, asked: _Check) -> str:
    helpers = [each.partition(" by ")[2] for each in asked.boosts]
    board, ids = await refereeing.board_with(
        draft, [*asked.who, *helpers, *(each.who for each in asked.consequences)]
    )
    rollers = list(dict.fromkeys(ids[name] for name in asked.who))
    against = await _opponent(draft, board, asked.against)
    keys = await refereeing.dice_keys(draft, board, rollers)
    texts = (asked.label, asked.stakes, asked.bargain)
    tells = await draft.state.do(
        lambda editor: secret_names.names_a_secret(editor, board.name(rollers[0]), *texts)
    )
    is_hidden = asked.hidden or any(board.sheets[who].hidden for who in (*rollers, against) if who)
    rule = board.system.check
    label, stakes, bargain = ("", "", "") if tells else map(one_line, texts)
    template = CheckAttempt(
        "", "", "", clip(label, dice_notation.LABEL_LIMIT), read_difficulty(rule, asked.difficulty), asked.edge,
        position=_one_of(rule.positions, asked.position), effect=_one_of(rule.effects, asked.effect),
        stakes=clip(stakes, 300), bargain=clip(bargain, 200), against=against, against_stat=asked.against_stat,
        loss=_loss(asked.loss),
    )  # fmt: skip
    attempts, put_to = [], set()
    for who, key in zip(rollers, keys, strict=True):
        if who in board.terms.absent:
            raise LongtaleError("{name}'s player is absent, so ask nothing of them.", name=board.name(who))
        rating = required_rating(board.system, board.sheets[who], asked.stat)
        own = _own_roll(draft, who, rating.name)
        attempt = replace(
            template, who=who, stat=asked.stat if rating.move else rating.name, key=key,
            boosts=_boosts(board, who, asked.boosts, ids),
            consequences=tuple(_consequence(board, who, each, ids) for each in asked.consequences),
        )  # fmt: skip
        if own:  # it is the roll that they made, on whatever terms the GM has not set otherwise
            attempt = replace(
                attempt, key=own.dice_key, edge=asked.edge or own.edge, bonus=own.bonus,
                difficulty=attempt.difficulty if asked.difficulty or own.difficulty is None else own.difficulty,
                loss="" if own.loss else attempt.loss,
            )  # fmt: skip
        attempts.append(attempt)
        wants_to = board.sheets[who].rolls_own or asked.stakes.strip() or rule.asks_first
        put_to |= {who} if wants_to and not (own or is_hidden) else set()
    if is_hidden:  # an offer would show it
        board.terms = replace(board.terms, unseen=True)
    call = CheckCall(tuple(attempts), asked.together and len(attempts) > 1, frozenset(put_to))
    lines = await refereeing.resolve(draft, board, call, shown=not is_hidden)
    await refereeing.count_rolls(draft, board, rollers)
    draft.reminded.update(
        move.id
        for move in draft.moves
        if move.for_code and move.for_code.dice_key in {each.key for each in attempts}
    )
    if any(each.holds and each.attempt in attempts for each in board.scene.decisions):
        lines.append(
            "The buttons will be under your reply. Narrate up to the moment of the attempt, and stop there."
        )
    return refereeing.report(board, lines)


async def _opponent(draft: Draft, board: Board, name: str) -> str:
    """Their id. Someone with no sheet cannot roll, so the GM is told how to do without."""
    if not name.strip():
        return ""
    try:
        more, ids = await refereeing.board_with(draft, [name])
    except LongtaleError as error:
        raise LongtaleError("{error} Or leave `against` out, and give a difficulty.", error=error) from error
    board.sheets.setdefault(ids[name], more.sheets[ids[name]])
    return ids[name]


def _own_roll(draft: Draft, who: str, stat: str) -> MoveForCode | None:
    """The first roll of this stat that the player made unasked, and that no check has used."""
    made = (
        each.for_code for each in draft.moves if each.character_id == who and each.id not in draft.reminded
    )
    return next((each for each in made if each and each.dice_key and each.stat == stat), None)


def _one_of(named: dict[str, int], typed: str) -> str:
    """With none given, the middle one."""
    found = next((each for each in named if fold(each) == fold(typed)), None)
    if named and typed.strip() and found is None:
        raise LongtaleError("“{typed}” is not {names}.", typed=clip(typed, 30), names=Listed(named, "or"))
    return found or next(iter(list(named)[len(named) // 2 :]), "")


def _loss(typed: str) -> str:
    loss = typed.replace(" ", "").lower()
    if loss and not _LOSS.fullmatch(loss):
        raise LongtaleError("Write a loss as in `1/1d6`.")
    for part in loss.split("/"):
        _require_amount(part)
    return loss


def _require_amount(typed: str) -> None:
    if typed.strip() and not typed.strip().lstrip("+-−").isdecimal():
        dice_notation.parse(typed.strip().lstrip("+-−"))


def _boosts(board: Board, who: str, typed: list[str], ids: dict[str, str]) -> tuple[tuple[str, str], ...]:
    found = []
    for each in typed:
        name, _, helper = each.partition(" by ")
        boost = next((it for it in board.system.boosts if fold(it.name) == fold(name)), None)
        if boost is None or boost.by_other != bool(helper):
            forms = (f"{it.name} by NAME" if it.by_other else it.name for it in board.system.boosts)
            raise LongtaleError("A boost is {forms}.", forms=Listed(forms, "or"))
        found.append((boost.name, ids[helper] if helper else who))
    return tuple(dict.fromkeys(found))


def _consequence(board: Board, roller: str, asked: Sequel, ids: dict[str, str]) -> Consequence:
    """Checked now, whether or not it comes to pass."""
    who, name = ids.get(asked.who, roller), one_line(asked.name)
    kind = ""
    if board.ruleset and (typed := _WITH_KIND.fullmatch(asked.by.strip())):
        asked, kind = asked.model_copy(update={"by": typed[1]}), typed[2].lower()
    _require_amount(asked.by)
    if who in board.terms.absent:
        raise LongtaleError("{name}'s player is absent, so keep them out of harm.", name=board.name(who))
    if asked.what == "harm" and not board.system.harm:
        raise LongtaleError("This game has no levels of harm. Use a resource or a condition.")
    if asked.what == "resource":
        line = board.line(who, name, Section.RESOURCE) or (
            board.sheets[who].health if name.upper() == "HP" else None
        )
        if line is None:
            raise entries.lacks(board.sheets[who], name, Section.RESOURCE)
        is_loss = asked.when not in FAVOURABLE and not resources.track_of(board.system, line.name)
        if is_loss and asked.by.strip()[:1] not in ("+", "-", "−"):
            by = f"-{asked.by.strip() or 1}"
            return Consequence(asked.when, asked.what, line.name, by, ids.get(asked.who, ""), kind)
    if asked.what == "clock":
        clocks = [each for each in board.trackers.values() if each.kind is EntityKind.CLOCK]
        found = [each for each in clocks if fold(each.name) == fold(name)] or [
            each for each in clocks if namesakes.is_part_of(name, each.name)
        ]
        if len(found) != 1:
            raise LongtaleError(
                "No one open clock is called “{name}”. Call track before check to make it. Open ones: {names}.",
                name=name,
                names="; ".join(each.name for each in clocks) or "none",
            )
        name = found[0].id
    return Consequence(asked.when, asked.what, name, asked.by, ids.get(asked.who, ""), kind)


async def _answer(draft: Draft, asked: _Answer) -> str:
    if draft.audience:
        raise LongtaleError("A choice is made in the open, and not in a private turn.")
    board, ids = await refereeing.board_with(draft, [asked.who])
    decision, choice = answers.choice_named(board, ids[asked.who], asked.choice)
    lines = await refereeing.resolve(draft, board, AnswerCall(decision.id, choice.name, ids[asked.who]))
    if decision.holds and board.scene.fight:
        board = board.with_pieces(board.pieces)
        lines += await refereeing.resolve(draft, board, FightCall())
    return refereeing.report(board, lines)


async def _correct(draft: Draft, asked: _Correction) -> str:
    if draft.audience:
        raise LongtaleError("A roll is corrected in the open, and not in a private turn.")
    board, ids = await refereeing.board_with(draft, [asked.who])
    texts = await draft.state.do(
        lambda editor: replays.latest(
            editor.sql, editor.scene, draft.state.after, corrections.TURNS_CORRECTABLE
        )
    )
    played = corrections.recalled(texts, draft.played)
    also = {key for each in played for key in (*each.before.sheets, *each.before.trackers)} | {
        sheet.id
        for each in played
        if isinstance(each.call, FightCall)
        for it in each.call.troops
        for sheet in it.sheets
    }
    board = await draft.state.do(lambda editor: refereeing.board_in(draft, editor, also))
    before = board.pieces
    draft.played, untrue = corrections.correct(
        board, played, ids[asked.who], asked.roll, asked.edge, asked.bonus
    )
    lines = await refereeing.keep(draft, board, before)
    lines += [f"No longer so: {happened_line(each)}" for each in untrue]
    if ruling := clip(one_line(asked.ruling), RULING_LIMIT):
        draft.rolls.append(RulingMade(ruling))
    return refereeing.report(board, lines)


CHECK = Tool(
    "check",
    "Make a check by the system, for one or for several, and have code apply its consequences.",
    _Check,
    _check,
)
ANSWER = Tool(
    "answer", "Pass on a choice that is open to a player, when they make it in words.", _Answer, _answer
)
CORRECT_ROLL = Tool(
    "correct_roll",
    "Correct a recent check or attack that lacked an advantage or bonus, or had one wrongly. It keeps its dice, and "
    "code redoes what followed from it.",
    _Correction,
    _correct,
)
