"""Finds where a game system's fields disagree with one another, so that one that is accepted cannot fail in play."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.domain.errors import LongtaleError
from bot.domain.game_system import Boost, CheckRule, GameSystem, Mechanic, Reaction, Retry, WrittenSheet
from bot.domain.phrases import ENGLISH, Language, Phrase
from bot.domain.state import Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.ratings import find_rating
from bot.engine.state.sheets import entries
from bot.engine.state.sheets.written_sheets import sheet_from
from bot.engine.text import clip

Place = tuple[str | int, ...]  # field names, and places in lists from 0


@dataclass(frozen=True, slots=True)
class Flaw:
    """Something wrong with one field of a system."""

    place: Place
    problem: Phrase | str

    def worded(self, language: Language = ENGLISH) -> str:
        """Name the field and the problem: `fight.weapons.#2.dice: it is missing.`"""
        parts = (f"#{each + 1}" if isinstance(each, int) else clip(each, 40) for each in self.place)
        return (
            language.say("{field}: {problem}", field=".".join(parts), problem=self.problem).rstrip(".") + "."
        )


def faults_of(system: GameSystem) -> Iterator[Flaw]:
    """List what would go wrong in play. Names are checked against the sheets only once those can be read."""
    yield from _check_faults(system.check)
    yield from _name_faults(system)
    yield from _rule_faults(system)
    written: dict[Place, WrittenSheet] = {("starter",): system.starter}
    written |= {("characters", key): each for key, each in system.characters.items()}
    crew: dict[Place, WrittenSheet] = {("crew",): system.crew} if system.crew else {}
    unread = list(_unread(written | crew))
    yield from unread
    for place, each in written.items() if not unread else ():
        lacks = list(_lacks(system, sheet_from(each), ".".join(map(str, place))))
        yield from lacks
        if lacks and each is system.starter:  # every character would repeat it
            return


def _unread(sheets: dict[Place, WrittenSheet]) -> Iterator[Flaw]:
    for place, written in sheets.items():
        try:
            sheet_from(written)
        except LongtaleError as error:
            yield Flaw(place, error.phrase)


def _check_faults(check: CheckRule) -> Iterator[Flaw]:
    is_pool = check.mechanic in (Mechanic.HIGHEST, Mechanic.SUCCESSES)
    if is_pool and check.count > 1:
        yield Flaw(
            ("check", "dice"), Phrase("a pool has as many dice as the stat, so give one die, as in d6")
        )
    if check.mechanic is not Mechanic.HIGHEST:
        most = check.sides if is_pool else check.count * check.sides
        for name in ("critical_on", "fumble_on", "weak_fumble_on"):
            if (getattr(check, name) or 0) > most:
                yield Flaw(("check", name), Phrase("the dice cannot show more than {most}", most=most))
    elif check.difficulty is not None:
        yield Flaw(("check", "difficulty"), Phrase("the mechanic highest is read by its bands, and has none"))
    if check.weak_below and not check.weak_fumble_on:
        yield Flaw(("check", "weak_fumble_on"), Phrase("weak_below needs it"))
    if check.difficulties and check.difficulty is None:
        yield Flaw(("check", "difficulty"), Phrase("difficulties needs a usual one"))
    if bool(check.positions) != bool(check.effects):
        yield Flaw(("check", "positions"), Phrase("positions and effects go together"))
    if all(each.grade.fails for each in check.bands):
        yield Flaw(("check", "bands"), Phrase("one of them must be a success"))


def _name_faults(system: GameSystem) -> Iterator[Flaw]:
    """Things that are found or offered by name each need one of their own."""
    fight = system.fight
    lists: dict[Place, list[str]] = {
        ("check", "bands"): [each.name for each in system.check.bands],
        **{
            ("check", name): list(getattr(system.check, name))
            for name in ("skills", "difficulties", "ladder", "positions", "effects")
        },
        ("characters",): [each.name for each in system.characters.values()],
        ("conditions",): list(system.conditions),
        ("rests",): list(system.rests),
        ("harm",): [each.condition for each in system.harm],
        ("tracks",): [each.resource for each in system.tracks],
        ("money",): [name for each in system.money for name in dict.fromkeys((each.name, *each.aliases))],
        **{(name,): [each.name for each in getattr(system, name)] for name in ("boosts", "retries", "moves")},
    }
    if fight:
        lists["fight", "enemies"] = list(fight.enemies)
        lists["fight", "reactions"] = [each.name for each in fight.reactions]
        lists["fight", "defences"] = [each.name for each in fight.defences]
        lists["fight", "down"] = [fight.down.condition]
    for place, names in lists.items():
        counts = Counter(map(fold, names))
        if counts[""]:
            yield Flaw(place, Phrase("each needs a name with a letter or a digit in it"))
        elif twice := next((each for each in names if counts[fold(each)] > 1), None):
            yield Flaw(place, Phrase("“{name}” is there twice", name=twice))


def _rule_faults(system: GameSystem) -> Iterator[Flaw]:
    check, growth = system.check, system.advancement
    for number, retry in enumerate(system.retries):
        if retry.does == "buy" and not (retry.cost and retry.cost.amount):
            yield Flaw(("retries", number, "cost"), Phrase("buying points needs a cost"))
        if retry.does == "bonus" and not retry.bonus:
            yield Flaw(("retries", number, "bonus"), Phrase("it must say how much is added"))
    for number, track in enumerate(system.tracks):
        if fold(track.overflows_to) == fold(track.resource):
            yield Flaw(("tracks", number, "overflows_to"), Phrase("a track cannot overflow into itself"))
    if system.money and min(each.worth for each in system.money) != 1:
        yield Flaw(("money",), Phrase("the smallest coin must be worth 1, so that change can be given"))
    if growth is None:
        return
    if growth.improves_by and check.mechanic is not Mechanic.ROLL_UNDER:
        yield Flaw(("advancement", "improves_by"), Phrase("improvement rolls need the mechanic roll_under"))
    if growth.earned_on and growth.cost is None:
        yield Flaw(("advancement", "cost"), Phrase("earned_on adds to its resource, so it is needed"))
    known = (*(each.name for each in check.bands), *check.positions, check.critical_name, check.fumble_name)
    for name in growth.earned_on:
        if fold(name) not in map(fold, known):
            yield Flaw(("advancement", "earned_on"), Phrase("“{name}” is no band or position", name=name))


def _lacks(system: GameSystem, sheet: Sheet, whose: str) -> Iterator[Flaw]:
    for place, name in _resources_named(system):
        if not entries.find(sheet, name, Section.RESOURCE):
            problem = Phrase(
                "{whose} has no resource “{name}”, written as “{name} 3/3”", whose=whose, name=name
            )
            yield Flaw(place, problem)
    health = entries.find(sheet, system.fight.health, Section.RESOURCE) if system.fight else None
    if health and not health.count:
        yield Flaw(
            ("fight", "health"), Phrase("it counts down, so {whose} must start with some", whose=whose)
        )
    for place, name in _stats_named(system):
        if name and not _can_roll(system, sheet, name):
            problem = Phrase("“{name}” is no number on {whose} or in check.skills", whose=whose, name=name)
            yield Flaw(place, problem)
    for number, gain in enumerate(system.advancement.gains if system.advancement else ()):
        if not entries.find(sheet, gain.name, Section.RESOURCE, Section.STAT):
            problem = Phrase("{whose} has no “{name}”", whose=whose, name=gain.name)
            yield Flaw(("advancement", "gains", number), problem)


def _can_roll(system: GameSystem, sheet: Sheet, name: str) -> bool:
    """A move's stat is looked for without the moves, which would each stand in for their own."""
    try:
        return find_rating(system.model_copy(update={"moves": ()}), sheet, name) is not None
    except LongtaleError:
        return False


