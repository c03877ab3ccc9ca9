"""A table plays on, or hears why it cannot."""

import pytest

from bot.engine.limits.rate_limit import RateLimiter
from bot.engine.party import hosting, membership, moves, pacing
from bot.engine.state import player_rolls
from tests.admin.helpers import shown
from tests.state.helpers import choose
from tests.support.engine import ANA, BEN, CHO
from tests.support.model_server import Answer, prompt_text
from tests.table.helpers import moves_by_turn


def refusing_the_vile(body):
    return Answer("No.", stop="refusal") if "VILE" in prompt_text(body) else "The tale goes on."


async def test_the_host_drops_a_move_that_always_fails(room):
    room.model.narrator = refusing_the_vile
    await room.slash("act", action="Something VILE.", by=room.ben)
    await room.play("I walk on.", by=room.cho)
    notice = room.posts[-1]
    assert "Only the host" in shown(await room.cho.click(notice, label="Drop a move…"))
    await choose(room.ana, await room.ana.click(notice, label="Drop a move…"), "Ben")
    assert await moves_by_turn(room) == [["Cho: I walk on."]]
    assert "-# Ana dropped 1 unanswered move by Ben." in room.told


async def test_a_roll_that_waited_with_it_is_then_answered(game):
    game.model.narrator = refusing_the_vile
    await player_rolls.roll(game.table, ANA, "d20")
    vile = await game.play("Something VILE.", by=BEN)
    await moves.drop(game.table, ANA, [vile.id])
    await game.table.idle()
    assert (len(await game.turns()), await game.waiting()) == (1, [])


async def test_removing_its_player_does_too(game):
    game.model.narrator = refusing_the_vile
    await game.play("Something VILE.", by=BEN)
    await game.play("I walk on.", by=CHO)
    await membership.remove(game.table, ANA, BEN.id)
    await game.table.idle()
    assert [move.text for turn in await game.turns() for move in turn.moves] == ["I walk on."]


async def test_a_failure_before_the_telling_is_told_once(game):
    await game.play("I knock.")
    await game.table.db.disconnect()
    game.table.db.path.write_bytes(b"Not a database. " * 1000)
    for _ in range(3):
        game.table.narrator.nudge()
        await game.table.narrator.idle()
    (notice,) = game.stage.notices
    assert "1.db is damaged" in notice.text


@pytest.mark.settings(gather_seconds=6)
@pytest.mark.parametrize("pace", ["live", "rounds"])
async def test_a_clock_that_is_set_back_keeps_no_move_waiting(game, pace):
    await hosting.set_options(game.table, ANA, pace=pace)
    await moves.submit(game.table, ANA, "I knock.")
    pacing.typing(game.table, BEN.id)
    await game.table.idle()
    assert await game.waiting()
    game.now -= 3600
    game.table.narrator.nudge()
    await game.table.idle()
    assert await game.waiting() == []


def test_nor_a_player_slowed():
    gate = RateLimiter(1)
    gate.begin("1", ["2"], 5000)
    assert [gate.wait_to_begin("1", "2", now) for now in (5000, 1400)] == [60, 0]
