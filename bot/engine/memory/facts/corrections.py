"""Players' corrections of facts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.domain.errors import LongtaleError
from bot.domain.facts import Fact, name_key
from bot.domain.people import Person, Viewer
from bot.engine.memory.facts.answer import FACT_LIMIT, MOST_NAMES, NAME_LIMIT
from bot.engine.memory.facts.indexing import add_keywords
from bot.engine.memory.facts.pages import existing_fact
from bot.engine.memory.facts.subjects import Subjects
from bot.engine.memory.non_answers import has_letters
from bot.engine.state.editor import by_hand
from bot.engine.table.table import Table
from bot.engine.text import one_line, within
from bot.store.campaign import facts
from bot.store.sqlite.database import Sql


async def fact_to_correct(table: Table, person: Person, fact_id: int) -> tuple[Fact, list[str]]:
    """Read a fact with the other names that facts give its subject, or refuse because it has gone."""
    async with table.db.read() as sql:
        fact = await existing_fact(sql, Viewer(person.id), fact_id)
        return fact, await _names_given(sql, fact)


async def _names_given(sql: Sql, fact: Fact) -> list[str]:
    """As the fact's own readers know them, or a public correction could hold a name from its player's whisper."""
    subjects = Subjects(await facts.aliases(sql, Viewer(fact.audience)))
    return subjects.other_names(subjects.of(fact.subject))


async def correct(
    table: Table,
    person: Person,
    fact_id: int,
    text: str,
    *,
    claimed_by: str | None = None,
    aliases: Sequence[str] | None = None,
) -> Fact:
    """Replace a fact with a player's own words, or with none to strike it out. `aliases` are all its subject's.

    The correction outranks all that the story has told so far, and only what happens later can replace it.
    """
    text = within(one_line(text), FACT_LIMIT, "A fact")
    claimant, *names = (
        within(one_line(each), NAME_LIMIT, "A name") for each in [claimed_by or "", *(aliases or ())]
    )
    async with by_hand(table, person) as editor:
        sql = editor.sql
        old = await existing_fact(sql, editor.viewer, fact_id)
        if not old.is_current:
            raise LongtaleError(
                "That fact has been replaced meanwhile. `/world find:` shows what stands now."
            )
        given = await _names_given(sql, old)
        wanted = given if aliases is None else [*filter(has_letters, names)]
        added, removed = _not_among(wanted, given), _not_among(given, wanted)
        if len(added) > MOST_NAMES:
            raise LongtaleError("Add {limit} other names at most at a time.", limit=MOST_NAMES)
        claimant = old.claimed_by if claimed_by is None else claimant
        new = replace(old, text=text or old.text, struck=not text, claimed_by=claimant)
        if new == old and not (added or removed):
            return old
        new = replace(
            new,
            aliases=added,
            not_called=removed,
            was=old.was or old.text,
            player_id=person.id,
            as_of=editor.turn,
        )
        new = replace(new, id=await facts.add(sql, new, [old.id]))
        await add_keywords(sql)
    return new


def _not_among(names: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    keys = set(map(name_key, others))
    return tuple(each for each in names if name_key(each) not in keys)
