"""A subject's page of facts, and the list of subjects."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from bot.domain.errors import LongtaleError
from bot.domain.facts import Fact, name_key
from bot.domain.people import Person, Viewer
from bot.domain.state import FILES, EntityKind, File
from bot.domain.story import Post
from bot.engine.memory.facts.search import Matter, matters
from bot.engine.memory.facts.subjects import read_subjects
from bot.engine.memory.search.spelling import nearest
from bot.engine.memory.search.terms import terms
from bot.engine.table.table import Table
from bot.store.campaign import deliveries, entities, fact_index, facts, players
from bot.store.campaign.summaries import END
from bot.store.sqlite.database import Sql

_GONE = (
    "That fact is no longer there: its turn was edited or taken back. `/world find:` shows what stands now."
)


@dataclass(frozen=True, slots=True)
class SubjectEntry:
    """A subject in a list. `fact_id` is one of its facts, by which its page is opened."""

    name: str
    kind: EntityKind
    fact_id: int
    other_names: Sequence[str]
    facts: int  # current or not


@dataclass(frozen=True, slots=True)
class SubjectPage:
    """All that one reader knows of a subject."""

    name: str
    kind: EntityKind
    fact_id: int
    other_names: Sequence[str]
    own: Sequence[Matter]  # in story order, with mere colour last
    involving: Sequence[Matter]  # others' facts that concern it
    files: Sequence[File]  # written by hand, or imported
    correctors: Mapping[str, str]  # players' names, by id


async def list_subjects(table: Table, person: Person, typed: str = "") -> list[SubjectEntry]:
    """List the subjects that a person knows of, those last noted first, or those with what was typed in a name.

    A whole name comes before a part of one, and failing those a misspelt name, and then a word of its facts.
    """
    viewer = Viewer(person.id)
    async with table.db.read() as sql:
        subjects, written = await read_subjects(sql, viewer), await facts.subjects(sql, viewer)
    found: dict[str, SubjectEntry] = {}
    for name, kind, fact_id, count in written:
        key = subjects.of(name)
        entry = found.get(key) or SubjectEntry(
            subjects.proper_name(name), kind, fact_id, subjects.other_names(key), 0
        )
        found[key] = replace(entry, facts=entry.facts + count)
    if not (wanted := name_key(typed)):
        return list(found.values())
    names = {name: each for each in found for name in subjects.keys(each)}
    keys = [*subjects.called(typed), *(each for name, each in names.items() if wanted in name)]
    if found.keys().isdisjoint(keys):
        by_word = {word: each for name, each in names.items() for word in name.split()}
        keys = [by_word[meant]] if (meant := nearest(wanted, by_word)) else []
    if found.keys().isdisjoint(keys):
        keys = [subjects.of(each) for each in await _subjects_telling_of(table, viewer, typed)]
    return [found[each] for each in dict.fromkeys(keys) if each in found]


async def _subjects_telling_of(table: Table, viewer: Viewer, typed: str) -> list[str]:
    """The subjects of the facts that have all these words, those with the most such facts first."""
    wanted = set(terms(typed))
    async with table.db.read() as sql:
        held = Counter(
            each for _, each in await fact_index.postings(sql, viewer, wanted, END, with_cues=False)
        )
        found = await facts.several(
            sql, viewer, (each for each, count in held.items() if count == len(wanted))
        )
    return [subject for subject, _ in Counter(each.subject for each in found).most_common()]


async def subject_page(table: Table, person: Person, fact_id: int) -> SubjectPage:
    """Read the page of the subject that a fact is about."""
    viewer = Viewer(person.id)
    async with table.db.read() as sql:
        fact, subjects = await existing_fact(sql, viewer, fact_id), await read_subjects(sql, viewer)
        subject = subjects.of(fact.subject)
        filed = await fact_index.about(sql, viewer, subjects.keys(subject), END)
        found = matters(await facts.with_history(sql, viewer, [fact_id, *(each for _, each, _ in filed)]))
        name, others = subjects.proper_name(fact.subject), subjects.other_names(subject)
        files = await entities.named(sql, viewer, File, [name, *others], FILES)
        correctors = await players.names(sql)
    found.sort(key=lambda each: each.now.weight == 1)
    own = [each for each in found if subjects.of(each.now.subject) == subject]
    involving = [each for each in found if subjects.of(each.now.subject) != subject and not each.now.struck]
    kind = own[-1].now.kind if own else fact.kind
    return SubjectPage(name, kind, fact_id, others, own, involving, files, correctors)


async def posts_of(table: Table, cited: Iterable[Fact]) -> dict[int, Post | None]:
    """Where the turns that these facts cite were posted, by number. A private turn has no such place."""
    numbers = {number for fact in cited for number in fact.turns}
    async with table.db.read() as sql:
        return {number: await deliveries.first_post(sql, number) for number in numbers}


async def existing_fact(sql: Sql, viewer: Viewer, fact_id: int) -> Fact:
    """Read a fact by its id, or refuse because it has gone."""
    if not (found := await facts.several(sql, viewer, [fact_id])):
        raise LongtaleError(_GONE)
    return found[0]
