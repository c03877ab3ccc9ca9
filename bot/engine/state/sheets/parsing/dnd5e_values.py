"""Single values of a 5e sheet as people type them: a number, a score, classes, damage, a counter."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from bot.domain.dnd5e.characters import ClassLevels, Refill
from bot.domain.dnd5e.names import ABILITIES, DAMAGE_TYPES, SKILLS
from bot.domain.dnd5e.powers import Points, Timing
from bot.engine.rules.dnd5e.compiled import closest, key_of
from bot.engine.state.sheets.parsing.stat_lines import plain
from bot.engine.text import clip

ABILITY_NAMES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# They are named here, so that telling a sheet from other text reads none of the rules' data.
CLASS_NAMES = (
    "Barbarian", "Bard", "Cleric", "Druid", "Fighter", "Monk", "Paladin", "Ranger", "Rogue", "Sorcerer", "Warlock",
    "Wizard", "Artificer", "Blood Hunter",
)  # fmt: skip
LINE_LIMIT = 2_000  # characters read of any one line
DICE = r"\d{0,2}[dD][1-9]\d{0,2}"
_ABILITIES = {
    key: short for short, name in zip(ABILITIES, ABILITY_NAMES, strict=True) for key in (short.lower(), name)
}
_SKILLS = {key_of(name): name for name in SKILLS} | {
    "animal": "Animal Handling",
    "sleight": "Sleight of Hand",
    "sleightofhands": "Sleight of Hand",
    "slightofhand": "Sleight of Hand",
}
_CLASSES = {key_of(name): name for name in CLASS_NAMES}
_SHORT_CLASSES = {
    "barb": "Barbarian",
    "sorc": "Sorcerer",
    "wiz": "Wizard",
    "pal": "Paladin",
    "rouge": "Rogue",
}
_NUMBER = re.compile(
    r"([-+]?) ?(\d{1,3}(?:[,. '’]\d{3}){1,2}(?!\d)|\d{1,9})((?: ?[-+] ?\d{1,3}(?![\dd])){0,4})"
)
_LEVEL = re.compile(
    r"\b(?:(?:level|lvl|lv|l)\b[.:]? ?)?(?:(?:lvl|lv|l)(?=\d))?(\d{1,2})(?:st|nd|rd|th)?\b(?:[- ]level)?",
    re.I,
)
_PARTS = re.compile(r"(?:\([^()]{0,100}\)|(?! and )[^/,;&+|])+")
_AMOUNT = rf"(?:{DICE}|\d{{1,3}})(?: ?[-+] ?\d{{1,3}}(?![\ddD])){{0,3}}"
_DAMAGE = re.compile(
    rf"(?<![\w.])({_AMOUNT})(?![\ddD])\)?[ /,]{{0,3}}(?:\([^()]{{0,30}}\) ?)?[(\[]?(?:magical )?([A-Za-z]{{0,11}})"
)
_RIDER = r"(?:sneak(?: attack| atk)?|(?:divine )?smite|hex|hunter['’]?s mark|rag(?:e|ing)|crit(?:ical)?(?: hit)?)\b"
# What the rules add when it applies, named after its amount or before it: `+ 2d6 sneak attack`, `Rage: +2`.
_RIDERS = re.compile(
    rf"(?:(?:\+|plus|[,;(]) ?{DICE}|[,;(] ?\+ ?\d)(?: [a-z]{{3,11}})?(?: (?:with|on|if|when|while|from|w/)(?: a)?)?"
    rf" ?\(?{_RIDER}\)?|\b{_RIDER}:? ?\(?\+? ?(?:{DICE}|\d\b)\)?",
    re.I,
)
# Dice that no plus joins to those before them, and that have a modifier of their own or are for two hands.
_OTHER_WAY = re.compile(
    rf"{DICE}(?: ?[-+] ?\d{{1,3}})?+(?:(?!plus|and\b)[^+&]){{1,40}}?(?<!\w)({DICE})"
    r"(?: ?[-+] ?\d{1,3}(?![\dd])|[ (]{1,2}(?:2 ?-?h|two[- ]hand))",
    re.I,
)
_USES = re.compile(
    r"(?:\b(\d{1,3}) ?/ ?)?\b(\d{1,3}|once|twice) ?(?:x|×|uses?|times?|charges?|points?|dice)?"
    r" ?(?:/|per|a|each|,|\(|;|on a) ?(short or long|short|long|sr|lr|day|dawn|rest)\b",
    re.I,
)
_ODD_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060]")
_TIMINGS = {
    r"bonus action|\b1 ?ba\b|\(ba\)": Timing.BONUS,
    r"\breaction|\b1 ?r\b": Timing.REACTION,
    r"\b(?:1|an|magic) action|\b1 ?a\b|^action|\(action": Timing.ACTION,
}


def plainly_spaced(text: str) -> str:
    """Make every kind of space the plain one, and drop the marks that take no room, as copied text has both."""
    return _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))


def cleaned(text: str) -> str:
    """Give a line without its Markdown, bullets or odd dashes, and no longer than is read."""
    return plain(text[:LINE_LIMIT])


def number_in(text: str) -> int | None:
    """Read the first number: `+3`, `6,500 xp`, `16 (18 with a shield)`, or a sum such as `32-6`."""
    found = _NUMBER.search(cleaned(text))
    if found is None:
        return None
    more = re.findall(r"[-+]\d+", found[3].replace(" ", ""))
    return int(found[1] + re.sub(r"\D", "", found[2])) + sum(map(int, more))


def ability_named(text: str) -> str | None:
    """Tell which ability a name or its short form is."""
    return _ABILITIES.get(key_of(text))


def skill_named(text: str) -> str | None:
    """Tell which skill a name is."""
    return _SKILLS.get(key_of(text))


def score_in(*texts: str) -> int | None:
    """Find an ability's score among its boxes, whichever of them has the score and whichever the modifier.

    None if they hold only a modifier.
    """
    numbers = re.findall(r"(?<![\d.])([-+] ?)?(\d{1,3})", cleaned(" ; ".join(texts)))
    unsigned = [int(digits) for sign, digits in numbers if not sign and int(digits) <= 30]
    signed = [int(sign[0] + digits) for sign, digits in numbers if sign]
    fitting = [each for each in unsigned if (each - 10) // 2 in (*signed, *unsigned)]
    best = max(fitting or unsigned or [0])
    # Alone and unsigned, 3 is likelier to be a modifier than a score.
    return best if best and (best > 5 or fitting) else None


def class_in(text: str) -> str | None:
    """Find the class that some words name, forgiving a slip of spelling."""
    said = re.findall(r"[a-z]+", text.lower())
    pairs = map("".join, pairwise(said))
    exact = [name for key in (*said, *pairs) if (name := _CLASSES.get(key) or _SHORT_CLASSES.get(key))]
    near = (closest(_CLASSES, word) for word in said if len(word) > 5)
    return exact[-1] if exact else next(filter(None, near), None)


def classes_in(text: str) -> list[tuple[ClassLevels, str]]:
    """Read `Fighter 3 / Rogue (Thief) 2` or `5th-level Hill Dwarf Cleric`, with the other words beside each class.

    A level that is not given is 0.
    """
    found: list[tuple[ClassLevels, str]] = []
    text = re.sub(r"(?<=\d) (?=[A-Z][a-z]+ \d)", "/", cleaned(text)[:300])
    text = re.sub(r"(?<=[a-z]{3})(?=\d)|(?<=[a-z]) ?- ?(?=\d)", " ", text).replace(" and ", "/")
    waiting = 0
    for part in _PARTS.findall(text)[:8]:
        number = _LEVEL.search(part)
        level, words = int(number[1]) if number else 0, _LEVEL.sub(" ", part)
        brackets = [each.strip() for each in re.findall(r"\(([^()]*)\)", words) if each.strip()]
        words = re.sub(r"\([^()]*\)", " ", words).strip(" -–—:.")
        name = class_in(words) or next(filter(None, map(class_in, brackets)), None)
        others = " ".join(word for word in words.split() if not (name and _is_of(word, name))).strip(" -–—:")
        if name or (level and others):
            subclass = next((each for each in brackets if class_in(each) != name), "")
            found.append(
                (
                    ClassLevels(clip(name or others, 40), level or waiting, clip(subclass, 60)),
                    others * bool(name),
                )
            )
            waiting = 0
        elif found:  # what follows the comma of `Fighter, level 5` or `Fighter 5, Champion`
            last, beside = found[-1]
            found[-1] = (
                ClassLevels(last.name, last.level or level, last.subclass),
                f"{beside} {others}".strip(),
            )
        else:
            waiting = level
    return found


def _is_of(word: str, name: str) -> bool:
    return word.lower() in name.lower().split() or class_in(word) == name


def damage_in(text: str) -> tuple[Points, ...]:
    """Read damage such as `1d8 + 3 slashing plus 1d6 fire`, `1d8+3/S` or `7 (1d8 + 3) slashing`.

    Another way to wield the weapon, as in `1d8/1d10+3` or `, or 1d10+3 with two hands`, is left out, and so is
    what the rules add by themselves, such as Sneak Attack.
    """
    text = cleaned(text)[:300]
    if first := re.search(DICE, text):
        text = text[: first.end()] + _RIDERS.sub(" ", text[first.end() :])
    text = re.sub(rf"(?<![\w+-])(?<![-+] )\d{{1,3}} ?\((?={DICE})", "(", text)
    text = re.sub(rf"({DICE}) ?\(([-+] ?\d{{1,2}})\)", r"\1\2", text)
    text = re.sub(rf"({DICE}) ?(?:/ ?{DICE}|\({DICE}\))", r"\1", text)
    text = re.sub(
        rf" ?(?:\((?:versatile:? ?)?{DICE}[^()]*\)|/ ?{DICE}(?: ?[-+] ?\d+)?)",
        _if_first(text),
        text,
        flags=re.I,
    )
    text = re.split(r"\bor\b|\bversatile\b|\. ", text, flags=re.I)[0]
    # `1d8 slashing + 3`
    text = re.sub(rf"^({DICE})( [A-Za-z]{{1,11}})( ?[-+] ?\d{{1,2}})(?![\w ]*\w)", r"\1\3\2", text)
    if other := _OTHER_WAY.search(text):
        text = text[: other.start(1)]
    parts = [
        Points(re.sub(r"^d", "1d", found[1].replace(" ", "").lower()), _damage_type(found[2]))
        for found in _DAMAGE.finditer(text)
        if "d" in found[1].lower()
        or (_damage_type(found[2]) and len(found[2]) > 2)
        or found[0] == text.strip()
    ]
    return tuple(parts[:4])


def _if_first(text: str) -> Callable[[re.Match[str]], str]:
    """Dice in brackets are a stat block's, unless they follow other dice with no `plus` between."""

    def kept(found: re.Match[str]) -> str:
        before = text[: found.start()]
        return "" if re.search(DICE, before) and not re.search(r"(?:plus|and|\+) ?$", before) else found[0]

    return kept


