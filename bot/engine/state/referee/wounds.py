"""Blows, harm and healing, and what being down leads to within the table's lethality."""

from dataclasses import replace
from functools import reduce
from itertools import count

from bot.domain.campaign import Lethality
from bot.domain.decisions import ACCEPT, Alternative, Blow, Decision, DecisionKind
from bot.domain.errors import LongtaleError
from bot.domain.game_system import DownRule, GameSystem, Reaction
from bot.domain.results import Deed, Health, Wounds
from bot.domain.state import NO_REACTION, Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.ratings import plain_name
from bot.engine.state.enemy_health import wounds_of
from bot.engine.state.referee import conditions, offers, resources, throws
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.ruleset import ruleset_of
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.entries import DYING

KNOCKED_OUT = "knocked out"


def health_of(system: GameSystem, sheet: Sheet) -> Entry | None:
    """Find the resource that a character's blows are taken from."""
    named = entries.find(sheet, system.fight.health, Section.RESOURCE) if system.fight else None
    return named or sheet.health


def is_down(system: GameSystem, sheet: Sheet) -> bool:
    """Whether a character is dead, taken out, or at a 0 that their system counts as down."""
    rule, health = _down_rule(system), health_of(system, sheet)
    at_zero = health is not None and not health.count and (rule.at_zero or not sheet.player_id)
    return at_zero or is_out_for_good(system, sheet)


def is_out_for_good(system: GameSystem, sheet: Sheet) -> bool:
    """Whether neither a check nor healing will bring a character back into a fight."""
    return sheet.dead or conditions.has(sheet, _down_rule(system).condition)


def has_a_check_to_make(system: GameSystem, sheet: Sheet) -> bool:
    """Whether a player's character who is down rolls on their turn."""
    rule = _down_rule(system)
    if ruleset := ruleset_of(system):
        return ruleset.is_dying(sheet) and not is_out_for_good(system, sheet)
    is_at_risk = not rule.dying_with or conditions.has(sheet, DYING)
    is_out = is_out_for_good(system, sheet) or conditions.has(sheet, KNOCKED_OUT)
    return bool(sheet.player_id and rule.stat) and is_at_risk and not is_out


def land(board: Board, blow: Blow) -> None:
    """Have a blow land. Play stops for a player who could keep from being dropped, and any other gets an offer."""
    if board.ruleset:
        board.ruleset.wound(board, blow)
        return
    who, drops = blow.target, _drops(board, blow.target, blow.amount)
    answers, offer = _reactions(board, blow), offers.open_for(board, who, DecisionKind.BLOW)
    earlier = offer.blow if offer and not offer.holds else None
    decision = Decision(blow.key, DecisionKind.BLOW, who, (), holds=True, blow=blow)
    saving = answers
    if drops and not answers and offer and earlier:  # lessening the one before might leave them enough
        spared = {
            each: earlier.amount - _lessened(earlier.amount, each) for each in _affordable(board, earlier)
        }
        saving = [each for each, points in spared.items() if not _drops(board, who, blow.amount - points)]
        decision = replace(decision, earlier=earlier, shifts=offer.shifts)
    if drops and saving:
        order = fold(board.sheets[who].standing_order)
        ordered = next((each for each in saving if fold(each.name) == order), None)
        if ordered or board.may_wait_for(who):
            offers.close(board, lambda each: each is offer and decision.earlier)
        if ordered:
            meet(board, decision, ordered)
            return
        if board.may_wait_for(who):
            board.note(Deed.THREATENS, blow.by, who, blow.using, blow.amount)
            offers.ask(board, replace(decision, choices=(*_choices(saving), Alternative(ACCEPT))))
            return
    before = board.pieces
    wound(board, blow)
    if answers and (drops or earlier is None or earlier.amount < blow.amount):
        landed, shifts = replace(blow, has_dropped=drops), resources.shifts_since(board, before)
        offers.ask(
            board, Decision(blow.key, DecisionKind.BLOW, who, _choices(answers), blow=landed, shifts=shifts)
        )


def meet(board: Board, decision: Decision, reaction: Reaction | None) -> None:
    """Answer a blow with a reaction, whether or not it has landed yet, or with none take it as it comes."""
    blow, who = decision.blow, decision.who
    assert blow is not None
    is_too_late = is_down(board.system, board.sheets[who]) and not blow.has_dropped
    if reaction is None or (is_too_late and decision.holds):
        wound(board, blow)
        return
    if is_too_late:
        raise LongtaleError("It is too late for that: things have moved on.")
    resources.take_back(board, decision.shifts)
    _react(board, decision.earlier or blow, reaction)
    if decision.earlier:
        land(board, blow)
    elif not is_down(board.system, board.sheets[who]):
        conditions.end_named(board, who, DYING)


