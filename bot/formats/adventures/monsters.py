"""Finds the groups of monsters that a passage's prose puts there. A doubtful one is left out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from bot.domain.adventure import AdventureKind
from bot.engine.text import word_count
from bot.formats.adventures.heading_words import HeadingTopic, topic_of
from bot.formats.adventures.listings import described, sentences
from bot.formats.adventures.manuscript import ProseBlock
from bot.formats.adventures.monster_mentions import BOLD, MonsterMention, mentions_in
from bot.formats.adventures.monster_names import EVERYDAY, RANKS, known_monsters
from bot.formats.adventures.passages import AdventurePassage, Find

_FIGHT = re.compile(
    r"\b(?:attack|ambush|fight|lurk|hide|hiding|guard(?:ing|ed| (?:the|this))|patrol|hostile|battle|combat|initiative"
    r"|leap|prowl|animat|pounce|defend|defeat|in wait|watch over|on watch|greif|lauer|atac|acech|attaqu)",
    re.IGNORECASE,
)
_ABSENT = re.compile(
    r"\b(?:dead|slain|killed|slew|corpses?|bodies|remains|bones|statues?|statuettes?|carv\w+|paint\w+|depict\w+|stone"
    r"|stuffed|skulls?|shaped?|no|stats|statistics|rumou?rs?|ago|once|was|were|had)\b|\b(?:like|as) \w+ $",
    re.IGNORECASE,
)
# What follows a name that only says what sort of thing that is, as in `a goblin arrow`.
_NOUN = re.compile(
    r" (?!\w+(?:[^s]s|ing|ed)\b|(?:is|in|on|at|and|or|that|who|which|with|will|can|might|may|from|to|has)\b)[a-z]"
)
_OWN_NUMBERS = re.compile(r"\b\d+ (?:hit points|hp)\b|\b(?:AC|HP|Armou?r Class(?: of)?) \d", re.IGNORECASE)
_BOLD_ONES = 3  # that show an author's habit


@dataclass(frozen=True, slots=True)
class _Surroundings:
    is_scene: bool
    is_listed: bool  # under a label such as `Creatures`
    is_wary: bool
    fights_here: bool  # in the sentence
    fights_near: bool  # in its paragraph


def bolds_monsters(blocks: list[ProseBlock]) -> bool:
    """Whether the author sets monsters in bold, so that a plain name is likelier to be only talk of one."""
    names = (name.lower() for block in blocks for name in BOLD.findall(block.text))
    return sum(name in known_monsters() for name in names) >= _BOLD_ONES


def groups_of(passage: AdventurePassage, own: Mapping[str, str], *, is_wary: bool) -> Iterator[Find]:
    """Give each group. `own` has the file's stat blocks, by their names in lower case."""
    section = passage.section
    is_scene = section.is_scene
    topics = {section.topic, section.parent.topic if section.parent else HeadingTopic.UNKNOWN}
    if section.is_stat_block or (
        not is_scene and topics - {HeadingTopic.UNKNOWN, HeadingTopic.PLACES, HeadingTopic.DETAIL}
    ):
        return
    for block in passage.blocks:
        label = described(block.text)
        is_listed = HeadingTopic.MONSTERS in (section.topic, label and topic_of(label[0]))
        if block.is_quote or (not is_scene and (is_listed or block.text.count("|") > 6)):
            continue
        said, fights_near = sentences(block.text), bool(_FIGHT.search(block.text))
        for at, sentence in enumerate(said):
            for each in mentions_in(sentence, own):
                fights = bool(_FIGHT.search(f"{each.before} {each.after}"))
                around = _Surroundings(is_scene, is_listed, is_wary, fights, fights_near)
                if _is_monster(each, own, around):
                    count = each.count or max(len(each.individuals), 1)
                    text = own.get(each.name.lower()) or " ".join(
                        [sentence, *_numbers(each, said[at + 1 : at + 3])]
                    )
                    yield Find(AdventureKind.MONSTER, each.name, text, block, each.individuals[:count], count)


def _numbers(mention: MonsterMention, following: list[str]) -> list[str]:
    """The sentence soon after that gives this monster numbers of its own, if one does."""
    return [
        each
        for each in following
        if _OWN_NUMBERS.search(each)
        and (mention.name.lower() in each.lower() or not any(mentions_in(each, ())))
    ][:1]


def _is_monster(mention: MonsterMention, own: Mapping[str, str], around: _Surroundings) -> bool:
    key = mention.name.lower().replace("’", "'")
    if mention.after.startswith(("’", "'")) or word_count(key) > 5 or not key[:1].isalpha():
        return False
    if mention.has_numbers:
        return topic_of(key) is HeadingTopic.UNKNOWN and not re.search(
            r"door|lock|chest|gate|wall|rope|stat|web", key
        )
    if not mention.is_bold:
        return _is_meant(mention, key, around)
    if key in known_monsters() or key in own:
        is_dead = _ABSENT.search(" ".join(mention.before.split()[-1:])) or re.search(
            r"(?:statue|corpse|remains)s? of \w+ $", mention.before
        )
        return bool(mention.count or not mention.is_label) and not is_dead
    *first, last = key.split()
    is_kind = last in known_monsters() or (last in RANKS and any(word in known_monsters() for word in first))
    fights = around.is_listed or bool(_FIGHT.search(" ".join(mention.after.split()[:4])))
    return bool(mention.count) and (
        is_kind or (around.is_scene and fights and topic_of(key) is HeadingTopic.UNKNOWN)
    )


def _is_meant(mention: MonsterMention, key: str, around: _Surroundings) -> bool:
    """Whether a known name in plain type is a monster that is there."""
    is_plural, is_rare = mention.name != mention.written, key not in EVERYDAY
    if mention.is_tallied or (
        not mention.before.strip() and re.match(r" (?:fight|encounter|battle)\b(?! \w)", mention.after)
    ):
        return True
    if _ABSENT.search(mention.before[-40:]) or _ABSENT.search(" ".join(mention.after.split()[:2])):
        return False
    if around.is_listed:
        return True
    if not is_plural and (mention.count > 1 or (not mention.individuals and _NOUN.match(mention.after))):
        return False
    if mention.individuals and is_rare and around.fights_here:
        return True
    if not mention.count or not around.is_scene:
        return bool(mention.count) and around.fights_here and not around.is_wary
    if is_plural:
        return is_rare or around.fights_here or (around.fights_near and not around.is_wary)
    is_spoken_of = re.search(r"\b(?:by|of|from|about|for|into) \w+ $", mention.before)
    return around.fights_here or (is_rare and not around.is_wary and not is_spoken_of)
