"""The clauses that leave something on a target: conditions, penalties, and how each of them ends."""

import re
from typing import Any

from bot.domain.dnd5e.powers import Ends, Modifier, Points
from bot.engine.rules.dnd5e.stat_reading.draft import Clauses, MonsterDraft, add_to
from bot.engine.rules.dnd5e.stat_reading.numbers import COUNT, DICE, dice, number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import ABILITY, CONDITION, SIZE, TARGET, USER

LASTING = Clauses()

BURNING = Points("1d4", "fire")  # each turn, by the rules' hazard

_MINUTES = {"min": 1, "hou": 60, "day": 1440}
_NOUNS = {"grapple": "grappled", "curse": "cursed", "poison": "poisoned"}
_ROLLS: dict[str, Any] = {
    "attacks against it": "attacked", "attack rolls": "attack", "attacks": "attack", "ability checks": "check",
    "checks": "check", "saves": "save", "damage rolls": "damage", "damage": "damage", "ac": "ac", "speed": "speed",
}  # fmt: skip
_ROLL = rf"(?:({ABILITY}|concentration) )?({'|'.join(_ROLLS)})"
_ROLL_LIST = rf"{_ROLL}(?:(?: and |, and |, ){_ROLL}){{0,3}}"


@LASTING.reads(
    rf"while (?:it is |it has the )?(?P<name>{CONDITION})(?: condition| in this way)?",
    rf"(?:an?|the) (?P<name>{CONDITION}) (?:target|creature)",
    r"until (?:the|this) (?P<name>grapple|curse|poison) ends",
)
def _while_it_lasts(draft: MonsterDraft, found: re.Match[str]) -> bool:
    host = draft.find(_NOUNS.get(found["name"], found["name"]))
    if host is None:
        return False
    if found[0].startswith("until") and not found.string[: found.start()].endswith(". "):
        for given in [
            given for given in draft.untimed if given is not host
        ]:  # `restrained until the grapple ends`
            draft.given.remove(given)
            draft.untimed.remove(given)
            add_to(host, "counts_as", given["name"])
    draft.sentence["host"] = host
    return True


@LASTING.reads(rf"({CONDITION}) on another failure")
def _worsens(draft: MonsterDraft, found: re.Match[str]) -> None:
    for given in draft.latest():
        given.update(worsens_to=found[1], repeats_save=True)


@LASTING.reads(rf"instead of the {CONDITION} condition", rf"if it is still {CONDITION}")
def _said_already(draft: MonsterDraft, found: re.Match[str]) -> None:
    pass


@LASTING.reads(
    rf"(?:be|becomes?) (?:magically )?(?P<name>{CONDITION})",
    rf"(?P<name>{CONDITION})(?! (?:by|condition ends|target|creature)\b)",
    r"(?:gains )?(?:1|one) (?:level of )?(?P<name>exhaustion)(?: level)?",
    r"receives an infernal (?P<name>wound)",
    rf"{USER} (?P<name>attach)es to (?:it|the target)",
)
def _condition(draft: MonsterDraft, found: re.Match[str]) -> bool:
    name = {"wound": "wounded", "attach": "attached"}.get(found["name"], found["name"])
    host = draft.sentence.get("host")
    if not draft.steps and "trigger" not in draft.power and (draft.is_trait or draft.has_more):
        return False  # it is not known who has it
    if draft.part == "second failure":
        for given in draft.latest():
            given.update(worsens_to=name, repeats_save=True, ends=Ends.DURATION)
            draft.untimed.append(given)
    elif host and name != "prone":
        add_to(host, "counts_as", *{name} - {host["name"]})
    else:
        given = draft.give(name)
        given["on_user"] = draft.sentence.pop("on_user", False)
        if name == "burning":
            given["each_turn"] = (BURNING,)
            draft.has_more |= "starts burning" in found.string or "start burning" in found.string
    return True


