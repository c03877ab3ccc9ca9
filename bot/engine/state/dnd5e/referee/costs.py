"""What using a power takes: an action, a bonus action or a reaction, a spell slot, and a counter or an item."""

from dataclasses import replace

from bot.domain.dnd5e.names import PACT_SLOTS, slots_line
from bot.domain.dnd5e.powers import Timing
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.state import Entry, Section, Sheet
from bot.engine.rules.dnd5e.afflictions import conditions_of, effects_on
from bot.engine.rules.dnd5e.repertoire import Usable
from bot.engine.rules.dnd5e.spellcasting import pact_level
from bot.engine.state.referee import resources
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets import entries
from bot.engine.wording.display import entry_line

SLOT = "slot"  # what a feature spends if it takes a spell slot, and what a turn can spend only one of
SURGE = "another action"
_HASTE = "hasted action"
_LEVELS = range(1, 10)


def has_spent(board: Board, who: str, what: str) -> int:
    """Count how often a fighter has spent something since their turn began. Outside a fight nothing is counted."""
    return board.stances[who].spent.count(what) if who in board.stances else 0


def spend(board: Board, who: str, *spent: str) -> None:
    """Note what a fighter has spent, until their next turn begins."""
    if who in board.stances:
        board.change_stance(who, spent=(*board.stances[who].spent, *map(str, spent)))


def has_time(board: Board, who: str, timing: Timing, cost: int = 1) -> bool:
    """Whether a creature has the action, or whatever else, that this timing takes."""
    sheet, used = board.sheets[who], has_spent(board, who, timing)
    match timing:
        case Timing.ACTION:
            return used <= has_spent(board, who, SURGE)
        case Timing.BONUS:
            return not used
        case Timing.REACTION:
            is_slowed = any(effect.no_reactions for _, effect in effects_on(sheet))
            return not (used or is_slowed or "incapacitated" in conditions_of(sheet))
        case Timing.LEGENDARY:
            return sheet.monster is not None and used + cost <= sheet.monster.legendary_actions
        case Timing.LONGER:
            return who not in board.stances
    return True


def take_time(board: Board, who: str, timing: Timing, what: str, cost: int = 1) -> None:
    """Spend an action, a bonus action, a reaction or legendary actions on something, or refuse."""
    if timing is Timing.LONGER and who in board.stances:
        raise LongtaleError("{what} takes longer than a fight has time for.", what=what)
    if not has_time(board, who, timing, cost):
        raise LongtaleError(
            "{name} has no {timing} left for {what}.", name=board.name(who), timing=timing.value, what=what
        )
    spend(board, who, *[timing] * (cost if timing is Timing.LEGENDARY else timing is not Timing.FREE))


def take_haste(board: Board, who: str) -> bool:
    """Spend the one small action a turn that Haste gives, if a creature has it."""
    has = any(effect.extra_attack for _, effect in effects_on(board.sheets[who]))
    if has and not has_spent(board, who, _HASTE):
        spend(board, who, _HASTE)
        return True
    return False


def can_afford(board: Board, who: str, usable: Usable) -> bool:
    """Whether a creature has the slot and the uses that a power takes."""
    try:
        pay(board.with_pieces(board.pieces), who, usable, is_own_turn=False)
    except LongtaleError:
        return False
    return True


def pay(board: Board, who: str, usable: Usable, slot: int = 0, *, is_own_turn: bool = True) -> int:
    """Spend a power's uses and its slot, or refuse. Returns the level that it is cast at."""
    power, name = usable.power, board.name(who)
    count_use(board, who, usable)
    if power.spends and power.spends != SLOT and not power.from_pool:
        use_up(board, who, power.spends, 1 if power.timing is Timing.LEGENDARY else power.cost)
    if not (usable.needs_slot or power.spends == SLOT):
        return usable.level
    free = board.line(who, usable.free_casts, Section.RESOURCE) if usable.free_casts else None
    if free and free.count and slot <= usable.level:
        resources.add(board, who, free, -1)
        return usable.level
    if not usable.is_prepared:
        raise LongtaleError(
            "{name} has not prepared {what}. Their player can, from their sheet.", name=name, what=power.name
        )
    if usable.spell and is_own_turn and power.timing is not Timing.REACTION:
        if has_spent(board, who, SLOT):
            raise LongtaleError(
                "{name} can spend only one slot in a turn, so not for {what}.", name=name, what=power.name
            )
        spend(board, who, SLOT)
    return _spend_slot(board, who, power.name, max(usable.level, 1), slot)


def count_use(board: Board, who: str, usable: Usable) -> None:
    """Note a use of what can be used once a round, or refuse a second."""
    name = usable.through or usable.name
    if usable.power.once_a_round:
        if has_spent(board, who, name):
            raise LongtaleError("{name} can use {what} once a round.", name=board.name(who), what=name)
        spend(board, who, name)


def use_up(board: Board, who: str, name: str, count: int) -> None:
    """Take from a counter, or use up an item, or refuse. A counter that the sheet lacks costs nothing."""
    line = counter(board.sheets[who], name)
    if line and line.count < count:
        raise LongtaleError("{name} has only {line}.", name=board.name(who), line=entry_line(line))
    if line:
        resources.add(board, who, line, -count)


def counter(sheet: Sheet, name: str) -> Entry | None:
    """Find the resource or the item that a power spends."""
    return entries.find(sheet, name, Section.RESOURCE, Section.ITEM) if name else None


def slots_of(sheet: Sheet) -> list[tuple[int, Entry]]:
    """List a creature's kinds of spell slot with their levels, the lowest first, and pact slots before others."""
    pact = entries.find(sheet, PACT_SLOTS, Section.RESOURCE)
    found = [(pact_level(sheet) or 1, pact)] if pact else []
    blanks = ((level, Entry(Section.RESOURCE, slots_line(level))) for level in _LEVELS)
    found += [(level, sheet.entries[each.key]) for level, each in blanks if each.key in sheet.entries]
    return sorted(found, key=lambda each: each[0])


def _spend_slot(board: Board, who: str, what: str, least: int, asked: int) -> int:
    """The one that was asked for, or else the lowest that will do. A pact slot is always of its own level."""
    sheet = board.sheets[who]
    slots = slots_of(sheet)
    if not (slots or sheet.build):  # a sheet that was typed by hand keeps them in its own way
        board.tell(f"{sheet.name}'s sheet has no `{slots_line(least)}`, so code spends none.")
        return max(least, asked)
    wanted = max(least, asked)
    usable = [
        (level, line)
        for level, line in slots
        if line.count
        and (level == wanted or (level > wanted and (asked <= least or line.name == PACT_SLOTS)))
    ]
    if not usable:
        raise LongtaleError(
            "{name} has no slot of level {level} for {what}. They have {slots}.",
            name=sheet.name,
            level=wanted,
            what=what,
            slots=Listed([entry_line(line) for _, line in slots] or ["none"]),
        )
    level, line = usable[0]
    board.put(who, replace(line, count=line.count - 1))
    return level
