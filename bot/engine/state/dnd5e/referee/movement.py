"""Moving in a fight. A zone is about 30 feet, and a turn's movement is rounded to whole zones, one at least."""

from bot.domain.dnd5e.powers import Lingering, Timing
from bot.domain.errors import LongtaleError
from bot.domain.fights import AWAY, Side
from bot.domain.results import Deed
from bot.engine.rules.dnd5e.afflictions import (
    CANNOT_MOVE,
    conditions_of,
    sources_of,
)
from bot.engine.rules.dnd5e.creatures import has_trait
from bot.engine.rules.dnd5e.defences import speed_of
from bot.engine.state.dnd5e.referee import aiming, costs, lingering, reactions
from bot.engine.state.dnd5e.referee.use import Use
from bot.engine.state.referee import positions
from bot.engine.state.referee.board import Board

MOVED, DASH, DISENGAGE = "moved", "Dash", "Disengage"
FLEEING = "fleeing"
TELEPORTS = ("Misty Step", "Fey Step", "Cloud's Jaunt")
_STEP_OF_THE_WIND, _PATIENT_DEFENSE = "Step of the Wind", "Patient Defense"
WAYS_OF_MOVING = (*TELEPORTS, _STEP_OF_THE_WIND, _PATIENT_DEFENSE)
ZONE, ARMS_LENGTH = 30, 10  # feet
_LONG_RANGE = 3  # times a weapon's normal range, which is the least that any has


