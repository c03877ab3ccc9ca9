"""Damage and healing: resistance, temporary HP, dropping to 0, and what being hurt ends."""

from collections.abc import Sequence
from dataclasses import replace

from bot.domain.dnd5e.names import TEMP_HP
from bot.domain.results import Deed
from bot.domain.state import Entry, Section
from bot.engine.rules.dnd5e.afflictions import effect_of, effects_on
from bot.engine.rules.dnd5e.creatures import ability_bonus, has_trait
from bot.engine.rules.dnd5e.defences import damage_taken
from bot.engine.rules.dnd5e.scores import class_level
from bot.engine.rules.dnd5e.upkeep import kept_up
from bot.engine.state.dnd5e.referee import costs, d20, dying, lingering, movement, reactions
from bot.engine.state.dnd5e.referee.use import Cause, Dealt
from bot.engine.state.referee import conditions, offers, positions, resources, wounds
from bot.engine.state.referee.board import Board
from bot.engine.state.sheets.entries import DYING

NO_REGENERATION = "no regeneration"
_HARDEST_CONCENTRATION = 30


def hurt(board: Board, who: str, damage: Sequence[Dealt], cause: Cause) -> dict[str, int]:
    """Deal damage, with all that follows. Returns how much of each type was taken."""
    sheet, health = board.sheets[who], board.sheets[who].health
    taken = _after_defences(board, who, damage, cause)
    amount = sum(taken.values())
    if health is None:
        board.tell(f"{sheet.name} has no HP to lose, so rule on what {amount} damage does.")
        return taken
    temporary = board.line(who, TEMP_HP, Section.RESOURCE)
    soaked = min(temporary.count, amount) if temporary else 0
    if temporary and soaked:
        board.put(who, replace(temporary, count=temporary.count - soaked))
        board.tell(f"{sheet.name}'s temporary HP take {soaked} of it.")
    lost = amount - soaked
    is_outright = lost - health.count >= health.maximum
    is_spared = 0 < health.count <= lost and _is_spared(board, who, taken, cause, is_outright=is_outright)
    board.put(who, replace(health, count=max(health.count - lost, int(is_spared))))
    deed = Deed.HURT if not cause.by else Deed.CRITS if cause.is_critical else Deed.HITS
    board.note(deed, cause.by, who, cause.using, amount, wounds.shown_health(board, who))
    if sheet.monster and any(taken.get(each) for each in sheet.monster.regeneration_stopped_by):
        costs.spend(board, who, NO_REGENERATION)
    if sheet.down:
        dying.hurt_while_down(board, who, lost, is_critical=cause.is_critical, is_outright=is_outright)
    elif board.sheets[who].down:
        _drop(board, who, cause, is_outright=is_outright)
    elif amount:
        _shake(board, who, amount, cause.key)
    return taken


def slay(board: Board, who: str, cause: Cause) -> None:
    """Kill a creature without damage, as far as the table's lethality allows."""
    if (health := board.sheets[who].health) and not _is_warded(board, who):
        board.put(who, replace(health, count=0))
        _drop(board, who, cause, is_outright=True)
        if not board.is_player(who):
            wounds.perish(board, who)


def heal(board: Board, who: str, amount: int, by: str = "") -> None:
    """Give HP back. Someone who was down comes round, lying prone."""
    sheet = board.sheets[who]
    if barred := next((line for line, effect in effects_on(sheet) if effect.no_healing), None):
        board.tell(f"{sheet.name} cannot regain HP, because of {barred.name}.")
        return
    wounds.heal(board, who, amount, by)
    board.sheets[who] = kept_up(board.sheets[who])
    if sheet.down and not board.sheets[who].down and who in board.stances:
        board.put(who, Entry(Section.CONDITION, "prone", until_round=board.scene.round + 1))


def will_rise(board: Board, who: str) -> bool:
    """Whether a fighter is at 0 HP, and gets up on its turn because only fire or the like can kill it."""
    sheet, monster = board.sheets[who], board.sheets[who].monster
    if not (monster and monster.regeneration and "fire" in monster.regeneration_stopped_by and sheet.down):
        return False
    is_kept_down = costs.has_spent(board, who, NO_REGENERATION) or conditions.has(sheet, wounds.KNOCKED_OUT)
    return positions.is_there(board, who) and not (sheet.dead or is_kept_down)


