"""The GM's tools to roll dice, and to ask a player to."""

from pydantic import BaseModel, Field

from bot.domain.campaign import Pace
from bot.domain.errors import LongtaleError
from bot.domain.results import Check, RollMade
from bot.domain.state import Entry, Sheet
from bot.domain.story import MoveKind
from bot.domain.words import fold
from bot.engine.narration.gm_tools.tool import Draft, Tool
from bot.engine.party.gm_directions import is_absent
from bot.engine.party.table_system import system_of
from bot.engine.rules import dice, dice_notation, dice_systems
from bot.engine.rules.dice_requests import read_request
from bot.engine.state import dice_seeds, namesakes, secrecy, secret_names
from bot.engine.state.editor import StateEditor, tidy_name
from bot.engine.state.open_checks import CHECK_LIMIT
from bot.engine.state.pending_changes import HeldBack
from bot.engine.state.sheets import characters
from bot.engine.text import clip, escape, one_line


class _Roll(BaseModel):
    who: str
    dice: str = Field(description="Name stats to take them from the sheet: d20+dex, d20+str adv, 2d6+1")
    label: str = Field(description="What it is for, in a word or two")
    difficulty: int | None = Field(None, description="The total to reach. Give it for every check or attack")
    hidden: bool = False


class _Ask(BaseModel):
    who: str
    dice: str
    label: str
    difficulty: int
    stakes: str = Field(description="What failure costs, in one short sentence")


async def _roll(draft: Draft, asked: _Roll) -> str:
    rolled, request = draft.rolled.copy(), read_request(asked.dice)
    is_hidden = asked.hidden or request.is_secret

    async def act(editor: StateEditor) -> tuple[str, str, list[dice.Roll], bool, bool]:
        sheet = await characters.meant_by_gm(editor, asked.who)
        name = sheet.name if sheet else tidy_name(namesakes.untagged(asked.who)[0])
        label = clip(one_line(asked.label), dice_notation.LABEL_LIMIT)
        system = await system_of(editor.table, editor.sql)
        read = dice_systems.read(dice_systems.heeding(request.dice, label, sheet, system), sheet, system)
        request.require_room_for(read.count)
        if asked.difficulty is not None or read.formula.target:
            _point_to_own_roll(draft, sheet)
        roller = dice_seeds.roller_of(sheet, name)
        random = await dice_seeds.seeded_random(
            editor.sql, draft.state.after, draft.audience, roller, rolled[roller], editor.scene
        )
        rolls = [
            dice_systems.throw(read, random, label=label, difficulty=asked.difficulty)
            for _ in range(request.times)
        ]
        is_private = _uses_a_secret(sheet, draft.audience, read.formula)
        tells = is_private or await secret_names.names_a_secret(
            editor, name, rolls[0].label, rolls[0].working
        )
        return roller, name, rolls, is_private, tells

    roller, name, rolls, is_private, is_secret = await draft.state.do(act)
    draft.rolled[roller] += 1
    for roll in rolls:
        made = RollMade(name, roll.result)
        if not (is_hidden or is_secret):
            draft.rolls.append(made)
        elif not (is_hidden or is_private):
            draft.state.held_back.append(HeldBack(made, (roll.label, roll.working)))
    unseen = " (The table is not shown this roll, since it would give a secret away.)"
    return escape("\n".join(roll.line for roll in rolls)) + (unseen if is_secret and not is_hidden else "")


def _uses_a_secret(sheet: Sheet | None, audience: str | None, formula: dice_notation.Formula) -> bool:
    """Whether a sheet or a line that is private to someone else has a part in the total."""
    used: list[Sheet | Entry] = [sheet, *formula.stats] if sheet else []
    return any(each.audience not in (None, audience) for each in used)


async def _ask(draft: Draft, asked: _Ask) -> str:
    if draft.table.options.pace is Pace.ROUNDS:  # a button would cost the table a whole round
        rolled = await _roll(draft, _Roll(**asked.model_dump(exclude={"stakes"})))
        return f"This table plays by post, so it is rolled at once. {rolled}. Narrate the result."
    if len(draft.checks) >= CHECK_LIMIT:
        raise LongtaleError(
            "You can ask for {limit} checks at a time. Roll the rest yourself.", limit=CHECK_LIMIT
        )
    if draft.audience:
        raise LongtaleError("A private turn has no Roll button. Use roll.")
    request = read_request(asked.dice)
    if request.is_secret or request.times > 1:
        raise LongtaleError("A Roll button rolls once, for everyone to see. Use roll.")

    async def act(editor: StateEditor) -> Check:
        sheet = await characters.required_by_gm(editor, asked.who)
        if sheet.player_id is None:
            raise LongtaleError("{name} is yours, so use roll.", name=sheet.name)
        if await is_absent(editor.sql, sheet, draft.moves):
            raise LongtaleError("{name}'s player is absent, so ask nothing of them.", name=sheet.name)
        label, stakes = (
            tidy_name(asked.label, "The label", dice_notation.LABEL_LIMIT),
            tidy_name(asked.stakes, "The stakes", 300),
        )
        system = await system_of(editor.table, editor.sql)
        typed = one_line(dice_systems.heeding(request.dice, label, sheet, system))
        is_private = _uses_a_secret(sheet, None, dice_systems.read(typed, sheet, system).formula)
        if is_private or await secret_names.names_a_secret(editor, sheet.name, typed, label, stakes):
            raise LongtaleError(
                "Everyone sees a check, and this one tells of something private or hidden. "
                "Leave that out, or use roll."
            )
        # A trial, so that the button cannot turn out to be one that refuses.
        read = dice_systems.read(typed, secrecy.as_known_to(sheet, None), system)
        trial = dice_systems.throw(read, editor.table.house.random, difficulty=asked.difficulty)
        _point_to_own_roll(draft, sheet)
        is_in_dice = read.formula.target and not trial.counts_successes
        difficulty = None if is_in_dice or trial.difficulty is None else asked.difficulty
        return Check(sheet.id, sheet.name, label, typed, difficulty, stakes)

    check = await draft.state.do(act)
    if all(
        (each.character_id, fold(each.label)) != (check.character_id, fold(check.label))
        for each in draft.checks
    ):
        draft.checks.append(check)
    return "The button will be under your reply. Narrate up to the moment of the attempt, and stop there."


def _point_to_own_roll(draft: Draft, sheet: Sheet | None) -> None:
    """Once for each roll that a player has made, so that it is not rolled over by oversight."""
    made = [
        move
        for move in draft.moves
        if sheet and move.kind is MoveKind.ROLL and move.id not in draft.reminded
        if move.character_id == sheet.id or (not move.character_id and move.player_id == sheet.player_id)
    ]
    if made:
        draft.reminded.update(move.id for move in made)
        raise LongtaleError(
            "{speaker} has already rolled: {texts}. Use that result. Call again only if this is for "
            "something else.",
            speaker=made[0].speaker,
            texts="; ".join(move.text for move in made),
        )


DICE_TOOLS = (
    Tool("roll", "Roll dice for anyone. The table sees the roll unless it is hidden.", _Roll, _roll),
    Tool(
        "ask_check",
        "Give a player a Roll button for a moment that matters. The result comes with their next move.",
        _Ask,
        _ask,
    ),
)
