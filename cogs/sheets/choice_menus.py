"""Draws the choices of the builder and of levelling up: as menus, as a summary, and a form for other books."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, get_args

import discord

from bot.domain.errors import LongtaleError
from bot.engine.rules.dnd5e.building.choices import (
    BuildChoice,
    ChoiceHeading,
    Option,
    Own,
    OwnKind,
    choice_keyed,
)
from bot.engine.state.dnd5e.drafts import OWN_TEXT_LIMIT, written_own
from bot.engine.state.editor import NAME_LIMIT
from bot.engine.table.table import Table
from cogs.ui.answers import plain
from cogs.ui.controls import MAX_CHOICES, Control, Item, option, text_field
from cogs.ui.embed_parts import fitted
from cogs.ui.paging import Page

ANOTHER_BOOK = "\N{OPEN BOOK}"  # the value of the option that opens the form
TYPED_FIELDS = ("name", "text", "uses")  # of that form, which are given back if it is refused
_MENUS_A_PAGE = 4
_SUMMARY_LIMIT = 3700
_LONGEST_LEAD = 18  # characters of a title that can go before a pick, and leave it in sight on a phone


@dataclass(frozen=True, slots=True)
class Menu:
    """As many of a choice's options as one select can hold."""

    choice: BuildChoice
    part: int
    options: Sequence[Option]
    label: str

    @property
    def names(self) -> list[str]:
        """The names of its options."""
        return [each.name for each in self.options]

    def select(self, control: Control, table: Table, argument: str) -> Item:
        """Make its select. The control gets `argument`, and then the choice's key and the part."""
        choice, is_single = self.choice, self.choice.count == 1
        # A select shows its pick in place of its label, so a lone pick has to say what it is.
        is_long = len(str(choice.title)) > _LONGEST_LEAD
        label = "{name}" if not is_single else "{name} · {title}" if is_long else "{title}: {name}"
        options = [
            option(
                label.format(name=each.name, title=choice.title),
                each.name,
                each.hint,
                chosen=each.name in choice.picked,
            )
            for each in self.options
        ]
        if choice.own_kind:
            options.append(
                option("Something from another book…", ANOTHER_BOOK, "Type its name and your own text")
            )
        return discord.ui.Select(
            custom_id=control.id(table, f"{argument}:{choice.key}:{self.part}"),
            placeholder=fitted(self.label, 150, str),
            options=options,
            min_values=int(is_single),
            max_values=1 if is_single else len(options),
        )


def menus_of(choice: BuildChoice) -> list[Menu]:
    """Divide a choice's options among selects: spells by their level, and any long run evenly. No choice has none."""
    room = MAX_CHOICES - bool(choice.own_kind)
    if len(choice.options) <= choice.count and not choice.own_kind:
        return []
    if len(choice.options) <= room:
        return [Menu(choice, 0, choice.options, str(choice.title))]
    return [Menu(choice, at, *each) for at, each in enumerate(_runs(choice, room))]


def menu_page(choices: Sequence[BuildChoice], wanted: int) -> tuple[list[Menu], Page]:
    """Give one page of these choices' menus. Choices with one menu come first, and any other's stay together."""
    menus = [menu for each in sorted(map(menus_of, choices), key=lambda each: len(each) > 1) for menu in each]
    page = Page.of_list(wanted, len(menus), _MENUS_A_PAGE)
    return menus[page.number * _MENUS_A_PAGE :][:_MENUS_A_PAGE], page


def footer(menus: Sequence[Menu], page: Page) -> str:
    """Name the menus in their order if one shows only its picks, and say which page they are."""
    is_unclear = len(menus) > 1 and any(each.choice.count > 1 for each in menus)
    named = f"Menus, from the top: {'; '.join(each.label for each in menus)}" if is_unclear else ""
    return " · ".join(filter(None, [named, page.note]))


