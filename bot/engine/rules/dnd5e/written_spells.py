"""Makes a spell of another book's from a player's own text, in the wording of 2014 or 2024, or a terse note.

It reads only what happens as the spell is cast. Where it is unsure it gives no effects, and the narrator rules.
"""

import re
from dataclasses import replace
from typing import Literal

from bot.domain.dnd5e.powers import Effect, Points, Power, Timing
from bot.domain.dnd5e.spells import Spell
from bot.engine.rules.dnd5e.spell_prose import DAMAGE, DICE, DIE, TYPE, conditions_in, damage_in, sentences_of

_MOST_READ = 6000  # characters. The whole text is kept all the same
_USUAL_RANGE = 60  # feet, if the text only says `within range`
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNT = "|".join(_COUNTS)
_FEET = r"([1-9]\d{0,3})[- ]?(?:foot|feet|ft\b|')"

_SAVE = re.compile(
    r"\b(str|dex|con|int|wis|cha)(?:ength|terity|stitution|elligence|dom|risma)? (?:saving throw|save)\b"
)
_ATTACK = re.compile(r"\b(?:melee|ranged) spell attack\b|^(?:spell attack|\+\d{1,2} to hit)\b")
_SMITE = re.compile(r"next time you hit|as you hit|^the target (?:hit by the strike )?takes an extra")
_HEALING = re.compile(
    rf"(?:regains? (?:a number of )?hit points equal to|regains?|heals?(?: for)?|restores?) {DICE}"
)
_TEMP_HP = re.compile(rf"{DICE} temp(?:orary)? (?:hit points|hp)")
_OUTCOME = re.compile(
    r"^(?:on (?:a )?(?:hit|fail)|if (?:it|the \w+) (?:hits|fails)|hit:|fail)|on a failed save"
)
_HALF = re.compile(r"half (?:as much|the|that|damage|on)|\bhalves\b|for half|save half")
# Words by which a roll is made only later, or only sometimes.
_LATER = re.compile(
    r"^(?:if(?! the target can (?:hear|see))|while|whenever|at the (?:start|end)|the (?:first|next) time)\b"
    r"|^when (?!you cast|the \w+ appears)"
    r"|, when an? |\b(?:whenever|unwilling|enters|moves (?:in|to|within)"
    r"|(?:starts|ends) its turn|(?:that|who) (?:targets|hits))\b"
    r"|\bcan (?:take|use) (?:a|an|its|your) (?:magic |bonus )?action|\bas an? (?:magic |bonus )?action"
)
_CHOICES = re.compile(
    r"of the following|effects below|at the start of each|\bweapon attack|attack with (?:it|a|the) |\btrigger"
)
_TABLE = re.compile(r"\broll (?:a |1)d\d+ to determine")
_HIGHER = re.compile(r"higher[- ]level|cantrip upgrade|slot level|when you reach|per (?:slot|level)")
_PER_SLOT = re.compile(
    rf"(?:increases? by |\+)({DIE}) (?:for (?:each|every) (?:spell )?slot level|per (?:slot|level))"
)
_AREA = re.compile(
    rf"{_FEET}[- ]?(?:radius|long|(?=sphere|cube|cone|line|emanation|square))|line (?:of \w+ \w* ?)?{_FEET} long"
)
_BESIDE = re.compile(rf"within {_FEET} of (you|that point|a point|it)\b")
_MANY = re.compile(r"\b(?:each|all|every) (?:other )?(?:creature|humanoid|target|enem)|in the area")


