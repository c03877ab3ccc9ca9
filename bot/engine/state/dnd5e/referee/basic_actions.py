"""The actions that anyone can take, such as Dodge and Hide, and whatever the narrator rules on."""

import re

from bot.domain.dnd5e.names import SIZES
from bot.domain.dnd5e.powers import Boons, Effect, Ends, Lingering, Modifier, Power, Timing
from bot.domain.fights import Act, Intent
from bot.domain.results import Deed
from bot.domain.state import Section, Sheet
from bot.engine.rules.dnd5e.afflictions import effects_on
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.creatures import bonuses, has_trait, size_of
from bot.engine.rules.dnd5e.repertoire import Usable, as_used_by
from bot.engine.state.dnd5e.referee import aiming, costs, dying, lingering, movement
from bot.engine.state.referee import throws
from bot.engine.state.referee.board import Board

DODGE, HELP, HIDE, ESCAPE, STABILISE, FLEE, SURRENDER, MOVE, NOTHING = NAMES = (
    "Dodge", "Help", "Hide", "Escape", "Stabilise", "Flee", "Surrender", "Move", "Nothing",
)  # fmt: skip
WRESTLING = "wrestling"  # the property of a grapple and a shove, which each take the place of one attack
_NAMED = {key_of(each): each for each in (*NAMES, movement.DASH, movement.DISENGAGE)} | {
    "defend": DODGE, "stabilize": STABILISE, "endturn": NOTHING, "pass": NOTHING, "wait": NOTHING,
}  # fmt: skip
_OF_ACT = {Act.DEFEND: DODGE, Act.HELP: HELP, Act.FLEE: FLEE, Act.SURRENDER: SURRENDER}
_QUICKER_WITH = {
    movement.DASH: ("Cunning Action",),
    movement.DISENGAGE: ("Cunning Action", "Nimble Escape"),
    HIDE: ("Cunning Action", "Nimble Escape"),
}
_DODGING = Boons((Modifier("attacked", edge=-1), Modifier("save", edge=1, only=("DEX",))))
_HELPED = Boons((Modifier("attack", edge=1), Modifier("check", edge=1)))
_HEALERS_KIT = re.compile(r"healer['’]?s kit", re.I)
_HIDING_DC, _MEDICINE_DC, _USUAL_ESCAPE_DC = 15, 10, 12


def named(typed: str) -> str:
    """Give the basic action that has this name, if one has."""
    return _NAMED.get(key_of(typed), "")


def name_of(intent: Intent) -> str:
    """Give the basic action that an intent names, if it names one."""
    return _OF_ACT.get(intent.act) or named(intent.using)


def wrestling(sheet: Sheet, name: str) -> Usable | None:
    """Give a grapple or a shove with a creature's numbers, if that is what the name is."""
    largest = SIZES[min(SIZES.index(size_of(sheet)) + 1, len(SIZES) - 1)] if size_of(sheet) in SIZES else ""
    left = {
        "grapple": Lingering("grappled", escape_dc=-1, largest=largest),
        "shove": Lingering("prone", largest=largest),
    }.get(key_of(name))
    if left is None:
        return None
    effects = (Effect(save="STR/DEX", gives=(left,)),)
    power = Power(name=key_of(name).title(), reach=5, ability="STR", effects=effects, properties=(WRESTLING,))
    return as_used_by(sheet, power)


def take(board: Board, intent: Intent, name: str, key: str) -> None:
    """Take a basic action. One that a feature makes quicker takes the bonus action, if that is left."""
    who, sheet = intent.who, board.sheets[intent.who]
    is_quick = has_trait(sheet, *_QUICKER_WITH.get(name, ())) and costs.has_time(board, who, Timing.BONUS)
    if name in (NOTHING, SURRENDER, FLEE):
        costs.spend(board, who, NOTHING)
    elif name != MOVE and not (
        name in _QUICKER_WITH and not (intent.is_bonus or is_quick) and costs.take_haste(board, who)
    ):
        costs.take_time(board, who, Timing.BONUS if intent.is_bonus or is_quick else Timing.ACTION, name)
    if name in (movement.DASH, movement.DISENGAGE, DODGE):
        costs.spend(board, who, name)
        board.note(Deed.EMPLOYS, who, what=name)
    if name == DODGE:
        lingering.give(
            board, who, Lingering(DODGE, boons=_DODGING, ends=Ends.SOURCE_START), who, is_quiet=True
        )
    elif name == HELP:
        for each in [it for it in intent.targets if it != who and aiming.are_friends(board, who, it)][:1]:
            lingering.give(
                board, each, Lingering("helped", boons=_HELPED, ends=Ends.SOURCE_START, ends_on=("use",)), who
            )
    elif name == HIDE and check(board, intent, "Stealth", _HIDING_DC, key, name):
        lingering.give(board, who, Lingering("hidden", ("invisible",), minutes=10, ends_on=("attack",)), who)
    elif name == STABILISE:
        _stabilise(board, intent, key)
    elif name == ESCAPE:
        _escape(board, intent, key)
    elif name == SURRENDER and who in board.stances:
        board.change_stance(who, surrendered=True)
        board.note(Deed.SURRENDERS, who)
    elif name == FLEE and who in board.stances:
        movement.flee(board, who, key)


def improvise(board: Board, intent: Intent, key: str) -> bool:
    """Spend an action on something that code does not know, with any check. Returns whether it works."""
    timing = Timing.BONUS if intent.is_bonus else Timing.ACTION
    costs.take_time(board, intent.who, timing, intent.using or "that")
    if intent.stat:
        return check(board, intent, intent.stat, intent.difficulty or 10, key, intent.using or intent.stat)
    board.note(Deed.EMPLOYS if intent.using else Deed.ACTS, intent.who, what=intent.using)
    return True


def check(board: Board, intent: Intent, stat: str, dc: int, key: str, label: str) -> bool:
    """Make a check as part of an action, and say whether it succeeds."""
    throw = throws.prepare(board, intent.who, stat, key, label=label, difficulty=dc, edge=intent.edge)
    succeeds = throws.make(board, throw).grade.succeeds
    board.note(Deed.SUCCEEDS if succeeds else Deed.FAILS, intent.who, what=label)
    return succeeds


def _stabilise(board: Board, intent: Intent, key: str) -> None:
    fallen = [each for each in intent.targets or board.sheets if dying.is_dying(board.sheets[each])]
    has_kit = any(_HEALERS_KIT.search(each.name) for each in board.sheets[intent.who].section(Section.ITEM))
    if fallen and (has_kit or check(board, intent, "Medicine", _MEDICINE_DC, key, STABILISE)):
        dying.stabilise(board, fallen[0])
    elif not fallen:
        board.tell("Nobody there is dying.")


def _escape(board: Board, intent: Intent, key: str) -> None:
    who, sheet = intent.who, board.sheets[intent.who]
    holds = [
        (line, it) for line, it in effects_on(sheet) if it.escape_dc or "grappled" in (it.name, *it.counts_as)
    ]
    if not holds:
        board.tell(f"Nothing holds {sheet.name} that a check could break.")
        return
    first, effect = holds[0]
    skill = max(("Athletics", "Acrobatics"), key=bonuses(sheet).__getitem__)
    if check(board, intent, skill, effect.escape_dc or _USUAL_ESCAPE_DC, key, ESCAPE):
        lingering.end(
            board,
            who,
            lambda line, each: (
                line is first or (each.cause and (line.source, each.cause) == (first.source, effect.cause))
            ),
        )
