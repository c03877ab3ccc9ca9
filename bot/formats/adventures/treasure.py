"""Finds the magic items, coins and valuables in a passage."""

import re
from collections.abc import Iterator
from functools import cache

from bot.domain.adventure import AdventureKind
from bot.engine.rules.dnd5e.equipment import items
from bot.engine.text import clip
from bot.formats.adventures.heading_words import HeadingTopic, topic_of
from bot.formats.adventures.listings import described, sentences
from bot.formats.adventures.manuscript import first_words, unmarked
from bot.formats.adventures.passages import AdventurePassage, Find

_COIN = (
    r"(?:\d{1,3}(?:,\d{3}){1,3}|\d{1,7}|\dd\d{1,3}(?: ?[x×] ?\d{1,4})?) ?"
    r"(?:[gspec]p|po|GM"
    r"|(?:gold|silver|copper|platinum|electrum)(?: pieces| coins|(?! (?!each|and|in|for|if|to|per)[a-z]))"
    r"|Goldmünzen|(?:monedas|piezas) de oro|pièces d[’']or|peças de ouro)\b"
)
_COINS = re.compile(rf"(?<![\w,]){_COIN}(?:(?:, |,? and ){_COIN})*", re.IGNORECASE)
_WORTH = re.compile(r"((?:[\w’'-]+ ){1,6}?)\(?(?:each |is |are )?(?:worth|valued at) (?:about |up to )?$")
_PRICE = re.compile(
    r"\b(?:costs?|prices?|sells?|buys?|charges?|fee|toll|brib\w+|per (?:night|day)|rent|entry|demands?|owes?)\b",
    re.I,
)
_ARMS = (
    r"(?:short|long|great)?(?:sword|bow|axe)|battleaxe|dagger|mace|spear|rapier|scimitar|(?:war)?hammer"
    r"|shield|arrows?|bolts?|(?:quarter)?staff|(?:\w+ )?(?:armou?r|mail)|crossbow|maul|flail|glaive|halberd|club"
)
_SPELL_WORDS = r"(?:the )?(?!(?:an?|and|in|his|her|its|their|some)\b)[\w’'-]+(?: (?-i:[A-Z])[\w’'-]+){0,2}"
_MAGIC = re.compile(
    rf"\bhealing potions?\b|(?<![\w+])\+[1-3] (?:{_ARMS})\b|\b(?:{_ARMS}),? \+[1-3]\b(?! ?(?:to|\dd|\(|,? \d))"
    rf"|\b(?:potions?|(?:spell )?scrolls?|wands?) of "
    rf"(?:greater |superior |supreme |\w+(?= (?:giant|resist|breath|missile)) (?:giant )?)?{_SPELL_WORDS}",
    re.IGNORECASE,
)
_THINGS = (
    "amulet|ring|cloak|boots|staff|rod|orb|pearl|crown|helm|sword|blade|gem|stone|horn|mask|tome|gloves|belt"
)
_OWN_ITEM = re.compile(
    rf"\b(?:Lesser |Greater )?(?:{_THINGS.title()}) of (?:the )?[A-Z][\w’'-]+(?: [A-Z][\w’'-]+)?"
)
_ITALIC = re.compile(r"(?<!\*)\*([^*\n]{3,50})\*(?!\*)")
_CALLED = re.compile(r",? (?:called|named|known as) [“\"]?((?:[A-Z](?:[\w’']|-(?!-))+ ?){1,3})(?<! )")
_HAD = re.compile(
    r"\b(?:find|found|contain|hold|wield|wear|carr[iy]|give|giving|reward|hidden|identif|inside|chest|lies|keeps)",
    re.I,
)
_GOES_ON = re.compile(r"(?:It|Its|This|These|Once|While|When)\b|.*\b(?:attun|charges|wielder|wearer)")


@cache
def _magic_items() -> re.Pattern[str]:
    names = sorted(
        (each.name for each in items().values() if each.rarity and " " in each.name), key=len, reverse=True
    )
    return re.compile(
        r"\b(?:" + "|".join(re.escape(name.lower()).replace("'", "['’]") for name in names) + r")\b"
    )


def treasure_of(passage: AdventurePassage) -> Iterator[Find]:
    """Give each magic item, sum and valuable, and whatever else stands under `Treasure`."""
    section = passage.section
    is_hoard = section.topic is HeadingTopic.TREASURE
    if section.is_stat_block or section.is_front_matter:
        return
    is_scene = section.is_scene
    if (
        section.parent
        and section.parent.topic is HeadingTopic.TREASURE
        and not is_scene
        and not section.children
    ):
        if passage.blocks[0] is section.blocks[0] and len(section.blocks) <= 6:
            yield Find(AdventureKind.TREASURE, section.name, section.whole_text(), section.blocks[0])
        return
    for block in passage.blocks:
        label, rest = described(block.text) or ("", "")
        is_labelled = bool(label) and topic_of(label) is HeadingTopic.TREASURE
        if block.is_quote or (block.text.count("|") > 6 and not is_hoard):
            continue
        said, has_any = sentences(block.text), False
        for at, sentence in enumerate(said):
            for name, is_item in _things(sentence, is_sure=is_hoard or is_labelled, is_scene=is_scene):
                end = at + 1
                while is_item and end < min(len(said), at + 5) and _GOES_ON.match(said[end]):
                    end += 1
                has_any = True
                yield Find(AdventureKind.TREASURE, clip(name, 60), " ".join(said[at:end]), block)
        is_empty = re.match(r"(?i)(?:none|no|nothing|there is no)\b", unmarked(rest or block.text))
        if (
            not has_any
            and not is_empty
            and ((is_labelled and rest) or (is_hoard and is_scene and block.is_item))
        ):
            yield Find(
                AdventureKind.TREASURE, first_words(rest if is_labelled else block.text), block.text, block
            )


def _things(sentence: str, *, is_sure: bool, is_scene: bool) -> Iterator[tuple[str, bool]]:
    """Name what a sentence gives, saying of each whether it is an item and not money."""
    plain = unmarked(sentence)
    if not is_sure and _PRICE.search(plain):
        return
    italics = [each[1] for each in _ITALIC.finditer(sentence)]
    is_had = is_sure or bool(_HAD.search(plain))
    lowered = plain.lower()
    spans = [each.span() for each in _magic_items().finditer(lowered)] if len(lowered) == len(plain) else []
    spans += [
        each.span() for pattern in (_MAGIC, _OWN_ITEM)[: 1 + is_had] for each in pattern.finditer(plain)
    ]
    reached = 0
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])) if is_had or is_scene else ():
        if start >= reached:
            reached = end
            name = next((each for each in italics if each.startswith(plain[start:end])), plain[start:end])
            called = _CALLED.match(plain, end)
            yield (called[1] if called else name), True
    for coins in _COINS.finditer(plain):
        before = plain[max(coins.start() - 90, 0) : coins.start()]
        is_tagged = before.endswith(" (") and plain[coins.end() :].startswith(")")
        if worth := _WORTH.search(before + "worth " * is_tagged):
            yield (
                re.split(
                    r"\b(?:an?|the|and|is|are|finds?|holds?|contains?|wears?) ", worth[1].strip(), flags=re.I
                )[-1],
                False,
            )
        elif is_had or is_scene or len(plain) < 20:
            yield coins[0], False