def spell_from_text(
    name: str,
    level: int,
    text: str,
    *,
    timing: Timing = Timing.ACTION,
    concentration: bool = False,
    minutes: int = 0,
) -> Spell:
    """Make a spell that keeps its text, with whatever code can be sure of: a roll, damage, healing, a condition."""
    power = Power(
        name=name,
        timing=timing,
        concentration=concentration,
        minutes=minutes,
        has_more=True,
        text=text.strip(),
    )
    sentences = sentences_of(text[:_MOST_READ])
    cut = next((at for at, each in enumerate(sentences) if at and _HIGHER.search(each)), len(sentences))
    power = _with_effects(power, sentences[:cut])
    whole = " ".join(sentences)
    if not power.effects:
        return Spell(power=power, level=level)
    if level:
        return Spell(power=_with_upcasting(power, whole), level=level)
    return Spell(power=power, grows=_growth(whole))


def _with_effects(power: Power, sentences: list[str]) -> Power:
    """Read the first sentence that rolls or heals, if that happens on casting."""
    whole = " ".join(sentences)
    if power.timing is Timing.BONUS and _SMITE.search(whole):
        return _as_smite(power, sentences)
    for at, sentence in enumerate(sentences):
        found = _ATTACK.search(sentence) or _SAVE.search(sentence)
        help_given = None if found else _HEALING.search(sentence) or _TEMP_HP.search(sentence)
        if not (opening := found or help_given):
            continue
        lead = " ".join([*sentences[:at], sentence[: opening.end()]])
        is_readied = at and power.timing is Timing.BONUS and "action" in sentences[at - 1]
        if _LATER.search(sentence[: opening.start()]) or _CHOICES.search(lead) or is_readied:
            return power
        if _TABLE.search(whole) or sentence.startswith("the attacker"):
            return power
        effect = _help(opening) if help_given else _rolled(power, opening, sentences[at:], whole)
        if not effect or (found and power.timing is Timing.LONGER):
            return power
        kind = re.search(r"\b(?:an?|one|each) (humanoid|beast) (?:that |you can|within|in an? )", lead)
        effect = replace(effect, only_types=(kind[1],) if kind else ())
        return _aimed(replace(power, effects=(effect,)), lead, sentence, whole)
    return power


def _as_smite(power: Power, sentences: list[str]) -> Power:
    """Read damage that is added to a hit. A save that follows it is left to the narrator."""
    extra = re.search(r"\bextra (.{0,80})", " ".join(sentences))
    damage = damage_in(extra[1], "") if extra and DAMAGE.match(extra[1]) else ()
    if not damage:
        return power
    return replace(power, trigger="on hit", reach=5, effects=(Effect(damage=damage),))


def _help(found: re.Match[str]) -> Effect:
    amount = Points(found["dice"], adds_ability=bool(found["mod"]))
    return Effect(healing=amount) if found.re is _HEALING else Effect(temp_hp=amount)


def _rolled(power: Power, roll: re.Match[str], sentences: list[str], whole: str) -> Effect | None:
    """Read what a hit or a failed save does, from the roll's own sentence or the one that answers it."""
    is_attack = roll.re is _ATTACK
    answer = next((each for each in sentences[1:4] if _OUTCOME.search(each)), "")
    own = sentences[0][roll.end() :]
    # A terse note may have its damage first, or in a sentence of its own.
    terse = whole if len(whole) < 90 else ""
    for outcome in (own, answer, terse):
        # What follows another save, or a condition of its own, is not this roll's doing.
        outcome = outcome if outcome is terse else re.split(r"\bif (?!it fails|it hits)|\bmust ", outcome)[0]
        damage, gives = damage_in(outcome, whole), conditions_in(power, outcome, whole)
        if damage or gives:
            break
    else:
        return None
    rest = " ".join(sentences[:4])
    half = bool(re.search(r"on a miss[^.]{0,80}half", rest) if is_attack else _HALF.search(rest))
    save = "" if is_attack else roll[1].upper()
    return Effect(attack=is_attack, save=save, damage=damage, half=half and bool(damage), gives=gives)


