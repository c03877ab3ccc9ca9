import pytest

from bot.domain.adventure import AdventureKind
from bot.domain.errors import LongtaleError, NotAllowed
from bot.engine.state.systems import choosing
from bot.engine.transfer.importing import adventure_import
from bot.store.campaign import adventure
from tests.adventures.importing import (
    HIDDEN,
    MILL,
    VILLAGE,
    bring_adventure,
    entries_of,
    file_names,
    have_it_read,
    long_text,
    passages_of,
    printed_book,
    reader,
)
from tests.formats.samples import NOTES, WORLD_INFO, as_json, bring, export, files_of, zipped
from tests.support.engine import ANA, BEN

BOTH = [("mill.md", MILL), ("village.md", VILLAGE)]


def outcomes(report):
    return [(each.name, each.outcome) for each in report.files]


def warned(report):
    return "\n".join(report.warnings)


@pytest.mark.settings(planner_model="claude-haiku-5-5")
async def test_an_import_calls_no_model_and_its_report_has_none_of_the_text(game):
    table, report = await bring_adventure(game, *reversed(BOTH), channel="11")
    await table.idle()
    assert table.campaign.name == "The Salt Mill"  # the file in which play begins
    assert "start that is marked in mill.md" in warned(report)
    assert sum(report.counts.values()) == len(await entries_of(table))
    assert not HIDDEN.search(repr((report, report.headline, report.sections)))
    assert game.model.requests == []
    assert await files_of(table) == []


async def test_files_make_the_same_adventure_together_apart_or_zipped(game):
    await bring_adventure(game, *BOTH)
    for each in reversed(BOTH):
        apart, _ = await bring_adventure(game, each, channel="11")
    packed = {
        "a/mill.md": MILL,
        "a/village.md": VILLAGE,
        "a/map.png": b"\x89PNG",
        "__MACOSX/a/._mill.md": b"\0",
    }
    unzipped, _ = await bring_adventure(game, ("a.zip", zipped(packed)), channel="12")
    assert (
        set(await entries_of(game.table)) == set(await entries_of(apart)) == set(await entries_of(unzipped))
    )


async def test_a_zips_chapters_come_in_the_order_of_their_numbers(game):
    await bring_adventure(
        game, ("a.zip", zipped({f"part {n}.md": long_text(2, f"w{n}w") for n in (10, 2, 1)}))
    )
    assert await file_names(game.table) == ["part 1.md", "part 2.md", "part 10.md"]


