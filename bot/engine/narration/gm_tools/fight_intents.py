"""Reads the intents in a call of `fight`: who is meant by each name, and what must not be shown."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import cycle

from pydantic import BaseModel, Field

from bot.domain.errors import LongtaleError
from bot.domain.fights import AWAY, Act, Intent, Side
from bot.domain.phrases import Listed
from bot.domain.state import EntityKind, Sheet, Tracker
from bot.domain.words import fold, singulars, words
from bot.engine.narration.gm_tools import refereeing
from bot.engine.narration.gm_tools.tool import Draft
from bot.engine.rules.checks import read_difficulty
from bot.engine.state import namesakes, secret_names
from bot.engine.state.editor import StateEditor
from bot.engine.state.referee import positions, wounds
from bot.engine.state.referee.actions import group_of
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.muster import Troop
from bot.engine.text import clip, one_line
from bot.store.campaign import entities

MASK_NOTE = "Behind the mask: "  # begins the name of the hidden note whose text is someone's true name
_MOST_ACTIONS = 4  # in one turn of one of the GM's characters
_SHORTEST_TELLING_WORD = 4


class PlannedIntent(BaseModel):
    """One intent in a call of `fight`, with names for its characters."""

    who: str = Field(description="A fighter, or a whole group")
    targets: list[str] = []
    move: str = Field("", description="First go to this fighter, or `away`. Close attacks move by themselves")
    knockout: bool = False

    @abstractmethod
    def intent(self, board: Board) -> Intent:
        """Give what is meant, as yet by nobody and at nobody."""


class GivenIntent(PlannedIntent):
    """An intent in a system whose fights go by its fields alone."""

    do: Act
    using: str = Field("", description="The weapon, item or power, or in a word or two what is tried")
    stat: str = Field("", description="To roll. Give it for a power, or for anything else that could fail")
    dice: str = Field("", description="Damage or healing, where code does not know it: d8")
    difficulty: str = ""
    edge: int = Field(0, description="1 for advantage, -1 for disadvantage. Code counts conditions itself")
    save: str = Field("", description="The stat that targets roll for half damage, in place of a roll to hit")
    area: bool = Field(
        False, description="It also catches all joined to a target by + in the zones, friends too"
    )
    ranged: bool = False
    condition: str = Field("", description="Given on a hit or success: prone, Ward (Defence +2, 3 rounds)")
    spend: str = Field("", description="What it uses up: 1 Grit, healing draught")

    def intent(self, board: Board) -> Intent:
        """Give what is meant, as yet by nobody and at nobody."""
        return Intent(
            "", self.do, (), clip(one_line(self.using), 40), one_line(self.stat), one_line(self.dice),
            read_difficulty(board.system.check, self.difficulty), self.edge, one_line(self.save), self.area,
            self.ranged, one_line(self.condition), one_line(self.spend),
        )  # fmt: skip


class Roster:
    """Reads the names in intents. Whoever is named and is not in the fight yet comes into it."""

    def __init__(self, draft: Draft, board: Board, fighters: dict[str, Sheet]) -> None:
        self._draft, self._board = draft, board
        self.fighters = fighters
        self.latecomers: list[Troop] = []

    async def intents(self, plan: PlannedIntent) -> list[Intent]:
        """One for each fighter that it names. A group's attacks are shared out among their targets."""
        board, intent = self._board, plan.intent(self._board)
        actors = await self.meant(plan.who)
        if len(actors) > 1:  # a group's intent does not bring back those who have left
            actors = [
                each for each in actors if each not in board.stances or positions.is_standing(board, each)
            ]
        named = [await self.meant(name) for name in plan.targets if name.strip()]
        is_single = intent.act is Act.ATTACK and not intent.area
        targets = [
            who
            for each in named
            for who in (each[:1] if is_single and len(actors) == 1 and not board.ruleset else each)
        ]
        for who in targets if intent.act is Act.ATTACK else ():
            if who in board.terms.absent:
                raise LongtaleError(
                    "{name}'s player is absent, so keep them out of harm.", name=board.name(who)
                )
        is_to_someone = fold(plan.move) not in ("", AWAY)
        move = (await self.meant(plan.move))[0] if is_to_someone else fold(plan.move)
        finishes = bool(targets) and all(
            wounds.is_down(board.system, self.fighters[each]) for each in targets
        )
        intent = replace(intent, targets=tuple(targets), move=move, knockout=plan.knockout, finishes=finishes)
        shares: Iterator[tuple[str, ...]] = cycle([(each,) for each in targets] or [()])
        is_shared = is_single and len(actors) > 1
        return [
            replace(intent, who=who, targets=next(shares) if is_shared else intent.targets) for who in actors
        ]

    async def meant(self, name: str) -> list[str]:
        """Find the fighter that a name means, or those of a group who are standing."""
        wanted = fold(name).removeprefix("the ")
        forms = {wanted, *singulars(wanted)}
        fighters = self.fighters.values()
        found = [each.id for each in fighters if fold(each.name) == wanted]
        found = found or [each.id for each in fighters if fold(group_of(each.name)) in forms]
        if found:
            board = self._board
            return [
                each for each in found if each not in board.stances or positions.is_standing(board, each)
            ] or found
        if len(found := [each.id for each in fighters if namesakes.is_part_of(wanted, each.name)]) == 1:
            return found
        more, ids = await refereeing.board_with(self._draft, [name])
        sheet = more.sheets[ids[name]]
        if sheet.id not in self.fighters:
            if not sheet.player_id:
                raise LongtaleError(
                    "“{name}” is not in the fight. Add them under enemies, or name one of {names}.",
                    name=name,
                    names=Listed(each.name for each in fighters),
                )
            self._board.sheets[sheet.id] = self.fighters[sheet.id] = sheet
            self.latecomers.append(Troop((sheet,), Side.PARTY))
        return [sheet.id]

    def require_one_turn_each(self, intents: Sequence[Intent]) -> None:
        """Refuse more intents than a fighter has room for in a turn."""
        for who, sheet in self.fighters.items():
            most = 1 if sheet.player_id else _MOST_ACTIONS
            if sum(each.who == who for each in intents) > most:
                raise LongtaleError(
                    "{name} can have {most} intent in a turn. Put any movement in its `move`.",
                    name=sheet.name,
                    most=most,
                )


