"""Conditions and other effects that stay: giving them, concentration, and all the ways in which they end."""

from collections.abc import Callable
from dataclasses import replace

from bot.domain.dnd5e.names import CONDITIONS, SIZES
from bot.domain.dnd5e.powers import Ends, Lingering
from bot.domain.results import Deed
from bot.domain.state import Entry, Section, Sheet
from bot.domain.story_time import now_in
from bot.engine.rules.dnd5e import afflictions
from bot.engine.rules.dnd5e.afflictions import EXHAUSTION, conditions_in, conditions_of, effect_of, effects_on
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.creatures import size_of
from bot.engine.rules.dnd5e.defences import is_immune
from bot.engine.rules.dnd5e.upkeep import kept_up
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.state.referee import conditions, positions, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets import entries
from bot.engine.text import clip

CONCENTRATING = "concentrating"
ROUNDS_A_MINUTE = 10
HOLDS = (
    "grappled",
    "swallowed",
    "engulfed",
    "attached",
)  # which last no longer than their source can keep them up
VEXED = "vexed"
_BY_SOURCE = (*HOLDS, VEXED, "frightened", "charmed")  # of which a creature has one line from each source
_ON_SOURCE = (Ends.SOURCE_START, Ends.SOURCE_END)


def give(board: Board, who: str, effect: Lingering, source: str, *, is_quiet: bool = False) -> bool:
    """Put an effect on a creature, unless it is immune or too large. One of the same cause starts again."""
    sheet = board.sheets[who]
    barred = next((each for each in (effect.name, *effect.counts_as[:1]) if is_immune(sheet, each)), None)
    if barred:
        board.note(Deed.IMMUNE, who, what=barred)
        return False
    if effect.largest in SIZES and size_of(sheet) in SIZES[SIZES.index(effect.largest) + 1 :]:
        board.tell(f"{sheet.name} is too large to be {effect.name}.")
        return False
    if effect.name == EXHAUSTION:
        exhaust(board, who, 1)
        return True
    if effect.name == "swallowed":
        drop(
            board,
            who,
            *(each for each, it in effects_on(sheet) if it.name == "grappled" and each.source == source),
        )
    line = Entry(Section.CONDITION, clip(effect.name, NAME_LIMIT), source=source, effect=effect)
    held = sheet.entries.get(line.key)
    if held and effect.name == "prone":
        return True
    hides_more = "incapacitated" in effect.counts_as and effect.name in CONDITIONS
    if held and held.source not in ("", source) and source and (effect.mark or effect.name in _BY_SOURCE):
        line = replace(line, name=clip(f"{effect.name} ({board.name(source)})", NAME_LIMIT))
    elif effect.cause and (hides_more or (held and effect_of(held).cause != effect.cause)):
        line = replace(line, name=clip(f"{effect.name} ({effect.cause})", NAME_LIMIT))
    alike = (
        it
        for it, old in effects_on(sheet)
        if (it.source, old.name, old.cause) == (source, effect.name, effect.cause)
    )
    drop(board, who, *(each for each in alike if each.effect and each.key != line.key))
    board.put(who, _timed(board, who, line, effect))
    if not is_quiet:
        board.note(Deed.GAINS, who, what=line.name)
    return True


def sustain(board: Board, who: str, name: str, minutes: int, slot: int, *, concentrates: bool) -> None:
    """Note that a power of someone's own goes on, so that it ends in time and can be used again."""
    effect = Lingering(CONCENTRATING if concentrates else name, minutes=minutes, cause=name, slot=slot)
    line = Entry(Section.CONDITION, clip(f"{CONCENTRATING} ({name})" if concentrates else name, NAME_LIMIT))
    if concentrates or line.key not in board.sheets[who].entries:
        board.put(who, _timed(board, who, replace(line, source=who, effect=effect), effect))


def concentration_of(sheet: Sheet) -> Entry | None:
    """Find the line that says what a creature concentrates on."""
    return next((line for line, effect in effects_on(sheet) if effect.name == CONCENTRATING), None)


def sustained(sheet: Sheet, name: str) -> Lingering | None:
    """Find what shows that a power of a creature's own is still going on."""
    found = (effect for line, effect in effects_on(sheet) if effect.cause == name and line.source == sheet.id)
    return next(found, None)


def named(sheet: Sheet, name: str) -> Entry | None:
    """Find an effect by its own name, whatever its line's brackets say."""
    return next((line for line, effect in effects_on(sheet) if key_of(effect.name) == key_of(name)), None)


def linked(board: Board, source: str, cause: str) -> list[tuple[str, Entry]]:
    """List what someone's power has left on anyone, with whom each is on."""
    return [
        (who, line)
        for who, sheet in board.sheets.items()
        for line, effect in effects_on(sheet)
        if (line.source, effect.cause) == (source, cause) and effect.name != CONCENTRATING
    ]


