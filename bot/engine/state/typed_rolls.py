"""What a player means by the text of a roll, and what to offer them as they type it."""

from contextlib import suppress

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import Person
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.party.player_names import character_of
from bot.engine.party.table_system import system_of
from bot.engine.rules import dice_systems
from bot.engine.rules.dice_labels import split_comment
from bot.engine.rules.dice_requests import RollRequest, read_request
from bot.engine.rules.dice_skills import SkillRoll, read_skill, split_terms
from bot.engine.rules.dice_systems import TableDice
from bot.engine.rules.ratings import rating_titles
from bot.engine.state.secrecy import as_known_to
from bot.engine.state.sheets.sheet_edits import find_in
from bot.engine.table.table import Table


def read_roll(request: RollRequest, sheet: Sheet | None, system: GameSystem | None) -> TableDice | SkillRoll:
    """Read a player's roll as dice, or else as a skill. Only a secret one may use a private line of their sheet."""
    meant = _read(request.dice, sheet, system) if request.is_secret else _public(request.dice, sheet, system)
    if isinstance(meant, TableDice):
        request.require_room_for(meant.count)
    elif request.times > 1:
        raise LongtaleError("A check is rolled once. Only dice can be repeated, as in `6#4d6kh3`.")
    elif request.is_secret and meant.loss:
        raise LongtaleError("Everyone sees a loss come off your sheet, so that roll cannot be secret.")
    return meant


async def suggest(table: Table, person: Person, typed: str, character: str | None = None) -> list[str]:
    """List the skills that the text could be the start of, each with the terms that were typed after it."""
    async with table.db.read() as sql:
        sheet = await find_in(sql, person, character) if character else await character_of(sql, person.id)
        system = await system_of(table, sql)
    if system is None:
        return []
    request = read_request(typed)
    titles = rating_titles(system, sheet)
    public = [] if sheet and sheet.secret else rating_titles(system, sheet and as_known_to(sheet, None))
    name, _ = split_terms(split_comment(request.dice)[0].strip(), system.check, titles)
    terms, wanted = request.dice.strip().removeprefix(name), fold(name)
    found = [each for each in titles if f" {wanted}" in f" {fold(each)}"]
    found.sort(key=lambda each: not fold(each).startswith(wanted))
    return [f"{each}{terms}{' secret' * (request.is_secret or each not in public)}" for each in found]


def _read(typed: str, sheet: Sheet | None, system: GameSystem | None) -> TableDice | SkillRoll:
    try:
        return dice_systems.read(typed, sheet, system)
    except LongtaleError:
        if system and (skill := read_skill(typed, sheet, system)):
            return skill
        raise


def _public(typed: str, sheet: Sheet | None, system: GameSystem | None) -> TableDice | SkillRoll:
    """The whole table sees a roll, with the name of its sheet and of each stat in it."""
    own = None
    with suppress(LongtaleError):  # a refusal comes from the public lines, or it could list what is private
        own = _read(typed, sheet, system)
    if not (sheet and sheet.secret):
        if isinstance(own, TableDice) and not any(each.audience for each in own.formula.stats):
            return own
        try:
            if not isinstance(own, TableDice):
                return _read(typed, sheet and as_known_to(sheet, None), system)
        except LongtaleError:
            if own is None:
                raise
    raise LongtaleError(
        "Everyone sees a roll, and that one would show a secret. Ask the GM to roll it with `/whisper`, "
        "or end it with `secret`."
    )
