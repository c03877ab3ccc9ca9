"""`/sheet`, `/world`, `/remember` and `/roll` at the terminal."""

from bot.cli.terminal import say
from bot.domain.errors import LongtaleError
from bot.domain.people import Person, Viewer
from bot.domain.state import FILES, TRACKERS, Entity, Sort
from bot.engine.state import characters, correcting, rolling, world
from bot.engine.state.desk import viewer_for
from bot.engine.state.wording import headline, in_full, scene_lines
from bot.engine.table.table import Table
from bot.engine.text import clip

_LISTED = 100


async def sheet(table: Table, person: Person, rest: str) -> None:
    verb, _, words = rest.partition(" ")
    match verb.lower():
        case "create":
            say(in_full(await characters.create(table, person, words)))
        case "set":
            say(await characters.set_line(table, person, words))
        case "history":
            log = await world.history(table, Viewer(person.id), await characters.find(table, person, words))
            say(
                "\n".join(
                    f"Turn {each.turn}, {each.author}: {each.change}{f' ({each.reason})' * bool(each.reason)}"
                    for each in reversed(log)
                )
            )
        case _:
            say(in_full(await characters.find(table, person, words if verb.lower() == "view" else rest)))


async def show_world(table: Table, person: Person, rest: str) -> None:
    verb, _, words = rest.partition(" ")
    viewer = viewer_for(table, person, spoiled=rest.lower() == "secrets")
    pins = (await world.page(table, viewer, [Sort.PIN], 0, _LISTED)).things[::-1]
    if verb.lower() == "unpin":
        pin = {str(number): each for number, each in enumerate(pins, start=1)}.get(words.strip())
        if pin is None:
            raise LongtaleError("Give the number that /world shows beside the pin, as in /world unpin 2.")
        await correcting.delete(table, person, pin.id)
        say(f"Unpinned: {pin.text}")
    elif rest and not viewer.sees_hidden:
        found = await world.search(table, viewer, rest, 10)
        say("\n".join(map(in_full, found)) or f"No file or tracker has “{rest}” in its name.")
    else:
        board = await world.board(table)
        lines = [
            *scene_lines(board.scene),
            board.fight,
            *await _listing(table, viewer, "Trackers", TRACKERS),
            *await _listing(table, viewer, "Files", FILES),
            *(f"Pin {number}: {headline(each)}" for number, each in enumerate(pins, start=1)),
        ]
        say("\n".join(filter(None, lines)) or "Nothing is tracked yet.")


async def _listing(table: Table, viewer: Viewer, title: str, kinds: tuple[Sort, ...]) -> list[str]:
    page = await world.page(table, viewer, kinds, 0, _LISTED)
    more = [f"  and {page.total - _LISTED:,} more: /world NAME finds one"] if page.pages > 1 else []
    return [f"{title}:", *map(_brief, page.things), *more] if page.things else []


def _brief(thing: Entity) -> str:
    return f"  {clip(in_full(thing), 200)}"


async def remember(table: Table, person: Person, fact: str) -> None:
    if correcting.is_question(fact):
        raise LongtaleError(
            "That reads as a question, so I have not pinned it. /recall looks for the answer."
        )
    pin, in_use = await correcting.remember(table, person, fact)
    say(f"Pinned: {pin.text} ({in_use.rstrip('.')})")


async def roll(table: Table, person: Person, dice: str) -> None:
    rolled = await (rolling.roll(table, person, dice) if dice else rolling.roll_check(table, person))
    say(f"{rolled.by} rolls {rolled.roll.line}")
