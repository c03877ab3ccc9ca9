"""Fits a table's sheets to a new game system. Nothing that anyone has written or played is lost."""

from dataclasses import replace
from itertools import count

from bot.domain.game_system import GameSystem, WrittenSheet
from bot.domain.people import GM
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import SHEETS, EntityKind, Reason, Section, Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import others_names
from bot.engine.state.editor import NAME_LIMIT, StateEditor
from bot.engine.state.sheets import characters, entries
from bot.engine.state.sheets.written_sheets import sheet_from
from bot.engine.text import clip
from bot.store.campaign import entities, turns

_CREW = "The Party"  # the name of a shared sheet that its system gives none


async def refit(editor: StateEditor, old: GameSystem, new: GameSystem) -> list[Phrase]:
    """Fit every character and the shared sheet, and say what was done.

    Before the story opens, a sheet that is just as it was given out is replaced. Any other only gains what it lacks.
    """
    is_open = await turns.last_number(editor.sql, GM) > 0
    done: list[Phrase] = []
    for sheet in await entities.current(editor.sql, editor.viewer, Sheet, *SHEETS):
        if not (sheet.shared or sheet.kind is EntityKind.CHARACTER):
            continue
        usual = new.crew if sheet.shared else new.starter
        if is_open:
            done += await _topped_up(editor, sheet, usual, old, new)
        elif await characters.is_only(editor.sql, sheet, Reason.PICKED) and not sheet.shared:
            same = next((each for each in new.characters.values() if each.name == sheet.name), None)
            done += await _replaced(editor, sheet, sheet_from(same) if same else None)
        elif await characters.is_only(editor.sql, sheet, Reason.STARTER_SHEET, Reason.JOINED_PLAY):
            crew = sheet_from(new.crew) if new.crew else None
            fresh = crew if sheet.shared else characters.starter(sheet.name, new)
            done += await _replaced(editor, sheet, fresh)
        else:
            done += await _topped_up(editor, sheet, usual, old, new)
    return done + await found_crew(editor, new)


async def found_crew(editor: StateEditor, system: GameSystem) -> list[Phrase]:
    """Make the sheet that the party shares, if the system has one and the table never has had."""
    if system.crew is None:
        return []
    sheets = await entities.every(editor.sql, editor.viewer, Sheet, SHEETS)
    if any(each.shared for each in sheets):
        return []
    crew = sheet_from(system.crew)
    taken = {fold(each.name) for each in sheets} | await others_names(editor.sql, None)
    wanted = clip(crew.name or _CREW, NAME_LIMIT - 6)
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    name = next(each for each in names if fold(each) not in taken)
    await editor.save(None, replace(crew, id=editor.new_id(), kind=EntityKind.NPC, name=name, shared=True))
    return [Phrase("The party shares a sheet, {name}. My sheet leads to it.", name=name)]


async def _replaced(editor: StateEditor, sheet: Sheet, fresh: Sheet | None) -> list[Phrase]:
    if fresh is None:
        await editor.save(sheet, None)
        if sheet.shared:
            return [Phrase("The shared sheet, {name}, was unused and is gone.", name=sheet.name)]
        return [Phrase("{name} was made for the other system, so their player picks again.", name=sheet.name)]
    if (fresh.entries, fresh.text) == (sheet.entries, sheet.text):
        return []
    await editor.save(
        sheet,
        replace(sheet, entries=fresh.entries, text=fresh.text, build=fresh.build, derived=fresh.derived),
    )
    return [Phrase("{name} has this system's starting sheet.", name=sheet.name)]


async def _topped_up(
    editor: StateEditor, sheet: Sheet, written: WrittenSheet | None, old: GameSystem, new: GameSystem
) -> list[Phrase]:
    if written is None:
        return []
    usual = sheet_from(written)
    added = characters.lacking(sheet, usual, Section.RESOURCE, Section.STAT)
    await editor.save(sheet, entries.put(sheet, *added))
    done = []
    if added:
        done.append(
            Phrase("{name} gains {lines}.", name=sheet.name, lines=Listed(each.name for each in added))
        )
    held = (entries.find(sheet, each.name, Section.STAT) for each in usual.section(Section.STAT))
    kept = [each.name for each in held if each and not each.audience]
    if kept and (old.check.mechanic, old.check.dice) != (new.check.mechanic, new.check.dice):
        done.append(
            Phrase(
                "{name} keeps the old values of {lines}. These dice use another scale, so check them.",
                name=sheet.name,
                lines=Listed(kept),
            )
        )
    return done
