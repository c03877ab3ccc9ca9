"""Looks things up for a person: in the open rules, on their own sheet, and among the monsters that they may see."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import GM, Person
from bot.domain.phrases import Listed, Phrase
from bot.domain.state import EntityKind, Section, Sheet
from bot.engine.party.player_names import character_of
from bot.engine.permissions import is_behind_the_screen
from bot.engine.rules.dnd5e import reference, topics
from bot.engine.rules.dnd5e.articles import article, as_text, listing
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.monsters import find_monster
from bot.engine.rules.dnd5e.spellcasting import spells_of
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.topics import Kind, Topic
from bot.engine.rules.systems import chosen_system
from bot.engine.state.dnd5e.own_monsters import monster_named, own_monsters
from bot.engine.table.table import Server, Table
from bot.engine.text import one_line, within
from bot.engine.wording.display import entry_line
from bot.store.campaign import entities, players
from bot.store.sqlite.database import Sql

NAME_LIMIT = 100
MOST_OFFERED = 4


@dataclass(frozen=True, slots=True)
class LookedUp:
    """What a name was taken to mean, if anything, and what else it might."""

    topic: Topic | None
    others: Sequence[Topic]


@dataclass(frozen=True, slots=True)
class Shelf:
    """All that one person may look up in one place. What is kept from them is not on it."""

    own: Sequence[Topic] = ()
    carried: frozenset[str] = frozenset()  # the references of the open rules' spells and items that they have
    monsters_are_secret: bool = False
    is_host: bool = False
    plays_another_system: bool = False

    def complete(self, typed: str, most: int) -> list[Topic]:
        """List what is being typed. With nothing typed, that is their own things and then the conditions."""
        kind, name = topics.kind_and_name(one_line(typed[:NAME_LIMIT]))
        if topics.whole_key(name):
            return topics.completions(self._topics(kind), name, most)
        listed = [each for each in self._topics(kind) if each.is_own or each.reference in self.carried]
        return list(dict.fromkeys([*listed, *self._topics(kind or Kind.CONDITION)]))[:most]

    def find(self, typed: str) -> LookedUp:
        """Find what a name or a topic's reference means. Refuses a monster that is kept from them."""
        kind, name = topics.kind_and_name(one_line(within(typed, NAME_LIMIT, "A name to look up")))
        if not topics.whole_key(name):
            raise LongtaleError("Give the name of a monster, spell, item or condition, such as Fireball.")
        known = self._topics(kind)
        if self._keeps_monsters and not topics.named(known, name) and find_monster(name):
            raise NotAllowed("The host keeps monsters secret in this campaign.")
        found = sorted(topics.meant(known, name, kind), key=lambda each: not self._is_theirs(each))
        if not found:
            return LookedUp(None, topics.completions(known, name, MOST_OFFERED))
        namesakes = topics.named(self._topics(), found[0].name)
        found = [each for each in namesakes if each.kind is Kind.OWN_MONSTER and not kind] + found
        first, *others = {each.label: each for each in (*found, *namesakes)}.values()
        return LookedUp(first, others[:MOST_OFFERED])

    def require(self, typed: str) -> tuple[Topic, Sequence[Topic]]:
        """Do as `find`, but refuse with near names if it means nothing."""
        found = self.find(typed)
        if found.topic is None:
            raise topics.not_found(topics.kind_and_name(typed)[1], [each.name for each in found.others])
        return found.topic, found.others

    def may_show(self, topic: Topic) -> bool:
        """Whether a topic may be shown to the whole table."""
        return not (topic.is_private or (topic.kind is Kind.MONSTER and self.monsters_are_secret))

    def notes(self, topic: Topic) -> list[Phrase]:
        """List the small print of a topic: its older names, whose it is, and whether the table plays by it."""
        if topic.is_own:
            return []
        elsewhere = [Phrase("D&D 5e, which this table does not play")] if self.plays_another_system else []
        older = topic.other_names if topic.kind is Kind.MONSTER else ()
        renamed = [Phrase("Stands for the 2014 {names}", names=Listed(older))] if older else []
        return [
            *renamed,
            *elsewhere,
            Phrase("From the SRD 5.2 by Wizards of the Coast LLC, CC BY 4.0, reworded"),
        ]

    @property
    def _keeps_monsters(self) -> bool:
        return self.monsters_are_secret and not self.is_host

    def _is_theirs(self, topic: Topic) -> bool:
        return topic.is_own or topic.reference in self.carried

    def _topics(self, kind: Kind | None = None) -> list[Topic]:
        """A player's own version of a spell or an item takes the place of the open one."""
        replaced = {(each.kind, each.keys[0]) for each in self.own}
        kept = Kind.MONSTER if self._keeps_monsters else None
        rest = (
            it for it in topics.open_topics() if it.kind is not kept and (it.kind, it.keys[0]) not in replaced
        )
        return [each for each in (*self.own, *rest) if kind in (None, each.kind)]


