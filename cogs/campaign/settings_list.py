"""Every setting of a campaign: how it is shown, and how it is changed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import discord

from bot.domain.campaign import MemoryStyle, Options
from bot.domain.errors import LongtaleError
from bot.engine.billing.plans import models_offered
from bot.engine.game import campaign_name
from bot.engine.narration.inspection import valid_context_length, valid_fact_tokens, valid_reply_length
from bot.engine.party.option_labels import DOORS, PACES, ROUND_HOURS, deadline_words
from bot.engine.rules.systems import chosen_system
from bot.engine.table.house import House
from bot.engine.text import plural
from bot.engine.typed_numbers import dollars, read_count, read_dollars
from cogs.campaign.setup_card import LETHALITIES, TONES
from cogs.campaign.system_parts import systems_offered
from cogs.ui.answers import COLOUR, plain
from cogs.ui.controls import Control, Item, Owner, option, text_field

STORY, TABLE, MEMORY, SPENDING = "Story", "Table", "Memory", "Model and spending"
_OF_5E = ("secret_monsters", "milestones")
SettingValues = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Setting:
    """One setting: chosen from `choices`, each a title and what it means, or else typed and given to `read`."""

    key: str
    section: str
    title: str
    choices: Mapping[Any, tuple[str, str]] = field(default_factory=dict)
    hint: str = ""
    read: Callable[[str], Any] = str
    show: Callable[[Any], str] = str

    def shown(self, value: Any) -> str:
        """Put a value into the words that the panel shows."""
        return self.choices[value][0] if value in self.choices else self.show(value)

    def select(self, control: Control, owner: Owner, value: Any) -> Item:
        """Make the select of its choices, with the present value marked."""
        options = [
            option(title, str(each), hint, chosen=each == value)
            for each, (title, hint) in self.choices.items()
        ]
        return control.select(owner, self.title, options, self.key)

    def form(self, control: Control, owner: Owner, value: Any) -> discord.ui.Modal:
        """Make the form to type it into, filled with the present value."""
        typed = "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
        return control.form(
            owner, self.title, [text_field("value", self.title, typed, hint=self.hint, limit=80)], self.key
        )

    def chosen(self, name: str) -> Any:
        """Turn what the select sent back into a value. Refuses one that is no longer offered."""
        for value in self.choices:
            if str(value) == name:
                return value
        raise LongtaleError("That choice is no longer offered.")


def settings_of(house: House, options: Options | None = None) -> dict[str, Setting]:
    """List the settings that this bot offers, by key. A campaign's `options` add its own game system."""
    credits = house.policy.has_credits
    usual = "the most the host can afford" if credits else "the default"
    listed = [
        Setting("name", STORY, "Name", read=campaign_name),
        Setting("system", STORY, "Game system", systems_offered(options), show=lambda _: "Not chosen"),
        Setting("tone", STORY, "Tone", _titled(TONES)),
        Setting("lethality", STORY, "Lethality", _titled(LETHALITIES)),
        Setting(
            "reply_tokens", STORY, "Reply length", hint="50 to 500 tokens. A token is about three quarters of a word",
            read=lambda text: valid_reply_length(read_count(text)) if text.strip() else Options().reply_tokens,
            show="up to {} tokens".format,
        ),
        Setting("pace", TABLE, "Pace", PACES),
        Setting(
            "round_hours", TABLE, "Round deadline", {hours: (deadline_words(hours), "") for hours in ROUND_HOURS},
            show=deadline_words,
        ),
        Setting("closed_table", TABLE, "Onlookers", DOORS),
        Setting("enemy_numbers", TABLE, "Enemy health", {
            False: ("In words", "Players are told roughly how hurt an enemy is"),
            True: ("In numbers", "Players see an enemy's exact health"),
        }),
        Setting("secret_monsters", TABLE, "Monsters in /lookup", {
            False: ("For everyone", "Players can look up the monsters of D&D 5e"),
            True: ("Host only", "Players can look up spells, items and conditions, but no monster"),
        }),
        Setting("milestones", TABLE, "Levelling up", {
            False: ("By experience", "D&D 5e characters earn XP, and level up when they have enough"),
            True: ("By milestones", "The GM gives a level when the story has earned it"),
        }),
        Setting("style", MEMORY, "Memory style", {
            None: ("Automatic", "Chapters, or recent on a small model"),
            MemoryStyle.CHAPTERS: ("Chapters", "The latest chapter and every turn since"),
            MemoryStyle.RECENT: ("Recent", "A summary and the last 10 turns (cheaper in slow play)"),
        }),
        Setting(
            "context_tokens", MEMORY, "Context length",
            hint=f"Tokens the GM reads each turn. Empty is {usual}{'; “free” is the free amount' if credits else ''}",
            read=_context_length,
            show=lambda tokens: {None: usual, "free": "the free amount"}.get(tokens) or f"{tokens:,} tokens",
        ),
        Setting(
            "memory_depth", MEMORY, "Memory Bank searches", hint="How many turns back. Empty is as far as it can",
            read=lambda text: read_count(text) or None if text.strip() else None,
            show=lambda depth: "every turn" if depth is None else f"the last {plural(depth, 'turn')}",
        ),
        Setting(
            "fact_tokens", MEMORY, "Facts", hint="Tokens of facts that the GM reads each turn. 0 turns facts off",
            read=lambda text: valid_fact_tokens(read_count(text)) if text.strip() else Options().fact_tokens,
            show=lambda tokens: f"{tokens:,} tokens a turn" if tokens else "Off",
        ),
        Setting("auto_summary", MEMORY, "Auto Summarization", {
            True: ("On", "Keep a running summary of the story"),
            False: ("Off", "The GM will lose the thread of older play"),
        }),
        Setting("planner", MEMORY, "Planning", {
            True: ("On", "A plot is prepared between scenes"),
            False: ("Off", "The GM improvises"),
        }),
        Setting("rewrite_chapters", MEMORY, "Edited chapters", {
            False: ("Marked", "The correction is kept beside the chapter"),
            True: ("Rewritten", "The scribe writes the chapter again"),
        }),
        Setting("model", SPENDING, "Model", {name: (name, _terms(house, name)) for name in models_offered(house)[:25]}),
        Setting(
            "monthly_usd", SPENDING, "Monthly cap", hint="US dollars. Empty leaves only the server's cap",
            read=lambda text: read_dollars(text) if text.strip() else None,
            show=lambda usd: "the server's" if usd is None else dollars(usd),
        ),
    ]  # fmt: skip
    if options and chosen_system(options).ruleset != "dnd5e":  # one that was left on can still be turned off
        listed = [each for each in listed if each.key not in _OF_5E or getattr(options, each.key)]
    return {each.key: each for each in listed}


