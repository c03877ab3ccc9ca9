"""Facts, and which of them are current for a reader. Triggers take them back with their turns."""

import json
from collections.abc import Collection, Iterable

from pydantic import TypeAdapter

from bot.domain.facts import Fact, name_key
from bot.domain.people import Viewer
from bot.domain.state import EntityKind
from bot.store.campaign.summaries import END
from bot.store.campaign.visibility import VISIBLE, eyes
from bot.store.sqlite.database import Runs, Sql

_FACT = TypeAdapter(Fact)
_PLAIN = ("subject", "kind", "text", "claimed_by", "weight", "turn", "audience", "player_id", "struck", "was")
_LISTS = ("aliases", "others", "questions", "cues", "turns", "not_called")
# Within a subquery, these columns are its own. A correction holds for a turn that is told again, though made after it.
SEEN = f"{VISIBLE} AND (as_of <= :last OR (player_id IS NOT NULL AND turn <= :last))"
_ORDER = "{0}.as_of, {0}.player_id IS NOT NULL, {0}.id"
_REPLACED_BY = f"""(
    SELECT later.id FROM fact_matters AS own CROSS JOIN fact_matters AS same USING (matter)
        CROSS JOIN facts AS later ON later.id = same.fact
    WHERE own.fact = facts.id AND ({_ORDER.format("later")}) > ({_ORDER.format("facts")}) AND {SEEN}
    ORDER BY {_ORDER.format("later")} LIMIT 1)"""
_IDS = "(SELECT value FROM json_each(:ids))"


async def _select(sql: Sql, viewer: Viewer, last: int, condition: str, **values: object) -> list[Fact]:
    rows = await sql.all(
        f"""SELECT *, {_REPLACED_BY} AS replaced_by FROM facts
            WHERE {condition} AND {SEEN} ORDER BY {_ORDER.format("facts")}""",
        eyes(viewer, last=last, **values),
    )
    return [
        _FACT.validate_python({**row, **{each: json.loads(row[each]) for each in _LISTS}}) for row in rows
    ]


async def several(sql: Sql, viewer: Viewer, ids: Iterable[int], last: int = END) -> list[Fact]:
    """Read the facts with these ids, in story order, as they stood after turn `last`."""
    return await _select(sql, viewer, last, f"id IN {_IDS}", ids=json.dumps(list(ids)))


async def every(sql: Sql, viewer: Viewer) -> list[Fact]:
    """Read every fact, in story order."""
    return await _select(sql, viewer, END, "true")


async def latest(sql: Sql, viewer: Viewer, before: int, limit: int) -> list[int]:
    """The ids of the facts that were noted last from the turns before this one, the latest first."""
    query = (
        f"SELECT id FROM facts WHERE batch < :before AND {VISIBLE} ORDER BY batch DESC, id DESC LIMIT :limit"
    )
    return [row[0] for row in await sql.all(query, eyes(viewer, before=before, limit=limit))]


async def with_history(sql: Sql, viewer: Viewer, ids: Iterable[int], last: int = END) -> list[Fact]:
    """Read these facts with all that they replaced and all that replaced them, in story order."""
    matters = f"SELECT matter FROM fact_matters WHERE fact IN {_IDS}"
    related = f"id IN (SELECT fact FROM fact_matters WHERE matter IN ({matters}))"
    return await _select(sql, viewer, last, related, ids=json.dumps(list(ids)))


async def corrections_of(sql: Sql, viewer: Viewer, first: int) -> list[Fact]:
    """Read the corrections that were made once turn `first` had been played."""
    return await _select(sql, viewer, END, "batch IS NULL AND as_of >= :first", first=first)


async def aliases(sql: Sql, viewer: Viewer, last: int = END) -> list[tuple[str, str]]:
    """Each other name with its subject, the earliest first. A claim gives none, and a correction can take some away."""
    rows = await sql.all(
        f"""SELECT subject, iif(claimed_by = '' OR batch IS NULL, aliases, '[]'), not_called
            FROM facts INDEXED BY facts_with_aliases WHERE (aliases != '[]' OR not_called != '[]') AND {SEEN}
            ORDER BY {_ORDER.format("facts")}""",
        eyes(viewer, last=last),
    )
    given: list[tuple[str, str]] = []
    for subject, names, not_called in rows:
        if taken := set(map(name_key, json.loads(not_called))):
            given = [each for each in given if name_key(each[0]) not in taken]
        given += [(name, subject) for name in json.loads(names)]
    return given


async def subjects(sql: Sql, viewer: Viewer) -> list[tuple[str, EntityKind, int, int]]:
    """Each subject as it was written, those last noted first: its name, kind, latest fact, and how many it has."""
    rows = await sql.all(
        f"""SELECT subject, kind, id, count(*) FILTER (WHERE batch IS NOT NULL), max(turn) AS latest FROM facts
            WHERE {VISIBLE} GROUP BY subject ORDER BY latest DESC, subject""",
        eyes(viewer),
    )
    return [(row[0], EntityKind(row[1]), row[2], row[3]) for row in rows]


async def add(sql: Sql, fact: Fact, replaces: Collection[int], *, batch: int | None = None) -> int:
    """Store a fact in the matters of those that it replaces, or in one of its own, and return its id."""
    row = {name: getattr(fact, name) for name in _PLAIN} | {"batch": batch, "as_of": fact.as_of or fact.turn}
    row |= {name: json.dumps(getattr(fact, name), ensure_ascii=False) for name in _LISTS}
    fact_id: int = await sql.value(
        f"INSERT INTO facts ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) RETURNING id",
        list(row.values()),
        runs=Runs.ON_LOOP,
    )
    await sql.run(
        f"""WITH joined AS (SELECT DISTINCT matter FROM fact_matters WHERE fact IN {_IDS})
            INSERT INTO fact_matters SELECT :id, matter FROM joined
            UNION ALL SELECT :id, :id WHERE NOT EXISTS (SELECT 1 FROM joined)""",
        {"id": fact_id, "ids": json.dumps(list(replaces))},
        runs=Runs.ON_LOOP,
    )
    return fact_id


async def forget_player(sql: Sql, player_id: str, their_turns: Collection[int]) -> None:
    """Delete all that the scribe wrote from a player's first turn on, which is read again, and their corrections.

    A later fact can repeat an earlier one, which the scribe was shown. So can anyone's correction of what their turns
    gave, as the form is filled in with it.
    """
    theirs = await sql.all(
        f"""DELETE FROM facts WHERE :id IN (player_id, audience)
                OR EXISTS (SELECT 1 FROM json_each(turns) WHERE value IN {_IDS}) RETURNING turn""",
        {"id": player_id, "ids": json.dumps(list(their_turns))},
        runs=Runs.ON_THREAD,
    )
    values = {"first": min([*their_turns, *(row[0] for row in theirs)], default=END)}
    batches = "SELECT batch FROM fact_queue WHERE turn >= :first"
    await sql.run(f"DELETE FROM facts WHERE batch IN ({batches})", values)
    await sql.run(f"UPDATE fact_queue SET batch = NULL WHERE batch IN ({batches})", values)
    await sql.run(
        "UPDATE facts SET questions = '[]', cues = '[]', others = '[]' WHERE turn >= :first", values
    )
    for table in ("search_fact_names", "search_fact_terms", "search_fact_vectors"):
        await sql.run(
            f"DELETE FROM {table} WHERE fact IN (SELECT id FROM facts WHERE turn >= :first)", values
        )
    await sql.run("INSERT OR IGNORE INTO search_facts_due SELECT id FROM facts WHERE turn >= :first", values)
