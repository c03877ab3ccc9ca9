"""The author's own text as the narrator reads it: for where the party is, and for what it searches out."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile

from bot.domain.adventure import PASSAGES, AdventureEntry, AdventureKind
from bot.domain.game_system import GameSystem
from bot.domain.name_matcher import KeyIndex, ScannedText, without_article
from bot.domain.words import words
from bot.engine.memory.search.terms import STOP_WORDS
from bot.engine.plot.adventure_progress import AdventureProgress, counted
from bot.engine.plot.loose_names import is_same, is_within
from bot.engine.state.referee.actions import group_of
from bot.engine.text import clip, escape, quote, sentence_ends, tag, word_count
from bot.store.campaign import adventure
from bot.store.campaign.adventure import EntryName
from bot.store.sqlite.database import Sql

OPENING_WORDS = 500  # with no marked start, and wherever a short part runs on into the next
PLACE_WORDS = 900
PEOPLE_WORDS = 450
_NEARBY_PLACES, _NEARBY_PARTS = 24, 10
_MOST_PASSAGES = 12
_MOST_FOUND = 4
_FOUND_WORDS = 900
_MOST_SEARCHED_WORDS = 24
_DEAD_LISTED = 30
_CUT = " […]"


@dataclass(frozen=True, slots=True)
class AdventureReader:
    """Writes an adventure's entries as markup, with what the party has done to them."""

    sql: Sql
    progress: AdventureProgress
    system: GameSystem | None = None  # whose monsters the author's become
    found: list[AdventureEntry] = field(default_factory=list)  # by its searches so far, and not given again

    async def passage(self, first: EntryName, limit: int = PLACE_WORDS, *, opens: bool = False) -> str:
        """Write a part or place with what is under it, and its monsters."""
        shown, rest = await self._reading(first, limit, opens=opens)
        lines = [self._entry(each) for each in shown]
        if rest:
            lines.append(escape(f"The text goes on in “{rest.name}”."))
        # Of a passage that was cut, only those that have been read of.
        texts = {each.key: ScannedText(each.text, stemmed=True) for each in shown if each.text.endswith(_CUT)}
        monsters = [
            each
            for each in await adventure.inside(self.sql, (each.key for each in shown))
            if each.kind is AdventureKind.MONSTER
            if each.within not in texts or texts[each.within].mentions(each.name)
        ]
        if monsters and self.system:
            # Only a table with an adventure loads 5e's monsters, by which the author's are known.
            from bot.engine.plot.adventure_monsters import monster_lines

            if said := await monster_lines(self.sql, self.system, monsters):
                lines.append(quote("monsters", "\n".join(said)))
        return "\n".join(lines)

    async def people(
        self, cast: Collection[str], place: EntryName | None = None, limit: int = PEOPLE_WORDS
    ) -> str:
        """Write the entries of those who are in the scene, and then of those whom a place's text names."""
        named = await adventure.names(self.sql, [AdventureKind.PERSON])
        keys = [each.key for each in named if any(_is_called(each, name) for name in cast)]
        if place and place.kind is AdventureKind.PLACE:
            text = "\n".join(each.text for each in await adventure.several(self.sql, [place.key]))
            index = KeyIndex(
                (without_article(it), each.key) for each in named for it in (each.name, *each.aliases)
            )
            keys += sorted(index.find(text))
        found = sorted(await adventure.several(self.sql, keys), key=lambda each: keys.index(each.key))
        return "\n".join(map(self._entry, _within_words(found, limit)))

    def contents(self) -> str:
        """List the places and parts that are nearest in the text, and those of the dead who had names."""
        dead = [name for name in self.progress.killed if group_of(name) == name][-_DEAD_LISTED:]
        lines = {
            "Places": self._nearest(AdventureKind.PLACE, _NEARBY_PLACES),
            "Other parts": self._nearest(AdventureKind.PART, _NEARBY_PARTS),
            "Dead": ", ".join(dead),
        }
        return "\n".join(escape(f"{title}: {said}.") for title, said in lines.items() if said)

    def _nearest(self, kind: AdventureKind, most: int) -> str:
        near = set(
            islice((it for it in self.progress.nearest_first if it.kind is kind and not it.within), most)
        )
        return "; ".join(
            each.name + " (visited)" * bool(self.progress.visit(each.key))
            for each in self.progress.passages
            if each in near
        )

    async def search(self, query: str) -> str:
        """Write the entry that has that name, or else those that match its words best. Empty if none does."""
        names = await adventure.names(self.sql, tuple(AdventureKind))
        same = [each for each in names if any(is_same(it, query) for it in (each.name, *each.aliases))]
        if passage := next((each for each in self.progress.nearest_first if each in same), None):
            if any(each.key == passage.key for each in self.found):
                return "See above."
            self.found.extend(await adventure.several(self.sql, [passage.key]))
            return await self.passage(passage)
        wanted = [each for each in words(query) if each.isalnum() and each not in STOP_WORDS]
        people = await adventure.several(
            self.sql, (each.key for each in same if each.kind is AdventureKind.PERSON)
        )
        best = await adventure.search(self.sql, wanted[:_MOST_SEARCHED_WORDS], 3 * _MOST_FOUND)
        found: list[AdventureEntry] = []
        for each in (*people, *best):
            if len(found) < _MOST_FOUND and not any(each.text in other.text for other in found):
                found.append(each)
        shown = _within_words(found, _FOUND_WORDS)
        new = [each for each in shown if not any(each.text in other.text for other in self.found)]
        self.found.extend(new)
        others = dict.fromkeys(each.name for each in best if each.kind in PASSAGES and each not in shown)
        more = [escape(f"Also in: {'; '.join(others)}.")] if others else []
        return "\n".join([*map(self._entry, new), *["See above."] * (new != shown), *more])

    async def _reading(
        self, first: EntryName, limit: int, *, opens: bool
    ) -> tuple[list[AdventureEntry], AdventureEntry | None]:
        """What is read with a passage, and the next that belongs with it but did not fit."""
        at = self.progress.passages.index(first)
        keys = [each.key for each in self.progress.passages[at : at + _MOST_PASSAGES]]
        entry, *after = await adventure.several(self.sql, keys)
        after = [each for each in after if each.file == entry.file]
        if opens and not entry.is_start:
            return _first_words([entry, *after], min(limit, OPENING_WORDS))
        runs_on, family = (
            entry.kind is AdventureKind.PART and not entry.is_start,
            {entry.key, entry.within} - {""},
        )
        following = [*takewhile(lambda it: it.within in family or (runs_on and it.kind is entry.kind), after)]
        shown = _within_words(
            [entry, *following], min(limit, OPENING_WORDS) if runs_on else limit, whole=limit
        )
        is_place = entry.kind is AdventureKind.PLACE
        return shown, next(iter((following if is_place else after)[len(shown) - 1 :]), None)

    def _entry(self, entry: AdventureEntry) -> str:
        visit, names = self.progress.visit(entry.key), (entry.name, *entry.aliases)
        is_dead = entry.kind is AdventureKind.PERSON and any(
            is_same(name, each) for name in names for each in self.progress.killed
        )
        since = {
            "killed": counted(visit.killed) if visit else "",
            "taken": ", ".join(visit.taken) if visit else "",
            "dead": "yes" * is_dead,
        }
        marks = {name: said for name, said in since.items() if said}
        return tag(entry.kind, escape(entry.text), name=entry.name, source=entry.citation, **marks)


