"""The clauses that say what a power costs, whom it reaches, and what is rolled."""

import re

from bot.engine.rules.dnd5e.stat_reading.draft import Clauses, MonsterDraft, add_to
from bot.engine.rules.dnd5e.stat_reading.numbers import COUNT, number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import (
    ABILITY,
    CONDITION,
    CREATURE_TYPE,
    SIZE,
    TARGET,
    USER,
)

ROLLS = Clauses()
COSTS = Clauses()  # which may also stand in brackets after the name

_SAVED = rf"(?P<ability>{ABILITY}(?:(?:/| or ){ABILITY})?)"
_TYPES = rf"{CREATURE_TYPE}s?(?:(?:/|, |,? or |,? and ){CREATURE_TYPE}s?){{0,13}}"
_NEW_CLAUSE = re.compile(r"(?:[;.]| and| then| plus) (?:an? )?$")
_LESSENS = re.compile(r"\b(?:half|halves|negates?|no damage)\b")
_HIT, _FAILURE = re.compile(r"\bhit:"), re.compile(r"\b(?:failure:|first failure)")


@COSTS.reads(r"recharges?:?(?: on)?(?: a)? (\d+)(?: ?(?:-|to|or) ?6|\+)?")
def _recharge(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["recharge"] = number(found[1], "recharge")


@COSTS.reads(
    rf"({COUNT})(?: times)?(?: ?/ ?| per | a )(?:day|(?:short |long )?rest)(?: each)?",
    r"recharges? after (a) (?:short or long|short|long) rest",
)
def _per_day(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["per_day"] = number(found[1], "count")


@COSTS.reads(r"costs (\d+)(?: actions?)?", r"(\d+) actions")
def _cost(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["cost"] = max(1, number(found[1], "count"))


@COSTS.reads(
    r"once (?:a|per) round", rf"{USER} can't take this action again until the start of its next turn"
)
def _once_a_round(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["once_a_round"] = True


@ROLLS.reads(
    rf"(?P<death>on (?:dying|death)|(?:{USER} explodes )?when (?:it|{USER}) dies(?:, it explodes)?)",
    rf"(?P<hit>when hit in melee|a creature that (?:touches {USER} or )?hits (?:it|{USER}) "
    r"with a melee attack(?: roll)?)",
    r"(?P<damaged>when damaged)",
)
def _trigger(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if not draft.steps:
        draft.power["trigger"] = found.lastgroup
    return not draft.steps


@ROLLS.reads(
    rf"(?P<always>each round)|at the (?:start|end) of each of (?:its|{USER}'s) turns(?=, (?:each|any) )",
    r"(?:any|each|a) (?:(?P<foe>enemy)|creature) that starts its turn",
    r"that starts its turn",
)
def _aura(draft: MonsterDraft, found: re.Match[str]) -> bool:
    parts = found.groupdict()
    if not (draft.is_trait or (parts.get("always") and not draft.steps)):
        return False
    draft.power["trigger"] = "turn"
    if parts.get("foe"):
        draft.power["chooses"] = True
    return True


@ROLLS.reads(
    r"(?P<kind>melee or ranged|melee|ranged)(?: weapon| spell)?(?: attack)?(?: roll)?[:,]? (?P<by>[+-]\d+)(?: to hit)?",
    r"(?P<by>[+-]?\d+) to[ -]hit",
    r"^(?P<by>[+-]\d+) (?P<kind>melee|ranged)(?: weapon| spell)?(?: attack)?",
    r"(?:attack(?: roll| bonus)?|atk|to[ -]hit):? (?P<by>[+-]\d+)(?: to hit)?",
    r"^(?P<by>[+-]\d+)(?! (?:to|ac|bonus|penalty)\b)(?: attack)?",
)
def _attack(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if "to_hit" in draft.power:  # another attack, whose damage is not this one's
        draft.part, draft.has_more = "unread", True
        return True
    draft.power["to_hit"] = number(found["by"], "bonus")
    if found.groupdict().get("kind") == "ranged":
        draft.power.setdefault("range", 0)
    _roll(draft, found, attack=True)
    return True


@ROLLS.reads(
    rf"{_SAVED}(?: save)?[:,]? \(?dc (?P<dc>\d+)(?!\d| plus| ?\+)\)?(?: save)?",
    rf"dc (?P<dc>\d+) {_SAVED}(?: save|(?! \([a-z ]+\) check| check| and succeed))",
    rf"save:? {_SAVED}(?: dc)? (?P<dc>\d+)",
    rf"{_SAVED} save (?P<dc>\d+)",
)
def _save(draft: MonsterDraft, found: re.Match[str]) -> None:
    ability = "/".join(re.findall(ABILITY, found["ability"])).upper()
    _roll(draft, found, save=ability, dc=number(found["dc"], "DC"))


def _roll(draft: MonsterDraft, found: re.Match[str], **roll: object) -> None:
    """Begin a step with its roll, unless what the roll is for came first.

    In `1d8; STR save DC 13: prone` the save has an outcome of its own, and so is not against the damage.
    """
    rest = found.string[found.end() :]
    is_apart = (
        "save" in roll
        and _NEW_CLAUSE.search(found.string, 0, found.start())
        and re.search(CONDITION, rest)
        and not _LESSENS.search(rest)
    )
    if draft.steps and not (is_apart or draft.step.get("attack") or draft.step.get("save")):
        draft.step.update(roll)
    else:
        draft.begin_step(**roll)
    outcome = _HIT if "attack" in roll else _FAILURE
    draft.part = "aim" if outcome.search(found.string, found.end()) else "outcome"


@ROLLS.reads(r"reach:? (\d+)(?: ft)?", r"(\d+) ft reach")
def _reach(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["reach"] = number(found[1], "distance")


@ROLLS.reads(r"ranged?:? (\d+)(?: ft)?(?:/\d+)?(?: ft)?", r"(\d+)(?:/\d+)? ft range", r"(\d+)/\d+ ft")
def _range(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["range"] = number(found[1], "distance")


@ROLLS.reads(r"ranged")
def _ranged(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power.setdefault("range", 0)


@ROLLS.reads(
    r"(?P<feet>\d+) ft(?:[ -]long)?(?:,? (?:by )?\d+ ft[ -]wide)? (?:cone|line|cube|area|sphere)"
    r"(?: that is \d+ ft wide)?",
    r"(?P<feet>\d+) ft[ -]radius(?:, \d+ ft[ -](?:high|tall))?(?: sphere| cylinder)?",
    r"(?:line|cone)(?: of [a-z]+)?(?: that is| of)? (?P<feet>\d+) ft(?: long)?(?: and \d+ ft wide)?",
    r"(?P<feet>\d+) ft (?P<around>emanation|aura|around the user|around it)",
)
def _area(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power.setdefault("area", number(found["feet"], "distance"))
    if found.groupdict().get("around"):
        draft.power["around_user"] = True


@ROLLS.reads(r"(?:^|(?<=, ))(\d+) ft(?=,|$)")
def _bare_distance(draft: MonsterDraft, found: re.Match[str]) -> None:
    feet = number(found[1], "distance")
    draft.power["reach" if feet <= 15 and "range" not in draft.power else "range"] = feet


@ROLLS.reads(rf"within (\d+) ft(?: of (?:it|itself|{USER}(?=[.,]| and| must| takes| that| while)))?")
def _within(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if draft.given or (draft.steps and draft.step["damage"]):
        return False
    feet = number(found[1], "distance")
    before = found.string[max(0, found.start() - 80) : found.start()].rpartition(".")[2]
    if "area" not in draft.power and re.search(r"\b(?:each|any|all|every|creatures|everyone)\b", before):
        draft.power.update(area=feet, around_user="range" not in draft.power)
    else:
        draft.power.setdefault("reach" if feet <= 10 and "area" not in draft.power else "range", feet)
    return True


@ROLLS.reads(rf"(one|each) (?:({SIZE}) or smaller )?creature in {USER}'s (?:destination )?space")
def _in_its_space(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power.update({"reach": 5} if found[1] == "one" else {"area": 5, "around_user": True})
    draft.largest = found[2] or ""


@ROLLS.reads(rf"each enemy|enemies|chosen targets|of (?:its|{USER}'s) choice")
def _chooses(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["chooses"] = True


@ROLLS.reads(rf"up to ({COUNT}) (?:targets|creatures)")
def _targets(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.power["targets"] = max(1, number(found[1], "count"))


@ROLLS.reads(rf"one ({SIZE}) or smaller")
def _size_aimed_at(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.largest = found[1]


@ROLLS.reads(
    rf"if {TARGET} is (?:a )?(?P<size>{SIZE}) or smaller(?: creature)?"
    rf"(?P<charge> and {USER} moved \d+\+ ft straight toward it immediately before the hit)?"
)
def _if_small_enough(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.sentence.update(largest=found["size"], charge=bool(found["charge"]))


@ROLLS.reads(r"\(after a charge\)")
def _after_a_charge(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.begin_step(only_if="charge")


@ROLLS.reads(
    rf"if {TARGET} is an? (?:creature (?:that isn't|other than) an? (?:elf or )?|non-)(?P<spares_types>{_TYPES})",
    rf"if {TARGET} is an? (?P<only_types>{_TYPES})(?=,)",
)
def _if_of_type(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.next_step[str(found.lastgroup)] = tuple(re.findall(CREATURE_TYPE, found[str(found.lastgroup)]))
    draft.has_more |= "elf" in found[0]


@ROLLS.reads(
    rf"(?:isn't an? |not |non-)(?P<spares_types>{_TYPES})",
    rf"(?:one|each|any) (?P<only_types>{_TYPES})",
    rf"(?P<only_types>{_TYPES}) only",
)
def _of_type(draft: MonsterDraft, found: re.Match[str]) -> None:
    add_to(draft.step, str(found.lastgroup), *re.findall(CREATURE_TYPE, found[str(found.lastgroup)]))


@ROLLS.reads(rf"(?:(?<=\()|(?<=, ))if ({CONDITION}(?: or {CONDITION}){{0,5}})(?=[),])")
def _needs(draft: MonsterDraft, found: re.Match[str]) -> None:
    if found.string[: found.start()].endswith("; ("):
        draft.begin_step()
    add_to(draft.step, "needs", *re.findall(CONDITION, found[1]))


@ROLLS.reads(rf"({CONDITION})(?: by {USER}(?=[.,]| within| \())?")
def _aimed_at_those_who_are(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if draft.part == "aim":
        add_to(draft.step, "needs", found[1])
    return draft.part == "aim"


@ROLLS.reads(rf"one creature ({CONDITION}) by (?:it|{USER})(?= must)")
def _one_who_is(draft: MonsterDraft, found: re.Match[str]) -> None:
    add_to(draft.next_step, "needs", found[1])


@ROLLS.reads(rf"if the target can see {USER}(?=,)")
def _if_it_sees(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.has_more = True


@ROLLS.reads(r"on a (?:failed save|failure|fail)")
def _on_a_failure(draft: MonsterDraft, found: re.Match[str]) -> None:
    if any(given.get("repeats_save") for given in draft.given):
        draft.part = "second failure"


@ROLLS.reads(r"if at (\d+) hp or less")
def _only_up_to(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.step["only_up_to"] = number(found[1], "HP")


@ROLLS.reads(
    rf"(?:that )?(?:{USER}|it) can see",
    rf"originating from {USER}(?=[.,]| takes| that| at| when| while)",
    r"(?:centered on|originating from) (?:a|that) point",
    rf"if {TARGET} is a creature(?=,)",
    r"is subjected to the following effect|must make the following save",
    r"(?:in|within) (?:that|the) (?:area|line|cone)",
    rf"{USER} (?:exhales|breathes|spits) [a-z ]{{1,30}}?(?= in an? \d)",
    r"on a hit",
)
def _says_nothing_more(draft: MonsterDraft, found: re.Match[str]) -> None:
    pass
