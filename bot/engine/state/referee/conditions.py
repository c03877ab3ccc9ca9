"""Conditions: what they do to rolls, and when they end.

A condition does what the system says of its plain name. Its brackets can add to that, as in
`Mist Ward (Defence +2, 3 rounds)`, `webbed (restrained)` or `blessed (advantage, 1 hour)`.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bot.domain.game_system import ConditionRule, GameSystem
from bot.domain.results import Deed
from bot.domain.state import Entry, Scene, Section, Sheet
from bot.domain.story_time import now_in, read_minutes, read_rounds
from bot.domain.words import fold
from bot.engine.rules.ratings import by_name, plain_name
from bot.engine.rules.stat_names import synonyms
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.ruleset import ruleset_of
from bot.engine.state.sheets import entries

_BRACKETED = re.compile(r"(.*\S)\s*\(([^()]*)\)")
_STAT_FIRST = re.compile(r"(?P<stat>[^-+0-9]+?) ?(?P<by>[-+][0-9]{1,3})")
_NUMBER_FIRST = re.compile(r"(?P<by>[-+][0-9]{1,3})(?: (?:to )?(?P<stat>[^-+0-9]+))?")
_LONGEST_PART = 39
# In the words that the GM is told of a system's own conditions.
_EFFECTS = {
    "advantage": ConditionRule(edge=1),
    "disadvantage": ConditionRule(edge=-1),
    "cannot act": ConditionRule(cannot_act=True),
    "once": ConditionRule(once=True),
}
_NUMBERED_EFFECTS = {"edge": "edge", "attackers": "attacked_edge", "effect": "effect"}


@dataclass(frozen=True, slots=True)
class Modifiers:
    """What someone's conditions do to one check."""

    edge: int = 0
    bonus: int = 0
    effect: int = 0
    because: tuple[Entry, ...] = ()


def rules_of(system: GameSystem, condition: Entry) -> Iterator[ConditionRule]:
    """List what a condition does, by its name and by each thing in its brackets."""
    name, parts = _split(condition.name)
    for part in (name, *parts):
        number = _STAT_FIRST.fullmatch(part) or _NUMBER_FIRST.fullmatch(part)
        if rule := by_name(system.conditions, part):
            yield rule
        elif part == name or len(part) > _LONGEST_PART:
            continue
        elif fold(part) in _EFFECTS:
            yield _EFFECTS[fold(part)]
        elif number and fold(number["stat"] or "") in _NUMBERED_EFFECTS:
            yield ConditionRule.model_validate({_NUMBERED_EFFECTS[fold(number["stat"])]: number["by"]})
        elif number:
            yield ConditionRule(bonus=int(number["by"]), stats=(number["stat"],) if number["stat"] else ())


def modifiers(system: GameSystem, sheet: Sheet, stat: str) -> Modifiers:
    """Add up what a character's conditions do to a check of this stat. Two of one kind count once."""
    found = {
        (plain_name(condition.name), rule): condition
        for condition in sheet.section(Section.CONDITION)
        for rule in rules_of(system, condition)
        if (rule.edge or rule.bonus or rule.effect) and (not rule.stats or _names(rule, stat))
    }
    rules = [rule for _, rule in found]
    return Modifiers(
        sum(each.edge for each in rules),
        sum(each.bonus for each in rules),
        sum(each.effect for each in rules),
        tuple(dict.fromkeys(found.values())),
    )


def bonus_to(system: GameSystem, sheet: Sheet, stat: str) -> int:
    """Add up what conditions that name a stat add to it, such as to Defence or to damage."""
    return sum(rule.bonus for _, rule in _all_rules(system, sheet) if _names(rule, stat))


def attacked_edge(system: GameSystem, sheet: Sheet) -> Modifiers:
    """Add up what a character's conditions do to an attack on them."""
    found = [(condition, rule) for condition, rule in _all_rules(system, sheet) if rule.attacked_edge]
    return Modifiers(sum(rule.attacked_edge for _, rule in found), because=tuple(each for each, _ in found))


def stopped_by(system: GameSystem, sheet: Sheet) -> Entry | None:
    """Find the condition that keeps a character from acting, the longest first."""
    if ruleset := ruleset_of(system):
        return ruleset.stopped_by(sheet)
    found = [condition for condition, rule in _all_rules(system, sheet) if rule.cannot_act]
    return min(found, key=lambda each: bool(each.until_round), default=None)


def has(sheet: Sheet, name: str) -> bool:
    """Whether a character has a condition with this plain name."""
    return any(plain_name(each.name) == plain_name(name) for each in sheet.section(Section.CONDITION))


def timed(system: GameSystem, scene: Scene, typed: str, source: str = "") -> Entry:
    """Make a condition that ends by itself, after the time in its brackets or else its system's."""
    name, parts = _split(typed)
    lengths = [each for each in parts if read_rounds(each) or read_minutes(each)]
    rest = [each for each in parts if each not in lengths]
    line = Entry(
        Section.CONDITION, f"{name} ({', '.join(rest)})" if lengths and rest else name if lengths else typed
    )
    rounds, minutes = read_rounds(" ".join(lengths)), read_minutes(" ".join(lengths))
    if not lengths and (usual := next(rules_of(system, line), None)):
        rounds, minutes = usual.rounds, usual.minutes
    if any(each.once for each in rules_of(system, line)):
        source = ""  # so that it lasts the whole of its last round, whenever its bearer acts
    if rounds:  # outside a fight, rounds are over as soon as any time passes
        return replace(line, until=now_in(scene) + 1, until_round=scene.round + rounds, source=source)
    return replace(line, until=now_in(scene) + minutes) if minutes else line


def afflict(board: Board, who: str, typed: str, source: str = "") -> None:
    """Give a character a condition, or start its time again."""
    if board.ruleset and board.ruleset.afflict(board, who, typed, 1):
        return
    line = timed(board.system, board.scene, typed, source)
    board.put(who, line)
    board.note(Deed.GAINS, who, what=line.name)


def end_where(board: Board, who: str, ends: Callable[[Entry], object]) -> None:
    """End those of a character's conditions that pass a test."""
    for line in board.sheets[who].section(Section.CONDITION):
        if ends(line):
            board.sheets[who] = entries.remove(board.sheets[who], [line.key])
            health = board.sheets[who].health
            if board.is_player(who) or health is None or health.count:  # nobody asks after the beaten
                board.note(Deed.LOSES, who, what=line.name)


def end_named(board: Board, who: str, *names: str) -> None:
    """End the conditions with these plain names."""
    wanted = set(map(plain_name, names))
    end_where(board, who, lambda each: plain_name(each.name) in wanted)


def _all_rules(system: GameSystem, sheet: Sheet) -> Iterator[tuple[Entry, ConditionRule]]:
    return ((each, rule) for each in sheet.section(Section.CONDITION) for rule in rules_of(system, each))


def _names(rule: ConditionRule, stat: str) -> bool:
    parts = {name for each in stat.split("+") for name in synonyms(plain_name(each))}
    return not parts.isdisjoint(map(fold, rule.stats))


def _split(typed: str) -> tuple[str, list[str]]:
    found = _BRACKETED.fullmatch(typed.strip().replace("−", "-"))
    parts = re.split("[,;]", found[2]) if found else []
    return found[1] if found else typed.strip(), [each.strip() for each in parts if each.strip()]
