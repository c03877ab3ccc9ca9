import json

import pytest

from tests.adventures.importing import HIDDEN, MILL, VILLAGE, file_names, long_text, reader
from tests.formats.test_commands import answers, said
from tests.state.helpers import text_of
from tests.support.channel import labels
from tests.support.model_server import HttpError

AS_ADVENTURE = {"as": "adventure"}


@pytest.fixture
def files(tmp_path, model, monkeypatch):
    """In the terminal's folder, with the loopback model for its own."""
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    model.scribe = reader()
    for name, data in {"mill.md": MILL, "village.md": VILLAGE, "halls.md": long_text(20)}.items():
        (tmp_path / name).write_bytes(data)


@pytest.mark.settings(planner_model="claude-haiku-5-5")
async def test_an_adventure_starts_a_campaign_whose_card_gives_nothing_away(empty_room):
    room = empty_room
    result = await room.slash(
        "campaign import", file=("mill.md", MILL), part2=("village.md", VILLAGE), **AS_ADVENTURE
    )
    assert "village.md: added" in said(result)
    assert labels(answers(result)[1].message) == ["Have it read", "Not now"]
    assert [each.ephemeral for each in answers(result)] == [True, True, False]
    card = room.posts[0]
    assert "A written adventure" in text_of(card)
    assert not HIDDEN.search(said(result) + "".join(map(text_of, room.posts)))
    assert room.model.requests == []

    room.model.script("Fog.")
    await room.ana.click(card, label="Begin")
    assert [turn.narration for turn in await room.turns()] == ["Fog."]


async def test_the_card_of_a_campaign_that_was_started_first_learns_of_it(room):
    await room.slash("campaign import", file=("mill.md", MILL), **AS_ADVENTURE)
    assert "A written adventure" in text_of(room.posts[0])


async def test_what_only_an_adventure_takes_names_the_option(room):
    assert "as:adventure" in said(await room.slash("campaign import", file=("mill.md", MILL), pages="1-2"))
    assert "as:adventure" in said(
        await room.slash("campaign import", file=("a.md", MILL), part2=("b.md", VILLAGE))
    )
    assert await file_names(room.table) == []


async def test_at_the_terminal_only_spoil_shows_any_of_it(longtale, files, model):
    command = ("import", "mill.md", "village.md", "--campaign", "Salt", "--adventure")
    status, printed, _ = await longtale(*command, "--json")
    report = json.loads(printed)
    assert (status, [each["outcome"] for each in report["files"]]) == (0, ["added", "added"])
    assert report["estimate"]["passages"] == report["counts"]["part"] + report["counts"]["place"]
    told = (await longtale(*command))[1]
    assert "longtale adventure --campaign Salt --read --yes" in told
    listed = (await longtale("adventure", "--campaign", "salt"))[1]
    assert "village.md: " in listed
    assert not HIDDEN.search(printed + told + listed)
    assert model.requests == []

    assert "Undercroft (mill.md" in (await longtale("adventure", "--campaign", "Salt", "--spoil"))[1]
    assert "zanzibar" in (await longtale("adventure", "--campaign", "Salt", "--spoil", "undercroft"))[1]
    assert "No entry" in (await longtale("adventure", "--campaign", "Salt", "--spoil", "dragon"))[2]


async def test_the_terminal_reads_on_a_yes_and_carries_on_after_a_failure(longtale, files, model):
    await longtale("import", "halls.md", "--campaign", "Halls", "--adventure")
    read = ("adventure", "--campaign", "Halls", "--read")
    assert "20 passages of the adventure would cost under $0.01" in (await longtale(*read))[1]
    assert model.requests == []
    model.script_scribe(reader(), *[HttpError(529)] * 3)
    status, _, complaint = await longtale(*read, "--yes")
    assert (status, "stopped at 12 of 20" in complaint) == (1, True)
    assert (await longtale(*read, "--yes"))[:2] == (0, "The whole adventure has been read.")
    assert "read 20 of 20" in (await longtale("adventure", "--campaign", "Halls"))[1]


async def test_the_terminal_removes_a_file_only_on_a_yes(longtale, files):
    await longtale("import", "mill.md", "--campaign", "Salt", "--adventure")
    remove = ("adventure", "--campaign", "Salt", "--remove")
    assert "It has: mill.md" in (await longtale(*remove, "mil.md"))[2]
    assert "Add --yes" in (await longtale(*remove, "mill.md"))[1]
    assert (await longtale(*remove, "mill.md", "--yes"))[0] == 0
    assert "has no written adventure" in (await longtale("adventure", "--campaign", "Salt"))[2]


@pytest.mark.parametrize(
    ("words", "refusal"),
    [
        (["village.md"], "Add --adventure"),
        (["--pages", "2"], "Add --adventure"),
        (["--adventure", "--as", "Ana"], "not for an adventure"),
        (["--adventure", "--a", "Ana"], "not for an adventure"),  # which is still short for --as
        (["gone.md", "--adventure"], "gone.md cannot be read"),
    ],
)
async def test_options_that_do_not_go_together(longtale, files, words, refusal):
    status, _, complaint = await longtale("import", "mill.md", *words, "--campaign", "Salt")
    assert (status, refusal in complaint) == (1, True)
