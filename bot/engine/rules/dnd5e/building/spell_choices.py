"""The choices of cantrips and spells that a class's levels, a feat or a feature bring."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace

from bot.domain.dnd5e.characters import Build, ClassLevels, KnownSpell
from bot.domain.dnd5e.names import modifier
from bot.domain.dnd5e.powers import Timing
from bot.domain.dnd5e.spells import Spell
from bot.domain.phrases import Phrase
from bot.engine.rules.dnd5e.building.choices import ChoiceHeading, Option
from bot.engine.rules.dnd5e.building.defaults import class_defaults
from bot.engine.rules.dnd5e.building.growth import Growth, spell_names
from bot.engine.rules.dnd5e.building.own_content import own_spell
from bot.engine.rules.dnd5e.building.progression import (
    CANTRIPS,
    PREPARED,
    gains_of,
    highest_spell,
    increases,
    known_name,
    open_levels,
)
from bot.engine.rules.dnd5e.class_levels import casting, casting_ability, open_subclass
from bot.engine.rules.dnd5e.spellcasting import AT_WILL
from bot.engine.rules.dnd5e.spells import find_spell, spells

CHANGE_AT_REST = ("Cleric", "Druid", "Paladin", "Ranger", "Wizard")  # the others swap one spell a level
_OTHER_LISTS = ("Cleric", "Druid", "Wizard")  # that a bard borrows from
_SECRETS_LEVEL = 10
_FIRST_BOOK, _BOOK_PER_LEVEL = 6, 2


def spell_of(known: KnownSpell) -> Spell | None:
    """Give the numbers of a build's spell, under the name that the build has for it."""
    spell = known.own or find_spell(known.name)
    return spell and replace(spell, power=replace(spell.power, name=known.name))


def rules_name(known: KnownSpell) -> str:
    """Name a build's spell as the open rules do, if they have it."""
    spell = find_spell(known.name)
    return spell.name if spell else known.name


def spell_option(spell: Spell, level: int = 0) -> Option:
    """Offer a spell, from a level of the class."""
    return Option(spell.name, spell.summary or spell.power.text, level, spell_level=spell.level)


def spell_list(levels: ClassLevels, edition: int) -> str:
    """Name the class whose list a class's spells come from."""
    return "Wizard" if casting(levels, edition) == "third" else known_name(levels)


def listed(lists: Collection[str], spell_levels: Collection[int]) -> list[Spell]:
    """List the spells of these levels that are on any of these classes' lists, the highest first."""
    wanted = {each.casefold() for each in lists}
    found = (
        each
        for each in spells().values()
        if each.level in spell_levels and not wanted.isdisjoint(map(str.casefold, each.classes))
    )
    return sorted(found, key=lambda each: (-each.level, each.name))


def learnable(levels: ClassLevels, edition: int) -> list[Option]:
    """List the spells that a class can have, above cantrips, each with the level that it can first be had at."""
    first = {highest_spell(levels, edition, level): level for level in range(levels.level, 0, -1)}
    castable, name = range(1, max(first) + 1), spell_list(levels, edition)
    options = {each.name: spell_option(each, first[each.level]) for each in listed([name], castable)}
    if name == "Bard" and levels.level >= _SECRETS_LEVEL:
        for each in listed(_OTHER_LISTS, castable):
            options.setdefault(each.name, spell_option(each, max(first[each.level], _SECRETS_LEVEL)))
    return sorted(options.values(), key=lambda each: (-(each.spell_level or 0), each.name))


def ability_mark(build: Build, levels: ClassLevels) -> str:
    """Give what a class's spells say of their ability, which is nothing if it is the character's usual one."""
    usual = next(filter(None, (casting_ability(each, build.edition) for each in build.classes)), "")
    ability = casting_ability(levels, build.edition)
    return "" if ability == usual else ability


def always_prepared(build: Build) -> set[str]:
    """Name the spells that do not count among those that a class prepares."""
    return spell_names(replace(build, spells=tuple(each for each in build.spells if each.free_uses)))