@LASTING.reads(r"on the user")
def _on_the_user(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.sentence["on_user"] = True


@LASTING.reads(r"escape(?: dc)? (\d+)")
def _escape(draft: MonsterDraft, found: re.Match[str]) -> bool:
    held = draft.sentence.get("host") or draft.find("grappled") or next(reversed(draft.given), None)
    if held:
        held["escape_dc"] = number(found[1], "DC")
    return bool(held)


@LASTING.reads(rf"up to ({SIZE})")
def _largest(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if draft.given:
        draft.given[-1]["largest"] = found[1]
    return bool(draft.given)


@LASTING.reads(rf"from (?:one of [a-z]+|both(?: of {USER}'s)?|all [a-z]+)(?: front)? [a-z]+")
def _held_by(draft: MonsterDraft, found: re.Match[str]) -> bool:
    return bool(draft.find("grappled"))


@LASTING.reads(
    rf"(?:this effect lasts )?(?:until|before) (?:the )?(?P<edge>start|end) of "
    rf"(?:(?P<own>its |their |(?:the )?target's |)|{USER}'s )(?:next )?turn",
    r"until (?:(?P<own>its)|the user's) next turn(?P<edge> ends)?",
    r"(?:for|before the end of|until the end of) this turn",
    r"for (?:1|one) round(?P<edge>)(?P<own>(?!))?",
)
def _until_a_turn(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if "this turn" in found[0]:
        return _lasts(draft, ends=Ends.THIS_TURN)
    at_the_end = "end" in (found["edge"] or "")
    if found["own"] is None:
        return _lasts(draft, ends=Ends.SOURCE_END if at_the_end else Ends.SOURCE_START)
    return _lasts(draft, ends=Ends.TARGET_END if at_the_end else Ends.TARGET_START)


@LASTING.reads(rf"(?:for |(?<=, )|(?<=\())({COUNT}) (min|hou|day)(?:ute|r)?s?(?! later)")
def _for_a_time(draft: MonsterDraft, found: re.Match[str]) -> bool:
    return bool(draft.untimed) and _lasts(draft, minutes=number(found[1], "duration") * _MINUTES[found[2]])


def _lasts(draft: MonsterDraft, **lasting: object) -> bool:
    """Give a duration to what waits for one, or else to what the sentence goes on to give."""
    for given in draft.untimed:
        given.update(lasting)
    if not draft.untimed:
        draft.sentence["lasting"] = lasting
    draft.untimed = []
    return True


@LASTING.reads(r"after (\d+) minutes?, it succeeds automatically", r"the wound closes after (\d+) minutes?")
def _at_most(draft: MonsterDraft, found: re.Match[str]) -> None:
    for given in draft.latest():
        given["minutes"] = number(found[1], "duration")


@LASTING.reads(
    r"(?:can )?repeats? the save at the end of (?:each of its turns|its next turn)",
    rf"at the end of each of its turns, {TARGET} repeats the save",
    r"(?:at which point|when) it repeats the save",
    r"saves? again each turn|save ends|repeats? (?:the )?save(?: each turn)?(?=$|[.,;)])",
)
def _repeats_save(draft: MonsterDraft, found: re.Match[str]) -> bool:
    draft.has_more |= (
        draft.part == "second failure"
    )  # the record cannot say that the worse one is saved against too
    for given in draft.latest():
        given["repeats_save"] = True
    return bool(draft.latest())


@LASTING.reads(r"ending the (?:effect|condition) (?:on itself )?(?:early )?on a success")
def _ends_on_success(draft: MonsterDraft, found: re.Match[str]) -> None:
    pass


@LASTING.reads(
    rf"(?P<damage>(?:until|this effect ends for the target if) {TARGET} takes (?:any )?damage|damage ends it)",
    r"(?P<damage_save>saves again when damaged|repeats the save whenever it takes damage)",
    r"(?P<attack>attacking or casting ends it)",
    r"(?P<attacked>for one attack)",
    r"(?P<use>once)(?=[,)])",
)
def _ends_on(draft: MonsterDraft, found: re.Match[str]) -> bool:
    for given in draft.latest():
        add_to(given, "ends_on", str(found.lastgroup).replace("_", " "))
    return bool(draft.latest())


@LASTING.reads(
    r"(?P<no_reactions>can't take reactions|no reactions)", r"(?P<no_healing>can't regain hp|no healing)"
)
def _forbids(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if _has_target(draft):
        draft.host()[str(found.lastgroup)] = True
    return _has_target(draft)


@LASTING.reads(
    rf"(?P<user>{USER} has )?(?P<edge>advantage|disadvantage) on the next attack roll it makes",
    r"the next attack roll made against the target (?=before [a-z' ]{1,60} has advantage)",
)
def _next_attack(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if not _has_target(draft):
        return False
    if not found.groupdict():
        _modify(draft, Modifier("attacked", edge=1))
        draft.host()["ends_on"] = ("attacked",)
        return True
    _modify(draft, Modifier("attack", edge=1 if found["edge"] == "advantage" else -1))
    draft.host().update(ends_on=("use",), on_user=bool(found["user"]))
    return True


@LASTING.reads(r"has advantage(?=\.)")
def _has_advantage(draft: MonsterDraft, found: re.Match[str]) -> bool:
    return any(given.get("ends_on") == ("attacked",) for given in draft.given)


@LASTING.reads(r"disadvantage on saves to maintain concentration")
def _shaken(draft: MonsterDraft, found: re.Match[str]) -> bool:
    return _modify(draft, Modifier("save", edge=-1, only=("concentration",)))


@LASTING.reads(rf"disadvantage on ({ABILITY})-based d20 tests?")
def _weakened(draft: MonsterDraft, found: re.Match[str]) -> bool:
    rolls: tuple[Any, ...] = ("attack", "save", "check")
    return _modify(draft, *(Modifier(to, edge=-1, only=(found[1].upper(),)) for to in rolls))


@LASTING.reads(
    rf"(?P<edge>advantage|disadvantage) on (?P<rolls>{_ROLL_LIST})(?! against| made| to )",
    rf"(?P<by>[+-]{DICE})(?: ft| penalty| bonus)? to (?P<rolls>{_ROLL_LIST})",
    rf"subtracts (?P<less>{DICE}) from its (?P<rolls>{_ROLL_LIST})",
    r"(?:the target's |its )?(?P<rolls>speed) (?:decreases|is reduced) by (?P<less>\d+) ft",
    r"(?:its )?(?P<rolls>ac) increases by (?P<by>\d+)",
)
def _changes_rolls(draft: MonsterDraft, found: re.Match[str]) -> bool:
    parts = found.groupdict()
    edge = {"advantage": 1, "disadvantage": -1}.get(parts.get("edge") or "", 0)
    amount = parts.get("by") or (f"-{parts['less']}" if parts.get("less") else "")
    by = amount and ("-" if amount[0] == "-" else "+") + dice(amount.lstrip("+-"))
    changed = [
        Modifier(_ROLLS[roll], by, edge, only=(only.upper() if len(only) == 3 else only,) if only else ())
        for only, roll in re.findall(_ROLL, found["rolls"])
    ]
    return _modify(draft, *changed)


def _modify(draft: MonsterDraft, *modifiers: Modifier) -> bool:
    if not _has_target(draft):
        return False
    host = draft.host()
    add_to(host, "modifiers", *modifiers)
    if draft.sentence.pop("on_user", False):
        host["on_user"] = True
    return True


def _has_target(draft: MonsterDraft) -> bool:
    """Say whether a penalty would be the target's. In a trait, or before a hit, it is about the monster itself."""
    if draft.is_trait:
        return draft.part != "aim" and (draft.has_rolled or not draft.has_more) and bool(draft.steps)
    return draft.part != "aim"
