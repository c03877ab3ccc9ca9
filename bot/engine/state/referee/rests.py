"""Passing story time: conditions run out, deadlines come, and characters rest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.game_system import Recovery, RestRule
from bot.domain.phrases import Count, Listed
from bot.domain.results import Deed
from bot.domain.state import EntityKind, Entry, Section
from bot.domain.story_time import DAY, HOUR, now_in, time_label
from bot.domain.words import fold
from bot.engine.rules.ratings import find_rating, plain_name
from bot.engine.state.referee import conditions, offers, resources, wounds
from bot.engine.state.referee.board import Board

_DAY_BEGINS = (
    12 * HOUR
)  # for a rest that is most of a night, so that one begun after midnight is the same night's


def pass_time(board: Board, until: int, *, label: str = "") -> None:
    """Move the calendar on, and end whatever has run out by then. `label` is the time as the GM wrote it."""
    now = now_in(board.scene)
    board.scene = replace(board.scene, time=label or time_label(until), minutes=until)
    if until > now and any(not each.holds for each in board.scene.decisions):
        board.tell("What was on offer has lapsed.")
        offers.close(board, lambda each: not each.holds)
    for who in board.sheets:
        conditions.end_where(
            board, who, lambda each: 0 < each.until <= until and not _is_in_rounds(board, each)
        )
    if board.ruleset:
        board.ruleset.pass_time(board, until - now)
    for key, tracker in board.trackers.items():
        if now < tracker.due <= until:
            if tracker.kind is EntityKind.CLOCK:
                resources.tick(board, key, tracker.maximum)
            if not tracker.secret:
                board.note(Deed.DUE, what=tracker.name)
            board.tell(f"“{tracker.name}” fell due at {time_label(tracker.due)}: make that happen.")


def start_calendar(board: Board, minute: int) -> None:
    """Set a story's first time. None has passed, so every condition keeps the time that it had left."""
    by = minute - now_in(board.scene)
    for who, sheet in board.sheets.items():
        for line in sheet.section(Section.CONDITION):
            if line.until:
                board.put(who, replace(line, until=line.until + by))
    board.scene = replace(board.scene, minutes=minute)


def rest(
    board: Board,
    name: str,
    resting: Sequence[str],
    until: int | None,
    keys: Sequence[str],
    dice: Mapping[str, int] | None = None,
) -> None:
    """Have characters rest, for as long as that takes or until later. Each has the dice of one key.

    `dice` is how many some of them spend to heal, where a ruleset has such dice.
    """
    name, rule = _rest_named(board, name)
    if board.scene.fighters:
        raise LongtaleError("Nobody can rest during a fight. End it first.")
    now = now_in(board.scene)
    if until is not None and until - now < rule.minutes * 3 // 4:
        raise LongtaleError(
            "That rest takes {hours}. Leave the time out, or let time pass without a rest.",
            hours=Count(round(rule.minutes / HOUR, 1), "hour"),
        )
    until = until or now + rule.minutes
    start = _DAY_BEGINS if rule.minutes > 4 * HOUR else 0
    taken = [each for each in board.scene.rests if now - each[2] < DAY]
    pass_time(board, until)
    for who, key in zip(resting, keys, strict=True):
        today = [at for whose, which, at in taken if (whose, which) == (who, name)]
        if 0 < rule.per_day <= sum((at - start) // DAY == (now - start) // DAY for at in today):
            board.tell(f"{board.name(who)} has had all of today's {name}, and regains nothing.")
        elif not board.sheets[who].dead:
            _recover(board, who, rule, key, max((until - now) // DAY, 1) if rule.per_day else 1)
            if board.ruleset:
                board.ruleset.recover(board, who, name, key, (dice or {}).get(who))
            taken.append((who, name, now))
    if not board.terms.audience:
        board.scene = replace(board.scene, rests=tuple(taken))


def _is_in_rounds(board: Board, condition: Entry) -> bool:
    return bool(condition.until_round and board.scene.fight)


def _rest_named(board: Board, name: str) -> tuple[str, RestRule]:
    for key, rule in board.system.rests.items():
        if fold(key) in fold(name):
            return key, rule
    raise LongtaleError("This game's rests are {rests}.", rests=Listed(board.system.rests or ["none"]))


def _recover(board: Board, who: str, rule: RestRule, key: str, days: int) -> None:
    system = board.system
    for place, recovery in enumerate(rule.restores):
        _restore(board, who, recovery, f"{key}/{place}", days)
    conditions.end_named(board, who, *rule.ends)
    if rule.ends_passing:
        conditions.end_where(
            board, who, lambda each: any(it.passing for it in conditions.rules_of(system, each))
        )
    if rule.eases_harm:
        levels = {fold(each.condition): level for level, each in enumerate(system.harm, start=1)}
        held = [
            each.name
            for each in board.sheets[who].section(Section.CONDITION)
            if plain_name(each.name) in levels
        ]
        conditions.end_named(board, who, *held)
        for name in held:
            wounds.harm(board, who, levels[plain_name(name)] - 1, name.partition("(")[2].rstrip(")"))


def _restore(board: Board, who: str, recovery: Recovery, key: str, days: int) -> None:
    line = board.line(who, recovery.resource, Section.RESOURCE)
    if line is None:
        return
    rises = resources.track_of(board.system, line.name) is not None
    amount = line.count if rises else max(line.maximum - line.count, 0)
    if recovery.dice and amount:
        rating = find_rating(board.system, board.sheets[who], recovery.stat) if recovery.stat else None
        added = f"{rating.value:+}" if rating and "d" in recovery.dice else ""
        amount = days * max(resources.throw_amount(board, who, recovery.dice + added, key, line.name), 1)
    if line == wounds.health_of(board.system, board.sheets[who]):
        (board.ruleset or wounds).heal(board, who, amount)
    else:
        resources.add(board, who, line, -amount if rises else amount)
