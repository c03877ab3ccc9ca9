import json
from dataclasses import replace

import pytest

from bot.cli import character_files
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import Person
from bot.domain.state import Entry, Section
from bot.engine.state.editor import by_hand
from bot.engine.state.sheets import entries, sheet_edits
from bot.engine.state.systems import choosing
from bot.engine.transfer.importing import sheet_import
from bot.engine.transfer.importing.sheet_report import changes
from bot.formats.sheets.reading import read_sheet
from bot.formats.transfer import export_character
from bot.store.campaign import meta
from tests.dnd5e.printed_sheets import BEYOND, TYPED, lines, pdf
from tests.state.helpers import check_limits, everything, press, shown, submit, text_of, thing
from tests.support.channel import labels
from tests.support.engine import ANA, BEN, CHO

LEVELLED = (
    TYPED.replace("Ranger 5", "Ranger 7")
    .replace("31/44", "60/60")
    .replace("4/2", "4/3")
    .replace("35 gp", "35 gp, Rope")
)


async def bring(table, text, by=BEN):
    return await sheet_import.bring_in(table, by, read_sheet(text.encode()))


async def play_changes(table, *typed):
    for field, value in typed:
        await sheet_edits.set_field(table, BEN, field, value)


async def test_importing_after_a_level_up_keeps_wounds_and_loot(table):
    await bring(table, TYPED)
    await play_changes(
        table,
        *(
            ("HP", "20"),
            ("Level 2 slots", "1"),
            ("Wolf Call", "0"),
            ("gp", "+50"),
            ("arrows", "-6"),
            ("XP", "7000"),
        ),
        *(("item", "Shield"), ("Shortsword", "none"), ("condition", "poisoned"), ("notes", "Owes Wren.")),
    )
    sheet = (await bring(table, LEVELLED)).sheet
    assert sheet == (await sheet_edits.own(table, BEN))[0]
    kept = {"HP": "36/60", "Level 2 slots": "2/3", "Wolf Call": "0/2", "gp": 85, "arrows": 14, "poisoned": 0}
    assert lines(sheet).items() >= (kept | {"Level": "7", "Rope": 1, "Shield": 1, "AC": "18"}).items()
    assert "Shortsword" not in lines(sheet)
    assert sheet.text == "Owes Wren."
    assert changes(await bring(table, LEVELLED)) == []
    assert len(await sheet_edits.own(table, BEN)) == 1


async def test_loot_that_the_player_also_noted_in_their_file_counts_once(table):
    await bring(table, TYPED)
    await play_changes(table, ("gp", "+50"), ("item", "Rope"), ("name", "Mira the Grey"))
    sheet = (await bring(table, LEVELLED.replace("35 gp", "85 gp"))).sheet
    assert (sheet.name, lines(sheet)["gp"], lines(sheet)["Rope"]) == ("Mira the Grey", 85, 1)


async def test_the_sheets_history_stands_in_when_the_last_import_is_forgotten(table):
    await bring(table, TYPED)
    await play_changes(table, ("arrows", "-6"), ("HP", "0"))
    async with table.db.write() as sql:
        await meta.put(sql, f"sheet import {BEN.id}", None)
    assert (
        lines((await bring(table, LEVELLED)).sheet).items() >= {"arrows": 14, "HP": "0/60", "Rope": 1}.items()
    )


async def test_an_unused_starter_is_replaced_and_a_used_one_is_kept(table):
    starter = await sheet_edits.create(table, BEN, "Bram")
    assert (await bring(table, TYPED)).sheet.id == starter.id
    assert [each.name for each in await sheet_edits.own(table, BEN)] == ["Mira Thorn"]
    await bring(table, TYPED.replace("Mira Thorn", "Wick"))
    assert [each.name for each in await sheet_edits.own(table, BEN)] == ["Wick", "Mira Thorn"]


async def test_an_export_has_the_owners_secrets_and_nothing_of_the_campaign(game, table):
    sheet = (await bring(table, TYPED)).sheet
    more = (
        Entry(Section.ITEM, "stolen ring", 1, audience=BEN.id),
        Entry(Section.ITEM, "planted key", 1, audience=CHO.id),
        Entry(Section.CONDITION, "prone", until_round=3, source="ogre-id"),
    )
    async with by_hand(table, ANA) as editor:
        await editor.save(sheet, entries.put(sheet, *more))
    text = (await export_character(table, BEN)).data.decode()
    assert "stolen ring" in text
    assert not any(each in text for each in ("planted key", "ogre-id", sheet.id))
    assert b"stolen ring" not in (await export_character(table, ANA, "Mira")).data
    with pytest.raises(NotAllowed):
        await export_character(table, CHO, "Mira")
    again = (await bring(table, text.replace("Mira Thorn", "Twin"), by=CHO)).sheet
    assert again.entries["item:stolen ring"].audience == CHO.id
    assert (again.build, again.derived) == (sheet.build, sheet.derived)


async def test_a_veiled_enemy_is_exported_only_by_the_host(game, table):
    sheet = (await bring(table, TYPED)).sheet
    async with by_hand(table, ANA) as editor:
        await editor.save(sheet, replace(sheet, enemy=True))
    with pytest.raises(LongtaleError, match="only the host"):
        await export_character(table, Person("9", "Max", manages_server=True), "Mira")
    assert (await export_character(table, ANA, "Mira")).name == "mira-thorn.character.json"


