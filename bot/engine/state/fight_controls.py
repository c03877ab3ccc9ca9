"""What people do about a fight by hand: a player's own preferences, and the host's corrections."""

from dataclasses import dataclass, replace

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import EVERYONE, Person
from bot.domain.state import NO_REACTION, SCENE_ID, Reason, Sheet
from bot.engine.party.player_names import character_of
from bot.engine.party.table_system import system_of
from bot.engine.permissions import require
from bot.engine.state import fights
from bot.engine.state.editor import by_hand
from bot.engine.state.referee import positions, weapons
from bot.engine.state.referee.player_choices import board_ahead
from bot.engine.state.referee.ruleset import ruleset_of
from bot.engine.state.referee.weapons import Arms
from bot.engine.state.scenes import fighters_sheets
from bot.engine.table.table import Table
from bot.store.campaign import entities, players


@dataclass(frozen=True, slots=True)
class Foe:
    """Someone whom a player can attack."""

    id: str
    name: str
    is_engaged: bool
    is_far: bool


@dataclass(frozen=True, slots=True)
class FightOptions:
    """What one person can do about fights now."""

    system: GameSystem | None
    sheet: Sheet | None
    fighters: tuple[Sheet, ...] = ()
    attacks: tuple[Arms, ...] = ()  # none unless their character stands in a fight that code runs
    foes: tuple[Foe, ...] = ()
    wants_ping: bool = False


async def options_for(table: Table, person: Person, scene: str = SCENE_ID) -> FightOptions:
    """Read what a person's panel offers."""
    async with table.db.read() as sql:
        system, sheet = await system_of(table, sql), await character_of(sql, person.id)
        setting, player = await entities.scene(sql, scene), await players.get(sql, person.id)
        found = FightOptions(
            system, sheet, tuple(await fighters_sheets(sql, EVERYONE, setting)),
            wants_ping=bool(player and player.wants_ping),
        )  # fmt: skip
        if not (system and sheet and setting.fight):
            return found
        board = await board_ahead(table, sql, scene)
    board.terms = replace(board.terms, absent=board.terms.absent - {sheet.id})
    if not positions.is_standing(board, sheet.id):
        return found
    engaged = positions.engaged_with(board, sheet.id)
    foes = (
        Foe(
            each,
            board.name(each),
            each in engaged,
            positions.distance(board, sheet.id, each) > positions.NEAR,
        )
        for each in positions.foes(board, sheet.id)
    )
    attacks = tuple(weapons.attacks_of(system, board.sheets[sheet.id]))
    return replace(found, attacks=attacks, foes=tuple(sorted(foes, key=lambda each: not each.is_engaged)))


def standing_orders(system: GameSystem | None) -> list[str]:
    """List the reactions and defences that a player can leave as a standing order."""
    if system is None or system.fight is None:
        return []
    if ruleset := ruleset_of(system):
        return ruleset.standing_orders()
    defences = system.fight.defences if len(system.fight.defences) > 1 and system.fight.enemies_roll else ()
    return [*(each.name for each in defences), *(each.name for each in system.fight.reactions)]


async def set_preferences(
    table: Table, person: Person, *, rolls_own: bool | None = None, standing_order: str | None = None
) -> None:
    """Set whether a player presses Roll themself, or their standing order, for the character that they play."""
    async with by_hand(table, person) as editor:
        sheet = await character_of(editor.sql, person.id)
        if sheet is None:
            raise LongtaleError("You have no sheet yet. `/sheet create` makes one at once.")
        if standing_order not in (
            None,
            "",
            NO_REACTION,
            *standing_orders(await system_of(table, editor.sql)),
        ):
            raise LongtaleError("That choice is no longer offered.")
        rolls_own = sheet.rolls_own if rolls_own is None else rolls_own
        order = sheet.standing_order if standing_order is None else standing_order
        await editor.save(sheet, replace(sheet, rolls_own=rolls_own, standing_order=order))


async def end_fight(table: Table, person: Person, scene: str = SCENE_ID) -> None:
    """Have the host end a scene's fight."""
    require(person, table.campaign, "end the fight")
    async with by_hand(table, person, Reason.CORRECTED, scene=scene) as editor:
        if not (await entities.scene(editor.sql, scene)).fighters:
            raise LongtaleError("No fight is under way.")
        await fights.set_fight(editor, (), None)


async def awaited_players(table: Table, scene: str = SCENE_ID) -> tuple[str, list[str]]:
    """Give a key for where a fight stands, and the players that it waits for who have asked to be pinged."""
    async with table.db.read() as sql:
        setting = await entities.scene(sql, scene)
        ids = (setting.fight.awaited if setting.fight else ()) or [
            each.id for each in [setting.acting] if each and not setting.fight
        ]
        sheets = await entities.several(sql, EVERYONE, ids, Sheet) if ids else []
        found = [await players.get(sql, each.player_id) for each in sheets if each.player_id]
    asked = [each.id for each in setting.decisions if each.holds]
    key = " ".join([str(setting.fights_begun), str(setting.round), *asked, *(() if asked else ids[-1:])])
    return key, [each.id for each in found if each and each.wants_ping]
