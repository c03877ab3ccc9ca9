"""Resolves names and nicknames to subjects, as far as one reader knows them to be the same."""

from collections import defaultdict
from collections.abc import Iterable

from bot.domain.facts import Fact, name_key
from bot.domain.name_matcher import KeyIndex
from bot.domain.people import Viewer
from bot.domain.state import FILES, File
from bot.domain.words import words
from bot.store.campaign import entities, fact_index, facts
from bot.store.campaign.summaries import END
from bot.store.sqlite.database import Sql


class Subjects:
    """The subjects that names belong to. A subject is known by the `name_key` of its proper name.

    A name joins the first subject that it is given to. One that is given again, such as "the captain", calls up both
    subjects and does not make them one.
    """

    def __init__(self, aliases: Iterable[tuple[str, str]]) -> None:
        self._owner: dict[str, str] = {}
        self._given: defaultdict[str, list[str]] = defaultdict(list)
        self._written: dict[str, str] = {}
        for alias, subject in aliases:
            key, owner = name_key(alias), name_key(subject)
            self._written |= {key: alias, owner: subject}
            self._given[key].append(owner)
            if key not in self._owner and self.of(subject) != key:
                self._owner[key] = owner
        self._members: defaultdict[str, list[str]] = defaultdict(list)
        for key in self._owner:
            self._members[self.of(key)].append(key)

    def of(self, name: str) -> str:
        """The subject that a name is filed under."""
        key = name_key(name)
        while key in self._owner:
            key = self._owner[key]
        return key

    def called(self, name: str) -> list[str]:
        """Every subject that a name could mean."""
        return list(dict.fromkeys(map(self.of, [name, *self._given.get(name_key(name), ())])))

    def keys(self, subject: str) -> list[str]:
        """Every name that a subject's facts may be filed under."""
        return [subject, *self._members.get(subject, ())]

    def proper_name(self, name: str) -> str:
        """The proper name of whoever has this one, as it is written."""
        return self._written.get(self.of(name), name)

    def other_names(self, subject: str) -> list[str]:
        """A subject's other names, as they are written."""
        return [self._written[key] for key in self._members.get(subject, ())]

    async def mentioned(self, sql: Sql, text: str) -> set[str]:
        """The subjects that a text names."""
        said = set(words(text))
        names = await fact_index.names_near(sql, said)
        names += [each for each in self._given if each.partition(" ")[0] in said]
        return {
            each for name in KeyIndex((name, name) for name in names).find(text) for each in self.called(name)
        }


async def read_subjects(sql: Sql, viewer: Viewer, last: int = END, *, near: str | None = None) -> Subjects:
    """Read the other names that facts and files give. Of files, only those that the text `near` may name, if given."""
    shown = Viewer(viewer.player_id)  # a hidden file's alias would give away who is who
    if near is None:
        files = await entities.every(sql, shown, File, FILES)
    else:
        named = await entities.names_near(sql, shown, near, FILES)
        files = await entities.several(sql, shown, (each for _, each in named), File)
    filed = [(alias, file.name) for file in files for alias in file.aliases]
    return Subjects([*await facts.aliases(sql, viewer, last), *filed])


async def current_facts(sql: Sql, viewer: Viewer, name: str, last: int) -> list[Fact]:
    """Read the current facts that concern whoever has a name, in story order."""
    subjects = await read_subjects(sql, viewer, last, near=name)
    keys = [key for each in subjects.called(name) for key in subjects.keys(each)]
    ids = [each for _, each, _ in await fact_index.about(sql, viewer, keys, last)]
    return [each for each in await facts.several(sql, viewer, ids, last) if each.is_current]
