"""Finds the groups of monsters in a passage, and its stat blocks. A doubtful one is left out."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from bot.domain.adventure import AdventureKind
from bot.engine.text import word_count
from bot.formats.adventures.heading_words import Topic, topic_of
from bot.formats.adventures.listings import described, sentences
from bot.formats.adventures.manuscript import Block, as_name, is_title_case, joined, unmarked, without_bullet
from bot.formats.adventures.monster_names import EVERYDAY, count_of, known_monsters, singular
from bot.formats.adventures.passages import AdventurePassage, Find
from bot.formats.adventures.stat_blocks import has_numbers, is_size_and_type, is_stat_line, opens_with_numbers

_NAME = r"[A-ZÀ-Þ][\w’'-]+(?: (?:the )?[A-ZÀ-Þ][\w’'-]+){0,2}"
_BOLD = re.compile(r"\*\*([^*\n]{2,50})\*\*")
_WORD = re.compile(r"[^\W\d_]+(?:(?:-|[’']-?(?!s\b))[^\W\d_]+)*")
_FIGHT = re.compile(
    r"\b(?:attack|ambush|fight|lurk|hid[ei]|guard(?:ing|ed| (?:the|this))|patrol|hostile|battle|combat|initiative|leap"
    r"|lair|prowl|animat|pounce|charg|defend|slain|defeat|in wait)",
    re.IGNORECASE,
)
_ABSENT = re.compile(
    r"\b(?:dead|slain|killed|slew|corpses?|bodies|remains|bones|statues?|statuettes?|carv\w+|paint\w+|depict\w+|stone"
    r"|stuffed|skulls?|shaped?|like|as|no|stats|statistics|rumou?rs?|ago|once|was|were|had)\b",
    re.IGNORECASE,
)
_NOT_ADJECTIVES = re.compile(
    r"the|these|those|and|or|in|to|with|by|from|for|is|are|their|his|her|feet|gp|[A-Z]{2}|\w+[^s]s"
)
_TIMES = re.compile(r"(?: fight| encounter)?(?: \(\?\))? ?(?:\(?[x×] ?(\d{1,2})\b|\((\d{1,2})\))")
_NUMBERS_FOLLOW = re.compile(r"(?: \(\d+\))?[ :,(—–-]{1,3}(?:AC|HD|HP|hp)\b:? ?\d")
_STATTED = re.compile(
    r"(?:^|(?<=[\s*]))((?:[^\W\d_]+ ){0,2}[^\W\d_]+)\**(?=(?: \(\d+\))?(?::| \(| [–—-]) ?(?:AC|HD|HP|hp)\b:? ?\d)"
)
_OWN_NUMBERS = re.compile(r"\b\d+ (?:hit points|hp)\b|\b(?:AC|HP|Armou?r Class(?: of)?) \d", re.IGNORECASE)
_SIGNATURE_WORDS = 5  # in the longest known name


@dataclass(frozen=True, slots=True)
class _Mention:
    start: int
    end: int
    is_marked: bool  # bold, or followed by its numbers


def stat_blocks_of(passage: AdventurePassage) -> Iterator[Find]:
    """Give the stat block that a section is, or those that stand in its text under a line with a name."""
    section, blocks = passage.section, passage.blocks
    if section.is_stat_block:
        if blocks[0] is section.blocks[0]:
            yield _block_find(section.name, f"{section.name}\n{unmarked(section.whole_text())}", blocks[0])
        return
    for at, block in enumerate(blocks):
        lines = block.text.split("\n")
        for number, line in enumerate(lines):
            name = unmarked(without_bullet(line)).strip(" :#")
            if not 0 < len(name) < 50 or is_stat_line(name) or is_size_and_type(name) or not _is_name(name):
                continue
            rest = [line.strip() for line in lines[number + 1 :]]
            if block.is_quote or not rest or is_size_and_type(rest[0]):
                rest += joined(_rest_of_block(blocks, at)).split("\n")
            text = unmarked("\n".join(rest)).strip()
            if opens_with_numbers(text):
                yield _block_find(name, f"{name}\n{text}", block)
                break


def _is_name(line: str) -> bool:
    return line[0].isupper() and word_count(line) <= 5 and not re.search(r"[.,!|+]|\d\d", line)


def _rest_of_block(blocks: list[Block], at: int) -> Iterator[Block]:
    """The blocks that go on with a stat block: its quotation, or the lines that are bold, listed or of numbers."""
    for block, following in zip(blocks[at + 1 :], [*blocks[at + 2 :], None], strict=False):
        text = block.text
        is_next = is_size_and_type(text.partition("\n")[2].partition("\n")[0])
        is_part = text.startswith(("*", "|", "- ", ">")) or is_stat_line(text) or is_size_and_type(text)
        if (
            is_next
            or not is_part
            or block.is_quote != blocks[at].is_quote
            or (following and is_size_and_type(following.text))
        ):
            return
        yield block


def _block_find(written: str, text: str, block: Block) -> Find:
    times = re.search(r" ?\(?[x×] ?(\d{1,2})\)?$| \((\d{1,2})\)$|^(\d{1,2})x? ", written)
    name = as_name(re.sub(r" ?\([^()]*\)", "", written.replace(times[0], "") if times else written))
    count = int(times[times.lastindex or 1]) if times else 1
    return Find(
        AdventureKind.MONSTER, singular(name) if count > 1 else name, text, block, count=max(count, 1)
    )


def bolds_monsters(blocks: list[Block]) -> bool:
    """Whether the author sets monsters in bold, so that a plain name is likelier to be only talk of one."""
    return (
        sum(name.lower() in known_monsters() for block in blocks for name in _BOLD.findall(block.text)) >= 3
    )


def groups_of(passage: AdventurePassage, own: dict[str, Find], *, is_wary: bool) -> Iterator[Find]:
    """Give each group that the prose puts there. `own` has the file's stat blocks, by their names in lower case."""
    section = passage.section
    is_scene = section.is_place or section.is_start or section.read_with is not None
    topics = {each.topic for each in (section, *section.ancestors())}
    if section.is_stat_block or (not is_scene and topics - {Topic.UNKNOWN, Topic.PLACES, Topic.DETAIL}):
        return
    for block in passage.blocks:
        label = described(block.text)
        is_summary = label and topic_of(label[0]) is Topic.MONSTERS and not is_scene
        if block.is_quote or is_summary or (block.text.count("|") > 6 and not is_scene):
            continue
        said = sentences(block.text)
        for at, sentence in enumerate(said):
            is_listed = (
                bool(label and topic_of(label[0]) is Topic.MONSTERS) or section.topic is Topic.MONSTERS
            )
            for mention in _mentions(sentence, own):
                found = _group(
                    sentence, mention, block, own, is_listed=is_listed, is_wary=is_wary, is_scene=is_scene
                )
                if found:
                    numbers = [each for each in said[at + 1 : at + 3] if _OWN_NUMBERS.search(each)]
                    is_its = numbers and (
                        not list(_mentions(numbers[0], own)) or found.name.lower() in numbers[0].lower()
                    )
                    text = " ".join([sentence, *numbers[:1]]) if is_its else sentence
                    yield replace(
                        found, text=own[found.name.lower()].text if found.name.lower() in own else text
                    )