def _aimed(power: Power, lead: str, sentence: str, whole: str) -> Power:
    """Say how far a power goes, and whom it catches."""
    effect = power.effects[0]
    if power.timing is Timing.REACTION and re.search(r"damaged you|taking damage|damages you", whole):
        power = replace(power, trigger="damaged")
    stated = re.search(rf"(?<! a )\brange:? (?:of )?{_FEET}", whole) or re.search(
        rf"within {_FEET} of you", lead
    )
    stated = stated or re.search(rf"[,;] {_FEET}\.?(?:[,;]|$)", whole)  # as a terse note has it
    is_touch = re.search(r"\byou touch|\byour touch|\btouch\b(?! it)|melee spell attack", lead)
    distance = int(stated[1]) if stated else _USUAL_RANGE
    if effect.save and (spread := _with_area(power, lead, sentence, whole, distance)):
        return spread
    if is_touch and "within range" not in lead and not stated:
        return replace(power, reach=5)
    if not (effect.attack or effect.save) and re.search(r"\byou (?:re)?gain\b", sentence):
        return power
    targets = re.search(rf"(?:up to|choose) ({_COUNT}) (?:willing |other )?(?:creatures|targets)", lead)
    shots = re.search(rf"\b({_COUNT}) (?:\w+ )?(?:rays|beams|bolts|darts)", lead)
    return replace(
        power,
        range=distance,
        targets=_COUNTS[targets[1]] if targets else 1,
        repeats=_COUNTS[shots[1]] if shots and effect.attack and "for each" in sentence else 1,
    )


def _with_area(power: Power, lead: str, sentence: str, whole: str, distance: int) -> Power | None:
    is_terse = "creature" not in whole and "target" not in whole
    if not (is_terse or _MANY.search(sentence)) or re.search(rf"up to (?:{_COUNT}) creatures", lead):
        return None
    said = whole if is_terse else lead
    beside = _BESIDE.search(sentence)
    found = beside or _AREA.search(said.replace("foot-diameter", ""))
    if not found:
        return None
    around_user = bool(re.search(r"emanation|centered on you\b", said)) or bool(beside and beside[2] == "you")
    from_user = around_user or re.search(r"\bcone\b|\bline\b(?! of sight)|originating from you", said)
    return replace(
        power,
        area=int(found[1] or found[2]),
        range=0 if from_user else distance,
        around_user=around_user,
        chooses=bool(re.search(r"(?:creature|creatures) of your choice", sentence)),
    )


def _with_upcasting(power: Power, whole: str) -> Power:
    """Add what each higher slot gives. Dice are added only to an amount that is plainly the one meant."""
    if re.search(r"(?:target|affect) one additional \w+ for each", whole) and not power.area:
        power = replace(power, targets_per_slot=1)
    if power.repeats > 1 and re.search(r"one (?:additional|more) \w+ for each", whole):
        power = replace(power, repeats_per_slot=1)
    gain = _PER_SLOT.search(whole)
    if not gain:
        return power
    subject = whole[: gain.start()].rpartition(".")[2].rpartition(",")[2]
    named, effect = re.findall(TYPE, subject), power.effects[0]

    def raised(amount: Points) -> Points:
        is_meant = amount.type in named if named and " or " not in subject else amount in effect.damage[:1]
        same_die = amount.dice.partition("+")[0].endswith(gain[1][gain[1].index("d") :])
        return replace(amount, per_slot=gain[1]) if same_die and (is_meant or not amount.type) else amount

    effect = replace(
        effect,
        damage=tuple(map(raised, effect.damage)),
        healing=effect.healing and raised(effect.healing),
        temp_hp=effect.temp_hp and raised(effect.temp_hp),
    )
    return replace(power, effects=(effect,))


def _growth(whole: str) -> Literal["", "dice", "repeats"]:
    if re.search(r"two (?:beams|rays|bolts) at (?:level 5|5th level)", whole):
        return "repeats"
    grows = re.search(rf"increases by (?:{DIE}|one die) when you reach (?:levels? 5|5th level)", whole)
    return "dice" if grows else ""
