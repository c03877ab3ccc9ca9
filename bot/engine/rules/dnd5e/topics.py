"""Everything in the open rules that can be looked up, and finding which of it a typed name means."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property, partial

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from bot.domain.errors import LongtaleError
from bot.domain.phrases import Listed, Phrase
from bot.domain.words import words
from bot.engine.rules.dnd5e import reference
from bot.engine.rules.dnd5e.articles import Article
from bot.engine.rules.dnd5e.compiled import key_of
from bot.engine.rules.dnd5e.equipment import find_item, items
from bot.engine.rules.dnd5e.monster_reference import monster_article
from bot.engine.rules.dnd5e.monsters import find_monster, monsters, older_names
from bot.engine.rules.dnd5e.spells import find_spell, spells
from bot.engine.text import clip

_REFERENCE_LENGTH = 60  # of the name in one, so that it fits in a button's id
_NEAR_ENOUGH = 66  # out of 100
_HOW_MANY = re.compile(r"^(?:\d+|two|three|four|five|six) ", re.I)
_WIZARDS_NAME = re.compile(r"^\w+['’]s\s+(?=\w)")  # which the open rules leave out of a spell's
_ALSO_CALLED = {"Exhaustion": ("Exhausted",), "Paralyzed": ("Paralysed", "Paralysis"), "Blinded": ("Blind",)}


class Kind(StrEnum):
    """What a topic is. Of two things with one name, the earlier kind is the likelier."""

    OWN_MONSTER = "your monster"
    CONDITION = "condition"
    SPELL = "spell"
    MONSTER = "monster"
    FEATURE = "feature"
    ITEM = "item"
    MASTERY = "mastery"
    PROPERTY = "weapon property"


_LIKELIHOOD = {kind: place for place, kind in enumerate(Kind)}
_KINDS = "|".join(Kind)
_KIND_GIVEN = re.compile(rf"({_KINDS}) ?:(.*)|(.*)\(({_KINDS})\)", re.I)


@dataclass(frozen=True)
class Topic:
    """Something that can be looked up."""

    kind: Kind
    name: str
    write: Callable[[], Article]
    other_names: tuple[str, ...] = ()
    is_own: bool = False  # its words are a player's or the host's, and not from the open rules
    is_private: bool = False  # never to be shown to the table

    @property
    def label(self) -> str:
        """Its name with its kind, which finds it again if it is typed: `Shield (spell)`."""
        return f"{self.name} ({self.kind})"

    @property
    def reference(self) -> str:
        """A short text that finds it again."""
        return reference_to(self.kind, self.name)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Each of its names in the form for comparing, with its present name first."""
        return tuple(whole_key(each) for each in (self.name, *self.other_names))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The words of its name."""
        return tuple(words(self.name))


def reference_to(kind: Kind, name: str) -> str:
    """Make the short text that finds a topic: `spell:Shield`."""
    return f"{kind}:{name[:_REFERENCE_LENGTH]}"


def whole_key(name: str) -> str:
    """Give a name's form for comparing. What is in brackets counts, so `Ogre (elite)` is not the Ogre."""
    return key_of(re.sub(r"[][()]", " ", name))


@cache
def open_topics() -> Sequence[Topic]:
    """List every monster, spell, item, condition, mastery and weapon property."""
    older: dict[str, tuple[str, ...]] = {}
    for then, now in older_names().items():
        older[key_of(now)] = (*older.get(key_of(now), ()), then)
    terms = {Kind.CONDITION: "conditions", Kind.MASTERY: "masteries", Kind.PROPERTY: "properties"}
    return [
        *(
            Topic(Kind.MONSTER, each.name, partial(monster_article, each), older.get(key, ()))
            for key, each in monsters().items()
        ),
        *(Topic(Kind.SPELL, each.name, partial(reference.spell_article, each)) for each in spells().values()),
        *(Topic(Kind.ITEM, each.name, partial(reference.item_article, each)) for each in items().values()),
        *(
            Topic(kind, name, partial(reference.term_article, group, name), _ALSO_CALLED.get(name, ()))
            for kind, group in terms.items()
            for name in reference.own_words()[group]
        ),
    ]