@pytest.mark.parametrize(
    ("files", "pages", "refusal"),
    [
        ([("mill.md", MILL), ("blank.md", b" \n")], None, "blank.md: .* Nothing was imported"),
        ([("a.zip", zipped({"map.png": b"x"}))], None, "holds no Markdown"),
        ([("a.zip", zipped({"longtale.json": b"{}"}))], None, "without the adventure option"),
        ([("a.zip", zipped({"a.md": b"rain " * 2_000_000}))], None, "times its size"),
        ([("a.zip", zipped({"a.md": MILL}, 12))], None, "unusual compression"),
        ([("a.zip", zipped({"a.md": MILL})[:-30])], None, "damaged"),
        ([("mill.md", MILL)], "1-3", "for one PDF"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
async def test_a_refusal_leaves_no_campaign_behind(game, files, pages, refusal):
    with pytest.raises(LongtaleError, match=refusal):
        await bring_adventure(game, *files, channel="11", pages=pages)
    assert len(game.table.server.campaigns) == 1


async def test_the_limit_is_on_the_whole_adventure(game, monkeypatch):
    _, report = await bring_adventure(game, BOTH[0])
    before = await entries_of(game.table)
    monkeypatch.setattr(adventure_import, "MOST_WORDS", report.files[0].words + 10)
    with pytest.raises(LongtaleError, match="Import fewer pages, or remove a file"):
        await bring_adventure(game, BOTH[1])
    assert await entries_of(game.table) == before
    with pytest.raises(LongtaleError, match="at most"):
        await bring_adventure(game, *BOTH, channel="11")
    assert len(game.table.server.campaigns) == 1


async def test_only_the_host_imports(game):
    with pytest.raises(NotAllowed):
        await bring_adventure(game, *BOTH, by=BEN)


@pytest.mark.parametrize("name", ["mill.md", "mill (1).md"])
async def test_the_same_text_again_adds_nothing(game, name):
    await bring_adventure(game, *BOTH)
    before = await entries_of(game.table)
    _, report = await bring_adventure(game, (name, MILL))
    assert outcomes(report) == [(name, "already there")]
    assert await entries_of(game.table) == before


async def test_an_edited_file_keeps_its_place_its_keys_and_the_reading_of_what_is_unchanged(game):
    await bring_adventure(game, *BOTH)
    game.model.scribe = reader(people=["quillon"])
    await have_it_read(game.table)
    before = await passages_of(game.table)
    _, report = await bring_adventure(game, ("mill.md", MILL.replace(b"zanzibar", b"marzipan")))
    after = await passages_of(game.table)
    assert outcomes(report) == [("mill.md", "replaced")]
    assert [each.key for each in after] == [each.key for each in before]
    assert ["marzipan" in each.text for each in after if not each.gist] == [True]
    assert [each.name for each in await entries_of(game.table, [AdventureKind.PERSON])].count("quillon") == 1
    async with game.table.db.read() as sql:
        assert not await adventure.search(sql, ["zanzibar"], 5)
        assert await adventure.search(sql, ["marzipan"], 5)


async def test_different_files_of_one_name_are_both_kept_and_each_can_be_replaced(game):
    await bring_adventure(game, ("README.md", MILL))
    mill = await entries_of(game.table)
    _, report = await bring_adventure(game, ("README.md", VILLAGE))
    assert "both are kept and this one is README.md #2" in warned(report)
    _, report = await bring_adventure(game, ("README.md", VILLAGE.replace(b"dry", b"damp")))
    assert outcomes(report) == [("README.md #2", "replaced")]
    assert [each for each in await entries_of(game.table) if each.file == "README.md"] == mill


async def test_namesakes_with_the_same_headings_lose_nothing(game):
    first, second = long_text(3), long_text(3).replace(b"x", b"y")
    await bring_adventure(game, ("a.zip", zipped({"one/a.md": first, "two/a.md": second})))
    assert len(await passages_of(game.table)) == 6


async def test_ranges_of_a_book_add_up_and_a_wider_one_takes_their_place(game):
    book = ("book.pdf", printed_book(8))
    await bring_adventure(game, book, pages="1-2")
    await bring_adventure(game, book, pages="4 – 5")
    assert await file_names(game.table) == ["book.pdf (pages 1-2)", "book.pdf (pages 4-5)"]
    assert outcomes((await bring_adventure(game, book, pages="4-5"))[1]) == [
        ("book.pdf (pages 4-5)", "already there")
    ]
    _, report = await bring_adventure(game, book, pages="5-7")
    assert "shares text with book.pdf (pages 4-5)" in warned(report)
    _, report = await bring_adventure(game, book)
    assert "takes the place of book.pdf (pages 1-2), book.pdf (pages 4-5) and book.pdf (pages 5-7)" in warned(
        report
    )
    assert "".join(each.text for each in await passages_of(game.table)).count("gabing") == 1
    _, report = await bring_adventure(game, book, pages="2-3")
    assert "is in book.pdf already" in warned(report)


async def test_a_5e_adventure_asks_for_5e_until_it_is_chosen(game):
    trapped = (
        "mill.md",
        MILL + b"\nA DC 13 Wisdom check finds a wire. Others make a Dexterity saving throw.\n",
    )
    assert "written for 5e" not in warned((await bring_adventure(game, BOTH[1]))[1])
    assert "has not chosen a game system" in warned((await bring_adventure(game, trapped))[1])
    await choosing.choose(game.table, ANA, "fate")
    assert "plays another system" in warned((await bring_adventure(game, trapped))[1])
    await choosing.choose(game.table, ANA, "dnd5e")
    assert "written for 5e" not in warned((await bring_adventure(game, trapped))[1])


async def test_only_the_report_on_notes_mentions_the_option(game):
    assert "as:adventure" in str((await bring(game, NOTES.encode(), "notes.md"))[1].remarks)
    assert "adventure" not in str((await bring(game, as_json(WORLD_INFO)))[1])
    assert await entries_of(game.table) == []


async def test_the_host_is_told_that_an_earlier_import_as_notes_still_shows(game):
    await bring(game, MILL, "mill.md")
    assert "Players can read its text in" in warned((await bring_adventure(game, BOTH[0]))[1])
    assert "Players can read" not in warned((await bring_adventure(game, BOTH[0], channel="11"))[1])


@pytest.mark.parametrize("data", [printed_book(1), zipped({"word/document.xml": b""})], ids=["pdf", "docx"])
async def test_a_document_without_the_option_is_refused_with_its_name(game, data):
    with pytest.raises(LongtaleError, match=r"as:adventure.*--adventure"):
        await bring(game, data)


async def test_an_archive_does_not_take_the_place_of_a_campaign_that_has_only_an_adventure(game):
    archive = await export(game.table, "archive")
    table, _ = await bring_adventure(game, *BOTH, channel="11")
    with pytest.raises(LongtaleError, match="already under way"):
        await bring(game, archive, channel="11")
    assert await file_names(table) == ["mill.md", "village.md"]
