"""Putting on and stowing armour, shields and magic items, which marks their lines `(worn)` or `(stowed)`."""

from dataclasses import replace

from bot.domain.dnd5e.names import STOWED, WORN
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.domain.state import Entry, Reason, Sheet
from bot.engine.rules.dnd5e.profiles import checksum
from bot.engine.rules.dnd5e.sheet_lines import unmarked
from bot.engine.rules.dnd5e.wearables import Wearable, wearables
from bot.engine.state.editor import by_hand, tidy_name
from bot.engine.state.sheets import sheet_edits
from bot.engine.table.table import Table


def choice_of(wearable: Wearable) -> str:
    """Make a short text that stands for changing a thing over from how it is now."""
    return f"{'stow' if wearable.is_in_use else 'wear'}:{checksum(wearable.line.key)}"


async def change_over(table: Table, person: Person, sheet_id: str, choice: str) -> None:
    """Wear or stow the thing that `choice_of` stands for. Whatever else could be worn in its place is stowed."""
    async with by_hand(table, person, Reason.SHEET_EDITED) as editor:
        old = await editor.get(sheet_id, Sheet)
        sheet_edits.require_own(table, person, old)
        held = wearables(old)
        chosen = next((each for each in held if choice_of(each) == choice), None)
        if chosen is None:
            raise LongtaleError(
                "{name}'s gear has changed since that was shown. Open it again.", name=old.name
            )
        new = old
        for each in held:
            if each is chosen or (chosen.place and each.place == chosen.place):
                new = _marked(new, new.entries[each.line.key], STOWED)[0]
        if not chosen.is_in_use:
            new = _put_on(new, new.entries[_renamed(chosen.line, STOWED).key])
        await editor.save(old, new)


def _put_on(sheet: Sheet, line: Entry) -> Sheet:
    """It is marked only if the rules would not take it to be worn anyway, as with armour that lowers AC."""
    sheet, line = _marked(sheet, line, "")
    is_on = any(each.is_in_use and each.line.key == line.key for each in wearables(sheet))
    return sheet if is_on else _marked(sheet, line, WORN)[0]


def _renamed(line: Entry, mark: str) -> Entry:
    name = f"{unmarked(line.name)} ({mark})" if mark else unmarked(line.name)
    return replace(line, name=tidy_name(name, "The name of a line"))


def _marked(sheet: Sheet, line: Entry, mark: str) -> tuple[Sheet, Entry]:
    """Rename a line where it stands. If another has the new name, the two become one."""
    lines = {key: each for key, each in sheet.entries.items() if key != line.key}
    new = _renamed(line, mark)
    if same := lines.get(new.key):
        new = replace(new, count=new.count + same.count)
    return replace(sheet, entries=lines | {new.key: new}), new
