"""`longtale facts`, and `/facts` during play."""

import json

import pytest

from bot.cli.play_commands import obey
from bot.domain.errors import LongtaleError
from tests.facts.helpers import WITH_FACTS, told
from tests.support.engine import BEN

pytestmark = WITH_FACTS


async def test_an_import_calls_no_model_until_the_cost_is_agreed(
    longtale, model, fact, monkeypatch, tmp_path
):
    monkeypatch.delenv("LONGTALE_FACTS_MODEL")
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    (tmp_path / "story.jsonl").write_text(json.dumps({"turn": 1, "narration": fact("Oskar rows.")}))
    _, _, remarks = await longtale("import", "story.jsonl", "--campaign", "Old Mill")
    assert "`longtale facts --campaign 'Old Mill' --yes`" in remarks
    _, output, _ = await longtale("facts", "--campaign", "Old Mill")
    assert output.startswith("Noting the facts of 1 earlier turn would cost under $0.01.")
    assert model.requests == []
    status, output, _ = await longtale("facts", "--campaign", "Old Mill", "--yes")
    assert (status, output.splitlines()[-1], len(model.requests)) == (0, "The facts are up to date.", 1)


async def test_a_page_is_read_and_corrected_during_play(game, fact, capsys):
    async def typed(line):
        capsys.readouterr()
        await obey(game.table, BEN, line)
        return capsys.readouterr().out.strip()

    await game.play("Hello.", by=BEN)
    await told(game, fact("Oskar rows.", aliases=["the ferryman"]))
    assert await typed("/facts") == "Oskar (person, the ferryman): 1"
    page = "Oskar (person), also called the ferryman\n  #1 Oskar rows. (turn 2)"
    assert await typed("/facts ferryman") == await typed("/world oskar") == page
    assert (await typed("/facts fix #1 Oskar sails.")).endswith("#2 Oskar sails. (corrected by Ben; turn 2)")
    assert "struck out by Ben" in await typed("/facts strike 2")
    for line in ("/facts fix 3", "/facts strike", "/facts fix Oskar sails"):
        with pytest.raises(LongtaleError, match="Give the fact's number"):
            await typed(line)