def menu_used(choices: Sequence[BuildChoice], key: str, part: str) -> Menu:
    """Find the menu that a select was made from, or refuse one that is out of date."""
    menus = menus_of(choice_keyed(choices, key))
    if int(part) >= len(menus):
        raise LongtaleError("That menu is out of date. Open it again.")
    return menus[int(part)]


def summary(choices: Sequence[BuildChoice]) -> str:
    """Write a line for each choice, with what it comes to."""
    room = _SUMMARY_LIMIT // max(len(choices), 1)
    lines = [_line(each) for each in choices]
    is_long = sum(map(len, lines)) > _SUMMARY_LIMIT
    return "\n".join(fitted(each, room, str) if is_long else each for each in lines)


def own_fields(kinds: Mapping[str, str], *, presumes_first: bool = True) -> list[Item]:
    """Make the form for something from another book. `kinds` has the labels of what it may be, by value."""
    fields = [
        text_field("name", "Name", limit=NAME_LIMIT, required=True),
        text_field(
            "text",
            "What it does",
            hint="Code runs numbers such as “DEX save DC 14: 3d6 cold” or “+5 to hit, 1d8+3 slashing”",
            limit=OWN_TEXT_LIMIT,
        ),
    ]
    if not kinds.keys() <= {"subclass", "species", "background"}:
        fields.append(
            text_field("uses", "Uses", hint="If it has a counter: 3, or 1 per short rest", limit=40)
        )
    if len(kinds) > 1:
        options = [
            option(label, value, chosen=presumes_first and not at)
            for at, (value, label) in enumerate(kinds.items())
        ]
        select: discord.ui.Select[Any] = discord.ui.Select(custom_id="kind", options=options)
        fields.insert(1, discord.ui.Label(text="It is a", component=select))
    return fields


def spell_kinds(levels: Sequence[int]) -> dict[str, str]:
    """Label these levels of spell, for `own_fields`."""
    return {str(level): f"Level {level} spell" if level else "Cantrip" for level in levels}


def kinds_for(choice: BuildChoice) -> dict[str, str]:
    """List what could be brought from another book for a choice, for `own_fields`."""
    if choice.own_kind != "spell":
        return {choice.own_kind or "feature": ""}
    levels = {each.spell_level for each in choice.options if each.spell_level is not None}
    return spell_kinds(sorted(levels or {0}, reverse=True))


def own_typed(fields: Mapping[str, str], kinds: Mapping[str, str]) -> Own:
    """Read the form that `own_fields` made."""
    said = fields["kind"] if fields.get("kind") in kinds else next(iter(kinds))
    kind: OwnKind = next((each for each in get_args(OwnKind) if each == said), "spell")
    level = int(said) if said.isdigit() else 0
    return written_own(kind, fields["name"], fields.get("text", ""), level=level, uses=fields.get("uses", ""))


def _runs(choice: BuildChoice, room: int) -> Iterator[tuple[Sequence[Option], str]]:
    for level, group in groupby(choice.options, key=lambda each: each.spell_level):
        options = list(group)
        label = f"{choice.title}, level {level}" if level else str(choice.title)
        parts = -(-len(options) // room)
        for at in range(parts):
            run = options[at * len(options) // parts : (at + 1) * len(options) // parts]
            yield run, f"{label} ({run[0].name[:2]}–{run[-1].name[:2]})" if parts > 1 else label


def _line(choice: BuildChoice) -> str:
    names = [plain(each) if each in choice.picked else f"*{plain(each)} (default)*" for each in choice.chosen]
    count = f" ({choice.count})" if choice.count > 1 else ""
    is_kit = choice.topic is ChoiceHeading.EQUIPMENT
    held = "".join(
        f" ({plain(it.hint)})" for it in choice.options if is_kit and it.hint and it.name in choice.chosen
    )
    return f"**{plain(str(choice.title))}{count}:** {', '.join(names) or '*from your own book*'}{held}"
