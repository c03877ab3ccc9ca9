"""Tells what a file is from its content, and reads it."""

import re
from pathlib import PurePath
from typing import Any, NoReturn

from bot.domain.errors import LongtaleError
from bot.domain.game_system import GameSystem
from bot.domain.phrases import Phrase
from bot.engine.transfer.importing.bundle import Bundle
from bot.formats import kobold, png, scenario
from bot.formats.ai_dungeon import read_story_cards
from bot.formats.character_cards import read_character
from bot.formats.decoding import Lines, NotJson, json_lines, parse_json, text_of, unpacked
from bot.formats.discord_logs import OR_ADOPT, read_channel_log, read_exported_json, read_exported_text
from bot.formats.game_system import is_system, read_system_file
from bot.formats.json_fields import Record
from bot.formats.notes import read_notes
from bot.formats.novelai import read_lorebook
from bot.formats.risu import read_risu_lorebook
from bot.formats.sheets.reading import holds_sheet
from bot.formats.sillytavern_chats import read_tavern_chat
from bot.formats.sillytavern_lore import read_world_info
from bot.formats.transcript import read_turns

KNOWN = (
    "Longtale reads SillyTavern World Info and chats, character cards, AI Dungeon story cards, NovelAI "
    "and RisuAI lorebooks, KoboldAI stories, transcripts, logs of Discord channels, its own archives, "
    "scenarios and game systems, and notes in Markdown or plain text."
)
_AS_TEXT = Phrase("Save it as plain text or Markdown.")
_AS_SHEET = Phrase(
    "A player brings in their sheet with `/sheet import`, or by dropping it in the channel. "
    "At a terminal, add --as and the player's name."
)
_AS_ADVENTURE = Phrase(
    "If it is an adventure for the GM to run, use `/campaign import as:adventure`, or --adventure at a terminal."
)
_AS_NOTES = Phrase("If it is notes, save it as plain text or Markdown.")
DOCUMENT_ADVICE = Phrase("{adventure} {notes}", adventure=_AS_ADVENTURE, notes=_AS_NOTES)
_AS_PNG = Phrase("A character card has to be the original PNG, or JSON.")
# By their first bytes: what they are, and what to do instead.
_OTHER_FILES = {
    rb"%PDF-": (Phrase("a PDF"), Phrase("{text} {sheet}", text=_AS_TEXT, sheet=_AS_SHEET)),
    rb"\{\\rtf|\xd0\xcf\x11\xe0": (Phrase("a word processor's document"), _AS_TEXT),
    rb"\xff\xd8\xff": (Phrase("a JPEG picture"), _AS_PNG),
    rb"(?s)RIFF....WEBP": (Phrase("a WebP picture"), _AS_PNG),
    rb"GIF8[79]a": (Phrase("a GIF picture"), _AS_PNG),
    rb"SQLite format 3\0": (Phrase("a database"), Phrase("To move a campaign, export it as an archive.")),
    rb"version https://git-lfs": (
        Phrase("a Git LFS pointer"),
        Phrase("Download the file that it stands for."),
    ),
}
_WEB_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml)")
_OPENS_JSON = re.compile(r"""\s*(\{\s*(["'}]|$)|\[\s*([{"]|\]\s*$|\[\s*[\[{"]|$))""")
_FENCED = re.compile(r"```\w*\n(.*)\n```", re.DOTALL)
_JSON_NAMES = (".json", ".jsonl", ".lorebook")
_NOTES_NAMES = (".md", ".markdown", ".txt", ".text")
_BINARY = re.compile("[\x00-\x08]")
_CHARACTER_FIELDS = {"first_mes", "personality", "mes_example", "scenario", "char_persona", "char_greeting"}


def read_bundle(data: bytes, filename: str = "", *, gm: str | None = None) -> Bundle:
    """Read a file of any format but a zip.

    The name only sharpens an error and gives a title. `gm` is for the log of a channel.
    """
    name = PurePath(filename.removesuffix(".gz"))
    data = unpacked(data)
    if data.startswith(png.SIGNATURE):
        bundle = read_document(parse_json(text_of(png.embedded(data))), filename=name.stem)
        bundle.leave_out("The picture")
    else:
        if data.startswith(b"%PDF-"):
            _refuse_sheet(data)
            raise LongtaleError(
                "That file is a PDF. {advice} {sheet}", advice=DOCUMENT_ADVICE, sheet=_AS_SHEET
            )
        bundle = _read_text(data, name, gm)
    bundle.title = bundle.title or name.stem
    return bundle


def read_rules(data: bytes, filename: str = "") -> GameSystem | str:
    """Read a file of a host's rules: a whole game system, or text to draft one from."""
    text = _text_in(data)
    if _BINARY.search(text):
        raise LongtaleError("That file is not text. {advice}", advice=_AS_TEXT)
    return read_system_file(text) if is_system(text, filename) else text