def _react(board: Board, blow: Blow, reaction: Reaction) -> None:
    """Pay for a reaction, and have what is left of the blow land."""
    resources.pay(board, blow.target, reaction.cost)
    board.note(Deed.CHOOSES, blow.target, what=reaction.name)
    if reaction.condition:
        conditions.afflict(board, blow.target, reaction.condition)
    land(
        board,
        replace(blow, amount=_lessened(blow.amount, reaction), answered=(*blow.answered, reaction.name)),
    )


def wound(board: Board, blow: Blow) -> None:
    """Take a blow off its target's health, with all that follows."""
    system, who, amount = board.system, blow.target, blow.amount
    health = health_of(system, board.sheets[who])
    if health is None:
        board.tell(f"{board.name(who)} has no health to lose, so rule on what {amount} damage does.")
        return
    was_down, drops = is_down(system, board.sheets[who]), _drops(board, who, amount)
    if drops:
        offers.close(board, lambda each: each.who == who and not each.holds and not each.attempt)
    if temporary := _temporary(board, who):
        resources.add(board, who, temporary, -amount)
    resources.add(board, who, health, -max(amount - (temporary.count if temporary else 0), 0))
    if drops and board.is_player(who) and not _down_rule(system).at_zero:
        board.put(who, Entry(Section.CONDITION, _down_rule(system).condition))
    if blow.by:
        board.note(
            Deed.CRITS if blow.is_critical else Deed.HITS,
            blow.by,
            who,
            blow.using,
            amount,
            shown_health(board, who),
        )
    else:
        board.note(Deed.HURT, target=who, amount=amount, health=shown_health(board, who))
    if drops and blow.knockout:
        conditions.afflict(board, who, f"{KNOCKED_OUT} (1 hour)")
    elif amount and (board.is_player(who) or not drops):
        _aftermath(board, blow, health.maximum, was_down=was_down)
    if blow.condition and not is_down(system, board.sheets[who]):
        conditions.afflict(board, who, blow.condition, blow.by)


def heal(board: Board, who: str, amount: int, by: str = "") -> None:
    """Give health back. Someone who was down comes round."""
    sheet = board.sheets[who]
    health = health_of(board.system, sheet)
    if health is None or sheet.dead:
        board.tell(
            f"{sheet.name} is beyond healing." if sheet.dead else f"{sheet.name} has no health to heal."
        )
        return
    resources.add(board, who, health, amount)
    gained = min(amount, max(health.maximum - health.count, 0))
    board.note(Deed.HEALS, by or who, who, amount=gained, health=shown_health(board, who))
    if gained and (major := board.system.fight.major_wound if board.system.fight else None):
        conditions.end_named(board, who, major.on_failure)
    if gained and not health.count:
        come_round(board, who)


def come_round(board: Board, who: str) -> None:
    """End what goes with being down, for someone who has health again, and leave them any injury."""
    rule = _down_rule(board.system)
    offers.close(board, lambda each: each.who == who and each.blow and not each.holds)
    conditions.end_named(board, who, DYING, KNOCKED_OUT)
    if rule.injury and rule.at_zero and board.is_player(who):
        conditions.afflict(board, who, rule.injury)


def cling_on(board: Board, who: str, key: str) -> None:
    """Make the check of a player's character who is down. One that could kill waits until they have been warned."""
    rule, is_dying = _down_rule(board.system), conditions.has(board.sheets[who], DYING)
    if is_dying and not may_be_lost(board, who):
        return
    throw = throws.prepare(board, who, rule.stat, key, difficulty=rule.difficulty, is_forced=True)
    grade = throws.make(board, throw).grade
    health = health_of(board.system, board.sheets[who])
    if grade.succeeds and rule.comes_round and health:
        resources.add(board, who, health, rule.comes_round)
        board.note(Deed.COMES_ROUND, who, health=shown_health(board, who))
        come_round(board, who)
    elif board.rules.works(grade):
        board.note(Deed.HOLDS_ON, who)
    elif is_dying:
        perish(board, who)
    else:
        conditions.afflict(board, who, DYING)


def perish(board: Board, who: str) -> None:
    """Kill a character, as far as the table's lethality allows: else they are dying, or out for good."""
    if board.is_player(who) and board.terms.lethality is Lethality.GENTLE:
        conditions.end_named(board, who, DYING)
        conditions.afflict(board, who, f"{_down_rule(board.system).condition} (1 hour)")
        board.tell(f"Nobody dies at this table: for {board.name(who)} it is capture, loss or a debt.")
    elif board.is_player(who) and not may_be_lost(board, who):
        conditions.afflict(board, who, DYING)
    else:
        board.change(who, dead=True)
        board.note(Deed.DIES, who)