def _is_called(person: EntryName, name: str) -> bool:
    return any(is_same(each, name) for each in person.aliases) or is_within(name, person.name)


def _within_words(entries: Sequence[AdventureEntry], limit: int, whole: int = 0) -> list[AdventureEntry]:
    """The first entries that fit. The very first always does, cut if it is over `whole` words, or else the limit."""
    if entries and word_count(entries[0].text) > max(limit, whole):
        return [_cut(entries[0], max(limit, whole))]
    kept: list[AdventureEntry] = []
    for each in entries:
        limit -= word_count(each.text)
        if limit < 0 and kept:
            break
        kept.append(each)
    return kept


def _first_words(
    entries: Sequence[AdventureEntry], limit: int
) -> tuple[list[AdventureEntry], AdventureEntry | None]:
    """The entries up to the end of the sentence with that word, and the one in which the text goes on."""
    for place, each in enumerate(entries):
        if word_count(each.text) > limit:
            return [*entries[:place], *[_cut(each, limit)] * (limit > 0)], each
        limit -= word_count(each.text)
    return list(entries), None


def _cut(entry: AdventureEntry, limit: int) -> AdventureEntry:
    text = entry.text
    at = next(islice(re.finditer(r"\S+", text), limit - 1, None), None) if limit > 0 else None
    at_least = at.end() if at else 2 * limit  # a script without spaces has two characters to a word
    end = next((each for each in sentence_ends(text) if each >= at_least), len(text))
    return replace(entry, text=clip(text[:end], at_least + 300) + _CUT * (end < len(text)))