def _damage_type(word: str) -> str:
    word = word.lower()
    weapons = {
        "s": "slashing",
        "p": "piercing",
        "b": "bludgeoning",
        "pierce": "piercing",
        "blunt": "bludgeoning",
    }
    begun = (each for each in DAMAGE_TYPES if len(word) > 1 and each.startswith(word) and word != "for")
    return weapons.get(word) or next(begun, "")


def uses_in(text: str) -> tuple[int, Refill, int | None] | None:
    """Read a counter such as `2 / Short Rest` or `1/3 per day`: its uses, when it refills, and what is left."""
    found = _USES.search(text[:LINE_LIMIT])
    if found is None:
        return None
    uses = {"once": 1, "twice": 2}.get(found[2].lower()) or int(found[2])
    is_short = found[3].lower().startswith(("s", "rest"))
    return uses, Refill.SHORT_REST if is_short else Refill.LONG_REST, int(found[1]) if found[1] else None


def timing_in(text: str) -> Timing | None:
    """Find what some words say that a thing takes to use."""
    return next((timing for said, timing in _TIMINGS.items() if re.search(said, text, re.I)), None)


def unique(names: Iterable[str]) -> tuple[str, ...]:
    """List names once each, in their order."""
    return tuple(dict.fromkeys(filter(None, names)))
