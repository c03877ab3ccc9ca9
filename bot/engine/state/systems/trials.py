"""Trial rolls of a game system, by which a host can tell whether code reads it as they meant."""

from collections import Counter
from dataclasses import dataclass
from random import Random

from bot.domain.game_system import GameSystem, Mechanic
from bot.domain.results import RollResult
from bot.domain.state import Section
from bot.domain.words import fold
from bot.engine.rules.checks import throw_check
from bot.engine.rules.ratings import Rating, ratings_of
from bot.engine.state.sheets.written_sheets import sheet_from

_SAMPLES = 3000  # a share is then within about two points
_BARE = {Mechanic.TOTAL: 0, Mechanic.ROLL_UNDER: 10, Mechanic.HIGHEST: 2, Mechanic.SUCCESSES: 4}


@dataclass(frozen=True, slots=True)
class Odds:
    """How often a check of one rating comes out each way, at the usual difficulty."""

    rating: Rating
    shares: dict[str, float]  # by the system's word for each result, the best first


def trial_rolls(system: GameSystem, random: Random) -> list[RollResult]:
    """Throw a few of the starter's checks at the usual difficulty: a weak one, a middling one and a strong one."""
    return [
        throw_check(system.check, each, random, difficulty=system.check.difficulty) for each in _tried(system)
    ]


def odds_of(system: GameSystem) -> Odds:
    """Estimate the odds of the middling check, by throwing it many times. The answer is always the same. Blocks."""
    rating, random = _tried(system)[1], Random(0)
    rolls = (
        throw_check(system.check, rating, random, difficulty=system.check.difficulty) for _ in range(_SAMPLES)
    )
    counts = Counter((each.reading.rank, each.reading.name) for each in rolls if each.reading)
    shares: dict[str, float] = {}
    for (_, name), times in sorted(counts.items(), reverse=True):
        shares[name] = shares.get(name, 0) + times / _SAMPLES
    return Odds(rating, shares)


def _tried(system: GameSystem) -> tuple[Rating, Rating, Rating]:
    """Of the starter's own stats, those that the system lists as skills, so that Defence is not rolled."""
    starter = sheet_from(system.starter)
    known = ratings_of(system, starter)
    own = [known[name] for each in starter.section(Section.STAT) if (name := fold(each.name)) in known]
    listed = [each for each in own if fold(each.name) in map(fold, system.check.skills)]
    ratings = sorted(listed or own or known.values(), key=lambda each: each.value)
    ratings = ratings or [Rating("Check", _BARE[system.check.mechanic])]
    return ratings[0], ratings[len(ratings) // 2], ratings[-1]
