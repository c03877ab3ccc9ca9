"""Making sheets, and finding the one that a change is meant for."""

from dataclasses import replace
from hashlib import blake2b

from rapidfuzz import fuzz

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import EVERYONE, GM, Viewer
from bot.domain.state import SHEETS, Entry, Reason, Section, Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import character_of, characters_of, others_names
from bot.engine.rules.systems import DEFAULT, chosen_system, shipped_system
from bot.engine.state import scenes, secrecy
from bot.engine.state.dnd5e.made_characters import plain_fighter
from bot.engine.state.editor import NAME_LIMIT, StateEditor, tidy_name
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.name_lookup import PLAYER, identify, players_named
from bot.engine.state.sheets.written_sheets import sheet_from
from bot.engine.text import clip
from bot.store.campaign import entities, events, players
from bot.store.sqlite.database import Sql

CHARACTER_LIMIT = 10
_MOST_LISTED = 20


def starter(name: str, system: GameSystem | None = None) -> Sheet:
    """Make a sheet that is playable in a system, or else in the default one, and nobody's yet."""
    if system and system.ruleset == "dnd5e":
        return replace(plain_fighter(), name=name)
    return replace(sheet_from((system or shipped_system(DEFAULT)).starter), name=name)


def lacking(sheet: Sheet, usual: Sheet, *sections: Section) -> list[Entry]:
    """List the usual sheet's lines under these headings that this one has under no name. A stat is no resource."""
    return [
        each
        for each in usual.section(*sections)
        if not entries.find(sheet, each.name, Section.RESOURCE, each.section)
    ]


async def add_character(editor: StateEditor, player_id: str, sheet: Sheet) -> Sheet:
    """Give the sheet to a player, who speaks as that character from now on."""
    theirs = await characters_of(editor.sql, player_id)
    if len(theirs) >= CHARACTER_LIMIT:
        raise LongtaleError(
            "A player can have {limit} characters in play. Retire one first.", limit=CHARACTER_LIMIT
        )
    # Rolls are seeded by id, so a first character's is the same however often its turn is told.
    first = blake2b(player_id.encode(), digest_size=8).hexdigest()
    is_first = await entities.get(editor.sql, GM, first, Sheet) is None
    sheet = replace(
        sheet,
        id=first if is_first else editor.new_id(f"*{player_id}"),
        player_id=player_id,
        chosen=theirs[0].chosen + 1 if theirs else 0,
    )
    sheet = replace(sheet, name=await free_name(editor, sheet, sheet.name))
    await editor.save(None, sheet)
    if not (editor.table.options.closed_table or editor.reason is Reason.JOINED_PLAY):
        await players.join_if_watching(editor.sql, player_id)
    return sheet


async def free_name(editor: StateEditor, sheet: Sheet, name: str) -> str:
    """The name, if it would not pass the sheet off as someone else."""
    name = tidy_name(name)
    namesakes = await entities.named(editor.sql, editor.viewer, Sheet, [name], SHEETS)
    if any(each.id != sheet.id and not each.done for each in secrecy.within_reach(editor, namesakes)):
        raise LongtaleError("There is already a sheet for {name}. Use that one, or another name.", name=name)
    if fold(name) in await others_names(editor.sql, sheet.player_id):
        raise LongtaleError("{name} is a player at this table. Use another name.", name=name)
    return name


async def rename(editor: StateEditor, sheet: Sheet, name: str) -> Sheet:
    """Rename a character, in the scenes that list them too."""
    renamed = replace(sheet, name=await free_name(editor, sheet, name))
    listed = await scenes.sheets_of(editor.sql, EVERYONE, [sheet.name])
    await editor.save(sheet, renamed)
    if all(each.id != sheet.id for each in listed):  # in the scene, that name is someone else's
        return renamed
    for scene in await entities.scenes(editor.sql):
        present = tuple(renamed.name if each == sheet.name else each for each in scene.present)
        await editor.save(scene, replace(scene, present=present))
    return renamed


