from itertools import accumulate

import pytest

from bot.domain.money import Price
from bot.engine.billing.prompt_cache import choose_cache, expects_tools
from bot.engine.narration.question import ask_gm
from tests.state.helpers import roll
from tests.support.engine import ANA
from tests.support.model_server import Answer

PRICE = Price(2, 10)
MINUTE, DAY = 60, 86_400


@pytest.mark.parametrize(
    ("gaps", "calls", "life"),
    [
        pytest.param([], 1, None, id="a first turn"),
        pytest.param([MINUTE] * 40, 1, "5m", id="a turn a minute"),
        pytest.param([MINUTE] * 30 + [10 * MINUTE] + [MINUTE] * 9, 1, "1h", id="with a pause"),
        pytest.param([20 * MINUTE] * 40, 1, "1h", id="a turn in twenty minutes"),
        pytest.param([2 * MINUTE, 8 * MINUTE] * 19 + [7 * DAY], 1, "1h", id="back after a week"),
        pytest.param([DAY] * 40, 1, None, id="a turn a day"),
        pytest.param([DAY] * 40, 2, "5m", id="a turn a day, with tools"),
        pytest.param([10 * MINUTE, DAY] * 20, 1, None, id="two turns a day"),
        pytest.param([0] * 36 + [DAY] * 4, 1, None, id="a turn a day since an import"),
    ],
)
def test_the_lifetime_suits_the_pace(gaps, calls, life):
    *played, now = accumulate(gaps, initial=0)
    assert choose_cache([(at, calls) for at in played], now, PRICE) == life


def test_tools_are_expected_once_they_repay_the_write():
    def expected(turns_in_ten):
        return expects_tools([(0, 3)] * turns_in_ten + [(0, 1)] * (10 - turns_in_ten), PRICE)

    assert [expected(count) for count in (0, 2, 3, 10)] == [False, False, True, True]


async def test_a_slow_table_writes_nothing_to_the_cache(game):
    for _ in range(6):
        game.now += DAY
        await game.play("I wait.")
    assert [usage["cache_creation_input_tokens"] for usage in game.model.usages] == [0] * 6


@pytest.mark.parametrize("style", ["chapters", "recent"])
async def test_a_second_round_reads_the_whole_first_from_the_cache(game, style):
    await game.table.save_options(style=style)
    for _ in range(3):
        game.now += 20 * MINUTE
        await game.play("I leap.", Answer(calls=[roll("Ana")]), "You land.")
    first, second = game.model.usages[-2:]
    assert first["cache_creation"]["ephemeral_5m_input_tokens"] > 0
    assert second["cache_read_input_tokens"] == sum(first[key] for key in first if key.endswith("_tokens"))


async def test_a_question_does_not_pay_to_cache_the_story_again(game):
    await game.fill(5, words=200)
    await game.play("I wait.")
    await ask_gm(game.table, ANA, "What is the weather?")
    usage = game.model.usages[-1]
    assert usage["cache_read_input_tokens"] > 0
    assert usage["cache_creation_input_tokens"] == 0
