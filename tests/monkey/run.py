"""Plays one seeded campaign of random actions, and checks every promise after each."""

from unittest.mock import patch

from bot.domain.errors import LongtaleError, StorageError
from bot.engine.memory import scribe_jobs
from tests.monkey.actions import ACTIONS, HUMAN_GM_ACTIONS
from tests.monkey.promises import PROMISES, look
from tests.monkey.world import World

_CHAPTER_TOKENS = 700  # a few turns


async def play(folder, seed, actions, *, with_human_gm=False):
    """Returns how often each action was done, and each rarer thing was seen."""
    world, done = World(folder, seed), []
    weights = ACTIONS | (HUMAN_GM_ACTIONS if with_human_gm else {})
    with patch.object(scribe_jobs, "CHAPTER_TOKENS", _CHAPTER_TOKENS):
        try:
            await world.begin()
            for _ in range(actions):
                (action,) = world.dice.choices(list(weights), list(weights.values()))
                done.append(action.__name__)
                await _step(world, action)
        except BaseException as error:
            error.add_note(f"Seed {seed}, action {len(done)}. The last were: {', '.join(done[-15:])}")
            raise
        finally:
            await world.game.close(grace=0)
    return world.seen


async def _step(world, action):
    world.now += 1
    try:
        await action(world)
        world.seen[action.__name__] += 1
    except StorageError:
        raise
    except LongtaleError:  # which must have changed nothing
        world.seen["refused"] += 1
    world.authors |= {marker: said.by for marker, said in world.said.items()}
    await world.settle()
    now = await look(world)
    for promise in PROMISES:
        await promise(world, now)