def kind_and_name(typed: str) -> tuple[Kind | None, str]:
    """Part a name from its kind, if one is given: `spell: Shield` or `Shield (spell)`."""
    found = _KIND_GIVEN.fullmatch(typed)
    if found is None:
        return None, typed
    return Kind((found[1] or found[4]).casefold()), (found[2] or found[3] or "").strip()


def named(topics: Sequence[Topic], name: str) -> list[Topic]:
    """List the topics that have just this name, the likeliest first."""
    key = whole_key(name)
    found = (each for each in topics if key in each.keys)
    return sorted(found, key=lambda each: (each.keys[0] != key, _LIKELIHOOD[each.kind]))


def meant(topics: Sequence[Topic], name: str, kind: Kind | None = None) -> list[Topic]:
    """List what a name can be taken for: as it is, as the rules read it, misspelt, or as part of one name."""
    if found := named(topics, name):
        return found
    if spell := find_spell(name):
        found += named(topics, spell.name)
    if kind in (None, Kind.ITEM) and (item := find_item(name)):
        found.append(Topic(Kind.ITEM, item.name, partial(reference.item_article, item)))
    if found := found or named(topics, name.removesuffix("s")) or _misspelt(topics, whole_key(name)):
        return found
    if monster := find_monster(name) or find_monster(_HOW_MANY.sub("", name)):
        return named(topics, monster.name)
    begun = _begun(topics, name)
    return begun if len({each.keys[0] for each in begun}) == 1 and len(name) > 3 else []


def completions(topics: Sequence[Topic], typed: str, most: int) -> list[Topic]:
    """List what is being typed: names that begin so, then those with such words, or else those spelt alike."""
    key = whole_key(typed)
    found = _begun(topics, typed) or _begun(topics, _WIZARDS_NAME.sub("", typed))
    if not found:
        slips = ((_slips(key, each.keys[0][: len(key)]), each) for each in topics)
        found = _misspelt(topics, key)
        found += [each for count, each in sorted(slips, key=lambda it: it[0]) if count <= _forgiven(key)]
    return list(dict.fromkeys(found or _alike(topics, typed)))[:most]


def not_found(name: str, near: Sequence[str]) -> LongtaleError:
    """Make the refusal for a name that means nothing. It offers those that are near."""
    lack = Phrase("I cannot find “{name}”.", name=clip(name, _REFERENCE_LENGTH))
    if not near:
        return LongtaleError(lack)
    return LongtaleError("{lack} Did you mean {names}?", lack=lack, names=Listed(near, "or"))


def _begun(topics: Iterable[Topic], typed: str) -> list[Topic]:
    key, said = whole_key(typed), words(typed)

    def rank(topic: Topic) -> int | None:
        if key in topic.keys:
            return 0 if key == topic.keys[0] else 1
        if topic.keys[0].startswith(key):
            return 2
        if said and all(any(word.startswith(each) for word in topic.words) for each in said):
            return 3
        return 4 if any(key in each for each in topic.keys) else None

    ranked = [(place, each) for each in topics if (place := rank(each)) is not None]
    ranked.sort(key=lambda it: (it[0], not it[1].is_own, len(it[1].name), _LIKELIHOOD[it[1].kind]))
    return [each for _, each in ranked]


def _forgiven(key: str) -> int:
    """How many slips a name of this length may have."""
    return 0 if len(key) < 4 else 1 if len(key) < 8 else 2 if len(key) < 14 else 3


def _slips(typed: str, key: str) -> int:
    """Two letters in the wrong order are one slip."""
    return OSA.distance(typed, key, score_cutoff=4)


def _misspelt(topics: Iterable[Topic], key: str) -> list[Topic]:
    counted = [(min(_slips(key, it) for it in each.keys), each) for each in topics]
    fewest = min([_forgiven(key), *(count for count, _ in counted)])
    found = (each for count, each in counted if count == fewest)
    return sorted(found, key=lambda each: (-fuzz.ratio(key, each.keys[0]), _LIKELIHOOD[each.kind]))


def _alike(topics: Iterable[Topic], typed: str) -> list[Topic]:
    said = " ".join(words(typed))
    scored = [(fuzz.token_ratio(said, " ".join(each.words)), each) for each in topics]
    return [each for score, each in sorted(scored, key=lambda it: -it[0]) if score >= _NEAR_ENOUGH]
