"""SillyTavern chats, and Chub's: JSON Lines with a message a line."""

from dataclasses import replace

from bot.domain.campaign import ScenarioField
from bot.domain.phrases import Phrase
from bot.domain.words import fold
from bot.engine.text import clip, one_line
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.chat_to_turns import Said, turns_of
from bot.formats.dates import moment
from bot.formats.decoding import Lines
from bot.formats.json_fields import Features, Record
from bot.formats.macros import expand

_NAME_LIMIT = 80
_NOBODY = ("unused", "you", "user")  # in a header
_HEADER: Features = {"create_date": None}
_METADATA: Features = {
    **dict.fromkeys(("integrity", "tainted", "chat_id_hash", "lastInContextMessageId", "main_chat")),
    "note_interval": ("Author's Note placement", 1),
    "note_position": ("Author's Note placement", 1),
    "note_depth": ("Author's Note placement", 4),
    "note_role": ("Author's Note placement",),
    "world_info": ("The linked World Info (import its own file)",),
    "timedWorldInfo": ("Timed effects",),
    "variables": ("Chat variables",),
}
_MESSAGE: Features = {
    **dict.fromkeys(("swipe_id", "swipe_info", "gen_started", "gen_finished", "gen_id", "is_name", "title")),
    **dict.fromkeys(("isSmallSys", "token_count", "time_to_first_token", "reasoning_duration")),
    **dict.fromkeys(("api", "model"), ("Which model wrote each message",)),
    **dict.fromkeys(("force_avatar", "original_avatar"), ("Avatars",)),
    **dict.fromkeys(("image", "inline_image", "media", "file", "files"), ("Pictures and attachments",)),
    **dict.fromkeys(("reasoning", "reasoning_type"), ("The model's reasoning",)),
    "memory": ("Summaries (new ones are written here)",),
    "display_text": ("Translations",),
    "bias": ("Prompt bias",),
}


def read_tavern_chat(lines: Lines) -> Bundle:
    """Read a SillyTavern chat as turns, with the characters as the GM."""
    bundle = Bundle("SillyTavern chat")
    story: list[tuple[Said, bool]] = []
    voices: list[str] = []  # of each post in the story, if it is a character's
    character = player = ""
    for place, fields in lines:
        line = Record(fields, Phrase("Line {place}", place=place))
        if "mes" not in fields and fields.keys() & {"user_name", "chat_metadata"}:
            character, player = _read_header(line, bundle)
            continue
        bundle.messages += 1
        line.absorb("extra")
        kind, name = line.text("type"), _name(line, "name")
        text = line.child("mes").text("message") if _is_chubs(line.peek("mes")) else line.text("mes")
        by_player, hidden = line.flag("is_user") and kind != "narrator", line.flag("is_system")
        at = moment(line.take("send_date"), bundle)
        if (swipes := len(line.items("swipes"))) > 1:
            bundle.leave_out("Swipes that were not chosen", swipes - 1)
        line.report_rest(_MESSAGE, bundle)
        # The same flag marks SillyTavern's own notices, and story that the user hid to save context.
        if hidden and (kind not in ("", "narrator") or name in ("System", "SillyTavern System")):
            bundle.leave_out("Comments and system messages")
        elif not text:
            bundle.leave_out("Messages with no text")
        else:
            voices.append("" if by_player or kind == "narrator" else name)
            character = voices[-1] or character
            text = expand(text, character, bundle, player)
            story.append((Said("", name, text, at), not by_player))
            if hidden:
                bundle.remarks["Messages hidden from the model came in as ordinary story"] += 1
    # In a group chat, "I" could be any of them.
    if len({fold(voice) for voice in set(voices) if voice}) > 1:
        story = [
            (replace(said, text=f"**{voice}:** {said.text}") if voice else said, by_gm)
            for (said, by_gm), voice in zip(story, voices, strict=True)
        ]
    bundle.turns = turns_of(story)
    return bundle


def _read_header(header: Record, bundle: Bundle) -> tuple[str, str]:
    """Take the scenario from it, and return the names of the character and the player, where it has them."""
    names = (_name(header, field) for field in ("character_name", "user_name"))
    character, player = ("" if name.lower() in _NOBODY else name for name in names)
    metadata = header.child("chat_metadata")
    bundle.texts = {
        ScenarioField.AUTHORS_NOTE: expand(metadata.text("note_prompt"), character, bundle, player),
        ScenarioField.PLOT_ESSENTIALS: expand(metadata.text("scenario"), character, bundle, player),
    }
    header.report_rest(_HEADER, bundle)
    metadata.report_rest(_METADATA, bundle)
    return character, player


def _is_chubs(message: object) -> bool:
    return isinstance(message, dict) and "message" in message


def _name(record: Record, field: str) -> str:
    return clip(one_line(record.text(field)), _NAME_LIMIT)
