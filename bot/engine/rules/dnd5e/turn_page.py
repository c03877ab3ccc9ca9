"""The first page of a 5e sheet: what a turn needs, in no more than a phone's screen."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from bot.domain.dnd5e import names
from bot.domain.state import Entry, Section, Sheet
from bot.domain.words import fold
from bot.engine.rules.dnd5e.articles import Line, Passage, article, joined, listing, run_of
from bot.engine.rules.dnd5e.attack_text import attack_text, usual_damage
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.defences import armour_class
from bot.engine.rules.dnd5e.features import attacks_per_action, sneak_attack_dice
from bot.engine.rules.dnd5e.profiles import build_of
from bot.engine.rules.dnd5e.repertoire import Usable, as_cast_by, as_used_by
from bot.engine.rules.dnd5e.sheet_lines import NUMBER, line_of, number_in
from bot.engine.rules.dnd5e.spellcasting import pact_level, spells_of
from bot.engine.wording.display import entry_line, marks

# What does not fit is on another page.
MOST_WEAPONS, MOST_CANTRIPS = 4, 3
_ROOM_FOR_A_LIST = 170  # characters, of conditions or of counters
_WHILE_ANY = (names.TEMP_HP, "Death successes", "Death failures")
_ORDINALS = ("1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th")


def shown(line: Entry) -> Line:
    """Give a line of the sheet as its name and its value: `Stealth +7`, `Rage 2/3`."""
    text = f"{line.name} {line.text}" if line.section is Section.STAT else entry_line(line)
    if line.section is Section.RESOURCE:
        text = f"{line.name} {line.count:,}/{line.maximum:,}"
    return Line(text=text, is_private=bool(line.audience), about=line.key)


def shown_stats(sheet: Sheet, *stats: str) -> list[Line]:
    """Give those of these stats that the sheet has."""
    return [shown(line) for name in stats if (line := line_of(sheet, Section.STAT, name))]


class TurnPage:
    """Lays the page out, and keeps count of the sheet's lines that it has shown and those that it has no room for."""

    def __init__(self, sheet: Sheet, *, has_limits: bool = True) -> None:
        self._sheet, self._has_limits = sheet, has_limits
        self.keys: set[str] = set()
        self.overflow: list[Line] = []
        subtitle, vitals, casting = self._subtitle(), self._vitals(), self.casting()
        resting = [each for each in self._resources_left() if fold(each.name).startswith("hit dice")]
        between_fights = self._taken([*resting[:4], self._line(Section.RESOURCE, names.XP)])
        self.article = article(
            sheet.name,
            subtitle,
            *vitals,
            run_of("Conditions", self._fitting(self._taken(sheet.section(Section.CONDITION)))),
            self._attacks(),
            *casting,
            run_of("Free casts", self._fitting(self._taken(self._free_casts()))),
            counters := run_of("Counters", self._fitting(self._taken(self._resources_left()))),
            run_of("" if counters.lines else "Counters", between_fights),
        )

    def casting(self) -> list[Passage]:
        """Give the spell attack, the DC and the slots."""
        numbers = self._taken(self._line(Section.STAT, each) for each in (names.SPELL_ATTACK, names.SPELL_DC))
        labels = {names.slots_line(level): said for level, said in enumerate(_ORDINALS, start=1)}
        level = pact_level(self._sheet)
        labels[names.PACT_SLOTS] = f"Pact ({_ORDINALS[level - 1]})" if level else "Pact"
        slots = [(self._line(Section.RESOURCE, name), label) for name, label in labels.items()]
        left = [
            replace(self._taken([line])[0], text=f"{label} {line.count}/{line.maximum}")
            for line, label in slots
            if line
        ]
        return [run_of("Spell slots", left), run_of("" if left else "Spells", numbers)]

    def _line(self, section: Section, name: str) -> Entry | None:
        return line_of(self._sheet, section, name)

    def _taken(self, lines: Iterable[Entry | None]) -> list[Line]:
        found = [shown(each) for each in lines if each]
        self.keys |= {each.about for each in found}
        return found

    def _resources_left(self) -> list[Entry]:
        return [each for each in self._sheet.section(Section.RESOURCE) if each.key not in self.keys]

    def _free_casts(self) -> list[Entry]:
        """The counters of spells that can be cast with no slot."""
        free = {fold(spell.name) for known, spell in spells_of(self._sheet) if known.free_uses > 0}
        return [each for each in self._resources_left() if fold(each.name) in free]

    def _fitting(self, lines: list[Line]) -> list[Line]:
        room, fitting = _ROOM_FOR_A_LIST, []
        for line in lines:
            room -= len(line.text)
            if room >= 0 or not self._has_limits:
                fitting.append(line)
        self.overflow += (rest := lines[len(fitting) :])
        return [*fitting, Line(text=f"{len(rest)} more under Features")] if rest else fitting

    def _subtitle(self) -> str:
        """Who they are. A Class that is private or long, or a Level that it does not give, is left for the notes."""
        build, line = build_of(self._sheet), self._line(Section.STAT, names.CLASS)
        classes = line.text if line and not line.audience else ""
        if line and classes and len(classes) < 100:
            self.keys.add(line.key)
            level = self._line(Section.STAT, names.LEVEL)
            self.keys |= {level.key} if level and f" {level.text} " in f"{classes} " else set()
        return joined(joined(build.species, classes, gap=" "), *marks(self._sheet), gap=", ")

    def _vitals(self) -> list[Passage]:
        health = self._sheet.health
        pools = [self._line(Section.RESOURCE, each) for each in _WHILE_ANY]
        self._taken([health, *(each for each in pools if each and not each.count)])
        first = [
            replace(shown(each), label=entry_line(each), text="", gauge=(each.count, each.maximum))
            for each in filter(None, [health])
        ]
        temp, *deaths = (each if each and each.count else None for each in pools)
        first += [replace(each, text=f"{names.TEMP_HP} {temp.count}") for each in self._taken([temp]) if temp]
        moving = self._taken(self._line(Section.STAT, each) for each in (names.SPEED, names.INITIATIVE))
        return [
            run_of("", first),
            run_of("", [self._armour_class(), *moving]),
            run_of("", self._taken(deaths)),
        ]

    def _armour_class(self) -> Line:
        """The AC that holds now, with whatever else its line says."""
        now, line = armour_class(self._sheet), self._line(Section.STAT, names.AC)
        if line is None:
            return Line(f"AC {now}")
        self.keys.add(line.key)
        usual = number_in(line.text)
        aside = (
            NUMBER.sub("", line.text, count=1).strip() if usual in (None, now) else f"(usually {line.text})"
        )
        return Line(f"AC {now}", aside, bool(line.audience), line.key)

    def _attacks(self) -> Passage:
        """Weapons and cantrips, with whichever hit harder first."""
        sheet, count = self._sheet, attacks_per_action(self._sheet)
        weapons = [as_used_by(sheet, each) for each in attacks_of(sheet)]
        named = {fold(each.name) for each in weapons}
        cantrips = [
            as_cast_by(sheet, spell, known.ability)
            for known, spell in spells_of(sheet)
            if not (spell.level or spell.uses_weapon or fold(spell.name) in named)
            if any(each.damage for each in spell.power.effects)
        ]
        worth = partial(usual_damage, sheet)
        cantrips.sort(key=worth, reverse=True)
        more = ""
        if self._has_limits:
            *armed, unarmed = weapons
            armed = self._without_doubles(armed)
            # Unarmed Strike goes without saying, unless it has dice or there is little else.
            is_shown = worth(unarmed) > 0 and (
                len(armed) < 2 or "d" in unarmed.power.effects[0].damage[0].dice
            )
            if len(armed) > MOST_WEAPONS + 1:  # one more takes no longer than saying so
                armed, more = armed[:MOST_WEAPONS], f"{len(armed) - MOST_WEAPONS} more under Gear"
            weapons = [*armed, *[unarmed] * (is_shown or not (armed or cantrips))]
            cantrips = cantrips[:MOST_CANTRIPS]
        sneak = sneak_attack_dice(sheet)
        struck = [*map(self._attack, weapons), Line("Sneak Attack", f"+{sneak}") if sneak else None, more]
        cast = list(map(self._attack, cantrips))
        casts_first = (
            cantrips and not sneak and worth(cantrips[0]) > count * max(map(worth, weapons), default=0)
        )
        return listing(
            f"Attacks ({count} an action)" if count > 1 else "Attacks",
            [*cast, *struck] if casts_first else [*struck, *cast],
        )

    def _without_doubles(self, weapons: list[Usable]) -> list[Usable]:
        """Leave out `Quarterstaff (arcane focus)` beside a `Quarterstaff` with the same numbers."""
        lines = [self._attack(each) for each in weapons]
        return [
            weapon
            for weapon, line in zip(weapons, lines, strict=True)
            if " (" not in line.label or replace(line, label=line.label.partition(" (")[0]) not in lines
        ]

    def _attack(self, attack: Usable) -> Line:
        return Line(attack.name, joined(attack_text(self._sheet, attack), attack.power.mastery, gap=", "))
