"""Character cards, V1 to V3. The character becomes a file, their book cards, and the rest the scenario."""

import re
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError
from bot.domain.state import EntityKind, File
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats.json_fields import Features, Record
from bot.formats.macros import expand
from bot.formats.sillytavern_lore import read_book

_NAME_LIMIT = 80
_START = re.compile("<START>", re.IGNORECASE)
_FEATURES: Features = {
    **dict.fromkeys(("spec", "spec_version", "create_date", "creation_date", "modification_date")),
    **dict.fromkeys(("chat", "fav", "world", "metadata")),
    **dict.fromkeys(("creator", "character_version", "source"), ("Creator, version and source",)),
    **dict.fromkeys(("creator_notes", "creatorcomment", "creator_notes_multilingual"), ("Creator's notes",)),
    "tags": ("Tags",),
    "alternate_greetings": ("Alternate greetings",),
    "group_only_greetings": ("Group greetings",),
    "assets": ("Pictures and other assets",),
    "avatar": ("Pictures and other assets", "none"),
    "talkativeness": ("Talkativeness", 0.5),
    "regex_scripts": ("Regex scripts",),
}


def read_character(fields: dict[str, Any], filename: str = "") -> Bundle:
    """Read a character card. A card with no name of its own takes `filename`, which has no ending."""
    version = {"chara_card_v2": 2, "chara_card_v3": 3}.get(str(fields.get("spec")), 1)
    bundle = Bundle(f"Character card V{version}")
    # Later cards repeat their fields at the top for older tools, and those copies can be stale.
    outer = Record(fields, "The card")
    card = outer.child("data") if "data" in fields else outer
    card.absorb("extensions")
    name = clip(one_line(card.text("name", "char_name")), _NAME_LIMIT)
    if not name and (name := clip(one_line(filename.replace("_", " ")), _NAME_LIMIT)):
        bundle.remarks["The card has no name, so the character is named after its file"] += 1
    if not name:
        raise LongtaleError('That character card has no "name".')
    nickname = clip(one_line(card.text("nickname")), _NAME_LIMIT)

    def text(*names: str, source: Record = card) -> str:
        return expand(source.text(*names), nickname or name, bundle)

    parts = {
        "": text("description", "char_persona"),
        "Personality: ": text("personality"),
        "How they speak:\n": _START.sub("", text("mes_example", "example_dialogue")).strip(),
    }
    about = "\n\n".join(label + part for label, part in parts.items() if part)
    aliases = (nickname,) if nickname else ()
    bundle.files.append(File(id="", kind=EntityKind.PERSON, name=name, text=about, aliases=aliases))
    steers = [text("post_history_instructions"), text("prompt", source=card.child("depth_prompt"))]
    bundle.texts = {
        ScenarioField.PLOT_ESSENTIALS: text("scenario", "world_scenario"),
        ScenarioField.OPENING: text("first_mes", "char_greeting"),
        ScenarioField.AI_INSTRUCTIONS: text("system_prompt"),
        ScenarioField.AUTHORS_NOTE: "\n\n".join(filter(None, steers)),
    }
    bundle.title, bundle.present = name, (name,)
    read_book(card.child("character_book"), bundle, nickname or name)
    if not bundle.cards and card.take("world"):
        bundle.leave_out("The linked World Info (import its own file)")
    card.report_rest(_FEATURES, bundle)
    return bundle
