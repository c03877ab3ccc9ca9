import json
from dataclasses import replace
from pathlib import Path

import pytest

from bot.cli import main
from bot.compat import retired_helpers
from bot.domain.campaign import ScenarioField
from bot.domain.errors import LongtaleError, NotAllowed
from bot.domain.people import GM
from bot.engine.context.cards import save_card, try_cards
from bot.engine.party import hosting
from bot.engine.transfer.importing import chapter_backlog, importer, lore
from bot.store.campaign import cards, summaries
from bot.store.maintenance import archive_import
from tests.formats.samples import (
    CARD_V3,
    CHARACTER,
    CHAT,
    LOREBOOK,
    NOTES,
    STORY_CARDS,
    WORLD_INFO,
    as_json,
    as_lines,
    bring,
    files_of,
    scribe,
)
from tests.support.engine import ANA, BEN

LONG_STORY = as_lines({"narration": f"Day {day}. " + "The rain goes on. " * 8} for day in range(650))


@pytest.mark.parametrize(
    ("data", "counts"),
    [
        (as_json(WORLD_INFO), (2, 0, 0)),
        (as_json(CARD_V3), (2, 1, 0)),
        (as_json(STORY_CARDS * 2), (4, 0, 0)),
        (as_json(LOREBOOK), (2, 0, 0)),
        (as_lines(CHAT), (0, 0, 3)),
        (NOTES.encode(), (0, 2, 0)),
    ],
    ids=["world", "character", "cards", "lorebook", "chat", "notes"],
)
async def test_importing_twice_adds_nothing(game, data, counts):
    _, first = await bring(game, data)
    _, second = await bring(game, b"\xef\xbb\xbf" + data)
    assert (first.cards, first.files, first.turns) == counts
    assert (second.cards, second.files, second.turns, second.scenario) == (0, 0, 0, [])
    assert (second.already_there, second.not_carried_over) == (sum(counts), first.not_carried_over)
    assert game.model.requests == []


@pytest.mark.parametrize("lines", [2, 3, 4])
async def test_a_chat_that_has_grown_adds_only_its_new_messages(game, lines):
    chat = [*CHAT[:4], {"name": "Wren", "mes": "They bite."}]
    for data in (chat[:lines], chat, chat):
        await bring(game, as_lines(data))
    texts = [
        text for turn in await game.turns() for text in (*(each.text for each in turn.moves), turn.narration)
    ]
    assert "\n\n".join(filter(None, texts)) == "Tide's out.\n\nI wade in.\n\nMind the eels.\n\nThey bite."


async def test_the_gm_plays_with_an_imported_character_and_their_book(game):
    await bring(game, as_json(CARD_V3))
    await game.play("I pick up a net and an eel.", "It is heavy.")
    for text in ("Wren mends nets.", "A harbour at dawn.", "Wren nods at the player.", "Wren made it."):
        assert text in game.prompt
    assert "Eels bite" not in game.prompt


async def test_what_the_host_wrote_or_switched_off_stays_so(game):
    await hosting.edit_scenario(game.table, ANA, {ScenarioField.PLOT_ESSENTIALS: "A desert."})
    await bring(game, as_json(CARD_V3))
    async with game.table.db.read() as sql:
        net = (await cards.listed(sql, GM))[0]
    await save_card(game.table, ANA, replace(net, enabled=False))
    _, report = await bring(game, as_json(CARD_V3))
    assert report.cards == 0
    assert "Plot Essentials, because the campaign has its own" in report.not_carried_over
    assert await hosting.premise(game.table) == "A desert."


async def test_long_texts_are_kept_whole_across_files(game):
    life = " ".join(f"In year {year} she sailed." for year in range(400))
    await bring(
        game,
        as_json(CHARACTER | {"description": life, "personality": "", "mes_example": "", "scenario": life}),
    )
    files = await files_of(game.table)
    assert [(each.name, each.aliases) for each in files[:2]] == [("Wren", ()), ("Wren (2)", ("Wren",))]
    for hidden in (False, True):
        assert " ".join(each.text for each in files if each.hidden == hidden) == life
    assert len(await hosting.premise(game.table)) <= hosting.FIELD_LIMIT


