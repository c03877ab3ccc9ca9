"""Who a name means: a sheet's whole name or part of it, or the name of its player."""

from dataclasses import dataclass

from bot.domain.people import GM, Viewer
from bot.domain.phrases import Phrase
from bot.domain.state import SCENE_ID, SHEETS, EntityKind, File, Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import character_of
from bot.engine.state import namesakes
from bot.engine.wording.display import marks
from bot.store.campaign import entities, events, players
from bot.store.sqlite.database import Sql

PLAYER = "player:"  # begins the id of a player who has no sheet


@dataclass(frozen=True, slots=True)
class Someone:
    """Who a name turned out to mean. With neither a sheet nor a player, one of the GM's characters who has no sheet."""

    id: str
    name: str
    sheet: Sheet | None = None
    player_id: str | None = None


async def identify(
    sql: Sql, viewer: Viewer, asked: str, *, for_gm: bool = False, scene: str = SCENE_ID
) -> Someone | None:
    """Work out who a name means.

    If it could mean two, the error asks which. Only the GM can mean someone who has no sheet.
    """
    name, tag = namesakes.untagged(asked)
    if not fold(name):
        return None
    found = await _candidates(sql, viewer, name, scene, for_gm=for_gm)
    if tag:
        if tagged := next((each for each in found if namesakes.tag_of(each.id) == tag), None):
            return tagged
        name, found = asked, await _candidates(sql, viewer, asked, scene, for_gm=for_gm)
        if not found:
            raise namesakes.unknown_tag(asked)
    found = await _likeliest(sql, name, found, for_gm=for_gm)
    if len(found) > 1:
        seated = await players.names(sql)
        raise namesakes.which(
            name, [namesakes.Choice(each.id, each.name, _about(each, seated)) for each in found]
        )
    return next(iter(found), None)


async def players_named(sql: Sql, name: str) -> list[str]:
    """List the ids of the players with this name."""
    return [
        player_id for player_id, theirs in (await players.names(sql)).items() if fold(theirs) == fold(name)
    ]


async def _candidates(sql: Sql, viewer: Viewer, name: str, scene: str, *, for_gm: bool) -> list[Someone]:
    """Everyone who answers to the name. Of sheets that are out of play, the latest come first."""
    sheets = await entities.search(sql, viewer, Sheet, name, SHEETS, -1)
    sheets = [each for each in sheets if namesakes.is_part_of(name, each.name)]
    sheetless, nicknamed = [], await players_named(sql, name)
    for player_id in nicknamed:
        if own := await character_of(sql, player_id):
            sheets += await entities.several(sql, viewer, [own.id], Sheet)
        elif for_gm:
            sheetless.append(Someone(PLAYER + player_id, name, player_id=player_id))
    if for_gm and nicknamed and not any(fold(each.name) == fold(name) for each in sheets):
        known = [each.name for each in await entities.named(sql, viewer, File, [name], [EntityKind.PERSON])]
        theirs = {fold(each.name) for each in sheets} | ({fold(name)} if sheetless else set())
        # The GM may have filed the player's character, or listed them in the scene.
        known = [each for each in known if fold(each) not in theirs]
        if known or (not sheetless and fold(name) in map(fold, (await entities.scene(sql, scene)).present)):
            sheetless.append(Someone("", name))
    unique = {each.id: each for each in sheets}.values()
    return [*(Someone(each.id, each.name, each, each.player_id) for each in unique), *sheetless]


async def _likeliest(sql: Sql, name: str, found: list[Someone], *, for_gm: bool) -> list[Someone]:
    playing = [each for each in found if not (each.sheet and each.sheet.done)]
    whole = [each for each in playing if fold(each.name) == fold(name) and each.id]
    if any(each.sheet for each in whole):
        longer = [each for each in playing if each not in whole and namesakes.is_part_of(name, each.name)]
        is_new = for_gm and longer and await _took_a_short_name(sql, whole[0], longer)
        return [*whole, *longer] if is_new else whole
    gone = [each for each in found if each not in playing]
    gone_whole = [each for each in gone if fold(each.name) == fold(name)]
    if not playing:
        return gone_whole[:1]
    # A part of a name means whoever is in play, but anyone can take a retired character's name as a nickname.
    by_nickname = any(not (each.sheet and namesakes.is_part_of(name, each.name)) for each in playing)
    rivals = gone_whole or [each for each in gone if by_nickname and each.player_id]
    owners = {each.player_id for each in playing if each.player_id}
    return [*playing, *[each for each in rivals if each.player_id not in owners][:1]]


async def _took_a_short_name(sql: Sql, short: Someone, longer: list[Someone]) -> bool:
    """Whether a player has become Mira since the GM began on Mira Vale, and the GM has yet to use theirs."""
    log = await events.history(sql, GM, short.id)
    naming = next((each for each in log if each.field == "name"), None)
    if not (short.player_id and naming and naming.player_id) or any(
        each.take_key and each.id > naming.id for each in log
    ):
        return False
    for other in longer:
        if any(each.take_key and each.id < naming.id for each in await events.history(sql, GM, other.id)):
            return True
    return False


def _about(someone: Someone, seated: dict[str, str]) -> Phrase:
    player = seated.get(someone.player_id or "")
    if someone.sheet is None:
        return Phrase("a player with no sheet yet" if player else "a character of the GM's who has no sheet")
    about = Phrase("played by {player}", player=player) if player else Phrase("a character of the GM's")
    for mark in marks(someone.sheet):
        about = Phrase("{about}; {mark}", about=about, mark=Phrase(mark))
    return about