async def test_a_character_of_another_system_moves_by_the_terminals_commands(game, tmp_path, capsys):
    sheet = await sheet_edits.create(game.table, BEN, "Bram")
    await character_files.export_sheet(game.table, BEN, f"'{tmp_path}/my bram.json'")
    await sheet_edits.retire(game.table, BEN, sheet.id)
    await character_files.import_sheet(game.table, CHO, f"{tmp_path}/my\\ bram.json")
    assert "Added Bram" in capsys.readouterr().out
    assert lines((await sheet_edits.own(game.table, CHO))[0]) == lines(sheet)


async def test_the_command_line_starts_a_5e_campaign_and_exports_the_same_character(longtale, tmp_path):
    (file := tmp_path / "tamsin.pdf").write_bytes(pdf(BEYOND))
    status, _, refusal = await longtale("import", file, "--campaign", "Keep")
    assert status == 1
    assert "--as" in refusal
    assert "no campaign" in (await longtale("export", "--campaign", "Keep"))[2]
    assert "AC 19 · HP 30/41" in (await longtale("import", file, "--campaign", "Keep", "--as", "Ana"))[1]
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    await longtale("export", first, "--campaign", "Keep", "--character", "Ana")
    report = json.loads((await longtale("import", first, "--campaign", "Moor", "--as", "Ben", "--json"))[1])
    assert (report["character"], report["ac"], report["max_hp"]) == ("Tamsin Reed", 19, 41)
    await longtale("export", second, "--campaign", "Moor", "--character", "Tamsin")
    assert first.read_text() == second.read_text()
    assert json.loads(second.read_text())["system"] == "dnd5e"


async def test_a_dropped_file_is_previewed_and_only_its_player_can_confirm(tavern):
    await tavern.ben.send(tavern.channel, attachments=[("tamsin.pdf", pdf(BEYOND | {"Speed": "brisk"}))])
    preview = tavern.posts[-1]
    assert "Not understood**\n- Speed: brisk" in check_limits(preview)
    assert await thing(tavern, "Tamsin Reed") is None
    assert "another player's" in text_of(await tavern.cho.click(preview, label="Play this character"))
    await tavern.restart()
    await tavern.ben.click(preview, label="Next ▶")
    await tavern.ben.click(preview, label="Play this character")
    assert (await thing(tavern, "Tamsin Reed")).player_id == str(tavern.ben.id)
    assert any("is ready to play" in each for each in tavern.told)


async def test_words_with_a_file_are_a_move_and_other_files_are_left_alone(tavern):
    tavern.model.script("The door opens.")
    await tavern.ben.send(tavern.channel, "I knock.", attachments=[("message.txt", TYPED.encode())])
    assert "I knock." in str(tavern.model.requests[-1])
    assert any("Play this character" in labels(each) for each in tavern.posts)
    before = len(tavern.posts)
    await tavern.ben.send(
        tavern.channel, attachments=[("lore.json", b'{"entries": []}'), ("a.txt", b"Hello")]
    )
    assert len(tavern.posts) == before


async def test_a_link_and_a_flattened_pdf_get_the_steps_only_at_a_5e_table(room):
    async def told():
        before = len(room.posts)
        await room.ben.send(room.channel, "https://www.dndbeyond.com/characters/1234")
        await room.ben.send(room.channel, attachments=[("scan.pdf", pdf({}))])
        return ["Export to PDF" in each.content for each in room.posts[before:]]

    assert await told() == []
    await choosing.choose(room.table, Person(str(room.ana.id), "Ana"), "dnd5e")
    assert await told() == [True, True]


async def test_a_5e_sheet_at_another_table_comes_in_as_plain_lines(room):
    preview = await room.slash("sheet import", file=("mira.txt", TYPED.encode()))
    assert "The host can choose D&D 5e" in text_of(preview)
    await press(room.ana, preview, "Play this character")
    sheet = await thing(room, "Mira Thorn")
    assert (sheet.build, lines(sheet)["AC"]) == (None, "16")
    assert "Longbow (+9 to hit" in sheet.text


async def test_pasting_can_update_an_only_character_of_another_name(tavern):
    async def paste(text):
        return await submit(tavern.ben, await tavern.slash("sheet import", by=tavern.ben), sheet=text)

    stale, first = await paste(TYPED), await paste(TYPED)
    assert "used or replaced" in text_of(await press(tavern.ben, stale, "Play this character"))
    await press(tavern.ben, first, "Play this character")
    second = await paste(LEVELLED.replace("Mira Thorn", "Mira T."))
    redrawn = await press(tavern.ben, second, "Update Mira Thorn instead")
    await press(tavern.ben, redrawn, "Update my sheet")
    assert [lines(each)["Level"] for each in await everything(tavern) if each.kind == "character"] == ["7"]
    exported = await tavern.slash("sheet export", by=tavern.ben)
    assert shown(exported).attachments[0].filename == "mira-thorn.character.json"
    assert "Export to PDF" in text_of(await paste("https://ddb.ac/characters/1234/abc"))