async def test_a_bad_pattern_is_named_and_a_slow_one_matches_nothing(game):
    keys = ["/(/", "/((a{999}){999}){999}/", "/(a|aa)+$/", "wolf"]
    _, report = await bring(game, as_json({"entries": [{"key": keys, "content": "Howls."}]}))
    assert [name.split()[2] for name in report.not_carried_over] == keys[:2]
    assert await try_cards(game.table, ANA, "a" * 60 + "!") == []
    assert [card.text for card in await try_cards(game.table, ANA, "a" * 60 + "! A wolf.")] == ["Howls."]


async def test_patterns_that_take_too_long_to_compile_are_refused(game, monkeypatch):
    monkeypatch.setattr(lore, "COMPILING_SECONDS", -1)
    with pytest.raises(LongtaleError, match="seconds to compile"):
        await bring(game, as_json(WORLD_INFO))


async def test_a_failed_import_changes_nothing_and_starts_no_campaign(game, monkeypatch):
    async def fail(*_):
        raise LongtaleError("The disk is full.")

    monkeypatch.setattr(importer, "add_turns", fail)
    for channel in ("10", "11"):
        with pytest.raises(LongtaleError, match="full"):
            await bring(game, as_json(CARD_V3), channel=channel)
    async with game.table.db.read() as sql:
        assert await archive_import.is_blank(sql)
    assert list(game.table.server.tables.values()) == [game.table]
    assert {path.name.split(".")[0] for path in game.table.db.path.parent.iterdir()} == {"1"}


async def test_only_the_host_imports(game):
    with pytest.raises(NotAllowed):
        await bring(game, as_json(WORLD_INFO), by=BEN)


async def test_chapters_wait_for_the_host_while_play_goes_on(game):
    game.model.scribe = scribe
    await bring(game, LONG_STORY)
    await game.play("I wait.", "The rain stops.")
    assert len(game.model.requests) == 1
    cost = await chapter_backlog.estimate(game.table, billed=True)
    assert (cost.turns, cost.chapters) == (651, 2)
    assert 0.005 < cost.usd < 0.05
    assert (await chapter_backlog.estimate(game.table, billed=False)).sentence.endswith("would cost nothing.")

    with pytest.raises(NotAllowed):
        await chapter_backlog.confirm(game.table, BEN)
    await chapter_backlog.confirm(game.table, ANA)
    await game.table.idle()
    async with game.table.db.read() as sql:
        assert await summaries.count_chapters(sql) == 2
        assert (await summaries.summary(sql)).last == 650
    assert await chapter_backlog.estimate(game.table, billed=True) is None


def test_at_the_terminal_chapters_are_written_only_after_a_yes(model, monkeypatch, capsys):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    model.scribe = scribe
    Path("story.jsonl").write_bytes(LONG_STORY)
    assert main(["import", "story.jsonl", "--campaign", "Wet Year"]) == 0
    assert "longtale chapters --campaign 'Wet Year' --yes" in capsys.readouterr().out
    assert main(["chapters", "--campaign", "Wet Year"]) == 0
    assert "about 2 chapters" in capsys.readouterr().out
    assert model.requests == []
    assert main(["chapters", "--campaign", "Wet Year", "--yes"]) == 0
    assert main(["export", "--campaign", "wet year", "book.md"]) == 0
    assert "## Chapter 2: " in Path("book.md").read_text()


def test_at_the_terminal_an_export_imports_back(capsys):
    def run(*arguments):
        assert main(arguments) == 0
        return capsys.readouterr().out.strip()

    Path("wren.json").write_bytes(as_json(CARD_V3))
    assert "Added 2 cards (1 disabled), 1 file" in run("import", "wren.json", "--campaign", "A")
    assert [run("export", "--campaign", "A") for _ in range(2)] == ["a.longtale.zip", "a-2.longtale.zip"]
    data = Path("a.longtale.zip").read_bytes()
    Path("a.zip.001").write_bytes(data[:999])
    Path("a.zip.002").write_bytes(data[999:])
    for name in ("a.zip.002", run("export", "--campaign", "A", "--format", "scenario")):
        report = json.loads(run("import", name, "--campaign", name, "--json"))
        assert (report["cards"], report["files"], report["turns"]) == (2, 1, 0)

    assert main(["export", "--campaign", "Z"]) == 1
    assert main(["export", "--campaign", "A", "missing/a.zip"]) == 1
    errors = capsys.readouterr().err
    assert "no campaign called Z" in errors
    assert "a.zip cannot be written" in errors


def test_the_released_listed_still_joins_words():
    assert [retired_helpers.listed(list(each)) for each in ("", "a", "abc")] == ["", "a", "a, b and c"]