def _resources_named(system: GameSystem) -> Iterator[tuple[Place, str]]:
    fight = system.fight
    if fight:
        yield ("fight", "health"), fight.health
    priced: dict[Place, Sequence[Boost | Retry | Reaction]] = {
        ("boosts",): system.boosts,
        ("retries",): system.retries,
        ("fight", "reactions"): fight.reactions if fight else (),
    }
    for place, listed in priced.items():
        for number, each in enumerate(listed):
            if each.cost:
                yield (*place, number, "cost"), each.cost.resource
    for number, track in enumerate(system.tracks):
        yield from ((("tracks", number), name) for name in (track.resource, track.overflows_to) if name)
    for name, rule in (("resistance", system.resistance), ("loss", system.loss)):
        if rule:
            yield (name, "resource"), rule.resource
    for name, rest in system.rests.items():
        yield from ((("rests", name, "restores"), each.resource) for each in rest.restores)
    if system.advancement and system.advancement.cost:
        yield ("advancement", "cost"), system.advancement.cost.resource


def _stats_named(system: GameSystem) -> Iterator[tuple[Place, str]]:
    for number, move in enumerate(system.moves):
        yield ("moves", number, "stat"), move.stat
    for name, rest in system.rests.items():
        yield from ((("rests", name, "restores"), each.stat) for each in rest.restores)
    if system.resistance:
        yield from ((("resistance", "stats"), each) for each in system.resistance.stats)
    if (fight := system.fight) is None:
        return
    yield ("fight", "speed"), fight.speed
    yield ("fight", "down", "stat"), fight.down.stat
    yield from ((("fight", "unarmed", "stats"), each) for each in fight.unarmed.stats)
    for number, weapon in enumerate(fight.weapons):
        yield from ((("fight", "weapons", number, "stats"), each) for each in weapon.stats)
    for number, defence in enumerate(fight.defences):
        yield ("fight", "defences", number, "stat"), defence.stat
    if fight.major_wound:
        yield ("fight", "major_wound", "stat"), fight.major_wound.stat