def shield(board: Board, who: str, amount: int) -> None:
    """Give temporary HP. They do not add up: the larger lot is kept."""
    held = board.line(who, TEMP_HP, Section.RESOURCE) or Entry(Section.RESOURCE, TEMP_HP)
    if amount > held.count:
        board.put(who, replace(held, count=amount, maximum=amount))


def _after_defences(board: Board, who: str, damage: Sequence[Dealt], cause: Cause) -> dict[str, int]:
    by_type: dict[str, int] = {}
    for amount, kind in damage:
        by_type[kind] = by_type.get(kind, 0) + amount
    sheet, taken = board.sheets[who], {}
    for kind, amount in by_type.items():
        taken[kind] = damage_taken(sheet, amount, kind, is_magical=cause.is_magical)
        if taken[kind] != amount:
            how = (
                "vulnerable"
                if taken[kind] > amount
                else "resistant"
                if taken[kind] or amount == 1
                else "immune"
            )
            board.tell(f"{sheet.name} is {how} to {kind or 'that'}, so {amount} becomes {taken[kind]}.")
    return taken


def _is_warded(board: Board, who: str) -> bool:
    ward = lingering.named(board.sheets[who], "Death Ward")
    lingering.lift(board, who, *filter(None, [ward]))
    return ward is not None


def _is_spared(board: Board, who: str, taken: dict[str, int], cause: Cause, *, is_outright: bool) -> bool:
    """Whether something leaves them at 1 HP."""
    sheet = board.sheets[who]
    if _is_warded(board, who):
        return True
    endurance = board.line(who, "Relentless Endurance", Section.RESOURCE)
    if endurance and endurance.count and not is_outright:
        resources.add(board, who, endurance, -1)
        board.note(Deed.EMPLOYS, who, what=endurance.name)
        return True
    if has_trait(sheet, "Undead Fortitude") and not (cause.is_critical or taken.get("radiant")):
        return d20.save(
            board, who, "CON", 5 + sum(taken.values()), f"{cause.key}/fortitude", "Undead Fortitude"
        )
    return False


def _drop(board: Board, who: str, cause: Cause, *, is_outright: bool) -> None:
    sheet = board.sheets[who]
    offers.close(board, lambda each: who in (each.who, each.target) and not (each.holds or each.attempt))
    lingering.drop(board, who, *filter(None, [lingering.named(sheet, movement.FLEEING)]))
    if cause.knockout:
        conditions.afflict(board, who, f"{wounds.KNOCKED_OUT} (1 hour)")
    elif sheet.player_id and is_outright:
        wounds.perish(board, who)
    elif sheet.player_id:
        conditions.afflict(board, who, DYING)
    elif sheet.monster and will_rise(board, who):
        kinds = " or ".join(sheet.monster.regeneration_stopped_by)
        board.tell(f"{sheet.name} gets up on its next turn, unless it takes {kinds} damage before that.")
    lingering.settle(board)
    if not sheet.player_id:
        _bless_warlocks(board, who, cause.by)
    if not cause.knockout:
        reactions.set_off(board, who, "death", "", f"{cause.key}/death")


def _bless_warlocks(board: Board, fallen: str, slayer: str) -> None:
    """Dark One's Blessing is for whoever dropped a foe, and by the 2024 rules for those beside it too."""
    for who in dict.fromkeys(
        [slayer, *(positions.engaged_with(board, fallen) if fallen in board.stances else ())]
    ):
        sheet = board.sheets.get(who)
        is_due = sheet and sheet.build and (who == slayer or not sheet.build.is_older)
        if sheet and is_due and has_trait(sheet, "Dark One's Blessing"):
            shield(board, who, max(ability_bonus(sheet, "CHA") + class_level(sheet, "Warlock"), 1))


def _shake(board: Board, who: str, amount: int, key: str) -> None:
    """What damage ends, or gives a save against, and the save to keep concentrating."""
    lingering.end(board, who, lambda _, effect: "damage" in effect.ends_on)
    for line, effect in effects_on(board.sheets[who]):
        may_save = "damage save" in effect.ends_on and effect.save
        if may_save and d20.save(board, who, effect.save, effect.dc, f"{key}/{line.key}", effect.cause):
            lingering.lift(board, who, line)
    if held := lingering.concentration_of(board.sheets[who]):
        dc, spell = min(max(amount // 2, 10), _HARDEST_CONCENTRATION), effect_of(held).cause or "the spell"
        if not d20.save(board, who, "CON", dc, f"{key}/concentration", f"losing {spell}", ["concentration"]):
            lingering.stop_concentrating(board, who)
