"""The clauses that say what a power does at once: damage, healing, and the spells or attacks that it stands for."""

import re
from dataclasses import replace
from typing import Any

from bot.domain.dnd5e.powers import Points
from bot.engine.rules.dnd5e.spells import find_spell
from bot.engine.rules.dnd5e.stat_reading.draft import Clauses, MonsterDraft, add_to
from bot.engine.rules.dnd5e.stat_reading.numbers import COUNT, DICE, dice, number
from bot.engine.rules.dnd5e.stat_reading.vocabulary import DAMAGE_TYPE, TARGET, USER, named

OUTCOMES = Clauses()
HALF = Clauses()  # all that is read of what a successful save does

_TYPE = rf"{DAMAGE_TYPE}(?:/{DAMAGE_TYPE}){{0,12}}"
_EACH_TURN = rf"(?:each turn|per turn|at the (?:start|end) of each of (?:its|the target's|{USER}'s) turns)"
_ONLY_IF = {
    "advantage": rf"with advantage|if (?:the attack roll|{USER}) had advantage(?: on the attack roll)?",
    "bloodied": rf"if bloodied|if {USER} (?:is bloodied|has half of its hp or fewer)",
    "not bloodied": "if not bloodied",
    "target hurt": "if the target is hurt",
    "target unhurt": "if the target is unhurt",
    "charge": "after a charge",
}
_WHEN = "|".join(f"(?P<{name.replace(' ', '_')}>{pattern})" for name, pattern in _ONLY_IF.items())
_LATER_EACH_TURN = re.compile(rf"(?: (?:plus|\+|and) {DICE} {_TYPE}(?: damage)?){{0,3}} {_EACH_TURN}")
_ON_CONDITION = re.compile(r" (?:if|when|for every|for each|against|while|at the end of every)\b")


