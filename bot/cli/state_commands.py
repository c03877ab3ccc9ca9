"""`/sheet`, `/world`, `/remember`, `/roll` and `/choose` at the terminal."""

from bot.cli import builder_commands, character_files
from bot.cli.evening_text import handout_text
from bot.cli.facts import page_text
from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.handouts import Handout
from bot.domain.people import Person, Viewer
from bot.domain.state import FILES, TRACKERS, Entity, EntityKind, Sheet
from bot.engine.memory.facts import pages
from bot.engine.plot.plot_text import sections_text
from bot.engine.plot.plot_view import plot_for
from bot.engine.rules.dnd5e.articles import as_text
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.sheet_text import Tab, sheet_tab, whole_sheet
from bot.engine.rules.systems import chosen_system
from bot.engine.state import player_rolls
from bot.engine.state.editor import viewer_for
from bot.engine.state.referee import player_choices
from bot.engine.state.sheets import sheet_edits
from bot.engine.state.world import world_edits, world_reads
from bot.engine.table.table import Table
from bot.engine.text import clip
from bot.engine.wording.display import headline, in_full, scene_lines
from bot.engine.wording.results import result_lines

_LISTED = 100
_BUILDING = {
    "build": builder_commands.build,
    "level": builder_commands.level_up,
    "prepare": builder_commands.prepare,
}
_TABS = set(Tab) - {Tab.TURN}


async def sheet(table: Table, person: Person, rest: str) -> None:
    """Show, make, change, import or export a sheet, or show its history."""
    verb, _, words = rest.partition(" ")
    match verb.lower():
        case "create":
            say(_sheet_text(table, person, await sheet_edits.create(table, person, words)))
        case "set":
            say(await sheet_edits.set_line(table, person, words))
        case "build" | "level" | "prepare" as task if chosen_system(table.options).ruleset == "dnd5e":
            await _BUILDING[task](table, person, words)
        case "import":
            await character_files.import_sheet(table, person, words)
        case "export":
            await character_files.export_sheet(table, person, words)
        case "history":
            log = await world_reads.history(
                table, Viewer(person.id), await sheet_edits.find(table, person, words)
            )
            say(
                "\n".join(
                    f"Turn {each.turn}, {each.author}: {each.change}{f' ({each.reason})' * bool(each.reason)}"
                    for each in reversed(log)
                )
            )
        case tab if tab in _TABS and chosen_system(table.options).ruleset == "dnd5e":
            found = await sheet_edits.find(table, person, words)
            say(as_text(sheet_tab(found, Tab(tab), in_full=True)) if found.build else in_full(found))
        case _:
            found = await sheet_edits.find(table, person, words if verb.lower() == "view" else rest)
            say(_sheet_text(table, person, found))


def _sheet_text(table: Table, person: Person, shown: Sheet) -> str:
    if shown.build:
        return as_text(whole_sheet(shown))
    if shown.monster and person.id == table.campaign.host_id:
        return f"{in_full(shown)}\n\n{as_text(monster_article(shown.monster))}"
    return in_full(shown)


async def show_world(table: Table, person: Person, rest: str) -> None:
    """List the scene, trackers, files, handouts and pins, or find one, or unpin one."""
    verb, _, words = rest.partition(" ")
    viewer = viewer_for(table, person, spoiled=rest.lower() == "secrets")
    pins = (await world_reads.page(table, viewer, [EntityKind.PIN], 0, _LISTED)).things[::-1]
    if verb.lower() == "unpin":
        pin = {str(number): each for number, each in enumerate(pins, start=1)}.get(words.strip())
        if pin is None:
            raise LongtaleError("Give the number that /world shows beside the pin, as in /world unpin 2.")
        await world_edits.delete(table, person, pin.id)
        say(f"Unpinned: {pin.text}")
    elif rest and not viewer.sees_hidden:
        found = await world_reads.search(table, viewer, rest, 10)
        texts = [handout_text(each) if isinstance(each, Handout) else in_full(each) for each in found]
        for subject in (await pages.list_subjects(table, person, rest))[:1]:
            texts.append(await page_text(table, person, subject.fact_id))
        say("\n".join(texts) or f"No file or tracker has “{rest}” in its name.")
    else:
        board = await world_reads.scene_overview(table)
        lines = [
            *scene_lines(board.scene),
            board.fight,
            *await _listing(table, viewer, "Trackers", TRACKERS),
            *await _listing(table, viewer, "Files", FILES),
            *await _listing(table, viewer, "Handouts", (EntityKind.HANDOUT,)),
            *(f"Pin {number}: {headline(each)}" for number, each in enumerate(pins, start=1)),
            sections_text((await plot_for(table, person, spoiled=True)).sections)
            if viewer.sees_hidden
            else "",
        ]
        say("\n".join(filter(None, lines)) or "Nothing is tracked yet.")


async def _listing(table: Table, viewer: Viewer, title: str, kinds: tuple[EntityKind, ...]) -> list[str]:
    page = await world_reads.page(table, viewer, kinds, 0, _LISTED)
    more = [f"  and {page.total - _LISTED:,} more: /world NAME finds one"] if page.pages > 1 else []
    return [f"{title}:", *map(_brief, page.things), *more] if page.things else []


def _brief(thing: Entity) -> str:
    return f"  {clip(in_full(thing), 200)}"


async def remember(table: Table, person: Person, fact: str) -> None:
    """Pin a fact."""
    if world_edits.is_question(fact):
        raise LongtaleError(
            "That reads as a question, so I have not pinned it. /recall looks for the answer."
        )
    pin, in_use = await world_edits.remember(table, person, fact)
    say(f"Pinned: {pin.text} ({in_use.rstrip('.')})")


async def roll(table: Table, person: Person, dice: str) -> None:
    """Roll dice, or with none the check that the GM asked for."""
    rolled = await (
        player_rolls.roll(table, person, dice) if dice else player_rolls.roll_check(table, person)
    )
    for line in rolled.lines:
        say(f"{rolled.by} rolls {'in secret ' * rolled.is_secret}{line}")


async def choose(table: Table, person: Person, choice: str) -> None:
    """Take a choice that a reply has offered, as its button would."""
    chosen = await player_choices.choose_by_name(table, person, choice)
    say(
        "\n".join(f"  [{line}]" for line in result_lines(chosen.results))
        or f"{chosen.by}: {chosen.choice.name}"
    )