def end(board: Board, who: str, ends: Callable[[Entry, Lingering], object]) -> None:
    """End those of a creature's effects that pass a test."""
    conditions.end_where(board, who, lambda line: ends(line, effect_of(line)))


def lift(board: Board, who: str, *lines: Entry) -> None:
    """End these effects."""
    conditions.end_where(board, who, lambda line: line in lines)


def drop(board: Board, who: str, *lines: Entry) -> None:
    """Remove lines with no word of it, since what they did has been told."""
    board.sheets[who] = entries.remove(board.sheets[who], (each.key for each in lines))


def stop_concentrating(board: Board, who: str) -> None:
    """End a creature's concentration, and all that hangs on it."""
    if concentration_of(board.sheets[who]):
        end(board, who, lambda _, effect: effect.name == CONCENTRATING)
        settle(board)


def expire(board: Board, whose_turn: str, *, at_start: bool) -> None:
    """End what lasted until the start or the end of this turn."""
    on_source = (Ends.SOURCE_START, Ends.DURATION) if at_start else (Ends.SOURCE_END,)
    on_bearer = Ends.TARGET_START if at_start else Ends.TARGET_END
    for who in board.stances:
        for line, effect in effects_on(board.sheets[who]):
            is_now = (
                (effect.ends in on_source and line.source == whose_turn)
                or (effect.ends is on_bearer and who == whose_turn)
                or (effect.ends is Ends.THIS_TURN and not at_start)
            )
            if is_now and 0 < line.until_round <= board.scene.round:
                lift(board, who, line)


def exhaust(board: Board, who: str, by: int) -> None:
    """Add levels of exhaustion, or take them away. The sixth kills."""
    sheet = board.sheets[who]
    level = min(max(afflictions.exhaustion_of(sheet) + by, 0), afflictions.FATAL_EXHAUSTION)
    drop(board, who, *(line for line, _ in effects_on(sheet) if afflictions.exhaustion_in(line.name)))
    if level:
        board.put(who, Entry(Section.CONDITION, f"{EXHAUSTION} {level}"))
        board.note(Deed.GAINS, who, what=f"{EXHAUSTION} {level}")
    if level == afflictions.FATAL_EXHAUSTION and by > 0:
        if health := sheet.health:
            board.put(who, replace(health, count=0))
        wounds.perish(board, who)


def settle(board: Board) -> None:
    """End what has lost its footing: the concentration and rage of the helpless, their spells, and their grip."""
    bearers = [who for who, sheet in board.sheets.items() if effects_on(sheet) or sheet.lent_hp]
    for who in bearers:
        if "incapacitated" in conditions_of(board.sheets[who]):
            end(board, who, lambda _, effect: effect.name in (CONCENTRATING, "Rage", "Dodge"))
    for who in bearers:
        lift(
            board,
            who,
            *(line for line, it in effects_on(board.sheets[who]) if _has_lapsed(board, who, line, it)),
        )
        for line, _ in effects_on(board.sheets[who]) if who in board.stances else ():
            if (
                not line.until_round and line.until == now_in(board.scene) + 1
            ):  # it was begun before the fight
                board.put(who, replace(line, until_round=board.scene.round + ROUNDS_A_MINUTE))
        board.sheets[who] = kept_up(board.sheets[who])


def _has_lapsed(board: Board, who: str, line: Entry, effect: Lingering) -> bool:
    """A source who is not on the board has no timed line, and so is not concentrating."""
    source = board.sheets.get(line.source)
    if effect.is_concentration:
        held = concentration_of(source) if source else None
        return held is None or effect_of(held).cause != effect.cause
    if not (effect.name in HOLDS or "grappled" in conditions_in(effect)) or not (source and line.effect):
        return False
    is_free = who in board.stances and not positions.is_standing(board, line.source)
    return is_free or "incapacitated" in conditions_of(source)


def _timed(board: Board, who: str, line: Entry, effect: Lingering) -> Entry:
    now, round_now = now_in(board.scene), board.scene.round
    if effect.worsens_to and not effect.is_concentration:  # its minutes are for what it becomes
        return replace(line, until=now + 1, until_round=round_now + 1)
    if effect.ends is Ends.DURATION:
        is_counted = effect.minutes == 1 and board.scene.fight
        until = now + effect.minutes if effect.minutes else 0
        return replace(line, until=until, until_round=round_now + ROUNDS_A_MINUTE if is_counted else 0)
    stance = board.stances.get(line.source if effect.ends in _ON_SOURCE else who)
    is_next = stance is None or (stance.begun == round_now and effect.ends is not Ends.THIS_TURN)
    return replace(line, until=now + 1, until_round=round_now + is_next)
