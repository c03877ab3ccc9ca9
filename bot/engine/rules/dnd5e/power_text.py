"""Says a power's numbers in one compact line, for monsters, spells, features and prompts alike."""

from collections.abc import Iterable

from bot.domain.dnd5e.names import DAMAGE_TYPES
from bot.domain.dnd5e.powers import Boons, Effect, Ends, Lingering, Modifier, Points, Power

ALL_HP = "9999"  # the dice of healing that restores every hit point

_TRIGGERS = {
    "turn": "each round",
    "death": "on dying",
    "hit": "when hit in melee",
    "damaged": "when damaged",
    "on hit": "on a hit",
}
_ONLY_IF = {
    "advantage": "with advantage",
    "bloodied": "if bloodied",
    "not bloodied": "if not bloodied",
    "target hurt": "if the target is hurt",
    "target unhurt": "if the target is unhurt",
    "charge": "after a charge",
}
_UNTIL = {
    Ends.SOURCE_START: "until the user's next turn",
    Ends.SOURCE_END: "until the user's next turn ends",
    Ends.TARGET_START: "until its next turn",
    Ends.TARGET_END: "until its next turn ends",
    Ends.THIS_TURN: "for this turn",
}
_ENDS_ON = {
    "damage": "damage ends it",
    "damage save": "saves again when damaged",
    "attack": "attacking or casting ends it",
    "use": "once",
    "attacked": "for one attack",
}
_MODIFIED = {
    "attack": "attacks",
    "attacked": "attacks against it",
    "damage": "damage",
    "save": "saves",
    "check": "checks",
    "ac": "AC",
    "initiative": "initiative",
    "speed": "speed",
    "spell dc": "spell DC",
    "hp per level": "HP a level",
}


def power_line(power: Power, *, says_where: bool = True) -> str:
    """Say all of a power's numbers, without its name or timing. It is empty if the power has none.

    Unless it `says_where`, range and area are left out.
    """
    effects = power.effects
    aim = "" if power.trigger == "on hit" or not says_where else _distance(power)
    opens_with_attack = bool(effects) and effects[0].attack
    steps = [_step(effect, power, aim if index == 0 else "") for index, effect in enumerate(effects)]
    doing = _joined("; ", steps)
    return _joined(
        " · ",
        [
            *_costs(power),
            _TRIGGERS.get(power.trigger, ""),
            "" if opens_with_attack else aim,
            _spread(power) if says_where or not power.area else "chosen targets" * power.chooses,
            f"{power.repeats}× {doing}" if power.repeats > 1 and doing else doing,
            _casts(power),
            _strikes(power.strikes),
            "one more action" if power.grants_action else "",
            f"mastery: {power.mastery}" if power.mastery else "",
            f"crits on {power.crits_on}–20" if power.crits_on < 20 else "",
            _again(power),
            _upcasting(power),
        ],
    )


def boons_line(boons: Boons) -> str:
    """Say what a feature, an item or a lingering effect does while it is had."""
    return _joined(", ", _boons(boons))


