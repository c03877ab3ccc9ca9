"""A character as a file or pasted text gives them, and what is said of one that comes to another system's table."""

import re
from dataclasses import dataclass, replace

from bot.domain.campaign import Options
from bot.domain.dnd5e.characters import Character
from bot.domain.game_system import GameSystem
from bot.domain.phrases import Phrase
from bot.domain.state import Sheet
from bot.engine.rules.dnd5e.attacks import attacks_of
from bot.engine.rules.dnd5e.character_sheets import sheet_of
from bot.engine.rules.dnd5e.features import features_of
from bot.engine.rules.dnd5e.power_text import power_line
from bot.engine.rules.systems import chosen_system, shipped_system
from bot.engine.state.sheets.entries import NOTES_LIMIT
from bot.engine.text import clip, one_line

DND5E = "dnd5e"
OWNER = "*"  # the audience of a private line, until the sheet has a player
_MOST_LISTED = 40
_LINK = re.compile(r"(?:https?://)?(?:www\.)?(?:dndbeyond\.com/(?:profile/[^\s/]{1,80}/)?characters|ddb\.ac/characters"
                   r"|dndbeyond\.com/sheet-pdfs|character-service\.dndbeyond\.com)/\S*", re.I)  # fmt: skip

BEYOND_STEPS = Phrase(
    "From D&D Beyond, on a phone:\n"
    "1. Open the character in a web browser, not in the app.\n"
    "2. Tap their name or Manage, then Export to PDF.\n"
    "3. Download that file as it is. Do not print it to PDF, or take a picture of it.\n"
    "4. Drop it in the channel, or attach it to `/sheet import`.\n"
    "`/sheet import` with no file takes a sheet as pasted text."
)
LINK_ADVICE = Phrase("I do not open links, so I need the character as a file. {steps}", steps=BEYOND_STEPS)


@dataclass(frozen=True, slots=True)
class BroughtSheet:
    """A character who has been read, and is nobody's yet."""

    source: str  # the format, as a person would name it
    sheet: Sheet
    system: GameSystem
    not_understood: tuple[str, ...] = ()


def brought_from(character: Character) -> BroughtSheet:
    """Give a 5e character their sheet."""
    sheet = sheet_of(character)
    unread = list(dict.fromkeys(clip(one_line(each), 160) for each in character.not_understood))
    if len(unread) > _MOST_LISTED:
        unread[_MOST_LISTED:] = [f"And {len(unread) - _MOST_LISTED:,} more"]
    return BroughtSheet(character.source, sheet, shipped_system(DND5E), tuple(unread))


def has_beyond_link(text: str) -> bool:
    """Whether the text links to a character on D&D Beyond."""
    return _LINK.search(text) is not None


def fitted_to(options: Options, brought: BroughtSheet) -> tuple[Sheet, Phrase | None]:
    """Give the sheet as a table can play it, and a remark if it was made for another system."""
    here, sheet = chosen_system(options), brought.sheet
    if sheet.build and here.ruleset != DND5E:
        return _as_plain_lines(sheet), Phrase(
            "This is a D&D 5e sheet, and this table plays {title}, so it comes in as plain lines. "
            "The host can choose D&D 5e in `/campaign settings`. Import it again then, and the rules will run it.",
            title=here.title,
        )
    if here.title == brought.system.title:
        return sheet, None
    return sheet, Phrase(
        "It was made for {theirs}, and this table plays {title}, so check that its numbers suit these dice.",
        theirs=brought.system.title,
        title=here.title,
    )


def _as_plain_lines(sheet: Sheet) -> Sheet:
    """What only the rules could show goes into the notes."""
    assert sheet.build is not None
    lists = {
        "Attacks": [f"{each.name} ({power_line(each)})" for each in attacks_of(sheet)],
        "Spells": [each.name for each in sheet.build.spells],
        "Features": [each.name for each in features_of(sheet)],
    }
    notes = [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]
    return replace(
        sheet, build=None, derived={}, text=clip("\n".join([*notes, sheet.text]).strip(), NOTES_LIMIT)
    )
