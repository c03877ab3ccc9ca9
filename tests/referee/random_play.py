"""Calls that a careless GM might make in a fight."""

from tests.referee.helpers import check, fight, group

PARTY = ("Mira", "Bram", "Ysolde")


def random_intent(rng, system, who, names):
    act = rng.choice(["attack"] * 8 + ["heal", "effect", "help", "defend", "flee", "surrender", "other"])
    stat = rng.choice(list(system.check.skills))
    others = [each for each in names if (each in PARTY) != (who in PARTY)] if act == "attack" else names
    maybe = {
        "stat": stat,
        "dice": rng.choice(["d6", "2d6+1", "3"]),
        "edge": rng.choice([-1, 1]),
        "save": stat,
        "area": True,
        "condition": rng.choice([*system.conditions, "Ward (Defence +2, 2 rounds)"]),
        "move": rng.choice(["away", *names]),
        "knockout": True,
    }
    more = {name: value for name, value in maybe.items() if rng.random() < 0.15}
    return {
        "who": who,
        "do": act,
        "targets": rng.sample(others, min(len(others), rng.choice([0, 1, 1, 2]))),
        **more,
    }


def random_calls(rng, system, order):
    more = {}
    if not order or rng.random() < 0.1:
        groups = [
            group(
                name, rng.randint(1, 3), kind=rng.choice(list(system.fight.enemies)), ranged=rng.random() < 0.3,
                range=rng.choice(["close", "near", "far"]), morale=rng.choice(["fights", "flees", "surrenders"]),
            )
            for name in rng.sample(["Thug", "Hound", "Cultist"], rng.randint(1, 2))
        ]  # fmt: skip
        more = {"enemies": groups, "order": rng.choice([None, "rolled", "sides", "none"])}
        more["surprised"] = rng.choice([None, None, "party", "enemies"])
    names = list(order or PARTY)
    calls = [fight(*(random_intent(rng, system, who, names) for who in names if rng.random() < 0.7), **more)]
    if rng.random() < 0.15:
        calls.insert(0, ("correct_roll", {"who": rng.choice(PARTY), "roll": "", "edge": rng.choice([-1, 1])}))
    if rng.random() < 0.15:
        hurt = ("failure", "resource", system.fight.health, "-d6")
        calls.append(
            check(
                rng.choice(PARTY),
                rng.choice(list(system.check.skills)),
                hurt,
                stakes=rng.choice(["", "Pain."]),
            )
        )
    return calls
