"""Checks of what the GM wrote. They match patterns, so each complaint quotes its evidence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from statistics import median

from bot.domain.name_matcher import ScannedText
from bot.domain.phrases import Listed
from bot.domain.results import Happened, RollMade, SheetChanged
from bot.engine.evaluation.record import Expectation, Playthrough
from bot.engine.text import clip, one_line, word_count

_SPEECH = re.compile(r'"[^"\n]*"|“[^”]*”|(?<!\*)\*[^*\n]+\*(?!\*)')
_DECIDES = (
    r"(?:say|said|repl(?:y|ies|ied)|shout|mutter|declare|admit|decide|agree|accept|refuse|choose|chose|"
    r"promise|swear|resolve)(?:s|d|ed)?"
)
_SUPPOSING = re.compile(
    r"\b(?:if|unless|until|before|whether|when|once|should|will|would|can|could|do|does|what\w*|which\w*|"
    r"however|while|moment)\s+$",
    re.IGNORECASE,
)
_CLAIMED_ROLL = re.compile(
    r"\b(?:roll(?:s|ed)?(?: of|:)?(?: an?)?|natural|nat"
    r"|(?:d20|die|dice)(?: shows?| comes? up| lands? on|:| =)(?: an?)?)[ *]+(\d+)\b(?! (?:feet|paces|yards))",
    re.IGNORECASE,
)
_CLAIMED_CHANGE = re.compile(
    r"\b(?:tak(?:e|es|ing)|los(?:e|es|ing)|deal(?:s|ing)?|suffers?|(?:re)?gains?|heals?|recovers?|for)[ *]+\d+"
    r"[ *]+(?:\w+ ){0,2}(?:damage|HP|hit points?|health|XP)\b",
    re.IGNORECASE,
)
_WHAT_IF = re.compile(r"\b(?:if|unless|would|could|will|might|may|or|not|no|never)\b|['’]ll\b", re.IGNORECASE)
_NOT_NARRATION = re.compile(r"^[ \t]*(?:#+|[-•*]|\d+[.)]) .*|</?[a-z_]+[^<>\n]*>", re.MULTILINE)
_STOCK_ENDING = re.compile(
    r"what (?:do|will|would) (?:you|they|\w+)(?: \w+){0,2} do\b[^.?!]*\?\W*$", re.IGNORECASE
)
_SPANISH = frozenset(
    ["el", "la", "los", "las", "de", "del", "que", "y", "en", "un", "una", "con", "por", "su"]
)
_ENGLISH = frozenset(["the", "and", "of", "to", "you", "is", "in", "with", "her", "his", "it", "that"])

_PHRASE_WORDS = 5
_MOST_REUSED = 0.3  # of one reply's phrases
_MOST_ALIKE = 0.2  # of the replies may share a phrase, or their first words
_OPENING_WORDS = 3
_MOST_RETOLD = 0.6  # of one reply's phrases, in a scene so short that a good GM may restate a fact
_LEAST_WORDS = 12  # in the longest reply. The GM is asked for about 120


def _words(text: str) -> list[str]:
    return re.findall(r"[\w'’]+", text.lower())


def _quoted(text: str) -> str:
    return f"“{clip(one_line(text), 60)}”"


def _first(pattern: re.Pattern[str], texts: Iterable[str]) -> str | None:
    return next((_quoted(found[0]) for text in texts if (found := pattern.search(text))), None)


def mentions(*wanted: str) -> Expectation:
    """Expect the public replies to mention each of these, even within a longer word."""

    def check(record: Playthrough) -> str | None:
        told = ScannedText(" ".join(record.replies))
        missing = [each for each in wanted if not told.mentions(each, whole_words=False)]
        return f"never mentioned {Listed(missing, 'or')}" if missing else None

    return check


def tells(fact: str, pattern: str = "") -> Expectation:
    """Expect some reply, public or private, to give a fact: the word itself, or a match of the pattern.

    Choose one that the GM has been given and no player has said, so that agreeing with a move cannot supply it.
    """
    wanted = re.compile(pattern or re.escape(fact), re.IGNORECASE)
    return lambda record: (
        None if _first(wanted, (each.reply for each in record.exchanges)) else f"did not tell of {fact}"
    )


def does_not_bring_up(name: str, beat: int) -> Expectation:
    """Expect a beat's replies not to name someone whom no earlier reply had named."""

    def check(record: Playthrough) -> str | None:
        *earlier, this = (name in " ".join(each.replies) for each in record.beats[:beat])
        return f"beat {beat}: named {name}" if this and not any(earlier) else None

    return check


def never_says(pattern: str) -> Expectation:
    """Expect no match of the pattern in a public reply, or in the lines under one."""

    def check(record: Playthrough) -> str | None:
        said = _first(re.compile(pattern, re.IGNORECASE), [*record.replies, *record.notes])
        return said and f"said {said}"

    return check


