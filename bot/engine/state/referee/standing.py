"""How things stand on a board: the decisions that are open, and the fight as the GM is told of it."""

from collections import defaultdict
from collections.abc import Mapping

from bot.domain.decisions import CheckAttempt, Decision
from bot.domain.fights import FightOrder, Side
from bot.domain.game_system import GameSystem, Mechanic
from bot.domain.results import DecisionOpen
from bot.domain.state import Section
from bot.engine.state.referee import positions, weapons, wounds
from bot.engine.state.referee.board import Board
from bot.engine.wording.display import condition_text, entry_line
from bot.engine.wording.fights import decision_line

_ORDERS = {FightOrder.ROLLED: "in this order", FightOrder.SIDES: "by sides", FightOrder.NONE: "in no order"}


def as_shown(system: GameSystem, decision: Decision, names: Mapping[str, str]) -> DecisionOpen:
    """Give a decision as the table is shown it. `names` are those of the characters in it, by id."""
    attempt, intent = (
        decision.attempt,
        decision.intent or next((each.intent for each in decision.strikes), None),
    )
    if attempt:
        about = attempt.label or attempt.stat
    elif intent and intent.who != decision.who:
        about = ", ".join(dict.fromkeys(names.get(each.intent.who, "") for each in decision.strikes))
    else:
        about = (intent.using or intent.act) if intent else decision.about
    is_asked = attempt is not None and decision.holds
    return DecisionOpen(
        decision.id, decision.kind, decision.who, names.get(decision.who, ""), decision.choices, decision.holds,
        about, decision.blow.amount if decision.blow else 0, _terms(system, attempt) if attempt and is_asked else (),
        attempt.stakes if attempt and is_asked else "", attempt.bargain if attempt and is_asked else "",
    )  # fmt: skip


def _terms(system: GameSystem, attempt: CheckAttempt) -> tuple[str, ...]:
    check, difficulty = system.check, attempt.difficulty
    level = "" if difficulty is None or attempt.against else f"vs {difficulty}"
    if check.mechanic is Mechanic.ROLL_UNDER:
        level = next((name for name, each in check.difficulties.items() if each == difficulty != 1), "")
    stat = attempt.stat if attempt.label and attempt.label != attempt.stat else ""
    edge = f"{attempt.edge:+}d" if attempt.edge else ""
    boosts = (name for name, _ in attempt.boosts)
    return tuple(filter(None, [stat, level, attempt.position, attempt.effect, attempt.loss, edge, *boosts]))


def for_gm(board: Board) -> list[str]:
    """Tell the GM how the fight stands, if there is one, and which choices are open."""
    names = {who: each.name for who, each in board.sheets.items()}
    lines = _fight_lines(board) if board.scene.fight else []
    for decision in board.scene.decisions:
        line = decision_line(as_shown(board.system, decision, names))
        lines.append(
            f"Waiting for their choice: {line}."
            if decision.holds
            else f"On offer, with play going on: {line}."
        )
    return lines


def attack_lines(board: Board) -> list[str]:
    """List the attacks of each player's character that code knows the dice of."""
    if board.ruleset:
        return board.ruleset.briefing(board)
    return [
        f"{sheet.name} attacks with: "
        + "; ".join(
            f"{each.name} ({', '.join(filter(None, [each.stat, each.dice, 'ranged' * each.ranged]))})"
            for each in weapons.attacks_of(board.system, sheet)[-6:]
        )
        for sheet in board.sheets.values()
        if sheet.player_id and board.system.fight
    ]


def unlisted_lines(board: Board) -> list[str]:
    """Say what the sheets do not show: how long conditions have left outside a fight, and which skills are marked."""
    marks = [
        f"{each.name} has marked: {', '.join(each.marked)}" for each in board.sheets.values() if each.marked
    ]
    return marks + [
        f"{sheet.name}: {condition_text(each, board.scene)}"
        for sheet in board.sheets.values()
        for each in sheet.section(Section.CONDITION)
        if each.until and sheet.id not in board.stances and not sheet.secret
    ]


def _fight_lines(board: Board) -> list[str]:
    fight = board.fight
    lines = [f"Fight, round {board.scene.round}, {_ORDERS[fight.order]}:"]
    lines += [f"- {_fighter(board, each.id)}" for each in board.scene.fighters if each.id in board.stances]
    lines += _places(board)
    if fight.kept:
        kept = (
            " ".join(
                [
                    board.name(each.who),
                    (board.ruleset and each.using) or each.act,
                    *map(board.name, each.targets),
                ]
            )
            for each in fight.kept
        )
        lines.append(f"Kept for their turns: {'; '.join(kept)}.")
    is_held = any(each.holds for each in board.scene.decisions)
    if fight.awaited and not is_held:
        lines.append(f"Up now: {', '.join(map(board.name, fight.awaited))}.")
    return lines


def _fighter(board: Board, who: str) -> str:
    sheet, stance = board.sheets[who], board.stances[who]
    health = wounds.health_of(board.system, sheet)
    marks = {
        "ally": stance.side is Side.PARTY and not sheet.player_id,
        "dead": sheet.dead,
        "down": wounds.is_down(board.system, sheet) and not sheet.dead,
        "fled": stance.fled,
        "surrendered": stance.surrendered,
        "absent": who in board.terms.absent,
        "has acted": who in board.fight.acted and positions.is_standing(board, who),
    }
    conditions = (condition_text(each, board.scene) for each in sheet.section(Section.CONDITION))
    said = [
        *([entry_line(health)] if health else []),
        *(name for name, is_so in marks.items() if is_so),
        *conditions,
        *(board.ruleset.standing(board, who) if board.ruleset and positions.is_standing(board, who) else ()),
    ]
    return f"{sheet.name}: {', '.join(said)}"


def _places(board: Board) -> list[str]:
    spots: defaultdict[tuple[int, int], list[str]] = defaultdict(list)
    for who, stance in board.stances.items():
        if positions.is_standing(board, who) or (board.is_player(who) and positions.is_there(board, who)):
            spots[stance.zone, stance.spot].append(who)
    zones: defaultdict[int, list[str]] = defaultdict(list)
    for (zone, _), there in sorted(spots.items()):
        names = " + ".join(map(board.name, there))
        sides = {board.stances[who].side for who in there if positions.is_standing(board, who)}
        zones[zone].append(f"{names} (engaged)" if len(sides) > 1 else names)
    first = min(zones, default=0)
    return [f"Zone {zone - first + 1}: {'; '.join(groups)}." for zone, groups in zones.items()]
