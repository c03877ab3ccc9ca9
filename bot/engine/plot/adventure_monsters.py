"""An adventure's monsters as the table's game system has them, and how hard they are for the party."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from bot.domain.adventure import AdventureEntry, AdventureKind
from bot.domain.campaign import ScenarioField
from bot.domain.dnd5e.monsters import Monster
from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.state import Sheet
from bot.engine.party.player_names import living_party
from bot.engine.plot.loose_names import is_same
from bot.engine.rules.dnd5e.encounters import difficulty
from bot.engine.rules.dnd5e.scores import level_of
from bot.engine.rules.dnd5e.stat_blocks import read_stat_block
from bot.engine.rules.systems import system_in_play
from bot.engine.state.dnd5e.own_monsters import monster_named
from bot.engine.table.table import Table
from bot.engine.text import plural
from bot.store.campaign import adventure, scenario
from bot.store.campaign.adventure import EntryName
from bot.store.sqlite.database import Sql

# The challenge ratings up to which a 5e monster is the weakest of another system's kinds, and a middling one.
_WEAK, _MIDDLING = 0.5, 3
_MOST_IN_GROUP = 100
_HEALTH_THAT_OVERWHELMS = 1.5  # times the party's, outside 5e


@dataclass(frozen=True, slots=True)
class Foes:
    """One group of an adventure's monsters, with the 5e stat block that its name or its own numbers give."""

    entry: AdventureEntry
    monster: Monster | None
    is_authors: bool = False  # the stat block is printed in the adventure


async def _foes_of(sql: Sql, entry: AdventureEntry, names: Sequence[EntryName]) -> Foes:
    """Find a group's stat block: the author's, beside it or elsewhere in the adventure, or else the rules'."""
    namesakes = await adventure.several(sql, (each.key for each in names if is_same(each.name, entry.name)))
    for each in (entry, *namesakes):
        if printed := _printed(each):
            return Foes(entry, printed, is_authors=True)
    return Foes(entry, await monster_named(sql, entry.name))


async def adventure_monster(sql: Sql, name: str) -> Monster | None:
    """Find the stat block that only the adventure gives a name: one that it prints, or that of a named one's kind."""
    names = await adventure.names(sql, [AdventureKind.MONSTER])
    meant = (each.key for each in names if any(is_same(it, name) for it in (each.name, *each.aliases)))
    for entry in (await adventure.several(sql, meant))[:1]:
        foes = await _foes_of(sql, entry, names)
        if foes.is_authors or not is_same(entry.name, name):
            return foes.monster
    return None


async def monster_lines(sql: Sql, system: GameSystem | None, entries: Sequence[AdventureEntry]) -> list[str]:
    """Tell the narrator what to fight some monsters as, and warn it if they are too much for the party."""
    if not entries or system is None or system.fight is None:
        return []
    names = await adventure.names(sql, [AdventureKind.MONSTER])
    groups, party = [await _foes_of(sql, each, names) for each in entries], await living_party(sql)
    lines = [f"{_group_name(each.entry)}: {_fought_as(system, each)}" for each in groups]
    if party and _is_overwhelming(system, groups, party):
        fewer = _scaled(system, groups, party)
        advice = (
            f"Scaled to the party, bring on at most {', '.join(_group_name(each.entry, named=False) for each in fewer)}"
            " at a time"
            if fewer
            else "Even one is too much, so show the danger first"
        )
        lines.append(f"Warning: all of these at once could kill this party. {advice}, and leave a way out.")
    elif party and _is_trivial(system, groups, party):
        lines.append("These are no threat to this party. Keep the author's numbers, and raise the stakes.")
    return lines