def minutes_text(minutes: int) -> str:
    """Say a duration in its largest whole unit: `10 min`, `8 hours`."""
    for size, unit in ((1440, "day"), (60, "hour")):
        if minutes >= size and minutes % size == 0:
            return _counted(minutes // size, unit)
    return f"{minutes} min"


def _joined(between: str, parts: Iterable[str]) -> str:
    return between.join(filter(None, parts))


def _listed(things: list[str]) -> str:
    return _joined(" and ", [", ".join(things[:-1]), things[-1]])


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _costs(power: Power) -> list[str]:
    spent = f"spends {'any amount of' if power.from_pool else power.cost} {power.spends}"
    return [
        f"Recharge {power.recharge}{'–6' if power.recharge < 6 else ''}" if power.recharge else "",
        f"{power.per_day}/day" if power.per_day else "",
        "once a round" if power.once_a_round and not power.again else "",
        spent if power.spends else f"costs {power.cost}" if power.cost > 1 else "",
    ]


def _again(power: Power) -> str:
    if not power.again:
        return ""
    return f"again while it lasts ({power.again}{', once a round' if power.once_a_round else ''})"


def _distance(power: Power) -> str:
    return _joined(
        " or ",
        [f"reach {power.reach} ft" if power.reach else "", f"range {power.range} ft" if power.range else ""],
    )


def _spread(power: Power) -> str:
    if not power.area:
        return f"up to {power.targets} targets" if power.targets > 1 else ""
    area = f"{power.area} ft {'around the user' if power.around_user else 'area'}"
    return f"{area}, chosen targets" if power.chooses else area


def _step(effect: Effect, power: Power, aim: str) -> str:
    """Say one effect: its roll, and after a colon what comes of it."""
    rolls = []
    if effect.attack:
        rolls += ["spell attack" if power.to_hit is None else f"{power.to_hit:+d} to hit", aim]
    if effect.save:
        rolls.append(f"{effect.save} save" + (f" DC {effect.dc}" if effect.dc else ""))
    limits = _joined(", ", _limits(effect))
    opening = _joined(" ", [_joined(", ", rolls), f"({limits})" if limits else ""])
    outcome = _joined(", ", [*_harm(effect, power), *_help(effect, power)])
    return _joined(": " if rolls else " ", [opening, outcome])


def _limits(effect: Effect) -> list[str]:
    return [
        "target and all beside it, hit or miss" if effect.burst else "",
        _ONLY_IF.get(effect.only_if, ""),
        f"{'/'.join(effect.only_types)} only" if effect.only_types else "",
        f"not {'/'.join(effect.spares_types)}" if effect.spares_types else "",
        f"if {' or '.join(effect.needs)}" if effect.needs else "",
        f"if at {effect.only_up_to} HP or less" if effect.only_up_to else "",
    ]


def _harm(effect: Effect, power: Power) -> list[str]:
    damage = _damage(effect.damage, power)
    if effect.kills_up_to:
        damage = _joined(", or else ", [f"dies at {effect.kills_up_to} HP or less", damage])
    failing = "miss" if effect.attack and not effect.save else "save"
    on_success = _joined(", ", (_lingering(given, power) for given in effect.gives_on_success))
    if on_success and effect.gives_on_success == effect.gives:
        on_success = "too"
    return [
        damage,
        f"half on a {failing}" if effect.half and effect.damage else "",
        f"the user regains {effect.drains} of it" if effect.drains else "",
        "HP maximum falls as much" if effect.lowers_maximum else "",
        *(_lingering(given, power) for given in effect.gives),
        f"on a {failing} {on_success}" if on_success else "",
    ]


def _help(effect: Effect, power: Power) -> list[str]:
    healing = _points(effect.healing, power) if effect.healing else ""
    if effect.revives:
        healing = f"revives with {healing or 1} HP"
    elif power.from_pool and not effect.cures:
        healing = "heals as much"
    elif healing:
        healing = "heals fully" if healing == "all" else f"heals {healing}"
    return [
        healing,
        f"{_points(effect.temp_hp, power)} temp HP" if effect.temp_hp else "",
        f"+{_points(effect.raises_maximum, power)} HP and HP maximum" if effect.raises_maximum else "",
        f"ends {'one of ' if effect.cures_one else ''}{'/'.join(effect.cures)}" if effect.cures else "",
        "stabilises" if effect.stabilises else "",
    ]


def _damage(amounts: tuple[Points, ...], power: Power) -> str:
    """Join amounts with `+`, or with `or` where two exclude each other."""
    either = [{"bloodied", "not bloodied"}, {"target hurt", "target unhurt"}]
    line = ""
    for index, amount in enumerate(amounts):
        if index:
            line += " or " if {amount.only_if, amounts[index - 1].only_if} in either else " + "
        line += _points(amount, power)
    return line


def _points(points: Points, power: Power) -> str:
    dice = "all" if points.dice == ALL_HP else points.dice
    if points.adds_ability:
        dice = f"{dice}+{power.ability or 'mod'}".removeprefix("0+")
    against = f"against {'/'.join(points.only_types)}" if points.only_types else ""
    kind = "weapon damage" if points.type == "weapon" else points.type
    return _joined(" ", [dice, kind, _ONLY_IF.get(points.only_if, ""), against])


def _lingering(given: Lingering, power: Power) -> str:
    """Say a condition or another lasting effect: what it is, how long it lasts, and its details in brackets."""
    if given.each_turn and given.ends is Ends.TARGET_END and given.name == power.name:
        return f"{_damage(given.each_turn, power)} on its next turn"
    does = [
        *given.counts_as,
        *_boons(given.boons),
        f"{_damage(given.each_turn, power)} each turn" if given.each_turn else "",
        f"{_points(given.each_turn_temp_hp, power)} temp HP each turn" if given.each_turn_temp_hp else "",
        f"+{_points(given.mark, power)} on the user's hits" if given.mark else "",
        "no reactions" if given.no_reactions else "",
        "no healing" if given.no_healing else "",
        "one more attack a turn" if given.extra_attack else "",
    ]
    details = [
        f"up to {given.largest.title()}" if given.largest else "",
        f"escape DC {given.escape_dc}" if given.escape_dc > 0 else "",
        "a check escapes" if given.escape_dc < 0 else "",
        "saves again each turn" if given.repeats_save else "",
        f"{given.worsens_to} on another failure" if given.worsens_to else "",
        *(_ENDS_ON[event] for event in given.ends_on),
    ]
    what = _joined(", ", does)
    if given.name != power.name or not what:
        what, details = given.name, [*does, *details]
    if given.on_user and (power.reach or power.range or power.area):
        what = f"on the user, {what}"
    aside = _joined(", ", details)
    return _joined(" ", [what, _lasting(given, power), f"({aside})" if aside else ""])


def _lasting(given: Lingering, power: Power) -> str:
    if given.ends is not Ends.DURATION:
        return _UNTIL[given.ends]
    minutes = given.minutes or power.minutes
    if not minutes or given.name in ("prone", "exhaustion"):
        return ""
    return f"for {'up to ' if power.concentration else ''}{minutes_text(minutes)}"


def _boons(boons: Boons) -> list[str]:
    immunities = "/".join(boons.immunities).replace("/".join(DAMAGE_TYPES), "all damage")
    return [
        f"AC {boons.base_ac}+DEX without armour" if boons.base_ac else "",
        f"AC at least {boons.least_ac}" if boons.least_ac else "",
        *_modifiers(boons.modifiers),
        f"resists {'/'.join(boons.resistances)}" if boons.resistances else "",
        f"immune to {immunities}" if immunities else "",
        f"vulnerable to {'/'.join(boons.vulnerabilities)}" if boons.vulnerabilities else "",
        *(f"{ability} at least {least}" for ability, least in boons.scores),
    ]


def _modifiers(modifiers: tuple[Modifier, ...]) -> list[str]:
    """Say modifiers, with like changes together: `+1d4 to attacks and saves`."""
    changed: dict[str, list[str]] = {}
    for modifier in modifiers:
        amount = _joined(" ", [modifier.by, "ft" if modifier.to == "speed" else modifier.type])
        edge = "advantage on" if modifier.edge > 0 else "disadvantage on"
        change = _joined(" and ", [f"{amount} to" if modifier.by else "", edge if modifier.edge else ""])
        changed.setdefault(change, []).append(_modified(modifier))
    return [_joined(" ", [change, _listed(things)]) for change, things in changed.items()]


def _modified(modifier: Modifier) -> str:
    thing, only = _MODIFIED[modifier.to], "/".join(modifier.only)
    if not only:
        return thing
    if modifier.to in ("ac", "speed", "initiative"):
        return f"{thing} if {only}"
    is_kind = all(word.isupper() or word in ("death", "concentration") for word in modifier.only)
    return f"{thing} against {only}" if modifier.to == "save" and not is_kind else f"{only} {thing}"


def _casts(power: Power) -> str:
    if not power.casts:
        return ""
    return f"casts {' or '.join(power.casts)}" + (f" at level {power.slot}" if power.slot else "")


def _strikes(strikes: tuple[str, ...]) -> str:
    counts = {name: strikes.count(name) for name in strikes}
    named = ((count, name.replace("/", " or ")) for name, count in counts.items())
    return ", ".join(f"{count}× {name}" if count > 1 else name for count, name in named)


def _upcasting(power: Power) -> str:
    amounts: list[tuple[Points | None, str]] = []
    for effect in power.effects:
        amounts += [(amount, amount.type if "/" not in amount.type else "") for amount in effect.damage]
        amounts += [(effect.healing, "healing"), (effect.temp_hp, "temp HP"), (effect.raises_maximum, "HP")]
        amounts += [(amount, "later") for given in effect.gives for amount in given.each_turn]
    gains = [f"+{amount.per_slot} {what}".strip() for amount, what in amounts if amount and amount.per_slot]
    if power.targets_per_slot:
        gains.append(f"+{_counted(power.targets_per_slot, 'target')}")
    if power.repeats_per_slot:
        gains.append(f"+{_counted(power.repeats_per_slot, 'shot')}")
    return f"each higher slot: {', '.join(dict.fromkeys(gains))}" if gains else ""
