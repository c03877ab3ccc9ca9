"""The monsters that a host has made or changed for one campaign. Only the host and the narrator ever read them."""

from collections.abc import Iterable
from dataclasses import replace

from pydantic import TypeAdapter

from bot.domain.dnd5e.monsters import Monster
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.domain.words import singulars
from bot.engine.permissions import is_behind_the_screen, require
from bot.engine.rules.dnd5e.compiled import closest, likeliest
from bot.engine.rules.dnd5e.monsters import find_monster, monsters
from bot.engine.rules.dnd5e.stat_blocks import UNNAMED, read_stat_block
from bot.engine.rules.dnd5e.topics import not_found, whole_key
from bot.engine.state.editor import tidy_name
from bot.engine.table.table import Table
from bot.store.campaign import meta
from bot.store.sqlite.database import Sql

MOST_MONSTERS = 100
NAME_LIMIT = 60  # which leaves room for the number that tells one of several apart
_STORED_AS = "own monsters"
_STORED = TypeAdapter(list[Monster])
_RARE_PLURALS = (("ves", "fe"), ("i", "us"))


async def own_monsters(sql: Sql) -> list[Monster]:
    """List the host's monsters, by name."""
    return _STORED.validate_python(await meta.get(sql, _STORED_AS, []))


async def monster_named(sql: Sql, name: str) -> Monster | None:
    """Find the monster that a name means here: the host's own or their change of one, or else the rules'."""
    own = {whole_key(each.name): each for each in await own_monsters(sql)}
    if found := next((own[key] for key in map(whole_key, _singulars(name)) if key in own), None):
        return found
    if found := find_monster(name):
        return own.get(whole_key(found.name), found)
    return closest(own, name)


def require_host(table: Table, person: Person) -> None:
    """Refuse anyone who may not read or change the host's monsters. Secret ones are kept from an admin too."""
    require(person, table.campaign, "see or change the campaign's own monsters")
    if table.options.secret_monsters and not is_behind_the_screen(person.id, table.campaign):
        raise NotAllowed("The host keeps monsters secret in this campaign.")


async def listed(table: Table, person: Person) -> list[Monster]:
    """Give the host their monsters, and refuse anyone else."""
    require_host(table, person)
    async with table.db.read() as sql:
        return await own_monsters(sql)


async def to_start_from(table: Table, person: Person, name: str) -> Monster:
    """Give the host a monster to change or copy, or refuse with names that are near."""
    require_host(table, person)
    async with table.db.read() as sql:
        if found := await monster_named(sql, name):
            return found
        known = [each.name for each in (*await own_monsters(sql), *monsters().values())]
    raise not_found(name, likeliest(known, name[:NAME_LIMIT]))


async def save(table: Table, person: Person, text: str, *, name: str = "", base: str = "") -> Monster:
    """Keep the monster that a stat block describes, in place of any of the host's that has its name.

    With `base`, the text need only say what differs from the monster of that name. `name` overrides the text's.
    """
    require_host(table, person)
    made = read_stat_block(text, await to_start_from(table, person, base) if base else None)
    if made.name == UNNAMED and not name:
        raise LongtaleError("A new monster needs a name, on a first line such as `Name: Bog Hag`.")
    made = replace(made, name=tidy_name(name or made.name, "A monster's name", NAME_LIMIT))
    async with table.change() as sql:
        others = [each for each in await own_monsters(sql) if whole_key(each.name) != whole_key(made.name)]
        if len(others) >= MOST_MONSTERS:
            raise LongtaleError(
                "A campaign has room for {limit:,} monsters of its own. Delete one first.",
                limit=MOST_MONSTERS,
            )
        await _store(sql, [*others, made])
    return made


async def delete(table: Table, person: Person, name: str) -> Monster:
    """Delete one of the host's monsters. If it was a change of the rules' monster, that one holds again."""
    require_host(table, person)
    async with table.change() as sql:
        own = {whole_key(each.name): each for each in await own_monsters(sql)}
        gone = own.pop(whole_key(name), None)
        if gone is None:
            raise LongtaleError("This campaign has no monster of its own called “{name}”.", name=name)
        await _store(sql, own.values())
    return gone


def _singulars(name: str) -> list[str]:
    """The name, and then all that it might be the plural of: `Knights of Ash` as well as `Ash Wolves`."""
    words = name.casefold().split()
    return [name] + [
        " ".join([*words[:at], singular, *words[at + 1 :]])
        for at, word in reversed(list(enumerate(words[:NAME_LIMIT])))
        for singular in singulars(word, *_RARE_PLURALS)
    ]


async def _store(sql: Sql, kept: Iterable[Monster]) -> None:
    in_order = sorted(kept, key=lambda each: whole_key(each.name))
    await meta.put(sql, _STORED_AS, _STORED.dump_python(in_order, mode="json", exclude_defaults=True))