def zones_of(board: Board, use: Use, target: str) -> int | None:
    """Give across how many zones a power works. None if its user must stand with the target."""
    power = use.power
    feet = 0 if aiming.is_melee(board, use, target) else power.range + power.area
    return None if feet <= ARMS_LENGTH else max(feet // ZONE, positions.NEAR)


def can_reach(board: Board, use: Use, target: str) -> bool:
    """Whether a fighter could come within a power's range of someone, with the movement that they have left."""
    who, zones = use.who, zones_of(board, use, target)
    if target == who or board.stances[who].spot == board.stances[target].spot:
        return True
    if zones is None and (_is_held(board, who) or dreads(board, who, target)):
        return False
    if zones and use.usable.is_attack and "weapon" in use.power.properties:
        zones = max(zones, use.power.range * _LONG_RANGE // ZONE)
    steps = 0 if dreads(board, who, target) else zones_left(board, who)
    return positions.distance(board, who, target) <= (zones or 0) + steps


def dreads(board: Board, who: str, other: str) -> bool:
    """Whether going to someone would take a frightened fighter closer to whom they fear."""
    return any(
        positions.is_standing(board, feared)
        and board.stances[feared].spot == board.stances[other].spot != board.stances[who].spot
        for feared in sources_of(board.sheets[who], "frightened")
    )


def come_within_range(board: Board, use: Use, target: str) -> bool:
    """Move a fighter as far as a power needs. False if that was not far enough, or they were cut down on the way."""
    who = use.who
    if target == who or who not in board.stances or target not in board.stances:
        return True
    zones, can = zones_of(board, use, target), can_reach(board, use, target)
    if not can and board.can_stop and board.may_wait_for(who) and costs.has_time(board, who, Timing.ACTION):
        if dreads(board, who, target):
            raise LongtaleError(
                "{name} is frightened, and cannot go closer to {target}, so nothing is spent. Ask what else they do.",
                name=board.name(who),
                target=board.name(target),
            )
        raise LongtaleError(
            "{target} is about {feet} feet off, too far for {what} in this turn, so nothing is spent. Ask whether they "
            "Dash, or do something else.",
            target=board.name(target),
            feet=ZONE * max(positions.distance(board, who, target), 1),
            what=use.power.name,
        )
    if zones is None:
        use.has_charged = positions.distance(board, who, target) > 0
        go_to(board, who, target, use.key)
    while (
        zones and positions.distance(board, who, target) > zones and _step_toward(board, who, target, use.key)
    ):
        pass
    can_run = not (_is_held(board, who) or dreads(board, who, target))
    if not can and zones is None and can_run and costs.has_time(board, who, Timing.ACTION):
        costs.spend(board, who, Timing.ACTION, DASH)
        board.note(Deed.EMPLOYS, who, what=DASH)
        go_to(board, who, target, use.key)
    if zones is None:  # a blow on the way may have stopped them
        can = can and board.stances[who].spot == board.stances[target].spot
    else:
        can = can and can_reach(board, use, target)
    if not can and positions.is_standing(board, who):
        board.tell(f"{board.name(who)} cannot get within range of {board.name(target)} for {use.power.name}.")
    return can and positions.is_standing(board, who)


def go_to(board: Board, who: str, other: str, key: str) -> None:
    """Move a fighter to another, or as far as they can."""
    while board.stances[who].spot != board.stances[other].spot and _step_toward(board, who, other, key):
        pass


def back_away(board: Board, who: str, key: str) -> None:
    """Move a fighter a zone back, if they can, or after a Dash as far as they can."""
    if zones_left(board, who) and leave(board, who, key):
        zones = zones_left(board, who) if costs.has_spent(board, who, DASH) else 1
        costs.spend(board, who, *[MOVED] * zones)
        positions.retreat(board, who, zones)


def stand_up(board: Board, who: str) -> None:
    """End `prone`, for a fighter who can move."""
    if not (_is_held(board, who) or "incapacitated" in conditions_of(board.sheets[who])):
        lingering.end(board, who, lambda _, effect: effect.name == "prone")


def move_by(board: Board, use: Use) -> None:
    """Do what a power that has been paid for does to its user's movement, if it is one of `WAYS_OF_MOVING`."""
    who, name, build = use.who, use.power.name, board.sheets[use.who].build
    if who not in board.stances:
        return
    is_older = build is not None and build.is_older
    if name in TELEPORTS:
        _teleport(board, who, use.intent.move or next(iter(use.intent.targets), ""))
    elif name == _STEP_OF_THE_WIND:
        one = DISENGAGE if positions.engaged_with(board, who) else DASH
        costs.spend(board, who, *([one] if is_older else [DISENGAGE, DASH]))
    elif name == _PATIENT_DEFENSE and not is_older:
        costs.spend(board, who, DISENGAGE)


def _teleport(board: Board, who: str, to: str) -> None:
    """Across one zone. With nowhere named, it is only out of reach and out of any grip."""
    lingering.end(board, who, lambda _, effect: effect.escape_dc or effect.name in lingering.HOLDS)
    if to == AWAY:
        positions.retreat(board, who)
    elif to != who and positions.is_there(board, to):
        positions.approach(board, who, to)
    else:
        board.change_stance(who, spot=positions.new_spot(board))


def flee(board: Board, who: str, key: str) -> None:
    """Take a fighter out of the fight. An enemy first runs for a round, and is gone if nobody has caught up."""
    stance, was_running = board.stances[who], lingering.named(board.sheets[who], FLEEING)
    is_clear = stance.side is Side.PARTY or (was_running and not positions.engaged_with(board, who))
    board.tell(f"{board.name(who)} tries to flee.")
    if not leave(board, who, key):
        return
    if is_clear:
        lingering.drop(board, who, *filter(None, [was_running]))
        board.change_stance(who, fled=True)
        board.note(Deed.FLEES, who)
        return
    costs.spend(board, who, DASH)
    board.change_stance(who, zone=stance.zone + zones_left(board, who), spot=positions.new_spot(board))
    lingering.give(board, who, Lingering(FLEEING), who)
    board.tell(f"{board.name(who)} is running, and will be gone on their next turn unless caught.")
    if all(lingering.named(board.sheets[it], FLEEING) for it in positions.standing(board, stance.side)):
        board.tell("Every foe is running. If the party lets them go, end the fight.")


def leave(board: Board, who: str, key: str) -> bool:
    """Have a fighter leave where they stand. False if they are held, or fall to an opportunity attack."""
    if _is_held(board, who):
        board.tell(f"{board.name(who)} is held, and cannot move.")
        return False
    sheet = board.sheets[who]
    if (
        positions.engaged_with(board, who)
        and has_trait(sheet, "Nimble Escape")
        and costs.has_time(board, who, Timing.BONUS)
    ):
        costs.spend(board, who, Timing.BONUS, DISENGAGE)
        board.note(Deed.EMPLOYS, who, what=DISENGAGE)
    if not (costs.has_spent(board, who, DISENGAGE) or has_trait(sheet, "Flyby")):
        reactions.opportunity_attacks(board, who, f"{key}/leaving")
    return positions.is_standing(board, who) and not _is_held(board, who)


def _step_toward(board: Board, who: str, other: str, key: str) -> bool:
    """Within a zone it costs no movement."""
    is_far = positions.distance(board, who, other) > 0
    if (is_far and not zones_left(board, who)) or dreads(board, who, other) or not leave(board, who, key):
        return False
    costs.spend(board, who, *[MOVED] * is_far)
    positions.approach(board, who, other)
    for foe in positions.engaged_with(board, who):
        reactions.set_off(board, foe, "turn", who, f"{key}/into {board.name(foe)}", only_spells=True)
    return positions.is_standing(board, who)


def zones_left(board: Board, who: str) -> int:
    """Count the zones that a fighter can still move in this turn."""
    if _is_held(board, who):
        return 0
    dashes = costs.has_spent(board, who, DASH)
    zones = max((speed_of(board.sheets[who]) * (1 + dashes) + ZONE // 2) // ZONE, 1 + dashes)
    return max(zones - costs.has_spent(board, who, MOVED), 0)


def is_long_shot(board: Board, use: Use, target: str) -> bool:
    """Whether a weapon is shot or thrown past its normal range."""
    is_placed = use.who in board.stances and target in board.stances and use.usable.is_attack
    return is_placed and positions.distance(board, use.who, target) > (zones_of(board, use, target) or 1000)


def _is_held(board: Board, who: str) -> bool:
    return not conditions_of(board.sheets[who]).isdisjoint(CANNOT_MOVE)
