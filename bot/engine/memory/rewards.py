"""Adds up what the party gained over some turns, from their results, which hold only what everyone saw."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from bot.domain.results import (
    Deed,
    EntryChange,
    HandoutGiven,
    Happened,
    Result,
    SheetChanged,
    TrackerWritten,
)
from bot.domain.state import EntityKind, Entry, Section
from bot.domain.story import Turn
from bot.domain.words import fold
from bot.engine.rules.dnd5e.sheet_lines import number_in

_EXPERIENCE = {"xp", "exp", "experience"}
_MOST_STATS = 4
_FOLLOWS_FROM_LEVEL = ("class", "proficiency")


@dataclass(slots=True)
class _Gains:
    """One character's, by each line's name."""

    experience: Counter[str] = field(default_factory=Counter)
    money: Counter[str] = field(default_factory=Counter)
    items: Counter[str] = field(default_factory=Counter)
    stats: dict[str, tuple[str, str]] = field(default_factory=dict)  # as it was at first, and at last
    pools: set[str] = field(default_factory=set)  # of the stats, the maximums of resources other than health

    def add(self, old: Entry | None, new: Entry | None, earned: int) -> None:
        line = new or old
        if line is None:
            return
        by = (new.count if new else 0) - (old.count if old else 0)
        if fold(line.name) in _EXPERIENCE and line.section is not Section.STAT:
            # What is spent on advancing was still earned, and 5e gives a new line what its level began at.
            self.experience[line.name] += min(by, earned or by) if by > 0 else 0
        elif line.section in (Section.MONEY, Section.ITEM):
            (self.money if line.section is Section.MONEY else self.items)[line.name] += by
        elif old and new and line.section is Section.STAT:
            self._move(line.name, old.text, new.text)
        elif old and new and line.section is Section.RESOURCE and old.maximum != new.maximum:
            self._move(name := f"max {line.name}", str(old.maximum), str(new.maximum))
            self.pools |= set() if line.is_health else {name}

    def _move(self, name: str, was: str, now: str) -> None:
        self.stats[name] = self.stats.get(name, (was,))[0], now

    def changes(self) -> Iterator[EntryChange]:
        risen = {name: pair for name, pair in self.stats.items() if _has_risen(*pair)}
        names = sorted(risen, key=lambda name: fold(name) != "level")
        if names and fold(names[0]) == "level":  # which says all that follows from it
            names = [
                name
                for name in names
                if name not in self.pools and not fold(name).startswith(_FOLLOWS_FROM_LEVEL)
            ]
        for name in names[:_MOST_STATS]:
            yield EntryChange(*(Entry(Section.STAT, name, text=each) for each in risen[name]))
        # Change from a gold piece is no gain in silver, so what was spent is shown beside any money that was won.
        money = self.money if +self.money else {}
        for name, count in (*(+self.experience).items(), *money.items(), *(+self.items).items()):
            line = Entry(Section.ITEM, name, abs(count))
            if count:
                yield EntryChange(None, line) if count > 0 else EntryChange(line, None)


def _has_risen(was: str, now: str) -> bool:
    before, after = number_in(was), number_in(now)
    return before is not None and after is not None and after > before


def rewards_of(played: Sequence[Turn], shared: Collection[str] = ()) -> list[Result]:
    """List each character's net gains, then objectives finished, standings won and handouts.

    `shared` names the sheets that belong to the whole party.
    """
    gains: defaultdict[str, _Gains] = defaultdict(_Gains)
    trackers: dict[tuple[EntityKind, str], TrackerWritten] = {}
    handouts: list[Result] = []
    for turn in played:
        results = turn.outcome.results
        earned = sum(
            each.amount for each in results if isinstance(each, Happened) and each.deed is Deed.EARNS
        )
        for each in results:
            if isinstance(each, SheetChanged) and (each.kind is EntityKind.CHARACTER or each.name in shared):
                for change in each.changes:
                    if isinstance(change, EntryChange):
                        gains[each.name].add(change.before, change.after, earned)
            elif isinstance(each, TrackerWritten):
                first = trackers.get((each.kind, each.name), each)
                trackers[each.kind, each.name] = replace(each, before=first.before)
            elif isinstance(each, HandoutGiven):
                handouts.append(replace(each, text=""))
    sheets = (SheetChanged(name, EntityKind.CHARACTER, tuple(each.changes())) for name, each in gains.items())
    return [*(each for each in sheets if each.changes), *filter(_is_won, trackers.values()), *handouts]


def _is_won(tracker: TrackerWritten) -> bool:
    if tracker.kind is EntityKind.STANDING:
        return tracker.value > (tracker.before or 0)
    return tracker.kind is EntityKind.OBJECTIVE and tracker.done
