"""The index of facts: by the names that they concern, by their terms, and by their vectors."""

import json
from collections.abc import Collection, Iterable, Mapping

from bot.domain.name_matcher import anchor
from bot.domain.people import Viewer
from bot.store.campaign.facts import SEEN
from bot.store.campaign.visibility import eyes
from bot.store.sqlite.database import Sql

_GIVEN = "(SELECT value FROM json_each(:given))"
_OF_SEEN_FACTS = f"CROSS JOIN facts ON id = fact WHERE {SEEN}"


async def due(sql: Sql, limit: int) -> list[int]:
    """The ids of facts that are not in the index yet."""
    return [row[0] for row in await sql.all("SELECT fact FROM search_facts_due LIMIT ?", (limit,))]


async def add(
    sql: Sql, names: Mapping[int, Mapping[str, bool]], terms: Mapping[int, Mapping[str, bool]]
) -> None:
    """Index facts by id: each name with whether it is the subject's, and each term with whether the text has it."""
    await sql.many(
        "INSERT INTO search_fact_names VALUES (?, ?, ?, ?)",
        [
            (fact, name, anchor(name), is_subject)
            for fact in names
            for name, is_subject in names[fact].items()
        ],
    )
    await sql.many(
        "INSERT INTO search_fact_terms VALUES (?, ?, ?)",
        [(term, fact, in_text) for fact in terms for term, in_text in terms[fact].items()],
    )
    await sql.many("INSERT INTO search_fact_vectors VALUES (?, '', x'', x'')", [(fact,) for fact in names])
    await sql.many("DELETE FROM search_facts_due WHERE fact = ?", [(fact,) for fact in names])


async def unembedded(sql: Sql, model: str, limit: int) -> list[int]:
    """The ids of facts that have no vectors from this model."""
    query = "SELECT fact FROM search_fact_vectors WHERE model < ?1 OR model > ?1 LIMIT ?2"
    return [row[0] for row in await sql.all(query, (model, limit))]


async def add_vectors(sql: Sql, model: str, made: Mapping[int, tuple[bytes, bytes]]) -> None:
    """Store the vectors of each fact that is still there: with its questions, and with its cues."""
    await sql.many(
        "UPDATE search_fact_vectors SET model = ?, with_questions = ?, with_cues = ? WHERE fact = ?",
        [(model, *both, fact) for fact, both in made.items()],
    )


async def has_any(sql: Sql) -> bool:
    """Whether there is any fact, whoever may see it."""
    return bool(await sql.value("SELECT 1 FROM facts LIMIT 1"))


async def count(sql: Sql, viewer: Viewer, last: int) -> int:
    """Count the facts that a reader could be given, current or not."""
    return int(await sql.value(f"SELECT count(*) FROM facts WHERE {SEEN}", eyes(viewer, last=last)))


async def names_near(sql: Sql, words: Collection[str]) -> list[str]:
    """The filed names that these words could be part of. Some may be private, so look up only their facts."""
    query = f"SELECT DISTINCT name FROM search_fact_names WHERE anchor IN {_GIVEN}"
    return [row[0] for row in await sql.all(query, {"given": json.dumps(list(words))})]


async def about(sql: Sql, viewer: Viewer, names: Iterable[str], last: int) -> list[tuple[str, int, bool]]:
    """The facts filed under these names, the latest first: the name, the id, and whether it is the fact's subject."""
    rows = await sql.all(
        f"""SELECT name, fact, is_subject FROM search_fact_names {_OF_SEEN_FACTS} AND name IN {_GIVEN}
            ORDER BY as_of DESC, id DESC""",
        eyes(viewer, last=last, given=json.dumps(list(names))),
    )
    return [(row[0], row[1], bool(row[2])) for row in rows]


async def vocabulary(sql: Sql) -> str:
    """Every term of any fact, with a space between them. Some may be private, so look up only their facts."""
    return str(
        await sql.value("SELECT group_concat(term, ' ') FROM (SELECT DISTINCT term FROM search_fact_terms)")
        or ""
    )


async def postings(
    sql: Sql, viewer: Viewer, terms: Collection[str], last: int, *, with_cues: bool
) -> list[tuple[str, int]]:
    """Each of these terms with the id of each fact that has it, in its text or, if asked, in its cues."""
    rows = await sql.all(
        f"SELECT term, fact FROM search_fact_terms {_OF_SEEN_FACTS} AND term IN {_GIVEN} AND (in_text OR :cues)",
        eyes(viewer, last=last, given=json.dumps(list(terms)), cues=with_cues),
    )
    return [(row[0], row[1]) for row in rows]


async def vectors(sql: Sql, viewer: Viewer, model: str, last: int, *, with_cues: bool) -> dict[int, bytes]:
    """The vector of every fact that has one, by id."""
    rows = await sql.all(
        f"""SELECT fact, {"with_cues" if with_cues else "with_questions"} FROM search_fact_vectors NOT INDEXED
            {_OF_SEEN_FACTS} AND model = :model AND with_questions != x''""",
        eyes(viewer, last=last, model=model),
    )
    return {row[0]: row[1] for row in rows}