async def keeping_secrets(
    intents: Sequence[Intent], fighters: Mapping[str, Sheet], masked: Sequence[str], editor: StateEditor
) -> list[Intent]:
    """Leave unnamed what is used, if it is a secret or tells who is behind a mask. A condition that does is refused."""
    notes = await entities.secret(editor.sql, editor.viewer, Tracker, [EntityKind.NOTE])
    true_names = [
        *masked,
        *(each.text for each in notes if each.name.startswith(MASK_NOTE) and not each.done),
    ]
    telling = {word for name in true_names for word in words(name) if len(word) >= _SHORTEST_TELLING_WORD}
    telling -= {word for each in fighters.values() for word in words(each.name)}
    kept = []
    for intent in intents:
        sheet = fighters[intent.who]
        theirs = set() if sheet.player_id else telling
        if theirs.intersection(words(intent.condition)):
            raise LongtaleError(
                "Everyone sees a condition, and “{name}” tells who is behind a mask.", name=intent.condition
            )
        if sheet.monster and not (intent.ruled or intent.stat):  # it is what the stat block calls it
            kept.append(intent)
            continue
        is_secret = theirs.intersection(words(intent.using)) or (
            intent.using and await secret_names.names_a_secret(editor, "", f"{sheet.name} {intent.using}")
        )
        ruled = intent.ruled and replace(intent.ruled, name="something")
        kept.append(replace(intent, using="", ruled=ruled) if is_secret and not sheet.build else intent)
    return kept
