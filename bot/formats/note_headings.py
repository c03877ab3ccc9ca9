"""Tells what a note's heading or file name is: a name, an aspect of something, a group, or the mark of a secret."""

import re

import regex

from bot.domain.state import EntityKind
from bot.domain.words import fold
from bot.engine.text import one_line

GROUPS = {
    **dict.fromkeys(("people", "characters", "npcs", "cast"), EntityKind.PERSON),
    **dict.fromkeys(("places", "locations", "regions", "cities", "towns"), EntityKind.PLACE),
    **dict.fromkeys(("items", "artifacts", "artefacts", "treasure"), EntityKind.ITEM),
}
_ASPECT_WORDS = """
    ability about action additional agenda alias ally appearance atmosphere attack attitude background backstory
    basic behavior behaviour belief bio biography bond climate clue combat connection contact culture current debt
    demographic desc description detail dislike dm economy enemy equipment fact family fear feature flaw friend gear
    general geography gm goal government habit hidden history hook ideal idea identity info information intro
    introduction inventory key knowledge layout lie like link location look lore manner mannerism misc miscellaneous
    motivation motive need note notable occupation only origin other overview past personality physical plan plot
    population possession present private profile quest quirk quote reference related relation relationship
    reputation role roleplay roleplaying rumor rumour secret skill speech spoiler stat statistic status story
    strength summary tactic timeline tip todo trait trivia truth twist voice want weakness what know also see block
    eye for he she they it his her their and of the s
"""
_ASPECTS = frozenset(_ASPECT_WORDS.split())
_GM = r"(?:[gd]ms?|(?:game|dungeon) ?masters?)"
# These two are matched against a heading's words, in lower case and with no punctuation.
_SECRET = re.compile(
    rf"\b(?:secrets?|spoilers?|confidential|{_GM}(?:notes|only|secrets)?|behind the screens?"
    r"|(?:keeper|referee|narrator|storyteller|host)(?: s)?(?: eyes)? only|(?:keeper|referee) (?:notes|info\w*)"
    r"|(?:do not|don t|dont|never) (?:share|show|read|reveal|tell)|not for (?:the )?(?:players?|pcs|party)"
    r"|(?:players|pcs|party) (?:do not|don t|doesn t|must not|should not) (?:know|read|see)"
    r"|(?:hidden|hide|kept|keep) from|no players|players keep out"
    r"|(?:true|real) identity|really (?:happened|going on))\b"
    r"|^(?:the |plot )?(?:truth|twists?)$"
)
_NO_SECRET = re.compile(r"\b(?:(?:no|non|not|without) (?:a )?(?:secrets?|spoilers?)|spoiler free)\b")
# Unlike "Secret", these begin many names: Hidden Valley, Private Hobb.
_WEAKLY_SECRET = re.compile(r"\b(?:hidden|private)\b", re.IGNORECASE)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[\"“][^\"“”]*[\"”]")
_DIVIDER = re.compile(r"(, | [-/] |: |[–—|·•：])")
_DECORATION = regex.compile(
    r"[\p{Extended_Pictographic}\p{So}\p{Sk}\uFE0F\u200D~]|(?<!\S)#\w+|^\d+[.)] |^0\d+ "
)
# What people add to a name to say what kind of note it is.
_KIND = (
    rf"(?:notes?|npc|pc|character|sheet|profile|bio|backstory|background|lore|info|secrets?|{_GM}|only"
    r"|draft|final|wip|v\d+)"
)
_KIND_BEFORE = re.compile(rf"^(?:(?:{_KIND}[ -])+(?:on|about|for|of) |(?:npc|pc|about)[ -])", re.IGNORECASE)
_KIND_AFTER = re.compile(rf"(?:['’]s)?(?:[ -]{_KIND})+$", re.IGNORECASE)
_EPITHET = re.compile(r"(?<=\w) (?=the )")
_JOINED_WORDS = re.compile(r"[A-Z][a-z]{2,}(?:[A-Z][a-z]+)+")
# Words that say nothing of what a note is about.
_LABEL = re.compile(
    rf"{_KIND}|my|new|the|world|campaign|session|setting|untitled|readme|index|file|text|document|message"
    r"|chapter|part|place|item|faction|monster|villain|\d+|\W"
)
_LONGEST = 200
_MOST_PARTS = 4


def is_aspect(heading: str) -> bool:
    """Whether a heading is made of words such as Looks, History and Plot Hooks, which fit any subject."""
    words = _words(heading)
    if _SECRET.search(words):  # "GM only: the truth" names nothing
        return all(map(_is_aspect_word, _SECRET.sub("", words).split()))
    # The Key is a thing.
    return words.split()[:1] not in ([], ["the"]) and all(map(_is_aspect_word, words.split()))


def is_general(heading: str) -> bool:
    """Whether a heading names no one thing."""
    return is_aspect(heading) or fold(heading) in GROUPS or not fold(heading)


def is_secret(heading: str) -> bool:
    """Whether a heading keeps players out. In doubt it does: a file can be revealed, but not unread."""
    if "||" in heading or _SECRET.search(_NO_SECRET.sub("", _words(heading))):
        return True
    parts = [*_BRACKETED.findall(heading), *_DIVIDER.split(heading)]
    return any(_WEAKLY_SECRET.search(part) and is_aspect(part) for part in parts)


def says_nothing(name: str) -> bool:
    """Whether it is a name such as "notes" or "Session 3", which would fit any note."""
    words = re.sub(r"(?<=[a-z]{2})(?=\d)", " ", fold(name)).split()
    return len(name) < 2 or fold(name) in GROUPS or all(map(_LABEL.fullmatch, words))


def names_in(heading: str) -> list[str]:
    """What people would call the thing under a heading such as "🐟 Odo Fenn (NPC)" or "Odo Fenn, the eel man"."""
    bare = _DECORATION.sub(" ", heading[:_LONGEST])
    parts = _DIVIDER.split(_BRACKETED.sub(" ", bare) if _words(_BRACKETED.sub("", bare)) else bare)
    names: list[str] = []
    for divider, written in zip(["", *parts[1::2]], parts[::2][:_MOST_PARTS], strict=False):
        part = one_line(written).strip('()[]"“” ')
        # After the name, "deceased" or ", Fisher" only describes it.
        is_name = not names or part.lower().startswith("the ") or (divider != ", " and not part.islower())
        if is_name and not (says_nothing(part) or is_general(part)):
            names.append(part)
    return names


def names_in_title(title: str) -> list[str]:
    """The names in a note's title or file name, which has further forms, as in "Notes on Odo Fenn" and "OdoFenn"."""
    names = []
    for part in names_in(title):
        name = _KIND_AFTER.sub("", _KIND_BEFORE.sub("", part))
        first = _EPITHET.split(name)[0]
        names += [name, first if first.istitle() and " " in first else ""]
        if _JOINED_WORDS.fullmatch(name):
            names.append(re.sub(r"(?<=.)(?=[A-Z])", " ", name))
    return [name for name in names if not (says_nothing(name) or is_general(name))]


def _words(heading: str) -> str:
    return " ".join(word for word in fold(heading).split() if word.isalpha())


def _is_aspect_word(word: str) -> bool:
    return bool(_ASPECTS & {word, word.removesuffix("s"), word.removesuffix("es"), word.replace("ies", "y")})
