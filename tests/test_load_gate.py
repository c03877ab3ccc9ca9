import asyncio
from types import SimpleNamespace

from bot.engine.limits import load_gate


async def test_turns_wait_in_order_while_the_loop_is_busy_but_not_for_ever(monkeypatch):
    clock = SimpleNamespace(now=0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(load_gate, "time", clock)
    gate, begun = load_gate.LoadGate(), []

    async def turn(name):
        await gate.pass_through()
        begun.append(name)

    async def laps(count, seconds):
        for _ in range(count):
            clock.now += seconds
            await asyncio.sleep(0)

    waiting = asyncio.gather(*map(turn, "abc"))
    await laps(100, 0.05)
    assert begun == []
    await laps(150, 0.05)
    assert begun == ["a"]
    await laps(15, 0)
    assert begun == ["a", "b", "c"]
    await waiting
