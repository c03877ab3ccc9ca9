"""An attack: its weapon and reach, the roll to hit or to save, any defence, and its damage."""

import re
from dataclasses import replace

from bot.domain.decisions import Alternative, Blow, Decision, DecisionKind, Strike, Throw
from bot.domain.fights import Act, Intent
from bot.domain.game_system import Defence
from bot.domain.results import Deed, Grade
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.rules.ratings import required_rating, stat_number
from bot.engine.state.referee import conditions, offers, positions, resources, throws, weapons, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.referee.throws import CheckVerdict
from bot.engine.state.referee.weapons import ATTACK, DAMAGE, DEFENCE

NO_DAMAGE = "none"  # the dice of an attack that only hinders
_BARE_DICE = re.compile(r"([0-9]*d[0-9]+)(?: [^\W\d]+)*", re.I)  # perhaps with a kind of damage
_ADDED = re.compile(r"[-+]?(?:[0-9]*d)?[1-9][0-9]*")


def armed(board: Board, intent: Intent) -> Intent:
    """Fill in an attack's weapon, stat, dice and reach, wherever the GM left them to the sheet."""
    system, who = board.system, intent.who
    sheet, carried = board.sheets[who], weapons.attacks_of(system, board.sheets[who])
    own = weapons.own_attack(sheet, ranged=board.stances[who].ranged)
    named = weapons.named_attack(system, sheet, intent.using) if intent.using else None
    if own:
        arms = replace(
            own, dice=own.dice or _usual_damage(board), ranged=named.ranged if named else own.ranged
        )
    elif intent.using or intent.dice or intent.condition:
        arms = named or carried[-1]
    else:
        is_far = any(positions.distance(board, who, each) > positions.NEAR for each in intent.targets)
        suits = [each for each in carried[:-1] if each.ranged == is_far]
        arms = (suits or carried)[0]
    only_hinders = bool(intent.condition) and not (intent.dice or named or (own and not intent.save))
    if intent.using and not (own or named or intent.dice or only_hinders):
        board.tell(f"Code does not know “{intent.using}” as a weapon, so it does unarmed damage.")
    return replace(
        intent,
        using=named.name if named else intent.using or ("" if intent.dice or only_hinders else arms.name),
        stat=intent.stat or arms.stat,
        dice=intent.dice or (NO_DAMAGE if only_hinders else arms.dice),
        ranged=intent.ranged or arms.ranged or intent.area or bool(intent.save),
    )


def attack(board: Board, intent: Intent, key: str) -> None:
    """Carry out an attack on each of its targets, or on all that its area catches."""
    intent, who = armed(board, intent), intent.who
    if not intent.ranged and not positions.approach(board, who, intent.targets[0]):
        return
    resources.spend(board, intent.spend, who)
    targets = positions.caught_with(board, who, intent.targets) if intent.area else intent.targets
    for place, target in enumerate(targets):
        damage_key = f"{key}/damage" if intent.area else f"{key}/{place}/damage"
        if positions.is_standing(board, who):
            strike(board, Strike(intent, target, f"{key}/{place}", damage_key))


