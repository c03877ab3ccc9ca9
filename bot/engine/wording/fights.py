"""Puts what code resolved into words: blows, choices that wait, and whose turn it is."""

from bot.domain.decisions import Alternative, DecisionKind
from bot.domain.fights import Side
from bot.domain.phrases import ENGLISH, Language, Listed
from bot.domain.results import DecisionOpen, Deed, FightTurn, Happened, Health, Wounds

_SENTENCES = {
    Deed.JOINS: "{who} joins the fight",
    Deed.HITS: "{who} hits {target} for {amount}",
    Deed.CRITS: "{who} crits {target} for {amount}",
    Deed.MISSES: "{who} misses {target}",
    Deed.HURT: "{target} takes {amount}",
    Deed.THREATENS: "{target} is about to take {amount}",
    Deed.SAVES: "{who} escapes the worst",
    Deed.HEALS: "{target} regains {amount}",
    Deed.CLOSES: "{who} closes on {target}",
    Deed.MOVES_AWAY: "{who} backs away",
    Deed.SUCCEEDS: "{who} succeeds: {what}",
    Deed.FALLS_SHORT: "{who} just falls short: {what}",
    Deed.FAILS: "{who} fails: {what}",
    Deed.ACTS: "{who} acts",
    Deed.GAINS: "{who}: now {what}",
    Deed.LOSES: "{who}: no longer {what}",
    Deed.USES: "{who} uses up: {what}",
    Deed.CHOOSES: "{who} chooses: {what}",
    Deed.FLEES: "{who} gets away",
    Deed.CAUGHT: "{who} cannot get away",
    Deed.SURRENDERS: "{who} surrenders",
    Deed.CANNOT_ACT: "{who} cannot act: {what}",
    Deed.PASSED: "{who} is passed over",
    Deed.KEPT: "{who}'s move is kept",
    Deed.COMES_ROUND: "{who} comes round",
    Deed.HOLDS_ON: "{who} holds on",
    Deed.DIES: "{who} dies",
    Deed.WINS: "{who} gets the better of {target}",
    Deed.TIES: "Neither {who} nor {target} prevails",
    Deed.GROUP_SUCCEEDS: "The group succeeds",
    Deed.GROUP_FAILS: "The group fails",
    Deed.OUTCOME: "{what}",
    Deed.MAY_CHOOSE: "⭐ Also choose: {what}",
    Deed.CORRECTED: "{who}'s roll is corrected",
    Deed.DUE: "⏰ Time is up: {what}",
    Deed.CASTS: "{who} casts {what}",
    Deed.EMPLOYS: "{who}: {what}",
    Deed.COUNTERED: "{who}'s {what} is countered",
    Deed.RESISTS: "{who} resists {what}",
    Deed.IMMUNE: "{who} is immune to {what}",
    Deed.SLIPS: "{who} fails a death save ({amount} of 3)",
    Deed.LEVELS_UP: "⭐ {who} reaches level {amount}",
    Deed.EARNS: "⭐ {amount:,} XP each",
}


def happened_line(event: Happened, language: Language = ENGLISH) -> str:
    """Word one thing that code resolved: `Thug 2 hits Mira for 5 · 7/12`."""
    if event.deed is Deed.SURPRISED:
        return language.say(
            "The party is surprised" if event.what == Side.PARTY else "The enemy is surprised"
        )
    key = _SENTENCES[event.deed]
    if event.deed is Deed.JOINS and event.amount > 1:
        key = "{who} ×{amount} join the fight"
    said = language.say(key, who=event.who, target=event.target, what=event.what, amount=event.amount)
    return f"{said} · {health_text(event.health, language)}" if event.health else said


def health_text(health: Health, language: Language = ENGLISH) -> str:
    """Word how someone is left: `7/12`, `bloodied` or `down`."""
    if health.count is None or health.wounds is Wounds.DOWN:
        return language.say(health.wounds.value)
    return f"{health.count}/{health.maximum}"


def short_name(name: str) -> str:
    """Shorten the name of a player's character to its first word, unless that is as short as a title."""
    first = name.partition(" ")[0]
    return first if len(first) > len("Lady") else name


def choice_label(choice: Alternative, language: Language = ENGLISH) -> str:
    """Word a choice with its cost: `Halve it (1 Grit)`."""
    name = language.say(choice.name)
    cost = f"{choice.amount} {choice.resource}" if choice.amount else ""
    return f"{name} ({cost})" if cost else name


def decision_question(decision: DecisionOpen, language: Language = ENGLISH) -> str:
    """Word what a player is asked, without the choices."""
    name, about = decision.character, decision.about
    match decision.kind:
        case DecisionKind.ROLL:
            terms = f" ({', '.join(decision.terms)})" if decision.terms else ""
            said = [language.say("🎲 {name} to roll {about}", name=name, about=about + terms)]
            said += [language.say("At stake: {stakes}", stakes=decision.stakes)] * bool(decision.stakes)
            said += [language.say("Bargain: {price}", price=decision.bargain)] * bool(decision.bargain)
            return " · ".join(said)
        case DecisionKind.BLOW if decision.holds:
            return language.say("🛡️ {amount} damage would drop {name}", name=name, amount=decision.amount)
        case DecisionKind.BLOW:
            return language.say("{name} may answer a blow of {amount}", name=name, amount=decision.amount)
        case DecisionKind.DEFEND:
            return language.say("🛡️ {name} is attacked by {about}", name=name, about=about)
        case DecisionKind.POWER if decision.holds:
            return language.say("⚡ {name} may answer {about}", name=name, about=about)
        case DecisionKind.POWER:
            return language.say("{name} may follow up on {about}", name=name, about=about)
        case DecisionKind.RESIST:
            return language.say("{name} may resist what came of {about}", name=name, about=about)
    return language.say("{name} may try again at {about}", name=name, about=about)


def decision_line(decision: DecisionOpen, language: Language = ENGLISH) -> str:
    """Word what a player is asked, and their choices if there are any to make."""
    question = decision_question(decision, language)
    if len(decision.choices) < 1 + decision.holds:
        return question
    return f"{question} · {Listed((choice_label(each, language) for each in decision.choices), 'or').worded(language)}"


def fight_turn_line(turn: FightTurn, language: Language = ENGLISH) -> str:
    """Word who is up in a fight, and who is next."""
    if not turn.up:
        return language.say("⚔️ Round {round} · anyone may act", round=turn.round)
    if turn.is_choice:
        names = Listed(map(short_name, (turn.up, *turn.also_up)))
        return language.say("⚔️ Round {round} · {names} must choose", round=turn.round, names=names)
    if turn.also_up:
        names = Listed(map(short_name, (turn.up, *turn.also_up)))
        return language.say("⚔️ Round {round} · {names} are up", round=turn.round, names=names)
    said = language.say("⚔️ Round {round} · {name} is up", round=turn.round, name=turn.up)
    return f"{said} · {language.say('{name} is next', name=turn.following)}" if turn.following else said