@OUTCOMES.reads(rf"(?:{USER} |it )?(?:gains? )?({DICE}) temp hp")
def _temp_hp(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.step["temp_hp"] = Points(dice(found[1]))


@OUTCOMES.reads(rf"heals?(?: for)? ({DICE})(?: hp)?", rf"(?:{USER} |it )?regains ({DICE}) hp")
def _healing(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if draft.has_rolled or (draft.is_trait and draft.has_more):
        return False  # it would be the target who was healed, or it is not known when
    draft.step["healing"] = Points(dice(found[1]))
    return True


@OUTCOMES.reads(rf"loses? ({DICE}) hp {_EACH_TURN}")
def _bleeding(draft: MonsterDraft, found: re.Match[str]) -> None:
    _add_each_turn(draft, Points(dice(found[1])))


def _add_each_turn(draft: MonsterDraft, amount: Points) -> None:
    """Make damage part of the condition that the sentence is about, or else of the last one given."""
    lasting = [given for given in draft.given if given["name"] != "prone"]
    add_to(draft.sentence.get("host") or (lasting[-1] if lasting else draft.host()), "each_turn", amount)


@OUTCOMES.reads(
    rf"(?P<instead>or )?(?P<dice>{DICE})(?: (?P<type>{_TYPE})(?: damage)?| damage)(?: (?:{_WHEN}))?",
    rf"(?P<instead>or )?(?P<dice>\d*d\d+(?:[+-]\d+(?![\dd]))?)(?P<type>)"
    rf"(?=$|[,;.)+]| [+(·]| plus| and an? | {_EACH_TURN})",
)
def _damage(draft: MonsterDraft, found: re.Match[str]) -> None:
    only_if: Any = next((name for name in _ONLY_IF if found.groupdict().get(name.replace(" ", "_"))), "")
    amount = Points(dice(found["dice"]), found["type"] or "", only_if=only_if)
    is_each_turn = draft.sentence.get("each_turn") or _LATER_EACH_TURN.match(found.string, found.end())
    if is_each_turn and (draft.steps or not draft.is_trait):
        _add_each_turn(draft, amount)
    elif found["instead"] and draft.step["damage"]:
        _other_damage(draft, amount)
    elif _ON_CONDITION.match(found.string, found.end()) and not draft.is_trait:
        draft.has_more = True
    elif draft.has_more and found["type"] == "":
        return  # bare dice among unknown words may count anything
    else:
        draft.step["damage"] += (
            replace(amount, only_if="charge") if draft.sentence.get("charge") else amount,
        )


def _other_damage(draft: MonsterDraft, amount: Points) -> None:
    """Take in `or so much if…`, where the record can say it."""
    *earlier, usual = draft.step["damage"]
    if amount.only_if in ("bloodied", "target hurt"):
        otherwise = "not bloodied" if amount.only_if == "bloodied" else "target unhurt"
        draft.step["damage"] = (*earlier, replace(usual, only_if=otherwise), amount)
        return
    (few, _, kind), (many, _, same) = usual.dice.partition("d"), amount.dice.partition("d")
    if amount.only_if and kind and kind == same and int(many) > int(few):
        extra = f"{int(many) - int(few)}d{re.split('[+-]', kind)[0]}"
        draft.step["damage"] += (replace(amount, dice=extra),)
    else:
        draft.has_more = True


@OUTCOMES.reads(_EACH_TURN)
def _each_turn(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if any("each_turn" in given for given in draft.given):
        return True
    draft.sentence["each_turn"] = bool(draft.given) and found.string.startswith(", ", found.end())
    return bool(draft.sentence["each_turn"])


@HALF.reads(
    r"half(?: as much| the)?(?: damage)?(?: only)?"
    r"(?: on (?:a )?(?:success(?:ful (?:one|save))?|save|miss))?(?! (?:its|of|speed))"
)
def _half(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if not draft.steps or not (draft.step.get("save") or found[0].endswith("miss")):
        return False
    before = draft.steps[-2]["damage"] if len(draft.steps) > 1 else ()
    if not draft.step["damage"] and len(before) > 1:  # `1d6 piercing plus 2d6 poison (CON DC 12 half)`
        draft.steps[-2]["damage"], draft.step["damage"] = before[:-1], before[-1:]
    draft.step["half"] = True
    return True


@OUTCOMES.reads(
    r"(?:the target's |its )?hp maximum (?:decreases|is reduced) by an amount equal to the (?:[a-z]+ )?damage taken",
    r"hp maximum falls as much",
)
def _lowers_maximum(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.step["lowers_maximum"] = True


@OUTCOMES.reads(
    rf"{USER} regains (?:hp equal to (half )?(?:that amount|the damage(?: dealt)?)|(?:(half)|all) of it)",
    r"(?:heals|regains)(?: for)? (?:(half)|all)(?: of)? the damage()",
)
def _drains(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.step["drains"] = "half" if found[1] or found[2] else "all"


@OUTCOMES.reads(
    rf"if {TARGET} has (\d+) hp or fewer, it dies\. (?:it )?otherwise",
    r"dies at (\d+) hp or less(?:, or else)?",
)
def _kills(draft: MonsterDraft, found: re.Match[str]) -> None:
    draft.step["kills_up_to"] = number(found[1], "HP")


@OUTCOMES.reads(
    rf"(?:{USER} |it )?(?:uses spellcasting to cast|casts|can (?:innately )?cast) (?:the )?(?=[a-z])"
)
def _casts(draft: MonsterDraft, found: re.Match[str]) -> bool:
    draft.sentence["casts"] = True
    return True


@OUTCOMES.reads(r"\(level (\d+)(?: version)?\)|at level (\d+)")
def _slot(draft: MonsterDraft, found: re.Match[str]) -> bool:
    if "casts" in draft.power:
        draft.power.setdefault("slot", number(found[1] or found[2], "spell level"))
    return "casts" in draft.power


@OUTCOMES.reads(
    r"requiring no [a-z ]{1,30} components",
    r"using (?:the same spellcasting ability as spellcasting|[a-z]+ as (?:the )?spellcasting ability)",
    r"\(spell save dc \d+(?:, \+\d+ to hit with spell attacks)?\)",
    r"spell|on itself",
)
def _of_casting(draft: MonsterDraft, found: re.Match[str]) -> bool:
    return "casts" in draft.power


def read_spell_name(draft: MonsterDraft, text: str, at: int) -> int:
    """Take in the spell whose name starts here, after `casts`. Give where the name ends, or 0 if there is none."""
    ends = [word.end() for word in re.finditer(r"[a-z'/]+", re.split(r"[,.;(·]", text[at : at + 60])[0])]
    for end in reversed(ends):
        if spell := find_spell(text[at : at + end]):
            add_to(draft.power, "casts", spell.name)
            return at + end
    return 0


@OUTCOMES.reads(
    rf"(?:{USER} |it )?makes (?P<count>{COUNT}) (?P<names>[a-z' -]{{1,70}}?)(?=\.?$)",
    rf"(?:(?:{USER} |it )?makes |^)(?P<count>{COUNT}) (?P<names>[a-z' -]{{1,70}}?) attacks?",
    rf"(?:{USER} |it )?makes (?P<count>{COUNT}) attacks? with its (?P<names>[a-z' -]{{1,70}})(?=$|[.,])",
    rf"(?:{USER} |it )?uses (?:its )?(?P<names>[a-z' -]{{1,70}}?)(?=$|[.,]| and)",
    r"(?:^|(?<=· )|(?<=, ))(?:(?P<count>\d+) ?[×x] )?(?P<names>[a-z' -]{1,70}?)(?: attack)?(?=$|,| ·)",
)
def _strikes(draft: MonsterDraft, found: re.Match[str]) -> bool:
    names = [named(typed, draft.others) for typed in found["names"].split(" or ")]
    if not all(names) or draft.name in names or draft.has_rolled:
        return False
    count = number(found.groupdict().get("count") or "1", "count")
    draft.power["strikes"] = draft.power.get("strikes", ()) + ("/".join(map(str, names)),) * count
    return True