def _text_in(data: bytes) -> str:
    if _WEB_PAGE.match(data[:1000]):
        _refuse_web_page(data)
    for signature, (what, advice) in _OTHER_FILES.items():
        if re.match(signature, data[:1000]):
            raise LongtaleError("That file is {what}. {advice}", what=what, advice=advice)
    text = text_of(data)
    if not text or text.isspace():
        raise LongtaleError("That file is empty.")
    return text


def _read_text(data: bytes, name: PurePath, gm: str | None) -> Bundle:
    text = _text_in(data)
    fenced = _FENCED.fullmatch(text.strip())
    bare = "\n" + fenced[1] if fenced else text  # cards that a chat model wrote, pasted as they came
    if is_system(bare, name.name):
        system = read_system_file(bare)
        return Bundle("Longtale game system", system.title, own_system=system)
    if _OPENS_JSON.match(bare[:10_000]):
        return _read_json(bare, gm, name.stem)
    if _BINARY.search(text):
        raise LongtaleError("That file is not text. {known}", known=Phrase(KNOWN))
    if name.suffix.lower() in _JSON_NAMES and not re.search(r"^#{1,6} ", text, re.MULTILINE):
        return read_document(parse_json(text))
    if log := read_exported_text(bare, gm):
        return log
    return read_notes(text, name.stem, needs_headings=name.suffix.lower() not in _NOTES_NAMES)


def _refuse_web_page(data: bytes) -> NoReturn:
    if b"chatlog__" in data:
        raise LongtaleError(
            "That web page is a Discord channel from DiscordChatExporter. {advice}", advice=Phrase(OR_ADOPT)
        )
    raise LongtaleError("That file is a web page. If you saved a link, download the file itself.")


def _read_json(text: str, gm: str | None, filename: str) -> Bundle:
    """It is JSON Lines if its first line is whole."""
    first, _, rest = text.strip().partition("\n")
    try:
        opening = parse_json(first)
    except NotJson:
        return read_document(parse_json(text), gm, filename)
    if not rest:
        return read_document(opening, gm, filename)
    return _read_lines(json_lines(text), opening, gm) or _unknown()


def _read_lines(lines: Lines, first: Any, gm: str | None) -> Bundle | None:
    fields = first.keys() if isinstance(first, dict) else set()
    if fields & {"actions", "narration"}:
        return read_turns(lines)
    if fields & {"mes", "user_name", "chat_metadata"}:
        return read_tavern_chat(lines)
    if fields >= {"author", "content"}:
        return read_channel_log(lines, gm)
    return None


def read_document(value: Any, gm: str | None = None, filename: str = "") -> Bundle:
    """Tell which tool wrote a JSON value, and read it. `filename`, with no ending, names a nameless card."""
    _refuse_sheet(value)
    if isinstance(value, list):
        first = value[0] if value else {"keys": ""}
        if isinstance(first, dict) and "insertorder" in first:
            return read_risu_lorebook(Record({"data": value}, "The book"))
        if isinstance(first, dict) and "content" in first and first.keys() & {"key", "keys"}:
            return read_world_info(Record({"entries": value}, "The book"))
        if isinstance(first, dict) and first.keys() & {"keys", "value", "entry"}:
            return read_story_cards(value)
        return _read_lines(enumerate(value, start=1), first, gm) or _unknown()
    if not isinstance(value, dict):
        _unknown()
    book, spec = Record(value, "The book"), str(value.get("spec"))
    if value.get("format") == scenario.FORMAT:
        return scenario.read_scenario(value)
    if "lorebookVersion" in value:
        return read_lorebook(book)
    if spec == "lorebook_v3":
        return read_world_info(book.child("data"))
    if "entries" in value:
        return read_world_info(book)
    described = value.keys() & {"name", "char_name"} and value.keys() & _CHARACTER_FIELDS
    if spec.startswith("chara_card") or described:
        return read_character(value, filename)
    if str(value.get("type")).strip().lower() == "risu":
        return read_risu_lorebook(book)
    if kobold.is_story(value):
        return kobold.read_story(book)
    if isinstance(messages := value.get("messages"), list) and (
        "guild" in value or (messages and isinstance(messages[0], dict) and "author" in messages[0])
    ):
        return read_exported_json(book, gm)
    if "actions" in value and not _is_turn(value):
        _unknown()
    return _read_lines([(1, value)], value, gm) or _unknown()


def _refuse_sheet(value: Any) -> None:
    if holds_sheet(value):
        raise LongtaleError("That file is a character sheet. {advice}", advice=_AS_SHEET)


def _is_turn(fields: dict[str, Any]) -> bool:
    """Other tools keep a whole story under "actions", which would all be taken for one turn's moves."""
    actions = fields["actions"] if isinstance(fields["actions"], list) else []
    named = {name for each in actions if isinstance(each, dict) for name in each}
    is_bare = len(fields) == 1 and "type" not in named
    return is_bare or "speaker" in named or bool(fields.keys() & {"turn", "narration"})


def _unknown() -> NoReturn:
    raise LongtaleError(
        "That file is JSON, but not of a kind that can be imported. {known}", known=Phrase(KNOWN)
    )