def ask_spells(
    growth: Growth,
    key: str,
    title: Phrase,
    offered: Sequence[Spell],
    count: int,
    prefer: Sequence[str],
    *,
    ability: str = "",
    free_uses: int = 0,
) -> None:
    """Have some spells picked that are then always ready."""
    held = spell_names(growth.build)
    options = [spell_option(each) for each in offered if each.name not in held]
    topic = ChoiceHeading.SPELLS if any(each.level for each in offered) else ChoiceHeading.CANTRIPS
    picks = growth.ask(key, title, topic, options, count, prefer=prefer, own_kind="spell")
    _learn(growth, key, picks, KnownSpell("", ability=ability, free_uses=free_uses))


def class_cantrips(growth: Growth, levels: ClassLevels, extra: int) -> None:
    """Ask for a class's new cantrips, with any `extra` that a feature gives."""
    edition = growth.build.edition
    if count := sum(increases(levels, edition, CANTRIPS).values()) + extra:
        name = spell_list(levels, edition)
        prefer, ability = class_defaults()[name].cantrips, ability_mark(growth.build, levels)
        ask_spells(
            growth, "cantrips", Phrase("Cantrips"), listed([name], [0]), count, prefer, ability=ability
        )


def class_spells(growth: Growth, levels: ClassLevels, before: Build) -> None:
    """Ask for a class's new spells. `before` is the build at the levels that were settled."""
    edition = growth.build.edition
    name = spell_list(levels, edition)
    if not name or not highest_spell(levels, edition, levels.level):
        return
    like = KnownSpell("", ability=ability_mark(growth.build, levels))
    options = learnable(levels, edition)
    has_book = known_name(levels) == "Wizard"
    if has_book:
        _fill_spellbook(growth, levels, options, replace(like, prepared=False))
    for gain in gains_of(levels, edition):
        if gain.name in _BY_FEATURE:
            _BY_FEATURE[gain.name](growth, levels, gain.level)
    if has_book:
        first = {each.spell_level: each.level for each in options}
        book = _in_book(growth, lambda known, spell: not known.prepared and spell.level in first)
        options = [spell_option(each, first[each.level]) for each in book]
    else:
        unprepared = {each.name for each in growth.build.spells if not each.prepared}
        options = _unheld(growth, options, unprepared)
    score = growth.scores.get(casting_ability(levels, edition), 10)
    gains = increases(levels, edition, PREPARED, modifier(score))
    gains[levels.level] += _free_up(growth, before)
    changes_freely = known_name(levels) in CHANGE_AT_REST and not (growth.is_older and name == "Ranger")
    picks = growth.ask_by_level(
        "spells",
        Phrase("Prepared spells") if changes_freely else Phrase("Spells"),
        ChoiceHeading.SPELLS,
        options,
        gains,
        prefer=class_defaults()[name].spells,
        swaps=None if changes_freely else 1,
        own_kind=None if has_book else "spell",
    )
    _learn(growth, "spells", picks, like)


def _learn(growth: Growth, key: str, picks: Iterable[str], like: KnownSpell) -> None:
    held = {each.name: each for each in growth.build.spells}
    for name in picks:
        own = growth.own(key, name)
        known = own_spell(own) if own else held.get(name, KnownSpell(name))
        uses = like.free_uses or known.free_uses
        growth.add_spell(replace(like, name=known.name, own=known.own, free_uses=uses))


def _unheld(growth: Growth, options: Iterable[Option], but: Collection[str] = ()) -> list[Option]:
    held = spell_names(growth.build) - (set(but) - always_prepared(growth.build))
    return [each for each in options if each.name not in held]


def _free_up(growth: Growth, before: Build) -> int:
    """Count the spells that they had chosen and now always have, each of which leaves room for another."""
    newly = always_prepared(growth.build) - always_prepared(before)
    chosen = (each for each in before.spells if each.prepared and (spell := spell_of(each)) and spell.level)
    freed = [each for each in chosen if rules_name(each) in newly]
    kept = tuple(each for each in growth.build.spells if each.own or each not in freed)
    growth.build = replace(growth.build, spells=kept)
    return len(freed)