async def by_name(sql: Sql, viewer: Viewer, name: str) -> Sheet | None:
    """Find a sheet by its whole name, a part of it, or its player's. If that could mean two, the error asks which."""
    someone = await identify(sql, viewer, name)
    return someone.sheet if someone else None


async def player_named(sql: Sql, name: str) -> str | None:
    """Find the id of the player with this name, or refuse if two have it."""
    found = await players_named(sql, name)
    if len(found) > 1:
        raise LongtaleError(
            "Two players are called “{name}”. One of them must make their own sheet.", name=name
        )
    return next(iter(found), None)


async def meant_by_gm(editor: StateEditor, name: str) -> Sheet | None:
    """Find the sheet that the GM means by a name.

    A change that is made again means the same sheet or player, whatever they are called by now.
    """
    meant = editor.meant.get(fold(name), "")
    if meant and (known := await entities.get(editor.sql, GM, meant, Sheet)):
        return known
    if not meant.startswith(PLAYER):
        viewer = Viewer(editor.audience, sees_hidden=True) if editor.audience else editor.viewer
        someone = await identify(editor.sql, viewer, name, for_gm=True, scene=editor.scene)
        if someone is None or not someone.id:
            return None
        meant = editor.meant[fold(name)] = someone.id
        if someone.sheet:
            return await editor.get(meant, Sheet)
    return await sheet_of_player(editor, meant.removeprefix(PLAYER))


async def sheet_of_player(editor: StateEditor, player_id: str) -> Sheet:
    """Find a player's sheet. A player who has only ever typed is given a sheet the first time that the GM needs one."""
    if own := await character_of(editor.sql, player_id):
        return await editor.get(own.id, Sheet)
    nickname = (await players.names(editor.sql)).get(player_id)
    if nickname is None:
        raise LongtaleError("That player is no longer at the table.")
    # It is logged as the player's own, so that a redo does not take it away with their edits.
    theirs = replace(
        editor,
        viewer=EVERYONE,
        take_key=None,
        player_id=player_id,
        audience=None,
        reason=Reason.JOINED_PLAY,
        source_turn=None,
        guarded=(),
    )
    called = clip(nickname, NAME_LIMIT)
    if any(not each.done for each in await entities.named(editor.sql, EVERYONE, Sheet, [called], SHEETS)):
        called = f"{clip(nickname, NAME_LIMIT - 9)} (player)"
    sheet = await add_character(theirs, player_id, starter(called, chosen_system(editor.table.options)))
    editor.touched[sheet.id] = (sheet, sheet)
    return sheet


async def required_by_gm(editor: StateEditor, name: str) -> Sheet:
    """Find the sheet that the GM means, or refuse with the names that it could use."""
    sheet = await meant_by_gm(editor, name)
    if sheet is None:
        in_play = secrecy.within_reach(
            editor, await entities.current(editor.sql, editor.viewer, Sheet, *SHEETS)
        )
        known = sorted((each.name for each in in_play), key=lambda each: -fuzz.WRatio(fold(name), fold(each)))
        listed = f" There are sheets for {', '.join(known[:_MOST_LISTED])}." if known else ""
        raise LongtaleError(
            "Nobody called “{name}” has a sheet.{listed} For someone new, use new_sheet.",
            name=name,
            listed=listed,
        )
    if sheet.done and sheet.player_id:
        raise LongtaleError("{name} has retired from play.", name=sheet.name)
    return sheet


async def is_untouched(sql: Sql, sheet: Sheet) -> bool:
    """Whether it is still the sheet that a player was given for want of one."""
    return await is_only(sql, sheet, Reason.JOINED_PLAY)


async def is_only(sql: Sql, sheet: Sheet, *reasons: Reason) -> bool:
    """Whether nothing has happened to a sheet but for these reasons, or a change of game system."""
    allowed = (*reasons, Reason.SYSTEM_CHOSEN)
    log = await events.history(sql, GM, sheet.id)
    return all(isinstance(each.reason, Reason) and each.reason in allowed for each in log)
