"""Reads the words around what may be a monster's name: how many there are, and what each is called."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from bot.formats.adventures.manuscript import is_title_case, unmarked
from bot.formats.adventures.monster_names import RANKS, count_of, first_words_known, known_monsters, singular
from bot.formats.adventures.stat_blocks import has_numbers

BOLD = re.compile(r"\*\*([^*\n]{2,50})\*\*")
_NAME = r"[A-ZÀ-Þ][\w’'-]+(?: (?:the )?[A-ZÀ-Þ][\w’'-]+){0,2}"
_WORD = re.compile(r"[^\W\d_]+(?:(?:-|[’']-?(?!s\b))[^\W\d_]+)*")
_NOT_ADJECTIVES = re.compile(
    r"the|these|those|and|or|in|to|of|with|by|from|for|is|are|their|his|her|feet|gp|[A-Z]{2}|\w+[^su]s"
)
_NOT_NAMES = re.compile(r"(?:Here|There|Inside|Outside|However|Then|This|It|Also|Now|S?[Hh]e|\w+ly)\b")
_TIMES = re.compile(r"(?: fight| encounter)?(?: \(\?\))? ?(?:\(?[x×] ?(\d{1,2})\b|\((\d{1,2})\))")
_NUMBERS = r"(?: \(\d+\))?(?::| \(| [–—-]) ?(?:(?:AC|HD|HP|hp)\b:? ?\d|\d+ ?HP\b)"
_BEFORE_NUMBERS = re.compile(rf"(?<!\w)((?:[^\W\d_]{{1,20}} ){{0,2}}[^\W\d_]{{1,20}})\**(?={_NUMBERS})")
_LONGEST_NAME = 5  # words


@dataclass(frozen=True, slots=True)
class MonsterMention:
    """Words that may name a monster, with the plain text on each side."""

    written: str
    name: str  # in the singular
    before: str
    after: str
    is_bold: bool
    is_label: bool  # it opens a paragraph, as `**Trap.**` does
    has_numbers: bool  # the author's own, just after it
    count: int  # 0 if none is given
    is_tallied: bool  # as in `goblins x3`
    individuals: tuple[str, ...]


def mentions_in(sentence: str, own: Collection[str]) -> Iterator[MonsterMention]:
    """Give the bold words, the known names and the words before a creature's numbers. `own` has more names."""
    bold = [each.span(1) for each in BOLD.finditer(sentence)]
    statted = _BEFORE_NUMBERS.finditer(sentence) if has_numbers(sentence) else ()
    kept: list[tuple[int, int]] = []
    taken: set[int] = set()
    for start, end in (
        *bold,
        *(_after_count(sentence, *each.span(1)) for each in statted),
        *_known(sentence, own),
    ):
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            kept.append((start, end))
    for start, end in sorted(kept):
        yield _mention(sentence, start, end, is_bold=(start, end) in bold)


def _known(sentence: str, own: Collection[str]) -> Iterator[tuple[int, int]]:
    """Find the longest known names, each with a rank that follows it, as in `goblin archers`."""
    words = list(_WORD.finditer(sentence))
    known, at = known_monsters(), 0
    while at < len(words):
        start = words[at].start()
        may_begin = own or words[at][0].lower().replace("’", "'") in first_words_known()
        for end in range(min(at + _LONGEST_NAME, len(words)), at, -1) if may_begin else ():
            name = sentence[start : words[end - 1].end()].lower().replace("’", "'")
            if name in known or name in own or name.removesuffix("s") in own:
                is_next = end < len(words) and sentence[words[end - 1].end() : words[end].start()] == " "
                end += (
                    is_next and known.get(name) == name and words[end][0].lower().removesuffix("s") in RANKS
                )
                yield start, words[end - 1].end()
                at = end - 1
                break
        at += 1


def _after_count(sentence: str, start: int, end: int) -> tuple[int, int]:
    for word in list(_WORD.finditer(sentence, start, end))[:-1]:
        if count_of(word[0]) or _NOT_ADJECTIVES.fullmatch(word[0].lower()):
            start = word.end() + 1
    return start, end


def _mention(sentence: str, start: int, end: int, *, is_bold: bool) -> MonsterMention:
    written = unmarked(sentence[start:end]).strip(" .,:;")
    before, after = unmarked(sentence[max(start - 120, 0) : start]), unmarked(sentence[end : end + 200])
    is_label = not before.strip("-. 0123456789") and (
        after.startswith((":", ".")) or sentence[end - 1] in ":."
    )
    after = ":" + after if sentence[end - 1] == ":" else after
    first, _, rest = written.partition(" ")
    if rest and count_of(first):
        before, written = f"{before}{first} ", rest
    if tally := re.search(r" ?(?:\(\d+\)|[x×]\d+)$", written):
        written, after = written[: tally.start()], tally[0] + after
    times = _TIMES.match(after)
    count = int(times[1] or times[2]) if times else _count_before(before)
    has_own = bool(re.match(_NUMBERS, after))
    is_tallied = bool(times and times[1])
    return MonsterMention(
        written,
        singular(written),
        before,
        after,
        is_bold,
        is_label,
        has_own,
        count,
        is_tallied,
        _individuals(before, after),
    )


def _count_before(before: str) -> int:
    """The number that stands before a name, with no more than three describing words between."""
    words = re.sub(r"(?<=\d) ?\+ ?(?=\d)", "+", before).split()[-5:]
    for at, word in reversed(list(enumerate(words))):
        earlier = words[at - 1].lower() if at else ""
        if count := count_of(word.strip("()") if "d" in word else word.lstrip("(")):
            is_measure = earlier in ("dc", "area", "room", "level", "cr", "page")
            return (
                0 if is_measure else 6 if word == "dozen" and "half" in map(str.lower, words[:at]) else count
            )
        is_adjective = _WORD.fullmatch(word.rstrip(",")) and not _NOT_ADJECTIVES.fullmatch(word)
        if not (word == "of" and earlier in ("pair", "couple", "trio")) and (
            len(words) - at > 3 or not is_adjective
        ):
            return 0
    return 0


def _individuals(before: str, after: str) -> tuple[str, ...]:
    """The names of a group's members: `(Ada, Bo and Cy)`, `named Ada`, `stirge Ada`, or `Ada, a …` before it."""
    introduced = re.search(rf"({_NAME})(?:,| is| \() ?(?:an?|the) (?:[a-z-]+ ){{0,2}}$", before)
    if introduced and not _NOT_NAMES.match(introduced[1]):
        return (introduced[1],)
    found = re.match(r" \((?:known as |named |called )?([^()]+?)(?: by [^()]*)?\)", after) or re.match(
        rf"(?:,? (?:named|called|known as))? ({_NAME}(?:(?:, |,? and ){_NAME})*)", after
    )
    names = re.split(r",? (?:and|&|und|y|et|e) |, ", found[1]) if found else []
    are_names = all(
        is_title_case(name) and not re.search(r"\d|^[A-Z]{2,4}$|Manual|Appendix", name) for name in names
    )
    return tuple(names) if are_names else ()