async def monster_warnings(table: Table, sql: Sql) -> list[str]:
    """Say, without naming any, how the adventure's monsters suit the table's system and party."""
    system = system_in_play(table.options, has_own_rules=ScenarioField.RULES in await scenario.load(sql))
    entries = await adventure.listed(sql, [AdventureKind.MONSTER])
    if not entries or system is None or system.fight is None:
        return []
    names = await adventure.names(sql, [AdventureKind.MONSTER])
    blocks: dict[str, Foes] = {}
    for entry in entries:
        if entry.name not in blocks:
            blocks[entry.name] = await _foes_of(sql, entry, names)
    # A stat block that is printed apart, as in an appendix, is no fight.
    met = Counter(each.name.casefold() for each in entries)
    entries = [each for each in entries if met[each.name.casefold()] == 1 or not _printed(each)]
    groups = sorted(
        (replace(blocks[each.name], entry=each) for each in entries), key=lambda it: it.entry.within
    )
    fights, party = (
        [list(each) for _, each in groupby(groups, lambda it: it.entry.within)],
        await living_party(sql),
    )
    warnings = []
    if unknown := sum(each.monster is None for each in blocks.values()):
        warnings.append(
            f"The GM will choose the numbers for {plural(unknown, 'monster')} that the rules do not have"
        )
    if not party:
        warnings.append(
            "Fights are weighed against the party once it has characters, and the GM is warned in play"
        )
    elif hard := sum(_is_overwhelming(system, each, party) for each in fights):
        warnings.append(
            f"As written, {hard:,} of {plural(len(fights), 'fight')} could kill this party. The GM is told how to "
            "scale them down"
        )
    if party and (easy := sum(_is_trivial(system, each, party) for each in fights)) > len(fights) / 2:
        warnings.append(f"As written, {easy:,} of {plural(len(fights), 'fight')} are no threat to this party")
    return warnings


def _printed(entry: AdventureEntry) -> Monster | None:
    """A stat block has lines. A sentence that mentions hit points is left to the narrator."""
    if "\n" in entry.text.strip():
        with suppress(LongtaleError):
            monster = read_stat_block(entry.text)
            if any(each.effects for each in monster.powers):
                return replace(monster, name=entry.name[:1].upper() + entry.name[1:])
    return None


def _group_name(entry: AdventureEntry, *, named: bool = True) -> str:
    names = f" ({', '.join(entry.aliases)})" if entry.aliases and named else ""
    return f"{entry.count} × {entry.name}{names}"


def _fought_as(system: GameSystem, foes: Foes) -> str:
    if foes.monster is None:
        return "the rules lack it, so give the author's numbers, or those of something like it"
    return f"`monster` {foes.monster.name}" if system.ruleset else f"`kind` {_kind(system, foes.monster)}"


def _kind(system: GameSystem, monster: Monster | None) -> str:
    assert system.fight is not None
    enemies = system.fight.enemies
    kinds = sorted(enemies, key=lambda name: enemies[name].hp)
    challenge = monster.challenge if monster else 0
    return kinds[0 if challenge <= _WEAK else len(kinds) // 2 if challenge <= _MIDDLING else -1]


def _one_by_one(groups: Sequence[Foes]) -> list[Monster | None]:
    return [each.monster for each in groups for _ in range(min(each.entry.count, _MOST_IN_GROUP))]


def _is_overwhelming(system: GameSystem, groups: Sequence[Foes], party: Sequence[Sheet]) -> bool:
    assert system.fight is not None
    monsters = _one_by_one(groups)
    if system.ruleset:
        found = difficulty(map(level_of, party), (each.challenge for each in monsters if each))
        return found.xp > found.budgets[-1]
    health = sum(each.health.maximum for each in party if each.health)
    theirs = sum(system.fight.enemies[_kind(system, each)].hp for each in monsters)
    return bool(health) and theirs > health * _HEALTH_THAT_OVERWHELMS


def _is_trivial(system: GameSystem, groups: Sequence[Foes], party: Sequence[Sheet]) -> bool:
    """Only 5e has a measure of that."""
    challenges = [each.challenge for each in _one_by_one(groups) if each]
    is_known = system.ruleset and all(each.monster for each in groups)
    return bool(is_known) and difficulty(map(level_of, party), challenges).name == "trivial"


def _scaled(system: GameSystem, groups: Sequence[Foes], party: Sequence[Sheet]) -> list[Foes]:
    """Thin out the largest group first, and the weakest among equals, until the party stands a chance."""
    left = [
        replace(each, entry=replace(each.entry, count=min(each.entry.count, _MOST_IN_GROUP)))
        for each in groups
    ]
    while left and _is_overwhelming(system, left, party):
        most = max(
            left, key=lambda each: (each.entry.count, -(each.monster.challenge if each.monster else 0))
        )
        fewer = replace(most, entry=replace(most.entry, count=most.entry.count - 1))
        left = [it for each in left if (it := fewer if each is most else each).entry.count > 0]
    return left
