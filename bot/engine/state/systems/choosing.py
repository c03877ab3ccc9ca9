"""Sets the game system that a campaign plays."""

from dataclasses import dataclass, field
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.people import Person
from bot.domain.phrases import ENGLISH, Language, Phrase
from bot.domain.state import Reason
from bot.engine.party import moves
from bot.engine.party.table_system import system_of
from bot.engine.permissions import require
from bot.engine.rules.systems import OWN, SHIPPED, chosen_system, shipped_system
from bot.engine.state.editor import by_hand
from bot.engine.state.systems import refitting
from bot.engine.table.table import Table
from bot.store.campaign import entities, scenario
from bot.store.sqlite.database import Sql

ACTION = "choose the game system"


@dataclass(frozen=True, slots=True)
class SystemChange:
    """The system that a table now plays, and what choosing it did to the sheets and the rules."""

    title: str
    done: list[Phrase] = field(default_factory=list)

    def worded(self, language: Language = ENGLISH) -> str:
        """Say so, a sentence to a line."""
        lines = [Phrase("The game system is {title}.", title=self.title), *self.done]
        return "\n".join(each.worded(language) for each in lines)

    def __str__(self) -> str:
        return self.worded()


async def choose(table: Table, person: Person, key: str, own: GameSystem | None = None) -> SystemChange:
    """Play by a shipped system, or with the key `OWN` by the one that is given or was kept.

    Every branch's sheets are fitted to it. Choosing the system that is in play changes no character.
    """
    require(person, table.campaign, ACTION)
    own = own or table.options.own_system
    system = _named(key, own)
    async with table.db.read() as sql:
        before = await system_of(table, sql)
        has_text = ScenarioField.RULES in await scenario.load(sql)
        if system != before:
            await _require_peace(sql)
    if system == before:
        async with by_hand(table, person, Reason.SYSTEM_CHOSEN) as editor:
            done = await refitting.found_crew(editor, system)
        await _save(table, key, own)
        return SystemChange(system.title, done)

    old = chosen_system(table.options)
    # A reply that is being written was briefed on the old system, so it is begun again.
    async with table.narrator.interrupted():
        async with by_hand(table, person, Reason.SYSTEM_CHOSEN) as editor:
            await _require_peace(editor.sql)
            done = await refitting.refit(editor, old, system)
        for other in table.server.branches_of(table.campaign.id):
            if other is not table:
                async with by_hand(other, person, Reason.SYSTEM_CHOSEN) as editor:
                    await refitting.refit(editor, old, system)
        await _save(table, key, own)
    if has_text:
        done.append(Phrase("The table's rules text is kept, as house rules. `/campaign rules` shows it."))
    return SystemChange(system.title, done)


async def adopt(table: Table, person: Person, system: GameSystem) -> SystemChange:
    """Play by a system that came as data. One that is exactly a shipped system is chosen as that."""
    key = next((each for each in SHIPPED if shipped_system(each) == system), OWN)
    replaced = table.options.own_system if key == OWN else None
    change = await choose(table, person, key, system if key == OWN else None)
    if replaced and replaced != system:
        change.done.append(Phrase("It takes the place of the table's own {title}.", title=replaced.title))
    return change


async def furnish(table: Table, person: Person, key: str | None = None) -> None:
    """Give a new campaign the system that was named, or else what its server's default system needs."""
    if key := key or table.options.system:
        await choose(table, person, key)


async def would_change_story(table: Table, key: str) -> bool:
    """Whether a story is under way in some other system than this one."""
    async with table.db.read() as sql:
        is_other = await system_of(table, sql) != _named(key, table.options.own_system)
    return is_other and await moves.has_begun(table)


def _named(key: str, own: GameSystem | None) -> GameSystem:
    if key in SHIPPED:
        return shipped_system(key)
    if key != OWN or own is None:
        raise LongtaleError("This campaign has no such system. `/campaign system` drafts one of its own.")
    return own


async def _require_peace(sql: Sql) -> None:
    if any(each.fighters or each.fight for each in await entities.scenes(sql)):
        raise LongtaleError("The game system cannot change during a fight. Finish or end the fight first.")


async def _save(table: Table, key: str, own: GameSystem | None) -> None:
    changes: dict[str, Any] = {"own_system": own} if own else {}
    await table.save_options(system=key, **changes)
