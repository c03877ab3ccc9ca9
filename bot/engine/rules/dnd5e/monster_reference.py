"""What is shown of a monster when it is looked up."""

from collections import Counter
from itertools import groupby

from bot.domain.dnd5e.monsters import InnateSpell, Monster
from bot.domain.dnd5e.names import ABILITIES, modifier
from bot.domain.dnd5e.powers import Power, Timing
from bot.engine.rules.dnd5e.articles import Article, Line, Passage, article, fact, joined, listing, run_of
from bot.engine.rules.dnd5e.encounters import challenge_text, xp_of
from bot.engine.rules.dnd5e.power_text import power_line

_HEADINGS = {
    "Actions": (Timing.ACTION, Timing.FREE, Timing.LONGER),
    "Bonus actions": (Timing.BONUS,),
    "Reactions": (Timing.REACTION,),
    "Legendary actions": (Timing.LEGENDARY,),
}


def monster_article(monster: Monster) -> Article:
    """Give all of a monster's numbers: its defences first, and then each action with its bonus, DC and dice."""
    boons = monster.boons
    initiative = modifier(monster.scores[1]) if monster.initiative is None else monster.initiative
    scores = [f"{name} {it} ({modifier(it):+})" for name, it in zip(ABILITIES, monster.scores, strict=True)]
    challenge = f"CR {challenge_text(monster.challenge)} ({xp_of(monster.challenge):,} XP)"
    vitals = [
        Line(f"AC {monster.ac}"),
        Line(f"HP {monster.hp}" + (f" ({monster.hit_dice})" if monster.hit_dice else "")),
    ]
    facts = [
        fact("Speed", ", ".join(f"{how} {feet} ft".removeprefix("walk ") for how, feet in monster.speeds)),
        fact("Initiative", f"{initiative:+}"),
        joined(*scores[:3]),
        joined(*scores[3:]),
        fact("Saves", ", ".join(f"{name} {bonus:+}" for name, bonus in monster.saves)),
        fact("Skills", ", ".join(f"{name} {bonus:+}" for name, bonus in monster.skills)),
        fact("Resists", ", ".join(boons.resistances)),
        fact("Immune to", ", ".join(boons.immunities)),
        fact("Vulnerable to", ", ".join(boons.vulnerabilities)),
        fact("Senses", ", ".join(f"{name} {feet} ft" for name, feet in monster.senses)),
        fact("Languages", monster.languages),
    ]
    return article(
        monster.name,
        f"{monster.size.title()} {monster.type}, {challenge}",
        run_of("", vitals),
        listing("", facts),
        _traits(monster),
        *(_actions(monster, heading) for heading in _HEADINGS),
        _spells(monster),
    )


def _said(power: Power) -> Line:
    return Line(power.name, joined(power_line(power), power.text))


def _traits(monster: Monster) -> Passage:
    traits = [_said(each) for each in monster.powers if each.timing is Timing.PASSIVE]
    stops = "/".join(monster.regeneration_stopped_by)
    regains = joined(f"{monster.regeneration} HP a turn", f"stopped by {stops}" if stops else "", gap=", ")
    return listing(
        "Traits",
        [
            ", ".join(each.label for each in traits if not each.text),
            fact(
                "Legendary Resistance",
                f"{monster.legendary_resistances}/day" * bool(monster.legendary_resistances),
            ),
            fact("Regeneration", regains if monster.regeneration else ""),
            *(each for each in traits if each.text),
        ],
    )


def _actions(monster: Monster, heading: str) -> Passage:
    timings = _HEADINGS[heading]
    lines: list[Line | None] = [_said(each) for each in monster.powers if each.timing in timings]
    if Timing.ACTION in timings:
        lines.insert(0, fact("Multiattack", "; or ".join(map(_counted, monster.multiattack))))
    if Timing.REACTION in timings and monster.parry:
        lines.append(Line("Parry", f"+{monster.parry} AC against one melee attack"))
    if Timing.LEGENDARY in timings:
        heading += f" ({monster.legendary_actions} a round)"
    return listing(heading, lines)


def _counted(attacks: tuple[str, ...]) -> str:
    counts = Counter(each.replace("/", " or ") for each in attacks)
    return ", ".join(f"{count}× {name}" if count > 1 else name for name, count in counts.items())


def _spells(monster: Monster) -> Passage:
    def often(spell: InnateSpell) -> str:
        return f"{spell.per_day}/day each" if spell.per_day else "Known" if monster.slots else "At will"

    to_hit = monster.spell_dc - 8 if monster.spell_attack is None else monster.spell_attack
    slots = ", ".join(
        f"level {level} ×{count}" for level, count in enumerate(monster.slots, start=1) if count
    )
    lists = [
        Line(label, ", ".join(it.name + (f" (level {it.slot})" if it.slot else "") for it in spells))
        for label, spells in groupby(sorted(monster.spells, key=lambda each: each.per_day), often)
    ]
    numbers = joined(monster.spell_ability, f"DC {monster.spell_dc}", f"{to_hit:+} to hit")
    return listing("Spells", [numbers if monster.spell_dc else "", fact("Slots", slots), *lists])
