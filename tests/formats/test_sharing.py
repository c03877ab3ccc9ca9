"""The book and the scenario."""

import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.domain.campaign import ScenarioField, Tone
from bot.domain.errors import LongtaleError
from bot.domain.memory import Chapter
from bot.domain.people import GM
from bot.domain.state import EntityKind, File
from bot.domain.story import Move, Outcome, Turn
from bot.engine.party import hosting
from bot.engine.state.editor import StateEditor
from bot.engine.transfer.exporting.book_contents import Book, BookChapter
from bot.formats import transfer
from bot.formats.book import write_html, write_markdown
from bot.store.campaign import entities, summaries
from tests.formats.samples import CHAT, LOREBOOK, NOTES, WORLD_INFO, as_json, as_lines, bring, export
from tests.support.engine import ANA

HOSTILE = [
    "<script>", "</p>", "<img src=x onerror=a>", "[a](javascript:b)", "![a](//b)", "<http://a>", "[a]: b", "<!--",
    "# ", "---", "===", "```", "~~~", "\\", "\n", "\n\n", "> ", ">" * 30, "- ", "    ", "*", '"', "&lt;", "word",
]  # fmt: skip
PROSE = {"p", "br", "em", "strong", "s", "code", "blockquote", "ul", "li", "hr"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.frame, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag not in PROSE:
            self.frame.append((tag, [name for name, _ in attributes]))

    def handle_data(self, data):
        self.text += data


def book_saying(text):
    turn = Turn(1, "k", "k", (Move("1", text, text, 1, 0, 0),), text, Outcome(notes=(text,)), 0)
    return Book(text, text, (BookChapter(1, text, text, (turn,)),))


def as_rendered_markdown(book):
    return MarkdownIt("commonmark").render(write_markdown(book).decode())


@settings(max_examples=150)
@given(st.lists(st.sampled_from(HOSTILE), max_size=8))
def test_nothing_typed_changes_the_frame_of_a_book_or_goes_missing(pieces):
    text = f"{''.join(pieces)}\nend".strip()
    for render in (lambda book: write_html(book).decode(), as_rendered_markdown):
        page, plain = Page(render(book_saying(text))), Page(render(book_saying("end")))
        assert page.frame == plain.frame
        for piece in ("<script>", "[a](javascript:b)", "word", "end"):
            assert page.text.count(piece) >= text.count(piece) * plain.text.count("end")


async def test_a_book_has_contents_that_lead_to_its_chapters(game):
    with pytest.raises(LongtaleError, match="not begun"):
        await export(game.table, "html")
    await hosting.edit_scenario(game.table, ANA, {ScenarioField.STORY_BACKGROUND: "The eels did it."})
    await bring(game, as_lines(CHAT))
    async with game.table.db.write() as sql:
        await summaries.put_chapter(sql, Chapter(1, 2, "Low Tide", "Mira *wades* in.", ()))
    assert (await export(game.table, "markdown")).decode().split("\n\n") == [
        "# Test", "2 chapters, 3 turns", "## Contents",
        "- [Chapter 1: Low Tide](#chapter-1-low-tide) (turns 1–2)\n- [Chapter 2](#chapter-2) (turn 3)",
        "## Chapter 1: Low Tide", r"*Mira \*wades\* in.*", "Tide's out.", "> **Mira:** I wade in.", "Mind the eels.",
        "## Chapter 2", "> **Mira:** Ow.\n",
    ]  # fmt: skip
    html = (await export(game.table, "html")).decode()
    assert set(re.findall(r'href="#(.+?)"', html)) == {"chapter-1", "chapter-2", "contents"}
    assert re.findall(r'<section id="(.+?)"', html) == ["chapter-1", "chapter-2"]
    assert "Mind the eels." in html
    assert "The eels did it." not in html


async def test_a_scenario_has_the_setting_and_no_story(game):
    for data in (as_json(WORLD_INFO), as_json(LOREBOOK), NOTES.encode(), as_lines(CHAT)):
        await bring(game, data)
    await game.table.save_options(tone=Tone.GRIM)
    async with game.table.db.write() as sql:
        editor = StateEditor(game.table, sql, GM, 3, take_key="t")
        (wren,) = await entities.named(sql, GM, File, ["Wren"])
        await editor.save(wren, replace(wren, text="She drowned among eels."))
        await editor.save(None, File(id="x", kind=EntityKind.PLACE, name="The eels' pool"))

    file, remark = await transfer.export_file(game.table, ANA, transfer.Form.SCENARIO)
    assert "Author's Note and hidden cards" in remark
    assert not re.search(b"eels|They howl|Keep it wet", file.data)
    assert b"She mends nets." in file.data

    whole = await export(game.table, "scenario", spoilers=True)
    copy, report = await bring(game, whole, channel="11")
    assert (report.cards, report.files, report.turns, report.not_carried_over) == (4, 2, 0, {})
    assert await export(copy, "scenario", spoilers=True) == whole
    assert (copy.campaign.name, copy.options.tone) == ("Test", Tone.GRIM)
    with pytest.raises(LongtaleError, match="newer Longtale"):
        await bring(game, as_json(json.loads(whole) | {"version": 2}))
