"""KoboldAI stories: the first format, United's, and Lite's. A story there is one text, saved in chunks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.domain.campaign import ScenarioField
from bot.domain.cards import Card, Logic
from bot.domain.errors import LongtaleError
from bot.domain.phrases import Phrase
from bot.engine.text import clip, one_line, pieces
from bot.engine.transfer.importing.bundle import Bundle
from bot.engine.transfer.importing.chat_to_turns import TURN_CHARACTERS, Said, turns_of
from bot.engine.transfer.importing.turns import clean
from bot.formats.decoding import ENTRY_LIMIT, LINE_LIMIT, at_most
from bot.formats.json_fields import Features, Record
from bot.formats.macros import expand

_OWN_FIELDS = {"gamestarted", "worldinfo", "worldinfo_v2", "authorsnote", "authornote", "savedsettings"}
_CHAT_MODE = "3"
_NAME_LIMIT = 80
# Comments, which KoboldAI keeps from the model, and Lite's pictures.
_UNSENT = re.compile(r"\[<\|(?:(?!<\|).)*?\|>\]|<\|(?:(?!<\|).)*?\|>", re.DOTALL)
_ROLE = re.compile(r"\{\{\[(INPUT|OUTPUT|SYSTEM)(_END)?\]\}\}")
_ENTRY: Features = {
    **dict.fromkeys(("uid", "v1_uid", "num", "init", "type", "object_type", "token_length", "used_in_game")),
    **dict.fromkeys(("manual_text", "wpp", "use_wpp")),  # what `content` was made from
    "folder": ("Folders", "root"),
    "wigroup": ("Folders",),
    "probability": ("Trigger probability", 100),
}
# A save also has a hundred settings of the program, which are nothing to a story.
_NOT_READ = {
    "notes": "The writer's notes",
    "personal_notes": "The writer's notes",
    "documentdb_data": "The TextDB",
    "biases": "Phrase bias",
    "genres": "Genres",
}


def is_story(fields: dict[str, Any]) -> bool:
    """Whether a JSON object is a save of KoboldAI's."""
    return bool(fields.keys() & _OWN_FIELDS) or fields.keys() >= {"prompt", "memory", "actions"}


def read_story(story: Record) -> Bundle:
    """Read a KoboldAI save.

    The world info becomes cards. The prompt is the opening scene, or the first turn of a played story.
    """
    bundle = Bundle("KoboldAI story")
    story.absorb("savedsettings")
    title = story.text("story_name")
    bundle.title = "" if title == "New Game" else title
    in_chat = story.flag("chatmode") or story.text("opmode") == _CHAT_MODE
    player, character = (
        clip(one_line(name.partition("||$||")[0]), _NAME_LIMIT) if in_chat else ""
        for name in (story.text("chatname") or "You", story.text("chatopponent", "botname"))
    )

    def prose(text: str) -> str:
        text, unsent = _UNSENT.subn("", text)
        if unsent:
            bundle.leave_out("Comments and pictures", unsent)
        return expand(text, character, bundle)

    prompt, played = _verbatim(story, "prompt"), "".join(_chunks(story, bundle))
    at_most(played.count("\n"), LINE_LIMIT, "lines of story")
    posts = list(_posts(prose(clean(prompt + played)), player, character))
    bundle.texts = {
        ScenarioField.PLOT_ESSENTIALS: _ROLE.sub("\n", prose(story.text("memory"))).strip(),
        ScenarioField.AUTHORS_NOTE: prose(story.text("authorsnote", "authornote")),
    }
    if played.strip() or not all(by_gm for _, by_gm in posts):
        bundle.turns = turns_of(posts)
    else:
        bundle.texts[ScenarioField.OPENING] = "\n\n".join(said.text for said, _ in posts)

    # United keeps its entries twice, and only the newer list has their titles.
    entries = story.child("worldinfo_v2").items("entries") or story.items("worldinfo")
    at_most(len(entries), ENTRY_LIMIT, "entries")
    for place, fields in enumerate(entries, start=1):
        card = _card(Record(fields, Phrase("Entry {place}", place=place)), bundle)
        if card.text or card.keys:  # each folder ends in a blank one
            bundle.cards.append(replace(card, text=prose(card.text)))
    for name, feature in _NOT_READ.items():
        if story.take(name):
            bundle.leave_out(feature)
    return bundle


def _verbatim(record: Record, name: str) -> str:
    """Text with the blanks at its ends, since a chunk can stop in the middle of a word."""
    written = record.peek(name)
    text = record.text(name)
    return written if isinstance(written, str) else text


def _chunks(story: Record, bundle: Bundle) -> Iterator[str]:
    saved = story.peek("actions")
    actions = (story.child("actions") if isinstance(saved, dict) and "actions" in saved else story).items(
        "actions"
    )
    for place, fields in enumerate(actions, start=1):
        action = Record(
            fields if isinstance(fields, dict) else {"Selected Text": fields},
            Phrase("Action {place}", place=place),
        )
        if isinstance(fields, dict) and "Selected Text" not in fields:
            raise LongtaleError('{where} of that KoboldAI story has no "Selected Text".', where=action.where)
        if others := len(action.items("Options")):
            bundle.leave_out("Continuations that were not chosen", others)
        yield _verbatim(action, "Selected Text")


def _posts(text: str, player: str, character: str) -> Iterator[tuple[Said, bool]]:
    """Each paragraph, with whether it is narration.

    A move is a line after `>` in adventure mode, what follows the player's name in chat mode, and an input in
    instruct mode.
    """
    by_gm = True
    for line in _ROLE.sub("\n\\g<0>\n", text).split("\n"):
        line = line.strip()
        if role := _ROLE.fullmatch(line):
            by_gm = role[0] != "{{[INPUT]}}"
            continue
        if player and line.startswith(f"{player}:"):
            by_gm, line = False, line[len(player) + 1 :]
        elif player and (speaker := re.match(r"([^:.!?\"*]{1,40}): ", line)):
            by_gm, line = True, line[speaker.end() :] if speaker[1] == character else line
        is_action = line.startswith(">")
        for piece in pieces(line.removeprefix(">"), TURN_CHARACTERS):
            yield Said("", player or "Player", piece), by_gm and not is_action


def _card(entry: Record, bundle: Bundle) -> Card:
    title, comment = entry.text("title"), entry.text("comment")
    if title and comment and title != comment:
        bundle.leave_out("Comments on entries")
    needed, barred = entry.keys("keysecondary"), entry.keys("keyanti")
    if not entry.flag("selective", default=True) and (needed or barred):
        needed = barred = ()
        bundle.leave_out("Secondary keys that were switched off")
    if needed and barred:
        bundle.leave_out("Anti-keys, on entries that have secondary keys too")
    card = Card(
        name=title or comment,
        text=entry.text("content"),
        keys=entry.keys("key"),
        secondary=needed or barred,
        logic=Logic.NOT_ANY if barred and not needed else Logic.ANY,
        always_on=entry.flag("constant"),
        enabled=not entry.flag("widisabled"),
        whole_words=False,
    )
    entry.report_rest(_ENTRY, bundle)
    return card