async def shelf_at(table: Table, person: Person) -> Shelf:
    """Give what a person may look up at a table. As with an enemy's health, only its host is told its secrets."""
    is_host = is_behind_the_screen(person.id, table.campaign)
    async with table.db.read() as sql:
        sheet = await character_of(sql, person.id)
        monsters = await _own_monster_topics(sql) if is_host else []
    return Shelf(
        own=[*monsters, *(_sheet_topics(sheet) if sheet else ())],
        carried=frozenset(_carried(sheet) if sheet else ()),
        monsters_are_secret=table.options.secret_monsters,
        is_host=is_host,
        plays_another_system=chosen_system(table.options).ruleset != "dnd5e",
    )


async def shelf_in(server: Server, channel_id: str, person: Person) -> Shelf:
    """Give what a person may look up in a channel. Stepping outside their campaign's does not get round its secrets."""
    if table := server.table_at(channel_id):
        return await shelf_at(table, person)
    for each in list(server.tables.values()):
        if (
            each.branch.holds_channel
            and each.options.secret_monsters
            and not is_behind_the_screen(person.id, each.campaign)
        ):
            async with each.db.read() as sql:
                if await players.get(sql, person.id):
                    return Shelf(monsters_are_secret=True)
    return Shelf()


def shelf_of(sheet: Sheet) -> Shelf:
    """Give what anyone who can read a sheet may look up from it."""
    return Shelf(own=list(_sheet_topics(sheet)), monsters_are_secret=True)


async def look_up_for_gm(sql: Sql, name: str) -> str:
    """Look a thing up for the narrator, as plain text. It finds the host's monsters and the party's things too."""
    party = await entities.current(sql, GM, Sheet, EntityKind.CHARACTER)
    theirs = [topic for sheet in party for topic in _sheet_topics(sheet) if not topic.is_private]
    shelf = Shelf(own=[*await _own_monster_topics(sql), *theirs], is_host=True)
    topic, others = shelf.require(name)
    if topic.kind is Kind.MONSTER and (changed := await monster_named(sql, topic.name)):
        topic = replace(topic, write=partial(monster_article, changed))
    others = [each for each in others if (topic.kind, each.kind) != (Kind.OWN_MONSTER, Kind.MONSTER)]
    also = f"\nAlso: {', '.join(each.label for each in others)}" if others else ""
    return as_text(topic.write()) + also


async def _own_monster_topics(sql: Sql) -> list[Topic]:
    return [
        Topic(Kind.OWN_MONSTER, each.name, partial(monster_article, each), is_own=True, is_private=True)
        for each in await own_monsters(sql)
    ]


def _sheet_topics(sheet: Sheet) -> Iterator[Topic]:
    """A 5e character's features, and those of their spells and items that are not simply the open rules'."""
    if sheet.build is None:
        return
    own = partial(Topic, is_own=True, is_private=sheet.secret)
    items = {key_of(each.name): each for each in sheet.section(Section.ITEM)}
    for feature in features_of(sheet):
        write = partial(reference.feature_article, feature, sheet.name)
        if feature.kind != "item":
            yield own(Kind.FEATURE, feature.name, write)
        elif reference.feature_text(feature) or not find_item(feature.name):
            line = items.pop(key_of(feature.name), None)
            yield own(Kind.ITEM, feature.name, write, is_private=sheet.secret or bool(line and line.audience))
    for line in items.values():
        if not find_item(line.name):
            write = partial(article, line.name, f"Item of {sheet.name}", listing("", [entry_line(line)]))
            yield own(Kind.ITEM, line.name, write, is_private=sheet.secret or bool(line.audience))
    for known, spell in spells_of(sheet):
        if known.own or not find_spell(spell.name):
            yield own(Kind.SPELL, spell.name, partial(reference.spell_article, spell))


def _carried(sheet: Sheet) -> Iterator[str]:
    if sheet.build:
        yield from (topics.reference_to(Kind.SPELL, spell.name) for _, spell in spells_of(sheet))
        items = (find_item(each.name) for each in sheet.section(Section.ITEM))
        yield from (topics.reference_to(Kind.ITEM, each.name) for each in items if each)
