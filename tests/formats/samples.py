"""Small files in other tools' formats, and ways to bring one in."""

import base64
import io
import json
import re
import struct
import zipfile
import zlib

from bot.domain.people import GM
from bot.domain.state import FILES, File
from bot.engine.transfer.importing.importer import Destination
from bot.formats import transfer
from bot.store.campaign import entities
from tests.support.engine import ANA
from tests.support.model_server import prompt_text

WORLD_INFO = {
    "entries": {
        "0": {
            "uid": 0, "key": ["Åsgard", "/gate(s|way)?/i", ""], "keysecondary": ["night"], "comment": "The gate",
            "content": "Shut at dusk.\n{{user}} has a key.", "constant": False, "selective": True,
            "selectiveLogic": 2, "order": 7, "position": 0, "disable": False, "probability": 100, "depth": 4,
            "scanDepth": None, "caseSensitive": None, "matchWholeWords": None, "groupWeight": 100,
        },
        "1": {
            "uid": 1, "key": ["狼"], "keysecondary": [], "comment": "", "content": "狼は月を待つ。", "constant": True,
            "order": 100, "disable": True, "caseSensitive": True, "matchWholeWords": False, "sticky": 3,
            "probability": 40, "useProbability": True, "glow": "blue",
        },
    }
}  # fmt: skip
CHARACTER = {
    "name": "Wren", "description": "{{char}} mends nets.", "personality": "Dry.", "scenario": "A harbour at dawn.",
    "first_mes": "Wren nods at <USER>.", "mes_example": "<START>\n{{char}}: Tide's out.",
}  # fmt: skip
BOOK = {
    "entries": [
        {
            "keys": ["net"],
            "content": "{{char}} made it.",
            "enabled": True,
            "insertion_order": 3,
            "use_regex": True,
        },
        {"keys": ["eel"], "content": "@@depth 2\nEels bite.", "enabled": False, "insertion_order": 1},
    ]
}
CARD_V3 = {
    "spec": "chara_card_v3",
    "name": "Stale",
    "data": CHARACTER
    | {"character_book": BOOK, "alternate_greetings": ["Hm."], "system_prompt": "Be terse."},
}
STORY_CARDS = [
    {"keys": "Club, cudgel,", "value": "Heavy.", "type": "weapon", "title": "Club", "description": "1d4"},
    {"keys": "", "value": "A place to drink.", "type": "", "title": "Club", "description": ""},
]
LOREBOOK = {
    "lorebookVersion": 5,
    "categories": [{"id": "c", "name": "Old", "enabled": False}],
    "entries": [
        {
            "text": "They howl.",
            "displayName": "Wolves",
            "keys": ["wolf & moon"],
            "enabled": True,
            "hidden": True,
        },
        {
            "text": "Ash.",
            "displayName": "War",
            "keys": [],
            "enabled": True,
            "forceActivation": True,
            "category": "c",
        },
    ],
}
CHAT = [
    {"user_name": "Mira", "character_name": "Wren", "chat_metadata": {"note_prompt": "Keep it wet."}},
    {
        "name": "Wren",
        "is_user": False,
        "mes": "Tide's out.",
        "send_date": 1721403000000,
        "swipes": ["a", "b"],
    },
    {
        "name": "Mira",
        "is_user": True,
        "is_system": True,
        "mes": "I wade in.",
        "send_date": "July 19, 2024 3:31pm",
    },
    {"name": "Wren", "is_user": False, "mes": "Mind the eels.", "send_date": "2024-07-19T15:32:00.000Z"},
    {"name": "Note", "is_system": True, "mes": "todo", "extra": {"type": "comment"}},
    {"name": "Mira", "is_user": True, "mes": "Ow.", "send_date": "2024-7-19 @15h 33m 00s 682ms"},
]
NOTES = """# The Reach

## People
### **Wren**
Aliases: the netmaker, Old Wren
She mends nets.

```
# not a heading
```

Åsgard
------
A walled town.
"""


def as_json(value, **options):
    return json.dumps(value, ensure_ascii=False, **options).encode()


def as_lines(values):
    return b"".join(as_json(each) + b"\n" for each in values)


def png(*chunks):
    parts = [(b"IHDR", bytes(13)), *chunks, (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in parts
    )


def text_chunk(keyword, value):
    return b"tEXt", keyword + b"\0" + base64.b64encode(as_json(value))


def scribe(body):
    if "format" not in body.get("output_config", {}):
        return "It rained, and then it rained more."
    first = int(re.search(r'<turn n="(\d+)"', prompt_text(body))[1])
    points = [{"text": "It rained.", "turns": [first]}]
    return json.dumps({"title": f"Rain from day {first}", "synopsis": "A wet spell.", "points": points})


async def export(table, form, by=ANA, **options):
    return (await transfer.export_file(table, by, transfer.Form(form), **options))[0].data


async def bring(game, data, name="file", *, channel="10", by=ANA, **options):
    """Returns the table and the report."""
    to = Destination(game.game, "1", channel, by)
    return await transfer.import_file(to, transfer.Parcel(name, data), **options)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return buffer.getvalue()


async def files_of(table, viewer=GM):
    async with table.db.read() as sql:
        return await entities.current(sql, viewer, File, *FILES)


def story(bundle):
    """Each turn's moves, as "speaker: text", and then its narration."""
    return [
        [*(f"{each.speaker}: {each.text}" for each in turn.actions), turn.narration] for turn in bundle.turns
    ]
