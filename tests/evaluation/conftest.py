import pytest

from bot.cli.tables import local_game
from bot.engine.evaluation.runner import QuietStage


@pytest.fixture
async def quiet_game(settings):
    """A game as `longtale evaluate` opens it, for `verdict_on` to seat a GM in."""
    uncapped = settings.model_copy(update={"monthly_usd": 1e6, "server_monthly_usd": 1e6})
    async with local_game(uncapped, QuietStage) as game:
        await game.model.close()
        yield game