def _mentions(sentence: str, own: dict[str, Find]) -> Iterator[_Mention]:
    """The bold words, the words before a creature's numbers, and the known names, longest first."""
    marked = [_Mention(*each.span(1), True) for each in _BOLD.finditer(sentence)]
    words = list(_WORD.finditer(sentence))
    lowered = [word[0].lower().replace("’", "'") for word in words]
    plain, at, known = [], 0, known_monsters()
    while at < len(words):
        for end in range(min(at + _SIGNATURE_WORDS, len(words)), at, -1):
            name = " ".join(lowered[at:end])
            if (name in known or name in own or name.removesuffix("s") in own) and len(name) == words[
                end - 1
            ].end() - words[at].start():
                start, stop = words[at].start(), words[end - 1].end()
                plain.append(_Mention(start, stop, bool(_NUMBERS_FOLLOW.match(sentence, stop))))
                at = end - 1
                break
        at += 1
    statted = (
        [_after_count(sentence, *each.span(1)) for each in _STATTED.finditer(sentence)]
        if has_numbers(sentence)
        else []
    )
    kept: list[_Mention] = []
    for each in (*marked, *plain, *statted):
        if not any(each.start < other.end and other.start < each.end for other in kept[-50:]):
            kept.append(each)
    return iter(sorted(kept, key=lambda each: each.start))


def _after_count(sentence: str, start: int, end: int) -> _Mention:
    for word in list(_WORD.finditer(sentence, start, end))[:-1]:
        if count_of(word[0]) or _NOT_ADJECTIVES.fullmatch(word[0].lower()):
            start = word.end() + 1
    return _Mention(start, end, True)