def strike(board: Board, aimed: Strike) -> None:
    """Roll one attack on one target, unless their player must first choose how to meet it."""
    intent, target, rules = aimed.intent, aimed.target, board.rules
    if intent.save:
        _save(board, aimed, intent.save, half_on=(Grade.SUCCESS, Grade.CRITICAL), none_on=())
        return
    if rules.always_hits and intent.dice != NO_DAMAGE:
        wounds.land(board, _blow(board, aimed, _damage(board, aimed, None), intent.condition))
        return
    if not rules.enemies_roll and not board.is_player(intent.who):
        good = (Grade.SUCCESS, Grade.CRITICAL)
        _save(board, aimed, rules.defences[0].stat, half_on=(Grade.PARTIAL,), none_on=good)
        return
    defences = _defences(board, aimed)
    defence = _chosen(board, target, defences)
    if len(defences) > 1 and defence is None:
        waiting = offers.open_for(board, target, DecisionKind.DEFEND)
        choices = tuple(Alternative(each.name) for each in defences)
        waiting = waiting or Decision(aimed.key, DecisionKind.DEFEND, target, choices, holds=True)
        offers.ask(board, replace(waiting, strikes=(*waiting.strikes, aimed)))
        return
    label = f"{intent.using or ATTACK} at {board.name(target)}"
    difficulty = None if defence else _to_hit(board, intent, target)
    thrown: tuple[Throw, ...] = (
        throws.prepare(
            board, intent.who, intent.stat, aimed.key, label=label, difficulty=difficulty, edge=intent.edge,
            target=target,
        ),
    )  # fmt: skip
    if defence:
        stat = _stat_for(board, target, defence)
        theirs = throws.prepare(
            board, target, stat, f"{aimed.key}/defence", label=defence.name, is_forced=True
        )
        thrown += (theirs,)
    verdict = throws.make(board, *thrown, wins_ties=not defence.wins_ties if defence else None)
    conclude(board, aimed, verdict)
    is_answered = verdict.grade in rules.struck_back_on or (
        defence and defence.strikes_back and verdict.is_beaten
    )
    if is_answered and not intent.ranged:
        _strike_back(board, aimed)
    elif not board.rules.works(verdict.grade) and (
        choices := offers.retries(board, thrown[0], verdict, is_opposed=True)
    ):
        offers.ask(
            board,
            Decision(aimed.key, DecisionKind.RETRY, intent.who, choices, strikes=(aimed,), throws=thrown),
        )


def conclude(board: Board, aimed: Strike, verdict: CheckVerdict) -> None:
    """Deal an attack's damage, or note its miss."""
    intent = aimed.intent
    if not board.rules.works(verdict.grade):
        board.note(Deed.MISSES, intent.who, aimed.target, intent.using)
    elif intent.dice == NO_DAMAGE:
        conditions.afflict(board, aimed.target, intent.condition, intent.who)
    else:
        blow = _blow(board, aimed, _damage(board, aimed, verdict), intent.condition)
        is_critical = verdict.grade is Grade.CRITICAL and board.rules.critical != "none"
        wounds.land(board, replace(blow, is_critical=is_critical))


def _save(
    board: Board, aimed: Strike, stat: str, *, half_on: tuple[Grade, ...], none_on: tuple[Grade, ...]
) -> None:
    """The target rolls, and not the attacker. One who is down cannot."""
    intent, target, grade = aimed.intent, aimed.target, Grade.FAILURE
    if _can_defend(board, target):
        label = f"{stat} against {intent.using or board.name(intent.who)}"
        throw = throws.prepare(
            board,
            target,
            stat,
            f"{aimed.key}/save",
            label=label,
            difficulty=intent.difficulty,
            edge=-intent.edge,
            is_forced=True,
        )
        grade = throws.make(board, throw).grade
    if grade in none_on:
        board.note(Deed.MISSES, intent.who, target, intent.using)
        return
    if grade in half_on:
        board.note(Deed.SAVES, target, what=intent.using)
    condition = "" if grade in half_on else intent.condition
    if intent.dice != NO_DAMAGE:
        amount = _damage(board, aimed, None) // (2 if grade in half_on else 1)
        wounds.land(board, _blow(board, aimed, amount, condition))
    elif condition:
        conditions.afflict(board, target, condition, intent.who)


def _blow(board: Board, aimed: Strike, amount: int, condition: str) -> Blow:
    intent, armour = aimed.intent, _number(board, aimed.target, board.rules.armour) or 0
    if armour and amount:
        board.tell(f"{board.name(aimed.target)}'s armour stops {min(armour, amount)}.")
    return Blow(
        aimed.target, max(amount - armour, 0), aimed.key, intent.who, intent.using, condition, intent.knockout
    )


