"""The fight in a scene: who is in it, whose turn it is, and which round."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from bot.domain.errors import LongtaleError
from bot.domain.fights import FightOrder
from bot.domain.people import EVERYONE
from bot.domain.results import FightTurn
from bot.domain.state import SCENE_ID, EntityKind, Fighter, Scene, Sheet
from bot.engine.state.editor import StateEditor
from bot.engine.state.scenes import fighters_sheets, require_small_cast
from bot.engine.state.secret_names import revealed
from bot.engine.state.sheets import entries
from bot.engine.wording.fights import fight_turn_line
from bot.store.campaign import entities
from bot.store.sqlite.database import Sql


async def set_fight(
    editor: StateEditor, fighters: Sequence[Sheet], up: Sheet | None, *, passing: bool = True
) -> None:
    """Start a fight in the editor's scene, pass its turn, or with no fighters end it.

    Unless the turn is `passing`, this is a correction, and the round stays as it is.
    """
    scene = await entities.scene(editor.sql, editor.scene)
    if not fighters:
        await _end(editor, scene)
        return
    sheets = [await revealed(editor, each) for each in {each.id: each for each in fighters}.values()]
    for each in sheets:
        if each.secret or (each.kind is EntityKind.NPC and not each.health):
            raise LongtaleError(
                "{name} needs a sheet with HP that everyone can see before they can fight.", name=each.name
            )
    require_small_cast(sheets)
    order = tuple(Fighter(each.id, each.name) for each in sheets)
    acting = Fighter(up.id, up.name) if up else order[0]
    if acting not in order:
        raise LongtaleError("{name} is not in the turn order.", name=acting.name)
    # With one player at the table, the turn goes all the way round within a single reply.
    came_round = (
        passing
        and scene.acting in order
        and (
            order.index(acting) < order.index(scene.acting)
            or (acting == scene.acting and order == scene.fighters and editor.at_first(scene) == scene)
        )
    )
    now = replace(scene.with_fight(order, acting), round=max(scene.round + came_round, 1))
    if scene.fight and (order, acting) != (scene.fighters, scene.acting):  # code carries on from there
        acted = tuple(each.id for each in order[: order.index(acting)])
        now = replace(now, fight=replace(scene.fight, acted=acted, awaited=()))
    await editor.save(scene, now)
    await _end_conditions(editor, sheets, before_round=now.round)


async def fight_turn(sql: Sql, scene_id: str = SCENE_ID) -> FightTurn | None:
    """Say who is up and who is next. None outside a fight."""
    scene = await entities.scene(sql, scene_id)
    if not scene.fighters:
        return None
    sheets = await fighters_sheets(sql, EVERYONE, scene)
    # A player's character at 0 HP still has a turn, if only to cling on.
    out = {each.id for each in sheets if each.dead or (each.down and not each.player_id)}
    if fight := scene.fight:
        out |= {each.id for each in fight.stances if each.fled or each.surrendered}
        names = {each.id: each.name for each in scene.fighters}
        up, *others = [names[each] for each in fight.awaited if each in names] or [""]
        if up and any(each.holds and (each.blow or each.strikes or each.about) for each in scene.decisions):
            return FightTurn(scene.round, up, also_up=tuple(others), is_choice=True)
        if fight.order is not FightOrder.ROLLED or up not in ("", scene.up) or others:
            is_free = fight.order is FightOrder.NONE
            return FightTurn(scene.round, up or ("" if is_free else scene.up), also_up=tuple(others))
    at = scene.fighters.index(scene.acting) if scene.acting in scene.fighters else 0
    following = (
        each.name for each in (*scene.fighters[at + 1 :], *scene.fighters[:at]) if each.id not in out
    )
    return FightTurn(scene.round or 1, scene.up, next(following, ""))


async def fight_line(sql: Sql, scene_id: str = SCENE_ID) -> str:
    """Word `fight_turn` in English, or give nothing outside a fight."""
    turn = await fight_turn(sql, scene_id)
    return fight_turn_line(turn) if turn else ""


async def _end(editor: StateEditor, scene: Scene) -> None:
    """The GM's characters who fell in it leave play."""
    sheets = await fighters_sheets(editor.sql, EVERYONE, scene)
    fallen = [each for each in sheets if each.down and each.kind is EntityKind.NPC]
    await _end_conditions(editor, [each for each in sheets if each not in fallen])
    for sheet in fallen:
        await editor.save(sheet, replace(sheet, done=True))
    present = tuple(name for name in scene.present if all(name != each.name for each in fallen))
    decisions = tuple(each for each in scene.decisions if each.attempt)
    over = replace(scene.with_fight((), None), present=present, round=0, fight=None, decisions=decisions)
    await editor.save(scene, over)


async def _end_conditions(editor: StateEditor, sheets: Sequence[Sheet], before_round: float = inf) -> None:
    """Those that last for rounds, and have had them."""
    for sheet in sheets:
        if over := [key for key, each in sheet.entries.items() if 0 < each.until_round < before_round]:
            await editor.save(sheet, entries.remove(sheet, over))
