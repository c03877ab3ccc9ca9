"""The monsters that the GM names, and how hard a fight with them would be for the party."""

import re
from collections.abc import Sequence

from bot.domain.dnd5e.monsters import Monster
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed
from bot.domain.state import Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.compiled import key_of, likeliest
from bot.engine.rules.dnd5e.encounters import difficulty
from bot.engine.rules.dnd5e.monsters import monsters, older_names
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.dnd5e.repertoire import repertoire
from bot.engine.rules.dnd5e.scores import level_of, stat
from bot.engine.rules.dnd5e.stat_blocks import read_stat_block
from bot.engine.state.dnd5e.lookup import look_up_for_gm
from bot.engine.state.dnd5e.own_monsters import monster_named, own_monsters
from bot.engine.text import clip, one_line
from bot.store.sqlite.database import Sql

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_COUNTED = re.compile(rf"([0-9]{{1,2}}|{'|'.join(_NUMBERS)})(?: ?[x×])? (.+)", re.I)
_BETWEEN = re.compile(r",|\band\b|\+")
_TEXT_TOLD = 1500


def counted(typed: str) -> tuple[int, str]:
    """Part `two ogres` into its number and its name. The number is 0 if there is none."""
    found = _COUNTED.fullmatch(one_line(typed))
    if found is None:
        return 0, typed
    return int(found[1]) if found[1].isdecimal() else _NUMBERS.index(found[1].lower()) + 1, found[2]


async def monster_meant(
    sql: Sql, name: str, base: str, changes: Sequence[str], held: Sheet | None, written: Monster | None = None
) -> tuple[str, Monster | None]:
    """Give what to call some arrivals, and their stat block. None for one who fights with the sheet that they have.

    `written` is what an adventure has for them, which outranks the rules'.
    """
    if (
        held
        and not (base or changes)
        and (held.player_id or held.monster or stat(held, "Attack") is not None)
    ):
        return name, held.monster
    by_name = None if written and not base else await monster_named(sql, name)
    monster = (
        (written or await monster_named(sql, base)) if base else (held and held.monster) or written or by_name
    )
    if monster is None and (base or not changes):
        known = [each.name for each in (*await own_monsters(sql), *monsters().values())]
        raise LongtaleError(
            "There is no monster called “{name}”. Give as `monster` the one whose numbers suit, such as {names}, with "
            "any `changes`.",
            name=clip(base or name, 40),
            names=Listed(likeliest(known, base or name) or ["Commoner", "Guard", "Tough"], "or"),
        )
    if changes:
        monster = read_stat_block("\n".join(map(one_line, changes)), monster or Monster(name=one_line(name)))
        if monster.hp == Monster(name="").hp and not any(fold(each).startswith("h") for each in changes):
            raise LongtaleError(
                "A monster of your own needs `HP` and `AC` among its changes, or a `monster` to start from."
            )
    return _singular(name, by_name) if by_name and not held else name, monster


def how_hard(party: Sequence[Sheet], foes: Sequence[Monster]) -> str:
    """Tell the GM how hard some monsters are for a party."""
    found = difficulty(map(level_of, party), (each.challenge for each in foes))
    low, moderate, high = found.budgets
    warning = " It could well kill them all: leave them a way out." * (found.xp > high)
    return (
        f"Difficulty for this party: {found.name}. The enemies are worth {found.xp:,} XP, where {low:,} is low, "
        f"{moderate:,} moderate and {high:,} high.{warning}"
    )


async def rules_for(sql: Sql, party: Sequence[Sheet], typed: str) -> str:
    """Tell the GM of one thing in the rules or on a character's sheet, or how hard a list of monsters would be."""
    groups = [counted(each.strip()) for each in _BETWEEN.split(typed) if each.strip()]
    foes = [(count or 1, await monster_named(sql, name)) for count, name in groups]
    if all(each for _, each in foes) and any(count for count, _ in groups):
        return f"{typed}: {how_hard(party, [each for count, each in foes if each for _ in range(count)])}"
    own = [
        f"{sheet.name}'s {each.name} ({each.power.timing}): {power_line(each.power)} "
        f"{clip(one_line(each.power.text), _TEXT_TOLD)}"
        for sheet in party
        for each in repertoire(sheet)
        if key_of(each.name) == key_of(typed) and (each.power.text or not each.spell)
    ]
    try:
        found = await look_up_for_gm(sql, typed)
    except LongtaleError as error:
        return "\n".join(own) or str(error)
    alone = [each for _, each in foes if each]
    return "\n".join([*own, found, *([f"One alone. {how_hard(party, alone)}"] if len(alone) == 1 else [])])


def _singular(name: str, monster: Monster) -> str:
    """`thugs` are each a Thug, though their stat block is the Tough's."""
    names = [monster.name, *(old for old, new in older_names().items() if new == monster.name)]
    return next(iter(likeliest(names, name, 1)), monster.name)