def _damage(board: Board, aimed: Strike, verdict: CheckVerdict | None) -> int:
    """Only a player's character adds their stat, and only to dice that have nothing added yet."""
    intent, rules, who = aimed.intent, board.rules, aimed.intent.who
    dice, sheet = intent.dice, board.sheets[who]
    bonus = conditions.bonus_to(board.system, sheet, DAMAGE)
    if bare := _BARE_DICE.fullmatch(dice):
        dice = bare[1].lower()
    if rules.adds_stat and sheet.player_id and bare:
        bonus += required_rating(board.system, sheet, intent.stat).value
    extra = board.line(who, rules.close_damage_stat, Section.STAT) if rules.close_damage_stat else None
    if extra and not intent.ranged and "d" in dice and _ADDED.fullmatch(extra.text.lower()):
        dice += extra.text if extra.text[0] in "+-" else f"+{extra.text}"
    if verdict and rules.adds_margin:
        bonus += max(verdict.margin, 0)
    critical = rules.critical if verdict and verdict.grade is Grade.CRITICAL else "none"
    if "d" in dice.lower():
        dice, bonus = f"{dice}{bonus:+}" if bonus else dice, 0
    label = DAMAGE if intent.area else f"{DAMAGE} to {board.name(aimed.target)}"
    amount = resources.throw_amount(board, who, dice, aimed.damage_key, label, at_most=critical == "maximum")
    if (
        intent.area and "d" in dice.lower() and board.log[-1] in board.log[:-1]
    ):  # one roll serves all its targets
        board.log.pop()
    if critical != "none":
        board.tell(f"A critical hit: code makes the damage {critical}, and that is all its windfall.")
    return max(amount + bonus, 1) * (2 if critical == "double" else 1)


def _strike_back(board: Board, aimed: Strike) -> None:
    who, other = aimed.target, aimed.intent.who
    if positions.is_standing(board, who) and _can_defend(board, who):
        close = [each for each in weapons.attacks_of(board.system, board.sheets[who]) if not each.ranged]
        intent = armed(
            board, Intent(who, Act.ATTACK, (other,), close[0].name if board.is_player(who) else "")
        )
        back = Strike(intent, other, f"{aimed.key}/back", f"{aimed.key}/back/damage")
        wounds.land(board, _blow(board, back, _damage(board, back, None), ""))


def _can_defend(board: Board, who: str) -> bool:
    sheet = board.sheets[who]
    return not (wounds.is_down(board.system, sheet) or conditions.stopped_by(board.system, sheet))


def _defences(board: Board, aimed: Strike) -> list[Defence]:
    stance = board.stances[aimed.target]
    is_unaware = board.scene.round == 1 and board.fight.surprised is stance.side
    if is_unaware or not (board.rules.enemies_roll and _can_defend(board, aimed.target)):
        return []
    return [each for each in board.rules.defences if each.against_ranged or not aimed.intent.ranged]


def _chosen(board: Board, who: str, defences: list[Defence]) -> Defence | None:
    """None if there is none, or if their player is to be asked. Whoever is not asked uses their best."""
    orders = (fold(board.stances[who].defence), fold(board.sheets[who].standing_order))
    ordered = next((each for order in orders for each in defences if fold(each.name) == order), None)
    if ordered or (len(defences) > 1 and board.may_wait_for(who) and not board.sheets[who].standing_order):
        return ordered
    return best_defence(board, who, defences)


def best_defence(board: Board, who: str, defences: list[Defence]) -> Defence | None:
    """Choose the defence that a character is best at."""

    def value(defence: Defence) -> int:
        return required_rating(board.system, board.sheets[who], _stat_for(board, who, defence)).value

    return max(defences, key=value, default=None)


def _stat_for(board: Board, who: str, defence: Defence) -> str:
    """One of the GM's characters who lacks the skill uses their Attack to strike back, and else their Defence."""
    if board.is_player(who) or board.line(who, defence.stat, Section.STAT):
        return defence.stat
    return ATTACK if defence.strikes_back else DEFENCE


def _to_hit(board: Board, intent: Intent, target: str) -> int | None:
    rules = board.rules
    if rules.defence is None:
        return 0 if rules.adds_margin and rules.defences else intent.difficulty
    own = _number(board, target, DEFENCE)
    return (
        own
        if own is not None
        else rules.defence + conditions.bonus_to(board.system, board.sheets[target], DEFENCE)
    )


def _number(board: Board, who: str, stat: str) -> int | None:
    """A stat that is not rolled, with what conditions add to it."""
    names = (stat, "AC") if stat == DEFENCE else (stat,) if stat else ()
    line = next(filter(None, (board.line(who, each, Section.STAT) for each in names)), None)
    value = stat_number(board.system, line.name, line.text) if line else None
    return None if value is None else value + conditions.bonus_to(board.system, board.sheets[who], stat)


def _usual_damage(board: Board) -> str:
    return next(iter(board.rules.enemies.values())).damage
