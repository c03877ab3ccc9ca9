"""Reads the pieces of a spell's prose: its sentences, an amount of damage, a condition and how that ends."""

import html
import re
from dataclasses import replace
from itertools import islice

from bot.domain.dnd5e.names import CONDITIONS, DAMAGE_TYPES
from bot.domain.dnd5e.powers import Ends, Lingering, Points, Power

_MOST_AMOUNTS = 4

TYPE = "|".join(DAMAGE_TYPES)
DIE = r"[1-9]\d?d(?:4|6|8|10|12|20)\b"
DICE = rf"(?<![\w+])(?P<dice>{DIE}(?:\+\d{{1,3}}\b)?)(?P<mod>\+mod)?"
DAMAGE = re.compile(
    rf"{DICE} (?P<type>(?:{TYPE})(?:(?:,? or |, )(?:{TYPE})){{0,8}}|damage of (?:the chosen|that|the|a) type)"
)
_NAMED_FIRST = re.compile(rf"\b({TYPE}) damage equal to ({DIE}(?:\+mod)?)")
_CONDITION = re.compile(
    rf"(?:\b(?:be|is|are|becomes?|falls?|knocked|(?<!ed )or|has the|have the) |^[:,] )"
    rf"({'|'.join(each for each in CONDITIONS if each not in ('exhaustion', 'invisible'))})\b"
)
_UNTIL = {
    "until the start of your next turn": Ends.SOURCE_START,
    "until your next turn": Ends.SOURCE_START,
    "until the end of your next turn": Ends.SOURCE_END,
    "until the start of its next turn": Ends.TARGET_START,
    "until the end of its next turn": Ends.TARGET_END,
}


def sentences_of(text: str) -> list[str]:
    """Split a text into plain sentences in lower case, with dice written `2d6+3` or `2d6+mod`."""
    text = html.unescape(re.sub(r"<[^<>]{0,200}>", " ", text)).lower().replace("’", "'")
    text = re.sub(r"[@&]\w{1,20}\[[^\[\]]{0,200}\]\{([^{}]{0,80})\}", r"\1", text)  # Foundry's links
    text = re.sub(r"&reference\[|\[\[/\w{1,10}|\[/?\w{1,12}\](?<!ed\])|[\[\]*_]|apply=\w+", " ", text)
    text = " ".join(text.split()).replace("ft.", "ft")
    text = re.sub(
        r"(?<=\d) ?(?:\+|plus) ?(?:your )?(?:spellcasting (?:ability )?)?mod(?:ifier)?\b", "+mod", text
    )
    text = re.sub(r"(?<=\d) ?\+ ?(?=\d{1,3}\b)", "+", text)
    return [each for each in re.split(r"(?<=[.!?]) ?(?=[a-z-])", _NAMED_FIRST.sub(r"\2 \1", text)) if each]


def damage_in(outcome: str, whole: str) -> tuple[Points, ...]:
    """Read the first amount, and those that are plainly added to it at once."""
    amounts: list[Points] = []
    end = 0
    for found in islice(DAMAGE.finditer(outcome), _MOST_AMOUNTS):
        is_added = re.fullmatch(r"(?: damage)?,? (?:and|plus|\+) ", outcome[end : found.start()])
        is_later = re.match(r"(?: damage)? (?:at the|when|each|for every)", outcome[found.end() :])
        if is_later or (amounts and not is_added):
            break
        choices = re.search(rf"(?:{TYPE})(?:(?:,? or |, )(?:{TYPE})){{1,8}}", whole)
        types = re.findall(TYPE, found["type"]) or re.findall(TYPE, choices[0] if choices else "")
        if not types:
            break
        amounts.append(Points(found["dice"], "/".join(types), bool(found["mod"])))
        end = found.end()
    worse = re.search(rf"missing any of its hit points, it instead takes ({DIE})", whole)
    if worse and len(amounts) == 1:
        return (
            replace(amounts[0], only_if="target unhurt"),
            replace(amounts[0], dice=worse[1], only_if="target hurt"),
        )
    return tuple(amounts)


def conditions_in(power: Power, outcome: str, whole: str) -> tuple[Lingering, ...]:
    """Read a condition and how it ends. One with no known end is left out, unless it is prone."""
    found = _CONDITION.search(outcome)
    if not found:
        return ()
    name, after = found[1], outcome[found.end() :]
    if name == "prone":
        return () if "incapacitated" in after else (Lingering(name),)
    ends = next((end for words, end in _UNTIL.items() if words in after), Ends.DURATION)
    lasts = re.search(r"for (\d{1,2}) (min|hour)", after)
    minutes = int(lasts[1]) * (60 if lasts[2] == "hour" else 1) if lasts else 0
    if ends is Ends.DURATION and not (minutes or power.minutes or power.concentration):
        return ()
    repeats = re.search(
        r"end of each of (?:its|the [\w ]{1,30}'s) turns|save ends|repeats? (?:the )?save each turn", whole
    )
    saves_when_hurt = re.search(r"(?:time|whenever) (?:it|the target) takes damage", whole)
    ends_when_hurt = re.search(r"takes any damage|allies (?:deals? )?damage|anything harmful", whole)
    can_escape = name in ("restrained", "grappled") and "check against your spell save dc" in whole
    return (
        Lingering(
            name,
            ends=ends,
            minutes=minutes,
            repeats_save=bool(repeats) and ends is Ends.DURATION and "three" not in whole,
            escape_dc=-1 if can_escape else 0,
            ends_on=("damage save",) if saves_when_hurt else ("damage",) if ends_when_hurt else (),
        ),
    )
