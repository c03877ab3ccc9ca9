"""Archives that are damaged, other zips, and exports in parts."""

import json
import zipfile

import pytest

from bot.domain.campaign import Status
from bot.domain.errors import LongtaleError
from bot.formats import archive, transfer
from tests.formats.samples import CARD_V3, CHAT, as_json, as_lines, bring, export, members, zipped


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("longtale.json", b'"branches"', b'"twigs"', "branches: Field required"),
        ("longtale.json", b'"options": {}', b'"options": {"tone": "x"}', "options.tone"),
        ("branch-1/turns.jsonl", None, None, "lacks the table turns"),
        ("branch-1/sqlite_master.jsonl", b"", b"{}", "unknown table"),
        ("branch-1/turns.jsonl", b'"stamp"', b'"stamp) --"', "does not have that table's fields"),
        ("branch-1/turns.jsonl", b'"number": 2', b'"number": 1', "repeated"),
        ("branch-1/turns.jsonl", b'"number": 2', b'"number": 9', "missing row of turns"),
        ("branch-1/turns.jsonl", b'"stamp": 1', b'"stamp": "one"', "turns.stamp"),
        ("branch-1/turns.jsonl", b'"stamp": 1', b'"stamp": [1]', "cannot have"),
        ("branch-1/turns.jsonl", b'"take_key": "', b'"take_key": "x', "no reply"),
        ("branch-1/turns.jsonl", b"}", b"", "line 1 of branch-1/turns.jsonl"),
        ("branch-1/takes.jsonl", b'"revision_id": ', b'"revision_id": 9', "takes.revision_id"),
        ("branch-1/takes.jsonl", b'"{}"', b'"[1]"', "cannot be read"),
        ("branch-1/moves.jsonl", b'"say"', b'"shout"', "cannot be read"),
        ("branch-1/meta.jsonl", b'"true"', b'"{"', "cannot be read"),
        ("branch-1/revisions.jsonl", b"Ow.", rb"\ud800", "cannot have"),
    ],
)
async def test_a_damaged_archive_is_refused_and_changes_nothing(game, name, old, new, cause):
    source, _ = await bring(game, as_lines(CHAT), channel="11")
    files = members(await export(source, "archive"))
    data = files.pop(name, b"")
    if old is not None:
        files[name] = data.replace(old, new)
    with pytest.raises(LongtaleError, match=cause):
        await bring(game, zipped(files))
    assert list(source.server.tables.values()) == [game.table, source]
    assert game.table.branch.status is Status.PLAYING


async def test_other_zips(game, monkeypatch):
    monkeypatch.setattr(archive, "DOCUMENT_LIMIT", 2**20)
    good = await export(game.table, "archive")
    for data, cause in [
        (good[:-30], "cut short"),
        (zipped(members(good) | {"branch-1/turns.jsonl": b"\n" * 2**22}), "over 100 times its size"),
        (zipped(members(good), zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({"card.json": b" " * 2**22}), "1 MB at most"),
        (zipped({"[Content_Types].xml": b""}), "office document"),
        (zipped({"holiday.jpg": b""}), "not a Longtale archive"),
    ]:
        with pytest.raises(LongtaleError, match=cause):
            await bring(game, data)
    _, report = await bring(game, zipped({"card.json": as_json(CARD_V3), "assets/a.png": b""}))
    assert (report.cards, report.not_carried_over["Files packed with the card"]) == (2, 1)


def test_an_export_over_the_limit_is_zipped_and_then_split():
    book = transfer.Parcel("a.md", json.dumps(list(range(3000))).encode())
    assert transfer.within_limit(book, 20_000) == [book]
    (packed,) = transfer.within_limit(book, 10_000)
    assert (packed.name, members(packed.data)) == ("a.md.zip", {"a.md": book.data})
    parts = transfer.within_limit(packed, 2500)
    assert [(each.name, len(each.data) <= 2500) for each in parts] == [
        (f"a.md.zip.00{n}", True) for n in (1, 2, 3)
    ]
    assert transfer.joined(parts[::-1]) == packed
    with pytest.raises(LongtaleError, match=r"Part \.002"):
        transfer.joined(parts[::2])


async def test_a_charx_is_no_bomb_and_names_a_nameless_card(game):
    with pytest.raises(LongtaleError, match="over 50 times its size"):
        await bring(game, zipped({"card.json": b"[" + b"[]," * 1_450_000 + b"[]]"}))
    card = CARD_V3 | {"data": {"first_mes": "Hm."}}
    table, _ = await bring(game, zipped({"card.json": as_json(card)}), "Oren.charx", channel="11")
    assert table.campaign.name == "Oren"
