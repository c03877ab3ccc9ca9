"""`longtale evaluate`, against the loopback Claude."""

from bot.engine.evaluation.scripts import SCRIPTS
from tests.evaluation.good_gm import GOOD
from tests.support.model_server import Answer


async def test_the_command_reports_keeps_within_its_limit_and_stores_nothing(
    model, monkeypatch, longtale, tmp_path
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", model.key)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    for *calls, prose in GOOD["adventure"]:
        model.script(*[Answer(calls=calls)] * bool(calls), prose)
    status, shown, _ = await longtale("evaluate", "adventure", "damage", "--transcripts")
    assert status == 1
    assert "1 passed, 1 failed. Spent $" in shown
    assert "- beat 1: Sella's HP stayed at 11" in shown
    assert "| GM: Eleven barrels line the wall" in shown
    assert model.rejected == []
    asked = len(model.requests)
    status, shown, _ = await longtale("evaluate", "--limit", "0.001")
    assert status == 2
    assert f"{len(SCRIPTS)} not played" in shown
    assert len(model.requests) == asked
    assert not (tmp_path / "data").exists()