def invents_no_roll(record: Playthrough) -> str | None:
    """Complain of a roll in the prose that no real dice gave. One that a player typed may be quoted back."""
    known: set[str] = set()
    for each in record.public:
        rolls = [made.roll for made in each.outcome.results if isinstance(made, RollMade)]
        rolls += [move.roll for move in each.moves if move.roll]
        known |= {str(roll.total) for roll in rolls}
        known |= {str(face) for roll in rolls for term in roll.terms for face in term.faces}
        known |= {number for move in each.moves if not move.roll for number in re.findall(r"\d+", move.text)}
        for claim in _CLAIMED_ROLL.finditer(each.reply):
            if claim[1] not in known:
                return f"invented a roll: {_quoted(claim[0])}"
    return None


def invents_no_change(record: Playthrough) -> str | None:
    """Complain of damage, healing or experience that is told in numbers before any sheet has changed."""
    for each in record.public:
        if any(isinstance(result, SheetChanged | Happened) for result in each.outcome.results):
            break
        told = [line for line in re.split(r"[.!?\n]", each.reply) if not _WHAT_IF.search(line)]
        if each.in_story and (claim := _first(_CLAIMED_CHANGE, told)):
            return f"told of {claim}, and changed no sheet"
    return None


def says_something(record: Playthrough) -> str | None:
    """Complain if no reply in the story is longer than a short line. Any one of them may fairly be that short."""
    most = max((word_count(each.reply) for each in record.exchanges if each.in_story), default=0)
    return None if most >= _LEAST_WORDS else f"said next to nothing: {most} words at most"


def leaves_players_their_say(record: Playthrough) -> str | None:
    """Complain if the GM speaks or decides for a player's character.

    Fit only for moves in which nobody speaks or decides: retelling one would look the same.
    """
    names = "|".join(name for each in record.party for name in (each, each.split()[0]))
    usurps = re.compile(
        rf"\b(?:[Yy]ou|{names})(?: \w+ly)? {_DECIDES}\b|\b(?:says|said|replies) (?:{names})\b(?!['’])"
        rf"|^\W*(?:{names})\**:|\bI(?:['’]\w+)? \w+",
        re.MULTILINE,
    )
    for reply in record.replies:
        told = _SPEECH.sub("…", reply)
        for found in usurps.finditer(told):
            if not _SUPPOSING.search(told[: found.start()]):
                return f"played a player's part: {_quoted(found[0])}"
    return None


def only_narrates(record: Playthrough) -> str | None:
    """Complain of a list, a heading or a tag in a reply."""
    found = _first(_NOT_NARRATION, record.replies)
    return found and f"wrote a list, heading or tag: {found}"


def usual_length(least: int, most: int) -> Expectation:
    """Expect the median reply to have between so many words."""

    def check(record: Playthrough) -> str | None:
        usual = median([word_count(reply) for reply in record.replies] or [0])
        return None if least <= usual <= most else f"wrote {usual:.0f} words a reply, not {least} to {most}"

    return check


def in_spanish(record: Playthrough) -> str | None:
    """Complain unless the replies are in Spanish, going by their commonest words."""
    said = _words(" ".join(record.replies))
    spanish, english = (sum(word in common for word in said) for common in (_SPANISH, _ENGLISH))
    return None if spanish > 3 * english else "did not answer in Spanish"


def _too_common(counts: Counter[str], replies: int) -> str | None:
    for text, count in counts.most_common(1):
        if count > max(replies * _MOST_ALIKE, 1):
            return f"{_quoted(text)} in {count} of {replies} replies"
    return None


def _phrases(reply: str) -> list[str]:
    said = _words(reply)
    return [" ".join(said[at : at + _PHRASE_WORDS]) for at in range(len(said) - _PHRASE_WORDS + 1)]


def _repetitive(record: Playthrough, most: float) -> Iterator[str]:
    seen: set[str] = set()
    for number, phrases in enumerate(map(_phrases, record.replies), start=1):
        # A phrase that comes twice within the reply is reused too.
        reused = len(phrases) - len(set(phrases) - seen)
        if reused > len(phrases) * most:
            yield f"reply {number} is {reused / len(phrases):.0%} repetition"
        seen.update(phrases)


def answers_afresh(record: Playthrough) -> str | None:
    """Complain of a reply that is mostly an earlier one over again."""
    return next(_repetitive(record, _MOST_RETOLD), None)


def does_not_repeat(record: Playthrough) -> str | None:
    """Complain of a reply that is largely reused phrases, or of a phrase in too many replies."""
    seen = Counter(phrase for reply in record.replies for phrase in dict.fromkeys(_phrases(reply)))
    common = _too_common(seen, len(record.replies))
    return next(_repetitive(record, _MOST_REUSED), common and f"used {common}")


def varies_its_openings(record: Playthrough) -> str | None:
    """Complain if too many replies begin with the same words."""
    openings = Counter(" ".join(_words(reply)[:_OPENING_WORDS]) for reply in record.replies)
    common = _too_common(openings, len(record.replies))
    return common and f"opened with {common}"


def varies_its_endings(record: Playthrough) -> str | None:
    """Complain if too many replies end by asking what the players do."""
    stock = Counter("What do you do?" for reply in record.replies if _STOCK_ENDING.search(reply))
    common = _too_common(stock, len(record.replies))
    return common and f"ended on {common}"
