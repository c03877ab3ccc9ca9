"""What the GM is told of a table's game system: how to use its tools, and the names that those take."""

from collections.abc import Iterable

from bot.domain.game_system import ConditionRule, GameSystem
from bot.engine.prompts import directions, prompt
from bot.engine.text import quote


def system_instructions(system: GameSystem) -> str:
    """Write the part of the instructions that takes the place of `tools_general`."""
    if system.ruleset:
        return prompt(f"tools_{system.ruleset}")
    check, fight = system.check, system.fight
    kinds = (
        f"{name} ({_listed([f'{fight.health} {each.hp}', *_numbers(each.defence, each.attack, each.damage)])})"
        for name, each in (fight.enemies.items() if fight else ())
        if fight
    )
    names = {
        "Difficulties": _listed(check.difficulties or check.ladder),
        "Skills that everyone can try": _listed(
            f"{name} {value}" if value else name for name, value in check.skills.items()
        ),
        "Moves": _listed(f"{each.name} ({each.stat})" for each in system.moves),
        "Positions": _listed(check.positions),
        "Effects": _listed(check.effects),
        "Kinds of enemy": "; ".join(kinds),
        "Conditions that code applies": "; ".join(
            f"{name} ({said})" for name, each in system.conditions.items() if (said := _does(each))
        ),
        "Rests": _listed(system.rests),
        "Money, by worth": _listed(f"{each.name} {each.worth}" for each in system.money),
    }
    listed = "\n".join(f"{title}: {said}." for title, said in names.items() if said)
    has = {"positions": check.positions, "asks_first": check.asks_first, "resistance": system.resistance}
    more = [directions()[name] for name, applies in has.items() if applies]
    particular = " ".join([prompt("tools_fights" if fight else "tools_no_fights"), *more])
    return f"{prompt('tools_system')}\n\n{particular}\n\n{quote('system', listed)}"


def _listed(names: Iterable[str]) -> str:
    return ", ".join(names)


def _numbers(defence: int, attack: int, damage: str) -> list[str]:
    return [
        f"{name} {each}"
        for name, each in (("defence", defence), ("attack", attack), ("damage", damage))
        if each
    ]


def _does(rule: ConditionRule) -> str:
    said = {
        f"edge {rule.edge:+}": rule.edge,
        f"{rule.bonus:+}": rule.bonus,
        f"to {_listed(rule.stats)}": rule.stats,
        f"attackers {rule.attacked_edge:+}": rule.attacked_edge,
        f"effect {rule.effect:+}": rule.effect,
        "cannot act": rule.cannot_act,
        "once": rule.once,
    }
    return " ".join(text for text, applies in said.items() if applies)