def overview(
    title: str, settings: Sequence[Setting], values: SettingValues, more: Mapping[str, Sequence[str]]
) -> discord.Embed:
    """Draw the settings and their values, a section to a field. `more` is further lines, by section."""
    embed = discord.Embed(title=title, colour=COLOUR)
    for section in (STORY, TABLE, MEMORY, SPENDING):
        lines = [
            f"{each.title}: **{plain(each.shown(values[each.key]))}**"
            for each in settings
            if each.section == section
        ]
        embed.add_field(name=section, value="\n".join([*lines, *more.get(section, ())]), inline=False)
    return embed


def picker(control: Control, owner: Owner, settings: Sequence[Setting], values: SettingValues) -> Item:
    """Make the select that asks which setting to change."""
    options = [option(each.title, each.key, each.shown(values[each.key])) for each in settings]
    return control.select(owner, "Change a setting…", options)


def _titled(hints: Mapping[Any, str]) -> dict[Any, tuple[str, str]]:
    return {value: (value.title(), hint) for value, hint in hints.items()}


def _terms(house: House, model: str) -> str:
    if rate := house.policy.metered.get(model):
        return f"Metered: the host pays {rate:g} credits for each 1,000 tokens"
    return "The operator's default" if model == house.narrator else ""


def _context_length(text: str) -> int | str | None:
    word = text.strip().casefold()
    return word or None if word in ("", "free") else valid_context_length(read_count(text))
