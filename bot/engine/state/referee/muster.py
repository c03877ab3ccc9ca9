"""Starting a fight, adding fighters to it, and ending it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.domain.decisions import DecisionKind
from bot.domain.fights import Fight, FightOrder, Morale, Side, Stance
from bot.domain.results import Deed, Happened
from bot.domain.state import Fighter, Sheet
from bot.engine.rules.ratings import find_rating, required_rating
from bot.engine.state.referee import conditions, offers, positions, resources, wounds
from bot.engine.state.referee.actions import group_of
from bot.engine.state.referee.board import Board
from bot.engine.state.scenes import CAST_LIMIT, require_small_cast
from bot.engine.state.sheets import entries

SURRENDERED = "surrendered (1 hour)"


@dataclass(frozen=True, slots=True)
class Troop:
    """Some who come into a fight together, and share a place and an initiative."""

    sheets: tuple[Sheet, ...]
    side: Side
    zone: int = 0
    ranged: bool = False
    morale: Morale = Morale.FIGHTS


def start(board: Board, troops: Sequence[Troop], order: FightOrder, surprised: Side | None) -> None:
    """Start a fight. Players' characters each have their own initiative, and ties go to them."""
    offers.close(board, lambda each: not each.blow)
    fight = Fight(order, surprised=None if board.ruleset else surprised)
    board.scene = replace(board.scene, fight=fight, round=1, fights_begun=board.scene.fights_begun + 1)
    join(board, troops)
    ranks: dict[str, tuple[int, bool]] = {}
    for troop in troops:
        speed = 0
        for place, sheet in enumerate(troop.sheets):
            if order is FightOrder.ROLLED and (sheet.player_id or not place):
                speed = _initiative(board, sheet, is_surprised=troop.side is surprised)
            goes_later = troop.side is (surprised or Side.ENEMIES)
            ranks[sheet.id] = (-speed, goes_later)
    _set_order(board, sorted(ranks, key=ranks.__getitem__))
    if surprised:
        board.note(Deed.SURPRISED, what=surprised)


def join(board: Board, troops: Sequence[Troop]) -> None:
    """Bring fighters in, at the end of the order or of their side. One who had left comes back."""
    order = [each.id for each in board.scene.fighters]
    for troop in troops:
        spot = positions.new_spot(board)
        zone = troop.zone + min(
            (board.stances[each].zone for each in positions.standing(board, Side.PARTY)), default=0
        )
        for sheet in troop.sheets:
            is_enemy = sheet.enemy or (troop.side is Side.ENEMIES and not sheet.player_id)
            board.sheets[sheet.id] = replace(sheet, enemy=is_enemy, done=False)
            stance = Stance(sheet.id, troop.side, zone, spot, troop.ranged, troop.morale)
            board.change_fight(stances=tuple((board.stances | {sheet.id: stance}).values()))
            if sheet.id not in order:
                friends = [
                    n for n, each in enumerate(order, start=1) if board.stances[each].side is troop.side
                ]
                by_sides = board.fight.order is FightOrder.SIDES and friends
                order.insert(friends[-1] if by_sides else len(order), sheet.id)
        if first := next((each for each in troop.sheets if not each.player_id), None):
            name = group_of(first.name) if len(troop.sheets) > 1 else first.name
            board.log.append(Happened(Deed.JOINS, name, amount=len(troop.sheets)))
    require_small_cast(order)
    _set_order(board, order)


def adopt(board: Board) -> None:
    """Fit the fight to an order that was set without code, or that has lost a sheet since."""
    scene = board.scene
    ids = [each.id for each in scene.fighters if each.id in board.sheets]
    if not ids or board.system.fight is None:
        board.scene = replace(scene, fight=None)
        return
    if scene.fight is None:
        up = ids.index(scene.acting.id) if scene.acting and scene.acting.id in ids else 0
        fight = Fight(FightOrder.ROLLED, acted=tuple(ids[:up]))
        board.scene = replace(scene, fight=fight, round=scene.round or 1, fights_begun=scene.fights_begun + 1)
    stances = board.stances
    for who in ids:
        side = Side.PARTY if board.is_player(who) else Side.ENEMIES
        stances.setdefault(who, Stance(who, side, int(side is Side.ENEMIES), -1 - (side is Side.ENEMIES)))
    kept = tuple(each for each in board.fight.kept if each.who in ids)
    board.change_fight(stances=tuple(each for each in stances.values() if each.id in ids), kept=kept)
    if len(ids) < len(scene.fighters):
        _set_order(board, ids)


def end(board: Board) -> None:
    """End the fight. What lasted for rounds ends, the fallen leave play, and captives stay in the scene."""
    if board.ruleset:
        board.ruleset.reward(board)
    stances, present = board.stances, list(board.scene.present)
    board.scene = replace(board.scene.with_fight((), None), fight=None, round=0)
    offers.close(
        board,
        lambda each: each.intent or each.strikes or each.kind in (DecisionKind.ROLL, DecisionKind.POWER),
    )
    for who, stance in stances.items():
        conditions.end_where(board, who, lambda each: each.until_round)
        sheet = board.sheets[who]
        if sheet.player_id:
            if conditions.has(sheet, entries.DYING) and not sheet.dead:
                board.tell(f"{sheet.name} is still dying, and needs aid.")
            continue
        is_captive = stance.surrendered or conditions.has(sheet, wounds.KNOCKED_OUT)
        has_fallen = wounds.is_down(board.system, sheet) and not is_captive
        if stance.surrendered:
            conditions.afflict(board, who, SURRENDERED)
        if has_fallen or (stance.fled and group_of(sheet.name) != sheet.name):
            board.change(who, done=True)
        present = [each for each in present if each != sheet.name]
        present += [sheet.name] * (not has_fallen and not stance.fled)
    board.scene = replace(board.scene, present=tuple(present[-CAST_LIMIT:]))


def _initiative(board: Board, sheet: Sheet, *, is_surprised: bool) -> int:
    if board.ruleset:
        return board.ruleset.initiative(board, sheet.id, is_surprised=is_surprised)
    rules = board.rules
    if sheet.player_id:
        rating = find_rating(board.system, sheet, rules.speed) if rules.speed else None
    else:
        rating = required_rating(board.system, sheet, rules.speed) if rules.speed else None
    speed = rating.value if rating else 0
    if "d" not in rules.initiative:
        return speed
    key = f"{board.fight_key(sheet.id)}/initiative"
    return resources.throw_amount(board, sheet.id, f"{rules.initiative}{speed:+}", key, "Initiative")


def _set_order(board: Board, ids: Sequence[str]) -> None:
    fighters = [Fighter(who, board.name(who)) for who in ids]
    acting = board.scene.acting if board.scene.acting in fighters else fighters[0]
    board.scene = board.scene.with_fight(fighters, acting)