def _in_book(growth: Growth, test: Callable[[KnownSpell, Spell], bool]) -> list[Spell]:
    always = always_prepared(growth.build)
    book = ((each, spell_of(each)) for each in growth.build.spells if rules_name(each) not in always)
    found = (spell for known, spell in book if spell and spell.level and test(known, spell))
    return sorted(found, key=lambda each: (-each.level, each.name))


def _fill_spellbook(growth: Growth, levels: ClassLevels, options: Sequence[Option], like: KnownSpell) -> None:
    def copy_in(key: str, title: Phrase, offered: Iterable[Option], gains: dict[int, int]) -> None:
        picks = growth.ask_by_level(
            key,
            title,
            ChoiceHeading.SPELLBOOK,
            _unheld(growth, offered),
            gains,
            prefer=growth.defaults.spellbook,
            swaps=0,
            own_kind="spell",
        )
        _learn(growth, key, picks, like)

    gains = {level: _FIRST_BOOK if level == 1 else _BOOK_PER_LEVEL for level in open_levels(levels)}
    copy_in("spellbook", Phrase("Spellbook"), options, gains)
    if open_subclass(levels) and not growth.is_older:
        evocations = {each.name for each in spells().values() if each.school.casefold() == "evocation"}
        gains = {level: 2 if level == 3 else 1 for level in open_levels(levels) if level in range(3, 18, 2)}
        copy_in("savant", Phrase("Evocation Savant"), (it for it in options if it.name in evocations), gains)


def _arcanum(growth: Growth, levels: ClassLevels, level: int) -> None:
    spell_level = (level + 1) // 2
    ask_spells(
        growth,
        f"arcanum{spell_level}",
        Phrase("Mystic Arcanum, level {level}", level=spell_level),
        listed(["Warlock"], [spell_level]),
        1,
        growth.defaults.spells,
        ability=ability_mark(growth.build, levels),
        free_uses=1,
    )


def _discoveries(growth: Growth, levels: ClassLevels, _: int) -> None:
    offered = listed(_OTHER_LISTS, range(highest_spell(levels, growth.build.edition, levels.level) + 1))
    title, ability = Phrase("Magical Discoveries"), ability_mark(growth.build, levels)
    ask_spells(growth, "discoveries", title, offered, 2, growth.defaults.discoveries, ability=ability)


def _master(
    growth: Growth, levels: ClassLevels, key: str, title: Phrase, book: Sequence[Spell], count: int, uses: int
) -> None:
    picks = growth.ask(
        key, title, ChoiceHeading.SPELLBOOK, map(spell_option, book), count, prefer=growth.defaults.spells
    )
    _learn(growth, key, picks, KnownSpell("", ability=ability_mark(growth.build, levels), free_uses=uses))


def _spell_mastery(growth: Growth, levels: ClassLevels, _: int) -> None:
    book = _in_book(growth, lambda _, spell: growth.is_older or spell.power.timing is Timing.ACTION)
    for level in (1, 2):
        title = Phrase("Spell Mastery, level {level}", level=level)
        _master(
            growth, levels, f"mastery{level}", title, [it for it in book if it.level == level], 1, AT_WILL
        )


def _signature_spells(growth: Growth, levels: ClassLevels, _: int) -> None:
    book = _in_book(growth, lambda _, spell: spell.level == 3)
    _master(growth, levels, "signature", Phrase("Signature Spells"), book, 2, 1)


_BY_FEATURE: dict[str, Callable[[Growth, ClassLevels, int], None]] = {
    "Mystic Arcanum": _arcanum,
    "Magical Discoveries": _discoveries,
    "Additional Magical Secrets": _discoveries,
    "Spell Mastery": _spell_mastery,
    "Signature Spells": _signature_spells,
}
