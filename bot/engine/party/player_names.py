"""Who a player is at the table: their name, and the character they speak as."""

from itertools import count

from bot.domain.people import EVERYONE, Person, Viewer
from bot.domain.state import EntityKind, Sheet
from bot.domain.words import fold
from bot.engine.text import one_line
from bot.store.campaign import entities, players
from bot.store.sqlite.database import Sql


async def seat(sql: Sql, person: Person) -> str:
    """Record a player, and return their name here. Taking another's nickname does not let them speak as that player."""
    wanted = one_line(person.name) or "Player"
    taken = await others_names(sql, person.id)
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    name = next(name for name in names if fold(name) not in taken)
    await players.seat(sql, person.id, name)
    return name


async def others_names(sql: Sql, player_id: str | None) -> set[str]:
    """List the names of the other players and their characters, folded."""
    seated = [name for other, name in (await players.names(sql)).items() if other != player_id]
    party = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    return {fold(name) for name in (*seated, *(each.name for each in party if each.player_id != player_id))}


async def living_party(sql: Sql) -> list[Sheet]:
    """List the players' characters who are in play and alive, as everyone sees them."""
    party = await entities.current(sql, EVERYONE, Sheet, EntityKind.CHARACTER)
    return [each for each in party if not each.dead]


async def characters_of(sql: Sql, player_id: str) -> list[Sheet]:
    """List a player's characters in play, the one they speak as first."""
    party = await entities.current(sql, Viewer(player_id), Sheet, EntityKind.CHARACTER)
    return sorted((each for each in party if each.player_id == player_id), key=lambda each: -each.chosen)


async def character_of(sql: Sql, player_id: str) -> Sheet | None:
    """Find the character that a player speaks as."""
    return next(iter(await characters_of(sql, player_id)), None)
