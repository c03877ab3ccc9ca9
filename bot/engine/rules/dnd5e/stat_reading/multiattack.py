"""Reads the ways in which a monster can take its Multiattack."""

import re
from collections.abc import Iterable, Sequence

from bot.domain.dnd5e.powers import Power, Timing
from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.stat_reading.numbers import COUNT, number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import evened, named

ATTACKS_LIMIT = 12  # in one way
WAYS_LIMIT = 8
SPELLCASTING = "Spellcasting"

Way = tuple[str, ...]

# A name is put in the text as its place in a list, `<3>`, and a choice as `<3/5>`.
_NAME = r"<[\d/]+>"
_CHOICES = re.compile(
    rf"{_NAME}(?:, {_NAME}){{1,8}}, or {_NAME}"
    rf"|{_NAME}(?:(?: or (?:with )?(?:its |an? )?| ?/ ?){_NAME}){{1,8}}"
    rf"|{_NAME} and {_NAME}(?= in any combination)"
)
_NEXT_WAY = re.compile(
    rf"[.;] (?:or|alternatively|in [a-z]+ form)\b|;|\bor (?=(?:it )?(?:can )?(?:makes?|uses?) |(?!an? ){COUNT}(?:\b|x))"
)
_ITEM = re.compile(
    rf"<(?P<names>[\d/]+)>(?: \(?[×x] ?(?P<times>\d+)(?! ?<)| (?P<adverb>twice|thrice))?|\b(?P<count>{COUNT})(?:\b|x)"
)
_REPLACES = re.compile(
    rf"replace (?:(?P<count>any|the|{COUNT}) )?(?:<(?P<name>\d+)> )?[^<]{{0,40}}?with(?P<rest>.*)"
)


_IN_PLACE_OF = re.compile(
    rf"can (?:use|make) (?:its |one |an? )?({_NAME})(?: attack)? (?:in place|instead) of (?:its )?([^.]{{1,60}})"
)
_LIMIT = re.compile(r", (?:only one of which|each one with)[^.]*")


def read_multiattack(
    text: str, powers: Sequence[Power], spells: Iterable[str]
) -> tuple[tuple[Way, ...], bool]:
    """Give each way, with the plain one first, and whether they are all that the text says."""
    usable = [power for power in powers if power.timing in (Timing.ACTION, Timing.BONUS)]
    names = list(dict.fromkeys([*(power.name for power in usable), SPELLCASTING, *spells]))
    marked = _marked(evened(re.sub("[<>]", "", text)), names)
    sentences = re.split(r"\. (?!or\b|alternatively\b|in [a-z]+ form)", _LIMIT.sub("", marked))
    plain = [s for s in sentences if "replace" not in s and not s.startswith(("if ", "while ", "when "))]
    ways = [way for part in _NEXT_WAY.split(". ".join(plain)) if (way := _way(part, names, usable))]
    swaps = [found for sentence in sentences if (found := _REPLACES.search(sentence))]
    for swap in swaps if ways else ():
        ways += _swapped(ways[0], swap, names)
    if len(ways) > WAYS_LIMIT or any(len(way) > ATTACKS_LIMIT for way in ways):
        raise LongtaleError(
            "A Multiattack can have up to {ways} ways, of up to {attacks} attacks each.",
            ways=WAYS_LIMIT,
            attacks=ATTACKS_LIMIT,
        )
    is_whole = len(plain) + len(swaps) == len(sentences) and not re.search(
        rf"\bif (?!available)|as many| form\b|{_LIMIT.pattern}", marked
    )
    return tuple(dict.fromkeys(ways)), bool(ways) and is_whole and not _lists_a_stranger(marked)


def _marked(text: str, names: list[str]) -> str:
    """Put each name, and each choice between names, in its marked form."""
    places: dict[str, int] = {}
    for place, name in enumerate(names):
        places.setdefault(evened(name), place)
    for form, place in list(places.items()):
        bare = form.partition(" (")[0]
        for other in (bare, f"{bare}s", f"{bare}es", bare.removesuffix("s")):
            places.setdefault(other, place)
    for place, name in enumerate(names[: names.index(SPELLCASTING)]):  # `its stinger` is the Tail Stinger
        if not named(last := name.rpartition(" ")[2], names):
            places.setdefault(f"its {evened(last)}", place)
    forms = "|".join(map(re.escape, sorted(filter(None, places), key=len, reverse=True)))
    # A monster's own name is no power, as in `The flying sword makes…`.
    text = re.sub(r"^the [a-z' -]{1,40}? (?=makes|can|uses|attacks)", "", text)
    text = re.sub(rf"(?<![a-wyz])(?:{forms})(?![a-z])", lambda found: f"<{places[found[0]]}>", text)
    text = re.sub(rf"<{names.index(SPELLCASTING)}> to cast | \(level \d version\)|\([a-c]\) ", "", text)
    text = re.sub(r"casts (?:one|a) spell", f"<{names.index(SPELLCASTING)}>", text)
    text = text.replace(", each of which it can replace", ". it can replace any attack")
    text = _IN_PLACE_OF.sub(r"can replace \2 with \1", text)
    return _CHOICES.sub(lambda found: f"<{'/'.join(re.findall(r'[0-9]+', found[0]))}>", text)


def _way(text: str, names: list[str], powers: Sequence[Power]) -> Way:
    way: list[str] = []
    count = 0
    for item in _ITEM.finditer(text):
        if item["count"]:
            count = number(item["count"], "count")
            continue
        times = item["times"] or item["adverb"]
        choice = "/".join(names[int(place)] for place in item["names"].split("/"))
        way += [choice] * (number(times, "count") if times else count or 1)
        count = 0
    if count and re.search(
        rf"{COUNT}(?: melee| ranged| weapon)* attacks|^{COUNT}$", text
    ):  # and it does not say which
        attacks = [power for power in powers if power.effects and power.effects[0].attack]
        if ("melee" in text) != ("ranged" in text):
            attacks = [power for power in attacks if (power.reach if "melee" in text else power.range)]
        way += ["/".join(power.name for power in attacks)] * count if attacks else []
    return tuple(way)


def _swapped(way: Way, swap: re.Match[str], names: list[str]) -> list[Way]:
    """List the ways that come of `It can replace one attack with…`."""
    others = [
        names[int(place)] for marks in re.findall(_NAME, swap["rest"]) for place in marks[1:-1].split("/")
    ]
    if swap["count"] == "any":
        return [tuple("/".join([name, *others]) for name in way)] if others else []
    count = 1 if swap["count"] in (None, "the") else number(swap["count"], "count")
    kept = list(way)
    for _ in range(min(count, len(way))):
        given_up = names[int(swap["name"])] if swap["name"] else None
        del kept[kept.index(given_up) if given_up in kept else -1]
    return [(*kept, other) for other in others]


def _lists_a_stranger(marked: str) -> bool:
    """Say whether a plain list, `Bite, Claw, Tail`, names a power that the monster lacks."""
    is_prose = re.search(r"\b(?:makes?|uses?|attacks?)\b", marked)
    return not is_prose and any(
        "<" not in item and not item.isdigit() for item in re.split(r", | and ", marked)
    )