def _group(
    sentence: str,
    mention: _Mention,
    block: Block,
    own: dict[str, Find],
    *,
    is_listed: bool,
    is_wary: bool,
    is_scene: bool,
) -> Find | None:
    """Make a group of a mention, if enough shows that it is one. Be wary of plain names where others are bold."""
    written = sentence[mention.start : mention.end].strip(" .,:;")
    before, after = (
        unmarked(sentence[max(mention.start - 120, 0) : mention.start]),
        unmarked(sentence[mention.end :][:200]),
    )
    first, _, rest = written.partition(" ")
    if rest and count_of(first):
        before, written = f"{before}{first} ", rest
    if inner := re.search(r" ?(?:\(\d+\)|[x×]\d+)$", written):
        written, after = written[: inner.start()], inner[0] + after
    times = _TIMES.match(after)
    count = int(times[1] or times[2]) if times else _count_before(before)
    name = singular(written)
    key, is_plural = name.lower().replace("’", "'"), name != written
    is_known = key in known_monsters() or key in own
    names = _individuals(before, after)
    has_own = bool(_NUMBERS_FOLLOW.match(after.lstrip(":")))
    if after.startswith(("’", "'")) or word_count(written) > 5 or not written[:1].isalpha():
        return None
    if mention.is_marked:
        is_label = not before.strip("-. 0123456789") and (
            after.startswith((":", ".")) or sentence[mention.end - 1] in ":."
        )
        is_kind_of = any(word in known_monsters() for word in key.split())
        is_sure = has_own or (is_known and (count or not is_label)) or (count and is_kind_of)
        is_sure = is_sure or (
            count and is_scene and topic_of(written) is Topic.UNKNOWN and (is_listed or _fights(after))
        )
    else:
        is_fight = (
            is_listed or bool(_FIGHT.search(sentence.replace(written, ""))) or bool(times and "x" in times[0])
        )
        is_headline = bool(re.match(r" (?:fight|encounter|battle)\b(?! \w)", after)) and not before.strip()
        is_named = bool(names) and key not in EVERYDAY and is_fight
        is_counted = count > 1 and is_plural and is_scene and key not in EVERYDAY
        is_modifier = not is_plural and not is_listed and not is_headline and not names and _modifies(after)
        is_sure = (
            is_headline
            or is_named
            or is_counted
            or (is_listed and is_scene)
            or (count and is_fight and (is_scene or not is_wary))
        )
        is_sure = (
            is_sure
            and not is_modifier
            and not _ABSENT.search(before[-40:] + after[:12])
            and (count <= 1 or is_plural or bool(times))
        )
    if not is_sure:
        return None
    count = count or max(len(names), 1)
    return Find(AdventureKind.MONSTER, name, sentence, block, names[:count], count)


def _fights(after: str) -> bool:
    return bool(_FIGHT.search(" ".join(after.split()[:4]))) and not re.match(r" (?:is|are) hidden", after)


def _modifies(after: str) -> bool:
    """Whether a name only says what sort of thing follows it, as in `a goblin arrow`."""
    return bool(
        re.match(
            r" (?!\w+(?:[^s]s|ing|ed)\b|(?:is|in|on|at|and|or|that|who|which|with|will|can|might|may|from|to)\b)[a-z]",
            after,
        )
    )


def _count_before(before: str) -> int:
    """The number that stands before a name, with no more than three describing words between."""
    words = re.sub(r"(?<=\d) ?\+ ?(?=\d)", "+", before).split()[-5:]
    for at, word in reversed(list(enumerate(words))):
        if count := count_of(word.lstrip("(").removesuffix(")") if "d" in word else word.lstrip("(")):
            is_halved = word == "dozen" and "half" in words[:at]
            is_measure = at and words[at - 1].lower() in ("dc", "area", "room", "level", "cr", "page")
            return 0 if is_measure else 6 if is_halved else count
        if word == "of" and words[at - 1 : at] in (["pair"], ["couple"], ["trio"]):
            continue
        if (
            word == "of"
            or len(words) - at > 3
            or not _WORD.fullmatch(word.rstrip(","))
            or (_NOT_ADJECTIVES.fullmatch(word) and not word.endswith("ous"))
        ):
            return 0
    return 0


def _individuals(before: str, after: str) -> tuple[str, ...]:
    """The names of a group's members: `(Ada, Bo and Cy)`, `named Ada`, `stirge Ada`, or `Ada, a …` before it."""
    listed = re.match(r" \((?:known as |named |called )?([^()]+?)(?: by [^()]*)?\)", after)
    called = re.match(rf"(?:,? (?:named|called|known as))? ({_NAME}(?:(?:, |,? and ){_NAME})*)", after)
    introduced = re.search(rf"({_NAME})(?:,| is| \() ?(?:an?|the) (?:[a-z-]+ ){{0,2}}$", before)
    if introduced and not re.match(
        r"(?:Here|There|Inside|Outside|However|Then|This|It|Also|Now|S?[Hh]e|\w+ly)\b", introduced[1]
    ):
        return (introduced[1],)
    found = listed or called
    names = re.split(r",? (?:and|&|und|y|et|e) |, ", found[1]) if found else []
    are_names = all(is_title_case(name) and not re.search(r"\d|^[A-Z]{2,4}$", name) for name in names)
    return tuple(names) if are_names else ()
