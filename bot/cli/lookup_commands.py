"""`/lookup` and `/monsters` at the terminal."""

from pathlib import Path

from bot.cli.terminal import say
from bot.domain.dnd5e.monsters import Monster
from bot.domain.errors import LongtaleError
from bot.domain.people import Person
from bot.engine.party import hosting
from bot.engine.rules.dnd5e.articles import as_text
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.stat_blocks import BLOCK_LIMIT
from bot.engine.state.dnd5e import own_monsters
from bot.engine.state.dnd5e.lookup import shelf_at
from bot.engine.table.table import Table
from bot.formats.decoding import text_of

_USAGE = """\
/monsters new Bog Hag | AC 14 | HP 52 | Claw: +5 to hit, 2d6+3 slashing
/monsters change Ogre | HP 80 | Remove: Javelin
/monsters change Ogre | Name: Ogre Chief | AC 15     (a new name makes a copy)
/monsters read FILE                                  (a stat block, as text)
/monsters delete NAME
/monsters secret on|off                              (whether players can look monsters up)"""


async def lookup(table: Table, person: Person, name: str) -> None:
    """Print what a name means, and name what else it might."""
    shelf = await shelf_at(table, person)
    topic, others = shelf.require(name)
    also = [f"Also: /lookup {each.label}" for each in others]
    say("\n".join([as_text(topic.write()), *also, *(f"({each}.)" for each in shelf.notes(topic))]))


async def monsters(table: Table, person: Person, rest: str) -> None:
    """List, make, change or delete the host's monsters, or keep all monsters from the players."""
    verb, _, words = rest.partition(" ")
    first, *more = (each.strip() for each in words.split("|"))
    match verb.lower(), first.lower():
        case "", _:
            names = ", ".join(each.name for each in await own_monsters.listed(table, person))
            say(f"Your monsters: {names or 'none yet'}.\n{_USAGE}")
        case "new", _ if more:
            _say_saved(await own_monsters.save(table, person, "\n".join([first, *more])))
        case "change", _ if first and more:
            _say_saved(await own_monsters.save(table, person, "\n".join(more), base=first))
        case "read", _ if first:
            _say_saved(await own_monsters.save(table, person, _read(words)))
        case "delete", _ if first:
            say(f"Deleted {(await own_monsters.delete(table, person, words)).name}.")
        case "secret", "on" | "off" as choice:
            await hosting.set_options(table, person, secret_monsters=choice == "on")
            say(f"{'Only the host' if choice == 'on' else 'Everyone'} can look monsters up.")
        case _:
            raise LongtaleError("Write one of these:\n{usage}", usage=_USAGE)


def _say_saved(monster: Monster) -> None:
    say(f"Saved. This is how I read it.\n{as_text(monster_article(monster))}")


def _read(typed: str) -> str:
    """A path that is dragged into a terminal comes in quotation marks."""
    path = Path(typed.strip().strip("'\"")).expanduser()
    try:
        with path.open("rb") as file:
            return text_of(file.read(4 * BLOCK_LIMIT + 4))
    except (OSError, ValueError) as error:
        raise LongtaleError(
            "I cannot read {path}: {why}.", path=path, why=getattr(error, "strerror", error)
        ) from error