def harm(board: Board, who: str, level: int, what: str) -> None:
    """Give harm of a level from 1 up, or of the next that has room. Past the system's last, it is fatal."""
    held = [plain_name(each.name) for each in board.sheets[who].section(Section.CONDITION)]
    for rule in board.system.harm[level - 1 :] if level > 0 else ():
        if held.count(fold(rule.condition)) < rule.slots:
            what = what.replace("(", "").replace(")", "")[:30]
            parts = ([what, str(n)] if n > 1 else [what] for n in count(1))
            names = (f"{rule.condition} ({' '.join(each).strip()})".removesuffix(" ()") for each in parts)
            taken = board.sheets[who].entries
            board.put(
                who, next(line for name in names if (line := Entry(Section.CONDITION, name)).key not in taken)
            )
            return
    if level > 0:
        perish(board, who)


def shown_health(board: Board, who: str) -> Health | None:
    """Give a character's health as the table may see it."""
    sheet = board.sheets[who]
    health = health_of(board.system, sheet)
    if health is None:
        return None
    wounds = (
        Wounds.DOWN if is_down(board.system, sheet) else wounds_of(replace(health, count=health.count or 1))
    )
    is_veiled = sheet.enemy and not board.terms.enemy_numbers
    return Health(wounds) if is_veiled else Health(wounds, min(health.count, health.maximum), health.maximum)


def _aftermath(board: Board, blow: Blow, maximum: int, *, was_down: bool) -> None:
    """What a blow does besides the number. One of the GM's characters who is down is simply beaten."""
    system, who = board.system, blow.target
    rule, major = _down_rule(system), system.fight.major_wound if system.fight else None
    is_major = major is not None and blow.amount * 100 >= maximum * major.percent
    if major and is_major and not conditions.has(board.sheets[who], major.condition):
        conditions.afflict(board, who, major.condition)
    sheet = board.sheets[who]
    if is_out_for_good(system, sheet):
        return
    if (rule.outright and blow.amount > maximum) or (was_down and conditions.has(sheet, DYING)):
        perish(board, who)
    elif is_down(system, sheet):
        if rule.stat and (conditions.has(sheet, rule.dying_with) if rule.dying_with else was_down):
            conditions.afflict(board, who, DYING)
    elif major and is_major:
        throw = throws.prepare(board, who, major.stat, f"{blow.key}/wound", is_forced=True)
        if throws.make(board, throw).grade.fails:
            conditions.afflict(board, who, major.on_failure)


def may_be_lost(board: Board, who: str) -> bool:
    """Whether the table's lethality lets a player's character be lost in this turn."""
    return board.terms.lethality is Lethality.DEADLY or who in board.terms.warned


def _down_rule(system: GameSystem) -> DownRule:
    return system.fight.down if system.fight else DownRule()


def _temporary(board: Board, who: str) -> Entry | None:
    return board.line(who, "Temp HP", Section.RESOURCE)


def _drops(board: Board, who: str, amount: int) -> bool:
    health, temporary = health_of(board.system, board.sheets[who]), _temporary(board, who)
    left = (health.count if health else 0) + (temporary.count if temporary else 0)
    can_stand_at_zero = board.is_player(who) and not _down_rule(board.system).at_zero
    return health is not None and amount > 0 and amount >= left + can_stand_at_zero


def _reactions(board: Board, blow: Blow) -> list[Reaction]:
    """List the reactions that a blow's target can pay for. None if all of them together would leave them down."""
    found = _affordable(board, blow)
    return [] if _drops(board, blow.target, reduce(_lessened, found, blow.amount)) else found


def _affordable(board: Board, blow: Blow) -> list[Reaction]:
    who, rules = blow.target, board.system.fight
    sheet = board.sheets[who]
    if not (rules and blow.amount and board.may_ask(who)) or sheet.standing_order == NO_REACTION:
        return []
    return [
        each
        for each in rules.reactions
        if each.name not in blow.answered and resources.can_pay(board, who, each.cost)
        if not (is_down(board.system, sheet) or (each.condition and conditions.has(sheet, each.condition)))
    ]


def _lessened(amount: int, reaction: Reaction) -> int:
    return max((amount // 2 if reaction.halves else amount) - reaction.absorbs, 0)


def _choices(reactions: list[Reaction]) -> tuple[Alternative, ...]:
    return tuple(offers.priced(each.name, each.cost) for each in reactions)
